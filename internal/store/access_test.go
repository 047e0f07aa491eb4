package store_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

const ownedSettings = `
serve:
  tables:
    offers:
      owner: org
      staff: {note: text, called: bool}
      links: [{name: town, column: town_id, to: towns, to_column: id}]
    towns:
      public: true
      staff: {remark: text}
      links:
        - {name: twins, column: id, to: towns, to_column: id, through: {table: twinnings, from: a, to: b}}
        - {name: rivals, column: id, to: towns, to_column: id, through: {table: feuds, from: a, to: b}}
    twinnings: {owner: org}
    feuds: {hidden: true}
`

// loadOwned leaves offer 1 with red, 2 with blue, 3 with nobody and 4 with "Red". Offer 5 passes from blue to red in run 6.
func loadOwned(w *storetest.Warehouse) {
	loadKeyed(w, "towns", "id", "id,name\n1,Bern\n2,Chur\n")
	loadKeyed(w, "twinnings", "a b", "a,b,org\n1,2,blue\n")
	loadKeyed(w, "feuds", "a b", "a,b\n1,2\n")
	loadKeyed(w, "offers", "id", "id,org,title,town_id,lat,lon\n1,red,flat,1,1,1\n2,blue,secret,2,2,2\n3,,secret,2,3,3\n4,Red,secret,2,4,4\n5,blue,secret,2,5,5\n")
	w.LoadCSV(warehouse.LoadOptions{Table: "offers_staff", Key: []string{"id"}, Origin: "staff of offers"},
		"id,note,edited_by,edited_for\n1,fine,rita,red\n2,secret,bob,blue\n3,orphan,root,\n5,secret,bob,blue\n")
	loadKeyed(w, "offers", "id", "id,org,title,town_id\n5,red,flat,1\n")
}

// everything gives what a user learns of offers and twinnings by each way of reading.
func (r reader) everything() map[string]string {
	offers, towns, ids := r.query("offers", "id title note"), r.query("towns", "id"), r.query("offers", "id")
	history, back, twins := ids, r.link("towns", "offers"), r.link("towns", "twins")
	history.History = true
	clusters, err := r.Clusters(r.t.Context(), ids, store.Area{South: -90, West: -180, North: 90, East: 180}, 1)
	succeed(r.t, err)
	var keys []string
	for _, c := range clusters {
		keys = append(keys, spell(c.Key))
	}
	secret := store.Or{r.compare("offers", "title", store.Like, "sec%"), r.compare("offers", "note", store.Equal, "secret")}
	return map[string]string{
		"rows": r.rows(offers), "by key": r.rows(where(ids, r.compare("offers", "id", store.Equal, "2"))),
		"filter": r.rows(where(ids, secret)), "not": r.rows(where(ids, store.Not{Filter: r.compare("offers", "org", store.Equal, "red")})),
		"as of": r.rows(asOf(offers, 5)), "history": r.rows(history),
		"search": r.rows(searching(ids, "secret")), "search as of": r.rows(searching(asOf(ids, 5), "secret")),
		"search history": r.rows(searching(history, "secret")), "search notes": r.rows(searching(ids, "fine")),
		"count": r.figures(ids, store.Aggregate{}), "sum": r.figures(ids, store.Aggregate{Function: store.Sum, Column: ids.Columns[0]}),
		"facets": r.facets(ids), "facets of a pick": r.facets(where(ids, r.compare("offers", "org", store.Equal, "blue"))),
		"clusters": strings.Join(keys, " "), "linked": r.linked(back, "1 2", ids), "linked as of": r.linked(back, "1 2", asOf(ids, 5)),
		"linked search": r.linked(back, "1 2", searching(ids, "secret")), "exists": r.rows(where(towns, store.Exists{Link: back})),
		"exists note": r.rows(where(towns, store.Exists{Link: back, Where: secret})),
		"pairs":       r.linked(twins, "1", towns), "exists pair": r.rows(where(towns, store.Exists{Link: twins})),
	}
}

