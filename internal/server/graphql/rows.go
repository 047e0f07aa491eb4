package graphql

import (
	"fmt"

	"github.com/garner/garner/record"
)

// level is all rows of one field, whichever rows they are linked from. Each is made into JSON as it is read,
// with a gap for each link. When the levels below have been read too, the rows are copied into the answer with their gaps filled.
type level struct {
	*field
	// spans holds where each row lies in the buffer of text.
	spans []span
	// gaps holds those of all rows, and below a level for each of a row's gaps.
	gaps  []gap
	below []level
	err   error

	// For a link: from holds the values that it is followed from, places their positions there, and groups the rows of each.
	from   []record.Value
	places map[string]int
	groups [][]int
}

type span struct{ start, end int }

// gap is where a group of the level below belongs. The group is -1 for a link from null.
type gap struct{ at, group int }

// writeQuery reads and writes the rows of a field that is no link.
func (e *execution) writeQuery(f *field) error {
	e.text = e.text[:0]
	top := newLevel(f)
	top.spans = e.spans[:0]
	err := e.view.Rows(e.ctx, e.calls[f.call].query, func(row []record.Value) error { return e.add(&top, row) })
	if e.spans = top.spans; err != nil {
		return err
	}
	e.readBelow(&top)
	return e.writeRows(&top, len(top.spans), func(i int) int { return i })
}

func newLevel(f *field) level {
	l := level{field: f, below: make([]level, len(f.links))}
	for i, link := range f.links {
		l.below[i] = newLevel(link)
		l.below[i].places = map[string]int{}
	}
	return l
}

func (e *execution) add(l *level, row []record.Value) error {
	if e.rowsRead++; e.rowsRead > maxRows {
		return e.stop(errTooManyRows)
	}
	start, links := len(e.text), 0
	text := append(e.text, '{')
	for _, f := range l.fields {
		text = appendLabel(text, f)
		switch f.role {
		case readsColumn:
			if row[f.at].IsNull() && f.Definition.Type.NonNull {
				return fmt.Errorf("the column %s of %s is null", f.column.Name, l.rows.table.Name)
			}
			text = record.AppendJSON(text, row[f.at])
		case followsLink:
			l.gaps = append(l.gaps, gap{len(text), l.below[links].groupFor(row[f.at])})
			links++
		default:
			text = append(text, f.constant...)
		}
		if text = append(text, ','); len(text) > maxAnswerBytes {
			return e.stop(errTooLarge)
		}
	}
	e.text = closeWith(text, '}')
	l.spans = append(l.spans, span{start, len(e.text)})
	return nil
}

func (l *level) groupFor(from record.Value) int {
	if from.IsNull() {
		return -1
	}
	group, found := l.places[string(from.Data)]
	if !found {
		group = len(l.from)
		l.places[string(from.Data)], l.from = group, append(l.from, from.Clone())
	}
	return group
}

// readBelow follows each link of a level by one query, and so on down.
func (e *execution) readBelow(above *level) {
	for i := range above.below {
		l := &above.below[i]
		if l.err = e.stopped; l.err != nil || len(l.from) == 0 {
			continue
		}
		l.groups = make([][]int, len(l.from))
		l.err = e.view.Linked(e.ctx, l.link, l.from, e.calls[l.call].query, func(group int, row []record.Value) error {
			l.groups[group] = append(l.groups[group], len(l.spans))
			return e.add(l, row)
		})
		if l.err == nil {
			e.readBelow(l)
		}
	}
}

// writeRows writes so many rows of a level: as a list, or else the first or null.
func (e *execution) writeRows(l *level, count int, row func(i int) int) error {
	switch {
	case l.Definition.Type.Elem != nil:
		return e.writeList(count, func(i int) error { return e.writeRow(l, row(i)) })
	case count > 0:
		return e.writeRow(l, row(0))
	}
	e.out = append(e.out, "null"...)
	return nil
}

func (e *execution) writeRow(l *level, row int) error {
	// A row that was read once may be written under each of many others.
	if e.rowsWritten++; e.rowsWritten > maxRows {
		return e.stop(errTooManyRows)
	}
	if len(e.out) > maxAnswerBytes {
		return e.stop(errTooLarge)
	}
	rest := l.spans[row]
	for i := range l.below {
		g, below := l.gaps[row*len(l.below)+i], &l.below[i]
		e.out, rest.start = append(e.out, e.text[rest.start:g.at]...), g.at
		if err := e.complete(below.field, func(*field) error { return e.writeGroup(below, g.group) }); err != nil {
			return err
		}
	}
	e.out = append(e.out, e.text[rest.start:rest.end]...)
	return nil
}

func (e *execution) writeGroup(l *level, group int) error {
	var rows []int
	if group >= 0 {
		if l.err != nil {
			return l.err
		}
		rows = l.groups[group]
	}
	return e.writeRows(l, len(rows), func(i int) int { return rows[i] })
}
