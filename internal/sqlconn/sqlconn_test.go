package sqlconn

import (
	"strconv"
	"testing"

	"github.com/garner/garner/record"
)

var cells = []struct {
	kind       record.Kind
	cell, want string
	fits       bool
}{
	{record.Bool, "t", "true", true},
	{record.Bool, "0", "false", true},
	{record.Bool, "2", "2", false},
	{record.Int, "12.000", "12", true},
	{record.Int, "007", "7", true},
	{record.Int, "1.50", "1.50", false},
	{record.Int, "9223372036854775808", "9223372036854775808", false},
	{record.Decimal, "100.000", "100", true},
	{record.Decimal, "-0.000", "0", true},
	{record.Decimal, "1e+20", "100000000000000000000", true},
	{record.Decimal, "0.1234567890123456789000", "0.1234567890123456789", false},
	{record.Decimal, "00.1234567890123456789", "00.1234567890123456789", false},
	{record.Decimal, "NaN", "NaN", false},
	{record.Float, "1e21", "1e+21", true},
	{record.Float, "-Infinity", "-Infinity", false},
	{record.Date, "2024-02-29", "2024-02-29", true},
	{record.Date, "2023-02-31", "2023-02-31", false},
	{record.Date, "0000-00-00", "0000-00-00", false},
	{record.Date, "10000-01-01", "10000-01-01", false},
	{record.Timestamp, "2024-02-29 09:50:00.000000", "2024-02-29T09:50:00", true},
	{record.Instant, "2024-02-29 09:50:00.25+00", "2024-02-29T09:50:00.25Z", true},
	{record.Instant, "0044-03-15 12:00:00+00 BC", "0044-03-15 12:00:00+00 BC", false},
	{record.JSON, `{"b": 1.50, "a": []}`, `{"a":[],"b":1.5}`, true},
	{record.JSON, `"a"`, `"a"`, false},
	{record.Bytes, "\x00a", `\x0061`, true},
}

func TestCanonical(t *testing.T) {
	for _, c := range cells {
		got := Canonical(new(record.Batch), c.kind, []byte(c.cell))
		if got.String() != c.want || (got.Kind == c.kind) != c.fits {
			t.Errorf("%s %q gives %s %q", c.kind, c.cell, got.Kind, got)
		}
	}
}

func FuzzCanonical(f *testing.F) {
	for _, c := range cells {
		f.Add(uint8(c.kind), c.cell)
	}
	f.Fuzz(func(t *testing.T, kind uint8, cell string) {
		got := Canonical(new(record.Batch), record.Kind(kind)%record.Untyped, []byte(cell))
		if got.Kind == record.Decimal && string(record.AppendDecimal(nil, got.Float())) != got.String() ||
			got.Kind == record.Int && strconv.FormatInt(got.Int(), 10) != got.String() {
			t.Errorf("%q gives %s %q, which is not canonical", cell, got.Kind, got)
		}
	})
}

func TestBindLeavesQuotesAlone(t *testing.T) {
	number := func(dst []byte, i int) []byte { return strconv.AppendInt(dst, int64(i), 10) }
	got, err := Bind(`SELECT ?, 'it''s?', "a'?", ?`, 2, number)
	if want := `SELECT 0, 'it''s?', "a'?", 1`; got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := Bind("SELECT ?, ?", 1, number); err == nil {
		t.Error("a parameter has no value")
	}
}

func TestSplitsPassword(t *testing.T) {
	for url, want := range map[string]bool{
		"postgres://me:12/34@db/shop":              true,
		"postgres://me:12?34@db/shop":              true,
		"postgres://me:a@b@db/shop":                false,
		"postgres://db/shop?user=me@example.com":   false,
		"postgres:///shop?host=/run/postgresql":    false,
		"postgres://me:secret@one:5432,two:5432/x": false,
	} {
		if SplitsPassword(url) != want {
			t.Errorf("%s: want %v", url, want)
		}
	}
}
