package grud_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/garner/garner/connector/grud"
	"github.com/garner/garner/connector/grud/grudtest"
	"github.com/garner/garner/httppolicy"
	"github.com/garner/garner/linked"
)

func ExampleClient_Load() {
	server := httptest.NewServer(grudtest.Catalogue(2000, 1))
	defer server.Close()
	client, _ := grud.New(server.URL, httppolicy.Policy{})
	tables, _ := client.Load(context.Background(), grud.Options{Tables: []string{"part"}, DisableFollow: [][]string{{"**", "country"}}})
	for _, table := range tables {
		fmt.Println(table.Name, table.Len())
	}
	// Output:
	// part 500
	// supplier 50
	// material 15
}

// connect serves a handler below /api, as behind a proxy.
func connect(t *testing.T, handler http.HandlerFunc) *grud.Client {
	server := httptest.NewServer(http.StripPrefix("/api", handler))
	t.Cleanup(server.Close)
	client, err := grud.New(server.URL+"/api/", httppolicy.Policy{Retries: new(0), Headers: map[string]string{"X-Key": "secret"}})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func row(id int) grudtest.Row {
	return grudtest.Row{JSON: fmt.Appendf(nil, `{"id": %d, "values": ["a b"]}`, id)}
}

func oneTable(rows int) *grudtest.Server {
	table := &grudtest.Table{ID: 1, Definition: []byte(`{"id":1,"name":"t"}`), Columns: []byte(`[{"name":"x","kind":"text"}]`)}
	for id := range rows {
		table.Rows = append(table.Rows, row(id+1))
	}
	return &grudtest.Server{Tables: []*grudtest.Table{table}}
}

func loadIDs(t *testing.T, handler http.HandlerFunc) (ids []int64, err error) {
	tables, err := connect(t, handler).Load(t.Context(), grud.Options{Tables: []string{"t"}, PageSize: new(3)})
	for _, table := range tables {
		for row := range table.Rows() {
			ids = append(ids, row.ID())
		}
	}
	return ids, err
}

func TestEachPageIsAskedForOnce(t *testing.T) {
	catalogue := grudtest.Catalogue(3000, 1)
	var asked sync.Map
	tables, err := connect(t, func(w http.ResponseWriter, r *http.Request) {
		if _, again := asked.LoadOrStore(r.URL.String(), true); again || r.Header.Get("X-Key") != "secret" || strings.HasSuffix(r.URL.Path, "columns") {
			t.Errorf("unexpected request for %s", r.URL)
		}
		catalogue.ServeHTTP(w, r)
	}).Load(t.Context(), grud.Options{Tables: []string{"product", "part", "product"}, PageSize: new(50)})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range catalogue.Tables {
		if got := tables.ByID(want.ID); got.Len() != len(want.Rows) {
			t.Errorf("%s has %d rows, want %d", got.Name, got.Len(), len(want.Rows))
		}
	}
}

func TestAnEmptyPageIsNotTheEnd(t *testing.T) {
	server := oneTable(10)
	for _, at := range []int{0, 3, 4, 5, 9} {
		server.Tables[0].Rows[at].Hidden = true
	}
	if got, err := loadIDs(t, server.ServeHTTP); err != nil || !slices.Equal(got, []int64{2, 3, 7, 8, 9}) {
		t.Error(got, err)
	}
}

func TestAnEditAtAnyMomentLosesNoRow(t *testing.T) {
	for _, insert := range []bool{false, true} {
		for deleted := range 11 {
			for moment := range int64(6) {
				server := oneTable(11)
				var requests atomic.Int64
				got, err := loadIDs(t, func(w http.ResponseWriter, r *http.Request) {
					server.Edit(func() {
						if table := server.Tables[0]; requests.Add(1) == moment+1 {
							if table.Rows = slices.Delete(table.Rows, deleted, deleted+1); insert {
								table.Rows = append(table.Rows, row(12))
							}
						}
					})
					server.ServeHTTP(w, r)
				})
				for id := range 11 {
					if err != nil || (id != deleted && !slices.Contains(got, int64(id+1))) {
						t.Fatalf("deleting row %d at request %d, insert %t: %v, %v", deleted+1, moment, insert, got, err)
					}
				}
			}
		}
	}
}

func TestATableThatKeepsChangingFails(t *testing.T) {
	server := oneTable(10)
	_, err := loadIDs(t, func(w http.ResponseWriter, r *http.Request) {
		server.Edit(func() { server.Tables[0].Rows = append(server.Tables[0].Rows, row(len(server.Tables[0].Rows)+1)) })
		server.ServeHTTP(w, r)
	})
	if !errors.Is(err, grud.ErrChanged) {
		t.Error(err)
	}
}

func TestBadRepliesAreErrors(t *testing.T) {
	for reply, want := range map[string]string{
		`<html>Sign in`: "not JSON",
		`{"page":{"totalSize":1},"rows":[{"id":1,"values":["a"]}`: "ends too early",
		`{"page":{"totalSize":1},"rows":[{"id":1,"values":[]}]}`:  "0 values for 1 columns",
		`{"page":{"totalSize":1}}`:                                "no rows",
		`{"rows":[]}`:                                             "totalSize",
		`{"page":{"totalSize":9,"limit":1},"rows":[]}`:            "only 1 rows at a time",
	} {
		_, err := loadIDs(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/structure" {
				oneTable(1).ServeHTTP(w, r)
			} else {
				_, _ = io.WriteString(w, reply)
			}
		})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "/api/tables/1/rows answered with status 200") {
			t.Errorf("%s gave %v", reply, err)
		}
	}
}

