package bus_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/garner/garner/internal/testserver"
	"github.com/garner/garner/message"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

func TestOddMessages(t *testing.T) {
	onEachDatabase(t, resources("types: {sample: {type: {late: int}}}"), func(l *lab) {
		notes := l.consume(batch(
			`a.create [{"date":"2025-01-01","user":"x","sample":{"uuid":"one"}},{"date":"2025-01-02","user":"y","sample":{"uuid":"two"}}]`,
			`a.create [{"date":"2025-01-01","sample":{"uuid":"half"}},{"date":"soon","sample":{"uuid":"half"}}]`,
			"a.create \uFEFF"+`{"date":"1735862400","sample":{"uuid":"quoted","big":12345678901234567890123}}`,
			`a.create {"date":20250104,"sample":{"uuid":"compact","userId":1}}`,
			`a.create {"date":1736035200000.5,"sample":{"uuid":"fraction","user_id":2}}`,
			`a.create {"date":"2025-01-06","sample":{"uuid":"own","messageTime":"mine","message":{"deleted":true},"message_user":"me"}}`,
			`a.create {"date":"2025-01-01","sample":{"uuid":{"$oid":"x"}}}`,
			`a.create {"date":"2025-01-01","Sample":{"uuid":"capital"}}`,
			`a.create {"sample":{"uuid":"undated"}}`, `a.create 42`, `a.create `,
		), batch(`a.update {"date":"2025-01-07","sample":{"uuid":"own","late":"many"}}`))
		l.says(notes, "7 applied", "5 rejected", "1 of them held no resource", `1 of them had no "date"`)
		for range 2 {
			l.has(`SELECT uuid, message_user, user_id, big FROM sample WHERE uuid <> 'undated' ORDER BY message_time`,
				"one,x,, two,y,, quoted,,,12345678901234567890123 compact,,1, fraction,,2, own,,,")
			l.has(`SELECT message_time_2, message_user_2 FROM sample WHERE message_deleted_2`, "mine,me")
			l.rebuild()
		}
	})
}

func TestAMessageThatIsTooWideForMySQLIsOnlyAReject(t *testing.T) {
	var wide strings.Builder
	for i := range 900 {
		fmt.Fprintf(&wide, `,"f%d":"%030d"`, i, i)
	}
	l := newLab(t, testserver.MySQL(t), resources("types: [sample]"))
	l.consume(batch(`a {"sample":{"uuid":"a"}}`), batch(`a {"sample":{"uuid":"w"`+wide.String()+`}}`, `a {"sample":{"uuid":"b"}}`))
	l.has(`SELECT uuid FROM sample ORDER BY uuid`, "a b")
	l.says(l.dead[0].Reason, "too wide")
}

func TestWhichActionsDelete(t *testing.T) {
	for keys, left := range map[string]string{"": "remove undelete update", "delete: []": "Deleted bulkdelete remove undelete update", "delete: [remove]": "Deleted bulkdelete undelete update"} {
		l := newLab(t, "", resources("types: [sample], "+keys))
		for _, action := range []string{"Deleted", "bulkdelete", "remove", "undelete", "update"} {
			l.consume(batch(`delete.create {"date":1,"sample":{"uuid":"`+action+`"}}`, `x.`+action+` {"date":2,"action":"delete","sample":{"uuid":"`+action+`"}}`))
		}
		l.has("SELECT uuid FROM sample ORDER BY uuid", left)
	}
}

func TestMistakesInThePipeline(t *testing.T) {
	for yaml, words := range map[string]string{
		resources("types: [sample, Sample]"):         "differ only in case",
		"into: {table: t, key: id, snapshot: true}":  "cannot be a snapshot",
		"steps: [sort: {by: [a]}], into: {table: t}": "a few at a time",
		"into: {file: out.csv}":                      "cannot take messages",
	} {
		l := newLab(t, "", yaml)
		_, err := l.try(pipeline.RunOptions{})
		l.says(fmt.Sprint(err), words)
	}
}

func TestEachMessageIsARow(t *testing.T) {
	orders := batch(`a#1 {"id":1,"n":1,"at":"2025-01-02","to":{"zip":"01"}}`, `a#2 [{"id":1,"n":2,"at":"2025-01-01"},{"id":2,"n":2,"at":"2025-01-01"}]`,
		`a#1 {"id":1,"n":1,"at":"2025-01-02","to":{"zip":"01"}}`, `a {"id":2,"n":null,"at":"2025-01-03"}`, `a nonsense`)
	for i, c := range []struct{ yaml, sql, want string }{
		{"into: {table: t}", "SELECT id, n FROM t ORDER BY _valid_from, message_key", "1,1 1,2 2,2 2,"},
		{"into: {table: t, key: [id]}", "SELECT id, n, to_zip FROM t ORDER BY id", "1,2,01 2,,"},
		{"into: {table: t, key: [id], missing: 'null'}", "SELECT id, n, to_zip FROM t ORDER BY id", "1,2, 2,,"},
		{"into: {table: t, key: [id], time_column: at}", "SELECT id, n FROM t ORDER BY id", "1,1 2,"},
		{"into: {table: t, key: [id], delete_when: n=2}", "SELECT id FROM t ORDER BY id", "2"},
		{"steps: [filter: id == 1, map: {k: id, n: , day: at}], into: {table: t, key: [k], time_column: day}", "SELECT k, n FROM t", "1,1"},
		{"steps: [map: {n: }], into: {table: t}", "SELECT count(*), sum(n) FROM t", "4,5"},
	} {
		onSomeDatabases(t, i == 0, c.yaml, func(l *lab) {
			l.says(l.consume(orders), "3 applied, 1 repeated, 0 ignored, 1 rejected")
			l.has(c.sql, c.want)
			l.rebuild()
			l.has(c.sql, c.want)
		})
	}
	l := newLab(t, "", "into: {table: t, key: [id]}")
	l.consume(orders)
	l.yaml = "into: {table: t}"
	l.consume(batch(`a {"id":1,"n":9}`, `a {"n":10}`))
	l.has("SELECT id, n FROM t ORDER BY id", "1,9 2,")
}

