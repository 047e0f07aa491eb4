package xml

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/flatten"
	"github.com/garner/garner/format/internal/window"
	"github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/record"
)

// scanner goes from tag to tag. What it gives is valid until the next step.
type scanner struct {
	window.Window
	text       []byte // all that came before the tag, as written
	textAt     int
	attributes []attribute
	empty      bool  // the tag was like <a/>, and its end is still to be reported
	passed     int64 // bytes

	shapes   int
	complete bool // every shape is known, so that a new one means a changed input
	entities map[string][]byte
	jsonTags []string
}

type attribute struct {
	shape *shape
	value []byte // as written
	at    int
}

// next goes to the next tag within an element. It gives the child that starts there, or nil at the element's end.
func (s *scanner) next(in *shape) (*shape, error) {
	s.attributes, s.textAt = s.attributes[:0], s.At
	if s.empty {
		s.empty, s.text = false, nil
		return nil, nil
	}
	// Nearly always the tag is the end, or the child that came next last time.
	rest := s.Data[s.At:]
	at := 0
	if len(rest) == 0 || rest[0] != '<' {
		at = bytes.IndexByte(rest, '<')
	}
	if at >= 0 && at+1 < len(rest) {
		child, tag := (*shape)(nil), in.endTag
		if rest[at+1] != '/' && in.last.following != nil {
			child = in.last.following
			tag = child.startTag
		}
		end := at + len(tag)
		if end < len(rest) && string(rest[at:end-1]) == tag[:len(tag)-1] {
			if s.empty = child != nil && rest[end-1] == '/' && rest[end] == '>'; s.empty {
				end++
			}
		} else {
			end = 0
		}
		if end > 0 && rest[end-1] == '>' {
			s.text, s.At, s.passed = rest[:at], s.At+end, s.passed+int64(end)
			in.last = cmp.Or(child, &in.first)
			return child, nil
		}
	}
	for {
		s.attributes, s.textAt = s.attributes[:0], s.At
		child, end, err := s.scan(in)
		switch {
		case err != nil:
			return nil, err
		case end >= 0:
			s.At, s.passed = end, s.passed+int64(end-s.At)
			if child != nil {
				in.last.following = child
			}
			in.last = cmp.Or(child, &in.first)
			return child, nil
		case len(s.Data)-s.At > format.MaxRecordBytes:
			return nil, flatten.TooLong(s.Line(s.At))
		case s.Err != nil:
			return nil, cmp.Or(s.Failure(), s.atEnd(in))
		}
		s.More()
	}
}

// atEnd is called when the input has no further tag.
func (s *scanner) atEnd(in *shape) error {
	if s.text, s.At = s.Data[s.At:], len(s.Data); in.parent == nil {
		return nil
	}
	err := s.fault(s.At, "it ends before %s", in.endTag)
	err.Hint = "it may be truncated"
	return err
}

func (s *scanner) fault(at int, reason string, args ...any) *record.Error {
	return &record.Error{Line: s.Line(at), Reason: "invalid XML: " + fmt.Sprintf(reason, args...)}
}

// cutShort is the place that a scan gives when it has run off the window.
const cutShort = -1

// scan reads text and the tag after it, and gives the place after the tag.
func (s *scanner) scan(in *shape) (child *shape, end int, err error) {
	d := s.Data
	for i := s.At; i != cutShort; {
		at := bytes.IndexByte(d[i:], '<')
		if i += at; at < 0 || i+1 == len(d) {
			break
		}
		switch s.text = d[s.At:i]; d[i+1] {
		case '/':
			end, err = s.endTag(in, i)
			return nil, end, err
		case '!', '?':
			if size := markupSize(d[i:]); size > 0 {
				i += size
			} else {
				i = cutShort
			}
		default:
			return s.startTag(in, i)
		}
	}
	return nil, cutShort, nil
}

