package web

import (
	"cmp"
	"encoding/base64"
	"errors"
	"html/template"
	"net/http"
	"net/url"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/record"
)

// editor is what it takes to change a staff cell.
type editor struct {
	Column *store.Column
	// URL shows the record with a form for the cell, and takes the edit.
	URL string
	// Value is what the field starts with.
	Value string
	// Seen is the value that an edit must still find, in a spelling that no browser alters.
	Seen string
}

// editing is a form for a staff cell.
type editing struct {
	*editor
	Typed, Fault string
}

func (l *language) editor(recordURL string, c *store.Column, v record.Value) *editor {
	e := &editor{Column: c, URL: recordURL + "&edit=" + url.QueryEscape(c.Name), Value: v.String()}
	if c.Type != record.Bool {
		e.Value = l.spell(c.Type, v)
	}
	if !v.IsNull() {
		e.Seen = "." + base64.RawURLEncoding.EncodeToString(v.Data)
	}
	return e
}

func parseSeen(c *store.Column, seen string) (record.Value, error) {
	if seen == "" {
		return record.Value{}, nil
	}
	text, err := base64.RawURLEncoding.DecodeString(seen[1:])
	if err != nil {
		return record.Value{}, err
	}
	return c.Parse(string(text))
}

// edit changes one staff cell.
func (r *request) edit() error {
	t, key, err := r.tableAndKey()
	if err != nil {
		return err
	}
	c := t.Column(r.params.Get("edit"))
	if c == nil || !c.Editable {
		return r.forbidden()
	}
	now, err := parseSeen(c, r.PostForm.Get("seen"))
	if err != nil || !r.PostForm.Has("value") {
		return invalid(r.say("The form could not be read."))
	}
	typed := r.posted("value")
	now, f := r.save(t, key, c, now, typed)
	here := recordURL(t, key, "")
	e := r.editor(here, c, now)
	switch {
	case r.fromScript():
		html, err := r.fragment("staff", gridCell{cell: r.cell(c, now, r.room()), Editor: e})
		if err != nil {
			return err
		}
		return r.sendJSON(f.Status, struct {
			Cell    template.HTML `json:"cell"`
			Message string        `json:"message,omitempty"`
		}{html, f.Message})
	case f.Status == http.StatusOK:
		return r.redirect(here)
	}
	return r.showRecord(f.Status, t, key, &editing{e, typed, f.Message})
}

// save gives the cell's value as it is now known, and how the edit went.
func (r *request) save(t *store.Table, key []record.Value, c *store.Column, seen record.Value, typed string) (record.Value, failure) {
	value, err := r.read(c.Type, typed)
	if err != nil {
		return seen, failure{Status: http.StatusUnprocessableEntity, Message: err.Error()}
	}
	err = r.view.Edit(r.Context(), t, key, store.Edit{Column: c, Seen: seen, New: value})
	if conflict, ok := errors.AsType[*store.Conflict](err); ok {
		theirs := cmp.Or(r.spell(c.Type, conflict.Now), r.say("(empty)")) // never cut, as it is about to be replaced
		return conflict.Now, failure{Status: http.StatusConflict, Message: r.say(
			"%s has changed this meanwhile. Save again to replace its new value: %s", cmp.Or(conflict.By, r.say("Somebody")), theirs)}
	}
	if refused(err, store.NotFound) {
		err = r.noRecord()
	}
	if err != nil {
		f := r.explain(err)
		f.Message = f.Title + ". " + f.Message
		return seen, f
	}
	return value, failure{Status: http.StatusOK}
}

// room is how much of a staff cell's text the script's page shows.
func (r *request) room() int {
	if r.params.Has("whole") {
		return inRecord
	}
	return inTable
}
