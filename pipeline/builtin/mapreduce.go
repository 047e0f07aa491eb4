package builtin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/garner/garner/job"
	"github.com/garner/garner/mapreduce"
	"github.com/garner/garner/mapreduce/table"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
)

// Aggregate gives the step that makes one row of each group.
func Aggregate(config *table.Aggregate) (pipeline.Step, error) {
	step := tableStep(func(ctx context.Context, _ *pipeline.Run, options table.Options, in table.Input) (*table.Output, error) {
		return config.Apply(ctx, options, in)
	})
	step.Keeps = func(column string) bool {
		return slices.ContainsFunc(config.By, func(by string) bool { return by == column || record.SnakeCase(by) == column })
	}
	return step, config.Validate()
}

// Sort gives the step that puts rows in order.
func Sort(config *table.Sort) (pipeline.Step, error) {
	step := tableStep(func(ctx context.Context, _ *pipeline.Run, options table.Options, in table.Input) (*table.Output, error) {
		return config.Apply(ctx, options, in)
	})
	apply := step.Apply
	step.Apply = func(ctx context.Context, run *pipeline.Run, in *pipeline.Input) error {
		defer func(key []string) { in.Key = key }(in.Key) // the rows are the same
		return apply(ctx, run, in)
	}
	return step, config.Validate()
}

// JoinStep pairs each row with the rows of another source that have the same key, in the order of the keys.
type JoinStep struct {
	// With is the other source, as "from" takes it: {file: users.csv} or {table: users}.
	With       pipeline.Source `yaml:"with" garner:"required"`
	table.Join `yaml:",inline"`
}

// Join gives the step that joins another source.
func Join(config *JoinStep) (pipeline.Step, error) {
	if config.With.Gives != pipeline.Records {
		return pipeline.Step{}, pipeline.At(fmt.Errorf("a join takes records, not %s", config.With.Gives), "with")
	}
	step := tableStep(func(ctx context.Context, run *pipeline.Run, options table.Options, left table.Input) (*table.Output, error) {
		other, err := config.With.Open(ctx, run)
		if err != nil {
			return nil, err
		}
		run.AlsoReads(other)
		if other.Inbox, other.SkipRepeat = false, false; other.Slow {
			if err := run.Spool(ctx, other); err != nil {
				return nil, err
			}
		}
		return config.Apply(ctx, options, left, tableInput(run, other))
	})
	step.Consults = true
	return step, config.Validate()
}

func tableStep(apply func(context.Context, *pipeline.Run, table.Options, table.Input) (*table.Output, error)) pipeline.Step {
	return pipeline.Step{Whole: true, Keeps: func(string) bool { return true }, Apply: func(ctx context.Context, run *pipeline.Run, in *pipeline.Input) error {
		options, err := tableOptions(ctx, run)
		if err != nil {
			return err
		}
		out, err := apply(ctx, run, options, tableInput(run, in))
		if err != nil {
			return err
		}
		run.Defer(out)
		for _, note := range out.Notes {
			run.Notef("%s", note)
		}
		in.Sources = append(in.Sources[:0:0], out.Source)
		in.Inbox, in.SkipRepeat, in.Checkpoint, in.Key = false, false, nil, nil
		return nil
	}}
}

func tableOptions(ctx context.Context, run *pipeline.Run) (table.Options, error) {
	cells := run.Into.Cells
	options := table.Options{Cells: table.Cells{Nulls: cells.Nulls, Types: run.Types()}, Settings: mapreduce.Settings{MemoryLimit: run.Memory}}
	// This is also the progress of the step or sink that comes next.
	options.OnRead = func(done, total int64) {
		run.Task.Report(job.Progress{Message: "passing rows on", Done: done, Total: total, Unit: "bytes"})
	}
	err := errors.Join(options.Cells.Decimal.UnmarshalText([]byte(cells.Decimal)), options.Cells.DateOrder.UnmarshalText([]byte(cells.DateOrder)))
	if err != nil || run.Cluster == "" {
		return options, err
	}
	cluster, err := run.Registry.Dial(ctx, run.Cluster)
	if err != nil {
		return options, err
	}
	run.Defer(cluster)
	options.Settings.Open = run.Registry.OpenStorage
	options.Run = mapreduce.RunOptions{Runner: cluster, Storage: run.Storage, ID: run.Name, OnEvent: func(e job.Event) {
		if e.Kind == job.StepWarning {
			run.Task.Warn(errors.New(e.Message))
		} else if e.Total > 0 {
			run.Task.Report(job.Progress{Message: e.Message, Done: e.Done, Total: e.Total, Unit: e.Unit})
		}
	}}
	return options, nil
}

func tableInput(run *pipeline.Run, in *pipeline.Input) table.Input {
	if run.Cluster == "" {
		return table.Input{Sources: in.Sources}
	}
	return table.Input{Sources: in.Sources, Shared: in.Share()}
}

// Worker gives an engine that does the tasks of aggregate, join and sort for coordinators elsewhere.
// The caller may register its own pipelines with it too.
func Worker(r *pipeline.Registry, settings mapreduce.Settings) (*mapreduce.Engine, error) {
	if settings.Open == nil {
		settings.Open = r.OpenStorage
	}
	engine, err := mapreduce.New(settings)
	if err == nil {
		table.Register(engine, r.OpenShared)
	}
	return engine, err
}
