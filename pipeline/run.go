package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/garner/garner/format"
	"github.com/garner/garner/job"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Pipeline takes data from a source, through steps, into a sink.
type Pipeline struct {
	Name  string
	From  Source
	Steps []Step
	Into  Sink
	// Needs names the pipelines of the same project that run before this one.
	Needs []string
	// Config sums up source and steps. Inboxes and cursors start over when it changes.
	Config string
	// Dir is the folder from which relative paths count. The default is the working one.
	Dir string

	// hidden holds, by name, the values of the variables in its YAML.
	hidden map[string]string
}

// RunOptions steer one run. Those with a JSON name reach a child process.
type RunOptions struct {
	// DryRun does all but store.
	DryRun bool `json:"dry_run"`
	// Restart sets cursors, inboxes and positions aside, so that all is read and written again.
	Restart bool `json:"restart"`
	// Cluster, if not empty, is the URL of the workers that do map/reduce steps, and Storage is where they exchange data.
	Cluster string `json:"cluster"`
	Storage string `json:"storage"`
	// Memory is how many bytes such a step may take here. Zero means the default.
	Memory int64 `json:"memory"`
	// UntilEmpty ends the run of a queue's consumer once it has had all messages.
	UntilEmpty bool `json:"until_empty"`
	// Metrics is an address, such as :9090, at which a queue's consumer serves /healthz and /metrics.
	Metrics string `json:"metrics"`
	// Rebuild, if not nil, replays the pipeline's archived messages in place of opening its source.
	Rebuild *Rebuild `json:"rebuild"`

	// Stdin and Stdout are what the path "-" stands for.
	Stdin  io.Reader `json:"-"`
	Stdout io.Writer `json:"-"`
	// OnEvent, if not nil, is told of progress.
	OnEvent func(job.Event) `json:"-"`
	// OnNotice, if not nil, is told what a run that does not end by itself cannot keep for its summary.
	OnNotice func(string) `json:"-"`
	// OnChange, if not nil, is called before the commit with each change to a warehouse table.
	OnChange func(warehouse.Change) error `json:"-"`

	database string // the warehouse's address, if it is known
}

// Run is one run of a pipeline, as its source, steps and sink see it.
type Run struct {
	*Pipeline
	RunOptions
	Registry *Registry
	// Task takes reports of progress, and counts.
	Task *job.Task
	// SinkState is for what the sink keeps from its Cursor to its Write.
	SinkState any
	// Find, if not nil, is how steps must read tables. [Run.Through] sets it.
	Find FindRows

	warehouse func() (*warehouse.Warehouse, error)
	mu        sync.Mutex
	later     []Step // those after the one that is being applied
	input     *Input
	closers   []io.Closer
	notes     []string
	counters  []func() job.Counts
}

// Warehouse gives the project's warehouse, which is opened only if it is asked for.
func (r *Run) Warehouse() (*warehouse.Warehouse, error) { return r.warehouse() }

// Path gives the place of a path that the YAML names. A URL, and "-", stay as they are.
func (r *Run) Path(path string) string { return within(r.Dir, path) }

func within(dir, path string) string {
	if dir == "" || dir == "." || path == "" || path == "-" || filepath.IsAbs(path) ||
		urlScheme.MatchString(path) || connectionString.MatchString(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// Types gives a step that is being applied those of the sink's types whose columns reach the sink as the step leaves them.
func (r *Run) Types() map[string]record.Kind {
	types := maps.Clone(r.Into.Cells.Types)
	maps.DeleteFunc(types, func(name string, _ record.Kind) bool {
		return slices.ContainsFunc(r.later, func(s Step) bool { return s.Keeps == nil || !s.Keeps(name) })
	})
	return types
}

// AlsoReads tells of a further input that a step has opened, whose files the sink must not replace.
func (r *Run) AlsoReads(other *Input) { r.input.paths = append(r.input.paths, other.paths...) }

// Hide gives text without the values of the variables in the pipeline's YAML, which may be secret.
func (p *Pipeline) Hide(text string) string { return hide(text, p.hidden) }

// Defer has c closed when the run ends. What is committed by then stays so, so its error is only a note.
func (r *Run) Defer(c io.Closer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closers = append(r.closers, c)
}

// Count has counts asked, once the run has succeeded, for what a step left out.
func (r *Run) Count(counts func() job.Counts) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.counters = append(r.counters, counts)
}

// Notef adds a line to the summary.
func (r *Run) Notef(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

// Notice tells the user at once what a run that does not end by itself cannot keep for its summary.
func (r *Run) Notice(text string) {
	if r.OnNotice != nil {
		r.OnNotice(r.Name + ": " + r.Hide(text))
	}
}

// Cursor gives what [Input.Cursor] gave in the last run that committed, or "" to start from the beginning.
func (r *Run) Cursor(ctx context.Context) (string, error) {
	if r.Into.Cursor == nil || r.Restart || r.NeedsWhole() {
		return "", nil
	}
	return r.Into.Cursor(ctx, r)
}

// UsesStreams reports whether the pipeline reads standard input or writes standard output.
func (p *Pipeline) UsesStreams() bool { return p.From.stdin || p.Into.stdout }

// NeedsWhole reports whether a step needs all of the input.
func (p *Pipeline) NeedsWhole() bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Whole })
}

