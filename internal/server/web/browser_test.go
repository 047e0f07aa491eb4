package web_test

import (
	"context"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/garner/garner/internal/server/auth"
	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
)

func TestInChromium(t *testing.T) {
	browser := startChromium(t)
	for name, test := range map[string]func(*testing.T, context.Context){
		"search": searching, "map": usingTheMap, "far rows": pickingFarRows, "tiles": loadingTiles, "edit": editing, "conflict": conflicting,
		"submit": submitting, "login": loggingIn, "explorer": exploring, "phone": onAPhone,
		"slow server": outrunningTheServer, "others' edits": followingOthers, "ended login": outlastingALogin,
	} {
		t.Run(name, func(t *testing.T) { test(t, browser) })
	}
}

func searching(t *testing.T, browser context.Context) {
	b := newTab(t, browser, listen(t, guarded(t, offers(t), offersYAML)), 400)
	b.open("/tables/offers")
	b.lists("1 2 3 4 5")
	b.press("/berl")
	b.holds(`location.search.includes("q=berl&")`)
	b.lists("1 2")
	b.focusIsOn("#words")
	b.press(strings.Repeat(kb.Tab, 4))
	b.focusIsOn(`.skip[href="#rows"]`)
	b.press(kb.Enter + kb.Tab + kb.Tab)
	b.focusIsOn("#sort-id")

	b.click("#sort-rent")
	b.lists("2 1")
	b.focusIsOn("#sort-rent")
	b.click("#funnel-beds")
	b.focusIsOn("[name='f.beds']")
	b.press("2" + kb.Enter)
	b.lists("1")
	b.focusIsOn("#funnel-beds")
	b.shows("#total", "1 record")

	b.run("history.back()")
	b.lists("2 1")
	b.click("[id^=pick-pets]:has([title=yes])")
	b.lists("1")
	b.open(b.await("location.pathname + location.search", nil))
	b.lists("1")
	b.click("#clear")
	b.lists("2 5 1 4 3")
	b.holds(`document.querySelector("#words").value === ""`)

	b.click("#funnel-beds")
	b.press("many" + kb.Enter)
	b.shows("#filter-beds:popover-open .fault", "Enter a whole number.")
	b.holds(`!location.search.includes("many")`)
	b.press(kb.Escape)

	b.click("#columns-button")
	b.click(".every input")
	b.click("[name=col][value=city]")
	b.press(kb.Enter)
	b.shows("th[scope]", "City", "Distance")
}

func outrunningTheServer(t *testing.T, browser context.Context) {
	slow := &gate{Handler: guarded(t, offers(t), offersYAML)}
	b := newTab(t, browser, listen(t, slow))
	b.open("/tables/offers")
	b.whileWaiting(slow, func() {
		b.click("[id^=pick-city]:has([title=Berlin])")
		b.click("[id^=pick-city]:has([title=Köln])")
		b.click("#funnel-rent")
		b.focusIsOn("[name='f.rent']")
		b.press("600" + kb.Enter)
		b.click("#words")
		b.press("h")
		b.click("#sort-title")
	})
	b.shows(".chips li:not(.all)", "City Berlin", "City Köln", "Rent at least 600")
	b.lists("3")
	b.holds(`location.search.includes("sort=title")`)

	b.whileWaiting(slow, func() {
		b.click("#clear")
		b.click(staffCell(3, "note"))
		b.press("half")
	})
	b.press(" and half" + kb.Enter)
	b.lists("5 1 3 2 4")
	b.cellIs(staffCell(3, "note"), "half and half")

	b.click(staffCell(3, "note"))
	b.press(", unsaved")
	b.run("history.back()")
	b.lists("3")
	b.cellIs(staffCell(3, "note"), "half and half, unsaved")
}

