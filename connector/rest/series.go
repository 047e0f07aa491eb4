package rest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/garner/garner/internal/httpclient"
	"github.com/garner/garner/record"
)

// Some servers give empty pages on the way, and some give new cursors for ever once the records
// have ended. So many empty pages in a row are the end, or are an error if more are promised.
const (
	maxEmptyPages    = 25
	maxEmptyPromises = 1000
)

// maxSameStarts is how many pages in a row may start with one key. Records that hold the time of the
// request never repeat to the byte, even if the server ignores the page parameter.
const maxSameStarts = 100

// series is the pages of one request.
type series struct {
	*fetch
	address  *url.URL
	kept     []record.Value
	keptJSON []byte
	size     int64

	layout  layout
	pages   []page // those with records
	taken   int64
	records int64
	empties int
	sums    map[uint64]int64 // the number of each page, by the sum of its records
	lists   []string
	notes   []string
	doubt   string // the server's word that there are records which were not read
	missing bool

	openingKey string // the first of the first page
	firstKey   string // of the last page
	sameStarts int
	claimed    int64 // the records in all, as the last page that counted them had it
}

func (f *fetch) pageThrough(ctx context.Context, first request) (s *series, err error) {
	s = &series{fetch: f, kept: first.kept, size: int64(f.pager.Size), sums: map[uint64]int64{}}
	if s.address, err = httpclient.Parse(first.url); err != nil {
		return nil, err
	}
	for i, kept := range f.config.Keep {
		if i > 0 {
			s.keptJSON = append(s.keptJSON, ',')
		}
		s.keptJSON = record.AppendJSON(append(record.AppendJSONString(s.keptJSON, []byte(kept.Name)), ':'), first.kept[i])
	}
	if f.pager.counts() {
		err = s.count(ctx)
	} else {
		err = s.follow(ctx)
	}
	if err == nil && f.pager.guessesStart(s.address) && (s.claimed == 0 || s.records < s.claimed) {
		if err := s.checkPageZero(ctx); err != nil {
			return nil, err
		}
	}
	if s.records < s.claimed && f.config.IDs == nil && f.config.ForEach == nil && s.since == nil {
		s.doubt = cmp.Or(s.doubt, fmt.Sprintf("the server counts %d records, but gave %d; check page, whose total makes that an error", s.claimed, s.records))
	}
	if s.doubt != "" && f.config.Since != nil { // the cursor would move past them for good
		return nil, s.faultf("%s", s.doubt)
	}
	status := httpclient.StatusOf(err)
	switch {
	case err == nil, s.taken > 0 && slices.Contains(f.pager.EndStatus, status):
		return s, nil
	case s.taken == 0 && slices.Contains(f.config.SkipStatus, status):
		s.missing = true
		return s, nil
	case s.taken == 0 || ctx.Err() != nil:
		return nil, err
	case f.pager.counts() && (status == http.StatusNotFound || status == http.StatusBadRequest):
		err = fmt.Errorf("%w; if that is how its pages end, set page.end_status: %d", err, status)
	}
	return nil, fmt.Errorf("page %d: %w", s.taken+1, err)
}

// parameters gives those of a page at a position, which is nil for the first page of a cursor.
func (s *series) parameters(position any) (parameters []parameter) {
	if s.since != nil {
		parameters = append(parameters, parameter{s.config.Since.Param, s.config.Since.In, s.since.value()})
	}
	if s.size > 0 {
		parameters = append(parameters, parameter{s.pager.SizeParam, s.pager.In, s.size})
	}
	if position != nil {
		parameters = append(parameters, parameter{s.pager.Param, s.pager.In, position})
	}
	return parameters
}

// prepare gives a function that fetches a page, and that is safe to run beside the series.
func (s *series) prepare(address *url.URL, parameters []parameter) func(context.Context) (*reply, error) {
	req, err := s.config.request(*address, parameters)
	expected := s.layout
	return func(ctx context.Context) (*reply, error) {
		if err != nil {
			return nil, err
		}
		return s.get(ctx, req, expected)
	}
}

func (s *series) faultf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", httpclient.Name(s.address.String()), fmt.Errorf(format, args...))
}

// judge checks a reply before it is taken, and gives what it says of further pages.
func (s *series) judge(r *reply) (verdict, error) {
	if s.pager.By == "" {
		return noMore, nil
	}
	if earlier, repeated := s.sums[r.sum]; repeated && r.count > 0 {
		return unsaid, s.faultf("it repeats page %d, so the end was not reached; check that the server takes the page settings, "+
			"or say where the pages end with page.total or page.has_more", earlier)
	}
	if s.sameStarts >= maxSameStarts && r.count > 0 {
		return unsaid, s.faultf("%d pages in a row start with the same key, so the end was not reached; check that the server takes the page settings", maxSameStarts)
	}
	said, err := s.pager.judge(r, s.taken+1, s.records+r.count)
	switch {
	case err != nil:
		return unsaid, s.faultf("%w", err)
	case s.taken >= int64(s.pager.MaxPages) && (r.count > 0 || said == moreFollow):
		return unsaid, s.faultf("there are more than %d pages; raise page.max_pages", s.pager.MaxPages)
	case said == moreFollow && r.count == 0 && (s.pager.By == byOffset || s.empties >= maxEmptyPromises):
		return unsaid, s.faultf("the server says that there are more records, but gives none")
	}
	return said, nil
}

