package mapping

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/garner/garner/record"
)

func (s Distinct) compile(c *compiler) {
	c.oneOf(s.lineOf("keep"), "keep", s.Keep, "first", "last")
	for _, name := range s.By {
		c.need(s.lineOf("by"), name)
	}
	if s.Count != "" {
		c.give(s.lineOf("count"), s.Count)
	}
	step := c.step
	c.addStage(func(_ context.Context, r *run, sources []record.Source) ([]record.Source, error) {
		g := &groups{Distinct: s, step: step, run: r, sources: slices.Clone(sources)}
		versioned := !slices.ContainsFunc(sources, func(s record.Source) bool { return s.Version == nil })
		for i := range sources {
			counted := r.newTally()
			sources[i].Open = func(ctx context.Context) (record.Reader, error) { return g.open(ctx, i, counted) }
			if sources[i].Version = nil; versioned {
				sources[i].Version = g.version
			}
		}
		return sources, nil
	})
}

// groups reads all sources once to choose the rows that stay, so that it holds keys and never rows.
type groups struct {
	Distinct
	step    int
	run     *run
	sources []record.Source

	mutex sync.Mutex
	// sizes holds for each row of each source the size of its group, or 0 if the row does not stay.
	sizes    [][]uint32
	versions string
}

// version is the same for all sources, as a change to one may change which rows of the others stay.
func (g *groups) version(ctx context.Context) (string, error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.versions == "" {
		hash := xxh3.New()
		for _, source := range g.sources {
			version, err := source.Version(ctx)
			if err != nil {
				return "", record.InSource(source.Name, err)
			}
			fmt.Fprintf(hash, "%q %q", source.Name, version)
		}
		g.versions = fmt.Sprintf("%x", hash.Sum128().Bytes())
	}
	return g.versions, nil
}

// through gives a source's rows after one more row-wise step, on one goroutine.
func (g *groups) through(source int, counted *tally, bind func(*binder)) record.Source {
	s := &segment{serial: true, binds: []func(*binder){func(b *binder) { b.step = g.step }, bind}}
	return record.Source{Open: (&mapped{segment: s, run: g.run, in: g.sources[source], tally: counted}).open}
}

var errOtherRows = errors.New("the input gave other rows when it was read again")

func (g *groups) open(ctx context.Context, source int, counted *tally) (record.Reader, error) {
	if err := g.choose(ctx); err != nil {
		return nil, err
	}
	sizes := g.sizes[source]
	return g.through(source, counted, func(b *binder) {
		slot := b.newSlot("count", record.Value{})
		b.ops = append(b.ops, op{judges: true, writes: []int{slot}, run: func(f *frame) {
			if len(sizes) == 0 {
				f.reject("", errOtherRows)
				return
			}
			if sizes[0] == 0 {
				f.outcome = filtered
			} else if g.Count != "" {
				f.cells[slot] = f.out.Take(record.Int, strconv.AppendUint(f.out.Buffer, uint64(sizes[0]), 10))
			}
			sizes = sizes[1:]
		}})
		if g.Count != "" {
			b.put(g.Count, slot)
		}
	}).Open(ctx)
}

func (g *groups) choose(ctx context.Context) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.sizes != nil {
		return nil
	}
	sizes, chosen := make([][]uint32, len(g.sources)), map[string]*uint32{}
	for i, source := range g.sources {
		keys, err := g.keys(ctx, i)
		if err != nil {
			return record.InSource(source.Name, err)
		}
		sizes[i] = make([]uint32, len(keys))
		for row, key := range keys {
			switch own, other := &sizes[i][row], chosen[key]; {
			case other == nil || key == "":
				*own, chosen[key] = 1, own
			case g.Keep == "last":
				*own, *other, chosen[key] = *other+1, 0, own
			default:
				*other++
			}
		}
	}
	g.sizes = sizes
	return nil
}

// keys gives the key of each row of a source, which is empty if all its cells are.
func (g *groups) keys(ctx context.Context, source int) (keys []string, err error) {
	var key []byte
	collect := func(b *binder) {
		columns := g.keyColumns(b)
		b.ops = append(b.ops, op{judges: true, run: func(f *frame) {
			key = key[:0]
			for _, c := range columns {
				if v := spellPlainly(f.cells[c.slot], f.out); !isBlank(v) {
					key = appendNetstring(append(key, c.Name...), v.Data)
				}
			}
			keys, f.outcome = append(keys, string(key)), filtered
		}})
	}
	err = untilSettled(func() error {
		keys = keys[:0]
		return eachBatch(ctx, g.through(source, &tally{}, collect), func(*record.Batch) error { return nil })
	})
	return keys, err
}

// keyColumns gives the key's slots, under names that tell them apart in every schema.
func (g *groups) keyColumns(b *binder) (columns []column) {
	for i, name := range g.By {
		columns = append(columns, column{record.Field{Name: strconv.Itoa(i) + "="}, b.need(name)})
	}
	if len(g.By) == 0 {
		for i, name := range storedNames(headersOf(b.columns)) {
			columns = append(columns, column{record.Field{Name: name + "="}, b.columns[i].slot})
		}
		slices.SortFunc(columns, func(a, b column) int { return cmp.Compare(a.Name, b.Name) })
	}
	return columns
}
