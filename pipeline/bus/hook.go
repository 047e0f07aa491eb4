package bus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/garner/garner/mapping/resource"
	"github.com/garner/garner/message"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Hook reads and writes in a message's transaction. An error that wraps [ErrRetry] has the message
// wait, and any other, or a panic, rejects it; either way nothing of the message is kept.
//
// A hook may be called more than once for a message, and again in a rebuild, so it has no other effects.
type Hook func(ctx context.Context, tx *Tx) error

// ErrRetry says that a message needs something that has not come yet.
var ErrRetry = errors.New("waiting")

// Tx is a message and the warehouse as that message finds it. It is valid only during a hook's call.
type Tx struct {
	message.Message
	// Action is the last word of the routing key.
	Action string
	// Time is the message's own, or else that of its arrival. What the hook writes is true from then on.
	Time time.Time
	// Found lists the message's resources and commands.
	Found []resource.Found
	// Command is the value under the command's key, or nil if the hook is one for every message.
	Command json.RawMessage

	pass *pass
}

// Row holds values by the names of their columns. In a write, a column that it lacks keeps its value.
type Row map[string]record.Value

// Find gives the current rows of a table whose columns have the values in where. It sees all that this
// and earlier messages have written. A table that does not exist has no rows.
func (tx *Tx) Find(ctx context.Context, table string, where Row) ([]Row, error) {
	if err := tx.pass.flush(ctx, table, math.MaxInt); err != nil {
		return nil, err
	}
	return tx.pass.find(ctx, table, where)
}

// Value gives the message's value at a path of keys. It is Absent if there is none.
func (tx *Tx) Value(path ...string) record.Value {
	return tx.pass.finder.Value(tx.pass.current.top, path...)
}

// Put writes a row, past the table's steps. It has the columns of the key.
func (tx *Tx) Put(table string, row Row) error { return tx.pass.put(table, row, false) }

// Delete deletes the row with the key that row has.
func (tx *Tx) Delete(table string, row Row) error { return tx.pass.put(table, row, true) }

func (p *pass) call(ctx context.Context, name string, command []byte) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the hook %s panicked: %v", name, cause)
		}
	}()
	m := &p.current
	p.sources = p.sources[:0]
	err = p.hooks[name](ctx, &Tx{Message: m.Message, Action: m.action, Time: m.time, Found: m.found, Command: command, pass: p})
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (p *pass) find(ctx context.Context, table string, where Row) (rows []Row, err error) {
	err = p.tx.Find(ctx, p.prefix+table, where, func(t *warehouse.Table, values []record.Value) {
		row := make(Row, len(values))
		for i, v := range values {
			if name := t.Columns[i].Name; !strings.HasPrefix(name, contextPrefix) || !p.isEnvelope(name) {
				row[name] = v.Clone()
			}
		}
		rows = append(rows, row)
	})
	return rows, p.fail(err)
}

// findRows serves the lookup step. It sees the rows that the batch has for the table.
func (p *pass) findRows(ctx context.Context, name string, where map[string][]record.Value) (rows *record.Batch, growing bool, err error) {
	own, prefixed := strings.CutPrefix(name, p.prefix)
	if growing = prefixed && p.tables[own] != nil; growing {
		if err := p.flush(ctx, own, math.MaxInt); err != nil {
			return nil, false, err
		}
	}
	rows = &record.Batch{Schema: &record.Schema{}}
	table, err := p.tx.Table(ctx, name)
	if growing && errors.Is(err, warehouse.ErrNoTable) {
		return rows, true, nil
	} else if err != nil {
		return nil, false, p.fail(err)
	}
	for _, c := range table.Columns {
		rows.Schema.Fields = append(rows.Schema.Fields, record.Field{Name: c.Name, Type: c.Type})
	}
	if where != nil {
		err = p.tx.FindAny(ctx, name, where, func(_ *warehouse.Table, values []record.Value) {
			row := rows.AddRow(int64(rows.Len() + 1))
			for i, v := range values {
				row[i] = rows.Keep(v.Kind, v.Data)
			}
		})
	}
	return rows, growing, p.fail(err)
}

// isEnvelope reports whether a column belongs to the message that wrote a row, and so must not be written back.
func (p *plan) isEnvelope(column string) bool {
	return column == timeColumn || column == deletedColumn ||
		slices.ContainsFunc(p.envelope, func(field inherited) bool { return record.SnakeCase(field.column) == column })
}

func (p *pass) put(table string, row Row, deletes bool) error {
	if p.tables[table] == nil {
		return p.fail(&warehouse.UsageError{Message: fmt.Sprintf("a hook writes to the table %q; describe that under tables", table)})
	}
	b := p.buffer(table)
	for _, name := range slices.Sorted(maps.Keys(row)) {
		if !p.isEnvelope(name) {
			b.rows.Put(name, row[name])
		}
	}
	p.endRow(b, nil, deletes)
	return nil
}

// lookUp updates the rows that each of the gathered ones finds.
func (p *pass) lookUp(ctx context.Context, target *Target) error {
	var rows []Row
	var batch record.Batch
	p.scratch.Fill(&batch, 0, p.scratch.Len())
	defer p.scratch.Truncate(0)
	err := p.run.Through(ctx, target.Steps, p.findRows, sourceOf(&batch), func(sources ...record.Source) error {
		for b, err := range sources[0].Batches(ctx) {
			if err != nil {
				return err
			} else if len(b.Rejects) > 0 {
				return errors.New(reasonOf(target.Table, *b.Rejects[0].Err))
			}
			for i := range b.Len() {
				rows = append(rows, rowOf(b, i))
			}
		}
		return nil
	})
	for i := 0; i < len(rows) && err == nil; i++ {
		err = p.update(ctx, target, rows[i])
	}
	return err
}

func rowOf(b *record.Batch, i int) Row {
	row := Row{}
	for at, v := range b.Row(i) {
		if v.Kind != record.Absent {
			row[record.SnakeCase(b.Schema.Fields[at].Name)] = v.Clone()
		}
	}
	return row
}

func (p *pass) update(ctx context.Context, target *Target, row Row) error {
	where := Row{}
	for _, column := range target.Lookup {
		name := record.SnakeCase(column)
		if where[name] = row[name]; row[name].IsNull() {
			return fmt.Errorf("%s: the lookup has no value for %s", target.Table, name)
		}
	}
	// Once a message's own rows are stored, only a new transaction can take them back. So they come last.
	var found []Row
	for _, before := range []int{p.current.number, math.MaxInt} {
		err := p.flush(ctx, target.Table, before)
		if err == nil && found == nil {
			found, err = p.find(ctx, target.Table, where)
		}
		if err != nil {
			return err
		} else if found != nil {
			break
		}
	}
	if found == nil {
		return fmt.Errorf("%w for a row of %s by %s", ErrRetry, target.Table, strings.Join(target.Lookup, ", "))
	}
	for _, match := range found {
		for _, column := range p.tables[target.Table].Key {
			row[record.SnakeCase(column)] = match[record.SnakeCase(column)]
		}
		if err := p.put(target.Table, row, false); err != nil {
			return err
		}
	}
	return nil
}
