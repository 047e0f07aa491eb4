package xml

import (
	"bytes"
	"regexp"
	"strconv"
	"unicode/utf8"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/flatten"
	"github.com/garner/garner/internal/jsonscan"
)

const (
	cdataStart, cdataEnd = "<![CDATA[", "]]>"

	// XML has no way to hold most control characters, nor to say that a text is JSON. These
	// processing instructions do both, and other programs pass over them.
	charInstruction = "<?garner-char "
	jsonInstruction = "<?garner-json "

	maxEntityBytes = 256 // keeps what entities expand to in proportion to the input
	whiteSpace     = " \t\r\n"
)

var builtinEntities = map[string]byte{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

// notPlain marks the bytes that do not simply stand for themselves.
var notPlain = func() (is [256]bool) {
	for c := range is {
		is[c] = c < ' ' || c == '&' || c == '<'
	}
	return is
}()

// appendContent appends what the text before the current tag stands for. Text that is set on lines
// of its own loses the layout around it.
func (s *scanner) appendContent(dst []byte) ([]byte, error) {
	raw, at := s.text, s.textAt
	if len(raw) > 0 && raw[0] <= ' ' {
		start, end := jsonscan.Space(raw, 0), len(bytes.TrimRight(raw, whiteSpace))
		if bytes.ContainsAny(raw[:start], "\r\n") && bytes.ContainsAny(raw[end:], "\r\n") {
			raw, at = raw[start:max(start, end)], at+start
		}
	}
	return s.appendText(dst, raw, at, false)
}

// appendText appends what raw, which is at a place in the window, stands for.
func (s *scanner) appendText(dst, raw []byte, at int, inAttribute bool) ([]byte, error) {
	var all byte
	plain := true
	for _, c := range raw {
		all |= c
		plain = plain && !notPlain[c]
	}
	if all >= utf8.RuneSelf && !utf8.Valid(raw) {
		return nil, flatten.NotUTF8(s.Line(at + validSize(raw)))
	}
	if plain {
		return append(dst, raw...), nil
	}
	for i, limit := 0, len(dst)+format.MaxRecordBytes; i < len(raw); {
		c, size := raw[i], 1
		switch {
		case c == '&':
			if dst, size = s.appendReference(dst, raw[i:]); size == 0 {
				return nil, s.badReference(raw[i:], at+i)
			} else if len(dst) > limit {
				return nil, flatten.TooLong(s.Line(at))
			}
		case c == '<':
			if size = markupSize(raw[i:]); size == 0 || !isContentMarkup(raw[i:]) {
				return nil, s.fault(at+i, "unexpected %.20q", raw[i:])
			}
			dst = appendMarkup(dst, raw[i:i+size])
		case c == '\r' && jsonscan.At(raw, i+1) == '\n':
		case inAttribute && (c == '\r' || c == '\n' || c == '\t'):
			dst = append(dst, ' ')
		case c == '\r':
			dst = append(dst, '\n')
		default:
			dst = append(dst, c)
		}
		i += size
	}
	return dst, nil
}

func validSize(text []byte) (size int) {
	for {
		r, n := utf8.DecodeRune(text[size:])
		if r == utf8.RuneError && n <= 1 {
			return size
		}
		size += n
	}
}

func isContentMarkup(d []byte) bool {
	return bytes.HasPrefix(d, []byte("<?")) || bytes.HasPrefix(d, []byte("<!--")) || bytes.HasPrefix(d, []byte(cdataStart))
}

func appendMarkup(dst, markup []byte) []byte {
	if data, found := bytes.CutPrefix(markup, []byte(cdataStart)); found {
		return appendLines(dst, data[:len(data)-len(cdataEnd)])
	}
	if code, found := bytes.CutPrefix(markup, []byte(charInstruction)); found {
		dst, _ = appendCode(dst, bytes.TrimSuffix(code, []byte("?>")), 16)
	}
	return dst
}

// appendLines appends text with its line ends as LF, as XML demands.
func appendLines(dst, text []byte) []byte {
	for {
		line, rest, found := bytes.Cut(text, []byte{'\r'})
		if dst = append(dst, line...); !found {
			return dst
		}
		dst, text = append(dst, '\n'), bytes.TrimPrefix(rest, []byte{'\n'})
	}
}

func appendCode(dst, digits []byte, base int) ([]byte, bool) {
	code, err := strconv.ParseUint(string(digits), base, 31)
	if err != nil || !utf8.ValidRune(rune(code)) {
		return dst, false
	}
	return utf8.AppendRune(dst, rune(code)), true
}

// appendReference appends what the reference at the start of raw stands for, and gives its size or 0.
func (s *scanner) appendReference(dst, raw []byte) ([]byte, int) {
	name, _, ok := bytes.Cut(raw[1:], []byte{';'})
	if digits, found := bytes.CutPrefix(name, []byte("#x")); found && ok {
		dst, ok = appendCode(dst, digits, 16)
	} else if digits, found := bytes.CutPrefix(name, []byte("#")); found && ok {
		dst, ok = appendCode(dst, digits, 10)
	} else if c, found := builtinEntities[string(name)]; found {
		dst = append(dst, c)
	} else {
		text, found := s.entities[string(name)]
		dst, ok = append(dst, text...), ok && found
	}
	if !ok {
		return dst, 0
	}
	return dst, len(name) + len("&;")
}

func (s *scanner) badReference(raw []byte, at int) error {
	reference := regexp.MustCompile(`^&#?[\w.:-]{1,40};`).Find(raw)
	if reference == nil {
		err := s.fault(at, `a "&" starts no reference`)
		err.Hint = "write it as &amp;"
		return err
	}
	err := s.fault(at, "cannot expand %s", reference)
	err.Hint = "write the text itself; external entities, and those that are long or hold others, are never expanded"
	return err
}

// hasText reports whether there is more than white space and comments before the current tag.
func (s *scanner) hasText() bool {
	for rest := s.text; ; {
		if rest = rest[jsonscan.Space(rest, 0):]; len(rest) == 0 {
			return false
		}
		if rest[0] != '<' {
			return true
		}
		size := markupSize(rest)
		if size == 0 || !isContentMarkup(rest) || len(bytes.Trim(appendMarkup(nil, rest[:size]), whiteSpace)) > 0 {
			return true
		}
		rest = rest[size:]
	}
}

// readProlog takes in the declarations before the root, and reports whether that is all there is.
func (s *scanner) readProlog() bool {
	entity := regexp.MustCompile(`^<!ENTITY\s+([^\s%]+)\s+(?:"([^"<]*)"|'([^'<]*)')\s*>$`)
	parameter := regexp.MustCompile(`^%[\w.:-]+;`)
	entities := map[string][]byte{}
	for rest := s.text; ; {
		if rest = bytes.TrimLeft(rest, whiteSpace+"]>"); len(rest) == 0 {
			s.entities = entities
			return true
		}
		size := len(parameter.Find(rest))
		if rest[0] == '<' {
			size = markupSize(rest)
		}
		if size == 0 {
			return false
		}
		if tag, found := bytes.CutPrefix(rest[:size], []byte(jsonInstruction)); found {
			s.jsonTags = append(s.jsonTags, string(bytes.TrimRight(tag, " ?>")))
		} else if match := entity.FindSubmatch(rest[:size]); match != nil && entities[string(match[1])] == nil {
			// No entity is known yet, so one that refers to another stays undefined.
			if text, err := s.appendText([]byte{}, append(match[2], match[3]...), s.textAt, false); err == nil && len(text) <= maxEntityBytes {
				entities[string(match[1])] = text
			}
		}
		rest = rest[size:]
	}
}
