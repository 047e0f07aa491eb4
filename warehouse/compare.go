package warehouse

import (
	"bytes"
	"context"
	"slices"

	"github.com/garner/garner/record"
)

// comparison is the one place that decides whether a row has changed. The census and the digest
// only spare it rows that certainly have not, and hashes spare it the stored values.
type comparison struct {
	*scan
	out    *appender
	reader rowReader
	finder finder
	// patch is what the digest must learn.
	patch     []digestEntry
	unchanged int64
	// roll is what callRoll gave, if it was worth calling.
	roll      []standing
	merged    []record.Value
	scratch   record.Batch
	forgotten map[string]bool
	// respelledKeys holds the stored keys that have been claimed under another spelling.
	respelledKeys map[string]bool
	// origins is what the table of origins must learn.
	origins    []byte
	statements []statement
}

// compare applies the scan's rows to a table that has the plan's shape. It writes nothing until all is decided.
func (s *scan) compare(ctx context.Context) error {
	// Counts go to a copy, as the try may yet start over.
	tentative := *s.entry
	c := &comparison{
		scan: s, out: tentative.newAppender(), reader: rowReader{scan: s}, finder: finder{session: s.tx, table: s.table},
		unchanged: s.skipped, respelledKeys: map[string]bool{},
	}
	defer c.out.close()
	if s.Events != nil && s.Events.Room != nil {
		defer s.Events.Room.lend(c)()
	}
	if err := c.decide(ctx); err != nil {
		return err
	}
	if err := c.out.write(ctx, s.progress("writing")); err != nil {
		return err
	}
	s.Inserted, s.Updated, s.Deleted, s.Unchanged = tentative.Inserted, tentative.Updated, tentative.Deleted, tentative.Unchanged+c.unchanged
	s.table.Unordered = s.table.Unordered || s.plan.timeAt >= 0
	if err := s.run.saveOrigins(ctx, s.table, c.origins); err != nil {
		return err
	}
	return s.saveDigest(ctx, c.patch)
}

func (c *comparison) decide(ctx context.Context) (err error) {
	fingerprints := c.fingerprints()
	if c.forgotten, err = c.table.forgottenKeys(ctx, c.tx); err != nil {
		return err
	}
	pending, err := c.pending(ctx, fingerprints)
	if err != nil {
		return err
	}
	c.patch = make([]digestEntry, 0, 2*len(pending))
	progress, total := c.progress("comparing"), int64(len(pending))
	for len(pending) > 0 {
		progress(total-int64(len(pending)), total)
		rows, err := c.readWindow(pending)
		if err != nil {
			return err
		}
		pending = pending[len(rows):]
		if err := c.decideWindow(ctx, rows); err != nil {
			return err
		}
	}
	if c.Snapshot {
		err = c.deleteAbsent(ctx)
	} else if c.plan.keyless() && !c.Append {
		err = c.checkOverlap(ctx, fingerprints)
	}
	if err == nil {
		c.rememberInput(fingerprints)
	}
	return err
}

// pending gives the rows that have to be looked up.
func (c *comparison) pending(ctx context.Context, fingerprints []string) ([]ref, error) {
	refs := c.index.refs
	// Past this share, one pass over the table costs less than looking each row up.
	many := func() bool { return int64(len(refs)) > c.table.Rows/8 && c.plan.timeAt < 0 && c.table.Rows > 0 }
	// Where the digest has known many records, the others are not just spelled otherwise, and a census would know few.
	changed := c.skipped > c.parsed/8 && c.hashesDecide()
	if (c.Snapshot && c.census == nil) || (many() && !changed && (c.census == nil || c.census.probes == nil)) {
		if err := c.takeCensus(ctx); err != nil {
			return nil, err
		}
	}
	var err error
	if c.Append {
		refs, err = c.renumberAppended(ctx, fingerprints)
	} else if c.census != nil && c.census.probes != nil && c.plan.timeAt < 0 && c.plan.deleteAt < 0 {
		refs, err = c.unknownToCensus()
	}
	if err == nil && many() && c.hashesDecide() {
		c.roll, err = c.callRoll(ctx)
	}
	if c.plan.keyless() {
		refs = slices.SortedFunc(slices.Values(refs), inputOrder) // the only order that such rows have
	} else if c.gathered() {
		refs = c.inPartOrder(refs)
	}
	return refs, err
}

