package web

import (
	"html/template"
	"strings"
)

// Cells are most of a page, and a template takes several times as long over them, so they are written here.

// markup is HTML as it is written.
type markup struct{ strings.Builder }

// write takes garner's own HTML and text to be escaped, in turn. Text may stand in an element or in a quoted attribute.
func (m *markup) write(parts ...string) {
	for i, part := range parts {
		if i%2 == 1 {
			part = template.HTMLEscapeString(part)
		}
		m.WriteString(part)
	}
}

func (m *markup) html() template.HTML { return template.HTML(m.String()) }

func (m *markup) text(c cell) {
	if c.Kind == "true" || c.Kind == "false" {
		m.write(`<span class="tick `, c.Kind, `"></span><span class="unseen">`, c.Text, `</span>`)
	} else {
		m.write("", c.Text)
	}
}

func (m *markup) value(c cell) {
	if c.Link != "" {
		m.write(`<a href="`, string(c.Link), `" rel="noopener noreferrer nofollow">`, c.Text, `</a>`)
	} else {
		m.text(c)
	}
}

// Plain gives the cell with no link.
func (c cell) Plain() template.HTML {
	var m markup
	m.text(c)
	return m.html()
}

// Linked gives the cell as a link, if it is an address.
func (c cell) Linked() template.HTML {
	var m markup
	m.value(c)
	return m.html()
}

// stretch is some loaded cells of a row, and the staff cell after them if there is one.
type stretch struct {
	Loaded template.HTML
	Staff  *gridCell
}

// Stretches gives all of the row's cells.
func (r row) Stretches() (all []stretch) {
	var m markup
	for i, c := range r.Cells {
		switch {
		case c.Staff != "":
			all = append(all, stretch{m.html(), &r.Cells[i]})
			m.Reset()
		case c.IsKey:
			m.write(`<td class="key `, c.Kind, `"><a href="`, r.URL, `" tabindex="-1">`)
			m.text(c.cell)
			m.write(`</a></td>`)
		default:
			m.write(`<td class="`, c.Kind, `">`)
			m.value(c.cell)
			m.write(`</td>`)
		}
	}
	return append(all, stretch{Loaded: m.html()})
}
