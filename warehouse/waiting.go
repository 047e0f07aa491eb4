package warehouse

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/garner/garner/record"
)

// news is what has happened to a table while a reject waited, and what its history does not show.
type news struct {
	// Key is the rejected row's, until a later input has had that key. From then on Outdated is set.
	Key      []string `json:"key,omitempty"`
	Outdated bool     `json:"outdated,omitempty"`
	// Retries holds the versions that were written after the reject, but from records that are no newer.
	Retries []retriedVersions `json:"retries,omitempty"`
}

// retriedVersions is what a retry made of the rejects of one input: the versions with a Seq above Before, and up to After.
type retriedVersions struct {
	Before int64   `json:"before"`
	After  int64   `json:"after"`
	Came   arrival `json:"came"`
}

func (a arrival) compare(b arrival) int {
	return cmp.Or(cmp.Compare(a.Run, b.Run), cmp.Compare(a.After, b.After), cmp.Compare(a.Part, b.Part))
}

// age says where a version's record stands to a retried input. Later ages count for more.
type age int

const (
	fromEarlier age = iota
	fromSameInput
	fromLater
)

func (in *retriedInput) ageOf(seq int64) age {
	for _, r := range in.retries {
		if seq > r.Before && seq <= r.After {
			return fromSameInput + age(r.Came.compare(in.arrival))
		}
	}
	switch {
	case seq > in.After:
		return fromLater
	case seq > in.Before:
		return fromSameInput
	}
	return fromEarlier
}

// waitingRejects gives the table's rejects that can be retried after this load: the stored ones, and its own so far.
func (l *load) waitingRejects(ctx context.Context) ([]*replay, error) {
	if l.waiting == nil {
		stored, _, err := readRejects(ctx, l.tx, l.table, nil, 0)
		if err != nil {
			return nil, err
		}
		l.waiting = map[int64]*replay{}
		for _, r := range stored {
			l.waiting[r.id] = &r.replay
		}
		for _, id := range l.Retried {
			delete(l.waiting, id)
		}
	}
	var all []*replay
	for _, r := range l.waiting {
		all = append(all, r)
	}
	for _, r := range l.rejects {
		if r.replay != nil {
			all = append(all, r.replay)
		}
	}
	return all, nil
}

// tellWaiting gives the waiting rejects the news of a scan that has been stored. before is the table's LastSeq
// before that, and confirmed says that the scan found rows unchanged.
func (s *scan) tellWaiting(ctx context.Context, before int64, confirmed bool) error {
	retried := s.retriedInput() != nil && s.table.LastSeq > before
	if s.plan.keyless() || s.plan.timeAt >= 0 || (!confirmed && !retried) {
		return nil
	}
	waiting, err := s.waitingRejects(ctx)
	if err != nil {
		return err
	}
	came := s.arrival(before)
	var older []*replay
	for _, r := range waiting {
		switch {
		case r.compare(came) < 0:
			if confirmed && r.Key != nil {
				older = append(older, r)
			}
		case retried:
			r.Retries, r.changed = append(slices.Clip(r.Retries), retriedVersions{before, s.table.LastSeq, came}), true
		}
	}
	return s.outdate(ctx, older)
}

// outdate marks the rejects whose key the scan's input has.
func (s *scan) outdate(ctx context.Context, rejects []*replay) error {
	byKey := map[string][]*replay{}
	var keys [][]byte
	for _, r := range rejects {
		values, err := s.table.parseKey(r.Key)
		if err != nil {
			continue // no row can have it
		}
		key := appendKey(nil, values, firstPositions(len(values)))
		if byKey[string(key)] == nil {
			keys = append(keys, key)
		}
		byKey[string(key)] = append(byKey[string(key)], r)
	}
	rows := finder{session: s.tx, table: s.table}
	for window := range slices.Chunk(keys, windowSize(&s.plan.shape)) {
		// A record that the digest knew was never parsed, so only the census has seen it.
		var current [][]version
		if s.skipping {
			var err error
			if current, err = rows.find(ctx, s.table.Current, window); err != nil {
				return err
			}
		}
		for i, key := range window {
			if s.index.contains(key) || (s.skipping && len(current[i]) > 0 && s.census.see(current[i][0].Seq)) {
				for _, r := range byKey[string(key)] {
					r.Key, r.Outdated, r.changed = nil, true, true
				}
			}
		}
	}
	return nil
}

// saveNews stores what the load has told the stored rejects.
func (l *load) saveNews(ctx context.Context) error {
	for id, r := range l.waiting {
		if !r.changed {
			continue
		}
		text, _ := json.Marshal(r) // it holds nothing that JSON cannot
		sql := `UPDATE ` + l.tx.Name(rejectsTable.name) + ` SET "record" = ? WHERE "id" = ?`
		if _, err := l.tx.Exec(ctx, sql, readable(string(text)), record.IntValue(id)); err != nil {
			return err
		}
	}
	return nil
}
