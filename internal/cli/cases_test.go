package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/garner/garner/pipeline/builtin"
)

// loadCase is a folder of testdata/load-cases, whose README explains it.
type loadCase struct {
	Args        []string
	Current     json.RawMessage
	HistoryRows *int `json:"history_rows"`
	Error       []string

	dir   string
	files []string
}

func eachCase(t *testing.T, test func(*testing.T, loadCase)) {
	paths, err := filepath.Glob("../../testdata/load-cases/*/case.json")
	if len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	for _, path := range paths {
		c := loadCase{dir: filepath.Dir(path)}
		text, err := os.ReadFile(path)
		must(t, err)
		must(t, json.Unmarshal(text, &c))
		c.files, err = filepath.Glob(filepath.Join(c.dir, "[0-9].*"))
		must(t, err)
		t.Run(filepath.Base(c.dir), func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

// play runs the case's loads, and reports whether there is a table.
func (c loadCase) play(u *user) bool {
	for i, path := range c.files {
		args := append([]string{"load", path, "--table", "t"}, c.Args...)
		if c.Error == nil || i < len(c.files)-1 {
			u.ok(args...)
			continue
		}
		before := u.run("export", "t", "--history")
		got := u.run(args...)
		equal(u.t, got.code, 1)
		for _, word := range c.Error {
			contains(u.t, strings.ToLower(strings.ReplaceAll(got.stderr, c.dir, "")), strings.ToLower(word))
		}
		after := u.run("export", "t", "--history")
		equal(u.t, after.code, before.code)
		equal(u.t, after.stdout, before.stdout)
		return i > 0
	}
	return true
}

// exactRows spells a JSON list of rows so that equal rows, with numbers as exact decimals, give equal lines.
func exactRows(t *testing.T, text []byte) []string {
	var rows []any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	must(t, decoder.Decode(&rows))
	return slices.Sorted(slices.Values(exactEach(rows)))
}

func exactEach(values []any) (spelled []string) {
	for _, value := range values {
		spelled = append(spelled, exact(value))
	}
	return spelled
}

func exact(value any) string {
	switch v := value.(type) {
	case json.Number:
		number, _ := new(big.Rat).SetString(string(v))
		return number.RatString()
	case []any:
		return fmt.Sprint(exactEach(v))
	case map[string]any:
		var members []string
		for _, name := range slices.Sorted(maps.Keys(v)) {
			members = append(members, name+":"+exact(v[name]))
		}
		return "{" + strings.Join(members, " ") + "}"
	default:
		return fmt.Sprintf("%#v", v)
	}
}

func TestLoadCases(t *testing.T) {
	eachCase(t, func(t *testing.T, c loadCase) {
		onEachDatabase(t, func(t *testing.T, u *user) {
			if !c.play(u) {
				u.fails(1, "", "export", "t")
				return
			}
			got := exactRows(t, []byte(u.ok("export", "t", "--format", "json")))
			if c.Current != nil {
				equal(t, strings.Join(got, "\n"), strings.Join(exactRows(t, c.Current), "\n"))
			}
			equal(t, u.query("SELECT count(*) FROM t"), fmt.Sprint(len(got)))
			if c.HistoryRows != nil {
				equal(t, u.query("SELECT count(*) FROM t_history"), fmt.Sprint(*c.HistoryRows))
			}
		})
	})
}

func TestAnExportLoadsBackAsNoChange(t *testing.T) {
	eachCase(t, func(t *testing.T, c loadCase) {
		for _, format := range builtin.Registry().Formats {
			t.Run(format.Name, func(t *testing.T) {
				u := newUser(t)
				if !c.play(u) {
					return
				}
				path, columns := u.path("t"+format.Extensions[0]), u.ok("tables", "t")
				u.ok("export", "t", "-o", path, "--exact")
				rows := strings.Count(u.ok("export", "t", "--format", "jsonl"), "\n")
				equal(t, u.load(path), counts{Unchanged: rows})
				equal(t, u.ok("tables", "t"), columns)
			})
		}
	})
}
