package bus_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/garner/garner/internal/testserver"
	"github.com/garner/garner/message"
)

// The servers count the rows that they read, which no load on the machine changes.
func TestABatchReadsFewRowsOfLargeTables(t *testing.T) {
	const rows = 8000
	const keys = `types: {sample: , label: {table: sample, lookup: [code]}, box: {steps: [lookup: {table: sample, on: [code], take: [n]}]}}`
	samples := func(from, to, second int) []message.Message {
		var lines []string
		for i := from; i < to; i++ {
			lines = append(lines, fmt.Sprintf(`a#%d-%d {"date":%[1]d,"sample":{"uuid":"s%[2]d","code":"c%[2]d","n":%[1]d}}`, second, i))
		}
		return batch(lines...)
	}
	small := func(at int) []message.Message {
		return append(append(samples(at, at+5, 9), samples(at+5, at+10, 1)...), batch(
			fmt.Sprintf(`a {"label":{"uuid":"l","code":"c%d","n":3}}`, at), fmt.Sprintf(`a {"box":{"uuid":"b","code":"c%d"}}`, at),
			fmt.Sprintf(`a.delete {"sample":{"uuid":"s%d"}}`, at+1), `a bad`)...)
	}
	for name, server := range map[string]struct {
		fresh    func(testing.TB) string
		rowsRead func(*testing.T, string) int
	}{"postgres": {testserver.Postgres, postgresRowsRead}, "mysql": {testserver.MySQL, mysqlRowsRead}} {
		t.Run(name, func(t *testing.T) {
			address := server.fresh(t)
			read := func(batches ...[]message.Message) int {
				l := newLab(t, address, resources(keys))
				l.consume(batches...)
				must(0, l.db.Close())
				return server.rowsRead(t, address)
			}
			// MariaDB takes a table that it has filled in one go for empty, until its next count some seconds later.
			before := read(samples(0, 100, 5), samples(100, rows, 5), small(0))
			if n := read(small(100), small(200)) - before; n > rows/2 || n == 0 {
				t.Errorf("two small batches read %d rows", n)
			}
		})
	}
}

// postgresRowsRead waits for other sessions to end, since each reports its counts when it does.
func postgresRowsRead(t *testing.T, address string) int {
	l := newLab(t, address, "")
	defer l.db.Close()
	const others = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'"
	for l.query(others) != "0" {
		time.Sleep(10 * time.Millisecond)
	}
	return must(strconv.Atoi(l.query(`SELECT (SELECT sum(seq_tup_read) FROM pg_stat_user_tables) + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes)`)))
}

func mysqlRowsRead(t *testing.T, address string) (sum int) {
	l := newLab(t, address, "")
	defer l.db.Close()
	for row := range strings.FieldsSeq(l.query("SHOW GLOBAL STATUS LIKE 'Handler_read%'")) {
		_, count, _ := strings.Cut(row, ",")
		sum += must(strconv.Atoi(count))
	}
	return sum
}
