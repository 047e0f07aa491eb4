package bus

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/garner/garner/mapping/resource"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// decoded is the message in hand.
type decoded struct {
	*warehouse.Stored
	// number is its place in the pass.
	number  int
	found   []resource.Found
	action  string
	time    time.Time
	undated bool
	// context holds its time, and then the values of the envelope.
	context []record.Value
	room    record.Batch
	// stored says that some of its rows have gone to the database.
	stored bool
}

// decode reads a message with the engine's finder.
func (e *engine) decode(m *decoded, s *warehouse.Stored) (err error) {
	m.room.Reset(nil)
	m.Stored, m.action = s, s.RoutingKey[strings.LastIndexByte(s.RoutingKey, '.')+1:]
	if m.found, err = e.finder.Find(s.Body); err != nil {
		return err
	}
	if first := e.finder.Value(resource.Message); first.Kind != record.JSON {
		return errors.New("a message must be a JSON object or array")
	}
	if s.RoutingKey == "" {
		m.action = e.finder.Value(resource.Message, "action").String()
	}
	var stated record.Value
	if e.timePath != nil {
		stated = e.finder.Value(resource.Message, e.timePath...)
	}
	if m.undated = stated.IsNull(); m.undated {
		m.time = time.UnixMicro(s.Received).UTC()
	} else if m.time, err = parseTime(stated, &m.room); err != nil {
		return fmt.Errorf("%s: %w", e.Time, err)
	}
	m.context = append(m.context[:0], m.room.Take(record.Instant, record.AppendTime(m.room.Buffer, record.Instant, m.time)))
	for _, field := range e.envelope {
		m.context = append(m.context, e.finder.Value(resource.Message, field.path...))
	}
	return nil
}

// parseTime takes a number for the seconds, milliseconds, microseconds or nanoseconds since 1970, whichever is before the year 5000.
func parseTime(v record.Value, room *record.Batch) (time.Time, error) {
	if v.Kind == record.Number {
		if n, err := strconv.ParseInt(v.String(), 10, 64); err == nil && n >= 0 {
			switch {
			case n < 1e11:
				n *= 1e6
			case n < 1e14:
				n *= 1e3
			case n >= 1e17:
				n /= 1e3
			}
			return time.UnixMicro(n).UTC(), nil
		} else if seconds, err := strconv.ParseFloat(v.String(), 64); err == nil && seconds >= 0 && seconds < 1e11 {
			return time.UnixMicro(int64(seconds*1e6 + 0.5)).UTC(), nil
		}
	} else if instant, ok := (&record.Reading{Type: record.Instant, Asked: true}).Convert(v, room); ok && !instant.IsNull() {
		return instant.Time(), nil
	} else if t, err := time.Parse(time.RFC3339Nano, v.String()); err == nil {
		return t.UTC().Truncate(time.Microsecond), nil
	}
	return time.Time{}, fmt.Errorf("%q is not a time", record.Shorten(v.String()))
}

// makeRows buffers the rows of the message in hand, and then does what reads the database.
func (p *pass) makeRows(ctx context.Context) error {
	m := &p.current
	for _, lookups := range []bool{false, true} {
		for i := range m.found {
			if err := p.rowsOf(ctx, i, lookups); err != nil {
				return err
			}
		}
	}
	for _, f := range m.found {
		if f.Command {
			if err := p.call(ctx, f.Type, p.finder.Value(f.Object).Data); err != nil {
				return err
			}
		}
	}
	for _, name := range p.Hooks {
		if err := p.call(ctx, name, nil); err != nil {
			return err
		}
	}
	return nil
}

