package graphql

import (
	"context"
	"errors"
	"log/slog"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/record"
)

// execution answers one operation, a field at a time.
type execution struct {
	*job
	*buffers
	ctx   context.Context
	store *store.Store
	log   *slog.Logger

	errors                gqlerror.List
	rowsRead, rowsWritten int
	// stopped is why nothing more is done.
	stopped error
	// saved says that the present mutation has been made, whatever becomes of reading its row.
	saved bool
	// logged is the last error in the log. One link's error is met at each of its rows.
	logged error
}

// step is a part of the path to a value: a field, or else a place in a list.
type step struct {
	alias string
	index int
}

var (
	// errNull is passed up, from an error that has been reported, to the nearest field that may be null.
	errNull = errors.New("null")

	errTooSlow     = problem(pastLimit, nil, "the query took longer than the limit of %v; narrow it", maxTime)
	errTooManyRows = problem(pastLimit, nil, "the answer has more rows than the limit of %d; lower the limits, and ask in pages", maxRows)
	errTooLarge    = problem(pastLimit, nil, "the answer is larger than the limit of %d MiB; ask for fewer rows or fields", maxAnswerBytes>>20)
)

// run appends the response to out.
func (e *execution) run() {
	e.out = append(e.out, `{"data":`...)
	start := len(e.out)
	if e.writeObject(e.plan.fields, e.writeRoot) != nil {
		e.out = append(e.out[:start], "null"...)
	}
	if len(e.errors) > 0 {
		e.out = appendErrors(append(e.out, ','), e.errors)
	}
	e.out = append(e.out, '}')
}

// writeObject writes an object, each of whose fields but the constant ones has its value written by write.
func (e *execution) writeObject(fields []*field, write func(*field) error) error {
	e.out = append(e.out, '{')
	for _, f := range fields {
		e.out = appendLabel(e.out, f)
		if f.role == isConstant {
			e.out = append(e.out, f.constant...)
		} else if err := e.complete(f, write); err != nil {
			return err
		}
		e.out = append(e.out, ',')
	}
	e.out = closeWith(e.out, '}')
	return nil
}

func appendLabel(out []byte, f *field) []byte {
	return append(append(append(out, '"'), f.Alias...), '"', ':')
}

// complete has a field's value written. If that fails it writes null, or gives errNull where the field may not be null.
// What stops the whole execution passes up to the top field, so that it is reported once.
func (e *execution) complete(f *field, write func(*field) error) error {
	start, depth := len(e.out), len(e.path)
	e.path = append(e.path, step{alias: f.Alias})
	err := write(f)
	if err == nil && len(e.out) > maxAnswerBytes {
		err = e.stop(errTooLarge)
	}
	if err != nil && !errors.Is(err, errNull) {
		e.report(f, err)
	}
	e.path = e.path[:depth]
	switch {
	case err == nil:
	case f.Definition.Type.NonNull, e.stopped != nil && depth > 0:
		return errNull
	default:
		e.out = append(e.out[:start], "null"...)
	}
	return nil
}

// writeList writes a list, none of whose items may be null.
func (e *execution) writeList(length int, write func(index int) error) error {
	e.out = append(e.out, '[')
	depth := len(e.path)
	for i := range length {
		e.path = append(e.path[:depth], step{index: i})
		if err := write(i); err != nil {
			e.path = e.path[:depth]
			return err
		}
		e.out = append(e.out, ',')
	}
	e.path, e.out = e.path[:depth], closeWith(e.out, ']')
	return nil
}

func (e *execution) stop(cause error) error {
	if e.stopped == nil {
		e.stopped = cause
	}
	return e.stopped
}

func (e *execution) report(f *field, err error) {
	list := shown(err, f.rows)
	if list == nil && e.ctx.Err() != nil { // drivers word that in many ways
		list = shown(e.stop(errTooSlow), f.rows)
	}
	if list == nil {
		if list = (gqlerror.List{internalError()}); !errors.Is(err, e.logged) {
			e.logged = err
			e.log.ErrorContext(e.ctx, "cannot answer a GraphQL field", "field", f.Name, "error", err)
		}
	}
	path := make(ast.Path, len(e.path))
	for i, s := range e.path {
		if path[i] = ast.PathName(s.alias); s.alias == "" {
			path[i] = ast.PathIndex(s.index)
		}
	}
	for _, p := range list {
		if p.Path, p.Locations = path, locate(f.Position); e.saved {
			p.Extensions["saved"] = true
		}
	}
	if e.errors = append(e.errors, list...); len(e.errors) >= maxErrors {
		_ = e.stop(problem(pastLimit, nil, "the request was stopped after %d errors", maxErrors))
	}
}

func (e *execution) writeRoot(f *field) error {
	if e.saved = false; e.stopped != nil {
		return e.stopped
	}
	switch f.role {
	case introspects:
		return e.introspect(nil, f)
	case aggregates:
		return e.writeObject(f.fields, e.writeAggregate)
	case inserts:
		return e.insert(f)
	case updates:
		return e.update(f)
	}
	return e.writeQuery(f)
}

func (e *execution) writeAggregate(f *field) error {
	if f.role == listsNodes {
		return e.writeQuery(f)
	}
	var values []record.Value
	if c := &e.calls[f.call]; len(c.figures) > 0 {
		var err error
		if values, err = e.view.Aggregate(e.ctx, c.query, c.figures...); err != nil {
			return err
		}
	}
	var write func(*field) error
	write = func(f *field) error {
		if f.role == groupsFigures {
			return e.writeObject(f.fields, write)
		}
		e.out, values = record.AppendJSON(e.out, values[0]), values[1:]
		return nil
	}
	return e.writeObject(f.fields, write)
}

func (e *execution) insert(f *field) error {
	key, err := e.view.Submit(e.ctx, f.rows.table, e.calls[f.call].values)
	switch {
	case err != nil:
		return err
	case f.isAllConstant():
		return e.writeObject(f.fields, nil)
	case key == nil:
		e.out = append(e.out, "null"...)
		return nil
	}
	return e.writeSaved(f, key)
}

func (f *field) isAllConstant() bool {
	for _, inner := range f.fields {
		if inner.role != isConstant {
			return false
		}
	}
	return true
}

func (e *execution) update(f *field) error {
	c := &e.calls[f.call]
	if err := e.view.Edit(e.ctx, f.rows.table, c.key, c.edits...); err != nil {
		return err
	}
	return e.writeSaved(f, c.key)
}

// writeSaved reads a row back by a new view, as writing it may have made a column.
func (e *execution) writeSaved(f *field, key []record.Value) error {
	e.saved, e.calls[f.call].query.Where = true, byKey(f.rows.table, key)
	view, err := e.store.View(e.ctx)
	if err != nil {
		return err
	}
	e.view = view
	return e.writeQuery(f)
}
