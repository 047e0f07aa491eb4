package graphql

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/internal/testserver"
)

// validQueries holds texts in turn with their data.
var validQueries = []string{
	`{ __typename t: __typename }`, `{"__typename":"query_root","t":"query_root"}`,
	`{ b: towns_by_pk(id: 2) { name } ...Q } fragment Q on query_root { b: towns_by_pk(id: 2) { id name n: name } }`, `{"b":{"name":"Bern","id":2,"n":"Bern"}}`,
	`{ towns_by_pk(id: 2) { ... { id } ... on towns { ...N __typename } ...N } } fragment N on towns { name }`,
	`{"towns_by_pk":{"id":2,"name":"Bern","__typename":"towns"}}`,
	`{ a: towns(limit: 1, where: {id: {_gt: 1, _lt: 3}}) { id } a: towns(where: {id: {_lt: 3, _gt: 1}}, limit: 1) { name } }`, `{"a":[{"id":2,"name":"Bern"}]}`,
	`{ towns_by_pk(id: 2) { id @skip(if: true) name id } }`, `{"towns_by_pk":{"name":"Bern","id":2}}`,
	`{ towns_by_pk(id: 2) { id @include(if: true) @skip(if: true) } }`, `{"towns_by_pk":{}}`,
	`{ towns @include(if: false) { id } }`, `{}`,
	`query($on: Boolean!) { towns_by_pk(id: 2) { ...N @include(if: $on) ... @skip(if: $on) { id } } } fragment N on towns { name } | {"on": true}`,
	`{"towns_by_pk":{"name":"Bern"}}`,
	`query($on: Boolean!) { towns_by_pk(id: 2) { ...N @include(if: $on) ... @skip(if: $on) { id } } } fragment N on towns { name } | {"on": false}`,
	`{"towns_by_pk":{"id":2}}`,
	`query($id: bigint = 2) { towns_by_pk(id: $id) { id } }`, `{"towns_by_pk":{"id":2}}`,
	`query($id: bigint = 2) { towns_by_pk(id: $id) { id } } | {"id": 3.0, "unused": 1}`, `{"towns_by_pk":{"id":3}}`,
	`query($n: String, $l: Int) { towns(where: {name: {_eq: $n}, id: {_gt: 2}}, limit: $l) { id } }`, `{"towns":[{"id":3}]}`,
	`query($w: towns_bool_exp!, $d: order_by) { towns(where: {_and: [$w]}, order_by: {id: $d}) { id } } | {"w": {"id": {"_in": [1, 2]}}, "d": "desc"}`,
	`{"towns":[{"id":2},{"id":1}]}`,
	"# a comment\n{ towns(where: {name: {_in: [\"\"\"Bern\"\"\", \"Z\\u00fcrich\"]}}) { id } }", `{"towns":[{"id":1},{"id":2}]}`,
	`{ __type(name: "place_input") { kind fields { name } inputFields { name type { kind name ofType { name } } } } }`,
	`{"__type":{"kind":"INPUT_OBJECT","fields":null,"inputFields":[{"name":"latitude","type":{"kind":"NON_NULL","name":null,"ofType":{"name":"float8"}}},` +
		`{"name":"longitude","type":{"kind":"NON_NULL","name":null,"ofType":{"name":"float8"}}}]}}`,
}

