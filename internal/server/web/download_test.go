package web_test

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/format"
	"github.com/garner/garner/internal/server/web"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/record"
)

func TestADownloadIsTheSearch(t *testing.T) {
	db := offers(t)
	page := serve(t, db, offersYAML).inGerman().get("/tables/offers?op.rent=between&f.rent=400&to.rent=700&sort=rent&col=title&col=rent")

	csv := page.follow("#download a[href*=csv]").is(200)
	equal(t, csv.Body.String(), "title,rent\n'=1+1,500\nFlat by the park,640.5\n")
	equal(t, csv.Header().Get("Content-Disposition"), "attachment; filename=offers.csv")
	equal(t, csv.Header().Get("Content-Length"), strconv.Itoa(csv.Body.Len()))

	json := strings.Join(strings.Fields(page.follow("#download a[href*=json]").Body.String()), "")
	equal(t, json, `[{"title":"=1+1","rent":500},{"title":"Flatbythepark","rent":640.5}]`)

	xlsx, err := db.Options("").Registry.Formats.Named("xlsx")
	must(t, err)
	book, err := xlsx.NewReader(bytes.NewReader(page.follow("#download a[href*=xlsx]").Body.Bytes()), format.ReadOptions{})
	must(t, err)
	var cells []string
	must(t, record.EachRow(book, func(row []record.Value) error {
		cells = append(cells, row[0].String(), row[1].String())
		return nil
	}))
	equal(t, strings.Join(cells, "|"), "=1+1|500|Flat by the park|640.5")

	equal(t, page.get("/tables/offers/download?q=nowhere&col=id").Body.String(), "id\n")
	equal(t, page.get("/tables/offers/download?near=52.52,13.4&f._distance=1&col=id").Body.String(), "id,_distance\n1,0\n")
	page.get("/tables/offers/download?format=exe").is(400)
}

// breaking fails at its second batch.
type breaking struct {
	record.Writer
	batches int
}

func (w *breaking) Write(b *record.Batch) error {
	if w.batches++; w.batches == 2 {
		return errors.New("the disk is full")
	}
	return w.Writer.Write(b)
}

func TestADownloadIsWholeOrAnError(t *testing.T) {
	db := storetest.SQLite(t)
	db.LoadCSV(keyed("t", "id"), numbered(10_000))
	whole := serve(t, db, "").get("/tables/t/download?page=2")
	equal(t, strings.Count(whole.Body.String(), "\n"), 10_001)

	csv, err := db.Options("").Registry.Formats.Named("csv")
	must(t, err)
	broken := csv
	broken.NewWriter = func(w io.Writer, schema *record.Schema, options format.WriteOptions) (record.Writer, error) {
		writer, err := csv.NewWriter(w, schema, options)
		return &breaking{Writer: writer}, err
	}
	failed := serveWith(t, db.Store(""), web.Options{Formats: file.Formats{broken}}).get("/tables/t/download").is(500)
	failed.has("h1", "Something went wrong")
	equal(t, failed.Header().Get("Content-Disposition"), "")
	equal(t, strings.Contains(failed.Body.String(), "disk"), false)
	equal(t, strings.Contains(failed.log.String(), "the disk is full"), true)
}
