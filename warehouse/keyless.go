package warehouse

import (
	"context"
	"fmt"
	"slices"

	"github.com/garner/garner/record"
)

// fingerprints gives the names by which a keyless input is remembered: one from its rows, whatever
// their order and spelling, and one from its raw records, which is all there is of skipped ones.
func (s *scan) fingerprints() []string {
	if !s.plan.keyless() {
		return nil
	}
	var names []string
	if s.skipped == 0 {
		var sum int64
		for _, r := range s.index.refs {
			sum += int64(r.prefix)
		}
		names = append(names, fmt.Sprintf("rows:%x", uint64(sum)))
	}
	if s.signature != "" {
		names = append(names, fmt.Sprintf("raw:%x", s.rawSum))
	}
	return names
}

func (s *scan) rememberInput(fingerprints []string) {
	for _, name := range fingerprints {
		s.cursors = append(s.cursors, cursor{kind: inputCursor, name: name, position: s.parts[0].source.Name})
	}
}

// loadedFrom gives the sources under whose names the table has taken this input before.
func (s *scan) loadedFrom(ctx context.Context, fingerprints []string) (sources []string, err error) {
	for _, c := range s.cursors {
		if c.kind == inputCursor && slices.Contains(fingerprints, c.name) {
			sources = append(sources, c.position)
		}
	}
	for _, name := range fingerprints {
		err := eachCursor(ctx, s.tx, s.table, inputCursor, `"name" = ?`, []record.Value{record.TextValue(name)}, func(c cursor) {
			sources = append(sources, c.position)
		})
		if err != nil {
			return nil, err
		}
	}
	return sources, nil
}

// checkOverlap refuses an input that repeats only some stored rows: it may correct the others, or add to them.
func (c *comparison) checkOverlap(ctx context.Context, fingerprints []string) error {
	if c.unchanged == 0 || c.unchanged >= c.table.Rows {
		return nil
	}
	if sources, err := c.loadedFrom(ctx, fingerprints); err != nil || len(sources) > 0 {
		return err
	}
	// No file is expected to hold what forms have added.
	if submitted, err := c.submittedRows(ctx); err != nil || c.unchanged >= c.table.Rows-submitted {
		return err
	}
	if c.skipped > 0 {
		return errRepeatedInDigest // parsed, its rows may yet prove to be an earlier input's
	}
	return &record.Error{
		Source: c.parts[0].source.Name,
		Reason: fmt.Sprintf("it holds %d of the %s in %s, and with no key there is no telling whether it corrects the others or adds to them",
			c.unchanged, plural(c.table.Rows, "row"), c.table.Name),
		Hint: "give --key if columns identify a row, --snapshot if it replaces the table, or --append if all its rows are new",
	}
}

// renumberAppended makes every row a further occurrence of its content, and gives those to add.
// The same rows from the same source are the one exception: they are that load again.
func (c *comparison) renumberAppended(ctx context.Context, fingerprints []string) ([]ref, error) {
	refs, name := c.index.refs, c.parts[0].source.Name
	if c.parts[0].source.Version != nil && len(refs) > 0 {
		sources, err := c.loadedFrom(ctx, fingerprints)
		if err != nil {
			return nil, err
		}
		if slices.Contains(sources, readable(name).String()) {
			c.notef("nothing was appended: %s has been loaded with these very rows before", name)
			c.unchanged += int64(len(refs))
			return nil, nil
		}
	}
	if c.census == nil {
		if clash, err := c.anyStored(ctx, refs); err != nil || !clash {
			return refs, err
		}
		if err := c.takeCensus(ctx); err != nil {
			return nil, err
		}
	}
	stored := newHashIndex(c.census.probes).cursor()
	previous := int64(0)
	for i, r := range refs {
		key := intKey(c.index.key(r))
		if i > 0 {
			key = max(key, previous+1)
		}
		for stored.find(uint64(key)) >= 0 {
			key++
		}
		if previous = key; key != intKey(c.index.key(r)) {
			refs[i], c.index.note(r).raw = c.index.setIntKey(r, key), rawUnknown
		}
	}
	return refs, nil
}

func (c *comparison) anyStored(ctx context.Context, refs []ref) (bool, error) {
	for window := range slices.Chunk(refs, windowSize(&c.table.shape)) {
		found, err := c.finder.find(ctx, c.table.Current, c.index.keys(window))
		if err != nil || len(slices.Concat(found...)) > 0 {
			return true, err
		}
	}
	return false, nil
}
