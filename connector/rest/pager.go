package rest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strconv"

	"github.com/theory/jsonpath"

	"github.com/garner/garner/internal/httpclient"
)

const (
	byLinkHeader = "link_header"
	byNextURL    = "next_url"
	byCursor     = "cursor"
	byOffset     = "offset"
	byNumber     = "number"

	defaultMaxPages = 100_000
)

// pager is a checked Page with its defaults filled in. By is empty if there is no paging.
type pager struct {
	Page
	start                            int64
	next, hasMore, total, totalPages *jsonpath.Path
}

var pagingDefaults = map[string]struct {
	param, sizeParam string
	start            int64
}{
	byLinkHeader: {sizeParam: "per_page"}, byNextURL: {sizeParam: "limit"}, byCursor: {"cursor", "limit", 0},
	byOffset: {"offset", "limit", 0}, byNumber: {"page", "per_page", 1},
}

func newPager(config *Page) (*pager, error) {
	if config == nil {
		return &pager{}, nil
	}
	p := &pager{Page: *config}
	defaults, known := pagingDefaults[p.By]
	told := p.By == byNextURL || p.By == byCursor
	switch {
	case !known:
		return nil, httpclient.Wrong("page", "page.by must be link_header, next_url, cursor, offset or number")
	case told && (p.Path == "") == (p.Header == ""):
		return nil, httpclient.Wrong("page", "paging by %s needs either path, such as $.next, or header", p.By)
	case !told && p.Path+p.Header != "":
		return nil, httpclient.Wrong("page", "page.path and page.header are for next_url and cursor")
	case defaults.param == "" && p.Param != "":
		return nil, httpclient.Wrong("page", "page.param is for cursor, offset and number")
	case p.Start != nil && !p.counts():
		return nil, httpclient.Wrong("page", "page.start is for offset and number")
	case p.Size < 0 || p.MaxPages < 0:
		return nil, httpclient.Wrong("page", "page.size and page.max_pages cannot be negative")
	case p.SizeParam != "" && p.Size == 0:
		return nil, httpclient.Wrong("page", "page.size_param needs page.size")
	}
	p.Param, p.SizeParam = cmp.Or(p.Param, defaults.param), cmp.Or(p.SizeParam, defaults.sizeParam)
	p.start, p.MaxPages = defaults.start, cmp.Or(p.MaxPages, defaultMaxPages)
	if p.Start != nil {
		p.start = int64(*p.Start)
	}
	var mistakes []error
	compile := func(key, text string) *jsonpath.Path {
		path, err := compilePath(text)
		if err != nil {
			mistakes = append(mistakes, httpclient.Wrong("page", "page.%s: %q is not a JSONPath: %w", key, text, err))
		}
		return path
	}
	p.next, p.hasMore = compile("path", p.Path), compile("has_more", p.HasMore)
	p.total, p.totalPages = compile("total", p.Total), compile("total_pages", p.TotalPages)
	return p, errors.Join(mistakes...)
}

// first gives the first offset or number. An address that was copied with page=0 in it starts there.
func (p *pager) first(address *url.URL) int64 {
	if written, err := strconv.ParseInt(address.Query().Get(p.Param), 10, 64); err == nil && p.Start == nil && p.In != "body" {
		return written
	}
	return p.start
}

// guessesStart reports whether nothing but the default says that page numbers count from 1.
func (p *pager) guessesStart(address *url.URL) bool {
	return p.By == byNumber && p.Start == nil && (p.In == "body" || !address.Query().Has(p.Param))
}

// counts reports whether the next page is worked out, rather than told by the server.
func (p *pager) counts() bool { return p.By == byOffset || p.By == byNumber }

// verdict is what the server says about further pages.
type verdict int

const (
	unsaid verdict = iota
	moreFollow
	noMore
)

func verdictOf(more bool) verdict {
	if more {
		return moreFollow
	}
	return noMore
}

// judge reads what a reply says of further pages, after so many pages and records, its own included.
func (p *pager) judge(r *reply, pages, records int64) (verdict, error) {
	if r.outline == nil {
		return unsaid, nil
	}
	said := unsaid
	if p.hasMore == nil {
		if more, found := findHasMore(r.outline); found {
			said = verdictOf(more)
		}
	} else if value, found := r.at(p.hasMore); found || pages == 1 && r.count > 0 {
		more, ok := truth(value)
		if !ok {
			return unsaid, fmt.Errorf("the reply has no truth value at %q; check page.has_more", p.HasMore)
		}
		said = verdictOf(more)
	}
	for _, limit := range []struct {
		path *jsonpath.Path
		unit string
		have int64
	}{{p.total, "records", records}, {p.totalPages, "pages", pages}} {
		value, found := r.at(limit.path)
		if limit.path == nil || !found && (pages > 1 || r.count == 0) {
			continue
		}
		total, err := strconv.ParseInt(fmt.Sprint(value), 10, 64)
		switch {
		case err != nil:
			return unsaid, fmt.Errorf("the reply has no number of %s at %q", limit.unit, limit.path)
		case limit.have < total && (said == noMore || r.count == 0 && limit.path == p.total):
			return unsaid, fmt.Errorf("the pages end after %d of %d %s", limit.have, total, limit.unit)
		case limit.have < total || said == unsaid:
			said = verdictOf(limit.have < total)
		}
	}
	return said, nil
}

// pointer gives the cursor or the URL that a reply names, or nil. found is false if it does not mention one.
func (p *pager) pointer(r *reply) (value any, found bool, err error) {
	switch {
	case p.By == byLinkHeader:
		value, _ = nextLink(r.headers.Values("Link"))
		found = r.headers.Get("Link") != ""
	case p.Header != "":
		value, found = r.headers.Get(p.Header), len(r.headers.Values(p.Header)) > 0
	case r.format == "csv" || r.format == "tsv":
		return nil, false, errors.New("CSV has no place for page.path; use page.header")
	default:
		value, found = r.at(p.next)
	}
	_, isText := value.(string)
	_, isNumber := value.(json.Number)
	_, isList := value.([]any)
	switch {
	case value == nil, value == "", value == false:
		return nil, found, nil
	case isText, p.By == byCursor && (isNumber || isList && p.In == "body"):
		return value, true, nil
	}
	return nil, true, fmt.Errorf("what the reply has at %q is no %s; check page.path", p.Path, p.By)
}
