package parquet_test

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"

	library "github.com/parquet-go/parquet-go"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/doctest"
	"github.com/garner/garner/format/parquet"
	"github.com/garner/garner/record"
)

func file[Row any](rows ...Row) string {
	var out bytes.Buffer
	if err := library.Write(&out, rows, library.MaxRowsPerRowGroup(2)); err != nil {
		panic(err)
	}
	return out.String()
}

func Example() {
	type offer struct{ Sizes []int }
	r, err := parquet.Format.NewReader(strings.NewReader(file(offer{Sizes: []int{6, 8}})), format.ReadOptions{})
	if err == nil {
		err = record.EachRow(r, func(row []record.Value) error {
			_, err := fmt.Println(row)
			return err
		})
	}
	if err != nil {
		panic(err)
	}
	// Output: [[6,8]]
}

type part struct {
	N    *int32    `parquet:"n"`
	Bits []float32 `parquet:"bits,list"`
}

type nested struct {
	Part  *part            `parquet:"part"`
	Parts []part           `parquet:"parts,list"`
	Map   map[int32]string `parquet:"map"`
}

func nestedFile() string {
	return file(nested{}, nested{Part: &part{N: new(int32(4))}, Map: map[int32]string{1: "a"}},
		nested{Parts: []part{{Bits: []float32{1.1, float32(math.NaN())}}, {N: new(int32(5))}}})
}

func TestReader(t *testing.T) {
	type scalars struct {
		Small int64    `parquet:"small,decimal(4:18)"`
		Large [16]byte `parquet:"large,decimal(2:38)"`
		U     uint64   `parquet:"u"`
		ID    [16]byte `parquet:"id,uuid"`
		At    int64    `parquet:"at,timestamp(nanosecond)"`
	}
	type binary struct{ A, B []byte }
	doctest.Run(t, parquet.Format, map[string]doctest.Case{
		"scalars": {
			In: file(scalars{Small: -5, Large: [16]byte{0: 0xFF}, U: math.MaxUint64, ID: [16]byte{15: 1}, At: -1}),
			Want: `small=decimal:-0.0005 large=decimal:-13292279957849158729038070602803445.76 u=int:18446744073709551615 ` +
				`id="00000000-0000-0000-0000-000000000001" at=instant:1969-12-31T23:59:59.999999999Z`,
		},
		"nested": {
			In: nestedFile(),
			Want: `part/n=null part/bits=null parts=json:[] map=json:{} | part/n=int:4 part/bits=json:[] parts=json:[] map=json:{"1":"a"} | ` +
				`part/n=null part/bits=null parts=json:[{"n":null,"bits":[1.1,"NaN"]},{"n":5,"bits":[]}] map=json:{}`,
		},
		"binary":    {In: file(binary{[]byte("a"), []byte("b")}, binary{[]byte("é"), []byte{0}}), Want: `A="a" B=bytes:\x62 | A="é" B=bytes:\x00`},
		"not UTF-8": {In: file(struct{ S string }{"\xfc"}), Fault: `row 1, column "S": the text is not valid UTF-8`},
		"empty":     {Fault: "empty"},
		"truncated": {In: nestedFile()[:200], Fault: "not a readable Parquet file"},
	})
}

func TestDamageNeverPanics(t *testing.T) {
	good, failures := nestedFile(), 0
	for at := 0; at < len(good); at += 3 {
		damaged := []byte(good)
		damaged[at] ^= 0x15
		if _, err := doctest.Show(parquet.Format, bytes.NewReader(damaged), format.ReadOptions{}); err != nil {
			failures++
		}
	}
	if failures == 0 {
		t.Error("no damage was noticed")
	}
}

func TestRoundTrip(t *testing.T) { doctest.RoundTrip(t, parquet.Format) }

func TestTextInATypedColumnIsRefused(t *testing.T) {
	for _, kind := range []record.Kind{record.Int, record.Date} {
		b := record.Batch{Schema: &record.Schema{Fields: []record.Field{{Name: "n", Type: kind}}}}
		b.AddRow(1)[0] = record.TextValue("soon")
		w, err := parquet.Format.NewWriter(&bytes.Buffer{}, b.Schema, format.WriteOptions{})
		if err == nil {
			err = w.Write(&b)
		}
		if err == nil || !strings.Contains(err.Error(), `"soon" is not of type `+kind.String()) {
			t.Errorf("%s: got %v", kind, err)
		}
	}
}

func TestProjection(t *testing.T) {
	r, err := parquet.Format.NewReader(strings.NewReader(nestedFile()), format.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	r.(record.Projector).Project(func(f record.Field) bool { return f.Name == "part.n" || f.Name == "map" })
	var got string
	err = record.EachRow(r, func(row []record.Value) error {
		got += fmt.Sprint(row)
		return nil
	})
	if got != `[ {}][4 {"1":"a"}][ {}]` || err != nil {
		t.Error(got, err)
	}
}
