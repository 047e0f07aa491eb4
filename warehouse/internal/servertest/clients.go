package servertest

import (
	"fmt"
	"math/rand/v2"
	"sync"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

const currentRows = "SELECT id, qty FROM items ORDER BY id"

func otherClients(db *DB) {
	t, l, other := db.T, Items(), db.Other()
	db.Create(l, "1|10", "2|20")
	db.Do(func(tx warehouse.Tx) error { return tx.Append(t.Context(), l, Versions(l, 50, "3|30")) })
	other.Must(t,
		"INSERT INTO items_history (id, qty) VALUES (1, 11), (4, 40), (1, 12)",
		"INSERT INTO items_history (id, _op, _valid_from) VALUES (2, 'delete', '2020-01-02 00:00:00')",
		"INSERT INTO items_history (id, qty, _valid_from) VALUES (2, 21, '2020-01-01 00:00:00'), (4, 39, '2020-01-01 00:00:00')")
	Equal(t, db.Query(currentRows), "1|12", "3|30", "4|40")
	Equal(t, db.Query("SELECT _op FROM items_history WHERE _seq BETWEEN 51 AND 53 ORDER BY _seq"), "update", "insert", "update")
	Equal(t, db.Query("SELECT _op FROM items ORDER BY id"), "update", "insert", "insert")
	Equal(t, db.Query("SELECT min(_seq) FROM items_history WHERE _run IS NULL"), "51")
	Equal(t, db.Query("SELECT qty FROM items_versions WHERE id = 2 AND _valid_to IS NOT NULL ORDER BY _valid_from"), "20", "21")
	if _, err := other("INSERT INTO items_history (id, _op) VALUES (1, 'drop')"); err == nil {
		t.Error("an unknown _op was stored")
	}

	keyless := &warehouse.Layout{
		ID: 2, Current: "log", History: "log_history", View: "log_versions", Key: []int{1},
		Columns: []warehouse.ColumnType{Column("line", record.Text), Column(warehouse.KeyColumn, record.Int)},
	}
	db.Create(keyless)
	other.Must(t, "INSERT INTO log_history (line) VALUES ('same'), ('same')")
	Equal(t, db.Query("SELECT line FROM log"), "same", "same")
}

// concurrentClients writes few keys at random times from several connections, and checks the current table against the history.
func concurrentClients(db *DB) {
	t, l := db.T, Items()
	db.Create(l)
	var clients sync.WaitGroup
	for seed := range uint64(4) {
		other, random := db.Other(), rand.New(rand.NewPCG(seed, 0))
		clients.Go(func() {
			for i := range 60 {
				insert := fmt.Sprintf("INSERT INTO items_history (id, qty, _op, _valid_from) VALUES (%d, %d, '%s', '2020-01-0%d 00:00:00')",
					i/2, random.IntN(1000), []string{"update", "delete"}[random.IntN(2)], 1+random.IntN(9))
				for _, sql := range []string{"BEGIN", "SELECT count(*) FROM items_history", insert, "COMMIT"} {
					if _, err := other(sql); err != nil {
						t.Error(err)
					}
				}
			}
		})
	}
	clients.Wait()
	Equal(t, db.Query(currentRows), db.Query("SELECT id, qty FROM items_versions WHERE _valid_to IS NULL ORDER BY id")...)
	Equal(t, db.Query("SELECT count(*) FROM items_history"), "240")
}

func drift(db *DB) {
	t, l, other := db.T, Items(), db.Other()
	db.Create(l, "1|10", "2|20")
	other.Must(t, "INSERT INTO items_history (id, qty) VALUES (1, 11)")
	db.Do(func(tx warehouse.Tx) error {
		met, err := tx.Exec(t.Context(), "UPDATE items SET qty = qty")
		if met != 2 {
			t.Errorf("an update met %d rows", met)
		}
		return err
	})
	if db.Drifted(l) {
		t.Fatal("an insert into the history, or garner's own write, counts as drift")
	}
	for _, statements := range [][]string{
		{"UPDATE items SET qty = 0", "INSERT INTO items_history (id, qty) VALUES (1, 11)"},
		{"DELETE FROM items WHERE id = 2"},
		{"TRUNCATE items"},
		{"INSERT INTO items (id, _seq, _op, _valid_from) VALUES (9, 9, 'insert', '2020-01-01 00:00:00')"},
		{other.Must(t, db.DropTrigger)[0], "DROP VIEW items_versions"},
		{"DROP TABLE _garner_upkeep"},
	} {
		other.Must(t, statements...)
		tx, err := db.Write(t.Context()) // a claim that is rolled back leaves the drift for the next
		Must(t, err)
		_, err = tx.Claim(t.Context(), l)
		Must(t, err)
		Must(t, tx.Close())
		if !db.Drifted(l) || db.Drifted(l) {
			t.Errorf("%q is not reported exactly once", statements)
		}
		Equal(t, db.Query(currentRows), "1|11", "2|20")
	}
	other.Must(t, "INSERT INTO items_history (id, qty) VALUES (2, 21)")
	Equal(t, db.Query("SELECT qty FROM items_versions WHERE id = 2 ORDER BY _seq"), "20", "21")
	Equal(t, db.Query(currentRows), "1|11", "2|21")
}

func rewrite(db *DB) {
	t, old, other := db.T, Items(), db.Other()
	db.Create(old, "1|10", "2|20", "3|30")
	other.Must(t, "CREATE VIEW mine AS SELECT id, qty FROM items", "CREATE VIEW ours AS SELECT qty FROM mine",
		"CREATE VIEW past AS SELECT qty FROM items_versions", "CREATE UNIQUE INDEX by_qty ON items (qty)")
	l := Layout(Column("id", record.Text), Column("qty", record.Decimal), Column("note", record.Text))
	wider := Layout(append(l.Columns[:3:3], Column("day", record.Date))...)
	db.Do(func(tx warehouse.Tx) error {
		Must(t, Rewrite(t.Context(), tx, old, l, "a|1.5|x", "a|2.5|y"))
		return tx.Extend(t.Context(), wider, 3)
	})
	other.Must(t, "INSERT INTO items_history (id, qty, day) VALUES ('b', 3.5, '2024-02-29')")
	Equal(t, db.Query("SELECT qty FROM ours ORDER BY qty"), "2.5", "3.5")
	Equal(t, db.Query("SELECT qty FROM past ORDER BY qty"), "1.5", "2.5", "3.5")
	Equal(t, db.Query("SELECT _seq, note, day FROM items_versions WHERE id = 'b'"), "4|"+Null+"|2024-02-29")
	if _, err := other("INSERT INTO items_history (id, qty) VALUES ('c', 3.5)"); err == nil && len(db.Query(currentRows)) == 3 {
		t.Error("the user's index is gone")
	}
	if db.Drifted(wider) {
		t.Error("a change of schema counts as drift")
	}
	other.Must(t, "ALTER TABLE items ADD remark TEXT")
	Fails(t, db.Try(func(tx warehouse.Tx) error { return Rewrite(t.Context(), tx, wider, wider) }), "remark")
}
