package builtin

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/garner/garner/connector/sqldb"
	"github.com/garner/garner/connector/sqldb/mysql"
	"github.com/garner/garner/connector/sqldb/postgres"
	"github.com/garner/garner/connector/sqldb/sqlite"
	"github.com/garner/garner/job"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
)

// SQLSource reads a plain table, or the result of a query, as it is at one moment.
type SQLSource struct {
	// URL is the database: a SQLite file, or a postgres:// or mysql:// URL.
	URL        string `yaml:"url" garner:"required"`
	sqldb.From `yaml:",inline"`
}

// SQLSink writes a plain table, a transaction for each batch. A run that was cut short goes on where it stood.
type SQLSink struct {
	// SQL is the table.
	SQL SQLTarget `yaml:"sql" garner:"required"`
	// Key may stand here, as it does for a table of the warehouse, in place of sql.key.
	Key            []string `yaml:"key"`
	pipeline.Plain `yaml:",inline"`
}

// SQLTarget names a plain table to write.
type SQLTarget struct {
	// URL is the database: a SQLite file, or a postgres:// or mysql:// URL.
	URL        string `yaml:"url" garner:"required"`
	sqldb.Into `yaml:",inline"`
}

func database(address string, run *pipeline.Run) sqldb.Database {
	scheme, rest, isURL := strings.Cut(address, "://")
	switch scheme = strings.ToLower(scheme); {
	case !isURL:
		return sqlite.File(run.Path(address))
	case scheme == "mysql":
		return mysql.URL(scheme + "://" + rest)
	}
	return postgres.URL(scheme + "://" + rest)
}

// FromSQL gives the source that reads a plain table or a query.
func FromSQL(config *SQLSource) (pipeline.Source, error) {
	return pipeline.Source{Open: config.open, Resumes: config.Since != ""}, pipeline.At(addresses().CheckAddress(config.URL), "url")
}

func (s *SQLSource) open(ctx context.Context, run *pipeline.Run) (*pipeline.Input, error) {
	cursor, err := run.Cursor(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := s.Open(ctx, database(s.URL, run), cursor)
	if err != nil {
		return nil, err
	}
	run.Defer(rows)
	in := &pipeline.Input{Sources: []record.Source{rows.Source()}, Slow: !run.Into.Streams, Data: rows}
	if s.Since != "" {
		in.Cursor = rows.Cursor
	} else if rows.HasCheckpoints() {
		in.Checkpoint = rows.Checkpoint
	}
	return in, nil
}

// IntoSQL gives the sink that writes a plain table.
func IntoSQL(config *SQLSink) (pipeline.Sink, error) {
	if config.Key != nil && config.SQL.Key != nil {
		return pipeline.Sink{}, pipeline.At(errors.New("the key is given twice"), "key")
	}
	config.SQL.Key = append(config.SQL.Key, config.Key...)
	cursor := func(ctx context.Context, run *pipeline.Run) (string, error) {
		out, err := config.open(ctx, run)
		if err != nil {
			return "", err
		}
		return out.Cursor(), nil
	}
	sink := pipeline.Sink{Write: config.write, Cursor: cursor, Cells: config.Cells(), Streams: true}
	return sink, pipeline.At(addresses().CheckAddress(config.SQL.URL), "sql", "url")
}

// open reads the position once in a run, so that the source starts where the sink believes it does.
func (s *SQLSink) open(ctx context.Context, run *pipeline.Run) (_ *sqldb.Output, err error) {
	out, opened := run.SinkState.(*sqldb.Output)
	if opened {
		return out, nil
	}
	out, err = s.SQL.Open(ctx, database(s.SQL.URL, run), sqldb.Job{
		Name: run.Name, Config: fmt.Sprint(run.Config, s.Cells(), s.MaxRejects > 0), Restart: run.Restart, DryRun: run.DryRun,
	})
	if err != nil {
		return nil, err
	}
	run.Defer(out)
	run.SinkState = out
	return out, nil
}

func (s *SQLSink) write(ctx context.Context, run *pipeline.Run, in *pipeline.Input) (*pipeline.Result, error) {
	out, err := s.open(ctx, run)
	if err != nil {
		return nil, err
	}
	result := &pipeline.Result{Target: s.SQL.Table}
	origin, _ := in.Data.(*sqldb.Input)
	if origin != nil && sameFile(origin.Database(), database(s.SQL.URL, run)) {
		// SQLite may let nobody commit while the file is being read.
		if err := run.Spool(ctx, in); err != nil {
			return nil, err
		}
		_ = origin.Close() // it only read
	}
	feed := sqldb.Feed{
		Sources: in.Sources, Typing: s.Typing(), Inbox: in.Inbox,
		Screen: func(batches iter.Seq2[*record.Batch, error]) iter.Seq2[*record.Batch, error] {
			return s.SetAside(ctx, run, result, batches)
		},
		Vet:      s.CheckTypes,
		OnCommit: func(rows int64) { run.Task.Report(job.Progress{Message: "writing", Done: rows, Unit: "rows"}) },
	}
	if len(run.Steps) == 0 && len(s.Types) == 0 && len(s.Nulls) == 0 {
		feed.Origin = origin
	}
	if origin != nil {
		feed.Missed = origin.Missed
	}
	if !run.NeedsWhole() {
		feed.Cursor = in.Cursor
	}
	// Rejects are listed at the end, so a run that may have some reads all of its input.
	if s.MaxRejects == 0 && !slices.ContainsFunc(run.Steps, func(step pipeline.Step) bool { return step.Whole || step.Remembers }) {
		feed.Checkpoint = in.Checkpoint
	}
	if err := out.Write(ctx, feed); err != nil {
		return nil, err
	}
	result.Written, result.Notes = out.Written, append(out.Notes, result.Notes...)
	return result, nil
}

func sameFile(a, b sqldb.Database) bool {
	first, _ := a.(sqlite.File)
	second, _ := b.(sqlite.File)
	one, _ := os.Stat(string(first))
	other, _ := os.Stat(string(second))
	return one != nil && other != nil && os.SameFile(one, other)
}