func TestNoRouteShowsAnotherOrganisationsRows(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		loadOwned(w)
		s := w.Store(ownedSettings)
		// The admin goes first, so that whatever is kept between reads has seen every row.
		all := asAdmin(t, s).everything()
		same(t, "an admin's rows", all["rows"], "1,flat,fine 2,secret,secret 3,secret,orphan 4,secret,∅ 5,flat,∅")
		same(t, "an admin's pairs", all["pairs"]+all["exists pair"], "21")
		same(t, "blue, as of", readAs(t, s, store.User{Role: store.Viewer, Organisation: "blue"}).everything()["as of"], "2,secret,secret 5,secret,secret")

		red := map[string]string{
			"rows": "1,flat,fine 5,flat,∅", "as of": "1,flat,fine", "history": "1 5", "search notes": "1", "count": "2", "sum": "6",
			"facets": "2 org:red=2 title:flat=2 town_id:1=2 called:∅=2", "facets of a pick": "0 org:red=2 title: town_id: called:",
			"clusters": "1 5", "linked": "1 5|", "linked as of": "1|", "linked search": "|", "exists": "1",
		}
		none := map[string]string{
			"count": "0", "sum": "∅", "facets": "0 called:", "facets of a pick": "0 called:", "linked": "|", "linked as of": "|", "linked search": "|",
		}
		for user, want := range map[store.User]map[string]string{
			{Role: store.Viewer, Organisation: "red"}: red, {Role: store.Admin, Organisation: "red"}: red, {Role: store.Editor}: none,
			{Role: store.Viewer, Organisation: "red "}: none, {Role: store.Viewer, Organisation: "red\x00"}: none,
			{Role: store.Viewer, Organisation: "' OR ''='"}: none, {Role: store.Viewer, Organisation: "\xff"}: none,
		} {
			for route, got := range readAs(t, s, user).everything() {
				same(t, fmt.Sprintf("%q by %s", user.Organisation, route), got, want[route])
			}
		}
	})
}

func TestAnOwnerMayBeAnInteger(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		csv := "id,org\n"
		for id := range 300 { // more than a dictionary holds
			csv += fmt.Sprintf("%d,%d\n", id, id)
		}
		loadKeyed(w, "offers", "id", csv+"400,9007199254740992\n401,9007199254740993\n")
		s := w.Store("serve: {tables: {offers: {owner: org}}}")
		for organisation, want := range map[string]string{"7": "7", "07": "", "7.0": "", "7x": "", "x": "", "9007199254740993": "401"} {
			r := readAs(t, s, store.User{Role: store.Viewer, Organisation: organisation})
			same(t, organisation, r.rows(r.query("offers", "id")), want)
			same(t, organisation+", counted", r.facets(r.query("offers", "")), fmt.Sprint(min(len(want), 1)))
		}
		r := readAs(t, s, store.User{Role: store.Viewer, Organisation: "7"})
		loadKeyed(w, "offers", "id", "id,org\n500,7x\n")
		same(t, "by a view from before the column turned to text", r.rows(r.query("offers", "id")), "7")
	})
}

func (r reader) outline() string {
	var parts []string
	for _, table := range r.Tables {
		var names []string
		for _, c := range table.Columns {
			if c.Staff {
				names = append(names, c.Name+map[bool]string{true: "!"}[c.Editable])
			}
		}
		for _, link := range table.Links {
			names = append(names, ">"+link.Name)
		}
		parts = append(parts, fmt.Sprint(table.Name, names))
	}
	return strings.Join(parts, " ")
}

