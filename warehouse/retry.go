package warehouse

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/garner/garner/record"
)

// Retry holds stored rejects as their sources gave them, to be loaded again.
type Retry struct {
	// Sources has one for each input that had rejects, oldest first, under its name and with its lines.
	// It is empty if there is nothing to retry. Steps may be put behind them, one for one.
	Sources []record.Source
	// Options is for loading just these sources. The load removes the old rejects, stores those that
	// are still bad, and passes over a record whose key has been written since.
	Options LoadOptions
	// Unparsed counts the rejects that never were records, such as ragged rows. They stay.
	Unparsed int
}

// arrival says when a rejected record first came.
type arrival struct {
	Run int64 `json:"run"`
	// Part is the input's place among those of its load.
	Part int `json:"part,omitempty"`
	// The versions that its input made have a Seq above Before, and up to After.
	Before int64 `json:"before"`
	After  int64 `json:"after"`
}

// replay is a source record as it is stored with its reject.
type replay struct {
	arrival
	Schema record.Schema `json:"schema"`
	Cells  []string      `json:"cells"`
	Kinds  []int         `json:"kinds"`
	// Repeat says that it was rejected for repeating the key of an earlier row.
	Repeat bool `json:"repeat,omitempty"`
	// Shared says that the record was made into other rows too, which have keys of their own.
	Shared bool `json:"shared,omitempty"`
	news
	// changed says that the news is more than what is stored.
	changed bool
}

// newReplay copies a record, without the fields that it does not mention. It gives nil for none.
func newReplay(origin record.Record, readings map[string]record.Reading) *replay {
	if origin.Schema == nil {
		return nil
	}
	r := &replay{Schema: *origin.Schema, Shared: origin.Shared}
	r.Schema.Fields, r.Schema.Readings = nil, readings
	for i, v := range origin.Values {
		if v.Kind != record.Absent || !r.Schema.Documents {
			r.Schema.Fields = append(r.Schema.Fields, origin.Schema.Fields[i])
			r.Cells, r.Kinds = append(r.Cells, v.String()), append(r.Kinds, int(v.Kind))
		}
	}
	return r
}

// identity is the same for a record that came twice, in whatever order of fields.
func (r *replay) identity() string {
	cells := fieldIDs(&r.Schema)
	for i, id := range cells {
		cells[i] = fmt.Sprintf("%q %d %q", id, r.Kinds[i], r.Cells[i])
	}
	slices.Sort(cells)
	return strings.Join(cells, "\n")
}

// arrival says when the records of a stored scan first came.
func (s *scan) arrival(before int64) arrival {
	if input := s.retriedInput(); input != nil {
		return input.arrival
	}
	return arrival{s.run.number, slices.Index(s.load.parts, s.parts[0]), before, s.table.LastSeq}
}

// stampRejects notes when the scan's rejects came. before is the table's LastSeq before the scan stored anything.
func (s *scan) stampRejects(before int64) {
	input := cmp.Or(s.retriedInput(), &retriedInput{arrival: s.arrival(before)})
	for _, r := range s.rejects {
		if r.replay == nil {
			continue
		}
		r.replay.arrival, r.replay.Retries = input.arrival, input.retries
		for _, v := range r.key {
			r.replay.Key = append(r.replay.Key, v.String())
		}
		r.replay.Outdated = r.key != nil && len(input.outdated) > 0 && input.outdated[s.table.saltedHash(r.key)]
	}
}

// storedReject is a reject that can be retried.
type storedReject struct {
	replay
	id, run, line   int64
	source, keyHash string
	raw             []byte
}

// retriedInput is the stored rejects of one input, in the order of their lines.
type retriedInput struct {
	arrival
	source  string
	rejects []*storedReject
	// repeats holds the lines that repeated a key, each with that key's hash.
	repeats map[int64]string
	// outdated holds the hashes of the keys that a later input has had.
	outdated map[string]bool
	retries  []retriedVersions
}

