// Package rest reads records from HTTP APIs that answer in JSON, XML or CSV.
//
// [API.Fetch] gets every page into a temporary file, and fails unless it reaches a clean end. What it
// gives can then be read quickly, any number of times.
package rest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/json"
	"github.com/garner/garner/internal/httpclient"
	"github.com/garner/garner/record"
)

// API is a checked [Config].
type API struct {
	config   Config
	name     string
	client   *httpclient.Client
	template *template
	pager    *pager
}

// New checks a config. It does not touch the network.
func New(config Config) (api *API, err error) {
	if config.Method = strings.ToUpper(config.Method); config.Method == "" && config.Body != "" {
		config.Method = http.MethodPost
	}
	if config.SkipStatus == nil && config.IDs != nil {
		config.SkipStatus = []int{http.StatusNotFound, http.StatusGone}
	}
	api = &API{config: config}
	if api.template, err = newTemplate(&config); err != nil {
		return nil, err
	}
	if api.client, err = httpclient.New(config.Policy, config.URL); err != nil {
		return nil, err
	}
	api.client.HideCredentialsOf(string(config.Body))
	if api.pager, err = newPager(config.Page); err != nil {
		return nil, err
	}
	api.name = strings.NewReplacer("%7B", "{", "%7D", "}").Replace(httpclient.Name(config.URL))
	if err := api.check(); err != nil {
		return nil, err
	}
	return api, nil
}

func (a *API) check() error {
	c := &a.config
	inBody := a.pager.In == "body" || c.Since != nil && c.Since.In == "body"
	_, notObject := withMembers(c.Body, nil)
	_, known := formats[c.Format]
	switch {
	case !slices.Contains([]string{"", http.MethodGet, http.MethodPost}, c.Method):
		return httpclient.Wrong("method", "method must be GET or POST")
	case c.Method != http.MethodPost && (c.Body != "" || inBody):
		return httpclient.Wrong("method", "a body needs method: POST")
	case inBody && notObject != nil:
		return httpclient.Wrong("body", "a parameter can go only into a body that is a JSON object")
	case c.Format != "" && !known:
		return httpclient.Wrong("format", "format must be json, jsonl, xml, csv or tsv")
	case c.Since != nil && (c.Since.Field == "" || c.Since.Param == ""):
		return httpclient.Wrong("since", "since needs field and param")
	case c.Since != nil && c.ForEach != nil:
		return httpclient.Wrong("since", "since cannot be combined with for_each: the older records of a new row would never be asked for")
	}
	if _, err := json.Unwrap(strings.NewReader(""), format.ReadOptions{Records: "$", Encoding: c.Encoding}, nil); err != nil {
		return httpclient.Wrong("encoding", "%w", err)
	}
	if _, err := json.Unwrap(strings.NewReader(""), format.ReadOptions{Records: cmp.Or(strings.TrimLeft(c.Records, "/"), "$")}, nil); err != nil {
		return httpclient.Wrong("records", "records takes names, [*], * and indexes, as in $.data[*] or $.results[0].items; leave a condition to a filter step")
	}
	return nil
}

// Options holds what one run knows.
type Options struct {
	// Cursor is the [Result.Cursor] of the last run whose records were stored.
	Cursor string
	// Rows gives the rows of [Config.ForEach]. It is read to its end before the first request.
	Rows func(ctx context.Context) (record.Reader, error)
	// Key and Lists are as in [format.ReadOptions].
	Key, Lists []string
	// OnProgress, if not nil, is told how many records have arrived. Calls do not overlap.
	OnProgress func(records int64)
}

// fetch is one run.
type fetch struct {
	*API
	Options
	store *store
	since *mark // what is sent

	mu      sync.Mutex
	arrived int64
}

// Fetch gets all of the records. The caller closes the result.
func (a *API) Fetch(ctx context.Context, options Options) (*Result, error) {
	defer a.client.Close()
	f := &fetch{API: a, Options: options}
	requests, skipped, err := a.template.requests(ctx, options.Rows)
	if err != nil {
		return nil, err
	}
	if f.store, err = newStore(); err != nil {
		return nil, err
	}
	result := &Result{fetch: f, newest: parseCursor(options.Cursor)}
	if skipped > 0 {
		result.notef("rows skipped that have no value for the URL: %d", skipped)
	}
	if a.config.Since != nil {
		f.since = cmp.Or(result.newest, startMark(a.config.Since.Start))
	}
	if err := f.gather(ctx, requests, result); err != nil {
		return nil, errors.Join(err, result.Close())
	}
	return result, nil
}

// gather pages through several requests at once, and adds them to the result in order.
func (f *fetch) gather(ctx context.Context, requests func() (request, bool), result *Result) error {
	running := newQueue[*series](ctx)
	defer running.drop()
	asked, missing := 0, 0
	for {
		for running.len() < 4*f.client.Concurrency() {
			next, ok := requests()
			if !ok {
				break
			}
			running.add(func(ctx context.Context) (*series, error) { return f.pageThrough(ctx, next) })
		}
		if running.len() == 0 {
			break
		}
		s, err := running.next()
		if err == nil {
			err = result.add(s)
		}
		if err != nil {
			return err
		}
		if asked++; s.missing {
			missing++
		}
	}
	switch {
	case missing > 0 && missing == asked:
		return fmt.Errorf("%s: the server has none of the %d addresses; check url", f.name, asked)
	case missing > 0:
		result.notef("addresses skipped that the server does not have: %d of %d", missing, asked)
	}
	if since := f.config.Since; since != nil && result.records > 0 && !result.marked {
		return fmt.Errorf("%s: no record has a value in %q; check since.field, which is the name as the server spells it", f.name, since.Field)
	}
	return nil
}

func (f *fetch) report(records int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.arrived += records; f.OnProgress != nil {
		f.OnProgress(f.arrived)
	}
}
