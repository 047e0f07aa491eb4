package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/format"
	"github.com/garner/garner/job"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Load describes a load of files into a table. Only Paths is required.
type Load struct {
	// Paths are files, patterns or "-". Several, or a pattern, are an inbox: files loaded before are skipped.
	Paths []string
	// Stdin is what "-" reads.
	Stdin io.Reader
	// Format names the files' format. By default each file's extension does.
	Format string
	// Read overrides what the format works out for itself.
	Read format.ReadOptions
	// Into says where the records go. Its Table defaults to the name of a single file, in snake_case.
	Into warehouse.LoadOptions
	// OnEvent, if not nil, is told of progress.
	OnEvent func(job.Event)
}

// Load reads files into db in one transaction. Options that are wrong whatever the files hold give
// a *warehouse.UsageError.
func (r *Registry) Load(ctx context.Context, db *warehouse.Warehouse, load Load) (*warehouse.Result, error) {
	if err := load.settle(); err != nil {
		return nil, err
	}
	var result *warehouse.Result
	run := func(ctx context.Context, task *job.Task) error {
		input, err := r.openInput(ctx, db, &load)
		if err != nil {
			return err
		}
		defer input.Close() // it only frees copies, so its failure must not disown a commit
		defer watch(task, input, &load.Into)()
		if result, err = db.Load(ctx, load.Into, input.Sources()...); err != nil {
			return err
		}
		written := result.Inserted + result.Updated
		task.Count(job.Counts{
			Read: written + result.Unchanged + result.Rejected, Written: written + result.Deleted, Rejected: result.Rejected,
		})
		return nil
	}
	plan := job.Job{Name: "load " + load.Into.Table, OnEvent: load.OnEvent}
	_, err := plan.Then(job.Step{Name: "load", Message: "reading", Run: run}).Run(ctx)
	return result, err
}

// settle fills in what follows from the paths, and checks the options.
func (l *Load) settle() error {
	if len(l.Paths) == 0 {
		return usagef("name a file to load")
	}
	if l.Read.HeaderRow < 0 {
		return usagef("--header-row counts from 1")
	}
	inbox := len(l.Paths) > 1 || file.IsPattern(l.Paths[0])
	if inbox {
		l.Into.Inbox = true
		l.Into.Config += fmt.Sprintf("%q", []any{
			l.Format, l.Read.Sheet, l.Read.Delimiter, l.Read.Encoding, l.Read.Records, fmt.Sprint(l.Read.HeaderRow, l.Read.NoHeader),
		})
	}
	if l.Into.Table == "" {
		if inbox {
			return usagef("several files, or a pattern, go into one table: name it with --table")
		}
		if l.Into.Table = record.SnakeCase(file.Stem(l.Paths[0])); l.Into.Table == "" {
			return usagef("the input has no name to give the table: name it with --table")
		}
	}
	return l.Into.Validate()
}

// openInput opens the files, telling their format what the table already knows.
func (r *Registry) openInput(ctx context.Context, db *warehouse.Warehouse, load *Load) (*file.Input, error) {
	read := load.Read
	read.Key = load.Into.Key
	table, err := db.Table(ctx, load.Into.Table)
	switch {
	case err == nil:
		read.Lists = slices.Concat(read.Lists, table.Lists())
		if len(read.Key) == 0 {
			read.Key = table.Key
		}
	case !errors.Is(err, warehouse.ErrNoTable) && !errors.Is(err, warehouse.ErrNoDatabase):
		return nil, err
	}
	input, err := file.Open(ctx, load.Paths, file.Options{Formats: r.Formats, Format: load.Format, Read: read, Stdin: load.Stdin})
	if errors.Is(err, file.ErrUnknownFormat) {
		return nil, usagef("%v", err)
	}
	return input, err
}

// watch reports the bytes read, and the warehouse's later stages, until stop is called.
func watch(task *job.Task, input *file.Input, into *warehouse.LoadOptions) (stop func()) {
	callers := into.OnProgress
	into.OnProgress = func(stage string, done, total int64) {
		task.Report(job.Progress{Message: stage, Done: done, Total: total, Unit: "rows"})
		if callers != nil {
			callers(stage, done, total)
		}
	}
	stopped := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		var reported int64
		for ticks := time.Tick(125 * time.Millisecond); ; {
			select {
			case <-stopped:
				return
			case <-ticks:
			}
			if done, total := input.Progress(); done != reported {
				reported = done
				task.Report(job.Progress{Message: "reading", Done: done, Total: total, Unit: "bytes"})
			}
		}
	})
	return func() {
		close(stopped)
		watcher.Wait()
	}
}
