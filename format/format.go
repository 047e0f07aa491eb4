// Package format says what a file format is. Its subpackages turn bytes into batches and back.
package format

import (
	"io"

	"github.com/garner/garner/record"
)

// Limits on any input. Each is far above real use, and is refused as soon as it is passed.
const (
	MaxRecordBytes = 64 << 20 // one record, as it stands in the input
	MaxDepth       = 100      // levels of nesting in a document
)

// Format reads and writes one kind of file.
type Format struct {
	// Name is what --format takes.
	Name string
	// Extensions are the file name endings that select the format, in lower case and with their dot.
	Extensions []string
	// NewReader reads the records of r, and does not close r. If r is a [RandomAccess], the
	// reader may use that instead of Read. Faults in the input are *record.Error.
	NewReader func(r io.Reader, options ReadOptions) (record.Reader, error)
	// NewWriter writes records of the given schema to w, such that NewReader gives them back.
	// If it has to alter any value it is a record.Describer, whose notes count them.
	NewWriter func(w io.Writer, schema *record.Schema, options WriteOptions) (record.Writer, error)
}

// RandomAccess is an input that can be read at any place, as an *io.SectionReader can.
type RandomAccess interface {
	io.ReaderAt
	Size() int64
}

// ReadOptions override what readers otherwise work out. A format ignores those that it has no use for.
type ReadOptions struct {
	// Sheet names the worksheet to read. The default is the first visible one that has data.
	Sheet string `yaml:"sheet,omitempty"`
	// Delimiter is the character between fields, or "tab".
	Delimiter string `yaml:"delimiter,omitempty"`
	// HeaderRow is the line or row that holds the header, counted from 1. Those above it are skipped.
	HeaderRow int `yaml:"header_row,omitempty"`
	// NoHeader says that the first row is data. The columns are named column_1, column_2 and so on.
	NoHeader bool `yaml:"no_header,omitempty"`
	// Encoding names the character set of text, such as windows-1252. The default is UTF-8.
	Encoding string `yaml:"encoding,omitempty"`
	// Records is the path to the records in a document, such as data.items or $.data.items[*].
	Records string `yaml:"records,omitempty"`
	// Lists names the fields known to be lists, which XML cannot show where an element occurs once.
	Lists []string `yaml:"-"`
	// Singles names the fields known to hold single values. In XML these are a list only in the records that repeat them.
	Singles []string `yaml:"-"`
	// Key names the key columns, if known. A row that holds them all is taken for the header before any other.
	Key []string `yaml:"-"`
}

// WriteOptions steer writers. A format ignores those that it has no use for.
type WriteOptions struct {
	// Name is what the records are, such as the table's name, for a sheet or a root element.
	Name string `yaml:"-"`
	// Delimiter is the character between fields, or "tab".
	Delimiter string `yaml:"delimiter,omitempty"`
	// Exact writes CSV text as it is, even where a spreadsheet would run it as a formula.
	Exact bool `yaml:"exact,omitempty"`
}
