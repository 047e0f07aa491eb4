package xlsx_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/garner/garner/format/xlsx"
	"github.com/garner/garner/record"
)

// readCell gives the kind and spelling of a cell, which must not depend on whether it states its position.
func readCell(t *testing.T, w workbook, cell string) string {
	t.Helper()
	w.sheets = []sheet{{"Data", "", row("h", "id") + row(cell, "1") + row(strings.Replace(cell, "<c", `<c r="A3"`, 1), "2")}}
	got, err := read(w.bytes(t), options{})
	if err != nil || len(got.rows) != 2 {
		t.Fatalf("%s: got %v %v, error %v", cell, got, got.rejects, err)
	}
	spell := func(v record.Value) string { return v.Kind.String() + " " + v.String() }
	if first, second := spell(got.rows[0][0]), spell(got.rows[1][0]); first != second {
		t.Errorf("%s: %q without a position, %q with", cell, first, second)
	}
	return spell(got.rows[0][0])
}

func TestCells(t *testing.T) {
	w := workbook{strings: `<si><t>007</t></si><si/><si><r><rPr><b/></rPr><t>a</t></r> <r><t xml:space="preserve"> b</t></r><rPh><t>x</t></rPh></si>`}
	for cell, want := range map[string]string{
		`<c t="s"><v>0</v></c>`:                     "text 007",
		`<c t="s"><v>1</v></c>`:                     "empty ",
		`<c t='s' ><v> 2 </v></c>`:                  "text a b",
		`<c><v>1.1000000000000001</v></c>`:          "number 1.1",
		`<c><v>-2.50</v></c>`:                       "number -2.5",
		`<c><v>7.0000000000000007E-2</v></c>`:       "number 0.07",
		`<c><v>0.0000001</v></c>`:                   "number 1e-07",
		`<c t="n"><v>9007199254740993</v></c>`:      "number 9007199254740993",
		`<c><v>NaN</v></c>`:                         "text NaN",
		`<c t="b"><v>0</v></c>`:                     "bool false",
		`<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`:     "text #DIV/0!",
		`<c><f>IF(A1>1,2)</f><v>2</v></c>`:          "number 2",
		`<c t="str"><f>""</f><v/></c>`:              "empty ",
		`<c t="d"><v>2021-01-01T10:10:10</v></c>`:   "timestamp 2021-01-01T10:10:10",
		`<c t="inlineStr"><is><t>a_b</t></is></c>`:  "text a_b",
		`<c t="str"><v>&lt;&#233;&#x41;&x;</v></c>`: "text <éA&x;",

		`<c t="inlineStr"><is><t>a<![CDATA[</row>&amp;]]><!-- b -->c</t></is></c>`: "text a</row>&amp;c",
		"<c t=\"str\"><v>_x000D_\r\n_x005F_x0041__xD83D__xDE00__xD83D_</v></c>":    "text \r\n_x0041_😀_xD83D_",
	} {
		if got := readCell(t, w, cell); got != want {
			t.Errorf("%s: got %q, want %q", cell, got, want)
		}
	}
}

func TestNumberFormats(t *testing.T) {
	for _, c := range []struct {
		code, stored, want string
		from1904           bool
	}{
		{code: "dd/mm/yyyy", stored: "45351", want: "date 2024-02-29"},
		{code: "dd/mm/yyyy", stored: "43889", want: "date 2024-02-29", from1904: true},
		{code: "dd/mm/yyyy", stored: "45351.5", want: "timestamp 2024-02-29T12:00:00"},
		{code: "[$-409]mmmm;@", stored: "45350.99999999999", want: "date 2024-02-29"},
		{code: "yy-m-d h:mm AM/PM", stored: "45351", want: "timestamp 2024-02-29T00:00:00"},
		{code: "yy-m-d h:mm", stored: "45351.409722222219", want: "timestamp 2024-02-29T09:50:00"},
		{code: "yy-m-d h:mm:ss.000", stored: "45351.500002893517", want: "timestamp 2024-02-29T12:00:00.25"},
		{code: "d.m.y", stored: "59", want: "date 1900-02-28"},
		{code: "d.m.y", stored: "60", want: "number 60"},
		{code: "d.m.y", stored: "61", want: "date 1900-03-01"},
		{code: "d.m.y", stored: "-1.25", want: "timestamp 1899-12-28T18:00:00"},
		{code: "d.m.y", stored: "0", want: "number 0"},
		{code: "d.m.y", stored: "20240229", want: "number 20240229"},
		{code: "h:mm", stored: "0.375", want: "text 9:00:00"},
		{code: "[h]:mm", stored: "-1.5", want: "text -36:00:00"},
		{code: `0.0 "days"`, stored: "3", want: "number 3"},
		{code: `[Red]General\ \d`, stored: "3", want: "number 3"},
	} {
		w := workbook{formats: []string{c.code}, from1904: c.from1904}
		if got := readCell(t, w, `<c s="1"><v>`+c.stored+`</v></c>`); got != c.want {
			t.Errorf("%s as %s: got %q, want %q", c.stored, c.code, got, c.want)
		}
	}
}