// invalidQueries holds texts in turn with a part of their error.
var invalidQueries = []string{
	`{ town { id } }`, `Did you mean "towns"`,
	`{ towns }`, "must have a selection",
	`{ towns { id { a } } }`, `on type "bigint"`,
	`{ towns(first: 1) { id } }`, "Unknown argument",
	`{ towns(limit: 1, limit: 1) { id } }`, "only one argument",
	`{ towns_by_pk { id } }`, "required",
	`{ towns_by_pk(id: null) { id } }`, "found null",
	`{ towns(limit: "1") { id } }`, "Int cannot represent",
	`{ towns(limit: {}) { id } }`, "Int cannot represent",
	`{ towns(limit: 2147483648) { id } }`, "Int cannot represent",
	`{ towns(where: 1) { id } }`, "Expected value of type",
	`{ towns(where: [{}]) { id } }`, "Expected value of type",
	`{ towns(where: {nmae: {}}) { id } }`, `did you mean "name"`,
	`{ towns(where: {id: {}, id: {}}) { id } }`, "only one input field",
	`{ towns(where: {id: {_in: [null]}}) { id } }`, "found null",
	`{ towns(order_by: {id: "asc"}) { id } }`, "no quotes",
	`{ towns(order_by: {id: up}) { id } }`, "does not exist",
	`{ towns(near: {latitude: 1}) { id } }`, "longitude",
	`{ towns { a: id a: name } }`, "conflict",
	`{ towns { a: id @skip(if: true) ...N } } fragment N on towns { a: name }`, "conflict",
	`{ towns { offers(limit: 1) { id } } towns { offers(limit: 2) { id } } }`, "conflict",
	`{ towns { ...N } }`, "Unknown fragment",
	`{ towns { ...N } } fragment N on offers { id }`, "cannot be spread",
	`{ towns { ...N } } fragment N on towns { offers { town { ...N } } }`, "within itself",
	`{ towns { ...N } } fragment N on towns { id } fragment N on towns { id }`, "only one fragment",
	`{ towns { id } } fragment N on towns { id }`, "never used",
	`{ towns { id @defer } }`, "Unknown directive",
	`{ towns { id @skip } }`, "required",
	`{ towns { id @skip(if: 1) } }`, "Boolean cannot represent",
	`{ towns(limit: $n) { id } }`, "not defined",
	`query($n: Int) { towns { id } }`, "never used",
	`query($n: String) { towns(limit: $n) { id } }`, "used in position",
	`query($n: bigint) { towns_by_pk(id: $n) { id } }`, "used in position",
	`query($n: [bigint]) { towns(where: {id: {_in: $n}}) { id } }`, "used in position",
	`query($n: towns) { towns(where: $n) { id } }`, `"$n" of type "towns"`,
	`query($n: nothing = 1) { towns(limit: $n) { id } }`, "Unknown type",
	`query($n: Int = "x") { towns(limit: $n) { id } }`, "Int cannot represent",
	`{ __typename } query A { __typename }`, "anonymous",
}

func TestTheLanguage(t *testing.T) {
	c := offers(t, storetest.SQLite(t))
	for range 2 { // the second time from the cache
		c.gives(validQueries...)
	}
	c.refuses(invalidQueries...)
	c.refuses(
		`{ towns { id }`, "Syntax error",
		`# nothing`, "no operation",
		`subscription { towns { id } }`, "subscription",
		`query A { __typename } query B { __typename }`, "operationName",
		`query($n: Int!) { towns(limit: $n) { id } }`, "was not provided",
		`query($n: Int!) { towns(limit: $n) { id } } | {"n": null}`, "found null",
		`query($n: Int) { towns(limit: $n) { id } } | {"n": "1"}`, "Int cannot represent",
		`query($n: Int) { towns(limit: $n) { id } } | {"n": 1.5}`, "Int cannot represent",
		`query($n: Int) { towns(offset: $n) { id } } | {"n": 2147483648}`, "must be from 0",
		`query($w: towns_bool_exp) { towns(where: $w) { id } } | {"w": {"id": {"_eq": true}}}`, `"$w" got an invalid value: id: _eq: bigint cannot`,
		`query($on: Boolean = true) { __typename @skip(if: $on) } | {"on": null}`, "must not be null",
	)
	for query, want := range map[string]string{"{\r\n  towns {\r\n    x } }": "[{3 5}]", `{ towns(limit: "1") { id } }`: "[{1 16}]", "{\n  }": "[{2 3}]"} {
		if r := c.ask(query); fmt.Sprint(r.Errors[0].Locations) != want {
			t.Errorf("%q: %s", query, r.text)
		}
	}
}

