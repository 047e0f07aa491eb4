package writeback

import (
	"cmp"
	"errors"
	"io"
	"slices"
)

// File is what a Window stands before. It is called from several goroutines at once.
type File interface {
	io.ReaderAt
	io.WriterAt
}

const (
	windowBytes = 512 << 10
	// maxFlights is how many writes may be on their way to the file.
	maxFlights = 32
	// A read continues the one before if it starts at most readGap after it. readStreak such reads start a read-ahead.
	readGap, readStreak = 64, 16
)

// Window gathers small reads and writes that move forward through a file into large ones, and
// writes in the background. Reads see all earlier writes. It is for one goroutine at a time,
// and for a file with no holes.
//
// Once a write has failed, so does every call until Reset.
type Window struct {
	file File
	// data is the file's content from start on. Its last unwritten bytes are yet to be written.
	data      []byte
	start     int64
	unwritten int

	flights []*flight
	spare   [][]byte
	err     error

	// writeEnd and readEnd are where the last write and the last read ended.
	writeEnd, readEnd int64
	// streak counts the reads since streakStart that each continued the one before.
	streak      int
	streakStart int64
}

// flight is a write in the background.
type flight struct {
	start, end int64
	buffer     []byte
	done       chan error
}

// NewWindow gives a window on file.
func NewWindow(file File) *Window { return &Window{file: file} }

func (w *Window) end() int64 { return w.start + int64(len(w.data)) }

// WriteAt implements io.WriterAt. Its failure may show only in a later call.
func (w *Window) WriteAt(p []byte, offset int64) (int, error) {
	inside := len(w.data) > 0 && w.start <= offset && offset <= w.end()
	stray := !inside && offset != w.writeEnd
	w.writeEnd = offset + int64(len(p))
	if stray {
		w.bypass(offset, len(p))
		w.launch(offset, slices.Clone(p), nil)
	} else {
		if w.writeEnd > w.end() {
			w.streak = 0 // reading ahead would take the window from a file that grows
		}
		if !inside {
			w.move(offset)
		}
		w.gather(p, offset)
	}
	if w.err != nil {
		return 0, w.err
	}
	return len(p), nil
}

// gather copies p, which starts in the window or at its end, and moves the window on as it fills.
func (w *Window) gather(p []byte, offset int64) {
	for len(p) > 0 && w.err == nil {
		// Windows end at round offsets, which lets the system cache the file in large pieces.
		at, limit := int(offset-w.start), max(len(w.data), windowBytes-int(w.start%windowBytes))
		if at == limit {
			w.move(offset)
			continue
		}
		written := min(at, len(w.data)-w.unwritten)
		n := copy(w.data[at:limit], p)
		w.data = w.data[:max(len(w.data), at+n)]
		w.unwritten = len(w.data) - written
		p, offset = p[n:], offset+int64(n)
	}
}

// ReadAt implements io.ReaderAt.
func (w *Window) ReadAt(p []byte, offset int64) (int, error) {
	if w.streak == 0 || offset < w.readEnd || offset > w.readEnd+readGap {
		w.streak, w.streakStart = 0, offset
	}
	w.streak++
	w.readEnd = offset + int64(len(p))
	holds := func() bool { return w.start <= offset && w.readEnd <= w.end() }
	if !holds() && w.streak >= readStreak {
		if err := w.readAhead(offset); err != nil {
			return 0, err
		}
	}
	if holds() && w.err == nil {
		return copy(p, w.data[offset-w.start:]), nil
	}
	if w.bypass(offset, len(p)); w.err != nil {
		return 0, w.err
	}
	return w.file.ReadAt(p, offset)
}

func (w *Window) readAhead(offset int64) error {
	w.move(offset)
	size := min(w.readEnd-w.streakStart, windowBytes) // so that at most half of all is read in vain
	if w.await(offset, offset+size); w.err != nil {
		return w.err
	}
	n, err := w.file.ReadAt(w.data[:size], offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	w.data = w.data[:n]
	return nil
}

// bypass makes the file itself hold the truth about n bytes.
func (w *Window) bypass(offset int64, n int) {
	if end := offset + int64(n); offset < w.end() && w.start < end {
		w.send()
	}
	w.await(offset, offset+int64(n))
}

// move puts an empty window at offset.
func (w *Window) move(offset int64) {
	w.send()
	if w.start = offset; w.data != nil {
		return
	}
	if last := len(w.spare) - 1; last >= 0 {
		w.data, w.spare = w.spare[last][:0], w.spare[:last]
	} else {
		w.data = make([]byte, 0, windowBytes)
	}
}

// send empties the window, and starts writing what is unwritten.
func (w *Window) send() {
	if w.unwritten > 0 {
		written := len(w.data) - w.unwritten
		w.launch(w.start+int64(written), w.data[written:], w.data)
		w.data = nil
	}
	w.data, w.unwritten = w.data[:0], 0
}

// launch starts writing p, which may lie in a window's buffer.
func (w *Window) launch(offset int64, p, buffer []byte) {
	f := &flight{start: offset, end: offset + int64(len(p)), buffer: buffer, done: make(chan error, 1)}
	w.await(f.start, f.end)
	// A buffer that is reused at once is still in the processor's cache.
	for len(w.flights) == maxFlights || len(w.flights) > 0 && len(w.flights[0].done) > 0 {
		w.land(0)
	}
	w.flights = append(w.flights, f)
	go func() {
		_, err := w.file.WriteAt(p, offset)
		f.done <- err
	}()
}

// await waits for the writes that touch the bytes from start to end.
func (w *Window) await(start, end int64) {
	for i, f := range slices.Backward(w.flights) {
		if start < f.end && f.start < end {
			w.land(i)
		}
	}
}

func (w *Window) land(i int) {
	f := w.flights[i]
	w.err = cmp.Or(w.err, <-f.done)
	if w.flights = slices.Delete(w.flights, i, i+1); f.buffer != nil {
		w.spare = append(w.spare, f.buffer)
	}
}

// Flush returns when all has been written, and forgets what was read: others may now use the file.
func (w *Window) Flush() error {
	w.send()
	for len(w.flights) > 0 {
		w.land(0)
	}
	w.streak = 0
	return w.err
}

// Reset flushes the window, and forgets any failure.
func (w *Window) Reset() {
	_ = w.Flush() // the caller has given up on what was written
	w.err, w.spare = nil, nil
}
