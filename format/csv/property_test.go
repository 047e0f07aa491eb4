package csv_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/record"
)

func write(t testing.TB, rows [][]string, options format.WriteOptions) (string, []string) {
	b := record.Batch{Schema: &record.Schema{}}
	for _, name := range rows[0] {
		b.Schema.Fields = append(b.Schema.Fields, record.Field{Name: name})
	}
	for _, cells := range rows[1:] {
		row := b.AddRow(0)
		for i, cell := range cells {
			row[i] = record.TextValue(cell)
		}
	}
	var out bytes.Buffer
	w, err := csv.Format.NewWriter(&out, b.Schema, options)
	if err != nil || w.Write(&b) != nil || w.Close() != nil {
		t.Fatal("cannot write", err)
	}
	return out.String(), w.(record.Describer).Notes()
}

var pieces = []string{",", ";", "\t", "|", `"`, `""`, " ", "\n", "\r", "\r\n", "#", "sep=", "a", "b", "é", "1", ":", "\ufeff", "\x1a"}

func randomText(random *rand.Rand, most int) (text string) {
	for range random.IntN(most + 1) {
		text += pieces[random.IntN(len(pieces))]
	}
	return text
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		rows, width := make([][]string, 1+random.IntN(5)), 1+random.IntN(3)
		for i := range rows {
			for range width {
				rows[i] = append(rows[i], randomText(random, 3))
			}
		}
		for i := range width {
			rows[0][i] += "n"
		}
		delimiter := []string{",", "tab", ";", "|"}[random.IntN(4)]
		file, _ := write(t, rows, format.WriteOptions{Exact: true, Delimiter: delimiter})
		got, err := read(strings.NewReader(file), options{})
		if err != nil || !slices.EqualFunc(got.rows, rows, slices.Equal) {
			t.Fatalf("wrote %q as %q, read %q %v, error %v", rows, file, got.rows, got.rejects, err)
		}
	}
}

func TestFractionsBetweenSemicolonsAreNoThousands(t *testing.T) {
	var out strings.Builder
	b := record.Batch{Schema: &record.Schema{Fields: []record.Field{{Name: "n", Type: record.Decimal}}}}
	for _, n := range []string{"-2.125", "0.125", "1234.125", "2.5"} {
		b.AddRow(1)[0] = record.Value{Kind: record.Decimal, Data: []byte(n)}
	}
	w, err := csv.Format.NewWriter(&out, b.Schema, format.WriteOptions{Delimiter: ";"})
	if err == nil {
		err = errors.Join(w.Write(&b), w.Close())
	}
	if err != nil || out.String() != "n\n-2.1250\n0.125\n1234.125\n2.5\n" {
		t.Fatalf("got %q, %v", &out, err)
	}
}

func TestFormulasAreDefused(t *testing.T) {
	rows := [][]string{{"=h"}, {"=1+1"}, {"@A1"}, {"-2+3+cmd"}, {"+A1"}, {"\tx"}, {"+1 (202) 555-0101"}, {"-1.5e3"}, {"-"}, {"a=b"}}
	got, notes := write(t, rows, format.WriteOptions{})
	want := "'=h\n'=1+1\n'@A1\n'-2+3+cmd\n'+A1\n\"'\tx\"\n+1 (202) 555-0101\n-1.5e3\n-\na=b\n"
	if got != want || len(notes) != 1 || !strings.HasPrefix(notes[0], "6 cells") {
		t.Errorf("got %q %q, want %q", got, notes, want)
	}
}

