package shuffle

import (
	"bytes"
	"context"
	"slices"
)

// Combiner makes one value of two that have the same key. It may change a in place and give that.
// What it gives need only be valid until its next call.
type Combiner func(key, a, b []byte) ([]byte, error)

// Merge gives the pairs of sorted cursors in order, and those of equal keys in the order of the cursors.
// It reads at most fanIn of them at once, and so may first merge groups of them into scratch.
func Merge(ctx context.Context, scratch *Scratch, fanIn int, cursors []Cursor) (Cursor, error) {
	for len(cursors) > fanIn {
		var fewer []Cursor
		for rest := cursors; len(rest) > 0; {
			// Once what is left fits, it is not copied.
			size := min(fanIn, len(rest), len(fewer)+len(rest)-fanIn+1)
			if size < 2 {
				fewer = append(fewer, rest...)
				break
			}
			merged, err := spill(ctx, scratch, newMerger(rest[:size]))
			if err != nil {
				return nil, err
			}
			fewer, rest = append(fewer, readOnce(ctx, merged)), rest[size:]
		}
		cursors = fewer
	}
	return newMerger(cursors), nil
}

// spill copies the pairs to a file.
func spill(ctx context.Context, scratch *Scratch, pairs Cursor) (*File, error) {
	file := scratch.Create()
	w := NewWriter(ctx, file)
	if err := Each(pairs, w.Add); err != nil {
		return file, err
	}
	return file, w.Flush()
}

// readOnce gives the pairs of a file, and then frees it.
func readOnce(ctx context.Context, file *File) Cursor {
	return &spilled{reader{ctx: ctx, rest: file.Whole()}, file}
}

type spilled struct {
	reader
	file *File
}

func (s *spilled) Next() (key, value []byte, err error) {
	if key, value, err = s.reader.Next(); key == nil {
		s.file.Free()
	}
	return key, value, err
}

// merger is a tournament: each inner node holds the loser of its match, and node 0 the winner.
type merger struct {
	heads []head
	tree  []int
}

type head struct {
	from       Cursor
	key, value []byte
}

func newMerger(cursors []Cursor) Cursor {
	if len(cursors) < 2 {
		return Concat(cursors)
	}
	m := &merger{heads: make([]head, len(cursors))}
	for i, c := range cursors {
		m.heads[i].from = c
	}
	return m
}

func (m *merger) beats(a, b int) bool {
	x, y := m.heads[a].key, m.heads[b].key
	if x == nil || y == nil {
		return x != nil
	}
	order := bytes.Compare(x, y)
	return order < 0 || (order == 0 && a < b)
}

// play gives the winner below a node.
func (m *merger) play(node int) int {
	if node >= len(m.heads) {
		return node - len(m.heads)
	}
	winner, loser := m.play(2*node), m.play(2*node+1)
	if m.beats(loser, winner) {
		winner, loser = loser, winner
	}
	m.tree[node] = loser
	return winner
}

func (m *merger) Next() (key, value []byte, err error) {
	if m.tree == nil {
		return m.start()
	}
	winner := m.tree[0]
	h := &m.heads[winner]
	if h.key, h.value, err = h.from.Next(); err != nil {
		return nil, nil, err
	}
	for node := (winner + len(m.heads)) / 2; node > 0; node /= 2 {
		if m.beats(m.tree[node], winner) {
			m.tree[node], winner = winner, m.tree[node]
		}
	}
	m.tree[0] = winner
	return m.heads[winner].key, m.heads[winner].value, nil
}

func (m *merger) start() (key, value []byte, err error) {
	for i := range m.heads {
		h := &m.heads[i]
		if h.key, h.value, err = h.from.Next(); err != nil {
			return nil, nil, err
		}
	}
	m.tree = make([]int, len(m.heads))
	m.tree[0] = m.play(1)
	return m.heads[m.tree[0]].key, m.heads[m.tree[0]].value, nil
}

// Concat gives the pairs of one cursor after those of another.
func Concat(cursors []Cursor) Cursor {
	if len(cursors) == 1 {
		return cursors[0]
	}
	return &chain{cursors}
}

type chain struct{ rest []Cursor }

func (c *chain) Next() (key, value []byte, err error) {
	for ; len(c.rest) > 0; c.rest = c.rest[1:] {
		if key, value, err = c.rest[0].Next(); key != nil || err != nil {
			break
		}
	}
	return key, value, err
}

// Fold gives one pair for each key of a sorted cursor.
func Fold(pairs Cursor, combine Combiner) Cursor { return &folder{from: pairs, combine: combine} }

type folder struct {
	from               Cursor
	combine            Combiner
	started            bool
	key, value         []byte
	nextKey, nextValue []byte
}

func (f *folder) Next() (key, value []byte, err error) {
	if !f.started {
		f.nextKey, f.nextValue, err = f.from.Next()
		f.started = true
	}
	if f.nextKey == nil {
		return nil, nil, err
	}
	f.key, f.value = append(f.key[:0], f.nextKey...), append(f.value[:0], f.nextValue...)
	for {
		if f.nextKey, f.nextValue, err = f.from.Next(); err != nil {
			return nil, nil, err
		}
		if !bytes.Equal(f.nextKey, f.key) {
			return f.key, f.value, nil
		}
		if value, err = f.combine(f.key, slices.Clip(f.value), f.nextValue); err != nil {
			return nil, nil, err
		}
		f.value = append(f.value[:0], value...)
	}
}
