// Package httpclient carries out an [httppolicy.Policy]. Every connector makes its requests here.
//
// No error of this package holds a credential, a header's value, or a URL's query or user info.
// Use [Name] for any other mention of a URL.
package httpclient

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/garner/garner/httppolicy"
)

// UserAgent is what garner calls itself, unless the policy's headers say otherwise.
const UserAgent = "garner"

const (
	defaultConcurrency = 16
	maxRedirects       = 10
	maxStreamed        = 8 << 30
	maxInMemory        = 256 << 20
)

// Client makes requests under one policy. It is safe for concurrent use.
type Client struct {
	policy    httppolicy.Policy
	transport http.RoundTripper
	homes     map[string]*url.Userinfo // the origins that get credentials
	urlKeys   url.Values               // what looks like a credential in the homes' queries
	secrets   secrets
	tokens    *tokens
	slots     chan struct{}
	limiter   *rate.Limiter
	pause     pause
	backoff   time.Duration
}

// New gives a client that sends credentials to the origins of the given URLs and to no other.
// It checks the policy and the URLs, and does not touch the network.
func New(policy httppolicy.Policy, urls ...string) (*Client, error) {
	if err := policy.Check(); err != nil {
		return nil, err
	}
	concurrency := cmp.Or(policy.Concurrency, defaultConcurrency)
	c := &Client{
		policy: policy, transport: policy.Transport, homes: map[string]*url.Userinfo{}, urlKeys: url.Values{},
		slots:   make(chan struct{}, concurrency),
		limiter: rate.NewLimiter(cmp.Or(rate.Limit(policy.RateLimit), rate.Inf), 1),
		backoff: firstBackoff,
	}
	if c.transport == nil {
		c.transport = &http.Transport{
			Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: concurrency,
			IdleConnTimeout: time.Minute, TLSHandshakeTimeout: stallTime, ReadBufferSize: 64 << 10,
		}
	}
	if err := c.learnCredentials(urls); err != nil {
		return nil, err
	}
	return c, nil
}

// Concurrency gives how many requests may be under way at once. More wait their turn.
func (c *Client) Concurrency() int { return cap(c.slots) }

// SlowTo lowers the rate limit to one request in each interval.
func (c *Client) SlowTo(interval time.Duration) {
	c.limiter.SetLimit(min(c.limiter.Limit(), rate.Every(interval)))
}

// Close drops idle connections. The client can still be used.
func (c *Client) Close() {
	if own, ok := c.transport.(*http.Transport); ok && c.policy.Transport == nil {
		own.CloseIdleConnections()
	}
}

// Request is what to ask for. It must be safe to repeat, whatever its method.
type Request struct {
	Method string // GET by default
	URL    string
	// Header holds what is no secret, such as Accept: it follows redirects anywhere. The policy's headers win.
	Header http.Header
	Body   []byte
	// Accept lists the statuses besides 2xx that are answers rather than errors, such as 304.
	Accept []int
	// Once makes a failure final unless the server names a time to come back, for a request that may well be refused.
	Once bool
	// OnRedirect, if not nil, is asked before each redirect is followed. Its error ends the request.
	OnRedirect func(to *url.URL) error
}

// Response is a reply with a 2xx or accepted status.
type Response struct {
	Status int
	Header http.Header
	// URL is where the reply came from, after redirects. Its query may hold secrets.
	URL *url.URL
	// Size is the length of the body, or -1 if that is not known.
	Size int64
	// Body is valid only during the call that gets the response.
	Body io.Reader
}

// Do makes a request, follows redirects and hands the reply to read. If the body fails midway, the
// request is retried and read is called again, to start over. Any other error of read is given back
// as it is. A refusal by the server is a [*StatusError]. read must make no request of its own.
func (c *Client) Do(ctx context.Context, req Request, read func(*Response) error) error {
	return c.follow(ctx, req, maxStreamed, read)
}

// Fetch is [Client.Do] for a body that is wanted in memory.
func (c *Client) Fetch(ctx context.Context, req Request) (resp *Response, body []byte, err error) {
	err = c.follow(ctx, req, maxInMemory, func(r *Response) error {
		buffer := bytes.NewBuffer(make([]byte, 0, min(max(r.Size, 0), 16<<20)+bytes.MinRead))
		_, err := buffer.ReadFrom(r.Body)
		resp, body = r, buffer.Bytes()
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return resp, body, nil
}

// hop is one request of a chain of redirects.
type hop struct {
	Request
	target *url.URL
	limit  int64
	read   func(*Response) error
}

// redirect is how an attempt says that the answer is elsewhere.
type redirect struct {
	status   int
	location string
}

func (*redirect) Error() string { return "redirected" }

var redirectStatuses = []int{
	http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect,
}

func (c *Client) follow(ctx context.Context, req Request, defaultLimit int64, read func(*Response) error) error {
	target, err := Parse(req.URL)
	if err != nil {
		return err
	}
	req.Method = cmp.Or(req.Method, http.MethodGet)
	h := &hop{Request: req, target: target, limit: cmp.Or(int64(c.policy.MaxSize), defaultLimit), read: read}
	for range maxRedirects + 1 {
		err := c.retry(ctx, h)
		moved, ok := errors.AsType[*redirect](err)
		if !ok {
			return err
		}
		if err := h.move(moved); err != nil {
			return err
		}
	}
	return fmt.Errorf("%s: redirected more than %d times", Name(req.URL), maxRedirects)
}

func (h *hop) move(r *redirect) error {
	to, err := Resolve(h.target, r.location)
	if err != nil {
		return fmt.Errorf("%s: bad redirect: %w", h.name(), err)
	}
	// A query that lost its body on the way would give other records, so only 303 turns a POST into a GET.
	if r.status == http.StatusSeeOther && h.Method != http.MethodHead {
		h.Method, h.Body = http.MethodGet, nil
	}
	if len(h.Body) > 0 && Origin(to) != Origin(h.target) {
		return fmt.Errorf("%s: redirected to %s, and a request's body is sent to no other origin; use that address if you trust it", h.name(), Origin(to))
	}
	if h.OnRedirect != nil {
		if err := h.OnRedirect(to); err != nil {
			return err
		}
	}
	h.target = to
	return nil
}

func (h *hop) name() string { return Name(h.target.String()) }

// attempt makes one request. What may pass is a *passing.
func (c *Client) attempt(ctx context.Context, h *hop, token string) error {
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if err := c.awaitTurn(ctx); err != nil {
		return err
	}
	ctx, watch := startWatch(ctx, c.policy.Timeout)
	defer watch.stop()
	req, err := c.newRequest(ctx, h, token)
	if err != nil {
		return err
	}
	resp, err := c.transport.RoundTrip(req)
	if err != nil {
		return c.failure(ctx, h, watch, err)
	}
	defer resp.Body.Close()
	body := &body{from: resp.Body, left: h.limit, watch: watch}
	if resp.StatusCode/100 != 2 && !slices.Contains(h.Accept, resp.StatusCode) {
		return c.refusal(h, resp, body)
	}
	if resp.ContentLength > h.limit && h.Method != http.MethodHead {
		body.left = -1 // the first read fails; a caller may want no more than the headers
	}
	err = h.read(&Response{Status: resp.StatusCode, Header: resp.Header, URL: h.target, Size: resp.ContentLength, Body: body})
	if body.err != nil {
		return c.failure(ctx, h, watch, body.err)
	}
	return err
}
