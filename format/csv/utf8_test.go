package csv

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"unicode/utf8"
)

func TestValidUTF8AgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []byte("a\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xec\xed\xee\xef\xf0\xf1\xf3\xf4\xf5\xff")
	ascii := bytes.Repeat([]byte("a"), 4200)
	data := bytes.Clone(ascii)
	for range 200_000 {
		copy(data, ascii)
		at := []int{0, 2036, 4090, len(data) - 24}[random.IntN(4)] + random.IntN(12)
		for range 1 + random.IntN(4) {
			data[at] = edges[random.IntN(len(edges))]
			if at++; at%8 == 0 && random.IntN(2) == 0 && at+12 < len(data) {
				at += 8 // a word of ASCII between the bytes of one character
			}
		}
		if got := validUTF8(data); got != utf8.Valid(data) {
			t.Fatalf("valid is %t for %q", got, bytes.Trim(data, "a"))
		}
	}
}
