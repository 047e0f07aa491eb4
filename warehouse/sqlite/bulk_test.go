package sqlite

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// randomValue gives a value of a kind. Text and bytes have up to size bytes.
func randomValue(random *rand.Rand, kind record.Kind, size int) record.Value {
	number := int64(random.Uint64()) >> random.IntN(64)
	var data []byte
	switch kind {
	case record.Bool:
		data = fmt.Append(nil, number%2 == 0)
	case record.Int:
		data = fmt.Append(nil, number)
	case record.Decimal:
		data = record.AppendDecimal(nil, float64(number%1e12)/100)
	case record.Float:
		data = record.AppendFloat(nil, math.Ldexp(float64(number), random.IntN(3)*(random.IntN(200)-100)))
	case record.Date, record.Timestamp, record.Instant:
		data = record.AppendTime(nil, kind, time.UnixMicro(number%1e15))
	case record.JSON:
		data = fmt.Appendf(nil, `{"n":%d}`, number)
	default:
		text := fmt.Sprint(number%1000, "é\x00'")
		data = []byte(strings.Repeat("a", random.IntN(size)) + text[:len(text)*min(1, random.IntN(8))])
		if kind == record.Bytes {
			data = record.AppendBytes(nil, data)
		}
	}
	return record.Value{Kind: kind, Data: data}
}

// randomTable gives up to count rows with different keys.
func randomTable(random *rand.Rand, width, count, size int) (*warehouse.Layout, [][]record.Value) {
	l := layout(7, "t", random.Perm(width)[:1+random.IntN(min(width, 3))])
	for i := range width {
		l.Columns = append(l.Columns, column(fmt.Sprint("c", i), record.Bool+record.Kind(random.IntN(int(record.Bytes)))))
	}
	var rows [][]record.Value
	seen := map[string]bool{}
	for range count {
		row, key := make([]record.Value, width), ""
		for i, c := range l.Columns {
			if random.IntN(10) > 0 {
				row[i] = randomValue(random, c.Type, size)
			}
		}
		for _, at := range l.Key {
			row[at] = randomValue(random, l.Columns[at].Type, size)
			key += fmt.Sprintf("%q", row[at].Data)
		}
		if !seen[key] {
			seen[key], rows = true, append(rows, row)
		}
	}
	return l, rows
}

// holds checks that both tables give rows back.
func holds(t *testing.T, s warehouse.Session, l *warehouse.Layout, rows [][]record.Value) {
	t.Helper()
	var types []record.Kind
	for _, c := range l.Columns {
		types = append(types, c.Type)
	}
	for _, table := range []string{l.History, l.Current} {
		r, err := s.Query(t.Context(), "SELECT "+sqltext.List(sqltext.Names(l.Columns))+" FROM "+sqlconn.Quote(table)+" ORDER BY _seq", types)
		check(t, err)
		n := 0
		check(t, record.EachRow(r, func(row []record.Value) error {
			for i, v := range row {
				if want := rows[n][i]; v.Kind != want.Kind || string(v.Data) != string(want.Data) {
					equal(t, withKind(v), withKind(want))
				}
			}
			n++
			return nil
		}))
		equal(t, n, len(rows))
	}
}

func TestBuiltPagesEqualPlainSQL(t *testing.T) {
	shapes := []struct{ width, count, size int }{
		{3, 0, 1}, {3, 1, 10}, {1, 2500, 5}, {6, 2500, 20}, {2, 700, 300}, {4, 150, 3000}, {3, 12, 100_000}, {record.MaxColumns, 5, 90},
	}
	for seed := range 5 * len(shapes) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random, shape := rand.New(rand.NewPCG(uint64(seed), 0)), shapes[seed%len(shapes)]
			l, rows := randomTable(random, shape.width, shape.count, shape.size)
			run := 1 + random.IntN(300)
			state := func(options Options, before string) string {
				d := newDatabase(t, options)
				if before != "" {
					d.other(before + "; CREATE TABLE mine (x)")
				}
				d.write(func(ctx context.Context, tx warehouse.Tx) {
					check(t, create(ctx, tx, l, rows, run))
					holds(t, tx, l, rows)
				})
				equal(t, d.query("PRAGMA integrity_check"), "ok")
				return d.query("SELECT type, name, tbl_name, sql FROM sqlite_schema WHERE name <> 'mine' ORDER BY name") +
					d.query("SELECT * FROM sqlite_sequence WHERE seq > 0 ORDER BY name") +
					d.query("SELECT typeof(c0), _seq, _op, _valid_from, _run, _hash FROM t ORDER BY "+sqltext.List(l.KeyNames()))
			}
			want := state(Options{Plain: true}, "")
			equal(t, state(Options{}, ""), want)
			equal(t, state(Options{}, fmt.Sprint("PRAGMA page_size = ", []int{512, 512, 1024, 4096, 65536}[seed/len(shapes)])), want)
		})
	}
}

