package parquet

import (
	"bytes"
	"errors"
	"io"
	"unicode"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"github.com/garner/garner/record"
)

// leaf is a stored column, and a cursor over its values in one row group.
type leaf struct {
	unused      bool // its pages are not read
	physical    parquet.Kind
	kind        record.Kind
	spell       speller
	unannotated bool // binary, of which the file does not say whether it is text

	pages  parquet.Pages
	page   parquet.Page
	values parquet.ValueReader
	buffer [128]parquet.Value
	ready  []parquet.Value
	err    error // the first; after it the cursor gives nulls
}

func (l *leaf) start(chunk parquet.ColumnChunk) {
	if l.stop(); chunk.NumValues() > 0 && !l.unused {
		l.pages = chunk.Pages()
	}
}

func (l *leaf) stop() {
	parquet.Release(l.page)
	if l.pages != nil {
		_ = l.pages.Close() // it only hands back buffers
	}
	l.pages, l.page, l.values, l.ready = nil, nil, nil, nil
}

// more reports whether a value is ready. Earlier values' bytes may then be gone.
func (l *leaf) more() bool { return len(l.ready) > 0 || l.refill() }

func (l *leaf) refill() bool {
	for len(l.ready) == 0 && l.pages != nil {
		var err error
		if l.values != nil {
			var n int
			n, err = l.values.ReadValues(l.buffer[:])
			if l.ready = l.buffer[:n]; errors.Is(err, io.EOF) || n == 0 && err == nil {
				l.values, err = nil, nil
			}
		} else {
			parquet.Release(l.page)
			if l.page, err = l.pages.ReadPage(); err == nil {
				l.values = l.page.Values()
			}
		}
		if err != nil {
			if l.stop(); !errors.Is(err, io.EOF) {
				l.err = err
			}
		}
	}
	return len(l.ready) > 0
}

var null parquet.Value

func (l *leaf) peek() *parquet.Value {
	if !l.more() {
		return &null
	}
	return &l.ready[0]
}

func (l *leaf) next() *parquet.Value {
	if !l.more() {
		if l.err == nil {
			l.err = errors.New("a column ends before its row group does")
		}
		return &null
	}
	v := &l.ready[0]
	l.ready = l.ready[1:]
	return v
}

// printable reports whether all of the column's values are UTF-8 without odd control characters.
func (l *leaf) printable(groups []parquet.RowGroup, index int) bool {
	defer l.stop()
	odd := func(r rune) bool { return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r' }
	for _, group := range groups {
		for l.start(group.ColumnChunks()[index]); l.more(); {
			if v := l.next(); !v.IsNull() && (!utf8.Valid(v.ByteArray()) || bytes.ContainsFunc(v.ByteArray(), odd)) {
				return false
			}
		}
	}
	return true
}

var errNotUTF8 = errors.New("the text is not valid UTF-8")

// appendValue appends the spelling of a value that is not null, and gives its kind.
func (l *leaf) appendValue(dst []byte, v *parquet.Value) ([]byte, record.Kind, error) {
	start, kind := len(dst), l.kind
	dst = l.spell(dst, v)
	if kind == record.Text || kind == record.JSON {
		if !utf8.Valid(dst[start:]) {
			return nil, kind, errNotUTF8
		}
		if kind == record.JSON && !startsCollection(dst[start:]) {
			kind = record.Text
		}
	}
	return dst, kind, nil
}

func startsCollection(json []byte) bool {
	json = bytes.TrimSpace(json)
	return len(json) > 0 && (json[0] == '[' || json[0] == '{')
}
