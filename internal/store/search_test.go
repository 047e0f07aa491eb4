package store_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

const people = `id,name,email,city,rent,since,pets
1,Anna Müller,anna.m@example.org,Zürich,950.5,2024-03-01,true
2,Bo Strauß,bo@mail.example,Bern,1200,2023-12-24,false
3,Søren MULLER,,Bern,,2024-03-15,true
4,O'Neil 100%,x@y.example,,950,,
`

// facets spells them as "total column:value=rows,value=rows".
func (r reader) facets(q store.Query) string {
	r.t.Helper()
	total, facets, err := r.Facets(r.t.Context(), q)
	succeed(r.t, err)
	text := fmt.Sprint(total)
	for _, facet := range facets {
		var counts []string
		for _, count := range facet.Counts {
			counts = append(counts, fmt.Sprint(spell([]record.Value{count.Value}), "=", count.Rows))
		}
		text += " " + facet.Column.Name + ":" + strings.Join(counts, ",")
	}
	return text
}

func TestSearchFindsTheStartsOfWords(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		loadKeyed(w, "people", "id", people)
		r := asAdmin(t, w.Store(""))
		for words, want := range map[string]string{
			"müller": "1 3", "MULL": "1 3", "Mu\u0308ller": "1 3", "uller": "", "muller bern": "3", "strauss": "2", "STRAUẞ": "2", "soren": "3",
			"example.org": "1", "bo@mail": "2", "950": "1 4", "950.5": "1", "950,5": "1", "2024-03": "1 3", "2024-03-01": "1", "o'neil": "4",
			"": "1 2 3 4", " \t": "1 2 3 4", "%": "", `"*`: "", "true": "", "'; DROP TABLE people; --": "", "bern\x00\xff": "2 3",
		} {
			same(t, words, r.rows(searching(r.query("people", "id"), words)), want)
		}
	})
}

func TestFacetsLeaveTheirOwnPickOut(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		loadKeyed(w, "people", "id", people)
		r := asAdmin(t, w.Store(""))
		q := r.query("people", "id")
		bern, noCity := r.compare("people", "city", store.Equal, "Bern"), r.compare("people", "city", store.IsNull)
		same(t, "all", r.facets(q), "4 city:Bern=2,Zürich=1,∅=1 pets:true=2,false=1,∅=1")
		same(t, "picked", r.facets(where(q, bern)), "2 city:Bern=2,Zürich=1,∅=1 pets:false=1,true=1")
		same(t, "picked twice", r.facets(where(q, store.Or{bern, noCity}, r.compare("people", "pets", store.In, "true"))),
			"1 city:Bern=1,Zürich=1 pets:false=1,true=1,∅=1")
		same(t, "searched", r.facets(searching(where(q, bern), "muller")), "1 city:Bern=1,Zürich=1 pets:true=1")
		same(t, "filtered", r.facets(where(q, r.compare("people", "rent", store.Less, "1000"))), "2 city:Zürich=1,∅=1 pets:true=1,∅=1")
	})
}

