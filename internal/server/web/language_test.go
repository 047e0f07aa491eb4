package web

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/garner/garner/record"
)

// phrasesIn gives the phrases that the files say.
func phrasesIn(t *testing.T, patterns ...string) map[string]bool {
	said := regexp.MustCompile(`\bsay[ (]\s*"([^"]+)"|\bplural \S+ "([^"]+)" "([^"]+)"`)
	phrases := map[string]bool{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range said.FindAllStringSubmatch(string(source), -1) {
				phrases[match[1]], phrases[match[2]], phrases[match[3]] = true, true, true
			}
		}
	}
	delete(phrases, "")
	return phrases
}

func TestGermanHasEveryPhraseAndNoOther(t *testing.T) {
	german := newLanguages(newStatic())[1]
	used := phrasesIn(t, "*.go", "templates/*", "static/*.js")
	for phrase := range used {
		if translated := german.phrases[phrase]; translated == "" || strings.Count(translated, "%s") != strings.Count(phrase, "%s") {
			t.Errorf("%q is translated as %q", phrase, translated)
		}
	}
	for phrase := range german.phrases {
		if !used[phrase] {
			t.Errorf("%q is not used", phrase)
		}
	}

	var sent map[string]string
	if text, err := german.scriptPhrases(); err != nil || json.Unmarshal([]byte(text), &sent) != nil {
		t.Fatal(text, err)
	}
	for phrase := range phrasesIn(t, "static/*.js") {
		if sent[phrase] == "" {
			t.Errorf("the scripts do not get %q", phrase)
		}
	}
}

func TestReadingWhatIsTyped(t *testing.T) {
	languages := newLanguages(newStatic())
	const refused = "refused"
	for _, c := range []struct {
		kind                   record.Kind
		typed, english, german string
	}{
		{record.Decimal, "12.5", "12.5", "12.5"},
		{record.Decimal, " 12,50 ", refused, "12.5"},
		{record.Decimal, "1.234", "1.234", refused},
		{record.Decimal, "-1,234", refused, "-1.234"},
		{record.Decimal, "0.125", "0.125", "0.125"},
		{record.Decimal, "1.234,5", refused, "1234.5"},
		{record.Decimal, "1,234.5", "1234.5", refused},
		{record.Decimal, "1.234.567", refused, "1234567"},
		{record.Decimal, "1.2345678901234567891", refused, refused},
		{record.Int, "1.200", refused, "1200"},
		{record.Int, "1,200", "1200", refused},
		{record.Int, "2.5", refused, refused},
		{record.Int, "9007199254740993", "9007199254740993", "9007199254740993"},
		{record.Int, " ", "", ""},
		{record.Date, "2024-03-01", "2024-03-01", "2024-03-01"},
		{record.Date, "01/02/2024", refused, "2024-02-01"},
		{record.Timestamp, "2024-03-01 09:30", "2024-03-01T09:30:00", "2024-03-01T09:30:00"},
		{record.Instant, "2024-03-01T09:30+01:00", "2024-03-01T08:30:00Z", "2024-03-01T08:30:00Z"},
		{record.Text, " 007 ", " 007 ", " 007 "},
	} {
		for i, want := range []string{c.english, c.german} {
			v, err := languages[i].read(c.kind, c.typed)
			got := v.String()
			if err != nil {
				got = refused
			}
			if got != want {
				t.Errorf("%s, %q as %s: got %q, want %q", languages[i].Name, c.typed, c.kind, got, want)
			}
		}
	}
}

// What an editor starts with must come back as the value that it was.
func FuzzSpellingReadsBack(f *testing.F) {
	for _, seed := range []string{"1.234", "-0,125", "1e21", "1.5e-7", "1234567", "2024-03-01 09:30:00.123456", "2024-03-01T09:30:00Z", "1.2.2024", `["a"]`} {
		f.Add(seed)
	}
	languages := newLanguages(newStatic())
	f.Fuzz(func(t *testing.T, typed string) {
		for _, l := range languages {
			for _, kind := range []record.Kind{record.Int, record.Decimal, record.Float, record.Date, record.Timestamp, record.Instant, record.JSON} {
				v, err := l.read(kind, typed)
				if err != nil {
					continue
				}
				if again, err := l.read(kind, l.spell(kind, v)); err != nil || again.String() != v.String() {
					t.Errorf("%s: the %s %s is spelt %q, and read as %s, %v", l.Name, kind, v, l.spell(kind, v), again, err)
				}
			}
		}
	})
}
