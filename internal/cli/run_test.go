package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (u *user) read(name string) string {
	u.t.Helper()
	text, err := os.ReadFile(u.path(name))
	must(u.t, err)
	return string(text)
}

func TestCheckReportsEveryMistakeWithItsLine(t *testing.T) {
	u := newUser(t)
	config := u.file("garner.yaml", `pipelines:
  a:
    needs: [b, ofers]
    from: {file: x.csv, sheet: 3}
    steps:
      - mapp: {}
      - map: {a: {frm: b}}
      - filter: a >
    into: {tabel: x}
  b:
    needs: a
    from:
      file: ${NOPE}/x
    into:
      key: id
      max_rejects: many
      key: x
      missing: nul
  offers:
    from: {sql: {url: a.db, table: t, since: at}}
    into:
      table: d
      snapshot: true
  e:
    from: {sql: {url: "oracle://u:hunter2@h/d", table: t}}
`)
	for _, command := range []string{"check", "run"} {
		got := u.run(command, "-c", config)
		equal(t, got.code, 2)
		contains(t, got.stderr, `line 3: needs: there is no pipeline "ofers"; did you mean "offers"?`, "line 3: needs: these pipelines form a cycle",
			`line 4: "sheet" belongs under "file"`, `line 6: unknown step "mapp"; did you mean "map"?`, `line 7: map: unknown key "frm"`, "line 8: ",
			`line 9: unknown target "tabel"`, "line 13: the variable NOPE is not set", "line 16: max_rejects takes a whole number",
			`line 17: "key" is given twice`, `line 18: missing cannot be "nul"`, "line 23: into: a source that resumes",
			"line 25: sql: the database must be", `needs "into"`)
		equal(t, strings.Contains(got.stderr, "hunter2"), false)
	}
	for text, words := range map[string]string{
		"": "empty", "pipelines:\n\ta: 1": "line 2", "a: &x [*x]": "line 1", "pipelines: {}\n---\nb: 1": "second document", "- a": "keys",
	} {
		u.fails(2, words, "check", "-c", u.file("garner.yaml", text))
	}
	u.fails(2, "garner init", "run", "-c", u.path("none.yaml"))
}

func TestAFailureStopsOnlyThePipelinesThatNeedIt(t *testing.T) {
	u := newUser(t)
	u.file("ok.csv", "id,v\n1,NA\n2,b\n")
	u.file("twice.csv", "id,v\n1,a\n1,b\n")
	config := u.file("garner.yaml", `pipelines:
  after: {needs: bad, from: {table: bad}, into: {file: bad.csv}}
  out: {needs: good, from: {table: good}, into: {file: out.jsonl}}
  bad: {from: {file: twice.csv}, into: {key: id}}
  good: {from: {file: ok.csv}, into: {key: id, null: NA, missing: null, max_rejects: "${N:-3}"}}
`)
	got := u.run("run", "-c", config, "--json")
	equal(t, got.code, 1)
	contains(t, got.stdout, `"after","status":"skipped"`, `"bad","status":"failed"`, `"good","status":"completed","run":1,"inserted":2`)
	contains(t, got.stderr, "into.duplicates")
	equal(t, u.read("out.jsonl"), "{\"id\":1,\"v\":null}\n{\"id\":2,\"v\":\"b\"}\n")
	u.ok("run", "-c", config, "out")
	u.fails(2, `did you mean "good"`, "run", "-c", config, "god")
}

func TestAnInboxStartsOverOnlyWhenItsPipelineChanges(t *testing.T) {
	u := newUser(t)
	u.file("a.csv", "id,v\n1,a\n")
	run := func(text string) string {
		return u.ok("run", "p", "--json", "-c", u.file("garner.yaml", "pipelines:\n  other: {from: {file: '${UNSET}'}, into: x}\n  p:\n"+text))
	}
	contains(t, run("    from: {file: {path: '*.csv', delimiter: ','}}\n    into: {key: id}"), `"inserted":1`)
	contains(t, run("    into: {key: [id]} # the same\n    from: {file: {delimiter: ',', path: ['*.csv']}}"), `"unchanged":0`)
	contains(t, run("    from: {file: '*.csv'}\n    into: {key: id}"), `"unchanged":1`)
}

