package postgres_test

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/garner/garner/internal/testserver"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/servertest"
	"github.com/garner/garner/warehouse/postgres"
)

var (
	must  = servertest.Must
	equal = servertest.Equal
	fails = servertest.Fails
)

var server = servertest.Server{
	NewDialect: postgres.NewDialect, Fresh: testserver.Postgres, Private: testserver.PrivatePostgres,
	ListTables:  "SELECT table_name FROM information_schema.tables WHERE table_schema = current_schema()",
	DropTrigger: "SELECT format('DROP TRIGGER %I ON %s', tgname, tgrelid::regclass) FROM pg_trigger",
	Client: func(t testing.TB, url string) servertest.Client {
		conn, err := pgconn.Connect(t.Context(), url)
		must(t, err)
		t.Cleanup(func() { _ = conn.Conn().Close() })
		return func(sql string) (cells []string, _ error) {
			result := conn.ExecParams(t.Context(), sql, nil, nil, nil, nil).Read()
			for _, row := range result.Rows {
				cells = append(cells, string(row[0]))
			}
			return cells, result.Err
		}
	},
}

func TestConformance(t *testing.T) {
	t.Parallel()
	server.Conform(t)
}

func TestServer(t *testing.T) {
	t.Parallel()
	server.Run(t)
}

func TestTheServersSettingsDoNotMatter(t *testing.T) {
	t.Parallel()
	for _, test := range []func(*servertest.DB){servertest.Values, servertest.Keys} {
		db := server.New(t)
		other := db.Other()
		for _, setting := range []string{
			"timezone = 'Asia/Kathmandu'", "datestyle = 'German, DMY'", "extra_float_digits = -5", "bytea_output = escape",
			"standard_conforming_strings = off", "client_encoding = LATIN1", "default_transaction_isolation = serializable",
		} {
			other.Must(t, "ALTER DATABASE "+db.Name()+" SET "+setting)
		}
		test(db)
	}
}

func TestSchemasAreSeparateWarehouses(t *testing.T) {
	t.Parallel()
	public := server.New(t)
	odd := server.Open(t, public.URL+"&search_path=%22it's%20odd?%22")
	_, err := odd.Write(t.Context())
	fails(t, err, "search_path")
	public.Other().Must(t, `CREATE SCHEMA "it's odd?"`)
	public.Do(func(tx warehouse.Tx) error {
		odd.Create(servertest.Items(), "1|1")
		return servertest.Create(t.Context(), tx, servertest.Items(), "2|2")
	})
	equal(t, odd.Query("SELECT id FROM items"), "1")
	equal(t, public.Query("SELECT id FROM items"), "2")
}

// newRole makes a role that can log in, and gives its name and URL.
func newRole(db *servertest.DB, options string) (name, url string) {
	name = "role_" + db.Name()
	db.Other().Must(db.T, "CREATE ROLE "+name+" LOGIN PASSWORD '"+testserver.Password+"' "+options)
	return name, db.As(name, testserver.Password)
}

func TestPrivileges(t *testing.T) {
	t.Parallel()
	db := server.New(t)
	role, url := newRole(db, "CONNECTION LIMIT 1")
	db.Other().Must(t, "REVOKE CREATE ON SCHEMA public FROM PUBLIC")
	create := func(tx warehouse.Tx) error { return servertest.Create(t.Context(), tx, servertest.Items(), "1|10") }
	limited := server.Open(t, url)
	fails(t, limited.Try(create), role, "lacks a privilege", "schema public")

	db.Other().Must(t, "GRANT CREATE ON SCHEMA public TO "+role)
	limited.Do(create)
	equal(t, limited.Query("SELECT qty FROM items"), "10")
}

func TestAClientNeedsOnlyToInsert(t *testing.T) {
	t.Parallel()
	db := server.New(t)
	role, url := newRole(db, "")
	db.Create(servertest.Items())
	db.Other().Must(t, "GRANT INSERT ON items_history TO "+role)
	server.Client(t, url).Must(t, "INSERT INTO items_history (id, qty) VALUES (1, 10)")
	equal(t, db.Query("SELECT qty FROM items"), "10")
}

func TestAStaleSnapshotCannotReviveADelete(t *testing.T) {
	t.Parallel()
	db := server.New(t)
	db.Create(servertest.Items(), "1|10")
	stale := db.Other()
	stale.Must(t, "BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 1")
	db.Other().Must(t, "INSERT INTO items_history (id, _op) VALUES (1, 'delete')")
	_, err := stale("INSERT INTO items_history (id, qty, _valid_from) VALUES (1, 11, '2020-01-01')")
	fails(t, err, "could not serialize")
}

