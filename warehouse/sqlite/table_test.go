package sqlite

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

const everyone = "SELECT id, name FROM people ORDER BY id"

func TestAnotherClientsInsertsReachTheCurrentTable(t *testing.T) {
	d := newDatabase(t, Options{})
	d.create(people(), person(1, "Ann"), person(2, "Bo"))
	d.other(`INSERT INTO people_history (id, name) VALUES (1, 'Anna'), (3, 'Cy');
		INSERT INTO people_history (id, _op, _valid_from) VALUES (2, 'delete', '2024-03-01');
		INSERT INTO people_history (id, name, _valid_from) VALUES (2, 'late', '2024-02-01 10:00:00'), (1, 'late', '2024-02-01')`)
	equal(t, d.query(everyone), "1 Anna; 3 Cy")
	equal(t, d.query("SELECT _seq, _op FROM people ORDER BY id"), "3 update; 4 insert")
	equal(t, d.query("SELECT name, _valid_to FROM people_versions WHERE id = 2 ORDER BY _valid_from"),
		"Bo 2024-02-01T10:00:00.000000Z; late 2024-03-01T00:00:00.000000Z")
	equal(t, d.claim(people()), false)
}

func TestAnotherClientsTimesAreRespelledOrRefused(t *testing.T) {
	d := newDatabase(t, Options{})
	d.create(people())
	client := d.client()
	for given, want := range map[string]string{
		"2024-01-01 10:00":                 "2024-01-01T10:00:00.000000Z",
		"2024-01-01T10:00:00Z":             "2024-01-01T10:00:00.000000Z",
		"2024-01-01 10:00:59.9999":         "2024-01-01T10:00:59.999900Z",
		"2024-01-01 00:30:00.123456+01:00": "2023-12-31T23:30:00.123456Z",
		"2024-01-01T10:00:00.123456789Z":   "2024-01-01T10:00:00.123456Z",
	} {
		_, err := client.Exec("INSERT INTO people_history (id, _valid_from) VALUES (random(), ?)", given)
		check(t, err)
		equal(t, d.query("SELECT _valid_from FROM people ORDER BY _seq DESC LIMIT 1"), want)
	}
	for _, given := range []any{"yesterday", "now", "2024", "2024-02-30", "2024-01-01 25:00", "01/02/2024", 1700000000, ""} {
		_, err := client.Exec("INSERT INTO people_history (id, _valid_from) VALUES (1, ?)", given)
		failsWith(t, err, "_valid_from must be a time")
	}
	_, err := client.Exec("INSERT INTO people_history (id, _op) VALUES (1, 'upsert')")
	failsWith(t, err, "_op must be")
}

func TestClaimNoticesDriftOnce(t *testing.T) {
	for _, damage := range []string{
		"UPDATE people SET name = 'x'",
		"DELETE FROM people",
		"INSERT INTO people (id) VALUES (9)",
		"DROP TABLE people",
		"DROP TABLE _garner_watch",
		"DROP TRIGGER _garner_1_current_delete; DELETE FROM people",
		"DROP INDEX _garner_1_current_key; INSERT INTO people (id) VALUES (1)",
		"DROP TRIGGER _garner_1_apply; DROP VIEW people_versions; DROP INDEX _garner_1_history_key",
		"UPDATE people_history SET _run = 7",
	} {
		t.Run(damage, func(t *testing.T) {
			const schema = "SELECT sql FROM sqlite_schema ORDER BY name"
			d := newDatabase(t, Options{})
			d.create(people(), person(1, "Ann"), person(2, "Bo"))
			whole := d.query(schema)
			d.other(damage)
			equal(t, d.claim(people()), true)
			equal(t, d.claim(people()), false)
			equal(t, d.query(everyone), "1 Ann; 2 Bo")
			equal(t, d.query(schema), whole)
		})
	}
}

