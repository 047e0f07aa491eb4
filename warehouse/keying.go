package warehouse

import (
	"context"
	"fmt"
	"slices"

	"github.com/garner/garner/record"
)

// keying is what changes in the history of a keyless table when it is given a key: where one run
// deleted a row and added another with the same key, that was an update.
type keying struct {
	// dropped and updates hold the Seq of those deletes and of those inserts.
	dropped, updates map[int64]bool

	// rows counts the current rows of each new key, as the history is replayed.
	rows map[string]int
	// touched holds what the run that is being replayed has done to each key.
	touched map[string]*keyChange
	run     int64
}

type keyChange struct {
	described        string
	existed          bool
	inserts, deletes []int64
}

// planKeying replays the history, and fails unless the new key was filled and unique after every run.
func (l *load) planKeying(ctx context.Context, r *rewriter) (*keying, error) {
	t := l.table
	k := &keying{dropped: map[int64]bool{}, updates: map[int64]bool{}, rows: map[string]int{}, touched: map[string]*keyChange{}}
	err := t.eachVersion(ctx, l.tx, t.History, ` ORDER BY "_seq"`, nil, func(v version) error {
		if v.Run != k.run {
			if err := k.endRun(); err != nil {
				return err
			}
			k.run = v.Run
		}
		if err := r.convert(&v); err != nil {
			return err
		}
		if at := slices.IndexFunc(r.to.Key, func(at int) bool { return len(v.values[at].Data) == 0 }); at >= 0 {
			return fmt.Errorf("a stored row has an empty %s", r.to.Columns[r.to.Key[at]].Name)
		}
		k.replay(r.to, v)
		return nil
	})
	if err == nil {
		err = k.endRun()
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot take this key: %w; choose another, or load into a new table with --table", t.Name, err)
	}
	return k, nil
}

func (k *keying) replay(to *shape, v version) {
	key := string(appendKey(nil, v.values, to.Key))
	change := k.touched[key]
	if change == nil {
		change = &keyChange{existed: k.rows[key] > 0}
		k.touched[key] = change
	}
	if v.Op == Delete {
		k.rows[key]--
		change.deletes = append(change.deletes, v.Seq)
		return
	}
	if k.rows[key]++; k.rows[key] > 1 {
		change.described = to.describeKey(v.values)
	}
	change.inserts = append(change.inserts, v.Seq)
}

func (k *keying) endRun() error {
	var repeated []string
	for key, change := range k.touched {
		switch {
		case k.rows[key] > 1:
			repeated = append(repeated, change.described)
		case k.rows[key] == 1 && len(change.deletes) > 0:
			for _, seq := range change.deletes {
				k.dropped[seq] = true
			}
			k.updates[change.inserts[len(change.inserts)-1]] = change.existed
		}
	}
	clear(k.touched)
	if len(repeated) > 0 {
		return fmt.Errorf("after run %d several rows had %s", k.run, slices.Min(repeated))
	}
	return nil
}

// apply changes a converted version, whose KeyColumn is at keyAt, and reports whether it stays.
func (k *keying) apply(v *version, keyAt int) bool {
	if v.values[keyAt] = (record.Value{}); k.updates[v.Seq] {
		v.Op = Update
	}
	return !k.dropped[v.Seq]
}
