package cli_test

import (
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/garner/garner/internal/server/auth"
	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/testserver"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/pipeline/builtin"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

var writeFixtures = flag.Bool("write-fixtures", false, "write the warehouses of the current format in testdata/formats anew")

const fixturePassword = "of the fixtures only"

// TestStoredFormats opens warehouses that an earlier garner wrote. See testdata/formats/README.md.
func TestStoredFormats(t *testing.T) {
	folder, err := filepath.Abs("../../testdata/formats/1")
	must(t, err)
	if _, err := os.Stat(filepath.Join(folder, "..", fmt.Sprint(warehouse.FormatVersion))); err != nil {
		t.Errorf("the current format has no fixtures: %v", err)
	}
	for name, fresh := range map[string]func(testing.TB) string{"sqlite": nil, "postgres": testserver.Postgres, "mysql": testserver.MySQL} {
		t.Run(name, func(t *testing.T) {
			if *writeFixtures {
				newFixture(t, folder, name, fresh).write()
			}
			f := newFixture(t, folder, name, fresh)
			f.restore()
			sameLines(t, f.transcript(), string(f.read(f.golden)))
			f.takesOtherClients()
			f.reloadsAsNoChange()
			f.takesChanges()
			f.resumes()
			f.rebuilds()
			f.logsIn()
			f.keepsStaffEdits()
		})
	}
}

// fixture is a user in a new copy of the fixtures' project, with an empty database.
type fixture struct {
	*user
	sqlite         bool
	stored, golden string // paths
}

func newFixture(t *testing.T, folder, name string, fresh func(testing.TB) string) *fixture {
	f := &fixture{user: newUser(t), sqlite: fresh == nil}
	extension := ".bin"
	if !f.sqlite {
		f.db, extension = fresh(t), ".sql"
	}
	// The two have different collations, so neither takes the other's dump.
	if name == "mysql" && strings.Contains(f.query("SELECT version()"), "MariaDB") {
		name = "mariadb"
	}
	f.stored, f.golden = filepath.Join(folder, name+extension), filepath.Join(folder, name+".txt")
	must(t, os.CopyFS(f.dir, os.DirFS(filepath.Join(folder, "project"))))
	t.Chdir(f.dir) // so that no temporary path is stored
	f.execSQLite("shop.sqlite", string(f.read("shop.sql")))
	return f
}

func (f *fixture) read(path string) []byte {
	content, err := os.ReadFile(path)
	must(f.t, err)
	return content
}

func (f *fixture) execSQLite(path, statements string) {
	db, err := sql.Open("sqlite", path)
	must(f.t, err)
	defer db.Close()
	_, err = db.Exec(statements)
	must(f.t, err)
}

// asOtherClient runs SQL without garner.
func (f *fixture) asOtherClient(statements string) {
	if f.sqlite {
		f.execSQLite(f.db, statements)
	} else {
		testserver.Script(f.t, f.db, []byte(statements))
	}
}

func (f *fixture) restore() {
	if f.sqlite {
		must(f.t, os.WriteFile(f.db, f.read(f.stored), 0o600))
	} else {
		f.asOtherClient(string(f.read(f.stored)))
	}
}

func (f *fixture) write() {
	if warehouse.FormatVersion != 1 {
		f.t.Fatal("this garner no longer writes format 1")
	}
	for _, command := range []string{
		"load types-1.csv --table types --key id --type doc=json --type raw=bytes --at 2024-01-01",
		"load types-2.csv --table types --at 2024-02-01",
		"load stock-1.csv --table stock --key site,sku --current-name current_{table} --history-name historic_{table} --at 2024-01-01",
		"load stock-2.csv --table stock --snapshot --at 2024-02-01",
		"load notes.csv",
		"load events.jsonl --key id --time-column at --missing keep --delete-when state=gone",
		"load people.csv --key email --type age=int --max-rejects 2",
		"forget people cy@example.org",
		"load pages.csv --key url",
		"run",
		"load inbox/1.csv --table rents --key id --at 2024-01-01",
	} {
		f.ok(strings.Fields(command)...)
	}
	f.stdin = fixturePassword
	f.ok("user", "add", "desk", "--role", "editor", "--organisation", "north")
	f.onTheSite(func(v *store.View) {
		f.editNote(v, record.Value{}, record.TextValue("007"))
		_, err := v.Submit(f.t.Context(), v.Table("offers"), map[string]string{"id": "5", "rent": "500"})
		must(f.t, err)
	})
	f.asOtherClient("INSERT INTO people_history (email, age) VALUES ('di@example.org', 28);")
	must(f.t, os.WriteFile(f.golden, []byte(f.transcript()), 0o644))
	if f.sqlite {
		must(f.t, os.WriteFile(f.stored, f.read(f.db), 0o644))
	} else {
		must(f.t, os.WriteFile(f.stored, testserver.Dump(f.t, f.db), 0o644))
	}
}

// transcript gives all that garner can tell of the warehouse.
func (f *fixture) transcript() string {
	commands := []string{
		"tables", "runs", "rejects", "user list", "history stock a 2", "history events 1", "diff stock --from 3 --to 4", "diff types",
		"export types --as-of 1", "export stock --as-of 2024-01-15", "export events --as-of 2024-01-05",
	}
	for line := range strings.Lines(f.ok("tables", "--format", "jsonl")) {
		var table struct{ Table string }
		must(f.t, json.Unmarshal([]byte(line), &table))
		commands = append(commands, "tables "+table.Table, "export "+table.Table, "export --history "+table.Table)
	}
	var text strings.Builder
	for _, command := range commands {
		fmt.Fprintf(&text, "$ garner %s\n%s", command, f.ok(strings.Fields(command+" --format jsonl")...))
	}
	return text.String()
}

func sameLines(t *testing.T, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("line %d: got\n%s\nwant\n%s", i+1, gotLines[i], wantLines[i])
		}
	}
	equal(t, len(gotLines), len(wantLines))
}

