package linked

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// LanguageOptions says which languages to give.
type LanguageOptions struct {
	// Fallbacks maps each key of the result, a language, to those that stand in where it has no value.
	Fallbacks map[string][]string
	// FallbackOnly makes the keys mere labels: the first of each list is the language.
	FallbackOnly bool
	// KeepEmptyText counts a blank text as a value, for which no fallback stands in.
	KeepEmptyText bool
}

// Validate reports what is wrong with the options whatever the tables are.
func (o LanguageOptions) Validate() error {
	for _, key := range slices.Sorted(maps.Keys(o.Fallbacks)) {
		if o.FallbackOnly && len(o.Fallbacks[key]) == 0 {
			return fmt.Errorf("%q lists no language, but needs one where the key is only a label", key)
		}
	}
	return nil
}

// Translation is a catalogue in one language.
type Translation struct {
	Key    string
	Tables Tables
}

// Translations holds a catalogue in several languages.
type Translations []Translation

// Get gives the tables of a key, or nil.
func (ts Translations) Get(key string) Tables {
	for _, t := range ts {
		if t.Key == key {
			return t.Tables
		}
	}
	return nil
}

// Len counts the rows of all tables in all languages.
func (ts Translations) Len() (rows int) {
	for _, t := range ts {
		rows += t.Tables.Len()
	}
	return rows
}

// Languages gives the tables once for each key, in the keys' sorted order. A per-language cell becomes
// the first usable value along its chain of languages, a link cell a list of row ids, and concat
// columns are dropped. No row is copied.
func (ts Tables) Languages(options LanguageOptions) (Translations, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(ts, func(t *Table) bool { return t.translated }) {
		return nil, errors.New("the tables are in one language already")
	}
	all := Translations{}
	for _, key := range slices.Sorted(maps.Keys(options.Fallbacks)) {
		c := &chain{languages: slices.Clone(options.Fallbacks[key]), keepEmpty: options.KeepEmptyText}
		if !options.FallbackOnly {
			c.languages = slices.Insert(c.languages, 0, key)
		}
		tables := make(Tables, len(ts))
		for i, t := range ts {
			tables[i] = c.table(t)
		}
		all = append(all, Translation{key, tables})
	}
	return all, nil
}

// chain is a primary language and its fallbacks.
type chain struct {
	languages []string
	keepEmpty bool
}

func (c *chain) primary() string { return c.languages[0] }

func (c *chain) table(t *Table) *Table {
	out := &Table{ID: t.ID, Name: t.Name, rows: t.rows, reshaped: true, translated: true}
	out.Definition = c.define(t.Definition, func(key string) bool { return key == "id" || key == "name" })
	for _, column := range t.Columns {
		if column.Kind != Concat {
			column = c.column(column)
			column.Definition = c.define(column.Definition, func(key string) bool { return key != "toColumn" && key != "multilanguage" })
			out.Columns = append(out.Columns, column)
		}
	}
	return out
}

func (c *chain) column(column *Column) *Column {
	out := *column
	out.chain, out.Members = c, slices.Clone(column.Members)
	for i, member := range out.Members {
		if member.Kind == Link || member.perLanguage {
			out.Members[i] = c.column(member)
		}
	}
	return &out
}

// define gives a definition with its labels in one language, and of its other keys those to keep.
func (c *chain) define(definition Value, keep func(key string) bool) Value {
	out := []byte{'{'}
	for name, value := range definition.Members() {
		switch key := name.Text(); {
		case key == "displayName":
			out = appendMember(out, name, c.pick(value, ""))
		case key == "description":
			out = appendMember(out, name, value.Get(c.primary()))
		case keep(key):
			out = appendMember(out, name, value)
		}
	}
	return append(out, '}')
}

// pick gives the first usable value of a cell along the chain or, failing that, the primary language's as it is.
func (c *chain) pick(cell Value, kind string) Value {
	if !cell.IsObject() && !cell.IsNull() {
		return cell
	}
	skipBlank := !c.keepEmpty && strings.HasSuffix(kind, "text")
	for _, language := range c.languages {
		if value := cell.Get(language); !value.IsNull() && (!skipBlank || !isBlank(value)) {
			return value
		}
	}
	return cell.Get(c.primary())
}

// isBlank reports whether JavaScript would trim a string to nothing.
func isBlank(v Value) bool {
	return v.IsText() && !bytes.ContainsFunc(v.text(), func(r rune) bool {
		return r != '\uFEFF' && (r == '\u0085' || !unicode.IsSpace(r))
	})
}

func isEmpty(v Value) bool { return v.IsNull() || string(v) == `""` }

// appendFile adds a file to an open list, in the primary language or else in its only one.
// A file that has neither is left out.
func (c *chain) appendFile(dst []byte, file Value) []byte {
	names, source := file.Get("internalName"), c.primary()
	if isEmpty(names.Get(source)) {
		count := 0
		for language := range names.Members() {
			source, count = language.Text(), count+1
		}
		if count != 1 {
			return dst
		}
	}
	dst = append(separate(dst), '{')
	for name, value := range file.Members() {
		switch string(name.text()) {
		case "internalName", "mimeType", "url":
			value = value.Get(source)
		case "title", "description", "externalName":
			if own := value.Get(c.primary()); isEmpty(own) {
				value = value.Get(source)
			} else {
				value = own
			}
		}
		dst = appendMember(dst, name, value)
	}
	return append(dst, '}')
}

// Labels holds the display names of a catalogue in one language.
type Labels struct {
	// Tables is keyed by table name, and Columns by table name and column name.
	Tables  map[string]string            `json:"tables"`
	Columns map[string]map[string]string `json:"columns"`
}

// Labels gives the display names for each key. An empty one is taken from the first of the fallback keys that has it.
func (ts Translations) Labels(fallbacks ...string) map[string]Labels {
	all := map[string]Labels{}
	for _, translation := range ts {
		labels := Labels{map[string]string{}, map[string]map[string]string{}}
		for _, key := range slices.Concat([]string{translation.Key}, fallbacks) {
			for _, t := range ts.Get(key) {
				fillLabel(labels.Tables, t.Name, t.Definition)
				if labels.Columns[t.Name] == nil {
					labels.Columns[t.Name] = map[string]string{}
				}
				for _, c := range t.Columns {
					fillLabel(labels.Columns[t.Name], c.Name, c.Definition)
				}
			}
		}
		all[translation.Key] = labels
	}
	return all
}

func fillLabel(labels map[string]string, name string, definition Value) {
	if labels[name] == "" {
		labels[name] = definition.Get("displayName").Text()
	}
}
