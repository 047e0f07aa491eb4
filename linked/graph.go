package linked

import (
	"fmt"
	"iter"
)

// Graph is a catalogue in which links are pointers. It may have cycles.
type Graph struct {
	tables Tables
	// entities holds those of each table, in the order of tables.
	entities [][]Entity
}

// Entity is a row in a [Graph]. All links to one row give the same pointer.
type Entity struct {
	graph *Graph
	// row has no table if the entity is absent.
	row Row
}

// Reference gives the graph of the tables, which need different names.
func (ts Tables) Reference() (*Graph, error) {
	g := &Graph{tables: ts, entities: make([][]Entity, len(ts))}
	for i, t := range ts {
		if first := ts.Named(t.Name); first != t {
			return nil, fmt.Errorf("the tables %d and %d are both named %q, so one would hide the other", first.ID, t.ID, t.Name)
		}
		g.entities[i] = make([]Entity, t.Len())
		for j := range g.entities[i] {
			g.entities[i][j] = Entity{g, t.At(j)}
		}
	}
	return g, nil
}

// Graphs holds a separate graph for each key of [Translations].
type Graphs map[string]*Graph

// Reference gives the graph of each key.
func (ts Translations) Reference() (graphs Graphs, err error) {
	graphs = Graphs{}
	for _, t := range ts {
		if graphs[t.Key], err = t.Tables.Reference(); err != nil {
			return nil, err
		}
	}
	return graphs, nil
}

// Tables gives the tables that the graph was made of.
func (g *Graph) Tables() Tables { return g.tables }

// Entities gives the entities of a table, in ascending order of id.
func (g *Graph) Entities(table string) iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		t := g.tables.Named(table)
		if t == nil {
			return
		}
		entities := g.entities[g.tables.position(t.ID)]
		for i := range entities {
			if !yield(&entities[i]) {
				return
			}
		}
	}
}

// Entity gives the entity of a row, or nil.
func (g *Graph) Entity(table string, id int64) *Entity {
	if t := g.tables.Named(table); t != nil {
		if e := g.target(t.ID, id); !e.Absent() {
			return e
		}
	}
	return nil
}

// locate gives the positions of a table and of its row. The second is -1 if either is absent.
func (g *Graph) locate(tableID, rowID int64) (table, row int) {
	if table = g.tables.position(tableID); table < 0 {
		return -1, -1
	}
	return table, g.tables[table].rows.find(rowID)
}

func (g *Graph) target(tableID, rowID int64) *Entity {
	if table, row := g.locate(tableID, rowID); row >= 0 {
		return &g.entities[table][row]
	}
	return &Entity{g, Row{stored: &storedRow{id: rowID}}}
}

// ID gives the row's id.
func (e *Entity) ID() int64 { return e.row.ID() }

// Absent reports whether the entity only stands for the target of a link that is not in the graph. It has just an id.
func (e *Entity) Absent() bool { return e.row.table == nil }

// Get gives the cell of the named column, or nil.
func (e *Entity) Get(column string) Value {
	if e.Absent() {
		return nil
	}
	return e.row.Get(column)
}

// Links gives the targets of a link column, in order.
func (e *Entity) Links(column string) (targets []*Entity) {
	if c := e.column(column); c != nil {
		for id := range e.row.Links(c) {
			targets = append(targets, e.graph.target(c.ToTable, id))
		}
	}
	return targets
}

// GroupLinks gives the targets of a link that is a member of a group column, in order.
func (e *Entity) GroupLinks(group, member string) (targets []*Entity) {
	c := e.column(group)
	if c == nil {
		return nil
	}
	for i, cell := range e.row.Cell(c).Items() {
		if i >= len(c.Members) || c.Members[i].Name != member || c.Members[i].Kind != Link {
			continue
		}
		for _, link := range cell.Items() {
			if id, ok := link.linkID(); ok {
				targets = append(targets, e.graph.target(c.Members[i].ToTable, id))
			}
		}
	}
	return targets
}

func (e *Entity) column(name string) *Column {
	if e.Absent() {
		return nil
	}
	return e.row.table.Column(name)
}
