// Package table aggregates, joins and sorts records of any size, as map/reduce jobs.
//
// The columns that a step compares or adds up are typed as a load types them, from every value.
// Types are guessed from the first rows, and the job runs again if a later row proves that wrong.
// The output does not depend on how many tasks or workers there were.
package table

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/garner/garner/mapreduce"
	"github.com/garner/garner/record"
)

// Input is the records that a step reads.
type Input struct {
	Sources []record.Source
	// Shared, if not nil, lets workers open the same sources: see [Register]. It changes whenever
	// they do. Where it is nil, or a worker cannot open them, the coordinator reads them itself.
	Shared json.RawMessage
}

// Cells says what cells mean where their values leave that open.
type Cells struct {
	// Nulls lists words that are read as empty.
	Nulls              []string
	Decimal, DateOrder record.Style
	// Types fixes the types of the columns that are grouped, sorted or joined by. A row with another value is a reject.
	Types map[string]record.Kind
}

// Options say how a step runs. The zero value runs it in this process.
type Options struct {
	Cells    Cells
	Settings mapreduce.Settings
	// Run may name a cluster. Its ID is only the start of the run's, which also sums up the step and its inputs.
	Run mapreduce.RunOptions
	// TaskBytes is how much of a shared input one task reads. The default depends on the input's size.
	TaskBytes int64
	// OnRead, if not nil, is told how many bytes of the output have been read, on any goroutine.
	OnRead func(done, total int64)
}

// Output is the records that a step gives. Bad records of its inputs are among them, as rejects.
type Output struct {
	record.Source
	// Notes says, a line each, what the user should know.
	Notes []string

	result *mapreduce.Result
}

// Close deletes the records.
func (o *Output) Close() error { return o.result.Close() }

type (
	binary = mapreduce.Binary
	emit   = mapreduce.Emit[binary, binary]
	pairs  = mapreduce.Job[binary, binary]
)

// operator is what sets the steps apart.
type operator interface {
	// typed names the columns of an input whose values it compares or adds up. The first so many
	// are in the output too, under the same names.
	typed(input int) (names []string, passed int)
	// carries reports whether it passes all columns on.
	carries() bool
	// drops reports whether it may pass on only some rows of an input.
	drops(input int) bool
	// adjust may change the readings of the typed columns.
	adjust(views []*view)
	// check says what is wrong with the final types.
	check(views []*view) error
	// newMapper gives what emits the pairs of one row, for one goroutine.
	newMapper(v *view) func(r *row, emit emit)
	// partitioning gives the options that bring together the pairs which belong together.
	partitioning() []mapreduce.Option
	// finish adds the steps that follow the reading. Where there is one partition, the coordinator does what is left.
	finish(read []pairs, partitions int) pairs
	// newWriter gives the output's schema, and what turns pairs into its rows.
	newWriter(views []*view, out *sink) (*record.Schema, writer)
}

// writer takes the pairs of rows in order, without the first byte of their keys.
type writer interface {
	add(key, value []byte) error
	end() error
}

// The first byte of a key. What the coordinator must know before the rows sorts before them.
const (
	findingKey = iota
	rejectKey
	rowKey
)

const pipelineName = "garner.table"

// spec is the arguments of the pipeline.
type spec struct {
	Aggregate *Aggregate `json:",omitempty"`
	Join      *Join      `json:",omitempty"`
	Sort      *Sort      `json:",omitempty"`
	Cells     Cells
	Layouts   []*layout
	// Shared has an entry for each input. Those that workers read are not nil.
	Shared     [][]byte
	TaskBytes  int64
	Partitions int
}

func (s *spec) operator() (operator, error) {
	switch {
	case s.Aggregate != nil:
		return s.Aggregate.compile()
	case s.Join != nil:
		return s.Join, s.Join.Validate()
	case s.Sort != nil:
		return s.Sort.compile()
	}
	return nil, errors.New("the step is of an unknown kind")
}

func (s *spec) views(op operator) []*view {
	views := make([]*view, len(s.Layouts))
	for i, l := range s.Layouts {
		views[i] = l.settle(op, i, s.Cells)
	}
	op.adjust(views)
	return views
}

// Register lets a worker's engine do the tasks of the steps. open gives the sources for an
// [Input.Shared], or an error if they are not the same as the coordinator's.
func Register(e *mapreduce.Engine, open func(ctx context.Context, shared json.RawMessage) ([]record.Source, error)) {
	register(e, func(ctx context.Context, s *spec, input int) ([]record.Source, error) {
		if s.Shared[input] == nil {
			return nil, nil
		}
		sources, err := open(ctx, s.Shared[input])
		if err != nil {
			return nil, fmt.Errorf("%w: %w", mapreduce.ErrUnshared, err)
		}
		return sources, nil
	})
}

func register(e *mapreduce.Engine, open func(ctx context.Context, s *spec, input int) ([]record.Source, error)) {
	mapreduce.Register(e, pipelineName, func(ctx context.Context, s *spec) ([]mapreduce.AnyJob, error) {
		op, err := s.operator()
		if err != nil {
			return nil, err
		}
		var read []pairs
		for i, v := range s.views(op) {
			sources, err := open(ctx, s, i)
			if err != nil {
				return nil, err
			}
			scan, options := v.scanner(op), append(op.partitioning(), mapreduce.Partitions(s.Partitions), mapreduce.Fields(v.uses))
			if s.Shared[i] != nil {
				read = append(read, mapreduce.FromShared(sources, s.TaskBytes, scan, options...))
			} else {
				read = append(read, mapreduce.From(func(context.Context) ([]record.Source, error) { return sources, nil }, scan, options...))
			}
		}
		return []mapreduce.AnyJob{op.finish(read, s.Partitions)}, nil
	})
}