// TestRecordsAcrossChunks has stray quotes, quoted line ends and long cells fall on the edges of chunks.
func TestRecordsAcrossChunks(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	file, line := bytes.NewBufferString("id,a,b\n"), int64(2)
	want := table{rows: [][]string{{"id", "a", "b"}}}
	for id := range 60_000 {
		quoted, stray := randomText(random, 12), "x"+strings.Repeat(`"`, random.IntN(4))+strings.Repeat("y", random.IntN(90))
		if id%20_000 == 500 {
			quoted = strings.Repeat("long\"\n,", 70_000)
		}
		fmt.Fprintf(file, "%d,\"%s\",%s%s", id, strings.ReplaceAll(quoted, `"`, `""`), stray, pieces[7+random.IntN(3)])
		want.rows, want.lines = append(want.rows, []string{fmt.Sprint(id), quoted, stray}), append(want.lines, line)
		line += int64(1 + strings.Count(quoted, "\n") + strings.Count(quoted, "\r") - strings.Count(quoted, "\r\n"))
	}
	got, err := read(file, options{})
	if err != nil || !slices.EqualFunc(got.rows, want.rows, slices.Equal) || !slices.Equal(got.lines, want.lines) {
		t.Errorf("read %d of %d rows, with %d rejects: %v", len(got.rows), len(want.rows), len(got.rejects), err)
	}
}

// slowRecords counts records a byte at a time, and reports whether the last quote is closed.
func slowRecords(data string) (count int, closed bool) {
	const fieldStart, bare, quoted, afterQuote = 0, 1, 2, 3
	state, start := fieldStart, 0
	for i, c := range []byte(data + "\n") {
		switch {
		case state == quoted && c == '"':
			state = afterQuote
		case state == quoted, c == '"' && state != bare:
			state = quoted
		case c == '\n' || c == '\r':
			if i > start {
				count++
			}
			state, start = fieldStart, i+1
		case c == ',':
			state = fieldStart
		default:
			state = bare
		}
	}
	return count, state != quoted
}

func FuzzRecordEnds(f *testing.F) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		f.Add(randomText(random, 30))
	}
	f.Fuzz(func(t *testing.T, body string) {
		// A letter at the end of each line keeps any from being blank.
		body = strings.NewReplacer("\n", "x\n", "\r", "x\r").Replace(body) + "x"
		got, err := read(strings.NewReader("a,b\n"+body), options{Delimiter: ",", HeaderRow: 1})
		count, closed := slowRecords(body)
		if closed != (err == nil) || closed && len(got.lines)+len(got.rejects) != count {
			t.Errorf("%q: %d rows and %d rejects, error %v; want %d records", body, len(got.lines), len(got.rejects), err, count)
		}
	})
}

func FuzzDetection(f *testing.F) {
	f.Add("Title\n\na; b\n1; \"x\"\n")
	f.Add("sep=,\n#x\n\"a\"b,c\n")
	f.Fuzz(func(t *testing.T, file string) {
		got, err := read(strings.NewReader(file), options{Key: []string{"a"}})
		if err == nil && (len(got.rows) == 0 || !slices.IsSorted(got.lines)) {
			t.Errorf("%q gave %q in lines %v", file, got.rows, got.lines)
		}
	})
}

func TestProjectionChangesNeitherCellsNorRejects(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	cells := []string{"", "x", "12", `"a,b"`, `"a""b"`, "\"a\nb\"", `a"b`, `"a"b`, "\xff", "y,z", strings.Repeat("w", 70)}
	text := "a,b,c,d\n" + strings.Repeat("1,2,3,4\n", 50)
	for range 2000 {
		for _, end := range []string{",", ",", ",", "\n"} {
			text += cells[random.IntN(len(cells))] + end
		}
	}
	for _, names := range []string{"a", "b", "ac", "d", "abcd"} {
		wanted := func(f record.Field) bool { return strings.Contains(names, f.Name) }
		var read [2][]string
		for projected := range read {
			r, err := csv.Format.NewReader(strings.NewReader(text), format.ReadOptions{Delimiter: ",", HeaderRow: 1})
			if err != nil {
				t.Fatal(err)
			}
			if projected == 1 {
				r.(record.Projector).Project(wanted)
			}
			for b, err := range record.Batches(r) {
				if err != nil {
					t.Fatal(err)
				}
				for i, v := range b.Values {
					if projected == 1 || wanted(b.Schema.Fields[i%4]) {
						read[projected] = append(read[projected], v.String())
					}
				}
				for _, reject := range b.Rejects {
					read[projected] = append(read[projected], reject.Err.Error())
				}
			}
		}
		if len(read[0]) < 2000 || !slices.Equal(read[0], read[1]) {
			t.Errorf("%s: %d cells and rejects became %d, or others", names, len(read[0]), len(read[1]))
		}
	}
}