func TestLayouts(t *testing.T) {
	for _, c := range []struct {
		rows, want string
		options    options
	}{
		{rows: row("a", "b"), want: "[a b] []"},
		{rows: row("Report", "", "", "") + row() + row("a", "b") + row("x", "y"), want: "[a b] [[x y]]"},
		{rows: row("Full name") + row("x", "y") + row("z", "w"), want: "[Full name ] [[x y] [z w]]"},
		{rows: row("a", "b") + row("", "") + `<row r="9"/>` + row("", "2"), want: "[a b] [[ 2]]"},
		{rows: row("a", "b") + row("x", "y"), want: "[column_1 column_2] [[a b] [x y]]", options: options{NoHeader: true}},
		{rows: row("a", "b") + row("x", "y") + row("1"), want: "[x y] [[1 ]]", options: options{HeaderRow: 2}},
	} {
		if got, err := read(oneSheet(c.rows).bytes(t), c.options); err != nil || got.String() != c.want {
			t.Errorf("%s: got %v, error %v, want %s", c.rows, got, err, c.want)
		}
	}
}

func TestLongSheet(t *testing.T) {
	const count = 20_000
	for name, change := range map[string]func(string) string{
		"plain":        func(xml string) string { return xml },
		"no positions": func(xml string) string { return strings.ReplaceAll(xml, " r=", " q=") },
		"prefixed":     strings.NewReplacer("</", "</x:", "<", "\n<x:").Replace,
		"comments":     strings.NewReplacer("</c>", `</c><!-- <row r="5"></row> -->`).Replace,
	} {
		var rows, shared strings.Builder
		for i := 1; i <= count; i++ {
			fmt.Fprintf(&shared, "<si><t>s%d</t></si>", i)
			fmt.Fprintf(&rows, `<row r="%d"><c r="A%[1]d" t="s"><v>%d</v></c>`, i, i-1)
			if i == count-5 {
				rows.WriteString(`<c/><c><v>7</v></c>`)
			}
			rows.WriteString("</row>")
		}
		w := oneSheet(rows.String())
		w.strings = shared.String()
		parts := w.parts()
		parts["xl/sheets/0.xml"] = change(parts["xl/sheets/0.xml"])
		got, err := read(pack(t, parts), options{})
		if err != nil || len(got.rows) != count-1 {
			t.Fatalf("%s: %d rows, error %v", name, len(got.rows), err)
		}
		for i, values := range got.rows {
			want := fmt.Sprint("[s", i+2, "]")
			if i+2 == count-5 {
				want = fmt.Sprint("[s", i+2, " 7]") // beyond the header
			}
			if values = slices.DeleteFunc(values, record.Value.IsNull); fmt.Sprint(values) != want || got.lines[i] != int64(i+2) {
				t.Fatalf("%s: row %d is %v, want %s in row %d", name, got.lines[i], values, want, i+2)
			}
		}
	}
}

func TestFormulaWithoutResultIsRejected(t *testing.T) {
	got, err := read(oneSheet(row("id", "sum")+row("1", "<c><f>1+1</f><v/></c>")+row("2", "3")).bytes(t), options{})
	want := `[1 ] row 2, column "sum": the formula in cell B2 has no stored result`
	if err != nil || got.String() != "[id sum] [[2 3]]" || len(got.rejects) != 1 || !strings.HasPrefix(got.rejects[0], want) {
		t.Errorf("got %v %q, error %v", got, got.rejects, err)
	}
}

func TestChoiceOfSheet(t *testing.T) {
	file := workbook{sheets: []sheet{
		{"Lists", "hidden", row("h")}, {"Blank", "", row("")}, {"R&amp;D", "visible", row("r")}, {"Old ", "", row("o")},
	}}.bytes(t)
	for name, want := range map[string]string{
		"":      `[r] [sheet "R&D" read; not read: "Lists" (hidden), "Old "]`,
		"old":   `[o] [sheet "Old " read`,
		"Lists": `[h]`,
		"Blank": `sheet "Blank" is empty`,
		"New":   `there is no sheet "New"; give --sheet one of "Lists" (hidden), "Blank", "R&D", "Old "`,
	} {
		if got, err := read(file, options{Sheet: name}); !strings.Contains(fmt.Sprint(got.header, got.notes, err), want) {
			t.Errorf("sheet %q: got %v %q, error %v, want %s", name, got, got.notes, err, want)
		}
	}
}

