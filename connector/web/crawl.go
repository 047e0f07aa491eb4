package web

import (
	"fmt"
	"net/url"

	"github.com/garner/garner/internal/httpclient"
)

// crawl goes through the list pages breadth first. It takes the fetcher's results strictly in turn,
// so neither the order nor any limit depends on which reply comes first.
type crawl struct {
	*fetcher
	queue   []stop
	started int             // how many of the queue are being fetched
	queued  map[string]bool // the list pages, by identity
	counted map[string]bool // those and the detail pages
	read    map[*visit]bool // the list pages, past their redirects
	skipped map[string]skip // by identity
	linked  bool            // a follow selector has matched
	cutOff  string          // the link that the crawl ended at, if it gave no page
}

// stop is a list page to come.
type stop struct {
	url   *url.URL
	depth int
	visit *visit
}

func newCrawl(f *fetcher) *crawl {
	return &crawl{fetcher: f, queued: map[string]bool{}, counted: map[string]bool{}, read: map[*visit]bool{}, skipped: map[string]skip{}}
}

func (c *crawl) start() error {
	for _, u := range c.starts {
		if err := c.enqueue(u, 0); err != nil {
			return err
		}
	}
	return nil
}

func (c *crawl) enqueue(u *url.URL, depth int) error {
	id := c.identity(u)
	if c.queued[id] {
		return nil
	}
	if depth > c.config.MaxDepth {
		return fmt.Errorf("there are pages more than %d links from the start, such as %s; raise max_depth, or narrow follow",
			c.config.MaxDepth, httpclient.Name(u.String()))
	}
	c.queued[id], c.queue = true, append(c.queue, stop{url: u, depth: depth})
	return c.count(id)
}

func (c *crawl) count(id string) error {
	if c.counted[id] = true; len(c.counted) > c.config.MaxPages {
		return fmt.Errorf("there are more than %d pages; raise max_pages, or narrow follow", c.config.MaxPages)
	}
	return nil
}

// admit gives the URL of a link, or nil if it is not to be followed.
func (c *crawl) admit(link string) (*url.URL, error) {
	u, invalid := httpclient.Parse(link)
	if invalid != nil {
		return nil, nil // such as mailto: and javascript:
	}
	reason, err := c.refuses(u)
	if reason != "" {
		c.skipped[c.identity(u)] = reason
		return nil, nil
	}
	return u, err
}

// next gives the next list page, with its detail pages under way, or nil at the end.
func (c *crawl) next() (*visit, error) {
	for len(c.queue) > 0 {
		c.fetchAhead()
		at := c.queue[0]
		c.queue, c.started = c.queue[1:], c.started-1
		v, err := await(at.visit)
		c.cutOff = ""
		switch {
		case err != nil && at.depth > 0 && c.ctx.Err() == nil:
			return nil, fmt.Errorf("page %d: %w", len(c.read)+1, err)
		case err != nil:
			return nil, err
		case v.skipped != "" && at.depth == 0:
			return nil, fmt.Errorf("%s is %s", httpclient.Name(v.url.String()), v.skipped)
		case v.skipped != "":
			c.skipped[c.identity(v.url)] = v.skipped
			c.cutOff = fmt.Sprintf("%s, which is %s", httpclient.Name(v.url.String()), v.skipped)
		case v.listErr != nil:
			return nil, fmt.Errorf("%s: %w", httpclient.Name(v.address), v.listErr)
		case c.read[v]:
			c.cutOff = httpclient.Name(at.url.String()) + ", which redirects to an earlier page"
		default:
			c.read[v], c.queued[c.identity(v.url)] = true, true
			return v, c.branch(v, at.depth)
		}
	}
	return nil, nil
}

func (c *crawl) fetchAhead() {
	for ; c.started < min(len(c.queue), 4*c.client.Concurrency()); c.started++ {
		c.queue[c.started].visit = c.visit(c.queue[c.started].url, 0)
	}
}

// branch takes up the links of a list page.
func (c *crawl) branch(v *visit, depth int) error {
	c.linked = c.linked || len(v.links) > 0
	for _, link := range v.links {
		known := len(c.skipped)
		u, err := c.admit(link)
		if err == nil && u != nil {
			err = c.enqueue(u, depth+1)
		}
		if len(c.skipped) > known {
			c.cutOff = httpclient.Name(link) + ", which may not be read"
		}
		if err != nil {
			return err
		}
	}
	v.links = nil
	c.fetchAhead()
	for i := range v.items {
		u, err := c.admit(v.items[i].link)
		if err != nil {
			return err
		}
		if u != nil {
			if err := c.count(c.identity(u)); err != nil {
				return err
			}
			v.items[i].detail = c.visit(u, 0)
		}
	}
	return nil
}
