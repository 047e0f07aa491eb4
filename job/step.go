package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

// ErrUndo is joined to the error of a step whose undo hook failed as well.
var ErrUndo = errors.New("undo failed")

// Step is one piece of a job's work. Only Name and Run are required.
type Step struct {
	Name string
	// Run does the work, and returns soon after ctx ends. A panic in it fails the step.
	Run func(ctx context.Context, task *Task) error
	// Undo is called after each attempt that failed or was cancelled, once its resources are closed.
	// Its context does not end with the job's.
	Undo func(ctx context.Context) error
	// Retry runs the whole step again after a failure, unless Undo failed too.
	Retry Retry
	// Message is what the step's events say. The default is Name.
	Message string
	// Quiet counts the step without events for its start and its success.
	Quiet bool
}

// Counts says what became of a step's items.
type Counts struct {
	Read     int64 `json:"read"`
	Filtered int64 `json:"filtered"`
	Written  int64 `json:"written"`
	Rejected int64 `json:"rejected"`
}

func (c *Counts) add(more Counts) {
	c.Read += more.Read
	c.Filtered += more.Filtered
	c.Written += more.Written
	c.Rejected += more.Rejected
}

// StepReport says how a step ended.
type StepReport struct {
	Name     string
	Status   Status
	Attempts int
	Duration time.Duration
	// Counts are those of the last attempt.
	Counts Counts
	Err    error
}

// Progress says where a step stands within its work.
type Progress struct {
	// Message replaces the step's message from now on, unless it is empty.
	Message string
	// Done counts up to Total, which is 0 if it is not known.
	Done, Total int64
	// Unit is what they count, such as "bytes" or "rows".
	Unit string
}

// progressInterval is the least time between two progress events with the same message.
const progressInterval = 100 * time.Millisecond

// Task is a running step's line to its job. Any goroutine may use it until the step's Run returns.
type Task struct {
	step   Step
	index  int
	events *tracker

	mu       sync.Mutex
	message  string
	counts   Counts
	reported time.Time
	closers  []func() error
}

// Count adds to the step's counts.
func (t *Task) Count(more Counts) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts.add(more)
}

// Report tells of progress. It may be called for every batch: reports that come too fast are dropped.
func (t *Task) Report(p Progress) {
	t.mu.Lock()
	message := cmp.Or(p.Message, t.message)
	due := message != t.message || time.Since(t.reported) >= progressInterval
	if due {
		t.message, t.reported = message, time.Now()
	}
	t.mu.Unlock()
	if !due {
		return
	}
	if p.Total > 0 {
		t.events.advance(t.index, float64(p.Done)/float64(p.Total))
	}
	t.emit(Event{Kind: StepProgress, Status: Running, Done: p.Done, Total: p.Total, Unit: p.Unit})
}

// Warn tells of an error that does not stop the step.
func (t *Task) Warn(err error) { t.emit(Event{Kind: StepWarning, Status: Running, Error: err.Error()}) }

// Defer has release called when the attempt ends, however it does, last in first out. Its error fails the step.
func (t *Task) Defer(release func() error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closers = append(t.closers, release)
}

func (t *Task) emit(e Event) {
	t.mu.Lock()
	e.Step, e.Message, e.Counts = t.step.Name, t.message, t.counts
	t.mu.Unlock()
	t.events.emit(e)
}

func (t *Task) run(ctx context.Context, report *StepReport) error {
	start := time.Now()
	t.message = cmp.Or(t.step.Message, t.step.Name)
	if !t.step.Quiet {
		t.emit(Event{Kind: StepStarted, Status: Running})
	}
	err := t.step.Retry.do(ctx, t.retrying, func() error {
		report.Attempts++
		return t.attempt(ctx)
	})
	report.Status, report.Duration, report.Counts, report.Err = statusOf(ctx, err), time.Since(start), t.counts, err
	if err != nil {
		t.emit(Event{Kind: StepFinished, Status: report.Status, Error: err.Error()})
		return err
	}
	t.events.advance(t.index, 1)
	if !t.step.Quiet {
		t.emit(Event{Kind: StepFinished, Status: Completed})
	}
	return nil
}

func (t *Task) retrying(err error) {
	t.emit(Event{Kind: StepRetrying, Status: Running, Error: err.Error()})
}

func (t *Task) attempt(ctx context.Context) error {
	t.counts, t.closers = Counts{}, nil
	err := recovered(func() error { return t.step.Run(ctx, t) })
	for _, release := range slices.Backward(t.closers) {
		if closeErr := recovered(release); closeErr != nil {
			err = errors.Join(err, closeErr)
		}
	}
	if err == nil || t.step.Undo == nil {
		return err
	}
	if undoErr := recovered(func() error { return t.step.Undo(context.WithoutCancel(ctx)) }); undoErr != nil {
		t.emit(Event{Kind: StepUndone, Status: Failed, Error: undoErr.Error()})
		return errors.Join(err, fmt.Errorf("%w: %w", ErrUndo, undoErr))
	}
	t.emit(Event{Kind: StepUndone, Status: Completed})
	return err
}

// recovered turns a panic into an error, so that resources are still closed and hooks still run.
func recovered(call func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	return call()
}
