package pipeline

import (
	"context"
	"fmt"

	"github.com/garner/garner/warehouse"
)

// Retrying gives the pipeline that sends p's stored rejects through its steps into its table: those of
// one run, or all if that is 0. It reports false if p keeps no rejects in the warehouse.
func (p *Pipeline) Retrying(number int64) (*Pipeline, bool) {
	options, ok := p.Table()
	if !ok || p.From.Gives != Records {
		return nil, false
	}
	again := *p
	again.Needs, again.Config, again.Into.table = nil, "", &warehouse.LoadOptions{}
	again.From = Source{Open: func(ctx context.Context, run *Run) (*Input, error) {
		db, err := run.Warehouse()
		if err != nil {
			return nil, err
		}
		retry, err := db.Retry(ctx, options, number)
		if err != nil {
			return nil, err
		}
		if len(retry.Sources) > 0 && p.NeedsWhole() {
			return nil, fmt.Errorf("a step needs all of the input, not just the rejects; use 'garner run %s'", p.Name)
		}
		if retry.Unparsed > 0 {
			run.Notef("%d of the rejects could not be read as records, and stay; mend them in their source", retry.Unparsed)
		}
		if *again.Into.table = retry.Options; len(retry.Sources) == 0 {
			again.Into.table.Table, run.Steps = options.Table, nil
		}
		return &Input{Sources: retry.Sources}, nil
	}}
	return &again, true
}
