package mapping

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/garner/garner/record"
)

func (r *rule) checkConversions(c *compiler) {
	c.oneOf(r.lineOf("on_error"), "on_error", r.OnError, "reject", "null", "keep")
	if r.OnError == "keep" && r.Expr != "" && r.Type == record.Null {
		c.failf(r.lineOf("on_error"), "an expression that fails has no value to keep; use on_error: null")
	}
	c.separators(r.lineOf("split"), r.Split)
	if r.keys["join"] > 0 {
		c.separators(r.lineOf("join"), []string{r.Join})
	}
	for _, name := range r.Clean {
		if _, known := cleaners[name]; !known {
			c.failf(r.lineOf("clean"), "unknown way to clean %q%s", name, advise(name, slices.Sorted(maps.Keys(cleaners))))
		}
		r.convertBy(cleaning(cleaners[name]))
	}
	if r.Extract != "" {
		r.checkExtract(c)
	}
	if r.Matches != "" {
		pattern := c.regexp(r.lineOf("matches"), r.Matches)
		r.convertBy(func(v record.Value, _ *frame) (record.Value, error) {
			return record.BoolValue(pattern.Match(v.Data)), nil
		})
	}
	if r.Default != nil {
		r.fallback = c.literal(r.lineOf("default"), r.Default)
	}
	if len(r.Words)+len(r.Truthy)+len(r.Falsy) > 0 {
		r.checkWords(c)
	} else if r.Otherwise != nil && r.Extract == "" {
		c.failf(r.lineOf("otherwise"), "otherwise goes with words, truthy, falsy or extract; default fills an empty value")
	}
	r.checkType(c)
}

// convertBy adds a conversion that has no state.
func (r *rule) convertBy(convert conversion) {
	r.conversions = append(r.conversions, func(*binder) conversion { return convert })
}

func (c *compiler) separators(line int, separators []string) {
	if slices.Contains(separators, "") {
		c.failf(line, `a separator is empty; quote it, as in ","`)
	}
}

func (c *compiler) regexp(line int, source string) *regexp.Regexp {
	pattern, err := regexp.Compile(source)
	if err != nil {
		c.failf(line, "the regular expression is wrong: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return pattern
}

func quoted(v record.Value) string { return fmt.Sprintf("%q", record.Shorten(v.String())) }

// untyped gives text that is to be typed like a cell of a CSV file.
func untyped(data []byte) record.Value {
	if len(data) == 0 {
		return record.Value{}
	}
	return record.Value{Kind: record.Untyped, Data: data}
}

func cleaning(clean cleaner) conversion {
	return func(v record.Value, f *frame) (record.Value, error) {
		if v.Kind == record.JSON {
			return v, nil
		}
		switch cleaned := clean(v.Data, f.out); {
		case v.Kind == record.Text:
			return record.Value{Kind: record.Text, Data: cleaned}, nil
		case v.Kind == record.Untyped || !bytes.Equal(cleaned, v.Data):
			return untyped(cleaned), nil
		}
		return v, nil
	}
}

func (r *rule) checkExtract(c *compiler) {
	pattern := c.regexp(r.lineOf("extract"), r.Extract)
	otherwise := c.literal(r.lineOf("otherwise"), r.Otherwise)
	r.convertBy(func(v record.Value, _ *frame) (record.Value, error) {
		found := pattern.FindSubmatchIndex(v.Data)
		switch {
		case found != nil:
		case isBlank(v):
			return record.Value{}, nil
		case r.Otherwise != nil:
			return otherwise, nil
		default:
			return v, fmt.Errorf("%s does not match %s", quoted(v), pattern)
		}
		// Of alternatives that each have a group, the one that matched counts.
		for at := min(2, len(found)-2); at < len(found); at += 2 {
			if found[at] >= 0 {
				return untyped(v.Data[found[at]:found[at+1]]), nil
			}
		}
		return record.Value{}, nil
	})
}

// wordTable gives the value of each word, as normalize spells it.
func (r *rule) wordTable(c *compiler) (table map[string]record.Value, words []string) {
	table = map[string]record.Value{}
	add := func(key, word string, v record.Value) {
		normal := string(appendNormal(nil, []byte(word)))
		if was, twice := table[normal]; twice && (was.Kind != v.Kind || was.String() != v.String()) {
			c.failf(r.lineOf(key), "the word %q stands for two values; case and surrounding space are ignored", word)
		}
		table[normal], words = v, append(words, word)
	}
	for _, word := range slices.Sorted(maps.Keys(r.Words)) {
		add("words", word, c.literal(r.lineOf("words"), r.Words[word]))
	}
	for _, word := range r.Truthy {
		add("truthy", word, record.BoolValue(true))
	}
	for _, word := range r.Falsy {
		add("falsy", word, record.BoolValue(false))
	}
	return table, words
}

func (r *rule) checkWords(c *compiler) {
	table, words := r.wordTable(c)
	if empty, listed := table[""]; listed && r.Default == nil {
		r.fallback = empty
	}
	otherwise := c.literal(r.lineOf("otherwise"), r.Otherwise)
	r.conversions = append(r.conversions, func(*binder) conversion {
		var normal []byte
		return func(v record.Value, _ *frame) (record.Value, error) {
			normal = appendNormal(normal[:0], v.Data)
			switch meaning, listed := table[string(normal)]; {
			case listed:
				return meaning, nil
			case len(normal) == 0:
				return record.Value{}, nil
			case v.Kind == record.Bool && len(r.Words) == 0:
				return v, nil
			case r.Otherwise != nil:
				return otherwise, nil
			}
			return v, fmt.Errorf("%s is not among the words %s", quoted(v), record.Shorten(strings.Join(words, ", ")))
		}
	})
}