func TestKeyLeadsPastNotesButNotPastTables(t *testing.T) {
	table := sheet{"Data", "", row("ID", "qty") + row("1", "2")}
	for first, want := range map[string]string{
		row("Read me") + row("Exported today"): "[ID qty]",
		row("code", "qty") + row("1", "2"):     "[code qty]",
		row("id") + row("1"):                   "[id]",
	} {
		got, err := read(workbook{sheets: []sheet{{"First", "", first}, table}}.bytes(t), options{Key: []string{"id"}})
		if err != nil || fmt.Sprint(got.header) != want {
			t.Errorf("got %v, error %v, want %s", got, err, want)
		}
	}
}

// claiming gives a workbook in which one part states the given size, with padding bytes stored for it.
func claiming(t *testing.T, name string, size uint64, padding int) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for other, content := range oneSheet(row("a")).parts() {
		header := &zip.FileHeader{Name: other}
		create := archive.CreateHeader
		if other == name {
			header.UncompressedSize64, header.CompressedSize64 = size, uint64(padding)
			create, content = archive.CreateRaw, strings.Repeat(" ", padding)
		}
		part, err := create(header)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(part, content)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestErrors(t *testing.T) {
	good := oneSheet(row("a") + row("1234")).bytes(t)
	cutShort := oneSheet("").parts()
	cutShort["xl/sheets/0.xml"] = "<worksheet><sheetData>" + row("a") + row("1")
	for want, file := range map[string][]byte{
		"the file is empty":        nil,
		"the workbook is empty":    oneSheet("").bytes(t),
		"--format csv":             []byte("a,b\n1,2\n"),
		"(.xls)":                   []byte("\xd0\xcf\x11\xe0 Workbook"),
		"encrypted":                []byte("\xd0\xcf\x11\xe0 E\x00n\x00c\x00r\x00y\x00p\x00t\x00"),
		"not an .xlsx workbook":    pack(t, map[string]string{"content.xml": ""}),
		"cut short":                good[:len(good)/2],
		"checksum":                 bytes.Replace(good, []byte("1234"), []byte("4321"), 1),
		"breaks off after row 2":   pack(t, cutShort),
		`string "3", which is`:     oneSheet(row(`<c t="s"><v>3</v></c>`)).bytes(t),
		"A1 occurs twice":          oneSheet(row("1", `<c r="A1"><v>2</v></c>`)).bytes(t),
		"not UTF-8":                oneSheet(row("\xff")).bytes(t),
		"ALM1 is beyond the limit": oneSheet(row(`<c r="ALM1"><v>2</v></c>`)).bytes(t),
		"100 times its size":       claiming(t, "xl/sheets/0.xml", 1<<40, 10),
		"limit of 1024 MiB":        claiming(t, "xl/sharedStrings.xml", 1<<30+1, 11<<20),
	} {
		if _, err := read(file, options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

func TestReadsFromAStream(t *testing.T) {
	r, err := xlsx.Format.NewReader(bytes.NewBuffer(oneSheet(row("a")+row("1")).bytes(t)), options{})
	if err != nil {
		t.Fatal(err)
	}
	var got string
	if err := record.EachRow(r, func(row []record.Value) error { got += fmt.Sprint(row); return nil }); err != nil || got != "[1]" {
		t.Errorf("got %s, error %v", got, err)
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(row("a", "b")+`<row r="3"><c r="A3" s="1"><v>45351.5</v></c><c r="B3" t="s"><v>0</v></c></row>`, "<si><t>a&amp;_x000D_</t></si>", "d h")
	f.Add(row("a")+row(`<c t="d"><f/><v><![CDATA[2021-01-01]]></v></c>`), "<si><r><t/></r></si>", "[h]")
	f.Fuzz(func(t *testing.T, rows, shared, code string) {
		w := oneSheet(rows)
		w.strings, w.formats = shared, []string{code}
		got, _ := read(w.bytes(t), options{})
		for _, values := range got.rows {
			for _, value := range values {
				if value.IsNull() != (len(value.Data) == 0) || strings.ToValidUTF8(value.String(), "") != value.String() {
					t.Errorf("%s value %q", value.Kind, value)
				}
			}
		}
	})
}
