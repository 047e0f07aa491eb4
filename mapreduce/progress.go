package mapreduce

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/garner/garner/job"
)

// progress turns reports into events, one at a time.
type progress struct {
	mu      sync.Mutex
	name    string
	onEvent func(job.Event)
	steps   int
	current float64
	done    map[int]int
}

func newProgress(name string, steps int, onEvent func(job.Event)) *progress {
	return &progress{name: name, onEvent: onEvent, steps: steps + 1, done: map[int]int{}}
}

func (p *progress) report(s Stage, done int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	event := job.Event{
		Kind: job.StepProgress, Step: s.Name, Status: job.Running, Message: fmt.Sprint("step ", s.Name),
		Done: int64(done), Total: int64(s.Tasks), Unit: "tasks",
	}
	before, started := p.done[s.Index]
	if !started {
		start := event
		start.Kind, start.Done, p.done[s.Index] = job.StepStarted, 0, 0
		p.send(start)
	}
	if done <= before {
		return
	}
	if done == s.Tasks {
		event.Kind, event.Status = job.StepFinished, job.Completed
	}
	p.done[s.Index] = done
	p.current += float64(done-before) / float64(s.Tasks)
	p.send(event)
}

func (p *progress) warn(message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.send(job.Event{Kind: job.StepWarning, Status: job.Running, Message: message, Error: message})
}

func (p *progress) send(event job.Event) {
	if p.onEvent != nil {
		event.Job, event.Current, event.Steps = p.name, p.current, p.steps
		p.onEvent(event)
	}
}

func (p *progress) finish(err error) {
	event := job.Event{Kind: job.JobFinished, Status: job.Failed, Message: p.name}
	if errors.Is(err, context.Canceled) {
		event.Status = job.Cancelled
	}
	if err != nil {
		event.Error = err.Error()
	} else {
		event.Status, p.current = job.Completed, float64(p.steps)
	}
	p.send(event)
}