func TestVariablesStayValuesAndStayHidden(t *testing.T) {
	u := newUser(t)
	config := u.copying("{file: DB}", "{table: t}")
	u.db = "s3cret}, x: {.csv"
	got := u.run("run", "-c", config, "--db", u.path("other.db"))
	contains(t, got.stderr, "${GARNER_DB}: no such file")
	u.file(u.db, "id\n1\n")
	u.ok("run", "-c", config, "--db", u.path("other.db"))
	equal(t, strings.Contains(got.stderr+u.ok("runs", "--db", u.path("other.db"), "--format", "csv"), "s3cret"), false)
}

func TestRejectsOfPlainSinksAreNeverDropped(t *testing.T) {
	for _, into := range []string{"file: out.csv", "sql: {url: out.db, table: t}"} {
		u := newUser(t)
		u.file("in.csv", "id,v\n1,2\n2,3,4\n3,x\n")
		u.fails(1, "into.max_rejects", "run", "-c", u.copying("{file: in.csv}", "{"+into+"}"))
		contains(t, u.ok("run", "--json", "-c", u.copying("{file: in.csv}", "{"+into+", max_rejects: 2, type: {v: int}}")), `"rejected":2,"written":1`)
		contains(t, u.read("copy.rejects.csv"), `in.csv,3,`, `"2,3,4"`, "in.csv,4,v,")
	}
}

func TestInitWritesAPipelineThatRuns(t *testing.T) {
	u := newUser(t)
	source, config := u.file("Odd #1 ${X}.csv", "Order No;\"a: b\n#c\";null\n1;x;\n2;\"y\nz\";3\n"), u.path("garner.yaml")
	u.ok("init", source, "-c", config)
	contains(t, u.read("garner.yaml"), "key: [order_no]")
	contains(t, u.ok("run", "-c", config, "--json"), `"inserted":2`)
	u.fails(1, "exists already", "init", source, "-c", config)

	u.file("garner.yaml", strings.NewReplacer("    # steps:", "    steps:", "    #   ", "      ").Replace(u.read("garner.yaml")))
	contains(t, u.ok("run", "-c", config, "--json"), `"unchanged":2`)
}

func TestSuppliersExample(t *testing.T) {
	u := newUser(t)
	must(t, os.CopyFS(u.dir, os.DirFS(filepath.Join("..", "..", "examples", "suppliers"))))
	config := u.path("garner.yaml")
	u.ok("run", "-c", config)
	equal(t, u.read("in-stock.csv"), `supplier,sku,name,ean,price,valid_from
nordholz,N-100,Regal Kiefer,4006381333931,1249,2025-02-01
nordholz,N-102,Tisch Buche,,310.5,2025-03-01
oakline,OL-7,Oak stool,4006381333948,42.5,2025-02-20
`)
	contains(t, u.ok("rejects", "--format", "csv"), "vielleicht")

	u.file("garner.yaml", strings.Replace(u.read("garner.yaml"), "falsy: [nein]", "falsy: [nein, vielleicht]", 1))
	u.ok("rejects", "--retry", "-c", config)
	equal(t, u.query("SELECT name FROM products WHERE sku = 'N-103'"), "Bank Lärche")
	equal(t, strings.Contains(u.ok("rejects", "--format", "csv"), "vielleicht"), false)
}

func TestMatchListsPairsAndTheRest(t *testing.T) {
	u := newUser(t)
	u.file("a.csv", "id,mail\n1,X@example.org\n2,y@example.org\n3,\n")
	u.file("b.csv", "id,email\n7, x@example.org\n8,\n")
	u.ok("run", "-c", u.file("garner.yaml", `pipelines:
  a: {from: {file: a.csv}, steps: [fingerprint: {as: person, of: {email: mail}}], into: {key: id}}
  b: {from: {file: b.csv}, steps: [fingerprint: {of: [email]}], into: {key: id}}
`))
	got := u.run("match", "a", "b", "--format", "csv")
	contains(t, got.stderr, "1 pair, 2 only in a, 1 only in b")
	contains(t, got.stdout, "match,person,a_id,a_mail,a_person,b_id,", "\nboth,", "\nonly_a,,3,", "\nonly_b,,,,,8,")
	contains(t, u.run("match", "a", "b", "--on", "mail=email").stderr, "0 pairs")
	u.fails(1, "did you mean", "match", "a", "b", "--on", "mail")
}
