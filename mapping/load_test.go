package mapping_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/mapping"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

var into = warehouse.LoadOptions{Table: "t", Key: []string{"id"}, MaxRejects: 10, Pipeline: "p"}

func TestCountsSurviveRereadsAndSkipping(t *testing.T) {
	var input strings.Builder
	input.WriteString("id,n,late\n")
	for i := range 30_000 {
		fmt.Fprintf(&input, "%d,%d,1\n", i, i%3)
	}
	input.WriteString("30000,1.5,x\n")
	db, steps := newStore(t), `[filter: n > 0, set: {m: {expr: n * 2}}]`
	expect(t, db.load(into, steps, source(input.String())), "+20001 ~0 -0 =0 !0 {30001 10000}")
	expect(t, db.load(into, steps, source(input.String())), "+0 ~0 -0 =20001 !0 {30001 10000}")
	expect(t, db.load(into, strings.Replace(steps, "2", "3", 1), source(input.String())), "+0 ~20001 -0 =0 !0 {30001 10000}")
}

func TestSnapshotSparesRejectedKeys(t *testing.T) {
	db, options := newStore(t), into
	options.Snapshot = true
	steps := `[map: {n: {type: int}, mail: mail}, fingerprint: {as: id, of: [mail]}]`
	expect(t, db.load(options, steps, source("mail,n\na,1\nb,2\nc,3\nd,4\n")), "+4 ~0 -0 =0 !0 {4 0}")
	expect(t, db.load(options, steps, source("mail,n\na,1\nb,two\nc,3,4\n")), "+0 ~0 -1 =1 !2 {3 0}")
	expect(t, db.query("select mail from t order by 1"), "mail=a\nmail=b\nmail=c")
}

func TestDistinctReadsSourcesAsOne(t *testing.T) {
	db := newStore(t)
	expect(t, db.load(into, `[distinct: {by: id, count: n}]`, source("id,v\n1,a\n2,b\n"), source("id,v\n1,c\n")), "+2 ~0 -0 =0 !0 {3 1}")
	expect(t, db.query("select v, n from t order by id"), "v=a n=2\nv=b n=1")
}

func TestLookup(t *testing.T) {
	db, towns := newStore(t), warehouse.LoadOptions{Table: "towns", Key: []string{"zip"}}
	steps, input := `[lookup: {table: towns, on: {zip: PLZ}, take: {town: name}, missing: reject}]`, source("id,PLZ\n1, 10\n2,11\n3,\n")
	db.load(towns, "[]", source("zip,name\n10,Aue\n"))
	expect(t, db.load(into, steps, input), "+2 ~0 -0 =0 !1 {3 0}")
	expect(t, db.query("select reason from _garner_rejects"), `reason=towns has no row with zip "11"`)
	db.load(towns, "[]", source("zip,name\n10,Au\n11,Ulm\n"))
	expect(t, db.load(into, steps, input), "+1 ~1 -0 =1 !0 {3 0}")
	expect(t, db.query("select id, town from t order by id"), "id=1 town=Au\nid=2 town=Ulm\nid=3")
}

func TestRetry(t *testing.T) {
	const broken, mended = `[map: {id: Nr, ok: {from: Ja, truthy: ja}}]`, `[map: {id: Nr, ok: {from: Ja, truthy: [ja, x], falsy: nein}}]`
	db, snapshot := newStore(t), into
	db.load(into, broken, source("Nr,Ja\n1,ja\n2,nein\n3,nein\n4,hm\n5,a,b\n6,nein\n7,ja\n"))
	db.load(into, broken, source("Nr,Ja\n3,ja\n2,nein\n6,ja\n7,nein\n"))
	snapshot.Snapshot = true
	expect(t, db.load(snapshot, broken, source("Nr,Ja\n1,ja\n3,ja\n7,ja\n")), "+0 ~0 -1 =3 !0 {3 0}")

	// 3 has been written since, 6 deleted, and 7 confirmed.
	expect(t, db.retry(snapshot, mended), "+1 ~0 -0 =0 !1 {5 0}")
	expect(t, db.query("select id, ok from t order by id"), "id=1 ok=1\nid=2 ok=0\nid=3 ok=1\nid=7 ok=1")
	expect(t, db.query("select source, line, raw from _garner_rejects order by line"), "source=in line=5 raw=4,hm\nsource=in line=6 raw=5,a,b")

	// A record that is rejected again stays as old as it was.
	db.load(into, broken, source("Nr,Ja\n4,ja\n"))
	expect(t, db.retry(into, broken), "+0 ~0 -0 =0 !1 {1 0}")
	expect(t, db.retry(into, `[map: {id: Nr, ok: {from: Ja, falsy: hm}}]`), "+0 ~0 -0 =0 !0 {1 0}")
	expect(t, db.retry(into, mended), "nothing")
}

