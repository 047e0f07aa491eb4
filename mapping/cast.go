package mapping

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/garner/garner/internal/layout"
	"github.com/garner/garner/record"
)

// cast gives values the type that a rule asks for.
type cast struct {
	as record.Kind
	// Without a layout, the style is what the column's values settle.
	number  *layout.Number
	times   []*layout.Time
	layouts string
	zone    *time.Location
}

func isNumber(kind record.Kind) bool { return kind >= record.Int && kind <= record.Float }

func isTime(kind record.Kind) bool { return kind >= record.Date && kind <= record.Instant }

func (r *rule) checkType(c *compiler) {
	before := len(c.mistakes)
	t := &cast{as: r.Type, layouts: strings.Join(r.Layout, " or ")}
	for _, written := range r.Layout {
		if err := t.addLayout(written, r.Type); err != nil {
			c.failf(r.lineOf("layout"), "the layout %q is wrong: %v", written, err)
		}
	}
	if r.TimeZone != "" {
		var err error
		if t.zone, err = layout.Zone(r.TimeZone); err != nil {
			c.failf(r.lineOf("time_zone"), "%v", err)
		}
		if t.as == record.Null || t.as == record.Timestamp {
			t.as = record.Instant
		} else if !isTime(t.as) {
			c.failf(r.lineOf("time_zone"), "time_zone goes with a date or time, not with %s", t.as)
		}
	}
	if t.as > record.Bytes {
		c.failf(r.lineOf("type"), "%s is no type of a column", t.as)
	}
	if t.as == record.Null || len(c.mistakes) > before {
		return
	}
	guesses := len(r.Layout) == 0 && (isNumber(t.as) || isTime(t.as))
	c.segment().guesses = c.segment().guesses || guesses
	r.conversions = append(r.conversions, func(b *binder) conversion {
		if guesses {
			return t.guessing(b, b.column("type "+t.as.String()+" "+cmp.Or(r.From, r.As)+" for "+r.As, t.as))
		}
		return func(v record.Value, f *frame) (record.Value, error) { return t.convert(v, record.Plain, f.out) }
	})
	if len(r.Split) == 0 && r.Join == "" {
		r.fallback = t.literal(c, r.lineOf("default"), r.fallback)
	}
}

func (t *cast) addLayout(written string, asked record.Kind) (err error) {
	_, notNumber := layout.ParseNumber(written)
	switch {
	case isNumber(asked) || (asked == record.Null && notNumber == nil && len(t.times) == 0):
		if t.number != nil {
			return fmt.Errorf("numbers take only one layout; quote it if it holds a comma")
		}
		t.as = cmp.Or(asked, record.Decimal)
		t.number, err = layout.ParseNumber(written)
		return err
	case asked != record.Null && !isTime(asked):
		return fmt.Errorf("a layout goes with a number, date or time, not with %s", asked)
	}
	l, err := layout.ParseTime(written)
	if err != nil {
		return err
	}
	if t.times = append(t.times, l); asked == record.Null {
		t.as = max(t.as, l.Kind)
	} else if l.Kind == record.Instant && asked == record.Timestamp {
		t.as = record.Instant
	}
	return nil
}

// literal converts a default, which may be written in the rule's layout or plainly.
func (t *cast) literal(c *compiler, line int, v record.Value) record.Value {
	out, err := t.convert(v, record.Point, &record.Batch{})
	if err != nil {
		if out, err = (&cast{as: t.as, zone: t.zone}).convert(v, record.Point, &record.Batch{}); err != nil {
			c.failf(line, "the default %v", err)
		}
	}
	return out
}

func isWritten(v record.Value) bool { return v.Kind == record.Untyped || v.Kind == record.Text }

func (t *cast) guessing(b *binder, c *columnType) conversion {
	if b.observing {
		return func(v record.Value, f *frame) (record.Value, error) {
			if isWritten(v) {
				c.guess.Observe(v, f.line, f.out)
			}
			return record.Value{}, nil
		}
	}
	guessed := b.types
	return func(v record.Value, f *frame) (record.Value, error) {
		out, err := t.convert(v, c.verdict.Style, f.out)
		switch {
		case err == nil || !isWritten(v):
		case guessed.overturns(c, v, f):
			f.outcome = overturned
		case c.verdict.Ambiguous && !isStray(v.Data, f):
			err = fmt.Errorf("%s can be read in more than one way; give the rule a layout", quoted(v))
		}
		return out, err
	}
}

func (t *cast) convert(v record.Value, style record.Style, b *record.Batch) (record.Value, error) {
	if isBlank(v) && t.as != record.Text {
		return record.Value{}, nil
	}
	if isTime(t.as) && (t.zone != nil || t.times != nil) {
		return t.convertTime(v, style, b)
	}
	in := v
	if t.number != nil && isWritten(v) {
		in, style = record.Value{Kind: record.Untyped, Data: t.number.Strip(v.Data)}, t.number.Style
	} else if v.Kind == record.Text && t.as <= record.Instant {
		in.Kind = record.Untyped // so that padding is passed over
	}
	reading := record.Reading{Type: t.as, Style: style, Asked: true, Whole: true}
	var out record.Value
	if v.IsNull() || (!in.IsNull() && reading.ConvertInto(&out, &in, b) && !out.IsNull()) {
		return out, nil
	}
	return v, t.misfit(v)
}

func (t *cast) misfit(v record.Value) error {
	if t.layouts != "" {
		return fmt.Errorf("%s is no %s in the layout %s", quoted(v), t.as, t.layouts)
	}
	return fmt.Errorf("%s is not of type %s", quoted(v), t.as)
}

func (t *cast) convertTime(v record.Value, style record.Style, b *record.Batch) (record.Value, error) {
	if len(t.times) > 0 && t.times[0].Kind == t.as && t.as != record.Instant && !isTime(v.Kind) {
		if spelled, fits := t.times[0].AppendPlain(b.Buffer, v.Data); fits {
			return b.Take(t.as, spelled), nil
		}
	}
	when, kind := t.readTime(v, style, b)
	switch {
	case kind == record.Null:
		return v, t.misfit(v)
	case t.zone == nil:
	case t.as == record.Date && kind == record.Instant:
		_, offset := when.In(t.zone).Zone()
		when = when.Add(time.Duration(offset) * time.Second)
	case t.as == record.Instant && kind != record.Instant:
		var shown bool
		if when, shown = layout.InZone(when, t.zone); !shown {
			return v, fmt.Errorf("%s is a time that the clocks of %s skip", quoted(v), t.zone)
		}
	}
	if year := when.Year(); year < 1 || year > 9999 {
		return v, t.misfit(v)
	}
	return b.Take(t.as, record.AppendTime(b.Buffer, t.as, when)), nil
}

// readTime gives the time, and how much of one was written, or Null. A cell that came as a time needs no layout.
func (t *cast) readTime(v record.Value, style record.Style, b *record.Batch) (time.Time, record.Kind) {
	if t.times != nil && !isTime(v.Kind) {
		for _, l := range t.times {
			if when, fits := l.Read(v.Data); fits {
				return when, l.Kind
			}
		}
		return time.Time{}, record.Null
	}
	for _, kind := range [...]record.Kind{record.Timestamp, record.Instant} {
		reading := record.Reading{Type: kind, Style: style, Asked: true}
		if out, ok := reading.Convert(record.Value{Kind: record.Untyped, Data: v.Data}, b); ok {
			return out.Time(), kind
		}
	}
	return time.Time{}, record.Null
}
