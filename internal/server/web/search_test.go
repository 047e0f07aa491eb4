package web_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

func TestFilters(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, db *storetest.Warehouse) {
		loadOffers(db)
		site := serve(t, db, offersYAML)
		for query, keys := range map[string]string{
			"": "1 2 3 4 5", "q=koln+gard": "3", "q=nowhere": "", "q=%22%27%25": "",

			"f.title=BY": "1", "f.title=%25": "2", "f.title=_": "", "f.title=%5C": "", "op.city=lacks&f.city=ber": "3 4 5",
			"op.city=eq&f.city=Berlin": "1 2", "op.city=ne&f.city=Berlin": "3 4 5", "op.city=starts&f.city=M%C3%9C": "4",
			"op.city=ends&f.city=ln": "3", "op.city=empty": "5", "op.city=filled": "1 2 3 4", "op.city=eq&f.city=": "1 2 3 4 5",

			"f.rent=640.5": "1 3 4", "op.rent=gt&f.rent=640.5": "3 4", "op.rent=le&f.rent=500": "2 5", "op.rent=lt&f.rent=500": "2",
			"op.beds=eq&f.beds=1": "2 4", "op.beds=ne&f.beds=1": "1 3 5", "op.beds=between&f.beds=2&to.beds=3": "1 5",
			"op.beds=between&to.beds=1": "2 4",

			"f.free_from=2024-03-15": "1 5", "op.free_from=gt&f.free_from=2024-04-01": "3", "op.free_from=empty": "4",
			"f.seen_at=2024-03-01": "1 2 5", "op.seen_at=eq&f.seen_at=2024-03-01": "1 2", "op.seen_at=gt&f.seen_at=2024-03-01": "3",
			"op.seen_at=lt&f.seen_at=2024-03-01": "5", "op.seen_at=ge&f.seen_at=2024-03-01+12:00": "2 3",
			"op.seen_at=between&f.seen_at=2024-02-29&to.seen_at=2024-03-01": "1 2 5",

			"f.pets=true": "1 3", "f.pets=false": "2 5", "op.pets=ne&f.pets=true": "2 4 5",

			"is.city=Berlin&is.city=K%C3%B6ln&f.beds=2": "1 3", "is.city=K%C3%B6ln&null.city=1": "3 5",
			"sort=rent": "2 5 1 4 3", "sort=city&order=desc": "4 3 1 2 5",
			"near=48,11&sort=_distance": "4 3 2 1 5", "near=52.5,13.4&f._distance=50": "1 2",
		} {
			site.get("/tables/offers?" + query).lists(keys)
		}
	})
}

func TestFormsLeadToPlainAddresses(t *testing.T) {
	page := serve(t, offers(t), offersYAML).get("/tables/offers")
	page = page.send("#filter-rent", "op.rent", "le", "f.rent", "1,000.00", "to.rent", "7").lists("1 2 4 5")
	page = page.send("#search", "q", "berlin").lists("1 2")
	page = page.send("#columns", "col", "id", "col", "rent").has("th[scope]", "ID", "Rent")
	equal(t, page.address, "/tables/offers?col=id&col=rent&f.rent=1000&op.rent=le&q=berlin")
	page.has(".chips li:not(.all)", "Rent at most 1000")

	equal(t, page.send("#filter-rent", "op.rent", "le", "f.rent", "").address, "/tables/offers?col=id&col=rent&q=berlin")
	equal(t, page.follow("#clear").address, "/tables/offers?col=id&col=rent")
}

func TestAFilterMeansTheSameInEveryLanguage(t *testing.T) {
	page := serve(t, offers(t), offersYAML).inGerman().get("/tables/offers")
	filtered := page.send("#filter-rent", "op.rent", "ge", "f.rent", "890,25").lists("3 4")
	equal(t, filtered.address, "/tables/offers?f.rent=890.25")
	equal(t, filtered.attribute("[name='f.rent']", "value"), "890,25")

	unclear := page.send("#filter-rent", "op.rent", "ge", "f.rent", "1.200").is(400)
	unclear.has("#filter-rent .fault", "Das lässt sich auf zwei Arten lesen. Schreiben Sie 1200 oder 1,200.")
	equal(t, unclear.attribute("[name='f.rent']", "value"), "1.200")
}