// markupSize measures a comment, CDATA section, processing instruction or declaration, or gives 0 if it has no end.
func markupSize(d []byte) int {
	for _, kind := range [...][2]string{{"<!--", "-->"}, {cdataStart, cdataEnd}, {"<?", "?>"}} {
		if rest, found := bytes.CutPrefix(d, []byte(kind[0])); found {
			if at := bytes.Index(rest, []byte(kind[1])); at >= 0 {
				return len(kind[0]) + at + len(kind[1])
			}
			return 0
		}
	}
	// A document type ends here at its "[", so that the declarations inside are markup of their own.
	var quote byte
	for i, c := range d {
		switch {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '>' || c == '[' && bytes.HasPrefix(d, []byte("<!DOCTYPE")):
			return i + 1
		}
	}
	return 0
}

var nameBytes = func() (is [256]bool) {
	for c := range is {
		is[c] = c >= 0x80 || uint(c|0x20-'a') < 26 || uint(c-'0') < 10 || c == '_' || c == ':' || c == '-' || c == '.'
	}
	return is
}()

func nameEnd(d []byte, i int) int {
	for i < len(d) && nameBytes[d[i]] {
		i++
	}
	return i
}

func (s *scanner) endTag(in *shape, start int) (int, error) {
	d := s.Data
	end := nameEnd(d, start+2)
	switch i := jsonscan.Space(d, end); {
	case i == len(d):
		return cutShort, nil
	case in.parent == nil:
		return 0, s.fault(start, "</%.40s> closes nothing", d[start+2:end])
	case d[i] != '>' || string(d[start+2:end]) != in.tag:
		return 0, s.fault(start, "expected %s but found </%.40s>", in.endTag, d[start+2:end])
	default:
		return i + 1, nil
	}
}

func (s *scanner) startTag(in *shape, start int) (child *shape, end int, err error) {
	d := s.Data
	i := nameEnd(d, start+1)
	switch {
	case i == len(d):
		return nil, cutShort, nil
	case i == start+1:
		fault := s.fault(start, `a "<" starts no tag`)
		fault.Hint = "write it as &lt;"
		return nil, 0, fault
	}
	if child, err = s.find(&in.children, in, in.last.following, start+1, i); err != nil {
		return nil, 0, err
	}
	for {
		switch i = jsonscan.Space(d, i); {
		case i < len(d) && d[i] == '>':
			return child, i + 1, nil
		case i+1 >= len(d):
			return nil, cutShort, nil
		case d[i] == '/' && d[i+1] == '>':
			s.empty = true
			return child, i + 2, nil
		}
		if i, err = s.attribute(child, i); err != nil || i == cutShort {
			return nil, cutShort, err
		}
	}
}

func (s *scanner) attribute(of *shape, start int) (int, error) {
	d := s.Data
	end := nameEnd(d, start)
	equals := jsonscan.Space(d, end)
	quote := jsonscan.Space(d, equals+1)
	if quote >= len(d) {
		return cutShort, nil
	}
	if end == start || d[equals] != '=' || d[quote] != '"' && d[quote] != '\'' {
		return 0, s.fault(start, `an attribute of <%s> is not of the form name="value"`, of.tag)
	}
	size := bytes.IndexByte(d[quote+1:], d[quote])
	if size < 0 {
		return cutShort, nil
	}
	value := d[quote+1 : quote+1+size]
	if bytes.IndexByte(value, '<') >= 0 {
		return 0, s.fault(start, `attribute %.40s lacks its closing quote, or holds a "<"`, d[start:end])
	}
	if name := d[start:end]; !isPlumbing(name) {
		var guess *shape
		if n := len(s.attributes); n < len(of.attributes.all) {
			guess = of.attributes.all[n]
		}
		found, err := s.find(&of.attributes, of, guess, start, end)
		if err != nil {
			return 0, err
		}
		s.attributes = append(s.attributes, attribute{shape: found, value: value, at: quote + 1})
	}
	return quote + size + 2, nil
}

// isPlumbing reports whether an attribute speaks of the markup and not of the data.
// An element that is nil is also empty, and so null.
func isPlumbing(name []byte) bool {
	prefix, local, _ := bytes.Cut(name, []byte(":"))
	return string(prefix) == "xmlns" || string(local) == "nil" ||
		string(local) == "schemaLocation" || string(local) == "noNamespaceSchemaLocation"
}
