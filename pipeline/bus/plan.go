package bus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/garner/garner/mapping/resource"
	"github.com/garner/garner/message"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// The columns that say where a row comes from.
const (
	contextPrefix    = "message_"
	timeColumn       = "message_time"
	deletedColumn    = "message_deleted"
	parentTypeColumn = "message_parent_type"
	parentIDColumn   = "message_parent_id"
	positionColumn   = "message_position"
)

// plan is a Config that has been checked, with its defaults filled in.
type plan struct {
	Config
	rules    resource.Rules
	hooks    map[string]Hook
	types    map[string]*kind
	timePath []string
	envelope []inherited
	// tables holds, by its name without the prefix, how each table is loaded.
	tables map[string]*warehouse.LoadOptions
	// reserved lists the columns that say where a row comes from.
	reserved []string
	// reads says that making rows may read the database.
	reads bool

	// row, if not nil, takes each message as one row. ownTime then says that a column of the row has its
	// time, and keyless that the row is identified by its message.
	row              *Target
	ownTime, keyless bool
}

type kind struct {
	*Type
	// merges says that the id is the key, so that a resource which a message has twice is one row.
	merges    bool
	childKeys []string
}

type inherited struct {
	column string
	path   []string
}

// stream is the data that the step gives.
type stream struct {
	*plan
	// queue is nil for any other source.
	queue message.Queue
}

// Step gives the definition of the resources step, with the hooks that its YAML may name.
func Step(hooks map[string]Hook) pipeline.Definition[pipeline.Step] {
	return pipeline.Define(func(config *Config) (pipeline.Step, error) { return NewStep(*config, hooks) })
}

// NewStep gives the resources step for a pipeline that is built in Go.
func NewStep(config Config, hooks map[string]Hook) (pipeline.Step, error) {
	p := &plan{Config: config, hooks: hooks, types: map[string]*kind{}, tables: map[string]*warehouse.LoadOptions{}}
	return pipeline.Step{
		Takes: []pipeline.Shape{pipeline.Records, pipeline.Messages}, Gives: new(pipeline.Resources),
		Apply: func(_ context.Context, _ *pipeline.Run, in *pipeline.Input) error {
			queue, _ := in.Data.(message.Queue)
			in.Data = &stream{p, queue}
			return nil
		},
	}, p.compile()
}

func (p *plan) compile() error {
	p.ID, p.Wait = cmp.Or(p.ID, "id"), cmp.Or(p.Wait, time.Hour)
	p.rules = resource.Rules{ID: p.ID, Root: p.Root, Keys: map[string]string{}, Commands: map[string]bool{}}
	if p.Time != "" {
		p.timePath = strings.Split(p.Time, ".")
	}
	if p.Envelope == nil {
		p.Envelope = []string{"action", "user"}
	}
	faults := []error{pipeline.At(checkPatterns(p.Delete), "delete"), pipeline.At(checkPatterns(p.Ignore), "ignore"), p.checkHooks()}
	for _, field := range p.Envelope {
		if column := contextPrefix + field; column != timeColumn && column != deletedColumn {
			p.envelope = append(p.envelope, inherited{column, strings.Split(field, ".")})
		}
	}
	p.reserved = []string{timeColumn, deletedColumn, parentTypeColumn, parentIDColumn, positionColumn}
	for _, field := range p.envelope {
		p.reserved = append(p.reserved, record.SnakeCase(field.column))
	}
	p.reads = len(p.Commands)+len(p.Hooks) > 0
	if p.Position != "" {
		var err error
		p.rules.Position, err = regexp.Compile("^(?:" + p.Position + ")$")
		faults = append(faults, pipeline.At(err, "position"))
	}
	p.Types = slices.Clone(p.Types)
	if p.Root != "" && !slices.ContainsFunc(p.Types, func(t Type) bool { return t.Name == p.Root }) {
		p.Types = append(p.Types, Type{Name: p.Root})
	}
	if len(p.Types)+len(p.Commands)+len(p.Hooks) == 0 {
		faults = append(faults, errors.New("name the types of resource, as in types: [sample, tube]"))
	}
	for i := range p.Types {
		faults = append(faults, pipeline.At(p.addType(&p.Types[i]), "types", p.Types[i].Name))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Tables)) {
		faults = append(faults, pipeline.At(p.addTable(&Target{Table: name, Columns: p.Tables[name].Columns}, nil, p.ID), "tables", name))
	}
	for _, t := range p.Types {
		faults = append(faults, pipeline.At(p.checkLookups(&t), "types", t.Name))
	}
	keys := slices.Sorted(maps.Keys(p.rules.Keys))
	for _, options := range p.tables {
		options.Events.Resource.Types = keys
	}
	return errors.Join(faults...)
}

