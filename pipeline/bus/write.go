package bus

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/garner/garner/mapping/resource"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/warehouse"
)

// Takes reports whether an input comes from the resources step.
func Takes(in *pipeline.Input) bool {
	_, ok := in.Data.(*stream)
	return ok
}

// Write stores what the resources step gives, in tables whose names start with prefix. For a queue it
// goes on until ctx ends, which is no error, or under [pipeline.RunOptions.UntilEmpty] until that is empty.
func Write(ctx context.Context, run *pipeline.Run, in *pipeline.Input, prefix string) (*pipeline.Result, error) {
	return write(ctx, run, in.Data.(*stream), in, prefix)
}

func write(ctx context.Context, run *pipeline.Run, s *stream, in *pipeline.Input, prefix string) (*pipeline.Result, error) {
	db, err := run.Warehouse()
	if err != nil {
		return nil, err
	}
	e := &engine{plan: s.plan, run: run, db: db, prefix: prefix, finder: resource.NewFinder(s.rules), buffers: map[string]*buffer{}}
	e.loadRoom = &warehouse.Room{}
	var counts *tally
	switch {
	case run.Rebuild != nil:
		counts, err = e.rebuild(ctx)
	case s.queue == nil:
		counts, err = e.loadSources(ctx, in)
	case run.DryRun:
		err = &warehouse.UsageError{Message: "a queue cannot be read without being changed, so it has no dry run"}
	default:
		c := &consumer{engine: e, queue: s.queue}
		if e.source = "queue"; run.Metrics != "" {
			err = c.serve(ctx, run.Metrics)
		}
		if err == nil {
			err = c.consume(ctx)
		}
		counts = new(c.gauge.total())
	}
	if err != nil {
		return nil, err
	}
	if ctx.Err() == nil {
		if held, _ := db.Held(ctx, run.Name, 1, 1); len(held) > 0 { // it is only a note
			run.Notef("some messages wait for what they look up, and the next run goes on with them")
		}
	}
	return e.summarise(counts), nil
}

func (e *engine) summarise(counts *tally) *pipeline.Result {
	e.run.Notef("messages: %d applied, %d repeated, %d ignored, %d rejected", counts.applied, counts.repeated, counts.ignored, counts.rejected)
	if counts.empty > 0 {
		e.run.Notef("%d of them held no resource: no object with %q under a key that names a type, spelled just so", counts.empty, e.ID)
	}
	if counts.undated > 0 {
		e.run.Notef("%d of them had no %q, and count from their arrival", counts.undated, e.Time)
	}
	names := e.tableNames()
	target := strings.Join(names, ", ")
	if len(names) > 4 {
		target = fmt.Sprint(len(names), " tables")
	}
	rows := counts.rows
	rows.Rejected, rows.Created, rows.Table = counts.rejected, false, nil
	return &pipeline.Result{
		Target: cmp.Or(target, "no table"), Load: &rows, FirstRun: counts.firstRun,
		Written: rows.Inserted + rows.Updated + rows.Deleted, Rejected: rows.Rejected,
	}
}

func (e *engine) tableNames() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(e.tables)) {
		names = append(names, e.prefix+name)
	}
	return names
}

// Cursor is the [pipeline.Sink.Cursor] of a sink that calls Write.
func Cursor(ctx context.Context, run *pipeline.Run) (string, error) {
	db, err := run.Warehouse()
	if err != nil {
		return "", err
	}
	positions, err := db.Positions(ctx, run.Name, run.Config)
	return positions[""], err
}

// deliveriesOf puts held messages in the order in which they came.
func deliveriesOf(held []warehouse.Held) []delivery {
	batch := make([]delivery, len(held))
	for i, h := range held {
		batch[i] = delivery{Held: h, held: true}
	}
	slices.SortFunc(batch, func(a, b delivery) int { return cmp.Compare(a.Received, b.Received) })
	return batch
}

func tooMany(option string, limit int) string {
	if limit == 0 {
		return option + " N sets up to N bad messages aside"
	}
	return fmt.Sprintf("that is one more bad message than %s %d allows", option, limit)
}
