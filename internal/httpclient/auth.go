package httpclient

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
)

// credentialName matches the names under which services take a credential in a query.
var credentialName = regexp.MustCompile(`(?i)key|token|secret|pass|pwd|auth|sig|credential|session|nonce|jwt|appid|^code$|^sid$`)

func (c *Client) learnCredentials(urls []string) error {
	for _, text := range urls {
		u, err := Parse(text)
		if err != nil {
			return err
		}
		c.homes[Origin(u)] = cmp.Or(c.homes[Origin(u)], u.User)
		if password, ok := u.User.Password(); u.User != nil {
			c.secrets.add(password, basic(u.User.Username(), password))
			if !ok || password == "" {
				c.secrets.add(u.User.Username())
			}
			c.secrets.addWords(u.User.Username())
		}
		c.secrets.addWords(queryValues(u)...)
		for name, values := range u.Query() {
			if credentialName.MatchString(name) {
				c.urlKeys[name] = append(c.urlKeys[name], values...)
			}
		}
	}
	auth := c.policy.Auth
	c.secrets.add(auth.Bearer)
	c.secrets.addWords(slices.Collect(maps.Values(c.policy.Headers))...)
	for name, value := range auth.Query {
		c.secrets.add(value)
		c.urlKeys.Add(name, value)
	}
	if auth.Basic != nil {
		c.secrets.add(auth.Basic.Password, basic(auth.Basic.User, auth.Basic.Password))
		c.secrets.addWords(auth.Basic.User)
	}
	if auth.Header != nil {
		c.secrets.add(auth.Header.Value)
	}
	if auth.OAuth2 != nil {
		return c.prepareTokens()
	}
	return nil
}

// namedValue matches a member of JSON, a field of a form and an element of XML.
var namedValue = regexp.MustCompile(`([\w.-]+)(?:"\s*:\s*"((?:[^"\\]|\\.)*)|=([^&\s]+)|>([^<]+))`)

// HideCredentialsOf keeps out of errors those values of a request's body whose names suggest a credential.
func (c *Client) HideCredentialsOf(body string) {
	for _, match := range namedValue.FindAllStringSubmatch(body, -1) {
		if credentialName.MatchString(match[1]) {
			c.secrets.addWords(match[2], match[3], unescape(match[3]), match[4])
		}
	}
}

// WithoutCredentials gives u without user info and without the keys in the query of the client's own
// URLs, which servers tend to copy into the links that they give.
func (c *Client) WithoutCredentials(u *url.URL) *url.URL {
	bare := *u
	bare.User = nil
	if len(c.urlKeys) > 0 {
		dropParams(&bare, func(name, value string) bool { return slices.Contains(c.urlKeys[name], value) })
	}
	return &bare
}

func (c *Client) newRequest(ctx context.Context, h *hop, token string) (*http.Request, error) {
	user, home := c.homes[Origin(h.target)]
	target := *h.target
	target.User = nil
	if !home {
		target = *c.WithoutCredentials(&target)
	}
	req, err := http.NewRequestWithContext(ctx, h.Method, target.String(), bytes.NewReader(h.Body))
	if err != nil {
		return nil, fmt.Errorf("%s: cannot make a %q request of this URL", h.name(), h.Method)
	}
	req.Header.Set("User-Agent", UserAgent)
	maps.Copy(req.Header, h.Header)
	if home {
		c.authorize(req, user, token)
	}
	return req, nil
}

func (c *Client) authorize(req *http.Request, user *url.Userinfo, token string) {
	if user != nil {
		password, _ := user.Password()
		req.SetBasicAuth(user.Username(), password)
	}
	for name, value := range c.policy.Headers {
		switch http.CanonicalHeaderKey(name) {
		case "Host":
			req.Host = value
		case "Accept-Encoding": // the transport decompresses only what it asked for itself
		default:
			req.Header.Set(name, value)
		}
	}
	auth := c.policy.Auth
	if token = cmp.Or(token, auth.Bearer); token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	if auth.Basic != nil {
		req.SetBasicAuth(auth.Basic.User, auth.Basic.Password)
	}
	if auth.Header != nil {
		req.Header.Set(auth.Header.Name, auth.Header.Value)
	}
	for _, name := range slices.Sorted(maps.Keys(auth.Query)) {
		SetParam(req.URL, name, auth.Query[name])
	}
}

func basic(user, password string) string {
	return base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
}
