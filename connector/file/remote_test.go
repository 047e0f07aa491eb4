package file_test

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/garner/garner/blob"
	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/record"
)

// shelf is a store of one file that claims to be five bytes long.
type shelf struct {
	blob.Driver
	content string
	opened  int
}

func (s *shelf) Stat(context.Context, string) (blob.Info, error) {
	return blob.Info{Size: 5, ETag: "1"}, nil
}

func (s *shelf) Open(context.Context, string, int64, int64) (io.ReadCloser, int64, error) {
	s.opened++
	return io.NopCloser(strings.NewReader(s.content)), 5, nil
}

func (s *shelf) open(t *testing.T, loaded string) (*file.Input, error) {
	opener := func(_ context.Context, url string) (*blob.Store, error) { return blob.New(url, s), nil }
	return file.Open(t.Context(), []string{"shelf://top/a.csv"}, file.Options{
		Formats: file.Formats{csv.Format}, Stores: file.Stores{"shelf": opener}, Loaded: func(string) string { return loaded },
	})
}

func TestKnownVersionIsDownloadedOnlyIfRead(t *testing.T) {
	store := &shelf{content: "id\n1\n"}
	in, err := store.open(t, "etag 1")
	if err != nil || store.opened != 0 {
		t.Fatal(err, store.opened)
	}
	defer in.Close()
	r, err := in.Sources()[0].Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	got := ""
	err = record.EachRow(r, func(row []record.Value) error {
		got += row[0].String()
		return nil
	})
	if err != nil || got != "1" {
		t.Error(err, got)
	}
}

func TestShortDownloadFromStoreFails(t *testing.T) {
	if _, err := (&shelf{content: "id\n"}).open(t, "etag 0"); err == nil || !strings.Contains(err.Error(), "2 bytes to go") {
		t.Error(err)
	}
}

func TestHTTPSNeedsATrustedCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "id\n7\n") }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	urls, options := []string{server.URL + "/a.csv"}, file.Options{Formats: file.Formats{csv.Format}}
	if _, err := file.Open(t.Context(), urls, options); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Error(err)
	}

	options.HTTP.Transport = server.Client().Transport
	in, err := file.Open(t.Context(), urls, options)
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	r, err := in.Sources()[0].Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	got := ""
	err = record.EachRow(r, func(row []record.Value) error {
		got += row[0].String()
		return nil
	})
	if err != nil || got != "7" {
		t.Error(err, got)
	}
}
