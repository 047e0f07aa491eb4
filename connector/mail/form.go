package mail

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/format/html"
	"github.com/garner/garner/internal/yamlconf"
	"github.com/garner/garner/record"
)

// formColumns go with the fields of every form. The whole text is one, so that a label which was
// misread or not asked for loses nothing.
var formColumns = []column{
	{"id", record.Text, idValue},
	{"mail_date", record.Instant, dateValue},
	{"mail_from", record.Text, senderValue},
	{"mail_subject", record.Text, headerValue("Subject")},
	{"mail_text", record.Text, bodyValue},
}

// form takes the fields out of form mails.
type form struct {
	fields    []record.Field // of formColumns, labels and selectors
	labels    []string
	wanted    wantedLabels
	selectors []*html.Field
}

func newForm(c *Config) (*form, error) {
	f := &form{fields: fieldsOf(formColumns), wanted: wantedLabels{}}
	var faults []error
	add := func(key string, each Column, err error) {
		name := cmp.Or(each.Name, each.From)
		if record.SnakeCase(name) == "id" { // the form has one of its own
			f.fields[0].Name = "mail_id"
		}
		if slices.ContainsFunc(f.fields, func(other record.Field) bool { return other.Name == name }) {
			err = fmt.Errorf("there is already a column %q", name)
		}
		f.fields, faults = append(f.fields, record.Field{Name: name}), append(faults, yamlconf.At(err, key, each.Name))
	}
	for _, each := range c.Labels {
		var err error
		key := labelKey(each.From)
		if key == "" {
			err = errors.New("a label cannot be empty")
		}
		f.labels, f.wanted[key] = append(f.labels, key), true
		add("labels", each, err)
	}
	for _, each := range c.Fields {
		selector, err := html.CompileField(each.From)
		f.selectors = append(f.selectors, selector)
		add("fields", each, err)
	}
	return f, errors.Join(faults...)
}

var errNoForm = errors.New("none of the form's fields is in it (from and subject keep other mails out)")

func (f *form) row(m *message) (r row, err error) {
	if r.values, err = valuesOf(m, formColumns); err != nil {
		return r, err
	}
	var answers []answer
	if len(f.labels) > 0 || len(f.selectors) == 0 {
		if answers, err = f.answers(m, r.values[len(formColumns)-1].String()); err != nil {
			return r, err
		}
	}
	found := false
	for _, label := range f.labels {
		var value record.Value
		if at := slices.IndexFunc(answers, func(a answer) bool { return labelKey(a.label) == label }); at >= 0 {
			value, found = optional(record.Untyped, answers[at].value), true
		}
		r.values = append(r.values, value)
	}
	selected, matched, err := f.selected(m)
	if err != nil {
		return r, err
	}
	r.values = append(r.values, selected...)
	if len(f.labels)+len(f.selectors) == 0 {
		r.more = slices.DeleteFunc(answers, func(a answer) bool { return a.value == "" || tidyLabel(a.label) == "" })
	}
	if !found && !matched && len(r.more) == 0 {
		return r, errNoForm
	}
	return r, nil
}

// answers gives those of the HTML body first, as only tables show for certain where a value ends.
func (f *form) answers(m *message, text string) (answers []answer, _ error) {
	for _, p := range m.rich {
		if p.isHTML() {
			document, err := p.document(m.charset)
			if err != nil {
				return nil, err
			}
			answers = append(answers, f.wanted.inHTML(document)...)
		}
	}
	if len(answers) > 0 && len(f.labels) == 0 {
		return answers, nil
	}
	answers = append(answers, f.wanted.inText(text)...)
	if slices.Equal(m.plain, m.rich) || len(answers) > 0 && len(f.labels) == 0 {
		return answers, nil
	}
	text, err := textOf(m.rich, m.charset)
	return append(answers, f.wanted.inText(text)...), err
}

// selected gives the value of each selector, and whether any matched.
func (f *form) selected(m *message) (values []record.Value, matched bool, _ error) {
	if len(f.selectors) == 0 {
		return nil, false, nil
	}
	var markup strings.Builder
	for _, p := range m.rich {
		if p.isHTML() {
			text, err := p.decoded(m.charset)
			if err != nil {
				return nil, false, err
			}
			markup.WriteString(text)
		}
	}
	page, err := html.Parse(strings.NewReader(markup.String()), nil, "utf-8")
	if err != nil {
		return nil, false, err
	}
	for _, selector := range f.selectors {
		value, found, err := selector.Extract(page.Element)
		if err != nil {
			return nil, false, err
		}
		values, matched = append(values, value), matched || found
	}
	return values, matched, nil
}