// change runs a command that writes, and gives its counts and its messages.
func (f *fixture) change(command string, want counts) string {
	f.t.Helper()
	out := f.run(strings.Fields(command + " --json")...)
	var got counts
	if err := json.Unmarshal([]byte(out.stdout), &got); err != nil || out.code != 0 || got != want {
		f.t.Errorf("garner %s: %+v, want %+v", command, out, want)
	}
	return out.stderr
}

// reloadsAsNoChange shows that keys, types, spellings, hashes, inboxes, cursors and forgotten keys are all still understood.
func (f *fixture) reloadsAsNoChange() {
	f.change("load types-2.csv --table types", counts{Unchanged: 3})
	f.change("load stock-2.csv --table stock --snapshot", counts{Unchanged: 5})
	f.change("load notes.csv", counts{Unchanged: 3})
	f.change("load notes.csv --append", counts{Unchanged: 3})
	f.change("load events.jsonl --missing keep", counts{Unchanged: 4})
	f.change("load people.csv --max-rejects 2", counts{Unchanged: 1, Rejected: 2})
	f.change("load pages.csv", counts{Unchanged: 2})
	f.change("run offers", counts{})
	f.change("run orders", counts{})
	f.change("run music", counts{Unchanged: 12})
	f.change("run lab", counts{})
}

func (f *fixture) takesChanges() {
	before := f.ok("export", "stock")
	f.file("stock-3.csv", "site,sku,qty,bin\na,1,6.5,\nA,1,9,\n\"a \",1,11,x\nb,2,1,y\na,2,3,\n")
	f.change("load stock-3.csv --table stock --snapshot", counts{Inserted: 1, Updated: 1, Deleted: 1, Unchanged: 3})
	f.change("undo "+f.query("SELECT max(_run) FROM historic_stock"), counts{Inserted: 1, Updated: 1, Deleted: 1})
	equal(f.t, f.ok("export", "stock"), before)
	f.change("undo 5", counts{Deleted: 3}) // a run from before the backup

	// Only the remembered order makes this a date.
	f.file("types-3.csv", "id,day\n3,01.02.2024\n")
	f.change("load types-3.csv --table types", counts{Updated: 1})
	equal(f.t, f.query("SELECT day, code FROM types WHERE id = 3"), "2024-02-01,A-3")

	f.file("late.jsonl", `{"id":1,"at":"2024-01-05T00:00:00Z","owner":"cy"}`+"\n"+`{"id":2,"at":"2024-01-05T00:00:00Z","owner":"cy"}`)
	f.ok("load", "late.jsonl", "--table", "events", "--missing", "keep")
	equal(f.t, f.query("SELECT id, state, owner FROM events"), "1,done,cy")

	f.ok("forget", "people", "cy@example.org", "--lift")
	f.change("load people.csv --max-rejects 2", counts{Inserted: 1, Unchanged: 1, Rejected: 2})
}

