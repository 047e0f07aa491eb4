package graphql

import (
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/garner/garner/internal/jsontree"
	"github.com/garner/garner/internal/store/storetest"
)

func seeds(t testing.TB) []string {
	texts := manualsExamples(t)
	for pair := range slices.Chunk(slices.Concat(validQueries, invalidQueries), 2) {
		texts = append(texts, pair[0])
	}
	return texts
}

// survives checks that a text is refused, or answered in JSON with no internal error. It leaves out the wait for the catalog.
func (c *client) survives(t *testing.T, text string) (answered bool) {
	query, variables, _ := strings.Cut(text, " | ")
	h, b := c.handler.(*handler), &buffers{}
	r := &request{query: query, tree: &b.tree, variables: jsontree.None}
	if b.tree.Parse([]byte(variables)) == nil {
		r.variables = jsontree.Root
	}
	view, err := h.store.View(c.ctx)
	if err != nil {
		t.Fatal(err)
	}
	j, err := h.prepareFor(view, r)
	if err != nil {
		t.Fatal(err)
	}
	if j.refused != nil {
		return false
	}
	(&execution{job: j, buffers: b, ctx: c.ctx, store: h.store, log: h.log}).run()
	if !json.Valid(b.out) || c.log.Len() > 0 {
		t.Fatalf("%s\n%s\n%s", text, b.out, c.log)
	}
	return true
}

func FuzzRequest(f *testing.F) {
	for _, text := range seeds(f) {
		f.Add(text)
	}
	c := offers(f, storetest.SQLite(f))
	f.Fuzz(func(t *testing.T, text string) { c.survives(t, text) })
}

// Changing whole tokens gets past the parser far more often than changing bytes.
func TestQueriesWithChangedTokens(t *testing.T) {
	token := regexp.MustCompile(`"[^"]*"|[$@]?[\w.]+|\S`)
	c, texts, random := offers(t, storetest.SQLite(t)), seeds(t), rand.New(rand.NewPCG(1, 2))
	spare := append(token.FindAllString(strings.Join(texts, " "), -1), slices.Repeat([]string{"null", "{}", "[]", "[null]", "-1", "1e400", `"\u0000"`}, 20)...)
	answered := 0
	for range 10_000 {
		tokens := token.FindAllString(texts[random.IntN(len(texts))], -1)
		for range 1 + random.IntN(2) {
			tokens[random.IntN(len(tokens))] = spare[random.IntN(len(spare))]
		}
		if c.survives(t, strings.Join(tokens, " ")) {
			answered++
		}
	}
	if answered < 50 {
		t.Errorf("only %d were valid", answered)
	}
}
