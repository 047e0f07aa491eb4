package mapreduce

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/garner/garner/blob"
	"github.com/garner/garner/job"
	"github.com/garner/garner/mapreduce/internal/shuffle"
)

// RunOptions steer one run. The zero value runs it in this process.
type RunOptions struct {
	// Runner, if not nil, has the tasks done by workers. The engine then needs a store.
	Runner Runner
	// Storage is the URL that engines without a [Settings.Store] open. Workers see it, so it must hold no secret.
	Storage string
	// ID names the run, in letters, digits, dots, hyphens and underscores. If it fails or its
	// coordinator dies, a run with the same ID and store goes on after the steps that were finished.
	ID string
	// Deterministic says that a run which has failed permanently would fail again under its ID, so that nothing of it is kept.
	Deterministic bool
	// OnEvent, if not nil, is told of each step's progress. Calls do not overlap.
	OnEvent func(job.Event)
}

// Run runs a pipeline for what its steps write, and then deletes its temporary data.
func (e *Engine) Run(ctx context.Context, pipeline string, args any, options RunOptions) error {
	result, err := e.Compute(ctx, pipeline, args, options)
	if err != nil {
		return err
	}
	return result.Close()
}

// Compute runs a pipeline, and keeps the pairs of its jobs until the result is closed.
func (e *Engine) Compute(ctx context.Context, pipeline string, args any, options RunOptions) (*Result, error) {
	r, err := e.begin(ctx, pipeline, args, options)
	if err != nil {
		return nil, err
	}
	events := newProgress(pipeline, len(r.stages), options.OnEvent)
	events.send(job.Event{Kind: job.JobStarted, Status: job.Running, Message: pipeline})
	if err = r.execute(ctx, options.Runner, events); err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	events.finish(err)
	if err == nil {
		return &Result{run: r, fetched: map[int][]shuffle.Sorted{}}, nil
	}
	failure, ok := errors.AsType[*TaskError](err)
	if options.ID == "" || r.store == nil || (ok && (failure.Unshared || (failure.Permanent && options.Deterministic))) {
		// Nothing can resume it. The failure matters more than what may be left behind.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		_ = r.remove(ctx)
	}
	return nil, err
}

var validID = regexp.MustCompile(`^[A-Za-z0-9._-]*$`)

// begin describes the run in the store, unless it is there to be resumed.
func (e *Engine) begin(ctx context.Context, pipeline string, args any, options RunOptions) (*run, error) {
	if !validID.MatchString(options.ID) {
		return nil, fmt.Errorf("the run ID %q may hold only letters, digits, dots, hyphens and underscores", options.ID)
	}
	encoded, err := json.Marshal(args)
	if err != nil {
		return nil, fmt.Errorf("the arguments of pipeline %s: %w", pipeline, err)
	}
	p, err := e.build(ctx, pipeline, encoded)
	if err != nil {
		return nil, err
	}
	d := description{Pipeline: pipeline, Args: encoded, Outline: p.outline(), Token: rand.Text()}
	ref := Ref{Storage: options.Storage, ID: cmp.Or(options.ID, d.Token), Token: d.Token}
	if e.settings.Store == nil && options.Storage == "" && options.Runner == nil {
		return e.newRun(ref, p, nil), nil
	}
	store, err := e.folder(ctx, ref)
	if err != nil {
		return nil, err
	}
	var earlier description
	switch err = getJSON(ctx, store, descriptionKey, &earlier); {
	case errors.Is(err, blob.ErrNotExist):
		err = putJSON(ctx, store, descriptionKey, d)
	case err != nil:
	case earlier.Pipeline != d.Pipeline || earlier.Outline != d.Outline || !bytes.Equal(earlier.Args, d.Args):
		err = fmt.Errorf("the unfinished run %s has other steps or arguments: use another ID, or delete %s", ref.ID, store.Name(""))
	default:
		ref.Token = earlier.Token
	}
	return e.newRun(ref, p, store), err
}

// execute runs the stages that have not been committed: first those of the coordinator, which need no others.
func (r *run) execute(ctx context.Context, runner Runner, events *progress) error {
	settings := &r.engine.settings
	here := &Execution{Ref: r.Ref, Attempts: settings.Retries + 1, RetryDelay: settings.RetryDelay, run: r, progress: events}
	away := new(*here)
	for _, s := range r.stages {
		x := here
		if runner != nil && !s.local {
			x = away
		}
		described := Stage{Index: s.index, Name: s.label, Tasks: s.tasks, Jobs: min(cmp.Or(s.jobs, s.tasks), s.tasks), Enqueue: s.enqueue}
		if _, err := r.receipts(ctx, s); err == nil {
			events.report(described, s.tasks)
			continue
		} else if !errors.Is(err, blob.ErrNotExist) {
			return err
		}
		for _, earlier := range x.Stages {
			if slices.Contains(s.needs, earlier.Index) {
				described.Needs = append(described.Needs, earlier.Index)
			}
		}
		x.Stages = append(x.Stages, described)
	}
	if err := here.runHere(ctx); err != nil || len(away.Stages) == 0 {
		return err
	}
	if err := runner.Run(ctx, away); err != nil {
		return err
	}
	// Success is what the store shows, whatever the runner says.
	for _, s := range away.Stages {
		if _, err := r.receipts(ctx, r.stages[s.Index]); err != nil {
			return fmt.Errorf("step %s was not finished: %w", s.Name, err)
		}
		events.report(s, s.Tasks)
	}
	return nil
}
