package record_test

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/garner/garner/record"
)

// rowByRow gives a batch for each row.
type rowByRow struct {
	schema *record.Schema
	rows   [][2]string
	line   int64
}

func (r *rowByRow) Read(b *record.Batch) error {
	if b.Reset(r.schema); int(r.line) == len(r.rows) {
		return io.EOF
	}
	row := b.AddRow(r.line + 1)
	for i, text := range r.rows[r.line] {
		if text != "" {
			row[i] = b.Keep(record.Untyped, []byte(text))
		}
	}
	r.line++
	return nil
}

func (*rowByRow) Close() error { return nil }

func TestPresumeAgreesWithTypeOrFails(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	kinds := [][]string{
		{"1", "2", "", " ", "007", "9007199254740993", "1 000", "1e5"}, {"1.234", "1,234", "2.5", "2,5", "1", "7,50 €", "1.000,5"},
		{"2024-01-02", "01/02/2024", "13/02/2024", "02/13/2024", "2024-01-02 10:00"}, {"true", "x", ""},
	}
	schema, held := &record.Schema{Fields: []record.Field{{Name: "a"}, {Name: "b"}}}, 0
	for range 5000 {
		a, b, rows := kinds[random.IntN(len(kinds))], kinds[random.IntN(2)], make([][2]string, 1+random.IntN(3))
		for i := range rows {
			rows[i] = [2]string{a[random.IntN(len(a))], b[random.IntN(len(b))]}
		}
		source := record.Source{Open: func(context.Context) (record.Reader, error) { return &rowByRow{schema: schema, rows: rows}, nil }}
		read := func(typed *record.Typed, err error) (all string) {
			if err != nil {
				t.Fatal(err)
			}
			for b, err := range typed.Batches(t.Context()) {
				if err != nil {
					return ""
				}
				all += fmt.Sprint(b.Schema.Fields, b.Values)
			}
			return all + fmt.Sprint(typed.Notes)
		}
		got, want := read(record.Presume(t.Context(), record.Typing{}, source)), read(record.Type(t.Context(), record.Typing{}, source))
		if got != "" && got != want {
			t.Fatalf("%q gives\n%s, not\n%s", rows, got, want)
		}
		if got != "" && len(rows) > 1 {
			held++
		}
	}
	if held < 200 {
		t.Errorf("only %d guesses held", held)
	}
}
