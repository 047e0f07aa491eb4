// Package sqlconn holds what talking to any SQL server takes: vetting its URL, explaining its
// failures, and turning its rows into batches. Each driver has a subpackage, so that a program
// links only those that it uses.
package sqlconn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"
	"time"
)

// ConnectTimeout is how long a server has to answer, unless its URL says otherwise.
const ConnectTimeout = 15 * time.Second

// BadURL is the error for a URL that does not parse. It quotes none of it: any part may be a password.
func BadURL(scheme string) error {
	return fmt.Errorf("the database URL is not valid; write %s://USER:PASSWORD@HOST:PORT/DATABASE, "+
		"with any / ? # %% @ or space in the password as %%2F %%3F %%23 %%25 %%40 %%20", scheme)
}

// SplitsPassword reports whether a URL seems to hold a password with a bare / ? or #. It may well
// parse, but pieces of the password would pass for the port or the database, and so be shown.
func SplitsPassword(url string) bool {
	_, rest, _ := strings.Cut(url, "://")
	end := strings.IndexAny(rest, "/?#")
	if end < 0 {
		return false
	}
	path, query, _ := strings.Cut(rest[end:], "?")
	if strings.Contains(path, "@") {
		return true
	}
	for option := range strings.SplitSeq(query, "&") {
		name, _, _ := strings.Cut(option, "=")
		if strings.Contains(option, "@") && name != "user" && name != "password" && name != "host" && name != "socket" {
			return true
		}
	}
	return false
}

// Error is a failure of a server, or of the way to it, in one line that shows no password.
type Error struct {
	Server  string // such as "PostgreSQL at db:5432"
	Message string
	// NoDatabase is set if the server runs but lacks the database.
	NoDatabase bool
	Cause      error
}

func (e *Error) Error() string {
	return e.Server + ": " + strings.Join(strings.Fields(e.Message), " ")
}

func (e *Error) Unwrap() error { return e.Cause }

// Lost explains a connection that ended.
const Lost = "the connection was lost; nothing that was not committed is kept, so run the command again"

// Explain gives a driver's error as an [Error]. describe words those that the driver knows, and
// gives "" for others. Once ctx has ended, that is the cause.
func Explain(ctx context.Context, server string, err error, describe func(error) (message string, noDatabase bool)) error {
	if _, done := errors.AsType[*Error](err); done || err == nil {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	message, noDatabase := describe(err)
	if message = cmp.Or(message, describeNetwork(err)); message == "" {
		return err
	}
	return &Error{Server: server, Message: message, NoDatabase: noDatabase, Cause: err}
}

func describeNetwork(err error) string {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "the host name does not resolve; check it in the URL"
	}
	op, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return "connection refused; check the host and port, and that the server is running"
	case errors.Is(err, context.DeadlineExceeded):
		return "no answer in time; check the host and port, and any firewall on the way"
	case isNetwork && op.Op == "dial":
		return "cannot connect: " + op.Err.Error()
	case isNetwork, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return Lost
	}
	return ""
}

// Quote gives a name in double quotes.
func Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Each joins one copy of pattern for each name, in which every @ stands for the quoted name.
func Each(names []string, pattern, separator string) string {
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = strings.ReplaceAll(pattern, "@", Quote(name))
	}
	return strings.Join(parts, separator)
}

// List gives names in quotes, with commas between.
func List(names []string) string { return Each(names, "@", ", ") }

// Bind gives sql with each question mark outside quotes replaced by what parameter appends for it.
// It fails unless there are count of them.
func Bind(sql string, count int, parameter func(dst []byte, i int) []byte) (string, error) {
	bound := make([]byte, 0, len(sql)+8*count)
	var quote byte
	seen := 0
	for _, c := range []byte(sql) {
		switch {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '?':
			if seen < count {
				bound = parameter(bound, seen)
			}
			seen++
			continue
		}
		bound = append(bound, c)
	}
	if seen != count {
		return "", fmt.Errorf("the statement has %d parameters, but %d values are given", seen, count)
	}
	return string(bound), nil
}

// ErrNotAQuery refuses a user's statement that might do more than read.
var ErrNotAQuery = errors.New("only one read-only query can be run here, such as a SELECT")
