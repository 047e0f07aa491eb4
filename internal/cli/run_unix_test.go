//go:build unix

package cli_test

import (
	"bufio"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestAKilledCopyWritesEachRowOnce(t *testing.T) {
	const rows = 6000
	onEachDatabase(t, func(t *testing.T, u *user) {
		execute(t, u.path("a.db"), "CREATE TABLE s (id INTEGER PRIMARY KEY)", numbers(rows)+"INSERT INTO s SELECT i FROM n")
		for table, from := range map[string]string{"keyed": "{sql: {url: a.db, table: s}}", "filed": "{file: " + u.stock(rows, 1) + "}"} {
			execute(t, u.db, "CREATE TABLE "+table+" (id INTEGER, qty INTEGER, note TEXT)")
			config := u.copying(from, "{sql: {url: DB, table: "+table+", batch_size: 50}}")
			for kill := range 4 {
				cmd := u.process("run", "-c", config, "--progress", "json")
				events, err := cmd.StderrPipe()
				must(t, err)
				must(t, cmd.Start())
				lines := bufio.NewScanner(events)
				for lines.Scan() && !strings.Contains(lines.Text(), `"writing"`) {
				}
				time.Sleep(time.Duration(kill) * time.Millisecond)
				_ = cmd.Process.Kill() // it may have finished
				exitCode(cmd)
			}
			// A server may still be finishing the commit of a client that was killed, which overtakes this run.
			if got := u.run("run", "-c", config); got.code != 0 {
				contains(t, got.stderr, "another run")
				u.ok("run", "-c", config)
			}
			equal(t, u.query("SELECT count(*), count(DISTINCT id) FROM "+table), strconv.Itoa(rows)+","+strconv.Itoa(rows))
		}
	})
}

func TestIsolateGivesTheResultOrTheRealError(t *testing.T) {
	u := newUser(t)
	config := u.copying("{file: in.csv}", "{key: id}")
	out, _ := u.process("run", "-c", config, "--isolate").CombinedOutput()
	contains(t, string(out), "in.csv: no such file")
	u.file("in.csv", "id\n1\n")
	out, err := u.process("run", "-c", config, "--isolate", "--json", "--progress", "json").CombinedOutput()
	must(t, err)
	contains(t, string(out), `"job_finished"`, `"inserted":1`)
}
