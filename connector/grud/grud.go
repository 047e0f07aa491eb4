// Package grud reads a catalogue, and its attachments, from a GRUD (tableaux) server.
//
// [Client.Load] gives [linked.Tables]: the start tables and all that they link to. It never gives a
// table with rows missing, and its result does not depend on the order in which replies arrive.
package grud

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/garner/garner/httppolicy"
	"github.com/garner/garner/internal/httpclient"
	"github.com/garner/garner/linked"
)

// Client speaks to one server. It is safe for concurrent use.
type Client struct {
	base *url.URL
	http *httpclient.Client
}

// New gives a client for the API below a URL. It does not touch the network.
func New(address string, policy httppolicy.Policy) (*Client, error) {
	base, err := httpclient.Parse(address)
	if err != nil {
		return nil, err
	}
	client, err := httpclient.New(policy, address)
	if err != nil {
		return nil, err
	}
	return &Client{base: base, http: client}, nil
}

// Name gives the server's URL without any secret.
func (c *Client) Name() string { return httpclient.Name(c.base.String()) }

// Close drops idle connections.
func (c *Client) Close() error {
	c.http.Close()
	return nil
}

// get hands the body of a reply to parse, which may keep it.
func (c *Client) get(ctx context.Context, u *url.URL, parse func(body []byte) error) error {
	reply, body, err := c.http.Fetch(ctx, httpclient.Request{URL: u.String(), Header: http.Header{"Accept": {"application/json"}}})
	if err != nil {
		return err
	}
	if cap(body) > len(body)+len(body)/8 {
		body = bytes.Clone(body) // rows point into it, and would keep the spare room alive
	}
	if err := parse(body); err != nil {
		return fmt.Errorf("%s answered with status %d, but not as a GRUD server does: %w", httpclient.Name(u.String()), reply.Status, err)
	}
	return nil
}

// list gives the list that a reply has under a key.
func (c *Client) list(ctx context.Context, path, key string) (list linked.Value, err error) {
	err = c.get(ctx, c.base.JoinPath(path), func(body []byte) error {
		reply, err := linked.Check(body)
		if list = reply.Get(key); err == nil && !list.IsList() {
			return fmt.Errorf("the reply has no list of %s", key)
		}
		return err
	})
	return list, err
}
