package html

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/header"
	"github.com/garner/garner/record"
)

const (
	surveyRows = 10 // of each table, in which to look for its header
	maxNamed   = 8  // tables in a message
)

// outline is what the choice among tables goes by.
type outline struct {
	number           int
	id, caption      string
	rows             int64
	width            int
	headed, namesKey bool
	layout           bool
}

// survey lists the tables of a page.
func survey(input format.RandomAccess, options format.ReadOptions) ([]outline, error) {
	s, err := newScanner(input, options.Encoding)
	if err != nil {
		return nil, err
	}
	var tables []outline
	exact := false
	s.onTable = func(t *table) {
		tables, t.wanted = append(tables, outline{number: t.number, id: t.id}), true
		exact = t.exact && t.number == 1
	}
	s.onRow = func(t *table) {
		o := &tables[t.number-1]
		values := make([]record.Value, len(t.cells))
		for i, c := range t.cells {
			values[i] = c.value
		}
		o.width = max(o.width, len(t.cells))
		o.headed = o.headed || len(t.cells) > 1 && (t.inHead || allHeadings(t.cells))
		o.namesKey = o.namesKey || len(options.Key) > 0 && header.Names(header.Row{Cells: values}, options.Key)
		t.wanted = t.rows < surveyRows
	}
	s.onEnd = func(t *table) {
		o := &tables[t.number-1]
		o.caption, o.rows = t.caption, t.rows
		o.layout = t.layout || !o.headed && t.nested >= t.size
	}
	for !exact || options.Sheet != "" {
		if err := s.step(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
	}
	for len(s.open) > 0 {
		s.endTable()
	}
	return tables, nil
}

// rank says how likely a table is the page's data. It leaves size aside, so that the same table is
// chosen as the page grows and shrinks.
func (o outline) rank() int {
	switch {
	case o.width == 0:
		return 0
	case o.layout:
		return 1
	case o.namesKey:
		return 5
	case o.headed:
		return 4
	case o.rows > 1 && o.width > 1:
		return 3
	}
	return 2
}

// choose gives the number of the table to read, and a note if there are others.
func choose(tables []outline, name string) (number int, notes []string, err error) {
	if len(tables) == 0 {
		return 0, nil, &record.Error{Reason: "the page has no <table>", Hint: "the web source of garner.yaml takes records from other markup"}
	}
	chosen := slices.MaxFunc(tables, func(a, b outline) int { return cmp.Compare(a.rank(), b.rank()) })
	if name = collapse(name); name != "" {
		at := slices.IndexFunc(tables, func(o outline) bool { return strconv.Itoa(o.number) == name })
		if at < 0 {
			at = slices.IndexFunc(tables, func(o outline) bool {
				return o.id != "" && o.id == strings.TrimPrefix(name, "#") || strings.EqualFold(o.caption, name)
			})
		}
		if at < 0 {
			return 0, nil, &record.Error{
				Reason: fmt.Sprintf("there is no table %q", name), Hint: "give --sheet the number, id or caption of one of: " + listOf(tables),
			}
		}
		return tables[at].number, nil, nil
	}
	others := slices.DeleteFunc(tables, func(o outline) bool { return o.number == chosen.number || o.width == 0 })
	if len(others) > 0 {
		notes = []string{fmt.Sprintf("table %s read; not read: %s; --sheet chooses another", chosen, listOf(others))}
	}
	return chosen.number, notes, nil
}

func (o outline) String() string {
	if name := cmp.Or(o.caption, o.id); name != "" {
		return fmt.Sprintf("%d (%.40q)", o.number, name)
	}
	return strconv.Itoa(o.number)
}

func listOf(tables []outline) string {
	var names []string
	for _, o := range tables[:min(len(tables), maxNamed)] {
		names = append(names, o.String())
	}
	if len(tables) > maxNamed {
		names = append(names, fmt.Sprintf("and %d more", len(tables)-maxNamed))
	}
	return strings.Join(names, ", ")
}
