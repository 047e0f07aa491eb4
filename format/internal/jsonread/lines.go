package jsonread

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/flatten"
	"github.com/garner/garner/format/internal/window"
	scan "github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/record"
)

// lines cuts at line ends.
type lines struct {
	from      io.Reader
	err       error  // what from has ended with
	held      []byte // read already, and handed out as far as at
	at        int
	line      int64
	lineBytes int // the mean in the last chunk
	empty     bool
}

func newLines(w *window.Window) *lines {
	return &lines{from: w.From, err: w.Err, held: w.Data, line: 1, lineBytes: chunkBytes, empty: len(w.Data) == 0}
}

func (l *lines) cut(c *record.Chunk, limit int) error {
	// Aiming a little low spares most chunks the search for their last allowed line.
	size := min(chunkBytes, l.lineBytes*limit*7/8)
	data, end := c.Data[:0], 0
	for end == 0 {
		start := len(data)
		data = l.read(data, size)
		if last := bytes.LastIndexByte(data[start:], '\n'); last >= 0 {
			end = start + last + 1
		}
		switch {
		case len(data) > format.MaxRecordBytes && bytes.IndexByte(data[:format.MaxRecordBytes+1], '\n') < 0:
			return flatten.TooLong(l.line)
		case l.err == nil || l.at < len(l.held):
			size = chunkBytes
		case errors.Is(l.err, io.EOF) && len(data) > 0:
			end = len(data)
		case end == 0:
			return l.err
		}
	}
	count := int(countLines(data[:end]))
	if count > limit {
		count, end = limit, 0
		for range limit {
			end += bytes.IndexByte(data[end:], '\n') + 1
		}
	}
	l.unread(data[end:])
	c.Data, c.Line = data[:end], l.line
	l.line += int64(count)
	l.lineBytes = end/max(count, 1) + 1
	return nil
}

// read appends size bytes, or fewer at the end of the input.
func (l *lines) read(data []byte, size int) []byte {
	start := len(data)
	if cap(data)-start < size {
		data = slices.Grow(data, max(size, start))
	}
	room := data[start : start+size]
	n := copy(room, l.held[l.at:])
	l.at += n
	for n < size && l.err == nil {
		l.held, l.at = l.held[:0], 0
		var more int
		more, l.err = l.from.Read(room[n:])
		n += more
	}
	return data[:start+n]
}

func (l *lines) unread(tail []byte) {
	if len(tail) <= l.at {
		l.at -= len(tail)
	} else {
		l.held, l.at = append(l.held[:0], tail...), 0
	}
}

func (*lines) split(dst []found, c *record.Chunk) []found {
	for rest, line := c.Data, c.Line; len(rest) > 0; line++ {
		end := bytes.IndexByte(rest, '\n')
		if end < 0 {
			end = len(rest)
		}
		raw := rest[:end]
		rest = rest[min(end+1, len(rest)):]
		if scan.At(raw, end-1) == '\r' {
			raw = raw[:end-1]
		}
		if scan.At(raw, 0) != '{' {
			// Files that were joined keep their byte-order marks.
			if raw = bytes.TrimPrefix(raw, []byte("\uFEFF")); scan.Space(raw, 0) == len(raw) {
				continue
			}
		}
		dst = append(dst, found{raw: raw, line: line})
	}
	return dst
}

func (l *lines) notes() []string {
	if l.empty {
		return []string{"the input is empty"}
	}
	return nil
}

func (*lines) close() {}