// takesOtherClients comes before any load, which would repair the triggers.
func (f *fixture) takesOtherClients() {
	f.asOtherClient(`INSERT INTO rents_history (id, rent) VALUES (1, 950), (7, 100); INSERT INTO rents_history (id, _op) VALUES (2, 'delete');`)
	equal(f.t, f.query("SELECT id, rent FROM rents ORDER BY id"), "1,950\n7,100")
	equal(f.t, f.query("SELECT rent FROM rents_versions WHERE id = 1 AND _valid_to IS NOT NULL"), "900")
	f.change("load inbox/1.csv --table rents", counts{Inserted: 1, Updated: 1})
}

func (f *fixture) resumes() {
	f.file("inbox/3.csv", "id,rent\n2,800\n8,200\n")
	f.change("run offers", counts{Inserted: 1, Unchanged: 1})
	f.execSQLite("shop.sqlite", "UPDATE orders SET total = 0 WHERE id = 1; INSERT INTO orders VALUES (3, 30, 300)")
	f.change("run orders", counts{Inserted: 1})
}

func (f *fixture) rebuilds() {
	must(f.t, os.Remove("messages.jsonl"))
	samples, tubes := f.ok("export", "sample"), f.ok("export", "tube")
	f.ok("rebuild", "lab")
	equal(f.t, f.ok("export", "sample"), samples)
	equal(f.t, f.ok("export", "tube"), tubes)
	equal(f.t, f.query("SELECT uuid, ul, name FROM sample ORDER BY uuid"), "s1,20,first\ns2,5,")
}

func (f *fixture) logsIn() {
	db, err := builtin.Registry().Open(f.db)
	must(f.t, err)
	defer db.Close()
	keeper, err := auth.NewKeeper(f.t.Context(), db)
	must(f.t, err)
	for password, want := range map[string]bool{fixturePassword: true, "another one": false} {
		err := keeper.Login(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/login", nil), "desk", password)
		equal(f.t, err == nil, want)
	}
}

// onTheSite calls use with what an editor sees. It closes the database, so that a SQLite file is then whole.
func (f *fixture) onTheSite(use func(*store.View)) {
	options := store.Options{Registry: builtin.Registry()}
	project, err := options.Registry.ReadProject("garner.yaml", pipeline.ProjectOptions{DB: f.db})
	must(f.t, err)
	options.Config, options.Pipelines, err = project.Serving()
	must(f.t, err)
	db, err := options.Registry.Open(f.db)
	must(f.t, err)
	defer db.Close()
	s, err := store.Open(f.t.Context(), db, options)
	must(f.t, err)
	defer s.Close()
	v, err := s.View(store.WithUser(f.t.Context(), store.User{Name: "desk", Role: store.Editor}))
	must(f.t, err)
	use(v)
}

func (f *fixture) editNote(v *store.View, seen, text record.Value) {
	stock, key := v.Table("stock"), []record.Value{record.TextValue("a "), record.IntValue(1)}
	must(f.t, v.Edit(f.t.Context(), stock, key, store.Edit{Column: stock.Column("note"), Seen: seen, New: text}))
}

func (f *fixture) keepsStaffEdits() {
	f.onTheSite(func(v *store.View) {
		// Were the stored note lost, this would be a conflict.
		f.editNote(v, record.TextValue("007"), record.TextValue("008"))
		stock := v.Table("stock")
		var notes []string
		must(f.t, v.Rows(f.t.Context(), store.Query{Table: stock, Columns: []*store.Column{stock.Column("qty"), stock.Column("note")}}, func(row []record.Value) error {
			if !row[1].IsNull() {
				notes = append(notes, fmt.Sprint(row))
			}
			return nil
		}))
		equal(f.t, fmt.Sprint(notes), "[[11 008]]")
	})
}
