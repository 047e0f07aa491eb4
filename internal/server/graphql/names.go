package graphql

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// scope hands out names that differ from each other.
type scope map[string]bool

func newScope(reserved ...string) scope {
	s := scope{}
	for _, name := range reserved {
		s[name] = true
	}
	return s
}

// claim gives the spelling of a name, with as many underscores after it as make it new.
func (s scope) claim(name string) string {
	name = spell(name)
	for s[name] {
		name += "_"
	}
	s[name] = true
	return name
}

// claimAll claims several names. Those that can stay as they are come first, so that no other takes their place.
func (s scope) claimAll(names []string) []string {
	claimed := make([]string, len(names))
	for i, name := range names {
		if isName(name) && !s[name] {
			claimed[i] = s.claim(name)
		}
	}
	for i, name := range names {
		if claimed[i] == "" {
			claimed[i] = s.claim(name)
		}
	}
	return claimed
}

func isNameRune(r rune) bool {
	return r == '_' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// isName reports whether a schema may use a name as it is, and with more after it.
func isName(name string) bool {
	return name != "" && name != "_" && !unicode.IsDigit(rune(name[0])) && !strings.HasPrefix(name, "__") &&
		!strings.ContainsFunc(name, func(r rune) bool { return !isNameRune(r) })
}

var digraphs = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "Ä", "Ae", "Ö", "Oe", "Ü", "Ue", "ß", "ss",
	"æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i")

// spell gives a name that GraphQL allows. A changed one starts or ends with an underscore, which the name of a
// loaded column never does, so a later load cannot bring a column that has a better claim to it.
func spell(name string) string {
	if isName(name) {
		return name
	}
	var b strings.Builder
	for _, r := range digraphs.Replace(norm.NFC.String(name)) {
		switch base := []rune(norm.NFD.String(string(r)))[0]; {
		case isNameRune(base):
			b.WriteRune(base)
		case r <= unicode.MaxASCII:
			b.WriteByte('_')
		default:
			fmt.Fprintf(&b, "u%04X", r)
		}
	}
	spelled := strings.TrimLeft(b.String(), "_")
	if spelled == "" {
		return "x_"
	}
	if spelled != name {
		spelled += "_"
	}
	if unicode.IsDigit(rune(spelled[0])) {
		spelled = "_" + spelled
	}
	return spelled
}
