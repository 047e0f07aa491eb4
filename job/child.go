package job

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// Handler is the child's side of an isolated job. It passes onEvent on as its [Job]'s OnEvent.
type Handler func(ctx context.Context, options json.RawMessage, onEvent func(Event)) (result any, err error)

// Handle makes a Handler of a function with typed options and result.
func Handle[Options, Result any](run func(context.Context, Options, func(Event)) (Result, error)) Handler {
	return func(ctx context.Context, encoded json.RawMessage, onEvent func(Event)) (any, error) {
		var options Options
		if err := json.Unmarshal(encoded, &options); err != nil {
			return nil, fmt.Errorf("options: %w", err)
		}
		return run(ctx, options, onEvent)
	}
}

// ServeChild must be called first in the main function of a program that [Isolate] starts. In such a
// child it runs the handler that was asked for, and exits. In any other process it returns at once.
func ServeChild(handlers map[string]Handler) {
	if os.Getenv(childVariable) == "" {
		return
	}
	if err := serve(handlers); err != nil {
		fmt.Fprintln(os.Stderr, "job:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func serve(handlers map[string]Handler) (err error) {
	// The standard streams now belong to the parent; the job gets others.
	lifeline, replies := os.Stdin, json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr
	if os.Stdin, err = os.Open(os.DevNull); err != nil {
		return err
	}
	if err := os.Unsetenv(childVariable); err != nil {
		return err
	}
	// A write to a parent that has died must not end the child before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, abort := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer abort()

	var job request
	if err := json.NewDecoder(lifeline).Decode(&job); err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(io.Discard, lifeline) // however it ends, the parent has let go
		abort()
		time.Sleep(job.Grace)
		killGroup(os.Getpid())
		os.Exit(1)
	}()

	var mu sync.Mutex
	send := func(r reply) error {
		mu.Lock()
		defer mu.Unlock()
		return replies.Encode(r)
	}
	last := job.handle(ctx, handlers[job.Name], func(e Event) {
		if !e.Heartbeat {
			_ = send(reply{Event: &e}) // the lifeline tells of a lost parent
		}
	})
	if err := send(last); err != nil {
		killGroup(os.Getpid()) // no parent is left to do it
		return err
	}
	return nil
}

func (r request) handle(ctx context.Context, handler Handler, onEvent func(Event)) (last reply) {
	err := recovered(func() error {
		if handler == nil {
			return fmt.Errorf("the program has no job named %q", r.Name)
		}
		result, err := handler(ctx, r.Options, onEvent)
		if err == nil {
			last.Result, err = json.Marshal(result)
		}
		return err
	})
	if err != nil {
		last.Error = &ChildError{Message: err.Error(), Type: fmt.Sprintf("%T", err)}
	}
	return last
}
