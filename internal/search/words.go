package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxWordBytes is how much of a word counts.
const maxWordBytes = 64

// joint stands in a word for the punctuation between two digits, so that a number or a date is sought as a whole.
const joint = '.'

// Words gives the words of what somebody seeks, as [Index.Mark] takes them.
func Words(text string) []string {
	words := strings.Fields(string(new(folder).fold(nil, []byte(text), false)))
	for i, word := range words {
		words[i] = word[:min(len(word), maxWordBytes)]
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// folder spells text without case and accents, and with spaces for all that is not a letter or digit.
type folder struct{ known map[rune]string }

// fold appends folded text. If spaceJoins is set, a space between digits is a joint too, as in a phone number.
func (f *folder) fold(dst, text []byte, spaceJoins bool) []byte {
	for i := 0; i < len(text); {
		c, size := text[i], 1
		switch {
		case c-'a' < 26, isDigit(c):
			dst = append(dst, c)
		case c-'A' < 26 && (c != 'T' || !partsDateFromTime(text, i)):
			dst = append(dst, c|0x20)
		default:
			r, folded := rune(c), " "
			if c >= utf8.RuneSelf {
				r, size = utf8.DecodeRune(text[i:])
				folded = f.letter(r)
			}
			if folded == " " && i > 0 && isDigit(text[i-1]) && i+size < len(text) && isDigit(text[i+size]) &&
				(spaceJoins || r != 'T' && !unicode.IsSpace(r)) {
				folded = string(joint)
			}
			dst = append(dst, folded...)
		}
		i += size
	}
	return dst
}

func isDigit(c byte) bool { return c-'0' < 10 }

// partsDateFromTime knows the T of 2024-01-31T09:30.
func partsDateFromTime(text []byte, at int) bool {
	return at >= 3 && text[at-3] == '-' && isDigit(text[at-1]) && at+1 < len(text) && isDigit(text[at+1]) && (at+3 >= len(text) || text[at+3] == ':')
}

// unaccented holds the letters that Unicode does not take apart.
var unaccented = map[rune]string{'ø': "o", 'đ': "d", 'ð': "d", 'ħ': "h", 'ı': "i", 'ł': "l", 'ŧ': "t", 'æ': "ae", 'œ': "oe", 'þ': "th"}

// unspaced lists the scripts that have no spaces between words, so that each character counts as one.
var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

func (f *folder) letter(r rune) string {
	folded, known := f.known[r]
	if known {
		return folded
	}
	for _, part := range norm.NFKD.String(cases.Fold().String(norm.NFKD.String(string(r)))) {
		switch {
		case unicode.In(part, unicode.Mn, unicode.Cf):
		case unaccented[part] != "":
			folded += unaccented[part]
		case !unicode.In(part, unicode.L, unicode.N, unicode.M):
			folded += " "
		case unicode.In(part, unspaced...):
			folded += " " + string(part) + " "
		default:
			folded += string(part)
		}
	}
	if f.known == nil {
		f.known = map[rune]string{}
	}
	f.known[r] = folded
	return folded
}

// appendUnescaped appends JSON with a space for each escape. Canonical JSON escapes no letter.
func appendUnescaped(dst, json []byte) []byte {
	for i := 0; i < len(json); i++ {
		c := json[i]
		if c == '\\' {
			if c, i = ' ', i+1; i < len(json) && json[i] == 'u' {
				i += 4
			}
		}
		dst = append(dst, c)
	}
	return dst
}
