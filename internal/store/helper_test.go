package store_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// reader is a user's view, with short ways to ask it. Rows come as "a,b c,d", with ∅ for null.
type reader struct {
	*store.View
	t *testing.T
}

func readAs(t *testing.T, s *store.Store, user store.User) reader {
	t.Helper()
	succeed(t, s.Refresh(t.Context()))
	v, err := s.View(store.WithUser(t.Context(), user))
	succeed(t, err)
	return reader{v, t}
}

func asAdmin(t *testing.T, s *store.Store) reader {
	t.Helper()
	return readAs(t, s, store.User{Name: "root", Role: store.Admin})
}

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func refusedAs(t *testing.T, what string, err error, reason store.Reason) {
	t.Helper()
	if refusal, is := errors.AsType[*store.Refusal](err); !is || refusal.Reason != reason {
		t.Errorf("%s: got %v, want a refusal of kind %d", what, err, reason)
	}
}

func loadKeyed(w *storetest.Warehouse, table, key, csv string) *warehouse.Result {
	return w.LoadCSV(warehouse.LoadOptions{Table: table, Key: strings.Fields(key)}, csv)
}

func spell(row []record.Value) string {
	cells := make([]string, len(row))
	for i, v := range row {
		if cells[i] = v.String(); v.IsNull() {
			cells[i] = "∅"
		}
	}
	return strings.Join(cells, ",")
}

// query selects the columns that names lists.
func (r reader) query(table, names string) store.Query {
	r.t.Helper()
	q := store.Query{Table: r.Table(table)}
	if q.Table == nil {
		r.t.Fatalf("there is no table %s", table)
	}
	for name := range strings.FieldsSeq(names) {
		q.Columns = append(q.Columns, q.Table.Column(name))
	}
	return q
}

func (r reader) try(q store.Query) (string, error) {
	var rows []string
	err := r.Rows(r.t.Context(), q, func(row []record.Value) error {
		rows = append(rows, spell(row))
		return nil
	})
	return strings.Join(rows, " "), err
}

func (r reader) rows(q store.Query) string {
	r.t.Helper()
	rows, err := r.try(q)
	succeed(r.t, err)
	return rows
}

func (r reader) figures(q store.Query, figures ...store.Aggregate) string {
	r.t.Helper()
	values, err := r.Aggregate(r.t.Context(), q, figures...)
	succeed(r.t, err)
	return spell(values)
}

func (r reader) link(table, name string) *store.Link {
	for _, link := range r.Table(table).Links {
		if link.Name == name {
			return link
		}
	}
	return nil
}

// linked gives the rows of each value, with | between values.
func (r reader) linked(link *store.Link, from string, q store.Query) string {
	r.t.Helper()
	values := parsed(r.t, link.From, strings.Fields(from)...)
	groups := make([]string, len(values))
	succeed(r.t, r.Linked(r.t.Context(), link, values, q, func(at int, row []record.Value) error {
		groups[at] = strings.TrimSpace(groups[at] + " " + spell(row))
		return nil
	}))
	return strings.Join(groups, "|")
}

func parsed(t *testing.T, c *store.Column, texts ...string) (values []record.Value) {
	t.Helper()
	for _, text := range texts {
		v, err := c.Parse(text)
		succeed(t, err)
		values = append(values, v)
	}
	return values
}

func (r reader) compare(table, column string, operator store.Operator, texts ...string) store.Filter {
	r.t.Helper()
	c := r.Table(table).Column(column)
	return store.Compare{Column: c, Operator: operator, Values: parsed(r.t, c, texts...)}
}

func where(q store.Query, filters ...store.Filter) store.Query {
	q.Where = store.And(filters)
	return q
}

func searching(q store.Query, words string) store.Query {
	q.Search = words
	return q
}

func asOf(q store.Query, run int64) store.Query {
	q.AsOf.Run = run
	return q
}
