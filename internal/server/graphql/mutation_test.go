package graphql

import (
	"testing"

	"github.com/garner/garner/internal/store/storetest"
)

// fails checks that a text has just one error, and gives its extensions.
func (c *client) fails(text, data, code string) map[string]any {
	c.t.Helper()
	r := c.ask(text)
	if string(r.Data) != data || len(r.Errors) != 1 || r.Errors[0].Extensions["code"] != code {
		c.t.Fatalf("%.300s\n got %.500s\nwant %s and the code %s\n%s", text, r.text, data, code, c.log)
	}
	return r.Errors[0].Extensions
}

func TestMutations(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, db *storetest.Warehouse) {
		c := offers(t, db)
		inserting(c)
		editing(c)
	})
}

func inserting(c *client) {
	c.gives(`mutation($o: offers_insert_input!) { insert_offers_one(object: $o) { id price pets since beds town { name } } }`+
		` | {"o": {"id": 9007199254740993, "price": 1.250, "pets": false, "since": "2024-05-01", "beds": null, "town_id": 2}}`,
		`{"insert_offers_one":{"id":9007199254740993,"price":1.25,"pets":false,"since":"2024-05-01","beds":null,"town":{"name":"Bern"}}}`)

	taken := c.fails(`mutation { a: insert_offers_one(object: {id: 1, host: "x"}) { id } b: insert_offers_one(object: {id: 7}) { id } }`, `{"a":null,"b":{"id":7}}`, formFault)
	if taken["field"] != "id" || taken["kind"] != "taken" {
		c.t.Errorf("a taken key: %v", taken)
	}
	if missing := c.fails(`mutation { insert_offers_one(object: {host: "x"}) { id } }`, `{"insert_offers_one":null}`, formFault); missing["field"] != "id" {
		c.t.Errorf("no key: %v", missing)
	}
	if wrong := c.fails(`mutation { insert_offers_one(object: {id: 8, beds: "many"}) { id } }`, "", invalid); wrong["field"] != "beds" {
		c.t.Errorf("a misfit: %v", wrong)
	}
	c.refuses(`mutation { insert_offers_one(object: {id: 8}) { town { offers(limit: -1) { id } } } }`, "must be from 0")

	c.as(visitor).gives(`mutation { insert_offers_one(object: {id: 6}) { affected_rows } }`, `{"insert_offers_one":{"affected_rows":1}}`)
	c.as(visitor).refuses(`mutation { insert_offers_one(object: {id: 8}) { id } }`, "Cannot query field")
	c.picks(`where: {id: {_gt: 4, _lt: 10}}`, "6 7", `where: {host: {_eq: "x"}}`, "")
}

func editing(c *client) {
	const edit = `mutation { update_offers_by_pk(pk_columns: {id: 1}, `
	c.gives(edit+`_set: {note: "one", called: true}) { note called } }`, `{"update_offers_by_pk":{"note":"one","called":true}}`)
	clash := c.fails(edit+`_set: {note: "two"}, _seen: {note: null}) { note } }`, `{"update_offers_by_pk":null}`, editClashes)
	if clash["field"] != "note" || clash["now"] != "one" || clash["by"] != admin.Name {
		c.t.Errorf("a conflict: %v", clash)
	}
	c.gives(edit+`_set: {note: null}, _seen: {note: "one"}) { note called } }`, `{"update_offers_by_pk":{"note":null,"called":true}}`)
	c.fails(`mutation { update_offers_by_pk(pk_columns: {id: 99}, _set: {note: "x"}) { id } }`, `{"update_offers_by_pk":null}`, "not-found")
	c.refuses(edit+`_set: {host: "x"}) { id } }`, `"host" is not defined`, edit+`_set: {}) { id } }`, "no column")
	c.as(viewer).refuses(edit+`_set: {note: "x"}) { id } }`, "Cannot query field")
}

func TestARowWithNoKeyIsEditedByGarnersOwn(t *testing.T) {
	db := storetest.SQLite(t)
	load(db, "calls", "", "who\nAnna\n")
	c := serve(t, db, "serve: {tables: {calls: {staff: {note: text}}}}")
	data := string(c.ask(`{ calls { _key } }`).Data)
	key := data[len(`{"calls":[{"_key":`) : len(data)-len(`}]}`)]
	c.gives(`mutation { update_calls_by_pk(pk_columns: {_key: `+key+`}, _set: {note: "x"}) { who note } }`, `{"update_calls_by_pk":{"who":"Anna","note":"x"}}`)
}

func TestAFormStartsATable(t *testing.T) {
	c := serve(t, storetest.SQLite(t), `
pipelines:
  pets:
    from: {file: pets.csv}
    steps:
      - map: {id: {from: Nr, type: int}, legs: {from: Legs, type: int}, größe: {from: Size}}
      - check: {rule: legs <= 8, message: too many legs}
    into: {table: pets, key: [id]}
serve: {tables: {pets: {form: {}}}}
`)
	c.gives(`mutation { insert_pets_one(object: {id: 1, legs: 4, groesse_: "S"}) { __typename } }`, `{"insert_pets_one":{"__typename":"submission"}}`)
	c.gives(`mutation { insert_pets_one(object: {id: 3, legs: 2, groesse_: 0.50}) { id } }`, `{"insert_pets_one":{"id":3}}`)
	fault := c.fails(`mutation { insert_pets_one(object: {id: 2, legs: 9}) { id } }`, `{"insert_pets_one":null}`, formFault)
	if fault["field"] != "legs" {
		t.Errorf("a failed check: %v", fault)
	}
	c.gives(`{ pets { id legs groesse_ } }`, `{"pets":[{"id":1,"legs":4,"groesse_":"S"},{"id":3,"legs":2,"groesse_":"0.50"}]}`)
}