func (s *series) take(r *reply) {
	s.taken, s.records, s.layout = s.taken+1, s.records+r.count, r.layout
	if s.sameStarts++; r.firstKey == "" || r.firstKey != s.firstKey {
		s.firstKey, s.sameStarts = r.firstKey, 1
	}
	if s.taken == 1 {
		s.openingKey = r.firstKey
	}
	s.claimed = cmp.Or(claimedTotal(r.outline), s.claimed)
	if s.empties++; r.count > 0 {
		s.empties, s.sums[r.sum], s.pages = 0, s.taken, append(s.pages, r.page)
		s.lists = union(s.lists, r.lists)
		s.report(r.count)
	}
}

// follow goes from page to page as the server directs.
func (s *series) follow(ctx context.Context) error {
	next, seen := s.prepare(s.address, s.parameters(nil)), map[string]bool{}
	for {
		r, err := next(ctx)
		if err != nil {
			return err
		}
		said, err := s.judge(r)
		if err != nil {
			return err
		}
		if next = nil; said != noMore {
			if next, err = s.after(r, said, seen); err != nil {
				return s.faultf("%w", err)
			}
		}
		if s.take(r); next == nil {
			s.remark(r)
			return nil
		}
	}
}

// after gives the page after r, or nil at the end.
func (s *series) after(r *reply, said verdict, seen map[string]bool) (func(context.Context) (*reply, error), error) {
	pointer, _, err := s.pager.pointer(r)
	switch {
	case err != nil:
		return nil, err
	case pointer == nil && said == moreFollow:
		return nil, errors.New("the server says that there are more records, but names no next page; check page")
	case pointer == nil:
		return nil, nil
	}
	address, parameters, id := s.address, s.parameters(pointer), fmt.Sprint(pointer)
	if s.pager.By != byCursor {
		if address, err = httpclient.Resolve(r.url, id); err != nil {
			return nil, errors.New("the next page's URL is not valid")
		}
		if s.config.Method == http.MethodPost && httpclient.Origin(address) != httpclient.Origin(s.address) {
			return nil, fmt.Errorf("the next page is at %s, and a request's body is sent to no other origin", httpclient.Origin(address))
		}
		id, parameters = address.String(), slices.DeleteFunc(s.parameters(nil), func(p parameter) bool { return p.in != "body" })
	}
	switch {
	case r.count == 0 && said == unsaid && (seen[id] || s.empties >= maxEmptyPages):
		return nil, nil
	case seen[id]:
		return nil, errors.New("it repeats an earlier cursor or next URL, so the end was not reached; check page")
	}
	seen[id] = true
	return s.prepare(address, parameters), nil
}

// remark notes signs in the last reply that the paging is set up wrongly.
func (s *series) remark(last *reply) {
	if s.pager.By == "" {
		_, linked := nextLink(last.headers.Values("Link"))
		if more, said := findHasMore(last.outline); linked {
			s.doubt = "the server links to a next page, which was not read; set page: {by: link_header}"
		} else if more && said {
			s.doubt = "the server says that there are more records, which were not read; set page"
		}
	} else if _, found, _ := s.pager.pointer(last); !found && s.taken == 1 && last.count > 0 && s.pager.Path != "" {
		s.notes = append(s.notes, fmt.Sprintf("one page read: it has nothing at %q", s.pager.Path))
	}
}

// count works the pages out by offset or number, and fetches ahead while they come evenly filled.
// An offset moves on by the records that came, whatever was asked for.
func (s *series) count(ctx context.Context) error {
	ahead := newQueue[*reply](ctx)
	defer ahead.drop()
	position, stride, width := s.pager.first(s.address), int64(1), 1
	for previous := s.size; ; {
		for ahead.len() < width {
			ahead.add(s.prepare(s.address, s.parameters(position+int64(ahead.len())*stride)))
		}
		r, err := ahead.next()
		if status := httpclient.StatusOf(err); s.taken == 1 && s.size != int64(s.pager.Size) && status/100 == 4 {
			s.size = int64(s.pager.Size) // the server takes only certain sizes
			continue
		}
		if err != nil {
			return err
		}
		said, err := s.judge(r)
		if err != nil {
			return err
		}
		if s.take(r); said == noMore || r.count == 0 && said == unsaid {
			return nil
		}
		if s.pager.By == byOffset && r.count != stride {
			ahead.drop()
			stride, width = r.count, 1
		}
		if s.pager.By == byNumber && s.taken == 1 && r.count > 0 && r.count < s.size {
			s.size = r.count // a server that caps a page may still count pages by the size that was asked for
			previous = 0
		}
		if r.count == previous && s.config.IDs == nil && s.config.ForEach == nil {
			width = s.client.Concurrency()
		}
		position, previous = position+stride, r.count
	}
}

// checkPageZero looks whether the server counts its pages from 0, so that starting at 1 has missed
// records. One that counts from 1 refuses page 0, answers with another of its pages, or counts its keys back below zero.
func (s *series) checkPageZero(ctx context.Context) error {
	req, err := s.config.request(*s.address, s.parameters(int64(0)))
	if err != nil {
		return err
	}
	req.Once = true
	zero, err := s.get(ctx, req, s.layout)
	if err != nil || zero.count == 0 || s.sums[zero.sum] > 0 {
		return ctx.Err()
	}
	if key := zero.firstKey; key != "" && (key == s.openingKey || key[0] == '-') {
		return nil
	}
	return s.faultf("page 0 has records that were not read, so the server seems to count from 0; set page.start to 0, or to 1 if it does not")
}

func union(names, more []string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
