// Package httppolicy holds the settings that every connector which speaks HTTP shares: credentials,
// time-outs, retries and limits. The zero [Policy] is ready to use.
package httppolicy

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/net/http/httpguts"
)

// Policy says how requests are made. Auth and Headers go only to the origin (scheme, host and port)
// of the URL that the connector was given.
type Policy struct {
	// Auth holds the credentials. They are sent to no other origin than that of url.
	Auth Auth `yaml:"auth,omitempty" garner:"secret"`
	// Headers are added to each request to the origin of url, and are kept as secret as credentials.
	Headers map[string]string `yaml:"headers,omitempty" garner:"secret"`
	// Timeout is the longest that one attempt may take, body included, such as 2m. By default an
	// attempt fails when 25 seconds pass without another 64 KiB.
	Timeout time.Duration `yaml:"timeout,omitempty" garner:"tuning"`
	// Retries is how often a request is repeated after a passing failure. The default is 5.
	Retries *int `yaml:"retries,omitempty" garner:"tuning"`
	// RetryFor is how long a request is retried, and so the longest Retry-After that is waited for. The default is 55s.
	RetryFor time.Duration `yaml:"retry_for,omitempty" garner:"tuning"`
	// RateLimit is the most requests in a second, such as 10 or 0.5. By default there is no limit.
	RateLimit float64 `yaml:"rate_limit,omitempty" garner:"tuning"`
	// Concurrency is the most requests under way at once. The default is 16.
	Concurrency int `yaml:"concurrency,omitempty" garner:"tuning"`
	// MaxSize is the largest reply after decompression, such as 50MB. The default is 8GiB, or 256MiB for
	// a reply that is held in memory, as a web page is.
	MaxSize Size `yaml:"max_size,omitempty" garner:"tuning"`

	// Transport, if not nil, makes the connections. The default uses the proxy that the environment names.
	Transport http.RoundTripper `yaml:"-"`
}

// Auth holds credentials. Bearer, Basic and OAuth2 exclude each other.
type Auth struct {
	// Bearer is a token for the header "Authorization: Bearer".
	Bearer string `yaml:"bearer,omitempty"`
	// Basic is a user name and password. A URL such as https://user:password@host does the same.
	Basic *Basic `yaml:"basic,omitempty"`
	// Header is a key sent in a header of its own, such as X-API-Key.
	Header *Header `yaml:"header,omitempty"`
	// Query holds keys that are added to the query of each URL, such as api_key.
	Query map[string]string `yaml:"query,omitempty"`
	// OAuth2 gets a token with the client-credentials grant, and renews it as needed.
	OAuth2 *OAuth2 `yaml:"oauth2,omitempty"`
}

// Basic is HTTP basic authentication.
type Basic struct {
	// User is the user name.
	User string `yaml:"user"`
	// Password is the user's password.
	Password string `yaml:"password,omitempty"`
}

// Header is a key that travels in a header.
type Header struct {
	// Name is the header's name.
	Name string `yaml:"name"`
	// Value is the key.
	Value string `yaml:"value"`
}

// OAuth2 is the client-credentials grant of RFC 6749.
type OAuth2 struct {
	// TokenURL is where tokens are issued.
	TokenURL string `yaml:"token_url"`
	// ClientID names the client.
	ClientID string `yaml:"client_id"`
	// ClientSecret is the client's password.
	ClientSecret string `yaml:"client_secret"`
	// Scopes lists the scopes to ask for.
	Scopes []string `yaml:"scopes,omitempty"`
	// Params are further fields of the token request, such as audience.
	Params map[string]string `yaml:"params,omitempty"`
}

// Size is a number of bytes, written as 1000, 50MB or 2GiB.
type Size int64

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Size) UnmarshalText(text []byte) error {
	n, err := humanize.ParseBytes(string(text))
	if err != nil || n > 1<<62 {
		return fmt.Errorf("%q is not a size: write it as 1000, 50MB or 2GiB", text)
	}
	*s = Size(n)
	return nil
}

const maxConcurrency = 256

// Check reports settings that cannot work. Its errors quote no secret.
func (p *Policy) Check() error {
	switch {
	case p.Timeout < 0, p.RetryFor < 0, p.Retries != nil && *p.Retries < 0, !(p.RateLimit >= 0), p.MaxSize < 0:
		return errors.New("timeout, retries, retry_for, rate_limit and max_size cannot be negative")
	case p.Concurrency < 0 || p.Concurrency > maxConcurrency:
		return fmt.Errorf("concurrency must be from 1 to %d", maxConcurrency)
	}
	for name, value := range p.Headers {
		if err := checkHeader(name, value); err != nil {
			return fmt.Errorf("headers: %w", err)
		}
	}
	if err := p.Auth.check(); err != nil {
		return fmt.Errorf("auth: %w", err)
	}
	return nil
}

func (a *Auth) check() error {
	switch {
	case a.Bearer != "" && a.Basic != nil, a.OAuth2 != nil && (a.Bearer != "" || a.Basic != nil):
		return errors.New("give only one of bearer, basic and oauth2")
	case a.OAuth2 != nil && (a.OAuth2.TokenURL == "" || a.OAuth2.ClientID == ""):
		return errors.New("oauth2 needs token_url and client_id")
	case a.Header != nil:
		if err := checkHeader(a.Header.Name, a.Header.Value); err != nil {
			return err
		}
	}
	return checkHeader("Authorization", a.Bearer)
}

func checkHeader(name, value string) error {
	if !httpguts.ValidHeaderFieldName(name) {
		return errors.New("a header's name is empty or holds a space, colon or other sign that it cannot; write the name and the value apart")
	}
	if !httpguts.ValidHeaderFieldValue(value) {
		return fmt.Errorf("the value for %s holds a line break or control character; remove it", name)
	}
	return nil
}
