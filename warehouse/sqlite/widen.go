package sqlite

import (
	"context"
	"fmt"
	"strings"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Widen implements warehouse.Widener. A column's declared type is only text in the schema, so it
// edits that, and touches rows only where they hold numbers that must become text.
func (t *tx) Widen(ctx context.Context, old, l *warehouse.Layout) (done bool, err error) {
	if t.dialect.options.Plain {
		return false, nil
	}
	err = t.do(ctx, func() error {
		found, err := t.objects(ctx, old)
		if err != nil || len(usersObjects(old, found)) > 0 { // an index would not follow, and a trigger would fire
			return err
		}
		edited, ok := redeclare(found, old, l)
		if !ok {
			return nil
		}
		done = true
		err = t.editSchema(ctx, func() error {
			for _, table := range edited {
				const update = "UPDATE sqlite_schema SET sql = ? WHERE type = 'table' AND name = ?"
				if err := t.conn.Exec(ctx, update, record.TextValue(table.sql), record.TextValue(table.name)); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		return t.respell(ctx, old, l)
	})
	return done, err
}

// redeclare gives the tables among found with the column types of l, if each is declared as garner declares it.
func redeclare(found []object, old, l *warehouse.Layout) (tables []object, ok bool) {
	for _, o := range found {
		if o.kind != "table" {
			continue
		}
		for i, was := range old.Columns {
			if strings.Count(o.sql, " "+columnSQL(was)) != 1 {
				return nil, false
			}
			o.sql = strings.Replace(o.sql, " "+columnSQL(was), " "+columnSQL(l.Columns[i]), 1)
		}
		tables = append(tables, o)
	}
	return tables, len(tables) == 2
}

// respell turns to text what is not stored as text in the columns that now are.
func (t *tx) respell(ctx context.Context, old, l *warehouse.Layout) error {
	var changes []string
	for i, was := range old.Columns {
		if spelled := spellSQL(was); spelled != "" && l.Columns[i].Type == record.Text {
			changes = append(changes, fmt.Sprintf("%s = CASE WHEN %[1]s IS NOT NULL THEN %s END", sqlconn.Quote(was.Name), spelled))
		}
	}
	if changes == nil {
		return nil
	}
	if err := t.conn.DefineSpellReal(); err != nil {
		return err
	}
	// OR ROLLBACK spares the journal for undoing the one statement.
	set := " SET " + strings.Join(changes, ", ")
	return t.conn.ExecAll(ctx, "UPDATE OR ROLLBACK "+sqlconn.Quote(l.History)+set, "UPDATE OR ROLLBACK "+sqlconn.Quote(l.Current)+set)
}

// spellSQL gives a column's canonical spelling, or "" if that is what is stored.
func spellSQL(column warehouse.ColumnType) string {
	name := sqlconn.Quote(column.Name)
	switch column.Type {
	case record.Bool:
		return "CASE WHEN " + name + " THEN 'true' ELSE 'false' END"
	case record.Int:
		return "CAST(" + name + " AS TEXT)"
	case record.Decimal, record.Float:
		return fmt.Sprintf("spell_real(%s, %d)", name, column.Type)
	case record.Bytes:
		return `'\x' || lower(hex(` + name + "))"
	}
	return ""
}
