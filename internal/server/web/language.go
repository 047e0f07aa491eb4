package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"strconv"
	"time"

	tags "golang.org/x/text/language"

	"github.com/garner/garner/record"
)

// language is how the site speaks. Phrases are written in English where they are used, and looked up by that.
type language struct {
	Code, Name string
	// phrases is nil for English.
	phrases map[string]string
	// decimalMark and groupMark are those of numbers.
	decimalMark, groupMark string
	dayLayout              string
	// numberStyle and dateStyle say how to read what people type.
	numberStyle, dateStyle record.Style
	templates              *template.Template
}

// newLanguages gives the languages, the default first.
func newLanguages(static *static) []*language {
	languages := []*language{
		{Code: "en", Name: "English", decimalMark: ".", groupMark: ",", dayLayout: "2 Jan 2006", numberStyle: record.Point},
		{
			Code: "de", Name: "Deutsch", decimalMark: ",", groupMark: ".", dayLayout: "02.01.2006", numberStyle: record.Comma,
			dateStyle: record.DayFirst, phrases: readPhrases("german.json"),
		},
	}
	for _, l := range languages {
		l.templates = template.Must(template.New("").Funcs(template.FuncMap{
			"say": l.say, "count": l.count, "plural": l.plural, "moment": l.moment, "scriptPhrases": l.scriptPhrases,
			"static": static.url, "icon": static.icon, "label": label, "tableURL": tableURL, "loginURL": loginURL,
		}).ParseFS(files, "templates/*.html"))
	}
	return languages
}

func readPhrases(file string) (phrases map[string]string) {
	text, err := files.ReadFile(file)
	if err = cmp.Or(err, json.Unmarshal(text, &phrases)); err != nil {
		panic(err) // the file is part of the program
	}
	return phrases
}

// languageOf gives the language that the user chose, or else the one that their browser likes best.
func (s *site) languageOf(r *http.Request) *language {
	wanted := []string{cookie(r, languageCookie)}
	accepted, _, _ := tags.ParseAcceptLanguage(r.Header.Get("Accept-Language"))
	for _, tag := range accepted {
		base, _ := tag.Base()
		wanted = append(wanted, base.String())
	}
	for _, code := range wanted {
		for _, l := range s.languages {
			if l.Code == code {
				return l
			}
		}
	}
	return s.languages[0]
}

// say translates a phrase, and fills in its %s.
func (l *language) say(phrase string, parts ...any) string {
	if translated, ok := l.phrases[phrase]; ok {
		phrase = translated
	}
	if len(parts) == 0 {
		return phrase
	}
	return fmt.Sprintf(phrase, parts...)
}

// count writes a number of things in groups of three digits.
func (l *language) count(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + l.groupMark + digits[at:]
	}
	return digits
}

func (l *language) plural(n int64, one, many string) string {
	if n == 1 {
		return l.say(one)
	}
	return l.say(many, l.count(n))
}

func (l *language) moment(t time.Time) string { return t.UTC().Format(l.dayLayout + ", 15:04:05 UTC") }

// scriptPhrases gives, as JSON, the phrases that the scripts say.
func (l *language) scriptPhrases() (string, error) {
	phrases := map[string]string{}
	for _, phrase := range []string{
		"The server cannot be reached.", "Not saved: %s", "This is not a whole date.", "Saved",
		"%s records", "Zoom in", "Zoom out", "Show all results",
		"The variables are not valid JSON: %s", "Running…", "Back", "Arguments",
	} {
		phrases[phrase] = l.say(phrase)
	}
	text, err := json.Marshal(phrases)
	return string(text), err
}
