package builtin_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/garner/garner/connector/grud"
	"github.com/garner/garner/connector/grud/grudtest"
	"github.com/garner/garner/internal/httpclient"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/pipeline/builtin"
	"github.com/garner/garner/record"
)

type object = map[string]any

// grudCase is a file of testdata/grud/cases.
type grudCase struct {
	Dataset string
	Tables  []string
	Options object
	Steps   []object
	Faults  []struct {
		Path   string
		Offset *int
		Status int
	}
	Error    string
	Warns    *bool
	Expected any
}

func decodeFile(t *testing.T, path string, into any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
}

func grudDataset(t *testing.T, name string) *grudtest.Server {
	t.Helper()
	var dataset json.RawMessage
	decodeFile(t, "../../testdata/grud/datasets/"+name+".json", &dataset)
	server, err := grudtest.Parse(dataset)
	if err != nil {
		t.Fatal(err)
	}
	return server
}

func serveGRUD(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// runLinked runs one pipeline, given as YAML, in a folder.
func runLinked(t *testing.T, dir, yaml string, options pipeline.RunOptions) (*pipeline.Result, error) {
	t.Helper()
	path := filepath.Join(dir, "garner.yaml")
	if err := os.WriteFile(path, []byte("db: garner.db\npipelines:\n  p: "+yaml), 0o666); err != nil {
		t.Fatal(err)
	}
	project, err := builtin.Registry().ReadProject(path, pipeline.ProjectOptions{})
	if err != nil {
		return nil, err
	}
	chosen, err := project.Choose()
	if err != nil {
		return nil, err
	}
	return project.Run(t.Context(), chosen[0], options)
}

func TestGRUDCases(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/grud/cases/*.json")
	if len(paths) < 49 {
		t.Fatalf("found %d cases", len(paths))
	}
	for _, path := range paths {
		var c grudCase
		decodeFile(t, path, &c)
		t.Run(filepath.Base(path), func(t *testing.T) { c.run(t, false, false) })
		t.Run(filepath.Base(path)+" without structure", func(t *testing.T) { c.run(t, true, false) })
		if c.Error == "" {
			t.Run(filepath.Base(path)+" through files", func(t *testing.T) { c.run(t, false, true) })
		}
	}
}

// run runs the case as one pipeline or, through files, as one for the source and one for each step.
func (c *grudCase) run(t *testing.T, noStructure, throughFiles bool) {
	server, dir := grudDataset(t, c.Dataset), t.TempDir()
	server.NoStructure = noStructure
	source := translate(c.Options)
	source["url"], source["tables"], source["retries"] = serveGRUD(t, c.withFaults(server)), c.Tables, 0
	steps, onlyIDs := c.steps()
	stages := [][]object{steps}
	if throughFiles {
		stages = append([][]object{{}}, slices.Collect(slices.Chunk(steps, 1))...)
	}
	from, warned := object{"grud": source}, false
	for _, steps := range stages {
		result, err := runLinked(t, dir, toJSON(object{"from": from, "steps": steps, "into": object{"file": "out.json"}}), pipeline.RunOptions{})
		if got := kindOfFailure(err); got != c.Error {
			t.Fatalf("got the error %v, want one of the kind %q", err, c.Error)
		} else if err != nil {
			if _, err := os.Stat(filepath.Join(dir, "out.json")); err == nil {
				t.Error("a failed run wrote its file")
			}
			return
		}
		from, warned = object{"linked_file": "out.json"}, warned || strings.Contains(fmt.Sprint(result.Notes), "warning")
	}
	var got object
	if decodeFile(t, filepath.Join(dir, "out.json"), &got); onlyIDs {
		got = rowIDs(got)
	}
	if !reflect.DeepEqual(got, c.Expected) {
		t.Errorf("got  %s\nwant %s", toJSON(got), toJSON(c.Expected))
	}
	if c.Warns != nil && *c.Warns != warned {
		t.Errorf("warned: %t", warned)
	}
}

func kindOfFailure(err error) string {
	_, mistaken := errors.AsType[pipeline.Mistakes](err)
	switch {
	case err == nil:
		return ""
	case mistaken:
		return "options"
	case errors.Is(err, grud.ErrUnknownTable):
		return "unknown-table"
	case httpclient.StatusOf(err) != 0:
		return "http"
	}
	return "other"
}

func (c *grudCase) withFaults(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		offset, _ := strconv.Atoi(r.FormValue("offset"))
		limit, _ := strconv.Atoi(r.FormValue("limit"))
		for _, fault := range c.Faults {
			if fault.Path == r.URL.Path && (fault.Offset == nil || offset <= *fault.Offset && *fault.Offset < offset+limit) {
				http.Error(w, "refused", fault.Status)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

func (c *grudCase) steps() (steps []object, onlyIDs bool) {
	names := map[any]string{"filter": "filter_linked", "exclude": "exclude", "tablesToLanguages": "languages", "referencer": "reference"}
	steps = []object{}
	for _, step := range c.Steps {
		if onlyIDs = step["op"] == "rowIds"; !onlyIDs {
			steps = append(steps, object{names[step["op"]]: translate(step)})
		}
	}
	return steps, onlyIDs
}

// translate gives grud-aggregator's options as garner.yaml has them.
func translate(options object) object {
	out := object{}
	for key, value := range options {
		switch key {
		case "op", "withLanguages":
		case "maxEntriesPerRequest":
			out["page_size"] = value
		case "predicate":
			out["where"] = condition(value.(object))
		default:
			out[record.SnakeCase(key)] = value
		}
	}
	return out
}

func condition(p object) string {
	for key, operator := range map[string]string{"all": " and ", "any": " or "} {
		if list, ok := p[key].([]any); ok {
			var parts []string
			for _, each := range list {
				parts = append(parts, condition(each.(object)))
			}
			return "(" + strings.Join(parts, operator) + ")"
		}
	}
	if inner, ok := p["not"].(object); ok {
		return "not (" + condition(inner) + ")"
	}
	subject := fmt.Sprint(p["column"])
	switch {
	case p["field"] == "table":
		subject = "table.name"
	case p["field"] != nil:
		subject = fmt.Sprint("column.", p["field"])
	case p["key"] != nil:
		subject += fmt.Sprint(".", p["key"])
	}
	if p["op"] == "empty" {
		return subject + ` in [nil, "", []]`
	}
	return fmt.Sprint(subject, " ", p["op"], " ", toJSON(p["value"]))
}

func toJSON(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

func rowIDs(tables object) object {
	out := object{}
	for _, table := range tables {
		ids := []any{}
		byNumber := func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
		for _, id := range slices.SortedFunc(maps.Keys(table.(object)["rows"].(object)), byNumber) {
			ids = append(ids, json.Number(id))
		}
		out[table.(object)["name"].(string)] = ids
	}
	return out
}
