package graphql

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

func TestQueries(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, db *storetest.Warehouse) {
		c := offers(t, db)
		for _, check := range []func(*client){filters, orderAndPages, searchAndDistance, links, figures, thePast} {
			check(c)
		}
	})
}

func filters(c *client) {
	c.picks(
		`where: {}`, "1 2 3 4",
		`where: null`, "1 2 3 4",
		`where: {beds: {_eq: 3}}`, "1",
		`where: {beds: {_neq: 3}}`, "2 3",
		`where: {beds: {_gt: 2, _lte: 4}}`, "1 2",
		`where: {price: {_gte: 10.50, _lt: 2e1}}`, "1",
		`where: {price: {_eq: "0.1"}}`, "4",
		`where: {since: {_lt: "2024-02-01"}}`, "2 4",
		`where: {pets: {_eq: false}}`, "2",
		`where: {id: {_in: [4, 1, 77]}}`, "1 4",
		`where: {id: {_in: 2}}`, "2",
		`where: {id: {_in: []}}`, "",
		`where: {beds: {_nin: [3]}}`, "2 3",
		`where: {beds: {_nin: []}}`, "1 2 3 4",
		`where: {beds: {_is_null: true}}`, "4",
		`where: {beds: {_is_null: false}}`, "1 2 3",
		`where: {host: {_like: "%Ro_h"}}`, "3",
		`where: {host: {_like: "%roth"}}`, "",
		`where: {host: {_like: "%\\%\\_%"}}`, "4",
		`where: {host: {_nlike: "%o%"}}`, "1",
		`where: {host: {_ilike: "émile%"}}`, "3",
		`where: {host: {_nilike: "%MÜLLER"}}`, "2 3 4",
		`where: {host: {_eq: "' OR 1=1 --"}}`, "",
		`where: {_or: [{beds: {_eq: 4}}, {_and: [{pets: {_eq: true}}, {_not: {id: {_eq: 1}}}]}]}`, "2 3",
		`where: {_or: []}`, "",
		`where: {_or: [{}]}`, "1 2 3 4",
		`where: {_and: []}`, "1 2 3 4",
		`where: {_not: {}}`, "",
	)
	c.gives(
		`{ offers_by_pk(id: 1) { id host beds price pets since note } }`,
		`{"offers_by_pk":{"id":1,"host":"Anna Müller","beds":3,"price":10.5,"pets":true,"since":"2024-03-01","note":null}}`,
		`{ offers_by_pk(id: 5) { id } }`, `{"offers_by_pk":null}`,
	)
}

func orderAndPages(c *client) {
	c.picks(
		`order_by: {beds: asc}`, "3 1 2 4",
		`order_by: {beds: asc_nulls_last}`, "3 1 2 4",
		`order_by: {beds: asc_nulls_first}`, "4 3 1 2",
		`order_by: {beds: desc}`, "4 2 1 3",
		`order_by: {beds: desc_nulls_first}`, "4 2 1 3",
		`order_by: {beds: desc_nulls_last}`, "2 1 3 4",
		`order_by: {town_id: asc, beds: desc}`, "2 1 3 4",
		`order_by: [{pets: asc}, {pets: desc}, {id: desc, host: null}]`, "2 3 1 4",
		`limit: 2, offset: 1`, "2 3",
		`offset: 3`, "4",
		`limit: 0`, "",
		`limit: null`, "1 2 3 4",
	)
	c.gives(`query($o: [offers_order_by!]) { offers(order_by: $o, limit: 2) { id } } | {"o": {"town_id": "asc", "beds": "asc"}}`,
		`{"offers":[{"id":1},{"id":2}]}`,
		`query($o: offers_order_by) { offers(order_by: $o, limit: 1) { id } } | {"o": {"id": "desc"}}`, `{"offers":[{"id":4}]}`)
}

