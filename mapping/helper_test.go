package mapping_test

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/format/json"
	"github.com/garner/garner/mapping"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/sqlite"
)

// source reads text as JSON Lines if it starts with a brace, and else as CSV.
func source(text string) record.Source {
	f := csv.Format
	if strings.HasPrefix(text, "{") {
		f = json.Lines
	}
	return record.Source{Name: "in", Size: int64(len(text)), Open: func(context.Context) (record.Reader, error) {
		return f.NewReader(io.NewSectionReader(strings.NewReader(text), 0, int64(len(text))), format.ReadOptions{})
	}}
}

func decode(text string) (steps []mapping.Step, err error) {
	var list []map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(text), &list); err != nil {
		return nil, err
	}
	for _, item := range list {
		for name, node := range item {
			step := map[string]mapping.Step{
				"map": &mapping.Map{}, "set": &mapping.Set{}, "drop": &mapping.Drop{}, "filter": &mapping.Filter{},
				"check": &mapping.Check{}, "distinct": &mapping.Distinct{}, "explode": &mapping.Explode{},
				"lookup": &mapping.Lookup{}, "fingerprint": &mapping.Fingerprint{},
			}[name]
			if err := node.Decode(step); err != nil {
				return nil, err
			}
			steps = append(steps, step)
		}
	}
	return steps, nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func compile(env mapping.Env, text string) *mapping.Chain {
	return must(mapping.Compile(env, must(decode(text))...))
}

// show gives a line for each row, and then for each reject, or else the error.
func show(in record.Source) string {
	for {
		var rows, rejects []string
		reader, err := in.Open(context.Background())
		if err != nil {
			return err.Error()
		}
		for b, failure := range record.Batches(reader) {
			if err = failure; err != nil {
				break
			}
			for i := range b.Len() {
				var cells []string
				for at, v := range b.Row(i) {
					if !v.IsNull() {
						cells = append(cells, b.Schema.Fields[at].Name+"="+v.String())
					}
				}
				rows = append(rows, strings.Join(cells, " "))
			}
			for _, bad := range b.Rejects {
				rejects = append(rejects, "! "+bad.Err.Error())
			}
		}
		if err == nil {
			return strings.Join(append(rows, rejects...), "\n")
		} else if err.Error() != record.ErrReread.Error() {
			return err.Error()
		}
	}
}

func run(steps, input string) string {
	return show(must(compile(mapping.Env{}, steps).Apply(context.Background(), source(input)))[0])
}

type store struct{ *warehouse.Warehouse }

func newStore(t testing.TB) store {
	db := must(sqlite.Open(filepath.Join(t.TempDir(), "test.db")))
	t.Cleanup(func() { db.Close() })
	return store{db}
}

func (s store) ReadTable(ctx context.Context, name string) (record.Reader, error) {
	return s.Export(ctx, name, warehouse.ExportOptions{})
}

func (s store) query(sql string) string {
	return show(record.Source{Open: func(ctx context.Context) (record.Reader, error) { return s.Query(ctx, sql) }})
}

// load gives what was inserted, updated, deleted, unchanged and rejected, then read and filtered.
func (s store) load(options warehouse.LoadOptions, steps string, sources ...record.Source) string {
	chain := compile(mapping.Env{Tables: s}, steps)
	options.Config = chain.Signature()
	r, err := s.Load(context.Background(), options, must(chain.Apply(context.Background(), sources...))...)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("+%d ~%d -%d =%d !%d %v", r.Inserted, r.Updated, r.Deleted, r.Unchanged, r.Rejected, chain.Counts())
}

func (s store) retry(options warehouse.LoadOptions, steps string) string {
	retry := must(s.Retry(context.Background(), options, 0))
	if len(retry.Sources) == 0 {
		return "nothing"
	}
	return s.load(retry.Options, steps, retry.Sources...)
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got[:min(len(got), 1500)], want)
	}
}
