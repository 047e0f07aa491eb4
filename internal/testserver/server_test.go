package testserver

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

func TestRestartKeepsTheFiles(t *testing.T) {
	t.Parallel()
	s := PrivateMySQL(t)
	s.Fresh(t)
	s.Kill()
	if mysqlExec(t.Context(), s, "DO 1") == nil {
		t.Fatal("a killed server answers")
	}
	s.Restart(t)
	must(t, mysqlExec(t.Context(), s, "USE test1"))
}

func TestProxyCutsOnce(t *testing.T) {
	t.Parallel()
	proxy := NewProxy(t, Postgres(t))
	conn, err := pgconn.Connect(t.Context(), proxy.URL)
	must(t, err)
	proxy.CutAfter(100)
	must(t, conn.Exec(t.Context(), "SELECT 1").Close())
	if conn.Exec(t.Context(), "SELECT 1"+strings.Repeat(" ", 100)).Close() == nil {
		t.Fatal("the connection outlived its allowance")
	}
	conn, err = pgconn.Connect(t.Context(), proxy.URL)
	must(t, err)
	must(t, conn.Close(t.Context()))
}

func TestServerEndsWithAKilledTestProcess(t *testing.T) {
	t.Parallel()
	if os.Getenv("GARNER_TEST_VICTIM") != "" {
		s := postgres.sharedServer(t)
		fmt.Println(s.Addr(), s.dir)
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	postgres.find(t)
	victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), "GARNER_TEST_VICTIM=1")
	_, err := victim.StdinPipe()
	must(t, err)
	output, err := victim.StdoutPipe()
	must(t, err)
	must(t, victim.Start())
	line, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)
	addr, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
	_, err = os.Stat(dir)
	must(t, err)
	must(t, victim.Process.Kill())
	_ = victim.Wait()

	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", addr); err == nil {
			_ = conn.Close()
		} else if _, err := os.Stat(dir); err != nil {
			return
		}
	}
	t.Fatal("the server or its folder is still there")
}
