package graphql

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/record"
)

func TestSpelling(t *testing.T) {
	for name, want := range map[string]string{
		"city": "city", "_x": "_x", "größe": "groesse_", "café": "cafe_", "cafe\u0301": "cafe_", "名前": "u540Du524D_", "이": "uC774_",
		"2024": "_2024", "2ä": "_2ae_", "__x": "x_", "a-b": "a_b_", "__": "x_", "": "x_",
	} {
		if got := spell(name); got != want {
			t.Errorf("%q is spelled %q, want %q", name, got, want)
		}
	}
}

func TestAwkwardNamesComeThrough(t *testing.T) {
	db := storetest.SQLite(t)
	load(db, "städte", "as_of", "as_of,Größe,groesse,2024,true,café,cafè\n1,2,3,4,5,6,7\n")
	for _, table := range []string{"a", "a_aggregate", "date", "query_root", "order_by", "submission"} {
		load(db, table, "id", "id\n1\n")
	}
	c := serve(t, db, "")
	c.gives(
		`{ staedte__by_pk(as_of: 1, as_of_: 1) { groesse_ groesse _2024 true cafe_ cafe__ } }`,
		`{"staedte__by_pk":{"groesse_":2,"groesse":3,"_2024":4,"true":5,"cafe_":6,"cafe__":7}}`,
		`{ staedte__aggregate(where: {groesse_: {_eq: 2}}) { aggregate { count(columns: true_) } } }`, `{"staedte__aggregate":{"aggregate":{"count":1}}}`,
		`{ a_aggregate { id } a_aggregate_ { aggregate { count } } date { __typename } submission { id } }`,
		`{"a_aggregate":[{"id":1}],"a_aggregate_":{"aggregate":{"count":1}},"date":[{"__typename":"date_"}],"submission":[{"id":1}]}`,
	)
	if r := c.ask(`{ __type(name: "staedte_") { description fields { description } } }`); !containsAll(r.text, "städte", "größe", "Größe", "cafè") {
		t.Errorf("the real names are not described: %s", r.text)
	}
	c.judge()
}

func TestAnyNamesMakeAValidSchema(t *testing.T) {
	awkward := rapid.SampledFrom([]string{
		"a", "a_", "a_aggregate", "a_by_pk", "a_history", "a_history_aggregate", "a_bool_exp", "a_sum_fields", "ä", "ae_", "1", "_1", "_", "__typename",
		"Query", "String", "bigint_comparison_exp", "mutation_root", "_and", "_seq", "_distance", "true", "true_", "null", "near", "as_of", "on",
	})
	names := rapid.SliceOfNDistinct(rapid.OneOf(awkward, awkward, rapid.StringN(1, 3, -1)), 1, 6, rapid.ID)
	rapid.Check(t, func(t *rapid.T) {
		model := &store.Model{}
		for _, name := range names.Draw(t, "tables") {
			table := &store.Table{Name: name, Readable: true, HasPast: true, Form: &store.Form{}}
			for i, name := range names.Draw(t, "columns") {
				kind := record.Kind(rapid.IntRange(int(record.Bool), int(record.Bytes)).Draw(t, "type"))
				table.Columns = append(table.Columns, &store.Column{Name: name, Type: kind, Staff: i > 2, Editable: i > 2})
				table.Form.Fields = append(table.Form.Fields, &store.Field{Name: name, Type: kind})
			}
			table.Key, table.Latitude = table.Columns[:1], table.Columns[0]
			table.Links = []*store.Link{{Name: awkward.Draw(t, "link"), From: table.Columns[0], To: table, Many: true}}
			model.Tables = append(model.Tables, table)
		}
		s, err := newSchema(model)
		if err != nil {
			t.Fatal(err)
		}
		for _, def := range s.Types {
			var all []string
			for _, field := range def.Fields {
				all = append(all, field.Name)
			}
			for _, value := range def.EnumValues {
				all = append(all, value.Name)
			}
			own := !def.BuiltIn && def != s.Query
			if count := len(all); len(slices.Compact(slices.Sorted(slices.Values(all)))) < count || own && slices.ContainsFunc(all, func(n string) bool { return !isName(n) }) {
				t.Fatalf("%s has %q", def.Name, all)
			}
		}
	})
}