func TestAnErrorMakesTheNearestNullableFieldNull(t *testing.T) {
	db := storetest.SQLite(t)
	c := offers(t, db)
	other, err := sql.Open("sqlite", db.Address)
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	if _, err := other.Exec(`ALTER TABLE towns RENAME COLUMN name TO secret`); err != nil {
		t.Fatal(err)
	}
	for _, want := range [][3]string{
		{`{ a: towns_by_pk(id: 1) { name } b: offers_by_pk(id: 1) { id } }`, `{"a":null,"b":{"id":1}}`, `["a"]`},
		{`{ offers_by_pk(id: 1) { id } towns { name } }`, `null`, `["towns"]`},
		{`{ towns_aggregate { aggregate { min { name } } } }`, `{"towns_aggregate":{"aggregate":null}}`, `["towns_aggregate","aggregate"]`},
		{`{ offers(order_by: {id: desc}, limit: 2) { t: town { name } id } }`, `{"offers":[{"t":null,"id":4},{"t":null,"id":3}]}`, `["offers",1,"t"]`},
		{`{ offers_by_pk(id: 1) { id town { name } } }`, `{"offers_by_pk":{"id":1,"town":null}}`, `["offers_by_pk","town"]`},
	} {
		c.log.Reset()
		r := c.ask(want[0])
		if string(r.Data) != want[1] || len(r.Errors) != 1 || string(r.Errors[0].Path) != want[2] || len(r.Errors[0].Locations) != 1 {
			t.Fatalf("%s: %s", want[0], r.text)
		}
		if r.Errors[0].Message != internalError().Message || !strings.Contains(c.log.String(), "no such column") {
			t.Errorf("%s: %s, and the log has %s", want[0], r.text, c.log)
		}
	}
	r := c.ask(`{ a: towns_by_pk(id: 1) { id offers(where: {host: {_like: "\\"}}) { id } } b: __typename }`)
	if string(r.Data) != `{"a":null,"b":"query_root"}` || len(r.Errors) != 1 || string(r.Errors[0].Path) != `["a","offers"]` || !strings.Contains(r.text, "backslash") {
		t.Errorf("a list that fails: %s", r.text)
	}
}

func TestOverHTTP(t *testing.T) {
	c := offers(t, storetest.SQLite(t))
	get := func(pairs ...string) string {
		values := url.Values{}
		for pair := range slices.Chunk(pairs, 2) {
			values.Set(pair[0], pair[1])
		}
		return "/?" + values.Encode()
	}
	const both = `query A { __typename } query B($id: Int!) { towns_by_pk(id: $id) { name } }`
	for _, want := range []struct {
		method, target, body string
		headers              []string
		status               int
		text                 string
	}{
		{"GET", get("query", both, "operationName", "B", "variables", `{"id": 2}`), "", nil, 200, "Bern"},
		{"GET", get("query", both, "operationName", "C"), "", nil, 200, "no operation named"},
		{"GET", get("query", "mutation { insert_offers_one(object: {id: 8}) { id } }"), "", nil, 405, "by POST"},
		{"GET", get("query", "{ __typename }", "variables", "{"), "", nil, 400, "invalid JSON"},
		{"GET", get("query", "{ \xff }"), "", nil, 400, "UTF-8"},
		{"GET", "/", "", nil, 400, "no query"},
		{"PUT", "/", `{"query": "{ __typename }"}`, nil, 405, "by POST"},
		{"POST", "/", `{"query": "` + both + `", "operationName": "A", "variables": null, "extensions": {}}`, nil, 200, "query_root"},
		{"POST", "/", `{"query": "{ __typename }"}`, []string{"Content-Type", "Application/JSON; charset=UTF-8"}, 200, "query_root"},
		{"POST", "/", `{ __typename }`, []string{"Content-Type", "application/graphql"}, 200, "query_root"},
		{"POST", "/", `{"query": "{ __typename }"}`, []string{"Content-Type", "text/plain"}, 415, "application/json"},
		{"POST", "/", `{"query": "{ x }"}`, []string{"Accept", "*/*"}, 200, "Cannot query"},
		{"POST", "/", `{"query": "{ x }"}`, []string{"Accept", graphQLJSON + ", application/json;q=0.9"}, 400, "Cannot query"},
		{"POST", "/", `{"query": "{ x }"}`, []string{"Accept", graphQLJSON + ";q=0.5, application/json"}, 200, "Cannot query"},
		{"POST", "/", `{"query": `, nil, 400, "invalid JSON"},
		{"POST", "/", ``, nil, 400, "invalid JSON"},
		{"POST", "/", `[{"query": "{ __typename }"}]`, nil, 400, "one JSON object"},
		{"POST", "/", `{"query": 1}`, nil, 400, "must be a string"},
		{"POST", "/", `{"query": "{ __typename }", "variables": []}`, nil, 400, "must be a JSON object"},
		{"POST", "/", `{"query": "` + strings.Repeat(" ", maxBodyBytes) + `"}`, nil, 413, "1 MiB"},
	} {
		got := c.send(want.method, want.target, want.body, want.headers...)
		if got.Code != want.status || !strings.Contains(got.Body.String(), want.text) || !json.Valid(got.Body.Bytes()) {
			t.Errorf("%s %s %.80s: %d %s", want.method, want.target, want.body, got.Code, got.Body)
		}
	}
	if got := c.send("GET", get("query", "{ __typename }"), "", "Accept", graphQLJSON).Header().Get("Content-Type"); got != graphQLJSON+"; charset=utf-8" {
		t.Errorf("the type is %s", got)
	}
	c.picks(`where: {id: {_eq: 8}}`, "")
}