func usingTheMap(t *testing.T, browser context.Context) {
	b := newTab(t, browser, listen(t, guarded(t, offers(t), offersYAML)))
	b.open("/tables/offers?near=50.5,10&zoom=5")
	b.shows("#map .cluster", "2")
	b.holds(`document.querySelector("#map .land")`)

	b.click(`#map .dot[title="3"]`)
	b.shows("#rows [aria-current] .key", "3")
	const markerOver = `((a, b) => a && b && Math.abs(a.x + a.width / 2 - b.x - b.width / 2) < 2)` +
		`(...[".selected", '[title="%s"]'].map((s) => document.querySelector("#map " + s)?.getBoundingClientRect()))`
	b.holds(fmt.Sprintf(markerOver, "3"))
	b.press(kb.ArrowDown)
	b.shows("#rows [aria-current] .key", "4")
	b.holds(fmt.Sprintf(markerOver, "4"))

	b.click("#map .cluster")
	b.shows("#map .cluster")
	b.click("#sort-_distance")
	b.shows("#rows tr:nth-child(n+3) .key", "3", "4", "5")
	b.click(`tr[data-key="key=4"] .locate`)
	b.shows("#rows tr:first-child :is(.key, .key + td)", "4", "0.0 km")
	b.click("#funnel-_distance")
	b.focusIsOn("[name='f._distance']")
	b.press("100" + kb.Enter)
	b.lists("4")

	// Seen from afar the places merge, and still only the one that does not match is grey.
	b.open("/tables/offers?near=50.5,10&zoom=3&op.id=ne&f.id=3")
	b.gives(`document.querySelectorAll("#map .passed-over").length`, "1")
}

func pickingFarRows(t *testing.T, browser context.Context) {
	db := storetest.SQLite(t)
	db.LoadCSV(keyed("t", "id"), numbered(60)+"98,twin,40,0\n99,twin,40,0\n100,<img src=x>,45,0\n")
	b := newTab(t, browser, listen(t, guarded(t, db, "")))
	b.open("/tables/t")
	b.click(`#map .dot[title="100"]`)
	b.shows("#rows .pinned[aria-current] .key", "100")
	b.click(`#map .cluster[title="2 records"]`)
	b.shows("#rows tr:nth-child(-n+3) .key", "98", "99", "100")
}

func loadingTiles(t *testing.T, browser context.Context) {
	tiles := listen(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = png.Encode(w, image.NewGray(image.Rect(0, 0, 1, 1))) // the map may no longer want the tile
	}))
	yaml := fmt.Sprintf(`serve: {tiles: {url: "%s/{z}/{x}/{y}.png", attribution: "<b>makers</b>"}}`, tiles)
	b := newTab(t, browser, listen(t, guarded(t, offers(t), yaml)))
	for _, address := range []string{"/tables/offers", "/tables/offers/record?key=1"} {
		b.open(address)
		b.holds(`document.querySelector(".leaflet-tile-loaded") && !document.querySelector(".land")`)
		b.shows(".leaflet-control-attribution", "Leaflet | <b>makers</b>")
	}
}

func staffCell(id int, column string) string {
	return fmt.Sprintf(`tr[data-key="key=%d"] .editable[href$="edit=%s"]`, id, column)
}

func (b *tab) cellIs(selector, value string) {
	b.t.Helper()
	b.gives(fmt.Sprintf(`"=" + document.querySelector(%q)?.dataset.value`, selector), "="+value)
}

