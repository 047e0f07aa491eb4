package csv_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/record"
)

// table is all that a reader gave.
type table struct {
	rows    [][]string // the header first
	lines   []int64
	rejects []string
	notes   []string
}

// String puts " / " between rows and "¦" between cells.
func (t table) String() string {
	var rows []string
	for _, row := range t.rows {
		rows = append(rows, strings.Join(row, "¦"))
	}
	return strings.Join(rows, " / ")
}

func texts(row []record.Value) []string {
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = cell.String()
	}
	return cells
}

func read(in io.Reader, options format.ReadOptions) (t table, err error) {
	r, err := csv.Format.NewReader(in, options)
	if err != nil {
		return t, err
	}
	for b, err := range record.Batches(r) {
		if err != nil {
			return t, err
		}
		if t.rows == nil {
			t.rows = [][]string{nil}
			for _, field := range b.Schema.Fields {
				t.rows[0] = append(t.rows[0], field.Name)
			}
		}
		for i := range b.Len() {
			t.rows = append(t.rows, texts(b.Row(i)))
		}
		t.lines = append(t.lines, b.Lines...)
		for _, reject := range b.Rejects {
			t.rejects = append(t.rejects, fmt.Sprintf("%q %q %v", reject.Raw, texts(reject.Values), reject.Err))
		}
	}
	t.notes = r.(record.Describer).Notes()
	return t, nil
}

