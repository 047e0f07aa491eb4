package shuffle

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

const streamBuffer = 64 << 10

// Cursor gives pairs one by one, each valid until the next is asked for.
type Cursor interface {
	// Next gives a nil key at the end, and with an error.
	Next() (key, value []byte, err error)
}

// Each calls visit with the remaining pairs.
func Each(c Cursor, visit func(key, value []byte) error) error {
	for {
		key, value, err := c.Next()
		if key == nil {
			return err
		}
		if err := visit(key, value); err != nil {
			return err
		}
	}
}

// AppendPair appends a pair as a [Segment] holds it: its two lengths, its key and its value.
func AppendPair(dst, key, value []byte) []byte {
	dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(len(key))), uint64(len(value)))
	return append(append(dst, key...), value...)
}

// Writer writes pairs for a [Segment].
type Writer struct {
	ctx    context.Context
	to     io.Writer
	buffer []byte
}

// NewWriter gives a writer that fails once ctx has ended.
func NewWriter(ctx context.Context, to io.Writer) *Writer { return &Writer{ctx: ctx, to: to} }

// Add writes one pair.
func (w *Writer) Add(key, value []byte) error {
	if w.buffer = AppendPair(w.buffer, key, value); len(w.buffer) >= streamBuffer {
		return w.Flush()
	}
	return nil
}

// Flush writes what is buffered.
func (w *Writer) Flush() error {
	if err := w.ctx.Err(); err != nil {
		return err
	}
	_, err := w.to.Write(w.buffer)
	w.buffer = w.buffer[:0]
	return err
}

// Segment is a stretch of a file that is filled with pairs.
type Segment struct {
	File       *File
	Start, End int64
}

// Whole gives all of the file as a segment.
func (f *File) Whole() Segment { return Segment{File: f, End: f.size} }

// Size implements [Sorted].
func (s Segment) Size() int64 { return s.End - s.Start }

// Open implements [Sorted].
func (s Segment) Open(ctx context.Context) Cursor { return &reader{ctx: ctx, rest: s} }

var errDamaged = errors.New("the intermediate data is damaged")

type reader struct {
	ctx    context.Context
	rest   Segment
	buffer []byte
	unread []byte
}

func (r *reader) Next() (key, value []byte, err error) {
	for {
		need := uint64(len(r.unread) + 1)
		if keySize, a := binary.Uvarint(r.unread); a > 0 {
			if valueSize, b := binary.Uvarint(r.unread[a:]); b > 0 {
				start := uint64(a + b)
				if keySize|valueSize >= 1<<32 {
					return nil, nil, errDamaged
				}
				if need = start + keySize + valueSize; need <= uint64(len(r.unread)) {
					key, value = r.unread[start:start+keySize:start+keySize], r.unread[start+keySize:need:need]
					r.unread = r.unread[need:]
					return key, value, nil
				}
			}
		}
		if len(r.unread) == 0 && r.rest.Start == r.rest.End {
			*r = reader{}
			return nil, nil, nil
		}
		if err := r.fill(int64(need)); err != nil {
			return nil, nil, err
		}
	}
}

// fill reads until at least need bytes are unread.
func (r *reader) fill(need int64) error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	held := len(r.unread)
	size := min(max(need, streamBuffer), int64(held)+r.rest.End-r.rest.Start)
	if size < need {
		return errDamaged
	}
	r.buffer = slices.Grow(append(r.buffer[:0], r.unread...), int(size)-held)[:size]
	n, err := r.rest.File.ReadAt(r.buffer[held:], r.rest.Start)
	r.unread, r.rest.Start = r.buffer, r.rest.Start+int64(n)
	return err
}
