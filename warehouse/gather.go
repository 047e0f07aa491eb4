package warehouse

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/garner/garner/record"
)

// The files of an inbox are applied in turn. Those in which no key comes twice and no row is bad cannot affect
// each other, so a run of them is applied as one input, and pays once for a bulk, lookups and round trips.

// gatherRows is how many rows such a run may have, as it keeps all their keys in memory.
const gatherRows = 1 << 20

// errApart ends a try at gathered parts that do affect each other.
var errApart = fmt.Errorf("%w, a part at a time", errAgain)

// survey reads several inputs once for their types, so that each is read as all of them require.
// It gives them in the groups in which they are applied.
func (l *load) survey(ctx context.Context) ([][]*part, error) {
	g := gatherer{keys: map[uint64]struct{}{}}
	for _, p := range l.parts {
		var s *scan
		err := record.Reread(func() error {
			l.plan = nil
			s = &scan{load: l, parts: []*part{p}, surveying: true, gathering: l.Inbox && !l.Snapshot && l.Events == nil}
			return s.read(ctx)
		})
		if err != nil {
			return nil, err
		}
		g.add(p, s.keyHashes, s.gathering && s.plan.gatherable())
	}
	if l.plan = nil; l.Snapshot {
		return [][]*part{l.parts}, nil
	}
	return g.groups, nil
}

// gatherable reports whether what a row does depends on nothing but the stored rows with its own key.
func (p *plan) gatherable() bool {
	return !p.keyless() && !slices.ContainsFunc(p.Key, func(at int) bool { return p.Columns[at].Was != record.Null })
}

// gatherer groups parts by hashes of their keys. It may err, as the types are not settled yet; scan.checkGathered does not.
type gatherer struct {
	groups [][]*part
	// keys holds those of the last group, and is empty if no part may join it.
	keys map[uint64]struct{}
}

func (g *gatherer) add(p *part, keys []uint64, gatherable bool) {
	slices.Sort(keys)
	gatherable = gatherable && len(slices.Compact(keys)) == len(keys)
	met := func(key uint64) bool { _, found := g.keys[key]; return found }
	if !gatherable || len(g.keys) == 0 || len(g.keys)+len(keys) > gatherRows || slices.ContainsFunc(keys, met) {
		g.groups, g.keys = append(g.groups, nil), map[uint64]struct{}{}
	}
	last := len(g.groups) - 1
	if g.groups[last] = append(g.groups[last], p); gatherable {
		for _, key := range keys {
			g.keys[key] = struct{}{}
		}
	}
}

// gathered reports whether the scan's parts are to come out as if they had been applied in turn.
func (s *scan) gathered() bool { return len(s.parts) > 1 && !s.Snapshot }

// checkGathered follows the reading of gathered parts, which gave err, and the sorting of their keys.
// Faults are left to the parts on their own, which name the first.
func (s *scan) checkGathered(err error) error {
	var fault *record.Error
	if err != nil && !errors.As(err, &fault) {
		return err
	}
	if err != nil || len(s.rejects) > 0 || !s.plan.gatherable() {
		return errApart
	}
	refs := s.index.refs
	for i := 1; i < len(refs); i++ {
		if s.index.sameKey(refs[i-1], refs[i]) {
			return errApart
		}
	}
	return nil
}

// inPartOrder deals refs out by part, so that an earlier file's versions come first. Each part's keep their order.
func (s *scan) inPartOrder(refs []ref) []ref {
	piles := make(map[*part][]ref, len(s.parts))
	for _, r := range refs {
		piles[s.partOf(r)] = append(piles[s.partOf(r)], r)
	}
	ordered := make([]ref, 0, len(refs))
	for _, p := range s.parts {
		ordered = append(ordered, piles[p]...)
	}
	return ordered
}
