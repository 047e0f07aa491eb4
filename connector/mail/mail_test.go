package mail

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/format/json"
	"github.com/garner/garner/record"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t testing.TB, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func contains(t testing.TB, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("%q is missing from %q", want, fmt.Sprint(got))
	}
}

// reading is all that a mailbox gave.
type reading struct {
	rows           []map[string]string
	rejects, notes []string
	cursor         string
}

func (r reading) column(name string) string {
	var values []string
	for _, row := range r.rows {
		values = append(values, row[name])
	}
	return strings.Join(values, "|")
}

func decode(name, contentType string, data *io.SectionReader) (record.Source, bool) {
	return file.Embedded(name, contentType, data, file.Options{Formats: file.Formats{csv.Format, json.Format}})
}

func tryRead(t testing.TB, config Config, cursor string) (got reading, _ error) {
	in, err := Open(t.Context(), config, Options{Cursor: cursor, Decode: decode})
	if err != nil {
		return got, err
	}
	defer in.Close()
	got.notes = in.Notes
	for _, source := range in.Sources {
		r, err := source.Open(t.Context())
		if err != nil {
			return got, err
		}
		for b, err := range record.Batches(r) {
			if err != nil {
				return got, err
			}
			for i := range b.Len() {
				row := map[string]string{}
				for at, value := range b.Row(i) {
					row[b.Schema.Fields[at].Name] = value.String()
				}
				got.rows = append(got.rows, row)
			}
			for _, reject := range b.Rejects {
				got.rejects = append(got.rejects, source.Name+": "+reject.Err.Error())
			}
		}
		if describer, ok := r.(record.Describer); ok {
			got.notes = append(got.notes, describer.Notes()...)
		}
	}
	got.cursor = in.Cursor()
	return got, nil
}

func read(t testing.TB, config Config) reading {
	t.Helper()
	got, err := tryRead(t, config, "")
	must(t, err)
	return got
}

// readMails reads a folder of the given mails.
func readMails(t testing.TB, config Config, mails ...string) reading {
	t.Helper()
	config.Path = t.TempDir()
	for i, mail := range mails {
		must(t, os.WriteFile(filepath.Join(config.Path, fmt.Sprint(i, ".eml")), []byte(mail), 0o600))
	}
	return read(t, config)
}

func multipart(kind string, parts ...string) string {
	boundary := fmt.Sprint("b", len(strings.Join(parts, "")), "x")
	return fmt.Sprintf("Content-Type: multipart/%s;\n boundary=\"%s\"\n\n--%[2]s\n%s\n--%[2]s--\n", kind, boundary, strings.Join(parts, "\n--"+boundary+"\n"))
}

func attached(parameters, content string) string {
	return "Content-Type: application/octet-stream\nContent-Disposition: attachment; " + parameters +
		"\nContent-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(content))
}

const htmlPart = "Content-Type: text/html\n\n"