func TestStampsThatChangeDuringABulk(t *testing.T) {
	t.Parallel()
	db, l := server.New(t), servertest.Items()
	db.Do(func(tx warehouse.Tx) error {
		bulk, err := tx.Create(t.Context(), l)
		must(t, err)
		write, second := bulk.NewWriter(), servertest.Versions(l, 2, "2|20")
		second.Stamps[0].Run = 0
		must(t, write(servertest.Versions(l, 1, "1|10")))
		must(t, write(second))
		return bulk.Finish(t.Context(), nil)
	})
	for _, table := range []string{l.Current, l.History} {
		equal(t, db.Query("SELECT _valid_from, _run FROM "+table+" ORDER BY id"),
			"1970-01-01T00:00:00.000001Z|1", "1970-01-01T00:00:00.000002Z|"+servertest.Null)
	}
}

func TestANewColumnDoesNotDeadlockWithAReader(t *testing.T) {
	t.Parallel()
	db := server.New(t)
	db.Create(servertest.Items(), "1|10")
	reader, extended := db.Other(), make(chan error)
	reader.Must(t, "BEGIN", "SELECT qty FROM items_history")
	wider := servertest.Layout(append(servertest.Items().Columns, servertest.Column("note", record.Text))...)
	go func() { extended <- db.Try(func(tx warehouse.Tx) error { return tx.Extend(t.Context(), wider, 2) }) }()
	for waiting := []string(nil); waiting == nil; {
		waiting = reader.Must(t, "SELECT pid FROM pg_locks WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))")
	}
	reader.Must(t, "SELECT qty FROM items", "COMMIT")
	must(t, <-extended)
}

func TestMissingIndexesAreRestored(t *testing.T) {
	t.Parallel()
	db := server.New(t)
	db.Create(servertest.Items(), "1|10")
	other := db.Other()
	const listIndexes = "SELECT indexdef FROM pg_indexes WHERE tablename LIKE 'items%' ORDER BY 1"
	indexes := other.Must(t, listIndexes)
	other.Must(t, "ALTER TABLE items DROP CONSTRAINT _garner_1_key", "DROP INDEX _garner_1_versions", "INSERT INTO items TABLE items")
	db.Drifted(servertest.Items())
	equal(t, other.Must(t, listIndexes), indexes...)
	equal(t, db.Query("SELECT qty FROM items"), "10")
}

func TestViewsOverAColumnThatWidens(t *testing.T) {
	t.Parallel()
	db := server.New(t)
	role, url := newRole(db, "")
	db.Create(servertest.Items(), "1|10")
	other := db.Other()
	other.Must(t, "CREATE VIEW mine WITH (security_barrier) AS SELECT id, qty FROM items", "COMMENT ON VIEW mine IS 'kept'",
		"GRANT SELECT (qty) ON mine TO "+role, "GRANT SELECT ON items, items_versions TO "+role)
	widen := func(tx warehouse.Tx) error {
		l := servertest.Layout(servertest.Column("id", record.Int), servertest.Column("qty", record.Text))
		return servertest.Rewrite(t.Context(), tx, servertest.Items(), l, "1|ten")
	}
	for _, obstacle := range []struct{ kind, definition string }{
		{"VIEW", "AS SELECT qty * 2 FROM mine"}, {"MATERIALIZED VIEW", "AS SELECT qty FROM items"},
		{"INDEX", "ON items ((qty * 2))"}, {"TABLE", "(item bigint REFERENCES items (id))"},
	} {
		other.Must(t, "CREATE "+obstacle.kind+" obstacle "+obstacle.definition)
		fails(t, db.Try(widen), "obstacle")
		other.Must(t, "DROP "+obstacle.kind+" obstacle")
	}
	db.Do(widen)
	equal(t, server.Client(t, url).Must(t, "SELECT m.qty FROM mine m, items, items_versions"), "ten")
	equal(t, other.Must(t, "SELECT obj_description(oid) || reloptions::text FROM pg_class WHERE relname = 'mine'"), "kept{security_barrier=true}")
}

func TestWhatCannotBeStored(t *testing.T) {
	t.Parallel()
	json := func(text string) record.Value { return record.Value{Kind: record.JSON, Data: []byte(text)} }
	db := server.New(t)
	db.Do(func(tx warehouse.Tx) error {
		fails(t, tx.Storable(record.TextValue("a\x00"), false), "NUL", "=bytes")
		fails(t, tx.Storable(json(`["\\\u0000"]`), false), "NUL", "=text")
		fails(t, tx.Storable(json(`[1e-99999]`), false), "-99999")
		must(t, tx.Storable(json(`["\\u0000","1e99999",true,1e300]`), false))
		return nil
	})
	equal(t, db.Query("SELECT 'NaN'::numeric, 'infinity'::date, '0044-03-15 BC'::date, 1.0/3, '\"a\"'::jsonb, 1::int2, '\\x00'::bytea"),
		strings.Join([]string{"NaN", "infinity", "0044-03-15 BC", "0.33333333333333333333", `"a"`, "1", `\x00`}, "|"))
}
