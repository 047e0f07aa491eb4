package edn

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"
)

// Tabs between the tokens keep them from the fast path.
func TestPlainElementsAgreeWithTheRest(t *testing.T) {
	tokens := strings.Fields(`:a :a/b : ::a :é :a"b" "" "é" "a\n" 1 -1.5M 2N 1e3 1. 007 1/2 - -x 1Mx nil #_ #inst {} [] #{2} #:n{:a(1)}`)
	transcode := func(parts []string, gap string) (string, bool) {
		text := strings.NewReader(strings.Join(parts, gap))
		out, err := io.ReadAll(&transcoder{From: text, open: []collection{{}}})
		return string(out), err == nil
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		brackets := [][2]string{{"{", "}"}, {"[", "]"}, {"#{", "}"}, {"#:n{", "}"}}[random.IntN(4)]
		parts := []string{"[", brackets[0]}
		for range random.IntN(5) {
			parts = append(parts, tokens[random.IntN(len(tokens))])
		}
		parts = append(parts, brackets[1], "]")
		fast, fastOK := transcode(parts, " ")
		if slow, slowOK := transcode(parts, "\t"); fast != slow || fastOK != slowOK {
			t.Fatalf("%q gives %s, and token by token %s", parts, fast, slow)
		}
	}
}
