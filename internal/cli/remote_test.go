package cli_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/garner/garner/blob/s3"
	"github.com/garner/garner/internal/testserver"
)

// site serves files with ETags, and counts the bodies that it sends.
type site struct {
	*httptest.Server
	mu    sync.Mutex
	files map[string]servedFile
	sent  int
}

type servedFile struct {
	body    string
	headers []string
}

func newSite(t *testing.T) *site {
	s := &site{files: map[string]servedFile{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		file, found := s.files[r.URL.Path+r.URL.Query().Get("year")]
		if !found {
			http.Error(w, "no "+r.URL.String(), http.StatusNotFound)
			return
		}
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(file.body))))
		for _, header := range file.headers {
			name, value, _ := strings.Cut(header, ": ")
			w.Header().Set(name, value)
		}
		if etag := w.Header().Get("ETag"); etag != "" && etag == r.Header.Get("If-None-Match") {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		s.sent++
		_, _ = io.WriteString(w, file.body)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) serve(path, body string, headers ...string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[path] = servedFile{body, headers}
	return s.URL + path
}

// downloads gives how many there were since it was last asked.
func (s *site) downloads() (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n, s.sent = s.sent, 0
	return n
}

func TestURLIsSkippedOnlyWhereThatChangesNothing(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		web := newSite(t)
		url := web.serve("/stock.csv", "id,qty\n1,5\n2,NA\n")
		step := func(want counts, downloads int, args ...string) {
			t.Helper()
			equal(t, u.load(append(args, url)...), want)
			equal(t, web.downloads(), downloads)
		}
		step(counts{Inserted: 2}, 1, "--key", "id")
		step(counts{}, 0)
		step(counts{}, 0, "--key", "id")
		u.fails(1, "key", "load", url, "--key", "qty")
		web.downloads()
		step(counts{Updated: 1, Unchanged: 1}, 1, "--null", "NA")
		u.ok("undo", "4")
		step(counts{Updated: 1, Unchanged: 1}, 1, "--null", "NA")
		step(counts{Unchanged: 2}, 1, "--null", "NA", "--snapshot")
		step(counts{}, 0, "--null", "NA", "--snapshot")
		u.load(u.file("stock.csv", "id,qty\n3,1\n"))
		step(counts{Deleted: 1, Unchanged: 2}, 1, "--null", "NA", "--snapshot")
		web.serve("/stock.csv", "id,qty\n1,5\n")
		step(counts{Deleted: 1, Unchanged: 1}, 1, "--null", "NA", "--snapshot")
	})
}

func TestSeveralURLs(t *testing.T) {
	u, web := newUser(t), newSite(t)
	web.serve("/a.csv2023", "id,v\n1,old\n", `ETag: "same"`)
	web.serve("/a.csv2024", "id,v\n1,new\n2,x\n", `ETag: "same"`)
	old, recent := web.URL+"/a.csv?year=2023", web.URL+"/a.csv?year=2024"
	u.load(old, "--key", "id")
	equal(t, u.load(recent), counts{Inserted: 1, Updated: 1})

	web.downloads()
	u.load(recent, old, "--table", "both", "--key", "id")
	equal(t, u.query("select v from both order by id"), "new\nx")
	equal(t, u.load(recent, old, "--table", "both"), counts{})
	equal(t, web.downloads(), 2)

	one, two := web.serve("/1.csv", "id\n1\n"), web.serve("/2.csv", "id\n2\n")
	u.load(one, two, "--table", "whole", "--key", "id", "--snapshot")
	web.serve("/2.csv", "id\n3\n")
	equal(t, u.load(one, two, "--table", "whole", "--snapshot"), counts{Inserted: 1, Deleted: 1, Unchanged: 1})
	equal(t, u.load(one, "--table", "whole", "--snapshot"), counts{Deleted: 1, Unchanged: 1})
}

func TestURLNamesTableAndFormat(t *testing.T) {
	u, web := newUser(t), newSite(t)
	web.serve("/Price List.csv", "v\nü\n", "Content-Type: application/octet-stream", "ETag: ")
	for table, url := range map[string]string{
		"price_list": web.URL + "/Price%20List.csv?a=b.json#top",
		"people":     web.serve("/api/people/", `[{"v":"ü"}]`, "Content-Type: application/vnd.api+json"),
		"offers":     web.serve("/get.php", "v\nü\n", "Content-Disposition: attachment; filename*=UTF-8''Offers.csv"),
		"my_list":    web.serve("/", "v\nü\n", "Content-Disposition: attachment; filename=my list.csv"),
		"latin":      web.serve("/latin", "v\n\xfc\n", "Content-Type: text/csv; charset=iso-8859-1"),
	} {
		u.load(url)
		equal(t, u.query("select v from "+table), "ü")
	}
	u.fails(2, "--format", "load", web.serve("/blob", "v\n1\n", "Content-Type: application/octet-stream"))
	u.fails(2, "--table", "load", web.serve("/", "v\n1\n", "Content-Type: text/csv"))
	u.fails(1, "web page", "load", web.serve("/private.csv", "<!DOCTYPE html>\n<p>Log in</p>\n"))
	u.fails(1, "web page", "load", web.serve("/busy.csv", "<h1>Busy</h1>\n<p>Try later</p>\n"))
	u.fails(1, "web page", "load", web.serve("/plain.csv", "<html>\nLog in\n", "Content-Type: text/csv"))
	u.fails(1, "JSON instead", "load", web.serve("/denied.csv", `{"error":"no"}`, "Content-Type: application/json"))
	u.fails(2, "ftp://", "load", "ftp://127.0.0.1/a.csv")
	u.fails(2, "written to http://", "export", "latin", "-o", web.URL+"/a.csv")
}

