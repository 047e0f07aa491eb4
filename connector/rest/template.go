package rest

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/garner/garner/internal/httpclient"
	"github.com/garner/garner/record"
)

var placeholder = regexp.MustCompile(`\{([\pL\pN_]+)\}`)

// template is a URL with placeholders.
type template struct {
	config *Config
	// names lists the URL's placeholders, then what is kept.
	names []string
	inURL int
}

// request is the first of a series of pages.
type request struct {
	url  string
	kept []record.Value
}

func newTemplate(c *Config) (*template, error) {
	t := &template{config: c}
	for _, match := range placeholder.FindAllStringSubmatch(c.URL, -1) {
		t.names = append(t.names, match[1])
	}
	t.inURL = len(t.names)
	for _, kept := range c.Keep {
		t.names = append(t.names, kept.From)
	}
	plain := c.IDs == nil && c.ForEach == nil
	address, _, _ := strings.Cut(c.URL, "?")
	_, err := httpclient.Parse(c.URL)
	switch {
	case err != nil && t.inURL > 0:
		return nil, httpclient.Wrong("url", "%w; a placeholder can stand only in the path and the query", err)
	case err != nil:
		return nil, httpclient.Wrong("url", "%w", err)
	case plain && placeholder.MatchString(address):
		return nil, httpclient.Wrong("url", "url has a placeholder: fill it with ids or for_each, or write ${NAME} for a variable")
	case plain && (len(c.Keep) > 0 || len(c.SkipStatus) > 0):
		return nil, httpclient.Wrong("url", "keep and skip_status need ids or for_each")
	case plain:
	case c.IDs != nil && c.ForEach != nil:
		return nil, httpclient.Wrong("ids", "give ids or for_each, not both")
	case t.inURL == 0:
		return nil, httpclient.Wrong("url", "url needs a placeholder, such as {id}")
	case c.IDs != nil && c.IDs.To < c.IDs.From:
		return nil, httpclient.Wrong("ids", "ids: to is less than from")
	case c.IDs != nil && slices.ContainsFunc(t.names, func(name string) bool { return name != "id" }):
		return nil, httpclient.Wrong("ids", "with ids, the only placeholder is {id}")
	}
	return t, nil
}

// requests gives a function that yields the requests in turn, and how many rows make none.
func (t *template) requests(ctx context.Context, rows func(context.Context) (record.Reader, error)) (
	next func() (request, bool), skipped int, err error,
) {
	if ids := t.config.IDs; ids != nil {
		id, ended := ids.From, false
		return func() (request, bool) {
			if ended {
				return request{}, false
			}
			values := slices.Repeat([]record.Value{record.IntValue(id)}, len(t.names))
			id, ended = id+1, id == ids.To
			return t.fill(values), true
		}, 0, nil
	}
	all := []request{{url: t.config.URL}}
	if t.config.ForEach != nil {
		if all, skipped, err = t.forRows(ctx, rows); err != nil {
			return nil, 0, fmt.Errorf("for_each: %w", err)
		}
	}
	return func() (first request, ok bool) {
		if ok = len(all) > 0; ok {
			first, all = all[0], all[1:]
		}
		return first, ok
	}, skipped, nil
}

func (t *template) forRows(ctx context.Context, rows func(context.Context) (record.Reader, error)) (all []request, skipped int, err error) {
	if rows == nil {
		return nil, 0, errors.New("Options.Rows is not set")
	}
	reader, err := rows(ctx)
	if err != nil {
		return nil, 0, err
	}
	seen := map[string]bool{}
	for b, err := range record.Batches(reader) {
		if err != nil {
			return nil, 0, err
		}
		columns, err := t.columns(b.Schema)
		if err != nil {
			return nil, 0, err
		}
		for i := range b.Len() {
			values := make([]record.Value, len(columns))
			for at, column := range columns {
				values[at] = b.Row(i)[column].Clone()
			}
			if slices.ContainsFunc(values[:t.inURL], leadsElsewhere) {
				skipped++
			} else if id := fmt.Sprintf("%q", values); !seen[id] {
				seen[id], all = true, append(all, t.fill(values))
			}
		}
	}
	return all, skipped, nil
}

// leadsElsewhere reports whether a value in a path would name the folder, or the one above it.
func leadsElsewhere(v record.Value) bool {
	return len(v.Data) == 0 || string(v.Data) == "." || string(v.Data) == ".."
}

func (t *template) columns(schema *record.Schema) ([]int, error) {
	columns := make([]int, len(t.names))
	for i, name := range t.names {
		columns[i] = slices.IndexFunc(schema.Fields, func(f record.Field) bool { return f.Name == name || f.Name == record.SnakeCase(name) })
		if columns[i] < 0 {
			return nil, fmt.Errorf("table %s has no column %q", t.config.ForEach.Table, name)
		}
	}
	return columns, nil
}

func (t *template) fill(values []record.Value) request {
	at := -1
	filled := placeholder.ReplaceAllStringFunc(t.config.URL, func(string) string {
		at++
		return strings.ReplaceAll(url.QueryEscape(values[at].String()), "+", "%20")
	})
	return request{url: filled, kept: values[t.inURL:]}
}
