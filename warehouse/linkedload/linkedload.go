// Package linkedload loads a catalogue of linked tables into a warehouse, as one snapshot in one run.
//
// Each table becomes a table keyed by row id, and each link column a link table that keeps the links'
// order. The catalog records the links. Rows, links and whole tables that have left the catalogue
// since the same pipeline last loaded it are recorded as deleted.
package linkedload

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/garner/garner/linked"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Options says where a catalogue goes. The zero value is ready to use.
type Options struct {
	// Prefix starts the name of each table.
	Prefix string
	// MaxDelete, At, Pipeline, DryRun and OnChange are as in [warehouse.LoadOptions], for each table.
	MaxDelete string
	At        time.Time
	Pipeline  string
	DryRun    bool
	OnChange  func(warehouse.Change) error
	// Source is what messages and the runs table call the catalogue.
	Source string
	// OnProgress, if not nil, is told how many tables are done.
	OnProgress func(done, total int64)
}

// maxPrefixBytes leaves room in a name for the table's own.
const maxPrefixBytes = 30

// Validate reports, as a *warehouse.UsageError, what is wrong with the options whatever the catalogue is.
func (o Options) Validate() error {
	if len(o.Prefix) > maxPrefixBytes || (warehouse.LoadOptions{Table: o.Prefix + "t"}).Validate() != nil {
		return &warehouse.UsageError{Message: fmt.Sprintf(
			"%q cannot start the name of a table; give a prefix of up to %d letters, digits and underscores, such as pim_", o.Prefix, maxPrefixBytes)}
	}
	return o.forTable(&target{name: "t"}).Validate()
}

func (o Options) forTable(t *target) warehouse.LoadOptions {
	return warehouse.LoadOptions{
		Table: t.name, Key: t.key, Links: t.links, Origin: t.origin, Snapshot: true, Declared: true, MayBeEmpty: true,
		MaxDelete: o.MaxDelete, At: o.At, Pipeline: o.Pipeline, OnChange: o.OnChange,
	}
}

// Tables loads a catalogue. The result sums up all of its tables. On any error nothing has changed.
func Tables(ctx context.Context, w *warehouse.Warehouse, tables linked.Tables, options Options) (*warehouse.Result, error) {
	return Translations(ctx, w, linked.Translations{{Tables: tables}}, options)
}

// Translations loads a catalogue in several languages, whose keys follow the prefix in the tables' names.
func Translations(ctx context.Context, w *warehouse.Warehouse, all linked.Translations, options Options) (*warehouse.Result, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	result := &warehouse.Result{}
	err := w.Write(ctx, options.DryRun, func(run *warehouse.Run) error {
		earlier, err := run.LoadedBy(ctx, options.Pipeline)
		if err != nil {
			return err
		}
		p := newPlan(options.Prefix, run.Tables())
		for _, translation := range all {
			p.add(translation)
		}
		p.addVanished(earlier)
		for i, t := range p.targets {
			loaded, err := run.Load(ctx, options.forTable(t), t.source(options.Source))
			if err != nil {
				return err
			}
			for j, note := range loaded.Notes {
				loaded.Notes[j] = t.name + ": " + note
			}
			if result.Add(loaded); options.OnProgress != nil {
				options.OnProgress(int64(i+1), int64(len(p.targets)))
			}
		}
		result.Notes = slices.Concat(p.notes, result.Notes)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// target is one table of the warehouse, with the rows that it is to have.
type target struct {
	name, origin string
	// title is what the catalogue calls it.
	title  string
	key    []string
	links  []warehouse.Link
	fields []record.Field
	// table is nil if there are no rows. fill adds to a batch what one of its rows gives.
	table *linked.Table
	fill  func(*record.Batch, linked.Row) error
}

func (t *target) source(catalogue string) record.Source {
	schema := &record.Schema{Fields: t.fields, EmptyText: true, Unit: "row"}
	return record.Source{
		Name: strings.TrimPrefix(catalogue+", table "+t.title, ", "),
		Open: func(context.Context) (record.Reader, error) { return &reader{target: t, schema: schema}, nil },
	}
}

type reader struct {
	*target
	schema  *record.Schema
	next    int
	started bool
}

func (r *reader) more() bool { return r.table != nil && r.next < r.table.Len() }

func (r *reader) Read(b *record.Batch) error {
	if b.Reset(r.schema); r.started && !r.more() {
		return io.EOF
	}
	for r.started = true; r.more() && !b.Full(); r.next++ {
		if err := r.fill(b, r.table.At(r.next)); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) Close() error { return nil }
