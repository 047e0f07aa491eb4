// Package btree writes the pages of SQLite tables and indexes, from the leaves up and on several
// goroutines, following https://www.sqlite.org/fileformat.html.
//
// Each tree is encoded once and written twice, for a history table and its current table. The pages
// go after the end of a database that has UTF-8 text, no reserved bytes in a page and no auto-vacuum.
package btree

import (
	"encoding/binary"
	"errors"
	"slices"
	"sync/atomic"
)

// Twins holds the numbers of the two copies of a page.
type Twins [2]uint32

const (
	// lockByte is where in a file SQLite takes its locks. The page that holds it stays unused.
	lockByte = 1 << 30
	maxPages = 1<<32 - 2
	// runBytes is how many bytes of pages are gathered for one write: few enough to stay in a core's cache.
	runBytes = 256 << 10
)

// File hands out the pages after the end of a database.
type File struct {
	pageSize int
	lockPage int64
	write    func(first uint32, pages []byte) error
	// slots counts the pages in use, but not the lock page.
	slots atomic.Int64
}

// NewFile continues a database of the given number of pages. It calls write, from several
// goroutines at once and in any order, with runs of consecutive pages.
func NewFile(pageSize int, pages uint32, write func(first uint32, pages []byte) error) *File {
	f := &File{pageSize: pageSize, lockPage: int64(lockByte/pageSize + 1), write: write}
	f.slots.Store(int64(pages))
	if int64(pages) >= f.lockPage {
		f.slots.Add(-1)
	}
	return f
}

// Pages gives the size of the database with all that has been written.
func (f *File) Pages() uint32 { return f.page(f.slots.Load()) }

func (f *File) page(slot int64) uint32 {
	if slot >= f.lockPage {
		slot++
	}
	return uint32(slot)
}

// writeSlots writes pages to consecutive slots, around the lock page.
func (f *File) writeSlots(first int64, pages []byte) error {
	if before := (f.lockPage - first) * int64(f.pageSize); before > 0 && before < int64(len(pages)) {
		if err := f.write(f.page(first), pages[:before]); err != nil {
			return err
		}
		first, pages = f.lockPage, pages[before:]
	}
	return f.write(f.page(first), pages)
}

// run gathers pages that have no numbers yet.
type run struct {
	file *File
	data []byte
	// overflows and children are the places in data that will hold page numbers.
	overflows []overflowLink
	children  []childLink
}

// overflowLink leads to another page of the run. Both fields are offsets in its data.
type overflowLink struct{ at, to int }

// childLink leads to a page that has been written.
type childLink struct {
	at int
	to Twins
}

// addPage adds a page of any content, and gives its offset.
func (r *run) addPage() int {
	start := len(r.data)
	r.data = slices.Grow(r.data, r.file.pageSize)[:start+r.file.pageSize]
	return start
}

// addOverflow adds a chain of pages that holds rest, with its first link at the given offset.
func (r *run) addOverflow(link int, rest []byte) {
	for len(rest) > 0 {
		start := r.addPage()
		r.overflows = append(r.overflows, overflowLink{link, start})
		page := r.data[start:]
		n := copy(page[linkSize:], rest)
		clear(page[:linkSize])
		clear(page[linkSize+n:])
		link, rest = start, rest[n:]
	}
}

// flush writes both copies and empties the run. It gives the numbers of the page at an offset.
func (r *run) flush() (func(offset int) Twins, error) {
	f := r.file
	count := int64(len(r.data) / f.pageSize)
	end := f.slots.Add(2*count) + 1
	if end >= maxPages {
		return nil, errors.New("the database has reached the greatest size that SQLite allows")
	}
	first := [2]int64{end - 2*count, end - count}
	numbers := func(offset int) Twins {
		index := int64(offset / f.pageSize)
		return Twins{f.page(first[0] + index), f.page(first[1] + index)}
	}
	for twin := range first {
		for _, link := range r.overflows {
			binary.BigEndian.PutUint32(r.data[link.at:], numbers(link.to)[twin])
		}
		for _, link := range r.children {
			binary.BigEndian.PutUint32(r.data[link.at:], link.to[twin])
		}
		if err := f.writeSlots(first[twin], r.data); err != nil {
			return nil, err
		}
	}
	r.data, r.overflows, r.children = r.data[:0], r.overflows[:0], r.children[:0]
	return numbers, nil
}