func TestRetryOfTheWarehousesRejects(t *testing.T) {
	db, options := newStore(t), into
	options.Types = map[string]record.Kind{"n": record.Int}
	input := source(`{"k":1,"v":1}` + "\n" + `{"k":1,"v":2}` + "\n" + `{"alt":2,"v":3}` + "\n" + `{"k":3,"v":"4 beds"}`)
	expect(t, db.load(options, `[map: {id: k, n: v}]`, input), "+1 ~0 -0 =0 !3 {4 0}")
	const mended = `[map: {id: {first: [k, alt]}, n: {from: v, extract: '\d+'}}]`
	expect(t, db.retry(options, mended), "+2 ~0 -0 =0 !1 {3 0}")
	options.Duplicates = "last"
	expect(t, db.retry(options, mended), "+0 ~1 -0 =0 !0 {1 0}")
	expect(t, db.query("select id, n from t order by id"), "id=1 n=2\nid=2 n=3\nid=3 n=4")
}

func TestRetryReadsAsTheWholeFileDid(t *testing.T) {
	db, steps := newStore(t), `[set: {s: {expr: a + b}}, check: s < 100]`
	expect(t, db.load(into, steps, source("id|a|b\n1|1,5|1\n2|1.234|1\n3|two|three\n")), "+1 ~0 -0 =0 !2 {3 0}")
	expect(t, db.retry(into, `[set: {s: {expr: a + b}}]`), "+1 ~0 -0 =0 !1 {2 0}")
	expect(t, db.query("select s from t where id = 2"), "s=1235")
	must(db.Forget(t.Context(), "t", []string{"3"}))
	expect(t, db.query("select count(*) n from _garner_rejects"), "n=0")
}

const orderSteps = `
- map:
    id: id
    ref: ref
    customer: {from: customer, clean: [trim]}
    city: {from: city, clean: [upper]}
    open: {from: status, truthy: [new, paid], otherwise: false}
    quantity: {type: int}
    total: {expr: quantity * price}
    paid: paid
    shipped: {from: ship_date, type: date, layout: YYYY-MM-DD}
    note: {default: none}
- check: quantity >= 0
- check: {rule: total < 100000000, message: too dear}
- fingerprint: {as: person, of: {name: customer, city: city}}
`

// BenchmarkLoad compares a pipeline with a plain load of the orders in the file that GARNER_ORDERS names, or of a few made up.
func BenchmarkLoad(b *testing.B) {
	var orders strings.Builder
	orders.WriteString("id,ref,customer,city,status,quantity,price,paid,ship_date,note\n")
	for i := range 100_000 {
		fmt.Fprintf(&orders, "%d,r%x,Søren Müller,Zürich,new,%d,%d.25,true,2024-03-01,\n", i, i, i%500, i%9000)
	}
	in := source(orders.String())
	if path := os.Getenv("GARNER_ORDERS"); path != "" {
		in = must(file.Open(b.Context(), []string{path}, file.Options{Formats: file.Formats{csv.Format}})).Sources()[0]
	}
	for name, sources := range map[string][]record.Source{
		"plain": {in}, "steps": must(compile(mapping.Env{}, orderSteps).Apply(b.Context(), in)),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(newStore(b).Load(b.Context(), into, sources...))
			}
		})
	}
}
