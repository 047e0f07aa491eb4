package warehousetest

import (
	"strings"

	"github.com/garner/garner/warehouse"
)

func (b *bench) diff(from, to warehouse.Point, want ...string) {
	b.Helper()
	var changes []string
	b.check(b.Warehouse.Diff(b.Context(), b.table, from, to, collect(&changes)))
	b.equal("the diff", strings.Join(changes, "\n"), strings.Join(want, "\n"))
}

func (b *bench) undo(run int64, counts string) {
	b.Helper()
	result, err := b.Warehouse.Undo(b.Context(), run)
	b.check(err)
	b.equal("the counts of the undo", countsOf(result), counts)
}

func (b *bench) dated(day string) options {
	return options{Key: byID.Key, Snapshot: true, At: b.at(day).Time}
}

var timed = options{Key: []string{"id"}, TimeColumn: "at"}

var historyScenarios = []scenario{
	{"dated files", func(b *bench) {
		var now warehouse.Point
		b.load("+2", b.dated("2024-01-01"), "id,v\n1,a\n2,b\n")
		b.load("+1 ~1 -1", b.dated("2024-02-01"), "id,v\n1,c\n3,d\n")
		b.load("~1 =1", b.dated("2024-03-01T00:00:00.5Z"), "id,v\n1,a\n3,d\n")
		b.refuse("--at|2024-03-01|oldest first", b.dated("2024-02-15"), "id,v\n1,z\n")
		for point, want := range map[string]string{
			"2023-12-31": "", "2024-01-01": "1|a\n2|b", "1": "1|a\n2|b", "2024-03-01": "1|c\n3|d", "2": "1|c\n3|d", "2025-01-01": "1|a\n3|d",
		} {
			b.equal("as of "+point, b.rows(b.at(point)), want)
		}
		b.diff(now, now, "update 1|c 1|a")
		b.diff(now, b.at("2"), "update 1|a 1|c", "delete 2|b ", "insert  3|d")
		b.diff(b.at("2024-01-15"), now, "delete 2|b ", "insert  3|d")
		b.diff(b.at("3"), b.at("1"), "insert  2|b", "delete 3|d ")
		b.equal("the history", b.text(b.Warehouse.History(b.Context(), "t", []string{"2"})),
			"2|insert|2024-01-01T00:00:00Z|1|2|b\n5|delete|2024-02-01T00:00:00Z|2|2|b")
		b.query("SELECT id, v, CASE WHEN _valid_to IS NULL THEN 'open' ELSE 'ended' END FROM t_versions ORDER BY id, _valid_from",
			"1|a|ended", "1|c|ended", "1|a|open", "2|b|ended", "3|d|open")
		_, err := b.Warehouse.Export(b.Context(), "t", warehouse.ExportOptions{AsOf: b.at("4")})
		b.fails(err, "no run 4")
	}},
	{"time never runs backwards", func(b *bench) {
		b.load("+1", b.dated("2999-01-01"), "id,v\n1,a\n")
		b.load("~1", byID, "id,v\n1,b\n")
		b.current("1|b")
	}},
	{"late records", func(b *bench) {
		b.load("+1 ~1", timed, "id,at,v,w\n1,2024-01-03,A,x\n1,2024-01-01,A,x\n")
		b.load("~1", options{}, "id,at,v\n1,2024-01-04,C\n")
		b.noted(b.load("~1", options{}, "id,at,v,w,new\n1,2024-01-02,B,y,n\n"), "late")
		b.current("1|2024-01-04|C|x|n")
		b.equal("as of the 2nd", b.rows(b.at("2024-01-02")), "1|2024-01-02|B|y|n")
		b.diff(b.at("2024-01-01"), b.at("2024-01-02"), "update 1|2024-01-01|A|x| 1|2024-01-02|B|y|n")
		b.load("=2", options{}, "id,at,v,w\n1,2024-01-03,A,x\n1,2024-01-01,A,x\n")
		b.refuse("same time|--duplicates", options{}, "id,at,v\n1,2024-01-05,D\n1,2024-01-05,E\n")
		b.refuse(`"soon"|line 3`, options{}, "id,at,v\n1,2024-01-05,D\n1,soon,E\n")
		b.refuse("time is empty", options{}, "id,at,v\n1,,D\n")
		b.undo(3, "~1")
		b.current("1|2024-01-04|C|x|")
		b.equal("as of the 2nd", b.rows(b.at("2024-01-02")), "1|2024-01-01|A|x|")
	}},
	{"a late update does not revive a deleted row", func(b *bench) {
		b.load("+2", timed, "id,at,v\n1,2024-01-01,a\n2,2024-01-01,a\n")
		b.load("-1 =1", options{Snapshot: true}, "id,at,v\n1,2024-01-01,a\n")
		b.load("~1", options{}, "id,at,v\n2,2024-06-01,b\n")
		b.current("1|2024-01-01|a")
		b.equal("as of June", b.rows(b.at("2024-06-01")), "1|2024-01-01|a\n2|2024-06-01|b")
	}},
	{"undo", func(b *bench) {
		b.load("+2", snapshot, "id,v\n1,a\n2,b\n")
		b.load("+1 ~1 -1", snapshot, "id,v\n1,c\n3,d\n")
		b.load("+1 ~1", byID, "id,v\n3,e\n4,f\n")
		b.load("+1", byID, "id,v\n5,g\n")
		_, err := b.Warehouse.Undo(b.Context(), 2)
		b.fails(err, `run 3|id="3"`)
		b.undo(3, "~1 -1")
		b.undo(2, "+1 ~1 -1")
		b.current("1|a", "2|b", "5|g")
		_, err = b.Warehouse.Undo(b.Context(), 2)
		b.fails(err, "already been undone")
		b.undo(6, "+1 ~1 -1")
		b.load("=3", snapshot, "id,v\n1,c\n3,d\n5,g\n")
	}},
	{"forget", func(b *bench) {
		const text = "id,v\nann,1\nbob,2\nann,3,x\n\"x\"y,ann\n\"x\"y,hannah\n"
		o := options{Key: byID.Key, MaxRejects: 3}
		b.load("+2 !3", o, text)
		b.load("~1", o, "id,v\nann,5\n")
		if versions, err := b.Warehouse.Forget(b.Context(), "t", []string{"ann"}); err != nil || versions != 2 {
			b.Fatalf("forgot %d versions: %v", versions, err)
		}
		b.query("SELECT id FROM t_history", "bob")
		b.query("SELECT raw FROM _garner_rejects", `"x"y,hannah`)
		b.noted(b.load("=1 !1", o, "id,v\nann,1\nbob,2\nann,3,x\n"), "forgotten")
		b.query("SELECT count(*) FROM _garner_rejects", "1")
		b.undo(2, "")
		b.current("bob|2")
		b.check(b.Warehouse.Allow(b.Context(), "t", []string{"ann"}))
		b.fails(b.Warehouse.Allow(b.Context(), "t", []string{"ann"}), "not been forgotten")
		b.load("+1 =1", o, "id,v\nann,1\nbob,2\n")
	}},
	{"another client's rows", func(b *bench) {
		const text = "id,v,day,e\n1,2.5,2024-01-01,\n2,3,2024-01-02,\n"
		b.load("+2", snapshot, text)
		b.check(b.Exec("INSERT INTO t_history (id, v, day, e) VALUES (1, 9, '2024-01-01', NULL), (3, 1.5, '2024-01-03', 'x')"))
		b.current("1|9|2024-01-01|", "2|3|2024-01-02|", "3|1.5|2024-01-03|x")
		b.load("~1 =1", snapshot, text)
		b.load("=1", byID, "id,v,day,e\n3,1.50,2024-01-03,x\n")
		b.check(b.Exec("INSERT INTO t_history (id, v, day, _hash, _run) SELECT id, 4, day, _hash, _run FROM t_history WHERE id = 2"))
		b.load("~1 =1", snapshot, text)
		b.check(b.Exec("INSERT INTO t_history (id, _op) VALUES (1, 'delete')"))
		b.check(b.Exec("INSERT INTO t_history (id, v, _valid_from) VALUES (1, 7, '2001-01-01 00:00:00')"))
		b.current("2|3|2024-01-02|", "3|1.5|2024-01-03|x")
		b.equal("as of 2002", b.rows(b.at("2002-01-01")), "1|7||")
		b.load("+1 =1", snapshot, text)
	}},
	{"another client's rows with no key", func(b *bench) {
		b.load("+1", options{}, "item,n\ntea,1\n")
		b.check(b.Exec("INSERT INTO t_history (item, n) VALUES ('tea', 1), ('jam', 2)"))
		b.load("+1 =3", options{}, "item,n\ntea,1\ntea,1\njam,2\noil,3\n")
	}},
	{"a direct edit is repaired", func(b *bench) {
		const text = "id,v\n1,a\n2,b\n"
		b.load("+2", snapshot, text)
		b.check(b.Exec("UPDATE t SET v = 'z' WHERE id = 1"))
		b.check(b.Exec("DELETE FROM t WHERE id = 2"))
		b.noted(b.load("=2", snapshot, text), "rebuilt")
		b.current("1|a", "2|b")
		if notes := b.load("=2", snapshot, text).Notes; len(notes) > 0 {
			b.Fatalf("a further load has the notes %q", notes)
		}
	}},
}
