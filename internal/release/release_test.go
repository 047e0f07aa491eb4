package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestArchivesKeepContentAndMode(t *testing.T) {
	files, at := []file{{"garner", 0o755, []byte("program")}, {"docs/a.md", 0o644, []byte("page")}}, time.Unix(1700000000, 0)
	var tarred, zipped bytes.Buffer
	if err := writeTarGz(&tarred, "top", at, files); err != nil {
		t.Fatal(err)
	}
	if err := writeZip(&zipped, "top", at, files); err != nil {
		t.Fatal(err)
	}
	fromTar := tar.NewReader(must(gzip.NewReader(&tarred)))
	fromZip := must(zip.NewReader(bytes.NewReader(zipped.Bytes()), int64(zipped.Len())))
	for i, want := range files {
		header, entry := must(fromTar.Next()), fromZip.File[i]
		for _, got := range []file{
			{header.Name, header.FileInfo().Mode(), must(io.ReadAll(fromTar))},
			{entry.Name, entry.Mode(), must(io.ReadAll(must(entry.Open())))},
		} {
			if got.name != "top/"+want.name || got.mode != want.mode || !bytes.Equal(got.content, want.content) {
				t.Errorf("got %v, want %v", got, want)
			}
		}
	}
}

func TestBadArgumentsBuildNothing(t *testing.T) {
	out := filepath.Join(t.TempDir(), "dist")
	for _, c := range []struct{ version, platform, want string }{
		{"", "linux/amd64", "no version"}, {"v1 beta", "linux/amd64", "no version"}, {"v1", "macos/arm64", "darwin/arm64"},
	} {
		if err := release(c.version, out, false, []string{c.platform}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
	if _, err := os.Stat(out); err == nil {
		t.Error("the folder was made")
	}
}

func TestLicencesAreThoseOfWhatIsLinked(t *testing.T) {
	text := string(must(platform("linux/amd64").licences()))
	for _, want := range []string{"\nGo\n", "The Go Authors", "\nmodernc.org/sqlite v", "--- LICENSE-SQLITE\n", "--- s2/LICENSE\n", "--- NOTICE\n", "Mozilla Public License"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing", want)
		}
	}
	for _, unwanted := range []string{"pgregory.net/rapid", "--- s2/cmd/", "notice_response.go"} {
		if strings.Contains(text, unwanted) {
			t.Errorf("%q is listed", unwanted)
		}
	}
}

func TestLicencesOfEmbeddedFilesAreFound(t *testing.T) {
	root := t.TempDir()
	want := []string{"site/licenses/map.txt", "site/static/htmx.LICENSE", "site/static/leaflet/LICENSE.txt"}
	for _, name := range append([]string{"LICENSE", "site/static/app.js", "site/notice.go", "site/pages/notice.html"}, want...) {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		must(os.Create(path)).Close()
	}
	pkg := listed{Dir: filepath.Join(root, "site"), EmbedFiles: []string{"static/app.js"}}
	pkg.Module.Main = true
	w := work{root, map[string]bool{}}
	if err := w.add(pkg); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, path := range slices.Sorted(maps.Keys(w.licences)) {
		got = append(got, filepath.ToSlash(must(filepath.Rel(root, path))))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
