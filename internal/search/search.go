// Package search is an index in memory of rows that are numbered from 0. It finds them by the start of
// a word, whatever its case and accents, and filters, sorts and counts them by their columns.
package search

import (
	"bytes"
	"slices"

	"github.com/garner/garner/record"
)

// Index never changes, and so is safe for concurrent use. [Index.Extend] makes a longer one.
type Index struct {
	Columns []*Column

	segments []*segment
}

// New gives an index of no rows. A column whose kind is Null or JSON cannot be compared or sorted.
func New(kinds ...record.Kind) *Index {
	x := &Index{}
	for _, kind := range kinds {
		if kind == record.JSON {
			kind = record.Null
		}
		x.Columns = append(x.Columns, &Column{kind: kind, Dictionary: &Dictionary{Entries: []Entry{{}}, byText: map[string]uint16{}}})
	}
	return x
}

// Mark adds to a set the rows in which some word starts with one of [Words]. Booleans and bytes have no words.
func (x *Index) Mark(word string, into Set) {
	for _, s := range x.segments {
		s.mark(word, into)
	}
}

// A draft is finished at the first row's end after it has so many words or bytes, which bounds the memory that building takes.
const (
	draftUses  = 1 << 20
	draftBytes = 16 << 20
)

// Builder adds rows to an index. Only one at a time may extend any index, and none after one has finished.
type Builder struct {
	index   *Index
	folder  folder
	draft   *draft
	scratch []byte
	// sorting gives the last draft's segment, which is made while the next is filled. It is nil if there is none.
	sorting chan *segment
}

// Extend starts an index that has the rows of this one, and more. A builder that is given up needs no closing.
func (x *Index) Extend() *Builder {
	next := &Index{segments: slices.Clone(x.segments)}
	for _, c := range x.Columns {
		next.Columns = append(next.Columns, c.successor())
	}
	return &Builder{index: next, draft: &draft{}}
}

// Add adds a row, after all that the index has. Those that are left out hold nulls.
func (b *Builder) Add(row int, values []record.Value) {
	if d := b.draft; row-d.first >= segmentRows || len(d.uses) >= draftUses || len(d.text) >= draftBytes {
		b.flush()
	}
	if len(b.draft.uses) == 0 {
		b.draft.first = row
	}
	b.draft.last = row
	for i, v := range values {
		b.index.Columns[i].add(row, v)
		switch v.Kind {
		case record.Null, record.Bool, record.Bytes:
		case record.JSON:
			b.scratch = appendUnescaped(b.scratch[:0], v.Data)
			b.addWords(b.scratch, true)
		default:
			b.addWords(v.Data, v.Kind == record.Text)
		}
	}
}

// addWords lets a word start after each joint in free text, but not within a number or a date.
func (b *Builder) addWords(text []byte, free bool) {
	d := b.draft
	at := len(d.text)
	d.text = b.folder.fold(d.text, text, free)
	for word := range bytes.SplitSeq(d.text[at:], []byte(" ")) {
		for i := range word {
			if i == 0 || free && word[i-1] == joint {
				d.uses = append(d.uses, use{uint32(at + i), uint16(d.last - d.first), uint8(min(len(word)-i, maxWordBytes))})
			}
		}
		at += len(word) + 1
	}
}

func (b *Builder) flush() {
	b.collect()
	d := b.draft
	if len(d.uses) == 0 {
		return
	}
	b.draft, b.sorting = &draft{}, make(chan *segment, 1)
	go func(done chan<- *segment) { done <- d.finish() }(b.sorting)
}

func (b *Builder) collect() {
	if b.sorting != nil {
		b.index.segments, b.sorting = append(b.index.segments, <-b.sorting), nil
	}
}

// Finish gives the index, of so many rows in all.
func (b *Builder) Finish(rows int) *Index {
	b.flush()
	b.collect()
	b.index.segments = settle(b.index.segments)
	for _, c := range b.index.Columns {
		c.pad(rows)
	}
	return b.index
}

// Size gives about how many bytes of memory the index takes.
func (x *Index) Size() (bytes int) {
	for _, c := range x.Columns {
		bytes += c.Size()
	}
	for _, s := range x.segments {
		bytes += len(s.text) + 2*len(s.rows) + 8*len(s.starts)
	}
	return bytes
}
