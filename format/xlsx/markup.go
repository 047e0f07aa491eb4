package xlsx

import (
	"bytes"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// markup walks XML in place, many times faster than encoding/xml. It goes by local names
// alone, and knows no entities but the predefined ones, so there is nothing to expand.
type markup struct {
	data []byte
	at   int
}

type tag struct {
	name       []byte // without its prefix
	attributes []byte
	start      int
	opens      bool // both are set for <a/>
	closes     bool
}

func (t *tag) is(name string) bool { return string(t.name) == name }

const cdataStart, cdataEnd = "<![CDATA[", "]]>"

// next moves past the next tag. It gives false if the data ends first.
func (m *markup) next(t *tag) bool {
	for {
		if m.at >= len(m.data) || m.data[m.at] != '<' {
			if !m.skipPast("<") {
				return false
			}
			m.at--
		}
		if m.at+1 == len(m.data) {
			return false
		}
		if c := m.data[m.at+1]; c != '!' && c != '?' {
			return m.readTag(t)
		}
		if !m.skipAside() {
			return false
		}
	}
}

func (m *markup) readTag(t *tag) bool {
	data, i := m.data, m.at+1
	t.start, t.opens = m.at, data[i] != '/'
	if !t.opens {
		i++
	}
	name := i
	for ; i < len(data) && data[i] > ' ' && data[i] != '>' && data[i] != '/'; i++ {
		if data[i] == ':' {
			name = i + 1
		}
	}
	t.name = data[name:i]
	for start := i; i < len(data); i++ {
		switch c := data[i]; c {
		case '"', '\'':
			for i++; i < len(data) && data[i] != c; {
				i++
			}
		case '>':
			t.attributes, t.closes, m.at = data[start:i], !t.opens || data[i-1] == '/', i+1
			return true
		}
	}
	return false
}

// skipAside moves past a comment, a CDATA section or a declaration.
func (m *markup) skipAside() bool {
	switch {
	case m.isAt("<!--"):
		return m.skipPast("-->")
	case m.isAt(cdataStart):
		return m.skipPast(cdataEnd)
	}
	return m.skipPast(">")
}

func (m *markup) isAt(text string) bool { return hasPrefix(m.data[m.at:], text) }

func hasPrefix(data []byte, prefix string) bool {
	return len(data) >= len(prefix) && string(data[:len(prefix)]) == prefix
}

func (m *markup) skipPast(text string) bool {
	i := bytes.Index(m.data[m.at:], []byte(text))
	if i >= 0 {
		m.at += i + len(text)
	}
	return i >= 0
}

// attribute gives the value of the attribute with the given local name as it is written, or nil.
func (t *tag) attribute(name string) []byte {
	for rest := t.attributes; ; {
		var key, value []byte
		if key, value, rest = cutAttribute(rest); key == nil {
			return nil
		}
		if string(key[bytes.IndexByte(key, ':')+1:]) == name && !hasPrefix(key, "xmlns:") {
			return value
		}
	}
}

// cutAttribute gives a nil key if there is no more.
func cutAttribute(data []byte) (key, value, rest []byte) {
	open := 0
	for open < len(data) && data[open] != '"' && data[open] != '\'' {
		open++
	}
	end := open + 1
	for end < len(data) && data[end] != data[open] {
		end++
	}
	if end >= len(data) {
		return nil, nil, nil
	}
	for key = data[:open]; len(key) > 0 && (key[len(key)-1] == '=' || key[len(key)-1] <= ' '); {
		key = key[:len(key)-1]
	}
	for len(key) > 0 && key[0] <= ' ' {
		key = key[1:]
	}
	return key, data[open+1 : end], data[end+1:]
}

// text gives an attribute's value.
func (t *tag) text(name string) string {
	return string(decodeEscapes(appendCharacters(nil, t.attribute(name), true), 0))
}

// appendText appends the characters up to the next tag.
func (m *markup) appendText(dst []byte) []byte {
	for start := len(dst); ; {
		length := bytes.IndexByte(m.data[m.at:], '<')
		if length < 0 {
			return dst
		}
		dst = appendCharacters(dst, m.data[m.at:m.at+length], true)
		m.at += length
		from, isCDATA := m.at, m.isAt(cdataStart)
		if !m.isAt("<!") && !m.isAt("<?") || !m.skipAside() {
			return decodeEscapes(dst, start)
		}
		if isCDATA {
			dst = appendCharacters(dst, m.data[from+len(cdataStart):m.at-len(cdataEnd)], false)
		}
	}
}

// appendRichText appends the string that the open element holds: its runs, without phonetic guides.
// It gives false if the data ends before the element does.
func (m *markup) appendRichText(dst []byte, element string) ([]byte, bool) {
	var t tag
	for phonetic := false; m.next(&t); {
		switch {
		case t.is("t") && !t.closes && !phonetic:
			dst = m.appendText(dst)
		case t.is("rPh"):
			phonetic = !t.closes
		case t.is(element):
			return dst, true
		}
	}
	return dst, false
}

// endsPlainText marks the bytes up to which text can be taken as it stands.
var endsPlainText = [256]bool{'<': true, '&': true, '\r': true, '_': true}

func plainLength(data []byte) int {
	for i, c := range data {
		if endsPlainText[c] && (c != '_' || hasPrefix(data[i:], "_x") || hasPrefix(data[i:], "_&")) {
			return i
		}
	}
	return len(data)
}

// appendCharacters reads line ends, and references if asked, as XML prescribes.
func appendCharacters(dst, text []byte, references bool) []byte {
	for {
		plain := plainLength(text)
		if dst, text = append(dst, text[:plain]...), text[plain:]; len(text) == 0 {
			return dst
		}
		r, length := rune(text[0]), 1
		switch {
		case hasPrefix(text, "\r\n"):
			r, length = '\n', 2
		case r == '\r':
			r = '\n'
		case r == '&' && references:
			r, length = reference(text)
		}
		dst, text = utf8.AppendRune(dst, r), text[length:]
	}
}

var entities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

// reference reads the reference that starts text. An ampersand that starts none stands for itself.
func reference(text []byte) (r rune, length int) {
	name, _, found := bytes.Cut(text[1:min(len(text), 16)], []byte(";"))
	r, known := entities[string(name)]
	if digits, numeric := bytes.CutPrefix(name, []byte("#")); numeric {
		base := 10
		if hasPrefix(digits, "x") {
			digits, base = digits[1:], 16
		}
		n, err := strconv.ParseUint(string(digits), base, 31)
		r, known = rune(n), err == nil && utf8.ValidRune(rune(n))
	}
	if !found || !known {
		return '&', 1
	}
	return r, len(name) + len("&;")
}

const escapeLength = len("_x000D_")

// decodeEscapes replaces, in text[from:], the _xHHHH_ by which a workbook spells what XML cannot.
func decodeEscapes(text []byte, from int) []byte {
	first := bytes.Index(text[from:], []byte("_x"))
	if first < 0 {
		return text
	}
	out := text[:from+first]
	for rest := text[from+first:]; len(rest) > 0; {
		r, length := escaped(rest), escapeLength
		if utf16.IsSurrogate(r) {
			if r, length = utf16.DecodeRune(r, escaped(rest[escapeLength:])), 2*escapeLength; r == utf8.RuneError {
				r = -1
			}
		}
		if r < 0 {
			out, rest = append(out, rest[0]), rest[1:]
		} else {
			out, rest = utf8.AppendRune(out, r), rest[length:]
		}
	}
	return out
}

// escaped gives the code of the _xHHHH_ that starts text, or -1.
func escaped(text []byte) rune {
	if len(text) < escapeLength || !hasPrefix(text, "_x") || text[escapeLength-1] != '_' {
		return -1
	}
	code, err := strconv.ParseUint(string(text[2:escapeLength-1]), 16, 16)
	if err != nil {
		return -1
	}
	return rune(code)
}

// wholeNumber reads up to nine digits, and gives -1 for anything else.
func wholeNumber(text []byte) int {
	if len(text) == 0 || len(text) > 9 {
		return -1
	}
	n := 0
	for _, c := range text {
		if c-'0' > 9 {
			return -1
		}
		n = n*10 + int(c-'0')
	}
	return n
}
