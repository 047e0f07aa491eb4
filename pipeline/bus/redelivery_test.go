package bus_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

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

	// What a publisher sends again is flagged too, if it was prefetched. But it does not go on as the trail does.
	l.consume(switches(count(0, 20, "!"))...)
	l.has(switched, count(0, 70, "")+strings.TrimSpace(count(0, 20, "")))
}

func TestACrashAfterAnAcknowledgementAndAnotherBeforeTheNext(t *testing.T) {
	l := newLab(t, "", resources("types: [sample]"))
	l.deaf = true
	for _, words := range []string{"1 0", "2! 3!", "2! 3!"} {
		l.consume(switches(words)...)
	}
	l.has(switched, "1 0 2 3")
}

// crashing is a queue whose consumer dies at its first acknowledgement: just before it, or just after.
type crashing struct {
	message.Queue
	after bool
	die   func()
	// received counts messages, and done those that the broker has been told of.
	received, done int
}

func (c *crashing) Receive(ctx context.Context, dst []message.Message, patience time.Duration) ([]message.Message, error) {
	got, err := c.Queue.Receive(ctx, dst, patience)
	c.received += len(got) - len(dst)
	return got, err
}

func (c *crashing) Ack() {
	if c.after {
		c.Queue.Ack()
		c.Queue.Acknowledged()
		c.done = c.received
	}
	c.die()
}

func (*crashing) Acknowledged() bool { return false }

// Each batch is just like the one before, so only the broker's flags can tell them apart.
func TestCrashesAroundTheAcknowledgement(t *testing.T) {
	words := strings.TrimSpace(strings.Repeat("1 0 ", 20))
	sent := slices.Concat(switches(words)...)
	for _, kind := range []string{"classic", "quorum"} {
		t.Run(kind, func(t *testing.T) {
			url, name := testserver.RabbitMQ(t)
			channel := testserver.Channel(t, url)
			must(channel.QueueDeclare(name, true, false, false, false, amqp091.Table{"x-queue-type": kind}))
			testserver.Publish(t, channel, "", len(sent), func(i int) (string, amqp091.Publishing) {
				return name, amqp091.Publishing{Body: sent[i].Body}
			})
			l := newLab(t, "", resources("types: [sample]"))
			left := len(sent)
			for _, after := range []bool{false, false, true, false, true, true} {
				left -= l.crash(amqp.Config{URL: url, Queue: name, Batch: 2}, after)
				for must(channel.QueueDeclarePassive(name, true, false, false, false, nil)).Messages != left {
					time.Sleep(5 * time.Millisecond) // the broker is taking the others back
				}
			}
			l.from = fmt.Sprintf("{amqp: {url: %q, queue: %s, batch: 2}}", url, name)
			l.consume()
			l.has(switched, words)
		})
	}
}

// crash gives how many messages the consumer acknowledged.
func (l *lab) crash(config amqp.Config, after bool) int {
	ctx, die := context.WithCancel(l.Context())
	defer die()
	queue := must(amqp.Open(ctx, config, nil))
	defer queue.Close()
	doomed := &crashing{Queue: queue, after: after, die: die}
	from := pipeline.Source{Open: func(context.Context, *pipeline.Run) (*pipeline.Input, error) {
		return &pipeline.Input{Data: doomed}, nil
	}}
	into := pipeline.Sink{Write: func(ctx context.Context, run *pipeline.Run, in *pipeline.Input) (*pipeline.Result, error) {
		return bus.Write(ctx, run, in, "")
	}}
	step := must(bus.NewStep(bus.Config{ID: "uuid", Types: []bus.Type{{Name: "sample"}}}, nil))
	p := &pipeline.Pipeline{Name: "lab", From: from, Steps: []pipeline.Step{step}, Into: into}
	must(builtin.Registry().Run(ctx, l.db, p, pipeline.RunOptions{UntilEmpty: true}))
	return doomed.done
}

func TestRepeatsInLargeBatches(t *testing.T) {
	dated := func(from, to int) []message.Message {
		var lines []string
		for n := from; n < to; n++ {
			lines = append(lines, fmt.Sprintf(`a {"date":%d,"sample":{"uuid":"s%d"}}`, 1_700_000_000+n, n))
		}
		return batch(lines...)
	}
	l := newLab(t, "", resources("types: [sample]"))
	l.says(l.consume(dated(0, 1000), dated(990, 2000)), "2000 applied, 10 repeated")
	l.says(l.consume(dated(500, 2001)), "1 applied, 1500 repeated")
	l.says(l.consume(batch(`a {"date":1700000000,"sample":{"uuid":"s0"}}}`)), "1 rejected")
}
