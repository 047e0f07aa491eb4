package store

import (
	"slices"
	"sync"
)

// memo keeps what has been worked out about a table's versions, and forgets what was used longest ago.
type memo struct {
	mutex   sync.Mutex
	entries []memoEntry
}

type memoEntry struct {
	key   string
	value any
	bytes int
}

// A memo has at most so many entries, and takes at most so much memory.
const (
	memoEntries         = 256
	memoBytes           = 4 << 20
	memoBytesPerVersion = 48
)

// recall gives the zero T for a key that is not known.
func recall[T any](x *versions, key string) (value T) {
	m := x.memo
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if at := slices.IndexFunc(m.entries, func(e memoEntry) bool { return e.key == key }); at >= 0 {
		entry := m.entries[at]
		m.entries = append(slices.Delete(m.entries, at, at+1), entry)
		value, _ = entry.value.(T)
	}
	return value
}

func (x *versions) remember(key string, value any, bytes int) {
	m := x.memo
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.entries = slices.DeleteFunc(m.entries, func(e memoEntry) bool { return e.key == key })
	m.entries = append(m.entries, memoEntry{key, value, bytes + len(key)})
	room := memoBytes + memoBytesPerVersion*len(x.seqs)
	for i, v := range slices.Backward(m.entries) {
		if room -= v.bytes; room < 0 || len(m.entries)-i > memoEntries {
			m.entries = slices.Delete(m.entries, 0, i+1)
			return
		}
	}
}
