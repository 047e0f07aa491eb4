package web

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/record"
)

// loggedInParam marks a form that was opened with a login.
const loggedInParam = "logged_in"

type formPage struct {
	Table *store.Table
	Title string
	// Action is where the form is sent.
	Action string
	Fields []*formField
	// Faults holds those of no one field.
	Faults       []string
	Failed, Sent bool
}

type formField struct {
	*store.Field
	Typed  string
	Faults []string
	// Focus marks the first field with a fault.
	Focus bool
}

// Control gives the kind of input for the field.
func (f *formField) Control() string {
	switch {
	case len(f.Choices) > 0 && f.Type != record.Bool:
		return "choice"
	case f.Type == record.Date && f.Typed != "" && !isDay(f.Typed):
		return "text" // a date input would drop what was typed
	case f.Type == record.JSON || strings.Contains(f.Typed, "\n") || f.Type == record.Text && isProse(f.Name):
		return "long"
	}
	return f.Type.String()
}

// isProse reports whether a field's name suggests more than a line of text.
func isProse(name string) bool {
	return slices.ContainsFunc([]string{
		"note", "comment", "description", "message", "remark", "detail", "notiz", "kommentar", "beschreibung", "nachricht", "merkung",
	}, func(word string) bool { return strings.Contains(strings.ToLower(name), word) })
}

func (r *request) formPage() (*formPage, error) {
	t, err := r.table()
	if err != nil {
		return nil, err
	}
	// If a login ends while a public form is filled in, the record must not go to the organisation that gets those of visitors.
	if t.Form == nil || r.params.Has(loggedInParam) && r.mayLogIn() {
		return nil, r.forbidden()
	}
	p := &formPage{Table: t, Title: cmp.Or(t.Form.Title, r.say("Add to %s", t.Name)), Action: tableURL(t) + "/new"}
	if r.view.User.Role > store.Visitor {
		p.Action += "?" + loggedInParam
	}
	for _, field := range t.Form.Fields {
		p.Fields = append(p.Fields, &formField{Field: field, Typed: r.posted(field.Name)})
	}
	return p, nil
}

func (r *request) blankForm() error {
	p, err := r.formPage()
	if err != nil {
		return err
	}
	p.Sent = r.params.Has("sent")
	return r.showForm(http.StatusOK, p)
}

func (r *request) showForm(status int, p *formPage) error {
	if at := slices.IndexFunc(p.Fields, func(f *formField) bool { return len(f.Faults) > 0 }); at >= 0 {
		p.Fields[at].Focus = true
	}
	p.Failed = status != http.StatusOK
	return r.show(page{Template: "form", Content: p, Title: p.Title, Section: "tables", Status: status})
}

func (r *request) submit() error {
	p, err := r.formPage()
	if err != nil {
		return err
	}
	values, clear := r.formValues(p)
	if !clear {
		return r.showForm(http.StatusUnprocessableEntity, p)
	}
	key, err := r.view.Submit(r.Context(), p.Table, values)
	if faults, ok := errors.AsType[store.Faults](err); ok {
		for _, fault := range faults {
			r.place(p, fault)
		}
		return r.showForm(http.StatusUnprocessableEntity, p)
	}
	if err != nil {
		f := r.explain(err)
		p.Faults = []string{f.Title + ". " + f.Message}
		return r.showForm(f.Status, p)
	}
	if key == nil {
		return r.redirect(tableURL(p.Table) + "/new?sent")
	}
	return r.redirect(recordURL(p.Table, key, "") + "&added")
}

// formValues respells what was typed as the store takes it. What does not fit is passed on, so that the store finds all faults
// at once. But a number that it would read otherwise than was meant makes the form unclear.
func (r *request) formValues(p *formPage) (values map[string]string, clear bool) {
	values, clear = map[string]string{}, true
	for _, f := range p.Fields {
		values[f.Name] = f.Typed
		if f.Control() == "choice" {
			continue
		}
		v, err := r.read(f.Type, f.Typed)
		if _, ok := errors.AsType[doubt](err); ok {
			f.Faults, clear = []string{err.Error()}, false
		} else if err == nil {
			values[f.Name] = v.String()
		}
	}
	return values, clear
}

// place puts a fault beside its field, or above the form.
func (l *language) place(p *formPage, fault store.Fault) {
	if at := slices.IndexFunc(p.Fields, func(f *formField) bool { return f.Name == fault.Field }); at >= 0 {
		p.Fields[at].Faults = append(p.Fields[at].Faults, l.fieldFault(p.Fields[at], fault))
		return
	}
	message := l.say("This record is not accepted: %s", fault.Message)
	switch {
	case fault.Worded:
		message = fault.Message
	case fault.Kind == store.Taken:
		message = l.say("This record cannot be added.")
	case !slices.ContainsFunc(p.Fields, func(f *formField) bool { return strings.TrimSpace(f.Typed) != "" }):
		message = l.say("The form is empty.")
	}
	p.Faults = append(p.Faults, message)
}

// fieldFault words a fault in the user's language. Of one that only the pipeline's rules explain, their English is added.
func (l *language) fieldFault(f *formField, fault store.Fault) string {
	_, unreadable := l.read(f.Type, f.Typed)
	switch {
	case fault.Worded:
		return fault.Message
	case fault.Kind == store.Taken:
		return l.say("There is such a record already.")
	case fault.Kind == store.Missing:
		return l.say("Fill this in.")
	case len(f.Choices) == 0 && unreadable != nil:
		return unreadable.Error()
	case len(f.Choices) == 0 && fault.Kind == store.Misfit && f.Type != record.Text:
		return l.misfit(f.Type)
	}
	return l.say("This value is not accepted: %s", fault.Message)
}
