// Command lab runs garner.yaml with two hooks of its own.
//
//	AMQP_URL=amqp://... go run . [-until-empty | -rebuild]
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/pipeline/builtin"
	"github.com/garner/garner/pipeline/bus"
)

func main() {
	options := pipeline.RunOptions{OnNotice: func(text string) { log.Print(text) }}
	flag.BoolVar(&options.UntilEmpty, "until-empty", false, "stop once the queue is empty")
	rebuild := flag.Bool("rebuild", false, "make the tables anew from the archive")
	if flag.Parse(); *rebuild {
		options.Rebuild = &pipeline.Rebuild{}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	result, err := run(ctx, os.Getenv, options)
	if stop(); err != nil {
		log.Fatal(err)
	}
	log.Print(strings.Join(result.Notes, "; "))
}

func run(ctx context.Context, getenv func(string) string, options pipeline.RunOptions) (*pipeline.Result, error) {
	registry := builtin.Registry()
	registry.Steps["resources"] = bus.Step(map[string]bus.Hook{"trade_samples": tradeSamples, "sample_activity": sampleActivity})
	project, err := registry.ReadProject("garner.yaml", pipeline.ProjectOptions{Getenv: getenv})
	if err != nil {
		return nil, err
	}
	chosen, err := project.Choose("lab")
	if err != nil {
		return nil, err
	}
	return project.Run(ctx, chosen[0], options)
}
