package postgres

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/internal/sqlconn/postgresconn"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

type session struct {
	conn   *postgresconn.Conn
	schema string
	closed bool
	// standIns gives, by the name of each retired table and view, that which its successor has until the commit.
	standIns map[string]string
}

var (
	quote   = sqlconn.Quote
	literal = postgresconn.Literal
)

// Name includes the schema, because pg_catalog comes before it in the search path.
func (s *session) Name(table string) string { return quote(s.schema) + "." + quote(s.actual(table)) }

func (s *session) actual(table string) string { return cmp.Or(s.standIns[table], table) }

// namespace is an expression for the OID of the warehouse's schema.
func (s *session) namespace() string { return literal(quote(s.schema)) + "::regnamespace" }

// relation is an expression for the OID of a table, index or view, or null if there is none.
func (s *session) relation(name string) string { return "to_regclass(" + literal(s.Name(name)) + ")" }

func (s *session) Query(ctx context.Context, sql string, types []record.Kind, args ...record.Value) (record.Reader, error) {
	if types != nil {
		return s.conn.Query(ctx, sql, types, args, nil)
	}
	s.conn.Spoil() // the query may take locks that outlast the transaction
	if err := s.conn.Run(ctx, "SAVEPOINT users_query", "SET LOCAL transaction_read_only = on"); err != nil {
		return nil, err
	}
	return s.conn.Query(ctx, sql, nil, args, func() error {
		return s.conn.Run(ctx, "ROLLBACK TO users_query", "RELEASE users_query")
	})
}

// Exists looks at types as well, since every table is one. The server moves array types out of the way.
func (s *session) Exists(ctx context.Context, name string) (bool, error) {
	rows, err := s.conn.Script(ctx, fmt.Sprintf(`SELECT FROM pg_class WHERE relname = %[1]s AND relnamespace = %[2]s
UNION ALL SELECT FROM pg_type WHERE typname = %[1]s AND typnamespace = %[2]s AND typelem = 0`, literal(s.actual(name)), s.namespace()))
	return len(rows) > 0, err
}

// Find probes an index once for each wanted row. OFFSET 0 keeps the planner from reading the whole table instead.
func (s *session) Find(ctx context.Context, l *warehouse.Layout, table string, by []string, wanted *record.Batch) (record.Reader, error) {
	stored := l.Stored()
	arrays, args := make([]string, len(by)), make([]record.Value, len(by))
	for i, name := range by {
		kind := stored[slices.Index(sqltext.Names(stored), name)].Type
		arrays[i] = "unnest(?::" + postgresconn.TypeOf(kind) + "[])"
		args[i] = arrayOf(wanted, i)
	}
	match := sqltext.Each(by, "t.@ = w.@", " AND ")
	probe := fmt.Sprintf("SELECT t.* FROM %s t WHERE %s", s.Name(table), match)
	if table == l.Current && by[0] == warehouse.SeqColumn { // only the history has an index on it
		probe = fmt.Sprintf("SELECT t.* FROM %s h, LATERAL (%s AND %s OFFSET 0) t WHERE h._seq = w._seq",
			s.Name(l.History), probe, sqltext.SameKey(l, "t", "h"))
	}
	sql := fmt.Sprintf("SELECT %s FROM ROWS FROM (%s) w (%s), LATERAL (%s OFFSET 0) t",
		sqltext.Stored(l, "t."), strings.Join(arrays, ", "), sqltext.List(by), probe)
	return s.conn.Query(ctx, sql, sqltext.Kinds(stored), args, nil)
}

// arrayOf spells a column of a batch as an array, but for values that no table here can hold.
func arrayOf(b *record.Batch, column int) record.Value {
	text := []byte{'{'}
	for i := range b.Len() {
		if i > 0 {
			text = append(text, ',')
		}
		v := b.Row(i)[column]
		if v.IsNull() || storable(v, false) != nil {
			text = append(text, "NULL"...)
			continue
		}
		text = append(text, '"')
		for _, c := range v.Data {
			if c == '"' || c == '\\' {
				text = append(text, '\\')
			}
			text = append(text, c)
		}
		text = append(text, '"')
	}
	return record.Value{Kind: record.Text, Data: append(text, '}')}
}

// column gives the first cell of each row of a query.
func (s *session) column(ctx context.Context, sql string) ([]string, error) {
	rows, err := s.conn.Script(ctx, sql)
	cells := make([]string, len(rows))
	for i, row := range rows {
		cells[i] = row[0]
	}
	return cells, err
}

// columnsOf gives the names of the columns of a table or view, and none if it does not exist.
func (s *session) columnsOf(ctx context.Context, table string) ([]string, error) {
	return s.column(ctx, "SELECT attname FROM pg_attribute WHERE attrelid = "+s.relation(table)+
		" AND attnum > 0 AND NOT attisdropped ORDER BY attnum")
}

func (s *session) Close() error {
	if !s.closed {
		s.closed = true
		s.conn.Close()
	}
	return nil
}
