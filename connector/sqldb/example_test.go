package sqldb_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"

	_ "modernc.org/sqlite"

	"github.com/garner/garner/connector/sqldb"
	"github.com/garner/garner/job"
)

type user struct {
	ID   int64
	Name string
}

// copyUsers copies the users that it has not copied yet, two in each transaction.
func copyUsers(ctx context.Context, db *sql.DB, config string) error {
	writer := &sqldb.Writer[user]{
		Connect: db.Conn, Statement: "INSERT INTO copies (id, name) VALUES (?, ?)",
		Args: func(u user) []any { return []any{u.ID, u.Name} },
		Name: "copy users", Config: config, Position: func(u user) string { return strconv.FormatInt(u.ID, 10) },
	}
	defer writer.Close()
	after, err := writer.Resume(ctx)
	if err != nil {
		return err
	}
	reader := sqldb.Reader[user]{
		Connect: db.Conn, Query: "SELECT id, name FROM users WHERE id > CAST(? AS INTEGER) ORDER BY id", Args: []any{after},
		Scan: func(rows *sql.Rows) (u user, err error) {
			err = rows.Scan(&u.ID, &u.Name)
			return u, err
		},
	}
	chunks := job.Chunks[user, user]{Read: reader.Read, Process: job.Pass[user], Write: writer.Write, Size: 2}
	_, err = new(job.Job).Then(job.Step{Name: "copy", Run: chunks.Run}).Run(ctx)
	return err
}

func Example() {
	folder, _ := os.MkdirTemp("", "garner")
	defer os.RemoveAll(folder)
	db, err := sql.Open("sqlite", filepath.Join(folder, "app.db"))
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	attempt := func(change, config string) {
		if _, err := db.Exec(change); err != nil {
			log.Fatal(err)
		}
		failure := copyUsers(context.Background(), db, config)
		var names string
		if err := db.QueryRow("SELECT group_concat(name) FROM copies").Scan(&names); err != nil {
			log.Fatal(err)
		}
		fmt.Println(names, "- failed:", failure != nil)
	}
	attempt(`PRAGMA journal_mode = WAL; CREATE TABLE users (id INTEGER PRIMARY KEY, name); CREATE TABLE copies (id, name CHECK (name <> ''));
		INSERT INTO users (name) VALUES ('a'), ('b'), ('c'), (''), ('e')`, "v1")
	attempt("UPDATE users SET name = 'd' WHERE id = 4", "v1")
	attempt("INSERT INTO users (name) VALUES ('f')", "v2")
	// Output:
	// a,b - failed: true
	// a,b,c,d,e - failed: false
	// a,b,c,d,e - failed: true
}
