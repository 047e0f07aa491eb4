package warehouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/garner/garner/record"
)

// maxWorkers is about as many as one reader can keep busy.
const maxWorkers = 8

// smallBytes is the size below which an input is read sooner than workers are started.
const smallBytes = 128 << 10

// scan is one try at inputs that count as one: it reads them under the plan, and then stores them.
type scan struct {
	*load
	parts []*part
	avoid shortcuts
	// surveying is set where rows are only checked against the plan.
	surveying bool
	// gathering is set for as long as a surveyed part may join others, and keyHashes then holds its keys.
	gathering bool
	keyHashes []uint64

	// Rows go straight into a new table if bulk is set, and into the spool otherwise.
	bulk  Bulk
	spool spool
	// spareWriter is the one of the bulk's that small parts share.
	spareWriter func(*Versions) error
	// signature is what the digest would know these records by, and is empty if it cannot.
	signature string
	census    *census
	// skipping says that records in the census's digest are passed over unparsed.
	skipping bool

	// broken is set once a value has not fitted the plan. From then on rows are only checked.
	broken atomic.Bool
	// Workers add to the rest in their turns.
	index   keyIndex
	rejects []reject
	parsed  int64
	skipped int64
	rawSum  uint64
	// respelled holds the positions of key columns that had a value typed other than canonically.
	respelled []int
	tally     tally
	// restartAt is the piece after which the reading is given up, or 0, and restarting says that it was.
	restartAt  int
	restarting bool
}

// try reads and stores the inputs, or gives errAgain with nothing stored.
func (s *scan) try(ctx context.Context) error {
	defer s.spool.close()
	if s.Events != nil && s.Events.Room != nil {
		s.spool.slab = s.Events.Room.rows
	}
	err := s.read(ctx)
	if s.census != nil {
		s.census.byRaw = nil // its memory is better spent on the writing
	}
	if err == nil {
		s.index.sort()
	}
	if s.gathered() {
		err = s.checkGathered(err)
	}
	if err == nil {
		err = s.settleRepeats()
	}
	if s.bulk != nil && (errors.Is(err, errAgain) || errors.Is(err, record.ErrReread)) {
		if abortErr := s.bulk.Abort(ctx); abortErr != nil {
			return abortErr
		}
	}
	if err != nil {
		return err
	}
	if s.Snapshot && !s.MayBeEmpty && s.parsed+s.skipped == 0 && (!s.deleteShare || s.deleteLimit < 100) {
		return &record.Error{
			Source: s.parts[0].source.Name, Reason: "the input has no rows, and an empty snapshot would delete every stored one",
			Hint: "--max-delete 100% allows that",
		}
	}
	before, unchanged := s.table.LastSeq, s.Unchanged
	if err := s.store(ctx); err != nil {
		return err
	}
	s.stampRejects(before)
	s.load.rejects = append(s.load.rejects, s.rejects...)
	s.load.tally.add(s.tally)
	return s.tellWaiting(ctx, before, s.Unchanged > unchanged)
}

func (t *tally) add(more tally) {
	t.collapsed += more.collapsed
	t.superseded += more.superseded
	t.forgotten += more.forgotten
	t.late += more.late
	t.outdated += more.outdated
}

// read takes every record through the plan, and gives errAgain if the plan has to change.
func (s *scan) read(ctx context.Context) error {
	learned := false
	for i, p := range s.parts {
		f, err := openFeed(ctx, p.source, &s.firstPiece)
		if err != nil {
			return record.InSource(p.source.Name, err)
		}
		more, err := s.readPart(ctx, p, f, i == 0)
		if err = errors.Join(err, record.InSource(p.source.Name, f.Close())); err != nil {
			return err
		}
		learned = learned || more
	}
	if s.surveying {
		return nil
	}
	if learned || s.restarting {
		assumed := s.plan.describeReadings(s.parts)
		if err := s.settle(ctx, s.sampledParts(), true); err != nil {
			return err
		}
		if s.broken.Load() || s.restarting || assumed != s.plan.describeReadings(s.parts) {
			return errAgain
		}
	}
	if fault := s.plan.unsettled; fault != nil {
		return record.InSource(s.parts[0].source.Name, fault)
	}
	return nil
}

