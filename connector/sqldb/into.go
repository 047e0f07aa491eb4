package sqldb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/garner/garner/record"
)

// Into says where records go. Only Table is required.
type Into struct {
	// Table names the table, which is created if need be.
	Table string `yaml:"table" garner:"required"`
	// Mode says whether rows are added, or replace those with the same key. The default is upsert if there is a key, else append.
	Mode string `yaml:"mode" enum:"append|upsert"`
	// Key names the columns that identify a row. For an upsert the default is the table's primary key.
	Key []string `yaml:"key"`
	// BatchSize is how many rows commit together. The default is 1,000.
	BatchSize uint `yaml:"batch_size"`
}

func (i Into) upserts() bool { return i.Mode == "upsert" || (i.Mode == "" && len(i.Key) > 0) }

// Job says who writes. A position belongs to a name, a table and a config.
type Job struct {
	Name string
	// Config sums up all that bears on which records come.
	Config string
	// Restart sets the stored position aside, and DryRun writes nothing.
	Restart, DryRun bool
}

// Feed is the records of one run. Only Sources is required.
type Feed struct {
	Sources []record.Source
	// Origin is set if the sources are an input's, unchanged. Each value then keeps its own kind.
	Origin *Input
	// Typing types the values of any other.
	Typing record.Typing
	// Vet, if not nil, may refuse the schema that the typing gives.
	Vet func(*record.Schema) error
	// Inbox says that each source is new data, unless its version has been written.
	Inbox bool
	// Cursor, if not nil, is called at the end, and commits with the last batch.
	Cursor func() string
	// Checkpoint, if not nil, gives the cursor after a line. Otherwise a run resumes by reading
	// from the start, and checking by a hash that what it passes over is what was written.
	Checkpoint func(line int64) (string, bool)
	// Missed counts the rows that have come in before the checkpoint since it was stored, and are not read.
	Missed int64
	// Screen, if not nil, sees the batches first, and deals with their rejects. Otherwise a reject is an error.
	Screen func(iter.Seq2[*record.Batch, error]) iter.Seq2[*record.Batch, error]
	// OnCommit, if not nil, is told how many rows have been written so far.
	OnCommit func(rows int64)
}

// Output is a table that is being written, with the job's position in it.
type Output struct {
	// Written counts the rows that have been committed, and Notes says what else the user should know.
	Written int64
	Notes   []string

	into     Into
	job      Job
	db       Database
	conn     Conn     // nil while there is no database
	columns  []Column // nil while there is no table
	position position
	state    state
}

// Open finds the table and the job's position. It creates nothing.
func (i Into) Open(ctx context.Context, db Database, job Job) (_ *Output, err error) {
	job.Config += fmt.Sprintf(" %t %q", i.upserts(), i.Key)
	o := &Output{into: i, job: job, db: db, position: newPosition(job.Name, i.Table), state: state{Config: job.Config}}
	conn, err := db.Connect(ctx, false)
	if errors.Is(err, ErrNoDatabase) {
		return o, nil
	} else if err != nil {
		return nil, err
	}
	defer conn.Close()
	if o.columns, err = conn.Describe(ctx, i.Table); err != nil {
		return nil, err
	}
	if positions, err := conn.Describe(ctx, positionsTable); err != nil || positions == nil {
		return o, err
	}
	return o, o.resume(ctx, conn)
}

func (o *Output) resume(ctx context.Context, conn Conn) error {
	row, err := firstRow(ctx, conn, o.position.selectSQL())
	if err != nil || row == nil {
		return err
	}
	if o.position.turn = row[0].Int(); o.position.turn == 0 || o.job.Restart || o.columns == nil {
		return nil
	}
	// A table that was dropped or emptied holds nothing of what the position tells of.
	if some, err := firstRow(ctx, conn, "SELECT 1 FROM "+o.db.Dialect().Name(o.into.Table)+" LIMIT 1"); err != nil || some == nil {
		return err
	}
	stored, err := decodeState(row[1].String())
	switch {
	case err != nil:
		return err
	case stored.Config == o.job.Config:
		o.state = stored
	case o.into.upserts():
		o.notef("the pipeline has changed since it last wrote to %s, so it starts from the beginning", o.into.Table)
	default:
		return o.changed("the pipeline has changed since it wrote")
	}
	if o.state.Done && o.into.upserts() {
		o.state.Checkpoint, o.state.Rows, o.state.Sum = "", 0, 0
	}
	return nil
}

func (o *Output) changed(how string) error {
	return fmt.Errorf("%w: %s to %s, and appending could repeat rows; empty the table, use mode: upsert with a key, "+
		"or append everything again with --restart", ErrChanged, how, o.into.Table)
}

