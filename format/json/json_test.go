package json_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/doctest"
	"github.com/garner/garner/format/json"
)

type cases = map[string]doctest.Case

func members(count int) string {
	var all []string
	for i := range count {
		all = append(all, fmt.Sprintf(`"f%d":%d`, i, i))
	}
	return "{" + strings.Join(all, ",") + "}"
}

func TestLines(t *testing.T) {
	doctest.Run(t, json.Lines, cases{
		"kinds": {
			In:   `{"n":-1.50E3,"s":"a\n\u00e9\ud83d\ude00","t":true,"z":null,"l":[1, {}],"e":{ },"":""}`,
			Want: `n=-1.50E3 s="a\né😀" t=bool:true z=null l=json:[1, {}] e=json:{ } =""`,
		},
		"nesting":         {In: `{"a.b":1,"a":{"b":2,"c":{"d":3}}}`, Want: `a.b=1 a/b=2 a/c/d=3`},
		"null object":     {In: "{\"a\":null,\"z\":0}\n{\"a\":{\"b\":1}}\n{\"a\":null}", Want: `z=0 | a/b=1 | `},
		"value or object": {In: "{\"a\":{\"b\":1}}\n{\"a\":null}\n{\"a\":2}", Want: `a/b=1 | a=null | a=2`},
		"kept whole": {
			In: `{"myMeta":{"b":1},"c":{"d":{"e":2}}}`, Options: format.ReadOptions{Lists: []string{"my_meta", "c.d"}},
			Want: `myMeta=json:{"b":1} c/d=json:{"e":2}`,
		},
		"repeated names": {In: `{"a":"b","a":"c","a":"b","o":{"x":1},"o":{"x":2}}`, Want: `a="b" a="c" o/x=1 o/x=2`},
		"order and spacing": {
			In:   "{\"a\":1,\"b\":2}\r\n\r\n {\"b\" : 3, \"\\u0061\": 4} \n{\"b\" :  5}\n\uFEFF{\"a\":6}\n",
			Want: `a=1 b=2 | a=4 b=3 | b=5 | a=6`,
		},
		"bad lines": {
			In:   "{\"a\":1}\n{\"junk\":1,\n[1]\n{\"a\":01}\n{\"a\":\"\xff\"}\n{\"a\":\"\\ud800\"}\n{\"a\":1} x\n{\"a\":1,}\n{\"a\":\"x\n{\"a\":2}",
			Want: `a=1 | a=2 | reject 2 | reject 3 | reject 4 | reject 5 | reject 6 | reject 7 | reject 8 | reject 9`,
		},
		"bad first line": {In: "{\"a\":1,\n{\"a\":2}\n", Want: `a=2 | reject 1`},
		"pretty":         {In: "{\n \"a\": [{}]\n}\n{\n \"a\": 2\n}", Want: `a=json:[{}] | a=2`},
		"array":          {In: `[{"a":1}]`, Want: `a=1`},
		"old line ends":  {In: "{\"a\":1}\r{\"a\":2}\r", Want: `a=1 | a=2`},
		"pages":          {In: "{\"r\":[{\"a\":1}]}\n{\"r\":[{\"a\":2}]}", Options: format.ReadOptions{Records: "r"}, Want: `a=1 | a=2`},
		"encoding":       {In: "{\"a\":\"\xfc\"}", Options: format.ReadOptions{Encoding: "latin1"}, Want: `a="ü"`},
		"empty":          {Want: "the input is empty"},
		"too deep":       {In: strings.Repeat(`{"a":`, 101) + "1" + strings.Repeat("}", 101), Want: "reject 1"},
		"too wide":       {In: members(1001), Fault: "line 1: the records have more than 1000"},
	})
}

func TestDocuments(t *testing.T) {
	id := format.ReadOptions{Key: []string{"id"}}
	at := func(path string) format.ReadOptions { return format.ReadOptions{Records: path} }
	doctest.Run(t, json.Format, cases{
		"array":           {In: "\uFEFF [{\"a\":1},\n7,{\"b\":2}] ", Want: `a=1 | b=2 | reject 2`},
		"no records":      {In: `[]`},
		"object":          {In: `{"a":1,"tags":[],"l":[1]}`, Want: `a=1 tags=json:[] l=json:[1]`},
		"sequence":        {In: `{"a":[{}]} {"a":2}`, Want: `a=json:[{}] | a=2`},
		"wrapper":         {In: `{"d":{"r":[{"a":1,"l":[{}]}]}}`, Want: `a=1 l=json:[{}] | records read from "d.r"`},
		"wrapper, extras": {In: `{"e":[],"r":[{"id":1}],"t":[1]}`, Options: id, Want: `id=1 | records read from "r"; the values around them were not read`},
		"empty wrapper":   {In: `{"n":0,"results":[]}`, Want: `records read from "results"; the values around them were not read`},
		"empty, by key":   {In: `{"n":0,"r":[]}`, Options: id, Want: `records read from "r"; the values around them were not read`},
		"lone plural":     {In: `{"orders":[]}`, Want: `records read from "orders"`},
		"lone field":      {In: `{"a":[]}`, Want: `a=json:[]`},
		"own key":         {In: `{"r":[{"n":1}],"ID":7}`, Options: id, Want: `r=json:[{"n":1}] ID=7`},
		"both have key":   {In: `{"id":7,"r":[{"id":1}]}`, Options: id, Fault: `--records 'r'`},
		"several lists":   {In: `{"a":[{}],"b":{"c.d":[{}]}}`, Fault: `"a", "b['c.d']"; name one with --records`},
		"only errors":     {In: `{"data":[],"errors":[{"id":1}]}`, Options: id, Fault: `"data", "errors"; name one with --records`},
		"no errors":       {In: `{"errors":[],"orders":[{"x":1}]}`, Want: `x=1 | records read from "orders"; the values around them were not read`},
		"path":            {In: `{"a":[{}],"b":{"c.d":[{"x":1}]}}`, Options: at(`$.b['c.d'][*]`), Want: `x=1`},
		"path over lists": {In: `[{"r":[{"x":1}]},{"r":null},{"r":{"x":2}}]`, Options: at(`[*].r`), Want: `x=1 | x=2`},
		"path to values":  {In: `{"p":{"x":1},"q":{"x":2}}`, Options: at(`$.*`), Want: `x=1 | x=2`},
		"path to itself":  {In: `{"a":[{}]}`, Options: at(`$`), Want: `a=json:[{}]`},
		"wrong path":      {In: `{"a":[{}]}`, Options: at(`b`), Fault: `nothing at "b"`},
		"bad path":        {In: `{"a":[{}]}`, Options: at(`a[0]`), Fault: `cannot follow`},
		"empty":           {In: "", Fault: "empty"},
		"truncated":       {In: "[\n{\"a\":1},\n{\"a\":2}", Fault: "line 3: invalid JSON: it ends too early"},
		"cut wrapper":     {In: `{"r":[{"a":1}]`, Fault: "ends too early"},
		"trailing junk":   {In: "[{}]\n\n{}", Fault: "line 3: unexpected `{}` after the end"},
		"trailing comma":  {In: "[{},\n]", Fault: "line 2: invalid JSON: unexpected `]`; look for a trailing comma"},
		"not UTF-8":       {In: "[{\n\"a\":\"\xfc\"}]", Fault: "line 2: the text is not valid UTF-8; name its character set with --encoding"},
		"too deep":        {In: strings.Repeat("[", 5000), Fault: "100 levels"},
	})
}

func TestRoundTrip(t *testing.T) {
	doctest.RoundTrip(t, json.Format)
	doctest.RoundTrip(t, json.Lines)
}
