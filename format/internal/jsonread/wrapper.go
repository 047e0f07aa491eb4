package jsonread

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/flatten"
	"github.com/garner/garner/record"
)

const (
	// surveyBytes is how far an object with a list of objects is read before it is taken for a wrapper.
	surveyBytes = 8 << 20
	maxNamed    = 8 // lists in a message
)

// usualNames are what wrappers call their list. With no key known, they and a lone plural mark an empty wrapper.
var usualNames = []string{
	"content", "data", "docs", "documents", "edges", "elements", "entries", "features", "hits", "items",
	"list", "nodes", "objects", "records", "result", "results", "rows", "value", "values",
}

// locate settles where the records are.
func (d *document) locate(options format.ReadOptions) (err error) {
	if d.ended() {
		return cmp.Or[error](d.Failure(), &record.Error{Reason: "the input is empty"})
	}
	if options.Records != "" {
		d.given = true
		d.path, err = flatten.ParsePath(options.Records)
		return err
	}
	if d.peek() != '{' {
		return nil
	}
	start := d.At
	d.Keep = true
	defer func() { d.At, d.Keep = start, false }()
	s := survey{tokens: d.tokens, key: options.Key}
	switch err := s.object(nil, &s.own, 0); {
	case err == nil && !d.ended():
		return nil // the first of a sequence of records
	case err != nil && !errors.Is(err, errStopped):
		return err
	}
	if d.path, err = s.choose(); d.path != nil {
		d.guessed, d.note = true, fmt.Sprintf("records read from %q", flatten.SpellPath(d.path))
		if s.values > 1 {
			d.note += "; the values around them were not read"
		}
	}
	return err
}

// survey finds out whether the object that a document starts with is a record or a wrapper.
type survey struct {
	*tokens
	key          []string
	own, inner   []string   // the parts of the key that the object has, and that its lists' first objects have
	lists, empty [][]string // the paths of its lists of objects, and of its empty lists
	values       int        // how many fields it would make as a record
}

// object looks through an object, and adds to has the parts of the key that it holds.
func (s *survey) object(place []string, has *[]string, depth int) error {
	return s.each(depth, func(name string) error {
		if err := s.enough(); err != nil {
			return err
		}
		path, outer := append(place, name), has == &s.own
		c := s.peek()
		if c == '{' {
			return s.object(path, has, depth+1)
		}
		if outer {
			s.values++
		}
		if c == '[' && outer {
			return s.list(slices.Clone(path), depth+1)
		}
		for _, part := range s.key {
			if flatten.Among([]string{part}, path) && !slices.Contains(*has, part) {
				*has = append(*has, part)
			}
		}
		_, err := s.value()
		return err
	})
}

func (s *survey) list(path []string, depth int) error {
	first := true
	err := s.each(depth, func(string) error {
		if first && s.peek() == '{' {
			if first = false; len(s.lists) < maxNamed {
				s.lists = append(s.lists, path)
			}
			return s.object(nil, &s.inner, depth+1)
		}
		first = false
		if _, err := s.value(); err != nil {
			return err
		}
		return s.enough()
	})
	if first && len(s.empty) < record.MaxColumns {
		s.empty = append(s.empty, path)
	}
	return err
}

// enough ends the survey of an object that is too large to hold in memory.
func (s *survey) enough() error {
	switch {
	case s.At > surveyBytes && len(s.lists) > 0 && (!s.hasKey(s.own) || s.At > format.MaxRecordBytes):
		return errStopped
	case s.At > format.MaxRecordBytes:
		err := flatten.TooLong(1)
		err.Hint = "if the records lie deeper in the file, give their path with --records"
		return err
	}
	return nil
}

func (s *survey) hasKey(parts []string) bool { return len(s.key) > 0 && len(parts) == len(s.key) }

// choose gives the path to the wrapper's list, or none if the object is a record.
func (s *survey) choose() ([]string, error) {
	switch {
	case s.hasKey(s.own) && s.hasKey(s.inner):
		list := flatten.SpellPath(s.lists[0])
		return nil, &record.Error{
			Reason: fmt.Sprintf("both the document and the objects in its list %q have the key", list),
			Hint:   fmt.Sprintf("give --records '%s' to load the list, or --records '$' to load the document as one record", list),
		}
	case s.hasKey(s.own):
		return nil, nil
	case len(s.lists) > 1:
		return nil, severalLists(s.lists)
	case len(s.lists) == 1:
		// In {"data": [], "errors": [{…}]} the errors are hardly the records.
		if at := slices.IndexFunc(s.empty, isUsual); at >= 0 && !isUsual(s.lists[0]) {
			return nil, severalLists([][]string{s.empty[at], s.lists[0]})
		}
		return s.lists[0], nil
	}
	for _, path := range s.empty {
		if len(s.key) > 0 || isUsual(path) || s.values == 1 && strings.HasSuffix(lastName(path), "s") {
			return path, nil
		}
	}
	return nil, nil
}

func lastName(path []string) string { return strings.ToLower(path[len(path)-1]) }

func isUsual(path []string) bool { return slices.Contains(usualNames, lastName(path)) }

func severalLists(paths [][]string) error {
	var names []string
	for _, path := range paths {
		names = append(names, fmt.Sprintf("%q", flatten.SpellPath(path)))
	}
	return &record.Error{
		Reason: "the document holds several lists of objects: " + strings.Join(names, ", "),
		Hint:   "name one with --records, or give --records '$' to load the document as one record",
	}
}
