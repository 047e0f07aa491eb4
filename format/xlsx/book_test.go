package xlsx_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"html"
	"io"
	"maps"
	"slices"
	"testing"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/xlsx"
	"github.com/garner/garner/record"
)

type options = format.ReadOptions

// workbook is the XML of a test file.
type workbook struct {
	sheets   []sheet
	strings  string
	formats  []string // style 1 has the first
	from1904 bool
}

type sheet struct{ name, state, rows string }

func oneSheet(rows string) workbook { return workbook{sheets: []sheet{{"Data", "", rows}}} }

func (w workbook) parts() map[string]string {
	parts := map[string]string{"xl/sharedStrings.xml": "<sst>" + w.strings + "</sst>"}
	var list, links, formats, styles string
	for i, s := range w.sheets {
		list += fmt.Sprintf(`<sheet name="%s" state="%s" sheetId="9" r:id="r%d"/>`, s.name, s.state, i)
		links += fmt.Sprintf(`<Relationship Id="r%d" Type="x/worksheet" Target="sheets/%[1]d.xml"/>`, i)
		parts[fmt.Sprintf("xl/sheets/%d.xml", i)] = "<worksheet><sheetData>" + s.rows + "</sheetData></worksheet>"
	}
	for i, code := range w.formats {
		formats += fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="%s"/>`, 164+i, html.EscapeString(code))
		styles += fmt.Sprintf(`<xf numFmtId="%d"/>`, 164+i)
	}
	parts["xl/workbook.xml"] = fmt.Sprintf(`<workbook><workbookPr date1904="%t"/><sheets>%s</sheets></workbook>`, w.from1904, list)
	parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links + "</Relationships>"
	parts["xl/styles.xml"] = `<styleSheet><numFmts>` + formats + `</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>` +
		`<cellXfs><xf numFmtId="0"/>` + styles + `</cellXfs></styleSheet>`
	return parts
}

func (w workbook) bytes(t testing.TB) []byte { return pack(t, w.parts()) }

func pack(t testing.TB, parts map[string]string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		part, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(part, parts[name]) // Close tells
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// row spells a row without positions, whose cells are numbers if they start with a digit.
func row(cells ...string) string {
	out := "<row>"
	for _, cell := range cells {
		switch {
		case cell == "":
			out += "<c/>"
		case cell[0] == '<':
			out += cell
		case cell[0] >= '0' && cell[0] <= '9':
			out += "<c><v>" + cell + "</v></c>"
		default:
			out += `<c t="inlineStr"><is><t>` + cell + "</t></is></c>"
		}
	}
	return out + "</row>"
}

// table is all that a reader gave.
type table struct {
	header  []string
	rows    [][]record.Value
	lines   []int64
	rejects []string
	notes   []string
}

func (t table) String() string { return fmt.Sprint(t.header, t.rows) }

func read(file []byte, options options) (t table, err error) {
	r, err := xlsx.Format.NewReader(bytes.NewReader(file), options)
	if err != nil {
		return t, err
	}
	t.notes = r.(record.Describer).Notes()
	for b, err := range record.Batches(r) {
		if err != nil {
			return t, err
		}
		t.header = nil
		for _, field := range b.Schema.Fields {
			t.header = append(t.header, field.Name)
		}
		for i := range b.Len() {
			var values []record.Value
			for _, value := range b.Row(i) {
				values = append(values, value.Clone())
			}
			t.rows = append(t.rows, values)
		}
		t.lines = append(t.lines, b.Lines...)
		for _, reject := range b.Rejects {
			t.rejects = append(t.rejects, fmt.Sprint(reject.Values, reject.Err))
		}
	}
	return t, nil
}
