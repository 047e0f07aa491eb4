package record

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/garner/garner/internal/scratch"
)

// Spool is a copy of a source in a temporary file. It lets what is slow, or can be read only once, be
// read again quickly, with the same batches, positions, raw records, rejects and notes.
type Spool struct {
	origin  Source
	file    *scratch.Temp
	size    int64
	schemas []*Schema
	faults  []Error
	notes   []string
}

// NewSpool reads source to its end. It opens it once, unless a reader gives [ErrReread].
func NewSpool(ctx context.Context, source Source) (*Spool, error) {
	file, err := scratch.NewTemp()
	if err != nil {
		return nil, err
	}
	s := &Spool{origin: source, file: file}
	if err := Reread(func() error { return s.fill(ctx) }); err != nil {
		return nil, errors.Join(InSource(source.Name, err), s.Close())
	}
	return s, nil
}

// Reread calls read again for as long as it gives [ErrReread], within reason.
func Reread(read func() error) error {
	for range 20 {
		if err := read(); !errors.Is(err, ErrReread) {
			return err
		}
	}
	return errors.New("the source gives other records each time it is read")
}

func (s *Spool) fill(ctx context.Context) error {
	reader, err := s.origin.Open(ctx)
	if err != nil {
		return err
	}
	s.size, s.schemas, s.faults = 0, nil, nil
	var frame []byte
	for b, err := range Batches(reader) {
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		frame = s.appendBatch(append(frame[:0], make([]byte, frameHead)...), b)
		binary.LittleEndian.PutUint64(frame, uint64(len(frame)-frameHead))
		if _, err := s.file.WriteAt(frame, s.size); err != nil {
			return fmt.Errorf("keep a temporary copy: %w", err)
		}
		s.size += int64(len(frame))
	}
	if describer, ok := reader.(Describer); ok {
		s.notes = describer.Notes()
	}
	return nil
}

// frameHead is the size of the length before each batch.
const frameHead = 8

func (s *Spool) appendBatch(out []byte, b *Batch) []byte {
	if len(s.schemas) == 0 || s.schemas[len(s.schemas)-1] != b.Schema {
		s.schemas = append(s.schemas, b.Schema)
	}
	for _, n := range []int{len(s.schemas) - 1, len(b.Lines), len(b.Raw), len(b.Rejects)} {
		out = binary.AppendUvarint(out, uint64(n))
	}
	for _, line := range b.Lines {
		out = binary.AppendUvarint(out, uint64(line))
	}
	out = appendValues(out, b.Values)
	for _, raw := range b.Raw {
		out = appendSized(out, raw)
	}
	for _, r := range b.Rejects {
		out = binary.AppendUvarint(out, uint64(len(s.faults)))
		out, s.faults = appendValues(appendSized(out, r.Raw), r.Values), append(s.faults, *r.Err)
	}
	return out
}

func appendSized(out, data []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(data))), data...)
}

func appendValues(out []byte, values []Value) []byte {
	out = binary.AppendUvarint(out, uint64(len(values)))
	for _, v := range values {
		out = appendSized(append(out, byte(v.Kind)), v.Data)
	}
	return out
}

// Source gives the copy, under the name and version of the original. Several readers may be open at once.
func (s *Spool) Source() Source {
	return Source{Name: s.origin.Name, Size: s.size, Version: s.origin.Version, Open: func(ctx context.Context) (Reader, error) {
		return &spoolReader{ctx: ctx, spool: s, in: bufio.NewReader(io.NewSectionReader(s.file, 0, s.size))}, nil
	}}
}

// Close removes the copy.
func (s *Spool) Close() error { return s.file.Close() }

type spoolReader struct {
	ctx   context.Context
	spool *Spool
	in    io.Reader
	rest  []byte // of the batch that is being decoded
}

func (r *spoolReader) Read(b *Batch) error {
	b.Reset(b.Schema)
	if err := r.ctx.Err(); err != nil {
		return err
	}
	var head [frameHead]byte
	if _, err := io.ReadFull(r.in, head[:]); err != nil {
		return err
	}
	size := int(binary.LittleEndian.Uint64(head[:]))
	b.Buffer = slices.Grow(b.Buffer, size)[:size]
	if _, err := io.ReadFull(r.in, b.Buffer); err != nil {
		return fmt.Errorf("read the temporary copy: %v", err)
	}
	r.rest = b.Buffer
	b.Schema = r.spool.schemas[r.number()]
	rows, raws, rejects := r.number(), r.number(), r.number()
	for range rows {
		b.Lines = append(b.Lines, r.number())
	}
	b.Values = r.values(b.Values)
	for range raws {
		b.Raw = append(b.Raw, r.sized())
	}
	for range rejects {
		b.Rejects = append(b.Rejects, Reject{Err: new(r.spool.faults[r.number()]), Raw: r.sized(), Values: r.values(nil)})
	}
	return nil
}

func (r *spoolReader) number() int64 {
	n, size := binary.Uvarint(r.rest)
	r.rest = r.rest[size:]
	return int64(n)
}

func (r *spoolReader) sized() []byte {
	size := r.number()
	data := r.rest[:size:size]
	r.rest = r.rest[size:]
	return data
}

func (r *spoolReader) values(into []Value) []Value {
	for range r.number() {
		kind := Kind(r.rest[0])
		r.rest = r.rest[1:]
		into = append(into, Value{Kind: kind, Data: r.sized()})
	}
	return into
}

func (r *spoolReader) Notes() []string { return r.spool.notes }

func (r *spoolReader) Close() error { return nil }
