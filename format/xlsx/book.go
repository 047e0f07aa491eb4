package xlsx

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/header"
	"github.com/garner/garner/record"
)

// book is what the sheets of a workbook share.
type book struct {
	parts    archive
	sheets   []sheet
	styles   []display // by the number that cells refer to
	from1904 bool
	strings  *sharedStrings
}

type sheet struct {
	name, part string
	hidden     bool
}

// openBook starts loading the shared strings, which the caller has to stop.
func openBook(parts archive) (*book, error) {
	root, _ := parts.links("/") // some programs leave these out
	main := parts.linked(root, "officeDocument", "/xl/workbook.xml")
	if !strings.HasSuffix(main, ".xml") || strings.HasPrefix(main, "/word/") || strings.HasPrefix(main, "/ppt/") {
		return nil, &record.Error{
			Reason: "the file is a zip archive, but not an .xlsx workbook",
			Hint:   "if it is .xlsb, .ods or .numbers, save it as .xlsx",
		}
	}
	links, err := parts.links(main)
	if err != nil {
		return nil, err
	}
	b := &book{parts: parts}
	if err := b.readSheetList(main, links); err != nil {
		return nil, err
	}
	if part := parts.linked(links, "styles", path.Dir(main)+"/styles.xml"); part != "" {
		tags, err := parts.tags(part)
		if err != nil {
			return nil, err
		}
		b.styles = readStyles(tags)
	}
	b.strings, err = loadStrings(parts, parts.linked(links, "sharedStrings", path.Dir(main)+"/sharedstrings.xml"))
	return b, err
}

func (b *book) readSheetList(main string, links map[string]link) error {
	tags, err := b.parts.tags(main)
	if err != nil {
		return err
	}
	listed := map[string]bool{}
	for t := range tags {
		switch {
		case t.is("workbookPr") && t.attribute("date1904") != nil:
			b.from1904 = t.text("date1904") == "1" || t.text("date1904") == "true"
		case t.is("sheet") && t.opens && t.text("id") != "":
			to, found := links[t.text("id")]
			if !found || listed[to.part] {
				return damaged("sheet %q has no part of its own", t.text("name"))
			}
			if listed[to.part] = true; to.kind == "worksheet" {
				state := t.text("state")
				b.sheets = append(b.sheets, sheet{name: t.text("name"), part: to.part, hidden: state != "" && state != "visible"})
			}
		}
	}
	return nil
}

// choose gives the sheet of the given name, or else the first visible one with data, and the others that have data.
func (b *book) choose(name string, key []string) (chosen sheet, others []sheet, err error) {
	withData := slices.DeleteFunc(slices.Clone(b.sheets), b.isEmpty)
	at := slices.IndexFunc(withData, func(s sheet) bool { return !s.hidden })
	if name != "" {
		if at = indexOf(withData, name); indexOf(b.sheets, name) < 0 {
			return sheet{}, nil, &record.Error{
				Reason: fmt.Sprintf("there is no sheet %q", name), Hint: "give --sheet one of " + listOf(b.sheets),
			}
		}
	} else if at >= 0 {
		at += b.pastNotes(withData[at:], key)
	}
	switch {
	case at >= 0:
		chosen = withData[at]
		return chosen, slices.Delete(withData, at, at+1), nil
	case len(withData) == 0:
		return sheet{}, nil, &record.Error{Reason: "the workbook is empty"}
	case name != "":
		return sheet{}, nil, &record.Error{Reason: fmt.Sprintf("sheet %q is empty", name), Hint: "give --sheet one of " + listOf(withData)}
	}
	return sheet{}, nil, &record.Error{Reason: "every visible sheet is empty", Hint: "give --sheet one of " + listOf(withData)}
}

// pastNotes gives the index of the first visible sheet that names the key, if only pages of notes come before it, or else 0.
// A table that lacks the key is never passed over: its column may have been renamed, and the next sheet be last year's.
func (b *book) pastNotes(sheets []sheet, key []string) int {
	if len(key) == 0 || len(sheets) == 1 {
		return 0
	}
	for i, s := range sheets {
		if s.hidden {
			continue
		}
		top, err := b.sample(s, 1, header.SampleRows)
		switch {
		case err != nil:
			return 0
		case header.Names(top.rows[header.Find(top.rows, format.ReadOptions{Key: key})], key):
			if i > 0 && header.IsList(top.rows) {
				return 0
			}
			return i
		case !header.IsList(top.rows):
			return 0
		}
	}
	return 0
}

// isEmpty is false for a sheet that cannot be read, whose fault shows if it is chosen.
func (b *book) isEmpty(s sheet) bool {
	sample, err := b.sample(s, 1, 1)
	return err == nil && len(sample.rows) == 0
}

// indexOf finds a sheet as Excel does, whatever the letter case. Spaces around a name are easily overlooked.
func indexOf(sheets []sheet, name string) int {
	if at := slices.IndexFunc(sheets, func(s sheet) bool { return s.name == name }); at >= 0 {
		return at
	}
	return slices.IndexFunc(sheets, func(s sheet) bool {
		return strings.EqualFold(strings.TrimSpace(s.name), strings.TrimSpace(name))
	})
}

func listOf(sheets []sheet) string {
	names := make([]string, len(sheets))
	for i, s := range sheets {
		if names[i] = fmt.Sprintf("%q", s.name); s.hidden {
			names[i] += " (hidden)"
		}
	}
	return strings.Join(names, ", ")
}
