package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
)

func TestAnEmptyWarehouseAndThenATable(t *testing.T) {
	db := storetest.SQLite(t)
	site := serve(t, db, "").as(store.User{Role: store.Admin})
	site.get("/").is(200).has("h1", "No tables yet").get("/runs").is(200).has("main h2", "No runs yet").get("/explorer").is(200)
	site.get("/tables/t").is(404).get("/nowhere").is(404).has("h1", "Not found")
	site.as(visitor).get("/").has("h1", "Log in")

	db.LoadCSV(keyed("t", "id"), "id\n1\n")
	site.get("/tables/t").lists("1").has("#add, .editable, #map")
}

func TestVisitorsAreSentToLogInAndBack(t *testing.T) {
	site := serve(t, offers(t), offersYAML).as(visitor)
	for _, address := range []string{"/tables/offers?q=a+b", "/tables/unknown", "/tables/offers/download", "/runs", "/runs/1"} {
		sent := site.get(address).has("h1", "Log in").send(".login", "name", "desk", "password", "right").is(303)
		equal(t, sent.Header().Get("Location"), address)
	}
	site.with("Accept", "application/json").get("/tables/offers/places").is(403)
	site.get("/").has(".top nav a", "Tables", "GraphQL").has(".runs")
}

func TestAFailedLoginKeepsTheNameAlone(t *testing.T) {
	form := serve(t, offers(t), "").as(visitor).get("/login")
	failed := form.send(".login", "name", "desk", "password", "guess").is(403).has("main .notice", "The name or the password is wrong.")
	equal(t, failed.attribute("#name", "value"), "desk")
	equal(t, strings.Contains(failed.Body.String(), "guess"), false)
	form.send(".login", "name", "eager", "password", "right").is(429)
}

func TestNextStaysOnTheSite(t *testing.T) {
	site := serve(t, offers(t), "").as(visitor)
	for _, next := range []string{"", "https://site.example", "//site.example", `/\site.example`, "/\t/site.example", `/a/../\site.example`, "javascript:x"} {
		equal(t, site.post("/login", "password", "right", "next", next).Header().Get("Location"), "/")
		equal(t, site.post("/preferences", "next", next).Header().Get("Location"), "/")
		equal(t, site.as(viewer).ask(http.MethodGet, "/login?"+params("next", next), nil).Header().Get("Location"), "/")
	}
}

func TestLanguageAndTheme(t *testing.T) {
	site := serve(t, offers(t), "")
	for header, want := range map[string]string{"": "en", "de-CH": "de", "fr, en;q=0.5, de;q=0.8": "de", "fr": "en", "en, de": "en", ";;": "en"} {
		equal(t, site.with("Accept-Language", header).get("/").attribute("html", "lang"), want)
	}
	chosen := site.get("/runs").send("#settings", "language", "de", "theme", "dark").is(303)
	var cookies []string
	for _, cookie := range chosen.Header().Values("Set-Cookie") {
		cookies = append(cookies, strings.Split(cookie, ";")[0])
	}
	page := site.with("Accept-Language", "en").with("Cookie", strings.Join(cookies, "; ")).get(chosen.Header().Get("Location")).has("h1", "Läufe")
	equal(t, page.attribute("html", "data-theme"), "dark")
}

func TestAllThatAPageLoadsIsEmbedded(t *testing.T) {
	page := serve(t, offers(t), "").get("/tables/offers")
	for _, element := range page.all("script, link, img") {
		address := attribute(element, "src") + attribute(element, "href")
		equal(t, strings.HasPrefix(address, "/static/"), true)
		equal(t, strings.Contains(page.get(address).is(200).Header().Get("Cache-Control"), "immutable"), true)
	}
	equal(t, page.get("/static/older/site.js").is(200).Header().Get("Cache-Control"), "")
	page.get("/static/older/lib/").is(404).get("/static/older/..%2Ftemplates%2Fframe.html").is(404)
}
