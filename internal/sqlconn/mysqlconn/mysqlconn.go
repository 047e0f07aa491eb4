// Package mysqlconn opens MySQL and MariaDB databases by URL, and moves values to and from them.
//
// Its connections speak standard SQL whatever the server's settings: names stand in double quotes,
// || joins text, a backslash is no escape, text compares exactly, times are in UTC, and a value
// that does not fit is an error.
package mysqlconn

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/garner/garner/internal/sqlconn"
)

// Collation is an expression for the name of the collation that counts case, accents and trailing spaces.
const Collation = "IF(VERSION() LIKE '%MariaDB%', 'utf8mb4_nopad_bin', 'utf8mb4_0900_bin')"

func settings() map[string]string {
	return map[string]string{
		"sql_mode":              "'ANSI_QUOTES,PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'",
		"character_set_client":  "utf8mb4",
		"character_set_results": "utf8mb4",
		"collation_connection":  Collation,
		"time_zone":             "'+00:00'",
		"lc_time_names":         "'en_US'",
		"autocommit":            "1",
		"completion_type":       "0",
		"sql_auto_is_null":      "0",
		"sql_safe_updates":      "0",
		"sql_big_selects":       "1",
		"sql_select_limit":      "18446744073709551615",
		"max_sort_length":       "10400", // 2,600 characters; by default, text that differs only after 256 sorts as one
		"sort_buffer_size":      "8388608",
		"net_read_timeout":      "86400", // a stream goes at the pace of its other end
		"net_write_timeout":     "86400",
	}
}

// DB is a pool of connections to one database. It does not bound their number.
type DB struct {
	pool           *sql.DB
	server         string
	user, database string
}

// Open reads a mysql:// or mariadb:// URL. It does not connect yet.
func Open(rawURL string) (*DB, error) {
	config, err := parseURL(rawURL)
	if err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(connector)
	pool.SetMaxIdleConns(16)
	pool.SetConnMaxIdleTime(time.Minute)
	return &DB{pool: pool, server: "MySQL at " + config.Addr, user: config.User, database: config.DBName}, nil
}

func parseURL(rawURL string) (*mysql.Config, error) {
	u, err := url.Parse(rawURL)
	if err != nil || sqlconn.SplitsPassword(rawURL) || u.Opaque != "" || u.Scheme != "mysql" && u.Scheme != "mariadb" {
		return nil, sqlconn.BadURL("mysql")
	}
	options, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return nil, sqlconn.BadURL("mysql")
	}
	config := mysql.NewConfig()
	config.User, config.DBName = u.User.Username(), strings.TrimPrefix(u.Path, "/")
	config.Passwd, _ = u.User.Password()
	config.Net, config.Addr = "tcp", net.JoinHostPort(cmp.Or(u.Hostname(), "localhost"), cmp.Or(u.Port(), "3306"))
	config.Params, config.Logger, config.Timeout = settings(), &mysql.NopLogger{}, sqlconn.ConnectTimeout
	config.ClientFoundRows, config.MaxAllowedPacket = true, 0 // 0 takes the server's
	if config.DBName == "" {
		return nil, errors.New("the URL names no database; write mysql://USER:PASSWORD@HOST:PORT/DATABASE")
	}
	for name := range options {
		switch value := options.Get(name); name {
		case "user":
			config.User = value
		case "password":
			config.Passwd = value
		case "socket":
			config.Net, config.Addr = "unix", value
		case "ssl-mode", "ssl-ca":
		default:
			return nil, errors.New("the database URL has an unknown option; use ssl-mode, ssl-ca, socket, user or password")
		}
	}
	return config, setTLS(config, options.Get("ssl-mode"), options.Get("ssl-ca"))
}

