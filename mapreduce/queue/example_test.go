package queue_test

import (
	"context"
	"fmt"
	"log"

	"github.com/redis/go-redis/v9"

	"github.com/garner/garner/blob"
	"github.com/garner/garner/mapreduce"
	"github.com/garner/garner/mapreduce/queue"
)

// A goroutine for each wake-up stands in for the application's background queue.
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

	q := &queue.Queue{Redis: redis.NewClient(&redis.Options{Addr: "localhost:6379"}), Namespace: "shop"}
	q.Enqueue = func(_ context.Context, wakeUp []byte) error {
		go func() {
			if err := q.Work(ctx, engine, wakeUp); err != nil {
				log.Print(err)
			}
		}()
		return nil
	}
	if err := engine.Run(ctx, "greet", "world", mapreduce.RunOptions{Runner: q}); err != nil {
		log.Fatal(err)
	}
}
