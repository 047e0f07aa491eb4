package edn_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/edn"
	"github.com/garner/garner/format/internal/doctest"
	"github.com/garner/garner/record"
)

func Example() {
	r, err := edn.Format.NewReader(strings.NewReader(`[{:id 1 :price 2.50M :tags #{:b :a}}]`), format.ReadOptions{})
	if err == nil {
		err = record.EachRow(r, func(row []record.Value) error {
			_, err := fmt.Println(row)
			return err
		})
	}
	if err != nil {
		panic(err)
	}
	// Output: [1 2.50 ["a","b"]]
}

var cases = map[string]doctest.Case{
	"numbers": {In: `{:a +1 :b 7N :c -2.50M :d 1. :e 1.e3 :f 1/3 :g 0x1F :h ##-Inf :i 007}`, Want: `a=1 b=7 c=-2.50 d=1.0 e=1.0e3 f="1/3" g="0x1F" h="-Infinity" i="007"`},
	"words":   {In: `{:a nil, :b true :c :new :d x/y :e \( :f \newline :g \u00e9 :h \é}`, Want: `a=null b=bool:true c="new" d="x/y" e="(" f="\n" g="é" h="é"`},
	"strings": {In: "{:a \"x;\n\\\"\\u00e9\"} ; end", Want: `a="x;\n\"é"`},
	"instants": {
		In:   `{:a #inst "2024" :b #inst"2024-05-01T10:00:00.000-00:00" :c #inst "2024-05-01T10:00+02:00" :d #inst "soon" :e "2024"}`,
		Want: `a="2024-01-01T00:00:00Z" b="2024-05-01T10:00:00.000Z" c="2024-05-01T10:00:00+02:00" d="soon" e="2024"`,
	},
	"tags":        {In: `[#my/Item {:id #uuid "f81d4fae"}]`, Want: `id="f81d4fae" | values read without their tags: #my/Item`},
	"namespaces":  {In: `[#:u{:id 1 :_/x :v :o/y {:z 3}} {:id 2}]`, Want: `u/id=1 x="v" o/y/z=3 | id=2`},
	"collections": {In: `{:a (1 [2 {:b nil}]) :s #{10 6 "x" {:b 1 :a 2}} :e {}}`, Want: `a=json:[1,[2,{"b":null}]] s=json:["x",6,10,{"a":2,"b":1}] e=json:{}`},
	"keys":        {In: `{"a b" 1 2024 2 [1 :k] 3 nil 4}`, Want: `a b=1 2024=2 [1,"k"]=3 null=4`},
	"discards":    {In: `#_ x [#_{:id 9} {#_ #_ :a 1 :b #_[#_ 1 2] 3 #_ 4}]`, Want: `b=3`},
	"sequence":    {In: "{:a 1}{:a 2}", Want: `a=1 | a=2`},
	"set of maps": {In: "#{{:a 2} {:a 1}}", Want: `a=2 | a=1`},
	"wrapper":     {In: `{:items ({:a 1})}`, Want: `a=1 | records read from "items"`},
	"path":        {In: `{:x [{:a 1}] :y [{:a 2}]}`, Options: format.ReadOptions{Records: ":y"}, Want: `a=2`},
	"lines":       {In: "; c\n[{:a \"\n\"} #_[\n]\n 7]", Want: `a="\n" | reject 5`},
	"empty":       {In: "; nothing", Fault: "empty"},
	"truncated":   {In: "[{:a 1}\n{:a 2}", Fault: "line 2: invalid EDN: it ends too early"},
	"open string": {In: "[\n{:a \"x}\n]", Fault: "line 2: invalid EDN: it ends too early"},
	"odd map":     {In: "[{:a 1\n:b}]", Fault: "line 2: invalid EDN: the map that ends here has a key without a value"},
	"crossed":     {In: "[{:a 1]}", Fault: "unexpected ']'"},
	"bad escape":  {In: `[{:a "C:\data"}]`, Fault: "unknown escape `\\d`"},
	"not UTF-8":   {In: "[{:a \"\xfc\"}]", Fault: "--encoding"},
	"too deep":    {In: strings.Repeat("#{", 500), Fault: "100 levels"},
}

func TestReader(t *testing.T) { doctest.Run(t, edn.Format, cases) }

func TestTokensAcrossWindows(t *testing.T) {
	const one = "{:id 12.5M ; c\n :s \"é\\u00e9\n\" :t #inst \"2024\" :c \\a :l #{2 1} #_ :x}"
	var in strings.Builder
	for i := range 30000 {
		in.WriteString(one + strings.Repeat(" ", i%7))
	}
	const want = `id=12.5 s="éé\n" t="2024-01-01T00:00:00Z" c="a" l=json:[1,2] | `
	got, err := doctest.Show(edn.Format, strings.NewReader(in.String()+"7"), format.ReadOptions{})
	if err != nil || got != strings.Repeat(want, 30000)+"reject 60001" {
		t.Errorf("%v; left over: %.200s", err, strings.ReplaceAll(got, want, ""))
	}
}

func TestRoundTrip(t *testing.T) { doctest.RoundTrip(t, edn.Format) }

func FuzzReader(f *testing.F) {
	for _, c := range cases {
		f.Add(c.In)
	}
	f.Fuzz(func(t *testing.T, in string) {
		if _, err := doctest.Show(edn.Format, strings.NewReader(in), format.ReadOptions{}); err != nil && strings.Contains(err.Error(), "invalid JSON") {
			t.Errorf("%q gives %v", in, err)
		}
	})
}
