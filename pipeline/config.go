package pipeline

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/garner/garner/internal/suggest"
	"github.com/garner/garner/internal/yamlconf"
	"github.com/garner/garner/warehouse"
)

// At says, for a [Define] function's error, under which keys of its YAML the cause lies. It gives nil for nil.
func At(err error, keys ...string) error { return yamlconf.At(err, keys...) }

// ProjectConfig is the top of garner.yaml.
type ProjectConfig struct {
	// DB is the warehouse: a SQLite file, or a postgres:// or mysql:// URL. The flag --db overrides it.
	// The default is $GARNER_DB, else garner.db.
	DB yaml.Node `yaml:"db"`
	// Pipelines holds the pipelines by name.
	Pipelines yaml.Node `yaml:"pipelines"`
	// Serve is what garner serve shows, and lets people write.
	Serve yaml.Node `yaml:"serve"`
}

// Config is one pipeline of garner.yaml.
type Config struct {
	// From is the one source.
	From Source `yaml:"from" garner:"required"`
	// Steps lists what reshapes the data, in order.
	Steps []Step `yaml:"steps"`
	// Into is where the data goes.
	Into Sink `yaml:"into" garner:"required"`
	// Needs names the pipelines that must succeed first.
	Needs []string `yaml:"needs"`
}

// reader decodes one part of a project against a registry.
type reader struct {
	yamlconf.Decoder
	registry *Registry
}

func (r *Registry) newReader(getenv func(string) string) *reader {
	d := &reader{registry: r, Getenv: getenv, Variables: map[string]string{}}
	d.Hooks = map[reflect.Type]func(string, *yaml.Node, reflect.Value) any{
		reflect.TypeFor[Source](): func(key string, n *yaml.Node, v reflect.Value) any {
			return decodeChoice(d, key, "source", n, v, r.Sources)
		},
		reflect.TypeFor[[]Step]():    d.steps,
		reflect.TypeFor[Sink]():      d.sink,
		reflect.TypeFor[time.Time](): d.time,
	}
	return d
}

func (d *reader) steps(key string, n *yaml.Node, v reflect.Value) any {
	var items []yaml.Node
	d.Decode(key, n, &items)
	steps, digest := make([]Step, len(items)), make([]any, len(items))
	for i := range items {
		digest[i] = decodeChoice(d, "each step", "step", &items[i], reflect.ValueOf(&steps[i]).Elem(), d.registry.Steps)
		steps[i].line = items[i].Line
	}
	var joined []Step
	for len(steps) > 0 {
		step, members := steps[0], []any{steps[0].member}
		for steps = steps[1:]; step.family != nil && len(steps) > 0 && steps[0].family == step.family; steps = steps[1:] {
			members = append(members, steps[0].member)
		}
		joined = append(joined, d.join(step, members))
	}
	v.Set(reflect.ValueOf(joined))
	return digest
}

// join gives the step that first and the rest of its family's members make.
func (d *reader) join(first Step, members []any) Step {
	if first.family == nil {
		return first
	}
	step, err := first.family.Join(members)
	if mistakes, ok := errors.AsType[Mistakes](err); ok {
		for _, m := range mistakes {
			d.Addf(&yaml.Node{Line: cmp.Or(m.Line, first.line)}, "%s", m.Message)
		}
	} else {
		d.Report("steps", &yaml.Node{Line: first.line}, err)
	}
	step.line = first.line
	return step
}

// decodeChoice decodes a mapping whose one key picks a definition.
func decodeChoice[T Source | Step](d *reader, key, what string, n *yaml.Node, v reflect.Value, known map[string]Definition[T]) any {
	names, entries := slices.Sorted(maps.Keys(known)), d.Entries(n)
	if len(entries) == 0 {
		d.Addf(n, "%s takes a %s with its value, as in {%s: ...}; there are %s", key, what, exampleOf(names), strings.Join(names, ", "))
	}
	chosen := ""
	if at := slices.IndexFunc(entries, func(e yamlconf.Entry) bool { return slices.Contains(names, e.Key.Value) }); at >= 0 {
		chosen = entries[at].Key.Value
	}
	digest := map[string]any{}
	for _, entry := range entries {
		switch name := entry.Key.Value; {
		case name == chosen:
			digest[name] = build(d, name, entry.Key, entry.Value, v, known[name])
		case chosen != "" && slices.Contains(yamlconf.Keys(known[chosen].config), name):
			d.Addf(entry.Key, "%q belongs under %q", name, chosen)
		case slices.Contains(names, name):
			d.Addf(entry.Key, "%s takes one %s, but has both %q and %q", key, what, chosen, name)
		case chosen != "":
			d.Unknown(entry.Key, "key", yamlconf.Keys(known[chosen].config))
		default:
			d.Unknown(entry.Key, what, names)
		}
	}
	return digest
}

