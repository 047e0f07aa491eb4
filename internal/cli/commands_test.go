package cli_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/garner/garner/pipeline/builtin"
)

const (
	monday  = "id,item,qty\n1,bolt,5\n2,nut,70\n"
	tuesday = "id,item,qty\n1,bolt,6\n3,washer,\n"
)

// twoDays loads the table stock twice, which inserts, changes and deletes a row.
func (u *user) twoDays() {
	u.ok("load", u.file("stock.csv", monday), "--key", "id", "--at", "2024-01-01")
	u.ok("load", u.file("stock.csv", tuesday), "--snapshot", "--at", "2024-01-02")
}

func TestTheExampleOfTheReadme(t *testing.T) {
	u := newUser(t)
	got := u.run("load", "../../examples/offers.xlsx", "--key", "id")
	contains(t, got.stderr, "offers: 12 new, 0 changed, 0 deleted, 0 unchanged, 0 rejected (run 1)\n")
	equal(t, got.stdout, "")
	equal(t, u.query("SELECT postcode, rent, free_from FROM offers WHERE id = 3"), "01067,395.5,2025-03-15")
	equal(t, u.ok("load", "../../examples/offers.xlsx", "--json"),
		`{"run":2,"inserted":0,"updated":0,"deleted":0,"unchanged":12,"rejected":0}`+"\n")
}

func TestHistoryCommands(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		u.twoDays()
		for _, line := range []string{"~ id=1  qty: 5 -> 6\n", "- id=2  item: \"nut\"  qty: 70\n", "+ id=3  item: \"washer\"\n"} {
			contains(t, u.ok("diff", "stock"), line)
		}
		contains(t, u.ok("diff", "stock", "--from", "1", "--to", "2", "--format", "jsonl"), `"op":"update","key":"1","column":"qty","old":5,"new":6}`)
		equal(t, u.ok("export", "stock", "--as-of", "1"), monday)
		equal(t, u.ok("export", "stock", "--as-of", "2024-01-01T12:00:00Z"), monday)
		contains(t, u.ok("history", "stock", "2"), "insert", "delete", "nut")
		contains(t, u.ok("export", "stock", "--history"), "_valid_from")
		equal(t, strings.Count(u.ok("runs", "--format", "jsonl"), "\n"), 2)

		u.ok("undo", "2")
		equal(t, u.ok("export", "stock"), monday)
		u.ok("forget", "stock", "2")
		u.ok("load", u.file("stock.csv", monday))
		equal(t, u.query("SELECT count(*) FROM stock_history WHERE id = 2"), "0")
		u.ok("forget", "stock", "2", "--lift")
		equal(t, u.load(u.path("stock.csv")), counts{Inserted: 1, Unchanged: 1})
	})
}

func TestDryRun(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		contains(t, u.ok("load", u.file("stock.csv", monday), "--key", "id", "--dry-run"), "+ id=2")
		u.fails(1, "", "export", "stock")
		u.ok("load", u.path("stock.csv"), "--key", "id")
		contains(t, u.ok("load", u.file("stock.csv", tuesday), "--dry-run"), "~ id=1  qty: 5 -> 6\n")
		equal(t, u.load(u.path("stock.csv"), "--dry-run"), counts{Inserted: 1, Updated: 1})
		equal(t, u.ok("export", "stock"), monday)
	})
}

func TestKeysOnTheCommandLine(t *testing.T) {
	u := newUser(t)
	path := u.file("t.csv", "shelf,slot,item\n\"A,B\",1,bolt\nA,2,nut\n")
	u.ok("load", path, "--key", "shelf, slot")
	contains(t, u.ok("history", "t", "A,2"), "nut")
	contains(t, u.ok("history", "t", "A,B", "1"), "bolt")
	contains(t, u.ok("history", "t", `"A,B",1`), "bolt")
	u.fails(2, "shelf,slot", "history", "t", "A")
	u.ok("load", path, "--key", "shelf", "--table", "single")
	contains(t, u.ok("history", "single", "A,B"), "bolt")
}

