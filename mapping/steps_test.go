package mapping_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/garner/garner/mapping"
	"github.com/garner/garner/record"
)

func TestSteps(t *testing.T) {
	for name, c := range map[string][3]string{
		"headers": {
			`[map: {a: "Frei  ab?", b: frei_ab, c: e-mail, d: {from: Nope, optional: true}, e: {const: 01870}, f: note_2}]`,
			"Frei  ab?,E-Mail ,note,note\n1,x,y,z\n", "a=1 b=1 c=x e=01870 f=z",
		},
		"missing header": {`[map: {a: E-Mial}]`, "E-Mail,b\nx,1\n", `there is no column "E-Mial" for step 1; did you mean "E-Mail"?`},
		"documents": {
			`[map: {a: nope, b: user.name, c: user, d: {expr: 'user.age + len(tags)'}}]`,
			`{"user":{"name":"Al","age":3},"tags":[1]}`, `b=Al c={"age":3,"name":"Al"} d=4`,
		},
		"first and default": {`[map: {c: {first: [mail, fax, tel], default: none}}]`, "id,mail,tel\n1,m,t\n2, ,t\n3,,\n", "c=m\nc=t\nc=none"},
		"default":           {`[set: {b: {default: 0}, c: {from: nope, default: DE}}]`, "a,b\nx,\n", "a=x b=0 c=DE"},
		"words": {
			`[map: {id: id, p: {from: pets, type: bool, truthy: [ja, GRÖSSE], falsy: [no]}}]`, "id,pets\n1, JA \n2,No\n3,\n4,größe\n5,hm\n",
			"id=1 p=true\nid=2 p=false\nid=3\nid=4 p=true\n" + `! line 6, column "p": "hm" is not among the words ja, GRÖSSE, no (from "pets")`,
		},
		"otherwise": {`[set: {a: {words: {m: male, 1: 2.50}, otherwise: null}}]`, "a,b\nM,x\n1,x\nq,x\n", "a=male b=x\na=2.50 b=x\nb=x"},
		"regular expressions": {
			`[map: {n: {from: a, extract: '(\d+) bed', type: int, on_error: null}, f: {from: a, matches: '(?i)free'}}]`,
			"a,b\n2 beds FREE,x\nnone,x\n", "n=2 f=true\nf=false",
		},
		"keep": {`[set: {a: {type: int, on_error: keep}}]`, "a,b\n007,x\n2 (+2),x\n", "a=7 b=x\na=2 (+2) b=x"},
		"lists": {
			`[map: {l: {from: a, split: [",", ";"], clean: upper}, j: {from: a, split: [",", ";"], join: "+"}, n: {from: b, split: " ", type: int}}]`,
			"a,b\n\"de, en;;fr\",1 2\n", `l=["DE","EN","FR"] j=de+en+fr n=[1,2]`,
		},
		"layouts": {
			`[map: {d: {from: a, type: date, layout: [DD.MM.YYYY, MMM D YY]}, n: {from: b, layout: "1.234,56 €"}}]`,
			"a;b\n1.2.2024;1.234 €\nMär 3 99;0,50\n31.02.2024;1\n",
			"d=2024-02-01 n=1234\nd=1999-03-03 n=0.5\n" + `! line 4, column "d": "31.02.2024" is no date in the layout DD.MM.YYYY or MMM D YY (from "a")`,
		},
		"zone": {
			`[map: {t: {layout: "DD.MM.YYYY HH:mm", time_zone: Europe/Berlin}}]`, "t,b\n01.07.2024 12:00,x\n27.10.2024 02:30,x\n31.03.2024 02:30,x\n",
			"t=2024-07-01T10:00:00Z\nt=2024-10-27T00:30:00Z\n" + `! line 4, column "t": "31.03.2024 02:30" is a time that the clocks of Europe/Berlin skip`,
		},
		"type by the column's style": {`[map: {a: {type: decimal}, b: {type: date}}]`, "a;b\n1.234;01/02/2024\n1,5;13/02/2024\n", "a=1234 b=2024-02-01\na=1.5 b=2024-02-13"},
		"ambiguous type": {
			`[map: {b: {type: date}}]`, "a,b\nx,01/02/2024\n", `! line 2, column "b": "01/02/2024" can be read in more than one way; give the rule a layout`,
		},
		"codes":          {`[filter: 'zip == "01870" or zip == "1"', set: {z: {expr: zip + town}}]`, "zip,town\n1870,a\n01870,b\n", "zip=01870 town=b z=01870b"},
		"decimal commas": {`[set: {c: {expr: a + b}}]`, "a;b\n0,1;0,20\n1;\n", "a=0,1 b=0,20 c=0.3\na=1"},
		"a stray word": {
			`[map: {c: {expr: a + b}}]`, "a,b\n1,2\ntwo,three\n3,4\n", "c=3\nc=7\n" + `! line 3, column "c": "two" in a is not a number`,
		},
		"long integers": {`[map: {c: {expr: a - b + (a + b) * 0}}]`, "a,b\n123456789012345678901234,123456789012345678901230\n", "c=4"},
		"ambiguous number": {
			`[map: {c: {expr: a + a}}]`, "a;b\n1,234;x\n",
			`! line 2, column "c": "1,234" in a can be read in more than one way; map it with a type and a layout first`,
		},
		"mixed number styles": {
			`[map: {c: {expr: a + a}}]`, "a|b\n2.5|x\n1,5|x\n", "c=5\n" + `! line 3, column "c": "1,5" in a is not a number`,
		},
		"article numbers":       {`[map: {c: {expr: a + b}}]`, "a,b\n12-345,x\n", "c=12-345x"},
		"explode over a column": {`[explode: {from: l, as: a}]`, `{"a":0,"l":[1,2]}`, "a=1\na=2"},
		"earlier rule":          {`[map: {n: {from: a, extract: '\d+'}, m: {expr: n * 2}}]`, "a,b\nx2,y\n", "n=2 m=4"},
		"null in conditions": {
			`[check: a < 5, filter: b > 0]`, "a,b\n,1\n1,\n7,1\n", "b=1\n" + `! line 4, column "a": the check a < 5 fails, a is "7"`,
		},
		"drop":      {`[drop: [a, user]]`, `{"a":1,"b":2,"user":{"x":1}}`, "b=2"},
		"drop typo": {`[drop: [secrte]]`, "secret,b\n1,2\n", `there is no column "secrte" for step 1; did you mean "secret"?`},
		"distinct": {
			`[distinct: {by: [k], keep: last, count: n}]`, "k,v\na,1\nb,2\na,3\n,4\n,5\n", "k=b v=2 n=1\nk=a v=3 n=2\nv=4 n=1\nv=5 n=1",
		},
		"distinct rows": {`[distinct: {}]`, "k,v\na,1\na,1\na,2\n", "k=a v=1\nk=a v=2"},
		"explode text": {
			`[explode: {from: tags, as: tag, split: ",", index: i}, set: {x: {expr: tag + 1}}]`, "id,tags\n1,\"5, 6\"\n2,\n", "id=1 tag=5 i=1 x=6\nid=1 tag=6 i=2 x=7\nid=2",
		},
		"explode objects": {
			`[explode: {from: items, drop_empty: true}, filter: items.n > 1]`,
			`{"id":1,"items":[{"n":1},{"n":2,"s":{"t":"é\n"}}]}` + "\n" + `{"id":2,"items":[]}`, "id=1 items.n=2 items.s.t=é\n",
		},
	} {
		t.Run(name, func(t *testing.T) { expect(t, run(c[0], c[1]), c[2]) })
	}
}

