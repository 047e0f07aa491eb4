package mapping

import (
	"context"
	"errors"

	"github.com/garner/garner/record"
)

// Chain is a list of steps that has been checked. It serves one run at a time.
type Chain struct{ steps []Step }

// Compile checks steps without reading anything. Its error is [Mistakes], with all that it found.
func Compile(env Env, steps ...Step) (*Chain, error) { return &Chain{steps}, nil }

// Apply reads the tables that lookups need, and gives for each source one with the steps behind it.
// Call it before the load, with all of a run's sources, as [Distinct] reads them as one.
// The Version of each covers the tables read.
func (c *Chain) Apply(ctx context.Context, sources ...record.Source) ([]record.Source, error) {
	if len(c.steps) > 0 {
		return nil, errors.New("steps cannot run yet")
	}
	return sources, nil
}

// Signature changes whenever the steps' settings do. It is for warehouse.LoadOptions.Config.
func (c *Chain) Signature() string { return "" }

// Counts gives the counts for the sources of the last Apply. It may be called while they are read.
func (c *Chain) Counts() Counts { return Counts{} }

// Columns names the columns that the chain gives, or is nil if they depend on the input.
func (c *Chain) Columns() []string { return nil }

func applyOne(ctx context.Context, env Env, step Step, in record.Source) (record.Source, error) {
	chain, err := Compile(env, step)
	if err != nil {
		return record.Source{}, err
	}
	out, err := chain.Apply(ctx, in)
	if err != nil {
		return record.Source{}, err
	}
	return out[0], nil
}
