// Package search is an index in memory of rows that are numbered from 0. It finds them by the start of
// a word, whatever its case and accents, and counts them by the columns that have few values.
package search

import (
	"bytes"
	"slices"

	"github.com/garner/garner/record"
)

// Index never changes, and so is safe for concurrent use. [Index.Extend] makes a longer one.
type Index struct {
	// Dictionaries has one for each column, but nil for those with many values.
	Dictionaries []*Dictionary

	segments []*segment
}

// New gives an index of no rows.
func New(columns int) *Index {
	x := &Index{Dictionaries: make([]*Dictionary, columns)}
	for i := range x.Dictionaries {
		x.Dictionaries[i] = &Dictionary{Entries: []Entry{{}}, byText: map[string]uint8{}}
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
	next := &Index{Dictionaries: slices.Clone(x.Dictionaries), segments: slices.Clone(x.segments)}
	for i, d := range next.Dictionaries {
		if d != nil {
			next.Dictionaries[i] = d.successor()
		}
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
		if d := b.index.Dictionaries[i]; d != nil && !d.add(row, v) {
			b.index.Dictionaries[i] = nil
		}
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
	for _, d := range b.index.Dictionaries {
		if d != nil {
			d.pad(rows)
		}
	}
	return b.index
}

// Size gives about how many bytes of memory the index takes.
func (x *Index) Size() (bytes int) {
	for _, d := range x.Dictionaries {
		if d != nil {
			bytes += len(d.codes) + len(d.Entries)*maxEntryBytes
		}
	}
	for _, s := range x.segments {
		bytes += len(s.text) + 2*len(s.rows) + 8*len(s.starts)
	}
	return bytes
}