type options = format.ReadOptions

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, c := range []struct {
		name, in, want string
		options        options
	}{
		{name: "header only", in: "a,b", want: "a¦b"},
		{name: "line ends", in: "a,b\r\n1,2\r3,4\n5,\"x\r\ny\rz\"\r", want: "a¦b / 1¦2 / 3¦4 / 5¦x\r\ny\rz"},
		{name: "quotes", in: "a,b\n\"x \"\"y\"\"\" ,3\" pipe\n\"\",\"\"\"\"", want: `a¦b / x "y"¦3" pipe / ¦"`},
		{name: "blank rows", in: "\n,\na,b\n\n1,2\n   \n,,,\n\"\",\"\"\n\x1a", want: "a¦b / 1¦2"},
		{name: "row of nulls", in: "a,b\n\"\",\n", want: "a¦b / ¦"},
		{name: "utf-16", in: "\xff\xfea\x00\t\x00b\x00\n\x001\x00\t\x00\xfc\x00", want: "a¦b / 1¦ü"},
		{name: "encoding", in: "a\n\xfc", want: "a / ü", options: options{Encoding: "latin1"}},

		{name: "decimal commas", in: "a;b\n1,5;2,5\n", want: "a¦b / 1,5¦2,5"},
		{name: "comma in every row", in: "Name;Preis, netto\nx;1,5\n", want: "Name¦Preis, netto / x¦1,5"},
		{name: "lists in values", in: "id,tags\n1,a;b;c\n2,d;e;f\n", want: "id¦tags / 1¦a;b;c / 2¦d;e;f"},
		{name: "quoted semicolons", in: "id,\"a;b\"\n1,\"c;d\"\n", want: "id¦a;b / 1¦c;d"},
		{name: "bars", in: "id|last, first\n1|a, b\n", want: "id¦last, first / 1¦a, b"},
		{name: "sep line", in: "sep=:\r\na:b,c\r\n1:2,3\r\n", want: "a¦b,c / 1¦2,3"},
		{name: "stated", in: "a b\n1 2\n", want: "a¦b / 1¦2", options: options{Delimiter: " "}},
		{name: "spaced", in: "a, b, c\n1, \"x, y\",  z\n2,, \n", want: "a¦b¦c / 1¦x, y¦ z / 2¦¦"},
		{name: "spaced but for quotes", in: "a, b\n1,\"x, y\"\n2, z\n", want: "a¦b / 1¦x, y / 2¦z"},
		{name: "spaced values only", in: "\"a\",\"b\"\n1, x\n", want: "a¦b / 1¦ x"},
		{name: "not always spaced", in: "a,b\n1, x\n", want: "a¦b / 1¦ x"},
		{name: "trailing separator", in: "a,b,\n1,2,\n", want: "a¦b¦ / 1¦2¦"},
		{name: "trailing separator in rows", in: "a,b\n1,2,\n3,4,\n", want: "a¦b¦ / 1¦2¦ / 3¦4¦"},
		{name: "trailing separator in header", in: "a,b,\n1,2\n", want: "a¦b / 1¦2"},

		{name: "one column of names", in: "Full name\nSmith, John\nDoe, Jane\n", want: "Full name / Smith, John / Doe, Jane"},
		{name: "one column of numbers", in: "Betrag\n1,5\n1.234,5\n7\n", want: "Betrag / 1,5 / 1.234,5 / 7"},
		{name: "one column of words", in: "word\nx\na;b\ny\n", want: "word / x / a;b / y"},

		{name: "title", in: "Sales\nid,name\n1,x\n", want: "id¦name / 1¦x"},
		{name: "title over words", in: "Our staff\nname,city\nbob,Oslo\n", want: "name¦city / bob¦Oslo"},
		{name: "padded title", in: "Staff;\n;\nname;city\nbob;Oslo\n", want: "name¦city / bob¦Oslo"},
		{name: "title with a comma", in: "Sales, March\n\nNr;Betrag\n1;7,5\n2;3,5\n", want: "Nr¦Betrag / 1¦7,5 / 2¦3,5"},
		{name: "comments", in: "# a, b, c\n# d\nid,name\n1,x\n", want: "id¦name / 1¦x"},
		{name: "details", in: "Bank\nAccount:,12\nOwner,Bob\n\nday,what,sum\n1.2.,x,3\n", want: "day¦what¦sum / 1.2.¦x¦3"},
		{name: "years", in: "Output,,\nland,2020,2021\nx,1,2\n", want: "land¦2020¦2021 / x¦1¦2"},
		{name: "key", in: "Staff,\nName,city\nbob,Oslo\n", want: "Name¦city / bob¦Oslo", options: options{Key: []string{"name"}}},
		{name: "key as title", in: "Order\n\norder,qty\nx,1\n", want: "order¦qty / x¦1", options: options{Key: []string{"order"}}},
		{name: "key as value", in: "a,b\nx,y\nid,z\nq,r\n", want: "a¦b / x¦y / id¦z / q¦r", options: options{Key: []string{"id"}}},
		{name: "blank name", in: "name,\nbob,x\nann,y\n", want: "name¦ / bob¦x / ann¦y"},
		{name: "blank name over a word", in: ",name,qty\nx,bolt,n/a\ny,nut,3\n", want: "¦name¦qty / x¦bolt¦n/a / y¦nut¦3"},
		{name: "blank name over gaps", in: ",a,b\nx,NA,n/a\ny,1,2\n", want: "¦a¦b / x¦NA¦n/a / y¦1¦2"},
		{name: "blank names", in: "name,,\nbob,x,y\nann,z,w\n", want: "name¦¦ / bob¦x¦y / ann¦z¦w"},
		{name: "names with colons", in: "Name:,Town:,\nbob,x,y\nann,z,w\n", want: "Name:¦Town:¦ / bob¦x¦y / ann¦z¦w"},
		{name: "hash in header", in: "# id,name\nx,y\nz,w\n", want: "# id¦name / x¦y / z¦w"},
		{name: "double spaced", in: "name,\r\r\nbob,x\r\r\nann,y\r\r\n", want: "name¦ / bob¦x / ann¦y"},
		{name: "header row", in: "\"x\r\n\ra;b\n1;2\n", want: "a¦b / 1¦2", options: options{HeaderRow: 3}},
		{name: "no header", in: "1,5;2,5\n", want: "column_1¦column_2 / 1,5¦2,5", options: options{NoHeader: true}},
	} {
		got, err := read(iotest.OneByteReader(strings.NewReader(c.in)), c.options)
		if err != nil || got.String() != c.want || len(got.rejects) > 0 {
			t.Errorf("%s: got %q %v, error %v, want %q", c.name, got, got.rejects, err, c.want)
		}
	}
}

func TestRejects(t *testing.T) {
	for in, want := range map[string]string{
		"a,b\n1,2\n3,4,5\n":            `"3,4,5" ["3"] line 3: the row has 3 fields, but the header has 2`,
		"a,b\n1,\"x\ny\"\nTotal\n":     `"Total" ["Total"] line 4: the row has 1 field, but the header has 2; add the missing separators, or remove it if it is a total`,
		"a,b\nx,y,z\nu,v,w\n":          `"x,y,z" ["x"] line 2`,
		"id\n1,x\n2,y\n":               `"1,x" ["1"] line 2`,
		"name\nx,y,z\nu,v,w\n":         `"x,y,z" ["x"] line 2`,
		"id\n1;x\n2;y\n":               `"1;x" ["1"] line 2`,
		"a,b\n1,Z\xfcrich\n":           `["1" ""] line 2, column "b": the text is not UTF-8 (byte 0xFC); name its character set, as in --encoding`,
		"a,b\n1,\"x\"y\n":              `["1"] line 2, column "b": a quote opens a field`,
		"a,b\n1,\"x\n2,y\n3,\"z\"\n":   `[] line 2, column "b": a quote opens a field`,
		"a,b\n1,x\n\nc,d,e\n2,3,4\n":   `"c,d,e" ["c"] line 4`,
		"a\n" + many("x\n") + "\xff\n": `line 100002`,
	} {
		got, err := read(strings.NewReader(in), options{})
		if err != nil || len(got.rejects) == 0 || !strings.Contains(got.rejects[0], want) {
			t.Errorf("%.40q: got %q, error %v, want %s", in, got.rejects, err, want)
		}
	}
}

