package web_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/garner/garner/internal/server/web"
	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/warehouse"
)

const offersCSV = `ID,Title,City,Beds,Rent,Pets,Free from,Seen at,Lat,Lon
1,Flat by the park,Berlin,2,640.5,true,2024-03-01,2024-03-01 00:00:00,52.52,13.4
2,Room 50% off,Berlin,1,310,false,2024-04-01,2024-03-01 23:59:59.5,52.3,13.1
3,House with garden,Köln,5,1200,true,2024-05-01,2024-03-02 00:00:00,50.94,6.96
4,Studio,München,1,890.25,,,,48.14,11.58
5,=1+1,,3,500,false,2024-03-15,2024-02-29 12:00:00,,
`

const offersYAML = `
pipelines:
  offers:
    from: {file: offers.csv}
    steps: [{check: {rule: beds == nil || beds <= 20, message: too many beds}}]
    into: {table: offers, key: [id]}
serve:
  tables:
    offers:
      links: [{name: town, column: city, to: towns, to_column: name}]
      staff: {note: text, contacted: bool, fee: decimal, due: date}
      form: {public: true, fields: [id, title, beds, rent, pets, free_from]}
    towns: {public: true}
`

var (
	visitor = store.User{}
	viewer  = store.User{Name: "reader", Role: store.Viewer}
	editor  = store.User{Name: "desk", Role: store.Editor}
)

func keyed(table string, key ...string) warehouse.LoadOptions {
	return warehouse.LoadOptions{Table: table, Key: key}
}

func offers(t *testing.T) *storetest.Warehouse {
	db := storetest.SQLite(t)
	loadOffers(db)
	return db
}

func loadOffers(db *storetest.Warehouse) {
	db.LoadCSV(keyed("offers", "id"), offersCSV)
	db.LoadCSV(keyed("towns", "name"), "name,residents\nBerlin,3700000\nKöln,1100000\n")
}

// numbered gives a table of the rows 1 to n, whose places lie on a line.
func numbered(n int) string {
	var csv strings.Builder
	csv.WriteString("id,parity,lat,lon\n")
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&csv, "%d,%s,50,%.2f\n", i, []string{"even", "odd"}[i%2], float64(i)/100)
	}
	return csv.String()
}

// logins lets in anyone whose password is "right".
type logins struct{}

func (logins) Enabled() bool                             { return true }
func (logins) Logout(http.ResponseWriter, *http.Request) {}
func (logins) Login(_ http.ResponseWriter, _ *http.Request, name, password string) error {
	switch {
	case name == "eager":
		return &store.Refusal{Reason: store.TooOften, Message: "too many"}
	case password != "right":
		return &store.Refusal{Reason: store.Forbidden, Message: "wrong"}
	}
	return nil
}

// client asks the site as one user, with no browser.
type client struct {
	t       *testing.T
	handler http.Handler
	log     *bytes.Buffer
	user    store.User
	headers []string
}

func serve(t *testing.T, db *storetest.Warehouse, yaml string) client {
	return serveWith(t, db.Store(yaml), web.Options{Formats: db.Options("").Registry.Formats})
}

func serveWith(t *testing.T, s *store.Store, options web.Options) client {
	log := &bytes.Buffer{}
	options.Logins, options.Log = logins{}, slog.New(slog.NewTextHandler(log, nil))
	return client{t: t, handler: web.New(s, options), log: log, user: editor}
}

func (c client) as(user store.User) client {
	c.user = user
	return c
}

func (c client) with(header, value string) client {
	c.headers = append(slices.Clone(c.headers), header, value)
	return c
}

func (c client) inGerman() client { return c.with("Accept-Language", "de") }

// get follows redirects.
func (c client) get(address string) reply {
	c.t.Helper()
	return c.ask(http.MethodGet, address, nil).followed()
}

func (c client) post(address string, fields ...string) reply {
	c.t.Helper()
	return c.ask(http.MethodPost, address, strings.NewReader(params(fields...)))
}

func params(pairs ...string) string {
	values := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		values.Add(pairs[i], pairs[i+1])
	}
	return values.Encode()
}

func (c client) ask(method, address string, body io.Reader) reply {
	c.t.Helper()
	r := httptest.NewRequestWithContext(store.WithUser(c.t.Context(), c.user), method, address, body)
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(c.headers); i += 2 {
		r.Header.Set(c.headers[i], c.headers[i+1])
	}
	w := httptest.NewRecorder()
	c.handler.ServeHTTP(w, r)
	got := reply{ResponseRecorder: w, client: c, address: address, page: &html.Node{}}
	if strings.HasPrefix(w.Header().Get("Content-Type"), "text/html") {
		var err error
		got.page, err = html.Parse(bytes.NewReader(w.Body.Bytes()))
		must(c.t, err)
		got.has("script:not([src]), style, [style], [onerror], [onclick], [href*=ZgotmplZ], [href^=javascript]")
	}
	return got
}

type reply struct {
	*httptest.ResponseRecorder
	client
	address string
	page    *html.Node
}

func (r reply) followed() reply {
	r.t.Helper()
	if r.Code == http.StatusSeeOther {
		return r.get(r.Header().Get("Location"))
	}
	return r
}

func (r reply) is(status int) reply {
	r.t.Helper()
	if r.Code != status {
		r.t.Fatalf("%s: got the status %d, want %d\n%s\n%s", r.address, r.Code, status, r.texts(".blank, .bad, .fault"), r.log)
	}
	return r
}

func (r reply) all(selector string) []*html.Node {
	return cascadia.MustCompile(selector).MatchAll(r.page)
}

func (r reply) texts(selector string) (texts []string) {
	for _, element := range r.all(selector) {
		var text strings.Builder
		for n := range element.Descendants() {
			if n.Type == html.TextNode {
				text.WriteString(n.Data)
			}
		}
		texts = append(texts, strings.Join(strings.Fields(text.String()), " "))
	}
	return texts
}

// has checks the texts of all elements that match.
func (r reply) has(selector string, want ...string) reply {
	r.t.Helper()
	if got := r.texts(selector); !slices.Equal(got, want) {
		r.t.Errorf("%s: %s is %q, want %q", r.address, selector, got, want)
	}
	return r
}

// lists checks the keys of the rows, given with spaces between them.
func (r reply) lists(keys string) reply {
	r.t.Helper()
	return r.is(http.StatusOK).has("#rows td.key", strings.Fields(keys)...)
}

func (r reply) attribute(selector, name string) string {
	r.t.Helper()
	found := r.all(selector)
	if len(found) == 0 {
		r.t.Fatalf("%s has no %s", r.address, selector)
	}
	return attribute(found[0], name)
}

func attribute(n *html.Node, name string) string {
	if at := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); at >= 0 {
		return n.Attr[at].Val
	}
	return ""
}

func (r reply) follow(selector string) reply {
	r.t.Helper()
	return r.get(r.attribute(selector, "href"))
}

// send sends a form with its hidden fields, and those given.
func (r reply) send(form string, fields ...string) reply {
	r.t.Helper()
	for _, hidden := range r.all(form + " [type=hidden]") {
		fields = append(fields, attribute(hidden, "name"), attribute(hidden, "value"))
	}
	if cmp.Or(r.attribute(form, "method"), "get") == "get" {
		return r.get(r.attribute(form, "action") + "?" + params(fields...))
	}
	return r.post(r.attribute(form, "action"), fields...)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}
