package store_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

func TestValuesComeAsTheyWereLoaded(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		types := map[string]record.Kind{"f": record.Float, "doc": record.JSON, "raw": record.Bytes}
		w.LoadCSV(warehouse.LoadOptions{Table: "t", Key: []string{"id"}, Types: types}, `id,d,f,at,doc,raw,true
9223372036854775807,0.1,0.1,2024-01-01T10:00:00.5+02:00,"{""zz"":[1.5],""a"":""x\nÖl""}",\x00ff,
9223372036854775806,0.2,0.2,2024-01-01T08:00:00Z,[1],,
`)
		r := asAdmin(t, w.Store(""))
		q, ids := r.query("t", "id d f at doc raw true"), r.query("t", "d")
		same(t, "rows", r.rows(q), `9223372036854775806,0.2,0.2,2024-01-01T08:00:00Z,[1],∅,∅ `+
			`9223372036854775807,0.1,0.1,2024-01-01T08:00:00.5Z,{"a":"x\nÖl","zz":[1.5]},\x00ff,∅`)
		of := func(f store.Function, at int) store.Aggregate {
			return store.Aggregate{Function: f, Column: q.Columns[at]}
		}
		same(t, "sums", r.figures(q, of(store.Sum, 0), of(store.Sum, 1), of(store.Sum, 2), of(store.Mean, 1), of(store.CountDistinct, 4)),
			"18446744073709551613,0.3,0.3,0.15,2")
		same(t, "JSON", r.rows(where(ids, r.compare("t", "doc", store.In, `{"zz": [1.50], "a": "x\nÖl"}`, "[2]", `["\u0000"]`))), "0.1")
		same(t, "words in JSON", r.rows(searching(ids, "ol")), "0.1")
		same(t, "a decimal that MySQL cannot hold", r.rows(where(ids, r.compare("t", "d", store.NotEqual, "1e-40"))), "0.2 0.1")
		same(t, "none of no values", r.rows(where(ids, store.Not{Filter: r.compare("t", "true", store.In)})), "0.2 0.1")
		same(t, "NUL", r.rows(where(ids, r.compare("t", "true", store.NotEqual, "\x00"))), "")

		history := store.Query{Table: q.Table, Columns: []*store.Column{store.ValidFrom}, History: true, Limit: 1}
		loadedAt := parsed(t, store.ValidFrom, r.rows(history))
		for operator, want := range map[store.Operator]string{store.Equal: "2", store.LessOrEqual: "2", store.Greater: "0"} {
			same(t, "_valid_from", r.figures(where(ids, store.Compare{Column: store.ValidFrom, Operator: operator, Values: loadedAt}), store.Aggregate{}), want)
		}
		ids.AsOf.Time = loadedAt[0].Time()
		same(t, "as of the load", r.rows(ids), "0.2 0.1")
		ids.AsOf.Time = ids.AsOf.Time.Add(-time.Microsecond)
		same(t, "as of just before", r.rows(ids), "")
	})
}

