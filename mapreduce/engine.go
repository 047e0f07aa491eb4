// Package mapreduce runs map/reduce jobs over data larger than memory.
//
// A [Job] is a chain of steps over typed pairs, such as [Parallelize], [Map] and [Reduce]. A pipeline
// is a function that builds jobs from arguments, and is given a name with [Register]. Code never
// travels: each worker builds the pipeline again, so that must always give the same steps.
//
// [Engine.Run] uses all cores and temporary files. Given a [Runner] from package temporal or queue,
// it runs the same tasks on other machines, with the same result.
//
// Keys are null, booleans, numbers, strings or arrays of these, as package encoding/json writes
// them. Values are anything that it can write and read back. A number inside an any comes back as
// a json.Number, with all of its digits.
package mapreduce

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/garner/garner/blob"
)

// Settings say what an engine may use. The zero value runs pipelines in this process.
type Settings struct {
	// Store holds the data between steps, where all workers can reach it. Without one, a run
	// stays in this process and cannot be resumed.
	Store *blob.Store
	// Open, in a worker without a Store, opens the one that a run's [RunOptions.Storage] names.
	Open blob.Opener

	// Cores is how many tasks run at once. The default is the number of processors.
	Cores int
	// MemoryLimit is how many bytes they may take together, beside what the pipeline's own
	// functions hold. The default is 1 GiB.
	MemoryLimit int64
	// MaxOpenFiles is how many sorted runs a task merges at once. It is at least 2, and by default 64.
	MaxOpenFiles int
	// Transfers is how many files a task downloads at once. The default is 8.
	Transfers int
	// TempDir is where tasks spill. The default is the system's temporary folder.
	TempDir string

	// Retries is how many more attempts follow a task's first. The default is 3, and a negative
	// number means none. Like RetryDelay, which is 5 s by default, it is the coordinator's that counts.
	Retries    int
	RetryDelay time.Duration
	// Logger, if not nil, is told of each attempt that fails.
	Logger *slog.Logger
}

// Engine knows pipelines by name. It coordinates their runs and, in a worker, does their tasks.
// Goroutines may share it.
type Engine struct {
	settings Settings
	cores    chan struct{}

	mu        sync.Mutex
	pipelines map[string]func(context.Context, json.RawMessage) ([]AnyJob, error)
	recent    []*run // the runs of which it last did tasks
}

// New gives an engine without pipelines.
func New(s Settings) (*Engine, error) {
	if s.Cores < 0 || s.MemoryLimit < 0 || s.Transfers < 0 || s.RetryDelay < 0 {
		return nil, errors.New("mapreduce: Cores, MemoryLimit, Transfers and RetryDelay cannot be negative")
	}
	if s.MaxOpenFiles = cmp.Or(s.MaxOpenFiles, 64); s.MaxOpenFiles < 2 {
		return nil, errors.New("mapreduce: MaxOpenFiles must be at least 2")
	}
	s.Cores, s.MemoryLimit = cmp.Or(s.Cores, runtime.GOMAXPROCS(0)), cmp.Or(s.MemoryLimit, 1<<30)
	s.Transfers, s.Retries, s.RetryDelay = cmp.Or(s.Transfers, 8), max(cmp.Or(s.Retries, 3), 0), cmp.Or(s.RetryDelay, 5*time.Second)
	s.Logger = cmp.Or(s.Logger, slog.New(slog.DiscardHandler))
	return &Engine{
		settings: s, cores: make(chan struct{}, s.Cores),
		pipelines: map[string]func(context.Context, json.RawMessage) ([]AnyJob, error){},
	}, nil
}

// Cores gives how many tasks the engine runs at once.
func (e *Engine) Cores() int { return e.settings.Cores }

// Register names a pipeline, whose arguments travel as JSON. The jobs that they build on need not
// be listed. It panics if the name is empty or taken.
func Register[Args any](e *Engine, name string, build func(ctx context.Context, args Args) ([]AnyJob, error)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if name == "" || e.pipelines[name] != nil {
		panic(fmt.Sprintf("mapreduce: the pipeline name %q is empty or taken", name))
	}
	e.pipelines[name] = func(ctx context.Context, encoded json.RawMessage) ([]AnyJob, error) {
		var args Args
		if err := json.Unmarshal(encoded, &args); err != nil {
			return nil, fmt.Errorf("its arguments: %w", err)
		}
		return build(ctx, args)
	}
}

func (e *Engine) build(ctx context.Context, name string, args json.RawMessage) (p *plan, err error) {
	e.mu.Lock()
	build := e.pipelines[name]
	e.mu.Unlock()
	if build == nil {
		return nil, Permanent(fmt.Errorf("no pipeline is registered as %q", name))
	}
	jobs, err := build(ctx, args)
	if err == nil {
		p, err = newPlan(jobs)
	}
	if err != nil {
		return nil, Permanent(fmt.Errorf("pipeline %s: %w", name, err))
	}
	return p, nil
}

func (e *Engine) folder(ctx context.Context, ref Ref) (store *blob.Store, err error) {
	switch store = e.settings.Store; {
	case store != nil:
	case ref.Storage == "" || e.settings.Open == nil:
		return nil, Permanent(errors.New("the run needs storage that all of its workers can reach"))
	default:
		if store, err = e.settings.Open(ctx, ref.Storage); err != nil {
			return nil, err
		}
	}
	return store.Sub("garner-run-" + ref.ID), nil
}

// join gives the run that a coordinator has described in the store.
func (e *Engine) join(ctx context.Context, ref Ref) (*run, error) {
	if r := e.recall(ref, nil); r != nil {
		return r, nil
	}
	store, err := e.folder(ctx, ref)
	if err != nil {
		return nil, err
	}
	d, err := describe(ctx, store, ref.Token)
	if err != nil {
		return nil, err
	}
	p, err := e.build(ctx, d.Pipeline, d.Args)
	if err != nil {
		return nil, err
	}
	if p.outline() != d.Outline {
		return nil, Permanent(fmt.Errorf("this worker builds other steps for pipeline %s than the coordinator: give both the same version", d.Pipeline))
	}
	return e.recall(ref, e.newRun(ref, p, store)), nil
}

// recall gives the recent run of that ref or else, if it is not nil, remembers and gives fresh.
func (e *Engine) recall(ref Ref, fresh *run) *run {
	const most = 8
	e.mu.Lock()
	defer e.mu.Unlock()
	if at := slices.IndexFunc(e.recent, func(r *run) bool { return r.Ref == ref }); at >= 0 {
		return e.recent[at]
	}
	if fresh != nil {
		e.recent = append([]*run{fresh}, e.recent[:min(len(e.recent), most-1)]...)
	}
	return fresh
}
