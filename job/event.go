package job

import (
	"cmp"
	"encoding/json"
	"io"
	"sync"
	"time"
)

// Kind says what an event is about.
type Kind string

// The kinds of event. Status tells how a job, a step or an undo hook finished.
const (
	JobStarted   Kind = "job_started"
	StepStarted  Kind = "step_started"
	StepProgress Kind = "progress"
	StepWarning  Kind = "warning"
	StepRetrying Kind = "retry"
	StepUndone   Kind = "undo"
	StepFinished Kind = "step_finished"
	JobFinished  Kind = "job_finished"
)

// Event is one thing that happened in a job.
type Event struct {
	Kind    Kind   `json:"event"`
	Job     string `json:"job"`
	Step    string `json:"step,omitempty"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	// Current is the number of finished steps plus the fractions of the running ones. It never falls,
	// and reaches Steps when the job has completed.
	Current float64 `json:"current_step"`
	// Steps is the number of steps in the plan, plus one for the job's end.
	Steps int `json:"steps"`
	// Done, Total and Unit are those of a step's [Progress].
	Done  int64  `json:"done,omitempty"`
	Total int64  `json:"total,omitempty"`
	Unit  string `json:"unit,omitempty"`
	// Counts are the step's, or at the job's end the sum of all.
	Counts Counts `json:"counts,omitzero"`
	Error  string `json:"error,omitempty"`
	// Heartbeat marks the repetition of an event after a silence.
	Heartbeat bool `json:"heartbeat,omitempty"`
}

// JSONLines gives a listener that writes each event to w as one line of JSON.
func JSONLines(w io.Writer) func(Event) {
	encoder := json.NewEncoder(w)
	return func(e Event) {
		_ = encoder.Encode(e) // the work goes on though nobody watches it
	}
}

// tracker stamps events with how far the job has come.
type tracker struct {
	job   string
	pulse *pulse

	mu        sync.Mutex
	fractions []float64 // by step
}

func (t *tracker) advance(step int, fraction float64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.fractions[step] = max(t.fractions[step], min(fraction, 1))
}

func (t *tracker) emit(e Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	e.Job, e.Steps = t.job, len(t.fractions)+1
	for _, fraction := range t.fractions {
		e.Current += fraction
	}
	t.pulse.emit(e)
}

func (t *tracker) finish(report *Report, err error) {
	e := Event{Kind: JobFinished, Status: report.Status, Message: "Done.", Current: 1}
	if err != nil {
		e.Message, e.Current, e.Error = "Stopped.", 0, err.Error()
	}
	for _, step := range report.Steps {
		e.Counts.add(step.Counts)
	}
	t.emit(e)
}

// pulse hands events to a listener one at a time, and repeats the last after each silence until the job has finished.
type pulse struct {
	listener func(Event)
	silence  time.Duration

	mu      sync.Mutex
	timer   *time.Timer
	last    Event
	calmed  bool
	stopped bool
}

func newPulse(listener func(Event), silence time.Duration) *pulse {
	return &pulse{listener: listener, silence: cmp.Or(silence, 2*time.Second), stopped: listener == nil}
}

func (p *pulse) emit(e Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.send(e)
}

func (p *pulse) beat() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if again := p.last; again.Kind != JobFinished && !p.calmed {
		again.Heartbeat = true
		p.send(again)
	}
}

func (p *pulse) send(e Event) {
	if p.stopped {
		return
	}
	p.last = e
	p.listener(e)
	if p.timer != nil {
		p.timer.Reset(p.silence)
	} else if p.silence > 0 {
		p.timer = time.AfterFunc(p.silence, p.beat)
	}
}

// calm ends the heartbeat, but lets events through.
func (p *pulse) calm() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calmed = true
}

func (p *pulse) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
	if p.timer != nil {
		p.timer.Stop()
	}
}
