package warehouse

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/garner/garner/record"
)

// incoming is a row read back from the spool.
type incoming struct {
	ref
	key []byte
	// values is Absent where the stored value is to be kept.
	values []record.Value
	// source holds the raw and the source record, if they were spooled.
	source []byte
	// time is set by findTimelines.
	time int64
}

// rowReader reads rows back from a scan's spool. They stay valid until reset.
type rowReader struct {
	*scan
	room  []byte
	cells record.Batch
	// span is what was last read of the spool, from spanAt on.
	span   []byte
	spanAt int64
}

func (r *rowReader) reset() {
	r.room, r.span = r.room[:0], nil
	r.cells.Reset(nil)
}

func (b *block) spoolRange(row uint32) (start, end int) {
	if row > 0 {
		start = int(b.notes[row-1].spoolEnd)
	}
	return start, int(b.notes[row].spoolEnd)
}

func (r *rowReader) readBack(at ref) (incoming, error) { return r.readNext([]ref{at}) }

// readNext gives the first of refs, and reads those that lie close behind it in the same call.
func (r *rowReader) readNext(refs []ref) (_ incoming, err error) {
	const near = 8
	b := r.index.blocks[refs[0].block]
	start, end := b.spoolRange(refs[0].row)
	at := b.spoolAt + int64(start)
	if at < r.spanAt || b.spoolAt+int64(end) > r.spanAt+int64(len(r.span)) {
		last := refs[0]
		for _, next := range refs[1:] {
			if next.block != last.block || next.row-last.row > near {
				break
			}
			last = next
		}
		_, spanEnd := b.spoolRange(last.row)
		if r.span, err = r.spool.read(at, spanEnd-start, &r.room); err != nil {
			return incoming{}, err
		}
		r.spanAt = at
	}
	return r.decode(refs[0], r.span[at-r.spanAt:][:end-start], r.keepsAbsent(b.part.schema)), nil
}

// decode reads what worker.spoolRow wrote.
func (r *rowReader) decode(at ref, data []byte, keep bool) incoming {
	columns, start := r.plan.Columns, len(r.cells.Values)
	r.cells.Values = append(r.cells.Values, make([]record.Value, len(columns))...)
	row := incoming{ref: at, key: r.index.key(at), values: slices.Clip(r.cells.Values[start:])}
	for i := 0; keep && i < len(columns); i++ {
		row.values[i].Kind = record.Absent
	}
	cells, data := cutSized(data)
	decodeRow(row.values, columns, cells)
	null, data := cutUvarint(data)
	for ; null > 0; null, data = cutUvarint(data) {
		row.values[null-1] = record.Value{}
	}
	if row.source = data; r.plan.keyless() {
		row.values[r.plan.Key[0]] = takeInt(&r.cells, intKey(row.key))
	}
	return row
}

// settleRepeats leaves in the sorted index one row for each key, or for each key and time.
func (s *scan) settleRepeats() error {
	refs := s.index.refs
	kept := refs[:0]
	reader := &rowReader{scan: s}
	for len(refs) > 0 {
		count := 1
		for count < len(refs) && s.index.sameKey(refs[0], refs[count]) {
			count++
		}
		group := refs[:count]
		if refs = refs[count:]; count > 1 {
			var err error
			if group, err = s.settleGroup(group, reader); err != nil {
				return err
			}
		}
		kept = append(kept, group...)
	}
	s.index.refs = kept
	return nil
}

// settleGroup gives those that count among rows with one key, which are in input order.
func (s *scan) settleGroup(group []ref, reader *rowReader) ([]ref, error) {
	if s.bulk != nil {
		return nil, errRepeatedInBulk
	}
	for _, r := range group {
		s.index.note(r).raw = rawUnknown // only parsing them all can tell how they relate
	}
	if s.plan.keyless() {
		first := intKey(s.index.key(group[0]))
		for i, r := range group {
			group[i] = s.index.setIntKey(r, first+int64(i))
		}
		return group, nil
	}
	if s.separateSpellings(group) {
		return nil, errAgain
	}
	if s.Events != nil {
		return group, nil // all count, and findTimelines puts them in order
	}
	moments, err := s.splitByTime(group, reader)
	if err != nil {
		return nil, err
	}
	kept := make([]ref, len(moments))
	for i, rivals := range moments {
		if kept[i], err = s.chooseRival(rivals, reader); err != nil {
			return nil, err
		}
	}
	return kept, nil
}

