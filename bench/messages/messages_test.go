// Package messages measures the consumer against a broker and databases that it starts itself:
//
//	go test ./bench/messages -bench . -benchtime 1x -v -args -messages 100000
//	go test ./bench/messages -bench Memory -benchtime 1x -args -messages 1000000
//
// The test of kills, restarts and cut connections runs at full size by:
//
//	go test ./internal/cli -run KillsRestarts -args -messages 100000 -rounds 3
package messages

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"runtime"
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
	"github.com/garner/garner/warehouse"
)

var count = flag.Int("messages", 100_000, "the size of a backlog")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// body gives a message of about 1 KB. Each sample has four.
func body(i int) []byte {
	return fmt.Appendf(nil, `{"action":"update","user":"tech%d","date":%q,"sample":{"uuid":"s-%08d","name":"Moss %[4]d","volume_ul":%[4]d,`+
		`"is_control":false,"dna":{"ng_per_ul":14.5,"method":"beads"},"note":"%[5]s"}}`,
		i%9, time.Unix(1_700_000_000+int64(i), 0).UTC().Format(time.RFC3339), i/4000*1000+i%1000, i, strings.Repeat(fmt.Sprintf("%07d ", i), 100))
}

type lab struct {
	*testing.B
	config  amqp.Config
	channel *amqp091.Channel
	db      *warehouse.Warehouse
	sent    int
}

func newLab(b *testing.B, database string) *lab {
	url, name := testserver.RabbitMQ(b)
	l := &lab{B: b, config: amqp.Config{URL: url, Queue: name}, channel: testserver.Channel(b, url), db: must(builtin.Registry().Open(database))}
	b.Cleanup(func() { _ = l.db.Close() })
	must(0, must(amqp.Open(b.Context(), l.config, nil)).Close())
	return l
}

func (l *lab) publish(n int) {
	testserver.Publish(l, l.channel, "", n, func(i int) (string, amqp091.Publishing) {
		return l.config.Queue, amqp091.Publishing{Body: body(l.sent + i)}
	})
	l.sent += n
}

func (l *lab) run(ctx context.Context, batch int, options pipeline.RunOptions) {
	config := l.config
	config.Batch = batch
	into := pipeline.Sink{Write: func(ctx context.Context, run *pipeline.Run, in *pipeline.Input) (*pipeline.Result, error) {
		return bus.Write(ctx, run, in, "")
	}}
	step := must(bus.NewStep(bus.Config{Types: []bus.Type{{Name: "sample"}}, ID: "uuid", Time: "date"}, nil))
	must(builtin.Registry().Run(ctx, l.db, &pipeline.Pipeline{Name: "lab", From: must(builtin.FromAMQP(&config)), Steps: []pipeline.Step{step}, Into: into}, options))
}

func (l *lab) rate(unit string, n int, work func()) {
	start := time.Now()
	work()
	l.ReportMetric(float64(n)/time.Since(start).Seconds(), unit)
}

func BenchmarkAcknowledgeOnly(b *testing.B) {
	l := newLab(b, filepath.Join(b.TempDir(), "unused.db"))
	l.publish(*count)
	l.rate("messages/s", *count, func() {
		queue := must(amqp.Open(b.Context(), l.config, nil))
		defer queue.Close()
		var batch []message.Message
		for left := *count; left > 0; left -= len(batch) {
			batch = must(queue.Receive(b.Context(), batch[:0], time.Second))
			queue.Ack()
		}
	})
}

func BenchmarkSQLite(b *testing.B) { measure(newLab(b, filepath.Join(b.TempDir(), "lab.db"))) }

func BenchmarkPostgres(b *testing.B) {
	measure(newLab(b, testserver.PrivatePostgres(b, "--fsync=on", "--full_page_writes=on").Fresh(b)))
}

func measure(l *lab) {
	const singles = 200
	l.publish(*count)
	l.rate("messages/s", *count, func() { l.run(l.Context(), 0, pipeline.RunOptions{UntilEmpty: true}) })
	l.rate("rebuilt/s", *count, func() { l.run(l.Context(), 0, pipeline.RunOptions{Rebuild: &pipeline.Rebuild{}}) })
	l.publish(singles)
	l.rate("singly/s", singles, func() { l.run(l.Context(), 1, pipeline.RunOptions{UntilEmpty: true}) })

	ctx, stop := context.WithCancel(l.Context())
	stopped := make(chan struct{})
	go func() { defer close(stopped); l.run(ctx, 0, pipeline.RunOptions{}) }()
	var waits []time.Duration
	for range 9 {
		start := time.Now()
		for l.publish(1); must(l.db.Table(ctx, "sample")).Versions < int64(l.sent); {
			time.Sleep(time.Millisecond)
		}
		waits = append(waits, time.Since(start))
	}
	stop()
	<-stopped
	slices.Sort(waits)
	l.ReportMetric(float64(waits[len(waits)/2].Milliseconds()), "ms/lone")
}

// BenchmarkMemory feeds one consumer in tenths, and compares its live heap after the first and the last.
func BenchmarkMemory(b *testing.B) {
	l := newLab(b, filepath.Join(b.TempDir(), "lab.db"))
	ctx, stop := context.WithCancel(b.Context())
	stopped := make(chan struct{})
	go func() { defer close(stopped); l.run(ctx, 0, pipeline.RunOptions{}) }()
	for tenth := range 10 {
		start := time.Now()
		for l.publish(*count / 10); ; time.Sleep(50 * time.Millisecond) {
			if table, err := l.db.Table(ctx, "sample"); err == nil && table.Versions == int64(l.sent) {
				break
			}
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		b.Logf("tenth %d: %v, %d MB live", tenth+1, time.Since(start).Round(time.Millisecond), memory.HeapAlloc>>20)
	}
	stop()
	<-stopped
}
