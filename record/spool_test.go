package record_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/garner/garner/record"
)

type batchList []record.Batch

func (l *batchList) Read(b *record.Batch) error {
	if len(*l) == 0 {
		return io.EOF
	}
	*b, *l = (*l)[0], (*l)[1:]
	return nil
}

func (*batchList) Close() error { return nil }

func changingSource() record.Source {
	cell := func(text string) record.Value { return record.Value{Kind: record.Untyped, Data: []byte(text)} }
	batches := batchList{{
		Schema: &record.Schema{Fields: []record.Field{{Name: "n"}}}, Values: []record.Value{cell("1"), {}}, Lines: []int64{2, 4},
		Raw:     [][]byte{[]byte("1"), {}},
		Rejects: []record.Reject{{Err: &record.Error{Line: 3, Reason: "ragged"}, Raw: []byte("a,b"), Values: []record.Value{cell("a")}}},
	}, {
		Schema: &record.Schema{Fields: []record.Field{{Name: "zip"}, {Name: "n"}}}, Values: []record.Value{cell("007"), cell("2.50")}, Lines: []int64{5},
	}}
	return record.Source{Name: "in", Open: func(context.Context) (record.Reader, error) { return new(batches), nil }}
}

func dump(t *testing.T, batches func(func(*record.Batch, error) bool)) string {
	var out strings.Builder
	for b, err := range batches {
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&out, "%v %v %q", b.Schema.Fields, b.Lines, b.Raw)
		for _, v := range b.Values {
			fmt.Fprintf(&out, " %s:%s", v.Kind, v)
		}
		for _, r := range b.Rejects {
			fmt.Fprintf(&out, " (%v %s %s)", r.Err, r.Raw, r.Values)
		}
		out.WriteByte('\n')
	}
	return out.String()
}

func TestSpoolGivesWhatItsSourceGave(t *testing.T) {
	spool, err := record.NewSpool(t.Context(), changingSource())
	if err != nil {
		t.Fatal(err)
	}
	defer spool.Close()
	for range 2 {
		if got, want := dump(t, spool.Source().Batches(t.Context())), dump(t, changingSource().Batches(t.Context())); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

func TestTypeGivesOneSchemaAndCanonicalValues(t *testing.T) {
	typed, err := record.Type(t.Context(), record.Typing{}, changingSource())
	if err != nil {
		t.Fatal(err)
	}
	got := dump(t, typed.Batches(t.Context()))
	for _, want := range []string{"decimal:1 empty: empty: empty: (in, line 3: ragged", "decimal:2.5 text:007"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from\n%s", want, got)
		}
	}
}
