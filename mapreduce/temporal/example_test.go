package temporal_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/garner/garner/blob"
	"github.com/garner/garner/mapreduce"
	"github.com/garner/garner/mapreduce/temporal"
)

// One program is both worker and coordinator, so both know the same pipelines.
func Example() {
	ctx := context.Background()
	engine, err := mapreduce.New(mapreduce.Settings{Store: blob.Folder("/srv/shared")})
	if err != nil {
		log.Fatal(err)
	}
	mapreduce.Register(engine, "greet", func(_ context.Context, name string) ([]mapreduce.AnyJob, error) {
		names := mapreduce.Parallelize(func(_ context.Context, emit func(string)) error {
			emit(name)
			return nil
		}, mapreduce.Partitions(1))
		return []mapreduce.AnyJob{mapreduce.Map(names, func(_ context.Context, name string, _ mapreduce.None, _ mapreduce.Emit[string, int]) error {
			_, err := fmt.Println("hello,", name)
			return err
		})}, nil
	})

	cluster, err := temporal.Dial(ctx, "temporal://localhost:7233")
	if err != nil {
		log.Fatal(err)
	}
	defer cluster.Close()
	if len(os.Args) == 1 {
		err = cluster.Work(ctx, engine)
	} else {
		err = engine.Run(ctx, "greet", os.Args[1], mapreduce.RunOptions{Runner: cluster})
	}
	if err != nil {
		log.Fatal(err)
	}
}
