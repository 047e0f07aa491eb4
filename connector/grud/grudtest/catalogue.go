package grudtest

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// catalogueRows is the size for which blueprints give their rows.
const catalogueRows = 200_000

type blueprint struct {
	name  string
	rows  int
	links []linkBlueprint
}

type linkBlueprint struct {
	name        string
	to          int
	least, most int
}

// The positions of the blueprints.
const (
	products = iota
	variants
	parts
	documents
	suppliers
	categories
	materials
	brands
	colours
	countries
)

const variantsEach = 3

var blueprints = []blueprint{
	products: {"product", 30_000, []linkBlueprint{
		{"brand", brands, 1, 1}, {"categories", categories, 1, 2}, {"variants", variants, variantsEach, variantsEach}, {"documents", documents, 0, 2},
	}},
	variants:   {"variant", 90_000, []linkBlueprint{{"product", products, 1, 1}, {"colour", colours, 1, 1}, {"parts", parts, 1, 3}}},
	parts:      {"part", 50_000, []linkBlueprint{{"materials", materials, 1, 2}, {"supplier", suppliers, 1, 1}}},
	documents:  {"document", 20_000, nil},
	suppliers:  {"supplier", 5_000, []linkBlueprint{{"country", countries, 1, 1}}},
	categories: {"category", 2_000, []linkBlueprint{{"parent", categories, 0, 1}}},
	materials:  {"material", 1_500, nil},
	brands:     {"brand", 1_000, []linkBlueprint{{"country", countries, 1, 1}}},
	colours:    {"colour", 300, nil},
	countries:  {"country", 200, nil},
}

var words = strings.Fields("oak steel frame light größe léger robust classic città modular hinge weather soft grip alloy matte")

// Catalogue gives a server with an invented product catalogue of about so many rows, in ten tables, which
// the seed decides. Each row has a code, a rating from 0 to 99, and a name and a text in up to four
// languages. Ids have gaps. 200,000 rows are about 82 MB of JSON.
func Catalogue(rows int, seed uint64) *Server {
	g := generator{random: rand.New(rand.NewPCG(seed, 0))}
	for _, b := range blueprints {
		g.sizes = append(g.sizes, max(int(int64(b.rows)*int64(rows)/catalogueRows), 4))
	}
	g.sizes[variants] = g.sizes[products] * variantsEach
	s := &Server{}
	for at, b := range blueprints {
		t := &Table{ID: int64(at + 1), Columns: columnsOf(b), Rows: make([]Row, g.sizes[at])}
		t.Definition = fmt.Appendf(nil, `{"id":%d,"name":%q,"hidden":false,"displayName":{"en":%[2]q},"description":{}}`, t.ID, b.name)
		for i := range t.Rows {
			t.Rows[i].JSON = g.row(at, i)
		}
		s.Tables = append(s.Tables, t)
	}
	return s
}

func columnsOf(b blueprint) []byte {
	var columns []string
	add := func(name, kind, more string) {
		columns = append(columns, fmt.Sprintf(`{"id":%d,"ordering":%[1]d,"name":%q,"kind":%q,"identifier":%t,"displayName":{"en":%[2]q},"description":{},%[5]s}`,
			len(columns)+1, name, kind, len(columns) == 0, more))
	}
	const plain, translated = `"multilanguage":false`, `"multilanguage":true,"languageType":"language"`
	add("code", "shorttext", plain)
	add("rating", "integer", plain)
	add("name", "shorttext", translated)
	add("text", "text", translated)
	for _, link := range b.links {
		add(link.name, "link", fmt.Sprintf(`%s,"toTable":%d,"toColumn":%s`, plain, link.to+1, columns[0]))
	}
	return []byte("[" + strings.Join(columns, ",") + "]")
}

type generator struct {
	random *rand.Rand
	sizes  []int
	json   []byte
}

func idOf(position int) int64 { return int64(1 + position + position/50) }

func (g *generator) add(parts ...string) {
	for _, part := range parts {
		g.json = append(g.json, part...)
	}
}

// identify adds the start of a row or a link: its id, a key, and its code.
func (g *generator) identify(table, position int, key string) {
	id := strconv.FormatInt(idOf(position), 10)
	g.add(`{"id":`, id, key, `"`, blueprints[table].name[:3], "-", id, `"`)
}

func (g *generator) row(table, position int) []byte {
	g.json = g.json[:0]
	g.identify(table, position, `,"values":[`)
	g.add(",", strconv.Itoa(g.random.IntN(100)))
	g.texts(2)
	g.texts(7)
	for _, link := range blueprints[table].links {
		first := g.random.IntN(g.sizes[link.to])
		if table == products && link.to == variants {
			first = position * variantsEach
		} else if link.to == products {
			first = position / variantsEach
		}
		g.add(",[")
		for i := range link.least + g.random.IntN(link.most-link.least+1) {
			g.add(","[:min(i, 1)])
			g.identify(link.to, (first+i)%g.sizes[link.to], `,"value":`)
			g.add("}")
		}
		g.add("]")
	}
	g.add("]}")
	return append([]byte(nil), g.json...)
}

func (g *generator) texts(length int) {
	g.add(",{")
	for i, language := range []string{"de", "en", "fr", "it"} {
		if g.random.IntN(10) < i {
			continue
		}
		g.add(","[:min(i, 1)], `"`, language, `":"`)
		for j := range length {
			g.add(" "[:min(j, 1)], words[g.random.IntN(len(words))])
		}
		g.add(`"`)
	}
	g.add("}")
}
