package store_test

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// samples holds, for each column beside the key, its type and its values in ascending order. "" is null.
var samples = []struct {
	name   string
	kind   record.Kind
	values []string
}{
	{"n", record.Int, []string{"-9223372036854775808", "-1", "0", "2", "10", "9007199254740992", "9007199254740993", "9223372036854775807"}},
	{"d", record.Decimal, []string{"-2.5", "0", "0.1", "0.2", "2", "10.25", "123456789012.345"}},
	{"f", record.Float, []string{"-1e+300", "0", "1e-07", "0.30000000000000004", "2.5", "1e+21"}},
	{"b", record.Bool, []string{"false", "true"}},
	{"day", record.Date, []string{"0001-01-01", "2024-02-29", "9999-12-31"}},
	{"stamp", record.Timestamp, []string{"2024-01-01T00:00:00", "2024-01-01T00:00:00.000001", "2024-01-01T00:00:00.5", "2024-01-01T00:00:01"}},
	{"at", record.Instant, []string{"2024-01-01T00:00:00Z", "2024-01-01T00:00:00.25Z", "2024-01-01T00:00:00.255Z", "2024-01-01T00:00:01Z"}},
	{"s", record.Text, []string{"100%", "A", "K", "Z[a]", "a", "a b", "a!?", "a*'", `a\b`, "a_b", "ab", "b\nb", "Ä", "ß", "ä", "İ", "Σ", "ς", "\u212a", "\uff5e", "😀"}},
	{"raw", record.Bytes, []string{`\x00`, `\x0000`, `\x7f`, `\xff`}},
}

// plainRow holds the key, and then for each of samples the position of its value, or -1.
type plainRow []int

type truth int8