// Retry gives the stored rejects of options.Pipeline in options.Table: those of one run, or all if run is 0.
// A record that was rejected by several runs is given once.
func (w *Warehouse) Retry(ctx context.Context, options LoadOptions, run int64) (*Retry, error) {
	retry := &Retry{}
	var stored []*storedReject
	err := w.read(ctx, func(v *view) error {
		t, err := v.catalog.find(ctx, v, options.Table)
		if err != nil || t == nil {
			return err
		}
		stored, retry.Unparsed, err = readRejects(ctx, v, t, &options.Pipeline, run)
		return err
	})
	if err != nil {
		return nil, err
	}
	// These are a few old records, not the whole of anything, and no position in a source.
	options.Snapshot, options.MaxDelete, options.Inbox, options.Cursor, options.At = false, "", false, nil, time.Time{}
	options.MaxRejects = math.MaxInt
	options.Retried, options.retried = groupRejects(stored, run)
	for _, input := range options.retried {
		open := func(context.Context) (record.Reader, error) { return newReplayer(input.rejects), nil }
		retry.Sources = append(retry.Sources, record.Source{Name: input.source, Open: open})
	}
	retry.Options = options
	return retry, nil
}

// readRejects gives those of one pipeline, or of all if that is nil.
func readRejects(ctx context.Context, s Session, t *table, pipeline *string, run int64) (all []*storedReject, unparsed int, err error) {
	sql := `SELECT "id", "run", "line", "source", "key_hash", "raw", "record" FROM ` + s.Name(rejectsTable.name) +
		` WHERE "table_id" = ?`
	args := ints(t.ID)
	if pipeline != nil {
		sql, args = sql+` AND "pipeline" = ?`, append(args, readable(*pipeline))
	}
	types := []record.Kind{record.Int, record.Int, record.Int, record.Text, record.Text, record.Text, record.Text}
	err = eachRow(ctx, s, sql+` ORDER BY "id"`, types, args, func(row []record.Value) error {
		r := &storedReject{
			id: row[0].Int(), run: row[1].Int(), line: row[2].Int(), source: row[3].String(), keyHash: row[4].String(),
			raw: slices.Clone(row[5].Data),
		}
		if row[6].IsNull() {
			if run == 0 || r.run == run {
				unparsed++
			}
			return nil
		}
		err := json.Unmarshal(row[6].Data, &r.replay)
		if width := len(r.Schema.Fields); err != nil || len(r.Cells) != width || len(r.Kinds) != width {
			return fmt.Errorf("the record of reject %d in %s is damaged", r.id, rejectsTable.name)
		}
		all = append(all, r)
		return nil
	})
	return all, unparsed, err
}

// groupRejects gives the IDs of the rejects to retry, and each of their records in the last input that had it.
func groupRejects(stored []*storedReject, run int64) (ids []int64, inputs []*retriedInput) {
	slices.SortStableFunc(stored, func(a, b *storedReject) int {
		return cmp.Or(a.compare(b.arrival), cmp.Compare(a.source, b.source), cmp.Compare(a.line, b.line))
	})
	sameInput := func(a, b *storedReject) bool { return a.arrival == b.arrival && a.source == b.source }
	identities, last, wanted := make([]string, len(stored)), map[string]*storedReject{}, map[string]bool{}
	for i, r := range stored {
		identities[i] = r.identity()
		last[identities[i]], wanted[identities[i]] = r, wanted[identities[i]] || run == 0 || r.run == run
	}
	var previous *storedReject
	given := map[string]int64{} // the line at which each record was last given
	for i, r := range stored {
		if !wanted[identities[i]] {
			continue
		}
		if ids = append(ids, r.id); !sameInput(r, last[identities[i]]) {
			continue
		}
		if previous == nil || !sameInput(r, previous) {
			inputs = append(inputs, &retriedInput{
				arrival: r.arrival, source: r.source, repeats: map[int64]string{}, outdated: map[string]bool{}, retries: r.Retries,
			})
		}
		input := inputs[len(inputs)-1]
		if r.Outdated {
			input.outdated[r.keyHash] = true
		}
		// One record may have been made into several bad rows.
		if line, twice := given[identities[i]]; twice && line == r.line {
			continue
		}
		if input.rejects, previous, given[identities[i]] = append(input.rejects, r), r, r.line; r.Repeat {
			input.repeats[r.line] = r.keyHash
		}
	}
	return ids, inputs
}

