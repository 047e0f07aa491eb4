package shuffle

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Keys are short and long, and repeat often or so seldom that the table goes idle. Values grow as they are combined.
func TestBuffersAgreeWithAMap(t *testing.T) {
	defer func(pairs int) { trialPairs = pairs }(trialPairs)
	trialPairs = 1000
	for _, c := range []struct{ pairs, keys, budget int }{{20_000, 500, 1 << 30}, {20_000, 5000, 50_000}, {20_000, 200_000, 1 << 30}, {20_000, 200_000, 300_000}} {
		random, scratch, want := rand.New(rand.NewPCG(1, 2)), &Scratch{Dir: t.TempDir()}, map[string]uint64{}
		add := func(_, a, b []byte) ([]byte, error) {
			x, _ := binary.Uvarint(a)
			y, _ := binary.Uvarint(b)
			return binary.AppendUvarint(nil, x+y), nil
		}
		var runs []Cursor
		for range 2 {
			b := &Buffer{Context: t.Context(), Scratch: scratch, Budget: c.budget, Combine: add, Partition: func([]byte) (int, error) { return 0, nil }}
			for range c.pairs / 2 {
				n, value := random.IntN(c.keys), random.Uint64N(100)
				key := fmt.Sprint(strings.Repeat("x", n%40), n, ";")
				want[key] += value
				b.Add([]byte(key), binary.AppendUvarint(nil, value))
			}
			own, err := b.Finish()
			if err != nil {
				t.Fatal(err)
			}
			runs = append(runs, own...)
		}
		parts := Divide(runs)
		if parts == nil {
			parts = [][]Cursor{runs}
		}
		rest := slices.Sorted(maps.Keys(want))
		for _, part := range parts {
			merged, err := Merge(t.Context(), scratch, 3, part)
			if err == nil {
				err = Each(FoldPartitioned(merged, add), func(key, value []byte) error {
					if sum, _ := binary.Uvarint(value); len(rest) == 0 || string(key[PartitionBytes:]) != rest[0] || sum != want[rest[0]] {
						return fmt.Errorf("got %q=%d with %d keys to go", key, sum, len(rest))
					}
					rest = rest[1:]
					return nil
				})
			}
			if err != nil {
				t.Fatal(c, err)
			}
		}
		if err := scratch.Close(); err != nil || len(rest) > 0 {
			t.Error(c, err, len(rest), "keys are missing")
		}
	}
}

func TestRunsOfLikeKeysAreDividedEvenly(t *testing.T) {
	var runs []Cursor
	for lane := range 2 {
		b := &Buffer{Budget: 1 << 30, Partition: func([]byte) (int, error) { return 0, nil }}
		for n := range 100_000 {
			b.Add(binary.BigEndian.AppendUint64(nil, uint64(2*n+lane)), nil)
		}
		own, err := b.Finish()
		if err != nil {
			t.Fatal(err)
		}
		runs = append(runs, own...)
	}
	var sizes []int
	for i, part := range Divide(runs) {
		sizes = append(sizes, 0)
		_ = Each(Concat(part), func(_, _ []byte) error { sizes[i]++; return nil })
	}
	if len(sizes) < 4 || 2*slices.Min(sizes[:len(sizes)-1]) < slices.Max(sizes) {
		t.Error(sizes)
	}
}