func TestSearchFollowsEveryChange(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		filler := "id,name\n"
		for id := 100; id < 200; id++ {
			filler += fmt.Sprintf("%d,other\n", id)
		}
		loadKeyed(w, "people", "id", filler+"1,Anna\n2,Annika\n")
		// The one view outlives every change.
		r := asAdmin(t, w.Store(""))
		q := searching(r.query("people", "id"), "ann")
		expect := func(what, want string) {
			t.Helper()
			same(t, what, r.rows(q), want)
			same(t, what+", counted", r.figures(q, store.Aggregate{}), fmt.Sprint(len(strings.Fields(want))))
		}
		expect("at first", "1 2")
		update := loadKeyed(w, "people", "id", "id,name\n1,Berta\n3,Anne\n")
		expect("after an update", "2 3")
		same(t, "as of before", r.rows(asOf(q, 1)), "1 2")
		history := q
		history.History = true
		same(t, "in the history", r.rows(history), "1 2 3")

		_, err := w.Undo(t.Context(), update.Run)
		succeed(t, err)
		expect("after an undo", "1 2")
		asOtherClient(t, w, "INSERT INTO people_history (id, name) VALUES (4, 'Annett')")
		asOtherClient(t, w, "INSERT INTO people_history (id, name, _valid_from) VALUES (100, 'Annie', '2001-01-01 00:00:00')")
		expect("after another client's rows", "1 2 4")
		_, err = w.Forget(t.Context(), "people", []string{"2"})
		succeed(t, err)
		expect("after a forget", "1 4")
		same(t, "history after a forget", r.figures(history, store.Aggregate{}), "6")

		loadKeyed(w, "people", "id", "id,name,note\n101,other,annual\n")
		expect("after a new column", "1 4 101")
		loadKeyed(w, "people", "id", "id,name\nx,Anno\n")
		expect("after the key turned to text", "1 101 4 x")
		asOtherClient(t, w, "UPDATE people_history SET name = 'Zoe' WHERE id = '4'")
		loadKeyed(w, "people", "id", "id,name\nx,Anno\n")
		expect("after a repair", "1 101 x")
		for _, name := range []string{"VIEW people_versions", "TABLE people", "TABLE people_history"} {
			asOtherClient(t, w, "DROP "+name)
		}
		w.LoadCSV(warehouse.LoadOptions{Table: "people", Key: []string{"id"}}, "id,name\n7,Bo\n8,Ann\n")
		expect("after a new start", "8")
	})
}

func TestPlaces(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		loadKeyed(w, "spots", "id", "id,lat,lon\n1,0,179.999\n2,0,-179.999\n3,0.003,179.999\n4,91,0\n5,,7\n6,0,-0.001\n7,1e-300,181\n")
		r := asAdmin(t, w.Store(""))
		q := r.query("spots", "id")
		q.Near, q.Order = &store.Place{Longitude: 179.999}, []store.Order{{Column: store.Distance}}
		q.Columns = append(q.Columns, store.Distance)
		rows := r.rows(q)
		same(t, "by distance", rows[:strings.Index(rows, "6,20015.11")], "1,0 2,0.22239 3,0.333585 ")
		same(t, "without a place", rows[strings.LastIndex(rows, " 4,"):], " 4,∅ 5,∅ 7,∅")
		near := store.Compare{Column: store.Distance, Operator: store.LessOrEqual, Values: parsed(t, store.Distance, "0.3")}
		same(t, "near", r.rows(where(q, near)), "1,0 2,0.22239")

		clusters, err := r.Clusters(t.Context(), q, store.Area{South: -90, West: 170, North: 90, East: 190}, 1)
		succeed(t, err)
		var spelled []string
		for _, c := range clusters {
			spelled = append(spelled, fmt.Sprintf("%d at %.4f %.3f to %g [%s]", c.Rows, c.Latitude, c.Longitude, c.Area.North, spell(c.Key)))
		}
		same(t, "clusters", strings.Join(spelled, "; "), "2 at 0.0015 179.999 to 0.003 []; 1 at 0.0000 180.001 to 0 [2]")
		_, err = r.Clusters(t.Context(), q, store.Area{North: 1, East: 1}, 0)
		refusedAs(t, "cells of no size", err, store.Invalid)
	})
}

