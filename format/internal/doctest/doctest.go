// Package doctest holds what the tests of the formats with nesting share.
package doctest

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/garner/garner/format"
	"github.com/garner/garner/record"
)

// Case is an input and what reading it gives.
type Case struct {
	In      string
	Options format.ReadOptions
	Want    string // as Show gives it
	Fault   string // or part of the final error
}

// Run reads each case from a file-like input and from a stream of single bytes.
func Run(t *testing.T, f format.Format, cases map[string]Case) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			for _, in := range []io.Reader{strings.NewReader(c.In), iotest.OneByteReader(strings.NewReader(c.In))} {
				got, err := Show(f, in, c.Options)
				switch {
				case c.Fault == "" && (err != nil || got != c.Want):
					t.Fatalf("got  %.999s\nwant %.999s\nerror %v", got, c.Want, err)
				case c.Fault != "" && (err == nil || !strings.Contains(err.Error(), c.Fault)):
					t.Fatalf("got %.999s, error %v; want error %s", got, err, c.Fault)
				}
			}
		})
	}
}

// Show gives the rows, rejects and notes of an input, joined by " | ". Text is in quotes, other
// values but Untyped and Number follow their kind, and absent fields are left out.
func Show(f format.Format, in io.Reader, options format.ReadOptions) (string, error) {
	r, err := f.NewReader(in, options)
	if err != nil {
		return "", err
	}
	var parts []string
	for b, err := range record.Batches(r) {
		if err != nil {
			return "", err
		}
		for i := range b.Len() {
			parts = append(parts, ShowRow(b, i))
		}
		for _, reject := range b.Rejects {
			parts = append(parts, fmt.Sprintf("reject %d", reject.Err.Line))
		}
	}
	if describer, ok := r.(record.Describer); ok {
		parts = append(parts, describer.Notes()...)
	}
	return strings.Join(parts, " | "), nil
}

// ShowRow gives one row as Show does.
func ShowRow(b *record.Batch, i int) string {
	var cells []string
	for at, v := range b.Row(i) {
		name := b.Schema.Fields[at].Name
		if path := b.Schema.Fields[at].Path; path != nil {
			name = strings.Join(path, "/")
		}
		switch v.Kind {
		case record.Absent:
		case record.Null:
			cells = append(cells, name+"=null")
		case record.Text:
			cells = append(cells, name+"="+strconv.Quote(v.String()))
		case record.Untyped, record.Number:
			cells = append(cells, name+"="+v.String())
		default:
			cells = append(cells, name+"="+v.Kind.String()+":"+v.String())
		}
	}
	return strings.Join(cells, " ")
}

// Write gives a batch in a format.
func Write(t testing.TB, f format.Format, b *record.Batch) []byte {
	t.Helper()
	var out bytes.Buffer
	w, err := f.NewWriter(&out, b.Schema, format.WriteOptions{Name: "t"})
	if err != nil {
		t.Fatal(err)
	}
	if err := w.Write(b); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

var samples = map[record.Kind][]string{
	record.Bool:      {"true", "false"},
	record.Int:       {"0", "-9223372036854775808", "9007199254740993"},
	record.Decimal:   {"0", "2.5", "-1234.0625", "0.1", "100000000000000000000", "0.000000000000000000000000000000000000000000001"},
	record.Float:     {"1", "-0.1", "1e+21", "5e-324"},
	record.Date:      {"0001-01-01", "2024-02-29", "9999-12-31"},
	record.Timestamp: {"0001-01-01T00:00:00", "1969-12-31T23:59:59.999999", "9999-12-31T09:50:00.25"},
	record.Instant:   {"1969-07-20T20:17:40Z", "2024-02-29T09:50:00.000001Z"},
	record.Text: {
		"", " ", "plain", " edge\t", "a\r\nb\rc\n", "\x00\x01\x1f\x7f", `"'\<&>]]>`, "é😀\uFFFD\uFFFE\u2028", "null", "007",
		"_x0041_", "&amp;", "[1]", "; #_",
	},
	record.JSON: {
		`[]`, `{}`, `["a"]`, `[1,"1",null,true,[2.5,1e999]]`, `{"":1,"a b":{"c":[{"d":"<\u0000\r>"}]},"x/y":"\\"}`,
		`[0.12345678901234567890123,123456789012345678901234567891]`, `[{"a":"b"}]`,
	},
	record.Bytes: {`\x`, `\x00ff`, `\x616263`},
}

var names = []string{"id", "2024", "m²", "größe", "名前", "xml_id", "a b", "_x0041_", "nil", "a/b", "a:b", "a.b", "item", "-1"}

// RoundTrip checks that random tables read back from a format with the spellings that they had.
func RoundTrip(t *testing.T, f format.Format) {
	t.Helper()
	for seed := range uint64(200) {
		b, lists := randomTable(rand.New(rand.NewPCG(seed, 0)))
		file := Write(t, f, b)
		if err := compare(f, file, b, lists); err != nil {
			t.Fatalf("seed %d: %v in\n%.2000s", seed, err, file)
		}
	}
}

func randomTable(random *rand.Rand) (b *record.Batch, lists []string) {
	b = &record.Batch{Schema: &record.Schema{}}
	for _, at := range random.Perm(len(names))[:1+random.IntN(len(names))] {
		kind := record.Kind(random.IntN(int(record.Untyped)))
		b.Schema.Fields = append(b.Schema.Fields, record.Field{Name: names[at], Type: kind})
		if kind == record.JSON {
			lists = append(lists, names[at])
		}
	}
	for line := range []int64{0, 1, 2, 9, 9, 300}[random.IntN(6)] {
		row := b.AddRow(line + 1)
		for i, field := range b.Schema.Fields {
			if choices := samples[field.Type]; choices != nil && random.IntN(5) > 0 {
				row[i] = record.Value{Kind: field.Type, Data: []byte(choices[random.IntN(len(choices))])}
			}
		}
	}
	return b, lists
}

func compare(f format.Format, file []byte, want *record.Batch, lists []string) error {
	r, err := f.NewReader(bytes.NewReader(file), format.ReadOptions{Lists: lists})
	if err != nil {
		return err
	}
	rows := 0
	for b, err := range record.Batches(r) {
		if err != nil {
			return err
		}
		if rows+b.Len() > want.Len() || b.Len() > 0 && len(b.Schema.Fields) != len(want.Schema.Fields) {
			return fmt.Errorf("%d more rows of %v", b.Len(), b.Schema.Fields)
		}
		for i := range b.Len() {
			for at, got := range b.Row(i) {
				name, v := want.Schema.Fields[at].Name, want.Row(rows)[at]
				if b.Schema.Fields[at].Name != name || !same(got, v, b.Schema.EmptyText) {
					return fmt.Errorf("row %d: %q is %v %q, want %q as %v %q", rows+1, b.Schema.Fields[at].Name, got.Kind, got, name, v.Kind, v)
				}
			}
			rows++
		}
	}
	if rows != want.Len() {
		return fmt.Errorf("%d rows, want %d", rows, want.Len())
	}
	return nil
}

func same(got, want record.Value, emptyText bool) bool {
	switch {
	case got.IsNull() || want.IsNull():
		return got.IsNull() && (want.IsNull() || !emptyText && len(want.Data) == 0)
	case got.Kind == record.Number && want.Kind == record.Float:
		return got.String() == want.String() || got.String() == want.String()+".0"
	case got.Kind == record.JSON:
		got.Data, _ = record.AppendCanonicalJSON(nil, got.Data)
	}
	return bytes.Equal(got.Data, want.Data)
}

// Endless is a stream of one byte, for ever.
type Endless byte

func (e Endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}
