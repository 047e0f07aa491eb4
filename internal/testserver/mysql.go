package testserver

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	driver "github.com/go-sql-driver/mysql"
)

// MySQL gives the URL of a fresh, empty database on the mysqld that is first on the PATH, be it MariaDB or MySQL.
func MySQL(t testing.TB) string {
	t.Helper()
	return mysql.sharedServer(t).Fresh(t)
}

// PrivateMySQL starts a MariaDB or MySQL server for this test alone, with args added to its command line.
func PrivateMySQL(t testing.TB, args ...string) *Server {
	t.Helper()
	return mysql.privateServer(t, args)
}

const mysqlAccount = "CREATE USER IF NOT EXISTS " + User + "@'127.0.0.1' IDENTIFIED BY '" + Password + "';\n" +
	"GRANT ALL ON *.* TO " + User + "@'127.0.0.1' WITH GRANT OPTION;\n"

var mysql = &program{
	name:    "mysqld",
	folders: []string{"/usr/sbin", "/usr/libexec"},
	crash:   syscall.SIGKILL,
	prepare: func(s *Server) error {
		if err := s.write("account.sql", mysqlAccount); err != nil {
			return err
		}
		installer := filepath.Join(filepath.Dir(s.path), "..", "bin", "mariadb-install-db")
		if _, err := os.Stat(installer); err != nil {
			return s.run(s.path, append(mysqlOptions(s), "--initialize-insecure")...)
		}
		return s.run(installer, append(mysqlOptions(s), "--skip-test-db", "--skip-name-resolve")...)
	},
	args: func(s *Server) []string {
		return append(mysqlOptions(s), "--bind-address=127.0.0.1", "--port="+strconv.Itoa(s.port),
			"--socket=socket", "--skip-name-resolve", "--loose-mysqlx=off", "--init-file="+s.file("account.sql"))
	},
	ping: func(ctx context.Context, s *Server) error { return mysqlExec(ctx, s, "DO 1") },
	fresh: func(t testing.TB, s *Server, name string) string {
		t.Helper()
		must(t, mysqlExec(t.Context(), s, "CREATE DATABASE "+name))
		return fmt.Sprintf("mysql://%s:%s@%s/%s", User, Password, s.Addr(), name)
	},
}

// mysqlOptions spare the server what syncing they can: its files need only outlive the process, not the machine.
func mysqlOptions(s *Server) []string {
	return []string{
		"--no-defaults", "--datadir=" + s.file("data"), "--innodb-log-file-size=32M", "--skip-log-bin",
		"--innodb-flush-log-at-trx-commit=2", "--innodb-flush-method=nosync", "--innodb-doublewrite=0",
		"--innodb-use-native-aio=0", "--loose-debug-no-sync", "--performance-schema=off",
	}
}

func mysqlExec(ctx context.Context, s *Server, statement string) error {
	config := driver.NewConfig()
	config.User, config.Passwd, config.Addr, config.Logger = User, Password, s.Addr(), &driver.NopLogger{}
	connector, err := driver.NewConnector(config)
	if err != nil {
		return err
	}
	db := sql.OpenDB(connector)
	_, err = db.ExecContext(ctx, statement)
	return errors.Join(err, db.Close())
}
