package mapreduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/blob"
	"github.com/garner/garner/mapreduce/internal/shuffle"
	"github.com/garner/garner/record"
)

// node is one step of a job. It does not change once it has been built.
type node struct {
	name    string
	parents []*node
	tasks   int
	// work does one task. It is nil if there is nothing to do.
	work func(*attempt) error
	// seal, if not nil, is called when all tasks have succeeded.
	seal    func(ctx context.Context, receipts []Receipt) error
	reducer func() shuffle.Combiner
	// folder is what it dumps to or, if it is a source, loads from.
	folder *blob.Store

	source     bool
	local      bool // it runs in the coordinator
	scans      bool // its one task reads on all cores
	shuffles   bool // it partitions and sorts what it emits
	passes     bool // its pairs are those of its parents
	binaryKeys bool

	partitions   int
	partitioner  partitioner
	repartitions bool // an option set one of the two
	jobs         int
	before       func(context.Context) error
	enqueue      Enqueue
	wanted       func(record.Field) bool
	mistake      error
}

func (n *node) check() error {
	switch {
	case n.mistake != nil:
		return n.mistake
	case slices.Contains(n.parents, nil) || (len(n.parents) == 0 && !n.source):
		return errors.New("it builds on a job that was never started")
	case n.partitions == 0:
		return errors.New("it needs the option Partitions")
	case n.repartitions && !n.shuffles:
		return errors.New("it keeps the partitions of its input: put Repartition before it")
	case len(n.parents) < 2:
		return nil
	}
	if a, b := n.parents[0].partitioning(), n.parents[1].partitioning(); a != b {
		return fmt.Errorf("one job has %s, the other %s: repartition one of them", a, b)
	}
	return nil
}

func (n *node) partitioning() string {
	return fmt.Sprintf("%d partitions by %s", n.partitions, cmp.Or(n.partitioner.name, "hash"))
}

// waitsFor reports whether n takes its turn after a step that it does not build on.
func (n *node) waitsFor(earlier *node) bool {
	if n.scans && earlier.scans {
		return true // together they would part the cores for good, however small one of them is
	}
	sameDump := n.folder != nil && earlier.folder != nil && n.folder.Name("") == earlier.folder.Name("")
	return sameDump && (!n.source || !earlier.source)
}

// stage is a node that has tasks to run.
type stage struct {
	*node
	index int
	label string
	needs []int
	// combiner, if not nil, is the reducer of the one step that takes its pairs.
	combiner func() shuffle.Combiner
}

// plan is the stages of a pipeline, each after those that it needs.
type plan struct {
	stages  []*stage
	jobs    []AnyJob
	outputs []*node
	// holders lists, for each node, the stages whose files hold its pairs.
	holders map[*node][]*stage

	uses  map[*node]int
	ready map[*node][]int // the stages after which a node is complete
}

func newPlan(jobs []AnyJob) (*plan, error) {
	p := &plan{jobs: jobs, holders: map[*node][]*stage{}, uses: map[*node]int{}, ready: map[*node][]int{}}
	if len(jobs) == 0 {
		return nil, errors.New("it has no jobs")
	}
	for _, job := range jobs {
		if job == nil || job.step() == nil {
			return nil, errors.New("one of its jobs was never started")
		}
		if err := p.count(job.step()); err != nil {
			return nil, err
		}
		p.outputs = append(p.outputs, job.step())
	}
	for _, n := range p.outputs {
		p.add(n)
	}
	return p, nil
}

func (p *plan) count(n *node) error {
	if p.uses[n]++; p.uses[n] > 1 {
		return nil
	}
	if err := n.check(); err != nil {
		return fmt.Errorf("step %s: %w", n.name, err)
	}
	for _, parent := range n.parents {
		if err := p.count(parent); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) add(n *node) {
	if _, added := p.holders[n]; added {
		return
	}
	var needs []int
	var holders []*stage
	for _, parent := range n.parents {
		p.add(parent)
		needs, holders = append(needs, p.ready[parent]...), append(holders, p.holders[parent]...)
	}
	// One task that has applied the reducer has left nothing to reduce.
	reduced := n.reducer != nil && p.offer(n.parents[0], n.reducer) && len(holders) == 1 && holders[0].tasks == 1
	if n.work == nil || (reduced && n.before == nil && n.enqueue == nil) {
		p.holders[n], p.ready[n] = holders, needs
		return
	}
	for _, earlier := range p.stages {
		if n.waitsFor(earlier.node) {
			needs = append(needs, earlier.index)
		}
	}
	s := &stage{node: n, index: len(p.stages), needs: needs, label: fmt.Sprintf("%d (%s)", len(p.stages)+1, n.name)}
	if !n.passes {
		holders = []*stage{s}
	}
	p.stages, p.holders[n], p.ready[n] = append(p.stages, s), holders, []int{s.index}
}

// offer has n apply a reducer to what it emits, if nothing else sees that, and reports whether it does.
func (p *plan) offer(n *node, reducer func() shuffle.Combiner) bool {
	switch {
	case p.uses[n] > 1:
	case n.shuffles:
		p.holders[n][0].combiner = reducer
		return true
	case n.work == nil:
		for _, parent := range n.parents {
			p.offer(parent, reducer)
		}
	}
	return false
}

// outline sums the plan up, to tell whether another process has built the same.
func (p *plan) outline() string {
	var parts []string
	for _, s := range p.stages {
		parts = append(parts, fmt.Sprintf("%s after %v: %d tasks into %s", s.name, s.needs, s.tasks, s.partitioning()))
	}
	return strings.Join(parts, "; ")
}
