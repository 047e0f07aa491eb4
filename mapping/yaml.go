package mapping

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/garner/garner/internal/suggest"
	"github.com/garner/garner/record"
)

// place is where a step or rule stands in its YAML file. It is zero for one that was built in Go.
type place struct {
	line int
	keys map[string]int
}

// lineOf gives the line of a key, or else that of the whole.
func (p place) lineOf(key string) int {
	if line, ok := p.keys[key]; ok {
		return line
	}
	return p.line
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (m *Map) UnmarshalYAML(node *yaml.Node) error { return decodeRules(node, (*[]Rule)(m)) }

// UnmarshalYAML implements yaml.Unmarshaler.
func (s *Set) UnmarshalYAML(node *yaml.Node) error { return decodeRules(node, (*[]Rule)(s)) }

// UnmarshalYAML implements yaml.Unmarshaler.
func (r *Rule) UnmarshalYAML(node *yaml.Node) error { return decode(node, r, &r.place, "from") }

// UnmarshalYAML implements yaml.Unmarshaler.
func (d *Drop) UnmarshalYAML(node *yaml.Node) error { return decode(node, d, &d.place, "columns") }

// UnmarshalYAML implements yaml.Unmarshaler.
func (f *Filter) UnmarshalYAML(node *yaml.Node) error { return decode(node, f, &f.place, "where") }

// UnmarshalYAML implements yaml.Unmarshaler.
func (c *Check) UnmarshalYAML(node *yaml.Node) error { return decode(node, c, &c.place, "rule") }

// UnmarshalYAML implements yaml.Unmarshaler.
func (d *Distinct) UnmarshalYAML(node *yaml.Node) error { return decode(node, d, &d.place, "by") }

// UnmarshalYAML implements yaml.Unmarshaler.
func (e *Explode) UnmarshalYAML(node *yaml.Node) error { return decode(node, e, &e.place, "from") }

// UnmarshalYAML implements yaml.Unmarshaler.
func (l *Lookup) UnmarshalYAML(node *yaml.Node) error { return decode(node, l, &l.place, "table") }

// UnmarshalYAML implements yaml.Unmarshaler.
func (f *Fingerprint) UnmarshalYAML(node *yaml.Node) error { return decode(node, f, &f.place, "of") }

// UnmarshalYAML implements yaml.Unmarshaler.
func (p *Pairs) UnmarshalYAML(node *yaml.Node) error {
	var d decoder
	*p = d.pairs("the value", resolve(node))
	return d.result()
}

// decoder reads scalars as they are written, so that no, 007 and null can be words, and goes on after a mistake.
type decoder struct{ faults []*yaml.LoadError }

func (d *decoder) failf(node *yaml.Node, format string, args ...any) {
	d.faults = append(d.faults, &yaml.LoadError{
		Stage: yaml.ConstructorStage, Message: fmt.Sprintf(format, args...), Mark: yaml.Mark{Line: node.Line, Column: node.Column},
	})
}

func (d *decoder) result() error {
	if len(d.faults) == 0 {
		return nil
	}
	return &yaml.LoadErrors{Errors: d.faults}
}

func decodeRules(node *yaml.Node, rules *[]Rule) error {
	var d decoder
	if node = resolve(node); node.Kind != yaml.MappingNode {
		d.failf(node, "want a rule for each column, as in email: E-Mail")
		return d.result()
	}
	for _, e := range d.entries(node) {
		rule := Rule{As: e.key.Value}
		if !isNull(e.value) {
			d.fill(e.value, &rule, &rule.place, "from")
		} else if e.value.Value != "" {
			rule.Const = record.Value{}
		}
		rule.line = e.key.Line
		*rules = append(*rules, rule)
	}
	return d.result()
}

func decode(node *yaml.Node, target any, at *place, short string) error {
	var d decoder
	d.fill(resolve(node), target, at, short)
	return d.result()
}

// fill sets the fields of a struct from a mapping, or the one with the key short from anything else.
func (d *decoder) fill(node *yaml.Node, target any, at *place, short string) {
	*at = place{line: node.Line, keys: map[string]int{}}
	var keys []string
	fields := map[string]any{}
	for field, value := range reflect.ValueOf(target).Elem().Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); key != "" && key != "-" {
			keys, fields[key] = append(keys, key), value.Addr().Interface()
		}
	}
	if node.Kind != yaml.MappingNode {
		d.set(short, fields[short], node)
		return
	}
	for _, e := range d.entries(node) {
		key := e.key.Value
		if field, ok := fields[key]; ok {
			at.keys[key] = e.key.Line
			d.set(key, field, e.value)
		} else {
			d.failf(e.key, "unknown key %q%s", key, advise(key, keys))
		}
	}
}

// advise ends a message with the nearest of the known names, or else with a list of them.
func advise(word string, known []string) string {
	const most = 25
	if advice := suggest.DidYouMean(word, known); advice != "" || len(known) == 0 {
		return advice
	}
	if len(known) > most {
		known = append(known[:most:most], "…")
	}
	return "; use one of " + strings.Join(known, ", ")
}

