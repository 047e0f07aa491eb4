package table_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/garner/garner/blob"
	"github.com/garner/garner/format"
	"github.com/garner/garner/format/csv"
	jsonformat "github.com/garner/garner/format/json"
	mr "github.com/garner/garner/mapreduce"
	"github.com/garner/garner/mapreduce/table"
	"github.com/garner/garner/record"
)

// input gives a source for each text, which is JSON Lines if it starts with a brace, and else CSV.
func input(texts ...string) (in table.Input) {
	in.Shared, _ = json.Marshal(texts)
	for i, text := range texts {
		f := csv.Format
		if strings.HasPrefix(text, "{") {
			f = jsonformat.Lines
		}
		in.Sources = append(in.Sources, record.Source{Name: fmt.Sprint("file", i), Size: int64(len(text)), Open: func(context.Context) (record.Reader, error) {
			return f.NewReader(strings.NewReader(text), format.ReadOptions{})
		}})
	}
	return in
}

// relay is a runner that hands each task to another engine.
type relay struct{ worker *mr.Engine }

func (r relay) Run(ctx context.Context, x *mr.Execution) error {
	return x.EachStage(ctx, func(ctx context.Context, s mr.Stage) (receipts []mr.Receipt, err error) {
		receipts = make([]mr.Receipt, s.Tasks)
		for i := 0; i < s.Tasks && err == nil; i++ {
			receipts[i], err = r.worker.Do(ctx, x.Task(s, i))
		}
		return receipts, err
	})
}

func onWorker(t *testing.T, hasFiles bool) table.Options {
	settings := mr.Settings{Store: blob.Memory(), MemoryLimit: 1 << 20, MaxOpenFiles: 4, Cores: 3}
	worker, err := mr.New(settings)
	if err != nil {
		t.Fatal(err)
	}
	table.Register(worker, func(_ context.Context, shared json.RawMessage) ([]record.Source, error) {
		var texts []string
		if err := json.Unmarshal(shared, &texts); err != nil || !hasFiles {
			return nil, errors.New("no such file")
		}
		return input(texts...).Sources, nil
	})
	return table.Options{Settings: settings, Run: mr.RunOptions{Runner: relay{worker}}, TaskBytes: 200_000}
}

type step func(context.Context, table.Options) (*table.Output, error)

// render gives header, rows and rejects, with a bar between them and ∅ for null, or the error.
func render(t *testing.T, apply step, options table.Options) string {
	out, err := apply(t.Context(), options)
	if err != nil {
		return err.Error()
	}
	defer out.Close()
	var header, lines []string
	for b, err := range out.Batches(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		header = header[:0]
		for _, f := range b.Schema.Fields {
			header = append(header, f.Name)
		}
		for _, r := range b.Rejects {
			lines = append(lines, fmt.Sprintf("%s:%d %s", r.Err.Source, r.Err.Line, r.Raw))
		}
		for i := range b.Len() {
			cells := make([]string, len(header))
			for at, v := range b.Row(i) {
				if cells[at] = v.String(); v.IsNull() {
					cells[at] = "∅"
				}
			}
			lines = append(lines, strings.Join(cells, ","))
		}
	}
	return strings.Join(append([]string{strings.Join(header, ",")}, lines...), "|")
}

func check(t *testing.T, apply step, want string) {
	t.Helper()
	for name, options := range map[string]table.Options{
		"embedded": {}, "spilling": {Settings: mr.Settings{MemoryLimit: 1 << 20}},
		"on a worker": onWorker(t, true), "without shared files": onWorker(t, false),
	} {
		if got := render(t, apply, options); got != want {
			t.Errorf("%s:\ngot  %.300s\nwant %.300s", name, got, want)
		}
	}
}

// aggregate takes columns to group by, and calls, which are also the names of their columns.
func aggregate(terms string, texts ...string) step {
	var a table.Aggregate
	for term := range strings.FieldsSeq(terms) {
		if strings.Contains(term, "(") {
			a.Values = append(a.Values, table.Measure{Name: term, Of: term})
		} else {
			a.By = append(a.By, term)
		}
	}
	return func(ctx context.Context, o table.Options) (*table.Output, error) {
		return a.Apply(ctx, o, input(texts...))
	}
}

