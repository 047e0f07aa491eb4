package cli_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/garner/garner/internal/cli"
)

// serve runs garner serve until the test ends, and gives its URL.
func (u *user) serve(args ...string) string {
	u.t.Helper()
	ctx, stop := context.WithCancel(context.Background())
	said, stderr := io.Pipe()
	code := make(chan int, 1)
	go func() {
		defer stderr.Close()
		code <- cli.Run(ctx, cli.Env{Args: append([]string{"serve", "--listen", "127.0.0.1:0"}, args...), Stdout: io.Discard, Stderr: stderr, Getenv: u.getenv})
	}()
	line, _ := bufio.NewReader(said).ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, said) }()
	u.t.Cleanup(func() {
		stop()
		equal(u.t, <-code, 0)
	})
	url, ok := strings.CutPrefix(strings.TrimSpace(line), "serving at ")
	if !ok {
		u.t.Fatal(line)
	}
	return url
}

func graphQL(t *testing.T, url, token, query string) string {
	t.Helper()
	r, err := http.NewRequest("POST", url+"/graphql", strings.NewReader(`{"query": "`+query+`"}`))
	must(t, err)
	if r.Header.Set("Content-Type", "application/json"); token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	reply, err := http.DefaultClient.Do(r)
	must(t, err)
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	must(t, err)
	return strings.TrimSpace(string(body))
}

func TestServeFollowsLoadsAndUsers(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		url := u.serve("-c", u.file("garner.yaml", "serve: {tables: {offers: {owner: team}}}"))
		u.load(u.file("offers.csv", "id,team\n1,north\n2,south\n"), "--key", "id")
		equal(t, graphQL(t, url, "", "{ offers { id } }"), `{"data":{"offers":[{"id":1},{"id":2}]}}`)

		token := strings.TrimSpace(u.ok("user", "add", "desk", "--token", "--organisation", "south"))
		equal(t, graphQL(t, url, token, "{ offers { id } }"), `{"data":{"offers":[{"id":2}]}}`)
		contains(t, graphQL(t, url, "", "{ offers { id } }"), `"errors"`)
		u.fails(2, "there is no garner.yaml to say which rows", "serve")

		u.ok("user", "remove", "desk")
		contains(t, graphQL(t, url, token, "{ offers { id } }"), "the token is not valid")
	})
}

func TestServeRefusesAnOpenAddress(t *testing.T) {
	u := newUser(t)
	u.fails(2, "garner user add", "serve", "--listen", ":0")
	u.fails(2, "such as 127.0.0.1:8080", "serve", "--listen", "8080")
	u.fails(2, "line 1", "serve", "-c", u.file("garner.yaml", "serve: {tables: {offers: {owner: team, public: true}}}"))
}

func TestUsers(t *testing.T) {
	u := newUser(t)
	made := strings.TrimSpace(u.ok("user", "add", "admin", "--role", "admin"))
	u.stdin = "a long password\r\n"
	equal(t, u.ok("user", "add", "desk", "--organisation", "north"), "")
	u.fails(1, "--update", "user", "add", "DESK")
	u.fails(2, "--organisation is empty", "user", "add", "other", "--organisation", "")
	token := strings.TrimSpace(u.ok("user", "add", "admin", "--update", "--token"))
	equal(t, u.ok("user", "list", "--format", "csv"), "name,role,organisation,password,token\nadmin,admin,,true,true\ndesk,viewer,north,true,false\n")
	stored := u.query("SELECT * FROM _garner_users")
	for _, secret := range []string{made, token, "a long password"} {
		if strings.Contains(stored, secret) {
			t.Errorf("%q is stored", secret)
		}
	}
	equal(t, strings.Count(u.ok("runs", "--format", "csv"), "\n"), 1)
}

func TestCommandsGoByTheProjectsDatabase(t *testing.T) {
	u := newUser(t)
	u.db = ""
	t.Chdir(u.dir)
	u.file("garner.yaml", "db: elsewhere.db\npipelines:\n  offers: {from: {file: offers.csv}, into: {key: id}}\n")
	u.file("offers.csv", "id\n1\n")
	u.ok("run")
	equal(t, u.query("SELECT id FROM offers"), "1")

	u.file("garner.yaml", "db: ${UNSET}\n")
	u.fails(2, "UNSET", "load", "offers.csv")
	u.ok("load", "offers.csv", "--db", "other.db")
}
