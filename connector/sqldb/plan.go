package sqldb

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/garner/garner/internal/suggest"
	"github.com/garner/garner/record"
)

// plan says how the records of a feed become rows of the table.
type plan struct {
	batches func(context.Context) iter.Seq2[*record.Batch, error]
	// columns are those that are written, and fields holds the position of each in the records.
	columns  []Column
	fields   []int
	schema   *record.Schema
	key      []string // nil to append
	flexible bool
	insert   func(context.Context, *record.Batch) error // nil where nothing is to be written
}

func (o *Output) plan(ctx context.Context, feed Feed) (*plan, error) {
	p := &plan{flexible: o.db.Dialect().Flexible}
	wanted, err := o.survey(ctx, feed, p)
	if err != nil || len(wanted) == 0 {
		return p, err
	}
	if o.columns == nil {
		err = o.planNew(p, wanted)
	} else {
		err = o.planExisting(p, wanted)
	}
	if err != nil {
		return nil, err
	}
	p.schema = &record.Schema{Fields: make([]record.Field, len(p.columns))}
	return p, o.planKey(p)
}

// survey gives the column that each field of the feed would have in a new table.
func (o *Output) survey(ctx context.Context, feed Feed, p *plan) (wanted []Column, err error) {
	dialect := o.db.Dialect()
	if origin := feed.Origin; origin != nil {
		p.batches = feed.Sources[0].Batches
		if wanted = slices.Clone(origin.columns); wanted == nil || (o.columns == nil && origin.db.Dialect() != dialect) {
			wanted, err = origin.surveyKinds(p.batches(ctx), dialect, o.columns == nil)
		}
		for i := range wanted {
			if origin.from.Since != "" && !o.into.upserts() {
				wanted[i].Key = 0 // a row that changes comes again
			}
		}
		return wanted, err
	}
	typed, err := record.Type(ctx, o.typing(feed.Typing), feed.Sources...)
	if err == nil && feed.Vet != nil {
		err = feed.Vet(typed.Schema)
	}
	if err != nil {
		return nil, err
	}
	p.batches, o.Notes = typed.Batches, append(o.Notes, typed.Notes...)
	for i, f := range typed.Schema.Fields {
		base := cmp.Or(record.SnakeCase(f.Name), fmt.Sprint("column_", i+1))
		name := base
		for n := 2; slices.Contains(Names(wanted), name); n++ {
			name = fmt.Sprint(base, "_", n)
		}
		wanted = append(wanted, dialect.column(name, f.Type))
	}
	return wanted, nil
}

// typing leaves text as it was typed where the table takes text, and never takes a key for a decimal.
func (o *Output) typing(given record.Typing) record.Typing {
	return record.Typing{Nulls: given.Nulls, Prior: func(f record.Field) (prior record.Prior) {
		if given.Prior != nil {
			prior = given.Prior(f)
		}
		if at := findName(Names(o.columns), f.Name); at >= 0 && !prior.Fixed && o.columns[at].Kind == record.Text {
			prior.Type = record.Text
		}
		prior.Key = findName(o.into.Key, f.Name) >= 0 && f.Type == record.Null
		return prior
	}}
}

func (d *Dialect) column(name string, kind record.Kind) Column {
	c := Column{Name: name, Kind: cmp.Or(kind, record.Text), Declared: d.Types[cmp.Or(kind, record.Text)], Scale: -1}
	if kind == record.Decimal {
		c.Scale = cmp.Or(d.Scale, -1)
	}
	return c
}

func (o *Output) planNew(p *plan, wanted []Column) error {
	p.columns = wanted
	for i, c := range wanted {
		if slices.Contains(Names(wanted[:i]), c.Name) {
			return fmt.Errorf("two columns are named %q; give one another name with AS", c.Name)
		}
		if p.fields = append(p.fields, i); len(o.into.Key) > 0 {
			p.columns[i].Key = findName(o.into.Key, c.Name) + 1
		}
	}
	return nil
}

func (o *Output) planExisting(p *plan, wanted []Column) error {
	names := Names(o.columns)
	for i, c := range wanted {
		switch at := findName(names, c.Name); {
		case at < 0:
			return fmt.Errorf("the table %s has no column %q%s; garner does not alter a plain table: add the column, or drop it in a step",
				o.into.Table, c.Name, strings.TrimSuffix(suggest.DidYouMean(c.Name, names), "?"))
		case slices.Contains(Names(p.columns), names[at]):
			return fmt.Errorf("two columns of the input would go into %q", names[at])
		case !o.columns[at].Generated:
			p.columns, p.fields = append(p.columns, o.columns[at]), append(p.fields, i)
		}
	}
	return nil
}

func (o *Output) planKey(p *plan) error {
	key, names := o.into.Key, Names(p.columns)
	if len(key) == 0 && o.into.upserts() {
		table := o.columns
		if table == nil {
			table = p.columns
		}
		if key = Names(primaryKey(table)); len(key) == 0 {
			return fmt.Errorf("an upsert needs a key, and %s has no primary key; name one with key", o.into.Table)
		}
	}
	for _, name := range key {
		at := findName(names, name)
		if at < 0 {
			return fmt.Errorf("there is no column %q for the key%s", name, suggest.DidYouMean(name, names))
		}
		if o.into.upserts() {
			p.key = append(p.key, names[at])
		}
	}
	return nil
}
