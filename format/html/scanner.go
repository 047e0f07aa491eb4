package html

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/garner/garner/format"
	"github.com/garner/garner/record"
)

// The HTML standard's own bounds.
const (
	maxColumnSpan = 1000
	maxRowSpan    = 65534
)

// cell is a <td> or <th>.
type cell struct {
	value         record.Value
	columns, rows int
	heading       bool
}

// table is a <table> as far as it has been read.
type table struct {
	number      int
	id, caption string
	layout      bool // it says that it holds no data
	exact       bool // it was written by this package

	wanted    bool // its text is being gathered
	section   int  // counts <thead>, <tbody> and <tfoot>
	inHead    bool
	inRow     bool
	inCell    bool
	inCaption bool
	words     words
	cells     []cell // of the row
	text      []byte // that they point into
	rows      int64  // that have ended
	size      int    // cells in all
	nested    int    // cells in the largest table within it
}

// scanner follows the tables in a stream of tags, so that a page of any size takes little memory.
// It supplies the end tags that HTML lets a page leave out.
type scanner struct {
	tokens *html.Tokenizer
	open   []*table
	count  int
	hidden int // how many elements that hold no text are open
	read   int64

	// onTable is told of each table as it starts, and onRow and onEnd of what ends. A row is valid during the call.
	onTable, onRow, onEnd func(*table)
}

func newScanner(input format.RandomAccess, encoding string) (*scanner, error) {
	decoded, err := decode(io.NewSectionReader(input, 0, input.Size()), encoding)
	if err != nil {
		return nil, err
	}
	s := &scanner{tokens: html.NewTokenizer(decoded)}
	s.tokens.SetMaxBuf(format.MaxRecordBytes)
	return s, nil
}

// step takes one token. At the end of the page it gives io.EOF, and leaves open what the page did.
func (s *scanner) step() error {
	kind := s.tokens.Next()
	s.read += int64(len(s.tokens.Raw()))
	switch kind {
	case html.ErrorToken:
		if errors.Is(s.tokens.Err(), html.ErrBufferExceeded) {
			return tooLong()
		}
		return s.tokens.Err()
	case html.TextToken:
		return s.addText()
	case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
		name, _ := s.tokens.TagName()
		return s.tag(atom.Lookup(name), kind)
	}
	return nil
}

func tooLong() error {
	return &record.Error{Reason: fmt.Sprintf("a row, tag or text is longer than %d MiB", format.MaxRecordBytes>>20)}
}

// addText gives a text to each open cell that is wanted, as a cell holds the text of a table within it.
func (s *scanner) addText() error {
	var text []byte
	for _, t := range s.open {
		if s.hidden > 0 || !t.wanted || !t.inCell && !t.inCaption {
			continue
		}
		if text == nil {
			text = s.tokens.Text()
		}
		if t.words.add(text); len(t.words.text)+len(t.text) > format.MaxRecordBytes {
			return tooLong()
		}
	}
	return nil
}

func (s *scanner) tag(name atom.Atom, kind html.TokenType) error {
	start := kind != html.EndTagToken
	switch {
	case name == atom.Noscript, kind == html.SelfClosingTagToken && holdsNoText(name):
		s.tokens.NextIsNotRawText()
	case holdsNoText(name) && start:
		s.hidden++
	case holdsNoText(name):
		s.hidden = max(s.hidden-1, 0)
	case s.hidden > 0:
	case name == atom.Table && start:
		return s.startTable()
	case len(s.open) == 0:
	case name == atom.Table:
		s.endTable()
	default:
		return s.tagInTable(s.open[len(s.open)-1], name, start)
	}
	return nil
}

func (s *scanner) tagInTable(t *table, name atom.Atom, start bool) error {
	if separates(name) {
		for _, each := range s.open {
			each.words.gap = true
		}
	}
	switch name {
	case atom.Thead, atom.Tbody, atom.Tfoot, atom.Caption:
		s.endRow(t)
		t.section++
		t.inHead, t.inCaption = start && name == atom.Thead, start && name == atom.Caption
	case atom.Tr:
		s.endRow(t)
		t.inRow = start
	case atom.Td, atom.Th:
		if t.endCell(); start {
			return s.startCell(t, name == atom.Th)
		}
	}
	return nil
}

func (s *scanner) attributes(yield func(name, value []byte) bool) {
	for more := true; more; {
		var name, value []byte
		if name, value, more = s.tokens.TagAttr(); name != nil && !yield(name, value) {
			return
		}
	}
}

func (s *scanner) startTable() error {
	if n := len(s.open); n > 0 && !s.open[n-1].inCell && !s.open[n-1].inCaption {
		s.endTable()
	}
	if len(s.open) == format.MaxDepth {
		return &record.Error{Reason: fmt.Sprintf("tables are nested more than %d deep", format.MaxDepth)}
	}
	s.count++
	t := &table{number: s.count}
	for name, value := range s.attributes {
		switch string(name) {
		case "id":
			t.id = string(value)
		case "role":
			t.layout = string(value) == "presentation" || string(value) == "none"
		case exactAttribute:
			t.exact = true
		}
	}
	s.open = append(s.open, t)
	s.onTable(t)
	return nil
}

func (s *scanner) endTable() {
	t := s.open[len(s.open)-1]
	s.endRow(t)
	s.open = s.open[:len(s.open)-1]
	for _, outer := range s.open {
		outer.nested, outer.words.gap = max(outer.nested, t.size), true
	}
	s.onEnd(t)
}

func (s *scanner) startCell(t *table, heading bool) error {
	t.inRow, t.inCell = true, true
	if t.size++; !t.wanted {
		return nil
	}
	if len(t.cells) > 100*record.MaxColumns {
		return tooWide(t.rows + 1)
	}
	c := cell{columns: 1, rows: 1, heading: heading}
	for name, value := range s.attributes {
		switch string(name) {
		case "colspan":
			c.columns = max(span(value, maxColumnSpan), 1)
		case "rowspan":
			if c.rows = span(value, maxRowSpan); c.rows == 0 {
				c.rows = maxRowSpan
			}
		case exactAttribute:
			if text := ""; t.exact && json.Unmarshal(value, &text) == nil {
				c.value = record.TextValue(text)
			}
		}
	}
	t.cells = append(t.cells, c)
	return nil
}

// span reads the digits that a value starts with, and is 1 if there are none.
func span(value []byte, limit int) int {
	value = bytes.TrimLeft(value, " \t\n+")
	digits := value[:len(value)-len(bytes.TrimLeft(value, "0123456789"))]
	if len(digits) == 0 {
		return 1
	}
	n := 0
	for _, digit := range digits {
		n = min(10*n+int(digit-'0'), limit)
	}
	return n
}

func (t *table) endCell() {
	switch {
	case !t.wanted || len(t.words.text) == 0:
	case t.inCaption:
		t.caption = strings.ToValidUTF8(string(t.words.text), "")
	case t.inCell && t.cells[len(t.cells)-1].value.IsNull():
		start := len(t.text)
		t.text = append(t.text, t.words.text...)
		t.cells[len(t.cells)-1].value = record.Value{Kind: record.Untyped, Data: t.text[start:]}
	}
	t.inCell, t.inCaption = false, false
	t.words.reset()
}

func (s *scanner) endRow(t *table) {
	if t.endCell(); t.inRow {
		t.rows++
		if t.wanted {
			s.onRow(t)
		}
	}
	t.inRow, t.cells, t.text = false, t.cells[:0], t.text[:0]
}
