package mapreduce

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/garner/garner/mapreduce/internal/shuffle"
	"github.com/garner/garner/record"
)

// ErrUnshared says that a worker does not see the input that the coordinator sees. It is never
// retried, and errors.Is finds it in a [TaskError] that has come from another process.
var ErrUnshared = errors.New("a worker does not have the same input as the coordinator")

// TaskError says which task failed, and why. It travels as JSON.
type TaskError struct {
	Step      string `json:"step"`
	Partition int    `json:"partition"`
	Attempt   int    `json:"attempt"`
	Cause     string `json:"cause"`
	// Permanent says that another attempt would fail too.
	Permanent bool `json:"permanent,omitempty"`
	Unshared  bool `json:"unshared,omitempty"`

	err error
}

func (e *TaskError) Error() string {
	if e.Attempt > 1 {
		return fmt.Sprintf("step %s, partition %d, attempt %d: %s", e.Step, e.Partition, e.Attempt, e.Cause)
	}
	return fmt.Sprintf("step %s, partition %d: %s", e.Step, e.Partition, e.Cause)
}

// Unwrap gives the cause itself in the process where it arose.
func (e *TaskError) Unwrap() error {
	if e.err == nil && e.Unshared {
		return ErrUnshared
	}
	return e.err
}

// Fail gives the error of the task, with err as its cause.
func (t Task) Fail(err error) *TaskError {
	_, marked := errors.AsType[permanent](err)
	_, badInput := errors.AsType[*record.Error](err)
	unshared := errors.Is(err, ErrUnshared)
	return &TaskError{
		Step: t.Step, Partition: t.Partition, Attempt: t.Attempt, Cause: err.Error(), err: err, Unshared: unshared,
		Permanent: marked || badInput || unshared || errors.Is(err, record.ErrReread) || errors.Is(err, shuffle.ErrTooLarge),
	}
}

type permanent struct{ error }

func (p permanent) Unwrap() error { return p.error }

// Permanent marks an error as not worth another attempt. It gives nil for nil.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return permanent{err}
}

// abort is the panic with which a stream of pairs breaks off, so that no function takes that for its end.
type abort struct{ error }

// protect gives a panic in work as its error.
func protect(work func() error) (err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case abort:
			err = p.error
		default:
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	return work()
}
