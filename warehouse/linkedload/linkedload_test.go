package linkedload_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/garner/garner/internal/testserver"
	"github.com/garner/garner/linked"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/linkedload"
	"github.com/garner/garner/warehouse/mysql"
	"github.com/garner/garner/warehouse/postgres"
	"github.com/garner/garner/warehouse/sqlite"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type database struct {
	*testing.T
	*warehouse.Warehouse
}

func onEach(t *testing.T, test func(database)) {
	for name, open := range map[string]func(*testing.T) (*warehouse.Warehouse, error){
		"sqlite": func(t *testing.T) (*warehouse.Warehouse, error) {
			return sqlite.Open(filepath.Join(t.TempDir(), "garner.db"))
		},
		"postgres": func(t *testing.T) (*warehouse.Warehouse, error) { return postgres.Open(testserver.Postgres(t)) },
		"mysql":    func(t *testing.T) (*warehouse.Warehouse, error) { return mysql.Open(testserver.MySQL(t)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := must(open(t))
			defer w.Close()
			test(database{t, w})
		})
	}
}

func (d database) try(options linkedload.Options, tables ...string) (*warehouse.Result, error) {
	options.Prefix = "pim_"
	return linkedload.Tables(d.Context(), d.Warehouse, must(linked.Parse([]byte("{"+strings.Join(tables, ",")+"}"))).(linked.Tables), options)
}

// load wants the counts of inserted, updated and deleted rows.
func (d database) load(want string, options linkedload.Options, tables ...string) {
	d.Helper()
	result, err := d.try(options, tables...)
	if err != nil {
		d.Fatal(err)
	}
	if got := fmt.Sprint(result.Inserted, result.Updated, result.Deleted); got != want {
		d.Fatalf("counted %s, want %s", got, want)
	}
}

func (d database) has(table, want string) {
	d.Helper()
	var got []string
	for _, c := range must(d.Table(d.Context(), table)).Columns {
		got = append(got, c.Name+":"+c.Type.String())
	}
	err := record.EachRow(must(d.Export(d.Context(), table, warehouse.ExportOptions{})), func(row []record.Value) error {
		got = append(got, fmt.Sprint(row))
		return nil
	})
	if text := strings.Join(got, " "); err != nil || text != want {
		d.Errorf("%s, %v:\ngot  %s\nwant %s", table, err, text, want)
	}
}

func table(id int, name, columns string, rows ...string) string {
	for i, values := range rows {
		rows[i] = fmt.Sprintf(`"%d":{"values":%s}`, i+1, values)
	}
	return fmt.Sprintf(`"%d":{"id":%[1]d,"name":%q,"columns":[%s],"rows":{%s}}`, id, name, columns, strings.Join(rows, ","))
}

const (
	text  = `{"name":"name","kind":"text"}`
	album = `{"name":"album","kind":"link","toTable":2}`
)

func TestKindsDecideTypes(t *testing.T) {
	const columns = `{"name":"ID","kind":"concat","concats":[{"name":"id","kind":"shorttext"}]},{"name":"id","kind":"shorttext"},` +
		`{"name":"code","kind":"text"},{"name":"price","kind":"currency"},{"name":"exact","kind":"numeric"},{"name":"unset","kind":"integer"},` +
		`{"name":"day","kind":"date"},{"name":"at","kind":"datetime"},{"name":"final","kind":"text"},` +
		`{"name":"title","kind":"text","multilanguage":true,"languageType":"language"}`
	const row = `[["007"],"007","12",4,0.12345678901234567890123,null,"2024-02-29","2024-03-01T08:00:00.000Z","2024-01-01",{"en":"","de":"ä"}],` +
		`"archived":true,"annotations":[null,null,["x"]]`
	onEach(t, func(d database) {
		d.load("1 0 0", linkedload.Options{}, table(1, "Odd Things", columns, row))
		d.load("0 0 0", linkedload.Options{}, table(1, "Odd Things", columns, row))
		d.has("pim_odd_things", "id:int id_2:text code:text price:decimal exact:text unset:int day:date at:instant final:text title:json "+
			`final_2:bool archived:bool annotations:json [1 007 12 4 0.12345678901234567890123  2024-02-29 2024-03-01T08:00:00Z 2024-01-01 `+
			`{"de":"ä","en":""} false true {"code":["x"]}]`)
	})
}

