package web

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// robots holds what a robots.txt (RFC 9309) says to one agent.
type robots struct {
	rules []rule
	delay time.Duration
}

type rule struct {
	pattern string
	allow   bool
}

// parseRobots takes the groups that name the agent or, if there are none, those for all agents.
// It passes over lines that it does not understand.
func parseRobots(text, agent string) robots {
	var own, general robots
	var groups []*robots
	named, inAgents := false, false
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(text, "\uFEFF"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		switch key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value); key {
		case "user-agent":
			if !inAgents {
				groups, inAgents = nil, true
			}
			if value == "*" && (len(groups) == 0 || groups[0] != &general) {
				groups = append([]*robots{&general}, groups...)
			} else if product(value) == product(agent) && (len(groups) == 0 || groups[len(groups)-1] != &own) {
				groups, named = append(groups, &own), true
			}
		case "allow", "disallow", "crawl-delay":
			inAgents = false
			for _, group := range groups {
				group.add(key, value)
			}
		}
	}
	if named {
		return own
	}
	return general
}

// product gives the name in a user agent such as "Garner/1.0 (about)".
func product(agent string) string {
	if end := strings.IndexAny(agent, "/ "); end >= 0 {
		agent = agent[:end]
	}
	return strings.ToLower(agent)
}

func (r *robots) add(key, value string) {
	if key != "crawl-delay" && value != "" {
		r.rules = append(r.rules, rule{normalEscapes(value), key == "allow"})
	} else if seconds, _ := strconv.ParseFloat(value, 64); seconds > 0 {
		r.delay = time.Duration(min(seconds, 1e9) * float64(time.Second))
	}
}

// allows goes by the longest rule that matches, and by an Allow among equals.
func (r *robots) allows(u *url.URL) bool {
	path, best := normalEscapes(u.RequestURI()), rule{allow: true}
	for _, each := range r.rules {
		better := len(each.pattern) > len(best.pattern) || len(each.pattern) == len(best.pattern) && each.allow
		if better && matches(each.pattern, path) {
			best = each
		}
	}
	return best.allow
}

// matches reports whether path starts with the pattern, in which * is any text and a last $ the end.
func matches(pattern, path string) bool {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	first, rest, more := strings.Cut(pattern, "*")
	path, ok := strings.CutPrefix(path, first)
	for ok && more {
		var piece string
		if piece, rest, more = strings.Cut(rest, "*"); !more && anchored {
			return strings.HasSuffix(path, piece)
		}
		_, path, ok = strings.Cut(path, piece)
	}
	return ok && (!anchored || path == "")
}

// normalEscapes gives one spelling to all ways of percent-encoding a path.
func normalEscapes(text string) string {
	var out []byte
	for i := 0; i < len(text); i++ {
		c, escaped := text[i], false
		if c == '%' && i+2 < len(text) {
			if n, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, escaped, i = byte(n), true, i+2
			}
		}
		if c <= ' ' || c >= 0x7f || escaped && strings.IndexByte(":/?#[]@!$&'()*+,;=%", c) >= 0 {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}
