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
	data = slices.Grow(data, size-len(data))
	n := copy(data[len(data):size], in.held[in.at:])
	data, in.at = data[:len(data)+n], in.at+n
	for len(data) < size && in.err == nil {
		n, in.err = in.source.Read(data[len(data):size])
		data = data[:len(data)+n]
	}
	return data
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
