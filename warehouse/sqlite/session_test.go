package sqlite

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

func (d *database) read() warehouse.Session {
	d.t.Helper()
	s, err := d.Read(d.t.Context())
	check(d.t, err)
	d.t.Cleanup(func() { check(d.t, s.Close()) })
	return s
}

func TestValuesComeAsTheirTypeOrAsText(t *testing.T) {
	d := newDatabase(t, Options{})
	d.create(people())
	s := d.read()
	for _, c := range []struct {
		stored string
		kind   record.Kind
		want   string
	}{
		{"1", record.Bool, "bool:true"},
		{"2", record.Bool, "text:2"},
		{"-9223372036854775808", record.Int, "int:-9223372036854775808"},
		{"1.5", record.Int, "text:1.5"},
		{"'n/a'", record.Int, "text:n/a"},
		{"NULL", record.Int, "empty:"},
		{"3", record.Decimal, "decimal:3"},
		{"1e21", record.Decimal, "decimal:1000000000000000000000"},
		{"1e21", record.Float, "float:1e+21"},
		{"9e999", record.Float, "text:+Inf"},
		{"'2024-02-29'", record.Date, "date:2024-02-29"},
		{"'2023-02-29'", record.Date, "text:2023-02-29"},
		{"'2024-02-29 10:00:00'", record.Date, "text:2024-02-29 10:00:00"},
		{"''", record.Date, "text:"},
		{"'2024-02-29 10:00:00.500'", record.Timestamp, "timestamp:2024-02-29T10:00:00.5"},
		{"'2024-02-29T10:00:00.000000Z'", record.Instant, "instant:2024-02-29T10:00:00Z"},
		{"'soon'", record.Instant, "text:soon"},
		{`'{"b": 1, "a": 2.50}'`, record.JSON, `json:{"a":2.5,"b":1}`},
		{"'{'", record.JSON, "text:{"},
		{"zeroblob(2)", record.Bytes, `bytes:\x0000`},
		{"x''", record.Bytes, `bytes:\x`},
		{"CAST(x'ff' AS TEXT)", record.Text, `text:\xff`},
		{"7", record.Text, "text:7"},
	} {
		r, err := s.Query(t.Context(), "SELECT "+c.stored, []record.Kind{c.kind})
		check(t, err)
		equal(t, spell(t, r, withKind), c.want)
	}
	r, err := s.Query(t.Context(), "SELECT 1, 2.5, '', x'00', NULL, ?", nil, record.BoolValue(true))
	check(t, err)
	equal(t, spell(t, r, withKind), `int:1 float:2.5 text: bytes:\x00 empty: int:1`)
}

func TestAnEmptyResultHasItsSchema(t *testing.T) {
	d := newDatabase(t, Options{})
	d.create(people())
	r, err := d.read().Query(t.Context(), everyone, nil)
	check(t, err)
	var b record.Batch
	check(t, r.Read(&b))
	equal(t, b.Len(), 0)
	equal(t, b.Schema.Fields[1].Name, "name")
}

func TestAUsersQueryCannotWrite(t *testing.T) {
	d := newDatabase(t, Options{})
	d.create(people(), person(1, "Ann"))
	other := filepath.Join(t.TempDir(), "other.db")
	for _, s := range []warehouse.Session{d.read(), d.begin()} {
		for sql, want := range map[string]string{
			"DELETE FROM people RETURNING id":    "only a query that reads",
			"CREATE TEMP TABLE x (y)":            "only a query that reads",
			"ATTACH '" + other + "' AS other":    "only a query that reads",
			"VACUUM INTO '" + other + "'":        "only a query that reads",
			"COMMIT":                             "only a query that reads",
			"PRAGMA query_only = OFF":            "only a query that reads",
			"PRAGMA user_version = 3":            "only a query that reads",
			"PRAGMA wal_checkpoint":              "only a query that reads",
			"SELECT 1; DELETE FROM people":       "more than one statement",
			"SELECT 1; PRAGMA writable_schema=1": "only a query that reads",
			" -- nothing":                        "empty",
			"SELECT ?":                           "parameters",
			`SELECT "nmae" FROM people`:          "no such column",
		} {
			_, err := s.Query(t.Context(), sql, nil)
			failsWith(t, err, want)
		}
		equal(t, query(t, s, everyone+"; -- all of them"), "1 Ann")
		equal(t, query(t, s, "SELECT name FROM pragma_table_info('people') LIMIT 1"), "id")
		equal(t, query(t, s, "SELECT sum(value) FROM json_each('[1,2]')"), "3")
		equal(t, query(t, s, "PRAGMA journal_mode"), "wal")
	}
	equal(t, exists(other), false)
}

const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"

func soonOver(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

func TestStatementsEndWithTheirContext(t *testing.T) {
	d := newDatabase(t, Options{})
	d.create(people(), person(1, "Ann"))
	s := d.read()
	r, err := s.Query(soonOver(t), endless, nil)
	if err == nil {
		err = r.Read(&record.Batch{})
	}
	equal(t, errors.Is(err, context.DeadlineExceeded), true)
	equal(t, query(t, s, everyone), "1 Ann")

	// An interrupted write ends the transaction, and what follows must not commit on its own.
	tx := d.begin()
	_, err = tx.Exec(soonOver(t), "UPDATE people SET name = ("+endless+")")
	equal(t, errors.Is(err, context.DeadlineExceeded), true)
	_, _ = tx.Exec(t.Context(), "DELETE FROM people")
	check(t, tx.Close())
	equal(t, d.query(everyone), "1 Ann")
}

func TestExistsIgnoresCase(t *testing.T) {
	d := newDatabase(t, Options{})
	d.create(people())
	for name, want := range map[string]bool{"PEOPLE": true, "people_versions": true, "sqlite_x": true, "sqlitex": false, "peopl": false} {
		got, err := d.read().Exists(t.Context(), name)
		check(t, err)
		equal(t, got, want)
	}
}
