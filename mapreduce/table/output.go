package table

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"

	"github.com/garner/garner/mapreduce"
	"github.com/garner/garner/mapreduce/internal/shuffle"
	"github.com/garner/garner/record"
)

// errEnough ends a loop early, and is no failure.
var errEnough = errors.New("no more is wanted")

type resultPairs = mapreduce.Pairs[binary, binary]

func eachPair(pairs *resultPairs, visit func(key, value []byte) error) (err error) {
	for err == nil {
		var key, value []byte
		if key, value, err = pairs.Next(); err == nil {
			err = visit(key, value)
		}
	}
	if err == io.EOF || errors.Is(err, errEnough) { //nolint:errorlint // only a bare one is a clean end
		return nil
	}
	return err
}

// sink takes the rows of an output, and hands them to its reader a batch at a time.
type sink struct {
	*record.Batch
	ctx     context.Context
	scratch shuffle.Scratch
	schema  *record.Schema
	rows    int64
	yield   func(error) bool
}

func (s *sink) makeRoom() error {
	if s.Full() && !s.yield(nil) {
		return errEnough
	}
	return nil
}

// newRow may change the batch, so bytes are kept in that only afterwards.
func (s *sink) newRow() ([]record.Value, error) {
	if err := s.makeRoom(); err != nil {
		return nil, err
	}
	s.rows++
	return s.AddRow(s.rows), nil
}

func (s *sink) fill(pairs *resultPairs, w writer) error {
	stopped := false
	err := eachPair(pairs, func(key, value []byte) (err error) {
		switch key[0] {
		case rowKey:
			err = w.add(key[1:], value)
		case rejectKey:
			var reject record.Reject
			if err = s.makeRoom(); err == nil {
				err = json.Unmarshal(value, &reject)
				s.Rejects = append(s.Rejects, reject)
			}
		}
		stopped = err != nil
		return err
	})
	if err != nil || stopped {
		return err
	}
	return w.end()
}

func (r *runner) source(result *mapreduce.Result, views []*view) record.Source {
	return record.Source{Open: func(ctx context.Context) (record.Reader, error) {
		pairs, err := mapreduce.Read[binary, binary](ctx, result, 0)
		if err != nil {
			return nil, err
		}
		out := &reader{ctx: ctx, scratch: shuffle.Scratch{Dir: r.options.Settings.TempDir}}
		var w writer
		out.schema, w = r.op.newWriter(views, &out.sink)
		out.next, out.stop = iter.Pull(func(yield func(error) bool) {
			listening := true
			out.yield = func(err error) bool {
				if r.options.OnRead != nil {
					r.options.OnRead(pairs.Progress())
				}
				listening = listening && yield(err)
				return listening
			}
			out.yield(out.fill(pairs, w))
		})
		return record.ReadAhead(out), nil
	}}
}

type reader struct {
	sink
	next func() (error, bool)
	stop func()
}

func (r *reader) Read(b *record.Batch) error {
	b.Reset(r.schema)
	r.Batch = b
	err, more := r.next()
	if !more {
		return io.EOF
	}
	return err
}

func (r *reader) Close() error {
	r.stop()
	return r.scratch.Close()
}
