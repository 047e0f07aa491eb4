package cli

import (
	"context"
	"encoding/csv"
	"strings"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

const keyHelp = `A key of several columns is given as several arguments, or joined by commas as in CSV.
Put -- before a key that starts with a minus.`

// parseKey splits a lone argument only for a key of several columns, so that any other may hold commas.
func parseKey(ctx context.Context, db *warehouse.Warehouse, name string, args []string) ([]string, error) {
	table, err := db.Table(ctx, name)
	if err != nil {
		return nil, err
	}
	if len(args) == 1 && len(table.Key) > 1 {
		if parts, err := csv.NewReader(strings.NewReader(args[0])).Read(); err == nil {
			args = parts
		}
	}
	if len(table.Key) > 0 && len(args) != len(table.Key) {
		return nil, usagef("the key of %s is %s: give %s, not %d",
			table.Name, strings.Join(table.Key, ","), plural(int64(len(table.Key)), "value"), len(args))
	}
	return args, nil
}

// spellKey gives the key of a row as parseKey takes it.
func spellKey(row []record.Value, key []int) string {
	parts := make([]string, len(key))
	for i, at := range key {
		if parts[i] = row[at].String(); len(key) > 1 && strings.ContainsAny(parts[i], ",\"\r\n") {
			parts[i] = `"` + strings.ReplaceAll(parts[i], `"`, `""`) + `"`
		}
	}
	return strings.Join(parts, ",")
}
