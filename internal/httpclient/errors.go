package httpclient

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
)

// StatusError is a reply whose status is neither 2xx nor accepted.
type StatusError struct {
	Status int
	text   string
}

func (e *StatusError) Error() string { return e.text }

var passingStatuses = []int{
	http.StatusRequestTimeout, http.StatusTooEarly, http.StatusTooManyRequests, http.StatusInternalServerError,
	http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout,
	520, 521, 522, 523, 524, 529, // what content networks answer for a server behind them
}

func (c *Client) refusal(h *hop, resp *http.Response, body *body) error {
	status := resp.StatusCode
	start, _ := io.ReadAll(io.LimitReader(body, 4<<10)) // the status says enough if this fails
	if location := resp.Header.Get("Location"); location != "" && slices.Contains(redirectStatuses, status) {
		return &redirect{status, location}
	}
	text := strings.TrimSpace(fmt.Sprintf("%s: the server answered %d %s", h.name(), status, http.StatusText(status)))
	if said := c.Excerpt(start, h.target); said != "" {
		text += ": " + said
	}
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		if _, home := c.homes[Origin(h.target)]; home {
			text += "; check auth"
		} else {
			text += "; credentials are sent only to the origin of url, and this is another"
		}
	}
	err := &StatusError{status, text}
	after := retryAfter(resp.Header)
	if slices.Contains(passingStatuses, status) || status == http.StatusForbidden && after > 0 {
		return &passing{error: err, after: after, took: min(time.Since(body.watch.started), stallTime)}
	}
	return err
}

// failure words an error of the connection or the body. It does not wrap it, as its text is not ours.
func (c *Client) failure(ctx context.Context, h *hop, w *watch, err error) error {
	if cause := context.Cause(ctx); errors.Is(cause, errTimeout) {
		err = cause
	} else if cause != nil {
		return cause
	}
	reason := err.Error()
	switch {
	case errors.Is(err, errTooLarge):
		return fmt.Errorf("%s: the reply is larger than %s; raise max_size", h.name(), humanize.IBytes(uint64(h.limit)))
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		reason = "the connection closed before the reply was complete"
	case strings.Contains(reason, `"`): // it quotes what the server sent
		reason = c.secrets.mask(reason, h.target)
	}
	worded := fmt.Errorf("%s: %s", h.name(), reason)
	if lasting(err) {
		return worded
	}
	return &passing{error: worded, took: min(time.Since(w.started), stallTime)}
}

func lasting(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	lookup, _ := errors.AsType[*net.DNSError](err)
	return untrusted || notTLS || lookup != nil && lookup.IsNotFound
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }

// Wrong words a mistake in a connector's settings. Its Keys method leads to the line of garner.yaml.
func Wrong(key, format string, args ...any) error { return &mistake{fmt.Errorf(format, args...), key} }

type mistake struct {
	error
	key string
}

func (m *mistake) Keys() []string { return []string{m.key} }
