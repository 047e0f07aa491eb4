package web

import (
	"cmp"
	"encoding/json"
	"html/template"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/record"
)

// How many bytes of a text are shown. A number is never cut.
const (
	inTable  = 300
	inChange = 2_000
	inRecord = 200_000
)

// cell is a value as a page shows it.
type cell struct {
	// Kind is the value's kind, but true or false for a boolean. It is the cell's class.
	Kind string
	Text string
	// Link is where a web address, mail address or phone number leads.
	Link template.URL
	// Cut says that Text is only the start.
	Cut bool
}

// label is what the input called a column. A staff column has only its name, which is made to look like a heading.
func label(c *store.Column) string {
	if c.Staff {
		first, size := utf8.DecodeRuneInString(c.Name)
		return string(unicode.ToUpper(first)) + strings.ReplaceAll(c.Name[size:], "_", " ")
	}
	return cmp.Or(strings.TrimSpace(c.Header), c.Name)
}

func isNumber(kind record.Kind) bool {
	return kind == record.Int || kind == record.Decimal || kind == record.Float
}

func (l *language) cell(c *store.Column, v record.Value, room int) cell {
	switch {
	case v.IsNull():
		return cell{Kind: "null"}
	case c == store.Distance:
		return cell{Kind: "number", Text: l.distance(v.Float())}
	case c.Type == record.Bool:
		return cell{Kind: v.String(), Text: l.spell(c.Type, v)}
	case isNumber(c.Type):
		return cell{Kind: "number", Text: l.spell(c.Type, v)}
	case len(v.Data) > room:
		return cell{Kind: c.Type.String(), Text: cut(v.Data, room), Cut: true}
	case c.Type == record.JSON:
		if list, ok := joinList(v.Data); ok {
			return cell{Kind: "text", Text: list}
		}
	case c.Type == record.Text:
		return cell{Kind: "text", Text: v.String(), Link: linkOf(c, v.String())}
	}
	return cell{Kind: c.Type.String(), Text: l.spell(c.Type, v)}
}

// spell writes a value for people, with all of its digits.
func (l *language) spell(kind record.Kind, v record.Value) string {
	text := v.String()
	switch {
	case v.IsNull():
		return ""
	case kind == record.Bool && v.Bool():
		return l.say("yes")
	case kind == record.Bool:
		return l.say("no")
	case isNumber(kind):
		return strings.Replace(text, ".", l.decimalMark, 1)
	case kind == record.Timestamp || kind == record.Instant:
		return strings.Replace(strings.Replace(text, "T", " ", 1), "Z", " UTC", 1)
	}
	return text
}

// name writes a value where it stands alone, so that an empty one needs words.
func (l *language) name(c *store.Column, v record.Value) string {
	switch {
	case v.IsNull():
		return l.say("(empty)")
	case strings.TrimSpace(v.String()) == "":
		return strconv.Quote(v.String())
	}
	return l.cell(c, v, inTable).Text
}

func (l *language) distance(km float64) string {
	places := 0
	if km < 10 {
		places = 1
	}
	return strings.Replace(strconv.FormatFloat(km, 'f', places, 64), ".", l.decimalMark, 1) + " km"
}

// cut gives about the first n bytes of a text, and marks that there is more.
func cut(text []byte, n int) string {
	if len(text) <= n {
		return string(text)
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return string(text[:n]) + "…"
}

// joinList gives a JSON list of words with commas between them, if that hides nothing.
func joinList(list []byte) (string, bool) {
	var words []string
	if json.Unmarshal(list, &words) != nil || len(words) == 0 {
		return "", false
	}
	for _, word := range words {
		if word == "" || strings.Contains(word, ",") {
			return "", false
		}
	}
	return strings.Join(words, ", "), true
}

type linkPatterns struct{ mail, phone, phoneColumn *regexp.Regexp }

var patterns = sync.OnceValue(func() linkPatterns {
	return linkPatterns{
		mail:        regexp.MustCompile(`^[\pL\pN._+'-]+@[\pL\pN-]+(\.[\pL\pN-]+)+$`),
		phone:       regexp.MustCompile(`^\+?[0-9(][0-9 ()/.-]{4,24}[0-9]$`),
		phoneColumn: regexp.MustCompile(`phone|telefon|mobil|handy|rufnummer|(^|_)tel($|_)`),
	}
})

// linkOf gives where a text leads, or "". Only the three kinds of address below ever become links.
func linkOf(c *store.Column, text string) template.URL {
	switch p := patterns(); {
	case strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://"):
		if u, err := url.Parse(text); err == nil && u.Host != "" && !strings.Contains(text, " ") {
			return template.URL(text)
		}
	case strings.Contains(text, "@") && p.mail.MatchString(text):
		return template.URL("mailto:" + text)
	case p.phone.MatchString(text) && p.phoneColumn.MatchString(c.Name):
		if text[0] == '+' {
			text = strings.Replace(text, "(0)", "", 1) // not dialled after a country's code
		}
		return template.URL("tel:" + strings.NewReplacer(" ", "", "/", "", "(", "", ")", "").Replace(text))
	}
	return ""
}
