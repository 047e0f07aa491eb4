package rest

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/format/json"
	"github.com/garner/garner/format/xml"
	"github.com/garner/garner/internal/httpclient"
	"github.com/garner/garner/record"
)

var formats = map[string]format.Format{"json": json.Format, "jsonl": json.Lines, "xml": xml.Format, "csv": csv.Format, "tsv": csv.TSV}

// layout is how a reply holds its records. The first page settles it for the others, so that an
// error message in place of a later page is never read as a record or as the end.
type layout struct {
	format  string
	records string
	list    bool     // JSON: the records are in a list
	element string   // XML: the path at which the records were found
	root    string   // XML: the outermost element
	header  []string // CSV: the columns
}

func (l layout) isJSON() bool { return strings.HasPrefix(l.format, "json") }

// page is a reply that has been stored: JSON as a record on each line, any other format as it came.
type page struct {
	layout
	extents  []extent
	encoding string
	count    int64
	kept     []record.Value
	writer   *pageWriter
	since    *tracker // complete once the writer has been waited for
}

// reply is a page, with what is needed only until the next.
type reply struct {
	page
	url     *url.URL
	headers http.Header
	outline any    // the document around the records
	sum     uint64 // of the records
	lists   []string
	// first is the first JSON record, unless that is long, and firstKey its key.
	first    []byte
	firstKey string
}

// get fetches one page. expected is the zero layout for the first.
func (s *series) get(ctx context.Context, req httpclient.Request, expected layout) (r *reply, err error) {
	err = s.client.Do(ctx, req, func(resp *httpclient.Response) error {
		r = &reply{layout: expected, kept: s.kept, url: resp.URL, headers: resp.Header}
		r.writer, r.since = &pageWriter{store: s.store}, newTracker(s.config.Since)
		if resp.Status == http.StatusNoContent {
			return nil
		}
		return record.InSource(httpclient.Name(resp.URL.String()), s.read(r, resp))
	})
	return r, err
}

func (s *series) read(r *reply, resp *httpclient.Response) error {
	if resp.Status == http.StatusAccepted || resp.Status == http.StatusPartialContent && s.pager.By == "" {
		return fmt.Errorf("the server answered %d %s, which is not all of the data", resp.Status, http.StatusText(resp.Status))
	}
	body := bufio.NewReaderSize(resp.Body, 1024)
	start, _ := body.Peek(body.Size()) // the client knows of a failure
	start = bytes.TrimSpace(bytes.TrimPrefix(start, []byte("\uFEFF")))
	mediaType, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	root := rootElement(start)
	if root == "html" || mediaType == "text/html" && bytes.HasPrefix(start, []byte("<")) && !bytes.HasPrefix(start, []byte("<?xml")) {
		return errors.New("the reply is an HTML page, not data; check url and auth, or read pages with the web source")
	}
	r.format = cmp.Or(r.format, s.config.Format, detect(start, mediaType, resp.URL))
	switch {
	case len(start) == 0 && (r.format == "" || r.format == "json" || r.format == "xml"):
		return errors.New("the reply is empty")
	case r.format == "":
		return errors.New("the reply does not show its format; set format to json, jsonl, xml, csv or tsv")
	case r.isJSON():
		return s.readJSON(r, body)
	case root != "" && (root != cmp.Or(r.root, root) || slices.Contains([]string{"error", "errors", "fault"}, root)):
		return fmt.Errorf("the reply is a <%.40s>, and holds no records", root)
	case r.format != "xml" && bytes.HasPrefix(start, []byte(`{"`)):
		return fmt.Errorf("the reply is JSON, not %s: %s", r.format, s.client.Excerpt(start, r.url))
	}
	r.root, r.encoding = root, cmp.Or(s.config.Encoding, httpclient.Charset(resp.Header.Get("Content-Type")))
	return s.readOther(r, body)
}

var firstElement = regexp.MustCompile(`(?is)^(?:<\?.*?\?>|<!--.*?-->|\s)*<(?:!doctype\s+)?(?:[\w.-]+:)?([\w.-]+)`)