// judge has graphql-js build and validate the client's schema, and gives what it finds wrong with each query.
func (c *client) judge(queries ...string) []string {
	c.t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.handler.ServeHTTP(w, r.WithContext(store.WithUser(r.Context(), store.UserOf(c.ctx))))
	}))
	defer server.Close()
	input, _ := json.Marshal(map[string]any{"url": server.URL, "queries": queries})
	cmd, stderr := testserver.GraphQLJS(c.t, "testdata/client.js"), &bytes.Buffer{}
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), stderr
	output, err := cmd.Output()
	var verdict struct {
		Schema  string
		Queries []string
	}
	if err != nil || json.Unmarshal(output, &verdict) != nil || verdict.Schema != "" || len(verdict.Queries) != len(queries) {
		c.t.Fatalf("%v: %s%s", err, output, stderr)
	}
	return verdict.Queries
}

func manualsExamples(t testing.TB) (queries []string) {
	page, err := os.ReadFile("../../../docs/graphql.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?s)```graphql\n(.*?)```").FindAllSubmatch(page, -1) {
		queries = append(queries, string(match[1]))
	}
	return queries
}

func queriesOf(pairs []string) (queries []string) {
	for pair := range slices.Chunk(pairs, 2) {
		query, _, _ := strings.Cut(pair[0], " | ")
		queries = append(queries, query)
	}
	return queries
}

func TestGraphQLJSAgrees(t *testing.T) {
	c := offers(t, storetest.SQLite(t))
	valid := append(manualsExamples(t), queriesOf(validQueries)...)
	all := append(valid, queriesOf(invalidQueries)...)
	for i, mistakes := range c.judge(all...) {
		if (mistakes == "") != (i < len(valid)) {
			t.Errorf("%s: graphql-js finds %q", all[i], mistakes)
		}
	}
	c.as(visitor).judge()
	serve(t, storetest.SQLite(t), "").judge(`{ no_queries_available }`)
}

func TestTheManualsExamplesRun(t *testing.T) {
	c, examples := offers(t, storetest.SQLite(t)), manualsExamples(t)
	if len(examples) == 0 {
		t.Fatal("the manual has no examples")
	}
	for _, query := range examples {
		if r := c.ask(query); r.Errors != nil || strings.Contains(r.text, "[]") {
			t.Errorf("%s: %s", query, r.text)
		}
	}
}
