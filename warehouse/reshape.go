package warehouse

import (
	"context"
	"fmt"
	"slices"

	"github.com/garner/garner/record"
)

// rewrites reports whether the plan changes how any stored column is stored, or brings a key.
func (l *load) rewrites() bool {
	for i, c := range l.table.Columns {
		if storedType(c.Type) != storedType(l.plan.Columns[i].Type) {
			return true
		}
	}
	return !slices.Equal(l.table.Key, l.plan.Key)
}

// keepsSpellings reports whether the plan leaves the key, and the spelling of every stored value, as they are.
func (l *load) keepsSpellings() bool {
	t := l.table
	for i, c := range t.Columns {
		from, to := c.Type, l.plan.Columns[i].Type
		keeps := from == record.Null || to == record.Text || (from == record.Int && to == record.Decimal && !l.plan.Columns[i].Fixed)
		if from != to && (!keeps || slices.Contains(t.Key, i)) {
			return false
		}
	}
	return !t.Foreign && slices.Equal(t.Key, l.plan.Key)
}

// reshape gives the table the plan's columns and types.
func (l *load) reshape(ctx context.Context) (err error) {
	t, next := l.table, l.plan.clone()
	if widener, ok := l.tx.(Widener); ok && l.rewrites() && l.keepsSpellings() {
		widened := shape{Columns: next.Columns[:len(t.Columns)], Key: t.Key}
		done, err := widener.Widen(ctx, t.layout(), t.layoutOf(&widened))
		if err != nil {
			return err
		}
		if done {
			t.shape = widened
			if err := l.dropDigest(ctx); err != nil {
				return err
			}
		}
	}
	switch {
	case l.rewrites():
		err = l.rewrite(ctx, &next)
	case len(next.Columns) > len(t.Columns):
		err = l.tx.Extend(ctx, t.layoutOf(&next), len(t.Columns))
	}
	t.shape = next
	return err
}

// markFormerTypes notes in the plan which columns it turns to text, and what they were. One whose
// type was named keeps no such memory: the user wants its values as they are typed.
func (l *load) markFormerTypes(p *plan) {
	for i, was := range l.table.Columns {
		if c := &p.Columns[i]; c.Type == record.Text && !c.Fixed && was.Type != record.Text && was.Type != record.Null {
			c.Was, c.WasUntil, c.Style = was.Type, l.table.LastSeq, was.Style
		}
	}
}

// rewrite converts every stored version to the next shape.
func (l *load) rewrite(ctx context.Context, next *shape) (err error) {
	t := l.table
	r := rewriter{from: &t.shape, to: next, rules: l.rules, row: make([]record.Value, len(next.Columns))}
	for i, c := range t.Columns {
		if c.Type == next.Columns[i].Type {
			continue
		}
		converter, err := l.newConverter(ctx, c, &next.Columns[i])
		if err != nil {
			return err
		}
		converter.position = i
		r.converters = append(r.converters, converter)
		r.watchKeys = r.watchKeys || (next.Columns[i].Fixed && slices.Contains(t.Key, i))
	}
	var keying *keying
	if !slices.Equal(t.Key, next.Key) {
		if keying, err = l.planKeying(ctx, &r); err != nil {
			return err
		}
	}
	log := versionLog{shape: next}
	defer log.spool.close()
	progress := l.progress("converting")
	err = t.eachVersion(ctx, l.tx, t.History, ` ORDER BY "_seq"`, nil, func(v version) error {
		if log.count%windowRows == 0 {
			progress(log.count, t.Versions)
		}
		if err := r.convert(&v); err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
		if keying != nil && !keying.apply(&v, t.Key[0]) {
			return nil
		}
		return log.add(v.Stamp, v.values)
	})
	if err != nil {
		return err
	}
	if err := l.tx.Rewrite(ctx, t.layout(), t.layoutOf(next), log.reader()); err != nil {
		return err
	}
	t.Versions = log.count
	t.Revision++
	return l.dropDigest(ctx)
}

// converter turns the stored values of one column into its next type.
type converter struct {
	position int
	from     column
	// canonical reads what garner spelled, and typed reads text as it came.
	canonical, typed record.Reading
	// spelled holds the values that garner spelled and that a style could misread, as later versions may have kept them.
	spelled map[string]bool
}