func TestLateValuesOverturnTheGuess(t *testing.T) {
	const rows = 40_000
	for _, c := range [][4]string{
		{"1.234", "1,5", "a * 2", "2468"}, {"1870", "01870", "a + a", "18701870"}, {"", "2", "a + a", ""},
		{"01/02/2024", "01/13/2024", "a.Month()", "1"}, {"2", "two", "a + a", "4"},
	} {
		input := "a|b\n" + strings.Repeat(c[0]+"|x\n", rows) + c[1] + "|x\n"
		got := strings.Split(run(`[map: {c: {expr: "`+c[2]+`"}}]`, input), "\n")
		if len(got) != rows+1 || strings.TrimPrefix(got[0], "c=") != c[3] || strings.HasPrefix(got[rows], "!") != (c[1] == "two") {
			t.Errorf("%v: %d lines, from %q to %q", c, len(got), got[0], got[len(got)-1])
		}
	}
}

func TestMistakes(t *testing.T) {
	_, err := decode("- map:\n    a: {form: x, type: dat}\n")
	if text := fmt.Sprint(err); !strings.Contains(text, `unknown key "form"; did you mean "from"?`) || !strings.Contains(text, `did you mean "date"?`) {
		t.Error(err)
	}
	_, err = mapping.Compile(mapping.Env{}, must(decode(`- map:
    a: {expr: "uper(x)"}
    b: {extract: "(", clean: [trimm]}
    c:
      layout: dd.mm.yyyy
      time_zone: Mars
    beds: {from: x, const: 1}
    d: {type: int, default: many}
- filter: bed > 0
- fingerprint: {of: [email]}
- set: {d: {layout: "%d.%m.%Y"}}
`))...)
	expect(t, fmt.Sprint(err), `line 2: in the expression "uper(x)": unknown function uper; did you mean "upper"?
line 3: unknown way to clean "trimm"; did you mean "trim"?
line 3: the regular expression is wrong: missing closing ): `+"`(`"+`
line 5: the layout "dd.mm.yyyy" is wrong: mm is the minute, and needs an hour before it; the month is MM
line 6: unknown time zone "Mars"; use a name such as Europe/Berlin or UTC, or an offset such as +02:00
line 7: the rule for beds takes only one of from, first, const and expr
line 8: the default "many" is not of type int
line 9: the steps before this give no column "bed"; did you mean "beds"?
line 10: the steps before this give no column "email"; use one of a, b, c, beds, d
line 11: the layout "%d.%m.%Y" is wrong: write its parts as letters, as in DD.MM.YYYY or YYYY-MM-DD HH:mm:ss`)
}

