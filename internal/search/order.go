package search

import (
	"math"
	"math/bits"
	"slices"
)

// Order sorts by one column, or else by the rows' numbers.
type Order struct {
	Column                        *Column
	ByRow, Descending, NullsFirst bool
}

// Window narrows some rows to those that may stand from one place up to another, were they sorted, and says how many of
// the others come before them. It leaves a few more than are asked for, and all that the order cannot tell from those.
func Window(rows Set, order []Order, from, to int) (window Set, before int) {
	var sorters []*sorter
	for _, o := range order {
		if !o.ByRow && !o.Column.Sorts() {
			break
		}
		if sorters = append(sorters, &sorter{Order: o}); !o.Column.Exact() {
			break
		}
	}
	within, doubtful := cut(rows, sorters, to)
	window = within.Or(doubtful)
	passed, _ := cut(window, sorters, from)
	return window.Without(passed), passed.Count()
}

// fewRows is how many rows are not worth another pass, and sampleRows how many a pivot is chosen from.
const (
	fewRows    = 8
	sampleRows = 512
)

// cut finds where the first n of some rows end. They are all of first, and then some of doubtful. It is a quickselect.
func cut(rows Set, sorters []*sorter, n int) (first, doubtful Set) {
	first, doubtful = make(Set, len(rows)), rows
	for count := rows.Count(); ; count = doubtful.Count() {
		switch {
		case n >= count:
			return first.Or(doubtful), make(Set, len(rows))
		case n == 0:
			return first, make(Set, len(rows))
		case count <= fewRows || len(sorters) == 0:
			return first, doubtful
		}
		s := sorters[0]
		s.prepare()
		pivot := s.pivot(doubtful, count, n)
		head := s.upTo(doubtful, pivot)
		// If the pivot is the greatest key, the rows that have it are split off, and only the next column can tell those apart.
		tied := head.Count() == count
		if tied && pivot == 0 {
			head = make(Set, len(rows))
		} else if tied {
			head = s.upTo(doubtful, pivot-1)
		}
		if size := head.Count(); n < size {
			doubtful = head
		} else if first, doubtful, n = first.Or(head), doubtful.Without(head), n-size; tied {
			sorters = sorters[1:]
		}
	}
}

// sorter gives each row a key that ascends in an order.
type sorter struct {
	Order
	keys []uint64
	// A column with a dictionary has codes, and then keys has one for each code.
	codes []uint16
	// shift moves null, which is 0, to the other end. flip turns the order around.
	shift, flip uint64
}

func (s *sorter) prepare() {
	if s.keys != nil {
		return
	}
	if s.Descending {
		s.flip = math.MaxUint64
	}
	if s.Descending == s.NullsFirst {
		s.shift = 1
	}
	switch {
	case s.ByRow:
	case s.Column.Dictionary == nil:
		s.keys = s.Column.keys
	default:
		s.keys, s.codes = s.Column.Dictionary.ranks(), s.Column.Dictionary.codes
	}
}

func (s *sorter) key(row int) uint64 {
	if s.ByRow {
		return uint64(row) ^ s.flip
	}
	if s.codes != nil {
		row = int(s.codes[row])
	}
	return (s.keys[row] - s.shift) ^ s.flip
}

// pivot gives a key near that of the nth row. It errs toward the middle, so that the row is likely to be on its shorter side.
func (s *sorter) pivot(rows Set, count, n int) uint64 {
	sample := make([]uint64, 0, sampleRows)
	step, skip := count/sampleRows+1, 0
	for i, word := range rows {
		left := bits.OnesCount64(word)
		for ; skip < left; skip, left = step, left-skip {
			for range skip {
				word &= word - 1
			}
			sample = append(sample, s.key(i<<6+bits.TrailingZeros64(word)))
		}
		skip -= left
	}
	slices.Sort(sample)
	at := n * len(sample) / count
	return sample[at+min(max(len(sample)/2-at, -3), 3)]
}

// upTo gives those of some rows whose key is at most a pivot.
func (s *sorter) upTo(rows Set, pivot uint64) Set {
	switch {
	case s.ByRow && s.Descending:
		return rows.Without(FullSet(int(^pivot)).Grown(len(rows) * 64))
	case s.ByRow:
		return rows.And(FullSet(int(pivot) + 1).Grown(len(rows) * 64))
	case s.codes == nil:
		return s.Column.among(rows, s.shift+(s.flip&^pivot), pivot)
	}
	var codes []uint16
	for code, rank := range s.keys {
		if (rank-s.shift)^s.flip <= pivot {
			codes = append(codes, uint16(code))
		}
	}
	return s.Column.Dictionary.among(rows, codes)
}

// ranks gives each code's place among the values, with null first.
func (d *Dictionary) ranks() []uint64 {
	codes, ranks := make([]int, len(d.Entries)), make([]uint64, len(d.Entries))
	for code := range codes {
		codes[code] = code
	}
	slices.SortFunc(codes, func(a, b int) int { return Compare(d.Entries[a].Value, d.Entries[b].Value) })
	for rank, code := range codes {
		ranks[code] = uint64(rank)
	}
	return ranks
}