// replayer gives the records of one input, under a schema with the fields of all.
type replayer struct {
	rest   []*storedReject
	schema *record.Schema
	byID   map[string]int
}

func newReplayer(rejects []*storedReject) *replayer {
	r := &replayer{rest: rejects, schema: new(rejects[0].Schema), byID: map[string]int{}}
	r.schema.Fields, r.schema.Readings = nil, map[string]record.Reading{}
	for _, stored := range rejects {
		maps.Copy(r.schema.Readings, stored.Schema.Readings)
		for i, id := range fieldIDs(&stored.Schema) {
			if _, known := r.byID[id]; !known {
				r.byID[id], r.schema.Fields = len(r.schema.Fields), append(r.schema.Fields, stored.Schema.Fields[i])
			}
		}
	}
	return r
}

func (r *replayer) Read(b *record.Batch) error {
	if b.Reset(r.schema); len(r.rest) == 0 {
		return io.EOF
	}
	for ; len(r.rest) > 0 && !b.Full(); r.rest = r.rest[1:] {
		stored := r.rest[0]
		row := b.AddRow(stored.line)
		for i := range row {
			row[i].Kind = record.Absent
		}
		for i, id := range fieldIDs(&stored.Schema) {
			row[r.byID[id]] = b.Keep(min(record.Kind(stored.Kinds[i]), record.Absent), []byte(stored.Cells[i]))
		}
		b.Raw = append(b.Raw, stored.raw)
	}
	return nil
}

func (*replayer) Close() error { return nil }

// retriedInput gives what the scan reads if it is a retry, and otherwise nil.
func (s *scan) retriedInput() *retriedInput {
	if at := slices.Index(s.load.parts, s.parts[0]); at >= 0 && at < len(s.retried) {
		return s.retried[at]
	}
	return nil
}

// lastWrites gives, for each key of a retry, the age of its newest record from before this run.
// It is nil where a row cannot be too old: in any other load, and where rows carry their time.
func (c *comparison) lastWrites(ctx context.Context, keys [][]byte) ([]age, error) {
	if len(c.retried) == 0 || c.plan.timeAt >= 0 || c.plan.keyless() {
		return nil, nil
	}
	histories, err := c.finder.find(ctx, c.table.History, keys)
	input, ages := c.retriedInput(), make([]age, len(keys))
	for i, versions := range histories {
		for _, v := range versions {
			if v.Run != c.run.number {
				ages[i] = max(ages[i], input.ageOf(v.Seq))
			}
		}
	}
	return ages, err
}

// holdBack reports whether a retried row must leave its key as it is: because a later
// input had it, or because its own input had another row for it.
func (c *comparison) holdBack(row incoming, current []version, lastWrite age) (bool, error) {
	input, line := c.retriedInput(), c.index.line(row.ref)
	keyHash := c.table.saltedHash(c.plan.keyOf(nil, row.values))
	repeat := input.repeats[line] == keyHash
	switch {
	case len(current) > 0 && c.agrees(row, current[0]):
		return false, nil
	case lastWrite == fromLater, input.outdated[keyHash]:
	case len(current) == 0, lastWrite == fromEarlier && !repeat, repeat && c.Duplicates == "last":
		return false, nil
	case c.Duplicates == "":
		reason := fmt.Sprintf("the key %s was also in another row of that input, with other values", c.plan.describeKey(row.values))
		return true, c.rejectRepeat(row, reason, repeat)
	}
	c.tally.outdated++
	return true, nil
}
