package job

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// childVariable tells a process that [Isolate] started it.
const childVariable = "GARNER_JOB_CHILD"

// Child describes a job that runs in a process of its own. Only Name is required.
type Child struct {
	// Name picks one of the handlers that the program passes to [ServeChild].
	Name string
	// Options reach the handler as JSON, through a pipe: no other process sees them.
	Options any
	// Command is the program with its arguments. The default is this program, with none.
	Command []string
	// Grace is how long the child may take to end once it has been asked to. The default is 1 s.
	Grace time.Duration
	// OnEvent and Heartbeat are as for a [Job]. The heartbeat comes from the parent, however busy the child is.
	OnEvent   func(Event)
	Heartbeat time.Duration
	// Output gets all that the child prints. The default is os.Stderr.
	Output io.Writer
}

// ChildError is the error that a job gave in its child process.
type ChildError struct {
	Message string `json:"message"`
	// Type is the error's Go type, such as *fs.PathError.
	Type string `json:"type"`
}

func (e *ChildError) Error() string { return e.Message }

// request is all that the parent writes to the child's stdin. It then holds the pipe open while it lives.
type request struct {
	Name    string          `json:"name"`
	Options json.RawMessage `json:"options"`
	Grace   time.Duration   `json:"grace"`
}

// reply is one line of the child's stdout: an event, or at the end a result or an error.
type reply struct {
	Event  *Event          `json:"event,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  *ChildError     `json:"error,omitempty"`
}

// Isolate runs a job in a child process, and gives its result, or its error as a *[ChildError].
//
// When ctx ends, the child gets SIGTERM, and SIGKILL after the grace period; Isolate then gives the
// context's cause, unless the job still succeeded. If ctx has ended already, nothing starts. Isolate returns
// only when the child is gone, and the child does not outlive its parent by more than the grace period.
func Isolate[Result any](ctx context.Context, child Child) (result Result, err error) {
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	if child.Name == "" || child.Grace < 0 {
		return result, errors.New("job.Child needs a Name, and a Grace that is not negative")
	}
	if os.Getenv(childVariable) != "" {
		return result, errors.New("this program must call job.ServeChild before it calls job.Isolate")
	}
	options, err := json.Marshal(child.Options)
	if err != nil {
		return result, fmt.Errorf("options of job %s: %w", child.Name, err)
	}
	child.Grace = cmp.Or(child.Grace, time.Second)
	last, err := child.run(ctx, request{Name: child.Name, Options: options, Grace: child.Grace})
	switch {
	case last.Result != nil:
		err := json.Unmarshal(last.Result, &result)
		return result, err
	case ctx.Err() != nil:
		return result, context.Cause(ctx)
	case last.Error != nil:
		return result, last.Error
	default:
		return result, fmt.Errorf("the process of job %s ended before the job did: %w", child.Name, cmp.Or(err, errors.New("exit status 0")))
	}
}

func (c Child) command(ctx context.Context) (*exec.Cmd, error) {
	if len(c.Command) == 0 {
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		c.Command = []string{self}
	}
	cmd := exec.CommandContext(ctx, c.Command[0], c.Command[1:]...)
	cmd.Env = append(os.Environ(), childVariable+"=1")
	cmd.Stderr, cmd.WaitDelay = c.Output, c.Grace
	if c.Output == nil {
		cmd.Stderr = os.Stderr
	}
	leadGroup(cmd)
	return cmd, nil
}

// run gives the child's last reply, and how its process ended.
func (c Child) run(ctx context.Context, job request) (last reply, err error) {
	ctx, dismiss := context.WithCancel(ctx)
	defer dismiss()
	cmd, err := c.command(ctx)
	if err != nil {
		return last, err
	}
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return last, err
	}
	replies, stdout := io.Pipe()
	cmd.Stdout = stdout
	cmd.Cancel = func() error { return askToEnd(cmd.Process, lifeline) }
	if err := cmd.Start(); err != nil {
		return last, err
	}
	ended := make(chan error, 1)
	go func() {
		err := cmd.Wait()
		killGroup(cmd.Process.Pid)
		ended <- errors.Join(err, stdout.Close())
	}()
	_ = json.NewEncoder(lifeline).Encode(job) // a child that does not read it fails in a way that says more

	events := newPulse(c.OnEvent, c.Heartbeat)
	context.AfterFunc(ctx, events.calm)
	last = readReplies(replies, events)
	events.stop()
	dismiss() // a child that lingers gets the grace period too
	_, _ = io.Copy(io.Discard, replies)
	return last, <-ended
}

func readReplies(replies io.Reader, events *pulse) reply {
	for decoder := json.NewDecoder(replies); ; {
		var next reply
		if err := decoder.Decode(&next); err != nil {
			if _, garbled := errors.AsType[*json.SyntaxError](err); garbled {
				return reply{Error: &ChildError{Message: "the child process printed to stdout before it called job.ServeChild"}}
			}
			return reply{}
		}
		if next.Event == nil {
			return next
		}
		events.emit(*next.Event)
	}
}
