package yamlconf

import (
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

var variable = regexp.MustCompile(`\$?\$\{([A-Za-z_][A-Za-z0-9_]*)(:-[^}]*)?\}`)

// expand gives a scalar's text with its variables filled in. $${NAME} stands for ${NAME} itself.
func (d *Decoder) expand(n *yaml.Node) (text string, ok bool) {
	ok = true
	text = variable.ReplaceAllStringFunc(n.Value, func(written string) string {
		if strings.HasPrefix(written, "$$") {
			return written[1:]
		}
		match := variable.FindStringSubmatch(written)
		name := match[1]
		if value := d.Getenv(name); value != "" {
			if d.Variables == nil {
				d.Variables = map[string]string{}
			}
			d.Variables[name] = value
			return value
		}
		if fallback, given := strings.CutPrefix(match[2], ":-"); given {
			return fallback
		}
		ok = false
		d.Mistakes = append(d.Mistakes, Mistake{
			Line: n.Line, Unset: true,
			Message: fmt.Sprintf("the variable %[1]s is not set, or is empty; set it, or give a default as in ${%[1]s:-value}", name),
		})
		return ""
	})
	return text, ok
}

// expanded gives a copy of a tree with aliases, merge keys and variables written out, and its digest.
func (d *Decoder) expanded(n *yaml.Node) (*yaml.Node, any) {
	out := *resolve(n)
	out.Anchor, out.Content = "", nil
	switch out.Kind {
	case yaml.MappingNode:
		digest := map[string]any{}
		for _, entry := range d.Entries(n) {
			value, sum := d.expanded(entry.Value)
			out.Content, digest[entry.Key.Value] = append(out.Content, entry.Key, value), sum
		}
		return &out, digest
	case yaml.SequenceNode:
		var digest []any
		for _, item := range resolve(n).Content {
			value, sum := d.expanded(item)
			out.Content, digest = append(out.Content, value), append(digest, sum)
		}
		return &out, digest
	}
	if text, _ := d.expand(&out); text != out.Value {
		if out.Value = text; out.Style == 0 {
			out.Tag = "" // unquoted, it is a number if its value is one
		}
	}
	return &out, out.Value
}
