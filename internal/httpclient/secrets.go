package httpclient

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	maxExcerpt   = 200
	shortestWord = 4 // masking shorter pieces would blot out a message and hide nothing
)

// Excerpt gives the start of what a server said, on one line, for an error message. Servers echo
// requests, so it masks every credential and the query of from. For markup it gives nothing.
func (c *Client) Excerpt(body []byte, from *url.URL) string {
	text := strings.TrimSpace(strings.ToValidUTF8(string(body[:min(len(body), 4<<10)]), ""))
	if strings.HasPrefix(text, "<") {
		return ""
	}
	line := []rune(strings.Join(strings.FieldsFunc(c.secrets.mask(text, from), isBlank), " "))
	if len(line) > maxExcerpt {
		return string(line[:maxExcerpt]) + "…"
	}
	return string(line)
}

// secrets holds what must not be shown.
type secrets struct {
	mu    sync.Mutex
	words []string
}

// add takes credentials, which are masked however short.
func (s *secrets) add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if value != "" {
			s.words = appendWords(append(s.words, value), value)
		}
	}
}

// addWords takes what may hold a credential, such as a header's value.
func (s *secrets) addWords(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.words = appendWords(s.words, values...)
}

// appendWords appends the runs of letters and digits, which survive any escaping that a server applies.
func appendWords(words []string, values ...string) []string {
	for _, value := range values {
		pieces := strings.FieldsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		for _, word := range append(pieces, value) {
			if len(word) >= shortestWord {
				words = append(words, word)
			}
		}
	}
	return words
}

func (s *secrets) mask(text string, from *url.URL) string {
	s.mu.Lock()
	words := appendWords(slices.Clone(s.words), queryValues(from)...)
	s.mu.Unlock()
	slices.SortFunc(words, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, word := range words {
		pairs = append(pairs, word, "***")
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// queryValues gives each value as written and as meant. A parameter with no value counts as one.
func queryValues(u *url.URL) (values []string) {
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		name, value, _ := strings.Cut(pair, "=")
		value = cmp.Or(value, name)
		values = append(values, value, unescape(value))
	}
	return values
}