func TestEachRoleHasItsOwnModel(t *testing.T) {
	w := storetest.SQLite(t)
	loadOwned(w)
	s := w.Store(ownedSettings)
	visitor, admin := readAs(t, s, store.User{}), asAdmin(t, s)
	same(t, "visitor", visitor.outline(), "towns[]")
	same(t, "viewer", readAs(t, s, store.User{Role: store.Viewer}).outline(), "offers[note called >town] towns[remark >twins >offers >towns_by_twins] twinnings[]")
	same(t, "admin", admin.outline(), "offers[note! called! >town] towns[remark! >twins >offers >towns_by_twins] twinnings[]")

	towns := visitor.query("towns", "name")
	same(t, "a public table", visitor.rows(towns), "Bern Chur")
	_, err := visitor.try(asOf(towns, 1))
	refusedAs(t, "the past", err, store.Forbidden)
	_, err = visitor.try(admin.query("offers", "id"))
	refusedAs(t, "another's table", err, store.NotFound)
	_, err = visitor.try(admin.query("towns", "remark"))
	refusedAs(t, "another's column", err, store.Invalid)
	_, err = visitor.try(where(towns, store.Exists{Link: admin.link("towns", "offers")}))
	refusedAs(t, "another's link", err, store.Invalid)

	loadKeyed(w, "towns", "id", "id,name\n3,Sion\n")
	same(t, "the model outlasts a load of rows", asAdmin(t, s).Model, admin.Model)
}

func TestSettingsThatDoNotFitFailClosed(t *testing.T) {
	for settings, complaint := range map[string]string{
		"offers: {owner: orga}": `offers has no column "orga"; did you mean "org"?`,
		"offers: {owner: rent}": "is of type decimal",
		"Offers: {owner: org}":  `the table is spelled "offers"`,
		"ofers: {owner: org}":   `did you mean "offers"?`,
		"offer: {hidden: true}": `did you mean "offers"?`,
	} {
		w := storetest.SQLite(t)
		options := w.Options("serve: {tables: {" + settings + "}}")
		var warnings []string
		options.Warn = func(err error) { warnings = append(warnings, err.Error()) }
		early, err := store.Open(t.Context(), w.Warehouse, options)
		succeed(t, err)
		loadKeyed(w, "offers", "id", "id,org,rent\n1,red,2.5\n")
		same(t, settings+", after Open", asAdmin(t, early).outline(), "")
		same(t, settings+", warned", slices.ContainsFunc(warnings, func(w string) bool { return strings.Contains(w, complaint) }), true)
		succeed(t, early.Close())
		if _, err := store.Open(t.Context(), w.Warehouse, options); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("%s: got %v, want %s", settings, err, complaint)
		}
	}
}

func TestStaffColumnsAreReadLikeOthers(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		w.LoadCSV(warehouse.LoadOptions{Table: "notes"}, "title\nc\na\nb\n")
		s := w.Store("serve: {tables: {notes: {staff: {state: text, due: date}}}}")
		r := asAdmin(t, s)
		q := r.query("notes", "title state due")
		q.Order = []store.Order{{Column: q.Columns[1]}, {Column: q.Columns[2]}}
		same(t, "before any edit", r.rows(where(q, r.compare("notes", "state", store.IsNull))), "c,∅,∅ a,∅,∅ b,∅,∅")
		same(t, "null is not unequal", r.rows(where(q, r.compare("notes", "due", store.NotEqual, "2024-01-01"))), "")

		keys := strings.Fields(r.rows(store.Query{Table: q.Table, Columns: q.Table.Key}))
		edit := func(csv string) {
			w.LoadCSV(warehouse.LoadOptions{
				Table: "notes_staff", Key: []string{"row_key"}, Origin: "staff of notes", Types: map[string]record.Kind{"row_key": record.Int},
			}, "row_key,state\n"+csv)
			r = asAdmin(t, s)
		}
		edit(keys[1] + ",open\n" + keys[2] + ",open\n")
		same(t, "facet", r.facets(q), "3 state:open=2,∅=1")
		edit(keys[2] + ",done\n")
		same(t, "sorted", r.rows(q), "b,done,∅ a,open,∅ c,∅,∅")
		same(t, "searched", r.rows(searching(q, "open")), "a,open,∅")
		same(t, "searched with a loaded word", r.rows(searching(q, "b done")), "b,done,∅")
		same(t, "filtered", r.facets(where(q, r.compare("notes", "state", store.Like, "d%"))), "1")
		same(t, "searched as of", r.rows(asOf(searching(q, "open"), 2)), "a,open,∅ b,open,∅")
		same(t, "as of before", r.rows(asOf(q, 1)), "c,∅,∅ a,∅,∅ b,∅,∅")
	})
}