func TestAFileThatGrowsRepeatsNothing(t *testing.T) {
	const on, off = `{"sample":{"uuid":"a","n":1}}` + "\n", `{"sample":{"uuid":"a","n":0}}` + "\n"
	l := newLab(t, "", resources("types: [sample]"))
	l.from = "{file: in.jsonl}"
	for _, step := range [][2]string{{on + off + on, "1 0 1"}, {on + off + on + off, "1 0 1 0"}, {on, "1 0 1 0 1"}, {off + on, "1 0 1 0 1 0 1"}} {
		l.file("in.jsonl", step[0])
		l.consume()
		l.has("SELECT n FROM sample_history ORDER BY _seq", step[1])
	}
}

func TestALookupStepSeesItsBatchAndFindsComputedKeys(t *testing.T) {
	const keys = `types: {zone: , box: {steps: [set: {z: {expr: lower(code)}}, lookup: {table: zone, on: {uuid: z}, take: [town]},
	  lookup: {table: towns, on: {name: town}, take: [land]}]}}`
	onEachDatabase(t, resources(strings.ReplaceAll(keys, "\t", " ")), func(l *lab) {
		towns := newLab(l.T, l.address, "into: {table: towns, key: [id]}")
		towns.from = "{file: " + towns.file("towns.csv", "id,name,land\n1,Ulm,DE\n2,Graz,AT\n") + "}"
		towns.consume()
		l.consume(batch(`a {"box":{"uuid":"early","code":"Z1"}}`),
			batch(`a {"zone":{"uuid":"z1","town":"Ulm"}}`, `a {"box":{"uuid":"found","code":"Z1"}}`, `a {"box":{"uuid":"none","code":"Z2"}}`))
		l.has("SELECT uuid, town, land FROM box ORDER BY uuid", "early,, found,Ulm,DE none,,")
	})
}

// merge lays a message over a state, whose objects stay maps.
func merge(state, fields map[string]any) {
	for name, value := range fields {
		inner, isObject := value.(map[string]any)
		if _, was := state[name].(map[string]any); !isObject {
			state[name] = value
			continue
		} else if !was {
			state[name] = map[string]any{}
		}
		merge(state[name].(map[string]any), inner)
	}
}

func flatten(cells []string, prefix string, state map[string]any) []string {
	for name, value := range state {
		if inner, isObject := value.(map[string]any); isObject {
			cells = flatten(cells, prefix+name+"_", inner)
		} else if value != nil {
			cells = append(cells, fmt.Sprint(prefix, name, "=", value))
		}
	}
	return cells
}

func randomFields(random *rand.Rand, depth int) map[string]any {
	fields := map[string]any{}
	for range 1 + random.IntN(2) {
		switch name, kind := string(rune('a'+random.IntN(2))), random.IntN(2+2*depth); kind {
		case 0:
			fields[name] = nil
		case 1:
			fields[name] = random.IntN(100)
		default:
			fields[name] = randomFields(random, depth-1)
		}
	}
	return fields
}

func TestNeitherOrderNorBatchesMatter(t *testing.T) {
	for seed := range uint64(40) {
		random, l := rand.New(rand.NewPCG(seed, 1)), newLab(t, "", resources("types: [sample]"))
		var lines, want []string
		state := map[string]any{}
		for second := range 6 {
			fields := randomFields(random, 2)
			merge(state, fields)
			want = append(want, strings.Join(slices.Sorted(slices.Values(flatten(nil, "", state))), " "))
			sample := map[string]any{"uuid": "s"}
			maps.Copy(sample, fields)
			lines = append(lines, fmt.Sprintf(`a {"date":%d,"sample":%s}`, second, must(json.Marshal(sample))))
		}
		lines = append(lines, lines[:2]...)
		random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		l.consume(slices.Collect(slices.Chunk[[]message.Message](batch(lines...), 1+random.IntN(4)))...)
		for second := range want {
			at := must(warehouse.ParsePoint(fmt.Sprintf("1970-01-01T00:00:0%dZ", second)))
			var cells []string
			for b, err := range record.Batches(must(l.db.Export(t.Context(), "sample", warehouse.ExportOptions{AsOf: at}))) {
				for i, v := range must(b, err).Values {
					if name := b.Schema.Fields[i].Name; !v.IsNull() && name[0] <= 'b' {
						cells = append(cells, name+"="+v.String())
					}
				}
			}
			if slices.Sort(cells); strings.Join(cells, " ") != want[second] {
				t.Fatalf("seed %d, second %d: %v, want %s, after\n%s", seed, second, cells, want[second], strings.Join(lines, "\n"))
			}
		}
	}
}
