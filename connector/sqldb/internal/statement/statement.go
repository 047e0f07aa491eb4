// Package statement holds the parts of an INSERT that the databases of package sqldb share.
package statement

import (
	"context"
	"slices"
	"strings"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/record"
)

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
func OnConflict(columns, key []string) string {
	if len(key) == 0 {
		return ""
	}
	clause := " ON CONFLICT (" + sqlconn.List(key) + ") DO "
	others := slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return slices.Contains(key, name) })
	if len(others) == 0 {
		return clause + "NOTHING"
	}
	return clause + "UPDATE SET " + sqlconn.Each(others, "@ = excluded.@", ", ")
}

// OnDuplicateKey is [OnConflict] for MySQL.
func OnDuplicateKey(columns, key []string) string {
	if len(key) == 0 {
		return ""
	}
	return " ON DUPLICATE KEY UPDATE " + sqlconn.Each(columns, "@ = VALUES(@)", ", ")
}
