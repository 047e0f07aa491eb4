package cli_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/format"
	"github.com/garner/garner/record"
)

func TestColumnLimit(t *testing.T) {
	u := newUser(t)
	wide := func(columns int) string {
		var header strings.Builder
		for i := range columns - 1 {
			fmt.Fprintf(&header, ",c%d", i)
		}
		return u.file("wide.csv", "id"+header.String()+"\n1"+strings.Repeat(",2", columns-1)+"\n")
	}
	u.fails(1, "columns", "load", wide(record.MaxColumns+1), "--key", "id")
	equal(t, u.load(wide(record.MaxColumns), "--key", "id"), counts{Inserted: 1})
	u.fails(1, "columns", "load", u.file("wide.csv", "id,more\n1,2\n"))
}

func TestNestingLimit(t *testing.T) {
	u := newUser(t)
	nest := func(open, end string) string {
		return strings.Repeat(open, format.MaxDepth+1) + "1" + strings.Repeat(end, format.MaxDepth+1)
	}
	for name, content := range map[string]string{
		"t.json": `[{"a":` + nest("[", "]") + "}]", "t.jsonl": nest(`{"a":`, "}"),
		"t.xml": "<rows><row>" + nest("<a>", "</a>") + "</row></rows>", "t.edn": "[{:a " + nest("[", "]") + "}]",
	} {
		u.fails(1, fmt.Sprint(format.MaxDepth, " levels"), "load", u.file(name, content))
	}
}

// packed gives a zstd file of a head and then a piece many times over.
func (u *user) packed(name, head, piece string, times int) string {
	encoder, err := zstd.NewWriter(nil)
	must(u.t, err)
	data := append(encoder.EncodeAll([]byte(head), nil), bytes.Repeat(encoder.EncodeAll([]byte(piece), nil), times)...)
	return u.file(name+".zst", string(data))
}

func TestRecordSizeLimit(t *testing.T) {
	u := newUser(t)
	for name, head := range map[string]string{
		"t.csv": "id,a\n1,", "t.json": `[{"a":"`, "t.jsonl": `{"a":"`, "t.xml": "<rows><row><a>", "t.edn": `[{:a "`,
	} {
		u.fails(1, "64 MiB", "load", u.packed(name, head, strings.Repeat("x", 1<<20), format.MaxRecordBytes>>20+4))
	}
}

func TestDecompressedSizeLimit(t *testing.T) {
	u := newUser(t)
	rows := strings.Repeat("1,"+strings.Repeat("x", 1<<10)+"\n", 1<<10)
	u.fails(1, fmt.Sprint(file.FreeExpansion>>20, " MiB"), "load", u.packed("t.csv", "id,a\n", rows, 10<<10), "--key", "id")
}
