package web

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"html/template"
	"io/fs"
	"net/http"

	"github.com/klauspost/compress/gzhttp"
)

//go:embed static templates german.json
var files embed.FS

// static serves the files of the folder static. Their URLs hold a hash of them all, so browsers may keep them for good.
type static struct{ version string }

func newStatic() *static {
	hash := sha256.New()
	_ = fs.WalkDir(files, "static", func(path string, _ fs.DirEntry, _ error) error {
		content, _ := files.ReadFile(path) // a folder has none
		hash.Write(content)
		return nil
	})
	return &static{hex.EncodeToString(hash.Sum(nil)[:6])}
}

func (s *static) url(file string) string { return "/static/" + s.version + "/" + file }

func (s *static) icon(name string) template.HTML {
	return template.HTML(`<svg class="icon" aria-hidden="true"><use href="` + s.url("icons.svg#"+name) + `"/></svg>`)
}

func (s *static) handler() http.Handler {
	return gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		path := "static/" + r.PathValue("file")
		if info, err := fs.Stat(files, path); err != nil || info.IsDir() {
			http.NotFound(w, r)
			return
		}
		if r.PathValue("version") == s.version {
			w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		http.ServeFileFS(w, r, files, path)
	}))
}
