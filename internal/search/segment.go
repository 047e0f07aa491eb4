package search

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
	"strings"
)

// segmentRows is how many rows a segment spans at most, so that 16 bits name one.
const segmentRows = 1 << 16

// segment lists, for each word of some neighbouring rows, those that have it.
type segment struct {
	first, last int
	// text holds the words in order, and rows their rows, counted from first. starts says where each word begins in both.
	text   string
	rows   []uint16
	starts []start
}

type start struct{ text, rows uint32 }

func (s *segment) words() int        { return len(s.starts) - 1 }
func (s *segment) word(i int) string { return s.text[s.starts[i].text:s.starts[i+1].text] }

func (s *segment) mark(prefix string, into Set) {
	from := sort.Search(s.words(), func(i int) bool { return s.word(i) >= prefix })
	to := from + sort.Search(s.words()-from, func(i int) bool { return !strings.HasPrefix(s.word(from+i), prefix) })
	for _, row := range s.rows[s.starts[from].rows:s.starts[to].rows] {
		into.Add(s.first + int(row))
	}
}

// draft is a segment whose words have yet to be sorted.
type draft struct {
	first, last int
	text        []byte
	// uses has those of each word in order of row.
	uses []use
}

// use is a word of a draft's text in a row.
type use struct {
	at   uint32
	row  uint16
	size uint8
}

// distinctWord is a word of a draft. head, its first bytes, spares most comparisons a look at the text.
type distinctWord struct {
	head     uint64
	id, used uint32
}

func (d *draft) finish() *segment {
	text := string(d.text)
	spell := func(u use) string { return text[u.at:][:u.size] }
	ids, known := make([]uint32, len(d.uses)), make(map[string]uint32, len(d.uses)/4)
	var words []distinctWord
	var counts []uint32
	size := 0
	for i, u := range d.uses {
		id, seen := known[spell(u)]
		if !seen {
			var head [8]byte
			copy(head[:], spell(u))
			id, size = uint32(len(words)), size+int(u.size)
			known[spell(u)], words, counts = id, append(words, distinctWord{binary.BigEndian.Uint64(head[:]), id, uint32(i)}), append(counts, 0)
		}
		ids[i] = id
		counts[id]++
	}
	slices.SortFunc(words, func(a, b distinctWord) int {
		if a.head != b.head {
			return cmp.Compare(a.head, b.head)
		}
		return strings.Compare(spell(d.uses[a.used]), spell(d.uses[b.used]))
	})
	s := &segment{first: d.first, last: d.last, rows: make([]uint16, len(d.uses)), starts: make([]start, 1, len(words)+1)}
	var sorted strings.Builder
	sorted.Grow(size)
	next, end := counts, uint32(0)
	for _, w := range words {
		sorted.WriteString(spell(d.uses[w.used]))
		next[w.id], end = end, end+counts[w.id]
		s.starts = append(s.starts, start{uint32(sorted.Len()), end})
	}
	for i, id := range ids {
		s.rows[next[id]] = d.uses[i].row
		next[id]++
	}
	s.text = sorted.String()
	return s
}

// settle joins the last segments while they are of like size, so that many small additions leave few.
func settle(segments []*segment) []*segment {
	for n := len(segments); n > 1; n-- {
		a, b := segments[n-2], segments[n-1]
		if b.last-a.first >= segmentRows || len(a.rows) > 2*len(b.rows) || len(a.rows)+len(b.rows) > draftUses {
			break
		}
		joined := &draft{first: a.first, last: b.last}
		joined.absorb(a)
		joined.absorb(b)
		segments = append(segments[:n-2], joined.finish())
	}
	return segments
}

func (d *draft) absorb(s *segment) {
	for i := range s.words() {
		for _, row := range s.rows[s.starts[i].rows:s.starts[i+1].rows] {
			d.uses = append(d.uses, use{uint32(len(d.text)) + s.starts[i].text, uint16(s.first-d.first) + row, uint8(len(s.word(i)))})
		}
	}
	d.text = append(d.text, s.text...)
}
