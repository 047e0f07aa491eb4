package expression

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/garner/garner/record"
)

var row = map[string]any{
	"n": 7, "price": 19.99, "word": "two", "zip": "01870", "none": nil, "Frei ab": "2024-02-28", "tags": []string{"b", "a"},
	"column": map[string]any{"kind": "boolean"}, "items": []any{map[string]any{"n": 1}, map[string]any{"n": 2}},
}

func evaluate(source string) string {
	p, err := Compile(source, nil)
	if err != nil {
		return "! " + err.Error()
	}
	inputs, err := p.Gather(row)
	if err != nil {
		return "! " + err.Error()
	}
	cell, err := new(Machine).Cell(p, inputs, &record.Batch{})
	if err != nil {
		return "! " + err.Error()
	} else if cell.IsNull() {
		return "null"
	}
	return cell.String()
}

var cases = [][2]string{
	{"0.1 + 0.2", "0.3"}, {"0.1 + 0.2 == 0.3", "true"}, {"price * 3", "59.97"}, {"n / 2", "3.5"}, {"10 / 3", "3.33333333333333"},
	{"10 / 3 * 3", "10"}, {"-n % 4", "-3"}, {"2 ** 62", "4611686018427387904"}, {"2 ** -2", "0.25"}, {"9 ^ 0.5", "3"},
	{"9007199254740993 + n", "9007199254741000"}, {"1.00000000000000000001 > 1", "true"}, {"1234567890123457 / 2", "617283945061728.5"},
	{"9223372036854775807 + n - 8", "9223372036854775806"}, {"-9223372036854775807 - 1", "-9223372036854775808"},
	{"9223372036854775807 + n", "! the result is too large for a number column"}, {"10 ** 400", "! the result is too large for a number column"},
	{"n / 0", "! division by zero"}, {"n % 0", "! division by zero"}, {"0 ** -n", "! division by zero"},
	{"round(2.5)", "3"}, {"round(-1.005, 2)", "-1.01"}, {"round(1250, -2)", "1300"}, {"floor(-0.5)", "-1"}, {"ceil(0.2)", "1"}, {"int(-2.9)", "-2"},
	{"abs(-0.05)", "0.05"}, {"max(1, n, 3)", "7"}, {"min([3, none, 2])", "2"}, {"mean([1, 2])", "1.5"}, {"median([3, 1, 2, 9])", "2.5"},

	{"none + 1", "null"}, {"upper(none)", "null"}, {"none > 1", "null"}, {"not (none > 1)", "null"}, {"none.a[1]", "null"},
	{"none == nil", "true"}, {"none == null", "true"}, {`none == ""`, "true"}, {"none != 0", "true"}, {"missing ?? 4", "4"},
	{"none > 1 or true", "true"}, {"none > 1 and false", "false"}, {"none > 1 and true", "null"}, {"none ? 1 : 2", "2"},
	{"none in [1]", "false"}, {`none contains "a"`, "false"}, {"any(none, # > 1)", "null"}, {"none.Year()", "null"},

	{`none not matches "a"`, "true"}, {`hasPrefix(none, "a")`, "false"}, {"len(none)", "0"}, {"none ?: 1", "1"}, {"word ?: 1", "two"}, {"n > 9 ?: 1", "1"},
	{"[type(n), type(price), type(word), type(tags)]", `["int","float","string","array"]`}, {"bitand(n, 10)", "2"}, {"fromPairs(toPairs({a: n}))", `{"a":7}`},
	{`date("2024-06-30T23:30:00Z").In(timezone("Europe/Berlin")).Format("02 15:04 -07")`, "01 01:30 +02"},
	{`date("2024-06-30T23:30:00Z").In(timezone("Europe/Berlin")).Weekday().String()`, "Monday"}, {`date("2024-06-30").Month().String()`, "June"},
	{`date("2024-06-30").Add(duration("90m")).UTC().Sub(date("2024-06-30")).Hours()`, "1.5"}, {`date("2024-06-30").Equal("2024-06-30")`, "true"},

	{"word + n", `! "two" in word is not a number`}, {"word < 1", `! "two" in word is not a number`}, {"n and true", "! 7 in n is not true or false"},
	{`word + " " + n`, "two 7"}, {"word + zip", "two01870"}, {"zip == 1870", "false"}, {`n == "7"`, "true"}, {`n == "07"`, "false"}, {"int(zip)", "1870"},
	{`"äöü"[1:] + len("äöü")`, "öü3"}, {`zip startsWith "01" && word matches "^t" && word not in ["x"]`, "true"},
	{`split("a,b", ",") | map(upper(#)) | join("-")`, "A-B"}, {`replace(trim(" a b "), " ", "")`, "ab"}, {`join([word, none, n], " ")`, "two 7"},
	{"sort(tags)", `["a","b"]`}, {"tags[-1] + tags[5]", "null"}, {"sum(items, .n)", "3"}, {"filter(items, .n > 1)[0]", `{"n":2}`},
	{"reduce(1..4, #acc * #)", "24"}, {"count(1..5, # % 2 == 1)", "3"}, {"let x = n * 2; {b: x, a: [x]}", `{"a":[14],"b":14}`},
	{`column.kind == "boolean"`, "true"}, {"if n > 5 { 1 } else { 2 }", "1"}, {"1 < n < 9", "true"},

	{`date(column("Frei ab")) + 2`, "2024-03-01"}, {`$env["Frei ab"] > date("2024-01-01")`, "true"}, {`date("2024-02-28") + duration("1d6h")`, "2024-02-29T06:00:00"},
	{`(date("2024-03-01") - date("2024-02-01")).Days()`, "29"}, {`date("1.7.2024 12:00", "D.M.YYYY HH:mm", "Europe/Berlin")`, "2024-07-01T10:00:00Z"},
	{`date("01/07/2024", "02/01/2006").Format("Jan 2")`, "Jul 1"}, {`date("9999-12-31") + n`, "! the result is outside the years 1 to 9999"},

	{"len(1..n * 1000000000000)", "! " + errTooMuch.Error()}, {`repeat(word, 9000000000)`, "! " + errTooMuch.Error()},
	{"count(1..100000, any(1..n * 10000, # < 0))", "! " + errTooMuch.Error()}, {"reduce(1..99, #acc + #acc, word)", "! " + errTooMuch.Error()},
	{"reduce(1..99, [#acc, #acc], n)", "! " + errTooMuch.Error()}, {"reduce(1..99, #acc * #acc, n)", "! " + errOverflow.Error()},
	{"uper(word)", `! unknown function uper; did you mean "upper"?`}, {"upper()", "! upper takes 1 argument"}, {"word.Close()", "! unknown method Close"},
	{`word matches "("`, "! error parsing regexp: missing closing ): `(`"},
}

