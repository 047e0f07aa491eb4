package warehouse

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/garner/garner/record"
)

// A row that states all of its values replaces the stored row whole. All that is needed of that is its Seq and its hash.

// standing is the Seq of the current row that has a parsed row's key, or 0. It is negative if both have the same hash.
type standing int64

func (s standing) seq() int64 { return int64(max(s, -s)) }

func (s standing) same() bool { return s < 0 }

func (c *comparison) standingOf(r ref, seq, hash int64) standing {
	if c.index.note(r).hash == hash {
		return standing(-seq)
	}
	return standing(seq)
}

// hashesDecide reports whether a row that states every value has changed just if its hash has.
func (c *comparison) hashesDecide() bool {
	t := c.table
	blind := func(p *part) bool { return !p.schema.EmptyText }
	return !t.Foreign && !t.keyless() && len(c.retried) == 0 && c.Events == nil && c.plan.timeAt < 0 && c.plan.deleteAt < 0 &&
		(!t.EmptyText || !slices.ContainsFunc(c.parts, blind)) &&
		!slices.ContainsFunc(t.Columns, func(c column) bool { return c.Was != record.Null })
}

// callRoll gives, by ordinal, the standing of each parsed row, from one pass over the table.
func (c *comparison) callRoll(ctx context.Context) ([]standing, error) {
	columns := append(c.table.keyColumns(), ColumnType{SeqColumn, record.Int}, ColumnType{HashColumn, record.Int})
	positions, roll := firstPositions(len(c.table.Key)), make([]standing, c.parsed+1)
	refs, next := c.index.refs, 0
	var key []byte
	order := func(r ref, prefix uint64) int {
		if r.prefix != prefix {
			return cmp.Compare(r.prefix, prefix)
		}
		return bytes.Compare(c.index.key(r), key)
	}
	sql := "SELECT " + quoteAll("", namesOf(columns)) + " FROM " + c.tx.Name(c.table.Current)
	return roll, eachRow(ctx, c.tx, sql, typesOf(columns), nil, func(row []record.Value) error {
		key = appendKey(key[:0], row, positions)
		prefix := prefixOf(key)
		// Keys often come in order, which spares the search.
		if (next > 0 && order(refs[next-1], prefix) >= 0) || (next < len(refs) && order(refs[next], prefix) < 0) {
			next, _ = slices.BinarySearchFunc(refs, prefix, order)
		}
		if next < len(refs) && order(refs[next], prefix) == 0 {
			own := row[len(positions):]
			roll[c.index.ordinal(refs[next])] = c.standingOf(refs[next], own[0].Int(), own[1].Int())
			next++
		}
		return nil
	})
}

func statesAll(rows []incoming) bool {
	for _, row := range rows {
		for i := range row.values {
			if row.values[i].Kind == record.Absent {
				return false
			}
		}
	}
	return true
}

// decideByHash is decideWindow for rows whose hashes decide.
func (c *comparison) decideByHash(ctx context.Context, rows []incoming) error {
	standings, err := c.standings(ctx, rows)
	if err != nil {
		return err
	}
	for i, row := range rows {
		switch stored := standings[i]; {
		case stored == 0 && c.isForgotten(row.values):
			c.tally.forgotten++
		case stored == 0:
			err = c.change(Insert, row, row.values, 0)
		case c.census.see(stored.seq()):
			err = errRepeatedInDigest
		case stored.same():
			c.confirm(row, stored.seq())
		default:
			err = c.change(Update, row, row.values, stored.seq())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// standings goes by the roll call if there was one, and else looks the rows up without their values.
func (c *comparison) standings(ctx context.Context, rows []incoming) ([]standing, error) {
	standings := make([]standing, len(rows))
	if c.roll != nil {
		for i, row := range rows {
			standings[i] = c.roll[c.index.ordinal(row.ref)]
		}
		return standings, nil
	}
	keys := make([][]byte, len(rows))
	for i, row := range rows {
		keys[i] = row.key
	}
	keysOnly := finder{session: c.tx, table: c.table.keysOnly()}
	found, err := keysOnly.find(ctx, c.table.Current, keys)
	for i, current := range found {
		if len(current) > 0 {
			standings[i] = c.standingOf(rows[i].ref, current[0].Seq, current[0].Hash)
		}
	}
	return standings, err
}

// keysOnly gives the table as if it had no columns but its key's, for reading.
func (t *table) keysOnly() *table {
	narrow := *t
	narrow.shape = shape{Key: firstPositions(len(t.Key))}
	for _, at := range t.Key {
		narrow.Columns = append(narrow.Columns, t.Columns[at])
	}
	return &narrow
}
