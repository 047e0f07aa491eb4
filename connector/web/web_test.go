package web_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/garner/garner/connector/web"
	"github.com/garner/garner/record"
)

// pages holds markup by path and query. "-> x" redirects, and "type|x" has a Content-Type.
type pages map[string]string

func (p pages) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	page, ok := p[r.RequestURI]
	if to, moved := strings.CutPrefix(page, "-> "); moved {
		http.Redirect(w, r, to, http.StatusFound)
		return
	}
	if !ok || page == "500" {
		w.WriteHeader(map[bool]int{false: 404, true: 500}[ok])
		return
	}
	kind, body, typed := strings.Cut(page, "|")
	if !typed {
		kind, body = "text/html", page
	}
	w.Header().Set("Content-Type", kind)
	fmt.Fprint(w, body)
}

func read(ctx context.Context, config web.Config) (string, error) {
	site, err := web.New(config)
	if err != nil {
		return "", err
	}
	reader, err := site.Source(web.Options{}).Open(ctx)
	if err != nil {
		return "", err
	}
	var rows []string
	err = record.EachRow(reader, func(row []record.Value) error {
		rows = append(rows, fmt.Sprint(row))
		return nil
	})
	if err != nil {
		return "", err
	}
	return strings.Join(append(rows, reader.(record.Describer).Notes()...), " "), nil
}

func TestCrawls(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another origin was asked for %s", r.URL) }))
	defer other.Close()
	list := func(change func(*web.Config)) web.Config {
		config := web.Config{Follow: []string{"a"}, Each: "p", Fields: []web.Field{{Name: "n", Select: "."}}}
		if change != nil {
			change(&config)
		}
		return config
	}
	detail := func(c *web.Config) {
		c.Follow, c.Detail = nil, &web.Detail{Link: "a", Fields: []web.Field{{Name: "h", Select: "h1"}}}
	}
	chain := pages{"/": "<a href=2></a><p>1", "/2": "<a href=3></a><p>2", "/3": "<p>3"}
	for name, c := range map[string]struct {
		config      web.Config
		site        pages
		want, fault string
	}{
		"each URL once": {config: list(nil), want: "[1] [2] [3]", site: pages{
			"/":    `<a href="a#x"></a><a href="./%61"></a><a href=old></a><a href="#top"></a><a href="mailto:x@example.org"></a><a href=d/b></a><p>1`,
			"/a":   "<a href=/></a><p>2",
			"/old": "-> /a", "/d/b": "<a href=../a></a><p>3",
		}},
		"base": {
			config: list(func(c *web.Config) { c.Fields[0].Select, c.PageURL = "img@src", "page" }),
			site:   pages{"/": "<base href=/d/><a href=2></a><p><img src=x>", "/d/2": "<p><img src=/y>"}, want: "[@/d/x @/] [@/y @/d/2]",
		},
		"charsets": {config: list(nil), want: "[ä] [ж]", site: pages{
			"/": "text/html; charset=latin1|<meta charset=utf-8><a href=2></a><p>\xe4", "/2": "<meta charset=windows-1251><p>\xe6",
		}},
		"undeclared charset": {config: list(nil), site: pages{"/": "<p>\xe4"}, fault: "not valid UTF-8"},
		"skips": {config: list(nil), site: pages{
			"/robots.txt": "User-agent: *\nDisallow: /private", "/private": "<p>no", "/door": "-> /private/2", "/private/2": "<p>no",
			"/": "<a href=private></a><a href=door></a><a href=f></a><a href=" + other.URL + "></a><p>1", "/f": "application/pdf|<p>no",
		}, want: "[1] links skipped that are on another origin: 1 links skipped that are forbidden by robots.txt: 2 links skipped that are not HTML: 1"},
		"start forbidden": {config: list(nil), site: pages{"/robots.txt": "User-agent: garner\nDisallow: /"}, fault: "forbidden by robots.txt"},
		"robots fails":    {config: list(nil), site: pages{"/robots.txt": "500", "/": "<p>1"}, fault: "robots.txt"},
		"redirect away":   {config: list(nil), site: pages{"/": "<a href=2></a><p>1", "/2": "-> " + other.URL}, fault: "another origin"},
		"redirect loop":   {config: list(nil), site: pages{"/": "-> /2", "/2": "-> /"}, fault: "redirected more than"},
		"page fails":      {config: list(nil), site: pages{"/": "<a href=2></a><p>1"}, fault: "404"},
		"empty page":      {config: list(nil), site: pages{"/": "<a href=2></a><p>1", "/2": ""}, fault: "not with a whole page"},
		"dead end":        {config: list(nil), site: pages{"/": "<a href=2></a><p>1", "/2": "<h1>Busy"}, want: "[1] pages with no record and no link to follow: 1, such as @/2"},
		"wrapped link": {
			config: list(func(c *web.Config) { c.Follow[0] = ".next" }), want: "[1] [2]",
			site: pages{"/": "<a href=no></a><li class=next><a href=2></a></li><p>1", "/2": "<li class=next></li><p>2"},
		},
		"at the limits":   {config: list(func(c *web.Config) { c.MaxPages, c.MaxDepth = 3, 2 }), site: chain, want: "[1] [2] [3]"},
		"max pages":       {config: list(func(c *web.Config) { c.MaxPages = 2 }), site: chain, fault: "max_pages"},
		"max depth":       {config: list(func(c *web.Config) { c.MaxDepth = 1 }), site: chain, fault: "max_depth"},
		"each unmatched":  {config: list(func(c *web.Config) { c.Each = ".x" }), site: chain, fault: "matches nothing"},
		"field unmatched": {config: list(func(c *web.Config) { c.Fields[0].Select = "b" }), site: chain, fault: "matches nothing"},
		"optional":        {config: list(func(c *web.Config) { c.Fields[0] = web.Field{Name: "n", Select: "b", Optional: true} }), site: chain, want: "[] [] []"},
		"one page":        {config: list(nil), site: pages{"/": "<p>1"}, want: "[1] no further pages: follow (a) matches no link"},
		"bad selector":    {config: list(func(c *web.Config) { c.Follow[0] = "a[" }), fault: "not a CSS selector"},
		"details": {config: list(detail), want: "[1 X] [2 ] [3 Y] [4 X]", site: pages{
			"/": "<p><a href=x>1</a><p>2<p><a href=y>3</a><p><a href=x#more>4</a>", "/x": "<h1>X", "/y": "<h1>Y",
		}},
		"detail fails": {config: list(detail), site: pages{"/": "<p><a href=x>1</a>"}, fault: "detail page of record 1"},
		"tables": {config: web.Config{Follow: []string{"a"}, Table: ".t"}, want: "[1 2] [1 3] [4 5]", site: pages{
			"/":  "<a href=2></a><table><td>no</table><table class=t><tr><th>a<th>b<tr><td rowspan=2>1<td>2<tr><td>3</table>",
			"/2": "<table class=t><tr><th>a<th>b<tr><td>4<td>5</table>",
		}},
		"main table": {site: pages{"/": "<table><tr><th>a<tr><td>1</table>"}, want: "[1]"},
		"no table":   {site: chain, fault: "no page has a table"},
	} {
		t.Run(name, func(t *testing.T) {
			var asked sync.Map
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if _, again := asked.LoadOrStore(r.URL.Path, true); again || strings.HasPrefix(r.URL.Path, "/private") {
					t.Errorf("asked for %s", r.URL)
				}
				c.site.ServeHTTP(w, r)
			}))
			defer server.Close()
			c.config.URLs, c.config.Retries = []string{server.URL + "/"}, new(0)
			got, err := read(t.Context(), c.config)
			got = strings.ReplaceAll(got, server.URL, "@")
			if got != c.want || (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
				t.Fatalf("got %q, %v; want %q, %q", got, err, c.want, c.fault)
			}
		})
	}
}

