package builtin

import (
	"context"

	"github.com/garner/garner/connector/web"
	"github.com/garner/garner/format"
	"github.com/garner/garner/job"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
)

// FromWeb gives the source that reads web pages.
func FromWeb(config *web.Config) (pipeline.Source, error) {
	site, err := web.New(*config)
	if err != nil {
		return pipeline.Source{}, err
	}
	return pipeline.Source{Open: func(ctx context.Context, run *pipeline.Run) (*pipeline.Input, error) {
		known, err := run.ReadOptions(ctx, format.ReadOptions{})
		doubt := ""
		source := site.Source(web.Options{
			Key: known.Key,
			OnProgress: func(done, total int64) {
				run.Task.Report(job.Progress{Message: "fetching", Done: done, Total: total, Unit: "pages"})
			},
			OnDoubt: func(reason string) { doubt = reason },
		})
		return &pipeline.Input{Sources: []record.Source{source}, Slow: true, Doubt: func() string { return doubt }}, err
	}}, nil
}