// readPart reports whether it has learned anything that may change the plan.
func (s *scan) readPart(ctx context.Context, p *part, f *feed, first bool) (learned bool, err error) {
	if err := s.prepare(ctx, p, f); err != nil {
		return false, err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	if first && !s.surveying {
		if err := s.choosePath(ctx, f, group); err != nil {
			return false, err
		}
	}
	// Each worker is made on its own core, as their small parts would otherwise share cache lines.
	var workers []*worker
	work := func() error {
		f.mutex.Lock()
		w := s.newWorker(p, f)
		workers = append(workers, w)
		f.mutex.Unlock()
		return w.run(groupCtx)
	}
	if size := p.source.Size; size > 0 && size < smallBytes {
		workers = append(workers, s.newWorker(p, f))
		err = s.runAlone(groupCtx, workers[0])
	} else {
		for range min(runtime.GOMAXPROCS(0), maxWorkers) {
			group.Go(work)
		}
	}
	if err = cmp.Or(group.Wait(), err); errors.Is(err, record.ErrReread) {
		p.schema, p.fields, s.plan = nil, nil, nil
	}
	if err != nil {
		return false, err
	}
	if describer, ok := f.Reader.(record.Describer); ok {
		p.notes = describer.Notes()
	}
	s.table.EmptyText = s.table.EmptyText || slices.ContainsFunc(workers, func(w *worker) bool { return w.emptyText })
	return p.learn(workers), nil
}

// runAlone runs the one worker of a small part, with what that of the part before has left.
func (s *scan) runAlone(ctx context.Context, w *worker) error {
	w.versions, w.write = s.spareVersions, s.spareWriter
	err := w.run(ctx)
	s.spareVersions, s.spareWriter = w.versions, w.write
	return err
}

// prepare makes sure that there is a plan, and that it covers the part.
func (s *scan) prepare(ctx context.Context, p *part, f *feed) error {
	fresh := p.schema == nil
	if fresh {
		p.sample(&f.first.batch, s.rules)
	}
	if s.plan != nil && !fresh {
		return nil
	}
	parts := s.parts
	if !s.surveying {
		parts = s.sampledParts()
	}
	if err := s.settle(ctx, parts, !s.surveying); err != nil || !fresh {
		return err
	}
	for _, f := range p.fields {
		f.condense(len(s.load.parts))
	}
	return nil
}

func (l *load) sampledParts() []*part {
	return slices.DeleteFunc(slices.Clone(l.parts), func(p *part) bool { return p.schema == nil })
}

// choosePath decides where rows go, and what is read from the database meanwhile.
func (s *scan) choosePath(ctx context.Context, f *feed, meanwhile *errgroup.Group) (err error) {
	s.signature = s.sign(f)
	if !s.exists {
		if s.bulkable() && !s.plan.keyless() && !s.avoid.direct {
			s.bulk, err = s.tx.Create(ctx, s.table.layoutOf(&s.plan.shape))
		}
		return err
	}
	// A record is seldom under 16 bytes, so a smaller input has few rows beside the table's.
	large := s.Snapshot || s.size() >= 16*s.table.Rows
	if !large || s.rewrites() {
		return nil
	}
	if !s.avoid.digest && !s.Append {
		if s.census, err = s.readDigest(ctx, s.signature); err != nil {
			return err
		}
	}
	if s.skipping = s.census != nil; !s.skipping && s.plan.timeAt < 0 {
		meanwhile.Go(func() error { return s.takeCensus(ctx) })
	}
	return nil
}

func (s *scan) size() (bytes int64) {
	for _, p := range s.parts {
		bytes += p.source.Size
	}
	return bytes
}

// takeTurn adds what a worker made of one piece. Turns come in input order.
func (s *scan) takeTurn(w *worker) error {
	for _, r := range w.rejects {
		if err := s.reject(r); err != nil {
			return err
		}
	}
	if s.gathering = s.gathering && len(w.rejects) == 0 && len(s.keyHashes) < gatherRows/4; s.gathering {
		s.keyHashes = append(s.keyHashes, w.surveyed...)
	}
	s.skipped, s.rawSum = s.skipped+w.skipped, s.rawSum+w.rawSum
	if b := w.block; b != nil && len(b.notes) > 0 {
		b.firstSeq = s.parsed + 1
		s.index.blocks = append(s.index.blocks, b)
		s.parsed += int64(len(b.notes))
	}
	for _, at := range w.respelled {
		if !slices.Contains(s.respelled, at) {
			s.respelled = append(s.respelled, at)
		}
	}
	return nil
}

// reject sets a bad record aside, or fails if there are too many.
func (s *scan) reject(r reject) error {
	if s.surveying {
		return nil
	}
	if len(s.load.rejects)+len(s.rejects) < s.MaxRejects {
		s.rejects = append(s.rejects, r)
		return nil
	}
	fault := r.fault
	advice := "--max-rejects N sets up to N bad rows aside"
	if s.MaxRejects > 0 {
		advice = fmt.Sprintf("that is one more bad row than --max-rejects %d allows", s.MaxRejects)
	}
	if fault.Hint != "" {
		advice = fault.Hint + "; " + advice
	}
	fault.Hint = advice
	return &fault
}
