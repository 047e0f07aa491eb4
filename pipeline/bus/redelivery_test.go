package bus_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	amqp091 "github.com/rabbitmq/amqp091-go"

	"github.com/garner/garner/connector/amqp"
	"github.com/garner/garner/internal/testserver"
	"github.com/garner/garner/message"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/pipeline/builtin"
	"github.com/garner/garner/pipeline/bus"
)

// switches gives batches, parted by |, of messages with neither id nor time. ! marks one as redelivered.
func switches(text string) (batches [][]message.Message) {
	for part := range strings.SplitSeq(text, "|") {
		var lines []string
		for word := range strings.FieldsSeq(part) {
			n := strings.TrimSuffix(word, "!")
			lines = append(lines, fmt.Sprintf(`a%s {"sample":{"uuid":"s","n":%s}}`, word[len(n):], n))
		}
		batches = append(batches, batch(lines...))
	}
	return batches
}

const switched = "SELECT n FROM sample_history ORDER BY _seq"

func TestRedeliveryOfMessagesWithNeitherIDNorTime(t *testing.T) {
	for name, c := range map[string]struct{ acknowledged, committed, then, want string }{
		"the same batch":                  {"", "1 0 1", "1! 0! 1!", "1 0 1"},
		"with what was prefetched":        {"1 0", "1 0 1", "1! 0! 1! 0! 1! 0", "1 0 1 0 1 0 1 0"},
		"in pieces":                       {"", "1 0 1", "1!|0!|1! 0", "1 0 1 0"},
		"sent again by the publisher":     {"", "1 0", "1 0", "1 0 1 0"},
		"prefetched after an ack":         {"1 0", "", "1! 0!", "1 0 1 0"},
		"like only the start of a batch":  {"", "1 0", "1!", "1 0 1"},
		"like a batch that is long since": {"", "1 0", "2|1! 0!", "1 0 2 1 0"},
	} {
		t.Run(name, func(t *testing.T) {
			onSomeDatabases(t, c.acknowledged != "" && c.committed != "", resources("types: [sample]"), func(l *lab) {
				l.consume(switches(c.acknowledged)...)
				l.deaf = true
				l.consume(switches(c.committed)...)
				l.deaf = false
				l.consume(switches(c.then)...)
				l.has(switched, c.want)
				l.rebuild()
				l.has(switched, c.want)
			})
		})
	}
}

func TestABrokerThatHasLostAcknowledgements(t *testing.T) {
	count := func(from, to int, mark string) (words string) {
		for n := from; n < to; n++ {
			words += fmt.Sprint(n, mark, " ")
		}
		return words
	}
	l := newLab(t, "", resources("types: [sample]"))
	l.consume(switches(count(0, 30, "") + "|" + count(30, 60, ""))...)
	l.consume(switches(count(20, 40, "!") + "|40!|" + count(41, 70, "!"))...)
	l.has(switched, strings.TrimSpace(count(0, 70, "")))
}

// crashing is a queue whose consumer dies before each acknowledgement.
type crashing struct {
	message.Queue
	die func()
}

func (c crashing) Ack()             { c.die() }
func (crashing) Acknowledged() bool { return false }

func TestACrashBetweenCommitAndAcknowledgement(t *testing.T) {
	url, name := testserver.RabbitMQ(t)
	l := newLab(t, "", resources("types: [sample]"))
	l.from = fmt.Sprintf("{amqp: {url: %q, queue: %s}}", url, name)
	l.consume()
	sent := slices.Concat(switches("1 0 1")...)
	testserver.Publish(t, testserver.Channel(t, url), "", len(sent), func(i int) (string, amqp091.Publishing) {
		return name, amqp091.Publishing{Body: sent[i].Body}
	})
	for range 2 {
		ctx, die := context.WithCancel(t.Context())
		queue := must(amqp.Open(ctx, amqp.Config{URL: url, Queue: name}, nil))
		from := pipeline.Source{Open: func(context.Context, *pipeline.Run) (*pipeline.Input, error) {
			return &pipeline.Input{Data: crashing{queue, die}}, nil
		}}
		into := pipeline.Sink{Write: func(ctx context.Context, run *pipeline.Run, in *pipeline.Input) (*pipeline.Result, error) {
			return bus.Write(ctx, run, in, "")
		}}
		step := must(bus.NewStep(bus.Config{ID: "uuid", Types: []bus.Type{{Name: "sample"}}}, nil))
		must(builtin.Registry().Run(ctx, l.db, &pipeline.Pipeline{Name: "lab", From: from, Steps: []pipeline.Step{step}, Into: into}, pipeline.RunOptions{}))
		must(0, queue.Close())
	}
	l.consume()
	l.has(switched, "1 0 1")
}
