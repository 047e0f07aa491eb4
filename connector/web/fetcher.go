package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/garner/garner/format/html"
	"github.com/garner/garner/internal/httpclient"
)

const (
	maxRedirects   = 10
	maxRobotsBytes = 512 << 10
	maxCrawlDelay  = time.Minute
)

// skip is a reason to leave a link alone. It is an error for a start page.
type skip string

const (
	offSite    skip = "on another origin"
	disallowed skip = "forbidden by robots.txt"
	notHTML    skip = "not HTML"
)

// visit is the one fetch of a URL. All but url is set once done is closed.
type visit struct {
	url  *url.URL
	done chan struct{}

	movedTo *visit
	skipped skip
	err     error
	content
}

// fetcher visits pages in the background. It is safe for concurrent use.
type fetcher struct {
	*Site
	ctx     context.Context
	key     []string
	robots  map[string]func() (robots, error) // by origin
	running sync.WaitGroup

	mu     sync.Mutex
	visits map[string]*visit
}

func newFetcher(ctx context.Context, site *Site, key []string) *fetcher {
	f := &fetcher{Site: site, ctx: ctx, key: key, robots: map[string]func() (robots, error){}, visits: map[string]*visit{}}
	for _, start := range site.starts {
		origin := httpclient.Origin(start)
		f.robots[origin] = sync.OnceValues(func() (robots, error) { return f.fetchRobots(origin) })
	}
	return f
}

// identity is the same for all spellings of a URL.
func (f *fetcher) identity(u *url.URL) string {
	return httpclient.Origin(u) + normalEscapes(strings.TrimSuffix(f.client.WithoutCredentials(u).RequestURI(), "?"))
}

// refuses says why a URL must not be fetched, if it must not.
func (f *fetcher) refuses(u *url.URL) (skip, error) {
	load := f.robots[httpclient.Origin(u)]
	if load == nil {
		return offSite, nil
	}
	rules, err := load()
	if err != nil || rules.allows(u) {
		return "", err
	}
	return disallowed, nil
}

func (f *fetcher) fetchRobots(origin string) (rules robots, err error) {
	agent := httpclient.UserAgent
	for name, value := range f.config.Headers {
		if strings.EqualFold(name, "User-Agent") {
			agent = value
		}
	}
	req := httpclient.Request{URL: origin + "/robots.txt", OnRedirect: func(to *url.URL) error {
		if httpclient.Origin(to) != origin {
			return leavesOrigin(origin+"/robots.txt", to)
		}
		return nil
	}}
	err = f.client.Do(f.ctx, req, func(resp *httpclient.Response) error {
		text, err := io.ReadAll(io.LimitReader(resp.Body, maxRobotsBytes))
		rules = parseRobots(string(text), agent)
		return err
	})
	switch status := httpclient.StatusOf(err); {
	case status/100 == 4 && status != http.StatusTooManyRequests && status != http.StatusRequestTimeout:
		return robots{}, nil
	case err != nil:
		return rules, err
	case rules.delay > maxCrawlDelay:
		return rules, fmt.Errorf("%s asks for %s between pages, and garner waits %s at most", req.URL, rules.delay, maxCrawlDelay)
	}
	f.client.SlowTo(rules.delay)
	return rules, nil
}

func leavesOrigin(from string, to *url.URL) error {
	return fmt.Errorf("%s redirects to another origin, %s; put an address there in url if it is to be read", from, httpclient.Origin(to))
}

// visit starts to fetch a URL, unless that has been done.
func (f *fetcher) visit(u *url.URL, redirects int) *visit {
	id := f.identity(u)
	f.mu.Lock()
	defer f.mu.Unlock()
	v := f.visits[id]
	if v == nil {
		v = &visit{url: u, done: make(chan struct{})}
		f.visits[id] = v
		f.running.Go(func() {
			defer close(v.done)
			v.err = f.fetch(v, redirects)
		})
	}
	return v
}

// errMoved stops the client at a redirect, whose target is a visit of its own.
var errMoved = errors.New("moved")

func (f *fetcher) fetch(v *visit, redirects int) (err error) {
	if v.skipped, err = f.refuses(v.url); err != nil || v.skipped != "" {
		return err
	}
	req := httpclient.Request{URL: v.url.String(), Header: http.Header{"Accept": {"text/html, */*;q=0.5"}}}
	req.OnRedirect = func(to *url.URL) error {
		switch {
		case f.robots[httpclient.Origin(to)] == nil:
			return leavesOrigin(httpclient.Name(req.URL), to)
		case redirects == maxRedirects:
			return tooManyRedirects(v)
		case f.identity(to) == f.identity(v.url):
			return nil
		}
		v.movedTo = f.visit(to, redirects+1)
		return errMoved
	}
	err = f.client.Do(f.ctx, req, func(resp *httpclient.Response) error {
		contentType := resp.Header.Get("Content-Type")
		if !mayBeHTML(contentType) {
			v.skipped = notHTML
			return nil
		}
		if resp.Status != http.StatusOK && resp.Status != http.StatusNonAuthoritativeInfo || resp.Size == 0 {
			return fmt.Errorf("%s: the server answered %d %s, but not with a whole page", httpclient.Name(req.URL), resp.Status, http.StatusText(resp.Status))
		}
		address := f.client.WithoutCredentials(v.url)
		page, err := html.Parse(resp.Body, address, cmp.Or(f.config.Encoding, html.Charset(contentType)))
		if err != nil {
			return fmt.Errorf("%s: %w", httpclient.Name(req.URL), err)
		}
		v.content = f.extract(page, address)
		return nil
	})
	if errors.Is(err, errMoved) {
		return nil
	}
	return err
}

func tooManyRedirects(v *visit) error {
	return fmt.Errorf("%s: redirected more than %d times", httpclient.Name(v.url.String()), maxRedirects)
}

func mayBeHTML(contentType string) bool {
	mediaType, _, _ := mime.ParseMediaType(contentType)
	return mediaType == "" || mediaType == "text/plain" || strings.Contains(mediaType, "html") || strings.HasSuffix(mediaType, "/xml")
}

// await waits for a visit, and gives the one at the end of its redirects.
func await(first *visit) (*visit, error) {
	v := first
	for range maxRedirects + 1 {
		if <-v.done; v.movedTo == nil {
			return v, v.err
		}
		v = v.movedTo
	}
	return nil, tooManyRedirects(first)
}
