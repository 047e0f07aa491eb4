package builtin

import (
	"context"
	"errors"
	"time"

	"github.com/garner/garner/linked"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/pipeline/bus"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/linkedload"
)

// PrefixSink loads many tables of the warehouse in one transaction: for a catalogue, one for each of
// its tables and link columns. What has left the catalogue is recorded as deleted. After the
// resources step, one for each type.
type PrefixSink struct {
	// Prefix starts the name of each table, such as pim_. It may be "".
	Prefix string `yaml:"prefix"`
	// MaxDelete is the most that may be deleted from one table, as 100 or 80%. The default is half, or 10 if that is more.
	MaxDelete string `yaml:"max_delete"`
	// At is when the catalogue was true, for dated files loaded oldest first. The default is now.
	At time.Time `yaml:"at"`
}

func intoPrefix(config *PrefixSink) (pipeline.Sink, error) {
	return pipeline.Sink{
		Write: config.write, Cursor: bus.Cursor, Takes: []pipeline.Shape{pipeline.Tables, pipeline.Translations, pipeline.Resources},
	}, config.options().Validate()
}

func (s *PrefixSink) write(ctx context.Context, run *pipeline.Run, in *pipeline.Input) (*pipeline.Result, error) {
	switch {
	case !bus.Takes(in):
		return s.loadCatalogue(ctx, run, in)
	case s.MaxDelete != "" || !s.At.IsZero():
		return nil, &warehouse.UsageError{Message: "max_delete and at are for catalogues; messages carry their own time and deletes"}
	}
	return bus.Write(ctx, run, in, s.Prefix)
}

func (s *PrefixSink) options() linkedload.Options {
	return linkedload.Options{Prefix: s.Prefix, MaxDelete: s.MaxDelete, At: s.At}
}

func (s *PrefixSink) loadCatalogue(ctx context.Context, run *pipeline.Run, in *pipeline.Input) (*pipeline.Result, error) {
	db, err := run.Warehouse()
	if err != nil {
		return nil, err
	}
	options := s.options()
	options.Pipeline, options.DryRun, options.OnChange = run.Name, run.DryRun, run.OnChange
	options.OnProgress = reporter(run, "storing", "tables")
	if origin, ok := in.Origin.(interface{ Name() string }); ok {
		options.Source = run.Hide(origin.Name())
	}
	var load *warehouse.Result
	switch data := in.Data.(type) {
	case linked.Tables:
		load, err = linkedload.Tables(ctx, db, data, options)
	case linked.Translations:
		load, err = linkedload.Translations(ctx, db, data, options)
	default:
		err = errors.New("prefix needs linked tables")
	}
	if err != nil {
		return nil, err
	}
	return &pipeline.Result{Target: s.Prefix + "*", Load: load, Notes: load.Notes, Written: load.Inserted + load.Updated + load.Deleted}, nil
}
