// Package web reads records from web pages, by CSS selectors or from tables.
//
// A crawl stays on the origins of its start pages, obeys robots.txt and fetches each URL once. It
// fetches several pages at once, and gives their records in breadth-first order.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/garner/garner/format/html"
	"github.com/garner/garner/internal/httpclient"
	"github.com/garner/garner/record"
)

const (
	defaultMaxPages = 10_000
	defaultMaxDepth = 1000
	defaultMaxSize  = 32 << 20 // a parsed page takes many times its size
	unit            = "record"
)

// Site is a checked [Config].
type Site struct {
	config Config
	starts []*url.URL
	client *httpclient.Client

	follow       []*html.Field
	each, table  *html.Selector
	detailLink   *html.Field
	fields       []field
	detailFields []field
}

type field struct {
	Field
	compiled *html.Field
}

// New checks a config and compiles its selectors. It does not touch the network.
func New(config Config) (site *Site, err error) {
	config.MaxPages, config.MaxDepth = cmp.Or(config.MaxPages, defaultMaxPages), cmp.Or(config.MaxDepth, defaultMaxDepth)
	config.MaxSize = cmp.Or(config.MaxSize, defaultMaxSize)
	site = &Site{config: config}
	if err := errors.Join(site.check(), site.compile()); err != nil {
		return nil, err
	}
	for _, text := range config.URLs {
		start, err := httpclient.Parse(text)
		if err != nil {
			return nil, httpclient.Wrong("url", "%w", err)
		}
		site.starts = append(site.starts, start)
	}
	if site.client, err = httpclient.New(config.Policy, config.URLs...); err != nil {
		return nil, err
	}
	return site, nil
}

func (s *Site) check() error {
	switch c := &s.config; {
	case len(c.URLs) == 0:
		return httpclient.Wrong("url", "name a page to start from")
	case c.MaxPages < 0 || c.MaxDepth < 0:
		return httpclient.Wrong("max_pages", "max_pages and max_depth cannot be negative")
	case c.Table != "" && (c.Each != "" || !s.readsTables()):
		return httpclient.Wrong("table", "table cannot be combined with each, fields or detail")
	case c.Each != "" && s.readsTables():
		return httpclient.Wrong("each", `each needs fields, such as {title: h2, url: a@href}`)
	case c.Detail != nil && len(c.Detail.Fields) == 0:
		return httpclient.Wrong("detail", "detail needs fields")
	}
	if _, err := html.Parse(strings.NewReader(""), nil, s.config.Encoding); err != nil {
		return httpclient.Wrong("encoding", "%w", err)
	}
	return nil
}

func (s *Site) readsTables() bool { return len(s.config.Fields) == 0 && s.config.Detail == nil }

func (s *Site) compile() error {
	var mistakes []error
	note := func(key, what string, err error) {
		if err != nil {
			mistakes = append(mistakes, httpclient.Wrong(key, "%s: %w", what, err))
		}
	}
	selector := func(key, css string) (compiled *html.Selector) {
		if css != "" {
			var err error
			compiled, err = html.Compile(css)
			note(key, key, err)
		}
		return compiled
	}
	links := func(key, spec string) *html.Field {
		compiled, err := html.CompileLinks(spec)
		note(key, key, err)
		return compiled
	}
	names := []string{s.config.PageURL}
	fields := func(key string, all []Field) (compiled []field) {
		for _, f := range all {
			extractor, err := html.CompileField(f.Select)
			if slices.Contains(names, f.Name) {
				err = errors.New("each field needs a name of its own")
			}
			note(key, fmt.Sprintf("field %q", f.Name), err)
			compiled, names = append(compiled, field{f, extractor}), append(names, f.Name)
		}
		return compiled
	}
	s.each, s.table, s.fields = selector("each", s.config.Each), selector("table", s.config.Table), fields("fields", s.config.Fields)
	for _, spec := range s.config.Follow {
		s.follow = append(s.follow, links("follow", spec))
	}
	if detail := s.config.Detail; detail != nil {
		s.detailLink, s.detailFields = links("detail", detail.Link), fields("detail", detail.Fields)
	}
	return errors.Join(mistakes...)
}

// Options holds what one run knows.
type Options struct {
	// Key names the key columns, which help to find a page's main table.
	Key []string
	// OnProgress, if not nil, is told how many pages have been read, and how many are known.
	OnProgress func(done, known int64)
	// OnDoubt, if not nil, is told at the end of a sign that pages may have been missed: follow has
	// matched no link, the last link gave no page, or a page had neither records nor links, as an error or login page would.
	OnDoubt func(reason string)
}

// Source gives the site's records. Each opening crawls anew, so give a load a [record.Spool] of it.
// A reader ends with io.EOF only if every page was read and every selector but follow matched somewhere.
func (s *Site) Source(options Options) record.Source {
	return record.Source{
		Name: httpclient.Name(s.config.URLs[0]),
		Open: func(ctx context.Context) (record.Reader, error) { return newReader(ctx, s, options), nil },
	}
}