func editing(t *testing.T, browser context.Context) {
	b := newTab(t, browser, listen(t, guarded(t, offers(t), offersYAML)), 422)
	b.open("/tables/offers")
	b.click(staffCell(1, "note"))
	b.press("<b>rang" + kb.Enter)
	b.focusIsOn(staffCell(2, "note"))
	b.press("left a message" + kb.Tab)
	b.focusIsOn(staffCell(2, "contacted"))
	b.press(" ")
	b.cellIs(staffCell(2, "contacted"), "true")

	b.press(kb.Tab + "lots" + kb.Enter)
	b.shows(".editor .fault", "Not saved: Enter a number, such as 12.5, of at most 15 digits.")
	b.click(".editor textarea")
	b.press(kb.Escape)
	b.focusIsOn(staffCell(2, "fee"))
	b.shows(".editor")
	b.press("12" + kb.Enter)
	b.cellIs(staffCell(2, "fee"), "12")
	b.press(kb.ArrowUp + "15" + kb.Tab)
	b.focusIsOn(staffCell(2, "due"))
	b.press("11112030" + kb.Enter)
	b.cellIs(staffCell(2, "due"), "2030-11-11")

	b.open("/tables/offers")
	b.cellIs(staffCell(1, "note"), "<b>rang")
	b.cellIs(staffCell(2, "note"), "left a message")
	b.cellIs(staffCell(2, "fee"), "15")

	b.click(staffCell(1, "fee"))
	b.press("7")
	b.click(`tr[data-key="key=1"] .open`)
	b.cellIs("dd[data-column=fee] a", "7")
	b.click(".editable")
	b.press(" twice")
	b.click("h1")
	b.shows(".timeline ins:not(details *)", "<b>rang twice", "7", "<b>rang")
}

func conflicting(t *testing.T, browser context.Context) {
	var down atomic.Bool
	garner := guarded(t, offers(t), offersYAML)
	site := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() && r.Method == http.MethodPost {
			http.Error(w, "bad gateway", http.StatusBadGateway)
			return
		}
		garner.ServeHTTP(w, r)
	}))
	b := newTab(t, browser, site, 409, 502)
	b.open("/tables/offers/record?key=1")
	b.click(".editable")
	b.press("mine")
	client{t: t, handler: garner}.post("http://localhost/tables/offers/record?key=1&edit=note", "value", "theirs").is(303)
	b.press(kb.Enter)
	b.shows(".editor .fault", "Not saved: local has changed this meanwhile. Save again to replace its new value: theirs")
	b.click(".editor textarea")
	b.click("h1")
	b.cellIs(".editable", "theirs")

	down.Store(true)
	b.click(".editor .save")
	b.shows(".editor .fault", "Not saved: The server cannot be reached.")
	down.Store(false)
	b.click(".editor .save")
	b.shows(".timeline ins:not(details *)", "mine", "theirs")
}

// catchUp does what the page does by itself every few seconds.
const catchUp = `document.dispatchEvent(new Event("visibilitychange"))`

func followingOthers(t *testing.T, browser context.Context) {
	garner := guarded(t, offers(t), offersYAML)
	other := client{t: t, handler: garner}
	b := newTab(t, browser, listen(t, garner), 409)
	b.open("/tables/offers?op.note=empty")
	b.click(staffCell(1, "note"))
	b.press("mine")
	for _, key := range []string{"1", "2"} {
		other.post("http://localhost/tables/offers/record?edit=note&key="+key, "value", "theirs").is(303)
	}
	b.run(catchUp)
	b.cellIs(staffCell(2, "note"), "theirs")
	b.lists("1 2 3 4 5")
	b.press(kb.Enter)
	b.shows(".editor .fault", "Not saved: local has changed this meanwhile. Save again to replace its new value: theirs")
	b.click(".editor .cancel")
	b.shows(".editor")

	b.open("/tables/offers/record?key=3")
	other.post("http://localhost/tables/offers/record?edit=note&key=3", "value", "late").is(303)
	b.run(catchUp)
	b.cellIs(".editable", "late")
	b.shows(".timeline ins:not(details *)", "late")
}

func outlastingALogin(t *testing.T, browser context.Context) {
	var ended atomic.Bool
	garner := serve(t, offers(t), offersYAML).handler
	b := newTab(t, browser, listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !ended.Load() {
			r = r.WithContext(store.WithUser(r.Context(), editor))
		}
		garner.ServeHTTP(w, r)
	})), 403)
	b.open("/tables/offers/new")
	b.click("[name=id]")
	ended.Store(true)
	b.press("9" + kb.Tab + "Attic" + kb.Enter)
	b.shows("h1", "Not saved yet")
	ended.Store(false)
	b.click("#held button")
	b.shows("h1", "Attic")

	ended.Store(true)
	b.run(catchUp)
	b.holds(`!document.querySelector("#outdated").hidden`)
	b.click(".editable")
	b.press("kept" + kb.Enter)
	b.shows(".editor .fault", "Not saved: Your login has ended. Log in in a new tab, and then try again here.")
}

