//go:build unix

package cli_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/garner/garner/internal/cli"
)

const (
	beGarner = "TEST_BE_GARNER" // makes the test program act as garner
	diskSize = "TEST_DISK_SIZE" // is the size that no file may then grow past
)

func TestMain(m *testing.M) {
	if os.Getenv(beGarner) == "" {
		os.Exit(m.Run())
	}
	var limit syscall.Rlimit
	if _, err := fmt.Sscan(os.Getenv(diskSize), &limit.Cur); err == nil {
		limit.Max = limit.Cur
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
			panic(err)
		}
	}
	os.Exit(cli.Main(nil))
}

// process gives garner as a process of its own, not yet started.
func (u *user) process(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.t.Context(), os.Args[0], args...)
	cmd.Env = append(os.Environ(), beGarner+"=1", "GARNER_DB="+u.db)
	return cmd
}

func exitCode(cmd *exec.Cmd) int {
	_ = cmd.Wait() // the state says the same
	return cmd.ProcessState.ExitCode()
}

// state sums up a table loaded from [user.stock], at one moment. It is empty if there is no such table.
func (u *user) state(table string) string {
	u.t.Helper()
	if u.run("tables", table).code != 0 {
		return ""
	}
	return u.query(fmt.Sprintf("SELECT count(*), min(qty), max(qty), (SELECT count(*) FROM %s_history) FROM %[1]s", table))
}

// stateAfter is the state once each row has had the quantities from 1 to n.
func stateAfter(rows, n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%d,%d,%[2]d,%d", rows, n, n*rows)
}

func (u *user) checkIntegrity() {
	u.t.Helper()
	if !strings.Contains(u.db, "://") {
		equal(u.t, u.query("SELECT * FROM pragma_integrity_check"), "ok")
	}
}

func TestASignalAtAnyMomentLeavesTheOldStateOrTheNew(t *testing.T) {
	const rows = 4000
	onEachDatabase(t, func(t *testing.T, u *user) {
		random := rand.New(rand.NewPCG(1, 2))
		for round, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT, syscall.SIGKILL, syscall.SIGTERM, syscall.SIGKILL} {
			old, loaded := stateAfter(rows, round), stateAfter(rows, round+1)
			// Ever later moments, until a load gets through.
			for delay, state := 4*time.Millisecond, old; state != loaded; delay += time.Duration(random.Int64N(int64(2 * delay))) {
				cmd := u.process("load", u.stock(rows, round+1), "--table", "t", "--key", "id", "--progress", "json")
				events, err := cmd.StderrPipe()
				must(t, err)
				must(t, cmd.Start())
				_, err = events.Read(make([]byte, 1))
				must(t, err)
				timer := time.AfterFunc(delay, func() { _ = cmd.Process.Signal(signal) })
				said, _ := io.ReadAll(events)
				code := exitCode(cmd)
				timer.Stop()
				state = u.state("t")
				killed := code == -1 && (state == loaded || (state == old && signal == syscall.SIGKILL))
				if !killed && (code != 0 || state != loaded) && (code != 130 || state != old) {
					t.Fatalf("%v after %v: exit %d and state %q, from %q to %q\n%s", signal, delay, code, state, old, loaded, said)
				}
			}
			u.checkIntegrity()
		}
	})
}

// onWrite is an output that calls a function with all that it gets.
type onWrite func(text string)

func (f onWrite) Write(data []byte) (int, error) {
	f(string(data))
	return len(data), nil
}

func TestAnInterruptionWhileWritingRollsBack(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		u.ok("load", u.stock(100, 1), "--table", "t", "--key", "id")
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		equal(t, 130, cli.Run(ctx, cli.Env{
			Args: []string{"load", u.stock(100, 2), "--table", "t", "--progress", "json"}, Stdout: io.Discard, Getenv: u.getenv,
			Stderr: onWrite(func(event string) {
				if strings.Contains(event, `"unit":"rows"`) {
					interrupt()
				}
			}),
		}))
		equal(t, u.state("t"), stateAfter(100, 1))
	})
}

func TestCtrlCWhileWaitingForInput(t *testing.T) {
	u := newUser(t)
	cmd := u.process("load", "-", "--format", "csv", "--table", "t")
	input, err := cmd.StdinPipe()
	must(t, err)
	must(t, cmd.Start())
	_, err = input.Write(bytes.Repeat([]byte("1\n"), 1<<20)) // more than a pipe holds, so garner is reading
	must(t, err)
	must(t, cmd.Process.Signal(os.Interrupt))
	equal(t, exitCode(cmd), 130)
	equal(t, u.state("t"), "")
}

func TestAFullDisk(t *testing.T) {
	const rows = 10000
	u := newUser(t)
	cramped := func(size int, args ...string) bool {
		cmd := u.process(args...)
		cmd.Env = append(cmd.Env, fmt.Sprint(diskSize, "=", size))
		output, err := cmd.CombinedOutput()
		if err != nil && (cmd.ProcessState.ExitCode() != 1 || !bytes.HasPrefix(output, []byte("garner: "))) {
			t.Fatalf("with room for %d bytes: %v: %s", size, err, output)
		}
		return err == nil
	}
	for round := range 2 {
		path, size := u.stock(rows, round+1), 3000
		for ; !cramped(size, "load", path, "--table", "t", "--key", "id"); size *= 2 {
			equal(t, u.state("t"), stateAfter(rows, round))
		}
		equal(t, size > 3000, true)
		equal(t, u.state("t"), stateAfter(rows, round+1))
		u.checkIntegrity()
	}
	equal(t, cramped(100_000, "export", "t", "-o", u.file("out.csv", "as it was")), false)
	kept, _ := os.ReadFile(u.path("out.csv"))
	equal(t, string(kept), "as it was")
}

func TestLoadsAtOnceTakeTurnsAndReadersGoOn(t *testing.T) {
	const rows = 5000
	onEachDatabase(t, func(t *testing.T, u *user) {
		for round := range 2 {
			path, results := u.stock(rows, round+1), make(chan string, 2)
			for range 2 {
				go func() {
					output, err := u.process("load", path, "--table", "t", "--key", "id").CombinedOutput()
					results <- fmt.Sprint(string(output), err)
				}()
			}
			for len(results) < 2 {
				if state := u.state("t"); state != stateAfter(rows, round) && state != stateAfter(rows, round+1) {
					t.Fatalf("a reader saw %q", state)
				}
				time.Sleep(5 * time.Millisecond)
			}
			both := <-results + <-results
			contains(t, both, " 0 unchanged", fmt.Sprint(" ", rows, " unchanged"))
			equal(t, u.state("t"), stateAfter(rows, round+1))
		}
		u.checkIntegrity()
	})
}

func TestAClosedPipeIsQuiet(t *testing.T) {
	u := newUser(t)
	u.ok("load", u.stock(20000, 1), "--table", "t", "--key", "id")
	for _, args := range [][]string{{"export", "t"}, {"sql", "SELECT * FROM t"}, {"diff", "t"}, {"load", u.stock(20000, 2), "--table", "t", "--dry-run"}} {
		var stderr strings.Builder
		cmd := u.process(args...)
		cmd.Stderr = &stderr
		pipe, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		_, err = bufio.NewReader(pipe).ReadString('\n')
		must(t, err)
		must(t, pipe.Close())
		equal(t, exitCode(cmd), 0)
		equal(t, stderr.String(), "")
	}
}
