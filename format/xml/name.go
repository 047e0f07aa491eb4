package xml

import (
	stdxml "encoding/xml"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// A character that XML does not allow in a name is written _xHHHH_, as in SQL/XML and .NET.
var nameEscape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`_x(?:[0-9A-Fa-f]{4}|[0-9A-Fa-f]{8})_`)
})

func encodeName(name string) string {
	if name == "" {
		return "_"
	}
	var tag strings.Builder
	for i, r := range name {
		switch {
		case allowedInName(r, i == 0) && !looksEscaped(name[i:]):
			tag.WriteRune(r)
		case r > 0xFFFF:
			fmt.Fprintf(&tag, "_x%08X_", r)
		default:
			fmt.Fprintf(&tag, "_x%04X_", r)
		}
	}
	return tag.String()
}

func looksEscaped(rest string) bool {
	digits, found := strings.CutPrefix(rest, "_x")
	return found && len(digits)-len(strings.TrimLeft(digits, "0123456789ABCDEFabcdef")) >= 4
}

// allowedInName asks encoding/xml, which keeps to the narrower set that all parsers take.
func allowedInName(r rune, first bool) bool {
	if r < 0x80 {
		return nameBytes[r] && r != ':' && (!first || r >= 'A')
	}
	tag := "a" + string(r)
	if first {
		tag = string(r)
	}
	_, err := stdxml.NewDecoder(strings.NewReader("<" + tag + "/>")).RawToken()
	return err == nil
}

func decodeName(tag string) string {
	if !strings.Contains(tag, "_x") {
		return tag
	}
	return nameEscape().ReplaceAllStringFunc(tag, func(escape string) string {
		if char, ok := appendCode(nil, []byte(escape[2:len(escape)-1]), 16); ok {
			return string(char)
		}
		return escape
	})
}