// unknownToCensus counts the rows whose hash the table has, and gives the others.
func (c *comparison) unknownToCensus() ([]ref, error) {
	known, keyless := newHashIndex(c.census.probes).cursor(), c.plan.keyless()
	// The rows are taken in input order, which is mostly the census's, and that of their notes in memory.
	open := make([]bool, c.parsed+1)
	for _, r := range c.index.refs {
		open[c.index.ordinal(r)] = true
	}
	left := len(c.index.refs)
	for _, b := range c.index.blocks {
		for row := range b.notes {
			probe := b.notes[row].hash
			if keyless {
				probe = intKey(b.key(uint32(row)))
			}
			if !open[b.firstSeq+int64(row)] {
				continue
			}
			at := known.find(uint64(probe))
			if at < 0 {
				continue
			}
			if c.census.seen[at].Swap(true) {
				return nil, errRepeatedInDigest
			}
			c.census.raws[at], c.census.rehashed, open[b.firstSeq+int64(row)] = b.notes[row].raw, true, false
			c.unchanged++
			left--
		}
	}
	rest := make([]ref, 0, left)
	for _, r := range c.index.refs {
		if open[c.index.ordinal(r)] {
			rest = append(rest, r)
		}
	}
	return rest, nil
}

// readWindow reads back the first rows of refs, never parting those with one key.
func (c *comparison) readWindow(refs []ref) ([]incoming, error) {
	c.reader.reset()
	size := windowSize(&c.plan.shape)
	rows := make([]incoming, 0, min(size, len(refs)))
	c.reader.cells.Values = slices.Grow(c.reader.cells.Values, cap(rows)*len(c.plan.Columns))
	for i, r := range refs {
		if (i >= size || len(c.reader.room) >= windowBytes) && !c.index.sameKey(r, refs[i-1]) {
			break
		}
		row, err := c.reader.readNext(refs[i:])
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (c *comparison) decideWindow(ctx context.Context, rows []incoming) error {
	if c.hashesDecide() && statesAll(rows) {
		return c.decideByHash(ctx, rows)
	}
	if err := c.respellKeys(ctx, rows); err != nil {
		return err
	}
	// Only with a time column can a key have several rows.
	var groups [][]incoming
	var keys [][]byte
	for start, end := 0, 1; start < len(rows); end++ {
		if end == len(rows) || !bytes.Equal(rows[end].key, rows[start].key) {
			groups, keys, start = append(groups, rows[start:end]), append(keys, rows[start].key), end
		}
	}
	lastWrites, err := c.lastWrites(ctx, keys)
	if err != nil {
		return err
	}
	found, err := c.finder.find(ctx, c.table.Current, keys)
	decide := c.decideRow
	if c.plan.timeAt >= 0 && err == nil {
		decide, err = c.decideTimeline, c.findTimelines(ctx, groups, keys, found)
	}
	if err != nil {
		return err
	}
	for i, group := range groups {
		forgotten := len(found[i]) == 0 && c.isForgotten(group[0].values)
		if c.trace(group, forgotten); forgotten {
			c.tally.forgotten += int64(len(group))
			continue
		}
		for _, v := range found[i] {
			if c.census.see(v.Seq) {
				return errRepeatedInDigest
			}
		}
		c.scratch.Reset(nil)
		if lastWrites != nil {
			if held, err := c.holdBack(group[0], found[i], lastWrites[i]); err != nil {
				return err
			} else if held {
				continue
			}
		}
		if err := decide(group, found[i]); err != nil {
			return err
		}
	}
	return nil
}

// decideRow compares a key's one row with its current version, if it has one.
func (c *comparison) decideRow(rows []incoming, current []version) error {
	row := rows[0]
	var stored version
	if len(current) > 0 {
		stored = current[0]
	}
	op, values := Update, stored.values
	switch deletes := c.deletes(row); {
	case deletes && stored.values == nil:
		c.unchanged++
		return nil
	case deletes:
		op = Delete
	case stored.values == nil:
		op, values = Insert, c.overlay(row, nil)
	case c.plan.keyless() || c.agrees(row, stored):
		c.confirm(row, stored.Seq)
		return nil
	default:
		values = c.overlay(row, stored.values)
	}
	return c.change(op, row, values, stored.Seq)
}

// confirm counts a row that agrees with a version, and tells the digest.
func (c *comparison) confirm(row incoming, seq int64) {
	c.unchanged++
	c.patch = append(c.patch, digestEntry{seq, c.index.note(row.ref).raw})
}

// change logs the version that a row makes, and tells the digest.
func (c *comparison) change(op Op, row incoming, values []record.Value, replaces int64) error {
	seq, err := c.out.change(op, values, replaces)
	if op != Insert {
		c.patch = append(c.patch, digestEntry{replaces, rawGone})
	}
	if op != Delete {
		c.patch = append(c.patch, digestEntry{seq, c.index.note(row.ref).raw})
	}
	return err
}

func (c *comparison) deletes(row incoming) bool {
	return c.plan.deleteAt >= 0 && string(row.values[c.plan.deleteAt].Data) == c.deleteValue
}

// agrees reports whether all that a row states is what a stored version has.
func (c *comparison) agrees(row incoming, stored version) bool {
	for i, v := range row.values {
		column, was := &c.plan.Columns[i], stored.values[i]
		switch {
		case column.own() || c.keeps(row, i, was):
		case v.IsNull() != was.IsNull():
			return false
		case bytes.Equal(v.Data, was.Data):
		// The 2.50 that was stored as 2.5 has not changed just because its column has since turned to text.
		case stored.Seq > column.WasUntil || !bytes.Equal(column.respell(v, &c.scratch).Data, was.Data):
			return false
		}
	}
	return true
}

// keeps reports whether a row leaves a stored value as it is: by not mentioning it, or by giving
// null for empty text in a format that has only one spelling for both.
func (c *comparison) keeps(row incoming, at int, was record.Value) bool {
	kind := row.values[at].Kind
	return kind == record.Absent ||
		(kind == record.Null && was.Kind == record.Text && len(was.Data) == 0 && !c.partOf(row.ref).schema.EmptyText)
}

// overlay gives a row with the values that it keeps from base, which may be nil. It is valid until the next call.
func (c *comparison) overlay(row incoming, base []record.Value) []record.Value {
	c.merged = append(c.merged[:0], row.values...)
	for i := range c.merged {
		var was record.Value
		if base != nil {
			was = base[i]
		}
		if c.keeps(row, i, was) {
			c.merged[i] = was
		}
	}
	return c.merged
}

// respellKeys lets 12.0 find the key that was stored as 12 before its column turned to text,
// unless either the input or the table has both spellings.
func (c *comparison) respellKeys(ctx context.Context, rows []incoming) error {
	t := c.table
	if !slices.ContainsFunc(t.Key, func(at int) bool { return t.Columns[at].Was != record.Null }) {
		return nil
	}
	var keys [][]byte // as typed and as respelled, in pairs
	var candidates []incoming
	for _, row := range rows {
		respelled := incoming{key: row.key, values: slices.Clone(row.values)}
		for _, at := range t.Key {
			respelled.values[at] = t.Columns[at].respell(row.values[at], &c.reader.cells)
		}
		key := appendKey(nil, respelled.values, t.Key)
		if !c.index.contains(key) && !c.respelledKeys[string(key)] {
			c.respelledKeys[string(key)] = true
			keys, candidates = append(keys, row.key, key), append(candidates, respelled)
		}
	}
	found, err := c.finder.find(ctx, t.History, keys)
	if err != nil {
		return err
	}
	chosen := map[string]int{}
	for i := range candidates {
		if len(found[2*i]) == 0 && slices.ContainsFunc(found[2*i+1], t.predatesText) {
			chosen[string(keys[2*i])] = i
		}
	}
	for i, row := range rows {
		if n, ok := chosen[string(row.key)]; ok {
			rows[i].key, c.index.note(row.ref).raw = keys[2*n+1], rawUnknown
			for _, at := range t.Key {
				row.values[at] = candidates[n].values[at]
			}
		}
	}
	return nil
}

// predatesText reports whether a version was stored before a column of the key turned to text.
func (t *table) predatesText(v version) bool {
	return slices.ContainsFunc(t.Key, func(at int) bool { return v.Seq <= t.Columns[at].WasUntil })
}
