package mail

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/unicode/norm"
)

// answer is one label of a form and its value.
type answer struct{ label, value string }

// tidyLabel drops what forms put around a label: a colon, and the star of a required field.
func tidyLabel(label string) string { return strings.Trim(tidy(label), ":：* ") }

// tidy gives one spelling to texts that look the same.
func tidy(text string) string { return strings.Join(strings.Fields(norm.NFC.String(text)), " ") }

func labelKey(label string) string { return strings.ToLower(tidyLabel(label)) }

// wantedLabels holds the keys of the labels that the user named. They are labels wherever they stand.
type wantedLabels map[string]bool

// inHTML finds the answers in tables and definition lists.
func (w wantedLabels) inHTML(document *html.Node) (answers []answer) {
	for n := range document.Descendants() {
		switch n.DataAtom {
		case atom.Table:
			answers = append(answers, w.inTable(rowsOf(n))...)
		case atom.Dt:
			var values []string
			for next := n.NextSibling; next != nil && next.DataAtom != atom.Dt; next = next.NextSibling {
				if next.DataAtom == atom.Dd {
					values = append(values, render(next))
				}
			}
			answers = append(answers, answer{render(n), strings.Join(values, "\n")})
		}
	}
	return answers
}

// cell is a table cell. One that holds a table is there for layout, and has no text of its own.
type cell struct {
	text         string
	bold, layout bool
}

func rowsOf(n *html.Node) (rows [][]cell) {
	for child := range n.ChildNodes() {
		if child.DataAtom != atom.Tr {
			rows = append(rows, rowsOf(child)...)
			continue
		}
		var row []cell
		for each := range child.ChildNodes() {
			if each.DataAtom == atom.Td || each.DataAtom == atom.Th {
				row = append(row, cellOf(each))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func cellOf(n *html.Node) cell {
	for each := range n.Descendants() {
		if each.DataAtom == atom.Table {
			return cell{layout: true}
		}
	}
	text := render(n)
	return cell{text: text, bold: text != "" && allBold(n)}
}

var boldStyle = regexp.MustCompile(`(?i)font-weight\s*:\s*(bold|[6-9]00)`)

func allBold(n *html.Node) bool {
	if n.Type == html.TextNode {
		return tidyLabel(n.Data) == ""
	}
	if n.DataAtom == atom.Th || n.DataAtom == atom.B || n.DataAtom == atom.Strong ||
		slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "style" && boldStyle.MatchString(a.Val) }) {
		return true
	}
	for child := range n.ChildNodes() {
		if !allBold(child) {
			return false
		}
	}
	return true
}

func (w wantedLabels) isLabel(c cell) bool { return c.bold || w[labelKey(c.text)] }

func (w wantedLabels) areLabels(row []cell) bool {
	return !slices.ContainsFunc(row, func(c cell) bool { return !w.isLabel(c) })
}

// inTable knows labels beside their values, and labels in a row above them.
func (w wantedLabels) inTable(rows [][]cell) (answers []answer) {
	for i := 0; i < len(rows); i++ {
		row := withoutSpacers(rows[i])
		// A row of several headings over many rows is no row of labels.
		if i+1 < len(rows) && (len(row) == 1 || i+2 == len(rows) || w.areLabels(rows[i+2])) {
			if below, ok := w.valuesBelow(row, rows[i+1]); ok {
				for at, label := range row {
					answers = append(answers, answer{label.text, below[at].text})
				}
				i++
				continue
			}
		}
		if i == 0 && len(rows) > 2 && len(row) == 2 && row[0].bold && row[1].bold && len(rows[1]) == 2 && !rows[1][1].bold {
			continue // such as Field and Value
		}
		for at := 0; at+1 < len(row); at += 2 {
			if row[at].text != "" && !row[at+1].layout && (len(row) == 2 || w.isLabel(row[at])) {
				answers = append(answers, answer{row[at].text, row[at+1].text})
			}
		}
	}
	return answers
}

func withoutSpacers(row []cell) []cell {
	for len(row) > 0 && row[0] == (cell{}) {
		row = row[1:]
	}
	if len(row) == 3 && tidyLabel(row[1].text) == "" && row[2].text != "" {
		return []cell{row[0], row[2]}
	}
	return row
}

// valuesBelow gives the values for a row that holds only labels.
func (w wantedLabels) valuesBelow(labels, below []cell) ([]cell, bool) {
	if len(labels) == 1 && len(below) > 1 {
		below = withoutSpacers(below)
		if len(below) == 0 {
			below = []cell{{}}
		}
	}
	notValue := func(c cell) bool { return c.layout || c.bold || w.isLabel(c) && (len(labels) > 1 || !labels[0].bold) }
	return below, len(labels) > 0 && len(labels) == len(below) && w.areLabels(labels) && !slices.ContainsFunc(below, notValue)
}

var (
	// A colon inside a time or a URL has no space after it.
	labelLine = regexp.MustCompile(`^([^:：\t]{1,120})(?::\**(?:\s+|$)|：)`)
	ruleLine  = regexp.MustCompile(`^[-_=*]{2,}$`)
)

// splitLine gives the label that starts a line, if one does, and the rest. Where a value is due, a
// label needs its colon: "Phone" may well be the answer to "Contact me by:".
func (w wantedLabels) splitLine(line string, valueDue bool) (label, rest string, ok bool) {
	for at, c := range line[:min(len(line), 500)] {
		if len(w) > 0 && (c == ':' || c == '：' || c == '\t' || c == '=') && w[labelKey(line[:at])] {
			if rest = line[at+len(string(c)):]; line[0] == '*' { // which is how plain text spells bold
				rest = strings.TrimLeft(rest, "*")
			}
			return line[:at], rest, true
		}
	}
	if len(w) > 0 && !valueDue && w[labelKey(line)] {
		return line, "", true
	}
	if found := labelLine.FindStringSubmatch(line); found != nil && strings.ContainsFunc(found[1], unicode.IsLetter) {
		return found[1], line[len(found[0]):], true
	}
	return "", "", false
}

// inText finds lines of the form "Label: value". A value runs up to the next label, or a rule such as
// a signature's. Where neither follows, one that starts beside its label ends with its paragraph.
func (w wantedLabels) inText(text string) (answers []answer) {
	var lines []string // of the last answer's value, while that goes on
	finish := func() {
		if lines != nil {
			answers[len(answers)-1].value, lines = strings.TrimSpace(strings.Join(lines, "\n")), nil
		}
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		valueDue := len(lines) == 1 && lines[0] == ""
		label, rest, isLabel := w.splitLine(line, valueDue)
		switch {
		case isLabel:
			finish()
			answers, lines = append(answers, answer{label: label}), []string{rest}
		case ruleLine.MatchString(line):
			if !valueDue || line == "--" { // else it underlines the label
				finish()
			}
		case lines != nil:
			lines = append(lines, line)
		}
	}
	if blank := slices.Index(lines, ""); blank > 0 {
		lines = lines[:blank]
	}
	finish()
	return answers
}
