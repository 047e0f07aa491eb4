package cli_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/garner/garner/connector/sqldb"
	"github.com/garner/garner/connector/sqldb/mysql"
	"github.com/garner/garner/connector/sqldb/postgres"
	"github.com/garner/garner/connector/sqldb/sqlite"
)

// execute runs statements as another client of a database would.
func execute(t *testing.T, address string, statements ...string) {
	t.Helper()
	var db sqldb.Database = sqlite.File(address)
	if strings.HasPrefix(address, "postgres") {
		db = postgres.URL(address)
	} else if strings.HasPrefix(address, "mysql") {
		db = mysql.URL(address)
	}
	conn, err := db.Connect(context.Background(), true)
	must(t, err)
	defer conn.Close()
	for _, statement := range statements {
		_, err := conn.Exec(context.Background(), statement)
		must(t, err)
	}
}

// copying writes a project of one pipeline. DB in its parts stands for the user's database.
func (u *user) copying(from, into string) string {
	text := fmt.Sprintf("pipelines:\n  copy:\n    from: %s\n    into: %s\n", from, into)
	return u.file("garner.yaml", strings.ReplaceAll(text, "DB", `"${GARNER_DB}"`))
}

func numbers(rows int) string {
	return fmt.Sprintf("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i < %d) ", rows)
}

func TestValuesSurviveThePlainTablesOfEachDatabase(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		execute(t, u.path("a.db"), `CREATE TABLE t (id INTEGER PRIMARY KEY, big INTEGER, r REAL, s TEXT, b BLOB, none TEXT)`,
			`INSERT INTO t VALUES (0, 9223372036854775807, 0.30000000000000004, '', x'00ff5c', NULL), (1, -9007199254740993, 1e300, NULL, x'', NULL),
			(2, NULL, 2, '007', NULL, NULL), (3, 0, NULL, 'it''s \ "x" ? 😀 ', x'27', NULL)`)
		u.ok("run", "-c", u.copying("{sql: {url: a.db, table: t}}", "{sql: {url: DB, table: t}}"))
		u.ok("run", "-c", u.copying("{sql: {url: DB, table: t}}", "{sql: {url: DB, table: again}}"))
		u.ok("run", "-c", u.copying("{sql: {url: DB, query: SELECT * FROM again}}", "{sql: {url: b.db, table: t}}"))
		const dump = "SELECT id, quote(big), quote(r), quote(s), quote(b), quote(none) FROM t ORDER BY id"
		equal(t, u.ok("sql", dump, "--db", u.path("b.db"), "--format", "csv"), u.ok("sql", dump, "--db", u.path("a.db"), "--format", "csv"))
	})
}

func TestLongNumbersAndTimesSurviveBetweenServers(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		columns := "n DECIMAL(40,12), at TIMESTAMP(6) NULL, f FLOAT(24)"
		if !strings.Contains(u.db, "://") {
			columns = "n TEXT, at TEXT, f REAL"
		}
		execute(t, u.db, "CREATE TABLE t ("+columns+")", "INSERT INTO t VALUES ('1234567890123456789012.000000000001', '2024-02-29 09:50:00.123456', 1.2345678), ('1.5', NULL, NULL)")
		u.ok("run", "-c", u.copying("{sql: {url: DB, table: t}}", "{sql: {url: DB, table: t2}}"))
		equal(t, u.query("SELECT count(*) FROM t JOIN t2 ON t.n = t2.n AND t.at = t2.at AND t.f = t2.f"), "1")
		u.ok("run", "-c", u.copying("{sql: {url: DB, table: t}}", "{sql: {url: b.db, table: t}}"))
		contains(t, u.ok("sql", "SELECT * FROM t", "--db", u.path("b.db"), "--format", "csv"), "1234567890123456789012.000000000001", "09:50:00.123456", "1.5")
	})
}

func TestMixedColumnsKeepEachValuesType(t *testing.T) {
	u := newUser(t)
	execute(t, u.db, "CREATE TABLE t (v, n INTEGER, r REAL)", "INSERT INTO t VALUES (1, 'x', 9e999), ('1', 1.5, 'y'), (1.0, x'01', 1), (x'31', 2, NULL)")
	for i, from := range []string{"table: t", "query: SELECT * FROM t"} {
		u.ok("run", "-c", u.copying("{sql: {url: DB, "+from+"}}", fmt.Sprintf("{sql: {url: DB, table: t%d}}", i)))
		equal(t, u.query(fmt.Sprintf("SELECT quote(v), quote(n), quote(r) FROM t%d LIMIT 9 OFFSET %[1]d", i)),
			u.query(fmt.Sprintf("SELECT quote(v), quote(n), quote(r) FROM t LIMIT 9 OFFSET %d", i)))
	}
}