func TestAggregate(t *testing.T) {
	many := strings.Repeat("7\n", 40_000)
	for _, c := range []struct{ terms, text, want string }{
		{"k count()", "k\n2.5\n2.50\n10\n", "2.5,2|10,1"},
		{"k count()", "k\n007\n7\n7\n", "007,1|7,2"},
		{"k count()", "k\n" + many + "7.0\n", "7,40001"},
		{"k count()", "k\n" + many + "7.0\n007\n", "007,1|7,40000|7.0,1"},
		{"k count()", "k\n9007199254740993\n9007199254740992\n", "9007199254740992,1|9007199254740993,1"},
		{"k count()", "k\n9007199254740993\n" + many + "0.5\n", "0.5,1|7,40000|9007199254740993,1"},
		{"k count()", "k\n" + many + "18446744073709551615\n10.0\n10\n", "7,40000|10,2|18446744073709551615,1"},
		{"k count()", "k\n18446744073709551615\n" + many + "x\n7.0\n", "18446744073709551615,1|7,40000|7.0,1|x,1"},
		{"k count()", "k\n-9223372036854775808\n-257\n-256\n-1\n0\n255\n256\n9223372036854775807\n-2\n", "-9223372036854775808,1|-257,1|-256,1|-2,1|-1,1|0,1|255,1|256,1|9223372036854775807,1"},
		{"k count()", "k\n9999-12-31 23:59:59.999999\n0001-01-01\n2024-02-29 10:00:00.05\n2024-02-29 10:00\n", "0001-01-01T00:00:00,1|2024-02-29T10:00:00,1|2024-02-29T10:00:00.05,1|9999-12-31T23:59:59.999999,1"},
		{"sum(v) min(v) max(v)", "v\n12345678901234567.89\n \n0.01\n9\n", "12345678901234576.9,0.01,12345678901234567.89"},
		{"sum(v)", `{"v":9007199254740993}` + "\n" + `{"v":5e-1}`, "9007199254740993.5"},
		{"e count()", `{"E":2}` + "\n" + strings.Repeat("{}\n", 5000) + `{"e":1,"E":5}`, "1,1|∅,5001"},
		{"k count()", strings.Repeat(`{"k":null}`+"\n", 5000) + `{"k":{"a":1}}`, `column "k": it holds objects; name one of their fields, such as "k.a"`},
		{"k count()", "k,v,w\n1,a,b\n2,a\n3,a,\"b\"c\n", "file0:3 2,a|file0:4 3,a,\"b\"c|1,1"},
		{"k count()", strings.Repeat(`{"k":1,"v":1}`+"\n", 9) + `{"k":1,"v":01}` + strings.Repeat("\n", 50), `file0:10 {"k":1,"v":01}|1,9`},
		{"k count()", "{\"k\":\"\"}\n{\"k\":null}\n{}\n", ",1|∅,2"},
		{"a.b count()", strings.Repeat("{\"x\":1}\n", 5000) + `{"a":{"b":1}}`, "1,1|∅,5000"},
		{"k count() count(v) sum(v) min(v) max(v) mean(v) count_distinct(v)", "k,v\na,\nb,1\nb,\nb,10\nb,2\nb,2.0\n,-3\n", "a,1,0,∅,∅,∅,∅,0|b,5,4,15,1,10,3.75,3|∅,1,1,-3,-3,-3,-3,1"},
		{"count() sum(v) count_distinct(v)", "v\n", "0,∅,0"},
		{"sum(v)", "v\n0.1\n0.2\n-0.35\n", "-0.05"},
		{"sum(v) mean(v)", "v\n9223372036854775807\n9223372036854775807\n", "18446744073709551614,9223372036854776000"},
		{"sum(v)", "v\n9223372036854775807\n1\n-2\n", "9223372036854775806"},
		{"sum(v)", "v\n1e30\n1\n-1e30\n", "1"},
		{"sum(unit_price)", "Item;Unit Price\na;1.234,5\nb;2\n", "1236.5"},
		{"sum(v)", "v,w\n1.234,\"2,5\"\n", `column "v": sum(v) needs numbers, but the column is text; "1.234" (line 2) may have a decimal mark or a thousands mark; --decimal point or --decimal comma settles it`},
		{"min(d) max(t)", "d,t\n13/01/2024,2024-01-01T00:00:00.5Z\n01/02/2023,2024-01-01T01:00:00+01:00\n", "2023-02-01,2024-01-01T00:00:00.5Z"},
		{"min(s) max(s)", "s\nb\naaa\nbb\n", "aaa,bb"},
		{"k count()", "{\"k\":1}\n{oops\n", "file0:2 {oops|1,1"},
		{"citi count()", "city\nx\n", `there is no column "citi"; did you mean "city"?`},
		{"median(v)", "v\n1\n", `median(v): "median(v)" is not count(), or count, count_distinct, sum, min, max or mean of a column`},
	} {
		if !strings.Contains(c.want, "column") {
			c.want = strings.ReplaceAll(c.terms, " ", ",") + "|" + c.want
		}
		check(t, aggregate(c.terms, c.text), c.want)
	}
	check(t, aggregate("k sum(v)", "k,v\na,1\n", "V,K\n2.5,a\n", "k\nb\n"), "k,sum(v)|a,3.5|b,∅")
}

