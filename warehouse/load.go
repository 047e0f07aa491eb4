package warehouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/record"
)

// Load applies the records of the sources to a table, in one transaction. Several sources are
// applied in turn, so that a later one's row supersedes an earlier one's; a snapshot reads them as one.
//
// A fault in an input is a *record.Error, and a wrong option a *UsageError. On any error nothing has changed.
func (w *Warehouse) Load(ctx context.Context, options LoadOptions, sources ...record.Source) (*Result, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	var result *Result
	err := w.Write(ctx, options.DryRun, func(r *Run) (err error) {
		result, err = r.Load(ctx, options, sources...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// Load is [Warehouse.Load] within a run, which may load any number of tables, each any number of
// times. The result counts this call alone. After an error the run cannot commit.
func (r *Run) Load(ctx context.Context, options LoadOptions, sources ...record.Source) (result *Result, err error) {
	defer func() { r.failure = cmp.Or(r.failure, err) }()
	rules, err := options.parse()
	switch {
	case err != nil:
		return nil, err
	case r.failure != nil:
		return nil, r.failure
	case len(sources) == 0:
		return nil, usagef("there is nothing to load")
	case options.DryRun && !r.dry:
		return nil, usagef("a dry load needs a dry run")
	}
	return r.load(ctx, rules, sources)
}

// load is the work of one run on one table.
type load struct {
	*entry
	*rules
	// exists says that the table is in the database by now, and before is its shape at the start.
	exists bool
	before shape

	deleteColumn, deleteValue string

	parts []*part
	// plan is nil when something has been learned that may change it.
	plan *plan
	// textColumns says why columns must be text although each new value fits a narrower type, and
	// whyText why any is that looks typed.
	textColumns, whyText map[string]string
	vetted               map[string]bool

	// Each part uses the memory of the one before, as there may be thousands.
	firstPiece    piece
	spareVersions Versions

	rejects []reject
	// waiting holds the stored rejects by ID, once they have been needed.
	waiting map[int64]*replay
	cursors []cursor
	// versions holds those of the sources, if the next load may skip them as a repeat.
	versions map[string]string
	tally    tally
}

// tally counts what the summary mentions beside the changes.
type tally struct{ collapsed, superseded, forgotten, late, outdated int64 }

func (r *Run) load(ctx context.Context, rules *rules, sources []record.Source) (*Result, error) {
	l := &load{rules: rules, textColumns: map[string]string{}, whyText: map[string]string{}, vetted: map[string]bool{}}
	if err := l.open(ctx, r); err != nil {
		return nil, err
	}
	if err := l.chooseParts(ctx, sources); err != nil {
		return nil, err
	}
	groups := slices.Collect(slices.Chunk(l.parts, 1))
	if len(l.parts) > 1 {
		var err error
		if groups, err = l.survey(ctx); err != nil {
			return nil, err
		}
	}
	for _, parts := range groups {
		if err := l.apply(ctx, parts); err != nil {
			return nil, err
		}
	}
	if err := l.close(ctx); err != nil {
		return nil, err
	}
	if err := l.retypeStaffKey(ctx); err != nil {
		return nil, err
	}
	return &l.Result, nil
}

func (l *load) open(ctx context.Context, r *Run) error {
	t, err := r.catalog.find(ctx, r.tx, l.LoadOptions.Table)
	if err != nil {
		return err
	}
	if l.exists = t != nil; l.exists {
		l.entry, err = r.enter(ctx, t)
	} else if t, err = newTable(l.LoadOptions); err == nil {
		l.entry, err = r.newEntry(t), r.reserve(ctx, t)
	}
	if err != nil {
		return err
	}
	l.pipeline, l.Created, l.before = l.Pipeline, !l.exists, t.clone()
	if l.Events != nil {
		t.Resource = l.Events.Resource
	}
	t.DeleteWhen = cmp.Or(l.DeleteWhen, t.DeleteWhen)
	l.deleteColumn, l.deleteValue, _ = strings.Cut(t.DeleteWhen, "=")
	if l.At.IsZero() {
		return nil
	}
	l.validFrom = l.At.UnixMicro()
	if t.Versions > 0 && l.validFrom < t.Newest {
		return fmt.Errorf("--at %s is earlier than the newest version in %s, which is from %s: a file's rows say nothing of "+
			"what was true between; load dated files oldest first, or use --time-column",
			describeTime(l.validFrom), t.Name, describeTime(t.Newest))
	}
	return nil
}

func (l *load) close(ctx context.Context) error {
	l.relate()
	l.summarise()
	if err := l.saveNews(ctx); err != nil {
		return err
	}
	l.reportEvents()
	if err := l.saveRejects(ctx); err != nil {
		return err
	}
	if err := l.saveCursors(ctx); err != nil {
		return err
	}
	if err := l.finish(ctx); err != nil || l.OnChange == nil {
		return err
	}
	return l.table.diff(ctx, l.tx, afterSeq(l.afterSeq), now, l.OnChange)
}

// errAgain ends a try from which something was learned that the next must know from the start.
var (
	errAgain            = errors.New("the input must be read again")
	errRepeatedInBulk   = fmt.Errorf("%w, through the spool", errAgain)
	errRepeatedInDigest = fmt.Errorf("%w, without the digest", errAgain)
)

// maxTries is far more than an input needs that stays the same: each try only rules something out.
const maxTries = 20

// apply loads inputs that count as one. It is optimistic: it takes the types from the first rows
// and the quickest path that may do, and starts over when the rest of the input proves it wrong.
func (l *load) apply(ctx context.Context, parts []*part) error {
	var path shortcuts
	for range maxTries {
		s := &scan{load: l, parts: parts, avoid: path}
		err := s.try(ctx)
		if errors.Is(err, errApart) {
			return l.applyEach(ctx, parts)
		}
		if s.restarting {
			path.restarts++
		}
		path.direct = path.direct || errors.Is(err, errRepeatedInBulk)
		path.digest = path.digest || errors.Is(err, errRepeatedInDigest)
		if !errors.Is(err, errAgain) && !errors.Is(err, record.ErrReread) {
			return err
		}
	}
	return fmt.Errorf("%s gives other records each time it is read", parts[0].source.Name)
}

func (l *load) applyEach(ctx context.Context, parts []*part) error {
	for one := range slices.Chunk(parts, 1) {
		if err := l.apply(ctx, one); err != nil {
			return err
		}
	}
	return nil
}

// shortcuts lists the quick paths that have turned out not to work for an input.
type shortcuts struct {
	direct bool // writing a new table while reading, which needs distinct keys
	digest bool // skipping known records unparsed, which needs them not to repeat
	// restarts counts the tries that were given up early, in the hope that the rest of the input holds no news.
	restarts int
}

func (l *load) progress(stage string) func(done, total int64) {
	return func(done, total int64) {
		if l.OnProgress != nil {
			l.OnProgress(stage, done, total)
		}
	}
}
