package mapping

import (
	"sync"

	"github.com/garner/garner/record"
)

// tally counts one stage's work on one source, since that was last opened.
type tally struct {
	mutex sync.Mutex
	sum   Counts
	// chunks holds what each chunk last added to sum, as a consumer may parse one twice, or a copy of it.
	// A chunk is known by where its data starts.
	chunks map[*byte]Counts
}

func (c Counts) plus(more Counts) Counts {
	return Counts{c.Read + more.Read, c.Filtered + more.Filtered}
}

func (t *tally) reset() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.sum, t.chunks = Counts{}, map[*byte]Counts{}
}

func (t *tally) count(c *record.Chunk, counts Counts) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.sum = t.sum.plus(counts); c != nil && len(c.Data) > 0 {
		was := t.chunks[&c.Data[0]]
		t.sum, t.chunks[&c.Data[0]] = t.sum.plus(Counts{-was.Read, -was.Filtered}), counts
	}
}

// retire says that a chunk has done its turn, or holds new records.
func (t *tally) retire(c *record.Chunk) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(c.Data) > 0 {
		delete(t.chunks, &c.Data[0])
	}
}

func (t *tally) total() Counts {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.sum
}
