package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/garner/garner/internal/sqlconn/postgresconn"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/feed"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

type tx struct {
	*session
	db *postgresconn.DB
	// bulk is the one that is being filled, if any.
	bulk *bulk
	// staged lists tables that other connections have committed for this transaction to take over.
	staged []string
	// retired holds the layouts that are replaced at the commit.
	retired []succession
}

func (t *tx) Exec(ctx context.Context, sql string, args ...record.Value) (int64, error) {
	return t.conn.Exec(ctx, sql, args...)
}

// typeOf has text compared and sorted by its bytes, whatever the database's locale.
func typeOf(kind record.Kind) string {
	if kind == record.Text || kind == record.Null {
		return `text COLLATE "C"`
	}
	return postgresconn.TypeOf(kind)
}

func (t *tx) CreatePlain(ctx context.Context, table string, columns []warehouse.ColumnType, key []string) error {
	var parts, storage []string
	for _, column := range columns {
		parts = append(parts, quote(column.Name)+" "+typeOf(column.Type))
		if column.Type == record.Bytes { // garner's own do not compress
			storage = append(storage, fmt.Sprintf("ALTER TABLE %s ALTER %s SET STORAGE EXTERNAL", t.Name(table), quote(column.Name)))
		}
	}
	if len(key) > 0 {
		parts = append(parts, "PRIMARY KEY ("+sqltext.List(key)+")")
	}
	create := fmt.Sprintf("CREATE TABLE %s (%s)", t.Name(table), strings.Join(parts, ", "))
	return t.conn.Run(ctx, append([]string{create}, storage...)...)
}

func (t *tx) Insert(ctx context.Context, table string, rows *record.Batch) error {
	chunks := feed.Rows(rows.Len(), func(dst []byte, i int) ([]byte, error) {
		dst = postgresconn.AppendRowStart(dst, len(rows.Schema.Fields))
		for _, v := range rows.Row(i) {
			dst = postgresconn.AppendValue(dst, v)
		}
		return dst, nil
	})
	return copyChunks(ctx, t.conn, t.Name(table), sqltext.List(sqltext.FieldNames(rows)), false, chunks)
}

func copyChunks(ctx context.Context, conn *postgresconn.Conn, table, columns string, freeze bool, chunks feed.Next) error {
	return explainLimit(conn.Copy(ctx, table, columns, freeze, chunks))
}

// appendThroughSeq begins a row that has so many of garner's own columns.
func appendThroughSeq(dst []byte, row []record.Value, seq int64, own int) []byte {
	dst = postgresconn.AppendRowStart(dst, len(row)+own)
	for _, v := range row {
		dst = postgresconn.AppendValue(dst, v)
	}
	return postgresconn.AppendInt(dst, seq)
}

// slimEncoder leaves out the columns that the rows of a bulk share.
func slimEncoder(dst []byte, row []record.Value, stamp *warehouse.Stamp) ([]byte, error) {
	return postgresconn.AppendInt(appendThroughSeq(dst, row, stamp.Seq, 2), stamp.Hash), nil
}

var encoder feed.Encoder = func(dst []byte, row []record.Value, stamp *warehouse.Stamp) ([]byte, error) {
	dst = appendThroughSeq(dst, row, stamp.Seq, 5)
	dst = postgresconn.AppendText(dst, stamp.Op)
	dst = postgresconn.AppendTime(dst, stamp.ValidFrom)
	if stamp.Run == 0 {
		dst = postgresconn.AppendNull(dst)
	} else {
		dst = postgresconn.AppendInt(dst, stamp.Run)
	}
	return postgresconn.AppendInt(dst, stamp.Hash), nil
}

func (t *tx) Append(ctx context.Context, l *warehouse.Layout, versions *warehouse.Versions) error {
	if len(versions.Stamps) == 0 {
		return nil
	}
	history := t.Name(l.History)
	if err := copyChunks(ctx, t.conn, history, sqltext.Stored(l, ""), false, encoder.Chunks(versions)); err != nil {
		return err
	}
	last := versions.Stamps[len(versions.Stamps)-1].Seq
	return t.conn.Run(ctx,
		t.applyNewest(l, sqltext.NewestOf(l, history, versions)),
		"SELECT "+t.raiseSequence(l, fmt.Sprint(last)))
}

// applyNewest brings into the current table those versions h that meet a condition,
// each of which must be its key's newest. It updates in place, for the sake of users' foreign keys.
func (t *tx) applyNewest(l *warehouse.Layout, condition string) string {
	others := sqltext.NotKey(l)
	return fmt.Sprintf(`DELETE FROM %[1]s WHERE ctid = ANY (ARRAY(
  SELECT c.ctid FROM %[2]s h, LATERAL (SELECT c.ctid FROM %[1]s c WHERE %[4]s OFFSET 0) c WHERE h._op = 'delete' AND %[3]s));
INSERT INTO %[1]s AS c (%[5]s) SELECT %[6]s FROM %[2]s h WHERE h._op <> 'delete' AND %[3]s
ON CONFLICT (%[7]s) DO UPDATE SET %[8]s WHERE c._seq <> excluded._seq OR (%[9]s) IS DISTINCT FROM (%[10]s)`,
		t.Name(l.Current), t.Name(l.History), condition, sqltext.SameKey(l, "c", "h"),
		sqltext.Stored(l, ""), sqltext.Stored(l, "h."), sqltext.List(l.KeyNames()),
		sqltext.Each(others, "@ = excluded.@", ", "), sqltext.Each(others, "c.@", ", "), sqltext.Each(others, "excluded.@", ", "))
}

// raiseSequence completes a SELECT or PERFORM that keeps the numbers of other clients' rows above seq.
func (t *tx) raiseSequence(l *warehouse.Layout, seq string) string {
	sequence := t.Name(sqltext.ObjectName(l, "seq"))
	return fmt.Sprintf("setval(%s, %s) FROM %s s WHERE s.last_value <= %[2]s", literal(sequence), seq, sequence)
}

func (t *tx) catchUpSequence(l *warehouse.Layout) string {
	return "SELECT " + t.raiseSequence(l, "(SELECT max(_seq) FROM "+t.Name(l.History)+")")
}

func (t *tx) Refresh(ctx context.Context, l *warehouse.Layout) error {
	history := t.Name(l.History)
	return t.conn.Run(ctx,
		fmt.Sprintf("DELETE FROM %s c WHERE NOT EXISTS (SELECT FROM %s h WHERE %s)", t.Name(l.Current), history, sqltext.SameKey(l, "c", "h")),
		t.applyNewest(l, sqltext.IsNewest(l, history)))
}

// Scrub can do nothing: deleted rows stay in the files until the server reuses their room, and in its log.
func (*tx) Scrub(context.Context) error { return nil }

func (t *tx) Commit(ctx context.Context) error {
	if err := t.swap(ctx); err != nil {
		return err
	}
	err := t.conn.Commit(ctx)
	if err == nil {
		t.staged = nil
	}
	return err
}

func (t *tx) Close() error {
	if t.bulk != nil {
		t.bulk.stop()
	}
	err := t.session.Close()
	t.dropStaged()
	return err
}
