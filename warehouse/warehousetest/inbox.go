package warehousetest

import (
	"fmt"
	"math/rand/v2"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// checkInboxModel expects of an inbox what its files give when they are loaded one by one.
func checkInboxModel(b *bench, random *rand.Rand) {
	alone := &bench{T: b.T, Database: b.Database, table: b.table + "_alone"}
	o := options{Key: byID.Key, Types: map[string]record.Kind{"a": record.Decimal}, Duplicates: "last", MaxRejects: 100}
	for range 2 {
		var files []string
		var want warehouse.Result
		for range 6 {
			files = append(files, randomFile(random))
			result, err := alone.try(o, files[len(files)-1])
			b.check(err)
			want.Add(result)
		}
		inbox := o
		inbox.Inbox, inbox.Reload = true, true
		b.load(countsOf(&want), inbox, files...)
		history := "SELECT id, a, b, c, _op FROM %s_history ORDER BY id, _seq"
		b.query(fmt.Sprintf(history, b.table), b.text(b.Warehouse.Query(b.Context(), fmt.Sprintf(history, alone.table))))
		b.current(alone.rows(warehouse.Point{}))
	}
}

// randomFile now and then has a key of another file, perhaps spelled otherwise, a bad row or a column less.
func randomFile(random *rand.Rand) string {
	width, ending := pick(random, 3, 3, 3, 2), pick(random, "", "", ".0")
	var rows [][]string
	for range 4 {
		row := randomRow(random)
		if random.IntN(20) == 0 {
			row[0] = "bad"
		}
		rows = append(rows, append([]string{fmt.Sprint(random.IntN(60), ending)}, row[:width]...))
	}
	return spell(random, []string{"id", "a", "b", "c"}[:width+1], rows)
}
