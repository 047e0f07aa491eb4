// Package temporal runs map/reduce jobs on Temporal, which schedules and retries their tasks, notices
// dead workers and outlives the coordinator.
//
// A run is a workflow and a task an activity. Only references and errors enter the history: data
// and arguments stay in the engine's store.
package temporal

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"

	"github.com/garner/garner/mapreduce"
)

// Options adjust a cluster. The zero value is fine.
type Options struct {
	// TaskQueue is shared by the coordinators and workers that know the same pipelines. The default is garner.
	TaskQueue string
	// Lease is how long a worker may be silent before its task goes to another. The default is 15 s.
	Lease time.Duration
}

// Cluster is a [mapreduce.Cluster] on Temporal.
type Cluster struct {
	client  client.Client
	options Options
}

// New gives the cluster that a client reaches. Closing it closes the client.
func New(c client.Client, options Options) *Cluster {
	return &Cluster{c, Options{cmp.Or(options.TaskQueue, "garner"), cmp.Or(options.Lease, 15*time.Second)}}
}

// Dial connects to temporal://HOST[:PORT][/NAMESPACE], which takes the parameters task_queue, lease
// and tls=true. The variable TEMPORAL_API_KEY, if it is set, holds an API key, and turns TLS on.
func Dial(ctx context.Context, address string) (mapreduce.Cluster, error) {
	connection, options, err := parse(address)
	if err != nil {
		return nil, err
	}
	if key := os.Getenv("TEMPORAL_API_KEY"); key != "" {
		connection.Credentials, connection.ConnectionOptions.TLS = client.NewAPIKeyStaticCredentials(key), &tls.Config{}
	}
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	c, err := client.DialContext(ctx, connection)
	if err != nil {
		return nil, fmt.Errorf("connect to Temporal at %s: %w", connection.HostPort, err)
	}
	return New(c, options), nil
}

func parse(address string) (connection client.Options, options Options, err error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "temporal" || u.Hostname() == "" || u.User != nil {
		return connection, options, errors.New("give the cluster as temporal://HOST:7233 or temporal://HOST:7233/NAMESPACE")
	}
	connection = client.Options{
		HostPort: net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "7233")), Namespace: strings.Trim(u.Path, "/"),
		Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler)),
	}
	for name, values := range u.Query() {
		switch value := values[0]; {
		case name == "task_queue":
			options.TaskQueue = value
		case name == "lease":
			if options.Lease, err = time.ParseDuration(value); err != nil || options.Lease < time.Second {
				return connection, options, errors.New("the cluster's lease takes a time of at least a second, such as 30s")
			}
		case name == "tls" && value == "true":
			connection.ConnectionOptions.TLS = &tls.Config{}
		case name != "tls" || value != "false":
			return connection, options, fmt.Errorf("the cluster's URL takes task_queue, lease and tls=true, but has %q", name)
		}
	}
	return connection, options, nil
}

// Close ends the connection.
func (c *Cluster) Close() error {
	c.client.Close()
	return nil
}

// Run implements [mapreduce.Runner]. If the run's workflow is still going, it waits for that one.
func (c *Cluster) Run(ctx context.Context, x *mapreduce.Execution) error {
	run, err := c.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: "garner-" + x.Ref.Token, TaskQueue: c.options.TaskQueue,
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
	}, runWorkflow, plan{x, c.options.Lease})
	if err != nil {
		return fmt.Errorf("start the run on Temporal: %w", err)
	}
	watching, stop := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { c.watch(watching, run, x) })
	err = run.Get(ctx, nil)
	stop()
	watcher.Wait()
	if ctx.Err() != nil {
		return errors.Join(ctx.Err(), c.cancel(ctx, run))
	}
	if failure := failureIn(err); failure != nil {
		return failure
	}
	return err
}

// cancel waits a little for the workflow to end, so that a new run does not join one that is about to.
func (c *Cluster) cancel(ctx context.Context, run client.WorkflowRun) error {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer stop()
	if err := c.client.CancelWorkflow(ctx, run.GetID(), run.GetRunID()); err != nil {
		return err
	}
	_ = run.Get(ctx, nil) // it gives the cancellation
	return nil
}

// watch reports progress until ctx ends. A query that fails only delays that.
func (c *Cluster) watch(ctx context.Context, run client.WorkflowRun, x *mapreduce.Execution) {
	for warned := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(500 * time.Millisecond):
		}
		var done map[int]int
		asking, stop := context.WithTimeout(ctx, 3*time.Second)
		answer, err := c.client.QueryWorkflow(asking, run.GetID(), run.GetRunID(), progressQuery)
		if stop(); err == nil {
			err = answer.Get(&done)
		}
		for _, s := range x.Stages {
			if count, started := done[s.Index]; started {
				x.Report(s, count)
			}
		}
		if err != nil && !warned && c.isIdle(ctx) {
			warned = true
			x.Warn(fmt.Sprintf("waiting for a worker on the task queue %s", c.options.TaskQueue))
		}
	}
}

func (c *Cluster) isIdle(ctx context.Context) bool {
	queue, err := c.client.DescribeTaskQueue(ctx, c.options.TaskQueue, enums.TASK_QUEUE_TYPE_WORKFLOW)
	return err == nil && len(queue.GetPollers()) == 0
}