func (d *decoder) set(key string, field any, node *yaml.Node) {
	switch field := field.(type) {
	case *string:
		*field = d.text(key, node)
	case *[]string:
		*field = d.list(key, node)
	case *Pairs:
		*field = d.pairs(key, node)
	case *any:
		*field = d.literal(key, node)
	case *bool:
		if *field = strings.EqualFold(node.Value, "true"); !*field && !strings.EqualFold(node.Value, "false") {
			d.failf(node, "%s must be true or false", key)
		}
	case *record.Kind:
		if name := d.text(key, node); field.UnmarshalText([]byte(name)) != nil || *field == record.Null {
			d.failf(node, "unknown type %q%s", name, advise(name, typeNames()))
		}
	case *map[string]any:
		if node.Kind != yaml.MappingNode {
			d.failf(node, "%s must map each word to its value, as in {m: male, f: female}", key)
			return
		}
		*field = map[string]any{}
		for _, e := range d.entries(node) {
			(*field)[e.key.Value] = d.literal(e.key.Value, e.value)
		}
	}
}

func typeNames() (names []string) {
	for kind := record.Bool; kind <= record.Bytes; kind++ {
		names = append(names, kind.String())
	}
	return names
}

func (d *decoder) text(key string, node *yaml.Node) string {
	if node.Kind != yaml.ScalarNode {
		d.failf(node, "%s must be one value, not a list or mapping; quote it if it starts with [ or {, or holds a colon", key)
	}
	return node.Value
}

func (d *decoder) list(key string, node *yaml.Node) (items []string) {
	if node.Kind != yaml.SequenceNode {
		return []string{d.text("each of "+key, node)}
	}
	for _, item := range node.Content {
		items = append(items, d.text("each of "+key, resolve(item)))
	}
	return items
}

func (d *decoder) pairs(key string, node *yaml.Node) (pairs Pairs) {
	if node.Kind != yaml.MappingNode {
		for _, name := range d.list(key, node) {
			pairs = append(pairs, Pair{name, name})
		}
		return pairs
	}
	for _, e := range d.entries(node) {
		pairs = append(pairs, Pair{e.key.Value, d.text(e.key.Value, e.value)})
	}
	return pairs
}

// literal keeps every digit of a number, and takes what YAML reads as one but JSON does not, such as 01870, for text.
func (d *decoder) literal(key string, node *yaml.Node) record.Value {
	if node.Kind == yaml.SequenceNode {
		list := []byte{'['}
		for i, item := range node.Content {
			if i > 0 {
				list = append(list, ',')
			}
			item = resolve(item)
			list = record.AppendJSON(list, d.literal(key, &yaml.Node{
				Kind: yaml.ScalarNode, Style: item.Style, Tag: item.Tag, Value: d.text("each of "+key, item),
			}))
		}
		return record.Value{Kind: record.JSON, Data: append(list, ']')}
	}
	text := d.text(key, node)
	switch tag := node.ShortTag(); {
	case isNull(node):
		return record.Value{}
	case tag == "!!bool":
		return record.BoolValue(strings.EqualFold(text, "true"))
	case (tag == "!!int" || tag == "!!float") && json.Valid([]byte(text)):
		return record.Value{Kind: record.Number, Data: []byte(text)}
	}
	return record.TextValue(text)
}

type entry struct{ key, value *yaml.Node }

// entries gives a mapping's entries in order, with those that << brings in.
func (d *decoder) entries(node *yaml.Node) []entry { return d.merge(nil, node, 0) }

func (d *decoder) merge(all []entry, node *yaml.Node, depth int) []entry {
	const deepest = 8 // an anchor may hold itself
	own := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		e := entry{resolve(pair[0]), resolve(pair[1])}
		if e.key.ShortTag() == "!!merge" {
			others := []*yaml.Node{e.value}
			if e.value.Kind == yaml.SequenceNode {
				others = e.value.Content
			}
			for _, other := range others {
				if other = resolve(other); other.Kind != yaml.MappingNode || depth == deepest || len(d.faults) > 0 {
					d.failf(e.key, "<< must name mappings, at most %d deep", deepest)
					return all
				}
				for _, brought := range d.merge(nil, other, depth+1) {
					if indexOfKey(all, brought.key.Value) < 0 {
						all = append(all, brought)
					}
				}
			}
			continue
		}
		name := d.text("a key", e.key)
		if at := indexOfKey(all, name); at < 0 {
			all = append(all, e)
		} else if own[name] {
			d.failf(e.key, "%q is given twice, first on line %d", name, all[at].key.Line)
		} else {
			all[at] = e
		}
		own[name] = true
	}
	return all
}

func indexOfKey(entries []entry, key string) int {
	return slices.IndexFunc(entries, func(e entry) bool { return e.key.Value == key })
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }
