// Command countqueries counts the lines of search logs by query with the Go API of package mapreduce.
//
//	countqueries 'logs/*.jsonl' counts.jsonl
package main

import (
	"context"
	"errors"
	"log"
	"os"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/format/json"
	"github.com/garner/garner/mapreduce"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: countqueries PATTERN OUTPUT")
	}
	if err := count(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

type totals struct{ Lines, Hits int64 }

var formats = file.Formats{json.Lines}

func build(_ context.Context, pattern string) ([]mapreduce.AnyJob, error) {
	open := func(ctx context.Context) ([]record.Source, error) {
		logs, err := file.Open(ctx, []string{pattern}, file.Options{Formats: formats})
		if err != nil {
			return nil, err
		}
		return logs.Sources(), nil
	}
	lines := mapreduce.From(open, func(_ context.Context, b *mapreduce.Batch, emit mapreduce.Emit[string, totals]) error {
		query, hits := b.Column("q"), b.Column("hits")
		if query < 0 || hits < 0 {
			return errors.New("the logs need the fields q and hits")
		}
		for i := range b.Len() {
			row := b.Row(i)
			emit(row[query].String(), totals{1, row[hits].Int()})
		}
		return nil
	}, mapreduce.Partitions(1), mapreduce.Columns("q", "hits"))
	return []mapreduce.AnyJob{mapreduce.Reduce(lines, func(_ string, a, b totals) totals {
		return totals{a.Lines + b.Lines, a.Hits + b.Hits}
	})}, nil
}

func count(ctx context.Context, pattern, output string) error {
	engine, err := mapreduce.New(mapreduce.Settings{})
	if err != nil {
		return err
	}
	mapreduce.Register(engine, "count", build)
	result, err := engine.Compute(ctx, "count", pattern, mapreduce.RunOptions{})
	if err != nil {
		return err
	}
	defer result.Close()
	schema := &record.Schema{Fields: []record.Field{{Name: "q", Type: record.Text}, {Name: "n", Type: record.Int}, {Name: "hits", Type: record.Int}}}
	counts := mapreduce.Records(result, 0, "counts", schema, func(query string, t totals, row []record.Value, _ *record.Batch) {
		row[0], row[1], row[2] = record.TextValue(query), record.IntValue(t.Lines), record.IntValue(t.Hits)
	})
	_, err = (&pipeline.Registry{Formats: formats}).Write(ctx, pipeline.Output{Path: output}, counts.Batches(ctx))
	return err
}
