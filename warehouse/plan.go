package warehouse

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/garner/garner/record"
)

// plan is the shape that the table takes for a load. Each field of each part holds its own share of it.
type plan struct {
	shape
	// timeAt and deleteAt are the positions of the time column and that of DeleteWhen, or -1.
	timeAt, deleteAt int
	// unsettled is a column whose type was named but whose style is still open.
	unsettled error
}

// settle makes the plan from all that is known of the parts. Unless final is set they are only some of the load's.
func (l *load) settle(ctx context.Context, parts []*part, final bool) error {
	p := &plan{shape: l.table.clone(), timeAt: -1, deleteAt: -1}
	for _, part := range parts {
		if err := l.assign(&p.shape, part); err != nil {
			return err
		}
	}
	if err := l.planKey(p, parts, final); err != nil {
		return err
	}
	if err := l.planNamedColumns(p, parts[0], final); err != nil {
		return err
	}
	l.declare(p, parts)
	l.infer(p, parts)
	if learned, err := l.vetStored(ctx, p); err != nil {
		return err
	} else if learned {
		return l.settle(ctx, parts, final)
	}
	l.markFormerTypes(p)
	l.plan = p
	return nil
}

func (l *load) planKey(p *plan, parts []*part, final bool) error {
	asked := make([]int, len(l.Key))
	for i, name := range l.Key {
		asked[i] = p.lookUp(name)
		if asked[i] < 0 && (!l.exists || p.keyless()) {
			if first := parts[0]; first.sampledRows > 0 || !first.schema.Documents {
				return first.lacks(name, "for the key")
			}
			asked[i] = len(p.Columns) // documents that have no rows have no fields either
			p.Columns = append(p.Columns, column{Name: numbered(cmp.Or(record.SnakeCase(name), "key"), 1), Header: name, Source: name})
		}
		if asked[i] >= 0 && slices.Contains(asked[:i], asked[i]) {
			return usagef("--key names %s twice", name)
		}
	}
	switch {
	case l.exists && len(asked) > 0 && p.keyless() && l.run.catalog.staffOf(l.table) != nil:
		return fmt.Errorf("the table %s has staff cells, which know its rows by their whole content, so it cannot take the key %s; "+
			"leave out --key, or load into another table with --table", l.table.Name, strings.Join(l.Key, ","))
	case l.exists && len(asked) > 0 && p.keyless() && l.table.Forgotten == 0:
		p.Key = asked
	case l.exists && len(asked) > 0 && !slices.Equal(slices.Sorted(slices.Values(asked)), slices.Sorted(slices.Values(p.Key))):
		return l.otherKey()
	case l.exists:
	case len(asked) > 0:
		p.Key = asked
	case len(p.Columns) == 0 && final && parts[0].firstFault != nil:
		return record.InSource(parts[0].source.Name, parts[0].firstFault)
	case len(p.Columns) == 0 && final: // until then, another input may bring some
		return &record.Error{Source: parts[0].source.Name, Reason: "the input is empty, so there are no columns to make a table of"}
	default:
		p.Key, p.Columns = []int{len(p.Columns)}, append(p.Columns, column{Name: KeyColumn, Type: record.Int})
	}
	if p.keyless() {
		return nil
	}
	if l.Append {
		return fmt.Errorf("--append is for rows with no key, and %s has the key %s", l.table.Name, strings.Join(p.keyNames(), ","))
	}
	return requireColumns(p, parts, p.Key, "for the key")
}

func (l *load) otherKey() error {
	has := "has forgotten rows, which only their whole content identifies"
	if !l.table.keyless() {
		has = "has the key " + strings.Join(l.table.keyNames(), ",")
	}
	return fmt.Errorf("the table %s %s, so it cannot take the key %s; leave out --key, or load into another table with --table",
		l.table.Name, has, strings.Join(l.Key, ","))
}

// requireColumns checks that every part that shows its fields has those at the given positions.
func requireColumns(p *plan, parts []*part, positions []int, purpose string) error {
	for _, part := range parts {
		for _, at := range positions {
			has := slices.ContainsFunc(part.fields, func(f *field) bool { return f.column == at && !f.expected })
			if !has && (part.sampledRows > 0 || !part.schema.Documents) {
				return part.lacks(p.Columns[at].Name, purpose)
			}
		}
	}
	return nil
}

func (p *part) lacks(name, purpose string) error {
	var names []string
	for _, f := range p.fields {
		if !f.expected {
			names = append(names, record.Shorten(f.baseName()))
		}
	}
	return &record.Error{
		Source: p.source.Name, Reason: fmt.Sprintf("there is no column %q %s", name, purpose),
		Hint: "its columns are " + cmp.Or(listSome(names), "none"),
	}
}

// planNamedColumns finds the columns that options name.
func (l *load) planNamedColumns(p *plan, first *part, final bool) error {
	// Documents may bring a column late, so its absence is an error only once all have been read.
	missing := func(name, purpose string) error {
		if first.schema.Documents && final && l.Events == nil { // a later message may bring it
			p.unsettled = first.lacks(name, purpose)
		}
		if first.schema.Documents || !final {
			return nil
		}
		return first.lacks(name, purpose)
	}
	for _, name := range slices.Sorted(maps.Keys(l.Types)) {
		if at := p.lookUp(name); at >= 0 {
			c := &p.Columns[at]
			c.Type, c.Fixed, c.Was = l.Types[name], true, record.Null
		} else if err := missing(name, "for --type"); err != nil {
			return err
		}
	}
	if l.deleteColumn != "" {
		if p.keyless() {
			return usagef("--delete-when needs a key to delete; give --key")
		}
		if p.deleteAt = p.lookUp(l.deleteColumn); p.deleteAt < 0 && l.DeleteWhen != "" && !first.schema.Documents && final {
			return first.lacks(l.deleteColumn, "for --delete-when")
		}
	}
	if !final && len(first.fields) == 0 { // an input of nothing but rejects, which another may follow
		return nil
	}
	return l.planTime(p, first)
}

