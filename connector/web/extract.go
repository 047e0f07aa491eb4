package web

import (
	"errors"
	"fmt"
	"io"
	"net/url"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/html"
	"github.com/garner/garner/record"
)

// content is all that a crawl may want of a page, so that the page itself need not be kept. One URL
// may be both a list and a detail page, and a fault counts only for the part that is used.
type content struct {
	address string
	links   []string
	items   []item
	tables  []*record.Batch
	notes   []string
	listErr error
	deadEnd bool

	detail    values
	detailErr error
}

// item is a record as its list shows it.
type item struct {
	values
	link   string
	detail *visit
}

// values holds a cell for each field, which is Absent where the selector did not match.
type values []record.Value

func (f *fetcher) extract(page *html.Page, address *url.URL) (c content) {
	c.address = address.String()
	for _, follow := range f.follow {
		c.links = append(c.links, follow.Links(page.Element)...)
	}
	if f.readsTables() {
		c.listErr = f.extractTables(page, &c)
	} else {
		c.items, c.listErr = f.extractItems(page)
	}
	c.deadEnd = len(c.links)+len(c.items)+len(c.tables) == 0
	c.detail, c.detailErr = extractFields(page.Element, f.detailFields)
	return c
}

func (f *fetcher) extractItems(page *html.Page) ([]item, error) {
	elements := []html.Element{page.Element}
	if f.each != nil {
		elements = page.Select(f.each)
	}
	items := make([]item, len(elements))
	for i, element := range elements {
		var err error
		if items[i].values, err = extractFields(element, f.fields); err != nil {
			return nil, err
		}
		if f.detailLink != nil {
			if links := f.detailLink.Links(element); len(links) > 0 {
				items[i].link = links[0]
			}
		}
	}
	return items, nil
}

func extractFields(element html.Element, fields []field) (values, error) {
	row := make(values, len(fields))
	for i, f := range fields {
		value, matched, err := f.compiled.Extract(element)
		if err != nil {
			return nil, fmt.Errorf("field %q: %w", f.Name, err)
		}
		if row[i] = value; !matched {
			row[i].Kind = record.Absent
		}
	}
	return row, nil
}

var anyTable, _ = html.Compile("table")

func (f *fetcher) extractTables(page *html.Page, c *content) error {
	var elements []html.Element
	if f.table != nil {
		elements = html.Outermost(page.Select(f.table))
	} else if len(page.Select(anyTable)) > 0 {
		elements = []html.Element{page.Element}
	}
	for _, element := range elements {
		reader, err := element.Table(format.ReadOptions{Key: f.key})
		if err != nil {
			return err
		}
		for err == nil {
			b := new(record.Batch)
			if err = reader.Read(b); err == nil {
				c.tables = append(c.tables, b)
			}
		}
		c.notes = append(c.notes, reader.(record.Describer).Notes()...)
		if closeErr := reader.Close(); errors.Is(err, io.EOF) {
			err = closeErr
		}
		if err != nil {
			return err
		}
	}
	return nil
}