func TestAggregateAgreesWithAModel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	text.WriteString("k,v\n")
	sums, values := map[int]*big.Rat{}, map[int]map[string]bool{}
	for range 80_000 {
		k := random.IntN(20_000) - 10_000
		v := big.NewRat(random.Int64N(9)-4, []int64{1, 8, 1000}[random.IntN(3)])
		if random.IntN(20) == 0 {
			v.SetInt64(9e18)
		}
		if sums[k] == nil {
			sums[k], values[k] = new(big.Rat), map[string]bool{}
		}
		sums[k].Add(sums[k], v)
		values[k][v.String()] = true
		fmt.Fprintf(&text, "%d,%s\n", k, v.FloatString(4))
	}
	want := []string{"k,sum(v),count_distinct(v)"}
	for _, k := range slices.Sorted(maps.Keys(sums)) {
		want = append(want, fmt.Sprintf("%d,%s,%d", k, strings.TrimSuffix(strings.TrimRight(sums[k].FloatString(3), "0"), "."), len(values[k])))
	}
	check(t, aggregate("k sum(v) count_distinct(v)", text.String()), strings.Join(want, "|"))
}

func TestSort(t *testing.T) {
	sort := func(s table.Sort, texts ...string) step {
		return func(ctx context.Context, o table.Options) (*table.Output, error) {
			o.TaskBytes = 100_000 // so many tasks that workers also merge
			return s.Apply(ctx, o, input(texts...))
		}
	}
	const text = "a,b\n10,x\n,y\n9.50,x\n-1,xy\n"
	check(t, sort(table.Sort{By: []string{"a"}}, text), "a,b|-1,xy|9.50,x|10,x|∅,y")
	check(t, sort(table.Sort{By: []string{"a DESC"}, Nulls: "first"}, text), "a,b|∅,y|10,x|9.50,x|-1,xy")
	check(t, sort(table.Sort{By: []string{"b desc", "a asc"}}, text, "c,b\n007,z\n"), "a,b,c|∅,z,007|∅,y,∅|-1,xy,∅|9.50,x,∅|10,x,∅")
	check(t, sort(table.Sort{By: []string{"k"}}, "K,Unit Price\n2,a\n", "unit_price,k\nb,1\n"), "K,Unit Price|1,b|2,a")
	check(t, sort(table.Sort{By: []string{"k"}}, "k,a,A\n2,x,y\n", "k,A,a\n1,Y,X\n"), "k,a,A|1,X,Y|2,x,y")
	check(t, sort(table.Sort{By: []string{"k"}}, "k\n100\n99999999999999.90001\n20\n"), "k|20|100|99999999999999.90001")
	check(t, sort(table.Sort{By: []string{"k"}}, `{"k":1,"a":null}`, `{"k":2,"a":{"b":3}}`), "k,a.b|1,∅|2,3")
	check(t, sort(table.Sort{By: []string{"k"}}, `{"k":1,"a":null}`, `{"k":2,"a":{"b":3}}`, `{"k":3,"a":4}`), "k,a,a.b|1,∅,∅|2,∅,3|3,4,∅")

	var long strings.Builder
	var want [3][]string
	for n := range 70_000 {
		fmt.Fprintf(&long, "{\"k\":%d,\"n\":%d}\n", n%3, n)
		want[n%3] = append(want[n%3], fmt.Sprintf("%d,%d,∅", n%3, n))
	}
	long.WriteString(`{"k":3,"late":true}`)
	check(t, sort(table.Sort{By: []string{"k"}}, long.String()), "k,n,late|"+strings.Join(slices.Concat(want[:]...), "|")+"|3,∅,true")
}

