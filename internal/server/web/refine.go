package web

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/garner/garner/internal/store"
)

// Each form of the search page changes one thing. It sends the rest of the search in this one field, which keeps wide pages
// small, and values with line ends as they are.
const restParam = "with"

// refusedFilter is a filter that was typed and makes no sense.
type refusedFilter struct {
	filter
	Fault string
}

// refine merges what a form of the search page sends into a plain address.
func (r *request) refine(t *store.Table) (address, *refusedFilter, error) {
	rest, err := url.ParseQuery(r.params.Get(restParam))
	if err != nil {
		return address{}, nil, invalid(r.say("This address is damaged."))
	}
	sent, a := r.address(), address{tableURL(t), rest}.without(restParam)
	for _, name := range []string{"q", "near", "zoom"} {
		if text := sent.params.Get(name); strings.TrimSpace(text) != "" {
			a = a.set(name, text)
		} else if sent.params.Has(name) {
			a = a.without(name)
		}
	}
	if day, err := time.Parse(time.DateOnly, sent.params.Get("day")); err == nil {
		a = a.set("as_of", endOfDay(day).Format(time.RFC3339Nano))
	} else if sent.params.Has("day") {
		a = a.set("as_of", strings.Fields(sent.params.Get("day"))...)
	}
	if sent.params.Has("choose") {
		a = a.set("col", columnParams(t, chosenColumns(t, sent.params["col"]))...)
	}
	for _, c := range append([]*store.Column{store.Distance}, t.Columns...) {
		if !sent.params.Has(operatorPrefix + c.Name) {
			continue
		}
		typed := r.filterOf(c, sent)
		f, err := r.canonical(typed)
		if err != nil && typed.Active() {
			return typed.removeFrom(a), &refusedFilter{typed, err.Error()}, nil
		}
		a = f.writeTo(a)
	}
	return a, nil, nil
}

// columnParams spells a choice of columns. Of a wide table it names those left out, if they are fewer, to keep the address short.
func columnParams(t *store.Table, chosen []*store.Column) (names []string) {
	if slices.Equal(chosen, defaultColumns(t)) {
		return nil
	}
	allBut := []string{allColumns}
	for _, c := range t.Columns {
		if slices.Contains(chosen, c) {
			names = append(names, c.Name)
		} else {
			allBut = append(allBut, butPrefix+c.Name)
		}
	}
	if len(names) > usualColumns && len(allBut) < len(names) {
		return allBut
	}
	return names
}
