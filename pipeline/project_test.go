package pipeline_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/pipeline/builtin"
)

func choose(t *testing.T, registry *pipeline.Registry, text string) ([]*pipeline.Pipeline, error) {
	path := filepath.Join(t.TempDir(), "garner.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	getenv := func(name string) string { return map[string]string{"N": "42", "WORD": "many"}[name] }
	project, err := registry.ReadProject(path, pipeline.ProjectOptions{Getenv: getenv})
	if err != nil {
		t.Fatal(err)
	}
	return project.Choose()
}

type feedConfig struct {
	URL   string        `yaml:"url" garner:"short,required"`
	Token string        `yaml:"token" garner:"secret"`
	Pages int           `yaml:"pages"`
	Wait  time.Duration `yaml:"wait" garner:"tuning"`
}

func TestARegisteredSourceGetsItsTypedConfig(t *testing.T) {
	var got feedConfig
	registry := builtin.Registry()
	registry.Sources["feed"] = pipeline.Define(func(config *feedConfig) (pipeline.Source, error) {
		got = *config
		source := pipeline.Source{Open: func(context.Context, *pipeline.Run) (*pipeline.Input, error) { return &pipeline.Input{}, nil }}
		if config.URL == "tables" {
			source.Gives = pipeline.Tables
		}
		return source, nil
	})
	configOf := func(feed string) string {
		chosen, err := choose(t, registry, "pipelines: {p: {into: t, from: {feed: "+feed+"}}}")
		if err != nil {
			return err.Error()
		}
		return chosen[0].Config
	}
	configOf(`{url: '^a$|$.b|${1}|$${N}|${NONE:-}', pages: "${N}", wait: 2s}`)
	if want := (feedConfig{URL: "^a$|$.b|${1}|${N}|", Pages: 42, Wait: 2 * time.Second}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	plain := configOf("'x://me:one@host'")
	if configOf("{token: t, wait: 1s, url: 'x://me:two@host'}") != plain || configOf("'x://me:one@other'") == plain {
		t.Error("Config must follow the source, and not its secrets")
	}
	for feed, want := range map[string]string{
		`{url: u, pages: "${WORD}"}`: `not "${WORD}"`, "{pages: 1}": `feed needs "url"`, "tables": "cannot take linked tables",
	} {
		if message := configOf(feed); !strings.Contains(message, want) {
			t.Errorf("%s: got %q, want %q", feed, message, want)
		}
	}
}

func FuzzProject(f *testing.F) {
	example, err := os.ReadFile("../examples/suppliers/garner.yaml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(example))
	f.Add("db: ${N}\npipelines: {a: &a {from: {sql: {url: a, table: b}}, into: {sql: {url: c, table: d}}}, b: {<<: *a, needs: a}}")
	f.Add("pipelines: {a: {from: {table: }, steps: [drop, {map: }, {distinct: }], into: {at: 1, file: }}}")
	registry := builtin.Registry()
	f.Fuzz(func(t *testing.T, text string) {
		chosen, err := choose(t, registry, text)
		if _, mistaken := errors.AsType[pipeline.Mistakes](err); err != nil && !mistaken {
			t.Errorf("not a list of mistakes: %v", err)
		}
		for _, p := range chosen {
			if p.From.Open == nil || p.Into.Write == nil {
				t.Errorf("pipeline %q passed the check, but cannot run", p.Name)
			}
		}
	})
}
