package mysql_test

import (
	"database/sql"
	"net/url"
	"strings"
	"testing"

	"github.com/garner/garner/internal/testserver"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/servertest"
	"github.com/garner/garner/warehouse/mysql"
)

var (
	must  = servertest.Must
	equal = servertest.Equal
	fails = servertest.Fails
)

var server = servertest.Server{
	NewDialect: mysql.NewDialect, Fresh: testserver.MySQL, Private: testserver.PrivateMySQL, Client: connect,
	ListTables:  "SHOW TABLES",
	DropTrigger: "SELECT CONCAT('DROP TRIGGER ', trigger_name) FROM information_schema.triggers WHERE trigger_schema = DATABASE()",
}

func connect(t testing.TB, rawURL string) servertest.Client {
	u, err := url.Parse(rawURL)
	must(t, err)
	db, err := sql.Open("mysql", u.User.String()+"@tcp("+u.Host+")"+u.Path)
	must(t, err)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { must(t, db.Close()) })
	return func(statement string) (cells []string, _ error) {
		rows, err := db.QueryContext(t.Context(), statement)
		if err != nil {
			return nil, err
		}
		defer rows.Close()
		for rows.Next() {
			cells = append(cells, "")
			must(t, rows.Scan(&cells[len(cells)-1]))
		}
		return cells, rows.Err()
	}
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
	odd := testserver.PrivateMySQL(t, "--local-infile=0", "--default-time-zone=+05:45", "--sql-mode=ALLOW_INVALID_DATES",
		"--character-set-server=latin1", "--default-storage-engine=MyISAM", "--transaction-isolation=READ-UNCOMMITTED",
		"--innodb-default-row-format=compact", "--completion-type=RELEASE", "--log-bin=binlog", "--server-id=1")
	servertest.Values(server.Open(t, odd.Fresh(t)))
	servertest.Keys(server.Open(t, odd.Fresh(t)))
}

func TestPrivileges(t *testing.T) {
	t.Parallel()
	needed := []string{"INSERT", "CREATE", "DROP", "ALTER", "TRIGGER", "CREATE VIEW"}
	for i, lacking := range append(needed, "") {
		db := server.New(t)
		user, admin := "user_"+db.Name(), db.Other()
		granted := append([]string{"SELECT, UPDATE, DELETE"}, needed[:i]...)
		granted = append(granted, needed[min(i+1, len(needed)):]...)
		admin.Must(t, "CREATE USER "+user+" IDENTIFIED BY '"+testserver.Password+"'",
			"GRANT "+strings.Join(granted, ", ")+" ON "+db.Name()+".* TO "+user)
		limited := server.Open(t, db.As(user, testserver.Password))
		err := limited.Try(func(tx warehouse.Tx) error { return servertest.Create(t.Context(), tx, servertest.Items(), "1|10") })
		if lacking == "" {
			must(t, err)
			if limited.Drifted(servertest.Items()) {
				t.Error("a new table has drifted")
			}
			continue
		}
		fails(t, err, user, "lacks a privilege", lacking)
		db.Do(func(warehouse.Tx) error { return nil })
		equal(t, db.Tables())
	}
}

func TestNothingIsRoundedOrDropped(t *testing.T) {
	t.Parallel()
	db := server.New(t)
	l := servertest.Layout(servertest.Column("a", record.Text), servertest.Column("b", record.Text), servertest.Column("price", record.Decimal))
	l.Key = []int{0, 1}
	for row, words := range map[string][]string{
		"a|b|0." + strings.Repeat("0", 30) + "1": {"--type price=float"},
		"a|b|1" + strings.Repeat("0", 35):        {"--type price=float"},
	} {
		fails(t, db.Try(func(tx warehouse.Tx) error { return servertest.Create(t.Context(), tx, l, row) }), words...)
	}
	fails(t, db.Try(func(tx warehouse.Tx) error { return servertest.Create(t.Context(), tx, l, "a|b|1", "a|b|2") }), "Duplicate")
}

func TestWhatACopyWouldLoseIsNamed(t *testing.T) {
	t.Parallel()
	db := server.New(t)
	db.Create(servertest.Items(), "1|10")
	other := db.Other()
	for kind, definition := range map[string]string{
		"TRIGGER": "BEFORE INSERT ON items FOR EACH ROW SET @seen = 1",
		"TABLE":   "(item BIGINT, FOREIGN KEY (item) REFERENCES items (id))",
	} {
		other.Must(t, "CREATE "+kind+" obstacle "+definition)
		fails(t, db.Try(func(tx warehouse.Tx) error {
			return servertest.Rewrite(t.Context(), tx, servertest.Items(), servertest.Items())
		}), "obstacle")
		other.Must(t, "DROP "+kind+" obstacle")
	}
}

// A client that waited for its turn during a change of schema must not write to the table that is then swapped out.
func TestAWaitingClientsRowIsNotLost(t *testing.T) {
	t.Parallel()
	db := server.New(t)
	db.Create(servertest.Items(), "1|10")
	other, watcher, inserted := db.Other(), db.Other(), make(chan error)
	const insert = "INSERT INTO items_history (id, qty) VALUES (2, 20)"
	db.Do(func(tx warehouse.Tx) error {
		must(t, servertest.Rewrite(t.Context(), tx, servertest.Items(), servertest.Items(), "1|11"))
		go func() {
			_, err := other(insert)
			inserted <- err
		}()
		for len(watcher.Must(t, "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE 'SELECT u.edition%'")) == 0 {
		}
		return nil
	})
	fails(t, <-inserted, "try again")
	other.Must(t, insert)
	equal(t, db.Query("SELECT qty FROM items ORDER BY id"), "11", "20")
}
