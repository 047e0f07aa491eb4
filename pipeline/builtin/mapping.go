package builtin

import (
	"context"
	"errors"
	"slices"

	"github.com/garner/garner/job"
	"github.com/garner/garner/mapping"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
)

// MappingSteps gives the steps of package mapping by key, with more functions for their expressions.
func MappingSteps(functions map[string]mapping.Function) map[string]pipeline.Definition[pipeline.Step] {
	family := &pipeline.Family{Join: func(members []any) (pipeline.Step, error) {
		steps := make([]mapping.Step, len(members))
		for i, member := range members {
			steps[i] = member.(mapping.Step)
		}
		return Mapping(functions, steps...)
	}}
	return map[string]pipeline.Definition[pipeline.Step]{
		"map":         pipeline.Member[mapping.Map](family),
		"set":         pipeline.Member[mapping.Set](family),
		"drop":        pipeline.Member[mapping.Drop](family),
		"filter":      pipeline.Member[mapping.Filter](family),
		"check":       pipeline.Member[mapping.Check](family),
		"distinct":    pipeline.Member[mapping.Distinct](family),
		"explode":     pipeline.Member[mapping.Explode](family),
		"lookup":      pipeline.Member[mapping.Lookup](family),
		"fingerprint": pipeline.Member[mapping.Fingerprint](family),
	}
}

// Mapping makes one step of a pipeline from steps of package mapping.
func Mapping(functions map[string]mapping.Function, steps ...mapping.Step) (pipeline.Step, error) {
	if _, err := mapping.Compile(mapping.Env{Functions: functions}, steps...); err != nil {
		return pipeline.Step{}, asMistakes(err)
	}
	apply := func(ctx context.Context, run *pipeline.Run, in *pipeline.Input) error {
		cells := run.Into.Cells
		chain, err := mapping.Compile(mapping.Env{
			Functions: functions, Tables: tables{run}, Find: run.Find,
			Nulls: cells.Nulls, Decimal: cells.Decimal, DateOrder: cells.DateOrder, Hide: run.Hide,
		}, steps...)
		if err != nil {
			return err
		}
		run.Count(func() job.Counts { return job.Counts{Filtered: chain.Counts().Filtered} })
		in.Sources, err = chain.Apply(ctx, in.Sources...)
		return err
	}
	return pipeline.Step{
		Apply: apply, Remembers: slices.ContainsFunc(steps, isA[mapping.Distinct]), Consults: slices.ContainsFunc(steps, isA[mapping.Lookup]),
		Keeps:  func(string) bool { return !slices.ContainsFunc(steps, computes) },
		Recipe: mapping.Recipe{Steps: steps, Functions: functions},
	}, nil
}

// computes reports whether a step may put other cells under a column's name.
func computes(step mapping.Step) bool {
	return !isA[mapping.Filter](step) && !isA[mapping.Check](step) && !isA[mapping.Drop](step) && !isA[mapping.Distinct](step)
}

func isA[T mapping.Step](step mapping.Step) bool {
	_, is := step.(T)
	return is
}

func asMistakes(err error) error {
	found, ok := errors.AsType[mapping.Mistakes](err)
	if !ok || found[0].Line == 0 {
		return err
	}
	mistakes := make(pipeline.Mistakes, len(found))
	for i, each := range found {
		mistakes[i] = pipeline.Mistake{Line: each.Line, Message: each.Message}
	}
	return mistakes
}

type tables struct{ run *pipeline.Run }

func (t tables) ReadTable(ctx context.Context, name string) (record.Reader, error) {
	return t.run.ReadTable(ctx, name)
}