func rootElement(start []byte) string {
	if !bytes.HasPrefix(start, []byte("<")) {
		return ""
	}
	if match := firstElement.FindSubmatch(start); match != nil {
		return strings.ToLower(string(match[1]))
	}
	return ""
}

func detect(start []byte, mediaType string, from *url.URL) string {
	labelled := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return strings.HasSuffix(mediaType, name) || strings.EqualFold(path.Ext(from.Path), "."+name)
		})
	}
	switch {
	case labelled("csv"):
		return "csv"
	case labelled("tsv", "tab-separated-values"):
		return "tsv"
	case labelled("ndjson", "jsonl", "jsonlines"):
		return "jsonl"
	case bytes.HasPrefix(start, []byte("<")):
		return "xml"
	case labelled("json"), bytes.HasPrefix(start, []byte("{")), bytes.HasPrefix(start, []byte("[")), string(start) == "null":
		return "json"
	case labelled("xml"):
		return "xml"
	}
	return ""
}

func (f *fetch) readOptions(p *page) format.ReadOptions {
	return format.ReadOptions{
		Records: cmp.Or(p.records, f.config.Records), Delimiter: f.config.Delimiter, Encoding: cmp.Or(p.encoding, f.config.Encoding),
		Key: f.Key, Lists: f.Lists,
	}
}

func (s *series) readJSON(r *reply, body io.Reader) (err error) {
	options := s.readOptions(&r.page)
	if r.format == "jsonl" {
		options.Records = cmp.Or(options.Records, "$")
	}
	w := r.writer
	if s.config.Since != nil {
		w.inspect = r.since.seeLines
	}
	found, err := json.Unwrap(body, options, func(raw []byte) error {
		if raw[0] == '[' {
			return errors.New("a record must be an object with named fields, but the list holds lists; check records")
		}
		if r.count == 0 {
			if r.firstKey = keyOf(raw, s.Key); len(raw) <= maxNoticeBytes {
				r.first = bytes.Clone(raw)
			}
		}
		r.count, r.sum = r.count+1, r.sum+xxh3.Hash(raw)
		*w.buffer() = appendLine(*w.buffer(), raw, s.keptJSON)
		w.flush(blockBytes)
		return nil
	})
	if err != nil {
		return s.masked(err, r)
	}
	w.flush(1)
	r.extents = w.extents
	if r.format == "jsonl" && found.Lists+found.Singles == 0 && len(found.Outline) == 0 {
		return nil
	}
	if r.count == 0 || s.pager.By != "" || found.Singles == 0 && r.format == "json" {
		if r.outline, err = decodeJSON(found.Outline); err != nil {
			return err
		}
	}
	return s.checkWrapping(r, found)
}

func (s *series) checkWrapping(r *reply, found *json.Wrapping) error {
	said := func() string { return s.client.Excerpt(found.Outline, r.url) }
	wantsList := r.list || strings.HasSuffix(found.Path, "[*]")
	switch {
	case found.Lists+found.Singles == 0:
		return fmt.Errorf("the reply has nothing at %q; check records: %s", found.Path, said())
	case wantsList && found.Singles > 0:
		return fmt.Errorf("the reply has no list at %q; check records: %s", found.Path, said())
	case r.count == 0 && reportsError(r.outline):
		return fmt.Errorf("the reply reports an error: %s", said())
	case s.config.Records == "" && r.count > 0 && slices.Contains([]string{"error", "errors"}, strings.ToLower(found.Path)):
		return fmt.Errorf("the reply reports an error (if that list is the data, name it in records): %s", said())
	case s.config.Records == "" && r.format == "json" && r.count == 1 && found.Singles == 1 && isNotice(r.first):
		return fmt.Errorf("the reply reports an error: %s", s.client.Excerpt(r.first, r.url))
	case s.pager.By != "" && r.format == "json" && found.Singles == 1 && r.records+s.config.Records == "":
		return fmt.Errorf("the reply has no list of records; give its path in records: %s", said())
	}
	r.records, r.list = found.Path, found.Singles == 0
	return nil
}