func TestEvaluate(t *testing.T) {
	for _, c := range cases {
		if got := evaluate(c[0]); got != c[1] {
			t.Errorf("%s gives %s, want %s", c[0], got, c[1])
		}
	}
	if got := evaluate("n = 1"); !strings.HasSuffix(got, "== compares") {
		t.Error(got)
	}
}

func TestArithmeticAgreesWithFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	decimal := func() (v Value) {
		return Value{kind: number, n: int64(random.Uint64()) >> random.IntN(64), d: tens[random.IntN(len(tens))]}
	}
	operations := map[byte]func(z, x, y *big.Rat) *big.Rat{'+': (*big.Rat).Add, '-': (*big.Rat).Sub, '*': (*big.Rat).Mul, '/': (*big.Rat).Quo}
	for range 3000 {
		a, b := decimal(), decimal()
		if compareNumbers(&a, &b) != a.rat().Cmp(b.rat()) {
			t.Fatalf("%v and %v are in the wrong order", a.rat(), b.rat())
		}
		for op, operation := range operations {
			if op == '/' && b.n == 0 {
				continue
			}
			got, want := new(Machine).calculate(op, &a, &b), operation(new(big.Rat), a.rat(), b.rat())
			if got.rat().Cmp(want) != 0 {
				t.Fatalf("%v %c %v gives %v", a.rat(), op, b.rat(), got.rat())
			}
			if cell, err := got.Cell(&record.Batch{}); err == nil && op != '/' {
				if spelled, _ := new(big.Rat).SetString(cell.String()); spelled.Cmp(want) != 0 {
					t.Fatalf("%v is spelled %s", want, cell)
				}
			}
		}
	}
}

func TestEveryFunctionTakesEveryKind(t *testing.T) {
	operands := []string{"none", "n", "word", "tags", "column", "true", `date("2024-01-01")`, `duration("1h")`, `""`, "[none]"}
	shapes := []string{"%s[%s]", "%s[%s:]", "%s.AddDate(%s, 0, 0)", "%s.Format(%s)", "%s.After(%s)"}
	for op := range strings.FieldsSeq("+ - * / %% ** == < in contains matches .. and") {
		shapes = append(shapes, "%s "+op+" %s")
	}
	for name := range builtins {
		shapes = append(shapes, name+"(%s, %s)", name+"(%s)%.0s")
	}
	for name := range loops {
		shapes = append(shapes, name+"(%s, %s)")
	}
	for _, shape := range shapes {
		for _, a := range operands {
			for _, b := range operands {
				if source := fmt.Sprintf(shape, a, b); evaluate(source) == "! " {
					t.Errorf("%s fails without a reason", source)
				}
			}
		}
	}
}

func FuzzEvaluate(f *testing.F) {
	for _, c := range cases {
		if !strings.Contains(c[1], errTooMuch.Error()) {
			f.Add(c[0])
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		if first := evaluate(source); !strings.Contains(source, "now") && first != evaluate(source) {
			t.Errorf("%s gives two results", source)
		}
	})
}

func ExampleProgram_Run() {
	program, _ := Compile("rating > 4 ? price * 1.1 : price", nil)
	fmt.Println(program.Run(map[string]any{"rating": 5, "price": 3}))
	// Output: 3.3 <nil>
}
