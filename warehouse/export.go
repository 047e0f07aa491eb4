package warehouse

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/record"
)

// ExportOptions says which rows of a table to read. The zero value reads the current ones.
type ExportOptions struct {
	// AsOf reads the table as it was at a point.
	AsOf Point
	// History reads every version up to that point, in order of arrival, with garner's own columns.
	History bool
}

// Export reads the user's columns of a table, in order of key, or of arrival if it has none.
func (w *Warehouse) Export(ctx context.Context, name string, options ExportOptions) (record.Reader, error) {
	return w.stream(ctx, func(v *view) (record.Reader, error) {
		t, err := v.table(ctx, name)
		if err != nil {
			return nil, err
		}
		within, err := v.boundOf(ctx, t, options.AsOf)
		if err != nil {
			return nil, err
		}
		columns, _ := t.userColumns()
		if options.History {
			columns = t.historyColumns()
		}
		from, args := t.exportClauses(v, within, options.History)
		reader, err := queryColumns(ctx, v, "SELECT "+quoteAll("h.", namesOf(columns))+" FROM "+from, columns, args...)
		reader.mend = t.markFractions(columns)
		return reader, err
	})
}

// historyColumns gives the user's columns, and those of garner's own that say something to a user.
func (t *table) historyColumns() []ColumnType {
	columns, _ := t.userColumns()
	if t.keyless() {
		columns = append(columns, t.keyColumns()...)
	}
	return append(columns, ownColumns...)
}

// exportClauses gives an export's SQL from after FROM. The rows are those of the alias h.
func (t *table) exportClauses(s Session, within bound, history bool) (string, []record.Value) {
	key := quoteAll("", t.keyNames())
	order := " ORDER BY " + quoteAll("h.", t.keyNames())
	if t.keyless() || history {
		order = ` ORDER BY h."_seq"`
	}
	where, args := within.condition()
	all := s.Name(t.History)
	switch {
	case history:
		return all + " h WHERE " + where + order, args
	case within.seq >= t.LastSeq && within.time >= t.Newest:
		return s.Name(t.Current) + " h" + order, nil
	case t.Unordered:
		ranked := fmt.Sprintf(`SELECT "_seq", row_number() OVER (PARTITION BY %s ORDER BY "_valid_from" DESC, "_seq" DESC) AS "_rank" `+
			"FROM %s WHERE %s", key, all, where)
		return fmt.Sprintf(`%s h WHERE h."_op" <> 'delete' AND h."_seq" IN (SELECT "_seq" FROM (%s) r WHERE "_rank" = 1)%s`,
			all, ranked, order), args
	}
	// Adding 0 makes each database walk the index on the key. The limit makes SQLite keep that
	// order, where it would otherwise sort the whole rows again.
	if !t.keyless() {
		order = " ORDER BY " + quoteAll("m.", t.keyNames())
	}
	return fmt.Sprintf(`(SELECT %[2]s, max("_seq") AS "_newest" FROM %[1]s WHERE "_seq" + 0 <= ? GROUP BY %[2]s `+
		`ORDER BY %[2]s LIMIT %[4]d) m JOIN %[1]s h ON h."_seq" = m."_newest" WHERE h."_op" <> 'delete'%[3]s`, all, key, order, now.seq), args
}

// markFractions gives what writes 1.234 as 1.2340 in columns that have come with decimal commas,
// where it would otherwise load back as over a thousand. It is nil if there are none.
func (t *table) markFractions(columns []ColumnType) func(*record.Batch) {
	var positions []int
	for i, c := range columns {
		at := t.position(c.Name)
		if at >= 0 && (c.Type == record.Decimal || c.Type == record.Float) &&
			(t.Columns[at].Style == record.Comma || t.Columns[at].Style == record.Mixed) {
			positions = append(positions, i)
		}
	}
	if positions == nil {
		return nil
	}
	return func(b *record.Batch) {
		for i := range b.Len() {
			row := b.Row(i)
			for _, at := range positions {
				if row[at].LooksGrouped() {
					row[at] = record.Value{Kind: row[at].Kind, Data: append(slices.Clone(row[at].Data), '0')}
				}
			}
		}
	}
}

// History reads every version of one key, in order of time. key has a value for each of the key's columns.
func (w *Warehouse) History(ctx context.Context, name string, key []string) (record.Reader, error) {
	return w.stream(ctx, func(v *view) (record.Reader, error) {
		t, err := v.table(ctx, name)
		if err != nil {
			return nil, err
		}
		values, err := t.parseKey(key)
		if err != nil {
			return nil, err
		}
		from := " FROM " + v.Name(t.History) + " WHERE " + equalAll(t.keyNames())
		if count, err := queryInt(ctx, v, "SELECT count(*)"+from, values...); err != nil {
			return nil, err
		} else if count == 0 {
			return nil, t.noSuchKey(key)
		}
		// A person reads what happened first, and has no use for the hash.
		columns, _ := t.userColumns()
		columns = slices.Concat(ownColumns[:len(ownColumns)-1], columns)
		sql := "SELECT " + quoteAll("", namesOf(columns)) + from + ` ORDER BY "_valid_from", "_seq"`
		return queryColumns(ctx, v, sql, columns, values...)
	})
}

func (t *table) noSuchKey(key []string) error {
	return fmt.Errorf("%s has never had the key %s=%s", t.Name, strings.Join(t.keyNames(), ","), strings.Join(key, ","))
}

// parseKey reads a key as a user types it.
func (t *table) parseKey(key []string) ([]record.Value, error) {
	if len(key) == 1 && len(t.Key) > 1 {
		key = strings.Split(key[0], ",")
	}
	if len(key) != len(t.Key) {
		return nil, usagef("the key of %s is %s, which takes %s and not %d",
			t.Name, strings.Join(t.keyNames(), ","), plural(len(t.Key), "value"), len(key))
	}
	values := make([]record.Value, len(key))
	for i, at := range t.Key {
		c := t.Columns[at]
		reading := record.Reading{Type: storedType(c.Type), Style: c.Style, Known: true, Whole: true, Asked: c.Fixed}
		if c.Style != record.DayFirst && c.Style != record.MonthFirst {
			reading.Style = record.Point
		}
		var ok bool
		if values[i], ok = reading.Convert(record.Value{Kind: record.Untyped, Data: []byte(key[i])}, &record.Batch{}); !ok || values[i].IsNull() {
			if t.keyless() {
				return nil, fmt.Errorf("%s has no key; name a row by its %s, which `garner export --history` shows", t.Name, KeyColumn)
			}
			return nil, fmt.Errorf("%w: the column %s is of type %s", t.noSuchKey(key), c.Name, c.Type)
		}
	}
	return values, nil
}
