package linked_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/garner/garner/linked"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(text string) linked.Tables { return must(linked.Parse([]byte(text))).(linked.Tables) }

func written(document linked.Document) string {
	var text strings.Builder
	must(document.WriteTo(&text))
	return strings.TrimSpace(text.String())
}

func table(columns, rows string) string {
	return `{"1":{"id":1,"name":"t","columns":[` + columns + `],"rows":{` + rows + `}}}`
}

// network gives a table whose row i links to the rows links[i].
func network(links [][]int) linked.Tables {
	rows := make([]string, len(links))
	for i, ids := range links {
		rows[i] = fmt.Sprintf(`"%d":{"id":%[1]d,"values":[%s]}`, i, must(json.Marshal(append([]int{}, ids...))))
	}
	return parse(table(`{"name":"next","kind":"link","toTable":1}`, strings.Join(rows, ",")))
}

func Example() {
	document, _ := linked.Parse([]byte(`{"1": {"id": 1, "name": "stops",
		"columns": [{"name": "name", "kind": "text"}, {"name": "next", "kind": "link", "toTable": 1}],
		"rows": {"1": {"id": 1, "values": ["Pier", [{"id": 2}]]}, "2": {"id": 2, "values": ["Mill", [{"id": 1}]]}}}}`))
	graph, _ := document.(linked.Tables).Reference()
	pier := graph.Entity("stops", 1)
	fmt.Println(pier.Links("next")[0].Get("name"), pier.Links("next")[0].Links("next")[0] == pier)
	_, _ = graph.Expand(linked.ExpandOptions{Depth: 0}).WriteTo(os.Stdout)
	// Output:
	// "Mill" true
	// {"stops":{"1":{"id":"1","name":"Pier","next":[{"linkRowId":2,"id":"2"}]},"2":{"id":"2","name":"Mill","next":[{"linkRowId":1,"id":"1"}]}}}
}

func TestDigitsAndUnknownKeysSurviveAndInputsStay(t *testing.T) {
	const big = `"9007199254740993":{"z":1,"id":9007199254740993,"values":[%s0.10000000000000000000010],"a":"\ud800"}`
	const number = `{"name":"n","kind":"numeric","z":1e400}`
	text := table(`{"name":"x","kind":"text"},`+number, `"9":{"id":9,"values":["",null]},`+fmt.Sprintf(big, `"x",`))
	tables := parse(text)
	got := must(must(tables.Filter(linked.FilterOptions{Path: []string{"t"}, Where: func(r linked.Row) (bool, error) { return r.ID() > 9, nil }})).
		Exclude(linked.ExcludeOptions{Paths: [][]string{{"t", "x"}}}))
	if want := table(number, fmt.Sprintf(big, "")); written(got) != want {
		t.Errorf("got  %s\nwant %s", written(got), want)
	}
	must(tables.Languages(linked.LanguageOptions{Fallbacks: map[string][]string{"de": nil}}))
	if written(tables) != text {
		t.Errorf("the input became %s", written(tables))
	}
}

func TestBadDocumentsAreExplained(t *testing.T) {
	const link = `{"name":"l","kind":"link","toTable":1}`
	for text, want := range map[string]string{
		"{\n\"1\": oops}":                "line 2",
		`{"1":{"id":1`:                   "ends too early",
		`[]`:                             "no linked tables",
		`{"t":{"1":{"id":"1"}}}`:         "reference",
		strings.Repeat("[", 1<<20):       "levels deep",
		table(link, `"1":{"values":[]}`): "0 values for 1 columns",
		table(link, `"1":{"id":2,"values":[[]]}`):              "under the key",
		table(link, `"1":{"values":[[{}]]}`):                   "needs one id",
		table(link, `"1":{"values":[[]]},"1":{"values":[[]]}`): "two rows",
	} {
		if _, err := linked.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s gave %v, want %q", text, err, want)
		}
	}
}

func TestFilterAgreesWithAPlainSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		links := make([][]int, 1+random.IntN(20))
		for i := range links {
			links[i] = random.Perm(len(links) + 2)[:random.IntN(3)]
		}
		hops, pruned := random.IntN(3), random.IntN(2) == 0
		var matches func(id, hops int) bool
		matches = func(id, hops int) bool {
			return id < len(links) && (hops == 0 && id%3 == 0 || hops > 0 && slices.ContainsFunc(links[id], func(to int) bool { return matches(to, hops-1) }))
		}
		want := map[int64]bool{}
		var keep func(id int)
		keep = func(id int) {
			if id < len(links) && !want[int64(id)] && (!pruned || matches(id, hops)) {
				want[int64(id)] = true
				for _, to := range links[id] {
					keep(to)
				}
			}
		}
		for id := range links {
			if matches(id, hops) {
				keep(id)
			}
		}
		got := map[int64]bool{}
		for _, kept := range must(network(links).Filter(linked.FilterOptions{
			Path: append([]string{"t"}, slices.Repeat([]string{"next"}, hops)...), FilterBacklinks: pruned,
			Where: func(r linked.Row) (bool, error) { return r.ID()%3 == 0, nil },
		})) {
			for row := range kept.Rows() {
				got[row.ID()] = true
				if pruned && slices.ContainsFunc(slices.Collect(row.Links(kept.Columns[0])), func(id int64) bool { return !want[id] }) {
					t.Fatalf("%v: row %d links to a row that is gone", links, row.ID())
				}
			}
		}
		if !maps.Equal(got, want) {
			t.Fatalf("%v, %d hops, pruned %t: got %v, want %v", links, hops, pruned, got, want)
		}
	}
}

