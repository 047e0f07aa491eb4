package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// changingSite serves replies by path and query, which a test may replace between runs.
func changingSite(t *testing.T) (url string, set func(map[string]string)) {
	var replies atomic.Pointer[map[string]string]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if reply, ok := (*replies.Load())[r.RequestURI]; ok {
			fmt.Fprint(w, reply)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, func(now map[string]string) { replies.Store(&now) }
}

func TestRESTPipelines(t *testing.T) {
	u := newUser(t)
	url, set := changingSite(t)
	config := u.file("garner.yaml", strings.ReplaceAll(`
pipelines:
  issues:
    from:
      rest:
        url: URL/issues?key=hush
        records: $.data[*]
        page: {by: cursor, path: $.next, param: after}
        since: {field: v, param: from}
        max_size: 1MB
    into: {table: issues, key: [id]}
  comments:
    from:
      rest: {url: "URL/issues/{id}", for_each: issues, keep: {issue: id}, body: {day: 2024-01-01}, skip_status: 404}
    into: {table: comments, key: [issue, n]}
`, "URL", url))
	set(map[string]string{
		"/issues?key=hush":         `{"data": [{"id": 1, "v": 9}, {"id": 2, "v": 9}], "next": "b"}`,
		"/issues?key=hush&after=b": `{"data": [{"id": 1, "v": 9}, {"id": 2, "v": 10}]}`,
		"/issues/2":                `[{"n": 1}]`,
	})
	u.ok("run", "-c", config)
	equal(t, u.query("select id, v from issues order by id"), "1,9\n2,10")
	equal(t, u.query("select issue, n from comments"), "2,1")

	second := map[string]string{"/issues?key=hush&from=10": `{"data": [{"id": 3, "v": 11}], "next": "b"}`}
	set(second)
	u.fails(1, "page 2", "run", "issues", "-c", config)
	equal(t, u.query("select count(*) from issues"), "2")

	second["/issues?key=hush&from=10&after=b"] = `{"data": []}`
	set(second)
	u.ok("run", "issues", "-c", config)
	set(map[string]string{"/issues?key=hush&from=11": `{"data": null}`})
	u.ok("run", "issues", "-c", config)
	equal(t, u.query("select count(*) from issues"), "3")
	equal(t, strings.Contains(u.ok("runs", "--format", "json"), "hush"), false)

	set(map[string]string{"/issues?key=hush&from=11": `{"data": [{"id": 4, "v": 12}, {"id": 4, "v": 13}]}`})
	u.fails(1, "also on record 1", "run", "issues", "-c", config)
}

func TestWebPipeline(t *testing.T) {
	u := newUser(t)
	url, set := changingSite(t)
	yaml := `
pipelines:
  flats:
    from:
      web: {url: "` + url + `", follow: a.next, each: .flat, fields: {id: "@data-id", title: h2, url: a@href}}
    into: {table: flats, key: [id], snapshot: true}
`
	config := u.file("garner.yaml", yaml)
	const first = `<div class=flat data-id=1><h2>Two  rooms</h2><a href=f/1></a></div>`
	set(map[string]string{"/": first + `<a class=next href=2></a>`, "/2": `<div class=flat data-id=2></div>`})
	u.ok("run", "-c", config)
	both := "1,Two rooms," + url + "/f/1\n2,,"
	equal(t, u.query("select id, title, url from flats order by id"), both)

	set(map[string]string{"/": first + `<a class=next href=2></a>`})
	u.fails(1, "404", "run", "-c", config)
	equal(t, u.query("select id, title, url from flats order by id"), both)

	set(map[string]string{"/": first + `<a class=next href=2></a>`, "/2": `<h1>Please log in</h1>`})
	u.fails(1, "no record and no link", "run", "-c", config)

	for _, pages := range []map[string]string{
		{"/": first + `<a class=next href=//elsewhere.example/2></a>`},
		{"/": first + `<a class=next href=2></a>`, "/robots.txt": "User-agent: *\nDisallow: /2"},
		{"/": first + `<a class=next href=2></a>`, "/2": "%PDF-1.7"},
	} {
		set(pages)
		u.fails(1, "the crawl ended at a link", "run", "-c", config)
	}

	set(map[string]string{"/": first})
	u.fails(1, "matches no link", "run", "-c", config)
	equal(t, u.query("select id, title, url from flats order by id"), both)
	u.ok("run", "-c", u.file("sure.yaml", strings.Replace(yaml, "snapshot: true", "snapshot: true, max_delete: 1", 1)))
	u.ok("run", "-c", config)
	equal(t, u.query("select id from flats"), "1")

	u.fails(2, "not a CSS selector", "check", "-c", u.file("bad.yaml", strings.Replace(yaml, "h2", "h2 >", 1)))
}

func TestAnAPISnapshotDeletesNothingThatMayBeOnAnotherPage(t *testing.T) {
	u := newUser(t)
	url, set := changingSite(t)
	config := u.file("garner.yaml", "pipelines:\n  t: {from: {rest: {url: '"+url+"', format: json, records: data}}, into: {key: id, snapshot: true}}")
	set(map[string]string{"/": `{"data": [{"id": 1}, {"id": 2}], "has_more": false}`})
	u.ok("run", "-c", config)
	set(map[string]string{"/": `{"data": [{"id": 3}, {"id": 1}], "has_more": true}`})
	u.fails(1, "may not be whole", "run", "-c", config)
	set(map[string]string{"/": `{"data": [{"id": 3}, {"id": 1}], "has_more": false}`})
	u.ok("run", "-c", config)
	equal(t, u.query("select id from t order by id"), "1\n3")
}

func TestHTMLExportLoadsBackUnchanged(t *testing.T) {
	u := newUser(t)
	u.load(u.file("t.json", `[{"id": 1, "s": " <b>\n", "l": ["a  b"], "n": 2.5}, {"id": 2, "s": "", "on": true}, {"id": 3, "s": "007"}]`), "--key", "id")
	u.ok("export", "t", "-o", u.path("t.html"))
	equal(t, u.load(u.path("t.html")), counts{Unchanged: 3})
}
