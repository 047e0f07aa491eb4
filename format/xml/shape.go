package xml

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/flatten"
	"github.com/garner/garner/record"
)

const maxShapes = 100 * record.MaxColumns

// shape sums up the elements, or attributes, of one name at one place in the document.
type shape struct {
	tag, startTag, endTag string
	parent                *shape // nil for the document, whose child is the root
	depth                 int
	*content
	following *shape // the sibling that came next last time
	repeats   bool   // within one parent
	seenIn    int64  // the count of parents when it was last met

	// These are set once the records have been chosen.
	isRecord bool
	list     bool
	single   bool // a list only where it repeats
	json     bool
	field    int    // for its own text, or -1
	member   []byte // its name as a member of a JSON object, with the colon
	items    []byte // the JSON for those met in the current parent
}

// content is what elements hold. Records of different names share theirs.
type content struct {
	attributes, children shapes
	hasText              bool
	mixed                bool // one element has both text and children
	count                int64
	first                shape  // its following is the child that came first last time
	last                 *shape // the child last met in the current element, or first
	pending              []*shape
}

type shapes struct {
	all   []*shape
	byTag map[string]*shape
}

func (s *shapes) add(added *shape) {
	if s.byTag == nil {
		s.byTag = map[string]*shape{}
	}
	s.all, s.byTag[added.tag] = append(s.all, added), added
}

func newShape(tag string, parent *shape) *shape {
	s := &shape{tag: tag, startTag: "<" + tag + ">", endTag: "</" + tag + ">", parent: parent, content: &content{}, field: -1}
	if s.last = &s.first; parent != nil {
		s.depth = parent.depth + 1
	}
	return s
}

// find gives the shape whose name is Data[start:end], and adds it if it is new.
func (s *scanner) find(among *shapes, parent, guess *shape, start, end int) (*shape, error) {
	tag := s.Data[start:end]
	if guess != nil && guess.tag == string(tag) {
		return guess, nil
	}
	switch found := among.byTag[string(tag)]; {
	case found != nil:
		return found, nil
	case s.complete:
		return nil, s.changed()
	case !utf8.Valid(tag):
		return nil, flatten.NotUTF8(s.Line(start))
	case parent.depth >= format.MaxDepth:
		return nil, flatten.TooDeep(s.Line(start))
	case s.shapes == maxShapes:
		return nil, flatten.TooWide(s.Line(start))
	}
	s.shapes++
	added := newShape(string(tag), parent)
	among.add(added)
	return added, nil
}

func (s *scanner) changed() error {
	return &record.Error{Line: s.Line(s.At), Reason: "the file changed while it was being read"}
}

// surveyDocument reads the whole input, checks its structure and gives the root's shape.
func (s *scanner) surveyDocument() (*shape, error) {
	document := newShape("", nil)
	document.endTag = "the end of the input" // which no tag matches
	root, err := s.next(document)
	switch {
	case err != nil:
		return nil, err
	case root == nil && len(s.text) == 0:
		return nil, &record.Error{Reason: "the input is empty"}
	case !s.readProlog():
		return nil, s.fault(s.textAt, "it does not start with an element")
	case root == nil:
		return nil, s.fault(s.At, "it is empty but for its declarations")
	}
	if err := s.survey(root); err != nil {
		return nil, err
	}
	if extra, err := s.next(document); err != nil {
		return nil, err
	} else if extra != nil || s.hasText() {
		return nil, s.fault(s.At, "there is more after %s, which ends the document", root.endTag)
	}
	return root, nil
}

// survey reads the element whose start tag was the last.
func (s *scanner) survey(element *shape) error {
	c := element.content
	c.count++
	for _, a := range s.attributes {
		if a.shape.seenIn == c.count {
			return s.fault(a.at, "<%s> has two attributes named %s", element.tag, a.shape.tag)
		}
		a.shape.seenIn = c.count
	}
	for hasText, hasChild := false, false; ; hasChild = true {
		child, err := s.next(element)
		if err != nil {
			return err
		}
		hasText = hasText || len(s.text) > 0 && (s.text[0] > '<' || s.hasText())
		if child == nil {
			c.hasText, c.mixed = c.hasText || hasText, c.mixed || hasText && hasChild
			return nil
		}
		child.repeats, child.seenIn = child.repeats || child.seenIn == c.count, c.count
		if err := s.survey(child); err != nil {
			return err
		}
	}
}

// absorb adds to c all that is known of another content.
func (c *content) absorb(other *content) {
	c.hasText, c.mixed = c.hasText || other.hasText, c.mixed || other.mixed
	c.attributes.absorb(other.attributes)
	c.children.absorb(other.children)
}

func (s *shapes) absorb(others shapes) {
	for _, other := range others.all {
		if own := s.byTag[other.tag]; own != nil {
			own.repeats = own.repeats || other.repeats
			own.absorb(other.content)
		} else {
			other.following = nil
			s.add(other)
		}
	}
}

func (s *shape) hasParts() bool { return len(s.attributes.all)+len(s.children.all) > 0 }

func (s *shape) prefix() string { return s.tag[:strings.IndexByte(s.tag, ':')+1] }

// name gives what the shape is called in a record whose element has the given namespace prefix.
func (s *shape) name(prefix string) string { return decodeName(strings.TrimPrefix(s.tag, prefix)) }

func (s *shape) localName() string { return s.name(s.prefix()) }

// path gives the tags from the root down.
func (s *shape) path() []string {
	if s.parent == nil {
		return nil
	}
	return append(s.parent.path(), s.tag)
}

// eachField calls visit for the fields that a record's shape makes, given the fields known to be lists.
func (s *shape) eachField(lists []string, visit func(of *shape, path []string, list bool)) {
	var walk func(element *shape, path []string)
	walk = func(element *shape, path []string) {
		for _, a := range element.attributes.all {
			visit(a, append(path, a.name(s.prefix())), false)
		}
		if element.mixed && element != s {
			return
		}
		for _, child := range element.children.all {
			path := append(slices.Clip(path), child.name(s.prefix()))
			if child.repeats || !child.json && flatten.Among(lists, path) {
				visit(child, path, true)
				continue
			}
			if child.hasText || !child.hasParts() {
				visit(child, path, false)
			}
			walk(child, path)
		}
	}
	if walk(s, nil); s.hasText {
		visit(s, []string{s.localName()}, false)
	}
}
