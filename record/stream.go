package record

import (
	"context"
	"errors"
	"io"
	"iter"
)

// Reader gives the records of one input, in order. It is for one goroutine at a time.
type Reader interface {
	// Read resets b and fills it. What b then points to stays valid until b is next filled or the
	// reader is closed, however many other batches are read meanwhile. A batch may have no rows: an
	// input with a header and nothing else gives one, for its schema.
	//
	// Read gives io.EOF, with nothing in b, only after a clean end of input. Any other error is final.
	Read(b *Batch) error
	io.Closer
}

// Describer is a Reader that can say what it recognised and what it passed over.
type Describer interface {
	// Notes gives short phrases for the summary, such as `sheet "Stock" read; not read: "Old"`.
	// It is complete once the input has ended.
	Notes() []string
}

// Splitter is a Reader whose input can be cut cheaply and parsed on several goroutines.
// A consumer uses either Read, or Cut and parsers; both give the same records.
type Splitter interface {
	Reader
	// Cut fills c, reusing its memory, with the next whole records, or gives io.EOF. They are few
	// enough to make a batch of no more than a few times BatchCells.
	Cut(c *Chunk) error
	// NewParser gives a parser for one goroutine, which hands it chunks in input order.
	NewParser() Parser
	// Signature sums up all that bears on what a record's raw bytes mean: format, options and header.
	// Under one signature, equal raw bytes are equal records. Empty promises nothing.
	Signature() string
}

// Projector is a Reader that can spare the work of fields that nobody uses.
type Projector interface {
	// Project lets batches lack the fields for which wanted gives false. It is called before anything is read
	// or a parser is made, and wanted from any goroutine. A record with broken syntax is still rejected.
	// A cell's capacity may then reach into what follows it, so nothing is to be appended to one.
	Project(wanted func(Field) bool)
}

// Chunk is a run of whole records, not yet parsed.
type Chunk struct {
	Data []byte
	Line int64 // where Data starts, counted from 1
}

// Parser turns chunks into batches.
type Parser interface {
	// Parse resets b and fills it, Raw included, with the records of c; b may point into c.Data.
	// If skip is not nil it is first called, once and in order, with each record's raw bytes, and a
	// record for which it gives true is passed over with as little work as can be.
	Parse(c *Chunk, b *Batch, skip func(raw []byte) bool) error
}

// Writer takes records with canonical values, all of the schema that it was made for.
type Writer interface {
	// Write keeps nothing of b.
	Write(b *Batch) error
	// Close finishes the output. It does not close what the writer writes to.
	Close() error
}

// Source is an input that can be read more than once. Types come from every value, so a load
// guesses them from the first rows, and reads again when a later row proves the guess wrong.
type Source struct {
	// Name is what messages call the source, such as its path. It holds no secret.
	Name string
	// Size is about how many bytes the input has, or 0 if that is not known.
	Size int64
	// Open starts from the first record. Each reader gives the same records, or fails.
	Open func(ctx context.Context) (Reader, error)
	// Version, if not nil, gives a text that changes whenever the content does. An inbox skips
	// a source whose version it has loaded.
	Version func(ctx context.Context) (string, error)
}

// ErrReread is given by a Source's reader in place of io.EOF when it has learned that what it gave
// was wrong, as after a failed guess of its own. The consumer discards that and opens the source again.
var ErrReread = errors.New("the source must be read again")

// Batches reads r to its end and closes it. Each batch is valid until the next.
func Batches(r Reader) iter.Seq2[*Batch, error] {
	return func(yield func(*Batch, error) bool) {
		var b Batch
		for {
			err := r.Read(&b)
			if err != nil {
				if closeErr := r.Close(); errors.Is(err, io.EOF) {
					err = closeErr
				}
				if err != nil {
					yield(nil, err)
				}
				return
			}
			if !yield(&b, nil) {
				_ = r.Close() // the caller has stopped listening
				return
			}
		}
	}
}

// EachRow calls visit with every row of r, and closes r. A row is valid only during its call.
func EachRow(r Reader, visit func(row []Value) error) error {
	for b, err := range Batches(r) {
		if err != nil {
			return err
		}
		for i := range b.Len() {
			if err := visit(b.Row(i)); err != nil {
				return err
			}
		}
	}
	return nil
}