func TestASearchThatMakesNoSenseShowsNoRows(t *testing.T) {
	site := serve(t, offers(t), offersYAML)
	for _, query := range []string{
		"f.beds=many", "f.gone=1", "op.pets=contains&f.pets=true", "is.beds=x", "as_of=yesterday", "as_of=99", "f.title=%FF", "f.title=%00",
		"q=" + strings.Repeat("a", 1001), "f.title=" + strings.Repeat("a", 200),
	} {
		page := site.get("/tables/offers?" + query).is(400).has("#rows td")
		page.follow(".chips .bad a").lists("1 2 3 4 5")
		site.get("/tables/offers/download?" + query).is(400)
	}
	site.get("/tables/offers?is.city=%FF").is(400).has("#rows h2", "This search cannot be run").follow("#clear").lists("1 2 3 4 5")
	site.inGerman().get("/tables/offers/record?key=1&as_of=99").has(".blank h1 + p", "Diesen Lauf gibt es nicht.")
	site.get("/tables/offers?f.beds=%zz").is(400)
	site.get("/tables/offers?q=" + strings.Repeat("a", 20_000)).is(400)
}

func TestFacetsCountAndToggle(t *testing.T) {
	const cities = "#facets a[id^=pick-city]"
	page := serve(t, offers(t), offersYAML).get("/tables/offers").has(cities, "Berlin 2", "Köln 1", "München 1", "(empty) 1")
	page = page.follow(cities).lists("1 2").has(cities, "Berlin 2", "Köln 1", "München 1", "(empty) 1")
	page.has("#facets a[id^=pick-beds]", "1 1", "2 1")
	page = page.follow(cities + ":contains(empty)").lists("1 2 5")
	page.follow(cities + "[aria-current]").lists("5")
	page.get("/tables/offers?op.city=eq&f.city=Berlin").has(cities, "Berlin 2")
}

func TestAFacetKeepsAValueWithLineEnds(t *testing.T) {
	db := storetest.SQLite(t)
	db.LoadCSV(keyed("t", "id"), "id,a\n1,\"x\ny\"\n2,\"x\ny\"\n3,z\n")
	serve(t, db, "").get("/tables/t").follow("#facets a").send("#search", "q", "").lists("1 2")
}

func TestSortingCycles(t *testing.T) {
	page := serve(t, offers(t), offersYAML).get("/tables/offers")
	for _, keys := range []string{"2 5 1 4 3", "3 4 1 5 2", "1 2 3 4 5"} {
		page = page.follow("#sort-rent").lists(keys)
	}
}

func TestAListHasNoOrder(t *testing.T) {
	db := storetest.SQLite(t)
	db.LoadCSV(warehouse.LoadOptions{Table: "t", Key: []string{"id"}, Types: map[string]record.Kind{"tags": record.JSON}}, "id,tags\n1,[2]\n2,[1]\n")
	serve(t, db, "").get("/tables/t?sort=tags").lists("1 2").has("th a", "id").has("th[scope]", "id", "tags")
}

func TestGroupsOfColumns(t *testing.T) {
	db := offers(t)
	site := serve(t, db, "serve: {tables: {offers: {staff: {note: text}, groups: {Place: [lon, city, lat], <Ours>: note}}}}")
	page := site.get("/tables/offers").has(".groups th", "", "", "Place", "", "Place", "<Ours>").has(".group[colspan='2']", "Place")
	page.follow(".open").has(".record h2:not(:has(a))", "Staff notes", "Details", "Place", "Timeline")
	site.get("/tables/offers?col=id").has(".groups")

	for groups, want := range map[string]string{"{A: [citty]}": `no column "citty"`, "{A: [city], B: [city]}": `in the groups "A" and "B"`} {
		_, err := store.Open(t.Context(), db.Warehouse, db.Options("serve: {tables: {offers: {groups: "+groups+"}}}"))
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got the error %v, want one with %s", groups, err, want)
		}
	}
}