// runner is one use of a step.
type runner struct {
	spec
	op      operator
	inputs  []Input
	options Options
	engine  *mapreduce.Engine
	notes   []string
}

func run(ctx context.Context, s spec, verb string, options Options, inputs ...Input) (out *Output, err error) {
	r := &runner{spec: s, inputs: inputs, options: options}
	if r.op, err = s.operator(); err != nil {
		return nil, err
	}
	if options.Run.Runner == nil && options.Settings.Store == nil {
		options.Settings.Retries = -1 // nothing here fails by chance
	}
	if r.engine, err = mapreduce.New(options.Settings); err != nil {
		return nil, err
	}
	register(r.engine, func(_ context.Context, _ *spec, input int) ([]record.Source, error) {
		return inputs[input].Sources, nil
	})
	r.Cells = options.Cells
	r.distribute(options.Run.Runner != nil)
	err = record.Reread(func() (err error) {
		out, err = r.converge(ctx)
		return err
	})
	// A fault in the input says where it is, better than a partition does.
	if fault, ok := errors.AsType[*record.Error](err); ok {
		return nil, fault
	}
	if err != nil {
		return nil, err
	}
	out.Name = describe(inputs[0].Sources) + ", " + verb
	return out, nil
}

func describe(sources []record.Source) string {
	switch len(sources) {
	case 0:
		return "nothing"
	case 1:
		return sources[0].Name
	}
	return fmt.Sprintf("%s and %d more", sources[0].Name, len(sources)-1)
}

// distribute says which inputs the workers read, and in how many pieces.
func (r *runner) distribute(workers bool) {
	r.Shared, r.Partitions, r.TaskBytes = make([][]byte, len(r.inputs)), 1, r.options.TaskBytes
	var size int64
	for i, in := range r.inputs {
		if workers && in.Shared != nil {
			r.Shared[i] = in.Shared
			for _, source := range in.Sources {
				size += source.Size
			}
		}
	}
	// Larger tasks combine more, and more tasks keep more workers busy.
	if r.TaskBytes == 0 {
		r.TaskBytes = min(max(size/7, 32<<20), 512<<20)
	}
	// The coordinator must read each row of the output anyway, and merges a few dozen tasks' as it goes. A
	// further step pays only if it leaves fewer rows, or spares the coordinator a pass of merging.
	tasks := size / r.TaskBytes
	if r.Aggregate != nil || (r.Join != nil && r.Join.drops(leftInput)) || tasks > int64(cmp.Or(r.options.Settings.MaxOpenFiles, 64)) {
		r.Partitions = min(int(math.Sqrt(float64(2*tasks)))+1, 256)
	}
}

// converge runs the job until it finds nothing that changes how the input is to be read.
func (r *runner) converge(ctx context.Context) (*Output, error) {
	r.Layouts = nil
	for i, in := range r.inputs {
		l, err := sample(ctx, in.Sources, func(l *layout) *view { return l.settle(r.op, i, r.Cells) })
		if err != nil {
			return nil, err
		}
		r.Layouts = append(r.Layouts, l)
	}
	for {
		before := r.views(r.op)
		result, err := r.compute(ctx)
		if err != nil {
			return nil, err
		}
		after, err := r.learn(ctx, result, before)
		if after == nil {
			if err = errors.Join(err, result.Close()); err != nil {
				return nil, err
			}
			continue
		}
		out := &Output{Source: r.source(result, after), Notes: r.notes, result: result}
		for _, v := range after {
			out.Notes = append(out.Notes, v.notes()...)
		}
		return out, nil
	}
}

func (r *runner) compute(ctx context.Context) (*mapreduce.Result, error) {
	options := r.options.Run
	if options.ID, options.Deterministic = "", true; r.isShared() {
		encoded, _ := json.Marshal([]any{r.options.Run.ID, r.spec}) // it is plain data
		options.ID = fmt.Sprintf("%.16x", sha256.Sum256(encoded))
	}
	result, err := r.engine.Compute(ctx, pipelineName, r.spec, options)
	if errors.Is(err, mapreduce.ErrUnshared) {
		r.notes = append(r.notes, "the files were read here, as a worker does not have them at the same path")
		r.distribute(false)
		return r.compute(ctx)
	}
	return result, err
}

// isShared reports whether the spec tells all of the input's content, so that a run may be resumed.
func (r *runner) isShared() bool {
	for _, shared := range r.Shared {
		if shared == nil {
			return false
		}
	}
	return true
}

// learn adds what the tasks found to the layouts. It gives their views if the result stands, else nil.
func (r *runner) learn(ctx context.Context, result *mapreduce.Result, before []*view) ([]*view, error) {
	pairs, err := mapreduce.Read[binary, binary](ctx, result, 0)
	if err != nil {
		return nil, err
	}
	incomplete := false
	err = eachPair(pairs, func(key, value []byte) error {
		if key[0] != findingKey {
			return errEnough
		}
		var f finding
		if err := json.Unmarshal(value, &f); err != nil {
			return err
		}
		incomplete = incomplete || f.GaveUp
		r.Layouts[key[1]].add(f)
		return nil
	})
	if err != nil {
		return nil, err
	}
	after := r.views(r.op)
	for i, v := range after {
		if !v.agrees(before[i]) {
			return nil, nil
		}
	}
	if incomplete {
		return nil, errors.New("the input changed while it was being read; run this again")
	}
	for _, v := range after {
		if err := v.checkNames(); err != nil {
			return nil, err
		}
	}
	if err := r.op.check(after); err != nil {
		return nil, err
	}
	return after, nil
}