func TestTriggersShortcutAndRefreshAgree(t *testing.T) {
	const dump = "SELECT * FROM people ORDER BY id"
	var results []string
	for _, options := range []Options{{}, {Plain: true}} {
		random := rand.New(rand.NewPCG(1, 2))
		d, l := newDatabase(t, options), people()
		d.create(l)
		d.write(func(ctx context.Context, tx warehouse.Tx) {
			newest, seq := map[int64]warehouse.Stamp{}, int64(0)
			for round := range 40 {
				v := &warehouse.Versions{Newest: round%2 == 0}
				for _, n := range random.Perm(120)[:random.IntN(100)] {
					seq++
					id, last := int64(n), newest[int64(n)]
					stamp := warehouse.Stamp{Seq: seq, Op: warehouse.Update, ValidFrom: last.ValidFrom + random.Int64N(3)}
					if random.IntN(3) == 0 {
						stamp.Op = warehouse.Delete
					}
					if !v.Newest {
						stamp.ValidFrom--
					} else if last.Op != warehouse.Delete {
						stamp.Replaces = last.Seq
					}
					if last.Seq == 0 || stamp.ValidFrom >= last.ValidFrom {
						newest[id] = stamp
					}
					v.Values, v.Stamps = append(v.Values, person(id, fmt.Sprint(seq))...), append(v.Stamps, stamp)
				}
				check(t, tx.Append(ctx, l, v))
				results = append(results, query(t, tx, dump))
				check(t, tx.Refresh(ctx, l))
				equal(t, query(t, tx, dump), results[len(results)-1])
			}
		})
		equal(t, d.claim(l), false)
	}
	equal(t, slices.Equal(results[:40], results[40:]), true)
}

func TestSchemaChangesKeepWhatUsersAdded(t *testing.T) {
	d, old := newDatabase(t, Options{}), people()
	d.create(old, person(1, "Ann"), person(2, "Bo"), person(3, "Cy"))
	d.other(`CREATE VIEW names AS SELECT name FROM people; CREATE INDEX by_name ON people (name); CREATE TABLE log (name);
		CREATE TRIGGER logger AFTER INSERT ON people BEGIN INSERT INTO log VALUES (NEW.name); END`)
	l := layout(1, "people", []int{0}, column("id", record.Text), column("name", record.Text))
	wider := layout(1, "people", []int{0}, append(slices.Clone(l.Columns), column("rowid", record.Int))...)
	d.write(func(ctx context.Context, tx warehouse.Tx) {
		_, err := tx.Claim(ctx, old)
		check(t, err)
		versions := inserts(1, [][]record.Value{{record.TextValue("01"), record.TextValue("Ann")}})
		check(t, tx.Rewrite(ctx, old, l, func() (next *warehouse.Versions, _ error) {
			next, versions = versions, nil
			return next, nil
		}))
		check(t, tx.Extend(ctx, wider, 2))
	})
	d.other("INSERT INTO people_history (id, name, rowid) VALUES ('02', 'Di', 77)")
	d.write(func(ctx context.Context, tx warehouse.Tx) {
		drifted, err := tx.Claim(ctx, wider)
		check(t, err)
		equal(t, drifted, false)
		check(t, tx.Append(ctx, wider, inserts(5, [][]record.Value{{record.TextValue("03"), record.TextValue("Ed"), {}}})))
	})
	equal(t, d.query("SELECT id, _seq, rowid FROM people ORDER BY id"), "01 1 ; 02 4 77; 03 5 ")
	equal(t, d.query("SELECT * FROM names ORDER BY 1"), "Ann; Di; Ed")
	equal(t, d.query("SELECT name FROM people INDEXED BY by_name ORDER BY 1"), "Ann; Di; Ed")
	equal(t, d.query("SELECT * FROM log"), "Di; Ed")
	equal(t, d.query("SELECT sum(rowid) FROM people_versions"), "77")
	equal(t, d.query("PRAGMA integrity_check"), "ok")

	d.other("ALTER TABLE people ADD COLUMN remark")
	failsWith(t, d.begin().Rewrite(t.Context(), wider, wider, nil), `"remark"`)
}

func TestFindByKeyAndBySeq(t *testing.T) {
	d, l := newDatabase(t, Options{}), people()
	d.create(l, person(5, "Ann"), person(6, "Bo"))
	d.other("INSERT INTO people_history (id, name, _valid_from) VALUES (5, 'Anna', '2025-01-01 00:00:00.50')")
	find := func(tx warehouse.Tx, table, by string, values ...int64) string {
		var wanted record.Batch
		wanted.Reset(&record.Schema{Fields: []record.Field{{Name: by}}})
		for _, n := range values {
			wanted.AddRow(0)[0] = record.IntValue(n)
		}
		r, err := tx.Find(t.Context(), l, table, []string{by}, &wanted)
		check(t, err)
		return spell(t, r, record.Value.String)
	}
	const ann, anna = "5 Ann 1 insert 2024-01-01T00:00:00Z 1 -7046029254386353131", "5 Anna 3 update 2025-01-01T00:00:00.5Z  "
	tx := d.begin()
	equal(t, find(tx, l.Current, "id", 4, 5, 7), anna)
	equal(t, find(tx, l.History, "id", 5), ann+"; "+anna)
	equal(t, find(tx, l.Current, "_seq", 1, 3), anna)
	equal(t, find(tx, l.Current, "id"), "")
}