func (l *load) planTime(p *plan, first *part) error {
	name := cmp.Or(l.TimeColumn, p.TimeColumn)
	if name == "" {
		return nil
	}
	if p.timeAt = p.lookUp(name); p.timeAt < 0 {
		return first.lacks(name, "for --time-column")
	}
	c := p.Columns[p.timeAt]
	switch {
	case p.keyless():
		return usagef("--time-column needs a key, to say whose time it is; give --key")
	case p.TimeColumn != "" && p.TimeColumn != c.Name:
		return fmt.Errorf("the table %s has the time column %s, so it cannot take %s; leave out --time-column", l.table.Name, p.TimeColumn, name)
	case c.Type != record.Null && (c.Type < record.Date || c.Type > record.Instant):
		return fmt.Errorf("the time column %s is of type %s, not a date or time; --type %s=timestamp converts it", c.Name, c.Type, c.Name)
	case !l.At.IsZero() && !l.Snapshot:
		return fmt.Errorf("the rows of %s take their time from the column %s; leave out --at", l.table.Name, c.Name)
	case p.TimeColumn == "":
		p.TimeColumn, p.Columns = c.Name, append(p.Columns, column{Name: givenColumn, Type: record.Text})
	}
	return requireColumns(p, []*part{first}, []int{p.timeAt}, "for the time")
}

// infer gives each column its type, and each field its reading.
func (l *load) infer(p *plan, parts []*part) {
	for i, c := range p.Columns {
		if why, forced := l.textColumns[c.Name]; forced && !c.Fixed {
			p.Columns[i].Type, l.whyText[c.Name] = record.Text, why
		}
	}
	if len(parts) > 1 {
		// A style that one part settles holds for those before it too.
		l.judge(p, parts, func(c *column, f *field) { c.Style = f.verdict.Remember })
	}
	for widened := true; widened; {
		widened = false
		l.judge(p, parts, func(c *column, f *field) {
			v := f.verdict
			if v.Ambiguous && (c.Fixed || f.column == p.timeAt) {
				p.unsettled = &record.Error{Column: c.Name, Reason: v.Why}
				return
			}
			if v.Type == record.Text && c.Type != record.Text {
				l.whyText[c.Name] = v.Why
			}
			widened = widened || (v.Type != c.Type && len(parts) > 1)
			c.Type, c.Style = v.Type, v.Remember
		})
	}
}

// judge finds the verdict on each field, given its column as it stands, and passes it to take.
func (l *load) judge(p *plan, parts []*part, take func(*column, *field)) {
	var scratch record.Batch
	for _, part := range parts {
		around := record.Context{Semicolons: part.schema.Semicolons}
		for _, f := range part.fields {
			prior := record.Prior{Decimal: l.decimal, DateOrder: l.dateOrder}
			if f.column >= 0 {
				c := p.Columns[f.column]
				prior.Type, prior.Style, prior.Fixed = c.Type, c.Style, c.Fixed
				prior.Key, prior.Time = slices.Contains(p.Key, f.column), f.column == p.timeAt
			}
			f.observe(prior, &scratch)
			around.Add(&f.guess)
		}
		for _, f := range part.fields {
			if f.verdict = f.guess.Verdict(around); f.column >= 0 {
				take(&p.Columns[f.column], f)
			}
		}
	}
}

// vetStored finds integer columns that cannot widen to a number with a fraction, as a stored value has too many digits.
func (l *load) vetStored(ctx context.Context, p *plan) (learned bool, err error) {
	var scratch record.Batch
	for i, was := range l.table.Columns {
		c := p.Columns[i]
		if was.Type != record.Int || c.Fixed || (c.Type != record.Decimal && c.Type != record.Float) || l.vetted[c.Name] {
			continue
		}
		l.vetted[c.Name] = true
		reading := record.Reading{Type: c.Type}
		sql := fmt.Sprintf("SELECT %[1]s FROM %[2]s WHERE %[1]s NOT BETWEEN ? AND ?", quote(c.Name), l.tx.Name(l.table.History))
		err := eachRow(ctx, l.tx, sql, []record.Kind{record.Int}, ints(-1<<53, 1<<53), func(row []record.Value) error {
			scratch.Reset(nil)
			if _, ok := reading.Convert(row[0], &scratch); !ok {
				l.textColumns[c.Name], learned = fmt.Sprintf("the stored %s has more digits than a %s keeps", row[0], c.Type), true
			}
			return nil
		})
		if err != nil {
			return false, err
		}
	}
	return learned, nil
}

// describeReadings sums up how the parts' fields are stored. What was read under one description is right under an equal one.
func (p *plan) describeReadings(parts []*part) string {
	var text strings.Builder
	for _, c := range p.Columns {
		fmt.Fprintf(&text, "%q %d %t %d\n", c.Name, c.Type, c.Fixed, c.Was)
	}
	for _, part := range parts {
		readings := make([]string, len(p.Columns))
		for _, f := range part.fields {
			if f.column >= 0 {
				readings[f.column] = fmt.Sprintf("%q %d %d", f.id, f.verdict.Type, f.verdict.Style)
			}
		}
		fmt.Fprintln(&text, strings.Join(readings, "\n"))
	}
	return text.String()
}