// With small pages and long keys, these counts end a page at every place on three levels.
func TestIndexesOfEverySize(t *testing.T) {
	d := newDatabase(t, Options{})
	d.other("PRAGMA page_size = 512; CREATE TABLE mine (x)")
	l := layout(1, "t", []int{0}, column("k", record.Text))
	random := rand.New(rand.NewPCG(3, 4))
	var rows [][]record.Value
	for n := range 150 {
		tx := d.begin()
		check(t, create(t.Context(), tx, l, rows, 7))
		equal(t, query(t, tx, "PRAGMA integrity_check"), "ok")
		check(t, tx.Close())
		rows = append(rows, []record.Value{record.TextValue(fmt.Sprintf("%0*d", 60+random.IntN(60), n))})
	}
}

func TestDatabasesThatTheBuilderCannotContinue(t *testing.T) {
	for _, setting := range []string{"auto_vacuum = FULL", "encoding = 'UTF-16le'"} {
		d := newDatabase(t, Options{})
		d.other("PRAGMA " + setting + "; CREATE TABLE mine (x)")
		rows := append(crowd(500), person(0, "Zoë"))
		d.create(people(), rows...)
		equal(t, d.query("PRAGMA integrity_check"), "ok")
		holds(t, d.begin(), people(), rows)
	}
}

func TestSeveralBulksAndAnAbort(t *testing.T) {
	for _, options := range []Options{{}, {Plain: true}} {
		d := newDatabase(t, options)
		for round := range int64(2) { // into a draft, then into the database
			first := layout(2*round+1, fmt.Sprint("a", round), []int{0}, people().Columns...)
			second := layout(2*round+2, fmt.Sprint("b", round), []int{0}, people().Columns...)
			notes := fmt.Sprint("notes", round)
			d.write(func(ctx context.Context, tx warehouse.Tx) {
				check(t, tx.CreatePlain(ctx, notes, people().Columns, []string{"id"}))
				check(t, create(ctx, tx, first, crowd(300), 50))
				bulk, err := tx.Create(ctx, second)
				check(t, err)
				check(t, fill(bulk, crowd(50_000), 1000))
				check(t, bulk.Abort(ctx))
				taken, err := tx.Exists(ctx, second.History)
				check(t, err)
				equal(t, taken, false)
				check(t, create(ctx, tx, second, crowd(200), 50))
				check(t, tx.Append(ctx, first, inserts(301, crowd(600)[300:])))
				_, err = tx.Exec(ctx, "INSERT INTO "+notes+" VALUES (1, ?)", record.TextValue("kept"))
				check(t, err)
			})
			equal(t, d.query("PRAGMA integrity_check"), "ok")
			equal(t, d.query("SELECT name FROM "+notes), "kept")
			tx := d.begin()
			holds(t, tx, first, crowd(600))
			holds(t, tx, second, crowd(200))
			check(t, tx.Close())
			info, err := os.Stat(d.path)
			check(t, err)
			equal(t, fmt.Sprint(info.Size()), d.query("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"))
		}
	}
}

// The database is made to end near 1 GiB by a hole, which takes no room on the disk.
func TestBuilderStepsOverTheLockPage(t *testing.T) {
	const lockPage = 1<<30/4096 + 1
	var rows [][]record.Value
	for i := range int64(20) {
		rows = append(rows, person(i, strings.Repeat(fmt.Sprint(i), 3000)))
	}
	for _, pages := range []uint32{lockPage - 40, lockPage - 11, lockPage - 2, lockPage - 1, lockPage + 1} {
		d := newDatabase(t, Options{})
		d.other("PRAGMA page_size = 4096;" + watchTableSQL)
		file, err := os.OpenFile(d.path, os.O_RDWR, 0)
		check(t, err)
		_, err = file.WriteAt(binary.BigEndian.AppendUint32(nil, pages), pageCountOffset)
		check(t, err)
		check(t, file.Truncate(int64(pages)*4096))
		check(t, file.Close())

		d.create(people(), rows...)
		equal(t, d.query("SELECT * FROM pragma_integrity_check('people') UNION SELECT * FROM pragma_integrity_check('people_history')"), "ok")
		equal(t, d.query(fmt.Sprintf("SELECT sum(pageno = %d), max(pageno) > %[1]d FROM dbstat", lockPage)), "0 1")
		holds(t, d.begin(), people(), rows)
	}
}