// masked takes out of a fault what its quotation of a reply may hold of the request.
func (s *series) masked(err error, r *reply) error {
	if fault, ok := errors.AsType[*record.Error](err); ok {
		if at := strings.Index(fault.Reason, "unexpected "); at >= 0 {
			fault.Reason = fault.Reason[:at] + "unexpected text" // a piece of a secret cannot be told from any other
		}
		fault.Reason = s.client.Excerpt([]byte(fault.Reason), r.url)
	}
	return err
}

// appendLine appends a record on one line, with more members at its start.
func appendLine(dst, raw, members []byte) []byte {
	start := len(dst)
	if len(members) > 0 && raw[0] == '{' {
		dst, raw = append(append(dst, '{'), members...), bytes.TrimSpace(raw[1:])
		if raw[0] != '}' {
			dst = append(dst, ',')
		}
	}
	dst = append(dst, raw...)
	for rest := dst[start:]; ; {
		at := bytes.IndexByte(rest, '\n')
		if at < 0 {
			return append(dst, '\n')
		}
		rest[at], rest = ' ', rest[at+1:]
	}
}

func (s *series) readOther(r *reply, body io.Reader) (err error) {
	if _, err := io.Copy(r.writer, body); err != nil {
		return err
	}
	r.writer.flush(1)
	if r.extents, err = r.writer.extents, r.writer.wait(); err != nil || len(r.extents) == 0 {
		return err
	}
	reader, err := s.openPage(r)
	if errors.Is(err, xml.ErrNoElement) && r.element != "" {
		return s.checkXML(r)
	} else if err != nil {
		return err
	}
	sum, header := xxh3.New(), []string(nil)
	for b, err := range record.Batches(reader) {
		if err != nil {
			return err
		}
		r.count += int64(b.Len() + len(b.Rejects))
		r.since.seeBatch(b)
		r.survey(b, sum)
		header = header[:0]
		for _, field := range b.Schema.Fields {
			header = append(header, field.Name)
		}
	}
	r.sum = sum.Sum64()
	switch {
	case r.format == "xml" && s.pager.By != "":
		err = s.checkXML(r)
	case r.format != "xml" && r.count == 0 && r.header != nil && !slices.Equal(header, r.header):
		err = errors.New("the reply has no records, and another header than the first page")
	case r.format != "xml" && r.header != nil && !slices.ContainsFunc(header, func(name string) bool { return slices.Contains(r.header, name) }):
		err = errors.New("the reply has another header than the first page, with no column in common")
	}
	r.header = header
	return err
}

// openPage looks for XML records where earlier pages had them, unless the page shows a list of its own.
// Left to itself, a page with one record or none would give what stands around the list as a record.
func (s *series) openPage(r *reply) (record.Reader, error) {
	reader, err := formats[r.format].NewReader(s.store.open(r.extents), s.readOptions(&r.page))
	found, several := xml.Found(reader)
	if r.element = cmp.Or(r.element, found); err != nil || several || found == r.element {
		return reader, err
	}
	if err := reader.Close(); err != nil {
		return nil, err
	}
	r.records = r.element
	return xml.Format.NewReader(s.store.open(r.extents), s.readOptions(&r.page))
}

func (s *series) checkXML(r *reply) (err error) {
	if r.outline, err = s.outlineOfXML(&r.page); r.count == 0 && reportsError(r.outline) {
		return errors.New("the reply reports an error, and holds no records")
	}
	return err
}

// survey sums up a batch, and notes its lists: XML cannot show a list on a page where it has one element.
func (r *reply) survey(b *record.Batch, sum *xxh3.Hasher) {
	for i, v := range b.Values {
		_, _ = sum.Write(v.Data)
		_, _ = sum.WriteString("\x00")
		if v.Kind == record.JSON {
			if name := b.Schema.Fields[i%len(b.Schema.Fields)].Name; !slices.Contains(r.lists, name) {
				r.lists = append(r.lists, name)
			}
		}
	}
	for _, reject := range b.Rejects {
		_, _ = sum.Write(reject.Raw)
	}
}
