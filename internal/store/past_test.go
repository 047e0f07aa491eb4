package store_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

func spellChanges(changes []store.CellChange) (text string) {
	for _, c := range changes {
		text += " " + c.Column.Name + " " + spell([]record.Value{c.Old}) + ">" + spell([]record.Value{c.New})
	}
	return text
}

func (r reader) timeline(table, key string, limit int) string {
	r.t.Helper()
	versions, err := r.Timeline(r.t.Context(), r.Table(table), textCells(key), limit)
	succeed(r.t, err)
	var all []string
	for _, v := range versions {
		all = append(all, v.Op+" by "+v.By+":"+spellChanges(v.Changes))
	}
	return strings.Join(all, "|")
}

// runs gives each as number:table:pipeline:inserted/updated/deleted/rejected.
func (r reader) runs(before int64, limit int) string {
	r.t.Helper()
	runs, err := r.Runs(r.t.Context(), before, limit)
	succeed(r.t, err)
	var all []string
	for _, run := range runs {
		if run.Pipeline == "" && run.Source != "" {
			run.Pipeline = "-"
		}
		all = append(all, fmt.Sprintf("%d:%s:%s:%d/%d/%d/%d", run.Number, run.Table.Name, run.Pipeline, run.Inserted, run.Updated, run.Deleted, run.Rejected))
	}
	return strings.Join(all, " ")
}

func (r reader) changes(run int64, table string, limit, offset int64) string {
	r.t.Helper()
	changes, err := r.Changes(r.t.Context(), run, r.Table(table), limit, offset)
	succeed(r.t, err)
	var all []string
	for _, c := range changes {
		all = append(all, c.Op+" "+spell(c.Key)+":"+spellChanges(c.Changes))
	}
	return strings.Join(all, "|")
}

func (r reader) rejects(run int64, table string) (raw string) {
	r.t.Helper()
	rejects, err := r.Rejects(r.t.Context(), run, r.Table(table), 10, 0)
	succeed(r.t, err)
	for _, reject := range rejects {
		raw += fmt.Sprint(reject.Line, ":", reject.Raw)
	}
	return raw
}

func TestThePastOfATableWithOwners(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		load := func(pipeline string, snapshot bool, rows string) {
			w.LoadCSV(warehouse.LoadOptions{Table: "cases", Key: []string{"id"}, Pipeline: pipeline, Snapshot: snapshot, MaxRejects: 1}, "id,org,name\n"+rows)
		}
		load("all", false, "1,north,ann\n2,south,bob\n3,north,cat\n,south,bad\n")
		loadKeyed(w, "secrets", "id", "id\n1\n")
		s := w.Store("serve: {tables: {cases: {owner: org, form: {}, staff: {note: text, done: bool}}, secrets: {hidden: true}}}")
		succeed(t, readAs(t, s, northNed).edit("cases", "1", "note", "∅", "private", "done", "∅", "true"))
		refusedAs(t, "another's row", readAs(t, s, southSue).edit("cases", "1", "note", "∅", "x"), store.NotFound)
		refusedAs(t, "with no organisation", readAs(t, s, editorEve).edit("cases", "1", "note", "∅", "x"), store.NotFound)
		same(t, "another's key", readAs(t, s, southSue).submit("cases", "id", "3", "name", "x"), "id:taken:this key is taken, so the record cannot be added")
		load("all", true, "1,south,anna\n2,south,bobby\n")
		same(t, "a row that has moved", current(t, s, southSue, "cases", "id note done"), "1,∅,∅ 2,∅,∅")
		conflict, _ := errors.AsType[*store.Conflict](readAs(t, s, southSue).edit("cases", "1", "note", "private", "x"))
		if conflict == nil || conflict.By != "" || !conflict.Now.IsNull() {
			t.Errorf("a guess at the old owner's note gave %+v", conflict)
		}
		succeed(t, readAs(t, s, southSue).edit("cases", "1", "done", "∅", "false"))
		same(t, "once edited", current(t, s, southSue, "cases", "id note done"), "1,∅,false 2,∅,∅")
		same(t, "submitted", readAs(t, s, southSue).submit("cases", "id", "4"), "added 4")

		north, south, admin := readAs(t, s, northNed), readAs(t, s, southSue), asAdmin(t, s)
		same(t, "the old owner's", north.timeline("cases", "1", 9), "update by ned: note ∅>private done ∅>true|insert by : id ∅>1 org ∅>north name ∅>ann")
		same(t, "the new owner's", south.timeline("cases", "1", 9), "update by sue: done ∅>false|update by : id ∅>1 org ∅>south name ∅>anna")
		same(t, "an admin's", admin.timeline("cases", "1", 2), "update by sue: note private>∅ done true>false|update by all: org north>south name ann>anna")
		same(t, "a deleted row", north.timeline("cases", "3", 1), "delete by : id 3>∅ org north>∅ name cat>∅")
		same(t, "a submitted one", south.timeline("cases", "4", 1), "insert by sue: id ∅>4 org ∅>south")
		for _, key := range []string{"2", "99"} {
			_, err := north.Timeline(t.Context(), admin.Table("cases"), textCells(key), 5)
			refusedAs(t, "another's timeline", err, store.NotFound)
		}

		same(t, "an admin's runs", admin.runs(0, 9), "6:cases:(form):1/0/0/0 4:cases:all:0/2/1/0 1:cases:all:3/0/0/1")
		same(t, "north's", north.runs(0, 9), "4:cases::0/0/1/0 1:cases::2/0/0/0")
		same(t, "south's", south.runs(0, 2), "6:cases:(form):1/0/0/0 4:cases::0/2/0/0")
		same(t, "further back", south.runs(4, 1), "1:cases::1/0/0/0")
		same(t, "nobody's", readAs(t, s, editorEve).runs(0, 9), "")
		same(t, "south's changes", south.changes(4, "cases", 9, 0), "update 1: id ∅>1 org ∅>south name ∅>anna|update 2: name bob>bobby")
		same(t, "a page", admin.changes(4, "cases", 1, 1), "update 2: name bob>bobby")
		same(t, "north's changes", north.changes(4, "cases", 9, 0), "delete 3: id 3>∅ org north>∅ name cat>∅")
		same(t, "another's run", north.changes(6, "cases", 9, 0)+north.changes(99, "cases", 9, 0), "")
		same(t, "an admin's rejects", admin.rejects(1, "cases"), "5:,south,bad")
		same(t, "others' rejects", north.rejects(1, "cases")+readAs(t, s, store.User{Role: store.Admin, Organisation: "north"}).rejects(1, "cases"), "")
		for _, name := range []string{"secrets", "cases_staff"} {
			_, err := admin.Changes(t.Context(), 2, &store.Table{Name: name}, 5, 0)
			refusedAs(t, name, err, store.NotFound)
		}
	})
}

