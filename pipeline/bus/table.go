package bus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/garner/garner/message"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// keyColumn identifies a row of a table that has no key of its own.
const keyColumn = "message_key"

// Feeder is the [pipeline.Source.Feeder] of a queue: each message is a row of the pipeline's table.
var Feeder = &pipeline.Feeder{Check: checkFeed, Write: feed}

func checkFeed(p *pipeline.Pipeline) error {
	options, _ := p.Table()
	switch {
	case options.Snapshot:
		return errors.New("a queue gives only what is new, so it cannot be a snapshot")
	case !options.At.IsZero():
		return errors.New("messages take their time from their arrival, or from time_column; leave out at")
	case options.Duplicates != "":
		return errors.New("messages with one key are versions in turn; leave out duplicates")
	}
	return checkSteps(p.Steps)
}

func feed(ctx context.Context, run *pipeline.Run, in *pipeline.Input) (*pipeline.Result, error) {
	db, err := run.Warehouse()
	if err != nil {
		return nil, err
	}
	options, _ := run.Table()
	switch stored, err := db.Table(ctx, options.Table); {
	case errors.Is(err, warehouse.ErrNoTable) || errors.Is(err, warehouse.ErrNoDatabase):
	case err != nil:
		return nil, err
	case run.Rebuild == nil && len(stored.Key)+len(options.Key) == 0:
		return nil, fmt.Errorf("the table %s has rows with no key, which messages cannot join; give a key, or another table", stored.Name)
	default:
		if len(options.Key) == 0 {
			options.Key = stored.Key
		}
		if stored.TimeColumn != timeColumn {
			options.TimeColumn = cmp.Or(options.TimeColumn, stored.TimeColumn)
		}
	}
	queue, _ := in.Data.(message.Queue)
	return write(ctx, run, &stream{planRows(options, run.Steps), queue}, in, "")
}

// planRows gives the plan by which each message is one row.
func planRows(options warehouse.LoadOptions, steps []pipeline.Step) *plan {
	p := &plan{row: &Target{Table: options.Table, Steps: steps}, tables: map[string]*warehouse.LoadOptions{options.Table: &options}}
	p.reads = slices.ContainsFunc(steps, func(s pipeline.Step) bool { return s.Consults })
	if p.ownTime = options.TimeColumn != ""; p.ownTime {
		p.timePath = []string{options.TimeColumn}
	} else {
		options.TimeColumn, p.reserved = timeColumn, []string{timeColumn}
	}
	if p.keyless = len(options.Key) == 0 || slices.Equal(options.Key, []string{keyColumn}); p.keyless {
		types := map[string]record.Kind{keyColumn: record.Text}
		maps.Copy(types, options.Types)
		options.Key, options.Append, options.Types, p.reserved = []string{keyColumn}, false, types, append(p.reserved, keyColumn)
	}
	options.Missing, options.MaxRejects = cmp.Or(options.Missing, "keep"), math.MaxInt
	options.Events = &warehouse.Events{Resource: &warehouse.Resource{Keys: []string{""}}}
	return p
}

// rowKey gives keyColumn for the message in hand. Without an id, keys ascend with the time of arrival.
func (m *decoded) rowKey() string {
	key := m.ID
	if key == "" {
		key = fmt.Sprintf("%d-%04x", m.Received, uint16(m.Mark.Low))
	}
	if m.item > 0 {
		key += "/" + strconv.Itoa(m.item+1)
	}
	return key
}