func TestAFailedCopyGoesOnAfterItsLastBatch(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		execute(t, u.path("a.db"), "CREATE TABLE s (id INTEGER PRIMARY KEY, qty INTEGER)", numbers(95)+"INSERT INTO s SELECT i, i FROM n")
		for i, from := range []string{"{sql: {url: a.db, table: s}}", "{sql: {url: a.db, query: SELECT * FROM s}}", "{file: s.csv}"} {
			table := fmt.Sprint("t", i)
			change := func(qty int) {
				execute(t, u.path("a.db"), fmt.Sprintf("UPDATE s SET qty = %d WHERE id = 57", qty))
				u.ok("sql", "SELECT * FROM s", "--db", u.path("a.db"), "-o", u.path("s.csv"))
			}
			execute(t, u.db, "CREATE TABLE "+table+" (id INTEGER, qty INTEGER CHECK (qty > 0))")
			config := u.copying(from, "{sql: {url: DB, table: "+table+", batch_size: 10}}")
			change(-1)
			u.fails(1, "was rolled back, and the 50 rows before it stay", "run", "-c", config)
			equal(t, u.query("SELECT count(*) FROM "+table), "50")
			change(57)
			contains(t, u.ok("run", "-c", config, "--json", "--dry-run"), `"written":45`)
			contains(t, u.ok("run", "-c", config, "--json"), `"written":45`)
			contains(t, u.ok("run", "-c", config, "--json"), `"written":0`)
			equal(t, u.query("SELECT count(*), count(DISTINCT id) FROM "+table+" WHERE id = qty"), "95,95")

			u.copying(from+"\n    steps: []", "{sql: {url: DB, table: "+table+"}, null: [NA]}")
			u.fails(1, "the pipeline has changed", "run", "-c", config)
			execute(t, u.db, "DELETE FROM "+table)
			contains(t, u.ok("run", "-c", config, "--json"), `"written":95`)
		}
	})
}

func TestAChangedFileNeverReusesItsPosition(t *testing.T) {
	u := newUser(t)
	config := u.copying("{file: s.csv}", "{sql: {url: DB, table: t}}")
	u.file("s.csv", "ID,Zip\n1,01067\n2,2\n")
	u.ok("run", "-c", config)
	u.file("s.csv", "ID,Zip\n1,01067\n2,2\n3,3\n")
	u.ok("run", "-c", config)
	u.file("s.csv", "ID,Zip\n1,01067\n2,9\n3,3\n")
	u.fails(1, "--restart", "run", "-c", config)
	for _, shares := range []string{"ID,Zip\n1,01069\n2,2\n3,3\n", "Zip,ID\n3,3\n2,2\n", "ID,Zip\n7,7\n8,8\n9,9\n10,10\n3,3\n"} {
		u.file("s.csv", shares)
		u.fails(1, "--restart", "run", "-c", config)
	}
	for _, same := range []string{"ID,Zip\n", "Zip,ID\n01067,1\n2,2\n3,3\n"} {
		u.file("s.csv", same)
		contains(t, u.ok("run", "-c", config, "--json"), `"written":0`)
	}
	u.file("s.csv", "ID,Zip\n4,4.50\n")
	u.ok("run", "-c", config)
	equal(t, u.query("SELECT id, zip FROM t"), "1,01067\n2,2\n3,3\n4,4.50")
}

func TestALargeInputWithAnotherFirstRowIsNotAppendedAgain(t *testing.T) {
	u := newUser(t)
	execute(t, u.path("a.db"), "CREATE TABLE s (id INTEGER)", numbers(5000)+"INSERT INTO s SELECT i FROM n")
	config := u.copying("{sql: {url: a.db, table: s}}", "{sql: {url: DB, table: t}}")
	u.ok("run", "-c", config)
	execute(t, u.path("a.db"), "UPDATE s SET id = 0 WHERE id = 1")
	u.fails(1, "could repeat rows", "run", "-c", config)
	equal(t, u.query("SELECT count(*) FROM t"), "5000")
}

func TestAnAppendRefusesToLeaveOutNewRowsBelowItsKey(t *testing.T) {
	u := newUser(t)
	execute(t, u.path("a.db"), "CREATE TABLE s (id TEXT PRIMARY KEY)", "INSERT INTO s VALUES ('m')")
	config := u.copying("{sql: {url: a.db, table: s}}", "{sql: {url: DB, table: t}}")
	u.ok("run", "-c", config)
	execute(t, u.path("a.db"), "INSERT INTO s VALUES ('a'), ('z')")
	u.fails(1, "use mode: upsert", "run", "-c", config)
	u.ok("run", "-c", u.copying("{sql: {url: a.db, table: s}}", "{sql: {url: DB, table: t, mode: upsert}}"))
	equal(t, u.query("SELECT id FROM t ORDER BY id"), "a\nm\nz")
}

