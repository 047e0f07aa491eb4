package linked

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/record"
)

// Document is what a step gives: [Tables], [Translations], or the [Expansion] of a graph. It writes itself as JSON.
type Document interface {
	io.WriterTo
	// Len counts the rows of all tables.
	Len() int
}

// Check gives data as a Value, if it is valid JSON. The value takes over data, and drops its white space.
func Check(data []byte) (Value, error) {
	start := jsonscan.Space(data, 0)
	end, fault := jsonscan.Value(data, start, maxNesting)
	if fault == jsonscan.OK {
		if end = jsonscan.Space(data, end); end == len(data) {
			return compact(data), nil
		}
	}
	return nil, syntaxError(data, end, fault)
}

// compact drops, in place, the white space between the tokens of valid JSON.
func compact(data []byte) Value {
	out := data[:0]
	for at := jsonscan.Space(data, 0); at < len(data); {
		end := at
		for end < len(data) && data[end] > ' ' {
			if end++; data[end-1] == '"' {
				end, _ = jsonscan.String(data, end)
			}
		}
		out, at = append(out, data[at:end]...), jsonscan.Space(data, end)
	}
	return out
}

func syntaxError(data []byte, at int, fault jsonscan.Fault) error {
	reason := fmt.Sprintf("it is not JSON at %q", shorten(data[min(at, len(data)):]))
	switch {
	case at >= len(data):
		reason = "the JSON ends too early"
	case fault == jsonscan.TooDeep:
		reason = fmt.Sprintf("the JSON is nested more than %d levels deep", maxNesting)
	case fault == jsonscan.Encoding:
		reason = "the JSON is not UTF-8"
	}
	return &record.Error{Line: int64(bytes.Count(data[:min(at, len(data))], []byte("\n")) + 1), Reason: reason}
}

func shorten(data []byte) string { return record.Shorten(string(data[:min(len(data), 256)])) }

// Parse reads back the JSON of [Tables] or of [Translations], and gives that. The result takes over data.
func Parse(data []byte) (Document, error) {
	top, err := Check(data)
	if err != nil {
		return nil, err
	}
	if !top.IsObject() {
		return nil, errNoTables
	}
	// A table has an id, which is a number. A language has nothing but tables.
	for _, first := range top.Members() {
		if !first.Get("id").IsNumber() {
			return parseTranslations(top)
		}
		break
	}
	return parseTables(top, false)
}

var errNoTables = errors.New("it holds no linked tables, which are an object of tables by id, each with columns and rows; " +
	"what a reference step has written cannot be read back")

func parseTranslations(top Value) (Translations, error) {
	var all Translations
	for key, value := range top.Members() {
		tables, err := parseTables(value, true)
		if err != nil {
			return nil, fmt.Errorf("under %s: %w", key, err)
		}
		if all.Get(key.Text()) != nil {
			return nil, fmt.Errorf("the key %s occurs twice", key)
		}
		all = append(all, Translation{key.Text(), tables})
	}
	return all, nil
}

func parseTables(object Value, translated bool) (Tables, error) {
	if !object.IsObject() {
		return nil, errNoTables
	}
	var tables []*Table
	for _, value := range object.Members() {
		definition, columns, rows := splitTable(value)
		if !columns.IsList() || !rows.IsObject() {
			return nil, errNoTables
		}
		t, err := newTable(definition, columns)
		if err != nil {
			return nil, err
		}
		t.translated = translated
		for _, c := range t.Columns {
			c.readBack = translated && c.Definition.Get("languageType").Text() == "language"
		}
		p := parser{data: rows, table: t}
		if err := p.keyedRows(); err != nil {
			return nil, fmt.Errorf("table %s: %w", t.Name, err)
		}
		if t, err = t.withRows(p.rows); err != nil {
			return nil, err
		}
		tables = append(tables, t)
	}
	sorted, err := NewTables(tables...)
	return append(Tables{}, sorted...), err
}

func splitTable(table Value) (definition, columns, rows Value) {
	definition = Value{'{'}
	for name, value := range table.Members() {
		switch name.Text() {
		case "columns":
			columns = value
		case "rows":
			rows = value
		case "status":
		default:
			definition = appendMember(definition, name, value)
		}
	}
	return append(definition, '}'), columns, rows
}

// NewTable gives a table with no rows, from its JSON object and the list of its columns.
func NewTable(definition, columns Value) (*Table, error) {
	definition, _, _ = splitTable(definition)
	return newTable(definition, columns)
}

func newTable(definition, columns Value) (t *Table, err error) {
	id, ok := definition.Get("id").Int()
	if !ok || !definition.Get("name").IsText() {
		return nil, fmt.Errorf("a table needs an id and a name, but one is %s", shorten(definition))
	}
	t = &Table{ID: id, Name: definition.Get("name").Text(), Definition: definition}
	if !columns.IsList() {
		return nil, fmt.Errorf("table %s has no list of columns", t.Name)
	}
	if t.Columns, err = parseColumns(columns); err != nil {
		return nil, fmt.Errorf("table %s, %w", t.Name, err)
	}
	return t, nil
}

// Page is one reply to a request for rows.
type Page struct {
	// Position is the reply's "page": its offset, limit and totalSize.
	Position Value
	rows     []*storedRow
}

// Len gives the number of rows.
func (p *Page) Len() int { return len(p.rows) }

// ID gives the id of the row at a position.
func (p *Page) ID(position int) int64 { return p.rows[position].id }

// ParsePage reads a reply with rows of a table that [NewTable] gave. The page takes over data.
func (t *Table) ParsePage(data []byte) (*Page, error) {
	p := parser{data: data, table: t}
	position, err := p.page()
	if err == nil && p.spaced {
		p = parser{data: compact(data), table: t}
		position, err = p.page()
	}
	return &Page{Position: position, rows: p.rows}, err
}

// WithRows gives a table that [NewTable] gave with the rows of its pages.
func (t *Table) WithRows(pages ...*Page) (*Table, error) {
	var rows []*storedRow
	for _, page := range pages {
		rows = append(rows, page.rows...)
	}
	return t.withRows(rows)
}

func (t *Table) withRows(rows []*storedRow) (*Table, error) {
	if len(rows) > MaxRows {
		return nil, fmt.Errorf("table %s has more than %d rows", t.Name, MaxRows)
	}
	slices.SortFunc(rows, func(a, b *storedRow) int { return cmp.Compare(a.id, b.id) })
	for i := 1; i < len(rows); i++ {
		if rows[i].id == rows[i-1].id {
			return nil, fmt.Errorf("table %s has two rows with the id %d", t.Name, rows[i].id)
		}
	}
	out := *t
	out.rows = newRowSet(rows)
	return &out, nil
}