func many(text string) string { return strings.Repeat(text, 100_000) }

// endless repeats a byte for ever.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestErrors(t *testing.T) {
	for _, c := range []struct {
		in, want string
		then     io.Reader
		options  options
	}{
		{in: "", want: "empty"},
		{in: "\xef\xbb\xbf\n \n", want: "empty"},
		{in: "a,b\n1,2\n\"x\ny\",\"z\n4,5\n", want: "line 4: a quote is opened and never closed"},
		{in: "\"a,b\n1,2\n", want: "line 1: a quote is opened"},
		{in: "Gr\xf6\xdfe,b\n", want: "--encoding"},
		{in: "a\x00,\x00b\x00\n\x00", want: "utf-16le"},
		{in: "PK\x03\x04...", want: "--format xlsx"},
		{in: many("a,"), want: "limit of 1000"},
		{in: "a,b\n", options: options{HeaderRow: 5}, want: "line 5 is empty"},
		{in: "a,b\n", options: options{Delimiter: "ab"}, want: "--delimiter"},
		{in: "a,b\n1,2\n3,4\n5,", then: endless('x'), want: "line 4: the record is longer than the limit of 64 MiB"},
		{in: "a,b\n1,2", then: iotest.ErrReader(io.ErrUnexpectedEOF), want: "unexpected EOF"},
		{in: "a,b\n" + many("1,2\n"), then: iotest.ErrReader(io.ErrUnexpectedEOF), want: "unexpected EOF"},
	} {
		in := io.Reader(strings.NewReader(c.in))
		if c.then != nil {
			in = io.MultiReader(in, c.then)
		}
		if _, err := read(in, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: error %v, want %q", c.in, err, c.want)
		}
	}
}

func TestNotes(t *testing.T) {
	for in, want := range map[string][]string{
		"a,b\n1,2\n":              nil,
		"a\n1,5\n":                {"one column, whose values hold commas"},
		"Umsätze\n\na; b\n1; 2\n": {"semicolon-separated", "a space after each separator", `header in line 3; skipped the title "Umsätze"`},
	} {
		if got, _ := read(strings.NewReader(in), options{}); !slices.Equal(got.notes, want) {
			t.Errorf("%q: notes %q, want %q", in, got.notes, want)
		}
	}
}

func open(t testing.TB, in string) record.Splitter {
	r, err := csv.Format.NewReader(strings.NewReader(in), options{})
	if err != nil {
		t.Fatal(err)
	}
	return r.(record.Splitter)
}

func TestSignature(t *testing.T) {
	plain := open(t, "a,b\n1,2\n").Signature()
	for in, same := range map[string]bool{"Title\r\n\r\n\"a\",b\r\n3,4\r\n": true, "b,a\n1,2\n": false, "a;b\n1;2\n": false, "a, b\n1, 2\n": false} {
		if (open(t, in).Signature() == plain) != same {
			t.Errorf("%q: same signature should be %t", in, same)
		}
	}
}

func TestSkipSeesEachRecordOnce(t *testing.T) {
	r := open(t, "a,b\r\n1,\"x\r\ny\"\r\n\r\n,\r\n2,z\r\nragged\r\n3,w")
	var (
		c    record.Chunk
		b    record.Batch
		seen []string
	)
	skip := func(raw []byte) bool { seen = append(seen, string(raw)); return raw[0] != '2' }
	if err := errors.Join(r.Cut(&c), r.NewParser().Parse(&c, &b, skip)); err != nil {
		t.Fatal(err)
	}
	if want := []string{"1,\"x\r\ny\"", "2,z", "ragged", "3,w"}; !slices.Equal(seen, want) {
		t.Errorf("skip saw %q, want %q", seen, want)
	}
	if got := fmt.Sprintf("%s %v %d", b.Raw, b.Lines, len(b.Rejects)); got != "[2,z] [6] 0" {
		t.Errorf("got %s", got)
	}
	if err := r.Cut(&c); !errors.Is(err, io.EOF) {
		t.Errorf("second cut: %v", err)
	}
}
