package store_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

func textCells(texts ...string) (values []record.Value) {
	for _, text := range texts {
		if values = append(values, record.TextValue(text)); text == "∅" {
			values[len(values)-1] = record.Value{}
		}
	}
	return values
}

// edit takes for each cell its column, the value seen and the new one.
func (r reader) edit(table, key string, triples ...string) error {
	var edits []store.Edit
	for i := 0; i < len(triples); i += 3 {
		cells := textCells(triples[i+1 : i+3]...)
		edits = append(edits, store.Edit{Column: &store.Column{Name: triples[i]}, Seen: cells[0], New: cells[1]})
	}
	return r.Edit(r.t.Context(), &store.Table{Name: table}, textCells(strings.Split(key, ",")...), edits...)
}

func current(t *testing.T, s *store.Store, user store.User, table, columns string) string {
	t.Helper()
	v := readAs(t, s, user)
	return v.rows(v.query(table, columns))
}

const staffYAML = "serve: {tables: {items: {staff: {note: text, done: bool, due: date}}}}"

func TestStaffEdits(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		loadKeyed(w, "items", "id", "id,name\n1,a\n2,b\n")
		s := w.Store(staffYAML)
		eve, max := readAs(t, s, editorEve), readAs(t, s, store.User{Name: "max", Role: store.Editor})
		succeed(t, eve.edit("items", "1", "note", "∅", "007", "done", "∅", "true"))
		succeed(t, max.edit("items", "1", "due", "∅", "2024-03-01"))
		succeed(t, max.edit("items", "1", "done", "true", "∅"))
		w.LoadCSV(warehouse.LoadOptions{Table: "items", Snapshot: true}, "id,name\n1,A\n2,b\n")
		same(t, "after an import", current(t, s, editorEve, "items", "name note done due"), "A,007,∅,2024-03-01 b,∅,∅,∅")

		before := lastRun(t, w).Run
		conflict, is := errors.AsType[*store.Conflict](max.edit("items", "1", "done", "∅", "false", "note", "∅", "mine"))
		if !is || conflict.Column.Name != "note" || conflict.Now.String() != "007" || conflict.By != "eve" || conflict.At.IsZero() {
			t.Errorf("got the conflict %+v", conflict)
		}
		succeed(t, max.edit("items", "1", "note", "∅", "007"))
		refusedAs(t, "a loaded column", eve.edit("items", "1", "name", "A", "x"), store.Forbidden)
		refusedAs(t, "garner's own", eve.edit("items", "1", "edited_by", "max", "x"), store.Forbidden)
		refusedAs(t, "the staff table", eve.edit("items_staff", "1", "note", "007", "x"), store.NotFound)
		refusedAs(t, "a misfit", eve.edit("items", "2", "due", "∅", "soon"), store.Invalid)
		refusedAs(t, "no text", eve.edit("items", "2", "note", "∅", "a\x00"), store.Invalid)
		refusedAs(t, "too long", eve.edit("items", "2", "note", "∅", strings.Repeat("x", 20_000)), store.Invalid)
		refusedAs(t, "twice", eve.edit("items", "2", "note", "∅", "a", "note", "∅", "b"), store.Invalid)
		for _, key := range []string{"3", "x", "∅"} {
			refusedAs(t, "no such row", eve.edit("items", key, "note", "∅", "x"), store.NotFound)
		}
		for _, role := range []store.Role{store.Visitor, store.Viewer} {
			refusedAs(t, "too low a role", readAs(t, s, store.User{Role: role}).edit("items", "2", "note", "∅", "x"), store.Forbidden)
		}
		same(t, "runs since", lastRun(t, w).Run, before)
		same(t, "timeline", readAs(t, s, editorEve).timeline("items", "1", 10), "update by stdin: name a>A|update by max: done true>∅|"+
			"update by max: due ∅>2024-03-01|update by eve: note ∅>007 done ∅>true|insert by stdin: id ∅>1 name ∅>a")
	})
}

func TestOfEditsAtOnceNoneIsLost(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		loadKeyed(w, "items", "id", "id\n1\n")
		// Two stores stand for two servers.
		stores := []*store.Store{w.Store(staffYAML), w.Store(staffYAML)}
		var winners, winner atomic.Int64
		var group sync.WaitGroup
		for i := range 6 {
			v := readAs(t, stores[i%2], editorEve)
			group.Go(func() {
				if err := v.edit("items", "1", "note", "∅", fmt.Sprint(i)); err == nil {
					winners.Add(1)
					winner.Store(int64(i))
				} else if !errors.As(err, new(*store.Conflict)) {
					t.Error(err)
				}
			})
		}
		succeed(t, readAs(t, stores[0], editorEve).edit("items", "1", "done", "∅", "true"))
		group.Wait()
		same(t, "winners", winners.Load(), 1)
		same(t, "cells", current(t, stores[1], editorEve, "items", "note done"), fmt.Sprint(winner.Load(), ",true"))
	})
}

