package yamlconf

import (
	"encoding"
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

// Decode decodes n, the value of key, into what out points to. The digest is a tree for encoding/json
// that is the same for all ways to write the same values, and holds no secret.
func (d *Decoder) Decode(key string, n *yaml.Node, out any) (digest any) {
	return d.decode(key, n, reflect.ValueOf(out).Elem())
}

func (d *Decoder) decode(key string, n *yaml.Node, v reflect.Value) any {
	before := len(d.Mistakes)
	digest := d.decodeValue(key, n, v)
	if validator, ok := v.Addr().Interface().(interface{ Validate() error }); ok && len(d.Mistakes) == before {
		d.Report(key, n, validator.Validate())
	}
	return digest
}

func (d *Decoder) decodeValue(key string, n *yaml.Node, v reflect.Value) any {
	if hook := d.Hooks[v.Type()]; hook != nil {
		return hook(key, n, v)
	}
	switch target := v.Addr().Interface().(type) {
	case *yaml.Node:
		*target = *resolve(n)
		return nil
	case yaml.Unmarshaler:
		return d.byItself(key, n, target.UnmarshalYAML)
	case *any:
		return d.byItself(key, n, func(n *yaml.Node) error { return n.Load(target) })
	case encoding.TextUnmarshaler:
		return d.scalar(key, n, v)
	}
	switch v.Kind() {
	case reflect.Pointer:
		if IsEmpty(n) {
			return nil
		}
		v.Set(reflect.New(v.Type().Elem()))
		return d.decode(key, n, v.Elem())
	case reflect.Struct:
		return d.structure(key, n, v)
	case reflect.Slice:
		return d.list(key, n, v)
	case reflect.Map:
		return d.table(key, n, v)
	}
	return d.scalar(key, n, v)
}

func (d *Decoder) byItself(key string, n *yaml.Node, unmarshal func(*yaml.Node) error) any {
	before := len(d.Mistakes)
	expanded, digest := d.expanded(n)
	if !slices.ContainsFunc(d.Mistakes[before:], func(m Mistake) bool { return m.Unset }) {
		d.Report(key, n, unmarshal(expanded))
	}
	return digest
}

func (d *Decoder) structure(key string, n *yaml.Node, v reflect.Value) any {
	fields, entries := Fields(v.Type()), d.Entries(n)
	if short, ok := Short(v.Type()); ok && resolve(n).Kind != yaml.MappingNode && !IsEmpty(n) {
		entries = []Entry{{&yaml.Node{Value: short.Key, Line: n.Line}, n}}
	} else if !d.IsMapping(key, n) {
		return nil
	}
	digest, given, misspelt := map[string]any{}, map[string]bool{}, false
	for _, entry := range entries {
		at := slices.IndexFunc(fields, func(f Field) bool { return f.Key == entry.Key.Value })
		if at < 0 {
			misspelt = true
			d.unknownField(key, entry.Key, fields)
			continue
		}
		f := fields[at]
		sum := d.field(f, entry.Value, v.FieldByIndex(f.Index))
		if given[f.Key] = resolve(entry.Value).Value != "" || !IsEmpty(entry.Value); !f.Has("secret") && !f.Has("tuning") {
			digest[f.Key] = sum
		}
	}
	for _, f := range fields {
		if f.Has("required") && !given[f.Key] && !misspelt {
			d.Addf(n, "%s needs %q", key, f.Key)
		}
	}
	return digest
}

func (d *Decoder) field(f Field, n *yaml.Node, v reflect.Value) any {
	before := len(d.Mistakes)
	digest := d.decode(f.Key, n, v)
	if words := f.Words(); words != nil && len(d.Mistakes) == before && v.Kind() == reflect.String &&
		v.String() != "" && !slices.Contains(words, v.String()) {
		d.Addf(n, "%s cannot be %q; %s", f.Key, resolve(n).Value, Advice(resolve(n).Value, words))
	}
	return digest
}

func (d *Decoder) unknownField(parent string, key *yaml.Node, fields []Field) {
	var known []string
	for _, f := range fields {
		if slices.Contains(Keys(f.Type), key.Value) {
			d.Addf(key, "unknown key %q in %s; it belongs under %q", key.Value, parent, f.Key)
			return
		}
		known = append(known, f.Key)
	}
	d.Addf(key, "unknown key %q in %s; %s", key.Value, parent, Advice(key.Value, known))
}

func (d *Decoder) list(key string, n *yaml.Node, v reflect.Value) any {
	if name, ok := NameField(v.Type().Elem()); ok {
		return d.namedList(key, n, v, name)
	}
	items := resolve(n).Content
	switch {
	case IsEmpty(n):
		return nil
	case resolve(n).Kind != yaml.SequenceNode:
		items = []*yaml.Node{n}
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	digest := make([]any, len(items))
	for i, item := range items {
		digest[i] = d.decode(key, item, v.Index(i))
	}
	return digest
}

func (d *Decoder) namedList(key string, n *yaml.Node, v reflect.Value, name reflect.StructField) any {
	entries, digest := d.Entries(n), map[string]any{}
	if (Field{StructField: name}).Has("bare") && resolve(n).Kind != yaml.MappingNode {
		var names []string
		d.Decode(key, n, &names)
		for _, each := range names {
			entries = append(entries, Entry{&yaml.Node{Value: each}, &yaml.Node{Kind: yaml.MappingNode, Line: n.Line}})
		}
	} else {
		d.IsMapping(key, n)
	}
	v.Set(reflect.MakeSlice(v.Type(), len(entries), len(entries)))
	for i, entry := range entries {
		v.Index(i).FieldByIndex(name.Index).SetString(entry.Key.Value)
		digest[entry.Key.Value] = d.decode(entry.Key.Value, entry.Value, v.Index(i))
	}
	return digest
}

func (d *Decoder) table(key string, n *yaml.Node, v reflect.Value) any {
	d.IsMapping(key, n)
	v.Set(reflect.MakeMap(v.Type()))
	digest := map[string]any{}
	for _, entry := range d.Entries(n) {
		value := reflect.New(v.Type().Elem()).Elem()
		digest[entry.Key.Value] = d.decode(entry.Key.Value, entry.Value, value)
		v.SetMapIndex(reflect.ValueOf(entry.Key.Value).Convert(v.Type().Key()), value)
	}
	return digest
}

var urlPassword = regexp.MustCompile(`(://[^:/\s]*):\S*(@)|(?i)([?&]password=)[^&\s]*`)

func (d *Decoder) scalar(key string, n *yaml.Node, v reflect.Value) any {
	if n = resolve(n); n.Kind != yaml.ScalarNode {
		d.wrong(key, n, "a single value")
		return nil
	}
	// The word null is a fine text, as in "missing: null".
	if IsEmpty(n) && (v.Kind() != reflect.String || n.Value == "~") {
		return nil
	}
	text, ok := d.expand(n)
	if !ok {
		return nil
	}
	if err := set(v, text); err != nil {
		if want, ours := errors.AsType[wanted](err); ours {
			d.wrong(key, n, string(want))
		} else {
			d.Addf(n, "%s: %s", key, strings.ReplaceAll(err.Error(), strconv.Quote(text), strconv.Quote(n.Value)))
		}
	}
	return urlPassword.ReplaceAllString(text, "$1$2$3")
}

// wanted says what a value should have been.
type wanted string

func (w wanted) Error() string { return string(w) }

func set(v reflect.Value, text string) (err error) {
	var want wanted
	switch target := v.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		return target.UnmarshalText([]byte(text))
	case *time.Duration:
		want = "a duration such as 500ms, 30s or 2m"
		*target, err = time.ParseDuration(text)
	default:
		want, err = setBasic(v, text)
	}
	if err != nil {
		return want
	}
	return nil
}

var truths = map[string]bool{"true": true, "yes": true, "on": true, "1": true, "false": false, "no": false, "off": false, "0": false}

func setBasic(v reflect.Value, text string) (wanted, error) {
	switch {
	case v.Kind() == reflect.String:
		v.SetString(text)
		return "", nil
	case v.Kind() == reflect.Bool:
		truth, known := truths[strings.ToLower(text)]
		if v.SetBool(truth); known {
			return "", nil
		}
		return "true or false", strconv.ErrSyntax
	case v.CanInt():
		n, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), 10, v.Type().Bits())
		v.SetInt(n)
		return "a whole number", err
	case v.CanUint():
		n, err := strconv.ParseUint(strings.ReplaceAll(text, "_", ""), 10, v.Type().Bits())
		v.SetUint(n)
		return "a whole number from 0", err
	case v.CanFloat():
		f, err := strconv.ParseFloat(text, 64)
		v.SetFloat(f)
		return "a number", err
	}
	return "nothing in YAML", strconv.ErrSyntax
}
