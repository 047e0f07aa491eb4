package csv

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/header"
	"github.com/garner/garner/record"
)

// sample is the start of a file.
type sample struct {
	data    []byte
	line    int64
	whole   bool // nothing follows
	options format.ReadOptions
}

// trial is a sample as one dialect reads it.
type trial struct {
	dialect
	rows    []header.Row
	records []sampled // one for each row
	at      int       // which row is the header
	width   int       // how many fields a record has
	assumed bool      // no separator was stated or seen

	// Where the reading stopped, and why.
	rest     int
	restLine int64
	last     ending
}

type sampled struct {
	raw           []byte
	start, next   int
	count, broken int // as split gives them
}

// detect gives the reading under which most rows fit their header.
func detect(s sample, stated, usual byte) *trial {
	if stated != 0 {
		return s.trySeparator(stated)
	}
	var best, headless *trial
	for _, separator := range []byte(separators) {
		if bytes.IndexByte(s.data, separator) < 0 {
			continue
		}
		t := s.trySeparator(separator)
		if t.width > 1 && (best == nil || t.compare(best) > 0) {
			best = t
		} else if t.width == 1 && t.splitsEvenly() && headless == nil {
			headless = t
		}
	}
	// A table under a header of one field is better refused as ragged than loaded as one column.
	if best = cmp.Or(best, headless); best == nil {
		best = s.try(dialect{separator: usual})
		best.assumed = true
	}
	return best
}

func (s sample) trySeparator(separator byte) *trial {
	if separator != ' ' && bytes.Contains(s.data, []byte{separator, ' '}) {
		if t := s.try(dialect{separator: separator, spaced: true}); t.width > 1 && t.alwaysSpaced() {
			return t
		}
	}
	return s.try(dialect{separator: separator})
}

func (s sample) try(d dialect) *trial {
	t := &trial{dialect: d, restLine: s.line}
	var unquoted record.Batch
	for scan := d.scan(s.data, s.line); scan.more() && len(t.rows) < header.SampleRows; t.rest, t.restLine = scan.at, scan.line {
		var raw []byte
		if raw, t.last = scan.next(); t.last == openQuote || t.last == dataEnd && !s.whole {
			break
		}
		if d.isBlank(raw) {
			continue
		}
		cells := make([]record.Value, min(bytes.Count(raw, []byte{d.separator})+1, record.MaxColumns))
		count, broken := d.split(raw, cells, &unquoted)
		row := header.Row{
			Line: t.restLine, LastLine: t.restLine + countLines(raw), Cells: cells[:min(count, len(cells))],
			Comment: raw[0] == '#' && len(cells[0].Data) > 1, Prose: isProse(raw, d.separator),
		}
		if broken >= 0 && count < len(cells) {
			row.Cells = append(row.Cells, untyped(raw[broken:]))
		}
		t.rows, t.records = append(t.rows, row), append(t.records, sampled{raw, t.rest, scan.at, count, broken})
	}
	if len(t.rows) > 0 {
		t.at = header.Find(t.rows, s.options)
		t.width = t.recordWidth()
	}
	return t
}

// recordWidth is that of the header, unless only the header, or all but the header, end in a separator.
func (t *trial) recordWidth() int {
	endsBlank := func(row header.Row) bool { return row.Cells[len(row.Cells)-1].IsNull() }
	width, body := len(t.rows[t.at].Cells), t.rows[t.at+1:]
	if len(body) == 0 || slices.ContainsFunc(body, func(row header.Row) bool { return len(row.Cells) != len(body[0].Cells) }) {
		return width
	}
	switch below := len(body[0].Cells); {
	case below == width-1 && endsBlank(t.rows[t.at]):
		return below
	case below == width+1 && len(body) > 1 && !slices.ContainsFunc(body, func(row header.Row) bool { return !endsBlank(row) }):
		return below
	}
	return width
}

// enough reports whether the sample reached far enough below the header to be judged by.
func (t *trial) enough() bool { return len(t.rows) > t.at+2 }

// alwaysSpaced reports whether, from the header on, a space follows every separator that an unquoted value does.
func (t *trial) alwaysSpaced() bool {
	seen := false
	for _, r := range t.records[t.at:] {
		quoted := false
		for i, c := range r.raw {
			if c == '"' && (quoted || t.startsField(r.raw, i) || r.raw[i-1] == '"') {
				quoted = !quoted
			}
			if c == t.separator && !quoted && i+1 < len(r.raw) && r.raw[i+1] != c && r.raw[i+1] != '"' {
				if seen = true; r.raw[i+1] != ' ' {
					return false
				}
			}
		}
		if !seen {
			return false // the header has to show it
		}
	}
	return true
}

// splitsEvenly reports whether the rows below the header mostly have one number of fields, and more than one.
func (t *trial) splitsEvenly() bool {
	body, even := t.records[t.at+1:], 0
	for _, r := range body {
		phrase := isProse(r.raw, t.separator) || t.separator == ',' && isOneValue(r.raw)
		if r.count > 1 && r.count == body[len(body)/2].count && !phrase {
			even++
		}
	}
	return even > 1 && even*4 > len(body)*3
}

// compare is positive if t is the likelier reading.
func (t *trial) compare(other *trial) int {
	return cmp.Or(
		cmp.Compare(t.fitting()*len(other.rows), other.fitting()*len(t.rows)),
		cmp.Compare(other.doubtfulTitles(), t.doubtfulTitles()),
		cmp.Compare(t.weight(), other.weight()),
	)
}

// fitting counts the rows that are sound records, or sure to be titles.
func (t *trial) fitting() int {
	count := t.at - t.doubtfulTitles()
	for i := t.at; i < len(t.rows); i++ {
		if r := t.records[i]; r.broken < 0 && (r.count == t.width || i == t.at) && !t.cutsQuotes(i) {
			count++
		}
	}
	return count
}

func (t *trial) doubtfulTitles() int {
	count, apart := 0, header.SetApart(t.rows, t.at)
	for i, title := range t.rows[:t.at] {
		if t.records[i].broken >= 0 || t.cutsQuotes(i) || !apart && !title.Comment && len(title.Cells) != t.width {
			count++
		}
	}
	return count
}

// cutsQuotes reports whether a row splits inside what another separator would make a quoted field, as id,"a;b" does at the semicolon.
func (t *trial) cutsQuotes(row int) bool {
	for _, cell := range t.rows[row].Cells {
		if bytes.Count(cell.Data, []byte{'"'})%2 == 0 || !bytes.Contains(t.records[row].raw, cell.Data) {
			continue
		}
		for i, c := range cell.Data[1:] {
			if c == '"' && strings.IndexByte(separators, cell.Data[i]) >= 0 {
				return true
			}
		}
	}
	return false
}

// weight settles a tie by the number of columns. Tabs and semicolons count double, being rare
// inside values, and a separator that a space follows counts half, being common in them.
func (t *trial) weight() int {
	weight := 2 * t.width
	if t.separator == '\t' || t.separator == ';' {
		weight *= 2
	}
	if t.rows[t.at].Prose {
		weight /= 2
	}
	return weight
}
