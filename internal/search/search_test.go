package search_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/garner/garner/internal/search"
	"github.com/garner/garner/record"
)

func Example() {
	builder := search.New(record.Text).Extend()
	builder.Add(0, []record.Value{record.TextValue("Anna Müller")})
	builder.Add(1, []record.Value{record.TextValue("Bo Strauß")})
	found := search.NewSet(2)
	builder.Finish(2).Mark(search.Words("STRAUSS")[0], found)
	fmt.Println(slices.Collect(found.From(0)))
	// Output: [1]
}

func finds(text, sought string) bool {
	builder := search.New(record.Text).Extend()
	builder.Add(0, []record.Value{record.TextValue(text)})
	index := builder.Finish(1)
	return !slices.ContainsFunc(search.Words(sought), func(word string) bool {
		found := search.NewSet(1)
		index.Mark(word, found)
		return !found.Has(0)
	})
}

func TestWhatAWordFinds(t *testing.T) {
	for _, c := range []struct {
		text, sought string
		found        bool
	}{
		{"Łódź", "lodz", true}, {"İstanbul", "ISTAN", true}, {"ΟΔΥΣΣΕΥΣ", "οδυσσευς", true}, {"Київ", "КИЇ", true}, {"ﬁne", "fine", true},
		{"Bundes\u00adrat", "bundesrat", true}, {"東京都", "京都", true}, {"서울시", "서울", true}, {"ＡＢＣ", "abc", true},
		{"+49 171 2345", "171-23", true}, {"0171/2345", "2345 0171", true}, {"room 108.5", "8.5", false},
		{"2024-01-31T09:30", "2024-01-31 09:30", true}, {"2024-01-31 09:30", "2024-01-31T09", true}, {"2024-01-02", "2024-02-01", false},
		{strings.Repeat("ä", 300), strings.Repeat("A", 200), true},
	} {
		if got := finds(c.text, c.sought); got != c.found {
			t.Errorf("seeking %q in %q: got %v", c.sought, c.text, got)
		}
	}
}

func FuzzTextFindsItself(f *testing.F) {
	f.Add("Müller 2024-01-31T09:30 1 2,5 東\xff")
	f.Fuzz(func(t *testing.T, text string) {
		if !finds(text, text) {
			t.Errorf("%q does not find itself", text)
		}
	})
}

func TestEachIndexOfAGrowingSeriesKeepsItsAnswers(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	index, texts := search.New(record.Text, record.Bool), []string{}
	series := map[int]*search.Index{}
	for _, added := range []int{1, 1, 3, 70_000, 5, 5, 0, 61_000, 900, 2} {
		builder := index.Extend()
		for range added {
			text := ""
			if random.IntN(4) > 0 {
				text = fmt.Sprintf("prefixed%x", random.IntN(5000))
				builder.Add(len(texts), []record.Value{record.TextValue(text), record.BoolValue(true)})
			}
			texts = append(texts, text)
		}
		index = builder.Finish(len(texts))
		series[len(texts)] = index
	}
	for rows, index := range series {
		for _, word := range []string{"p", "prefixeda", "prefixed12", "q", "a"} {
			got, want := search.NewSet(rows), search.NewSet(rows)
			index.Mark(word, got)
			for row, text := range texts[:rows] {
				if strings.HasPrefix(text, word) {
					want.Add(row)
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s in %d rows: got %d, want %d", word, rows, got.Count(), want.Count())
			}
			if flags := index.Columns[1].Dictionary; word == "p" &&
				(!slices.Equal(flags.Rows([]uint16{1}), want) || flags.Counts(search.FullSet(rows))[0] != rows-want.Count()) {
				t.Errorf("the dictionary of %d rows is wrong", rows)
			}
		}
	}
}
