package builtin

import (
	"context"

	"github.com/garner/garner/connector/rest"
	"github.com/garner/garner/format"
	"github.com/garner/garner/job"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
)

// FromREST gives the source that reads an HTTP API.
func FromREST(config *rest.Config) (pipeline.Source, error) {
	api, err := rest.New(*config)
	if err != nil {
		return pipeline.Source{}, err
	}
	open := func(ctx context.Context, run *pipeline.Run) (*pipeline.Input, error) {
		options, err := restOptions(ctx, run, config)
		if err != nil {
			return nil, err
		}
		result, err := api.Fetch(ctx, options)
		if err != nil {
			return nil, err
		}
		run.Defer(result)
		in := &pipeline.Input{Sources: []record.Source{result.Source()}, Supersedes: result.Supersedes, Doubt: result.Doubt}
		if config.Since != nil {
			in.Cursor = result.Cursor
		}
		return in, nil
	}
	return pipeline.Source{Open: open, Resumes: config.Since != nil}, nil
}

func restOptions(ctx context.Context, run *pipeline.Run, config *rest.Config) (rest.Options, error) {
	known, err := run.ReadOptions(ctx, format.ReadOptions{})
	options := rest.Options{
		Key: known.Key, Lists: known.Lists,
		Rows: func(ctx context.Context) (record.Reader, error) { return run.ReadTable(ctx, config.ForEach.Table) },
		OnProgress: func(records int64) {
			run.Task.Report(job.Progress{Message: "fetching", Done: records, Unit: "rows"})
		},
	}
	if err == nil && config.Since != nil {
		options.Cursor, err = run.Cursor(ctx)
	}
	return options, err
}
