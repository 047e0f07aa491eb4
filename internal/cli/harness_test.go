package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/garner/garner/internal/cli"
	"github.com/garner/garner/internal/testserver"
)

// user runs commands against one database, and has a folder for files.
type user struct {
	t       *testing.T
	db, dir string
	stdin   string
}

func newUser(t *testing.T) *user {
	dir := t.TempDir()
	return &user{t: t, dir: dir, db: filepath.Join(dir, "garner.db")}
}

// onEachDatabase runs test with an empty database of each kind.
func onEachDatabase(t *testing.T, test func(*testing.T, *user)) {
	for name, fresh := range map[string]func(testing.TB) string{"sqlite": nil, "postgres": testserver.Postgres, "mysql": testserver.MySQL} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			if fresh != nil {
				u.db = fresh(t)
			}
			test(t, u)
		})
	}
}

type outcome struct {
	code           int
	stdout, stderr string
}

func (u *user) getenv(name string) string { return map[string]string{"GARNER_DB": u.db}[name] }

func (u *user) run(args ...string) outcome {
	var stdout, stderr bytes.Buffer
	env := cli.Env{Args: args, Stdin: strings.NewReader(u.stdin), Stdout: &stdout, Stderr: &stderr, Getenv: u.getenv}
	code := cli.Run(context.Background(), env)
	return outcome{code, stdout.String(), stderr.String()}
}

// ok runs a command that must succeed, and gives its stdout.
func (u *user) ok(args ...string) string {
	u.t.Helper()
	got := u.run(args...)
	if got.code != 0 {
		u.t.Fatalf("garner %q: exit %d: %s", args, got.code, got.stderr)
	}
	return got.stdout
}

// fails runs a command that must exit with code, and say the words.
func (u *user) fails(code int, words string, args ...string) {
	u.t.Helper()
	if got := u.run(args...); got.code != code || !strings.Contains(got.stderr, words) {
		u.t.Errorf("garner %q: exit %d, %.500q; want exit %d, %q", args, got.code, got.stderr, code, words)
	}
}

type counts struct{ Inserted, Updated, Deleted, Unchanged, Rejected int }

func (u *user) load(args ...string) (got counts) {
	u.t.Helper()
	must(u.t, json.Unmarshal([]byte(u.ok(append([]string{"load", "--json"}, args...)...)), &got))
	return got
}

// query gives the rows of a result as CSV, with no header.
func (u *user) query(sql string) string {
	u.t.Helper()
	_, rows, _ := strings.Cut(u.ok("sql", sql, "--format", "csv"), "\n")
	return strings.TrimSpace(rows)
}

func (u *user) path(name string) string { return filepath.Join(u.dir, name) }

func (u *user) file(name, content string) string {
	u.t.Helper()
	must(u.t, os.WriteFile(u.path(name), []byte(content), 0o600))
	return u.path(name)
}

// stock gives a file of many rows, all with the given quantity.
func (u *user) stock(rows, quantity int) string {
	var text strings.Builder
	text.WriteString("id,qty,note\n")
	for id := range rows {
		fmt.Fprintf(&text, "%d,%d,a note on item number %d\n", id, quantity, id)
	}
	return u.file(fmt.Sprintf("stock-%d-%d.csv", rows, quantity), text.String())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%+v\nwant\n%+v", got, want)
	}
}

func contains(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from\n%.2000s", word, text)
		}
	}
}
