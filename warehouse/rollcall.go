package warehouse

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/garner/garner/record"
)

// A row that the census does not know has other values than any stored row. If it also states all of
// them, all that is needed of the stored row is its Seq, and one pass over the keys gives that for all.

// hashesDecide reports whether a row that states every value has changed if its hash has.
func (c *comparison) hashesDecide() bool {
	t := c.table
	blind := func(p *part) bool { return !p.schema.EmptyText }
	return !t.Foreign && !t.keyless() && len(c.retried) == 0 &&
		(!t.EmptyText || !slices.ContainsFunc(c.parts, blind)) &&
		!slices.ContainsFunc(t.Columns, func(c column) bool { return c.Was != record.Null })
}

// callRoll gives, by ordinal, the Seq of the current row that has each parsed row's key, or 0.
func (c *comparison) callRoll(ctx context.Context) ([]int64, error) {
	columns := append(c.table.keyColumns(), ColumnType{SeqColumn, record.Int})
	positions, seqs := firstPositions(len(columns)-1), make([]int64, c.parsed+1)
	refs, next := c.index.refs, 0
	var key []byte
	order := func(r ref, prefix uint64) int {
		if r.prefix != prefix {
			return cmp.Compare(r.prefix, prefix)
		}
		return bytes.Compare(c.index.key(r), key)
	}
	sql := "SELECT " + quoteAll("", namesOf(columns)) + " FROM " + c.tx.Name(c.table.Current)
	return seqs, eachRow(ctx, c.tx, sql, typesOf(columns), nil, func(row []record.Value) error {
		key = appendKey(key[:0], row, positions)
		prefix := prefixOf(key)
		// Keys often come in order, which spares the search.
		if (next > 0 && order(refs[next-1], prefix) >= 0) || (next < len(refs) && order(refs[next], prefix) < 0) {
			next, _ = slices.BinarySearchFunc(refs, prefix, order)
		}
		if next < len(refs) && order(refs[next], prefix) == 0 {
			seqs[c.index.ordinal(refs[next])] = row[len(positions)].Int()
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

// decideByRoll logs rows that are new or have changed.
func (c *comparison) decideByRoll(rows []incoming) error {
	for _, row := range rows {
		op, replaces := Update, c.roll[c.index.ordinal(row.ref)]
		switch {
		case replaces == 0 && c.isForgotten(row.values):
			c.tally.forgotten++
			continue
		case replaces == 0:
			op = Insert
		case c.census.see(replaces):
			return errRepeatedInDigest
		}
		if err := c.change(op, row, row.values, replaces); err != nil {
			return err
		}
	}
	return nil
}
