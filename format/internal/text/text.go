// Package text turns the bytes of a text format into UTF-8.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/garner/garner/record"
)

var marks = []struct{ bytes, charset string }{
	{"\xef\xbb\xbf", "UTF-8"}, {"\xff\xfe", "UTF-16LE"}, {"\xfe\xff", "UTF-16BE"},
}

// Decode gives r as UTF-8, without its byte-order mark. The mark decides the character set, or
// else the name does, which may be empty for UTF-8. UTF-8 is passed through untouched, so the
// caller has to validate it. In any other set, bytes that spell nothing end the reading with a *record.Error.
func Decode(r io.Reader, name string) (io.Reader, error) {
	charset, err := lookUp(name)
	if err != nil {
		return nil, err
	}
	head, err := io.ReadAll(io.LimitReader(r, 3))
	if err != nil {
		return nil, err
	}
	for _, mark := range marks {
		if rest, found := bytes.CutPrefix(head, []byte(mark.bytes)); found {
			head, name = rest, mark.charset
			charset, _ = lookUp(name)
			break
		}
	}
	r = io.MultiReader(bytes.NewReader(head), r)
	if charset == unicode.UTF8 {
		return r, nil
	}
	spelled, _ := charset.NewEncoder().Bytes(replacement) // most sets cannot spell it
	return transform.NewReader(r, &strict{Transformer: charset.NewDecoder(), name: name, spelled: spelled}), nil
}

func lookUp(name string) (encoding.Encoding, error) {
	if name == "" {
		return unicode.UTF8, nil
	}
	if charset, err := htmlindex.Get(name); err == nil {
		return charset, nil
	}
	if charset, _ := ianaindex.IANA.Encoding(name); charset != nil {
		return charset, nil
	}
	return nil, &record.Error{
		Reason:    fmt.Sprintf("unknown encoding %q", name),
		Hint:      "give --encoding a name such as utf-8, windows-1252, utf-16le or shift_jis",
		BadOption: true,
	}
}

var replacement = []byte("\uFFFD")

// strict fails where a decoder puts U+FFFD in place of bytes that it cannot read.
type strict struct {
	transform.Transformer
	name    string
	spelled []byte // U+FFFD in the source's set, where it is a character like any other
	lines   int64
}

func (s *strict) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = s.Transformer.Transform(dst, src, atEOF)
	if found := bytes.Count(dst[:nDst], replacement); found > 0 {
		if len(s.spelled) == 0 || found > bytes.Count(src[:nSrc], s.spelled) {
			nDst, err = bytes.Index(dst, replacement), errUnreadable
		}
	}
	s.lines += int64(bytes.Count(dst[:nDst], []byte{'\n'}))
	if errors.Is(err, errUnreadable) {
		err = &record.Error{
			Line: s.lines + 1, Reason: "the text is not valid " + s.name,
			Hint: "name its character set with --encoding",
		}
	}
	return nDst, nSrc, err
}

var errUnreadable = errors.New("unreadable bytes")
