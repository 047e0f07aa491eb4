package warehousetest

import (
	"context"
	"errors"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

var snapshot = options{Key: []string{"id"}, Snapshot: true}

var ruleScenarios = []scenario{
	{"the key is remembered", func(b *bench) {
		b.load("+1", options{Key: []string{"Shop", "sku"}}, "Shop,SKU,n\na,1,1\n")
		b.load("~1", options{}, "n,sku,shop\n2,1,a\n")
		b.load("=1", options{Key: []string{"sku", "shop"}}, "n,sku,shop\n2,1,a\n")
		b.refuse("shop,sku|--key", options{Key: []string{"n"}}, "n,sku,shop\n2,1,a\n")
	}},
	{"a header keeps its column beside a newcomer", func(b *bench) {
		b.load("+1", byID, "id,Note\n1,a\n")
		b.load("~1", byID, "id,note,Note\n1,b,a\n")
		b.query("SELECT note, note_2 FROM t", "a|b")
		b.load("=1", byID, "id,note,note_2\n1,a,b\n")
	}},
	{"names that agree by chance are other columns", func(b *bench) {
		question := strings.Repeat("how much ", 8)
		b.load("+1", byID, "id,%,"+question+"tea\n1,a,b\n")
		b.load("~1", byID, "id,€,"+question+"milk\n1,c,d\n")
		b.load("=1", byID, "id,%,"+strings.ToUpper(question)+"MILK\n1,a,d\n")
		b.current("1|a|b|c|d")
	}},
	{"decimal commas count in a column that stays text", func(b *bench) {
		b.load("+2", byID, "id\tqty\tsum\n1\t1.000\t1.234,50-\n2\t25\t12,00\n")
		b.current("1|1.000|1.234,50-", "2|25|12,00")
		named := options{Types: map[string]record.Kind{"qty": record.Int, "sum": record.Decimal}, Decimal: "comma"}
		b.load("+1", named, "id\tqty\tsum\n3\t1\t(2,5)\n")
		b.current("1|1000|-1234.5", "2|25|12", "3|1|-2.5")
	}},
	{"a column that turns to text says why", func(b *bench) {
		b.load("+1", byID, "id,day,at,n\n1,25/01/2024,2024-01-01 10:00,1\n")
		result := b.load("+1", byID, `{"id":2,"day":"01/25/2024","at":"2024-01-01T10:00Z","n":"2.50"}`)
		for _, why := range []string{"another order", "offset", "is a string"} {
			b.noted(result, why)
		}
	}},
	{"a forgotten key stays out of later rejects", func(b *bench) {
		b.load("+1", byID, "id,v\nann@example.org,a\n")
		_, err := b.Warehouse.Forget(b.Context(), "t", []string{"ann@example.org"})
		b.check(err)
		b.load("!2", options{MaxRejects: 2}, "v,id\nx,y,ann@example.org\nx,y,bob\n")
		b.query("SELECT line, raw FROM _garner_rejects ORDER BY id", `2|""`, "3|x,y,bob")
		b.noted(b.load("+1", typed("id", record.Int), "id,v\n007,a\n"), "forget it again")
	}},
	{"forget knows a key by its escapes", func(b *bench) {
		b.load("+1 !1", options{Key: byID.Key, MaxRejects: 1}, `{"id":"a"}`+"\n"+`{"id":"Zo\u00EB \"Q\"","n":`+"\n")
		_, err := b.Warehouse.Forget(b.Context(), "t", []string{`Zoë "Q"`})
		b.check(err)
		b.query("SELECT count(*) FROM _garner_rejects", "0")
	}},
	{"a null object clears what it held", func(b *bench) {
		b.load("+2", byID, `{"id":1,"at":{"town":"x","geo":{"lat":1}},"atlas":"y"}`+"\n"+`{"id":2,"at":{"town":"z"}}`)
		b.load("~1 =1", options{Missing: "keep"}, `{"id":1,"at":null}`+"\n"+`{"id":2}`)
		b.current("1|||y", "2|z||")
	}},
	{"a time column that comes late says what it cannot order", func(b *bench) {
		b.load("+1", byID, "id,at\n1,2024-01-01\n")
		b.noted(b.load("+1", options{TimeColumn: "at"}, "id,at\n1,2024-02-01\n"), "outrank")
	}},
	{"a failed first load leaves nothing", func(b *bench) {
		b.refuse("line 30002|--duplicates", byID, "id,v\n"+numbered(1, 30000, "%d,a")+"7,b\n")
		b.load("+30000", options{Key: byID.Key, Duplicates: "last"}, "id,v\n"+numbered(1, 30000, "%d,a")+"7,b\n")
		b.query("SELECT v FROM t WHERE id IN (7, 30000) ORDER BY id", "b", "a")
	}},
	{"a repeat of a known record is noticed", func(b *bench) {
		b.load("+2", snapshot, "id,v\n1,a\n2,b\n")
		b.refuse("line 4|--duplicates", snapshot, "id,v\n1,a\n2,b\n1,c\n")
		b.load("=2", snapshot, "id,v\n1,a\n2,b\n1,a\n")
		b.load("~1 =1", options{Snapshot: true, Duplicates: "first"}, "id,v\n1,c\n2,b\n1,a\n")
	}},
	{"rejects", func(b *bench) {
		b.load("+4", snapshot, "id,v\n1,a\n2,b\n3,c\n4,d\n")
		const bad = "id,v\n1,a\n2,b,extra\n3,\xfc\n1,z\n"
		b.refuse("--max-rejects 2", options{Snapshot: true, MaxRejects: 2}, bad)
		b.load("-1 =1 !3", options{Snapshot: true, MaxRejects: 3}, bad)
		b.current("1|a", "2|b", "3|c")
		b.query("SELECT line, raw FROM _garner_rejects ORDER BY line", "3|2,b,extra", `4|3,\xfc`, "5|1,z")
		b.noted(b.load("=1 !1", options{Snapshot: true, MaxRejects: 1}, "id,v\n1,a\n,b\n"), "nothing was deleted")
		if got := b.text(b.Warehouse.Rejects(b.Context(), 3)); got != "3|t|1.csv|3|id|the key is empty|,b" {
			b.Fatalf("the rejects of run 3 are %s", got)
		}
	}},
	{"a snapshot deletes only its own", func(b *bench) {
		b.load("+20", snapshot, "id,v\n"+numbered(1, 20, "%d,a"))
		b.load("+30 ~1", options{Pipeline: "other"}, "id,v\n"+numbered(20, 50, "%d,b"))
		b.refuse("11 of the 19|--max-delete 11", snapshot, "id,v\n"+numbered(1, 8, "%d,a"))
		b.refuse("--max-delete", options{Snapshot: true, MaxDelete: "0"}, "id,v\n"+numbered(1, 18, "%d,a"))
		b.load("-11 =8", options{Snapshot: true, MaxDelete: "60%"}, "id,v\n"+numbered(1, 8, "%d,a"))
		b.refuse("empty", snapshot, "id,v\n")
		b.load("-8", options{Snapshot: true, MaxDelete: "100%"}, "id,v\n")
	}},
	{"a line that was cut off deletes nothing", func(b *bench) {
		b.load("+3", snapshot, "id,v\n1,a\n3,b\n34,c\n")
		b.load("=2 !1", options{Snapshot: true, MaxRejects: 1}, "id,v\n1,a\n3,b\n3")
	}},
	{"records that delete", func(b *bench) {
		b.load("+2 =1", options{Key: byID.Key, DeleteWhen: "state=gone"}, "id,state\n1,new\n2,new\n3,gone\n")
		b.load("-1 =2", options{}, "id,state\n1,new\n2,gone\n3,gone\n")
		b.current("1|new")
	}},
	{"absent is not always null", func(b *bench) {
		b.load("+1", byID, "id,a,b\n1,x,y\n")
		b.load("=1", byID, "id,a\n1,x\n")
		b.load("~1", options{Missing: "keep"}, `{"id":1,"a":null}`)
		b.current("1||y")
		b.load("~1", byID, `{"id":1,"a":"x"}`)
		b.current("1|x|")
		b.load("~1", snapshot, "id,b\n1,z\n")
		b.current("1||z")
	}},
	{"new columns", func(b *bench) {
		b.load("+1", byID, "id,a\n1,x\n")
		b.refuse(`"b"|--on-new-column`, options{OnNewColumn: "fail"}, "id,a,b\n1,x,y\n")
		b.noted(b.load("=1", options{OnNewColumn: "ignore"}, "id,a,b\n1,x,y\n"), "ignored 1 column")
		b.noted(b.load("~1", byID, "id,a,b\n1,x,y\n"), "added 1 column: b (text)")
		b.refuse("--duplicates", byID, "id,a,c\n1.5,x,y\n1.5,z,y\n")
		b.refuse("--max-delete", options{Snapshot: true, MaxDelete: "0"}, "id,a,c\nX,x,y\n")
	}},
	{"rows with no key", func(b *bench) {
		b.noted(b.load("+3", options{}, "n,item\n1,tea\n2,tea\n3,milk\n"), "--key n")
		b.load("+2", options{}, "n,item\n4,jam\n4,jam\n")
		b.load("=3", options{}, "item,n\nmilk,3\ntea,1\ntea,2\n")
		const some = "n,item\n4,jam\n5,oil\n"
		b.refuse("--snapshot|--append|--key", options{}, some)
		b.load("+2", options{Append: true}, some)
		b.load("=2", options{Append: true}, some)
		b.current("1|tea", "2|tea", "3|milk", "4|jam", "4|jam", "4|jam", "5|oil")
		b.load("-5 =2", options{Snapshot: true}, some)
		b.load("+1 =2", options{}, some+"4,jam\n")
	}},
	{"a key is given later", func(b *bench) {
		b.load("+3", options{}, "item,n,size\ntea,1,\nmilk,2,1.5\njam,2,2\n")
		b.load("+1 -2 =1", options{Snapshot: true}, "item,n,size\ntea,1,\nmilk,3,1.5\n")
		const next = "item,n,size\ntea,1,\nmilk,4,1.5\n"
		b.refuse(`n="2"|run 1`, options{Key: []string{"n"}}, next)
		b.refuse("size|empty", options{Key: []string{"size"}}, "item,n,size\ntea,1,1\n")
		b.noted(b.load("~1 =1", options{Key: []string{"item"}}, next), "now has the key item")
		b.query("SELECT _op, n FROM t_history WHERE item = 'milk' ORDER BY _seq", "insert|2", "update|3", "update|4")
		b.equal("as of run 2", b.rows(b.at("2")), "milk|3|1.5\ntea|1|")
		b.check(b.Exec("INSERT INTO t_history (item, n) VALUES ('tea', 5)"))
		b.load("+1 ~1 =1", options{Snapshot: true}, next+"oil,1,\n")
	}},
	{"names that a database reserves", func(b *bench) {
		b.load("+1", options{Key: []string{"xmin"}}, "xmin,xmax\n1,2\n")
		b.load("~1", options{Key: []string{"xmin"}}, "XMAX,XMIN\n3,1\n")
		b.current("1|3")
	}},
	{"an inbox", func(b *bench) {
		inbox := options{Key: byID.Key, Inbox: true}
		first, second := "id,v,day\n1,2.50,01/02/2024\n2,3,\n", "id,v,day\n2,none,25/12/2024\n"
		b.load("+2 ~1", inbox, first, second)
		b.current("1|2.50|2024-02-01", "2|none|2024-12-25")
		b.noted(b.load("+1", options{Inbox: true}, first, second, "id,v\n3,x\n"), "skipped 2 files")
		b.load("~2 =1", options{Inbox: true, Config: "changed"}, first, second)
		b.load("-1 =2", options{Inbox: true, Snapshot: true}, first, second)
		b.refuse("2.csv|line 2", inbox, "id,v\n9,x\n", "id,v\n,x\n")
	}},
	{"files of an inbox whose keys meet only once a later one has settled their style", func(b *bench) {
		inbox := options{Key: []string{"day"}, Inbox: true}
		b.load("+2 ~1", inbox, "day,v\n01/02/2024,a\n", "day,v\n2024-02-01,b\n", "day,v\n25/12/2024,c\n")
		b.query("SELECT v, _op FROM t_history ORDER BY _seq", "a|insert", "b|update", "c|insert")
		b.load("+2", inbox, "day,v\n2025-01-02,d\n", "day,v\n2025-01-01,e\n")
		b.query("SELECT v FROM t_history WHERE _run = 2 ORDER BY _seq", "d", "e")
	}},
	{"files of an inbox that repeat a key come out as they do one by one", func(b *bench) {
		inbox := options{Key: byID.Key, Inbox: true}
		first, second := "id,v\n8,a\n8,b\n", "id,v\n1,c\n1,d\n"
		b.refuse("1.csv|line 3", inbox, first, second)
		inbox.MaxRejects = 2
		b.load("+2 !2", inbox, first, second)
		b.query("SELECT source FROM _garner_rejects ORDER BY id", "1.csv", "2.csv")
	}},
	{"files of an inbox whose key a later one turns to text", func(b *bench) {
		inbox := options{Key: byID.Key, Inbox: true}
		b.load("+1", inbox, "id,v\n1,a\n")
		b.load("+1 ~2", inbox, "id,v\n1.0,b\n", "id,v\n1.00,c\n", "id,v\nx,d\n")
		b.current("1|c", "x|d")
	}},
	{"a reload goes by the values of versions that another client has edited", func(b *bench) {
		snapshot := options{Key: byID.Key, Snapshot: true}
		b.load("+3", snapshot, "id,v\n1,a\n2,b\n3,c\n")
		b.check(b.Exec("UPDATE t_history SET v = 'x' WHERE id < 3"))
		b.load("~1 =2", snapshot, "id,v\n1,a\n2,x\n3,c\n")
		b.query("SELECT id, v FROM t_history WHERE _run = 2", "1|a")
	}},
	{"a large reload tells changes from what only hashes differently", func(b *bench) {
		snapshot := options{Key: byID.Key, Snapshot: true}
		b.load("+3", snapshot, "id,v,w\n1,a,x\n2,b,x\n3,c,x\n")
		b.load("+1 ~2 -1", snapshot, "id,v,w\n4,d,x\n3,,x\n1,e,x\n")
		b.load("~1 =2", byID, "id,v\n1,e\n3,\n4,f\n")
		b.load("~1", byID, `{"id":3,"v":"","w":"x"}`)
		b.load("~1 =2", snapshot, "id,v,w\n1,g,x\n3,,x\n4,f,x\n")
		b.current("1|g|x", `3|""|x`, "4|f|x")
	}},
	{"columns and types that show soon after the first rows", func(b *bench) {
		var text strings.Builder
		for n, fields := range []string{"", `,"a":1`, `,"a":1.5`, `,"b":true`, `,"a":"x"`} {
			text.WriteString(numbered(60*n+1, 60*n+60, `{"id":%d`+fields+`,"pad":"`+strings.Repeat("-", 20<<10)+`"}`))
		}
		b.load("+300", byID, text.String())
		b.equal("types", b.types(), "id:int pad:text a:text b:bool")
		b.query("SELECT count(a), count(b), min(a), max(a) FROM t", "180|60|1|x")
	}},
	{"a cursor commits with its rows", func(b *bench) {
		at := func(position string) options {
			return options{Table: "t", Key: byID.Key, Pipeline: "p", Cursor: func() string { return position }}
		}
		stands := func(o options, want string) {
			b.Helper()
			got, err := b.Warehouse.Cursor(b.Context(), o)
			b.check(err)
			b.equal("the cursor", got, want)
		}
		stands(at(""), "")
		b.load("+1", at("one"), "id,v\n1,a\n")
		b.load("+1", at("two"), "id,v\n2,a\n")
		b.load("+1", at("three"), "id,v\n3,a\n")
		b.refuse("empty", at("four"), "id,v\n,a\n")
		stands(at(""), "three")
		stands(options{Table: "t", Pipeline: "p", Config: "changed"}, "")
		_, err := b.Warehouse.Undo(b.Context(), 2)
		b.check(err)
		stands(at(""), "one")
	}},
	{"a dry run changes nothing", func(b *bench) {
		b.load("+1", options{Key: byID.Key, DryRun: true}, "id,v\n1,1\n")
		b.equal("the state", b.state(), "no table")
		b.load("+2", byID, "id,v\n1,1\n2,2\n")
		before := b.state()
		var changes []string
		b.load("+1 ~1 -1", options{Snapshot: true, DryRun: true, OnChange: collect(&changes)}, "id,v,w\n1,x,\n3,3,y\n")
		b.equal("the changes", strings.Join(changes, "\n"), "update 1|1| 1|x|\ndelete 2|2| \ninsert  3|3|y")
		b.equal("the state", b.state(), before)
	}},
	{"a cancelled load changes nothing", func(b *bench) {
		b.load("+1", byID, "id,v\n1,a\n")
		before := b.state()
		ctx, cancel := context.WithCancel(b.Context())
		defer cancel()
		o := options{Table: "t", OnProgress: func(stage string, _, _ int64) {
			if stage == "writing" {
				cancel()
			}
		}}
		if _, err := b.Warehouse.Load(ctx, o, source("big.csv", "id,v,w\n"+numbered(1, 9000, "%d,b,c"))); !errors.Is(err, context.Canceled) {
			b.Fatalf("the error is %v", err)
		}
		b.equal("the state", b.state(), before)
	}},
	{"several loads in one run", func(b *bench) {
		write := func(last string) error {
			return b.Warehouse.Write(b.Context(), false, func(r *warehouse.Run) error {
				for _, load := range [][2]string{{"t", "id,v\n1,1\n"}, {"u", "id,v\n1,1\n"}, {"t", "id,v\n1,x\n2,y\n"}, {"u", last}} {
					_, _ = r.Load(b.Context(), options{Table: load[0], Key: byID.Key}, source("in.csv", load[1]))
				}
				return nil
			})
		}
		b.fails(write("id,v\n,1\n"), "empty")
		b.equal("the state", b.state(), "no table")
		b.check(write("id,v\n2,1\n"))
		b.query("SELECT run, table_name, inserted, updated FROM _garner_runs ORDER BY table_id", "1|t|2|1", "1|u|2|0")
		b.current("1|x", "2|y")
		b.undo(1, "-4")
	}},
	{"loads take turns", func(b *bench) {
		var group errgroup.Group
		for range 4 {
			group.Go(func() error {
				_, err := b.try(byID, "id,v\n"+numbered(1, 500, "%d,a"))
				return err
			})
		}
		b.check(group.Wait())
		b.query("SELECT count(*) FROM t_history", "500")
		b.query("SELECT max(run), count(*) FROM _garner_runs", "4|4")
	}},
	{"others' tables are left alone", func(b *bench) {
		b.load("+1", options{Key: byID.Key, CurrentName: "current_{table}", HistoryName: "historic_{table}"}, "id,v\n1,a\n")
		b.load("~1", options{}, "id,v\n1,b\n")
		b.query("SELECT count(*) FROM current_t UNION ALL SELECT count(*) FROM historic_t", "1", "2")
		b.check(b.Exec("CREATE TABLE mine_history (x INTEGER)"))
		b.table = "mine"
		b.refuse("mine_history|--table", byID, "id,v\n1,a\n")
	}},
	{"a dropped table starts anew", func(b *bench) {
		inbox := options{Key: byID.Key, Inbox: true}
		b.load("+2", inbox, "id,v\n1,a\n2,b\n")
		_, err := b.Warehouse.Forget(b.Context(), "t", []string{"2"})
		b.check(err)
		b.check(b.Exec("DROP VIEW t_versions"))
		b.check(b.Exec("DROP TABLE t_history"))
		b.refuse("t is still there", inbox, "id,v\n1,a\n2,b\n")
		b.check(b.Exec("DROP TABLE t"))
		if tables, err := b.Warehouse.Tables(b.Context()); err != nil || len(tables) > 0 {
			b.Fatalf("the tables are %v: %v", tables, err)
		}
		b.load("+1", inbox, "id,v\n1,a\n2,b\n")
		_, err = b.Warehouse.Undo(b.Context(), 1)
		b.fails(err, "no such table")
	}},
	{"a newer format is refused", func(b *bench) {
		b.load("+1", byID, "id,v\n1,a\n")
		b.check(b.Exec("UPDATE _garner_format SET version = version + 1"))
		_, err := b.try(byID, "id,v\n1,b\n")
		b.fails(err, "newer garner")
		_, err = b.Warehouse.Tables(b.Context())
		b.fails(err, "newer garner")
	}},
	{"a query cannot write", func(b *bench) {
		b.load("+1", byID, "id,v\n1,a\n")
		for _, sql := range []string{"DELETE FROM t", "SELECT 1; DELETE FROM t", "DROP TABLE t"} {
			if reader, err := b.Warehouse.Query(b.Context(), sql); err == nil {
				b.fails(record.EachRow(reader, func([]record.Value) error { return nil }), "")
			}
		}
		b.current("1|a")
	}},
}

// collect gives a visitor that adds a line for each change.
func collect(lines *[]string) func(warehouse.Change) error {
	return func(c warehouse.Change) error {
		*lines = append(*lines, string(c.Op)+" "+lineOf(c.Old)+" "+lineOf(c.New))
		return nil
	}
}