// setTLS takes the options of MySQL's own client.
func setTLS(config *mysql.Config, mode, caFile string) error {
	if mode == "" && caFile != "" {
		mode = "verify_identity"
	}
	driverModes := map[string]string{
		"": "preferred", "disabled": "false", "preferred": "preferred", "required": "skip-verify", "verify_identity": "true",
	}
	if config.TLSConfig = driverModes[strings.ToLower(mode)]; config.TLSConfig == "" {
		return errors.New("the database URL's ssl-mode must be disabled, preferred, required or verify_identity")
	}
	if caFile == "" {
		return nil
	}
	if config.TLSConfig != "true" {
		return errors.New("the database URL's ssl-ca needs ssl-mode=verify_identity")
	}
	pem, err := os.ReadFile(caFile)
	if err != nil {
		return fmt.Errorf("the database URL's ssl-ca: %w", err)
	}
	config.TLS = &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
	if !config.TLS.RootCAs.AppendCertsFromPEM(pem) {
		return fmt.Errorf("the database URL's ssl-ca: %s holds no PEM certificate", caFile)
	}
	return nil
}

// Close closes the connections.
func (db *DB) Close() error { return db.pool.Close() }

// Connect takes a connection. It passes over those that have died while they were idle.
func (db *DB) Connect(ctx context.Context) (*Conn, error) {
	limited, cancel := context.WithTimeout(ctx, sqlconn.ConnectTimeout)
	defer cancel()
	for tries := db.pool.Stats().Idle; ; tries-- {
		raw, err := db.pool.Conn(limited)
		if err == nil {
			conn := &Conn{db: db, raw: raw}
			if err = raw.QueryRowContext(limited, "SELECT CONNECTION_ID()").Scan(&conn.id); err == nil {
				return conn, nil
			}
			conn.discard()
			if tries > 0 {
				continue
			}
		}
		err = db.explain(ctx, err)
		if _, explained := errors.AsType[*sqlconn.Error](err); !explained && ctx.Err() == nil {
			err = &sqlconn.Error{Server: db.server, Message: "cannot connect: " + err.Error(), Cause: err}
		}
		return nil, err
	}
}

// Code gives the number of a server's error, or 0.
func Code(err error) uint16 {
	if fault, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return fault.Number
	}
	return 0
}

// The numbers of errors that callers tell apart.
const (
	DuplicateKey  = 1062
	TooManyFields = 1117
	RowTooBig     = 1118
	TableDenied   = 1142
	NoSuchTable   = 1146
)

func (db *DB) explain(ctx context.Context, err error) error {
	if fault, ok := err.(*mysql.MySQLError); ok { //nolint:errorlint // a wrapped one has been here
		err = coded{fault}
	}
	return sqlconn.Explain(ctx, db.server, err, db.describe)
}

// coded gives the standard's code of an error by the method that other drivers have for it.
type coded struct{ *mysql.MySQLError }

func (c coded) SQLState() string {
	if c.Number == TooManyFields || c.Number == RowTooBig {
		return "54000" // a limit is exceeded, which MySQL files under bad syntax
	}
	return string(c.MySQLError.SQLState[:])
}

func (c coded) Unwrap() error { return c.MySQLError }

func (db *DB) describe(err error) (message string, noDatabase bool) {
	if errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, sql.ErrConnDone) {
		return sqlconn.Lost, false
	}
	if errors.Is(err, mysql.ErrPktTooLarge) {
		return "a row is larger than the server's max_allowed_packet; raise that", false
	}
	fault, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return "", false
	}
	switch fault.Number {
	case 1045, 1698:
		return fmt.Sprintf("access denied for user %q; check the user and password in the URL", db.user), false
	case 1049:
		return fmt.Sprintf("database %q does not exist; create it, or correct the URL", db.database), true
	case 1044, TableDenied, 1143, 1227:
		return fmt.Sprintf("user %q lacks a privilege: %s; have it granted, or connect as another user", db.user, fault.Message), false
	case 1419:
		return fmt.Sprintf("user %q lacks the SUPER privilege, which creating triggers takes while the binary log is on; "+
			"set log_bin_trust_function_creators = 1 on the server", db.user), false
	case 1053, 1927:
		return sqlconn.Lost, false
	}
	return fault.Message, false
}
