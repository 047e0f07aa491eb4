package keys

import (
	"bytes"
	"encoding/json"
	"math/big"
	"slices"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestNumbersKeepTheirValueAndOrder(t *testing.T) {
	numbers := rapid.StringMatching(`-?(0|[1-9][0-9]{0,24})(\.[0-9]{1,20})?(e-?[0-9]{1,3})?`)
	rapid.Check(t, func(t *rapid.T) {
		var keys [2][]byte
		var values [2]*big.Rat
		for i := range keys {
			text := numbers.Draw(t, "number")
			keys[i], _ = AppendNumber(nil, []byte(text))
			values[i], _ = new(big.Rat).SetString(text)
			back, rest := CutNumber(nil, keys[i], i == 0)
			if again, ok := new(big.Rat).SetString(string(back)); !ok || len(rest) > 0 || again.Cmp(values[i]) != 0 {
				t.Fatalf("%s came back as %s", text, back)
			}
		}
		if bytes.Compare(keys[0], keys[1]) != values[0].Cmp(values[1]) {
			t.Fatal("the order differs")
		}
	})
}

func TestStringsSortByCodeUnit(t *testing.T) {
	texts := rapid.StringOf(rapid.SampledFrom([]rune("\x00\x01\x02aaaaé\ud7ff\ue000\ufffd😀")))
	rapid.Check(t, func(t *rapid.T) {
		a, b := texts.Draw(t, "a"), texts.Draw(t, "b")
		keyA, _ := AppendString(nil, []byte(a))
		keyB, _ := AppendString(nil, []byte(b))
		back, _ := CutString(nil, keyA)
		if string(back) != a || bytes.Compare(keyA, keyB) != slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b))) {
			t.Fatalf("%q came back as %q, or out of order", a, back)
		}
	})
}

func FuzzJSON(f *testing.F) {
	f.Add([]byte(`[null, true, -1.50e3, "a\ud83d\u0000😀", [[]]]`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if !json.Valid(text) || !utf8.Valid(text) {
			return
		}
		key, err := FromJSON(nil, text)
		if err != nil {
			return
		}
		if compact, _ := Compact(nil, text); !bytes.Equal(compact, ToJSON(nil, key)) {
			t.Fatalf("%s is %s as a key, but %s as a value", text, ToJSON(nil, key), compact)
		}
	})
}
