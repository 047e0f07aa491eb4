package warehouse

import (
	"context"
	"math"
	"slices"

	"github.com/garner/garner/record"
)

// claim locks a table, repairs what others have broken, and adopts the rows that they have added.
func (e *entry) claim(ctx context.Context) error {
	t := e.table
	drifted, err := e.tx.Claim(ctx, t.layout())
	if err != nil {
		return err
	}
	if drifted {
		t.Revision++
		e.notef("%s was rebuilt from %s: a trigger was missing or outdated, or the table was written to directly", t.Current, t.History)
		if err := e.tx.Refresh(ctx, t.layout()); err != nil {
			return err
		}
		if err := e.clearStaleHashes(ctx); err != nil {
			return err
		}
	}
	known := t.LastSeq
	added, err := t.catchUp(ctx, e.tx)
	if err != nil || (!added && !drifted) {
		return err
	}
	if err := e.dropDigest(ctx); err != nil {
		return err
	}
	if !added {
		return t.recount(ctx, e.tx)
	}
	// A row copied from another version would bring a hash that is not its own.
	for _, name := range []string{t.History, t.Current} {
		sql := "UPDATE " + e.tx.Name(name) + ` SET "_hash" = NULL, "_run" = NULL ` +
			`WHERE "_seq" > ? AND ("_hash" IS NOT NULL OR "_run" IS NOT NULL)`
		if _, err := e.tx.Exec(ctx, sql, record.IntValue(known)); err != nil {
			return err
		}
	}
	if t.keyless() {
		return e.rekey(ctx, known)
	}
	return nil
}

// clearStaleHashes keeps the hashes of versions that another client has edited from vouching for them.
func (e *entry) clearStaleHashes(ctx context.Context) error {
	t := e.table
	var coder rowCoder
	first, last := int64(math.MaxInt64), int64(0)
	err := t.eachVersion(ctx, e.tx, t.Current, ` WHERE "_hash" IS NOT NULL`, nil, func(v version) error {
		if coder.hash(&t.shape, v.values) != v.Hash {
			first, last = min(first, v.Seq), max(last, v.Seq)
		}
		return nil
	})
	if err != nil || first > last {
		return err
	}
	t.Foreign = true
	for _, name := range []string{t.History, t.Current} {
		if _, err := e.tx.Exec(ctx, "UPDATE "+e.tx.Name(name)+` SET "_hash" = NULL WHERE "_seq" BETWEEN ? AND ?`, ints(first, last)...); err != nil {
			return err
		}
	}
	return nil
}

// catchUp brings a catalog entry up to date, in memory, with versions that other clients have added.
func (t *table) catchUp(ctx context.Context, s Session) (added bool, err error) {
	known := record.IntValue(t.LastSeq)
	// Without the upper bound PostgreSQL reads the whole table, until it has statistics.
	from := " FROM " + s.Name(t.History) + ` WHERE "_seq" > ? AND "_seq" <= 9223372036854775807`
	types := []record.Kind{record.Int, record.Instant}
	err = eachRow(ctx, s, `SELECT max("_seq"), max("_valid_from")`+from, types, []record.Value{known}, func(row []record.Value) error {
		if added = !row[0].IsNull(); added {
			t.LastSeq, t.Newest = row[0].Int(), max(t.Newest, micros(row[1]))
		}
		return nil
	})
	if err != nil || !added {
		return false, err
	}
	t.Foreign, t.Unordered = true, true
	for i, c := range t.Columns {
		if c.Type != record.Null {
			continue
		}
		filled, err := queryInt(ctx, s, "SELECT count("+quote(c.Name)+")"+from, known)
		if err != nil {
			return false, err
		}
		if filled > 0 {
			t.Columns[i].Type = record.Text
		}
	}
	return true, t.recount(ctx, s)
}

func (t *table) recount(ctx context.Context, s Session) (err error) {
	if t.Rows, err = queryInt(ctx, s, "SELECT count(*) FROM "+s.Name(t.Current)); err != nil {
		return err
	}
	t.Versions, err = queryInt(ctx, s, "SELECT count(*) FROM "+s.Name(t.History))
	return err
}

// rekey gives other clients' rows in a keyless table the identity that a load would have given them.
func (e *entry) rekey(ctx context.Context, known int64) error {
	t := e.table
	type move struct{ from, to int64 }
	var moves []move
	var coder rowCoder
	err := t.eachVersion(ctx, e.tx, t.Current, ` WHERE "_seq" > ? ORDER BY "_seq"`, ints(known), func(v version) error {
		moves = append(moves, move{v.values[t.Key[0]].Int(), coder.identity(&t.shape, v.values)})
		return nil
	})
	if err != nil {
		return err
	}
	keys, err := queryInts(ctx, e.tx, `SELECT "_key" FROM `+e.tx.Name(t.Current), 1)
	if err != nil {
		return err
	}
	slices.Sort(keys)
	next := map[int64]int64{}
	for _, m := range moves {
		if occurrence := m.from - m.to; occurrence >= 0 && occurrence < t.Rows {
			continue
		}
		key, met := next[m.to]
		if !met {
			key = m.to + countRun(keys, m.to)
		}
		next[m.to] = key + 1
		for _, name := range []string{t.History, t.Current} {
			if _, err := e.tx.Exec(ctx, "UPDATE "+e.tx.Name(name)+` SET "_key" = ? WHERE "_key" = ?`, ints(key, m.from)...); err != nil {
				return err
			}
		}
	}
	return nil
}

// countRun gives how many of first, first+1 and so on are in sorted.
func countRun(sorted []int64, first int64) int64 {
	at, _ := slices.BinarySearch(sorted, first)
	count := int64(0)
	for ; at < len(sorted) && sorted[at] == first+count; at++ {
		count++
	}
	return count
}