func TestMessages(t *testing.T) {
	for _, c := range []struct{ mail, column, want string }{
		{"Subject: =?iso-8859-1?Q?Gr=FC=DFe?=\n =?utf-8?B?IOKCrA==?=\n\n", "subject", "Grüße €"},
		{"Subject: =?koi8-r?B?8NLJ18XU?=\n\n", "subject", "Привет"},
		{"Subject: Gr\xfc\xdfe\nContent-Type: text/plain; charset=latin1\n\n", "subject", "Grüße"},
		{"\xef\xbb\xbfSubject: no body", "subject", "no body"},
		{"From a@b Mon Jan  1 09:00:00 2024\nSubject: saved\n\n", "subject", "saved"},
		{"From: \"Bo, <x@y>\" <Bo@Shop.example> (work)\n\n", "from_address", "bo@shop.example"},
		{"To: =?utf-8?Q?J=C3=BCrgen?= <j@x>,\n b@x\nTo: c@x\n\n", "to", "Jürgen <j@x>, b@x, c@x"},
		{"Date: Mon, 1 Jan 2024 09:00:00 +0100 (CET)\n\n", "date", "2024-01-01T08:00:00Z"},
		{"Date: 1 Jan 24 09:00 EST\n\n", "date", "2024-01-01T14:00:00Z"},
		{"Date: Mon, 1 Jan 2024 09:00:00 XYZ\n\n", "date", ""},
		{"Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: Quoted-Printable\n\n=93a=\nb=94 =FC\r\nc\n", "text", "“ab” ü\nc"},
		{"Content-Type: text/plain; charset=iso-2022-jp\n\n\x1b$BF|K\\\x1b(B", "text", "日本"},
		{"Content-Type: text/plain; charset=us-ascii\n\nü", "text", "ü"},
		{"Content-Type: text/plain; format=flowed\n\none \ntwo\n From\n", "text", "one two\nFrom"},
		{"Content-Transfer-Encoding: base64\n\nYQ==\nYm M=\n", "text", "abc"},
		{htmlPart + "<meta charset=windows-1252><style>p{}</style><p>a\n <b>\xfc</b>&amp;<br>c</p><table><tr><td>1<td>2<tr><td>3</table>", "text", "a ü&\nc\n\n1\t2\n3"},
		{multipart("alternative", "\nplain", htmlPart+"rich"), "text", "plain"},
		{multipart("alternative", "\n ", multipart("related", htmlPart+"rich", "Content-Type: image/png\n\nx")), "text", "rich"},
		{multipart("mixed", "\nsee", "Content-Type: message/rfc822\n\nSubject: in\n\nthis"), "text", "see\n\nthis"},
		{multipart("mixed", attached("filename*=iso-8859-1''M%E4rz.csv", ""), attached(`filename*0*=utf-8''%C3; filename*1*=%A4; filename*2=" b.csv"`, ""),
			attached(`filename="=?utf-8?Q?=C3=B6?=;.csv"`, ""), attached(`filename=C:\a b&c.csv; size=1`, "")), "attachments", `["März.csv","ä b.csv","ö;.csv","a b&c.csv"]`},
	} {
		got := readMails(t, Config{}, c.mail)
		if got.column(c.column) != c.want || len(got.rows) != 1 {
			t.Errorf("%q: got %q %v, want %q", c.mail, got.column(c.column), got.rejects, c.want)
		}
	}
}

func TestBrokenMails(t *testing.T) {
	deep := "\nx"
	for range maxDepth + 1 {
		deep = multipart("mixed", deep)
	}
	for mail, want := range map[string]string{
		"not a header\n\nx": "Name: value", "\n\xfc": "encoding names one", deep: "nested", "\n" + strings.Repeat("x", 1<<20): "max_size",
		"Content-Type: text/plain; charset=utf-8\n\n\xfc":               "not valid utf-8",
		"Content-Type: text/plain; charset=klingon\n\nx":                "unknown",
		"Content-Transfer-Encoding: base64\n\nYWJ":                      "not valid base64",
		"Content-Type: multipart/mixed; boundary=b\n\n--b\n":            "cut short",
		"Content-Type: multipart/mixed\n\nx":                            "boundaries",
		multipart("mixed", slices.Repeat([]string{"\nx"}, maxParts)...): "parts",
	} {
		got := readMails(t, Config{MaxSize: 1 << 20}, "Subject: before\n\n", "Subject: Broken\n"+mail, "Subject: after\n\n")
		equal(t, got.column("subject"), "before|after")
		contains(t, got.rejects, `1.eml "Broken"`)
		contains(t, got.rejects, want)
	}
}

func TestID(t *testing.T) {
	const mail = "Message-ID: <1@x>\nSubject: a b\n\nbody\n"
	got := readMails(t, Config{}, mail, "Received: elsewhere\r\nMessage-Id: <1@x>\r\nSubject: a\r\n b\r\n\r\nbody\r\n\r\n", mail+"more\n")
	if len(got.rows) != 2 || got.rows[0]["id"] == got.rows[1]["id"] {
		t.Error(got.rows)
	}
	contains(t, got.notes, "1 mail left out as cop")
}

