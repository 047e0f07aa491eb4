package testserver

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// Postgres gives the URL of a fresh, empty PostgreSQL database.
func Postgres(t testing.TB) string {
	t.Helper()
	return postgres.sharedServer(t).Fresh(t)
}

// PrivatePostgres starts a PostgreSQL server for this test alone, with args added to its command line.
func PrivatePostgres(t testing.TB, args ...string) *Server {
	t.Helper()
	return postgres.privateServer(t, args)
}

var postgres = &program{
	name:    "postgres",
	folders: []string{"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/opt/homebrew/opt/postgresql*/bin"},
	crash:   syscall.SIGQUIT, // SIGKILL would leave its children and shared memory behind
	prepare: func(s *Server) error {
		if err := s.write("password", Password); err != nil {
			return err
		}
		return s.run(filepath.Join(filepath.Dir(s.path), "initdb"), "--pgdata=data", "--no-sync",
			"--encoding=UTF8", "--locale=C", "--auth=scram-sha-256", "--username="+User, "--pwfile=password")
	},
	args: func(s *Server) []string {
		return []string{
			"-D", "data", "-h", "127.0.0.1", "-p", strconv.Itoa(s.port), "--unix_socket_directories=",
			"--fsync=off", "--full_page_writes=off", "--max_connections=200",
		}
	},
	ping: func(ctx context.Context, s *Server) error { return postgresExec(ctx, s, "SELECT 1") },
	fresh: func(t testing.TB, s *Server, name string) string {
		t.Helper()
		must(t, postgresExec(t.Context(), s, "CREATE DATABASE "+name))
		t.Cleanup(func() {
			// This only saves room, and fails if the test has killed the server.
			_ = postgresExec(context.Background(), s, "DROP DATABASE "+name+" WITH (FORCE)")
		})
		return postgresURL(s, name)
	},
}

func postgresURL(s *Server, database string) string {
	return fmt.Sprintf("postgres://%s:%s@%s/%s?sslmode=disable", User, Password, s.Addr(), database)
}

func postgresExec(ctx context.Context, s *Server, statement string) error {
	conn, err := pgconn.Connect(ctx, postgresURL(s, "postgres"))
	if err != nil {
		return err
	}
	return errors.Join(conn.Exec(ctx, statement).Close(), conn.Close(ctx))
}
