package json_test

import (
	stdjson "encoding/json"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/json"
)

func TestUnwrap(t *testing.T) {
	var records []string
	in := iotest.OneByteReader(strings.NewReader(`{"a": {"rows": [1 , 2,3, 4], "n": [5]}, "next": "x"}`))
	found, err := json.Unwrap(in, format.ReadOptions{Records: "$.a.rows[*]"}, func(raw []byte) error {
		records = append(records, string(raw))
		return nil
	})
	if err != nil || strings.Join(records, "") != "1234" || string(found.Outline) != `{"a":{"rows":[1,4],"n":[5]},"next":"x"}` {
		t.Fatalf("got %q in %+v, %v", records, found, err)
	}
}

func FuzzUnwrap(f *testing.F) {
	f.Add(`{"a":[{"b":[{},{"c":1}]},null],"n":2}`, "a[0].b")
	f.Add(`{"a":[{"b":1}]}`, "")
	f.Fuzz(func(t *testing.T, text, path string) {
		found, err := json.Unwrap(strings.NewReader(text), format.ReadOptions{Records: path}, func(raw []byte) error {
			if !stdjson.Valid(raw) {
				t.Fatalf("the record %q is not JSON", raw)
			}
			return nil
		})
		if err == nil && len(found.Outline) > 0 && !stdjson.Valid(found.Outline) {
			t.Fatalf("the outline %q is not JSON", found.Outline)
		}
	})
}