func (o *Output) notef(format string, args ...any) {
	o.Notes = append(o.Notes, fmt.Sprintf(format, args...))
}

// Cursor gives where the source is to start.
func (o *Output) Cursor() string { return cmp.Or(o.state.Checkpoint, o.state.Cursor) }

// Write writes what of the feed has not been written yet, a transaction for each batch. After an
// error the earlier batches stay, and the same job goes on after them.
func (o *Output) Write(ctx context.Context, feed Feed) error {
	versions, err := o.chooseSources(ctx, &feed)
	if err != nil || len(feed.Sources) == 0 {
		return err
	}
	if feed.Missed > 0 {
		missed := fmt.Sprintf("%d new rows with a key below the last that was written to %s", feed.Missed, o.into.Table)
		// A run that was cut short may finish, as the rows came after it began. An upsert then starts over.
		if o.state.Done {
			return fmt.Errorf("%w: the source has %s, which appending would leave out; use mode: upsert, or since", ErrChanged, missed)
		}
		o.notef("not copied: %s; the next run with mode: upsert takes them", missed)
	}
	if o.state.Checkpoint != "" {
		o.notef("went on after the rows that were written before; --restart starts over")
	}
	if o.state.Done && (feed.Inbox || feed.Cursor != nil) {
		o.state.Rows, o.state.Sum = 0, 0
	}
	plan, err := o.plan(ctx, feed)
	if err != nil {
		return err
	}
	if len(plan.columns) == 0 {
		o.notef("there was nothing to write")
	} else if !o.job.DryRun {
		if plan.insert, err = o.prepare(ctx, plan); err != nil {
			return err
		}
	}
	err = o.copy(ctx, feed, plan, versions)
	if other := errors.Is(err, errOtherInput); other || errors.Is(err, errNewInput) {
		// An input that shares a row with the last may be the same one, corrected.
		if other && !o.into.upserts() {
			return o.changed("the input no longer starts with the rows that were written")
		}
		o.notef("the input is another than last time, so all of it was written")
		o.state.Rows, o.state.Sum = 0, 0
		return o.copy(ctx, feed, plan, versions)
	}
	return err
}

// chooseSources leaves out the sources that were written in full, and gives the versions of all.
func (o *Output) chooseSources(ctx context.Context, feed *Feed) (map[string]string, error) {
	versions := map[string]string{}
	if feed.Inbox {
		maps.Copy(versions, o.state.Versions)
	}
	var fresh []record.Source
	for _, source := range feed.Sources {
		if source.Version != nil {
			version, err := source.Version(ctx)
			if err != nil {
				return nil, record.InSource(source.Name, err)
			}
			was, had := o.state.Versions[source.Name]
			if versions[source.Name] = version; had && was == version && (feed.Inbox || o.state.Done) {
				continue
			}
			if had && feed.Inbox && !o.into.upserts() {
				return nil, o.changed(source.Name + " has changed since it was written")
			}
		}
		fresh = append(fresh, source)
	}
	if skipped := len(feed.Sources) - len(fresh); skipped > 0 && (feed.Inbox || len(fresh) == 0) {
		o.notef("skipped %d of %d files, written before and unchanged", skipped, len(feed.Sources))
		feed.Sources = slices.Clip(fresh)
	}
	return versions, nil
}

// prepare connects, and creates what is missing.
func (o *Output) prepare(ctx context.Context, p *plan) (_ func(context.Context, *record.Batch) error, err error) {
	if o.conn, err = o.db.Connect(ctx, true); err != nil {
		return nil, err
	}
	if o.columns == nil {
		if err := o.conn.Create(ctx, o.into.Table, p.columns); err != nil {
			return nil, err
		}
		o.notef("created the table %s", o.into.Table)
	}
	if o.position.turn == 0 {
		if _, err := o.conn.Exec(ctx, fmt.Sprintf(createPositions, o.db.Dialect().Types[record.Text])); err != nil {
			return nil, err
		}
		// The row may be there, from a run that wrote nothing or from one beside this.
		if _, err := o.conn.Exec(ctx, o.position.insertSQL()); err != nil {
			if row, _ := firstRow(ctx, o.conn, o.position.selectSQL()); row == nil {
				return nil, err
			}
		}
	}
	return o.conn.Prepare(ctx, o.into.Table, p.columns, p.key)
}

// Close ends the connection.
func (o *Output) Close() error {
	if o.conn == nil {
		return nil
	}
	return o.conn.Close()
}
