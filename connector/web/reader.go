package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/garner/garner/internal/httpclient"
	"github.com/garner/garner/record"
)

// listsAhead is how many list pages may be read while the first of them waits for its detail pages.
const listsAhead = 16

// reader turns the pages of a crawl into batches.
type reader struct {
	*crawl
	cancel  context.CancelFunc
	options Options
	pending []*visit
	err     error

	schema  *record.Schema
	records int64
	pages   int64
	matched []bool // by field
	found   bool   // each or table has matched
	details bool   // a detail page has been read
	notes   []string
	// deadEnds are the list pages with neither records nor links, which an error page with status 200 is too.
	deadEnds []string
}

func newReader(ctx context.Context, site *Site, options Options) *reader {
	ctx, cancel := context.WithCancel(ctx)
	r := &reader{crawl: newCrawl(newFetcher(ctx, site, options.Key)), cancel: cancel, options: options}
	var fields []record.Field
	for _, f := range slices.Concat(site.fields, site.detailFields) {
		fields = append(fields, record.Field{Name: f.Name})
	}
	r.useFields(fields)
	r.matched, r.err = make([]bool, len(fields)), r.start()
	return r
}

func (r *reader) useFields(fields []record.Field) {
	if r.config.PageURL != "" {
		fields = append(slices.Clip(fields), record.Field{Name: r.config.PageURL})
	}
	if r.schema == nil || !slices.EqualFunc(fields, r.schema.Fields, func(a, b record.Field) bool { return a.Name == b.Name }) {
		r.schema = &record.Schema{Fields: fields, Unit: unit}
	}
}

// Read implements record.Reader.
func (r *reader) Read(b *record.Batch) error {
	b.Reset(r.schema)
	for r.err == nil && !b.Full() {
		if r.err = r.readAhead(); r.err != nil {
			break
		}
		v := r.pending[0]
		switch {
		case len(v.tables) > 0:
			r.addTable(b, v)
			return nil
		case len(v.items) > 0:
			r.err = r.addItem(b, v)
		default:
			r.finishPage(v)
		}
	}
	if r.err == nil || errors.Is(r.err, io.EOF) && b.Len() > 0 {
		return nil
	}
	return r.err
}

// readAhead makes sure that a page is pending, or gives the crawl's end.
func (r *reader) readAhead() error {
	for len(r.queue) > 0 && (len(r.pending) == 0 || r.detailLink != nil && len(r.pending) < listsAhead) {
		v, err := r.next()
		if err != nil {
			return err
		}
		if v != nil {
			if r.pending = append(r.pending, v); v.deadEnd {
				r.deadEnds = append(r.deadEnds, httpclient.Name(v.address))
			}
		}
	}
	if len(r.pending) == 0 {
		return r.end()
	}
	return nil
}

func (r *reader) finishPage(v *visit) {
	for _, note := range v.notes {
		if note = strings.Replace(note, "--sheet", "table", 1); !slices.Contains(r.notes, note) && len(r.notes) < 5 {
			r.notes = append(r.notes, note)
		}
	}
	v.items, v.tables, r.pending = nil, nil, r.pending[1:]
	if r.pages++; r.options.OnProgress != nil {
		r.options.OnProgress(r.pages, int64(len(r.read)+len(r.queue)))
	}
}

func (r *reader) addItem(b *record.Batch, v *visit) error {
	first := v.items[0]
	v.items, r.found = v.items[1:], true
	var detail values
	if first.detail != nil {
		page, err := await(first.detail)
		switch {
		case err != nil:
			return fmt.Errorf("the detail page of record %d: %w", r.records+1, err)
		case page.detailErr != nil:
			return fmt.Errorf("%s: %w", httpclient.Name(page.address), page.detailErr)
		case page.skipped != "":
			r.skipped[r.identity(page.url)] = page.skipped
		default:
			detail, r.details = page.detail, true
		}
	}
	row := r.addRow(b, v)
	copy(row[copy(row, first.values):], detail)
	for i := range len(first.values) + len(detail) {
		if row[i].Kind == record.Absent {
			row[i] = record.Value{}
		} else {
			r.matched[i] = true
		}
	}
	return nil
}

func (r *reader) addRow(b *record.Batch, v *visit) []record.Value {
	r.records++
	row := b.AddRow(r.records)
	if r.config.PageURL != "" {
		row[len(row)-1] = record.TextValue(v.address)
	}
	return row
}

func (r *reader) addTable(b *record.Batch, v *visit) {
	table := v.tables[0]
	v.tables, r.found = v.tables[1:], r.found || len(table.Schema.Fields) > 0
	r.useFields(table.Schema.Fields)
	b.Reset(r.schema)
	for i := range table.Len() {
		copy(r.addRow(b, v), table.Row(i))
	}
	for _, reject := range table.Rejects {
		reject.Err.Source = httpclient.Name(v.address)
		b.Rejects = append(b.Rejects, reject)
	}
}

// end gives io.EOF if the crawl found what it was to look for.
func (r *reader) end() error {
	switch {
	case r.found:
	case r.each != nil:
		return fmt.Errorf("each: %q matches nothing on any page; garner runs no scripts, so check the page's source", r.config.Each)
	case r.table != nil:
		return fmt.Errorf("table: %q matches no table with rows on any page", r.config.Table)
	default:
		return errors.New("no page has a table with rows; give each and fields to read other markup")
	}
	if r.detailLink != nil && !r.details {
		return fmt.Errorf("detail: the link %q leads to no page that may be read", r.config.Detail.Link)
	}
	for i, f := range slices.Concat(r.fields, r.detailFields) {
		if !r.matched[i] && !f.Optional {
			return fmt.Errorf("field %q: %q matches nothing in any record; correct it, or write {select: %[2]q, optional: true}", f.Name, f.Select)
		}
	}
	doubts := r.doubts()
	if r.cutOff != "" {
		doubts = append(doubts, "the crawl ended at a link to "+r.cutOff)
	}
	if len(doubts) > 0 && r.options.OnDoubt != nil {
		r.options.OnDoubt(doubts[0])
	}
	return io.EOF
}

// doubts gives the signs that the crawl may have ended early.
func (r *reader) doubts() (doubts []string) {
	if len(r.follow) > 0 && !r.linked {
		doubts = append(doubts, fmt.Sprintf("no further pages: follow (%s) matches no link", strings.Join(r.config.Follow, ", ")))
	}
	if len(r.deadEnds) > 0 {
		doubts = append(doubts, fmt.Sprintf("pages with no record and no link to follow: %d, such as %s", len(r.deadEnds), r.deadEnds[0]))
	}
	return doubts
}

// Notes implements record.Describer.
func (r *reader) Notes() []string {
	notes := slices.Concat(r.notes, r.doubts())
	counts := map[skip]int{}
	for _, reason := range r.skipped {
		counts[reason]++
	}
	for _, reason := range []skip{offSite, disallowed, notHTML} {
		if counts[reason] > 0 {
			notes = append(notes, fmt.Sprintf("links skipped that are %s: %d", reason, counts[reason]))
		}
	}
	return notes
}

// Close implements record.Reader.
func (r *reader) Close() error {
	r.cancel()
	r.running.Wait()
	r.client.Close()
	return nil
}
