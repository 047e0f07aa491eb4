package rest

import "context"

// queue runs tasks at once and gives their results in the order in which they were added.
type queue[T any] struct {
	ctx   context.Context
	tasks []*task[T]
}

type task[T any] struct {
	cancel context.CancelFunc
	done   chan struct{}
	value  T
	err    error
}

func newQueue[T any](ctx context.Context) *queue[T] { return &queue[T]{ctx: ctx} }

func (q *queue[T]) len() int { return len(q.tasks) }

func (q *queue[T]) add(run func(context.Context) (T, error)) {
	ctx, cancel := context.WithCancel(q.ctx)
	t := &task[T]{cancel: cancel, done: make(chan struct{})}
	q.tasks = append(q.tasks, t)
	go func() {
		defer close(t.done)
		defer cancel()
		t.value, t.err = run(ctx)
	}()
}

func (q *queue[T]) next() (T, error) {
	t := q.tasks[0]
	q.tasks = q.tasks[1:]
	<-t.done
	return t.value, t.err
}

// drop ends the tasks that are left, and waits for them.
func (q *queue[T]) drop() {
	for _, t := range q.tasks {
		t.cancel()
	}
	for _, t := range q.tasks {
		<-t.done
	}
	q.tasks = nil
}
