package rest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"

	"github.com/garner/garner/format/xml"
	"github.com/garner/garner/record"
)

// compilePath reads a JSONPath, or names joined by dots. It gives nil for an empty one.
func compilePath(text string) (*jsonpath.Path, error) {
	if text == "" {
		return nil, nil
	}
	if !strings.HasPrefix(text, "$") {
		text = "$." + text
	}
	path, err := jsonpath.Parse(text)
	if names, plain := strings.CutPrefix(text, "$."); err != nil && plain && !strings.ContainsAny(names, "[]'") {
		return jsonpath.Parse("$['" + strings.ReplaceAll(names, ".", "']['") + "']") // names such as next-page
	}
	return path, err
}

// at gives the first value at a path of the reply.
func (r *reply) at(path *jsonpath.Path) (value any, found bool) {
	if path == nil {
		return nil, false
	}
	values := path.Select(r.outline)
	if segments := path.Query().Segments(); len(values) == 0 && r.format == "xml" && len(segments) > 1 {
		values = jsonpath.New(spec.Query(true, segments[1:]...)).Select(r.outline) // the path may name the root element
	}
	if len(values) == 0 {
		return nil, false
	}
	return values[0], true
}

// outlineOfXML reads a whole document as one record, which gives it the shape of JSON.
func (f *fetch) outlineOfXML(p *page) (any, error) {
	options := f.readOptions(p)
	options.Records, options.Key, options.Lists = "$", nil, nil
	reader, err := xml.Format.NewReader(f.store.open(p.extents), options)
	if err != nil {
		return nil, err
	}
	outline := map[string]any{}
	for b, err := range record.Batches(reader) {
		if err != nil {
			return nil, err
		}
		for i, v := range b.Values {
			field := b.Schema.Fields[i]
			if field.Path == nil {
				field.Path = []string{field.Name}
			}
			var value any = v.String()
			if v.Kind == record.JSON {
				if value, err = decodeJSON(v.Data); err != nil {
					return nil, err
				}
			}
			put(outline, field.Path, value)
		}
	}
	return outline, nil
}

var moreNames = []string{"has_more", "has_next", "has_next_page"}

// findHasMore looks for a flag of a usual name outside the records. Flags that disagree say nothing.
func findHasMore(outline any) (more, found bool) {
	for level := []any{outline}; len(level) > 0; {
		var flags []bool
		var below []any
		for _, value := range level {
			object, _ := value.(map[string]any)
			for name, member := range object {
				if flag, ok := truth(member); ok && slices.Contains(moreNames, record.SnakeCase(name)) {
					flags = append(flags, flag)
				}
				below = append(below, member)
			}
		}
		if len(flags) > 0 {
			return flags[0], !slices.Contains(flags, !flags[0])
		}
		level = below
	}
	return false, false
}

func truth(value any) (flag, ok bool) {
	switch value.(type) {
	case bool, string, json.Number:
		flag, err := strconv.ParseBool(fmt.Sprint(value))
		return flag, err == nil
	}
	return false, false
}