func TestInboxAndStdin(t *testing.T) {
	u := newUser(t)
	u.file("2.csv", tuesday)
	u.file("1.csv", monday)
	u.ok("load", u.path("*.csv"), "--table", "t", "--key", "id")
	equal(t, u.query("SELECT qty FROM t WHERE id = 1"), "6")
	u.file("3.csv", "id,item,qty\n4,pin,1\n")
	equal(t, u.load(u.path("*.csv"), "--table", "t", "--key", "id"), counts{Inserted: 1})

	u.stdin = `{"id": 5, "item": "rivet"}`
	equal(t, u.load("-", "--table", "t", "--format", "jsonl"), counts{Inserted: 1})
}

func TestTheTableIsNamedAfterTheFile(t *testing.T) {
	u := newUser(t)
	u.twoDays()
	u.ok("export", "stock", "-o", u.path("Spring Offers (2).CSV.gz"))
	u.ok("load", u.path("Spring Offers (2).CSV.gz"))
	equal(t, u.query("SELECT count(*) FROM spring_offers_2"), "2")
}

func TestFlagsReachTheLoad(t *testing.T) {
	u := newUser(t)
	path := u.file("t.txt", "title|x|y|z\nid|a, b|day|price\n1|7|01/02/2024|1.234\n2|NA|03/04/2024|5\n3|caf\xe9\n")
	got := u.load(path, "--format", "csv", "--delimiter", "|", "--header-row", "2", "--encoding", "windows-1252", "--key", "id",
		"--type", "a, b=text,id=int", "--null", "NA", "--date-order", "dmy", "--decimal", "comma", "--max-rejects", "1",
		"--current-name", "current_{table}", "--history-name", "historic_{table}")
	equal(t, got, counts{Inserted: 2, Rejected: 1})
	equal(t, u.ok("sql", "SELECT a_b, day, price FROM current_t ORDER BY id", "--format", "jsonl"),
		`{"a_b":"7","day":"2024-02-01","price":1234}`+"\n"+`{"a_b":null,"day":"2024-04-03","price":5}`+"\n")
	equal(t, u.query("SELECT count(*) FROM historic_t"), "2")
	contains(t, u.ok("rejects", "1"), "3|café")
}

func TestTableOutput(t *testing.T) {
	u := newUser(t)
	u.ok("load", u.file("t.csv", "id,name,n\n1,日本,5\n20,\"a\x1b[2J\nb\u202e\",\n"), "--key", "id")
	equal(t, u.ok("export", "t", "--format", "table"), ""+
		"id  name               n\n"+
		"--  -----------------  -\n"+
		" 1  日本               5\n"+
		`20  a\x1b[2J\nb\u202e`+"\n")
	u.ok("load", u.stock(2500, 1), "--table", "many", "--key", "id")
	equal(t, strings.Count(u.ok("sql", "SELECT * FROM many"), "\n"), 2502)
}

func TestListingsComeInEveryFormat(t *testing.T) {
	u := newUser(t)
	u.twoDays()
	for _, format := range builtin.Registry().Formats {
		for rows, command := range [][]string{
			1: {"tables"}, 2: {"sql", "SELECT id, item, qty * 1.5 AS more FROM stock"}, 3: {"tables", "stock"}, 6: {"diff", "stock"},
		} {
			if command != nil {
				path := u.path("list" + format.Extensions[0])
				u.ok(append(command, "-o", path)...)
				equal(t, newUser(t).load(path), counts{Inserted: rows})
			}
		}
		for _, command := range [][]string{{"runs"}, {"rejects"}, {"history", "stock", "1"}} {
			u.ok(append(command, "--format", format.Name)...)
		}
	}
}

func TestExportGuards(t *testing.T) {
	u := newUser(t)
	u.ok("load", u.file("t.csv", "id,note\n1,=1+1\n"), "--key", "id")
	got := u.run("export", "t")
	equal(t, got.stdout, "id,note\n1,'=1+1\n")
	contains(t, got.stderr, "--exact")

	must(t, os.Symlink(u.db, u.path("link.csv")))
	for _, path := range []string{u.db, u.db + "-wal", u.path("link.csv")} {
		u.fails(2, "database itself", "export", "t", "-o", path)
		u.fails(2, "database itself", "sql", "SELECT 1", "-o", path)
	}
	u.fails(1, "", "sql", "SELECT nothing FROM t", "-o", u.path("t.csv"))
	u.fails(1, "", "sql", "DELETE FROM t")
	equal(t, u.load(u.path("t.csv")), counts{Unchanged: 1})
}

