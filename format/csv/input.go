package csv

import (
	"io"
	"slices"
)

// input reads straight into its caller's memory, and takes back what the caller could not use.
type input struct {
	source io.Reader
	held   []byte // held[at:] comes before the source's next byte
	at     int
	err    error // what ended the source
}

// fill extends data to size bytes, or fewer only if the input has ended.
func (in *input) fill(data []byte, size int) []byte {
	data = slices.Grow(data, size-len(data))
	n := copy(data[len(data):size], in.held[in.at:])
	data, in.at = data[:len(data)+n], in.at+n
	for len(data) < size && in.err == nil {
		n, in.err = in.source.Read(data[len(data):size])
		data = data[:len(data)+n]
	}
	return data
}

// unread takes back the end of what fill last gave.
func (in *input) unread(tail []byte) {
	if in.at < len(in.held) {
		in.at -= len(tail)
	} else {
		in.held, in.at = append(in.held[:0], tail...), 0
	}
}

// ended reports whether fill has given all that there is, after a clean end.
func (in *input) ended() bool { return in.at == len(in.held) && in.err != nil && in.failure() == nil }

// failure gives the error that broke the input off, once fill has given all that came before.
func (in *input) failure() error {
	if in.at < len(in.held) || in.err == io.EOF { //nolint:errorlint // a wrapped EOF is no clean end
		return nil
	}
	return in.err
}

// settled gives data without a last CR, if an LF may yet follow it.
func (in *input) settled(data []byte) []byte {
	if last := len(data) - 1; last >= 0 && data[last] == '\r' && !in.ended() {
		return data[:last]
	}
	return data
}

// skipLines passes over up to count lines, whatever quotes they hold.
func (in *input) skipLines(count int) {
	var buffer []byte
	for count > 0 {
		buffer = in.fill(buffer[:0], chunkSize)
		data, at := in.settled(buffer), 0
		for ; at < len(data) && count > 0; at++ {
			if data[at] == '\n' || data[at] == '\r' && (at+1 == len(data) || data[at+1] != '\n') {
				count--
			}
		}
		in.unread(buffer[at:])
		if len(buffer) < chunkSize {
			return
		}
	}
}
