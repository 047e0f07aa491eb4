package httpclient

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/garner/garner/httppolicy"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func newClient(t *testing.T, policy httppolicy.Policy, url string) *Client {
	t.Helper()
	c, err := New(policy, url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func get(t *testing.T, policy httppolicy.Policy, url string) (string, error) {
	t.Helper()
	c := newClient(t, policy, url)
	c.backoff = time.Millisecond
	_, body, err := c.Fetch(t.Context(), Request{URL: url})
	return string(body), err
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got error %v, want one with %q", err, part)
	}
}

func TestBrokenRepliesAreRetried(t *testing.T) {
	for name, fail := range map[string]http.HandlerFunc{
		"503": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(503) },
		"short": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, "part")
		},
		"aborted": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, "part")
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		},
		"stalled": func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, "part")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		},
	} {
		t.Run(name, func(t *testing.T) {
			var calls atomic.Int32
			url := serve(t, func(w http.ResponseWriter, r *http.Request) {
				if calls.Add(1) <= 2 {
					fail(w, r)
					return
				}
				fmt.Fprint(w, "whole")
			})
			policy := httppolicy.Policy{Timeout: 300 * time.Millisecond, Retries: new(0)}
			// Even a reader that overlooks the failure must not make it a success.
			err := newClient(t, policy, url).Do(t.Context(), Request{URL: url}, func(r *Response) error {
				_, _ = io.Copy(io.Discard, r.Body)
				return nil
			})
			wantError(t, err, url)
			policy.Retries = nil
			if body, err := get(t, policy, url); body != "whole" || err != nil {
				t.Fatalf("got %q, %v", body, err)
			}
		})
	}
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func answer(status int, retryAfter string) *http.Response {
	return &http.Response{StatusCode: status, Header: http.Header{"Retry-After": {retryAfter}}, Body: http.NoBody}
}

// The clock in these tests is synctest's, so they wait for nothing.
func TestRetriesEndWithinAMinute(t *testing.T) {
	for want, server := range map[string]transport{
		"gave up after 6 attempts": func(*http.Request) (*http.Response, error) { return answer(500, ""), nil },
		"wait of 20s":              func(*http.Request) (*http.Response, error) { return answer(429, "20"), nil },
		"wait of 1h0m0s":           func(*http.Request) (*http.Response, error) { return answer(429, "3600"), nil },
		"timed out": func(r *http.Request) (*http.Response, error) {
			<-r.Context().Done()
			return nil, r.Context().Err()
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			const url = "http://api.example/"
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			_, _, err := newClient(t, httppolicy.Policy{Transport: server}, url).Fetch(ctx, Request{URL: url})
			wantError(t, err, want)
		})
	}
}

func TestPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const url = "http://api.example/"
		var asked []time.Duration
		start := time.Now()
		c := newClient(t, httppolicy.Policy{RateLimit: 0.5, Transport: transport(func(*http.Request) (*http.Response, error) {
			if asked = append(asked, time.Since(start)); len(asked) == 2 {
				return answer(429, time.Now().Add(7*time.Second).UTC().Format(http.TimeFormat)), nil
			}
			return answer(200, ""), nil
		})}, url)
		for range 3 {
			if _, _, err := c.Fetch(t.Context(), Request{URL: url}); err != nil {
				t.Fatal(err)
			}
		}
		if got := fmt.Sprint(asked); got != "[0s 2s 9s 11s]" {
			t.Fatalf("asked at %s", got)
		}
	})
}

func TestConcurrencyIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const url = "http://api.example/"
		var running atomic.Int32
		c := newClient(t, httppolicy.Policy{Concurrency: 3, Transport: transport(func(r *http.Request) (*http.Response, error) {
			running.Add(1)
			<-r.Context().Done()
			return nil, r.Context().Err()
		})}, url)
		ctx, cancel := context.WithCancel(t.Context())
		var all sync.WaitGroup
		for range 10 {
			all.Go(func() {
				if _, _, err := c.Fetch(ctx, Request{URL: url}); !errors.Is(err, context.Canceled) {
					t.Errorf("got %v", err)
				}
			})
		}
		if synctest.Wait(); running.Load() != 3 {
			t.Errorf("%d requests at once", running.Load())
		}
		cancel()
		all.Wait()
	})
}

