package xlsx_test

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/xlsx"
	"github.com/garner/garner/record"
)

func writeColumn(values []record.Value) ([]byte, error) {
	b := record.Batch{Schema: &record.Schema{Fields: []record.Field{{Name: "v"}}}, Values: values, Lines: make([]int64, len(values))}
	var file bytes.Buffer
	w, err := xlsx.Format.NewWriter(&file, b.Schema, format.WriteOptions{Name: `a/"b" & a name that is too long for a sheet`})
	if err != nil {
		return nil, err
	}
	err = errors.Join(w.Write(&b), w.Close())
	return file.Bytes(), err
}

// roundTrip also checks that every part is well-formed XML.
func roundTrip(t *testing.T, values []record.Value) [][]record.Value {
	t.Helper()
	file, err := writeColumn(values)
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range archive.File {
		content, err := part.Open()
		for decoder := xml.NewDecoder(content); err == nil; {
			_, err = decoder.Token()
		}
		if !errors.Is(err, io.EOF) {
			t.Fatalf("%s: %v", part.Name, err)
		}
	}
	got, err := read(file, options{})
	if err != nil || len(got.rows) != len(values) {
		t.Fatalf("read %d of %d rows: %v", len(got.rows), len(values), err)
	}
	return got.rows
}

func TestWhatACellCannotHoldIsAString(t *testing.T) {
	for _, c := range []struct {
		text       string
		kind, want record.Kind
	}{
		{"true", record.Bool, record.Bool},
		{"-999999999999999", record.Int, record.Number},
		{"1000000000000001", record.Int, record.Text},
		{"0.30000000000000004", record.Decimal, record.Number},
		{"1e+21", record.Float, record.Number},
		{"1900-03-01", record.Date, record.Date},
		{"1900-02-28", record.Date, record.Text},
		{"2024-02-29T00:00:00", record.Timestamp, record.Timestamp},
		{"9999-12-31T23:59:59.999", record.Timestamp, record.Timestamp},
		{"2024-02-29T09:50:00.0001", record.Timestamp, record.Text},
		{"2024-02-29T09:50:00Z", record.Instant, record.Text},
		{`{"a":[1]}`, record.JSON, record.Text},
		{`\x00ff`, record.Bytes, record.Text},
		{"=1+1", record.Text, record.Text},
		{strings.Repeat("é", 32767), record.Text, record.Text},
	} {
		got := roundTrip(t, []record.Value{{Kind: c.kind, Data: []byte(c.text)}})[0][0]
		if got.Kind != c.want || got.String() != c.text {
			t.Errorf("%s %.40s came back as %s %.40s", c.kind, c.text, got.Kind, got)
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"_", "_x", "_x0041", "005F", "\r", "\n", "\t", "\x00", " ", "&", "<", "]]>", "&amp;", "\uffff", "\ufffd", "😀", "a"}
	var values []record.Value
	for range 5000 {
		text := ""
		for range 1 + random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		when := time.UnixMilli(random.Int64N(255e12) - 2e12)
		values = append(values, record.TextValue(text),
			record.Value{Kind: record.Timestamp, Data: record.AppendTime(nil, record.Timestamp, when)},
			record.Value{Kind: record.Date, Data: record.AppendTime(nil, record.Date, when)},
			record.Value{Kind: record.Float, Data: record.AppendFloat(nil, random.NormFloat64()*random.ExpFloat64())})
	}
	for i, got := range roundTrip(t, values) {
		if got[0].String() != values[i].String() {
			t.Fatalf("%q came back as %q", values[i], got[0])
		}
	}
}

func TestLimitsOfASheet(t *testing.T) {
	for want, values := range map[string][]record.Value{
		"at most 1048575 rows":                          make([]record.Value, 1<<20),
		`row 2, column "v": a cell holds at most 32767`: {record.TextValue(strings.Repeat("😀", 16384))},
	} {
		if _, err := writeColumn(values); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}