// rowsOf does either the lookups of a resource, or all else.
func (p *pass) rowsOf(ctx context.Context, at int, lookups bool) error {
	m := &p.current
	f, k := &m.found[at], p.types[m.found[at].Type]
	if f.Command || matches(k.Ignore, m.RoutingKey, m.action) {
		return nil
	}
	outermost := f
	for outermost.Parent >= 0 {
		outermost = &m.found[outermost.Parent]
	}
	deletes := matches(p.types[outermost.Type].Delete, m.RoutingKey, m.action)
	switch {
	case deletes && f != outermost:
		return nil
	case k.Link != nil && f != outermost:
		return p.emit(ctx, k.Link, lookups, false, func(rows *resource.Rows) {
			rows.Put(p.ID, f.ID)
			setPlace(rows, &m.found[f.Parent], f.Position)
		})
	case isSet(k.Store) && !p.repeats(at):
		if err := p.emit(ctx, &k.Target, lookups, deletes, func(rows *resource.Rows) { p.addFields(rows, at) }); err != nil {
			return err
		}
	}
	var err error
	for i := 0; i < len(k.Children) && !deletes; i++ {
		child := &k.Children[i]
		p.finder.Items(f.Object, child.From, func(item resource.Object, position record.Value) {
			if err != nil {
				return
			}
			err = p.emit(ctx, &child.Target, lookups, false, func(rows *resource.Rows) {
				rows.Add(p.finder, item, nil)
				rows.Set(parentIDColumn, f.ID)
				rows.Set(positionColumn, position)
				for _, name := range child.Inherit {
					rows.Set("message_parent_"+name, p.finder.Value(f.Object, name))
				}
			})
		})
	}
	return err
}

// chainTwins links each resource to the next mention of it in the message, where both make one row.
func (p *pass) chainTwins() {
	found := p.current.found
	p.twins = append(p.twins[:0], make([]twin, len(found))...)
	if len(found) < 2 {
		return
	}
	last := make(map[[2]string]int, len(found))
	for i, f := range found {
		if k := p.types[f.Type]; f.Command || !k.merges || (f.Parent >= 0 && (k.Link != nil || matches(k.Delete, p.current.RoutingKey, p.current.action))) {
			continue
		}
		id := [2]string{f.Type, string(f.ID.Data)}
		if before, met := last[id]; met {
			p.twins[before].next, p.twins[i].repeats = i, true
		}
		last[id] = i
	}
}

type twin struct {
	next    int // 0 if there is none
	repeats bool
}

func (p *pass) repeats(at int) bool { return p.twins[at].repeats }

// addFields adds those of a resource, and over them those of its later mentions.
func (p *pass) addFields(rows *resource.Rows, at int) {
	found := p.current.found
	for k := p.types[found[at].Type]; ; {
		f := &found[at]
		rows.Add(p.finder, f.Object, k.childKeys)
		if f.Parent >= 0 && (k.Parents == nil || slices.Contains(k.Parents, found[f.Parent].Type)) {
			setPlace(rows, &found[f.Parent], f.Position)
		} else if f.Parent < 0 && f.Position != nil {
			rows.Set(positionColumn, record.Value{Kind: record.Text, Data: f.Position})
		}
		if at = p.twins[at].next; at == 0 {
			return
		}
	}
}

func setPlace(rows *resource.Rows, parent *resource.Found, position []byte) {
	rows.Set(parentTypeColumn, record.TextValue(parent.Type))
	rows.Set(parentIDColumn, parent.ID)
	if position == nil {
		rows.Set(positionColumn, record.Value{})
	} else {
		rows.Set(positionColumn, record.Value{Kind: record.Text, Data: position})
	}
}

// emit makes one row for a target, if it is that target's turn.
func (p *pass) emit(ctx context.Context, target *Target, lookups, deletes bool, fill func(*resource.Rows)) error {
	switch {
	case lookups != (target.Lookup != nil), lookups && deletes:
		return nil
	case lookups:
		fill(&p.scratch)
		p.setContext(&p.scratch)
		p.scratch.End()
		return p.lookUp(ctx, target)
	}
	b := p.buffer(target.Table)
	fill(&b.rows)
	if len(target.Steps) == 0 {
		target = nil
	}
	p.endRow(b, target, deletes)
	return nil
}

func (p *pass) setContext(rows *resource.Rows) {
	rows.Set(timeColumn, p.current.context[0])
	for i, field := range p.envelope {
		rows.Set(field.column, p.current.context[i+1])
	}
}
