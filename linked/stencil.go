package linked

import (
	"iter"
	"slices"
	"strconv"
)

// stencil is an entity's JSON, with holes where it links to others. Making it once saves working out
// the cells each time that the entity is linked to, and tells the size of the output.
type stencil struct {
	// json is the entity as a link's target: {"linkRowId":3,"id":"3",...}. At the top level it goes on
	// from topLevel, and as the last of a chain of links it ends at short.
	json            []byte
	topLevel, short int
	holes           []hole
}

type hole struct{ at, target int }

type stencils struct {
	graph *Graph
	all   []stencil
	// first holds the position in all of each table's first row.
	first []int

	draft    stencil
	jsonRoom arena[byte]
	holeRoom arena[hole]
	stack    []frame
}

// field is a member of an entity's JSON.
type field struct {
	name   Value
	column *Column
}

func newStencils(g *Graph) *stencils {
	s := &stencils{graph: g, all: make([]stencil, 0, g.tables.Len()), first: make([]int, len(g.tables))}
	for i := 1; i < len(g.tables); i++ {
		s.first[i] = s.first[i-1] + g.tables[i-1].Len()
	}
	for _, t := range g.tables {
		fields := fieldsOf(t)
		for row := range t.Rows() {
			s.add(row, fields)
		}
	}
	return s
}

// fieldsOf gives the id and then the columns. As in a JavaScript object, a later one replaces an earlier one of its name.
func fieldsOf(t *Table) []field {
	fields, positions := []field{{name: quote("id")}}, map[string]int{"id": 0}
	for _, c := range t.Columns {
		if at, taken := positions[c.Name]; taken {
			fields[at].column = c
		} else {
			positions[c.Name], fields = len(fields), append(fields, field{quote(c.Name), c})
		}
	}
	return fields
}

func (s *stencils) add(row Row, fields []field) {
	d := &s.draft
	d.json, d.holes = strconv.AppendInt(append(d.json[:0], `{"linkRowId":`...), row.ID(), 10), d.holes[:0]
	d.topLevel = len(d.json)
	d.short = d.topLevel
	for i, f := range fields {
		switch {
		case f.column == nil:
			d.json = appendQuoted(appendName(d.json, f.name), row.ID())
		case f.column.Kind == Link && row.stored.cell(f.column.slot).IsList():
			d.json = append(appendName(d.json, f.name), '[')
			s.addLinks(f.column, row.Links(f.column))
		case f.column.Kind == Group && row.stored.cell(f.column.slot).IsList():
			d.json = appendName(d.json, f.name)
			s.addGroup(f.column, row.Cell(f.column))
		default:
			d.json = appendMember(d.json, f.name, row.Cell(f.column))
		}
		if i == 0 && len(d.holes) == 0 {
			d.short = len(d.json)
		}
	}
	d.topLevel = min(d.topLevel+len(","), len(d.json))
	d.json = append(d.json, '}')
	s.all = append(s.all, stencil{s.jsonRoom.keep(d.json...), d.topLevel, d.short, s.holeRoom.keep(d.holes...)})
}

// addLinks fills and closes an open list.
func (s *stencils) addLinks(c *Column, ids iter.Seq[int64]) {
	d, comma := &s.draft, ""
	for id := range ids {
		d.json, comma = append(d.json, comma...), ","
		if table, row := s.graph.locate(c.ToTable, id); row >= 0 {
			d.holes = append(d.holes, hole{len(d.json), s.first[table] + row})
		} else {
			d.json = append(strconv.AppendInt(append(d.json, `{"linkRowId":`...), id, 10), '}')
		}
	}
	d.json = append(d.json, ']')
}

func (s *stencils) addGroup(c *Column, cell Value) {
	d := &s.draft
	d.json = append(d.json, '[')
	for i, item := range cell.Items() {
		d.json = separate(d.json)
		if i < len(c.Members) && c.Members[i].Kind == Link {
			if ids, ok := linkIDs(item); ok {
				d.json = append(d.json, '[')
				s.addLinks(c.Members[i], slices.Values(ids))
				continue
			}
		}
		d.json = append(d.json, item...)
	}
	d.json = append(d.json, ']')
}

func linkIDs(cell Value) (ids []int64, ok bool) {
	for _, link := range cell.Items() {
		id, ok := link.linkID()
		if !ok {
			return nil, false
		}
		ids = append(ids, id)
	}
	return ids, cell.IsList()
}

// measure gives the first depth, up to the wanted one, at which the output passes the limit, or -1.
func (s *stencils) measure(wanted int, limit float64) (depth int, size float64) {
	sizes, deeper := make([]float64, len(s.all)), make([]float64, len(s.all))
	for i, st := range s.all {
		sizes[i] = float64(st.short + 1)
	}
	for depth := 0; depth <= wanted; depth++ {
		size = 0
		for i, st := range s.all {
			deeper[i] = float64(len(st.json))
			for _, h := range st.holes {
				deeper[i] += sizes[h.target]
			}
			size += deeper[i]
		}
		if size > limit {
			return depth, size
		}
		if slices.Equal(sizes, deeper) {
			break
		}
		sizes, deeper = deeper, sizes
	}
	return -1, size
}

// frame is an entity that is being written, and how far.
type frame struct {
	*stencil
	at, hole int
}

func (s *stencils) write(o *output, entity, depth int) {
	o.json = append(o.json, '{')
	stack := append(s.stack[:0], frame{stencil: &s.all[entity], at: s.all[entity].topLevel})
	for len(stack) > 0 && o.spill() {
		f := &stack[len(stack)-1]
		if f.hole == len(f.holes) {
			o.json, stack = append(o.json, f.json[f.at:]...), stack[:len(stack)-1]
			continue
		}
		h := f.holes[f.hole]
		o.json, f.at, f.hole = append(o.json, f.json[f.at:h.at]...), h.at, f.hole+1
		if target := &s.all[h.target]; len(stack) <= depth {
			stack = append(stack, frame{stencil: target})
		} else {
			o.json = append(append(o.json, target.json[:target.short]...), '}')
		}
	}
	s.stack = stack
}