func exampleOf(names []string) string {
	if slices.Contains(names, "file") {
		return "file"
	}
	return "NAME"
}

func build[T Source | Step | Sink](d *reader, key string, at, n *yaml.Node, v reflect.Value, definition Definition[T]) any {
	before, config := len(d.Mistakes), reflect.New(definition.config).Interface()
	digest := d.Decode(key, n, config)
	if len(d.Mistakes) > before {
		return digest
	}
	built, err := definition.build(config)
	if err == nil {
		v.Set(reflect.ValueOf(built))
	}
	place := *n
	place.Line = at.Line
	d.Report(key, &place, err)
	return digest
}

// sink decodes all of into as the config of the sink whose key it holds. With none, it is a table.
func (d *reader) sink(key string, n *yaml.Node, v reflect.Value) any {
	names, chosen := slices.Sorted(maps.Keys(d.registry.Sinks)), ""
	entries := (&yamlconf.Decoder{}).Entries(n)
	for _, entry := range entries {
		if name := entry.Key.Value; slices.Contains(names, name) && chosen != "" {
			d.Addf(entry.Key, "%s takes one target, but has both %q and %q", key, chosen, name)
			return nil
		} else if slices.Contains(names, name) {
			chosen = name
		}
	}
	if chosen == "" {
		chosen = "table"
		for _, entry := range entries {
			if !slices.Contains(intoKeys, entry.Key.Value) && suggest.Nearest(entry.Key.Value, names) != "" {
				d.Unknown(entry.Key, "target", names)
				return nil
			}
		}
	}
	for _, entry := range entries {
		if chosen == "table" && slices.Contains(fromKeys, entry.Key.Value) {
			d.Addf(entry.Key, "%[1]q says how to read, so it belongs to the source, as in from: {file: {path: ..., %[1]s: ...}}", entry.Key.Value)
		}
	}
	definition, ok := d.registry.Sinks[chosen]
	if !ok {
		d.Addf(n, "%s needs one of %s", key, strings.Join(names, ", "))
		return nil
	}
	return build(d, key, n, n, v, definition)
}

func (d *reader) time(key string, n *yaml.Node, v reflect.Value) any {
	var text string
	if d.Decode(key, n, &text); text != "" {
		at, err := warehouse.ParseTime(text)
		d.Report(key, n, err)
		v.Set(reflect.ValueOf(at))
	}
	return text
}

// pipeline decodes and checks one pipeline. Where it has mistakes, parts of it are missing.
func (d *reader) pipeline(name string, n *yaml.Node) *Pipeline {
	var config Config
	digest, _ := d.Decode("pipeline "+name, n, &config).(map[string]any)
	p := &Pipeline{Name: name, From: config.From, Steps: config.Steps, Into: config.Into, Needs: config.Needs, hidden: d.Variables}
	encoded, _ := json.Marshal([]any{digest["from"], digest["steps"]}) // it holds only text, lists and maps
	p.Config = fmt.Sprintf("%.16x", sha256.Sum256(encoded))
	d.Report("into", d.Find(n, "into"), p.checkTable())
	d.checkShapes(p, n)
	return p
}

func (d *reader) checkShapes(p *Pipeline, n *yaml.Node) {
	if p.From.Open == nil {
		return
	}
	shape := p.From.Gives
	if p.fed() {
		shape = Records
	}
	takes := func(shapes []Shape) bool {
		return slices.Contains(shapes, shape) || (shapes == nil && shape == Records)
	}
	for _, step := range p.Steps {
		if step.Apply == nil {
			return
		}
		if !takes(step.Takes) {
			d.Addf(&yaml.Node{Line: step.line}, "this step cannot take %s", shape)
			return
		}
		if step.Gives != nil {
			shape = *step.Gives
		}
	}
	if p.Into.Write != nil && !takes(p.Into.Takes) {
		d.Addf(d.Find(n, "into"), "this target cannot take %s", shape)
	}
}
