package mysql

import (
	"cmp"
	"context"
	"fmt"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/internal/sqlconn/mysqlconn"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

type session struct {
	conn *mysqlconn.Conn
	// shadows gives, by the name that it will have, each table and view that a writer has built.
	shadows map[string]string
	onClose func()
	closed  bool
}

var (
	quote   = sqlconn.Quote
	literal = mysqlconn.Literal
)

// actual gives the name under which a table is stored for now.
func (s *session) actual(table string) string { return cmp.Or(s.shadows[table], table) }

func (s *session) Name(table string) string { return quote(s.actual(table)) }

func (s *session) Query(ctx context.Context, sql string, types []record.Kind, args ...record.Value) (record.Reader, error) {
	sql, err := mysqlconn.Bind(sql, args)
	if err != nil {
		return nil, err
	}
	if types != nil {
		return s.conn.Query(ctx, []string{sql}, types, nil)
	}
	if err := mysqlconn.CheckQuery(sql); err != nil {
		return nil, err
	}
	s.conn.Spoil() // the query may take locks, or set variables, that outlast the transaction
	// A writer's transaction is not read-only, so there a function that writes is undone.
	if err := s.conn.Run(ctx, "SAVEPOINT users_query"); err != nil {
		return nil, err
	}
	return s.conn.Query(ctx, []string{sql}, nil, func() error { return s.conn.Run(ctx, "ROLLBACK TO users_query") })
}

// about is the condition by which a table of information_schema tells of one table.
func about(table string) string {
	return "table_schema = DATABASE() AND table_name = " + literal(table)
}

func (s *session) Exists(ctx context.Context, name string) (bool, error) {
	rows, err := s.conn.Strings(ctx, "SELECT 1 FROM information_schema.tables WHERE "+about(s.actual(name)))
	return len(rows) > 0, err
}

func (s *session) columnsOf(ctx context.Context, table string) ([]string, error) {
	return firstColumn(ctx, s.conn, "SELECT column_name FROM information_schema.columns WHERE "+about(s.actual(table)))
}

// findAtOnce stays below the length of list at which the servers give up on probing the index.
const findAtOnce = 900

func (s *session) Find(ctx context.Context, l *warehouse.Layout, table string, by []string, wanted *record.Batch) (record.Reader, error) {
	index := "PRIMARY"
	if table == l.History && by[0] != warehouse.SeqColumn {
		index = versionsIndex(l)
	}
	from, columns := s.Name(table)+" t FORCE INDEX ("+index+")", sqltext.Each(by, "t.@", ", ")
	if table == l.Current && by[0] == warehouse.SeqColumn { // only the history has an index on it
		from = fmt.Sprintf("%s h STRAIGHT_JOIN %s ON %s AND t._seq = h._seq", s.Name(l.History), from, sqltext.SameKey(l, "t", "h"))
		columns = "h._seq"
	}
	query := fmt.Sprintf("SELECT %s FROM %s WHERE ", sqltext.Stored(l, "t."), from)
	var queries []string
	for start := 0; start < wanted.Len(); start += findAtOnce {
		var list []byte
		for i := start; i < min(start+findAtOnce, wanted.Len()); i++ {
			list = mysqlconn.Inserts.AppendRow(list, wanted.Row(i))
		}
		queries = append(queries, fmt.Sprintf("%s(%s) IN (%s)", query, columns, list[:len(list)-1]))
	}
	if queries == nil {
		queries = []string{query + "FALSE"}
	}
	return s.conn.Query(ctx, queries, sqltext.Kinds(l.Stored()), nil)
}

func (s *session) Close() error {
	if s.closed {
		return nil
	}
	s.closed = true
	s.conn.Close()
	if s.onClose != nil {
		s.onClose()
	}
	return nil
}

// firstColumn gives the first cell of each row of a query.
func firstColumn(ctx context.Context, conn *mysqlconn.Conn, query string) ([]string, error) {
	rows, err := conn.Strings(ctx, query)
	cells := make([]string, len(rows))
	for i, row := range rows {
		cells[i] = row[0]
	}
	return cells, err
}
