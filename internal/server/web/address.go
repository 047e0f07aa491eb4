package web

import (
	"maps"
	"net/url"
	"strconv"
	"strings"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/record"
)

func tableURL(t *store.Table) string { return "/tables/" + url.PathEscape(t.Name) }

// keyQuery spells a key as a URL's query. There, unlike in a path, no browser or proxy takes offence at a slash or at "..".
func keyQuery(key []record.Value) string {
	parts := make([]string, len(key))
	for i, v := range key {
		parts[i] = "key=" + url.QueryEscape(v.String())
	}
	return strings.Join(parts, "&")
}

// recordURL leads to a record as it was at a point, or as it is if that is empty.
func recordURL(t *store.Table, key []record.Value, asOf string) string {
	address := tableURL(t) + "/record?" + keyQuery(key)
	if asOf != "" {
		address += "&as_of=" + url.QueryEscape(asOf)
	}
	return address
}

// parseKey reads what keyQuery wrote.
func parseKey(t *store.Table, params url.Values) ([]record.Value, bool) {
	parts := params["key"]
	if len(parts) != len(t.Key) {
		return nil, false
	}
	key := make([]record.Value, len(parts))
	for i, part := range parts {
		var err error
		if key[i], err = t.Key[i].Parse(part); err != nil || key[i].IsNull() {
			return nil, false
		}
	}
	return key, true
}

func (r *request) noRecord() error { return notFound(r.say("There is no such record.")) }

func hasKey(t *store.Table, key []record.Value) store.And {
	all := make(store.And, len(key))
	for i, v := range key {
		all[i] = compare(t.Key[i], store.Equal, v)
	}
	return all
}

// keyName is what to call a record, knowing only its key.
func (l *language) keyName(t *store.Table, key []record.Value) string {
	if t.Keyless {
		return l.say("Record")
	}
	parts := make([]string, len(key))
	for i, v := range key {
		parts[i] = l.name(t.Key[i], v)
	}
	return strings.Join(parts, " · ")
}

// address is a URL of this site. Its methods give changed copies.
type address struct {
	path   string
	params url.Values
}

func (r *request) address() address { return address{r.URL.EscapedPath(), r.params} }

// set gives a parameter these values, or takes it out if there are none.
func (a address) set(name string, values ...string) address {
	params := url.Values{}
	maps.Copy(params, a.params)
	if params[name] = values; len(values) == 0 {
		delete(params, name)
	}
	return address{a.path, params}
}

func (a address) without(names ...string) address {
	params := maps.Clone(a.params)
	for _, name := range names {
		delete(params, name)
	}
	return address{a.path, params}
}

// Query gives the part after the question mark.
func (a address) Query() string { return a.params.Encode() }

func (a address) String() string {
	if len(a.params) == 0 {
		return a.path
	}
	return a.path + "?" + a.Query()
}

// maxPage keeps offsets from overflowing.
const maxPage = 1 << 40

// pageNumber reads a parameter that counts from 1.
func (r *request) pageNumber(name string) int64 {
	n, _ := strconv.ParseInt(r.params.Get(name), 10, 64)
	return min(max(n, 1), maxPage)
}

// pager leads to the pages around one. A link is empty where there is no such page.
type pager struct {
	// Name tells the pagers of a page apart.
	Name                        string
	First, Previous, Next, Last string
	// From and To count rows from 1. Total is 0 if it is not known.
	From, To, Total int64
}

// newPager is for a page that shows so many rows, and may have more after it.
func newPager(a address, name string, number, size int64, shown int, more bool) pager {
	p := pager{Name: name, From: (number-1)*size + 1, To: (number-1)*size + int64(shown)}
	if number > 1 {
		p.First, p.Previous = a.page(name, 1), a.page(name, number-1)
	}
	if more {
		p.Next = a.page(name, number+1)
	}
	return p
}

func (a address) page(name string, number int64) string {
	if number == 1 {
		return a.without(name).String()
	}
	return a.set(name, strconv.FormatInt(number, 10)).String()
}
