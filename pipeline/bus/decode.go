package bus

import (
	"context"
	"fmt"
	"slices"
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
	number int
	// stored says that some of its rows have gone to the database.
	stored bool

	// The rest is about one of the messages that the body holds, and item is its place there.
	item    int
	top     resource.Object
	found   []resource.Found
	action  string
	time    time.Time
	undated bool
	// context holds its time, and then the values of the envelope.
	context []record.Value
	room    record.Batch
}

// timeOf gives the time that a message of the finder's body states.
func (e *engine) timeOf(top resource.Object, room *record.Batch) (at time.Time, stated bool, err error) {
	var v record.Value
	if room.Reset(nil); e.timePath != nil {
		v = e.finder.Value(top, e.timePath...)
	}
	if stated = len(v.Data) > 0; stated {
		at, err = parseTime(v, room)
	}
	if e.ownTime {
		return at, true, nil // the load judges it
	} else if err != nil {
		err = fmt.Errorf("%s: %w", e.Time, err)
	}
	return at, stated, err
}

func lastWord(routingKey string) string { return routingKey[strings.LastIndexByte(routingKey, '.')+1:] }

// applyBody buffers the rows of each message that the body in hand holds, and counts it once.
func (p *pass) applyBody(ctx context.Context) error {
	m := &p.current
	tops, err := p.finder.Read(m.Body)
	ignored, empty, undated := len(tops) > 0, p.row == nil && len(p.Hooks) == 0, false
	for m.item = 0; m.item < len(tops) && err == nil; m.item++ {
		if m.top = tops[m.item]; m.RoutingKey == "" {
			m.action = p.finder.Value(m.top, "action").String()
		}
		if matches(p.Ignore, m.RoutingKey, m.action) {
			continue
		}
		if err = p.decode(); err == nil {
			err = p.makeRows(ctx)
		}
		ignored, empty, undated = false, empty && len(m.found) == 0, undated || (m.undated && p.Time != "")
	}
	if err != nil {
		return err
	}
	if m.Ignored = ignored; ignored {
		p.ignored++
		return nil
	}
	if p.applied++; empty {
		p.empty++
	} else if undated {
		p.undated++
	}
	return nil
}

func (p *pass) decode() (err error) {
	m := &p.current
	var stated bool
	if m.time, stated, err = p.timeOf(m.top, &m.room); err != nil {
		return err
	}
	if m.undated = !stated; m.undated {
		m.time = time.UnixMicro(m.Received).UTC()
	}
	m.context = append(m.context[:0], m.room.Take(record.Instant, record.AppendTime(m.room.Buffer, record.Instant, m.time)))
	for _, field := range p.envelope {
		m.context = append(m.context, p.finder.Value(m.top, field.path...))
	}
	if p.row == nil {
		m.found, err = p.finder.Find(m.top)
		p.chainTwins()
	}
	return err
}

// from notes a value that the row in the making comes from. id is that of a resource whose own row it is.
func (p *pass) from(o resource.Object, id []byte) {
	origin := warehouse.Origin{Message: p.current.Mark, Offset: p.finder.Offset(o)}
	if id != nil {
		origin.ID = warehouse.HashID(id)
	}
	p.sources = append(p.sources, origin)
}

// makeRows buffers the rows of the message in hand, and then does what reads the database.
func (p *pass) makeRows(ctx context.Context) error {
	m := &p.current
	if p.row != nil {
		return p.emit(ctx, p.row, false, false, func(rows *resource.Rows) {
			rows.Add(p.finder, m.top, nil)
			p.from(m.top, nil)
		})
	}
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
	deletes := p.types[outermost.Type].deletes(m)
	switch {
	case deletes && f != outermost:
		return nil
	case k.Link != nil && f != outermost:
		return p.emit(ctx, k.Link, lookups, false, func(rows *resource.Rows) {
			rows.Put(p.ID, f.ID)
			p.from(f.Object, nil)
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
				p.from(item, nil)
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
		if k := p.types[f.Type]; f.Command || !k.merges || (f.Parent >= 0 && (k.Link != nil || k.deletes(&p.current))) {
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
		if k.Lookup == nil {
			p.from(f.Object, f.ID.Data)
		} else {
			p.from(f.Object, nil)
		}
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
	switch p.sources = p.sources[:0]; {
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
	if !p.ownTime {
		rows.Set(timeColumn, p.current.context[0])
	}
	for i, field := range p.envelope {
		rows.Set(field.column, p.current.context[i+1])
	}
}