func TestCutDownloadFails(t *testing.T) {
	u, web := newUser(t), newSite(t)
	url := web.serve("/cut.csv", "id\n1\n2\n", "Content-Length: 100")
	u.fails(1, "before the reply was complete", "run", "-c", u.file("garner.yaml",
		"pipelines: {cut: {from: {file: {path: '"+url+"', retries: 0}}, into: {key: id}}}"))
	u.fails(1, "", "export", "cut")
}

func TestURLSecretsStayOut(t *testing.T) {
	u, web := newUser(t), newSite(t)
	web.serve("/a.csv", "id,v\n1,x\n2\n")
	signed := func(path, signature string) string {
		return strings.Replace(web.URL, "://", "://hushuser:hushword@", 1) + path + "?X-Amz-Signature=hush" + signature
	}
	var said strings.Builder
	for _, args := range [][]string{
		{signed("/a.csv", "1")}, {signed("/a.csv", "1"), "--max-rejects", "1"}, {signed("/a.csv", "2"), "--max-rejects", "1"},
		{signed("/none.csv", "3")}, {signed("/a.csv", "4"), "--format", "nope"}, {"http://me:hush/hush@127.0.0.1/a.csv"},
	} {
		said.WriteString(u.run(append([]string{"load"}, args...)...).stderr)
	}
	equal(t, web.downloads(), 2)
	said.WriteString(u.ok("runs") + u.ok("rejects") + u.query("select * from _garner_cursors"))
	contains(t, said.String(), web.URL+"/a.csv", "404")
	if strings.Contains(said.String(), "hush") {
		t.Error(said.String())
	}
}

func TestS3(t *testing.T) {
	u, bucket := newUser(t), testserver.S3(t)
	store, err := s3.Open(t.Context(), bucket)
	must(t, err)
	put := func(key, text string) {
		must(t, store.Put(t.Context(), key, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		}))
	}
	for key, v := range map[string]string{"in/1.csv": "old", "in/2 ü.csv": "new", "in/deep/3.csv": "no", "in/.4.csv": "no", "in/5.txt": "no"} {
		put(key, "id,v\n1,"+v+"\n")
	}
	inbox := []string{bucket + "/in/*.csv", "--table", "t", "--key", "id"}
	equal(t, u.load(inbox...), counts{Inserted: 1, Updated: 1})
	equal(t, u.load(inbox...), counts{})
	put("in/3.csv", "id,v\n2,x\n")
	equal(t, u.load(inbox...), counts{Inserted: 1})

	u.ok("export", "t", "-o", bucket+"/out/copy.jsonl.gz")
	equal(t, u.load(bucket+"/out/copy.jsonl.gz"), counts{Inserted: 2})
	equal(t, u.load(bucket+"/out/copy.jsonl.gz"), counts{})
	u.ok("run", "-c", u.file("garner.yaml", fmt.Sprintf(
		"pipelines: {p: {from: {file: '%[1]s/out/*.gz'}, into: {file: '%[1]s/again.parquet'}}}", bucket)))
	u.load(bucket + "/again.parquet")
	equal(t, u.query("select * from (select id, v from again) order by id"), "1,new\n2,x")

	u.ok("init", bucket+"/in/*.csv", "-c", u.path("drafted.yaml"), "--table", "drafted", "--key", "id")
	u.ok("run", "-c", u.path("drafted.yaml"))
	equal(t, u.query("select count(*) from drafted"), "2")

	u.fails(1, "no file matches", "load", bucket+"/none/*.csv", "--table", "t")
	u.fails(1, "does not exist", "load", bucket+"/none.csv")
	u.fails(2, "is a folder", "load", bucket+"/in/")
	u.fails(2, "takes no keys", "load", bucket+"/in/1.csv?X-Amz-Signature=1")
	u.fails(1, "bucket does not exist", "export", "t", "-o", "s3://no-such-bucket/a.csv")
}
