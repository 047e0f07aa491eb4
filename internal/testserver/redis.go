package testserver

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"strconv"
	"syscall"
	"testing"
)

// Redis gives the URL of a Redis server that is this test's alone.
func Redis(t testing.TB) string {
	t.Helper()
	return "redis://" + redisServer.privateServer(t, nil).Addr()
}

var redisServer = &program{
	name:   "redis-server",
	byLink: true,
	crash:  syscall.SIGKILL,
	args: func(s *Server) []string {
		return []string{"--bind", "127.0.0.1", "--port", strconv.Itoa(s.port), "--save", ""}
	},
	ping: func(ctx context.Context, s *Server) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", s.Addr())
		if err != nil {
			return err
		}
		defer conn.Close()
		_, _ = fmt.Fprint(conn, "PING\r\n") // the answer tells
		if answer, _ := bufio.NewReader(conn).ReadString('\n'); answer != "+PONG\r\n" {
			return fmt.Errorf("the answer to PING is %q", answer)
		}
		return nil
	},
}
