package warehouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/garner/garner/record"
)

// FormPipeline is the pipeline of the runs that [Run.Add] makes. No snapshot deletes their rows.
const FormPipeline = "(form)"

// ErrTaken is the error of adding a record whose key the table has, has had or has forgotten.
var ErrTaken = errors.New("the key is taken")

// ErrMisfit is wrapped in the error of adding a record with a value that would widen its column.
var ErrMisfit = errors.New("the record does not fit the table")

// Addition is one new record for a table.
type Addition struct {
	// Into names the table. Its options that shape a table count only if there is none yet, and those about inputs never do.
	Into LoadOptions
	// Record names its fields as an input does.
	Record record.Record
	// By is who gives the record: the run's source.
	By string
	// Numbered names the key's one column if the record is to get a number there. That is a
	// negative one, which no source that counts its records ever reaches.
	Numbered string
	// Revive lets the record have a key that was deleted.
	Revive bool
}

// Add inserts a record and gives its key. It changes no other row, adds no column and widens none:
// a value that would need that is a *record.Error which names the field. After an error the run cannot commit.
func (r *Run) Add(ctx context.Context, a Addition) (key []record.Value, err error) {
	defer func() { r.failure = cmp.Or(r.failure, err) }()
	t, err := r.catalog.find(ctx, r.tx, a.Into.Table)
	if err != nil {
		return nil, err
	}
	options := LoadOptions{Table: a.Into.Table, Pipeline: FormPipeline, Decimal: a.Into.Decimal, DateOrder: a.Into.DateOrder}
	var rows int64
	if t == nil {
		options.Key, options.Types, options.TimeColumn, options.DeleteWhen = a.Into.Key, a.Into.Types, a.Into.TimeColumn, a.Into.DeleteWhen
		options.CurrentName, options.HistoryName = a.Into.CurrentName, a.Into.HistoryName
	} else {
		e, err := r.enter(ctx, t)
		if err != nil {
			return nil, err
		}
		e.total() // so that the load does not claim the table again
		options.Append, rows = t.keyless(), t.Rows
	}
	row, err := r.rowToAdd(ctx, t, a)
	if err != nil {
		return nil, err
	}
	if _, err := r.Load(ctx, options, sourceOf(a.By, row)); err != nil {
		return nil, err
	}
	if t = r.catalog.named(a.Into.Table); t.Rows != rows+1 {
		return nil, ErrTaken
	}
	return r.addedKey(ctx, t, a.Revive)
}

// addedKey gives the key of the table's last version, which must be its first unless it may revive it.
func (r *Run) addedKey(ctx context.Context, t *table, revive bool) (key []record.Value, err error) {
	err = t.eachVersion(ctx, r.tx, t.History, ` WHERE "_seq" = ?`, ints(t.LastSeq), func(v version) error {
		for _, part := range t.keyOf(nil, v.values) {
			key = append(key, part.Clone())
		}
		return nil
	})
	if err != nil || revive || t.keyless() {
		return key, err
	}
	versions, err := queryInt(ctx, r.tx, "SELECT count(*) FROM "+r.tx.Name(t.History)+" WHERE "+equalAll(t.keyNames()), key...)
	if err == nil && versions > 1 {
		return nil, ErrTaken
	}
	return key, err
}

// rowToAdd gives the record in the columns and types of the table, if there is one.
func (r *Run) rowToAdd(ctx context.Context, t *table, a Addition) (record.Record, error) {
	rules, err := a.Into.parse()
	if err != nil {
		return record.Record{}, err
	}
	row := record.Record{Schema: &record.Schema{EmptyText: true, Unit: "record"}}
	if t != nil {
		columns, _ := t.userColumns()
		row.Schema, row.Values = schemaOf(columns), make([]record.Value, len(columns))
	}
	for i, f := range a.Record.Schema.Fields {
		v := a.Record.Values[i]
		if a.Numbered != "" && record.SnakeCase(f.Name) == a.Numbered {
			if v, err = r.nextNumber(ctx, t); err != nil {
				return row, err
			}
		} else if rules.isNull(v) {
			v = record.Value{}
		}
		if t == nil {
			row.Schema.Fields, row.Values = append(row.Schema.Fields, record.Field{Name: f.Name}), append(row.Values, v)
		} else if err := t.place(row, f.Name, v, rules); err != nil {
			return row, err
		}
	}
	return row, nil
}

