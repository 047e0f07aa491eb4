package sqlite

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got  %.2000v\nwant %.2000v", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func failsWith(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got the error %v, want one with %q", err, want)
	}
}

// database is a file under test.
type database struct {
	warehouse.Dialect
	t    testing.TB
	path string
}

func newDatabase(t testing.TB, options Options) *database {
	return openDatabase(t, filepath.Join(t.TempDir(), "test.db"), options)
}

func openDatabase(t testing.TB, path string, options Options) *database {
	d, err := NewDialect(path, options)
	check(t, err)
	t.Cleanup(func() { check(t, d.Close()) })
	return &database{d, t, path}
}

func (d *database) begin() warehouse.Tx {
	d.t.Helper()
	tx, err := d.Write(d.t.Context())
	check(d.t, err)
	d.t.Cleanup(func() { check(d.t, tx.Close()) })
	return tx
}

// write commits what work does.
func (d *database) write(work func(ctx context.Context, tx warehouse.Tx)) {
	d.t.Helper()
	tx := d.begin()
	work(d.t.Context(), tx)
	check(d.t, tx.Commit(d.t.Context()))
	check(d.t, tx.Close())
}

func (d *database) create(l *warehouse.Layout, rows ...[]record.Value) {
	d.t.Helper()
	d.write(func(ctx context.Context, tx warehouse.Tx) { check(d.t, create(ctx, tx, l, rows, 100)) })
}

func (d *database) claim(l *warehouse.Layout) (drifted bool) {
	d.t.Helper()
	d.write(func(ctx context.Context, tx warehouse.Tx) {
		var err error
		drifted, err = tx.Claim(ctx, l)
		check(d.t, err)
		if drifted {
			check(d.t, tx.Refresh(ctx, l))
		}
	})
	return drifted
}

// query gives the result of a user's statement.
func (d *database) query(sql string) string {
	d.t.Helper()
	s, err := d.Read(d.t.Context())
	check(d.t, err)
	defer s.Close()
	return query(d.t, s, sql)
}

// client connects as any other program would.
func (d *database) client() *sql.DB {
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(d.path), "/")}).String())
	check(d.t, err)
	db.SetMaxOpenConns(1)
	d.t.Cleanup(func() { check(d.t, db.Close()) })
	return db
}

// other runs statements as another client.
func (d *database) other(statements string) {
	d.t.Helper()
	db := d.client()
	defer db.Close()
	_, err := db.Exec(statements)
	check(d.t, err)
}

func query(t testing.TB, s warehouse.Session, sql string) string {
	t.Helper()
	r, err := s.Query(t.Context(), sql, nil)
	check(t, err)
	return spell(t, r, func(v record.Value) string { return v.String() })
}

// spell gives rows with semicolons between them, and spaces between values.
func spell(t testing.TB, r record.Reader, cell func(record.Value) string) string {
	t.Helper()
	var rows []string
	check(t, record.EachRow(r, func(row []record.Value) error {
		var cells []string
		for _, v := range row {
			cells = append(cells, cell(v))
		}
		rows = append(rows, strings.Join(cells, " "))
		return nil
	}))
	return strings.Join(rows, "; ")
}

func withKind(v record.Value) string { return v.Kind.String() + ":" + v.String() }

func layout(id int64, name string, key []int, columns ...warehouse.ColumnType) *warehouse.Layout {
	return &warehouse.Layout{ID: id, Current: name, History: name + "_history", View: name + "_versions", Columns: columns, Key: key}
}

func column(name string, kind record.Kind) warehouse.ColumnType {
	return warehouse.ColumnType{Name: name, Type: kind}
}

func people() *warehouse.Layout {
	return layout(1, "people", []int{0}, column("id", record.Int), column("name", record.Text))
}

func person(id int64, name string) []record.Value {
	return []record.Value{record.IntValue(id), record.TextValue(name)}
}

func crowd(n int) (rows [][]record.Value) {
	for i := range n {
		rows = append(rows, person(int64(i+1), strings.Repeat("x", 200)))
	}
	return rows
}

// loadTime is 2024-01-01T00:00:00Z.
const loadTime = 1704067200_000000

// inserts gives rows as versions that count from first.
func inserts(first int, rows [][]record.Value) *warehouse.Versions {
	v := &warehouse.Versions{Values: slices.Concat(rows...), Newest: true}
	for i := range rows {
		seq := int64(first + i)
		v.Stamps = append(v.Stamps, warehouse.Stamp{Seq: seq, Op: warehouse.Insert, ValidFrom: loadTime, Run: seq % 3, Hash: seq * -0x61c8864680b583eb})
	}
	return v
}

// fill writes rows to a bulk in runs of the given length, from two goroutines.
func fill(bulk warehouse.Bulk, rows [][]record.Value, run int) error {
	var group sync.WaitGroup
	var errs [2]error
	for w := range errs {
		write := bulk.NewWriter()
		group.Go(func() {
			for at := w * run; at < len(rows) && errs[w] == nil; at += len(errs) * run {
				errs[w] = write(inserts(at+1, rows[at:min(at+run, len(rows))]))
			}
		})
	}
	group.Wait()
	return cmp.Or(errs[:]...)
}

func create(ctx context.Context, tx warehouse.Tx, l *warehouse.Layout, rows [][]record.Value, run int) error {
	bulk, err := tx.Create(ctx, l)
	if err != nil {
		return err
	}
	if err := fill(bulk, rows, run); err != nil {
		return err
	}
	return bulk.Finish(ctx, sortKeys(l, rows))
}

type sortedKey struct {
	parts []warehouse.KeyPart
	seq   int64
}

type sortedKeys []sortedKey

func (k sortedKeys) Len() int { return len(k) }

func (k sortedKeys) At(i int, parts []warehouse.KeyPart) int64 {
	copy(parts, k[i].parts)
	return k[i].seq
}

func sortKeys(l *warehouse.Layout, rows [][]record.Value) sortedKeys {
	keys := make(sortedKeys, len(rows))
	for i, row := range rows {
		keys[i].seq = int64(i + 1)
		for _, at := range l.Key {
			keys[i].parts = append(keys[i].parts, keyPart(row[at]))
		}
	}
	slices.SortFunc(keys, func(a, b sortedKey) int {
		return slices.CompareFunc(a.parts, b.parts, func(a, b warehouse.KeyPart) int {
			return cmp.Or(cmp.Compare(a.Int, b.Int), cmp.Compare(a.Float, b.Float), bytes.Compare(a.Data, b.Data))
		})
	})
	return keys
}

func keyPart(v record.Value) (part warehouse.KeyPart) {
	switch v.Kind {
	case record.Bool:
		if v.Bool() {
			part.Int = 1
		}
	case record.Int:
		part.Int = v.Int()
	case record.Decimal, record.Float:
		part.Float = v.Float()
	case record.Bytes:
		part.Data = v.AppendRaw(nil)
	default:
		part.Data = v.Data
	}
	return part
}
