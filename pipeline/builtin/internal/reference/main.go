// Reference writes the JSON Schema of garner.yaml and its reference page, from the config types of
// the built-in registry and their comments. go generate runs it, with the module's folder as its argument.
package main

import (
	"log"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/pipeline/builtin"
)

func main() {
	root := os.Args[1]
	files, err := generate(root)
	if err != nil {
		log.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(root, name), content, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

// choice is a source, step or sink.
type choice struct {
	key    string
	config reflect.Type
}

func choices[T pipeline.Source | pipeline.Step | pipeline.Sink](known map[string]pipeline.Definition[T]) (list []choice) {
	for _, key := range slices.Sorted(maps.Keys(known)) {
		list = append(list, choice{key, known[key].Config()})
	}
	return list
}

type generator struct {
	comments
	sources, steps, sinks []choice
	// definitions holds the schemas of structs by name, and described the anchors of those on the page.
	definitions object
	described   map[reflect.Type]string
}

func generate(root string) (map[string][]byte, error) {
	registry := builtin.Registry()
	g := &generator{
		root: root, read: map[string]bool{}, text: map[string]string{},
		sources: choices(registry.Sources), steps: choices(registry.Steps), sinks: choices(registry.Sinks),
		definitions: object{}, described: map[reflect.Type]string{},
	}
	schema, err := g.schema()
	if err != nil {
		return nil, err
	}
	return map[string][]byte{"docs/garner.schema.json": schema, "docs/yaml-reference.md": g.page()}, g.err
}
