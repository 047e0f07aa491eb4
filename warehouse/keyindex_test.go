package warehouse

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/garner/garner/record"
)

func randomKeyPart(random *rand.Rand, kind record.Kind) record.Value {
	switch kind {
	case record.Int:
		return record.IntValue(random.Int64()>>random.IntN(64) - 500)
	case record.Decimal:
		return record.Value{Kind: kind, Data: record.AppendDecimal(nil, float64(random.IntN(2000)-1000)/8)}
	}
	text := strings.Repeat("a long shared start ", random.IntN(3)*10)
	for range 1 + random.IntN(12) {
		text += string("\x00\x01a\xff"[random.IntN(4)])
	}
	return record.TextValue(text)
}

func compareKeys(a, b []record.Value) int {
	return slices.CompareFunc(a, b, func(a, b record.Value) int {
		switch a.Kind {
		case record.Int:
			return cmp.Compare(a.Int(), b.Int())
		case record.Decimal:
			return cmp.Compare(a.Float(), b.Float())
		}
		return bytes.Compare(a.Data, b.Data)
	})
}

func TestKeysSortAsTheirValuesDo(t *testing.T) {
	for seed, types := range [][]record.Kind{
		{record.Int}, {record.Text}, {record.Text, record.Text}, {record.Decimal, record.Text, record.Int},
	} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		var index keyIndex
		var keys [][]record.Value
		for range 20 {
			b := newBlock(0)
			b.firstSeq = int64(len(keys))
			for range 1 + random.IntN(2000) {
				key := make([]record.Value, len(types))
				for i, kind := range types {
					key[i] = randomKeyPart(random, kind)
				}
				keys = append(keys, key)
				b.addKey(key, firstPositions(len(key)))
			}
			index.blocks = append(index.blocks, b)
		}
		want := firstPositions(len(keys))
		slices.SortStableFunc(want, func(a, b int) int { return compareKeys(keys[a], keys[b]) })
		index.sort()
		sorted, parts, got := sortedKeys{index: &index, types: types}, make([]KeyPart, len(types)), make([]record.Value, len(types))
		for i, at := range want {
			seq := sorted.At(i, parts)
			if keyValues(got, parts, types, &record.Batch{}); seq != int64(at) || compareKeys(got, keys[at]) != 0 {
				t.Fatalf("%v: key %d is %q of row %d, want %q of row %d", types, i, got, seq, keys[at], at)
			}
		}
	}
}

// Stored hashes must mean the same to every later garner.
func TestHashesAreStable(t *testing.T) {
	s := &shape{Columns: []column{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}, {Name: KeyColumn}}}
	row := []record.Value{record.IntValue(7), {}, record.TextValue(""), record.TextValue(strings.Repeat("x", 200)), record.IntValue(1)}
	var coder rowCoder
	if got := fmt.Sprint(coder.hash(s, row), coder.identity(s, row)); got != "3383744067221198739 -2071676927961041082" {
		t.Errorf("hash and identity are %s", got)
	}
}

func TestSpoolOverflowsToAFile(t *testing.T) {
	var s spool
	defer s.close()
	piece := func(n int) []byte { return bytes.Repeat([]byte(strconv.Itoa(n%10)), 1<<20+n) }
	var places []int64
	for n := range spoolMemory>>20 + 3 {
		at, err := s.add(piece(n))
		if err != nil {
			t.Fatal(err)
		}
		places = append(places, at)
	}
	for n, at := range places {
		if got, err := s.read(at, len(piece(n)), new([]byte)); err != nil || !bytes.Equal(got, piece(n)) {
			t.Fatalf("piece %d came back changed: %v", n, err)
		}
	}
}