func TestExitCodes(t *testing.T) {
	u := newUser(t)
	path := u.file("stock.csv", monday)
	for words, args := range map[string][]string{
		"unknown command":   {"lod"},
		"unknown flag":      {"load", path, "--keys", "id"},
		"too few arguments": {"load"},
		"unexpected":        {"runs", "1"},
		"name it with":      {"load", "-", "--format", "csv"},
		"several files":     {"load", u.path("*.csv")},
		"give --format":     {"load", u.file("a.odd", monday)},
		"unknown format":    {"export", "stock", "--format", "odd"},
		"unknown type":      {"load", path, "--type", "id=number"},
		"COLUMN=TYPE":       {"load", path, "--type", "id"},
		"--duplicates":      {"load", path, "--duplicates", "any"},
		"--at":              {"load", path, "--at", "noon"},
		"--as-of":           {"export", "stock", "--as-of", "noon"},
		"--key is empty":    {"load", path, "--key", ""},
		"--db is empty":     {"load", path, "--db", ""},
		"name a shell":      {"completion"},
		"\"bsh\"":           {"completion", "bsh"},
		"not a run":         {"undo", "last"},
		"postgres://":       {"tables", "--db", "oracle://localhost/x"},
		"auto, bar":         {"tables", "--progress", "yes"},
		"encoding":          {"load", path, "--encoding", "odd"},
		"delimiter":         {"load", path, "--delimiter", "odd"},
	} {
		u.fails(2, words, args...)
	}
	u.fails(1, "gone.csv", "load", u.path("gone.csv"))
	u.fails(1, "garner.db", "tables")
	if _, err := os.Stat(u.db); err == nil {
		t.Error("a command that failed has made a database")
	}
	u.twoDays()
	u.fails(1, "other", "export", "other")
	u.fails(1, "9", "undo", "9")
	contains(t, u.ok("version"), "garner ")
}

func TestNoPasswordIsPrinted(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		const secret = "hunter2"
		wrong := "postgres://me:" + secret + "@127.0.0.1:port/x"
		if scheme, rest, ok := strings.Cut(u.db, "://"); ok {
			wrong = scheme + "://garner:" + secret + rest[strings.Index(rest, "@"):]
		}
		u.db = wrong
		for _, args := range [][]string{
			{"tables"}, {"tables", "--progress", "json"}, {"load", "--help"}, {wrong}, {"runs", wrong},
			{"load", wrong, "--db", u.path("x.db"), "--progress", "json"}, {"tables", "--db", "dbname=x password=" + secret},
		} {
			if got := u.run(args...); got.stdout+got.stderr == "" || strings.Contains(got.stdout+got.stderr, secret) {
				t.Errorf("garner %q gave %+v", args, got)
			}
		}
	})
}

func TestProgressAsJSON(t *testing.T) {
	u := newUser(t)
	for path, ending := range map[string]string{u.file("a.csv", monday): "summary", u.path("gone.csv"): "error"} {
		var events []string
		for line := range strings.Lines(u.run("load", path, "--progress", "json").stderr) {
			var e struct{ Event string }
			must(t, json.Unmarshal([]byte(line), &e))
			events = append(events, e.Event)
		}
		equal(t, events[0], "job_started")
		equal(t, strings.Join(events[len(events)-2:], " "), "job_finished "+ending)
	}
}

func TestHelpAndCompletion(t *testing.T) {
	u := newUser(t)
	u.twoDays()
	manual, err := os.ReadFile("../../docs/commands.md")
	must(t, err)
	for command := range strings.FieldsSeq("load export sql tables runs rejects history diff undo forget serve version") {
		contains(t, u.ok(command, "--help"), "Examples:\n")
		for line := range strings.Lines(u.ok("__complete", command, "--")) {
			if flag, _, ok := strings.Cut(line, "\t"); ok {
				contains(t, string(manual), "`"+command, flag)
			}
		}
	}
	contains(t, u.ok("completion", "bash"), "__start_garner")
	contains(t, u.ok("__complete", "export", "st"), "stock\n")
	contains(t, u.ok("__complete", "load", "--table", ""), "stock\n")
	contains(t, u.ok("__complete", "runs", "--format", ""), "xlsx\n", "table\n")
	contains(t, u.ok("__complete", "load", "--missing", ""), "keep\n")
}
