package web

import (
	"math"
	"slices"
	"strconv"

	"github.com/garner/garner/internal/store"
)

const (
	pageRuns    = 30
	pageChanges = 25
	// mostCellChanges is how many cells of one record a run's page lists. The record's own page has all.
	mostCellChanges = 8
)

type runsPage struct {
	Runs          []store.Run
	Newest, Older string
}

type runPage struct {
	store.Run
	// Parts has an entry for each table that the run wrote.
	Parts                    []store.Run
	Changes                  []rowChange
	Rejects                  []store.Reject
	ChangePager, RejectPager pager
}

type rowChange struct {
	Name, URL, Op string
	Changes       []change
	More          int64
}

func (r *request) runs() error {
	if r.view.User.Role == store.Visitor {
		return r.forbidden()
	}
	before, _ := strconv.ParseInt(r.params.Get("before"), 10, 64)
	runs, err := r.view.Runs(r.Context(), max(before, 0), pageRuns+1)
	if err != nil {
		return err
	}
	p := runsPage{Runs: runs}
	if before > 0 {
		p.Newest = "/runs"
	}
	numbers := 0
	for i, run := range runs {
		if i > 0 && run.Number == runs[i-1].Number {
			continue
		}
		if numbers++; numbers > pageRuns {
			p.Runs, p.Older = runs[:i], "/runs?before="+strconv.FormatInt(runs[i-1].Number, 10)
			break
		}
	}
	return r.show(page{Template: "runs", Content: p, Title: r.say("Runs"), Section: "runs"})
}

// run shows what a run did to one table: the one that the address names, or else its first.
func (r *request) run() error {
	if r.view.User.Role == store.Visitor {
		return r.forbidden()
	}
	missing := notFound(r.say("There is no such run."))
	number, err := strconv.ParseInt(r.PathValue("run"), 10, 64)
	if err != nil || number < 1 || number == math.MaxInt64 {
		return missing
	}
	parts, err := r.view.Runs(r.Context(), number+1, 1)
	if err != nil {
		return err
	}
	name := r.params.Get("table")
	at := slices.IndexFunc(parts, func(run store.Run) bool { return run.Number == number && (name == "" || run.Table.Name == name) })
	if at < 0 {
		return missing
	}
	p := &runPage{Run: parts[at], Parts: parts}
	if err := r.fillChanges(p); err != nil {
		return err
	}
	if err := r.fillRejects(p); err != nil {
		return err
	}
	return r.show(page{Template: "run", Content: p, Title: r.say("Run %s", strconv.FormatInt(number, 10)), Section: "runs"})
}

func (r *request) fillChanges(p *runPage) error {
	number := r.pageNumber("page")
	changes, err := r.view.Changes(r.Context(), p.Number, p.Table, pageChanges+1, (number-1)*pageChanges)
	changes, p.ChangePager = paged(changes, r.address(), "page", number, pageChanges)
	p.ChangePager.Total = p.Inserted + p.Updated + p.Deleted
	for _, c := range changes {
		shown := c.Changes[:min(len(c.Changes), mostCellChanges)]
		p.Changes = append(p.Changes, rowChange{
			Name: r.keyName(p.Table, c.Key), URL: recordURL(p.Table, c.Key, ""), Op: c.Op,
			Changes: r.changes(shown, inTable), More: int64(len(c.Changes) - len(shown)),
		})
	}
	return err
}

func (r *request) fillRejects(p *runPage) error {
	number := r.pageNumber("rejects")
	rejects, err := r.view.Rejects(r.Context(), p.Number, p.Table, pageChanges+1, (number-1)*pageChanges)
	p.Rejects, p.RejectPager = paged(rejects, r.address(), "rejects", number, pageChanges)
	p.RejectPager.Total = p.Rejected
	for i, reject := range p.Rejects {
		p.Rejects[i].Raw = cut([]byte(reject.Raw), inChange)
	}
	return err
}