func TestBatchesOfAnySizeArriveWhole(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		execute(t, u.path("a.db"), "CREATE TABLE s (id INTEGER PRIMARY KEY, b BLOB)", numbers(2345)+"INSERT INTO s SELECT i, x'ff00c3' FROM n")
		u.ok("run", "-c", u.copying("{sql: {url: a.db, table: s}}", "{sql: {url: DB, table: t, batch_size: 1111, mode: upsert}}"))
		equal(t, u.query("SELECT count(DISTINCT id), max(id), min(length(b)) FROM t"), "2345,2345,3")
	})
}

func TestEachTypeOfAFileReachesAPlainTable(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		u.file("s.jsonl", `{"b":true,"n":12345678.1234567,"d":"2024-02-29","i":"2024-02-29T10:00:00.5+01:00","j":[1],"s":""}`)
		u.ok("run", "-c", u.copying("{file: s.jsonl}", "{sql: {url: DB, table: t}}"))
		contains(t, u.query("SELECT n, d, i, j FROM t WHERE b AND s = ''"), "12345678.1234567,2024-02-29,2024-02-29T09:00:00.5", "[1]")
	})
}

func TestUpsertSinceAndRounding(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		execute(t, u.db, "CREATE TABLE s (id INTEGER PRIMARY KEY, v INTEGER, at DATE)", "INSERT INTO s VALUES (2, 2, '2024-01-02'), (3, 3, '2024-01-01'), (4, 4, NULL)")
		config := u.copying("{sql: {url: DB, table: s, since: at}}", "{sql: {url: DB, table: t, mode: upsert}}")
		contains(t, u.ok("run", "-c", config, "--json"), `"written":3`)
		execute(t, u.db, "INSERT INTO s VALUES (1, 1, '2024-01-02')", "UPDATE s SET v = 30, at = '2024-01-03' WHERE id = 3")
		contains(t, u.ok("run", "-c", config, "--json"), `"written":2`)
		contains(t, u.ok("run", "-c", config, "--json"), `"written":0`)
		u.file("s.csv", "id,v\n4,5\n4,40\n")
		u.ok("run", "-c", u.copying("{file: s.csv}", "{sql: {url: DB, table: t}, key: id}"))
		equal(t, u.query("SELECT v FROM t ORDER BY id"), "1\n2\n30\n40")
		u.file("s.csv", "id,v\n4,007\n")
		u.fails(1, `would change "007"`, "run", "-c", config)

		u.copying("{sql: {url: DB, table: s, since: at}}", "{table: kept, key: id}")
		contains(t, u.ok("run", "-c", config, "--json"), `"inserted":4`)
		contains(t, u.ok("run", "-c", config, "--json"), `"unchanged":0`)
	})
}

func TestRunsAtOnceWriteEachRowOnce(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		execute(t, u.db, "CREATE TABLE t (id INTEGER, qty INTEGER, note TEXT)")
		config := u.copying("{file: "+u.stock(500, 1)+"}", "{sql: {url: DB, table: t, batch_size: 20}}")
		var runs sync.WaitGroup
		for range 3 {
			runs.Go(func() { u.run("run", "-c", config) })
		}
		runs.Wait()
		equal(t, u.query("SELECT count(*), count(DISTINCT id) FROM t"), "500,500")
	})
}

func TestACopyResumesBehindSteps(t *testing.T) {
	for _, key := range []string{"'k'", "NULL"} {
		u := newUser(t)
		execute(t, u.path("a.db"), "CREATE TABLE s (k TEXT, id INTEGER, tags TEXT, PRIMARY KEY (k, id))",
			numbers(20000)+"INSERT INTO s SELECT "+key+", i, 'a,b,c' FROM n")
		execute(t, u.db, "CREATE TABLE t (k, id, tags)", "CREATE TRIGGER stop BEFORE INSERT ON t WHEN new.id = 19000 BEGIN SELECT raise(ABORT, 'no'); END")
		config := u.copying("{sql: {url: a.db, table: s}}\n    steps: [filter: id < 101 or id > 12000, explode: {from: tags, split: ','}]",
			"{sql: {url: DB, table: t, batch_size: 100}}")
		u.fails(1, "rolled back", "run", "-c", config)
		execute(t, u.db, "DROP TRIGGER stop")
		u.ok("run", "-c", config)
		u.ok("run", "-c", config)
		equal(t, u.query("SELECT count(*), count(DISTINCT id || tags) FROM t"), "24300,24300")
	}
}
