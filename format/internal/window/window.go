// Package window lets a scanner look at a stream as bytes in memory.
package window

import (
	"bytes"
	"io"
	"slices"
)

const (
	firstBytes = 16 << 10
	usualBytes = 256 << 10
)

// Window holds a stretch of a stream. A scanner that runs off its end calls More and tries again.
type Window struct {
	From io.Reader
	Err  error  // what From has ended with, be it io.EOF
	Data []byte // the stretch
	At   int    // the scanner's place in Data; what is before it may be dropped
	Keep bool   // drop nothing, so that Rewind works

	lines   int64 // how many line ends come before Data[counted]
	counted int
}

// More reads at least as much again as lies beyond At, which keeps retries linear, and reports
// whether it got anything. It may move the bytes and change At.
func (w *Window) More() bool {
	if w.Err != nil {
		return false
	}
	size := max(len(w.Data)-w.At, min(2*len(w.Data), usualBytes), firstBytes)
	if !w.Keep {
		w.Line(w.At)
		w.Data, w.At, w.counted = w.Data[:copy(w.Data, w.Data[w.At:])], 0, 0
	}
	start := len(w.Data)
	w.Data = slices.Grow(w.Data, size)
	for len(w.Data) < start+size && w.Err == nil {
		var n int
		n, w.Err = w.From.Read(w.Data[len(w.Data) : start+size])
		w.Data = w.Data[:len(w.Data)+n]
	}
	return len(w.Data) > start
}

// Failure gives the error that ended the stream, unless that was its clean end.
func (w *Window) Failure() error {
	if w.Err == io.EOF { //nolint:errorlint // a reader gives it bare
		return nil
	}
	return w.Err
}

// Line gives the line of Data[i], counted from 1. It costs the distance from the last call's i.
func (w *Window) Line(i int) int64 {
	if i >= w.counted {
		w.lines += int64(bytes.Count(w.Data[w.counted:i], []byte{'\n'}))
	} else {
		w.lines -= int64(bytes.Count(w.Data[i:w.counted], []byte{'\n'}))
	}
	w.counted = i
	return w.lines + 1
}

// Rewind goes back to the start of a stream that has been kept, and stops keeping it.
func (w *Window) Rewind() { w.At, w.Keep = 0, false }
