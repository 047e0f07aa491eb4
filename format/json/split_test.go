package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/doctest"
	"github.com/garner/garner/format/json"
	"github.com/garner/garner/record"
)

func Example() {
	r, err := json.Format.NewReader(strings.NewReader(`{"items": [{"id": 1, "site": {"town": "Oakby"}}]}`), format.ReadOptions{})
	if err != nil {
		panic(err)
	}
	for b, err := range record.Batches(r) {
		if err != nil {
			panic(err)
		}
		w, _ := json.Lines.NewWriter(os.Stdout, b.Schema, format.WriteOptions{})
		if err := errors.Join(w.Write(b), w.Close()); err != nil {
			panic(err)
		}
	}
	// Output: {"id":1,"site.town":"Oakby"}
}

// split parses an input's chunks with two parsers in turn.
func split(t testing.TB, f format.Format, in io.Reader, skip func([]byte) bool, visit func(*record.Batch)) {
	t.Helper()
	r, err := f.NewReader(in, format.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	splitter := r.(record.Splitter)
	parsers := []record.Parser{splitter.NewParser(), splitter.NewParser()}
	var c record.Chunk
	var b record.Batch
	for i := 0; ; i++ {
		if err = splitter.Cut(&c); errors.Is(err, io.EOF) {
			return
		} else if err == nil {
			err = parsers[i%2].Parse(&c, &b, skip)
		}
		if err != nil {
			t.Fatal(err)
		}
		visit(&b)
	}
}

func TestChunksKeepRecordsAndLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var records []string
	for i := range 20000 {
		size := random.IntN(30)
		if i%5000 == 4000 {
			size = 700_000
		}
		records = append(records, fmt.Sprintf(`{"f%d":"\t%s","id":%d}`, random.IntN(1+i/22), strings.Repeat("é", size), i+1))
	}
	for f, in := range map[*format.Format]string{
		&json.Lines: strings.Join(records, "\r\n"), &json.Format: `{"r":[` + strings.Join(records, ",\n") + "]}",
	} {
		var offered []string
		count := 0
		skip := func(raw []byte) bool {
			offered = append(offered, string(raw))
			return len(offered)%3 == 0
		}
		split(t, *f, iotest.HalfReader(strings.NewReader(in)), skip, func(b *record.Batch) {
			if len(b.Values) > 8*record.BatchCells {
				t.Fatalf("%s: a batch of %d cells", f.Name, len(b.Values))
			}
			id := slices.IndexFunc(b.Schema.Fields, func(f record.Field) bool { return f.Name == "id" })
			for i, line := range b.Lines {
				if count++; string(b.Raw[i]) != records[line-1] || b.Row(i)[id].String() != fmt.Sprint(line) {
					t.Fatalf("%s: line %d is %.80s", f.Name, line, b.Raw[i])
				}
			}
		})
		if !slices.Equal(offered, records) || count != len(records)-len(records)/3 {
			t.Errorf("%s: %d records offered, %d parsed", f.Name, len(offered), count)
		}
	}
}

func TestBatchesOutliveLaterReads(t *testing.T) {
	var in bytes.Buffer
	for i := range 9000 {
		fmt.Fprintf(&in, "{\"id\":%d,\"s\":\"\\u00e9%[1]d\"}\n", i+1)
	}
	r, err := json.Lines.NewReader(&in, format.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var batches [2]record.Batch
	for i := 0; r.Read(&batches[i%2]) == nil; i++ {
		older := &batches[(i+1)%2]
		for row, line := range older.Lines {
			if got, want := doctest.ShowRow(older, row), fmt.Sprintf(`id=%d s="é%[1]d"`, line); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	}
}

func TestLargeWrapperIsStreamed(t *testing.T) {
	start := `{"r":[` + strings.Repeat(`{"s":"`+strings.Repeat("x", 1000)+`"},`, 9000) + `{}]`
	count := 0
	split(t, json.Format, strings.NewReader(start+`,"n":[1]}`), nil, func(b *record.Batch) { count += b.Len() })
	if count != 9001 {
		t.Errorf("%d records", count)
	}
	if _, err := doctest.Show(json.Format, strings.NewReader(start+`,"more":[{}]}`), format.ReadOptions{}); err == nil || !strings.Contains(err.Error(), `"r", "more"`) {
		t.Errorf("a late second list gives %v", err)
	}
}

func TestEndlessOrFailingInput(t *testing.T) {
	for _, f := range []format.Format{json.Format, json.Lines} {
		endless := io.MultiReader(strings.NewReader("{}\n{\"a\":\""), doctest.Endless('x'))
		if _, err := doctest.Show(f, endless, format.ReadOptions{}); err == nil || !strings.Contains(err.Error(), "line 2: the record is larger") {
			t.Errorf("%s: an endless record gives %v", f.Name, err)
		}
		for _, start := range []string{"{}\n{}\n", "{}\n{\"a"} {
			failing := io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrUnexpectedEOF))
			if _, err := doctest.Show(f, failing, format.ReadOptions{}); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("%s: a failing input gives %v", f.Name, err)
			}
		}
	}
}

// FuzzLines holds the scanner to encoding/json, after a line from which it has learned to guess.
func FuzzLines(f *testing.F) {
	const first = `{"id":1,"a long name for a field": "é","o":{"x":[true]}}`
	f.Add(first)
	f.Add(`{"id":-0.5e+1,"a long name for a field": "\u00e9\n","o":null} `)
	f.Fuzz(func(t *testing.T, line string) {
		_, _ = doctest.Show(json.Format, strings.NewReader(line), format.ReadOptions{})
		if strings.ContainsAny(line, "\n\uFEFF") || strings.Contains(strings.ToLower(line), `\ud`) || len(line) > 190 {
			return
		}
		var want map[string]any
		decoder := stdjson.NewDecoder(strings.NewReader(line))
		decoder.UseNumber()
		good := stdjson.Valid([]byte(line)) && utf8.ValidString(line) && decoder.Decode(&want) == nil && want != nil
		split(t, json.Lines, strings.NewReader(first+"\n"+line+"\n"), nil, func(b *record.Batch) {
			if good != (b.Len() == 2) {
				t.Fatalf("%q: %d rows, but encoding/json says %v", line, b.Len(), good)
			}
			for name, value := range want {
				if text, ok := value.(string); ok && good && !strings.Contains(doctest.ShowRow(b, 1), fmt.Sprintf("%s=%q", name, text)) {
					t.Fatalf("%q gives %s", line, doctest.ShowRow(b, 1))
				}
			}
		})
	})
}