func TestVisitorsHaveNoPast(t *testing.T) {
	w := storetest.SQLite(t)
	same(t, "runs of nothing", asAdmin(t, w.Store("")).runs(0, 5), "")
	loadKeyed(w, "items", "id", "id\n1\n")
	v := readAs(t, w.Store("serve: {tables: {items: {public: true}}}"), passerBy)
	ctx, items := t.Context(), v.Table("items")
	_, timeline := v.Timeline(ctx, items, textCells("1"), 5)
	_, runs := v.Runs(ctx, 0, 5)
	_, changes := v.Changes(ctx, 1, items, 5, 0)
	_, rejects := v.Rejects(ctx, 1, items, 5, 0)
	for what, err := range map[string]error{"timeline": timeline, "runs": runs, "changes": changes, "rejects": rejects} {
		refusedAs(t, what, err, store.Forbidden)
	}
}

func TestALateVersionIsComparedWithTheOneBeforeItInTime(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		options := warehouse.LoadOptions{Table: "items", Key: []string{"id"}, TimeColumn: "at", Pipeline: "p"}
		w.LoadCSV(options, "id,at,n\n1,2024-01-01,1\n1,2024-01-03,3\n")
		w.LoadCSV(options, "id,at,n\n1,2024-01-02,2\n")
		v := asAdmin(t, w.Store(""))
		same(t, "changes", v.changes(2, "items", 5, 0), "update 1: at 2024-01-01>2024-01-02 n 1>2")
		same(t, "timeline", v.timeline("items", "1", 1), "update by p: at 2024-01-02>2024-01-03 n 2>3")
	})
}

func TestTheCountOfALargeRunFollowsAForget(t *testing.T) {
	w := storetest.SQLite(t)
	var csv strings.Builder
	csv.WriteString("id,org\n")
	for i := range 12_000 {
		fmt.Fprintf(&csv, "%d,%s\n", i, []string{"north", "south", "south"}[i%3])
	}
	loadKeyed(w, "cases", "id", csv.String())
	s := w.Store("serve: {tables: {cases: {owner: org}}}")
	for range 2 {
		same(t, "north", readAs(t, s, northNed).runs(0, 5), "1:cases::4000/0/0/0")
		same(t, "south", readAs(t, s, southSue).runs(0, 5), "1:cases::8000/0/0/0")
	}
	_, err := w.Forget(t.Context(), "cases", []string{"0"})
	succeed(t, err)
	same(t, "forgotten", readAs(t, s, northNed).runs(0, 5), "1:cases::3999/0/0/0")
}
