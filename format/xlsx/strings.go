package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/feed"
	"github.com/garner/garner/record"
)

// stringTable holds strings end to end. It is only appended to, so a copy stays valid.
type stringTable struct {
	text []byte
	ends []uint32
}

func (t *stringTable) at(i int) []byte {
	start := uint32(0)
	if i > 0 {
		start = t.ends[i-1]
	}
	return t.text[start:t.ends[i]:t.ends[i]]
}

// sharedStrings loads while the sheet is read. Programs list strings in the order of first use, so a parser seldom waits.
type sharedStrings struct {
	stopping atomic.Bool

	mu     sync.Mutex
	grown  sync.Cond
	loaded stringTable
	done   bool
	err    error
}

// loadStrings starts reading the named part, which is "" if there is none.
func loadStrings(parts archive, name string) (*sharedStrings, error) {
	s := &sharedStrings{done: name == ""}
	s.grown.L = &s.mu
	if s.done {
		return s, nil
	}
	content, err := parts.open(name, maxStringsBytes)
	if err != nil {
		return nil, err
	}
	// Memory that is never touched costs nothing, whereas growing copies.
	size := min(parts[name].UncompressedSize64, 64<<20)
	table := stringTable{text: make([]byte, 0, size), ends: make([]uint32, 0, size/32)}
	go func() {
		err := s.load(feed.New(content), &table)
		s.publish(table, true, err)
	}()
	return s, nil
}

func (s *sharedStrings) load(in *feed.Input, table *stringTable) error {
	var data []byte
	for size := feed.ChunkSize; !s.stopping.Load(); {
		data = in.Fill(data, size)
		used := table.add(data)
		switch {
		case !utf8.Valid(data[:used]):
			return damaged("its text is not UTF-8")
		case len(data) < size && (in.Failure() != nil || !bytes.Contains(data[used:], []byte("si>"))):
			return in.Failure()
		case len(data) < size:
			return damaged("its shared strings break off")
		case used == 0 && size >= format.MaxRecordBytes:
			return &record.Error{Reason: fmt.Sprintf("a cell is longer than the limit of %d MiB", format.MaxRecordBytes>>20)}
		case used == 0:
			size *= 2
		}
		s.publish(*table, false, nil)
		data = append(data[:0], data[used:]...)
	}
	return errors.New("the workbook is closed")
}

// add appends the whole items in data, and gives where the last of them ends.
func (t *stringTable) add(data []byte) (used int) {
	const plainStart, plainEnd = "<si><t>", "</t></si>"
	var item tag
	m := markup{data: data}
	for ; ; used = m.at {
		if m.isAt(plainStart) {
			rest := data[m.at+len(plainStart):]
			if length := plainLength(rest); hasPrefix(rest[length:], plainEnd) {
				t.text = append(t.text, rest[:length]...)
				t.ends = append(t.ends, uint32(len(t.text)))
				m.at += len(plainStart) + length + len(plainEnd)
				continue
			}
		}
		if !m.next(&item) {
			return used
		}
		if !item.opens || !item.is("si") {
			continue
		}
		if !item.closes {
			text, whole := m.appendRichText(t.text, "si")
			if !whole {
				return used
			}
			t.text = text
		}
		t.ends = append(t.ends, uint32(len(t.text)))
	}
}

func (s *sharedStrings) publish(table stringTable, done bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.loaded, s.done, s.err = table, done, err
	s.grown.Broadcast()
}

// waitFor gives the table once it has string i, or is complete without it.
func (s *sharedStrings) waitFor(i int) (stringTable, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i >= len(s.loaded.ends) && !s.done {
		s.grown.Wait()
	}
	return s.loaded, s.err
}

// wait gives the outcome of the loading.
func (s *sharedStrings) wait() error {
	_, err := s.waitFor(maxStringsBytes)
	return err
}

func (s *sharedStrings) stop() {
	s.stopping.Store(true)
	_ = s.wait() // nobody needs the rest
}