func TestFilters(t *testing.T) {
	mails := []string{
		"From: Ann <Ann@shop.example>\nSubject: =?utf-8?Q?M=C3=A4rz?= report [1]\nDate: 1 Mar 2024 00:00 +0000\n\na",
		"From: bo@eu.shop.example\nSubject: Re: April\nDate: 1 Apr 2024 00:00 +0000\n\nb",
		"From: \"ann@shop.example\" <x@workshop.example>\nDate: 1 May 2024 00:00 +0000\n\nc",
	}
	april := time.Date(2024, 4, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		Config
		want string
	}{
		{Config{From: []string{"ann@shop.example"}}, "a"}, {Config{From: []string{"shop.example"}}, "a|b"},
		{Config{From: []string{"Ann"}}, "a"}, {Config{From: []string{"bo@"}}, "b"},
		{Config{From: []string{"@shop.example", "x@*"}}, "a|c"}, {Config{Subject: []string{"MÄRZ*[1]", "april"}}, "a|b"},
		{Config{Since: april}, "b|c"}, {Config{Before: april}, "a"},
	} {
		equal(t, readMails(t, c.Config, mails...).column("text"), c.want)
	}
}

func zipped(t *testing.T, name, content string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	w, err := archive.Create(name)
	must(t, err)
	_, err = io.WriteString(w, content)
	must(t, err)
	must(t, archive.Close())
	return out.String()
}

func TestAttachments(t *testing.T) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := io.WriteString(packer, "v\ngzip\n")
	must(t, err)
	must(t, packer.Close())
	later := "Date: 2 Jan 2024 00:00 +0000\n" + multipart("mixed",
		multipart("related", htmlPart+"hi", "Content-Type: image/png; name=logo.png\n\nx"),
		"Content-Type: message/rfc822\n\n"+multipart("mixed", attached("filename=Report.CSV", "v\nforwarded\n")),
		attached("filename=report.csv.gz", packed.String()), attached("filename=all.zip", zipped(t, "in/report2.csv", "v\nzip\n")),
		attached("filename=other.json", `[{"v":"json"}]`), attached("filename=terms.pdf", "x"), attached("filename=ATT00001.txt", "v\nno\n"))
	earlier := "Date: 1 Jan 2024 00:00 +0000\nContent-Type: text/csv; charset=windows-1252; name=report.csv\n\nv\n\xfc\n"

	got := readMails(t, Config{Read: Attachments}, later, earlier)
	equal(t, got.column("v"), "ü|forwarded|gzip|zip|json")
	contains(t, got.notes, "1 image passed over 2 attachments passed over")
	equal(t, readMails(t, Config{Read: Attachments, Attachments: []string{"report*.csv"}}, later).column("v"), "forwarded|gzip|zip")
	contains(t, readMails(t, Config{Read: Attachments, Attachments: []string{"*.pdf"}}, later).rejects, "no known format")

	for part, want := range map[string]string{
		attached("filename=a.zip", "x"):                                            "damaged",
		attached("filename=a.json", `[{"v":1},{`):                                  "a.json in mail",
		attached("filename=a.zip", zipped(t, "a.csv", strings.Repeat("v", 1<<20))): "limit",
	} {
		got := readMails(t, Config{Read: Attachments, MaxSize: 10_000}, part, earlier)
		equal(t, got.column("v"), "ü")
		contains(t, got.rejects, want)
	}
}

