package record_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/garner/garner/record"
)

// read types a column, and gives its type and canonical values.
func read(t testing.TB, prior record.Prior, around record.Context, kind record.Kind, cells []string) (record.Verdict, []string) {
	t.Helper()
	var scratch record.Batch
	guess := record.NewGuess(prior)
	for i, cell := range cells {
		guess.Observe(record.Value{Kind: kind, Data: []byte(cell)}, int64(i+2), &scratch)
	}
	verdict := guess.Verdict(around)
	out := make([]string, len(cells))
	for i, cell := range cells {
		v, ok := verdict.Convert(record.Value{Kind: kind, Data: []byte(cell)}, &scratch)
		var into record.Value
		if intoOK := verdict.ConvertInto(&into, &record.Value{Kind: kind, Data: []byte(cell)}, &scratch); intoOK != ok ||
			(ok && (into.Kind != v.Kind || into.String() != v.String())) {
			t.Fatalf("Convert and ConvertInto differ on %q", cell)
		}
		if out[i] = v.String(); !ok {
			out[i] = "(bad)"
		}
	}
	return verdict, out
}

func TestGuess(t *testing.T) {
	type setting struct {
		prior  record.Prior
		around record.Context
		kind   record.Kind
	}
	csv := setting{kind: record.Untyped}
	with := func(prior record.Prior) setting { return setting{kind: record.Untyped, prior: prior} }
	semicolons := setting{kind: record.Untyped, around: record.Context{Semicolons: true}}
	for _, c := range []struct {
		setting
		cells, want string // want has no values where they stay as typed
	}{
		{csv, "0|-3|9223372036854775807", "int"},
		{csv, "1|9223372036854775808", "text"},
		{csv, "100000000000000000000", "text"},
		{csv, "7|007", "text"},
		{csv, "+49301234", "text"},
		{csv, " 5 |  |−6", "int 5||-6"},
		{csv, "  ", "text"},
		{csv, "2.50|3|-0.00|.5|0.30000000000000004", "decimal 2.5|3|0|0.5|0.30000000000000004"},
		{csv, "0.5|9007199254740993", "text"},
		{csv, "0.1234567890123456789", "text"},
		{csv, "1.|2.", "text"},
		{csv, "1e5|2.5E-9|3|0.0000001", "float 100000|2.5e-09|3|1e-07"},
		{csv, "12E3", "text"},
		{csv, "1e999", "text"},
		{csv, "1e-999", "text"},
		{csv, "1,234.50|1,234,567", "decimal 1234.5|1234567"},
		{csv, "1.234,50|7,5", "decimal 1234.5|7.5"},
		{csv, "1'234|5\u00a0000", "int 1234|5000"},
		{csv, "1 234,5|2 000", "decimal 1234.5|2000"},
		{csv, "601 234 567", "text"},
		{csv, "192.168.100.200", "text"},
		{csv, "1,23,4", "text"},
		{csv, "1,5|2.5", "text"},
		{csv, "1.234", "decimal"},
		{csv, "1,234", "text"},
		{setting{kind: record.Untyped, around: record.Context{Point: true}}, "1,234", "int 1234"},
		{setting{kind: record.Untyped, around: record.Context{Comma: true}}, "1.234", "text"},
		{semicolons, "1.234|12.500", "text"},
		{semicolons, "1.234|0.125", "decimal"},
		{semicolons, "1.234|1.234.567", "int 1234|1234567"},
		{with(record.Prior{Decimal: record.Comma}), "1.234|1 000", "int 1234|1000"},
		{with(record.Prior{Type: record.Decimal, Style: record.Comma}), "1.234", "decimal 1234"},
		{with(record.Prior{Type: record.Decimal, Style: record.Mixed}), "1.234", "text"},
		{with(record.Prior{Type: record.Int}), "5.0", "int 5"},
		{with(record.Prior{Key: true}), "12.0|3", "int 12|3"},
		{with(record.Prior{Key: true}), "1.234", "text"},
		{with(record.Prior{Type: record.Int, Fixed: true}), "007|+1|1.234|x", "int 7|1|(bad)|(bad)"},
		{with(record.Prior{Type: record.Bool, Fixed: true}), "Yes|0|2", "bool true|false|(bad)"},
		{with(record.Prior{Type: record.Date, Fixed: true}), "31.12.99|20240229", "date 1999-12-31|2024-02-29"},
		{csv, "true|FALSE", "bool true|false"},
		{csv, "2024-02-29|2024/3/1|28 Mar 2024|March 28, 2024|1. Mai 2024|28-MAR-2024",
			"date 2024-02-29|2024-03-01|2024-03-28|2024-03-28|2024-05-01|2024-03-28"},
		{csv, "2023-02-29", "text"},
		{csv, "0000-01-01", "text"},
		{csv, "2024.1.3", "text"},
		{csv, "28.03.24", "text"},
		{csv, "01/02/2024", "text"},
		{csv, "05/05/2024", "date 2024-05-05"},
		{csv, "1/2/2024 1:05 PM|12/25/2024 12:00:01 am", "timestamp 2024-01-02T13:05:00|2024-12-25T00:00:01"},
		{with(record.Prior{Type: record.Date, Style: record.DayFirst}), "01/25/2024", "text"},
		{csv, "2024-01-01|2024-01-01 10:00:00.250", "timestamp 2024-01-01T00:00:00|2024-01-01T10:00:00.25"},
		{csv, "2024-01-01T10:00:00.1234567", "text"},
		{csv, "2024-01-01T24:00:00", "text"},
		{csv, "2024-01-01 09:00-17:00", "text"},
		{csv, "2024-01-01T00:30:00+0100|2025-03-03 08:00:00 UTC|Mon, 01 Jan 2024 10:00:00 GMT",
			"instant 2023-12-31T23:30:00Z|2025-03-03T08:00:00Z|2024-01-01T10:00:00Z"},
		{csv, "2024-01-01T10:00:00Z|2024-01-01T10:00:00", "text"},
		{csv, `[1]`, "text"},
		{with(record.Prior{Type: record.JSON}), `[1, {"b":1,"a":2}]`, `json [1,{"a":2,"b":1}]`},
		{setting{kind: record.Text}, "7|true", "text"},
		{setting{kind: record.Text}, "2024-01-01", "date"},
		{setting{kind: record.Text, prior: record.Prior{Type: record.Int}}, "7", "int"},
		{setting{kind: record.Text, prior: record.Prior{Type: record.Int}}, "7.0", "text"},
		{setting{kind: record.Number, around: record.Context{Semicolons: true}}, "1.234", "decimal"},
		{setting{kind: record.Decimal}, "12.00", "decimal 12"},
		{setting{kind: record.Float}, "2|NaN", "text"},
	} {
		verdict, values := read(t, c.prior, c.around, c.kind, strings.Split(c.cells, "|"))
		want := c.want
		if !strings.Contains(want, " ") {
			want += " " + c.cells
		}
		if got := verdict.Type.String() + " " + strings.Join(values, "|"); got != want {
			t.Errorf("%q under %+v: got %s, want %s", c.cells, c.setting, got, want)
		}
	}
}

