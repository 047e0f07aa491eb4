package warehouse

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/garner/garner/record"
)

// census lists the current rows of a table, in order of Seq, with just enough to know them again.
type census struct {
	seqs []int64
	seen []atomic.Bool
	// raws holds each row's entry in the digest, and byRaw finds them. byRaw is set only while records are skipped by it.
	raws  []uint64
	byRaw *hashIndex
	// rehashed says that raws has been filled anew.
	rehashed bool
	// probes holds HashColumn, or KeyColumn in a keyless table. It is nil until the table has been scanned.
	probes []uint64
}

// takeCensus scans the table for its probes.
func (s *scan) takeCensus(ctx context.Context) error {
	if s.census != nil {
		return s.addProbes(ctx)
	}
	rows := make([]digestEntry, 0, s.table.Rows)
	if err := s.eachProbe(ctx, func(row digestEntry) error { rows = append(rows, row); return nil }); err != nil {
		return err
	}
	slices.SortFunc(rows, bySeq)
	c := &census{seqs: make([]int64, len(rows)), probes: make([]uint64, len(rows))}
	for i, row := range rows {
		c.seqs[i], c.probes[i] = row.seq, row.hash
	}
	c.seen, c.raws = make([]atomic.Bool, len(rows)), slices.Repeat([]uint64{rawUnknown}, len(rows))
	s.census = c
	return nil
}

// addProbes completes a census that came from the digest, if that lists just the table's rows.
func (s *scan) addProbes(ctx context.Context) error {
	seqs := s.census.seqs
	probes, at, count := make([]uint64, len(seqs)), 0, 0
	err := s.eachProbe(ctx, func(row digestEntry) error {
		if at == len(seqs) || seqs[at] != row.seq {
			var found bool
			if at, found = slices.BinarySearch(seqs, row.seq); !found {
				return errRepeatedInDigest
			}
		}
		probes[at] = row.hash
		at, count = at+1, count+1
		return nil
	})
	if err == nil && count != len(seqs) {
		return errRepeatedInDigest
	}
	s.census.probes = probes
	return err
}

func (s *scan) eachProbe(ctx context.Context, visit func(digestEntry) error) error {
	probe := HashColumn
	if s.table.keyless() {
		probe = KeyColumn
	}
	sql := `SELECT "_seq", ` + quote(probe) + " FROM " + s.tx.Name(s.table.Current)
	return eachRow(ctx, s.tx, sql, []record.Kind{record.Int, record.Int}, nil, func(row []record.Value) error {
		return visit(digestEntry{row[0].Int(), uint64(row[1].Int())})
	})
}

func bySeq(a, b digestEntry) int { return cmp.Compare(a.seq, b.seq) }

// see marks a version as met in the input, and reports whether it had been. The census may be nil.
func (c *census) see(seq int64) (again bool) {
	if c == nil {
		return false
	}
	at, found := slices.BinarySearch(c.seqs, seq)
	return found && c.seen[at].Swap(true)
}

func (c *census) unseen() []int64 {
	var seqs []int64
	for i := range c.seen {
		if !c.seen[i].Load() {
			seqs = append(seqs, c.seqs[i])
		}
	}
	return seqs
}

// hashIndex finds the positions of hashes in a list. It never finds rawGone or rawUnknown.
type hashIndex struct {
	hashes []uint64
	// slots has, by open addressing, a position plus one. Its spare high bits are those of the
	// hash, so that a miss seldom has to fetch that.
	slots []uint32
	shift int
}

func newHashIndex(hashes []uint64) *hashIndex {
	size := bits.Len(uint(len(hashes) * 3 / 2))
	x := &hashIndex{hashes: hashes, slots: make([]uint32, 1<<size), shift: 64 - size}
	for i, hash := range hashes {
		if hash > rawUnknown {
			at := x.home(hash)
			for x.slots[at] != 0 {
				at = (at + 1) & (len(x.slots) - 1)
			}
			x.slots[at] = x.tag(hash) | uint32(i+1)
		}
	}
	return x
}

// home stirs the hash, as the keys of a row's occurrences are neighbours.
func (x *hashIndex) home(hash uint64) int { return int(hash * 0x9E3779B97F4A7C15 >> x.shift) }

func (x *hashIndex) tag(hash uint64) uint32 { return uint32(hash>>32) &^ uint32(len(x.slots)-1) }

// hashCursor is one goroutine's way into an index. As inputs mostly keep their order from day to
// day, it first tries the position after the last one found, which spares a cache miss.
type hashCursor struct {
	*hashIndex
	next int
}

func (x *hashIndex) cursor() *hashCursor { return &hashCursor{hashIndex: x} }

// find gives the position of a hash, or -1.
func (c *hashCursor) find(hash uint64) int {
	if c.next < len(c.hashes) && c.hashes[c.next] == hash && hash > rawUnknown {
		c.next++
		return c.next - 1
	}
	tag := c.tag(hash)
	for at := c.home(hash); c.slots[at] != 0; at = (at + 1) & (len(c.slots) - 1) {
		if position := int(c.slots[at]^tag) - 1; uint(position) < uint(len(c.hashes)) && c.hashes[position] == hash {
			c.next = position + 1
			return position
		}
	}
	return -1
}
