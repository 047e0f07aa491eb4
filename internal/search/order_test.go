package search_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/garner/garner/internal/search"
	"github.com/garner/garner/record"
)

// randomColumns gives rows of few integers, many integers with the greatest among them, and text that differs only late.
func randomColumns(random *rand.Rand, count int) (rows [][]record.Value, index *search.Index) {
	builder := search.New(record.Int, record.Int, record.Text).Extend()
	for row := range count {
		cells := []record.Value{
			record.IntValue(random.Int64N(3)), record.IntValue(random.Int64() - math.MaxInt64/2),
			record.TextValue(strconv.Itoa(random.IntN(300)) + " and then " + strconv.Itoa(row)),
		}
		if random.IntN(50) == 0 {
			cells[1] = record.IntValue(math.MaxInt64)
		}
		if at := random.IntN(30); at < len(cells) {
			cells[at] = record.Value{}
		}
		rows = append(rows, cells)
		builder.Add(row, cells)
	}
	return rows, builder.Finish(count)
}

func compareCells(a, b record.Value, o search.Order) int {
	flip := o.Descending
	if a.IsNull() || b.IsNull() {
		flip = !o.NullsFirst
	}
	if flip {
		a, b = b, a
	}
	return search.Compare(a, b)
}

func TestAWindowHoldsThePageAtItsPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	rows, index := randomColumns(random, 20_001)
	for range 40 {
		chosen, share := search.NewSet(len(rows)), 1+random.IntN(6)
		for row := range rows {
			if random.IntN(share) == 0 {
				chosen.Add(row)
			}
		}
		by, backward := random.Perm(3)[:random.IntN(3)], random.IntN(2) == 0
		var order []search.Order
		for _, at := range by {
			order = append(order, search.Order{Column: index.Columns[at], Descending: random.IntN(2) == 0, NullsFirst: random.IntN(2) == 0})
		}
		order = append(order, search.Order{ByRow: true, Descending: backward})
		sorted := func(s search.Set) []int {
			return slices.SortedFunc(s.From(0), func(a, b int) int {
				for i, at := range by {
					if c := compareCells(rows[a][at], rows[b][at], order[i]); c != 0 {
						return c
					}
				}
				if backward {
					return b - a
				}
				return a - b
			})
		}
		all := sorted(chosen)
		for _, from := range []int{0, 1, random.IntN(len(all) - 10), len(all) - 10} {
			window, before := search.Window(chosen, order, from, from+10)
			if got := sorted(window); before > from || len(got) < from-before+10 || !slices.Equal(got[from-before:][:10], all[from:][:10]) {
				t.Fatalf("by %v from %d: %d rows after %d do not hold the page", by, from, len(got), before)
			}
			if !slices.Contains(by, 2) && window.Count() > 30 {
				t.Errorf("by %v from %d: the window has %d rows", by, from, window.Count())
			}
		}
	}
}
