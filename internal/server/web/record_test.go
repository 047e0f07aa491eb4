package web_test

import (
	"strings"
	"testing"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/warehouse"
)

func TestEveryKeyLeadsToItsRecord(t *testing.T) {
	db := storetest.SQLite(t)
	csv := "a,b,n\n.,..,1\n..,.,2\na/b?c#d,e&key=f,3\n%2F,+ +,4\n\"x\ny\",<b>,5\nü,\"a,b\",6\n"
	db.LoadCSV(keyed("keyed", "a", "b"), csv)
	db.LoadCSV(keyed("keyless"), csv)
	site := serve(t, db, "serve: {tables: {keyed: {staff: {note: text}}, keyless: {staff: {note: text}}}}")
	for _, table := range []string{"keyed", "keyless"} {
		rows := site.get("/tables/" + table + "?sort=n").all(".open")
		equal(t, len(rows), 6)
		for i, row := range rows {
			page := site.get(attribute(row, "href")).is(200).has(".fields .number", string(rune('1'+i)))
			page.follow(".editable").send("form.sheet", "value", "seen").followed().has(".editable", "Edit Note: seen")
		}
	}
	for _, query := range []string{"", "key=.", "key=.&key=.", "key=.&key=..&key=x"} {
		site.get("/tables/keyed/record?" + query).is(404)
	}
}

func TestValuesKeepTheirDigitsAndStayText(t *testing.T) {
	db := storetest.SQLite(t)
	db.LoadCSV(keyed("t", "id"), `id,amount,at,code,<i>bold</i>,site,mail,phone,bad,long
9223372036854775807,0.000000123456789,2024-03-01T09:30:00.123456Z,007,<img src=x onerror=alert(1)>,https://example.org/?a=b,desk@example.org,`+
		`+49 (0)30 1234-567,javascript:alert(1),`+strings.Repeat("ä", 5000)+"\n")
	site := serve(t, db, "")
	list := site.get("/tables/t").has("#rows td.number", "9223372036854775807", "0.000000123456789").has("main img, main i")
	list.has("td.instant", "2024-03-01 09:30:00.123456 UTC").has("td:last-child", strings.Repeat("ä", 150)+"…")
	var links []string
	for _, link := range list.all("td.text a") {
		links = append(links, attribute(link, "href"))
	}
	equal(t, strings.Join(links, " "), "https://example.org/?a=b mailto:desk@example.org tel:+49301234-567")

	list.follow(".open").has("main img, main i").has(".fields > :last-child dd", strings.Repeat("ä", 5000))
	site.inGerman().get("/tables/t").has("#rows td.number", "9223372036854775807", "0,000000123456789")
	site.get("/runs/1").is(200).has("main img, main i")
}

func TestARecordShowsItsTimelineAndLinks(t *testing.T) {
	db := offers(t)
	db.LoadCSV(keyed("offers", "id"), "id,rent\n1,700\n")
	page := serve(t, db, offersYAML).get("/tables/offers/record?key=1").has("h1", "Flat by the park")
	page.has(".timeline .badge", "Changed", "Added").has(".timeline .update .changes dd", "640.5 → 700")
	page.follow(".timeline .insert a").has(".fields dd:contains('640')", "640.5").has(".editable")

	town := page.follow(".linked .open").has("h1", "Berlin").has(".linked td.key", "1", "2")
	town.as(visitor).get(town.address).is(200).has(".linked, .timeline")
}

func TestALongTextIsShownWhereItChanged(t *testing.T) {
	db, same := storetest.SQLite(t), strings.Repeat("€", 2000)
	db.LoadCSV(keyed("t", "id"), "id,a\n1,"+same+" free\n")
	db.LoadCSV(keyed("t", "id"), "id,a\n1,"+same+" taken\n")
	lead := "…" + strings.Repeat("€", 20)
	for _, address := range []string{"/runs/2", "/tables/t/record?key=1"} {
		serve(t, db, "").get(address).has("li.update dd", lead+" free → "+lead+" taken")
	}
}

func TestLinkedRecordsComeInPages(t *testing.T) {
	db := storetest.SQLite(t)
	db.LoadCSV(keyed("t", "id"), numbered(24))
	db.LoadCSV(keyed("kinds", "name"), "name\nodd\n")
	page := serve(t, db, "serve: {tables: {t: {links: [{name: kind, column: parity, to: kinds, to_column: name}]}}}").get("/tables/kinds/record?key=odd")
	page.follow("[rel=next]").has(".linked td.key", "21", "23").has("[rel=next]")
}

func TestRunsShowChangesAndRejects(t *testing.T) {
	db := storetest.SQLite(t)
	db.LoadCSV(keyed("t", "id"), "id,a\n1,x\n2,y\n")
	db.LoadCSV(warehouse.LoadOptions{Table: "t", Snapshot: true, MaxRejects: 1}, "id,a\n1,z\n3,w\n4,<b>,extra\n")
	site := serve(t, db, "")
	run := site.get("/runs").has(".runs td.key", "Run 2", "Run 1").follow("a.row")
	run.has(".figures dd", "1", "1", "1", "1").has(".rejects pre", "4,<b>,extra").has(".versions .update dd", "x → z")
	run.follow(".versions .delete a").has("main .notice", "The record has been deleted.").has(".timeline .badge", "Deleted", "Added")
	site.get("/runs/1").follow(".heading a").lists("1 2")
	for _, address := range []string{"/runs/3", "/runs/0", "/runs/x", "/runs/1?table=other", "/runs/9223372036854775807"} {
		site.get(address).is(404)
	}
}

func TestRunsAndChangesComeInPages(t *testing.T) {
	db := storetest.SQLite(t)
	for n := range 32 {
		db.LoadCSV(keyed("t", "id"), numbered(27+n))
	}
	site := serve(t, db, "")
	site.get("/runs").follow("[rel=next]").has(".runs td.key", "Run 2", "Run 1").has("[rel=next]")
	site.get("/runs/1").follow("[rel=next]").has(".versions p a", "26", "27")
}

func TestAnOrganisationSeesOnlyItsOwnOnEveryPage(t *testing.T) {
	db := storetest.SQLite(t)
	db.LoadCSV(warehouse.LoadOptions{Table: "t", Key: []string{"id"}, MaxRejects: 1},
		"id,org,word,lat,lon\n1,north,ours,50,8\n2,south,secret,51,9\n3,south,secret,52,9\n4,south,secret\n")
	site := serve(t, db, "serve: {tables: {t: {owner: org, staff: {note: text}}}}").as(store.User{Name: "n", Role: store.Editor, Organisation: "north"})
	for _, address := range []string{"/", "/tables/t", "/tables/t?key=2", "/tables/t?as_of=1", "/tables/t/download", "/runs", "/runs/1"} {
		if body := site.get(address).is(200).Body.String(); strings.Contains(body, "secret") || strings.Contains(body, "south") {
			t.Errorf("%s shows another's row", address)
		}
	}
	site.get("/").has(".cards .muted", "1 record · 6 columns · Map")
	equal(t, strings.Count(site.get("/tables/t/places?area=0,0,60,60&cell=0.1").Body.String(), `"rows"`), 1)
	site.get("/tables/t/record?key=2").is(404)
	site.post("/tables/t/record?key=2&edit=note", "seen", "", "value", "x").is(404)
}
