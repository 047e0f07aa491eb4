package testserver

import (
	"bytes"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// machineLines are the parts of a dump that tie it to a client's version or to an account.
var machineLines = regexp.MustCompile(`(?m)^\\(un)?restrict .*\n|^(/\*!.*)DEFINER=[^ *]+`)

// Dump gives the SQL that makes a database of [Postgres] or [MySQL] anew, as docs/operations.md would have it made.
func Dump(t testing.TB, address string) []byte {
	t.Helper()
	if strings.HasPrefix(address, "postgres") {
		return machineLines.ReplaceAll(postgresClient(t, address, nil, "pg_dump", "--no-owner"), nil)
	}
	dump := mysqlClient(t, address, nil, "mysqldump", "--lock-tables", "--hex-blob", "--no-tablespaces", "--skip-comments")
	return machineLines.ReplaceAll(dump, []byte("$2"))
}

// Script runs SQL through the server's own command-line client.
func Script(t testing.TB, address string, sql []byte) {
	t.Helper()
	if strings.HasPrefix(address, "postgres") {
		postgresClient(t, address, sql, "psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--single-transaction", "--file=-")
	} else {
		mysqlClient(t, address, sql, "mysql")
	}
}

func postgresClient(t testing.TB, address string, input []byte, name string, args ...string) []byte {
	t.Helper()
	return client(t, postgres, input, name, append(args, "--dbname="+address))
}

func mysqlClient(t testing.TB, address string, input []byte, name string, args ...string) []byte {
	t.Helper()
	parsed, err := url.Parse(address)
	must(t, err)
	return client(t, mysql, input, name, append(append([]string{
		"--no-defaults", "--default-character-set=utf8mb4", "--host=" + parsed.Hostname(), "--port=" + parsed.Port(), "--user=" + User, "--password=" + Password,
	}, args...), parsed.Path[1:]))
}

// client runs the program of a name that was installed with a server, and so fits its version.
func client(t testing.TB, server *program, input []byte, name string, args []string) []byte {
	t.Helper()
	path := filepath.Join(filepath.Dir(server.sharedServer(t).path), "..", "bin", name)
	if _, err := os.Stat(path); err != nil {
		path = name
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), path, args...)
	cmd.Stdin, cmd.Stderr, cmd.Env = bytes.NewReader(input), &stderr, []string{"PATH=" + os.Getenv("PATH"), "PGCLIENTENCODING=UTF8"}
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, &stderr)
	}
	return output
}
