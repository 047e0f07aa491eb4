package web

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/record"
)

// The parameters of a column's filter are these, followed by its name.
const (
	valuePrefix    = "f."
	operatorPrefix = "op."
	upToPrefix     = "to."
)

// operator is a way to filter a column.
type operator struct{ Name, Label string }

// operators gives the ways to filter a column, the default first.
func (l *language) operators(c *store.Column) []operator {
	var all []operator
	switch {
	case c == store.Distance:
		return []operator{{"le", l.say("at most")}, {"ge", l.say("at least")}, {"between", l.say("between")}}
	case c.Type == record.Text:
		all = []operator{
			{"contains", l.say("contains")}, {"lacks", l.say("does not contain")}, {"eq", l.say("is")}, {"ne", l.say("is not")},
			{"starts", l.say("starts with")}, {"ends", l.say("ends with")},
		}
	case isNumber(c.Type):
		all = []operator{
			{"ge", l.say("at least")}, {"le", l.say("at most")}, {"gt", l.say("more than")}, {"lt", l.say("less than")},
			{"eq", l.say("is")}, {"ne", l.say("is not")}, {"between", l.say("between")},
		}
	case isTime(c.Type):
		all = []operator{
			{"le", l.say("on or before")}, {"ge", l.say("on or after")}, {"lt", l.say("before")}, {"gt", l.say("after")},
			{"eq", l.say("on")}, {"ne", l.say("not on")}, {"between", l.say("between")},
		}
	case c.Type == record.Bool:
		all = []operator{{"eq", l.say("is")}, {"ne", l.say("is not")}}
	}
	return append(all, operator{"empty", l.say("is empty")}, operator{"filled", l.say("is not empty")})
}

func isTime(kind record.Kind) bool {
	return kind == record.Date || kind == record.Timestamp || kind == record.Instant
}

// filter is what the URL says of one column.
type filter struct {
	Column    *store.Column
	Operators []operator
	// Operator, Value and UpTo are as given.
	Operator, Value, UpTo string
}

func (l *language) filterOf(c *store.Column, a address) filter {
	f := filter{
		Column: c, Operators: l.operators(c),
		Operator: a.params.Get(operatorPrefix + c.Name), Value: a.params.Get(valuePrefix + c.Name), UpTo: a.params.Get(upToPrefix + c.Name),
	}
	if c.Type != record.Text {
		f.Value, f.UpTo = strings.TrimSpace(f.Value), strings.TrimSpace(f.UpTo)
	}
	if f.Operator == "" && (f.Value != "" || !isValueless(f.Operators[0].Name)) {
		f.Operator = f.Operators[0].Name
	}
	if f.Operator != "between" {
		f.UpTo = ""
	}
	if isValueless(f.Operator) {
		f.Value = ""
	}
	return f
}

func isValueless(operator string) bool { return operator == "empty" || operator == "filled" }

// Active reports whether the filter leaves any row out.
func (f filter) Active() bool { return f.Value != "" || f.UpTo != "" || isValueless(f.Operator) }

// Input gives the kind of field that takes the filter's value.
func (f filter) Input() string {
	switch kind := f.Column.Type; {
	case kind == record.Bool:
		return "bool"
	case isNumber(kind):
		return "number"
	case isTime(kind) && (f.Value == "" || isDay(f.Value)) && (f.UpTo == "" || isDay(f.UpTo)):
		return "date"
	}
	return "text"
}

func isDay(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

func (f filter) removeFrom(a address) address {
	return a.without(valuePrefix+f.Column.Name, operatorPrefix+f.Column.Name, upToPrefix+f.Column.Name)
}

// canonical gives a filter that was typed into a form with its numbers spelt as in a URL, which means the same in every language.
func (l *language) canonical(f filter) (filter, error) {
	if isNumber(f.Column.Type) {
		value, err := l.read(f.Column.Type, f.Value)
		upTo, upToErr := l.read(f.Column.Type, f.UpTo)
		if err := cmp.Or(err, upToErr); err != nil {
			return f, err
		}
		f.Value, f.UpTo = value.String(), upTo.String()
	}
	_, err := l.condition(f)
	return f, err
}

// spelt undoes canonical.
func (l *language) spelt(f filter) filter {
	if isNumber(f.Column.Type) {
		f.Value, f.UpTo = strings.Replace(f.Value, ".", l.decimalMark, 1), strings.Replace(f.UpTo, ".", l.decimalMark, 1)
	}
	return f
}

// writeTo puts the filter into a URL, in as few parameters as say it.
func (f filter) writeTo(a address) address {
	if a = f.removeFrom(a); !f.Active() {
		return a
	}
	if f.Operator != f.Operators[0].Name || isValueless(f.Operator) {
		a = a.set(operatorPrefix+f.Column.Name, f.Operator)
	}
	for prefix, text := range map[string]string{valuePrefix: f.Value, upToPrefix: f.UpTo} {
		if text != "" {
			a = a.set(prefix+f.Column.Name, text)
		}
	}
	return a
}

// bounds gives the least and the greatest value that a text stands for. They differ for a day, in a column of times.
func (l *language) bounds(c *store.Column, text string) (low, high record.Value, err error) {
	switch {
	case text == "":
		return low, high, nil
	case isNumber(c.Type):
		if low, err = c.Parse(text); err != nil {
			err = errors.New(l.misfit(c.Type))
		}
	case isTime(c.Type) && c.Type != record.Date && !strings.Contains(text, ":"):
		day, err := l.read(record.Date, text)
		if err != nil {
			return low, high, err
		}
		at := func(t time.Time) record.Value {
			return record.Value{Kind: c.Type, Data: record.AppendTime(nil, c.Type, t)}
		}
		return at(day.Time()), at(endOfDay(day.Time())), nil
	default:
		low, err = l.read(c.Type, text)
	}
	return low, low, err
}

func endOfDay(start time.Time) time.Time { return start.Add(24*time.Hour - time.Microsecond) }

func compare(c *store.Column, op store.Operator, values ...record.Value) store.Compare {
	return store.Compare{Column: c, Operator: op, Values: values}
}

// condition gives what an active filter asks of a row. Unlike in SQL, an empty cell counts as unequal to any value.
func (l *language) condition(f filter) (store.Filter, error) {
	if !slices.ContainsFunc(f.Operators, func(o operator) bool { return o.Name == f.Operator }) {
		return nil, errors.New(l.say("This column cannot be filtered that way."))
	}
	c := f.Column
	low, high, err := l.bounds(c, f.Value)
	if err != nil {
		return nil, err
	}
	null := compare(c, store.IsNull)
	var empty, equal store.Filter = null, compare(c, store.Equal, low)
	if c.Type == record.Text {
		empty = store.Or{null, compare(c, store.Equal, record.TextValue(""))}
	}
	if low.String() != high.String() {
		equal = within(c, low, high)
	}
	switch f.Operator {
	case "empty":
		return empty, nil
	case "filled":
		return store.Not{Filter: empty}, nil
	case "contains":
		return l.like(f, "%", "%")
	case "lacks":
		contains, err := l.like(f, "%", "%")
		return store.Or{null, store.Not{Filter: contains}}, err
	case "starts":
		return l.like(f, "", "%")
	case "ends":
		return l.like(f, "%", "")
	case "eq":
		return equal, nil
	case "ne":
		return store.Or{null, store.Not{Filter: equal}}, nil
	case "ge":
		return compare(c, store.GreaterOrEqual, low), nil
	case "gt":
		return compare(c, store.Greater, high), nil
	case "le":
		return compare(c, store.LessOrEqual, high), nil
	case "lt":
		return compare(c, store.Less, low), nil
	}
	_, high, err = l.bounds(c, f.UpTo)
	return within(c, low, high), err
}

// like asks for the filter's text, taken literally, between two wildcards.
func (l *language) like(f filter, before, after string) (store.Filter, error) {
	pattern := before + strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`).Replace(f.Value) + after
	if utf8.RuneCountInString(pattern) > store.MaxPatternLength {
		return nil, l.tooLong(store.MaxPatternLength)
	}
	return compare(f.Column, store.ILike, record.TextValue(pattern)), nil
}

// within holds from low to high, of which either may be null for no bound.
func within(c *store.Column, low, high record.Value) store.And {
	var all store.And
	if !low.IsNull() {
		all = append(all, compare(c, store.GreaterOrEqual, low))
	}
	if !high.IsNull() {
		all = append(all, compare(c, store.LessOrEqual, high))
	}
	return all
}

// describe puts a filter into words, without its column.
func (l *language) describe(f filter) string {
	f = l.spelt(f)
	words := f.Operator
	if at := slices.IndexFunc(f.Operators, func(o operator) bool { return o.Name == f.Operator }); at >= 0 {
		words = f.Operators[at].Label
	}
	value := func(text string) string {
		if v, err := l.read(f.Column.Type, text); err == nil && f.Column.Type == record.Bool {
			return l.spell(record.Bool, v)
		}
		if text == "" {
			return "…"
		}
		return cut([]byte(text), inTable)
	}
	switch {
	case isValueless(f.Operator):
		return words
	case f.Operator == "between":
		words = l.say("between %s and %s", value(f.Value), value(f.UpTo))
	default:
		words += " " + value(f.Value)
	}
	if f.Column == store.Distance {
		words += " km"
	}
	return words
}
