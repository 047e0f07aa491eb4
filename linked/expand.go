package linked

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
)

// Limits on writing a graph, whose JSON can grow exponentially with the depth.
const (
	MaxDepth        = 1000
	DefaultMaxBytes = 10_000_000_000
)

// ErrTooLarge is wrapped in the error of an [Expansion] that would pass its limit.
var ErrTooLarge = errors.New("the output would be too large")

// ExpandOptions says how a graph is written as JSON.
type ExpandOptions struct {
	// Depth is how many links from a top-level entity others are still written in full. Those one link
	// further have only their id and linkRowId.
	Depth int
	// MaxBytes is the most that may be written, in equal shares for several graphs. Zero means DefaultMaxBytes.
	MaxBytes int64
}

// Validate reports what is wrong with the options whatever the graph is.
func (o ExpandOptions) Validate() error {
	switch {
	case o.Depth < 0 || o.Depth > MaxDepth:
		return fmt.Errorf("the depth must lie between 0 and %d, not %d", MaxDepth, o.Depth)
	case o.MaxBytes < 0:
		return errors.New("the most bytes to write cannot be negative")
	}
	return nil
}

// Expansion writes graphs as JSON: entities by table name and row id, with links unfolded to a depth.
// It streams, and measures a graph before it writes any of it.
type Expansion struct {
	options ExpandOptions
	// single is nil where there is a graph for each key.
	single *Graph
	graphs Graphs
}

// Expand gives the graph's JSON form.
func (g *Graph) Expand(options ExpandOptions) *Expansion {
	return &Expansion{options: options, single: g, graphs: Graphs{"": g}}
}

// Expand gives the JSON form of the graphs: an object that has each under its key.
func (gs Graphs) Expand(options ExpandOptions) *Expansion {
	return &Expansion{options: options, graphs: gs}
}

// Len counts the top-level entities.
func (e *Expansion) Len() (rows int) {
	for _, g := range e.graphs {
		rows += g.tables.Len()
	}
	return rows
}

// Files lists the attachments of all entities, once for each URL.
func (e *Expansion) Files() []File {
	var all Translations
	for _, key := range slices.Sorted(maps.Keys(e.graphs)) {
		all = append(all, Translation{key, e.graphs[key].tables})
	}
	return all.Files()
}

// WriteTo implements io.WriterTo.
func (e *Expansion) WriteTo(w io.Writer) (int64, error) {
	if err := e.options.Validate(); err != nil {
		return 0, err
	}
	o := output{to: w}
	if e.single != nil {
		e.write(&o, e.single)
		return o.close()
	}
	o.json = append(o.json, '{')
	for _, key := range slices.Sorted(maps.Keys(e.graphs)) {
		if o.json = appendName(o.json, quote(key)); o.err == nil {
			e.write(&o, e.graphs[key])
		}
	}
	o.json = append(o.json, '}')
	return o.close()
}

func (e *Expansion) write(o *output, g *Graph) {
	s := newStencils(g)
	limit := cmp.Or(e.options.MaxBytes, DefaultMaxBytes)
	if depth, size := s.measure(e.options.Depth, float64(limit)/float64(len(e.graphs))); depth >= 0 {
		o.err = fmt.Errorf("%w: at a depth of %d it has about %.0f bytes, and the limit is %d; give a smaller depth, exclude link columns, or raise the limit (max_size)",
			ErrTooLarge, depth, size*float64(len(e.graphs)), limit)
		return
	}
	o.json = append(o.json, '{')
	for i, t := range g.tables {
		o.json = append(appendName(o.json, quote(t.Name)), '{')
		for row := 0; row < t.Len() && o.err == nil; row++ {
			o.json = append(appendQuoted(separate(o.json), t.At(row).ID()), ':')
			s.write(o, s.first[i]+row, e.options.Depth)
		}
		o.json = append(o.json, '}')
	}
	o.json = append(o.json, '}')
}