func TestDownload(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "key="+r.Header.Get("X-Key"))
	}))
	defer elsewhere.Close()
	server := &grudtest.Server{Files: map[string][]byte{"/files/a b": []byte("A"), "/files/100%.png": []byte("B")}}
	client := connect(t, server.ServeHTTP)
	files := []linked.File{
		{URL: "/files/a%20b", InternalName: "a"}, {URL: "/files/a%20b?en", InternalName: "a"}, {URL: "/files/100%.png", InternalName: "b"},
		{URL: elsewhere.URL, InternalName: "c"}, {URL: "/files/late", InternalName: "d"},
	}
	options := grud.DownloadOptions{Folder: filepath.Join(t.TempDir(), "new"), Placeholder: []byte("?")}
	for _, want := range []string{"&{[a b c] [] [d]}", "&{[d] [a b c] []}"} {
		if got, err := client.Download(t.Context(), files, options); err != nil || fmt.Sprint(got) != want {
			t.Fatalf("got %v, %v, want %s", got, err, want)
		}
		server.Edit(func() { server.Files["/files/late"] = []byte("D") })
	}
	for name, want := range map[string]string{"a": "A", "b": "B", "c": "key=", "d": "D"} {
		if got, _ := os.ReadFile(filepath.Join(options.Folder, name)); string(got) != want {
			t.Errorf("%s holds %q", name, got)
		}
	}
}

func TestAFailedDownloadLeavesNothing(t *testing.T) {
	client := connect(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/cut" {
			w.Header().Set("Content-Length", "100")
		}
		_, _ = io.WriteString(w, "data")
	})
	folder, outside := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(folder, "link")); err != nil {
		t.Fatal(err)
	}
	for name, url := range map[string]string{"a": "/cut", "../a": "/a", filepath.Join(outside, "a"): "/a", "link/a": "/a", "": "/a"} {
		if _, err := client.Download(t.Context(), []linked.File{{URL: url, InternalName: name}}, grud.DownloadOptions{Folder: folder}); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
	if found, _ := filepath.Glob(filepath.Join(filepath.Dir(folder), "*", "*")); len(found) != 1 {
		t.Errorf("there are %q", found)
	}
}
