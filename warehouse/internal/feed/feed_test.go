package feed

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// write writes one version, as the byte of its Seq.
func write(f *Feed, seq int64) error {
	return f.Write(func(dst []byte, _ []record.Value, stamp *warehouse.Stamp) ([]byte, error) {
		return append(dst, byte(stamp.Seq)), nil
	}, &warehouse.Versions{Stamps: []warehouse.Stamp{{Seq: seq}}})
}

func collect(into *[]byte) func(Next) error {
	return func(next Next) error {
		for {
			data, err := next()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			*into = append(*into, data...)
		}
	}
}

func TestEveryLoaderGetsEveryChunk(t *testing.T) {
	for _, count := range []int{maxHeld, 250} {
		var a, b []byte
		f := Start(t.Context(), collect(&a), collect(&b))
		for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(count) {
			if err := write(f, int64(i+1)); err != nil {
				t.Fatal(err)
			}
		}
		if err := f.Finish(); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(a, b) || len(slices.Compact(slices.Sorted(slices.Values(a)))) != count || count <= maxHeld && !slices.IsSorted(a) {
			t.Errorf("of %d chunks the loaders got %v and %v", count, a, b)
		}
	}
}

func TestAFailedLoaderStopsAll(t *testing.T) {
	failure := errors.New("disk full")
	f := Start(t.Context(), collect(new([]byte)), func(Next) error { return failure })
	var err error
	for seq := int64(1); err == nil; seq++ {
		err = write(f, seq)
	}
	if finished := f.Finish(); !errors.Is(err, failure) || !errors.Is(finished, failure) {
		t.Errorf("a writer gives %v, and Finish %v", err, finished)
	}
}
