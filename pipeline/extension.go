package pipeline

import (
	"context"
	"reflect"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Definition makes a [Source], [Step] or [Sink] from its part of garner.yaml.
type Definition[T Source | Step | Sink] struct {
	config reflect.Type
	build  func(config any) (T, error)
}

// Define gives the definition whose YAML is decoded into a Config, as docs/pipelines.md describes.
//
// build is called when the file is checked. It compiles what it can, and touches neither files nor
// the network. Its error is a mistake in the file: errors.Join reports several, and [At] leads to a line.
// A field of type []Step takes any of the registry's steps.
func Define[Config any, T Source | Step | Sink](build func(*Config) (T, error)) Definition[T] {
	return Definition[T]{reflect.TypeFor[Config](), func(config any) (T, error) { return build(config.(*Config)) }}
}

// Config gives the type that the YAML is decoded into.
func (d Definition[T]) Config() reflect.Type { return d.config }

// Shape names a kind of data. A source whose data is not one stream of records names another, and
// so do the steps and sinks that understand it; a pipeline in which they do not meet is a mistake.
type Shape string

// The shapes. All but Records travel in [Input.Data].
const (
	Records  Shape = ""
	Tables   Shape = "linked tables"
	Messages Shape = "messages"
	// Translations and Graph are what linked tables become.
	Translations Shape = "tables that are split into languages"
	Graph        Shape = "the objects that reference gives"
)

func (s Shape) String() string {
	if s == Records {
		return "records"
	}
	return string(s)
}

// Source is where a pipeline's data comes from. Only Open is required.
type Source struct {
	// Open is called once in a run, before any lock is taken. It leaves what must be closed to [Run.Defer].
	Open  func(ctx context.Context, run *Run) (*Input, error)
	Gives Shape
	// Resumes says that the source asks for [Run.Cursor] and sets [Input.Cursor], and so cannot be a snapshot.
	Resumes bool
	// Feeder, if not nil, fills a table with what the source gives.
	Feeder *Feeder

	stdin bool
}

// Input is the data on its way from a source, through the steps, to a sink.
type Input struct {
	// Sources hold the records, in order. Their names go into messages and the runs table.
	Sources []record.Source
	// Slow has each source read once, into a [record.Spool], before the steps and the sink see it.
	Slow bool
	// Inbox lets a sink skip each source whose Version it has had from this pipeline, as now configured.
	Inbox bool
	// SkipRepeat lets a table skip all of the sources if they are those of its last load, by name and Version.
	SkipRepeat bool
	// Key is the key of a new table whose pipeline names none.
	Key []string
	// Cursor, if not nil, is called once all has been read. What it gives commits with the rows.
	Cursor func() string
	// Checkpoint, if not nil, gives the cursor from which the source goes on after the record at a line
	// of its latest batches, for a sink that commits as it goes. It is called on the reading goroutine.
	Checkpoint func(line int64) (cursor string, ok bool)
	// Supersedes, if not nil, is [warehouse.LoadOptions.Supersedes].
	Supersedes func(later, earlier int64) bool
	// Doubt, if not nil, is [warehouse.LoadOptions.Doubt].
	Doubt func() string
	// Progress, if not nil, says how many bytes have been read. Any goroutine may call it.
	Progress func() (done, total int64)
	// Data holds what is not records. The file sink writes one that is an io.WriterTo.
	Data any

	paths []string     // of the local files that the source reads
	files *sharedFiles // what Sources are, until a step has been applied
	// Origin is what the source leaves for steps that must reach the same place, such as its client.
	Origin any
}

// Wrap replaces each source by what wrap makes of it.
func (in *Input) Wrap(wrap func(record.Source) record.Source) {
	for i, source := range in.Sources {
		in.Sources[i] = wrap(source)
	}
}

// Step reshapes the data. Only Apply is required.
type Step struct {
	// Apply changes the input, most often by [Input.Wrap]. It is called once in a run, before any lock
	// is taken. A sink may open the sources that it leaves several times.
	Apply func(ctx context.Context, run *Run, in *Input) error
	// Takes lists the shapes that the step understands. Nil means Records.
	Takes []Shape
	// Gives, if not nil, is the shape that it leaves. By default that is the one it took.
	Gives *Shape
	// Whole says that the step needs all of its input, as a sum does: no file of an inbox is
	// skipped, and the source starts from its beginning.
	Whole bool
	// Remembers says that what becomes of a record depends on those before it, so that a run which
	// was cut short cannot go on from a checkpoint.
	Remembers bool
	// Consults says that the step reads more than its input, so that the same input may give other records.
	Consults bool
	// Keeps, if not nil, reports whether a column that the step gives holds the cells that it took under that name.
	Keeps func(column string) bool
	// Recipe is what a form needs to know of the step, to take a lone record through it: a mapping.Recipe.
	// A pipeline that has a step without one serves no form.
	Recipe any

	family *Family // set, with member, until the step is joined with its neighbours
	member any
	line   int
}

// Family is steps that are checked and run as one where they stand next to each other.
type Family struct {
	// Join makes the one step from their configs. Its error may be [Mistakes].
	Join func(members []any) (Step, error)
}

// Member gives the definition of one of a family's steps.
func Member[Config any](family *Family) Definition[Step] {
	return Define(func(config *Config) (Step, error) { return Step{family: family, member: *config}, nil })
}

// Sink is where the data ends. Only Write is required.
type Sink struct {
	// Write takes the data to its end. It stores nothing in a dry run, and drops no reject silently.
	Write func(ctx context.Context, run *Run, in *Input) (*Result, error)
	// Takes lists the shapes that the sink understands. Nil means Records.
	Takes []Shape
	// Cursor gives the cursor that was last committed under [Run.Config], or "". A sink without it is
	// given all of the data in each run.
	Cursor func(ctx context.Context, run *Run) (string, error)
	// Streams says that the sink holds no lock while it reads, so a source that can be read again need not be Slow.
	Streams bool
	// Cells says how the sink reads cells, so that steps can do likewise.
	Cells Cells

	table  *warehouse.LoadOptions // set by IntoTable
	stdout bool
}

// Cells holds the options of a load that bear on what a cell means.
type Cells struct {
	Nulls              []string
	Decimal, DateOrder string
	// Types goes by the names that columns have in the end. See [Run.Types].
	Types map[string]record.Kind
}

// Result says what a pipeline did.
type Result struct {
	// Target names what was written, for the summary.
	Target string `json:"target"`
	// Load is set by a sink that wrote to the warehouse. Others count in Written and Rejected.
	Load     *warehouse.Result `json:"load,omitempty"`
	Written  int64             `json:"written"`
	Rejected int64             `json:"rejected"`
	// FirstRun is the first of the runs up to Load.Run, where a pipeline commits as it goes.
	FirstRun int64 `json:"first_run,omitempty"`
	// Filtered counts the rows that steps left out.
	Filtered int64 `json:"filtered"`
	// Notes says, a line each, what else the user should know.
	Notes []string `json:"notes,omitempty"`
}
