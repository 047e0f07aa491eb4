package mapping

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/garner/garner/internal/expression"
	"github.com/garner/garner/record"
)

// Chain is a list of steps that has been checked. It serves one run at a time.
type Chain struct {
	env       Env
	prior     record.Prior // the styles that env names
	stages    []stage
	lookups   []*lookupTable
	columns   []string
	signature string
	latest    atomic.Pointer[run]
}

// stage puts some of the steps behind the sources of a run.
type stage func(ctx context.Context, r *run, sources []record.Source) ([]record.Source, error)

// run is one use of a chain.
type run struct {
	*Chain
	// signature covers the steps and the tables that they read.
	signature string
	tallies   []*tally
}

// Compile checks steps without reading anything. Its error is [Mistakes], with all that it found.
func Compile(env Env, steps ...Step) (*Chain, error) {
	c, err := compile(env, steps)
	if err != nil {
		return nil, err
	}
	return c.Chain, nil
}

func compile(env Env, steps []Step) (*compiler, error) {
	c := compiler{Chain: &Chain{env: env}}
	// The load reports a wrong style, under its own option's name.
	_ = c.prior.Decimal.UnmarshalText([]byte(env.Decimal))
	_ = c.prior.DateOrder.UnmarshalText([]byte(env.DateOrder))
	c.segment().first = true
	settings := xxh3.New()
	fmt.Fprintf(settings, "%q %q %q", env.Nulls, env.Decimal, env.DateOrder)
	for i, step := range steps {
		c.step = i
		switch step := step.(type) {
		case nil:
			c.failf(0, "the step is empty")
		case builtin:
			step.compile(&c)
		default:
			c.foreign(step)
		}
		// What a user's step hides from JSON cannot be told from its other settings.
		encoded, _ := json.Marshal(step)
		fmt.Fprintf(settings, "%T%s", step, encoded)
	}
	if len(c.mistakes) > 0 {
		slices.SortStableFunc(c.mistakes, func(a, b Mistake) int { return slices.Compare([]int{a.Step, a.Line}, []int{b.Step, b.Line}) })
		return nil, c.mistakes
	}
	if len(steps) > 0 {
		c.signature = fmt.Sprintf("%x", settings.Sum128().Bytes())
	}
	return &c, nil
}

// Apply reads the tables that lookups need, and gives for each source one with the steps behind it.
// Call it before the load, with all of a run's sources, as [Distinct] reads them as one.
func (c *Chain) Apply(ctx context.Context, sources ...record.Source) (_ []record.Source, err error) {
	r := &run{Chain: c, signature: c.signature}
	if c.env.Find != nil {
		err = c.findWanted(ctx, sources)
	}
	for _, table := range c.lookups {
		if c.env.Find == nil && err == nil {
			err = table.read(ctx, c.env.Tables)
		}
		r.signature += fmt.Sprintf(" %x", table.digest)
	}
	if err != nil {
		return nil, err
	}
	if sources, err = r.wrap(ctx, sources); err == nil {
		c.latest.Store(r)
	}
	return sources, err
}

func (r *run) wrap(ctx context.Context, sources []record.Source) (_ []record.Source, err error) {
	for _, stage := range r.stages {
		if sources, err = stage(ctx, r, slices.Clone(sources)); err != nil {
			return nil, err
		}
	}
	return sources, nil
}

// Signature changes whenever the steps' settings do. It is for warehouse.LoadOptions.Config.
func (c *Chain) Signature() string { return c.signature }

// Counts gives the counts for the sources of the last Apply. It may be called while they are read.
func (c *Chain) Counts() (total Counts) {
	if r := c.latest.Load(); r != nil {
		for _, t := range r.tallies {
			total = total.plus(t.total())
		}
	}
	return total
}

// Columns names the columns that the chain gives, or is nil if they depend on the input.
func (c *Chain) Columns() []string { return slices.Clone(c.columns) }

func (r *run) newTally() *tally {
	r.tallies = append(r.tallies, &tally{})
	return r.tallies[len(r.tallies)-1]
}

func applyOne(ctx context.Context, env Env, step Step, in record.Source) (record.Source, error) {
	chain, err := Compile(env, step)
	if err != nil {
		return record.Source{}, err
	}
	out, err := chain.Apply(ctx, in)
	if err != nil {
		return record.Source{}, err
	}
	return out[0], nil
}

// builtin is a step of this package, which shares one pass over each row with its neighbours.
type builtin interface{ compile(c *compiler) }

// compiler builds a chain. Chain.columns follows the steps, and is nil while any column may exist.
type compiler struct {
	*Chain
	step     int
	mistakes Mistakes
	// current is the segment that takes the next row-wise step, or nil if that must start one.
	current *segment
}

func (c *compiler) failf(line int, format string, args ...any) {
	c.mistakes = append(c.mistakes, Mistake{Step: c.step, Line: line, Message: fmt.Sprintf(format, args...)})
}

func (c *compiler) segment() *segment {
	if c.current == nil {
		s := &segment{number: len(c.stages)}
		c.stages, c.current = append(c.stages, s.wrap), s
	}
	return c.current
}

// onRows adds a row-wise step, which bind sets up for each schema.
func (c *compiler) onRows(bind func(*binder)) {
	s, step := c.segment(), c.step
	s.binds = append(s.binds, func(b *binder) {
		b.step = step
		bind(b)
	})
}

func (c *compiler) addStage(s stage) { c.stages, c.current = append(c.stages, s), nil }

func (c *compiler) foreign(step Step) {
	c.addStage(func(ctx context.Context, r *run, sources []record.Source) (_ []record.Source, err error) {
		for i := range sources {
			if sources[i], err = step.Apply(ctx, r.env, sources[i]); err != nil {
				return nil, err
			}
		}
		return sources, nil
	})
	c.columns = nil
	c.segment().untraced = true
}

// need notes a mistake if the steps so far certainly give no such column. also lists more that would do.
func (c *compiler) need(line int, name string, also ...string) {
	if name == "" {
		c.failf(line, "a column's name is missing")
	} else if known := slices.Concat(c.columns, also); c.columns != nil {
		if at, _ := findPath(known, name); at < 0 {
			c.failf(line, "the steps before this give no column %q%s", name, advise(name, known))
		}
	}
}

// give notes a column that a step adds or replaces.
func (c *compiler) give(line int, name string) {
	if record.SnakeCase(name) == "" {
		c.failf(line, "%q is no name for a column: it needs a letter or digit", name)
	} else if c.columns != nil && findName(c.columns, name) < 0 {
		c.columns = append(c.columns, name)
	}
}

// oneOf checks a key that takes one of a few words, or nothing.
func (c *compiler) oneOf(line int, key, word string, known ...string) {
	if word != "" && !slices.Contains(known, word) {
		c.failf(line, "%s cannot be %q%s", key, word, advise(word, known))
	}
}

func (c *compiler) expression(line int, source string, also ...string) *expression.Program {
	program, err := expression.Compile(source, c.env.Functions)
	if err != nil {
		c.failf(line, "in the expression %q: %v", record.Shorten(source), err)
		return nil
	}
	for _, path := range program.Inputs {
		c.need(line, dotted(path), also...)
	}
	s := c.segment()
	s.guesses, s.impure = true, s.impure || !program.Pure
	return program
}