func TestSizeIsCountedAfterDecompression(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		_, _ = packed.Write(make([]byte, 1<<20))
		_ = packed.Close()
	})
	_, err := get(t, httppolicy.Policy{MaxSize: 1<<20 - 1}, url)
	wantError(t, err, "max_size")
	if body, err := get(t, httppolicy.Policy{MaxSize: 1 << 20}, url); len(body) != 1<<20 {
		t.Fatal(err)
	}
}

var guarded = httppolicy.Policy{
	Auth: httppolicy.Auth{
		Bearer: "hush1/x", Header: &httppolicy.Header{Name: "X-Key", Value: "hush2"}, Query: map[string]string{"k": "hush3"},
	},
	Headers: map[string]string{"Cookie": "session=hush4"},
}

func withSecrets(url string) string {
	return strings.Replace(url, "//", "//me:hush5@", 1) + "/data?token=hush6&format=csv"
}

func echo(w http.ResponseWriter, r *http.Request) {
	dump, _ := httputil.DumpRequest(r, true)
	_, _ = w.Write(dump)
}

func TestCredentialsStayAtTheirOrigin(t *testing.T) {
	other := serve(t, echo)
	if seen, _ := get(t, guarded, withSecrets(other)); strings.Count(seen, "hush") != 5 {
		t.Fatalf("its own origin saw %s", seen)
	}
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other+r.RequestURI, http.StatusTemporaryRedirect)
	})
	seen, err := get(t, guarded, withSecrets(home))
	if err != nil || !strings.Contains(seen, "/data?format=csv ") || strings.Contains(seen, "hush") || strings.Contains(seen, "Authorization") {
		t.Fatalf("%v; the other origin saw %s", err, seen)
	}
	_, _, err = newClient(t, guarded, home).Fetch(t.Context(), Request{Method: "POST", URL: home, Body: []byte("hush7")})
	wantError(t, err, "no other origin")
}

func TestErrorsHoldNoSecrets(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	for _, url := range []string{
		closed.URL,
		serve(t, func(w http.ResponseWriter, r *http.Request) { w.WriteHeader(401); echo(w, r) }),
		serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.RequestURI, http.StatusFound) }),
		serve(t, func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "ftp://files.example"+r.RequestURI, http.StatusFound)
		}),
	} {
		_, err := get(t, guarded, withSecrets(url))
		if wantError(t, err, url+"/data"); strings.Contains(err.Error(), "hush") {
			t.Error(err)
		}
	}
	if _, err := New(httppolicy.Policy{}, "http://me:hush/x@host.example"); err == nil || strings.Contains(err.Error(), "hush") {
		t.Error(err)
	}
}

func TestOAuth2(t *testing.T) {
	var issued atomic.Int32
	issuer := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.PostFormValue("client_secret") != "hush" || r.PostFormValue("scope") != "a b" {
			http.Error(w, "refused: "+r.PostForm.Encode(), http.StatusUnauthorized)
			return
		}
		fmt.Fprintf(w, `{"access_token": "token%d", "expires_in": "3600"}`, issued.Add(1))
	})
	api := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer token2" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	grant := &httppolicy.OAuth2{TokenURL: issuer, ClientID: "me", ClientSecret: "hush", Scopes: []string{"a", "b"}}
	policy := httppolicy.Policy{Auth: httppolicy.Auth{OAuth2: grant}}
	c := newClient(t, policy, api)
	for range 3 {
		if _, _, err := c.Fetch(t.Context(), Request{URL: api}); err != nil || issued.Load() != 2 {
			t.Fatalf("%v, with %d tokens", err, issued.Load())
		}
	}
	grant.Scopes = nil
	_, err := get(t, policy, api)
	if wantError(t, err, "client_secret=***"); StatusOf(err) != 0 {
		t.Error("the issuer's status passes for that of the API")
	}
}