// With so many values the columns have no dictionary. The codes differ only past the part of text that the index holds.
func TestTheIndexFiltersAndSortsManyValuesAsSQLDoes(t *testing.T) {
	w, random := storetest.SQLite(t), rand.New(rand.NewPCG(5, 6))
	rows := func(first, last int) string {
		var csv strings.Builder
		csv.WriteString("id,n,price,at,code,name,lat,lon\n")
		for id := first; id < last; id++ {
			n := random.IntN(1 << 20)
			if id%10 == 0 {
				fmt.Fprintf(&csv, "%d,,,,,,,\n", id)
				continue
			}
			fmt.Fprintf(&csv, "%d,%d,%d.25,2024-01-01T00:00:00.%06dZ,same start %d,%xz,%.4f,%.4f\n",
				id, n-500_000, 400_000-n, n%1_000_000, n, n, random.Float64()*180-90, random.Float64()*360-180)
		}
		return csv.String()
	}
	loadKeyed(w, "t", "id", rows(0, 17_000))
	plain, indexed := asAdmin(t, w.Store("")), asAdmin(t, w.Store(""))
	q := plain.query("t", "id")
	q.Limit, q.Near = 5, &store.Place{Latitude: 47, Longitude: 8}
	filters := []store.Filter{
		nil,
		plain.compare("t", "n", store.Less, "-1000"),
		plain.compare("t", "n", store.LessOrEqual, "9223372036854775807"),
		plain.compare("t", "n", store.Greater, "-9223372036854775808"),
		store.Not{Filter: plain.compare("t", "price", store.GreaterOrEqual, "-0.5")},
		store.Or{plain.compare("t", "at", store.Greater, "2024-01-01T00:00:00.5Z"), plain.compare("t", "name", store.IsNull)},
		store.Not{Filter: plain.compare("t", "id", store.In, "1", "2", "9")},
		store.And{plain.compare("t", "name", store.Like, "%a_z"), plain.compare("t", "id", store.NotEqual, "7")},
		store.Compare{Column: store.Distance, Operator: store.Less, Values: parsed(t, store.Distance, "9000")},
	}
	columns := append([]*store.Column{store.Distance, store.Seq}, q.Table.Columns[:6]...)
	for i := range 2 * len(filters) * 4 {
		if i == 8 { // while most of the columns still have a dictionary
			loadKeyed(w, "t", "id", rows(16_500, 19_900))
		}
		q.Where, q.Offset, q.Indexed = filters[i%len(filters)], []int64{0, 3, 8000, 16_998}[random.IntN(4)], false
		q.Order = []store.Order{{Column: columns[i%len(columns)], Descending: random.IntN(2) == 0, NullsFirst: random.IntN(2) == 0}}
		want := plain.rows(q)
		q.Indexed = true
		same(t, fmt.Sprint("query ", i), indexed.rows(q), want)
	}
}

func TestSearchFollowsARestoredCopyThatHasGoneItsOwnWay(t *testing.T) {
	for _, rows := range []string{"2,Carl\n", "2,Carl\n3,Dora\n"} {
		w := storetest.SQLite(t)
		load := func(address, rows string) {
			loader := storetest.At(t, address)
			loadKeyed(loader, "t", "id", "id,name\n"+rows)
			succeed(t, loader.Close())
		}
		load(w.Address, "1,Anna\n")
		backup := filepath.Join(w.Dir, "backup.db")
		file, err := os.ReadFile(w.Address)
		succeed(t, errors.Join(err, os.WriteFile(backup, file, 0o600)))
		r := asAdmin(t, w.Store(""))
		load(w.Address, "2,Berta\n")
		q := r.query("t", "name")
		same(t, "before", r.rows(searching(q, "berta")), "Berta")
		load(backup, rows)
		succeed(t, os.Rename(backup, w.Address))
		same(t, "what has gone", r.rows(searching(q, "berta")), "")
		same(t, "what has come", r.rows(searching(q, "carl")), "Carl")
	}
}

func TestASearchThatCannotWaitForTheIndexSaysSo(t *testing.T) {
	w, slow := storetest.SQLite(t), make(chan struct{})
	loadKeyed(w, "people", "id", people)
	r := asAdmin(t, w.Watched("", func() { <-slow }))
	q := searching(r.query("people", "id"), "bern")
	q.Limit = 10
	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	refusedAs(t, "while it is built", r.Rows(late, q, nil), store.Busy)
	close(slow)
	same(t, "afterwards", r.rows(q), "2 3")
}
