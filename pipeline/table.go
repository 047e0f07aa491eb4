package pipeline

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/garner/garner/internal/yamlconf"
	"github.com/garner/garner/job"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// TableSink loads a table of the warehouse. Its keys are the flags of garner load, and the table's
// name defaults to the pipeline's.
type TableSink struct {
	Options warehouse.LoadOptions `yaml:",inline"`
}

// IntoTable gives the sink that loads a table of the warehouse, in one transaction.
func IntoTable(config *TableSink) (Sink, error) {
	options := &config.Options
	cursor := func(ctx context.Context, run *Run) (string, error) {
		db, err := run.Warehouse()
		if err != nil {
			return "", err
		}
		return db.Cursor(ctx, run.loadOptions())
	}
	cells := Cells{options.Nulls, options.Decimal, options.DateOrder, options.Types}
	return Sink{Write: loadTable, Cursor: cursor, Cells: cells, table: options}, nil
}

// Table gives the options of a pipeline's load, if it loads one table of the warehouse.
func (p *Pipeline) Table() (options warehouse.LoadOptions, ok bool) {
	if p.Into.table == nil {
		return options, false
	}
	options = *p.Into.table
	options.Table = cmp.Or(options.Table, record.SnakeCase(p.Name))
	options.Pipeline = cmp.Or(options.Pipeline, p.Name)
	options.Config += p.Config
	return options, true
}

func (r *Run) loadOptions() warehouse.LoadOptions {
	options, _ := r.Table()
	return options
}

// ReadTable reads the current rows of a table of the warehouse.
func (r *Run) ReadTable(ctx context.Context, name string) (record.Reader, error) {
	db, err := r.Warehouse()
	if err != nil {
		return nil, err
	}
	return db.Export(ctx, name, warehouse.ExportOptions{})
}

// checkTable finds what is wrong with a pipeline's load whatever the data is.
func (p *Pipeline) checkTable() error {
	options, ok := p.Table()
	if !ok {
		return nil
	}
	if p.fed() {
		if err := p.From.Feeder.Check(p); err != nil {
			return err
		}
	}
	if p.From.Resumes {
		options.Cursor = func() string { return "" }
	}
	err := options.Validate()
	if err == nil {
		return nil
	}
	key := "snapshot"
	if flag := flagName.FindStringSubmatch(err.Error()); flag != nil {
		key = strings.ReplaceAll(flag[2], "-", "_")
	}
	return yamlconf.At(err, key)
}

// loaded gives the versions of the sources that an inbox has had, by name.
func (r *Run) loaded(ctx context.Context, in *Input) (map[string]string, error) {
	options, ok := r.Table()
	if options.SkipRepeat = in.SkipRepeat; !ok || r.Restart || !in.SkipRepeat && (!in.Inbox || options.Snapshot) {
		return nil, nil
	}
	db, err := r.Warehouse()
	if err != nil {
		return nil, err
	}
	return db.Loaded(ctx, options)
}

func loadTable(ctx context.Context, run *Run, in *Input) (*Result, error) {
	db, err := run.Warehouse()
	if err != nil {
		return nil, err
	}
	options := run.loadOptions()
	if len(in.Sources) == 0 && !options.Snapshot {
		return &Result{Target: options.Table, Notes: []string{"there was nothing to load"}}, nil
	}
	options.Inbox, options.Reload = options.Inbox || in.Inbox, run.Restart
	options.DryRun, options.SkipRepeat = options.DryRun || run.DryRun, in.SkipRepeat
	if len(in.Key) > 0 && len(options.Key) == 0 && !options.Append {
		if _, err := db.Table(ctx, options.Table); errors.Is(err, warehouse.ErrNoTable) || errors.Is(err, warehouse.ErrNoDatabase) {
			options.Key = in.Key
		}
	}
	if in.Cursor != nil {
		options.Cursor = in.Cursor
	}
	if in.Supersedes != nil {
		options.Supersedes = in.Supersedes
	}
	if in.Doubt != nil {
		options.Doubt = in.Doubt
	}
	if run.OnChange != nil {
		options.OnChange = run.OnChange
	}
	callers := options.OnProgress
	options.OnProgress = func(stage string, done, total int64) {
		run.Task.Report(job.Progress{Message: stage, Done: done, Total: total, Unit: "rows"})
		if callers != nil {
			callers(stage, done, total)
		}
	}
	load, err := db.Load(ctx, options, in.Sources...)
	if err != nil {
		return nil, err
	}
	return &Result{
		Target: load.Table.Name, Load: load, Notes: load.Notes,
		Written: load.Inserted + load.Updated + load.Deleted, Rejected: load.Rejected,
	}, nil
}

// TableSource reads a table of the warehouse.
type TableSource struct {
	// Name is the table.
	Name string `yaml:"name" garner:"short,required"`
	// AsOf reads the table as it was at a time, or after a run. The default is now.
	AsOf string `yaml:"as_of"`
	// History reads every version, with garner's own columns.
	History bool `yaml:"history"`
}

// FromTable gives the source that reads a table of the warehouse, as it is at one moment.
func FromTable(config *TableSource) (source Source, err error) {
	options := warehouse.ExportOptions{History: config.History}
	if config.AsOf != "" {
		if options.AsOf, err = warehouse.ParsePoint(config.AsOf); err != nil {
			return source, At(err, "as_of")
		}
	}
	return Source{Open: func(_ context.Context, run *Run) (*Input, error) {
		db, err := run.Warehouse()
		open := func(ctx context.Context) (record.Reader, error) { return db.Export(ctx, config.Name, options) }
		return &Input{Sources: []record.Source{{Name: "table " + config.Name, Open: open}}, Slow: true}, err
	}}, nil
}
