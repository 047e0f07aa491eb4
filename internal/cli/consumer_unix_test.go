//go:build unix

package cli_test

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	amqp091 "github.com/rabbitmq/amqp091-go"

	"github.com/garner/garner/internal/testserver"
)

var (
	crashMessages = flag.Int("messages", 4000, "how many messages the consumer takes amid failures")
	crashIDs      = flag.Bool("ids", true, "whether those messages have ids; without, a broker's crash may repeat a run of under 16")
	crashRounds   = flag.Int("rounds", 1, "how often each kind of failure strikes it")
)

// consumer starts one, and gives the address of its metrics.
func (u *user) consumer(project string, flags ...string) (*exec.Cmd, string) {
	cmd := u.process(append([]string{"run", "lab", "-c", project, "--metrics", "127.0.0.1:0"}, flags...)...)
	stderr, err := cmd.StderrPipe()
	must(u.t, err)
	must(u.t, cmd.Start())
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), "metrics are at "); found {
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			return cmd, address
		}
		u.t.Log(lines.Text())
	}
	u.t.Fatal("the consumer has ended")
	return nil, ""
}

// awaitMetric returns once a metric has passed a value, and gives it.
func awaitMetric(t *testing.T, address, name string, above int) int {
	t.Helper()
	for start := time.Now(); time.Since(start) < 2*time.Minute; time.Sleep(2 * time.Millisecond) {
		reply, err := http.Get(address)
		must(t, err)
		text, err := io.ReadAll(reply.Body)
		must(t, err)
		must(t, reply.Body.Close())
		_, rest, _ := strings.Cut(string(text), "garner_"+name+`{pipeline="lab"} `)
		if value, _ := strconv.Atoi(strings.Fields(rest)[0]); value > above {
			return value
		}
	}
	t.Fatalf("%s stays at %d", name, above)
	return 0
}

func TestEachMessageCountsOnceThroughKillsRestartsAndCuts(t *testing.T) {
	u, broker := newUser(t), testserver.PrivateRabbitMQ(t)
	url, database := broker.Fresh(t), testserver.NewProxy(t, testserver.Postgres(t))
	u.db = database.URL
	// Without a time, a message that was applied twice would be a version twice.
	from := strings.Replace(fromQueue(url, "lab"), "}}", fmt.Sprintf(", batch: %d}}", *crashMessages/(50**crashRounds)), 1)
	project := u.labProject(from, "types: [sample]")
	u.ok("run", "lab", "-c", project, "--until-empty")
	testserver.Publish(t, testserver.Channel(t, url), "lab", *crashMessages, func(i int) (string, amqp091.Publishing) {
		id := map[bool]string{true: strconv.Itoa(i)}[*crashIDs]
		return "sample.update", amqp091.Publishing{MessageId: id, Body: fmt.Appendf(nil, `{"sample":{"uuid":"s-%d","n":%d}}`, i%97, i)}
	})
	for range *crashRounds {
		for range 2 {
			cmd, metrics := u.consumer(project)
			awaitMetric(t, metrics, "messages_total", 0)
			database.CutAfter(3000)
			awaitMetric(t, metrics, "messages_total", awaitMetric(t, metrics, "messages_total", 0))
			must(t, cmd.Process.Kill())
			exitCode(cmd)
		}
		cmd, metrics := u.consumer(project)
		awaitMetric(t, metrics, "messages_total", 0)
		broker.Restart(t)
		awaitMetric(t, metrics, "reconnects_total", 0)
		must(t, cmd.Process.Signal(syscall.SIGTERM))
		equal(t, exitCode(cmd), 0)
	}
	u.ok("run", "lab", "-c", project, "--until-empty")
	equal(t, u.query("SELECT count(*), count(DISTINCT n) FROM sample_history"), fmt.Sprintf("%d,%[1]d", *crashMessages))
	equal(t, u.query("SELECT count(*), min(n) FROM sample"), fmt.Sprintf("97,%d", *crashMessages-97))
	equal(t, u.query("SELECT count(*) FROM _garner_rejects"), "0")
}

func TestAnIsolatedConsumerGivesNoticesAndStopsCleanly(t *testing.T) {
	u := newUser(t)
	url, name := testserver.RabbitMQ(t)
	pipeline := "{from: " + fromQueue(url, name) + ", into: {table: rows}}"
	u.fails(2, "would never start", "run", "-c", u.file("two.yaml", "pipelines: {lab: "+pipeline+", other: "+pipeline+"}"))
	project := u.file("garner.yaml", "pipelines: {lab: "+pipeline+"}")
	cmd, metrics := u.consumer(project, "--isolate")
	testserver.Publish(t, testserver.Channel(t, url), name, 1, func(int) (string, amqp091.Publishing) {
		return "row", amqp091.Publishing{Body: []byte(`{"n":7}`)}
	})
	awaitMetric(t, metrics, "messages_total", 0)
	must(t, cmd.Process.Signal(syscall.SIGTERM))
	equal(t, exitCode(cmd), 0)
	equal(t, u.query("SELECT n FROM rows"), "7")
	contains(t, u.run("run", "-c", project, "--until-empty").stderr, "lab into rows: 0 new", "(no run)")
}
