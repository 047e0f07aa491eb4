package web

import (
	"cmp"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

const (
	timelineSteps = 20
	// mostSteps bounds the timeline that is asked for with steps=all.
	mostSteps     = 1000
	linkedRows    = 10
	linkedColumns = 6
	// leadIn is how many bytes of a long text are shown before its change.
	leadIn = 60
)

type recordPage struct {
	Table *store.Table
	// Row is nil for a record that is gone, or did not exist yet.
	Row        *row
	Title, Key string
	Staff      []recordField
	Loaded     []fieldGroup
	// AsOf is in words, and Today leads to the record as it is.
	AsOf, Today string
	OnMap       string
	Tiles       *pipeline.Tiles
	Links       []linked
	Timeline    []step
	Earlier     string
	Added       bool
	Editing     *editing
}

type recordField struct {
	*store.Column
	Cell gridCell
}

// fieldGroup is the loaded columns under one heading.
type fieldGroup struct {
	Name   string
	Fields []recordField
}

// linked is the records that one link leads to.
type linked struct {
	*store.Link
	Columns []*store.Column
	Rows    []row
	Pager   pager
}

// step is a version of a record in its timeline.
type step struct {
	At      time.Time
	Op, By  string
	Run     int64
	Then    string
	Changes []change
}

type change struct {
	Label    string
	Old, New cell
}

func (r *request) record() error {
	t, key, err := r.tableAndKey()
	if err != nil {
		return err
	}
	return r.showRecord(http.StatusOK, t, key, nil)
}

func (r *request) tableAndKey() (*store.Table, []record.Value, error) {
	t, err := r.readableTable()
	if err != nil {
		return nil, nil, err
	}
	key, ok := parseKey(t, r.params)
	if !ok {
		return nil, nil, r.noRecord()
	}
	return t, key, nil
}

// showRecord shows the form for one staff cell if there is a failed edit, or the address asks for it.
func (r *request) showRecord(status int, t *store.Table, key []record.Value, failed *editing) error {
	asOf := r.params.Get("as_of")
	point, err := r.point(t, asOf)
	if err != nil {
		return err
	}
	p := &recordPage{
		Table: t, Title: r.keyName(t, key), AsOf: r.describePoint(point), Today: recordURL(t, key, ""),
		Tiles: r.site.Tiles, Added: r.params.Has("added"), Editing: failed,
	}
	g := &grid{language: r.language, table: t, shown: t.Columns, asOf: asOf, room: inRecord}
	var starts []*store.Column
	for _, link := range t.Links {
		starts = append(starts, link.From)
	}
	q := store.Query{Table: t, Columns: g.columns(starts...), Where: hasKey(t, key), AsOf: point, Limit: 1}
	values, err := r.one(q)
	if err != nil {
		return err
	}
	if err := r.fillTimeline(p, key); err != nil {
		return err
	}
	if values == nil && len(p.Timeline) == 0 {
		return r.noRecord()
	}
	if values != nil {
		r.fillFields(p, g.row(q.Columns, values))
		for _, link := range t.Links {
			if err := r.fillLink(p, link, values[slices.Index(q.Columns, link.From)], point); err != nil {
				return err
			}
		}
	}
	return r.show(page{Template: "record", Content: p, Title: p.Title + " · " + t.Name, Section: "tables", Status: status, Map: p.OnMap != ""})
}

// one gives the first row of a query, or nil.
func (r *request) one(q store.Query) (row []record.Value, err error) {
	err = r.view.Rows(r.Context(), q, func(values []record.Value) error {
		for _, v := range values {
			row = append(row, v.Clone())
		}
		return nil
	})
	return row, err
}

func (r *request) fillFields(p *recordPage, found row) {
	p.Row = &found
	for i, c := range p.Table.Columns {
		f := recordField{c, found.Cells[i]}
		if c.Staff {
			p.Staff = append(p.Staff, f)
		} else {
			p.addLoaded(cmp.Or(c.Group, r.say("Details")), f)
		}
		if (c.Name == "title" || c.Name == "name") && p.Key == "" && !f.Cell.IsKey && f.Cell.Kind == "text" && f.Cell.Text != "" {
			p.Key, p.Title = p.Title, cut([]byte(f.Cell.Text), inTable)
		}
		if f.Cell.Editor != nil && p.Editing == nil && r.params.Get("edit") == c.Name {
			p.Editing = &editing{editor: f.Cell.Editor, Typed: f.Cell.Editor.Value}
		}
	}
	if found.Place != "" {
		to := address{tableURL(p.Table), r.params}.without("edit", "added", "steps")
		p.OnMap = to.set("near", found.Place).set("zoom", "9").set("sort", store.Distance.Name).String()
	}
}

func (p *recordPage) addLoaded(group string, f recordField) {
	at := slices.IndexFunc(p.Loaded, func(g fieldGroup) bool { return g.Name == group })
	if at < 0 {
		at, p.Loaded = len(p.Loaded), append(p.Loaded, fieldGroup{Name: group})
	}
	p.Loaded[at].Fields = append(p.Loaded[at].Fields, f)
}

func (r *request) fillTimeline(p *recordPage, key []record.Value) error {
	if !p.Table.HasPast {
		return nil
	}
	limit := timelineSteps
	if r.params.Get("steps") == "all" {
		limit = mostSteps
	}
	versions, err := r.view.Timeline(r.Context(), p.Table, key, limit+1)
	if err != nil && !refused(err, store.NotFound) {
		return err
	}
	if len(versions) > limit {
		if versions = versions[:limit]; limit < mostSteps {
			p.Earlier = r.address().without("edit", "added").set("steps", "all").String()
		}
	}
	for _, v := range versions {
		s := step{At: v.At, Op: v.Op, By: v.By, Run: v.Run, Changes: r.changes(v.Changes, inChange)}
		if v.Op != "delete" {
			s.Then = recordURL(p.Table, key, v.At.UTC().Format(time.RFC3339Nano))
		}
		p.Timeline = append(p.Timeline, s)
	}
	return nil
}

func (l *language) changes(cells []store.CellChange, room int) []change {
	changes := make([]change, len(cells))
	for i, c := range cells {
		changes[i] = change{label(c.Column), l.cell(c.Column, c.Old, room), l.cell(c.Column, c.New, room)}
		if start := nearDifference(c.Old.Data, c.New.Data); start > 0 && (changes[i].Old.Cut || changes[i].New.Cut) {
			changes[i].Old.Text, changes[i].New.Text = "…"+cut(c.Old.Data[start:], room), "…"+cut(c.New.Data[start:], room)
		}
	}
	return changes
}

// nearDifference gives a place a little before the first at which two texts differ. Cut to their starts, they could look the same.
func nearDifference(a, b []byte) int {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	start := max(same-leadIn, 0)
	for start > 0 && !utf8.RuneStart(a[start]) {
		start--
	}
	return start
}

func (r *request) fillLink(p *recordPage, link *store.Link, from record.Value, point warehouse.Point) error {
	l := linked{Link: link, Columns: link.To.Columns[:min(len(link.To.Columns), linkedColumns)]}
	if !from.IsNull() {
		g := &grid{language: r.language, table: link.To, shown: l.Columns, asOf: r.params.Get("as_of"), room: inTable, readOnly: true}
		param := "page." + link.Name
		number := r.pageNumber(param)
		q := store.Query{Table: link.To, Columns: g.columns(), AsOf: point, Limit: linkedRows + 1, Offset: (number - 1) * linkedRows}
		err := r.view.Linked(r.Context(), link, []record.Value{from}, q, func(_ int, values []record.Value) error {
			l.Rows = append(l.Rows, g.row(q.Columns, values))
			return nil
		})
		if err != nil {
			return err
		}
		l.Rows, l.Pager = paged(l.Rows, r.address().without("edit", "added"), param, number, linkedRows)
	}
	p.Links = append(p.Links, l)
	return nil
}

// paged takes a page that was read with one item too many, which tells whether there is another.
func paged[T any](items []T, a address, param string, number, size int64) ([]T, pager) {
	shown := items[:min(int64(len(items)), size)]
	return shown, newPager(a, param, number, size, len(shown), len(items) > len(shown))
}
