package warehouse

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/garner/garner/record"
)

// cursorsTable is a log of how far each run got in its sources. The newest row of a name counts,
// so that removing a run's rows puts its cursors back.
var cursorsTable = ownTable{"_garner_cursors", []string{"table_id", "run", "n"}, []ColumnType{
	{"table_id", record.Int}, {"run", record.Int}, {"n", record.Int}, {"pipeline", record.Text},
	{"config", record.Text}, {"kind", record.Text}, {"name", record.Text}, {"position", record.Text},
}}

// The kinds of cursor.
const (
	sourceCursor = "source" // where a source resumes
	fileCursor   = "file"   // the version of a file in an inbox
	inputCursor  = "input"  // the source that brought a keyless input, named by its fingerprint
	repeatCursor = "repeat" // what the next load needs to know that it is a repeat
)

type cursor struct{ kind, name, position string }

// eachCursor visits a table's cursors of one kind that meet a condition, oldest first.
func eachCursor(ctx context.Context, s Session, t *table, kind, where string, args []record.Value, visit func(cursor)) error {
	sql := `SELECT "name", "position" FROM ` + s.Name(cursorsTable.name) +
		` WHERE "table_id" = ? AND "kind" = ? AND ` + where + ` ORDER BY "run", "n"`
	args = append([]record.Value{record.IntValue(t.ID), record.TextValue(kind)}, args...)
	return eachRow(ctx, s, sql, []record.Kind{record.Text, record.Text}, args, func(row []record.Value) error {
		visit(cursor{kind, row[0].String(), row[1].String()})
		return nil
	})
}

// positions gives, by name, where the pipeline stands under its present options.
func positions(ctx context.Context, s Session, t *table, o *LoadOptions, kind string) (map[string]string, error) {
	byName := map[string]string{}
	args := []record.Value{readable(o.Pipeline), configOf(t, o)}
	return byName, eachCursor(ctx, s, t, kind, `"pipeline" = ? AND "config" = ?`, args, func(c cursor) { byName[c.name] = c.position })
}

// configOf sums up the options that bear on what a source's records become. Types count whether
// they are given or remembered, so that leaving the flag out is no change.
func configOf(t *table, o *LoadOptions) record.Value {
	types := map[string]record.Kind{}
	for _, c := range t.Columns {
		if c.Fixed {
			types[c.Name] = c.Type
		}
	}
	for name, kind := range o.Types {
		if at := t.lookUp(name); at >= 0 {
			name = t.Columns[at].Name
		}
		types[name] = kind
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %v", o.Nulls, []string{
		o.Config, o.Duplicates, o.Missing, o.OnNewColumn, o.DateOrder, o.Decimal,
		cmp.Or(o.DeleteWhen, t.DeleteWhen), cmp.Or(o.TimeColumn, t.TimeColumn),
	}, types))
	return record.TextValue(fmt.Sprintf("%x", sum[:16]))
}

// Cursor gives what LoadOptions.Cursor gave in the last run of this pipeline with these options,
// or "" if there was none. Changed options start over.
func (w *Warehouse) Cursor(ctx context.Context, options LoadOptions) (position string, err error) {
	byName, err := w.positions(ctx, &options, sourceCursor)
	return byName[""], err
}

// Loaded gives, by name, the version of each source that an inbox with these options would skip.
// With SkipRepeat it gives those of the sources that would be skipped together.
func (w *Warehouse) Loaded(ctx context.Context, options LoadOptions) (map[string]string, error) {
	if options.SkipRepeat {
		return w.positions(ctx, &options, repeatCursor)
	}
	return w.positions(ctx, &options, fileCursor)
}

func (w *Warehouse) positions(ctx context.Context, options *LoadOptions, kind string) (byName map[string]string, err error) {
	err = w.read(ctx, func(v *view) error {
		t, err := v.catalog.find(ctx, v, options.Table)
		if t != nil && kind == repeatCursor {
			byName, err = repeatable(ctx, v, t, options)
		} else if t != nil {
			byName, err = positions(ctx, v, t, options, kind)
		}
		return err
	})
	if errors.Is(err, ErrNoDatabase) {
		return nil, nil
	}
	return byName, err
}

// chooseParts leaves out the sources that an inbox has already had.
func (l *load) chooseParts(ctx context.Context, sources []record.Source) (err error) {
	inbox := l.Inbox && !l.Snapshot
	var loaded map[string]string
	if inbox && !l.Reload {
		if loaded, err = positions(ctx, l.tx, l.table, l.LoadOptions, fileCursor); err != nil {
			return err
		}
	}
	repeat := false
	if l.SkipRepeat {
		if repeat, err = l.isRepeat(ctx, sources); err != nil {
			return err
		}
	}
	var names, skipped []string
	for _, source := range sources {
		if repeat {
			skipped = append(skipped, source.Name)
			continue
		}
		if inbox && source.Version != nil {
			version, err := source.Version(ctx)
			if err != nil {
				return record.InSource(source.Name, err)
			}
			if was, found := loaded[readable(source.Name).String()]; found && was == version {
				skipped = append(skipped, source.Name)
				continue
			}
			l.cursors = append(l.cursors, cursor{fileCursor, source.Name, version})
		}
		l.parts, names = append(l.parts, &part{source: source}), append(names, source.Name)
	}
	if l.source = listSome(names); len(skipped) > 0 {
		l.notef("skipped %s, loaded before and unchanged: %s", plural(len(skipped), "file"), listSome(skipped))
	}
	return nil
}

func (l *load) saveCursors(ctx context.Context) error {
	if l.Cursor != nil {
		l.cursors = append(l.cursors, cursor{kind: sourceCursor, position: l.Cursor()})
	}
	if l.versions != nil {
		l.cursors = append(l.cursors, l.repeatCursor())
	}
	config := configOf(l.table, l.LoadOptions)
	rows := make([][]record.Value, len(l.cursors))
	for i, c := range l.cursors {
		rows[i] = append(ints(l.table.ID, l.run.number, int64(l.total().cursors+i)),
			readable(l.pipeline), config, record.TextValue(c.kind), readable(c.name), readable(c.position))
	}
	l.total().cursors += len(rows)
	for window := range slices.Chunk(rows, windowRows) {
		if err := cursorsTable.insert(ctx, l.tx, window...); err != nil {
			return err
		}
	}
	return nil
}