func TestJoin(t *testing.T) {
	join := func(j table.Join, left, right string) step {
		return func(ctx context.Context, o table.Options) (*table.Output, error) {
			return j.Apply(ctx, o, input(left), input(right))
		}
	}
	id := []string{"id"}
	const left, right = "id,v\n2,a\n1,b\n,c\n2,d\n", "v,id\nx,2.0\ny,2\nz,\nw,3\n"
	check(t, join(table.Join{On: id}, left, right), "id,v,right_v|2,a,x|2,a,y|2,d,x|2,d,y")
	check(t, join(table.Join{On: id, Type: "left", Prefix: "r_"}, left, right), "id,v,r_v|1,b,∅|2,a,x|2,a,y|2,d,x|2,d,y|∅,c,∅")
	check(t, join(table.Join{On: id, RightOn: []string{"n"}}, "id\n007\n7\n", `{"n":7,"w":"x"}`), "id,w|7,x")
	check(t, join(table.Join{On: id}, "id\n31.01.2024\n", "id,w\n2024-01-31 00:00,x\n"), "id,w|31.01.2024,x")
	check(t, join(table.Join{On: id}, "id\n2\n-1\n", "id,w\n2.0,x\n18446744073709551615,y\n-1,z\n"), "id,w|-1,z|2,x")

	wide := strings.Repeat("w", 1000) // so that the rows of one key outgrow memory
	check(t, join(table.Join{On: id}, "id\n1\n1\n", "id,w\n"+strings.Repeat("1,"+wide+"\n", 5000)), "id,w"+strings.Repeat("|1,"+wide, 10_000))
}

// The inputs are large enough for workers to match them by partition.
func TestJoinAgreesWithAModel(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var texts [2]strings.Builder
	var rows [2][30_000][]int
	for side := range texts {
		fmt.Fprintf(&texts[side], "k,v%d\n", side)
		for n := range 30_000 {
			k := random.IntN(30_000)
			rows[side][k] = append(rows[side][k], n)
			fmt.Fprintf(&texts[side], "%d,%d\n", k, n)
		}
	}
	for _, kind := range []string{"inner", "left"} {
		want := []string{"k,v0,v1"}
		for k, lefts := range &rows[0] {
			for _, left := range lefts {
				for _, right := range rows[1][k] {
					want = append(want, fmt.Sprintf("%d,%d,%d", k, left, right))
				}
				if rows[1][k] == nil && kind == "left" {
					want = append(want, fmt.Sprintf("%d,%d,∅", k, left))
				}
			}
		}
		check(t, func(ctx context.Context, o table.Options) (*table.Output, error) {
			o.TaskBytes = 60_000
			return table.Join{On: []string{"k"}, Type: kind}.Apply(ctx, o, input(texts[0].String()), input(texts[1].String()))
		}, strings.Join(want, "|"))
	}
}

func TestARunThatCannotSucceedLeavesNothing(t *testing.T) {
	options := onWorker(t, true)
	if got := render(t, aggregate("k count()", "k\n1\n", "k\n\"2\n"), options); !strings.Contains(got, "never closed") {
		t.Fatal(got)
	}
	if left, err := options.Settings.Store.List(t.Context(), ""); len(left) > 0 || err != nil {
		t.Error(left, err)
	}
}
