package html

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/andybalholm/cascadia"

	"github.com/garner/garner/record"
)

// Selector is a compiled CSS selector. It is safe for concurrent use.
type Selector struct{ group cascadia.SelectorGroup }

// Compile reads a CSS selector.
func Compile(css string) (*Selector, error) {
	group, err := cascadia.ParseGroup(strings.TrimSpace(css))
	if err != nil {
		return nil, fmt.Errorf("%q is not a CSS selector: %w", css, err)
	}
	return &Selector{group}, nil
}

// Select gives the elements within e that match, in the page's order.
func (e Element) Select(s *Selector) []Element {
	nodes := cascadia.QueryAll(e.node, s.group)
	elements := make([]Element, len(nodes))
	for i, node := range nodes {
		elements[i] = Element{node, e.base}
	}
	return elements
}

// Field says how to take a value from an element. It is safe for concurrent use.
//
//	h2         the text of the first match
//	a@href     an attribute of the first match that has it; a link is made absolute
//	@data-id   an attribute of the element itself
//	.          the text of the element itself
//	li[]       every match, as a JSON list; a@href[] likewise
//
// Where nothing within the element matches, the element itself may.
type Field struct {
	selector  *Selector // nil for the element itself
	attribute string
	list      bool
	wrapped   bool // a match that is no link stands for the links within it
}

var (
	attributeEnding = regexp.MustCompile(`(?s)^(|.*[^\\])@([^\s"'@\[\]()]+)$`)
	linkAttributes  = []string{"href", "src", "action", "formaction", "poster", "cite", "data-href", "data-src"}
)

var anchors = &Field{selector: &Selector{cascadia.SelectorGroup{anchor}}, attribute: "href"}

var anchor, _ = cascadia.Parse("a")

// CompileField reads a field in one of the forms that [Field] lists.
func CompileField(spec string) (*Field, error) {
	css, list := strings.CutSuffix(strings.TrimSpace(spec), "[]")
	if css == "" {
		return nil, errors.New(`the selector is empty: give one such as h2, a@href or "@data-id", or "." for the element's own text; in YAML, quote one that starts with # or @`)
	}
	field := &Field{list: list}
	if match := attributeEnding.FindStringSubmatch(css); match != nil {
		css, field.attribute = strings.TrimSpace(match[1]), strings.ToLower(match[2])
	}
	if css == "" || css == "." {
		return field, nil
	}
	var err error
	if field.selector, err = Compile(css); err != nil {
		return nil, err
	}
	return field, nil
}

// CompileLinks is [CompileField] for links, whose attribute is href unless spec names another.
// A match that has no href, such as li.next, gives the links within it.
func CompileLinks(spec string) (*Field, error) {
	field, err := CompileField(spec)
	if err == nil && field.attribute == "" {
		field.attribute, field.wrapped = "href", true
	}
	return field, err
}

// Extract gives the field's value in e: Untyped, JSON for a list, or Null if it is empty.
// It fails only if the text is not valid UTF-8.
func (f *Field) Extract(e Element) (value record.Value, matched bool, err error) {
	texts := f.texts(e, f.list, slices.Contains(linkAttributes, f.attribute))
	switch {
	case slices.ContainsFunc(texts, func(text string) bool { return !utf8.ValidString(text) }):
		return value, true, notUTF8()
	case f.list:
		list := []byte{'['}
		for i, text := range texts {
			if i > 0 {
				list = append(list, ',')
			}
			list = record.AppendJSONString(list, []byte(text))
		}
		value = record.Value{Kind: record.JSON, Data: append(list, ']')}
	case len(texts) > 0 && texts[0] != "":
		value = record.Value{Kind: record.Untyped, Data: []byte(texts[0])}
	}
	return value, len(texts) > 0, nil
}

// Links gives the attribute of every match in e as an absolute link.
func (f *Field) Links(e Element) []string { return f.texts(e, true, true) }

func (f *Field) texts(e Element, all, links bool) (texts []string) {
	take := func(match Element) {
		if f.attribute == "" {
			texts = append(texts, match.Text())
		} else if value, ok := match.Attribute(f.attribute); ok && links && strings.TrimSpace(value) != "" {
			texts = append(texts, e.absolute(value))
		} else if ok {
			texts = append(texts, collapse(value))
		} else if f.wrapped {
			texts = append(texts, anchors.texts(Element{match.node, e.base}, all, links)...)
		}
	}
	if f.selector != nil {
		for node := range e.node.Descendants() {
			if f.selector.group.Match(node) {
				if take(Element{node: node}); len(texts) > 0 && !all {
					break
				}
			}
		}
	}
	if len(texts) == 0 && (f.selector == nil || f.selector.group.Match(e.node)) {
		take(e)
	}
	return texts
}

// Outermost drops each element that lies within an earlier one.
func Outermost(elements []Element) (outer []Element) {
next:
	for _, e := range elements {
		for ancestor := range e.node.Ancestors() {
			if len(outer) > 0 && ancestor == outer[len(outer)-1].node {
				continue next
			}
		}
		outer = append(outer, e)
	}
	return outer
}
