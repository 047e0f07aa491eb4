package web

import (
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestRobots(t *testing.T) {
	const general = "Disallow: /stray\r\nUser-agent: other\r\nUser-agent: *\r\n\r\nDisallow: /a # why\r\nAllow: /a/open\r\n" +
		"disallow:/*.pdf$\r\nDisallow: /ü\r\nDisallow: /*?sort=\r\nDisallow:\r\nCrawl-delay: 0.5\r\nUser-agent: garnerbot\r\nDisallow: /\r\n"
	rules := parseRobots(general, "garner")
	for path, want := range map[string]bool{
		"/": true, "/stray": true, "/a/b": false, "/%61": false, "/a/open/x": true, "/x.pdf": false, "/x.pdf?y": true, "/%c3%bc": false, "/l?sort=1": false,
	} {
		if u, _ := url.Parse(path); rules.allows(u) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
	if own := parseRobots(general+"User-agent: Garner/1\nDisallow:", "garner"); rules.delay != time.Second/2 || len(own.rules) > 0 {
		t.Errorf("got %v, and %v", rules, own)
	}
}

func FuzzMatches(f *testing.F) {
	f.Add("/a*b*$", "/axbb")
	f.Fuzz(func(t *testing.T, pattern, path string) {
		pattern, path = normalEscapes(pattern), normalEscapes(path)
		body, anchored := strings.CutSuffix(pattern, "$")
		expression := "^" + strings.ReplaceAll(regexp.QuoteMeta(body), `\*`, ".*")
		if anchored {
			expression += "$"
		}
		if want := regexp.MustCompile(expression).MatchString(path); matches(pattern, path) != want {
			t.Fatalf("%q on %q: want %v", pattern, path, want)
		}
	})
}
