package warehousetest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// modelSeeds is how many random sequences each model is run with.
const modelSeeds uint64 = 6

var modelScenarios = []scenario{
	{"random loads", seeded(keyedModel{keys: 40, drift: 3, steps: 14, key: "%d"}.check)},
	{"random loads that change many rows", seeded(keyedModel{keys: 500, drift: 250, steps: 6, key: "a long prefix %03d"}.check)},
	{"random loads with no key", seeded(checkKeylessModel)},
	{"random inboxes", seeded(checkInboxModel)},
	{"random records with times", seeded(checkTimedModel)},
}

func seeded(check func(*bench, *rand.Rand)) func(*bench) {
	return func(b *bench) {
		for seed := range modelSeeds {
			b.table = fmt.Sprint("seed_", seed)
			b.Run(b.table, func(t *testing.T) {
				check(&bench{T: t, Database: b.Database, table: b.table}, rand.New(rand.NewPCG(seed, 1)))
			})
		}
	}
}

// modelRow holds the canonical cells of the columns a, b and c.
type modelRow [3]string

var modelCells = [3][]string{{"", "1", "2.5", "-3"}, {"", "x", "y,z", "two\nlines"}, {"", "2024-02-29", "1999-12-31"}}

func pick[T any](random *rand.Rand, among ...T) T { return among[random.IntN(len(among))] }

func randomRow(random *rand.Rand) (row modelRow) {
	for i := range row {
		row[i] = pick(random, modelCells[i]...)
	}
	return row
}

// spell writes rows of named cells as CSV, in one of a few ways that change no value.
func spell(random *rand.Rand, header []string, rows [][]string) string {
	end, quoted := pick(random, "\n", "\n", "\r\n"), random.IntN(5) == 0
	var text strings.Builder
	for _, row := range append([][]string{header}, rows...) {
		cells := slices.Clone(row)
		for i, cell := range cells {
			if cell == "2.5" && quoted {
				cell = "2.50"
			}
			if cells[i] = cell; quoted || strings.ContainsAny(cell, ",\n") {
				cells[i] = `"` + cell + `"`
			}
		}
		text.WriteString(strings.Join(cells, ",") + end)
	}
	return text.String()
}

func (m keyedModel) describe(rows map[int]modelRow) string {
	var lines []string
	for _, id := range slices.Sorted(maps.Keys(rows)) {
		row := rows[id]
		lines = append(lines, fmt.Sprintf(m.key+"|%s", id, strings.Join(row[:], "|")))
	}
	return strings.Join(lines, "\n")
}

// loadEither loads text with or without the shortcuts that raw records allow.
func (b *bench) loadEither(random *rand.Rand, o options, text string) *warehouse.Result {
	b.Helper()
	sources := []record.Source{source("model.csv", text)}
	sources[0].Version = nil
	if random.IntN(5) == 0 {
		sources[0] = unsplit(sources[0])
	}
	if random.IntN(2) == 0 {
		sources[0].Size = 1 << 30
	}
	o.Table = b.table
	result, err := b.Warehouse.Load(b.Context(), o, sources...)
	b.check(err)
	return result
}

// keyedModel follows a supplier whose list drifts, and who sends all or some of it.
type keyedModel struct {
	keys, drift, steps int
	// key is the format that makes a key of a number.
	key string
}

func (m keyedModel) check(b *bench, random *rand.Rand) {
	supplier, stored, states := map[int]modelRow{}, map[int]modelRow{}, map[int64]string{}
	versions := int64(0)
	for step := range m.steps {
		for range max(m.drift, m.keys-m.keys*step) {
			supplier[random.IntN(m.keys)] = randomRow(random)
		}
		delete(supplier, random.IntN(m.keys))
		o := options{Key: byID.Key, Snapshot: random.IntN(2) == 0, MaxDelete: "100%", Duplicates: "last"}
		width, share := pick(random, 3, 3, 3, 2), pick(random, 1.0, 1, 1, 0.1)
		if step == 0 {
			width = 3
		}
		var rows [][]string
		var want warehouse.Result
		sent := map[int]bool{}
		ids := slices.Sorted(maps.Keys(supplier))
		if random.IntN(3) == 0 {
			random.Shuffle(len(ids), reflect.Swapper(ids))
		}
		for _, id := range ids {
			row := supplier[id]
			if random.Float64() >= share {
				continue
			}
			if random.IntN(100) == 0 {
				rival := pick(random, row, randomRow(random))
				rows = append(rows, append([]string{fmt.Sprintf(m.key, id)}, rival[:width]...))
			}
			rows, sent[id] = append(rows, append([]string{fmt.Sprintf(m.key, id)}, row[:width]...)), true
			old, had := stored[id]
			if width == 2 {
				if row[2] = old[2]; o.Snapshot {
					row[2] = ""
				}
			}
			switch stored[id] = row; {
			case !had:
				want.Inserted++
			case old != row:
				want.Updated++
			default:
				want.Unchanged++
			}
		}
		for id := range stored {
			if o.Snapshot && !sent[id] {
				delete(stored, id)
				want.Deleted++
			}
		}
		result := b.loadEither(random, o, spell(random, []string{"id", "a", "b", "c"}[:width+1], rows))
		b.equal("counts", countsOf(result), countsOf(&want))
		versions += want.Inserted + want.Updated + want.Deleted
		b.equal("sizes", fmt.Sprint(result.Table.Rows, result.Table.Versions), fmt.Sprint(len(stored), versions))
		states[result.Run] = m.describe(stored)
		b.current(states[result.Run])
	}
	b.query("SELECT count(*) FROM "+b.table+"_history", fmt.Sprint(versions))
	for run, want := range states {
		b.equal(fmt.Sprint("as of run ", run), b.rows(warehouse.Point{Run: run}), want)
	}
}

