package runnertest_test

import (
	"errors"
	"os"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/garner/garner/mapreduce"
	"github.com/garner/garner/mapreduce/runnertest"
	"github.com/garner/garner/mapreduce/temporal"
)

func ExampleRun() {
	// The test of a runner is one such function.
	_ = func(t *testing.T) {
		runnertest.Run(t, func(t *testing.T, workers []*mapreduce.Engine) mapreduce.Runner {
			cluster, err := temporal.Dial(t.Context(), os.Getenv("TEMPORAL_URL"))
			if err != nil {
				t.Fatal(err)
			}
			var working errgroup.Group
			for _, engine := range workers {
				working.Go(func() error { return cluster.Work(t.Context(), engine) })
			}
			t.Cleanup(func() {
				if err := errors.Join(working.Wait(), cluster.Close()); err != nil {
					t.Error(err)
				}
			})
			return cluster
		})
	}
}