func (p *Pipeline) consults() bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Consults })
}

// ReadOptions gives options for a format, with what the target table knows added.
func (r *Run) ReadOptions(ctx context.Context, read format.ReadOptions) (format.ReadOptions, error) {
	into := r.Into.table
	if into == nil || len(r.Steps) > 0 {
		return read, nil
	}
	db, err := r.Warehouse()
	if err != nil {
		return read, err
	}
	read.Key = into.Key
	table, err := db.Table(ctx, r.loadOptions().Table)
	if errors.Is(err, warehouse.ErrNoTable) || errors.Is(err, warehouse.ErrNoDatabase) {
		return read, nil
	}
	if err != nil {
		return read, err
	}
	if read.Lists, read.Singles = slices.Concat(read.Lists, table.Lists()), table.Singles(); len(read.Key) == 0 {
		read.Key = table.Key
	}
	return read, nil
}

// Run runs one pipeline. db may be nil if the pipeline has no use for a warehouse.
func (r *Registry) Run(ctx context.Context, db *warehouse.Warehouse, p *Pipeline, options RunOptions) (*Result, error) {
	return r.run(ctx, p.Name, p, options, func() (*warehouse.Warehouse, error) {
		if db == nil {
			return nil, usagef("the pipeline needs a warehouse")
		}
		return db, nil
	})
}

func (r *Registry) run(
	ctx context.Context, name string, p *Pipeline, options RunOptions, db func() (*warehouse.Warehouse, error),
) (result *Result, err error) {
	work := func(ctx context.Context, task *job.Task) (err error) {
		run := &Run{Pipeline: p, RunOptions: options, Registry: r, Task: task, warehouse: db}
		defer func() { run.finish(result) }()
		result, err = run.flow(ctx)
		return p.explain(err)
	}
	plan := job.Job{Name: name, OnEvent: options.OnEvent}
	_, err = plan.Then(job.Step{Name: "load", Message: "reading", Run: work}).Run(ctx)
	return result, err
}

func (r *Run) flow(ctx context.Context) (*Result, error) {
	in, err := r.open(ctx)
	if err != nil {
		return nil, err
	}
	if r.fed() {
		return r.From.Feeder.Write(ctx, r, in)
	}
	r.input, in.Inbox = in, in.Inbox && !r.NeedsWhole()
	for i := range in.Sources {
		in.Sources[i].Name = hide(in.Sources[i].Name, r.hidden)
	}
	if in.Progress != nil {
		defer r.watch(in.Progress)()
	}
	if in.Slow {
		if err := r.Spool(ctx, in); err != nil {
			return nil, err
		}
	}
	for i, step := range r.Steps {
		r.later = r.Steps[i+1:]
		if err := step.Apply(ctx, r, in); err != nil {
			return nil, err
		}
		in.files = nil
	}
	return r.Into.Write(ctx, r, in)
}

// Spool copies the input's sources, but not those that the inbox is going to skip.
func (r *Run) Spool(ctx context.Context, in *Input) error {
	loaded, err := r.loaded(ctx, in)
	if err != nil {
		return err
	}
	for i, source := range in.Sources {
		if was, found := loaded[source.Name]; found && source.Version != nil {
			if version, err := source.Version(ctx); err == nil && version == was {
				continue
			}
		}
		copied, err := record.NewSpool(ctx, source)
		if err != nil {
			return err
		}
		r.Defer(copied)
		in.Sources[i] = copied.Source()
	}
	in.Slow, in.Checkpoint = false, nil
	return nil
}

func (r *Run) finish(result *Result) {
	for _, c := range slices.Backward(r.closers) {
		if err := c.Close(); err != nil {
			r.Notef("while cleaning up: %v", err)
		}
	}
	if result == nil {
		return
	}
	result.Notes = append(r.notes, result.Notes...)
	for i, note := range result.Notes {
		result.Notes[i] = r.reword(note)
	}
	result.Target = hide(result.Target, r.hidden)
	for _, counts := range r.counters {
		result.Filtered += counts().Filtered
	}
	counts := job.Counts{
		Read: result.Written + result.Rejected + result.Filtered, Filtered: result.Filtered, Written: result.Written, Rejected: result.Rejected,
	}
	if load := result.Load; load != nil {
		counts.Read += load.Unchanged - load.Deleted
	}
	r.Task.Count(counts)
}

// watch reports the bytes read until stop is called.
func (r *Run) watch(progress func() (done, total int64)) (stop func()) {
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
			if done, total := progress(); done != reported {
				reported = done
				r.Task.Report(job.Progress{Message: "reading", Done: done, Total: total, Unit: "bytes"})
			}
		}
	})
	return func() {
		close(stopped)
		watcher.Wait()
	}
}