func (p *plan) checkHooks() error {
	for _, name := range p.Commands {
		p.rules.Commands[name] = true
	}
	for _, name := range slices.Concat(p.Commands, p.Hooks) {
		if p.hooks[name] == nil {
			return fmt.Errorf("this program has no Go hook named %q; docs/messages.md says how to add one", name)
		}
	}
	return nil
}

func (p *plan) addType(t *Type) error {
	k := &kind{Type: t, merges: t.Key == nil}
	if p.types[t.Name] != nil {
		return errors.New("the type is named twice")
	}
	if p.types[t.Name] = k; t.Names == nil {
		t.Names = []string{t.Name, t.Name + "s"}
	}
	for _, name := range t.Names {
		if p.rules.Keys[name] != name { // a type's own name goes before another's plural
			p.rules.Keys[name] = t.Name
		}
	}
	if t.Delete == nil {
		t.Delete = p.Delete
	}
	keys := slices.Clone(t.Names)
	if t.Name == p.Root {
		keys = append(keys, "")
	}
	faults := []error{checkPatterns(t.Delete), checkPatterns(t.Ignore)}
	if t.Table = cmp.Or(t.Table, t.Name); isSet(t.Store) {
		faults = append(faults, p.addTable(&t.Target, keys, p.ID))
	}
	if t.Link != nil {
		t.Link = new(*t.Link)
		t.Link.Table = cmp.Or(t.Link.Table, t.Table+"_links")
		faults = append(faults, p.addTable(t.Link, keys, p.ID, parentIDColumn))
	}
	t.Children = slices.Clone(t.Children)
	for i := range t.Children {
		child := &t.Children[i]
		for _, name := range child.Inherit {
			p.reserved = append(p.reserved, record.SnakeCase("message_parent_"+name))
		}
		child.Table, k.childKeys = cmp.Or(child.Table, t.Table+"_"+child.From), append(k.childKeys, child.From)
		faults = append(faults, p.addTable(&child.Target, []string{child.From}, parentIDColumn, positionColumn))
	}
	return errors.Join(faults...)
}

// isSet reads a switch that is on by default.
func isSet(option *bool) bool { return option == nil || *option }

func checkSteps(steps []pipeline.Step) error {
	if slices.ContainsFunc(steps, func(s pipeline.Step) bool { return s.Whole || s.Remembers || s.Gives != nil }) {
		return errors.New("a step that needs the other rows of its input cannot work on messages, which come a few at a time")
	}
	return nil
}

func (p *plan) addTable(target *Target, under []string, key ...string) error {
	p.reads = p.reads || target.Lookup != nil || slices.ContainsFunc(target.Steps, func(s pipeline.Step) bool { return s.Consults })
	if err := checkSteps(target.Steps); err != nil || target.Lookup != nil {
		return err
	}
	for name := range p.tables {
		if name != target.Table && strings.EqualFold(name, target.Table) {
			return fmt.Errorf("the tables %s and %s differ only in case, which a database may ignore; name another with table, "+
				"or list both spellings under the names of one type", name, target.Table)
		}
	}
	if target.Key != nil {
		key = target.Key
	}
	options := p.tables[target.Table]
	if options == nil {
		options = &warehouse.LoadOptions{
			Table: target.Table, Key: key, Types: target.Type, CurrentName: p.CurrentName, HistoryName: p.HistoryName,
			TimeColumn: timeColumn, DeleteWhen: deletedColumn + "=true", Missing: "keep", MaxRejects: math.MaxInt,
			Events: &warehouse.Events{Resource: &warehouse.Resource{ID: p.ID}},
		}
		p.tables[target.Table] = options
	}
	if !slices.Equal(options.Key, key) || len(key) == 0 {
		return fmt.Errorf("the table %s needs one key, the same wherever it is named", target.Table)
	}
	options.Events.Resource.Keys = append(options.Events.Resource.Keys, under...)
	return options.Validate()
}

func (p *plan) checkLookups(t *Type) error {
	targets := []*Target{&t.Target, t.Link}
	for i := range t.Children {
		targets = append(targets, &t.Children[i].Target)
	}
	for _, target := range targets {
		if target != nil && target.Lookup != nil && p.tables[target.Table] == nil {
			return fmt.Errorf("a lookup updates the table of another type, and %q is none; name one with table", target.Table)
		}
	}
	return nil
}

func checkPatterns(patterns []string) error {
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("%q is no pattern; * stands for any text", pattern)
		}
	}
	return nil
}

// deletes reports whether a message deletes its outermost resources of the type.
func (k *kind) deletes(m *decoded) bool {
	if k.Delete != nil {
		return matches(k.Delete, m.RoutingKey, m.action)
	}
	action := strings.ToLower(m.action)
	return strings.Contains(action, "delete") && !strings.Contains(action, "undelete")
}

func matches(patterns []string, routingKey, action string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		text := action
		if strings.Contains(pattern, ".") {
			text = routingKey
		}
		matched, _ := path.Match(pattern, text) // the patterns were checked
		return matched
	})
}
