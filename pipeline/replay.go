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
	if !slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Gives != nil && *s.Gives == Resources }) {
		return nil, usagef("only a pipeline with a resources step keeps an archive to rebuild from")
	}
	return &Input{}, nil
}

// Resources is the shape that the resources step gives: messages, with what is to become of them.
const Resources Shape = "resources"

// Through takes one batch of a longer run through steps of its own, and leaves nothing behind in the run.
// The steps read tables by readTable, as the batch's transaction is under way.
func (r *Run) Through(
	ctx context.Context, steps []Step, readTable func(context.Context, string) (record.Reader, error),
	source record.Source, use func(...record.Source) error,
) error {
	part := &Run{Pipeline: r.Pipeline, RunOptions: r.RunOptions, Registry: r.Registry, Task: r.Task, warehouse: r.warehouse, readTable: readTable}
	defer part.finish(nil)
	in := &Input{Sources: []record.Source{source}}
	for _, step := range steps {
		if err := step.Apply(ctx, part, in); err != nil {
			return err
		}
	}
	return use(in.Sources...)
}