func searchAndDistance(c *client) {
	c.picks(`search: "MULL ann"`, "1", `search: "emile", where: {beds: {_eq: 2}}`, "3", `search: "\"zzz* OR ("`, "", `search: ""`, "1 2 3 4")
	c.gives(
		`{ towns(near: {latitude: 46.95, longitude: 7.45}, order_by: {_distance: asc}) { id } }`, `{"towns":[{"id":2},{"id":1},{"id":3}]}`,
		`{ towns(near: {latitude: 47, longitude: 7}, where: {_distance: {_lt: 50}}) { id } }`, `{"towns":[{"id":2}]}`,
		`{ towns_by_pk(id: 3, near: {latitude: 0, longitude: 0}) { _distance } }`, `{"towns_by_pk":{"_distance":null}}`,
	)
	if r := c.ask(`{ offers_by_pk(id: 1) { town(near: {latitude: 46.95, longitude: 7.45}) { _distance } } }`); !strings.Contains(r.text, `"_distance":94.`) {
		c.t.Errorf("from Bern to Zürich: %s", r.text)
	}
}

func links(c *client) {
	c.picks(`where: {town: {name: {_eq: "Bern"}}}`, "3", `where: {_not: {town: {}}}`, "4", `where: {town: {offers: {beds: {_eq: 4}}}}`, "1 2")
	c.gives(
		`{ offers { town { name } } }`,
		`{"offers":[{"town":{"name":"Zürich"}},{"town":{"name":"Zürich"}},{"town":{"name":"Bern"}},{"town":null}]}`,
		`{ towns { most: offers(order_by: {beds: desc}, limit: 1) { id town { id } } id rest: offers(offset: 1) { __typename } } }`,
		`{"towns":[{"most":[{"id":2,"town":{"id":1}}],"id":1,"rest":[{"__typename":"offers"}]},`+
			`{"most":[{"id":3,"town":{"id":2}}],"id":2,"rest":[]},{"most":[],"id":3,"rest":[]}]}`,
		`{ towns_by_pk(id: 1) { a: offers(search: "kim") { id } b: offers(limit: 0) { id } c: offers(where: {pets: {_eq: true}}) { id } } }`,
		`{"towns_by_pk":{"a":[{"id":2}],"b":[],"c":[{"id":1}]}}`,
	)
}

func figures(c *client) {
	c.gives(
		`{ offers_aggregate { aggregate { count n: count(columns: town_id) d: count(columns: [town_id], distinct: true)
			sum { __typename beds price } avg { beds } min { since host } max { price } } } }`,
		`{"offers_aggregate":{"aggregate":{"count":4,"n":3,"d":2,"sum":{"__typename":"offers_sum_fields","beds":9,"price":30.6},`+
			`"avg":{"beds":3},"min":{"since":"2023-12-31","host":"50%_off"},"max":{"price":20}}}}`,
		`{ offers_aggregate(order_by: {id: desc}, offset: 1, limit: 2) { nodes { id town { id } } aggregate { sum { beds } } } }`,
		`{"offers_aggregate":{"nodes":[{"id":3,"town":{"id":2}},{"id":2,"town":{"id":1}}],"aggregate":{"sum":{"beds":6}}}}`,
		`{ offers_aggregate(limit: 0) { aggregate { count max { beds } } nodes { id } } }`,
		`{"offers_aggregate":{"aggregate":{"count":0,"max":{"beds":null}},"nodes":[]}}`,
		`{ offers_aggregate { aggregate { __typename } } }`, `{"offers_aggregate":{"aggregate":{"__typename":"offers_aggregate_fields"}}}`,
	)
}

func thePast(c *client) {
	c.picks(`as_of: 2`, "1 2 3 4 5", `as_of: "2"`, "1 2 3 4 5", `as_of: 1`, "", `as_of: "2001-01-01"`, "", `as_of: "0001-01-01"`, "", `as_of: "2999-01-01T00:00:00+01:00"`, "1 2 3 4")
	c.gives(
		`query($run: Int) { offers_by_pk(id: 1, as_of: $run) { beds town { name } } } | {"run": 2}`, `{"offers_by_pk":{"beds":1,"town":{"name":"Turicum"}}}`,
		`{ offers_aggregate(as_of: 3) { aggregate { count } } }`, `{"offers_aggregate":{"aggregate":{"count":5}}}`,
		`{ offers_history(where: {id: {_eq: 1}}) { _op _run beds } }`, `{"offers_history":[{"_op":"insert","_run":2,"beds":1},{"_op":"update","_run":4,"beds":3}]}`,
		`{ offers_history(where: {_op: {_eq: "delete"}, _valid_from: {_gt: "2001-01-01"}}, order_by: {_seq: desc}) { id } }`, `{"offers_history":[{"id":5}]}`,
		`{ offers_history_aggregate(as_of: 2) { aggregate { count } } }`, `{"offers_history_aggregate":{"aggregate":{"count":5}}}`,
	)
}

