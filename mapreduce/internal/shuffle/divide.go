package shuffle

import (
	"bytes"
	"slices"
	"sort"
)

// partBytes is about how much goes into one part.
const partBytes = 512 << 10

// Divide cuts the runs that buffers have given into ranges of keys, in order, which goroutines can merge
// independently. It gives nil unless they are all in memory and worth it.
func Divide(runs []Cursor) (parts [][]Cursor) {
	var bounds [][]byte
	rests := make([]memoryRun, len(runs))
	for i, run := range runs {
		r, inMemory := run.(*memoryRun)
		if !inMemory {
			return nil
		}
		rests[i] = *r
		step := int(int64(len(r.rest))*partBytes/int64(len(runs)*r.buffer.used+1)) + 1
		for at := step; at < len(r.rest); at += step {
			bounds = append(bounds, r.key(at))
		}
	}
	if len(bounds) == 0 {
		return nil
	}
	slices.SortFunc(bounds, bytes.Compare)
	// Runs of like keys have nearly the same bounds. Taking them all would leave one goroutine all the large parts.
	for at := len(runs) / 2; at < len(bounds)+len(runs); at += len(runs) {
		var bound []byte
		if at < len(bounds) {
			bound = bounds[at]
		}
		var part []Cursor
		for i := range rests {
			r := &rests[i]
			end := sort.Search(len(r.rest), func(n int) bool { return bound != nil && bytes.Compare(r.key(n), bound) >= 0 })
			if end > 0 {
				part, r.rest = append(part, &memoryRun{buffer: r.buffer, rest: r.rest[:end]}), r.rest[end:]
			}
		}
		if part != nil {
			parts = append(parts, part)
		}
	}
	return parts
}

func (r *memoryRun) key(at int) []byte {
	key, _ := r.buffer.pair(r.rest[at].ref)
	return key
}
