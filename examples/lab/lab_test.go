package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	amqp091 "github.com/rabbitmq/amqp091-go"

	"github.com/garner/garner/connector/amqp"
	"github.com/garner/garner/internal/testserver"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/pipeline/builtin"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

type fixture struct {
	RoutingKey string `json:"routing_key"`
	Body       json.RawMessage
	Raw        string
}

type row = map[string]any

type expectation struct{ Tables, Derived map[string][]row }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestLab(t *testing.T) {
	var messages []fixture
	for line := range bytes.Lines(must(os.ReadFile("../../testdata/messages/messages.jsonl"))) {
		messages = append(messages, fixture{})
		must(0, json.Unmarshal(line, &messages[len(messages)-1]))
	}
	var want expectation
	must(0, json.Unmarshal(must(os.ReadFile("../../testdata/messages/expected.json")), &want))
	shuffled := slices.Clone(messages)
	rand.New(rand.NewPCG(7, 7)).Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	databases := map[string]func(testing.TB) string{
		"sqlite": func(t testing.TB) string { return filepath.Join(t.TempDir(), "lab.db") }, "postgres": testserver.Postgres, "mysql": testserver.MySQL,
	}
	// Each part is sent, and consumed by a run of its own. Message 9 waits across the first break.
	orders := map[string][][]fixture{"twice": {messages[:9], messages[9:], messages}, "shuffled": {shuffled[:12], shuffled[12:]}}
	for database, fresh := range databases {
		for order, parts := range orders {
			t.Run(database+"/"+order, func(t *testing.T) {
				url, name := testserver.RabbitMQ(t)
				env := map[string]string{"AMQP_URL": url, "LAB_QUEUE": name, "LAB_EXCHANGE": name, "GARNER_DB": fresh(t)}
				runLab := func(options pipeline.RunOptions) {
					if _, err := run(t.Context(), func(name string) string { return env[name] }, options); err != nil {
						t.Fatal(err)
					}
				}
				db, channel := must(builtin.Registry().Open(env["GARNER_DB"])), testserver.Channel(t, url)
				defer db.Close()
				runLab(pipeline.RunOptions{UntilEmpty: true})
				for i, part := range parts {
					testserver.Publish(t, channel, name, len(part), func(i int) (string, amqp091.Publishing) {
						return part[i].RoutingKey, amqp091.Publishing{Body: append([]byte(part[i].Raw), part[i].Body...)}
					})
					if runLab(pipeline.RunOptions{UntilEmpty: true}); i > 0 {
						want.check(t, db, order == "twice")
					}
				}
				for range 2 {
					letter, ok, err := channel.Get(name+".dead", true)
					if !ok || letter.Headers[amqp.ReasonHeader] == nil || len(letter.Body) == 0 {
						t.Fatalf("dead letter: %+v, %v", letter, err)
					}
				}
				runLab(pipeline.RunOptions{Rebuild: &pipeline.Rebuild{}})
				want.check(t, db, order == "twice")
			})
		}
	}
}

func read(reader record.Reader) (rows []map[string]string) {
	for b, err := range record.Batches(reader) {
		for i := range must(b, err).Len() {
			cells := map[string]string{}
			for at, v := range b.Row(i) {
				cells[b.Schema.Fields[at].Name] = v.String()
			}
			rows = append(rows, cells)
		}
	}
	return rows
}

// has compares the columns that garner keeps: the others follow from the first and last version.
func has(got []map[string]string, want row) bool {
	return slices.ContainsFunc(got, func(cells map[string]string) bool {
		for name, value := range want {
			if name == "version_at" || strings.HasSuffix(name, "ted_by") || (strings.HasSuffix(name, "ted_at") && name != "collected_at") {
				continue
			}
			if value == nil {
				value = ""
			}
			if cells[name] != fmt.Sprint(value) {
				return false
			}
		}
		return true
	})
}

func (e *expectation) check(t *testing.T, db *warehouse.Warehouse, inOrder bool) {
	t.Helper()
	export := func(table string, options warehouse.ExportOptions) []map[string]string {
		return read(must(db.Export(t.Context(), table, options)))
	}
	same := func(table string, rows []row) {
		got := export(table, warehouse.ExportOptions{})
		rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r["deleted_at"] != nil })
		if len(got) != len(rows) || slices.ContainsFunc(rows, func(r row) bool { return !has(got, r) }) {
			t.Errorf("%s is\n%v\nwant\n%v", table, got, rows)
		}
	}
	for name, rows := range e.Tables {
		kind, table, _ := strings.Cut(name, "_")
		if kind == "current" {
			same(table, rows)
			continue
		}
		for _, r := range rows {
			got := export(table, warehouse.ExportOptions{AsOf: must(warehouse.ParsePoint(r["version_at"].(string)))})
			if has(got, r) != (r["deleted_at"] == nil) {
				t.Errorf("%s as of %s is\n%v\nwant\n%v", table, r["version_at"], got, r)
			}
		}
	}
	for table, rows := range e.Derived {
		if inOrder {
			same(table, rows)
		}
	}
	if rejects := read(must(db.Rejects(t.Context(), 0))); len(rejects) != 2 {
		t.Errorf("rejects: %v", rejects)
	}
}