func TestForms(t *testing.T) {
	const stacked = "<table><tr><td><strong>%s</strong></td></tr><tr><td>%s</td></tr></table>"
	for name, mail := range map[string]string{
		"lines":      "Subject: x\n\nHello,\n\nName: Ann\nPhone:\nE-Mail*: a@x\nNote: one\n  two\n\nSent by our site\n",
		"below":      "Subject: x\n\n*Name:*\nAnn\n\nE-Mail:\n-------\na@x\n\nNote:\none\ntwo\n-- \nOur site\n",
		"paragraphs": htmlPart + "<p><b>Name:</b> Ann</p><p><b>E-Mail:</b>&nbsp;a@x<br>Note: one<br>two</p>",
		"beside":     htmlPart + "<table><tr><td>Name:<td>Ann<tr><td>Phone<td><tr><th>E-Mail<td>:<td>a@x<tr><td>Note<td>one<br>two</table>",
		"above":      htmlPart + "<table><tr><th>Name<th>E-Mail<th>Note<tr><td>Ann<td>a@x<td>one<br>two</table>",
		"headed":     htmlPart + "<table><tr><th>Field<th>Value<tr><td>Name<td>Ann<tr><td>E-Mail<td>a@x<tr><td>Note<td>one<br>two</table>",
		"list":       htmlPart + "<dl><dt>Name<dd>Ann<dt>E-Mail<dd>a@x<dt>Note<dd>one<dd>two</dl>",
		"indented": htmlPart + `<table><tr><td colspan=2><b>Name</b><tr><td>&nbsp;<td>Ann<tr><td><b>Phone</b><tr><td><td>` +
			`<tr><td style="font-weight:bold">E-Mail<tr><td><td>a@x<tr><td><b>Note</b><tr><td><td>one<br>two</table>`,
		"stacked": multipart("alternative", "\nSee the HTML.", htmlPart+"<table><tr><td>"+fmt.Sprintf(stacked+stacked+stacked+stacked,
			"Name", "Ann", "Phone", "", "E-Mail", `<a href="mailto:a@x">a@x</a>`, "Note", "one<br>two")+"</table>"),
	} {
		t.Run(name, func(t *testing.T) {
			got := readMails(t, Config{Read: Body}, mail)
			equal(t, got.column("Name")+got.column("E-Mail")+got.column("Phone")+got.column("Note"), "Anna@xone\ntwo")
			got = readMails(t, Config{Read: Body, Labels: []Column{{"n", "name"}, {"e", "E-Mail:"}, {"p", "Phone"}, {"t", "Note"}}}, mail)
			equal(t, got.column("n")+got.column("e")+got.column("p")+got.column("t"), "Anna@xone\ntwo")
		})
	}
	got := readMails(t, Config{Read: Body, Fields: []Column{{"id", "a@href"}, {"n", ".name"}}},
		htmlPart+`<p class=name>Ann <a href="https://x.example/1">ü</a>`, "Subject: Holiday\n\nI am away.")
	equal(t, got.column("id")+got.column("n"), "https://x.example/1Ann ü")
	contains(t, got.rejects, `"Holiday" is rejected: none of the form's fields`)
}

func FuzzMessage(f *testing.F) {
	f.Add(multipart("alternative", "\nName: a", htmlPart+"<table><tr><th>a<td>b</table>", attached("filename*0*=utf-8''%C3", "x")))
	f.Add("Subject: =?utf-8?Q?a?=\nDate: 1 Jan 24 09:00 EST\nContent-Type: text/plain; format=flowed\n\na: \nb")
	form, err := newForm(&Config{Labels: []Column{{"a", "a"}}, Fields: []Column{{"b", "td"}}})
	must(f, err)
	f.Fuzz(func(t *testing.T, raw string) {
		m := newMessage(&delivery{raw: []byte(raw)}, "")
		if m.parse(defaultMaxSize) != nil {
			return
		}
		for _, makeRow := range []func(*message) (row, error){messageRow, form.row} {
			got, _ := makeRow(m)
			for _, value := range got.values {
				equal(t, value.String(), strings.ToValidUTF8(value.String(), ""))
			}
		}
	})
}
