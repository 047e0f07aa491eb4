package mapping

import (
	"math/rand/v2"
	"testing"
)

func TestQuickNormalFormAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		runes := make([]rune, random.IntN(5))
		for i := range runes {
			runes[i] = []rune{' ', random.Int32N(0x80), random.Int32N(0x180), random.Int32N(tabled + 20), 0x3040 + random.Int32N(0xc0), random.Int32N(0xd800)}[random.IntN(6)]
		}
		text := []byte(string(runes))
		if got, want := appendNormal(nil, text), appendCollapsed(nil, fold(text)); string(got) != string(want) {
			t.Fatalf("%+q gives %+q, want %+q", text, got, want)
		}
	}
}
