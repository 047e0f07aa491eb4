package linked

import (
	"errors"
	"fmt"
	"math"

	"github.com/garner/garner/internal/jsonscan"
)

// parser checks and indexes rows in one pass. Its first error sticks, and ends all of its loops.
type parser struct {
	data  []byte
	at    int
	err   error
	table *Table
	// spaced says that there was white space between tokens.
	spaced bool

	rows []*storedRow
	// cells and links are those of the row being read.
	cells    []span
	links    []int64
	rowRoom  arena[storedRow]
	cellRoom arena[span]
	linkRoom arena[int64]
}

// arena keeps many short slices in few allocations, and never moves them.
type arena[T any] struct {
	free  []T
	block int
}

func (a *arena[T]) keep(items ...T) []T {
	const smallest, largest = 16, 16 << 10
	if len(items) > len(a.free) {
		a.block = min(max(a.block+a.block/2, smallest), largest)
		a.free = make([]T, max(a.block, len(items)))
	}
	kept := a.free[:len(items):len(items)]
	a.free = a.free[copy(kept, items):]
	return kept
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// peek passes over white space and gives the next byte.
func (p *parser) peek() byte {
	if next := jsonscan.Space(p.data, p.at); next > p.at {
		p.at, p.spaced = next, p.spaced || next < len(p.data)
	}
	return jsonscan.At(p.data, p.at)
}

func (p *parser) expect(c byte) {
	if p.err != nil {
		return
	}
	if p.peek() != c {
		p.fail(syntaxError(p.data, p.at, jsonscan.Unexpected))
	}
	p.at++
}

func (p *parser) value() Value {
	if p.err != nil {
		return nil
	}
	p.peek()
	start := p.at
	end, fault := jsonscan.Value(p.data, start, maxNesting-10) // leaves room for the levels above it in a file
	if fault != jsonscan.OK {
		p.fail(syntaxError(p.data, end, fault))
		return nil
	}
	p.at = end
	return p.data[start:end:end]
}

// open enters an object or list, which the input must have next, and reports whether it holds anything.
func (p *parser) open(bracket byte, what string) bool {
	if p.peek() != bracket {
		if found := p.value(); found != nil {
			p.fail(fmt.Errorf("expected %s, but found %s", what, shorten(found)))
		}
		return false
	}
	if p.at++; p.peek() == bracket+2 {
		p.at++
		return false
	}
	return p.err == nil
}

// more passes over a comma or the closing bracket, and reports whether another item follows.
func (p *parser) more(closer byte) bool {
	if p.err == nil && p.peek() == ',' {
		p.at++
		return true
	}
	p.expect(closer)
	return false
}

func (p *parser) name() []byte {
	if p.peek() != '"' {
		p.expect('"')
	}
	name := p.value()
	p.expect(':')
	return name.text()
}

func (p *parser) id(of string) int64 {
	value := p.value()
	id, ok := value.Int()
	if !ok {
		p.fail(fmt.Errorf("the id of %s is %s, not a whole number", of, shorten(value)))
	}
	return id
}

func (p *parser) page() (position Value, err error) {
	hasRows := false
	for more := p.open('{', "an object"); more; more = p.more('}') {
		switch string(p.name()) {
		case "page":
			position = p.value()
		case "rows":
			hasRows = true
			for more := p.open('[', "a list of rows"); more; more = p.more(']') {
				p.row(nil)
			}
		default:
			p.value()
		}
	}
	if p.err == nil && jsonscan.Space(p.data, p.at) < len(p.data) {
		p.fail(syntaxError(p.data, p.at, jsonscan.Unexpected))
	}
	if !hasRows {
		p.fail(errors.New("the reply has no rows"))
	}
	return position, p.err
}

func (p *parser) keyedRows() error {
	for more := p.open('{', "rows by id"); more; more = p.more('}') {
		key := p.name()
		id, ok := Value(key).Int()
		if !ok {
			p.fail(fmt.Errorf("the key %q of a row is not a whole number", shorten(key)))
		}
		p.row(&id)
	}
	return p.err
}

// row reads a row, whose id may be known from its key.
func (p *parser) row(key *int64) {
	p.peek()
	start, id, hasID := p.at, int64(0), false
	p.cells, p.links = p.cells[:0], p.links[:0]
	for more := p.open('{', "a row"); more; more = p.more('}') {
		switch string(p.name()) {
		case "id":
			id, hasID = p.id("a row"), true
		case "values":
			p.values(start)
		default:
			p.value()
		}
	}
	switch {
	case p.err != nil && hasID:
		p.err = fmt.Errorf("row %d: %w", id, p.err)
	case p.err != nil:
	case !hasID && key == nil:
		p.fail(errors.New("a row has no id"))
	case !hasID:
		id = *key
	case key != nil && *key != id:
		p.fail(fmt.Errorf("row %d stands under the key %d", id, *key))
	}
	if len(p.cells) != len(p.table.Columns) {
		p.fail(fmt.Errorf("row %d has %d values for %d columns; may this user see the cells of every column?", id, len(p.cells), len(p.table.Columns)))
	}
	if int64(p.at-start) > math.MaxUint32 {
		p.fail(fmt.Errorf("row %d is larger than 4 GB", id))
	}
	if p.err == nil {
		row := storedRow{id, p.data[start:p.at:p.at], p.cellRoom.keep(p.cells...), p.linkRoom.keep(p.links...)}
		p.rows = append(p.rows, &p.rowRoom.keep(row)[0])
	}
}

func (p *parser) values(row int) {
	if len(p.cells) > 0 {
		p.fail(errors.New("it has values twice"))
	}
	for more := p.open('[', "a list of values"); more; more = p.more(']') {
		first, start := p.peek(), p.at
		if slot := len(p.cells); slot < len(p.table.Columns) && p.table.Columns[slot].Kind == Link && first != 'n' {
			for more := p.open('[', "a list of links"); more; more = p.more(']') {
				p.link()
			}
		} else {
			p.value()
		}
		p.cells = append(p.cells, span{uint32(start - row), uint32(p.at - row), uint32(len(p.links))})
	}
}

func (p *parser) link() {
	if p.peek() != '{' {
		p.links = append(p.links, p.id("a link"))
		return
	}
	before := len(p.links)
	for more := p.open('{', "a link"); more; more = p.more('}') {
		if string(p.name()) == "id" {
			p.links = append(p.links, p.id("a link"))
		} else {
			p.value()
		}
	}
	if len(p.links) != before+1 {
		p.fail(errors.New("a link needs one id"))
	}
}
