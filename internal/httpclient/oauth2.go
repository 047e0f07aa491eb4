package httpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/garner/garner/httppolicy"
)

// tokens holds the access token of a client-credentials grant. Asking for one is a request like any
// other, with the same time-outs, retries and masking.
type tokens struct {
	grant  *httppolicy.OAuth2
	issuer *Client

	mu      sync.Mutex
	current string
	renewAt time.Time // zero if the token does not say
	inBody  bool      // the issuer wants the client's secret in the form, not in a header
}

func (c *Client) prepareTokens() error {
	grant, policy := c.policy.Auth.OAuth2, c.policy
	policy.Auth, policy.Headers, policy.Transport = httppolicy.Auth{}, nil, c.transport
	issuer, err := New(policy, grant.TokenURL)
	if err != nil {
		return fmt.Errorf("auth: token_url: %w", err)
	}
	c.tokens = &tokens{grant: grant, issuer: issuer}
	c.secrets.add(grant.ClientSecret)
	issuer.secrets.add(grant.ClientSecret, c.tokens.basic())
	for _, value := range grant.Params {
		issuer.secrets.addWords(value)
	}
	return nil
}

// attemptWithToken is attempt, made once more with a new token if the server refuses the old.
func (c *Client) attemptWithToken(ctx context.Context, h *hop) error {
	if _, home := c.homes[Origin(h.target)]; c.tokens == nil || !home {
		return c.attempt(ctx, h, "")
	}
	for refused := ""; ; {
		token, err := c.tokens.get(ctx, refused, &c.secrets)
		if err != nil {
			return fmt.Errorf("getting an OAuth2 token: %w", tokenError{err})
		}
		err = c.attempt(ctx, h, token)
		if refused != "" || StatusOf(err) != http.StatusUnauthorized {
			return err
		}
		refused = token
	}
}

// StatusOf gives the status of a [*StatusError], and 0 for any other error.
func StatusOf(err error) int {
	if refusal, ok := errors.AsType[*StatusError](err); ok {
		return refusal.Status
	}
	return 0
}

func (t *tokens) get(ctx context.Context, refused string, known *secrets) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.current != "" && t.current != refused && (t.renewAt.IsZero() || time.Now().Before(t.renewAt)) {
		return t.current, nil
	}
	body, err := t.ask(ctx)
	if status := StatusOf(err); status/100 == 4 && status != http.StatusTooManyRequests && t.current == "" {
		t.inBody = !t.inBody
		body, err = t.ask(ctx)
	}
	if err != nil {
		return "", err
	}
	var reply struct {
		Token   string      `json:"access_token"`
		Seconds json.Number `json:"expires_in"`
	}
	if err := json.Unmarshal(body, &reply); err != nil || reply.Token == "" {
		return "", fmt.Errorf("%s: the reply is not JSON with an access_token; check token_url", Name(t.grant.TokenURL))
	}
	known.add(reply.Token)
	t.current, t.renewAt = reply.Token, time.Time{}
	if seconds, _ := reply.Seconds.Float64(); seconds > 0 {
		t.renewAt = time.Now().Add(time.Duration(0.9 * min(seconds, 1e9) * float64(time.Second)))
	}
	return t.current, nil
}

func (t *tokens) ask(ctx context.Context) ([]byte, error) {
	form := url.Values{"grant_type": {"client_credentials"}}
	if len(t.grant.Scopes) > 0 {
		form.Set("scope", strings.Join(t.grant.Scopes, " "))
	}
	for name, value := range t.grant.Params {
		form.Set(name, value)
	}
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Accept": {"application/json"}}
	if t.inBody {
		form.Set("client_id", t.grant.ClientID)
		form.Set("client_secret", t.grant.ClientSecret)
	} else {
		header.Set("Authorization", "Basic "+t.basic())
	}
	_, body, err := t.issuer.Fetch(ctx, Request{
		Method: http.MethodPost, URL: t.grant.TokenURL, Header: header, Body: []byte(form.Encode()),
		OnRedirect: func(to *url.URL) error {
			if _, home := t.issuer.homes[Origin(to)]; !home {
				return fmt.Errorf("%s: redirected to another origin, %s; check token_url", Name(t.grant.TokenURL), Origin(to))
			}
			return nil
		},
	})
	return body, err
}

// basic encodes the client's credentials as RFC 6749, section 2.3.1, has it.
func (t *tokens) basic() string {
	return basic(url.QueryEscape(t.grant.ClientID), url.QueryEscape(t.grant.ClientSecret))
}

// tokenError hides the issuer's status, which a caller would take for that of its own request.
type tokenError struct{ error }

func (e tokenError) Is(target error) bool { return errors.Is(e.error, target) }