// checkKeylessModel follows a list in which rows repeat, sent whole or appended to.
func checkKeylessModel(b *bench, random *rand.Rand) {
	var list [][]string
	add := func(count int) [][]string {
		for range count {
			row := randomRow(random)
			list = append(list, append([]string{fmt.Sprint(random.IntN(2))}, row[:]...))
		}
		return list[len(list)-count:]
	}
	for step := range 12 {
		var o options
		var want warehouse.Result
		before := countLines(list)
		rows := add(max(3, 20-20*step))
		switch random.IntN(3) {
		case 0:
			o.Append = true
		case 1:
			at := random.IntN(len(list))
			o.Snapshot, list = true, slices.Delete(list, at, at+1)
			fallthrough
		default:
			rows = list
		}
		after := countLines(list)
		for line, count := range after {
			want.Inserted += int64(max(count-before[line], 0))
		}
		for line, count := range before {
			want.Deleted += int64(max(count-after[line], 0))
		}
		want.Unchanged = int64(len(rows)) - want.Inserted
		b.equal("counts", countsOf(b.loadEither(random, o, spell(random, []string{"n", "a", "b", "c"}, rows))), countsOf(&want))
		got := map[string]int{}
		reader, err := b.Warehouse.Export(b.Context(), b.table, warehouse.ExportOptions{})
		b.check(err)
		b.check(record.EachRow(reader, func(row []record.Value) error { got[lineOf(row)]++; return nil }))
		b.equal("the rows", fmt.Sprint(got), fmt.Sprint(after))
	}
}

func countLines(rows [][]string) map[string]int {
	counts := map[string]int{}
	for _, row := range rows {
		counts[strings.Join(row, "|")]++
	}
	return counts
}

// checkTimedModel sends partial records and deletes shuffled and repeated, and expects each day as if they had come in order.
func checkTimedModel(b *bench, random *rand.Rand) {
	var records []string
	state, states := map[int]map[string]string{}, map[string]string{}
	for day := 1; day <= 8; day++ {
		date := fmt.Sprintf("2024-01-%02d", day)
		var lines []string
		for id := range 4 {
			if random.IntN(3) > 0 {
				records = append(records, timedRecord(random, state, id, date))
			}
			if row := state[id]; row != nil {
				lines = append(lines, fmt.Sprintf("%d|%s||%s|%s", id, row["at"], row["a"], row["b"]))
			}
		}
		states[date] = strings.Join(lines, "\n")
	}
	records = append(records, records[:len(records)/2]...)
	random.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	o := options{Key: byID.Key, TimeColumn: "at", DeleteWhen: "gone=true", Missing: "keep"}
	b.loadEither(random, o, "id,at,gone,a,b\n")
	for some := range slices.Chunk(records, 1+random.IntN(8)) {
		b.loadEither(random, o, strings.Join(some, "\n"))
	}
	for date, want := range states {
		b.equal("as of "+date, b.rows(b.at(date)), want)
	}
	b.current(states["2024-01-08"])
	again := b.loadEither(random, o, strings.Join(records, "\n"))
	b.equal("rows and changes", fmt.Sprint(again.Table.Rows, again.Inserted+again.Updated+again.Deleted), fmt.Sprint(len(state), 0))
}

// timedRecord gives a random record, and applies it to the state.
func timedRecord(random *rand.Rand, state map[int]map[string]string, id int, date string) string {
	text := fmt.Sprintf(`{"id":%d,"at":%q`, id, date)
	if random.IntN(5) == 0 {
		delete(state, id)
		return text + `,"gone":true}`
	}
	if state[id] == nil {
		state[id] = map[string]string{}
	}
	state[id]["at"] = date
	for _, name := range []string{"a", "b"} {
		if value := pick(random, "", "", "null", "1", "2"); value != "" {
			text += fmt.Sprintf(",%q:%s", name, value)
			state[id][name] = strings.TrimSuffix(value, "null")
		}
	}
	return text + "}"
}
