package search

import (
	"iter"
	"math/bits"
)

// Set is some rows of an index, a bit for each.
type Set []uint64

// NewSet gives an empty set with room for so many rows.
func NewSet(rows int) Set { return make(Set, (rows+63)/64) }

// FullSet gives the set of the first so many rows.
func FullSet(rows int) Set {
	s := NewSet(rows)
	for i := range s {
		s[i] = ^uint64(0)
	}
	if rows%64 != 0 {
		s[len(s)-1] = 1<<(rows%64) - 1
	}
	return s
}

// Grown gives a copy with room for so many rows.
func (s Set) Grown(rows int) Set {
	grown := NewSet(rows)
	copy(grown, s)
	return grown
}

// Add puts a row in.
func (s Set) Add(row int) { s[row>>6] |= 1 << (row & 63) }

// Remove takes a row out.
func (s Set) Remove(row int) { s[row>>6] &^= 1 << (row & 63) }

// Has reports whether a row is in.
func (s Set) Has(row int) bool { return row>>6 < len(s) && s[row>>6]>>(row&63)&1 != 0 }

// And gives the rows that are in both. other has at least as much room.
func (s Set) And(other Set) Set {
	both := make(Set, len(s))
	for i, word := range s {
		both[i] = word & other[i]
	}
	return both
}

// Or gives the rows that are in either. other has at least as much room.
func (s Set) Or(other Set) Set {
	either := make(Set, len(s))
	for i, word := range s {
		either[i] = word | other[i]
	}
	return either
}

// Without gives the rows that are not in other, which has at least as much room.
func (s Set) Without(other Set) Set {
	rest := make(Set, len(s))
	for i, word := range s {
		rest[i] = word &^ other[i]
	}
	return rest
}

// Count gives how many rows are in.
func (s Set) Count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// From gives the rows from one on, in order.
func (s Set) From(first int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := first >> 6; i < len(s); i++ {
			for word := s[i]; word != 0; word &= word - 1 {
				if row := i<<6 + bits.TrailingZeros64(word); row >= first && !yield(row) {
					return
				}
			}
		}
	}
}
