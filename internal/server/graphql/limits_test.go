package graphql

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
)

// numbered joins so many texts, in which # is the number of each and + the next.
func numbered(n int, text string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "+", fmt.Sprint(i+1)).Replace(text))
	}
	return b.String()
}

func nested(n int, open, inner, end string) string {
	return strings.Repeat(open, n) + inner + strings.Repeat(end, n)
}

func containsAll(text string, parts ...string) bool {
	for _, part := range parts {
		if !strings.Contains(text, part) {
			return false
		}
	}
	return true
}

func TestLimitsOfARequest(t *testing.T) {
	c := offers(t, storetest.SQLite(t))
	c.refuses(
		"{ towns { "+nested(6, "offers { town { ", "id", "} }")+" } }", "deeper than the limit of 12",
		`{ __type(name: "towns") { `+nested(30, "ofType { ", "name", "}")+" } }", "deeper than the limit of 30",
		"{ __schema { types { "+nested(3, "fields { type { ", "name", "} }")+" } } }", "introspection depth",
		nested(5000, "{ a ", "", "}"), "nesting depth",
		"{ "+numbered(maxQueries+1, "a#: towns { id } ")+"}", "more tables and links",
		"{ towns { "+numbered(maxFields, "a#: id ")+"} }", "more fields",
		"{ towns { ...f0 } } "+numbered(60, "fragment f# on towns { ...f+ ...f+ } ")+"fragment f60 on towns { id }", "fragments spread",
		"{ towns { "+strings.Repeat("id ", maxTokens)+"} }", "more tokens",
		"{ "+strings.Repeat("x", maxNameBytes+1)+" }", "name is longer",
		"query("+numbered(maxVariables+1, "$v#: Int ")+") { __typename }", "more variables",
		"{ __typename } | {\"v\": ["+strings.Repeat("1,", maxTokens)+"1]}", "more values",
		"{ towns(limit: 1000) { offers(limit: 1000) { town { offers(limit: 1000) { id } } } } }", "cost",
		"query($s: String!) { towns(where: {name: {_in: ["+strings.Repeat("$s ", 50)+`]}}) { id } } | {"s": "`+strings.Repeat("x", 100_000)+`"}`, "arguments are larger",
	)
	c.fails("{ towns(where: "+nested(900, "{_not: ", "{}", "}")+") { id } }", "null", invalid)
	if r := c.ask("{ " + numbered(5000, "x# ") + "}"); len(r.Errors) != maxMistakes {
		t.Errorf("%d errors", len(r.Errors))
	}
}

func TestQueriesAtTheLimitsRun(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, db *storetest.Warehouse) {
		c := offers(t, db)
		for _, query := range []string{
			"{ towns { " + nested(5, "offers { town { ", "id", "} }") + " } }",
			"{ towns(limit: 10000) { offers { town { offers { id } } } } }",
			"{ " + numbered(maxQueries, "a#: towns_by_pk(id: 1) { id } ") + "}",
			"{ towns { " + strings.Repeat("id ", 40_000) + "} }",
			"{ towns(where: {id: {_in: [" + numbered(store.MaxFilterValues, "# ") + "]}}) { id } }",
			"{ towns(where: {_or: [" + numbered(store.MaxFilterTerms-1, "{id: {_eq: #}} ") + "]}) { id } }",
			"{ towns(where: " + nested(store.MaxFilterDepth, "{_not: ", "{}", "}") + ") { id } }",
		} {
			if r := c.ask(query); r.Errors != nil || !strings.Contains(r.text, `"id":1`) {
				t.Errorf("%.100s: %.300s\n%s", query, r.text, c.log)
			}
		}
	})
}

func TestLimitsOfAnAnswer(t *testing.T) {
	db := storetest.SQLite(t)
	load(db, "a", "id", "id,kind\n"+numbered(600, "#,x\n"))
	load(db, "long", "id", "id,text\n1,"+strings.Repeat("x", 500_000)+"\n")
	c := serve(t, db, "serve: {tables: {a: {links: [{name: like, column: kind, to: a, to_column: kind}]}}}")
	if r := c.ask(`{ a { like { id } } }`); strings.Count(r.text, `"id"`) != defaultLimit*defaultLimit {
		t.Errorf("by default: %.300s", r.text)
	}
	c.gives(`{ a_aggregate { aggregate { count } } }`, `{"a_aggregate":{"aggregate":{"count":600}}}`)
	c.fails(`{ a(limit: 600) { like(limit: 600) { id } } }`, "null", pastLimit)
	c.fails(`{ a_by_pk(id: 1) { like { like { like { id } } } } }`, `{"a_by_pk":null}`, pastLimit)
	c.fails("{ long { "+numbered(200, "a#: text ")+"} }", "null", pastLimit)

	ctx, cancel := context.WithTimeout(c.ctx, 0)
	defer cancel()
	c.ctx = ctx
	if r := c.ask(`{ a { id } }`); len(r.Errors) != 1 || r.Errors[0].Message != errTooSlow.Message || c.log.Len() > 0 {
		t.Errorf("out of time: %s\n%s", r.text, c.log)
	}
}

func TestTheCacheKeepsWhatIsUsedAndNoMore(t *testing.T) {
	c := cache[int, *document]{capacity: 10}
	for i := range 100 {
		c.put(i, &document{bytes: 2})
		if _, found := c.get(0); !found || len(c.young)+len(c.old) > 10 {
			t.Fatalf("after %d: %v, %v", i, c.young, c.old)
		}
	}
}