func TestFingerprint(t *testing.T) {
	for _, c := range [][3]string{
		{"{email: a}", "a,b\n Ann@Example.ORG ,x\n", "5:email,15:ann@example.org,"},
		{"{phone: b, Name: a}", "a,b\nJÜRGEN  Groß,+49 (0)30 123-45\n", "4:name,13:jürgen gross,5:phone,9:493012345,"},
		{"{name: a, phone: b}", `{"a":"ju\u0308rgen\u00a0ＧROSS","b":4.93012345e8}`, "4:name,13:jürgen gross,5:phone,9:493012345,"},
		{"{phone: b, email: a}", "a,b\n,0049 30 12345\n", "5:phone,9:493012345,"},
		{"{phone_model: a, tel_2: b}", "a,b\nPixel 9,(030) 1\n", "11:phone_model,7:pixel 9,5:tel_2,4:0301,"},
		{"{n: a, t: b}", "a,b\n2.50,2024-03-01 00:00\n", "1:n,3:2.5,1:t,10:2024-03-01,"},
		{"{n: a, t: b}", `{"a":25e-1,"b":"2024-03-01"}`, "1:n,3:2.5,1:t,10:2024-03-01,"},
	} {
		sum := sha256.Sum256([]byte(c[2]))
		expect(t, run(`[fingerprint: {as: f, of: `+c[0]+`}, map: {f: f}]`, c[1]), fmt.Sprintf("f=%x", sum[:16]))
	}
	expect(t, run(`[fingerprint: {of: {email: a, tel: b}}]`, `{"a":" ","b":"n/a"}`), "a=  b=n/a")
}

// passing is a user's step that says nothing of where its rows come from.
type passing struct{}

func (passing) Apply(_ context.Context, _ mapping.Env, in record.Source) (record.Source, error) {
	return in, nil
}

func TestOwnStepsAndFunctions(t *testing.T) {
	env := mapping.Env{Nulls: []string{"NA"}, Functions: map[string]mapping.Function{
		"double": func(args ...any) (any, error) { return args[0].(int64) * 2, nil },
	}}
	chain := must(mapping.Compile(env, passing{},
		mapping.Func{Sets: []string{"n"}, Each: func(r *mapping.Row) error {
			if r.Get("a").String() == "skip" {
				return mapping.ErrSkip
			}
			r.Set("n", r.Line())
			return nil
		}},
		mapping.Map{{As: "x", Expr: "double(n)"}, {As: "y", Expr: "double(b)", OnError: "null", Default: 0.5}},
	))
	expect(t, show(must(chain.Apply(t.Context(), source("a,b\nx,NA\nskip,1\ny,4\n")))[0]), "x=4 y=0.5\nx=8 y=8")
	expect(t, fmt.Sprint(chain.Counts()), "{3 1}")
}

// Whatever the cells hold, a source gives the same each time that it is read.
func FuzzSteps(f *testing.F) {
	f.Add("a,b\n1,2\n\"[1,{\"\"k\"\":2}]\",x;y\n1.234,01/02/2024\n \n")
	f.Add(`{"a":{"k":[1]},"b":"2024-03-31 02:30"}` + "\n" + `{"a":[{"k":1},null],"b":1e999}` + "\n{")
	const steps = `
- set:
    e: {expr: a + b, on_error: null}
    k: {from: a.k, optional: true}
    t: {from: b, time_zone: Europe/Berlin, on_error: keep}
    n: {from: a, type: decimal, on_error: null}
    l: {from: a, split: ";", clean: [title, unaccent, digits], on_error: null}
- explode: {from: a, split: ";"}
- fingerprint: {of: {n: a, tel: b}}
- check: a != 3
- distinct: {by: b, count: c}`
	f.Fuzz(func(t *testing.T, input string) {
		chain := compile(mapping.Env{}, steps)
		in := must(chain.Apply(t.Context(), source(input)))[0]
		first, counts := show(in), chain.Counts()
		if second := show(in); second != first || chain.Counts() != counts {
			t.Errorf("a second reading gives %q and %v, not %q and %v", second, chain.Counts(), first, counts)
		}
	})
}
