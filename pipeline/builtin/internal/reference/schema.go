package main

import (
	"encoding"
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/garner/garner/internal/yamlconf"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
)

type object = map[string]any

var (
	scalar = object{"type": []string{"string", "number", "boolean", "null"}}
	// variable is what may stand for a value of any type.
	variable = object{"type": "string", "pattern": `\$\{`}
)

func anyOf(schemas ...object) object { return object{"anyOf": schemas} }

func reference(name string) object { return object{"$ref": "#/$defs/" + name} }

func decodesItself(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[yaml.Unmarshaler]())
}

func isText(t reflect.Type) bool {
	return t == reflect.TypeFor[time.Duration]() || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// byName reports whether a list is written as a mapping.
func byName(t reflect.Type) bool {
	_, named := yamlconf.NameField(t.Elem())
	return named || (decodesItself(t) && decodesItself(t.Elem()))
}

func typeNames() (names []string) {
	for kind := record.Bool; kind <= record.Bytes; kind++ {
		names = append(names, kind.String())
	}
	return names
}

func (g *generator) schema() ([]byte, error) {
	g.definitions["source"], g.definitions["step"] = g.oneKey(g.sources), g.oneKey(g.steps)
	var sinks []object
	for _, sink := range g.sinks {
		sinks = append(sinks, g.of(sink.config))
	}
	g.definitions["sink"] = anyOf(sinks...)
	root := g.structure(reflect.TypeFor[pipeline.ProjectConfig]())
	maps.Copy(root["properties"].(object)["pipelines"].(object), object{
		"type": "object", "additionalProperties": g.of(reflect.TypeFor[pipeline.Config]()),
	})
	maps.Copy(root["properties"].(object)["serve"].(object), g.of(reflect.TypeFor[pipeline.ServeConfig]()))
	maps.Copy(root, object{"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "garner.yaml", "$defs": g.definitions})
	text, err := json.MarshalIndent(root, "", "  ")
	return append(text, '\n'), err
}

func (g *generator) oneKey(list []choice) object {
	properties := object{}
	for _, c := range list {
		properties[c.key] = described(g.of(c.config), g.ofType(c.config, c.key))
	}
	return object{"type": "object", "properties": properties, "additionalProperties": false, "minProperties": 1, "maxProperties": 1}
}

func described(schema object, text string) object {
	if schema = maps.Clone(schema); text != "" {
		schema["description"] = text
	}
	return schema
}

func (g *generator) of(t reflect.Type) object {
	switch {
	case t == reflect.TypeFor[pipeline.Source]():
		return reference("source")
	case t == reflect.TypeFor[pipeline.Step]():
		return reference("step")
	case t == reflect.TypeFor[pipeline.Sink]():
		return reference("sink")
	case t == reflect.TypeFor[record.Kind]():
		return anyOf(object{"enum": typeNames()}, variable)
	case t == reflect.TypeFor[yaml.Node](), t.Kind() == reflect.Interface:
		return object{}
	case isText(t), t.Kind() == reflect.String && !decodesItself(t):
		return scalar
	case t.Kind() == reflect.Pointer:
		return g.of(t.Elem())
	case t.Kind() == reflect.Struct:
		return g.defined(t)
	case t.Kind() == reflect.Map, t.Kind() == reflect.Slice && byName(t):
		return object{"type": "object", "additionalProperties": g.of(t.Elem())}
	case decodesItself(t):
		return object{}
	case t.Kind() == reflect.Slice:
		return anyOf(object{"type": "array", "items": g.of(t.Elem())}, g.of(t.Elem()))
	case t.Kind() == reflect.Bool:
		return anyOf(object{"type": "boolean"}, variable)
	case reflect.Zero(t).CanFloat():
		return anyOf(object{"type": "number"}, variable)
	}
	return anyOf(object{"type": "integer"}, variable)
}

func (g *generator) defined(t reflect.Type) object {
	name := path.Base(t.PkgPath()) + "." + t.Name()
	if _, known := g.definitions[name]; known && t.Name() != "" {
		return reference(name)
	}
	g.definitions[name] = nil // a type may hold itself
	schema := g.structure(t)
	if short, ok := yamlconf.Short(t); ok {
		schema = anyOf(schema, g.of(short.Type))
	} else if decodesItself(t) {
		schema = anyOf(schema, scalar, object{"type": "array"})
	}
	if g.definitions[name] = schema; t.Name() == "" {
		delete(g.definitions, name)
		return schema
	}
	return reference(name)
}

func (g *generator) structure(t reflect.Type) object {
	properties, required := object{}, []string{}
	for _, f := range yamlconf.Fields(t) {
		schema := g.of(f.Type)
		if words := f.Words(); words != nil {
			schema = anyOf(object{"enum": words}, object{"type": "null"}, variable)
		}
		if properties[f.Key] = described(schema, g.ofField(f)); f.Has("required") {
			required = append(required, f.Key)
		}
	}
	return object{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}
