package builtin_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/garner/garner/job"
	"github.com/garner/garner/pipeline"
)

func TestACatalogueLoadsOnce(t *testing.T) {
	for dataset, start := range map[string]string{"bakery": "product", "railway": "line", "signage": "sign"} {
		for _, steps := range []string{"[]", "[{languages: {fallbacks: {de: [en], en: []}}}]"} {
			yaml := fmt.Sprintf("{from: {grud: {url: %q, tables: [%s]}}, steps: %s, into: {prefix: ''}}", serveGRUD(t, grudDataset(t, dataset)), start, steps)
			dir := t.TempDir()
			first, err := runLinked(t, dir, yaml, pipeline.RunOptions{})
			if err != nil {
				t.Fatal(err)
			}
			second, err := runLinked(t, dir, yaml, pipeline.RunOptions{})
			if err != nil || first.Written == 0 || second.Written != 0 || second.Load.Unchanged != first.Written || second.Load.Run != 2 {
				t.Errorf("%s: %+v, then %+v, %v", dataset, first, second, err)
			}
		}
	}
}

func TestAttachmentsStep(t *testing.T) {
	server := grudDataset(t, "signage")
	url := serveGRUD(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer key":
			w.WriteHeader(http.StatusUnauthorized)
		case strings.HasPrefix(r.URL.Path, "/files/"):
			_, _ = io.WriteString(w, filepath.Base(r.URL.Path))
		default:
			server.ServeHTTP(w, r)
		}
	}))
	dir, files := t.TempDir(), int64(0)
	onEvent := func(e job.Event) {
		if e.Unit == "files" {
			files = e.Total
		}
	}
	for _, each := range []struct{ before, want string }{
		{"{languages: {fallbacks: {de: []}}}, ", "2 downloaded, 0 there"}, {"", "3 downloaded, 2 there"},
	} {
		yaml := fmt.Sprintf("{from: {grud: {url: %q, tables: sign, auth: {bearer: key}}}, steps: [%s{attachments: img}], into: {file: a.json.gz}}", url, each.before)
		if result, err := runLinked(t, dir, yaml, pipeline.RunOptions{OnEvent: onEvent}); err != nil || !strings.Contains(fmt.Sprint(result.Notes), each.want) {
			t.Fatalf("%+v, %v", result, err)
		}
	}
	if got, _ := os.ReadFile(filepath.Join(dir, "img", "f4fr.png")); string(got) != "hook-fr.png" || files != 5 {
		t.Errorf("the file holds %q, and progress counted %d", got, files)
	}
	if result, err := runLinked(t, dir, "{from: {linked_file: a.json.gz}, into: {file: b.json}}", pipeline.RunOptions{}); err != nil || result.Written != 4 {
		t.Errorf("%+v, %v", result, err)
	}
}

func TestMistakesWithLinkedTables(t *testing.T) {
	const from = "{from: {linked_file: a.json}, "
	for yaml, want := range map[string]string{
		from + "steps: [{languages: {fallbacks: {de: []}}}, {filter_linked: {path: [a]}}], into: {file: b.json}}": "cannot take",
		from + "steps: [{reference: {depth: 1}}], into: {prefix: a_}}":                                            "cannot take",
		from + "steps: [{reference: {depth: -1}}], into: {file: b.json}}":                                         "depth must lie",
		from + "steps: [{exclude: {where: kind == 1}}], into: {file: b.json}}":                                    "column.kind",
		from + "steps: [{exclude: {paths: [[a, b, c]]}}], into: {file: b.json}}":                                  "[table, column]",
		from + "into: {prefix: _garner_}}":                                                                        "cannot start",
		"{from: {grud: {url: 'http://127.0.0.1:1', tables: [a], page_size: 0}}, into: {file: b.json}}":            "at least 1",
	} {
		if _, err := runLinked(t, t.TempDir(), yaml, pipeline.RunOptions{}); kindOfFailure(err) != "options" || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", yaml, err)
		}
	}
}