func TestStaffCellsFollowAKeyThatWidensOrIsForgotten(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		const at = "2024-01-01T10:00:00"
		loadKeyed(w, "items", "id at", "id,at\n1,"+at+"\n2,"+at+"\n")
		s := w.Store(staffYAML)
		stale := readAs(t, s, editorEve)
		succeed(t, stale.edit("items", "1,"+at, "note", "∅", "one"))
		succeed(t, stale.edit("items", "2,"+at, "note", "∅", "two"))
		loadKeyed(w, "items", "", "id,at\n01,later\n")
		same(t, "widened", current(t, s, editorEve, "items", "id note"), "01,∅ 1,one 2,two")
		succeed(t, stale.edit("items", "01,later", "note", "∅", "other"))
		succeed(t, stale.edit("items", "1,"+at, "note", "one", "uno"))
		_, err := w.Forget(t.Context(), "items", []string{"2", at})
		succeed(t, err)
		same(t, "cells", current(t, s, editorEve, "items", "id note"), "01,other 1,uno")
		rows, err := w.Query(t.Context(), "SELECT note FROM items_staff_history ORDER BY _seq")
		succeed(t, err)
		var notes []string
		succeed(t, record.EachRow(rows, func(row []record.Value) error {
			notes = append(notes, spell(row))
			return nil
		}))
		same(t, "their history", strings.Join(notes, " "), "one other uno")
	})
}

func TestStaffCellsOfRowsWithNoKey(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		loadKeyed(w, "items", "", "name\na\nb\n")
		s := w.Store(staffYAML)
		v := readAs(t, s, editorEve)
		key := v.rows(store.Query{Table: v.Table("items"), Columns: v.Table("items").Key, Limit: 1})
		succeed(t, v.edit("items", key, "note", "∅", "x"))
		same(t, "cells", current(t, s, editorEve, "items", "name note"), "a,x b,∅")
		same(t, "timeline", readAs(t, s, editorEve).timeline("items", key, 5), "update by eve: note ∅>x|insert by stdin: name ∅>a")
		_, err := w.Options("").Registry.Load(t.Context(), w.Warehouse, pipeline.Load{
			Paths: []string{"-"}, Format: "csv", Stdin: strings.NewReader("name\na\n"), Into: warehouse.LoadOptions{Table: "items", Key: []string{"name"}},
		})
		if err == nil || !strings.Contains(err.Error(), "has staff cells") {
			t.Errorf("a key that would orphan them: %v", err)
		}
		_, err = w.Forget(t.Context(), "items", []string{key})
		succeed(t, err)
		staff, err := w.Table(t.Context(), "items_staff")
		succeed(t, err)
		same(t, "versions after forget", staff.Versions, 0)
	})
}

func TestStaffNamesNeverMixWithLoadedOnes(t *testing.T) {
	w := storetest.SQLite(t)
	loadKeyed(w, "items", "id", "id\n1\n")
	s := w.Store(staffYAML)
	loadKeyed(w, "items_staff", "id", "id,note\n1,loaded\n")
	if _, err := store.Open(t.Context(), w.Warehouse, w.Options(staffYAML)); err == nil || !strings.Contains(err.Error(), "which a loaded table has") {
		t.Errorf("opening with a table in the way: %v", err)
	}
	v := readAs(t, s, editorEve)
	if err := v.edit("items", "1", "note", "∅", "x"); err == nil || !strings.Contains(err.Error(), "which a loaded table has") {
		t.Errorf("a table in the way: %v", err)
	}
	loadKeyed(w, "items", "id", "id,note\n1,imported\n")
	refusedAs(t, "a column that an import has brought", v.edit("items", "1", "note", "∅", "x"), store.Forbidden)
	same(t, "the loaded table", current(t, s, editorEve, "items_staff", "note"), "loaded")
	for _, name := range []string{"edited_by", "My Note", "_seq", "xmin"} {
		if (pipeline.ServedTable{Staff: []pipeline.StaffColumn{{Name: name, Type: record.Text}}}).Validate() == nil {
			t.Errorf("a staff column may be named %q", name)
		}
	}
}