func TestValuesComeThroughWhole(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, db *storetest.Warehouse) {
		types := map[string]record.Kind{"f": record.Float, "j": record.JSON, "b": record.Bytes}
		db.LoadCSV(warehouse.LoadOptions{Table: "v", Key: []string{"id"}, Types: types}, `id,d,f,local,at,j,b,s
9007199254740993,1234567.12345678,1e-30,2024-03-01 09:30:00.25,2024-03-01T09:30:00+01:00,"{""z"":[1,null],""a"":""x""}",\x00ff,"<""😀\
>"
9223372036854775807,,,,,,,
9007199254740992,,,,,,,
`)
		c := serve(t, db, "")
		const found = `{"v":[{"id":9007199254740993}]}`
		c.gives(
			`{ v_by_pk(id: 9007199254740993) { id d f local at j b s } }`,
			`{"v_by_pk":{"id":9007199254740993,"d":1234567.12345678,"f":1e-30,"local":"2024-03-01T09:30:00.25","at":"2024-03-01T08:30:00Z",`+
				`"j":{"a":"x","z":[1,null]},"b":"\\x00ff","s":"<\"😀\\\n>"}}`,
			`{ v_aggregate { aggregate { sum { id } } } }`, `{"v_aggregate":{"aggregate":{"sum":{"id":9241386435364257792}}}}`,
			`{ v(where: {d: {_eq: 1234567.12345678}, f: {_eq: 1e-30}, b: {_eq: "\\x00ff"}}) { id } }`, found,
			`{ v(where: {local: {_gt: "2024-03-01"}, at: {_eq: "2024-03-01T10:30:00+02:00"}}) { id } }`, found,
			`query($one: Int) { v(where: {j: {_eq: {z: [$one, null], a: "x"}}}) { id } } | {"one": 1}`, found,
			`query($j: jsonb!) { v(where: {j: {_in: [$j]}}) { id } } | {"j": {"z": [1, null], "a": "x"}}`, found,
			`query($at: String, $d: Float) { v(where: {at: {_gte: $at}, d: {_gt: $d}}) { id } } | {"at": "2024-03-01", "d": 1.5}`, found,
		)
		for _, declared := range []string{"bigint", "Int", "ID"} {
			c.gives(`query($id: `+declared+`!) { v(where: {id: {_eq: $id}}) { id } } | {"id": 9007199254740993}`, found)
		}
		c.gives(`query($ids: [String!]) { v(where: {id: {_in: $ids}}) { id } } | {"ids": ["9007199254740993"]}`, found)
		c.refuses(
			`{ v_by_pk(id: 9223372036854775808) { id } }`, "64 bits",
			`{ v_by_pk(id: 1.5) { id } }`, "whole number",
			`{ v_by_pk(id: "1,000") { id } }`, "whole number",
			`query($id: String!) { v_by_pk(id: $id) { id } } | {"id": "x"}`, "whole number",
			`{ v(where: {at: {_eq: "yesterday"}}) { id } }`, "a time such as",
			`{ v(where: {at: {_eq: ""}}) { id } }`, "a time such as",
			`{ v(where: {s: {_eq: 5}}) { id } }`, "String cannot represent 5",
		)
	})
}

