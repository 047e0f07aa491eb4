package mapreduce

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Runner has tasks done by workers. Package runnertest checks one.
type Runner interface {
	// Run has [Engine.Do] called for each task of each stage, after the stages that it needs have
	// been committed. It commits a stage with one receipt for each task, and never with others.
	// It gives the [*TaskError] of a task that fails for good, and stops the work when ctx ends.
	Run(ctx context.Context, x *Execution) error
}

// Ref leads a worker to a run. It holds neither data nor arguments.
type Ref struct {
	Storage string `json:"storage,omitempty"`
	ID      string `json:"id"`
	// Token is the same for a run that is resumed, and for no other.
	Token string `json:"token"`
}

// Stage is a step as a runner sees it.
type Stage struct {
	Index int    `json:"index"`
	Name  string `json:"name"`
	Tasks int    `json:"tasks"`
	// Jobs is the most tasks that may run at once.
	Jobs int `json:"jobs"`
	// Needs holds the indexes of earlier stages of the execution.
	Needs   []int   `json:"needs,omitempty"`
	Enqueue Enqueue `json:"-"`
}

// Task is one attempt at one partition of a step.
type Task struct {
	Run       Ref    `json:"run"`
	Stage     int    `json:"stage"`
	Step      string `json:"step"`
	Partition int    `json:"partition"`
	// Attempt counts from 1.
	Attempt int `json:"attempt"`
}

type taskKey struct{}

// TaskOf gives the task in which a step's function was called with ctx.
func TaskOf(ctx context.Context) Task {
	task, _ := ctx.Value(taskKey{}).(Task)
	return task
}

// Receipt refers to the output of an attempt. Runners only pass it on.
type Receipt struct {
	ID   uint64 `json:"i,omitempty"`
	Size int64  `json:"s,omitempty"`
	// First and Last bound the partitions that have pairs.
	First int `json:"f,omitempty"`
	Last  int `json:"l,omitempty"`
}

// Execution is the stages of a run that have yet to be done. It travels as JSON, without its methods.
type Execution struct {
	Ref    Ref     `json:"ref"`
	Stages []Stage `json:"stages"`
	// Attempts is how many a task gets, those of workers that died included.
	Attempts   int           `json:"attempts"`
	RetryDelay time.Duration `json:"retry_delay"`

	run      *run
	progress *progress
}

// Task gives the first attempt at a partition.
func (x *Execution) Task(s Stage, partition int) Task {
	return Task{Run: x.Ref, Stage: s.Index, Step: s.Name, Partition: partition, Attempt: 1}
}

// Report says how many of a stage's tasks are done. Any goroutine may call it.
func (x *Execution) Report(s Stage, done int) { x.progress.report(s, done) }

// Warn tells the user of something that holds the run up.
func (x *Execution) Warn(message string) { x.progress.warn(message) }

// EachStage calls work for each stage as soon as it can start, and commits the receipts that it gives.
func (x *Execution) EachStage(ctx context.Context, work func(context.Context, Stage) ([]Receipt, error)) error {
	finished := map[int]chan struct{}{}
	for _, s := range x.Stages {
		finished[s.Index] = make(chan struct{})
	}
	stages, ctx := errgroup.WithContext(ctx)
	for _, s := range x.Stages {
		stages.Go(func() error {
			for _, need := range s.Needs {
				select {
				case <-finished[need]:
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			x.Report(s, 0)
			receipts, err := work(ctx, s)
			if err == nil {
				err = x.persist(ctx, func(int) error { return x.run.commit(ctx, x.run.stages[s.Index], receipts) })
			}
			if err == nil {
				x.Report(s, s.Tasks)
				close(finished[s.Index])
			}
			return err
		})
	}
	return stages.Wait()
}

// persist calls try until it succeeds, fails for good or has had its attempts.
func (x *Execution) persist(ctx context.Context, try func(attempt int) error) error {
	for attempt := 1; ; attempt++ {
		err := try(attempt)
		if err == nil || attempt >= x.Attempts || (Task{}).Fail(err).Permanent {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(x.RetryDelay):
		}
	}
}

// runHere does the stages in this process.
func (x *Execution) runHere(ctx context.Context) error {
	return x.EachStage(ctx, func(ctx context.Context, s Stage) ([]Receipt, error) {
		receipts := make([]Receipt, s.Tasks)
		var done atomic.Int64
		tasks, ctx := errgroup.WithContext(ctx)
		tasks.SetLimit(min(s.Jobs, x.run.engine.Cores()))
		for partition := range s.Tasks {
			tasks.Go(func() error {
				return x.persist(ctx, func(attempt int) (err error) {
					task := x.Task(s, partition)
					task.Attempt = attempt
					if receipts[partition], err = x.run.do(ctx, task); err == nil {
						x.Report(s, int(done.Add(1)))
					}
					return err
				})
			})
		}
		return receipts, tasks.Wait()
	})
}

// Do makes one attempt at a task, once a core is free. Its error is a [*TaskError].
func (e *Engine) Do(ctx context.Context, task Task) (Receipt, error) {
	r, err := e.join(ctx, task.Run)
	if err != nil {
		return Receipt{}, e.failed(ctx, task, err)
	}
	return r.do(ctx, task)
}

// Commit makes the outputs of the given attempts those of a stage. If that has been committed, it does nothing.
func (e *Engine) Commit(ctx context.Context, ref Ref, stage int, receipts []Receipt) error {
	r, err := e.join(ctx, ref)
	if err != nil {
		return err
	}
	if stage < 0 || stage >= len(r.stages) {
		return errNoTask
	}
	return r.commit(ctx, r.stages[stage], receipts)
}

var errNoTask = Permanent(errors.New("the pipeline has no such step or partition"))

func (r *run) do(ctx context.Context, task Task) (Receipt, error) {
	e := r.engine
	if task.Stage < 0 || task.Stage >= len(r.stages) || task.Partition < 0 || task.Partition >= r.stages[task.Stage].tasks {
		return Receipt{}, e.failed(ctx, task, errNoTask)
	}
	select {
	case e.cores <- struct{}{}:
		defer func() { <-e.cores }()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return Receipt{}, task.Fail(err)
	}
	a := &attempt{Task: task, ctx: context.WithValue(ctx, taskKey{}, task), run: r, stage: r.stages[task.Stage]}
	a.scratch.Dir = e.settings.TempDir
	if err := protect(a.do); err != nil {
		return Receipt{}, e.failed(ctx, task, err)
	}
	return a.receipt, nil
}

func (e *Engine) failed(ctx context.Context, task Task, err error) error {
	if ctx.Err() == nil {
		e.settings.Logger.Error("a task failed", "step", task.Step, "partition", task.Partition, "attempt", task.Attempt, "error", err)
	}
	return task.Fail(err)
}

// Cluster is a runner that a process can also join as a worker.
type Cluster interface {
	Runner
	// Work does tasks with the engine until ctx ends, and then gives nil.
	Work(ctx context.Context, e *Engine) error
	Close() error
}

// Dialer connects to the cluster at a URL.
type Dialer func(ctx context.Context, url string) (Cluster, error)
