package mapreduce_test

import (
	"context"
	"fmt"
	"iter"
	"log"
	"strings"

	"github.com/garner/garner/mapreduce"
)

func Example() {
	engine, err := mapreduce.New(mapreduce.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	mapreduce.Register(engine, "words", func(_ context.Context, lines []string) ([]mapreduce.AnyJob, error) {
		texts := mapreduce.Parallelize(func(_ context.Context, emit func(string)) error {
			for _, line := range lines {
				emit(line)
			}
			return nil
		}, mapreduce.Partitions(4))
		words := mapreduce.Map(texts, func(_ context.Context, line string, _ mapreduce.None, emit mapreduce.Emit[string, int]) error {
			for word := range strings.FieldsSeq(line) {
				emit(word, 1)
			}
			return nil
		}, mapreduce.Partitions(1))
		counts := mapreduce.Reduce(words, func(_ string, a, b int) int { return a + b })
		return []mapreduce.AnyJob{mapreduce.EachPartition(counts, func(_ context.Context, _ int, pairs iter.Seq2[string, int]) error {
			for word, count := range pairs {
				fmt.Println(word, count)
			}
			return nil
		})}, nil
	})
	if err := engine.Run(context.Background(), "words", []string{"to be or", "not to be"}, mapreduce.RunOptions{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// be 2
	// not 1
	// or 1
	// to 2
}
