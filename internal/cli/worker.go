package cli

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/garner/garner/job"
	"github.com/garner/garner/mapreduce"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/pipeline/builtin"
)

// Clusters holds the kinds of cluster by URL scheme. They come from the program, as their clients are large.
type Clusters = map[string]mapreduce.Dialer

func newRegistry(clusters Clusters) *pipeline.Registry {
	r := builtin.Registry()
	r.Clusters = clusters
	return r
}

// byteSize is a flag such as 512MB.
type byteSize int64

func (s *byteSize) String() string { return "" }
func (s *byteSize) Type() string   { return "size" }

func (s *byteSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || size < 1_000_000 || size > math.MaxInt64/8 {
		return fmt.Errorf("give a size of at least 1MB, such as 512MB or 4GB")
	}
	*s = byteSize(size)
	return nil
}

func memoryFlag(cmd *cobra.Command, bytes *int64) {
	cmd.Flags().Var((*byteSize)(bytes), "memory", "the `SIZE` beyond which aggregate, join and sort spill to disk (default 1GiB)")
}

func clusterFlags(cmd *cobra.Command, options *pipeline.RunOptions) {
	cmd.Flags().StringVar(&options.Cluster, "cluster", "", "have workers do aggregate, join and sort, through a `URL` such as temporal://HOST:7233")
	cmd.Flags().StringVar(&options.Storage, "storage", "", "where they exchange data: a `URL` such as s3://BUCKET/tmp, or a folder that all of them have")
	memoryFlag(cmd, &options.Memory)
}

// checkCluster checks the flags of clusterFlags, and makes a folder's path absolute.
func (a *app) checkCluster(cmd *cobra.Command, options *pipeline.RunOptions) (err error) {
	if err := refuseEmpty(cmd, "cluster", "storage"); err != nil {
		return err
	}
	if (options.Cluster == "") != (options.Storage == "") {
		return usagef("--cluster and --storage go together, as in --cluster temporal://HOST:7233 --storage s3://BUCKET/tmp")
	}
	if options.Cluster == "" {
		return nil
	}
	if !strings.Contains(options.Storage, "://") {
		if options.Storage, err = filepath.Abs(options.Storage); err != nil {
			return err
		}
	}
	if err := a.registry.CheckCluster(options.Cluster); err != nil {
		return err
	}
	_, err = a.registry.OpenStorage(cmd.Context(), options.Storage)
	return err
}

// withWarnings also prints warnings, without which a run that waits for a worker would seem to hang.
func (a *app) withWarnings(listener func(job.Event)) func(job.Event) {
	return func(e job.Event) {
		if e.Kind == job.StepWarning && !e.Heartbeat && a.progress != "json" {
			a.say(e.Error)
		} else if listener != nil {
			listener(e)
		}
	}
}

func (a *app) workerCommand() *cobra.Command {
	var url string
	var settings mapreduce.Settings
	cmd := &cobra.Command{
		Use:   "worker --cluster URL",
		Short: "Take the tasks of aggregate, join and sort from a cluster",
		Long: `Take the tasks of aggregate, join and sort from a cluster, until interrupted.

A worker needs no garner.yaml. It reaches the --storage of each run with its own credentials.`,
		Example: "  garner worker --cluster temporal://localhost:7233",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.started = true
			if settings.Cores < 0 {
				return usagef("--cores must be at least 1")
			}
			return a.work(cmd.Context(), url, settings)
		},
	}
	cmd.Flags().StringVar(&url, "cluster", "", "the `URL` of the cluster, such as temporal://HOST:7233")
	cmd.Flags().IntVar(&settings.Cores, "cores", 0, "do at most `N` tasks at once (default: one for each processor)")
	memoryFlag(cmd, &settings.MemoryLimit)
	return cmd
}

func (a *app) work(ctx context.Context, url string, settings mapreduce.Settings) error {
	settings.Logger = slog.New(slog.NewTextHandler(a.env.Stderr, nil))
	engine, err := builtin.Worker(a.registry, settings)
	if err != nil {
		return err
	}
	cluster, err := a.registry.Dial(ctx, url)
	if err != nil {
		return err
	}
	defer cluster.Close()
	a.say("taking tasks on " + plural(int64(engine.Cores()), "core"))
	if err := cluster.Work(ctx, engine); err != nil {
		return err
	}
	return ctx.Err()
}
