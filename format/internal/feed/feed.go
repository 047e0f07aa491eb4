// Package feed serves readers that cut their input into chunks of whole records.
package feed

import (
	"io"
	"slices"
)

// Input reads straight into its caller's memory, and takes back what the caller could not use.
type Input struct {
	source io.Reader
	held   []byte // held[at:] comes before the source's next byte
	at     int
	err    error // what ended the source
}

// New gives an input that reads from source.
func New(source io.Reader) *Input { return &Input{source: source} }

// Fill extends data to size bytes, or to fewer only if the source has ended or failed.
func (in *Input) Fill(data []byte, size int) []byte {
	for len(data) < size && (in.at < len(in.held) || in.err == nil) {
		if len(data) == cap(data) {
			data = grow(data, size)
		}
		room := data[len(data):min(size, cap(data))]
		var n int
		if in.at < len(in.held) {
			n = copy(room, in.held[in.at:])
			in.at += n
		} else {
			n, in.err = in.source.Read(room)
		}
		data = data[:len(data)+n]
	}
	return data
}

// grow starts small, as an inbox may hold thousands of small files. A chunk gets room behind it for what Read appends.
func grow(data []byte, size int) []byte {
	const small = 8 << 10
	if len(data) < small {
		return slices.Grow(data, small-len(data))
	}
	return slices.Grow(data, size+ChunkSize/2-len(data))
}

// Unread takes back the end of what Fill last gave. It keeps nothing of tail.
func (in *Input) Unread(tail []byte) {
	if in.at < len(in.held) {
		in.at -= len(tail)
	} else {
		in.held, in.at = append(in.held[:0], tail...), 0
	}
}

// Ended reports whether Fill has given all that there is, up to a clean end.
func (in *Input) Ended() bool { return in.at == len(in.held) && in.err != nil && in.Failure() == nil }

// Failure gives the error that broke the source off, once Fill has given all that came before.
func (in *Input) Failure() error {
	if in.at < len(in.held) || in.err == io.EOF { //nolint:errorlint // a wrapped EOF is no clean end
		return nil
	}
	return in.err
}