func TestPagesAreFetchedAtOnceAndGivenInOrder(t *testing.T) {
	const count = 8
	site, answered := pages{}, make([]chan struct{}, count+1)
	for i := range answered {
		answered[i] = make(chan struct{})
	}
	for i := range count {
		site["/"] += fmt.Sprintf("<a href=%d></a>", i)
		site[fmt.Sprint("/", i)] = fmt.Sprint("<p>", i)
	}
	close(answered[count])
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if len(r.URL.Path) == 2 { // each page waits for the one after it
			i := int(r.URL.Path[1] - '0')
			<-answered[i+1]
			defer close(answered[i])
		}
		site.ServeHTTP(w, r)
	}))
	defer server.Close()
	got, err := read(t.Context(), web.Config{URLs: []string{server.URL}, Follow: []string{"a"}, Each: "p", Fields: []web.Field{{Name: "n", Select: "."}}})
	if got != "[0] [1] [2] [3] [4] [5] [6] [7]" {
		t.Fatal(got, err)
	}
}

func Example() {
	server := httptest.NewServer(pages{
		"/":  `<div class="flat" data-id="7"><h2>Two rooms</h2></div> <a class="next" href="/2">more</a>`,
		"/2": `<div class="flat" data-id="8"><h2>Loft</h2></div>`,
	})
	defer server.Close()

	site, _ := web.New(web.Config{
		URLs: []string{server.URL}, Follow: []string{"a.next"}, Each: ".flat",
		Fields: []web.Field{{Name: "id", Select: "@data-id"}, {Name: "title", Select: "h2"}},
	})
	reader, _ := site.Source(web.Options{}).Open(context.Background())
	_ = record.EachRow(reader, func(row []record.Value) error {
		fmt.Println(row)
		return nil
	})
	// Output:
	// [7 Two rooms]
	// [8 Loft]
}