func TestGuessExplainsText(t *testing.T) {
	for cells, want := range map[string]string{
		"12|01870":                  `"01870" (line 3) would lose its leading zero`,
		"n/a|1|2":                   `"n/a" (line 2) does not fit`,
		"1|12345678901234567.89":    "more digits",
		"01/02/2024":                "--date-order",
		"25/01/2024|01/25/2024":     `"01/25/2024" (line 3) is not written like`,
		"1,234":                     "--decimal",
		"bolt|nut|washer|rivet|123": "",
	} {
		verdict, _ := read(t, record.Prior{}, record.Context{}, record.Untyped, strings.Split(cells, "|"))
		if !strings.Contains(verdict.Why, want) || (want == "") != (verdict.Why == "") {
			t.Errorf("%q is explained by %q, want %q", cells, verdict.Why, want)
		}
	}
}

// checkLossless holds for any cell: its canonical value reads back as itself, also by way of the form that a database holds.
func checkLossless(t testing.TB, cell string) {
	t.Helper()
	verdict, values := read(t, record.Prior{}, record.Context{}, record.Untyped, []string{cell})
	v := record.Value{Kind: verdict.Type, Data: []byte(values[0])}
	stored := v.Data
	switch verdict.Type {
	case record.Int:
		stored = record.IntValue(v.Int()).Data
	case record.Decimal:
		stored = record.AppendDecimal(nil, v.Float())
	case record.Float:
		stored = record.AppendFloat(nil, v.Float())
	case record.Date, record.Timestamp, record.Instant:
		stored = record.AppendTime(nil, v.Kind, v.Time())
	case record.Text:
		stored = []byte(cell)
	}
	again, twice := read(t, record.Prior{Type: verdict.Type}, record.Context{}, record.Untyped, values)
	if string(stored) != values[0] || again.Type != verdict.Type || twice[0] != values[0] {
		t.Fatalf("%q is the %s %q, is stored as %q, and reads back as the %s %q", cell, verdict.Type, values[0], stored, again.Type, twice[0])
	}
	if verdict.Type < record.Int || verdict.Type > record.Float || strings.ContainsAny(cell, ",") || verdict.Style == record.Comma {
		return
	}
	if typed, ok := new(big.Rat).SetString(cell); ok {
		if exact, _ := new(big.Rat).SetString(values[0]); typed.Cmp(exact) != 0 {
			t.Fatalf("%q became %q", cell, values[0])
		}
	}
}

func TestRandomCellsLoseNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	digits := func() string {
		return fmt.Sprintf("%020d", random.Uint64())[random.IntN(20):] + strings.Repeat("0", random.IntN(3))
	}
	for range 5000 {
		sign := []string{"", "-"}[random.IntN(2)]
		at := time.UnixMicro(random.Int64N(1 << 57)).In(time.FixedZone("", 900*random.IntN(40)))
		for _, cell := range []string{
			sign + digits(), sign + digits() + "." + digits(), sign + "0." + digits(),
			fmt.Sprintf("%s1.%se%d", sign, digits(), random.IntN(60)-30),
			at.Format(time.RFC3339Nano), at.Format(time.DateTime), at.Format("2/1/2006 3:04 PM"),
		} {
			checkLossless(t, cell)
		}
	}
}

func TestBytesAreSpelledInHex(t *testing.T) {
	raw := make([]byte, 1003)
	_, _ = rand.NewChaCha8([32]byte{}).Read(raw)
	v := record.Value{Kind: record.Bytes, Data: record.AppendBytes(nil, raw)}
	if v.String() != fmt.Sprintf(`\x%x`, raw) || string(v.AppendRaw(nil)) != string(raw) {
		t.Errorf("%x is spelled %s", raw, v)
	}
}

func FuzzCell(f *testing.F) {
	for _, cell := range []string{"-1,234.50", "1.5e-7", "1'000", "TRUE", "28. März 2024", "2024-02-29T09:50:00.25+05:30", "3/25/2024 1:00 PM"} {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		if cell != "" && len(cell) < 200 && !strings.Contains(strings.ToLower(cell), "0e") {
			checkLossless(t, cell)
		}
	})
}

func ExampleGuess() {
	var scratch record.Batch
	guess := record.NewGuess(record.Prior{})
	cells := []record.Value{{Kind: record.Untyped, Data: []byte("1.234")}, {Kind: record.Untyped, Data: []byte("7,5")}}
	for i, cell := range cells {
		guess.Observe(cell, int64(i+2), &scratch)
	}
	verdict := guess.Verdict(record.Context{Semicolons: true})
	first, _ := verdict.Convert(cells[0], &scratch)
	fmt.Println(verdict.Type, verdict.Style, first)
	// Output: decimal comma 1234
}
