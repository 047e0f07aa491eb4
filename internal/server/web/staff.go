package web

import (
	"html/template"
	"net/http"
	"net/url"
	"slices"

	"github.com/garner/garner/internal/store"
)

// staffCells lets an open page follow the edits of others. Each parameter row is a key as keyQuery spells it. The answer has the
// contents of the cells by row and column, and lacks the rows that are gone.
func (r *request) staffCells() error {
	t, err := r.readableTable()
	if err != nil {
		return err
	}
	if r.view.User.Role == store.Visitor {
		return r.forbidden()
	}
	// A page may have one more row pinned to its top.
	if len(r.params["row"]) > pageRows+1 {
		return invalid(r.say("This address is damaged."))
	}
	staff := slices.DeleteFunc(slices.Clone(t.Columns), func(c *store.Column) bool { return !c.Staff })
	g := &grid{language: r.language, table: t, shown: staff, room: r.room()}
	answer := map[string]map[string]template.HTML{}
	for _, query := range r.params["row"] {
		parts, _ := url.ParseQuery(query)
		key, ok := parseKey(t, parts)
		if !ok {
			continue
		}
		rows, err := r.rows(g, store.Query{Table: t, Where: hasKey(t, key), Limit: 1})
		if err != nil {
			return err
		}
		for _, row := range rows {
			answer[query] = map[string]template.HTML{}
			for _, c := range row.Cells {
				if answer[query][c.Staff], err = r.fragment("staff", c); err != nil {
					return err
				}
			}
		}
	}
	return r.sendJSON(http.StatusOK, answer)
}
