package sqldb

import (
	"slices"
	"strings"

	"github.com/garner/garner/internal/sqlconn"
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
