// Package warehousetest is the conformance suite that every dialect passes.
package warehousetest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/format/json"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Database is an empty database for one test.
type Database struct {
	Warehouse *warehouse.Warehouse
	// Exec runs a statement as another SQL client would. Names in it are not quoted.
	Exec func(sql string) error
}

// Run runs the suite. open gives an empty database, and frees it when its test ends.
func Run(t *testing.T, open func(t *testing.T) Database) {
	for _, group := range [][]scenario{typeScenarios, ruleScenarios, historyScenarios, eventScenarios, modelScenarios} {
		for _, s := range group {
			t.Run(s.name, func(t *testing.T) { s.run(&bench{T: t, Database: open(t), table: "t"}) })
		}
	}
}

type scenario struct {
	name string
	run  func(b *bench)
}

type options = warehouse.LoadOptions

var byID = options{Key: []string{"id"}}

// bench is a test with its database. Tables are written as lines of cells parted by |.
type bench struct {
	*testing.T
	Database
	table string
}

// source reads text as JSON Lines if it starts with a brace, and as CSV otherwise.
func source(name, text string) record.Source {
	kind := csv.Format
	if strings.HasPrefix(text, "{") {
		kind = json.Lines
	}
	return record.Source{
		Name: name, Size: int64(len(text)),
		Open: func(context.Context) (record.Reader, error) {
			return kind.NewReader(strings.NewReader(text), format.ReadOptions{})
		},
		Version: func(context.Context) (string, error) { return text, nil },
	}
}

// unsplit hides from the warehouse that a source has raw records, and so keeps it off the digest.
func unsplit(s record.Source) record.Source {
	open := s.Open
	s.Open = func(ctx context.Context) (record.Reader, error) {
		reader, err := open(ctx)
		return struct{ record.Reader }{reader}, err
	}
	return s
}

func (b *bench) try(o options, texts ...string) (*warehouse.Result, error) {
	sources := make([]record.Source, len(texts))
	for i, text := range texts {
		sources[i] = source(fmt.Sprintf("%d.csv", i+1), text)
	}
	o.Table = b.table
	return b.Warehouse.Load(b.Context(), o, sources...)
}

// load checks the counts, written as "+inserted ~updated -deleted =unchanged !rejected" without those that are 0.
func (b *bench) load(counts string, o options, texts ...string) *warehouse.Result {
	b.Helper()
	result, err := b.try(o, texts...)
	b.check(err)
	b.equal("counts", countsOf(result), counts)
	return result
}

func countsOf(r *warehouse.Result) string {
	var parts []string
	for i, n := range []int64{r.Inserted, r.Updated, r.Deleted, r.Unchanged, r.Rejected} {
		if n != 0 {
			parts = append(parts, fmt.Sprintf("%c%d", "+~-=!"[i], n))
		}
	}
	return strings.Join(parts, " ")
}

// refuse checks that a load fails with each of the words, parted by |, and changes nothing.
func (b *bench) refuse(words string, o options, texts ...string) {
	b.Helper()
	before := b.state()
	_, err := b.try(o, texts...)
	b.fails(err, words)
	b.equal("the state after a failure", b.state(), before)
}

func (b *bench) state() string {
	b.Helper()
	if _, err := b.Warehouse.Table(b.Context(), b.table); err != nil {
		return "no table"
	}
	return b.types() + b.rows(warehouse.Point{}) + b.text(b.Warehouse.Runs(b.Context())) +
		b.text(b.Warehouse.Export(b.Context(), b.table, warehouse.ExportOptions{History: true}))
}

func (b *bench) fails(err error, words string) {
	b.Helper()
	if err == nil {
		b.Fatalf("no error, want one with %s", words)
		return
	}
	for word := range strings.SplitSeq(words, "|") {
		if !strings.Contains(err.Error(), word) {
			b.Fatalf("the error %q lacks %q", err, word)
		}
	}
}

func (b *bench) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) equal(what, got, want string) {
	b.Helper()
	if got != want {
		b.Fatalf("%s:\n%s\nwant:\n%s", what, got, want)
	}
}

func lineOf(row []record.Value) string {
	cells := make([]string, len(row))
	for i, v := range row {
		if cells[i] = v.String(); cells[i] == "" && !v.IsNull() {
			cells[i] = `""`
		}
	}
	return strings.Join(cells, "|")
}

func (b *bench) text(reader record.Reader, err error) string {
	b.Helper()
	b.check(err)
	var lines []string
	b.check(record.EachRow(reader, func(row []record.Value) error {
		lines = append(lines, lineOf(row))
		return nil
	}))
	return strings.Join(lines, "\n")
}

func (b *bench) rows(asOf warehouse.Point) string {
	b.Helper()
	return b.text(b.Warehouse.Export(b.Context(), b.table, warehouse.ExportOptions{AsOf: asOf}))
}

func (b *bench) current(lines ...string) {
	b.Helper()
	b.equal("the current table", b.rows(warehouse.Point{}), strings.Join(lines, "\n"))
}

func (b *bench) query(sql string, lines ...string) {
	b.Helper()
	b.equal(sql, b.text(b.Warehouse.Query(b.Context(), sql)), strings.Join(lines, "\n"))
}

func (b *bench) types() string {
	b.Helper()
	table, err := b.Warehouse.Table(b.Context(), b.table)
	b.check(err)
	parts := make([]string, len(table.Columns))
	for i, c := range table.Columns {
		parts[i] = c.Name + ":" + c.Type.String()
	}
	return strings.Join(parts, " ")
}

func (b *bench) noted(result *warehouse.Result, words string) {
	b.Helper()
	if !slices.ContainsFunc(result.Notes, func(note string) bool { return strings.Contains(note, words) }) {
		b.Fatalf("no note has %q: %q", words, result.Notes)
	}
}

func (b *bench) at(text string) warehouse.Point {
	b.Helper()
	point, err := warehouse.ParsePoint(text)
	b.check(err)
	return point
}

// numbered gives the lines that line makes of the numbers from first to last.
func numbered(first, last int, line string) string {
	var text strings.Builder
	for n := first; n <= last; n++ {
		fmt.Fprintf(&text, line+"\n", n)
	}
	return text.String()
}
