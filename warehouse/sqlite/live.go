package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/internal/sqlconn/sqlitelib"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// Ask implements warehouse.Live.
func (d *dialect) Ask(ctx context.Context, sql string, types []record.Kind, args []record.Value, visit func([]record.Value) error) error {
	return d.askers.Ask(ctx, sql, types, args, visit)
}

// asker has no connection if the file is read-only, as that must be read in a session.
type asker struct {
	dialect *dialect
	conn    *sqlitelib.Asker
	file    fs.FileInfo
}

func (d *dialect) openAsker(ctx context.Context) (sqlconn.Asker, error) {
	file, err := d.stat()
	if err != nil {
		return nil, err
	} else if file == nil {
		return nil, fmt.Errorf("%s: %w", d.name, warehouse.ErrNoDatabase)
	}
	conn, err := d.open(d.path, sqlitelib.Existing)
	if err != nil {
		return nil, err
	}
	if conn.ReadOnly() {
		return &asker{d, nil, file}, conn.Close()
	}
	err = conn.ExecAll(ctx, "PRAGMA query_only = ON", "PRAGMA cache_size = -4000", "PRAGMA schema_version")
	if errors.Is(err, sqlitelib.ErrReadOnly) || errors.Is(err, sqlitelib.ErrCannotOpen) {
		return &asker{d, nil, file}, conn.Close()
	} else if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return &asker{d, sqlitelib.NewAsker(conn), file}, nil
}

func (a *asker) Ask(ctx context.Context, sql string, types []record.Kind, args []record.Value, visit func([]record.Value) error) error {
	if file, err := os.Stat(a.dialect.path); err != nil || !os.SameFile(file, a.file) {
		return fmt.Errorf("%s has been replaced or removed; try again", a.dialect.name)
	}
	if a.conn != nil {
		return a.conn.Ask(ctx, sql, types, args, visit)
	}
	s, err := a.dialect.Read(ctx)
	if err != nil {
		return err
	}
	reader, err := s.Query(ctx, sql, types, args...)
	if err == nil {
		err = record.EachRow(reader, visit)
	}
	return errors.Join(err, s.Close())
}

func (a *asker) Close() {
	if a.conn != nil {
		_ = a.conn.Close() // it has written nothing
	}
}

// Syntax implements warehouse.Live.
func (*dialect) Syntax() *warehouse.Syntax {
	return &warehouse.Syntax{
		NullsClause: true, TextType: "TEXT", Like: glob,
		Holds: func(record.Value) bool { return true },
		Comparable: func(expression string, kind record.Kind) string {
			if kind == record.Instant { // the Z of a whole second would sort after the point of a fraction
				return "rtrim(" + expression + ", 'Z')"
			}
			return expression
		},
	}
}

// glob stands in for LIKE, which here ignores case always, but only that of ASCII.
func glob(expression string, pattern warehouse.Pattern) (string, []record.Value) {
	var text strings.Builder
	for _, r := range pattern.Parts {
		switch {
		case r == warehouse.AnyOne:
			text.WriteByte('?')
		case r == warehouse.AnyRun:
			text.WriteByte('*')
		case r == '?' || r == '*' || r == '[':
			text.WriteString("[" + string(r) + "]")
		case pattern.Blind && len(sqltext.Cases(r)) > 1:
			text.WriteString("[" + string(sqltext.Cases(r)) + "]")
		default:
			text.WriteRune(r)
		}
	}
	return expression + " GLOB ?", []record.Value{record.TextValue(text.String())}
}
