package mapping

import (
	"bytes"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/garner/garner/record"
)

// cleaner gives text tidied, as a part of it or in the buffer of b.
type cleaner func(text []byte, b *record.Batch) []byte

var cleaners = map[string]cleaner{
	"trim":     func(text []byte, _ *record.Batch) []byte { return bytes.TrimSpace(text) },
	"collapse": buffered(appendCollapsed),
	"lower":    buffered(func(dst, text []byte) []byte { return appendCased(dst, text, 'A', unicode.ToLower) }),
	"upper":    buffered(func(dst, text []byte) []byte { return appendCased(dst, text, 'a', unicode.ToUpper) }),
	"title":    buffered(appendTitle),
	"digits":   buffered(appendDigits),
	"nfc":      buffered(appendNFC),
	"unaccent": buffered(appendUnaccented),
}

func buffered(appendClean func(dst, text []byte) []byte) cleaner {
	return func(text []byte, b *record.Batch) []byte {
		return b.Take(record.Text, appendClean(b.Buffer, text)).Data
	}
}

func appendCollapsed(dst, text []byte) []byte {
	start := len(dst)
	for word := range bytes.FieldsSeq(text) {
		if len(dst) > start {
			dst = append(dst, ' ')
		}
		dst = append(dst, word...)
	}
	return dst
}

// appendCased changes the case of the ASCII letters from first on, and of all others by change.
func appendCased(dst, text []byte, first byte, change func(rune) rune) []byte {
	for at := 0; at < len(text); {
		if c := text[at]; c < utf8.RuneSelf {
			if c-first < 26 {
				c ^= 'a' - 'A'
			}
			dst, at = append(dst, c), at+1
		} else {
			r, size := utf8.DecodeRune(text[at:])
			dst, at = utf8.AppendRune(dst, change(r)), at+size
		}
	}
	return dst
}

func appendTitle(dst, text []byte) []byte {
	inWord := false
	for _, r := range string(text) {
		if inWord {
			dst = utf8.AppendRune(dst, unicode.ToLower(r))
		} else {
			dst = utf8.AppendRune(dst, unicode.ToTitle(r))
		}
		inWord = unicode.IsLetter(r) || unicode.IsMark(r) || unicode.IsDigit(r) || r == '\'' || r == '’'
	}
	return dst
}

// appendDigits keeps the digits of any script, as ASCII.
func appendDigits(dst, text []byte) []byte {
	for _, r := range string(text) {
		if r >= '0' && r <= '9' {
			dst = append(dst, byte(r))
		} else if r >= utf8.RuneSelf && unicode.IsDigit(r) {
			// Unicode keeps digits in runs of ten, from zero.
			zero := r
			for unicode.IsDigit(zero - 1) {
				zero--
			}
			dst = append(dst, '0'+byte((r-zero)%10))
		}
	}
	return dst
}

// appendNFC does not use norm's Append, which would join text to what dst ends with.
func appendNFC(dst, text []byte) []byte { return append(dst, norm.NFC.Bytes(text)...) }

func appendUnaccented(dst, text []byte) []byte {
	return appendNFC(dst, bytes.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f { // other marks are the vowels of their scripts
			return -1
		}
		return r
	}, norm.NFD.Bytes(text)))
}

// fold gives text in NFKC, with its case folded.
func fold(text []byte) []byte { return norm.NFKC.Bytes(cases.Fold().Bytes(norm.NFKC.Bytes(text))) }

// tabled is the end of the alphabets whose letters fold one by one: Latin, Greek and Cyrillic.
const tabled = 0x480

// foldedLetters holds what fold makes of each such letter beyond ASCII, or "" if that depends on its neighbours.
var foldedLetters = sync.OnceValue(func() *[tabled]string {
	var table [tabled]string
	for r := rune(utf8.RuneSelf); r < tabled; r++ {
		folded := fold(utf8.AppendRune(nil, r))
		if unicode.IsLetter(r) && !bytes.ContainsFunc(folded, func(r rune) bool { return !unicode.IsLetter(r) }) {
			table[r] = string(folded)
		}
	}
	return &table
})

// isCaseless reports whether fold leaves a character of Chinese, Japanese or Korean as it is.
func isCaseless(r rune) bool {
	return (r >= 0x4e00 && r <= 0x9fff) || (r >= 0x3041 && r <= 0x3096) || (r >= 0x30a1 && r <= 0x30fa) || (r >= 0xac00 && r <= 0xd7a3)
}

// foldedASCII holds what fold makes of each visible character of ASCII, and 0 for any other byte.
var foldedASCII = func() (table [256]byte) {
	for c := '!'; c <= '~'; c++ {
		table[c] = byte(unicode.ToLower(c))
	}
	return table
}()

// appendNormal appends text as words and keys are compared: folded, trimmed, and with single spaces.
// Fingerprints depend on it.
func appendNormal(dst, text []byte) []byte {
	start := len(dst)
	for at := 0; at < len(text); at++ {
		c := text[at]
		if folded := foldedASCII[c]; folded != 0 {
			dst = append(dst, folded)
			continue
		}
		if c == ' ' {
			if len(dst) > start && dst[len(dst)-1] != ' ' {
				dst = append(dst, ' ')
			}
			continue
		}
		r, size := utf8.DecodeRune(text[at:])
		if letters := foldedLetters(); r < tabled && letters[r] != "" {
			dst = append(dst, letters[r]...)
		} else if isCaseless(r) {
			dst = append(dst, text[at:at+size]...)
		} else {
			return appendCollapsed(dst[:start], fold(text))
		}
		at += size - 1
	}
	if len(dst) > start && dst[len(dst)-1] == ' ' {
		return dst[:len(dst)-1]
	}
	return dst
}
