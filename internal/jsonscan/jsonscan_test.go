package jsonscan

import (
	"strings"
	"testing"
)

func TestRunStopsAtTheFirstSpecialByteWhereverItIs(t *testing.T) {
	for _, stop := range []string{"", `"`, `\`, "\x00", "\n", "\xff", "\xc3"} {
		for _, middle := range []string{"", "é", "😀"} {
			for size := range 20 * 20 {
				plain := strings.Repeat("a", size/20) + middle + strings.Repeat("b", size%20)
				for _, text := range []string{plain + stop, plain + strings.Repeat(stop, 5)} {
					if end := Run([]byte(`"`+text), 1); end != 1+len(plain) {
						t.Fatalf("%q ends at %d", text, end-1)
					}
				}
			}
		}
	}
}
