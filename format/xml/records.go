package xml

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/flatten"
	"github.com/garner/garner/record"
)

// chooseRecords gives the shapes of the elements that are records. Those are the root's children,
// unless a path, the key or the shape of the document shows otherwise.
func chooseRecords(root *shape, options format.ReadOptions) ([]*shape, error) {
	if options.Records != "" {
		return recordsAt(root, options.Records)
	}
	if len(options.Key) > 0 {
		if holders := keyHolders(root, options.Key); len(holders) > 0 {
			return siblings(holders)
		}
		if holdsKey(root, options.Key) {
			return []*shape{root}, nil
		}
		if !slices.ContainsFunc(root.children.all, isList) && slices.ContainsFunc(root.children.all, isEmpty) {
			return nil, nil // a wrapper around no records
		}
	}
	return recordsIn(root)
}

func filter(all []*shape, keep func(*shape) bool) []*shape {
	return slices.DeleteFunc(slices.Clone(all), func(s *shape) bool { return !keep(s) })
}

func isEmpty(s *shape) bool { return !s.hasText && len(s.children.all) == 0 && !s.repeats }

func isList(s *shape) bool { return s.repeats || slices.ContainsFunc(s.children.all, isList) }

func holdsKey(s *shape, key []string) bool {
	missing := slices.Clone(key)
	s.eachField(nil, func(_ *shape, path []string, list bool) {
		missing = slices.DeleteFunc(missing, func(part string) bool { return !list && flatten.Among([]string{part}, path) })
	})
	return len(missing) == 0
}

// keyHolders gives the topmost shapes below s that have the key.
func keyHolders(s *shape, key []string) (holders []*shape) {
	for _, child := range s.children.all {
		// A lone <id> is a field of its parent, and no record.
		if (child.hasParts() || child.repeats) && holdsKey(child, key) {
			holders = append(holders, child)
		} else if !child.repeats {
			holders = append(holders, keyHolders(child, key)...)
		}
	}
	return holders
}

// siblings narrows shapes to those of one parent, where one repeats if any does.
func siblings(all []*shape) ([]*shape, error) {
	leading := filter(all, func(s *shape) bool { return s.repeats })
	if len(leading) == 0 {
		leading = all
	}
	beside := func(s *shape) bool { return s.parent == leading[0].parent }
	if len(filter(leading, beside)) < len(leading) {
		return nil, severalLists(leading)
	}
	return filter(all, beside), nil
}

// recordsIn finds the records by shape alone.
func recordsIn(parent *shape) ([]*shape, error) {
	children := parent.children.all
	parted := filter(children, (*shape).hasParts)
	if repeated := filter(parted, func(s *shape) bool { return s.repeats }); len(repeated) > 0 {
		if len(filter(repeated, repeated[0].resembles)) < len(repeated) {
			return nil, severalLists(repeated)
		}
		return filter(parted, repeated[0].resembles), nil
	}
	switch wrappers := filter(parted, isWrapper); {
	case len(wrappers) > 1:
		return nil, severalLists(wrappers)
	case len(wrappers) == 1:
		return recordsIn(wrappers[0])
	case len(children) == 0 || len(children) == 1 && isEmpty(children[0]) && len(parted) == 0:
		return nil, nil
	case len(children) == 1 || len(parted) > 0 && len(filter(children, parted[0].resembles)) == len(children):
		return children, nil
	}
	if named := filter(parted, parent.isPluralOf); len(named) > 0 {
		return named, nil
	}
	return []*shape{parent}, nil
}

// resembles reports whether at least half of the smaller one's parts are in both.
func (s *shape) resembles(other *shape) bool {
	shared := len(filter(other.attributes.all, func(a *shape) bool { return s.attributes.byTag[a.tag] != nil })) +
		len(filter(other.children.all, func(c *shape) bool { return s.children.byTag[c.tag] != nil }))
	size := func(s *shape) int { return len(s.attributes.all) + len(s.children.all) }
	return shared > 0 && 2*shared >= min(size(s), size(other))
}