func (l *load) newConverter(ctx context.Context, from column, to *column) (*converter, error) {
	canonical := record.Reading{Type: to.Type, Style: record.Point, Known: true, Whole: true, Asked: to.Fixed}
	c := &converter{from: from, canonical: canonical, typed: canonical, spelled: map[string]bool{}}
	if from.Type != record.Text {
		return c, nil
	}
	// Text is narrowed, by --type: its style has to be settled as an input's would be.
	guess := record.NewGuess(record.Prior{Type: to.Type, Style: to.Style, Fixed: true, Decimal: l.decimal, DateOrder: l.dateOrder})
	var scratch record.Batch
	sql := fmt.Sprintf(`SELECT %s, "_seq" FROM %s ORDER BY "_seq"`, quote(from.Name), l.tx.Name(l.table.History))
	err := eachRow(ctx, l.tx, sql, []record.Kind{record.Text, record.Int}, nil, func(row []record.Value) error {
		switch v := row[0]; {
		case from.Was != record.Null && row[1].Int() <= from.WasUntil:
			if from.Was == record.Decimal || from.Was == record.Float {
				c.spelled[v.String()] = true
			}
		case !l.isNull(v) && !c.spelled[string(v.Data)]:
			guess.Observe(v, 0, &scratch)
		}
		return nil
	})
	// Nothing says any more what kind of file the text came from.
	verdict := guess.Verdict(record.Context{Semicolons: true})
	if err == nil && verdict.Ambiguous {
		err = &record.Error{Source: l.table.Name, Column: from.Name, Reason: "the stored " + verdict.Why}
	}
	c.typed, to.Style = verdict.Reading, verdict.Remember
	return c, err
}

// rewriter converts versions from one shape to the next.
type rewriter struct {
	from, to   *shape
	rules      *rules
	converters []*converter
	row        []record.Value
	scratch    record.Batch
	coder      rowCoder

	// watchKeys is set where different keys could become equal. oldKeys then holds each new key's old one.
	watchKeys bool
	oldKeys   map[string]string
	// For a keyless table: each old key's new one, and each identity's occurrences so far.
	newKeys, occurrences map[int64]int64
}

func (r *rewriter) convert(v *version) error {
	r.scratch.Reset(nil)
	clear(r.row[copy(r.row, v.values):])
	for _, c := range r.converters {
		old, reading := v.values[c.position], &c.canonical
		if c.from.Type == record.Text && !c.spelled[string(old.Data)] {
			reading = &c.typed
		}
		converted, ok := reading.Convert(old, &r.scratch)
		if !ok && (r.rules.isNull(old) || len(old.Data) == 0) && !slices.Contains(r.to.Key, c.position) {
			converted, ok = record.Value{}, true
		}
		if !ok {
			return fmt.Errorf("the column %s cannot become %s, as its history holds %q; --null reads a word as empty",
				c.from.Name, reading.Type, record.Shorten(old.String()))
		}
		r.row[c.position] = converted
	}
	if r.to.keyless() {
		r.renumber()
	} else if err := r.checkKey(v.values); err != nil {
		return err
	}
	v.values, v.Hash = r.row, r.coder.hash(r.to, r.row)
	return nil
}

// renumber gives a keyless row the identity of its converted values.
func (r *rewriter) renumber() {
	if r.newKeys == nil {
		r.newKeys, r.occurrences = map[int64]int64{}, map[int64]int64{}
	}
	at := r.to.Key[0]
	key, met := r.newKeys[r.row[at].Int()]
	if !met {
		identity := r.coder.identity(r.to, r.row)
		key = identity + r.occurrences[identity]
		r.occurrences[identity]++
		r.newKeys[r.row[at].Int()] = key
	}
	r.row[at] = takeInt(&r.scratch, key)
}

func (r *rewriter) checkKey(old []record.Value) error {
	if !r.watchKeys {
		return nil
	}
	if r.oldKeys == nil {
		r.oldKeys = map[string]string{}
	}
	key, was := string(appendKey(nil, r.row, r.to.Key)), r.from.describeKey(old)
	if other, met := r.oldKeys[key]; met && other != was {
		return fmt.Errorf("with --type the stored keys %s and %s would become equal", other, was)
	}
	r.oldKeys[key] = was
	return nil
}
