package servertest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

var samples = [...][]string{
	record.Bool: {"true", "false"},
	record.Int:  {"0", "-9223372036854775808", "9223372036854775807"},
	record.Decimal: {
		"0", "-0.5", "10000", "1234.5678", "0.00001", "-99999999.0001", "0.30000000000000004",
		"10000000000000000000000000000000000", "0.000000000000000000000000000001",
	},
	record.Float:     {"0", "0.1", "-1.7976931348623157e+308", "5e-324", "100000000000000000000", "0.30000000000000004", "1e-07"},
	record.Date:      {"0001-01-01", "1582-10-10", "1999-12-31", "9999-12-31"},
	record.Timestamp: {"0001-01-01T00:00:00", "2024-03-31T02:30:00.25", "9999-12-31T23:59:59.999999"},
	record.Instant:   {"0001-01-01T00:00:00Z", "1969-12-31T23:59:59.000001Z", "2024-10-27T01:30:10Z"},
	record.Text:      {"", " ", "a", "A", "a ", "á", "NULL", `\N`, `\`, "tab\tline\r\n", `it's "?" {a,b} $1`, "😀\x1a", "''"},
	record.JSON:      {`[]`, `{"a":[1.5,null,"\\u0000\n"],"bb":12345678901234567890123.5,"c":1e400,"é":{}}`},
	record.Bytes:     {`\x`, `\x00`, `\x0020`, `\x5c4e`, `\x090a0d5c27ff80`},
}

// Values checks that edge cases and random numbers of every type survive each way in.
func Values(db *DB) {
	t, l := db.T, Layout(Column("id", record.Int))
	for kind := record.Bool; kind <= record.Bytes; kind++ {
		l.Columns = append(l.Columns, Column("a $$ '\\` "+kind.String(), kind))
	}
	random := rand.New(rand.NewPCG(1, 2))
	var rows []string
	for i := range 400 {
		cells := []string{fmt.Sprint(i)}
		for kind := record.Bool; kind <= record.Bytes; kind++ {
			switch at := i % 200; {
			case at < len(samples[kind]):
				cells = append(cells, samples[kind][at])
			case kind == record.Decimal:
				cells = append(cells, string(record.AppendDecimal(nil, float64(random.Int64N(1e9)-5e8)/float64(1+random.Int64N(1e4)))))
			case kind == record.Float:
				cells = append(cells, string(record.AppendFloat(nil, random.NormFloat64()*1e30)))
			default:
				cells = append(cells, Null)
			}
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	db.Do(func(tx warehouse.Tx) error {
		Must(t, Create(t.Context(), tx, l, rows[:200]...))
		return tx.Append(t.Context(), l, Versions(l, 201, rows[200:]...))
	})
	for _, table := range []string{l.Current, l.History, l.View} {
		query := "SELECT " + sqltext.List(sqltext.Names(l.Columns)) + " FROM " + table + " ORDER BY id"
		Equal(t, db.Query(query, sqltext.Kinds(l.Columns)...), rows...)
	}
	Equal(t, db.Query("SELECT _seq, _op, _valid_from, _run, _hash FROM items WHERE id IN (0, 1, 200) ORDER BY id", sqltext.Kinds(l.Stored()[len(l.Columns):])...),
		"1|insert|1970-01-01T00:00:00.000001Z|1|-1", "2|insert|1970-01-01T00:00:00.000002Z|1|-2", "201|insert|1970-01-01T00:00:00.000201Z|1|-201")
}

// Keys checks that values of every type, as keys, are told apart and found again.
func Keys(db *DB) {
	t := db.T
	for kind := record.Bool; kind <= record.Bytes; kind++ {
		name, keys := "by_"+kind.String(), samples[kind]
		if kind == record.Text {
			keys = append(slices.Clone(keys), strings.Repeat("😀", 600)+"a", strings.Repeat("😀", 600)+"b")
		}
		l := &warehouse.Layout{
			ID: int64(kind), Current: name, History: name + "_history", View: name + "_versions",
			Columns: []warehouse.ColumnType{Column("n", record.Int), Column("k", kind)}, Key: []int{1},
		}
		if kind%2 == 0 {
			l.Key = []int{1, 0}
		}
		var rows []string
		for _, key := range keys {
			rows = append(rows, "7|"+key)
		}
		db.Do(func(tx warehouse.Tx) error {
			Must(t, Create(t.Context(), tx, l, rows...))
			for i, row := range rows {
				values := Versions(l, 1, row).Values
				key := []record.Value{values[1], values[0]}[:len(l.Key)]
				Equal(t, find(db, tx, l, l.Current, l.KeyNames(), key), row)
				Equal(t, find(db, tx, l, l.History, l.KeyNames(), key), row)
				Equal(t, find(db, tx, l, l.Current, []string{"_seq"}, []record.Value{record.IntValue(int64(i + 1))}), row)
				found, err := Lines(tx.Query(t.Context(), "SELECT _seq FROM "+tx.Name(name)+" WHERE k = ?", []record.Kind{record.Int}, key[0]))
				Must(t, err)
				Equal(t, found, fmt.Sprint(i+1))
			}
			Fails(t, tx.Storable(record.TextValue(strings.Repeat("x", 3000)), true), "--key")
			return tx.Storable(record.TextValue(strings.Repeat("x", 3000)), false)
		})
		Equal(t, db.Other().Must(t, "SELECT count(*) FROM "+l.View+" WHERE _valid_to IS NULL"), fmt.Sprint(len(rows)))
	}
}

// longKeys brings keys that differ only in their last byte, by each way in.
func longKeys(db *DB) {
	t := db.T
	long := strings.Repeat("k", sqltext.MaxKeyBytes-1)
	for id, arrive := range []func(warehouse.Tx, *warehouse.Layout, []string) error{
		func(tx warehouse.Tx, l *warehouse.Layout, rows []string) error {
			return Create(t.Context(), tx, l, rows...)
		},
		func(tx warehouse.Tx, l *warehouse.Layout, rows []string) error {
			Must(t, Create(t.Context(), tx, l, rows[:600]...))
			return tx.Append(t.Context(), l, Versions(l, 601, rows[600:]...))
		},
		func(tx warehouse.Tx, l *warehouse.Layout, rows []string) error {
			old := *l
			old.Columns = Items().Columns
			Must(t, Create(t.Context(), tx, &old))
			return Rewrite(t.Context(), tx, &old, l, rows...)
		},
	} {
		name := fmt.Sprint("t", id)
		l := &warehouse.Layout{
			ID: int64(id), Current: name, History: name + "_history", View: name + "_versions", Key: []int{0},
			Columns: []warehouse.ColumnType{Column("id", record.Text), Column("qty", record.Int)},
		}
		db.Do(func(tx warehouse.Tx) error {
			return arrive(tx, l, append(manyRows(600), long+"a|1", long+"b|2", long+" |3"))
		})
		db.Other().Must(t, "INSERT INTO "+l.History+" (id, qty) VALUES ('"+long+"a', 4)")
		l.Columns = append(l.Columns, Column("note", record.Text))
		db.Do(func(tx warehouse.Tx) error {
			Must(t, tx.Extend(t.Context(), l, 2))
			Must(t, tx.Append(t.Context(), l, Versions(l, 700, long+"b|5|new")))
			Equal(t, find(db, tx, l, l.Current, l.KeyNames(), []record.Value{record.TextValue(long + "b")}), long+"b|5|new")
			return nil
		})
		Equal(t, db.Query("SELECT qty FROM "+l.Current+" WHERE id > 'k' ORDER BY id"), "3", "4", "5")
		Equal(t, db.Query("SELECT count(*) FROM (SELECT max(_seq) FROM "+l.History+" GROUP BY id) newest"), "603")
		Equal(t, db.Other().Must(t, "SELECT count(*) FROM "+l.View+" WHERE _valid_to IS NULL"), "603")
	}
}

// find gives the user's columns of the rows that Find gives.
func find(db *DB, s warehouse.Session, l *warehouse.Layout, table string, by []string, values []record.Value) []string {
	db.T.Helper()
	wanted := &record.Batch{Schema: &record.Schema{Fields: make([]record.Field, len(by))}, Values: values, Lines: make([]int64, len(values)/len(by))}
	rows, err := Lines(s.Find(db.T.Context(), l, table, by, wanted))
	Must(db.T, err)
	for i, row := range rows {
		rows[i] = strings.Join(strings.Split(row, "|")[:len(l.Columns)], "|")
	}
	return rows
}

func wideTables(db *DB) {
	t := db.T
	wide := func(kind record.Kind) *warehouse.Layout {
		l := Layout(Column("id", record.Int))
		for i := 1; i < record.MaxColumns; i++ {
			l.Columns = append(l.Columns, Column(fmt.Sprint("c", i), kind))
		}
		return l
	}
	row := func(id, cell string) string { return id + strings.Repeat("|"+cell, record.MaxColumns-1) }
	Fails(t, db.Try(func(tx warehouse.Tx) error {
		return Create(t.Context(), tx, wide(record.Text), row("1", "twenty bytes of text"))
	}), "fewer columns")

	l := wide(record.Text)
	db.Create(l, row("1", "ab"))
	db.Other().Must(t, "INSERT INTO items_history (id, c999) VALUES (2, 'other')")
	db.Do(func(tx warehouse.Tx) error { return tx.Append(t.Context(), l, Versions(l, 3, row("1", "cd"))) })
	Equal(t, db.Query("SELECT c999 FROM items ORDER BY id"), "cd", "other")
}

func usersQueries(db *DB) {
	t := db.T
	db.Create(Items(), "1|5")
	check := func(s warehouse.Session) {
		for _, sql := range []string{
			"DELETE FROM items", "DELETE FROM items RETURNING id", "SELECT 1; DELETE FROM items", "COMMIT", "DROP TABLE items", "",
			"WITH gone AS (DELETE FROM items RETURNING id) SELECT * FROM gone", "SET TRANSACTION READ WRITE", "SELECT * INTO other FROM items",
			"SELECT nothing FROM items",
		} {
			if rows, err := Lines(s.Query(t.Context(), sql, nil)); err == nil {
				t.Errorf("%q gave %q", sql, rows)
			}
		}
		rows, err := Lines(s.Query(t.Context(), "/* into; */ SELECT qty, 2.50, 'into?;', NULL, DATE '2024-02-29' FROM items; -- end", nil))
		Must(t, err)
		Equal(t, rows, "5|2.5|into?;|"+Null+"|2024-02-29")
	}
	session, err := db.Read(t.Context())
	Must(t, err)
	defer session.Close()
	check(session)
	db.Do(func(tx warehouse.Tx) error {
		check(tx)
		_, err := tx.Exec(t.Context(), "UPDATE items SET qty = ?", record.IntValue(6))
		return err
	})
	Equal(t, db.Query("SELECT qty FROM items"), "6")
}
