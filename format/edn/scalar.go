package edn

import (
	"bytes"
	"unicode/utf8"

	"github.com/garner/garner/format/internal/flatten"
	scan "github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/record"
)

// The classes of bytes.
const (
	inWord = iota
	blank
	delimiter
)

var classes = [256]uint8{
	' ': blank, '\t': blank, '\n': blank, '\r': blank, '\f': blank, ',': blank,
	'(': delimiter, ')': delimiter, '[': delimiter, ']': delimiter, '{': delimiter, '}': delimiter,
	'"': delimiter, ';': delimiter, '\\': delimiter,
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// word gives the symbol, keyword, number or character that comes next.
func (t *transcoder) word() ([]byte, error) {
	d, i := t.Data[t.At:], 1
	if d[0] == '\\' {
		i++
	}
	for i < len(d) && classes[d[i]] == inWord {
		i++
	}
	if i > len(d) || i == len(d) && t.Err == nil {
		return nil, errCutShort
	}
	return d[:i], nil
}

func (t *transcoder) scalar(in *collection, first byte) error {
	mark, newlines := len(t.out), t.newlines
	start := t.begin(in)
	var out, word []byte
	var size int
	var err error
	if first == '"' {
		if out, size, err = t.appendString(t.out); err == nil && in.instant {
			out = completeInstant(out, start+1)
		}
	} else if word, err = t.word(); err == nil {
		size = len(word)
		out, err = t.appendWord(t.out, word, in)
	}
	if err != nil {
		t.out, t.newlines = t.out[:mark], newlines // it may be tried again
		return err
	}
	t.out = out
	t.At += size
	t.finish(in, start)
	return nil
}

// appendString transcodes the string that comes next, and gives its size in the input.
func (t *transcoder) appendString(dst []byte) ([]byte, int, error) {
	d := t.Data[t.At:]
	for i, done := 1, 0; ; {
		if i = scan.Run(d, i); scan.At(d, i) == '"' {
			return append(dst, d[done:i+1]...), i + 1, nil
		}
		switch _, next, fault := scan.Escape(d, i); {
		case fault == scan.OK || fault == scan.Surrogate:
			i = next
		case fault == scan.Control:
			if d[i] == '\n' {
				t.newlines++
			}
			dst = append(append(dst, d[done:i]...), '\\', 'u', '0', '0', "01"[d[i]>>4], "0123456789abcdef"[d[i]&15])
			i++
			done = i
		case i == len(d) || i+len(`\u0000`) > len(d) && t.Err == nil:
			return nil, 0, errCutShort
		case fault == scan.Encoding:
			return nil, 0, flatten.NotUTF8(t.Line(t.At + i))
		default:
			return nil, 0, t.fault("unknown escape %#.2q in a string", d[i:])
		}
	}
}

// completeInstant fills in what #inst may leave out, in the string that ends out and whose text begins at start.
func completeInstant(out []byte, start int) []byte {
	const earliest = "0000-01-01T00:00:00"
	text := out[start : len(out)-1]
	var room [len("+00:00")]byte
	offset := append(room[:0], 'Z')
	if at := len(text) - len(room); at >= len("0000") && (text[at] == '+' || text[at] == '-') && text[at+3] == ':' {
		if string(text[at+1:]) != "00:00" {
			offset = append(room[:0], text[at:]...)
		}
		text = text[:at]
	}
	text = bytes.TrimSuffix(text, []byte("Z"))
	if len(text) < len(earliest) && (len(text) < len("0000") || earliest[len(text)] == '0' || earliest[len(text)] == '1') ||
		len(bytes.Trim(text, "0123456789-T:.")) > 0 {
		return out // no instant, so it stays as it was written
	}
	out = append(out[:start+len(text)], earliest[min(len(text), len(earliest)):]...)
	return append(append(out, offset...), '"')
}

var namedValues = map[string]string{
	`##Inf`: `"Infinity"`, `##-Inf`: `"-Infinity"`, `##NaN`: `"NaN"`,
	`\newline`: `"\n"`, `\return`: `"\r"`, `\space`: `" "`, `\tab`: `"\t"`, `\formfeed`: `"\f"`, `\backspace`: `"\b"`,
}

func (t *transcoder) appendWord(dst, word []byte, in *collection) ([]byte, error) {
	switch first := word[0]; {
	case first == ':' && len(word) > 1:
		return t.appendName(dst, word[1:], in)
	case isDigit(first) || (first == '-' || first == '+') && isDigit(scan.At(word, 1)):
		if out, ok := appendNumber(dst, word); ok {
			return out, nil
		}
		return t.appendQuoted(dst, word) // a ratio, or a number in another base
	case string(word) == "nil":
		return append(dst, "null"...), nil
	case string(word) == "true" || string(word) == "false":
		return append(dst, word...), nil
	case first == '#' || first == '\\':
		if value, found := namedValues[string(word)]; found {
			return append(dst, value...), nil
		} else if first == '\\' && utf8.RuneCount(word) == 2 {
			return t.appendQuoted(dst, word[1:])
		} else if r, next, fault := scan.Escape(word, 0); fault == scan.OK && next == len(word) {
			return record.AppendJSONString(dst, []byte(string(r))), nil
		}
	case first > ' ' && bytes.IndexByte([]byte(":^@`~'"), first) < 0:
		return t.appendName(dst, word, in)
	}
	return nil, t.fault("unexpected %#.20q", word)
}

// appendName appends a keyword or symbol, with its map's namespace if it is a key.
func (t *transcoder) appendName(dst, name []byte, in *collection) ([]byte, error) {
	if in.namespace != "" && in.wantsKey() {
		if bare, found := bytes.CutPrefix(name, []byte("_/")); found {
			name = bare
		} else if bytes.IndexByte(name, '/') < 0 {
			name = append([]byte(in.namespace), name...)
		}
	}
	return t.appendQuoted(dst, name)
}

func (t *transcoder) appendQuoted(dst, text []byte) ([]byte, error) {
	if !utf8.Valid(text) {
		return nil, flatten.NotUTF8(t.Line(t.At))
	}
	return record.AppendJSONString(dst, text), nil
}

// appendNumber appends a decimal number in the syntax of JSON.
func appendNumber(dst, word []byte) ([]byte, bool) {
	if word[0] == '+' {
		word = word[1:]
	}
	if last := word[len(word)-1]; last == 'N' || last == 'M' {
		word = word[:len(word)-1]
	}
	start := len(dst)
	end, fault := scan.Number(word, 0)
	if fault == scan.OK || word[end-1] != '.' {
		return append(dst, word...), fault == scan.OK && end == len(word)
	}
	dst = append(append(append(dst, word[:end]...), '0'), word[end:]...) // 1. and 1.e3
	end, fault = scan.Number(dst, start)
	return dst, fault == scan.OK && end == len(dst)
}