const (
	no truth = iota - 1
	maybe
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// generator makes random queries together with what they mean.
type generator struct {
	*rand.Rand
	r reader
}

func (g generator) column(at int) *store.Column { return g.r.Table("things").Columns[at] }

func (g generator) filter(depth int) (store.Filter, func(plainRow) truth) {
	if depth == 0 || g.IntN(3) == 0 {
		return g.compare()
	}
	a, meansA := g.filter(depth - 1)
	b, meansB := g.filter(depth - 1)
	switch g.IntN(3) {
	case 0:
		return store.And{a, b}, func(row plainRow) truth { return min(meansA(row), meansB(row)) }
	case 1:
		return store.Or{a, b}, func(row plainRow) truth { return max(meansA(row), meansB(row)) }
	}
	return store.Not{Filter: a}, func(row plainRow) truth { return -meansA(row) }
}

func (g generator) compare() (store.Filter, func(plainRow) truth) {
	at, operator := 1+g.IntN(len(samples)), store.Operator(g.IntN(int(store.ILike)+1))
	if operator >= store.Like {
		at = 8
	}
	values := samples[at-1].values
	a, b := g.IntN(len(values)), g.IntN(len(values))
	texts := []string{values[a]}
	holds := func(v int) bool { return [...]bool{v == a, v != a, v > a, v >= a, v < a, v <= a}[operator] }
	switch operator {
	case store.IsNull:
		return store.Compare{Column: g.column(at), Operator: operator}, func(row plainRow) truth { return truthOf(row[at] < 0) }
	case store.In:
		texts, holds = append(texts, values[b]), func(v int) bool { return v == a || v == b }
	case store.Like, store.ILike:
		pattern, expression := g.pattern(values[a], operator == store.ILike)
		texts, holds = []string{pattern}, func(v int) bool { return expression.MatchString(values[v]) }
	}
	return store.Compare{Column: g.column(at), Operator: operator, Values: parsed(g.r.t, g.column(at), texts...)}, func(row plainRow) truth {
		if row[at] < 0 {
			return maybe
		}
		return truthOf(holds(row[at]))
	}
}

func (g generator) pattern(like string, blind bool) (string, *regexp.Regexp) {
	pattern, expression := "", `(?s)^`
	if blind {
		expression = `(?is)^`
	}
	for _, r := range like {
		switch choice := g.IntN(6); {
		case choice == 0:
			pattern, expression = pattern+"%", expression+".*"
		case choice == 1:
			pattern, expression = pattern+"_", expression+"."
		case strings.ContainsRune(`%_\`, r):
			pattern, expression = pattern+`\`+string(r), expression+regexp.QuoteMeta(string(r))
		default:
			pattern, expression = pattern+string(r), expression+regexp.QuoteMeta(string(r))
		}
	}
	return pattern, regexp.MustCompile(expression + "$")
}

// query gives a random query of the key, and the rows that it leaves before and after its limit and offset.
func (g generator) query(rows []plainRow) (q store.Query, all, page []plainRow) {
	q = g.r.query("things", "id")
	var means func(plainRow) truth
	q.Where, means = g.filter(g.IntN(4))
	// Every row has the word "all", and those with a key that ends in 0 have "tenth".
	q.Search = []string{"", "", "all", "tenth"}[g.IntN(4)]
	all = slices.DeleteFunc(slices.Clone(rows), func(row plainRow) bool { return means(row) != yes || q.Search == "tenth" && row[0]%10 != 0 })
	var by []int
	for range g.IntN(3) {
		by = append(by, g.IntN(len(samples)+1))
		q.Order = append(q.Order, store.Order{Column: g.column(by[len(by)-1]), Descending: g.IntN(2) == 0, NullsFirst: g.IntN(2) == 0})
	}
	slices.SortStableFunc(all, func(a, b plainRow) int {
		for i, o := range q.Order {
			x, y := a[by[i]], b[by[i]]
			order, flip := cmp.Compare(x, y), o.Descending
			if x < 0 || y < 0 {
				flip = !o.NullsFirst
			}
			if order != 0 {
				return order * -int(truthOf(flip))
			}
		}
		return 0
	})
	q.Limit, q.Offset = []int64{0, 5, 30}[g.IntN(3)], []int64{0, 0, 7, 900}[g.IntN(4)]
	page = all[min(int(q.Offset), len(all)):]
	return q, all, page[:min(len(page), cmp.Or(int(q.Limit), len(page)))]
}

// change gives new values to some rows, adding those that are missing, in the model and in the warehouse.
func (g generator) change(w *storetest.Warehouse, rows []plainRow, ids []int) []plainRow {
	options := warehouse.LoadOptions{Table: "things", Key: []string{"id"}, Types: map[string]record.Kind{}}
	lines := [][]string{{"id"}}
	for _, s := range samples {
		lines[0], options.Types[s.name] = append(lines[0], s.name), s.kind
	}
	lines[0], rows = append(lines[0], "words"), slices.Clone(rows)
	for _, id := range ids {
		row, line := plainRow{id}, []string{strconv.Itoa(id)}
		for _, s := range samples {
			v := g.IntN(len(s.values)+1) - 1
			row, line = append(row, v), append(line, append([]string{""}, s.values...)[v+1])
		}
		if lines = append(lines, append(line, []string{"all tenth", "all"}[min(id%10, 1)])); id == len(rows) {
			rows = append(rows, nil)
		}
		rows[id] = row
	}
	var text bytes.Buffer
	succeed(g.r.t, csv.NewWriter(&text).WriteAll(lines))
	w.LoadCSV(options, text.String())
	return rows
}

func (g generator) checkFigures(what string, q store.Query, page []plainRow) {
	at := 1 + g.IntN(len(samples))
	c, sample := g.column(at), samples[at-1]
	var present []int
	sum := new(big.Rat)
	for _, row := range page {
		if row[at] >= 0 {
			present = append(present, row[at])
			if term, isNumber := new(big.Rat).SetString(sample.values[row[at]]); isNumber {
				sum.Add(sum, term)
			}
		}
	}
	slices.Sort(present)
	figures := []store.Aggregate{{}, {Column: c}, {Function: store.CountDistinct, Column: c}, {Function: store.Min, Column: c}, {Function: store.Max, Column: c}}
	want := fmt.Sprint(len(page), ",", len(present), ",", len(slices.Compact(slices.Clone(present))), ",")
	if len(present) == 0 {
		want += "∅,∅"
	} else if want += sample.values[present[0]] + "," + sample.values[present[len(present)-1]]; at <= 2 && g.IntN(2) == 0 {
		figures = append(figures, store.Aggregate{Function: store.Sum, Column: c})
		want += "," + strings.TrimSuffix(strings.TrimRight(sum.FloatString(3), "0"), ".")
	}
	same(g.r.t, what+", figures of "+c.Name, g.r.figures(q, figures...), want)
}

func TestRandomQueriesAgreeWithAPlainModel(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		g := generator{rand.New(rand.NewPCG(1, 2)), reader{t: t}}
		// So many rows take both of the ways in which a search is sorted.
		ids := make([]int, 2400)
		for i := range ids {
			ids[i] = i
		}
		runs := [][]plainRow{g.change(w, nil, ids)}
		g.r = asAdmin(t, w.Store(""))
		for i := 0; i < 120 && !t.Failed(); i++ {
			rows := runs[len(runs)-1]
			if i%30 == 29 {
				rows = g.change(w, rows, append(g.Perm(100)[:20], len(rows)))
				runs = append(runs, rows)
			}
			run := 0
			if g.IntN(6) == 0 {
				run = 1 + g.IntN(len(runs))
				rows = runs[run-1]
			}
			q, all, page := g.query(rows)
			q.AsOf.Run = int64(run)
			what, want := fmt.Sprint("query ", i), make([]string, len(page))
			for i, row := range page {
				want[i] = strconv.Itoa(row[0])
			}
			same(t, what, g.r.rows(q), strings.Join(want, " "))
			indexed := q
			indexed.Indexed = true
			same(t, what+", by the index", g.r.rows(indexed), strings.Join(want, " "))
			g.checkFigures(what, q, page)
			total, _, err := g.r.Facets(t.Context(), q)
			succeed(t, err)
			same(t, what+", total", int(total), len(all))
		}
	})
}
