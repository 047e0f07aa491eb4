package pipeline

import (
	"context"
	"slices"

	"github.com/garner/garner/record"
)

// Rebuild steers the replay of an archive.
type Rebuild struct {
	// MaxRejects is how many messages that were good when they came may now be bad.
	MaxRejects int `json:"max_rejects"`
	// Force lets the rebuild drop what the archive does not hold.
	Force bool `json:"force"`
}

// open gives the source's input, or an empty one for a rebuild.
func (r *Run) open(ctx context.Context) (*Input, error) {
	if r.Rebuild == nil {
		return r.From.Open(ctx, r)
	}
	if !r.fed() && !slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Gives != nil && *s.Gives == Resources }) {
		return nil, usagef("only a pipeline from a queue, or with a resources step, keeps an archive to rebuild from")
	}
	return &Input{}, nil
}

// Resources is the shape that the resources step gives: messages, with what is to become of them.
const Resources Shape = "resources"

// Feeder lets a source that gives no records fill a table all the same.
type Feeder struct {
	// Check reports what is wrong with the steps or the table.
	Check func(*Pipeline) error
	// Write takes the place of the steps and the sink.
	Write func(ctx context.Context, run *Run, in *Input) (*Result, error)
}

// fed reports whether the source's Feeder fills the table, as no step takes what the source gives.
func (p *Pipeline) fed() bool {
	return p.From.Feeder != nil && p.Into.table != nil &&
		!slices.ContainsFunc(p.Steps, func(s Step) bool { return slices.Contains(s.Takes, p.From.Gives) })
}

// FindRows gives the rows of a table in which each named column has one of the given values, or for a nil
// where only its schema. growing says that the run fills the table, which may yet get more columns.
type FindRows = func(ctx context.Context, table string, where map[string][]record.Value) (rows *record.Batch, growing bool, err error)

// Through takes one batch of a longer run through steps of its own, and leaves nothing behind in the run.
// The steps read tables by find, as the batch's transaction is under way.
func (r *Run) Through(ctx context.Context, steps []Step, find FindRows, source record.Source, use func(...record.Source) error) error {
	part := &Run{Pipeline: r.Pipeline, RunOptions: r.RunOptions, Registry: r.Registry, Task: r.Task, warehouse: r.warehouse, Find: find}
	defer part.finish(nil)
	in := &Input{Sources: []record.Source{source}}
	for _, step := range steps {
		if err := step.Apply(ctx, part, in); err != nil {
			return err
		}
	}
	return use(in.Sources...)
}
