package warehouse

import (
	"context"
	"fmt"
	"slices"

	"github.com/garner/garner/record"
)

// defaultDeletes is how many keys a snapshot may delete however few the table has.
const defaultDeletes = 10

// deleteAbsent logs a delete for each of this pipeline's keys that the input did not have.
func (c *comparison) deleteAbsent(ctx context.Context) error {
	if spared, err := c.spareRejected(ctx); err != nil || !spared {
		return err
	}
	t := c.table
	runs := `SELECT "run" FROM ` + c.tx.Name(runsTable.name) + ` WHERE "table_id" = ? AND "pipeline"`
	args := []record.Value{record.IntValue(t.ID), readable(c.pipeline)}
	others, err := queryIntsBy(ctx, c.tx, runs+` <> ? ORDER BY "run"`, 1, args)
	if err != nil {
		return err
	}
	deleted := int64(0)
	err = c.eachUnseen(ctx, func(v version) error {
		if _, theirs := slices.BinarySearch(others, v.Run); theirs || v.Run == 0 {
			return nil
		}
		deleted++
		c.patch = append(c.patch, digestEntry{v.Seq, rawGone})
		if at := t.position(givenColumn); at >= 0 {
			v.values[at] = record.Value{}
		}
		_, err := c.out.change(Delete, v.values, v.Seq)
		return err
	})
	if err != nil || deleted == 0 {
		return err
	}
	owned := t.Rows
	if len(others) > 0 || t.Foreign {
		sql := "SELECT count(*) FROM " + c.tx.Name(t.Current) + ` WHERE "_run" IN (` + runs + " = ?)"
		if owned, err = queryInt(ctx, c.tx, sql, args...); err != nil {
			return err
		}
	}
	return c.brake(deleted, owned)
}

func (c *comparison) brake(deleted, owned int64) error {
	limit := c.deleteLimit
	if c.MaxDelete == "" {
		limit = max(float64(owned)/2, defaultDeletes)
	} else if c.deleteShare {
		limit = limit * float64(owned) / 100
	}
	doubt := ""
	if c.Doubt != nil && c.MaxDelete == "" {
		if doubt = c.Doubt(); doubt != "" {
			limit, doubt = 0, ", and the input may not be whole ("+doubt+")"
		}
	}
	if float64(deleted) <= limit {
		return nil
	}
	return &record.Error{
		Source: c.parts[0].source.Name,
		Reason: fmt.Sprintf("as a snapshot it would delete %d of the %s in %s%s", deleted, plural(owned, "row"), c.table.Name, doubt),
		Hint:   fmt.Sprintf("if the input is really whole, --max-delete %d allows that", deleted),
	}
}

// spareRejected counts the keys of rejected rows as seen, and reports whether all could be read.
func (c *comparison) spareRejected(ctx context.Context) (bool, error) {
	positions := firstPositions(len(c.table.Key))
	distinct := map[string]bool{}
	var keys [][]byte
	for _, r := range c.rejects {
		if r.key == nil {
			c.notef("nothing was deleted, as a rejected row has no readable key")
			return false, nil
		}
		respelled := make([]record.Value, len(r.key))
		for i, at := range c.table.Key {
			respelled[i] = c.table.Columns[at].respell(r.key[i], &c.scratch)
		}
		for _, key := range [][]byte{appendKey(nil, r.key, positions), appendKey(nil, respelled, positions)} {
			if !distinct[string(key)] {
				distinct[string(key)], keys = true, append(keys, key)
			}
		}
	}
	for window := range slices.Chunk(keys, windowSize(&c.table.shape)) {
		found, err := c.finder.find(ctx, c.table.Current, window)
		if err != nil {
			return false, err
		}
		for _, v := range slices.Concat(found...) {
			// A skipped record with the same key would make the reject a duplicate, which is no worse.
			c.census.see(v.Seq)
		}
	}
	return true, nil
}

// eachUnseen visits the current rows that the input did not have.
func (c *comparison) eachUnseen(ctx context.Context, visit func(version) error) error {
	t := c.table
	var wanted record.Batch
	schema := schemaOf([]ColumnType{{SeqColumn, record.Int}})
	for window := range slices.Chunk(c.census.unseen(), windowRows) {
		wanted.Reset(schema)
		for i, seq := range window {
			wanted.AddRow(int64(i + 1))[0] = takeInt(&wanted, seq)
		}
		reader, err := c.tx.Find(ctx, t.layout(), t.Current, []string{SeqColumn}, &wanted)
		if err != nil {
			return err
		}
		if err := record.EachRow(reader, func(row []record.Value) error { return visit(versionOf(row)) }); err != nil {
			return err
		}
	}
	return nil
}
