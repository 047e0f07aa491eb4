package bus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/garner/garner/internal/jsontree"
	"github.com/garner/garner/message"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
)

// loadSources takes each record for a message, all in one transaction. A source that has not changed since the last run is skipped.
func (e *engine) loadSources(ctx context.Context, in *pipeline.Input) (*tally, error) {
	loaded, err := e.db.Positions(ctx, e.run.Name, e.run.Config)
	if err != nil {
		return nil, err
	}
	var sources []record.Source
	positions := map[string]string{}
	for _, source := range in.Sources {
		if source.Version != nil {
			if positions[source.Name], err = source.Version(ctx); err != nil {
				return nil, record.InSource(source.Name, err)
			}
			if was, found := loaded[source.Name]; found && was == positions[source.Name] && !e.run.Restart {
				e.run.Notef("skipped %s, loaded before and unchanged", source.Name)
				continue
			}
		}
		sources = append(sources, source)
	}
	before, err := e.db.Positions(ctx, e.run.Name, extentsConfig)
	if err != nil {
		return nil, err
	}
	var counts *tally
	err = record.Reread(func() (err error) {
		counts, err = e.transact(ctx, func(p *pass) error {
			if err := p.takeSources(ctx, sources, before); err != nil {
				return err
			}
			if in.Cursor != nil {
				positions[""] = in.Cursor()
			}
			if err := p.takeWaiting(ctx); err != nil {
				return err
			}
			return p.box.SavePositions(ctx, e.run.Config, positions)
		})
		return err
	})
	return counts, err
}

func (p *pass) limitRejects(fault *record.Error) (dead bool, err error) {
	if p.rejected <= int64(p.MaxRejects) {
		return false, nil
	}
	if p.doomed {
		return false, errDoomed // an earlier message may be the first that is bad
	}
	fault.Hint = tooMany("max_rejects:", p.MaxRejects)
	return false, fault
}

// extentsConfig files the extents of files apart from their versions, as they hold whatever the mapping is.
const extentsConfig = "extents"

// extent sums up the first messages of a file.
type extent struct {
	count int
	hash  uint64
}

// growth tells whether a file starts with all that it had at its last load. It has then only grown, and
// those messages are repeats even if they have neither id nor time. That is assumed until it proves wrong.
type growth struct {
	before, now extent
	// assumed is set while a message has been passed over on that assumption alone.
	assumed bool
}

func (g *growth) add(d *delivery) {
	d.again = d.undated && g.now.count < g.before.count
	g.now, g.assumed = extent{g.now.count + 1, xxh3.HashSeed(d.Body, g.now.hash+xxh3.HashString(d.RoutingKey))}, g.assumed || d.again
	g.assumed = g.assumed && g.now != g.before
}

// takeSources is given the extents of files by name, and drops one that proves wrong.
func (p *pass) takeSources(ctx context.Context, sources []record.Source, before map[string]string) error {
	extents := map[string]string{}
	for _, source := range sources {
		var g growth
		_, _ = fmt.Sscan(before[source.Name], &g.before.count, &g.before.hash) // a new file has none
		if err := p.takeSource(ctx, source, &g); err != nil {
			return err
		}
		if g.assumed {
			delete(before, source.Name)
			return errDoomed
		}
		if source.Version != nil {
			extents[source.Name] = fmt.Sprint(g.now.count, g.now.hash)
		}
	}
	return p.box.SavePositions(ctx, extentsConfig, extents)
}

func (p *pass) takeSource(ctx context.Context, source record.Source, g *growth) error {
	p.source = source.Name
	// Only the first step sees records that are still what their raw text says.
	untouched := len(p.run.Steps) == 1
	var tree jsontree.Tree
	for b, err := range source.Batches(ctx) {
		if err != nil {
			return err
		}
		var batch []delivery
		for i, line := range b.Lines {
			d := delivery{source: source.Name, line: line}
			if i < len(b.Raw) && untouched && b.Schema.Documents && tree.Parse(b.Raw[i]) == nil {
				d.Body = b.Raw[i]
			} else {
				d.Body = documentOf(b, i)
			}
			d.fault = p.unwrap(&tree, &d.Message)
			batch = append(batch, d)
		}
		for _, r := range b.Rejects {
			d := delivery{source: source.Name, line: r.Err.Line, fault: errors.New(r.Err.Reason)}
			d.Body = r.Raw
			batch = append(batch, d)
		}
		slices.SortStableFunc(batch, func(a, b delivery) int { return int(a.line - b.line) })
		for i := range batch {
			p.stamp(&batch[i])
			g.add(&batch[i])
		}
		if err := p.take(ctx, batch, time.Now().UnixMicro(), p.limitRejects); err != nil {
			return err
		}
	}
	return nil
}

// takeWaiting tries the messages that wait, for as long as that lets one through.
func (p *pass) takeWaiting(ctx context.Context) error {
	for before := int64(-1); p.applied > before; {
		held, err := p.box.Waiting(ctx)
		if err != nil || len(held) == 0 {
			return err
		}
		before = p.applied
		if err := p.take(ctx, deliveriesOf(held), time.Now().UnixMicro(), p.limitRejects); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) unwrap(tree *jsontree.Tree, m *message.Message) error {
	if p.Unwrap == (Unwrap{}) {
		return nil
	}
	if err := tree.Parse(m.Body); err != nil {
		return err
	}
	text := func(field string) string {
		if n := tree.Member(jsontree.Root, field); field != "" && tree.Kind(n) != 'n' {
			return string(tree.Text(n))
		}
		return ""
	}
	m.ID, m.RoutingKey = text(p.Unwrap.ID), text(p.Unwrap.RoutingKey)
	switch body := tree.Member(jsontree.Root, p.Unwrap.Body); {
	case p.Unwrap.Body == "":
	case tree.Nested(body):
		m.Body = tree.Raw(body)
	case tree.Kind(body) == '"':
		m.Body = slices.Clone(tree.Text(body))
	default:
		return errors.New("the record has no message in its field " + p.Unwrap.Body)
	}
	return nil
}

// documentOf nests the fields of a row again.
func documentOf(b *record.Batch, i int) []byte {
	root := map[string]any{}
	for at, v := range b.Row(i) {
		if v.Kind == record.Absent {
			continue
		}
		field, object := b.Schema.Fields[at], root
		name := field.Name
		for depth, key := range field.Path {
			if name = key; depth < len(field.Path)-1 {
				if _, nested := object[key].(map[string]any); !nested {
					object[key] = map[string]any{}
				}
				object = object[key].(map[string]any)
			}
		}
		if _, taken := object[name]; taken && v.IsNull() {
			continue
		}
		if spelled := record.AppendJSON(nil, v); json.Valid(spelled) {
			object[name] = json.RawMessage(spelled)
		} else {
			object[name] = v.String()
		}
	}
	document, _ := json.Marshal(root) // it holds only valid JSON
	return document
}