// place puts a field's value into a row of the table's columns.
func (t *table) place(row record.Record, field string, v record.Value, rules *rules) error {
	at := t.lookUp(field)
	if v.IsNull() || (at < 0 && rules.OnNewColumn == "ignore") {
		return nil
	} else if at < 0 {
		return &record.Error{Column: field, Reason: "the table has no column for this value until its next import"}
	}
	c := t.Columns[at]
	if c.Type != record.Null {
		var scratch record.Batch
		guess := record.NewGuess(record.Prior{
			Type: c.Type, Style: c.Style, Fixed: c.Fixed, Key: slices.Contains(t.Key, at), Decimal: rules.decimal, DateOrder: rules.dateOrder,
		})
		guess.Observe(v, 1, &scratch)
		verdict := guess.Verdict(record.Context{})
		typed, fits := verdict.Convert(v, &scratch)
		if !fits || verdict.Type != c.Type {
			fault := &record.Error{Column: c.Name, Reason: "the value does not fit " + c.Name + ", which is of type " + c.Type.String()}
			return fmt.Errorf("%w: %w", ErrMisfit, fault)
		}
		v = typed
	}
	// No import could ever update such a row. A day allows for any time zone.
	if c.Name == t.TimeColumn && micros(v) > time.Now().Add(24*time.Hour).UnixMicro() {
		return &record.Error{Column: c.Name, Reason: "the time lies in the future"}
	}
	if t.DeleteWhen != "" && t.deletesOn(at, v) {
		return &record.Error{Column: c.Name, Reason: "this value marks a record as deleted"}
	}
	row.Values[slices.IndexFunc(row.Schema.Fields, func(f record.Field) bool { return f.Name == c.Name })] = v
	return nil
}

func (t *table) deletesOn(at int, v record.Value) bool {
	column, value, _ := strings.Cut(t.DeleteWhen, "=")
	return t.lookUp(column) == at && v.String() == value
}

// nextNumber gives a negative key that the table, which may be nil, has never had.
func (r *Run) nextNumber(ctx context.Context, t *table) (record.Value, error) {
	number := -r.number
	if t == nil {
		return record.IntValue(number), nil
	}
	c, history := t.Columns[t.Key[0]], r.tx.Name(t.History)
	if c.Type == record.Int {
		least, err := queryInt(ctx, r.tx, fmt.Sprintf("SELECT min(%s) FROM %s", quote(c.Name), history))
		if err != nil {
			return record.Value{}, err
		}
		if least > math.MinInt64/2 { // so that one odd key does not use all numbers up
			number = min(number, least-1)
		}
	}
	forgotten, err := t.forgottenKeys(ctx, r.tx)
	for ; err == nil; number-- {
		key := record.Value{Kind: storedType(c.Type), Data: record.IntValue(number).Data}
		var versions int64
		versions, err = queryInt(ctx, r.tx, "SELECT count(*) FROM "+history+" WHERE "+equalAll(t.keyNames()), key)
		if versions == 0 && !forgotten[t.saltedHash([]record.Value{key})] {
			return key, err
		}
	}
	return record.Value{}, err
}

// submittedRows counts the current rows that Run.Add wrote.
func (e *entry) submittedRows(ctx context.Context) (int64, error) {
	sql := "SELECT count(*) FROM " + e.tx.Name(e.table.Current) + ` WHERE "_run" IN (SELECT "run" FROM ` +
		e.tx.Name(runsTable.name) + ` WHERE "table_id" = ? AND "pipeline" = ?)`
	return queryInt(ctx, e.tx, sql, record.IntValue(e.table.ID), record.TextValue(FormPipeline))
}

// sourceOf gives a source that holds one record, or just its schema if it has no values.
func sourceOf(name string, one record.Record) record.Source {
	return record.Source{Name: name, Open: func(context.Context) (record.Reader, error) { return &oneRow{one}, nil }}
}

type oneRow struct{ record.Record }

func (r *oneRow) Read(b *record.Batch) error {
	if b.Reset(r.Schema); r.Schema == nil {
		return io.EOF
	}
	if r.Values != nil {
		copy(b.AddRow(1), r.Values)
	}
	r.Schema = nil
	return nil
}

func (*oneRow) Close() error { return nil }
