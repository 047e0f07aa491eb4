package warehouse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/record"
)

// mostExplained is how many columns, or files, the summary has a line of their own for.
const mostExplained = 10

// summarise says what the load recognised, and what it did to the table's shape.
func (l *load) summarise() {
	var notes []string
	for _, p := range l.parts {
		for _, note := range p.notes {
			if len(l.parts) > 1 {
				note = p.source.Name + ": " + note
			}
			notes = append(notes, note)
		}
	}
	l.Notes = append(l.Notes, limitLines(notes, 2*mostExplained)...)
	l.summariseColumns()
	l.warnOfThePast()
	for _, count := range []struct {
		n    int64
		what string
	}{
		{l.tally.collapsed, "repeated an equal row, and counted once"},
		{l.tally.superseded, "gave way to another with the same key"},
		{l.tally.forgotten, "skipped for a forgotten key; `garner forget --lift` lets a key in again"},
		{l.tally.late, "came late, and took an earlier place in the history"},
		{l.tally.outdated, "not retried, as another row with the same key counts"},
	} {
		if count.n > 0 {
			l.notef("%s %s", plural(count.n, "row"), count.what)
		}
	}
	if l.Created && l.table.keyless() {
		l.suggestKey()
	} else if l.before.keyless() && !l.table.keyless() {
		l.notef("the table now has the key %s", strings.Join(l.table.keyNames(), ","))
	}
}

// warnOfThePast says where what was stored earlier could not follow a change that this load made.
func (l *load) warnOfThePast() {
	if l.Created {
		return
	}
	if l.before.TimeColumn == "" && l.tally.late > 0 {
		l.notef("rows stored before the table had a time column count from when they were loaded, and so outrank older records; " +
			"a new table orders them all by their own time")
	}
	retyped := slices.ContainsFunc(l.before.Key, func(at int) bool {
		c := l.table.Columns[at]
		return c.Fixed && c.Type != l.before.Columns[at].Type
	})
	if retyped && l.table.Forgotten > 0 {
		l.notef("a forgotten key that the new type spells differently is no longer skipped; forget it again")
	}
}

func limitLines(lines []string, most int) []string {
	if len(lines) <= most {
		return lines
	}
	return append(lines[:most:most], fmt.Sprintf("and %d more of the kind", len(lines)-most))
}

var styleNotes = map[record.Style]string{
	record.Comma: "decimal commas", record.DayFirst: "dates with the day first", record.MonthFirst: "dates with the month first",
}

func (l *load) summariseColumns() {
	var added, widened, stayed []string
	styled := map[record.Style][]string{}
	for i, c := range l.table.Columns {
		var was column
		if i < len(l.before.Columns) {
			was = l.before.Columns[i]
		}
		switch {
		case c.own():
		case was.Name == "" && !l.Created:
			added = append(added, fmt.Sprintf("%s (%s)", c.Name, c.Type))
		case was.Name != "" && was.Type != c.Type:
			widened = append(widened, fmt.Sprintf("%s (%s to %s)", c.Name, was.Type, c.Type))
		}
		if why := l.whyText[c.Name]; why != "" && c.Type == record.Text && was.Type != record.Text && !c.Fixed {
			stayed = append(stayed, fmt.Sprintf("column %s is text: %s", c.Name, why))
		}
		if c.Style != was.Style && c.Type != record.Text {
			styled[c.Style] = append(styled[c.Style], c.Name)
		}
	}
	for _, style := range []record.Style{record.Comma, record.DayFirst, record.MonthFirst} {
		if names := styled[style]; len(names) > 0 {
			l.notef("%s in %s", styleNotes[style], listSome(names))
		}
	}
	if len(added) > 0 {
		l.notef("added %s: %s", plural(len(added), "column"), listSome(added))
	}
	if len(widened) > 0 {
		verb := "widened"
		if len(l.Types) > 0 {
			verb = "converted"
		}
		l.notef("%s %s: %s", verb, plural(len(widened), "column"), listSome(widened))
	}
	l.Notes = append(l.Notes, limitLines(stayed, mostExplained)...)
	l.summariseIgnored()
}

func (l *load) summariseIgnored() {
	var ignored []string
	for _, p := range l.parts {
		for _, f := range p.fields {
			if f.column < 0 && f.filled && !slices.Contains(ignored, f.Name) {
				ignored = append(ignored, f.Name)
			}
		}
	}
	if len(ignored) > 0 {
		l.notef("ignored %s that the table lacks: %s", plural(len(ignored), "column"), listSome(ignored))
	}
}

func (l *load) suggestKey() {
	name := "COLUMN"
	for _, f := range l.parts[0].fields {
		if f.id == l.parts[0].unique && f.column >= 0 {
			name = l.table.Columns[f.column].Name
		}
	}
	l.notef("the table has no key, so a changed row will count as a new one; load it with --key %s to follow rows as they change", name)
}