func TestBadArgumentsAreRefused(t *testing.T) {
	offers(t, storetest.SQLite(t)).refuses(
		`{ offers(where: {beds: {_eq: null}}) { id } }`, "_is_null",
		`{ offers(where: {beds: null}) { id } }`, "_is_null",
		`query($n: Int) { offers(where: {beds: {_gt: $n}}) { id } } | {"n": null}`, "_is_null",
		`query($n: Int = 1) { offers_by_pk(id: $n) { id } } | {"n": null}`, "is null",
		`query($n: Int = 1) { offers(where: {id: {_in: [$n]}}) { id } } | {"n": null}`, "is null",
		`{ offers(limit: -1) { id } }`, "must be from 0",
		`{ offers(offset: -1) { id } }`, "must be from 0",
		`{ offers(limit: 10001) { id } }`, "maximum is 10000",
		`{ offers_aggregate(limit: 10001) { nodes { id } } }`, "maximum is 10000",
		`{ towns(limit: 0) { offers(limit: 10001) { id } } }`, "maximum is 10000",
		`{ offers(as_of: 0) { id } }`, "runs count from 1",
		`{ offers(as_of: "soon") { id } }`, "neither",
		`{ towns { _distance } }`, "near",
		`{ towns(order_by: {_distance: asc}) { id } }`, "near",
		`{ towns(where: {_not: {_distance: {_lt: 1}}}) { id } }`, "near",
		`{ towns_aggregate { aggregate { min { _distance } } } }`, "near",
		`{ offers(where: {town: {_distance: {_lt: 1}}}) { id } }`, "through a link",
		`{ towns(near: {latitude: 91, longitude: 0}) { id } }`, "-90 to 90",
		`{ offers_aggregate { aggregate { count(columns: [id, beds]) } } }`, "one column",
	)
}

func TestTheSchemaFollowsALoadAtOnce(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, db *storetest.Warehouse) {
		c := serve(t, db, "")
		c.refuses(`{ a { id } }`, `Cannot query field "a"`)
		load(db, "a", "id", "id\n1\n")
		c.gives(`{ a { id } }`, `{"a":[{"id":1}]}`)
		c.refuses(`{ a { n } }`, `Cannot query field "n"`)
		load(db, "a", "id", "id,n\n1,2\n")
		c.gives(`{ a { n } }`, `{"a":[{"n":2}]}`)
		load(db, "a", "id", "id,n\n1,2.5\n")
		time.Sleep(5 * time.Millisecond) // a server that has had no request for so long is not busy
		c.gives(`{ a { n } }`, `{"a":[{"n":2.5}]}`)
		load(db, "a", "id", "id,n\n1,two\n")
		c.gives(`{ a { n } }`, `{"a":[{"n":"two"}]}`, `{ a(where: {n: {_eq: "two"}}) { n } }`, `{"a":[{"n":"two"}]}`)
		load(db, "b", "", "n\n1\n1\n")
		c.gives(`{ __type(name: "b") { fields { name } } }`, `{"__type":{"fields":[{"name":"n"}]}}`, `{ b { __typename } }`, `{"b":[{"__typename":"b"},{"__typename":"b"}]}`)
	})
}

func TestRequestsShareNothingButThePlan(t *testing.T) {
	c := offers(t, storetest.SQLite(t))
	var all sync.WaitGroup
	for id := 1; id <= 4; id++ {
		all.Go(func() {
			for range 50 {
				c.gives(fmt.Sprintf(`query($id: Int!) { offers_by_pk(id: $id) { id } } | {"id": %d}`, id), fmt.Sprintf(`{"offers_by_pk":{"id":%d}}`, id))
			}
		})
	}
	all.Wait()
}

func TestEachUserHasTheirOwnSchemaAndRows(t *testing.T) {
	db := storetest.SQLite(t)
	c := offers(t, db)
	c.as(visitor).gives(`{ towns_by_pk(id: 2) { name } }`, `{"towns_by_pk":{"name":"Bern"}}`, `{ __type(name: "offers") { name } }`, `{"__type":null}`)
	c.as(visitor).refuses(
		`{ offers { id } }`, "Cannot query field", `{ towns { offers { id } } }`, "Cannot query field",
		`{ towns_history { id } }`, "Cannot query field", `{ towns(as_of: 1) { id } }`, "Unknown argument",
	)
	owned := serve(t, db, "serve: {tables: {offers: {owner: host}}}")
	const query = `{ offers { id } offers_aggregate { aggregate { count } } }`
	owned.as(store.User{Role: store.Viewer, Organisation: "Bo Kim"}).gives(query, `{"offers":[{"id":2}],"offers_aggregate":{"aggregate":{"count":1}}}`)
	owned.as(viewer).gives(query, `{"offers":[],"offers_aggregate":{"aggregate":{"count":0}}}`)
	owned.gives(`{ __schema { mutationType { name } } }`, `{"__schema":{"mutationType":null}}`)
	owned.refuses(`mutation { __typename }`, "mutation")
}