func TestLimitsHoldOnEveryDatabase(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		loadMusic(w)
		w.LoadCSV(warehouse.LoadOptions{Table: "songs", Types: map[string]record.Kind{"doc": record.JSON}}, "id,doc\n1,[]\n")
		r := asAdmin(t, w.Store(musicSettings))
		q := r.query("songs", "id")
		id, one := q.Columns[0], r.compare("songs", "id", store.Equal, "1")
		nested := func(depth int) store.Filter {
			f := one
			for range depth {
				f = store.Or{f, one}
			}
			return f
		}
		// chain follows so many links to a filter that is as deep and long as can be.
		chain := func(links int) store.Filter {
			f := one
			for range store.MaxFilterDepth - links*store.LinkDepth {
				f = append(slices.Repeat(store.Or{one}, 16), f)
			}
			for range links / 2 {
				f = store.Exists{Link: r.link("songs", "tags"), Where: store.Exists{Link: r.link("tags", "songs"), Where: f}}
			}
			return f
		}
		links := func(n int) store.Filter {
			return slices.Repeat(store.And{store.Exists{Link: r.link("songs", "tags")}}, n)
		}
		list := func(n int) store.Filter {
			return r.compare("songs", "id", store.In, slices.Repeat([]string{"1"}, n)...)
		}
		letters := ""
		for letter := 'Ѐ'; letter < 'Ѐ'+store.MaxPatternLength; letter++ {
			letters += string(letter)
		}
		for what, f := range map[string]store.Filter{
			"depth": nested(store.MaxFilterDepth), "terms": slices.Repeat(store.Or{one}, store.MaxFilterTerms-1), "values": list(store.MaxFilterValues),
			"links": store.And{one, links(store.MaxFilterLinks)}, "2 links deep": chain(2), "4 links deep": chain(4),
			"pattern": store.Or{one, r.compare("songs", "title", store.ILike, letters)},
		} {
			within := asOf(q, 4)
			within.Where, within.Limit = f, math.MaxInt64
			same(t, "at the limit of "+what, strings.TrimSuffix(r.rows(within), " 2"), "1")
		}
		raw := func(kind record.Kind, text string) store.Filter {
			return store.Compare{Column: id, Values: []record.Value{{Kind: kind, Data: []byte(text)}}}
		}
		for what, f := range map[string]store.Filter{
			"depth": nested(store.MaxFilterDepth + 1), "terms": slices.Repeat(store.Or{one}, store.MaxFilterTerms), "values": list(store.MaxFilterValues + 1),
			"links": links(store.MaxFilterLinks + 1), "6 links deep": chain(6),
			"patterns":         slices.Repeat(store.Or{r.compare("songs", "title", store.Like, "a")}, store.MaxFilterPatterns+1),
			"pattern":          r.compare("songs", "title", store.Like, letters+"a"),
			"a last backslash": r.compare("songs", "title", store.Like, `a\`), "NUL in a pattern": r.compare("songs", "title", store.Like, "\x00"),
			"broken UTF-8": r.compare("songs", "title", store.Equal, "\xff"), "a pattern for a number": r.compare("songs", "id", store.Like, "1"),
			"a fraction": raw(record.Decimal, "2.5"), "a false integer": raw(record.Int, "1 OR 1"), "null": raw(record.Null, ""),
			"a comma": raw(record.Text, "1,000"), "the order of JSON": r.compare("songs", "doc", store.Less, "[]"),
			"a distance from nowhere": store.Compare{Column: store.Distance, Operator: store.IsNull},
		} {
			q.Where = f
			_, err := r.try(q)
			refusedAs(t, what, err, store.Invalid)
		}
		_, err := r.try(asOf(r.query("songs", "id"), 99))
		refusedAs(t, "a future run", err, store.Invalid)
	})
}

func manyRows(n int, word string) string {
	var csv strings.Builder
	csv.WriteString("id,word,kind,rank\n")
	for id := range n {
		fmt.Fprintf(&csv, "%d,%s,k%d,%d\n", id, word, id/(n-3), id*7919%n)
	}
	return csv.String()
}

func TestAReadyIndexChangesNoAnswer(t *testing.T) {
	w := storetest.SQLite(t)
	loadKeyed(w, "t", "id", manyRows(25_000, "old"))
	plain, indexed := asAdmin(t, w.Store("")), asAdmin(t, w.Store(""))
	rare, sorted := where(plain.query("t", "id"), plain.compare("t", "kind", store.Equal, "k1")), plain.query("t", "id rank")
	rare.Limit, sorted.Limit, sorted.Offset, sorted.Order = 2, 3, 1, []store.Order{{Column: sorted.Columns[1], Descending: true}}
	for _, change := range []string{"", "5,k1,90000\n", "6,k1,80000\n5,k0,0\n"} {
		loadKeyed(w, "t", "id", "id,kind,rank\n1,k0,1\n"+change)
		for range 2 {
			same(t, "a rare value", indexed.rows(rare), plain.rows(rare))
			same(t, "sorted", indexed.rows(sorted), plain.rows(sorted))
			indexed.facets(rare)
		}
	}
}

func TestReadsGoOnWhileLoadsChangeTheTable(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		const rows = 300
		loadKeyed(w, "t", "id", manyRows(rows, "v"))
		s := w.Store("")
		ctx, stop := context.WithCancel(w.As(store.User{Role: store.Viewer}))
		var readers sync.WaitGroup
		defer readers.Wait()
		defer stop()
		for _, words := range []string{"", "v"} {
			readers.Go(func() {
				for ctx.Err() == nil {
					count := 0
					v, err := s.View(ctx)
					if err == nil {
						err = v.Rows(ctx, store.Query{Table: v.Table("t"), Columns: v.Table("t").Columns, Search: words},
							func([]record.Value) error { count++; return nil })
					}
					if ctx.Err() == nil && (err != nil || count != rows) {
						t.Errorf("seeking %q: %d rows, %v", words, count, err)
						return
					}
					time.Sleep(time.Millisecond)
				}
			})
		}
		for _, csv := range []string{manyRows(rows, "v2"), "id,rank\n1,2.5\n", "id,more\n1,1\n", "id,rank\n1,first\n", manyRows(rows, "v3")} {
			loadKeyed(w, "t", "id", csv)
		}
	})
}

func TestAViewFromBeforeAWideningChangesNoValue(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		loadKeyed(w, "t", "id", "id,n,price,paid\n1,5,1.5,true\n")
		r := asAdmin(t, w.Store(""))
		q := r.query("t", "n price paid")
		same(t, "before", r.rows(q), "5,1.5,true")
		loadKeyed(w, "t", "id", "id,n\n2,0.5\n")
		same(t, "a sum", r.figures(r.query("t", ""), store.Aggregate{Function: store.Sum, Column: q.Columns[0]}), "5.5")
		loadKeyed(w, "t", "id", "id,n,price,paid\n2,007,2.50,1\n3,x,x,x\n")
		same(t, "after", r.rows(q), "5,1.5,true 007,2.50,1 x,x,x")
	})
}

func TestAReadThatIsGivenUpFreesItsConnection(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		loadKeyed(w, "t", "id", manyRows(5000, "v"))
		r := asAdmin(t, w.Store(""))
		q, enough := r.query("t", "id word"), errors.New("enough")
		for range 9 {
			same(t, "stopped", r.Rows(t.Context(), q, func([]record.Value) error { return enough }), enough)
			ctx, cancel := context.WithCancel(t.Context())
			if err := r.Rows(ctx, q, func([]record.Value) error { cancel(); return nil }); err != nil && !errors.Is(err, context.Canceled) {
				t.Error(err)
			}
			cancel()
		}
		// A connection that was still reading would hold this up.
		loadKeyed(w, "t", "id", "id,rank\n1,first\n")
		same(t, "afterwards", r.figures(q, store.Aggregate{}), "5000")
	})
}

func TestTheFileMayComeLaterAndBeReplaced(t *testing.T) {
	w, other := storetest.SQLite(t), storetest.SQLite(t)
	s := w.Store("")
	same(t, "with no file", len(asAdmin(t, s).Tables), 0)
	loadKeyed(w, "t", "id", "id,name\n1,Anna\n")
	loadKeyed(other, "t", "id", "id,name\n1,Berta\n")
	succeed(t, other.Close())
	r := asAdmin(t, s)
	same(t, "once it has come", r.rows(searching(r.query("t", "name"), "anna")), "Anna")
	succeed(t, os.Rename(other.Address, w.Address))
	same(t, "once it is replaced", r.rows(r.query("t", "name")), "Berta")
	same(t, "and searched", r.rows(searching(r.query("t", "name"), "anna")), "")
}

func TestStalledDownloadsLeaveRoomForPages(t *testing.T) {
	w := storetest.SQLite(t)
	loadKeyed(w, "t", "id", "id\n1\n2\n")
	r := asAdmin(t, w.Store(""))
	q, stalled, resume := r.query("t", "id"), make(chan bool, 80), make(chan bool)
	var downloads sync.WaitGroup
	defer downloads.Wait()
	defer close(resume)
	for range 40 {
		downloads.Go(func() {
			same(t, "download", r.Rows(t.Context(), q, func([]record.Value) error {
				stalled <- true
				<-resume
				return nil
			}), nil)
		})
	}
	for range 8 {
		<-stalled
	}
	page := q
	page.Limit = 1
	same(t, "a page", r.rows(page), "1")
	same(t, "by key", r.rows(where(q, r.compare("t", "id", store.Equal, "2"))), "2")
}
