package graphql

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/warehouse"
)

var (
	admin   = store.User{Name: "ada", Role: store.Admin}
	viewer  = store.User{Name: "vic", Role: store.Viewer}
	visitor = store.User{Client: "192.0.2.1"}
)

const offersYAML = `
serve:
  tables:
    towns: {public: true}
    offers:
      links: [{name: town, column: town_id, to: towns, to_column: id}]
      staff: {note: text, called: bool}
      form: {public: true}
`

func load(db *storetest.Warehouse, table, key, csv string) {
	db.LoadCSV(warehouse.LoadOptions{Table: table, Key: strings.Fields(key), Snapshot: key != ""}, csv)
}

// offers serves towns, which runs 1 and 3 load, and offers, which runs 2 and 4 load.
func offers(t testing.TB, db *storetest.Warehouse) *client {
	const towns = "id,name,latitude,longitude\n1,Zürich,47.37,8.54\n2,Bern,46.95,7.45\n3,Atlantis,,\n"
	const offers = "id,town_id,host,beds,price,pets,since\n" +
		"2,1,Bo Kim,4,20,false,2024-01-15\n3,2,Émile Roth,2,,true,\n4,,50%_off,,0.1,,2023-12-31\n"
	load(db, "towns", "id", strings.Replace(towns, "Zürich", "Turicum", 1))
	load(db, "offers", "id", offers+"1,1,Anna Müller,1,10.5,true,2024-03-01\n5,2,Gone,1,1,false,2020-01-01\n")
	load(db, "towns", "id", towns)
	load(db, "offers", "id", offers+"1,1,Anna Müller,3,10.5,true,2024-03-01\n")
	return serve(t, db, offersYAML)
}

// client calls a handler as a user.
type client struct {
	t       testing.TB
	handler http.Handler
	ctx     context.Context
	log     *bytes.Buffer
}

func serve(t testing.TB, db *storetest.Warehouse, yaml string) *client {
	log := &bytes.Buffer{}
	return (&client{t: t, handler: New(db.Store(yaml), slog.New(slog.NewTextHandler(log, nil))), log: log}).as(admin)
}

func (c client) as(user store.User) *client {
	c.ctx = store.WithUser(c.t.Context(), user)
	return &c
}

func (c *client) send(method, target, body string, headers ...string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequestWithContext(c.ctx, method, target, strings.NewReader(body)), httptest.NewRecorder()
	r.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	c.handler.ServeHTTP(w, r)
	return w
}

// response keeps data as it was written, so that digits and order can be checked.
type response struct {
	Data   json.RawMessage
	Errors []struct {
		Message    string
		Path       json.RawMessage
		Locations  []struct{ Line, Column int }
		Extensions map[string]any
	}
	text string
}

// ask posts a text: a query, and after " | " its variables, if it has any.
func (c *client) ask(text string) response {
	c.t.Helper()
	query, variables, found := strings.Cut(text, " | ")
	if !found {
		variables = "null"
	}
	quoted, _ := json.Marshal(query)
	r := response{text: c.send("POST", "/", `{"query": `+string(quoted)+`, "variables": `+variables+`}`).Body.String()}
	if err := json.Unmarshal([]byte(r.text), &r); err != nil {
		c.t.Fatalf("%.200s: %v in %.500s", text, err, r.text)
	}
	return r
}

// gives checks the data of texts, which come in turn with what they must give.
func (c *client) gives(pairs ...string) {
	c.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if r := c.ask(pairs[i]); string(r.Data) != pairs[i+1] || r.Errors != nil {
			c.t.Errorf("%.300s\n got %.900s\nwant {\"data\":%s}\n%s", pairs[i], r.text, pairs[i+1], c.log)
		}
	}
}

// refuses checks that texts are not run. They come in turn with a part of their first error's message.
func (c *client) refuses(pairs ...string) {
	c.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if r := c.ask(pairs[i]); r.Data != nil || len(r.Errors) == 0 || !strings.Contains(r.Errors[0].Message, pairs[i+1]) {
			c.t.Errorf("%.300s\n got %.500s\nwant an error with %q", pairs[i], r.text, pairs[i+1])
		}
	}
}

// picks checks the ids of offers. Arguments come in turn with ids.
func (c *client) picks(pairs ...string) {
	c.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		var rows []string
		for id := range strings.FieldsSeq(pairs[i+1]) {
			rows = append(rows, `{"id":`+id+`}`)
		}
		c.gives("{ offers("+pairs[i]+") { id } }", `{"offers":[`+strings.Join(rows, ",")+`]}`)
	}
}
