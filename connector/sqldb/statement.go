package sqldb

import (
	"context"
	"slices"
	"strings"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/record"
)

// List gives names in quotes, with commas between them.
func List(names []string) string { return each(names, "@") }

// each repeats a pattern with each quoted name in place of its @.
func each(names []string, pattern string) string {
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = strings.ReplaceAll(pattern, "@", sqlconn.Quote(name))
	}
	return strings.Join(parts, ", ")
}

// CreateSQL gives the statement for [Conn.Create].
func (d *Dialect) CreateSQL(table string, columns []Column) string {
	var parts []string
	for _, c := range columns {
		parts = append(parts, strings.TrimSpace(sqlconn.Quote(c.Name)+" "+c.Declared))
	}
	if key := primaryKey(columns); len(key) > 0 {
		parts = append(parts, "PRIMARY KEY ("+List(Names(key))+")")
	}
	return "CREATE TABLE IF NOT EXISTS " + d.Name(table) + " (" + strings.Join(parts, ", ") + ")"
}

// Parameters gives the question marks for rows of a width, as VALUES takes them.
func Parameters(rows, width int) string {
	row := "(" + strings.Repeat("?,", width-1) + "?)"
	return strings.Repeat(row+",", rows-1) + row
}

// InGroups gives what sends rows of a width to a server, through statements for 1,000, 100, 10 or 1 of them.
// Each is prepared once, when it is first needed.
func InGroups(width int, prepare func(ctx context.Context, rows int) (func(context.Context, []record.Value) error, error)) func(context.Context, []record.Value) error {
	const mostParameters, mostBytes = 65535, 1 << 20
	prepared := map[int]func(context.Context, []record.Value) error{}
	return func(ctx context.Context, values []record.Value) (err error) {
		for len(values) > 0 {
			rows := 1000
			for rows > 1 && (rows*width > min(len(values), mostParameters) || sizeOf(values[:rows*width]) > mostBytes) {
				rows /= 10
			}
			if prepared[rows] == nil {
				if prepared[rows], err = prepare(ctx, rows); err != nil {
					return err
				}
			}
			if err := prepared[rows](ctx, values[:rows*width]); err != nil {
				return err
			}
			values = values[rows*width:]
		}
		return nil
	}
}

func sizeOf(values []record.Value) (size int) {
	for i := range values {
		size += len(values[i].Data)
	}
	return size
}

// OnConflict gives the clause that makes an INSERT an upsert in SQLite and PostgreSQL, or "" for no key.
func OnConflict(columns []Column, key []string) string {
	if len(key) == 0 {
		return ""
	}
	clause := " ON CONFLICT (" + List(key) + ") DO "
	others := slices.DeleteFunc(Names(columns), func(name string) bool { return slices.Contains(key, name) })
	if len(others) == 0 {
		return clause + "NOTHING"
	}
	return clause + "UPDATE SET " + each(others, "@ = excluded.@")
}

// OnDuplicateKey is [OnConflict] for MySQL.
func OnDuplicateKey(columns []Column, key []string) string {
	if len(key) == 0 {
		return ""
	}
	return " ON DUPLICATE KEY UPDATE " + each(Names(columns), "@ = VALUES(@)")
}
