package bus

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/garner/garner/warehouse"
)

// gauge is what a consumer shows of itself, to any goroutine.
type gauge struct {
	// stalled is set while the database does not work.
	stalled atomic.Bool

	mutex  sync.Mutex
	counts tally
	lag    time.Duration
}

func (g *gauge) add(more *tally) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.counts.add(more)
}

func (g *gauge) committed(oldest *warehouse.Stored) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.lag = max(time.Since(cmp.Or(oldest.Sent, time.UnixMicro(oldest.Received))), 0)
}

func (g *gauge) total() tally {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.counts
}

// serve answers at an address until the run ends.
func (c *consumer) serve(ctx context.Context, address string) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("--metrics: %w", err)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", c.health)
	mux.HandleFunc("GET /health", c.health)
	mux.HandleFunc("GET /metrics", c.metrics)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // it ends with Close
	c.run.Defer(server)
	c.run.Notice("metrics are at http://" + listener.Addr().String() + "/metrics")
	return nil
}

func (c *consumer) health(w http.ResponseWriter, _ *http.Request) {
	switch {
	case !c.queue.Status().Connected:
		http.Error(w, "waiting for the broker", http.StatusServiceUnavailable)
	case c.gauge.stalled.Load():
		http.Error(w, "waiting for the database", http.StatusServiceUnavailable)
	default:
		fmt.Fprintln(w, "ok")
	}
}

func (c *consumer) metrics(w http.ResponseWriter, _ *http.Request) {
	c.gauge.mutex.Lock()
	counts, lag := c.gauge.counts, c.gauge.lag
	c.gauge.mutex.Unlock()
	status, number := c.queue.Status(), map[bool]int{true: 1}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	for _, m := range []struct {
		name, kind, help string
		value            any
	}{
		{"messages_total", "counter", "Messages applied.", counts.applied},
		{"duplicates_total", "counter", "Messages skipped as repeats.", counts.repeated},
		{"ignored_total", "counter", "Messages with an ignored action.", counts.ignored},
		{"empty_total", "counter", "Messages applied that held no resource.", counts.empty},
		{"undated_total", "counter", "Messages applied that lacked their time.", counts.undated},
		{"rejects_total", "counter", "Messages rejected.", counts.rejected},
		{"retries_total", "counter", "Times that a message was put off to wait.", counts.waiting},
		{"reconnects_total", "counter", "Connections to the broker that were made again.", status.Reconnects},
		{"backlog_messages", "gauge", "Messages that the broker holds ready.", status.Backlog},
		{"lag_seconds", "gauge", "Time from the sending, or else the arrival, of the last batch to its commit.", lag.Seconds()},
		{"broker_up", "gauge", "Whether the broker is connected.", number[status.Connected]},
		{"database_up", "gauge", "Whether the last use of the database worked.", number[!c.gauge.stalled.Load()]},
	} {
		fmt.Fprintf(w, "# HELP garner_%[1]s %[2]s\n# TYPE garner_%[1]s %[3]s\ngarner_%[1]s{pipeline=%[4]q} %[5]v\n", m.name, m.help, m.kind, c.run.Name, m.value)
	}
}
