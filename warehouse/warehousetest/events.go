package warehousetest

import (
	"errors"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

var eventScenarios = []scenario{
	{"a replaced table stays readable until the commit", func(b *bench) {
		b.load("+2", byID, "id,old\n1,a\n2,b\n")
		b.check(b.Exec("CREATE VIEW users_view AS SELECT id FROM t"))
		before := b.state()
		replace := func(outcome error) error {
			return b.Warehouse.Write(b.Context(), false, func(r *warehouse.Run) error {
				return r.Replace(b.Context(), "", []string{"t"}, false, func() error {
					for _, text := range []string{"name,id\nx,3\n", "name,id,more\ny,3.5,z\n"} {
						_, err := r.Load(b.Context(), options{Table: "t", Key: []string{"name"}}, source("new", text))
						b.check(err)
					}
					b.equal("the state meanwhile", b.state(), before)
					return outcome
				})
			})
		}
		b.fails(replace(errors.New("given up")), "given up")
		b.equal("the state after a failure", b.state(), before)
		b.check(replace(nil))
		b.check(b.Exec("INSERT INTO t_history (name, id) VALUES ('w', 5)"))
		b.load("=3", options{}, "name,id,more\nw,5,\nx,3,\ny,3.5,z\n")
		b.check(b.Exec("CREATE TABLE copied AS SELECT id FROM users_view"))
	}},
	{"a run finds its own rows by any column", func(b *bench) {
		b.load("+2", byID, "id,code\n1,a\n2,b\n")
		for range 2 {
			b.check(b.Warehouse.Write(b.Context(), false, func(r *warehouse.Run) error {
				_, err := r.Load(b.Context(), options{Table: "t"}, source("more", "id,code\n3,c\n"))
				b.check(err)
				found := ""
				err = r.FindAny(b.Context(), "t", map[string][]record.Value{"code": {record.TextValue("c"), record.TextValue("z")}}, func(_ *warehouse.Table, row []record.Value) {
					found += row[0].String()
				})
				b.equal("found", found, "3")
				return err
			}))
		}
		b.load("~1 =2", byID, "id,code\n1,a\n2,d\n3,c\n")
	}},
}
