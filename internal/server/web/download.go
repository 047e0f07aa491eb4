package web

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/garner/garner/format"
	"github.com/garner/garner/internal/scratch"
	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/record"
)

const (
	// downloadTime is the time for making a file, and again for sending it.
	downloadTime = 10 * time.Minute
	maxDownloads = 8
)

// download is a format that results are offered in.
type download struct{ Format, Label, contentType, URL string }

var downloads = []download{
	{Format: "xlsx", Label: "Excel", contentType: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
	{Format: "csv", Label: "CSV", contentType: "text/csv; charset=utf-8"},
	{Format: "json", Label: "JSON", contentType: "application/json"},
}

func (s *site) downloadsOf(c *criteria) (offered []download) {
	to := address{tableURL(c.Table) + "/download", c.base.params}
	for _, d := range downloads {
		if _, err := s.Formats.Named(d.Format); err == nil {
			d.URL = to.set("format", d.Format).String()
			offered = append(offered, d)
		}
	}
	return offered
}

// download sends all rows of a search. The file is made whole first. So a failure is an error page, a broken transfer falls
// short of the stated length, and a slow client does not hold the database.
func (r *request) download() error {
	c, err := r.sound()
	if err != nil {
		return err
	}
	name := cmp.Or(r.params.Get("format"), "csv")
	at := slices.IndexFunc(downloads, func(d download) bool { return d.Format == name })
	chosen, err := r.site.Formats.Named(name)
	if at < 0 || err != nil {
		return invalid(r.say("There is no such format."))
	}
	select {
	case r.site.downloads <- struct{}{}:
		defer func() { <-r.site.downloads }()
	case <-r.Context().Done():
		return r.Context().Err()
	case <-time.After(pageTime):
		return &store.Refusal{Reason: store.Busy}
	}
	control := http.NewResponseController(r.w)
	_ = control.SetWriteDeadline(time.Now().Add(2 * downloadTime)) // not every writer has deadlines

	file, err := scratch.NewTemp()
	if err != nil {
		return err
	}
	defer file.Close()
	if c.Columns = c.chosen; c.chosen == nil {
		c.Columns = c.Table.Columns
	}
	if c.byDistance() {
		c.Columns = append(slices.Clone(c.Columns), store.Distance)
	}
	if err := r.writeRows(c.Query, chosen, file); err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	header := r.w.Header()
	header.Set("Content-Type", downloads[at].contentType)
	header.Set("Content-Length", strconv.FormatInt(size, 10))
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": c.Table.Name + "." + name}))
	_, _ = io.Copy(r.w, io.NewSectionReader(file, 0, size)) // the client sees that the length is short
	return nil
}

func (r *request) writeRows(q store.Query, f format.Format, to io.Writer) error {
	schema := &record.Schema{Final: true, EmptyText: true}
	for _, c := range q.Columns {
		schema.Fields = append(schema.Fields, record.Field{Name: c.Name, Type: c.Type})
	}
	buffered := bufio.NewWriterSize(to, 64<<10)
	writer, err := f.NewWriter(buffered, schema, format.WriteOptions{Name: q.Table.Name})
	if err != nil {
		return r.unwritable(err)
	}
	var batch record.Batch
	batch.Reset(schema)
	var line int64
	err = r.view.Rows(r.Context(), q, func(values []record.Value) error {
		line++
		row := batch.AddRow(line)
		for i, v := range values {
			row[i] = batch.Keep(v.Kind, v.Data)
		}
		if !batch.Full() {
			return nil
		}
		defer batch.Reset(schema)
		return r.unwritable(writer.Write(&batch))
	})
	if err != nil {
		return err
	}
	if err := r.unwritable(cmp.Or(writer.Write(&batch), writer.Close())); err != nil {
		return err
	}
	return buffered.Flush()
}

// unwritable tells the user of a value that the format cannot hold.
func (l *language) unwritable(err error) error {
	if fault, ok := errors.AsType[*record.Error](err); ok {
		return invalid(l.say("This format cannot hold the result (%s). Choose another, or narrow the search.", fault))
	}
	return err
}
