package yamlconf

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/garner/garner/internal/suggest"
)

// Decoder decodes the nodes of one document. Only Getenv is required.
type Decoder struct {
	Getenv func(string) string
	// Hooks decode the types that only the caller knows, and give their digest.
	Hooks map[reflect.Type]func(key string, n *yaml.Node, into reflect.Value) any

	// Mistakes grows as they are found.
	Mistakes []Mistake
	// Variables holds, by name, the values that came from the environment.
	Variables map[string]string
}

// Addf records a mistake.
func (d *Decoder) Addf(n *yaml.Node, format string, args ...any) {
	d.Mistakes = append(d.Mistakes, Mistake{Line: n.Line, Message: fmt.Sprintf(format, args...)})
}

// Report records each of the errors that err joins, at the line below n that it leads to.
func (d *Decoder) Report(key string, n *yaml.Node, err error) {
	switch fault := err.(type) { //nolint:errorlint // each level of wrapping is looked at in turn
	case nil:
	case *yaml.LoadErrors:
		for _, each := range fault.Errors {
			d.Report(key, n, each)
		}
	case *yaml.LoadError:
		d.Addf(&yaml.Node{Line: max(fault.Mark.Line, n.Line)}, "%s: %s", key, fault.Message)
	case interface{ Unwrap() []error }:
		for _, each := range fault.Unwrap() {
			d.Report(key, n, each)
		}
	case located:
		d.Report(key, d.Find(n, fault.keys...), fault.error)
	default:
		if inner, ok := errors.AsType[Located](err); ok {
			n = d.Find(n, inner.Keys()...)
		}
		d.Addf(n, "%s: %v", key, err)
	}
}

// Find follows keys from n for as long as they are there.
func (d *Decoder) Find(n *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		entries := (&Decoder{}).Entries(n)
		if at := slices.IndexFunc(entries, func(e Entry) bool { return e.Key.Value == key }); at >= 0 {
			value := *resolve(entries[at].Value)
			value.Line = entries[at].Key.Line
			n = &value
		} else if at, err := strconv.Atoi(key); err == nil && n.Kind == yaml.SequenceNode && at >= 0 && at < len(n.Content) {
			n = n.Content[at]
		}
	}
	return n
}

// Entry is a key of a mapping, with its value.
type Entry struct{ Key, Value *yaml.Node }

// Entries lists a mapping, merged keys last. A repeated key is a mistake. Any other node has none.
func (d *Decoder) Entries(n *yaml.Node) (entries []Entry) {
	if n = resolve(n); n.Kind != yaml.MappingNode {
		return nil
	}
	lines := map[string]int{}
	var merged []*yaml.Node
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := resolve(pair[0]), pair[1]
		switch line, repeated := lines[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			d.Addf(key, "a key must be plain text; put quotes around text that starts with { or [")
		case key.Value == "<<" && key.Style == 0 && resolve(value).Kind == yaml.SequenceNode:
			merged = append(merged, resolve(value).Content...)
		case key.Value == "<<" && key.Style == 0:
			merged = append(merged, value)
		case repeated:
			d.Addf(key, "%q is given twice: also on line %d", key.Value, line)
		default:
			lines[key.Value], entries = key.Line, append(entries, Entry{key, value})
		}
	}
	for _, other := range merged {
		d.IsMapping("<<", other)
		for _, entry := range d.Entries(other) {
			if _, overridden := lines[entry.Key.Value]; !overridden {
				lines[entry.Key.Value], entries = entry.Key.Line, append(entries, entry)
			}
		}
	}
	return entries
}

// IsMapping reports whether n is a mapping or empty, and records a mistake if not.
func (d *Decoder) IsMapping(key string, n *yaml.Node) bool {
	ok := resolve(n).Kind == yaml.MappingNode || IsEmpty(n)
	if !ok {
		d.wrong(key, n, "keys with values")
	}
	return ok
}

// wrong quotes the value as it is written, and so never shows that of a variable.
func (d *Decoder) wrong(key string, n *yaml.Node, want string) {
	got := strconv.Quote(resolve(n).Value)
	switch resolve(n).Kind {
	case yaml.MappingNode:
		got = "keys with values"
	case yaml.SequenceNode:
		got = "a list"
	}
	d.Addf(n, "%s takes %s, not %s", key, want, got)
}

// Unknown records a key that is none of those known.
func (d *Decoder) Unknown(key *yaml.Node, what string, known []string) {
	d.Addf(key, "unknown %s %q; %s", what, key.Value, Advice(key.Value, known))
}

// Advice ends a message about an unknown word: with the nearest known one, or else with all of them.
func Advice(word string, known []string) string {
	if name := suggest.Nearest(word, known); name != "" {
		return fmt.Sprintf("did you mean %q?", name)
	}
	if len(known) == 0 {
		return "there are none"
	}
	return "use one of " + strings.Join(known, ", ")
}
