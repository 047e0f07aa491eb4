package store

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/garner/garner/internal/search"
	"github.com/garner/garner/record"
)

// Aggregate gives figures over the rows of a query, within its limit and offset.
func (v *View) Aggregate(ctx context.Context, q Query, figures ...Aggregate) (values []record.Value, err error) {
	q.Columns = nil
	err = v.read(ctx, q, func(r *reading) error {
		figures, err := r.checkFigures(figures)
		switch {
		case err != nil || len(figures) == 0:
		case r.searches() || r.Limit > 0 || r.Offset > 0 || slices.ContainsFunc(figures, r.beyondSQL):
			values, err = r.tally(figures)
		default:
			values, err = r.aggregate(figures)
		}
		return err
	})
	return values, err
}

func (r *reading) checkFigures(figures []Aggregate) (own []Aggregate, err error) {
	if len(figures) > record.MaxColumns {
		return nil, refuse(Invalid, "a query gives at most %d figures", record.MaxColumns)
	}
	for _, f := range figures {
		if f.Column != nil || f.Function != Count {
			if f.Column, err = r.checkColumn(r.Table, f.Column); err != nil {
				return nil, err
			}
		}
		switch c := f.Column; {
		case (f.Function == Sum || f.Function == Mean) && !isNumber(c.Type):
			return nil, refuse(Invalid, "%s is of type %s, and only numbers can be added up", c.Name, c.Type)
		case f.Function >= Min && !c.Sortable():
			return nil, unsortable(c)
		}
		own = append(own, f)
	}
	return own, nil
}

// beyondSQL reports whether some database would round a figure, overflow, or not have it.
func (r *reading) beyondSQL(f Aggregate) bool {
	c := f.Column
	return f.Function == Sum || f.Function == Mean || c != nil && r.Table.lacks(c) ||
		f.Function >= Min && (!hasExtremes(c.Type) || c.Type == record.Instant)
}

func (r *reading) aggregate(figures []Aggregate) (values []record.Value, err error) {
	s := r.statement()
	in := s.queried(columnsOf(figures))
	s.write("SELECT ")
	for i, f := range figures {
		s.comma(i)
		s.write([...]string{Count: "count(", CountDistinct: "count(DISTINCT ", Min: "min(", Max: "max("}[f.Function])
		if f.Column == nil {
			s.write("*")
		} else {
			s.column(in, f.Column)
		}
		s.write(")")
		if s.types = append(s.types, record.Int); f.Function >= Min {
			s.types[i] = f.Column.Type
		}
	}
	s.from(in, r.Where)
	err = s.run(func(row []record.Value) error {
		values = cloneRow(row)
		return nil
	})
	return values, err
}

func cloneRow(row []record.Value) []record.Value {
	clone := make([]record.Value, len(row))
	for i, v := range row {
		clone[i] = v.Clone()
	}
	return clone
}

func columnsOf(figures []Aggregate) (columns []*Column) {
	for _, f := range figures {
		if f.Column != nil && !slices.Contains(columns, f.Column) {
			columns = append(columns, f.Column)
		}
	}
	return columns
}

// tally works figures out from the rows themselves.
func (r *reading) tally(figures []Aggregate) (values []record.Value, err error) {
	columns, rows := columnsOf(figures), int64(0)
	tallies := make([]tally, len(figures))
	for i, f := range figures {
		tallies[i] = tally{Aggregate: f, at: slices.Index(columns, f.Column), distinct: map[string]struct{}{}}
	}
	if len(columns) == 0 {
		rows, err = r.count()
	} else {
		err = r.rows(columns, false, func(row []record.Value) error {
			rows++
			for i := range tallies {
				if t := &tallies[i]; t.at >= 0 && !row[t.at].IsNull() {
					t.add(row[t.at])
				}
			}
			return nil
		})
	}
	if err == nil && slices.ContainsFunc(tallies, func(t tally) bool { return t.misfit }) {
		_, err = r.view.store.db.Extent(r.ctx, r.Table.stored) // which fails if a load has just widened the column
	}
	for i := 0; i < len(tallies) && err == nil; i++ {
		if values = append(values, record.IntValue(rows)); tallies[i].at >= 0 {
			values[i], err = tallies[i].result()
		}
	}
	return values, err
}

// count counts the query's rows within its limit and offset.
func (r *reading) count() (rows int64, err error) {
	if r.searches() {
		found, err := r.selectRows(r.Where)
		if err != nil {
			return 0, err
		}
		return min(max(int64(found.rows.Count())-r.Offset, 0), cmp.Or(r.Limit, unlimited)), nil
	}
	s := r.statement()
	s.write("SELECT count(*) FROM (")
	in := s.queried(nil)
	s.selects(in, nil)
	s.from(in, r.Where)
	s.page(r.Limit, r.Offset)
	s.write(") x")
	err = s.run(func(row []record.Value) error {
		rows = row[0].Int()
		return nil
	})
	return rows, err
}

// tally is one figure on its way.
type tally struct {
	Aggregate
	at       int
	count    int64
	distinct map[string]struct{}
	sum      exactSum
	best     record.Value
	misfit   bool
}

func (t *tally) add(v record.Value) {
	switch t.count++; {
	case t.Function == Count:
	case t.Function == CountDistinct:
		if _, seen := t.distinct[string(v.Data)]; !seen {
			t.distinct[v.String()] = struct{}{}
		}
	case v.Kind != t.Column.Type:
		t.misfit = true
	case t.Function == Sum || t.Function == Mean:
		t.sum.add(v.Data)
	case t.count == 1, t.Function == Min && search.Compare(v, t.best) < 0, t.Function == Max && search.Compare(v, t.best) > 0:
		t.best = record.Value{Kind: v.Kind, Data: append(t.best.Data[:0], v.Data...)}
	}
}

func (t *tally) result() (record.Value, error) {
	switch {
	case t.Function == Count:
		return record.IntValue(t.count), nil
	case t.Function == CountDistinct:
		return record.IntValue(int64(len(t.distinct))), nil
	case t.misfit:
		return record.Value{}, refuse(Invalid, "%s holds a value that is not of its type, %s", t.Column.Name, t.Column.Type)
	case t.count == 0 || t.Function >= Min:
		return t.best, nil
	}
	total, places := t.sum.total()
	if t.Function == Sum && t.Column.Type != record.Float {
		text := total.FloatString(places)
		if places > 0 {
			text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
		return record.Value{Kind: t.Column.Type, Data: []byte(text)}, nil
	}
	if t.Function == Mean {
		total.Quo(total, big.NewRat(t.count, 1))
	}
	f, _ := total.Float64()
	if math.IsInf(f, 0) {
		return record.Value{}, refuse(Invalid, "the sum of %s is too large for a float", t.Column.Name)
	}
	return floatValue(f), nil
}

// exactSum adds numbers as they are spelled, so that neither their order nor a database changes the result.
type exactSum struct {
	// parts holds, by power of ten, the sum of the digits of the numbers that end at that power.
	parts map[int]*big.Int
	term  big.Int
}

func (s *exactSum) add(number []byte) {
	power := 0
	if mantissa, exponent, has := bytes.Cut(number, []byte("e")); has {
		number = mantissa
		power, _ = strconv.Atoi(string(exponent))
	}
	whole, fraction, _ := bytes.Cut(number, []byte("."))
	power -= len(fraction)
	digits := append(append(make([]byte, 0, 32), whole...), fraction...)
	if len(digits) <= 18 {
		s.term.SetInt64(record.Value{Data: digits}.Int())
	} else {
		s.term.SetString(string(digits), 10)
	}
	part := s.parts[power]
	if part == nil {
		if part = new(big.Int); s.parts == nil {
			s.parts = map[int]*big.Int{}
		}
		s.parts[power] = part
	}
	part.Add(part, &s.term)
}

// total gives the sum, and how many decimal places spell it.
func (s *exactSum) total() (sum *big.Rat, places int) {
	sum = new(big.Rat)
	for power, part := range s.parts {
		term, _ := new(big.Rat).SetString(part.String() + "e" + strconv.Itoa(power))
		sum, places = sum.Add(sum, term), max(places, -power)
	}
	return sum, places
}