func submitting(t *testing.T, browser context.Context) {
	b := newTab(t, browser, listen(t, guarded(t, offers(t), offersYAML)), 422)
	b.open("/tables/offers/new")
	b.click("#settings-button")
	b.click("[name=language][value=de]")
	b.shows("#send", "Absenden")
	b.click("[name=id]")
	b.press("9" + kb.Tab + "Dachzimmer" + kb.Tab + "30" + kb.Tab + "412,50" + kb.Enter)
	b.shows("[name=beds] + .fault", "too many beds")
	b.focusIsOn("[name=beds]")
	b.press(kb.End + kb.Backspace + kb.Enter)
	b.shows("h1", "Dachzimmer")
	b.shows(".fields .number", "9", "3", "412,5")
}

func loggingIn(t *testing.T, browser context.Context) {
	db := offers(t)
	_, err := auth.Save(t.Context(), db.Warehouse, auth.Change{Name: "desk", Password: "long enough"})
	must(t, err)
	b := newTab(t, browser, listen(t, guarded(t, db, "serve: {tables: {towns: {public: true}}}")), 403)
	b.open("/tables/towns")
	b.press("/berlin")
	b.holds(`location.search === "?q=berlin"`)
	b.click("#login")
	b.focusIsOn("#name")
	b.press("desk" + kb.Tab + "mistaken" + kb.Enter)
	b.shows("main .notice", "The name or the password is wrong.")
	b.focusIsOn("#password")
	b.press("long enough" + kb.Enter)
	b.lists("Berlin")
	b.shows(".user", "desk")
	b.click("#logout")
	b.shows("#login", "Log in")
	b.open("/tables/offers")
	b.shows("h1", "Log in")
}

func exploring(t *testing.T, browser context.Context) {
	db := storetest.SQLite(t)
	db.LoadCSV(keyed("big", "id"), "id,Größe\n9007199254740993,\"a \"\"b\"\": {c}\"\n9007199254740992,other\n")
	b := newTab(t, browser, listen(t, guarded(t, db, "")))
	b.open("/explorer")
	b.holds(`document.querySelector("#query").value.includes("big(limit: 10)")`)
	b.click("#execute")
	b.shows("#result :is(.literal, .string)", "9007199254740992", `"other"`, "9007199254740993", `"a \"b\": {c}"`)
	b.click("#schema code button")
	b.shows("#schema h3", "big")

	b.run(fmt.Sprintf("location.hash = %q", params("query", "query ($id: bigint!) { big_by_pk(id: $id) { id } }", "variables", `{"id": 9007199254740993}`)))
	b.holds(`document.querySelector("#query").value.includes("big_by_pk")`)
	b.shows("#result .literal", "9007199254740992", "9007199254740993")
	b.click("#execute")
	b.shows("#result .literal", "9007199254740993")
}

func onAPhone(t *testing.T, browser context.Context) {
	db := offers(t)
	db.LoadCSV(keyed("offers", "id"), "id,title\n1,"+strings.Repeat("long", 500)+"\n")
	b := newTab(t, browser, listen(t, guarded(t, db, offersYAML)))
	b.do(chromedp.EmulateViewport(360, 740))
	for _, address := range []string{"/", "/runs", "/runs/1", "/runs/3", "/explorer", "/tables/offers/new", "/tables/offers/record?key=1", "/tables/offers"} {
		b.open(address)
		b.holds("document.documentElement.scrollWidth <= innerWidth")
	}
	b.click("#facets-button")
	b.click("[id^=pick-city]")
	b.shows("#facets-close", "Show 2 records")
	b.click("#facets-close")
	b.click(staffCell(2, "note"))
	b.holds(`document.querySelector(".editor .cancel").getBoundingClientRect().right < innerWidth`)
	b.press(kb.Escape)
	b.click(`tr[data-key="key=2"] .open`)
	b.shows("h1", "Room 50% off")
}
