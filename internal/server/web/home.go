package web

import (
	"context"
	"time"

	"github.com/garner/garner/internal/store"
)

const (
	// countingTime is how long the first page waits for the sizes of its tables. Those left over go without.
	countingTime = 5 * time.Second
	homeRuns     = 5
	cardColumns  = 8
)

type homePage struct {
	Tables []tableCard
	Runs   []store.Run
	// Local says that the reader is the one who runs garner, and can load a file.
	Local bool
}

type tableCard struct {
	*store.Table
	Rows, Width int64
	Counted     bool
	First       []*store.Column
}

func (r *request) home() (err error) {
	if len(r.view.Tables) == 0 && r.mayLogIn() {
		return r.forbidden()
	}
	p := homePage{Local: r.view.User.Role == store.Admin}
	counting, cancel := context.WithTimeout(r.Context(), countingTime)
	defer cancel()
	for _, t := range r.view.Tables {
		card := tableCard{Table: t, Width: int64(len(t.Columns)), First: t.Columns[:min(len(t.Columns), cardColumns)]}
		if t.Readable && counting.Err() == nil {
			figures, err := r.view.Aggregate(counting, store.Query{Table: t}, store.Aggregate{Function: store.Count})
			if err == nil {
				card.Rows, card.Counted = figures[0].Int(), true
			} else if counting.Err() == nil {
				return err
			}
		}
		p.Tables = append(p.Tables, card)
	}
	if r.view.User.Role > store.Visitor && len(p.Tables) > 0 {
		if p.Runs, err = r.view.Runs(r.Context(), 0, homeRuns); err != nil {
			return err
		}
		p.Runs = p.Runs[:min(len(p.Runs), homeRuns)]
	}
	return r.show(page{Template: "home", Content: p, Section: "tables"})
}

// explorer is all script, which learns the schema from /graphql.
func (r *request) explorer() error {
	var first string
	for _, t := range r.view.Tables {
		if t.Readable && first == "" {
			first = t.Name
		}
	}
	if first == "" && r.mayLogIn() {
		return r.forbidden()
	}
	return r.show(page{Template: "explorer", Content: first, Title: "GraphQL", Section: "explorer"})
}
