package builtin

import (
	"context"

	"github.com/garner/garner/connector/amqp"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/pipeline/bus"
)

// FromAMQP gives the source that consumes a queue of RabbitMQ.
func FromAMQP(config *amqp.Config) (pipeline.Source, error) {
	return pipeline.Source{Gives: pipeline.Messages, Feeder: bus.Feeder, Open: func(ctx context.Context, run *pipeline.Run) (*pipeline.Input, error) {
		placed := *config
		placed.CAFile, placed.CertFile, placed.KeyFile = run.Path(config.CAFile), run.Path(config.CertFile), run.Path(config.KeyFile)
		queue, err := amqp.Open(ctx, placed, run.Notice)
		if err != nil {
			return nil, err
		}
		run.Defer(queue)
		return &pipeline.Input{Data: queue}, nil
	}}, nil
}
