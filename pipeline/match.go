package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/garner/garner/internal/suggest"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Match pairs the current rows of two tables that have the same value in one column.
type Match struct {
	A, B string
	// On names the column, or one of each table as "a=b". The default is each table's fingerprint column.
	On string

	// Pairs, OnlyA and OnlyB count what Rows has given.
	Pairs, OnlyA, OnlyB int64
}

// side is one table of a match.
type side struct {
	table  *warehouse.Table
	column int
}

// Rows gives a row for each pair, and for each row of A, and then of B, that has none. Its columns are match
// (both, only_a or only_b), the shared value, and those of the two tables. It holds B in memory.
func (m *Match) Rows(ctx context.Context, db *warehouse.Warehouse) iter.Seq2[*record.Batch, error] {
	return func(yield func(*record.Batch, error) bool) {
		err := m.run(ctx, db, func(b *record.Batch) error {
			if !yield(b, nil) {
				return io.EOF
			}
			return nil
		})
		if err != nil && err != io.EOF { //nolint:errorlint // only the one from above means a stop
			yield(nil, err)
		}
	}
}

func (m *Match) run(ctx context.Context, db *warehouse.Warehouse, flush func(*record.Batch) error) error {
	onA, onB, _ := strings.Cut(m.On, "=")
	a, errA := findSide(ctx, db, m.A, onA)
	b, errB := findSide(ctx, db, m.B, cmp.Or(onB, onA))
	if err := cmp.Or(errA, errB); err != nil {
		return err
	}
	var rows [][]record.Value
	places := map[string][]int{}
	err := eachCurrentRow(ctx, db, m.B, func(row []record.Value) error {
		if v := row[b.column]; len(v.Data) > 0 {
			places[v.String()] = append(places[v.String()], len(rows))
		}
		kept := make([]record.Value, len(b.table.Columns))
		for i := range kept {
			kept[i] = row[i].Clone()
		}
		rows = append(rows, kept)
		return nil
	})
	if err != nil {
		return err
	}
	out, paired := &record.Batch{Schema: matchSchema(a, b)}, make([]bool, len(rows))
	add := func(count *int64, word string, shared record.Value, fromA, fromB []record.Value) error {
		*count++
		row := out.AddRow(m.Pairs + m.OnlyA + m.OnlyB)
		if row[0] = out.Keep(record.Text, []byte(word)); !shared.IsNull() {
			row[1] = out.Keep(record.Text, shared.Data)
		}
		for i, v := range fromA[:min(len(fromA), len(a.table.Columns))] {
			row[2+i] = out.Keep(v.Kind, v.Data)
		}
		if copy(row[2+len(a.table.Columns):], fromB); !out.Full() {
			return nil
		}
		defer out.Reset(out.Schema)
		return flush(out)
	}
	err = eachCurrentRow(ctx, db, m.A, func(row []record.Value) (err error) {
		partners := places[string(row[a.column].Data)]
		if partners == nil {
			return add(&m.OnlyA, "only_a", row[a.column], row, nil)
		}
		for i := 0; i < len(partners) && err == nil; i++ {
			paired[partners[i]], err = true, add(&m.Pairs, "both", row[a.column], row, rows[partners[i]])
		}
		return err
	})
	for i := 0; i < len(rows) && err == nil; i++ {
		if !paired[i] {
			err = add(&m.OnlyB, "only_b", rows[i][b.column], nil, rows[i])
		}
	}
	if err != nil {
		return err
	}
	return flush(out)
}

func matchSchema(a, b side) *record.Schema {
	schema := &record.Schema{EmptyText: true, Fields: []record.Field{
		{Name: "match", Type: record.Text}, {Name: a.table.Columns[a.column].Name, Type: record.Text},
	}}
	for i, s := range []side{a, b} {
		for _, c := range s.table.Columns {
			schema.Fields = append(schema.Fields, record.Field{Name: []string{"a_", "b_"}[i] + c.Name, Type: c.Type})
		}
	}
	return schema
}

func eachCurrentRow(ctx context.Context, db *warehouse.Warehouse, table string, visit func([]record.Value) error) error {
	reader, err := db.Export(ctx, table, warehouse.ExportOptions{})
	if err != nil {
		return err
	}
	return record.EachRow(reader, visit)
}

func findSide(ctx context.Context, db *warehouse.Warehouse, name, on string) (s side, err error) {
	if s.table, err = db.Table(ctx, name); err != nil {
		return s, err
	}
	var names []string
	for _, c := range s.table.Columns {
		names = append(names, c.Name)
	}
	if s.column = slices.Index(names, record.SnakeCase(cmp.Or(on, "fingerprint"))); s.column >= 0 {
		return s, nil
	}
	if on != "" {
		return s, fmt.Errorf("the table %s has no column %q%s", name, on, suggest.DidYouMean(on, names))
	}
	found, err := fingerprintColumns(ctx, db, s.table)
	switch {
	case err != nil:
		return s, err
	case len(found) != 1:
		return s, fmt.Errorf("the table %s has %d columns of fingerprints; name the column to match with --on", name, len(found))
	}
	s.column = found[0]
	return s, nil
}

var fingerprint = regexp.MustCompile(`^([0-9a-f]{32}){1,2}$`)

// fingerprintColumns finds the columns in which every value has the form of a fingerprint.
func fingerprintColumns(ctx context.Context, db *warehouse.Warehouse, table *warehouse.Table) (found []int, err error) {
	enough := errors.New("enough rows")
	seen, ruledOut := make([]int, len(table.Columns)), make([]bool, len(table.Columns))
	err = eachCurrentRow(ctx, db, table.Name, func(row []record.Value) error {
		for i := range seen {
			if !row[i].IsNull() && !ruledOut[i] {
				seen[i]++
				ruledOut[i] = !fingerprint.Match(row[i].Data)
			}
		}
		if slices.Max(seen) == 1000 {
			return enough
		}
		return nil
	})
	if errors.Is(err, enough) {
		err = nil
	}
	for i := range seen {
		if seen[i] > 0 && !ruledOut[i] {
			found = append(found, i)
		}
	}
	return found, err
}