func TestPaging(t *testing.T) {
	db := storetest.SQLite(t)
	db.LoadCSV(keyed("t", "id"), numbered(1101))
	page := serve(t, db, "").get("/tables/t").has(".pager > span", "1–50 of 1,101")
	page.follow("#page-next").has(".pager > span", "51–100 of 1,101").follow("#sort-id").has(".pager > span", "1–50 of 1,101")
	page.follow("#page-last").lists("1101").has("#page-next[href]")
	page.get("/tables/t?page=99999999999999999999").lists("1101")
	page.get("/tables/t?page=23&key=7").lists("7 1101").has("tr.pinned[aria-current] .key", "7")
}

func TestLookingBack(t *testing.T) {
	db := storetest.SQLite(t)
	for day, rows := range []string{"1,old\n", "1,new\n2,late\n"} {
		db.LoadCSV(warehouse.LoadOptions{Table: "t", Key: []string{"id"}, At: time.Date(2024, 3, 1+day, 15, 0, 0, 0, time.UTC)}, "id,a\n"+rows)
	}
	page := serve(t, db, "serve: {tables: {t: {public: true, staff: {note: text}}}}").get("/tables/t")
	then := page.send("#past", "day", "2024-03-01").lists("1").has(".chips li:not(.all)", "As of 1 Mar 2024").has(".editable")
	equal(t, then.attribute("#day", "value"), "2024-03-01")
	then.follow(".open").has(".fields .text", "old")
	equal(t, then.follow("#download a[href*=csv]").Body.String(), "id,a,note\n1,old,\n")
	page.get("/tables/t?as_of=2").lists("1 2")
	page.send("#past", "day", "2020-01-01").has("#rows h2", "No records at that time")

	page.as(visitor).get("/tables/t").lists("1 2").has("#past").get("/tables/t?as_of=1").has("h1", "Log in")
}

func TestAThousandColumns(t *testing.T) {
	var names []string
	for i := range 1000 {
		names = append(names, fmt.Sprint("column_", i))
	}
	db := storetest.SQLite(t)
	db.LoadCSV(warehouse.LoadOptions{Table: "t"}, strings.Join(names, ",")+"\n"+strings.Repeat("x,", 999)+"last\n")
	page := serve(t, db, "").get("/tables/t").has("#foot > span", "30 of 1,000 columns")
	page.follow("#columns a:contains(All)").has("#foot > span", "250 of 1,000 columns")
	page.send("#columns", "col", "column_999").has("#rows td.text", "last")
	var allButFirst []string
	for _, name := range names[1:] {
		allButFirst = append(allButFirst, "col", name)
	}
	most := page.send("#columns", allButFirst...).has("#sort-column_0").has("#sort-column_1", "column_1")
	equal(t, most.address, "/tables/t?col=%2A&col=-column_0")
	equal(t, len(page.follow(".open").all(".fields dd")), 1000)
	equal(t, strings.Count(page.follow("#download a[href*=csv]").Body.String(), "column_"), 1000)
}

func TestPlaces(t *testing.T) {
	site := serve(t, offers(t), offersYAML).with("Accept", "application/json")
	places := func(query string) string {
		var found []struct {
			Rows int
			Key  string
		}
		must(t, json.Unmarshal(site.get("/tables/offers/places?"+query).is(200).Body.Bytes(), &found))
		return fmt.Sprint(found)
	}
	equal(t, places("area=40,0,60,20&cell=2"), "[{2 } {1 key=3} {1 key=4}]")
	equal(t, places("area=50,0,60,20&cell=1e-300&f.beds=2"), "[{1 key=1} {1 key=3}]")
	equal(t, places("area=-1e9,-1e9,1e9,1e9&cell=1e9"), "[{4 }]")
	for _, query := range []string{"", "area=1,2,3&cell=1", "area=0,0,1,NaN&cell=1", "area=1,0,0,1&cell=1", "area=0,0,1,1&cell=0"} {
		site.get("/tables/offers/places?" + query).is(400)
	}
	site.get("/tables/towns/places?area=0,0,1,1&cell=1").is(404)
}
