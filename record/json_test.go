package record_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/garner/garner/record"
)

var canonicalJSON = map[string]string{
	` [ ] `:                                     `[]`,
	`{"b": 1, "a": {"z":[], "y":null}}`:         `{"a":{"y":null,"z":[]},"b":1}`,
	`{"a b":1,"a":2,"a":2.0}`:                   `{"a":2,"a b":1}`,
	`[2.50,1.0,1e2,-0,-0.0e5,0.00120]`:          `[2.5,1,100,0,0,0.0012]`,
	`[9007199254740993,-12.5E-3,120]`:           `[9007199254740993,-0.0125,120]`,
	`[1e999999,12.5e-999,1e20]`:                 `[1e999999,1.25e-998,100000000000000000000]`,
	`[1000000000000000000000000,1e24]`:          `[1e24,1e24]`,
	`["\u00e9\/\u000a\u001F\"","\ud83d\ude00"]`: `["é/\n\u001f\"","😀"]`,
}

func TestCanonicalJSON(t *testing.T) {
	for src, want := range canonicalJSON {
		if got, ok := record.AppendCanonicalJSON([]byte("x"), []byte(src)); !ok || string(got) != "x"+want {
			t.Errorf("%s gives %s, %v; want %s", src, got, ok, want)
		}
	}
	for _, src := range []string{
		``, `1`, `"a"`, `[`, `[1,]`, `[01]`, `[1.]`, `[] x`, `{"a"}`, `{"a":1,}`, `{"a":1,"a":2}`, `["\ud800"]`,
		"[\"\xff\"]", "[\"\n\"]", `[1e99999999999]`, `[tru]`, strings.Repeat("[", 300) + strings.Repeat("]", 300),
	} {
		if got, ok := record.AppendCanonicalJSON([]byte("x"), []byte(src)); ok || string(got) != "x" {
			t.Errorf("%q gives %s, %v", src, got, ok)
		}
	}
}

func TestAppendJSON(t *testing.T) {
	for want, v := range map[string]record.Value{
		`null`: {Kind: record.Absent}, `-7`: record.IntValue(-7), `"a\"\t\u0000é<"`: record.TextValue("a\"\t\x00é<"),
		`[1]`: {Kind: record.JSON, Data: []byte("[1]")}, `"\\x00"`: {Kind: record.Bytes, Data: []byte(`\x00`)},
	} {
		if got := record.AppendJSON(nil, v); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzCanonicalJSON(f *testing.F) {
	for src := range canonicalJSON {
		f.Add([]byte(src))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		once, ok := record.AppendCanonicalJSON(nil, src)
		if !ok {
			return
		}
		twice, ok := record.AppendCanonicalJSON(nil, once)
		if !json.Valid(src) || !json.Valid(once) || !ok || string(once) != string(twice) {
			t.Errorf("%q gives %q, then %q", src, once, twice)
		}
	})
}