// separateSpellings makes key columns text if that keeps apart what was typed differently, as 12 and 12.0.
func (s *scan) separateSpellings(group []ref) (changed bool) {
	differ := false
	for i, r := range group[1:] {
		differ = differ || (s.partOf(r) == s.partOf(group[i]) && s.index.note(r).spelling != s.index.note(group[i]).spelling)
	}
	if !differ {
		return false
	}
	for _, at := range s.respelled {
		if c := s.plan.Columns[at]; !c.Fixed && c.Type != record.Text && at != s.plan.timeAt {
			s.textColumns[c.Name], changed = "keys that are written differently would become equal", true
		}
	}
	if changed {
		s.plan = nil
	}
	return changed
}

func (s *scan) partOf(r ref) *part { return s.index.blocks[r.block].part }

// splitByTime gives the rows of each moment, earliest first. Without a time column there is one.
func (s *scan) splitByTime(group []ref, reader *rowReader) ([][]ref, error) {
	if s.plan.timeAt < 0 {
		return [][]ref{group}, nil
	}
	times := make(map[uint64]int64, len(group))
	for _, r := range group {
		reader.reset()
		row, err := reader.readBack(r)
		if err != nil {
			return nil, err
		}
		times[r.position()] = micros(row.values[s.plan.timeAt])
	}
	slices.SortStableFunc(group, func(a, b ref) int { return cmp.Compare(times[a.position()], times[b.position()]) })
	var moments [][]ref
	start := 0
	for i := 1; i <= len(group); i++ {
		if i == len(group) || times[group[i].position()] != times[group[start].position()] {
			moments, start = append(moments, group[start:i]), i
		}
	}
	return moments, nil
}

// chooseRival gives the one that counts among rows that claim the same key at the same time.
func (s *scan) chooseRival(rivals []ref, reader *rowReader) (ref, error) {
	chosen := rivals[0]
	for _, r := range rivals[1:] {
		switch {
		case s.index.note(r).hash == s.index.note(chosen).hash:
			s.tally.collapsed++
			if s.partOf(r) != s.partOf(chosen) {
				chosen = r
			}
		case s.Duplicates == "last" || s.partOf(r) != s.partOf(chosen):
			s.tally.superseded++
			chosen = r
		case s.Duplicates == "first":
			s.tally.superseded++
		case s.Supersedes != nil && s.Supersedes(s.index.line(r), s.index.line(chosen)):
			s.tally.superseded++
			chosen = r
		default:
			if err := s.rejectRival(r, chosen, reader); err != nil {
				return chosen, err
			}
		}
	}
	return chosen, nil
}

func (s *scan) rejectRival(r, first ref, reader *rowReader) error {
	reader.reset()
	row, err := reader.readBack(r)
	if err != nil {
		return err
	}
	p := s.partOf(r)
	same := ""
	if s.plan.timeAt >= 0 {
		same = "the same time and "
	}
	return s.rejectRepeat(row, fmt.Sprintf("the key %s is also on %s %d, with %sother values",
		s.plan.describeKey(row.values), cmp.Or(p.schema.Unit, "line"), s.index.line(first), same), true)
}

// rejectRepeat rejects a row whose key another has. later says that the other is known to have come first.
func (s *scan) rejectRepeat(row incoming, reason string, later bool) error {
	b := s.index.blocks[row.block]
	bad := reject{fault: record.Error{
		Source: b.part.source.Name, Unit: b.part.schema.Unit, Line: s.index.line(row.ref), Reason: reason,
		Hint: "--duplicates last or --duplicates first says which counts",
	}}
	if len(row.source) > 0 {
		raw, cells := cutSized(row.source)
		origin := record.Record{Schema: b.origin, Shared: cells[0] == 1}
		for cells = cells[1:]; len(cells) > 0; {
			v := record.Value{Kind: record.Kind(cells[0])}
			v.Data, cells = cutSized(cells[1:])
			origin.Values = append(origin.Values, v)
		}
		if bad.raw, bad.replay = slices.Clone(raw), newReplay(origin, b.readings); bad.replay != nil {
			bad.replay.Repeat = later
		}
	}
	for _, v := range s.plan.keyOf(nil, row.values) {
		bad.key = append(bad.key, v.Clone())
	}
	return s.reject(bad)
}
