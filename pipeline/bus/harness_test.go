package bus_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/garner/garner/internal/testserver"
	"github.com/garner/garner/message"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/pipeline/builtin"
	"github.com/garner/garner/pipeline/bus"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// script is a queue that gives just the batches that a test has cut.
type script struct {
	batches [][]message.Message
	// deaf has it never confirm an acknowledgement, as if the consumer had crashed.
	deaf bool
	// refuses has it take no dead letters.
	refuses bool
	dead    []message.Letter
}

func (s *script) Receive(_ context.Context, dst []message.Message, _ time.Duration) ([]message.Message, error) {
	if len(s.batches) > 0 {
		dst, s.batches = append(dst, s.batches[0]...), s.batches[1:]
	}
	return dst, nil
}

func (s *script) DeadLetter(_ context.Context, letters []message.Letter) error {
	if s.refuses {
		return os.ErrPermission
	}
	s.dead = append(s.dead, letters...)
	return nil
}

func (*script) Peek() (m message.Message, has bool) { return m, false }
func (*script) Pause()                              {}
func (*script) Ack()                                {}
func (s *script) Acknowledged() bool                { return !s.deaf }
func (s *script) Empty(context.Context) bool        { return len(s.batches) == 0 }
func (*script) Status() message.Status              { return message.Status{Connected: true} }

// batch reads each line as a routing key, perhaps with #ID or with ! for redelivered, a space and a body.
func batch(lines ...string) (messages []message.Message) {
	for _, line := range lines {
		head, body, _ := strings.Cut(line, " ")
		head, again := strings.CutSuffix(head, "!")
		key, id, _ := strings.Cut(head, "#")
		messages = append(messages, message.Message{ID: id, RoutingKey: key, Body: []byte(body), Redelivered: again})
	}
	return messages
}

// lab is a warehouse with one pipeline from a script.
type lab struct {
	*testing.T
	script
	address, dir string
	db           *warehouse.Warehouse
	// yaml holds the pipeline's steps and target, and from its source if that is not the script.
	yaml, from string
}

func newLab(t *testing.T, address, yaml string) *lab {
	l := &lab{T: t, dir: t.TempDir(), yaml: yaml, from: "{script: {}}", address: address}
	if address == "" {
		l.address = filepath.Join(l.dir, "lab.db")
	}
	l.db = must(builtin.Registry().Open(l.address))
	t.Cleanup(func() { _ = l.db.Close() })
	return l
}

func resources(keys string) string {
	return `steps: [resources: {id: uuid, time: date, ` + keys + `}], into: {prefix: ""}`
}

func onEachDatabase(t *testing.T, yaml string, test func(*lab)) {
	t.Run("sqlite", func(t *testing.T) { test(newLab(t, "", yaml)) })
	t.Run("postgres", func(t *testing.T) { test(newLab(t, testserver.Postgres(t), yaml)) })
	t.Run("mysql", func(t *testing.T) { test(newLab(t, testserver.MySQL(t), yaml)) })
}

// onSomeDatabases spares the servers all but one case of a table.
func onSomeDatabases(t *testing.T, all bool, yaml string, test func(*lab)) {
	if all {
		onEachDatabase(t, yaml, test)
	} else {
		test(newLab(t, "", yaml))
	}
}

func (l *lab) file(name, text string) string {
	must(0, os.WriteFile(filepath.Join(l.dir, name), []byte(text), 0o600))
	return filepath.Join(l.dir, name)
}

func (l *lab) try(options pipeline.RunOptions) (*pipeline.Result, error) {
	registry := builtin.Registry()
	registry.Sources["script"] = pipeline.Define(func(*struct{}) (pipeline.Source, error) {
		open := func(context.Context, *pipeline.Run) (*pipeline.Input, error) {
			return &pipeline.Input{Data: &l.script}, nil
		}
		return pipeline.Source{Gives: pipeline.Messages, Feeder: bus.Feeder, Open: open}, nil
	})
	path := l.file("garner.yaml", "pipelines: {lab: {from: "+l.from+", "+l.yaml+"}}")
	chosen, err := must(registry.ReadProject(path, pipeline.ProjectOptions{DB: l.address})).Choose()
	if err != nil {
		return nil, err
	}
	options.UntilEmpty = true
	return registry.Run(l.Context(), l.db, chosen[0], options)
}

// consume runs the pipeline on some batches, and gives its notes.
func (l *lab) consume(batches ...[]message.Message) string {
	l.Helper()
	l.batches = batches
	result, err := l.try(pipeline.RunOptions{})
	if err != nil {
		l.Fatal(err)
	}
	return strings.Join(result.Notes, "\n")
}

func (l *lab) rebuild() {
	l.Helper()
	if _, err := l.try(pipeline.RunOptions{Rebuild: &pipeline.Rebuild{}}); err != nil {
		l.Fatal(err)
	}
}

// query gives rows with commas between their cells, and spaces between them.
func (l *lab) query(sql string) string {
	var rows []string
	must(0, record.EachRow(must(l.db.Query(l.Context(), sql)), func(row []record.Value) error {
		cells := make([]string, len(row))
		for i, v := range row {
			cells[i] = v.String()
		}
		rows = append(rows, strings.Join(cells, ","))
		return nil
	}))
	return strings.Join(rows, " ")
}

func (l *lab) has(sql, want string) {
	l.Helper()
	if got := l.query(sql); got != want {
		l.Errorf("%s gives\n%s\nwant\n%s", sql, got, want)
	}
}

func (l *lab) says(text string, words ...string) {
	l.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			l.Errorf("%q is missing from\n%s", word, text)
		}
	}
}
