package sqlitelib

import (
	"errors"
	"slices"
	"strings"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/garner/garner/record"
)

var errNotAQuery = errors.New("only a query that reads can be run here, such as SELECT; nothing was changed")

// PrepareQuery is Prepare for a statement from outside, which is refused unless all that it does is
// read this database. No other statement is prepared until it is closed.
func (c *Conn) PrepareQuery(sql string, args ...record.Value) (*Stmt, error) {
	// Some pragmas act as they are compiled, and some queries compile others as they run.
	c.state().refused = false
	lib.Xsqlite3_set_authorizer(c.tls, c.db, funcPointer(authorize), c.shared)
	s, err := c.Prepare(sql, args...)
	if err != nil {
		c.unguard()
		if c.state().refused {
			return nil, errNotAQuery
		}
		return nil, err
	}
	s.guarded = true
	// SQLite counts even asking for the journal mode as a write; authorize has refused setting it.
	isPragma := strings.HasPrefix(strings.ToLower(strings.TrimSpace(sql)), "pragma")
	if lib.Xsqlite3_stmt_readonly(c.tls, s.handle) == 0 && !isPragma || len(s.Columns()) == 0 {
		s.Close()
		return nil, errNotAQuery
	}
	if len(s.params) > len(args) {
		s.Close()
		return nil, errors.New("the statement has parameters, but no values were given for them")
	}
	return s, nil
}

func (c *Conn) unguard() { lib.Xsqlite3_set_authorizer(c.tls, c.db, 0, 0) }

// reportPragmas only read, whatever their argument.
var reportPragmas = strings.Fields(`collation_list compile_options database_list foreign_key_check
	foreign_key_list function_list index_info index_list index_xinfo integrity_check module_list pragma_list
	quick_check table_info table_list table_xinfo`)

// settingPragmas only read when they have no argument.
var settingPragmas = strings.Fields(`application_id auto_vacuum cache_size data_version encoding foreign_keys
	freelist_count journal_mode page_count page_size query_only schema_version synchronous user_version`)

// authorize denies what changes the connection, which sqlite3_stmt_readonly does not count as writing.
func authorize(_ *libc.TLS, shared uintptr, action int32, name, argument, _, _ uintptr) int32 {
	switch action {
	case lib.SQLITE_ATTACH, lib.SQLITE_DETACH, lib.SQLITE_TRANSACTION, lib.SQLITE_SAVEPOINT:
	case lib.SQLITE_PRAGMA:
		pragma := strings.ToLower(libc.GoString(name))
		if slices.Contains(reportPragmas, pragma) || argument == 0 && slices.Contains(settingPragmas, pragma) {
			return lib.SQLITE_OK
		}
	default:
		return lib.SQLITE_OK
	}
	at[sharedState](shared).refused = true
	return lib.SQLITE_DENY
}