// isPluralOf knows items, entries and itemList for what they are.
func (s *shape) isPluralOf(child *shape) bool {
	ending, found := strings.CutPrefix(record.SnakeCase(s.localName()), strings.TrimSuffix(record.SnakeCase(child.localName()), "y"))
	return found && slices.Contains([]string{"s", "es", "ies", "ys", "_list", "y_list", "_set"}, ending)
}

// isWrapper reports whether an element is there to hold records, and is not one itself.
func isWrapper(s *shape) bool {
	if s.tag == "channel" && s.parent.tag == "rss" {
		return true
	}
	alone := len(s.attributes.all) == 0 && len(s.children.all) == 1
	return !s.parent.isPluralOf(s) && slices.ContainsFunc(s.children.all, func(child *shape) bool {
		return child.hasParts() && (s.isPluralOf(child) || alone && (child.repeats || isWrapper(child)))
	})
}

// recordsAt gives the shapes that a path leads to from the root, or else from any element.
func recordsAt(root *shape, path string) ([]*shape, error) {
	names, err := flatten.ParsePath(strings.TrimPrefix(path, "/"))
	if err != nil || len(names) == 0 {
		return []*shape{root}, err
	}
	var found []*shape
	for level := []*shape{root}; len(found) == 0 && len(level) > 0; level = childrenOf(level) {
		found = level
		for i, name := range names {
			if i > 0 {
				found = childrenOf(found)
			}
			found = filter(found, func(s *shape) bool { return name == flatten.Any || name == s.tag || name == s.localName() })
		}
	}
	switch {
	case len(found) == 0 && !isList(root) && len(filter(childrenOf([]*shape{root}), (*shape).hasParts)) == 0:
		return nil, nil // no element at all could be a record
	case len(found) == 0:
		return nil, noElement{&record.Error{Reason: fmt.Sprintf("there is no element at %q", path), Hint: "give --records the path to the records' element"}}
	case len(found) == 1 && !found[0].repeats && isWrapper(found[0]):
		return recordsIn(found[0])
	}
	return found, nil
}

// ErrNoElement is what the error is when the records' path leads to no element.
var ErrNoElement = errors.New("no such element")

type noElement struct{ error }

func (e noElement) Unwrap() error        { return e.error }
func (e noElement) Is(target error) bool { return target == ErrNoElement }

func childrenOf(level []*shape) (children []*shape) {
	for _, s := range level {
		children = append(children, s.children.all...)
	}
	return children
}

func severalLists(all []*shape) error {
	return &record.Error{Reason: "the document holds several kinds of records: " + spell(all), Hint: "name one with --records"}
}

func spell(all []*shape) string {
	const maxNamed = 8
	var paths []string
	for _, s := range all[:min(len(all), maxNamed)] {
		paths = append(paths, fmt.Sprintf("%q", flatten.SpellPath(s.path())))
	}
	if len(all) > maxNamed {
		paths = append(paths, fmt.Sprintf("and %d more", len(all)-maxNamed))
	}
	return strings.Join(paths, ", ")
}

// describe says which elements are the records and which are left out, unless they are all of the root's children.
func describe(root *shape, records []*shape) []string {
	needed := map[*shape]bool{}
	for _, s := range records {
		for ; s != nil; s = s.parent {
			needed[s] = true
		}
	}
	var unread []*shape
	for level := []*shape{root}; len(level) > 0; {
		unread = append(unread, filter(level, func(s *shape) bool { return !needed[s] })...)
		level = childrenOf(filter(level, func(s *shape) bool { return needed[s] && !s.isRecord }))
	}
	switch {
	case len(records) == 0:
		return []string{"no records found in " + spell(unread)}
	case len(unread) > 0:
		return []string{"records read from " + spell(records) + "; not read: " + spell(unread)}
	case len(records) > 1 || records[0].parent != root:
		return []string{"records read from " + spell(records)}
	}
	return nil
}

// Found gives the path at which a reader of [Format] found its records, or "", and whether there are several.
func Found(r record.Reader) (path string, several bool) {
	if own, ok := r.(*reader); ok && len(own.chosen) > 0 {
		return flatten.SpellPath(own.chosen[0].path()), len(own.chosen) > 1 || own.chosen[0].repeats
	}
	return "", false
}
