package httpclient

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// errBadURL quotes nothing: in a URL that does not parse there is no telling which part is secret.
var errBadURL = errors.New("the URL is not valid: it must start with http:// or https:// and a host, and signs such as / # ? % in a password must be percent-encoded")

// Parse reads an absolute http or https URL, and drops its fragment.
func Parse(text string) (*url.URL, error) { return Resolve(&url.URL{}, text) }

// Resolve is [Parse] for a URL that may be relative to base.
func Resolve(base *url.URL, text string) (*url.URL, error) {
	text, _, _ = strings.Cut(strings.TrimSpace(text), "#")
	u, err := base.Parse(text)
	if err != nil || defaultPorts[u.Scheme] == "" || u.Hostname() == "" {
		return nil, errBadURL
	}
	u.RawQuery = escapeLoose(u.RawQuery)
	return u, nil
}

// escapeLoose encodes what people leave bare in a query and a request line cannot hold.
func escapeLoose(query string) string {
	var out []byte
	for _, c := range []byte(query) {
		if c <= ' ' || c >= 0x7f || c == '"' || c == '<' || c == '>' {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

// Origin gives the scheme, host and port of u in one spelling.
func Origin(u *url.URL) string {
	host := net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), defaultPorts[u.Scheme]))
	return u.Scheme + "://" + strings.TrimSuffix(host, ":"+defaultPorts[u.Scheme])
}

// Name gives a URL as messages may show it: without user info, query and fragment.
func Name(text string) string {
	u, err := Parse(text)
	if err != nil {
		return "an invalid URL"
	}
	return Origin(u) + u.EscapedPath()
}

// SetParam gives a query the parameter, in place of any of that name. The rest keeps its order and spelling.
func SetParam(u *url.URL, name, value string) {
	dropParams(u, func(other, _ string) bool { return other == name })
	if u.RawQuery != "" {
		u.RawQuery += "&"
	}
	u.RawQuery += url.QueryEscape(name) + "=" + strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}

func dropParams(u *url.URL, drop func(name, value string) bool) {
	var kept []string
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		if name, value, _ := strings.Cut(pair, "="); !drop(unescape(name), unescape(value)) {
			kept = append(kept, pair)
		}
	}
	u.RawQuery = strings.Join(kept, "&")
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}