func TestALongChain(t *testing.T) {
	links := make([][]int, 100_000)
	for i := range links {
		links[i] = []int{i + 1}
	}
	first := func(r linked.Row) (bool, error) { return r.ID() == 0, nil }
	if kept := must(network(links).Filter(linked.FilterOptions{Path: []string{"t"}, Where: first})); kept.Len() != len(links) {
		t.Errorf("kept %d rows", kept.Len())
	}
}

func TestAnAbsurdExpansionIsRefusedUnwritten(t *testing.T) {
	graph := must(network([][]int{{0, 1}, {0, 1}}).Reference())
	var out bytes.Buffer
	if _, err := graph.Expand(linked.ExpandOptions{Depth: 500}).WriteTo(&out); !errors.Is(err, linked.ErrTooLarge) || out.Len() > 0 {
		t.Errorf("wrote %d bytes and gave %v", out.Len(), err)
	}
	if text := written(graph.Expand(linked.ExpandOptions{Depth: 13})); len(text) < 1<<20 || !json.Valid([]byte(text)) {
		t.Errorf("a large output of %d bytes is not JSON", len(text))
	}
}

func TestLanguagesKnowBlanksAsJavaScriptDoes(t *testing.T) {
	tables := parse(table(`{"name":"id","kind":"text","multilanguage":true,"languageType":"language","displayName":{"de":"","en":"Code"}}`,
		`"1":{"values":[{"de":"\u00a0\ufeff\t","en":"a"}]},"2":{"values":[{"de":"\u0085","en":"b"}]},"3":{"values":[{}]}`))
	all := must(tables.Languages(linked.LanguageOptions{Fallbacks: map[string][]string{"de": {"en"}, "en": nil}}))
	if got := written(must(all.Get("de").Reference()).Expand(linked.ExpandOptions{})); got != `{"t":{"1":{"id":"a"},"2":{"id":"\u0085"},"3":{}}}` {
		t.Error(got)
	}
	if got := all.Labels("en")["de"].Columns["t"]["id"]; got != "Code" {
		t.Errorf("the label is %q", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(table(`{"name":"l","kind":"link","toTable":1},{"name":"a","kind":"attachment"},`+
		`{"name":"g","kind":"group","groups":[{"name":"l","kind":"link","toTable":1},{"name":"x","kind":"text","multilanguage":true,"languageType":"language"}]}`,
		`"1":{"id":1,"values":[[{"id":1},2], [{"url":{"de":"/a"},"internalName":{"de":"a"}}],[[1],{"de":"x"}]],"annotations":[null,[],null]}`))
	f.Fuzz(func(t *testing.T, text string) {
		document, err := linked.Parse([]byte(text))
		tables, ok := document.(linked.Tables)
		if err != nil || !ok {
			return
		}
		tables = must(must(tables.Filter(linked.FilterOptions{Path: []string{"t"}, FilterBacklinks: true})).Exclude(linked.ExcludeOptions{DropConcats: true}))
		all := must(tables.Languages(linked.LanguageOptions{Fallbacks: map[string][]string{"de": {"en"}}}))
		all.Files()
		documents := []io.WriterTo{document, tables, all}
		if graphs, err := all.Reference(); err == nil {
			documents = append(documents, graphs.Expand(linked.ExpandOptions{Depth: 1}))
		}
		for _, each := range documents {
			var out bytes.Buffer
			if must(each.WriteTo(&out)); !json.Valid(out.Bytes()) {
				t.Fatalf("wrote %s", &out)
			}
		}
	})
}

func TestRowsAndGroupedLinksCanBeLookedUp(t *testing.T) {
	graph := must(parse(`{"1": {"id": 1, "name": "stops", "columns": [{"name": "name", "kind": "text"},
		{"name": "way", "kind": "group", "groups": [{"name": "km", "kind": "integer"}, {"name": "via", "kind": "link", "toTable": 1}]}],
		"rows": {"1": {"id": 1, "values": ["Pier", [4, [{"id": 9}, {"id": 2}]]]}, "2": {"id": 2, "values": ["Mill", [0, []]]}}}}`).Reference())
	pier := graph.Entity("stops", 1)
	if via := pier.GroupLinks("way", "via"); len(via) != 2 || !via[0].Absent() || via[1] != graph.Entity("stops", 2) {
		t.Errorf("via leads to %v", via)
	}
	if others := append(pier.GroupLinks("way", "km"), pier.GroupLinks("none", "via")...); len(others) > 0 {
		t.Errorf("what is no link leads to %v", others)
	}
	stops := graph.Tables().Named("stops")
	if row, ok := stops.Row(2); !ok || row.Get("name").Text() != "Mill" || row.Table() != stops {
		t.Errorf("row 2 is %v, %t", row, ok)
	}
	if _, ok := stops.Row(9); ok {
		t.Error("row 9 is found")
	}
}