func TestWhatLeavesIsDeleted(t *testing.T) {
	onEach(t, func(d database) {
		var options linkedload.Options
		albums := table(2, "songs album", text, `["x"]`, `["y"]`)
		d.load("7 0 0", options, table(1, "songs", text+","+album, `["a",[2,1]]`, `["b",[9]]`), albums, table(3, "empty", text))
		d.has("pim_songs_album_2", "from_id:int to_id:int position:int [1 1 2] [1 2 1] [2 9 1]")
		link := must(d.Table(d.Context(), "pim_songs")).Links[0]
		if got := fmt.Sprintln(link.Name, link.To, *link.Through); got != "album pim_songs_album {pim_songs_album_2 from_id to_id position}\n" {
			d.Error(got)
		}
		d.load("0 0 0", linkedload.Options{Pipeline: "another"})
		d.load("0 1 5", options, table(1, "songs", text+","+album, `["a",[1]]`))
		d.has("pim_songs_album_2", "from_id:int to_id:int position:int [1 1 1]")
		d.load("2 0 2", options, table(1, "songs", text), albums)
	})
}

func TestTheBrakeStopsAllOfTheRun(t *testing.T) {
	onEach(t, func(d database) {
		d.load("20 0 0", linkedload.Options{}, table(2, "b", text, strings.Fields(strings.Repeat(`["x"] `, 20))...))
		emptied := []string{table(1, strings.Repeat("long", 30), text, `["x"]`), table(2, "b", text)}
		if _, err := d.try(linkedload.Options{}, emptied...); err == nil || !strings.Contains(err.Error(), "delete 20 of the 20") {
			d.Fatal(err)
		}
		if tables := must(d.Tables(d.Context())); len(tables) != 1 || tables[0].Rows != 20 {
			d.Fatalf("the failed run left %d tables", len(tables))
		}
		d.load("1 0 20", linkedload.Options{MaxDelete: "100%"}, emptied...)
	})
}

func TestAColumnMayChangeItsKind(t *testing.T) {
	onEach(t, func(d database) {
		d.load("1 0 0", linkedload.Options{}, table(1, "t", `{"name":"name","kind":"integer"}`, `[7]`))
		d.load("1 0 0", linkedload.Options{}, table(1, "t", text, `["7"]`, `["8"]`))
		d.has("pim_t", "id:int name:text final:bool archived:bool [1 7 false false] [2 8 false false]")
	})
}

func TestWhatCannotBeStoredIsNamed(t *testing.T) {
	d := database{t, must(sqlite.Open(filepath.Join(t.TempDir(), "garner.db")))}
	defer d.Close()
	if _, err := d.try(linkedload.Options{}, table(1, "t", text, `["\ud800"]`)); err == nil || !strings.Contains(err.Error(), `row 1, column "name"`) {
		t.Error(err)
	}
}

func TestARepeatedLinkIsStoredOnce(t *testing.T) {
	d := database{t, must(sqlite.Open(filepath.Join(t.TempDir(), "garner.db")))}
	defer d.Close()
	result, err := d.try(linkedload.Options{}, table(1, "t", album, `[[2,1,2,3]]`, `[[2]]`))
	if err != nil || !strings.Contains(fmt.Sprint(result.Notes), "pim_t_album: a link that a cell repeats") {
		t.Fatal(result, err)
	}
	d.has("pim_t_album", "from_id:int to_id:int position:int [1 1 2] [1 2 1] [1 3 4] [2 2 1]")
}
