package file

import (
	"context"
	"crypto/sha256"
	"fmt"
	"mime"
	"net/http"
	neturl "net/url"
	"regexp"
	"strings"

	"github.com/garner/garner/internal/httpclient"
	"github.com/garner/garner/internal/scratch"
)

func (in *Input) findOnWeb(_ context.Context, url string) ([]*source, error) {
	if in.options.Format != "" {
		if _, err := in.options.Formats.Named(in.options.Format); err != nil {
			return nil, err
		}
	}
	s := &source{name: httpclient.Name(url), options: &in.options.Read, remote: &remote{input: in, url: url}}
	s.remote.fetch = s.get
	return []*source{s}, nil
}

// get downloads the file, unless it still has a version.
func (s *source) get(ctx context.Context, spool *scratch.File, unless string) error {
	request := httpclient.Request{URL: s.remote.url, Header: http.Header{}}
	_, known, conditional := strings.Cut(unless, etagMark)
	if conditional {
		request.Header.Set("If-None-Match", known)
		request.Accept = []int{http.StatusNotModified}
	}
	err := s.remote.input.downloads.client.Do(ctx, request, func(reply *httpclient.Response) error {
		etag := reply.Header.Get("ETag")
		if reply.Status == http.StatusNotModified {
			s.remote.version = s.versionOf(reply.URL, known)
			return nil
		}
		if reply.Status != http.StatusOK && reply.Status != http.StatusNonAuthoritativeInfo {
			return fmt.Errorf("%s: the server answered %d %s, and not with the whole file", s.name, reply.Status, http.StatusText(reply.Status))
		}
		if s.remote.version = s.versionOf(reply.URL, etag); conditional && s.remote.version == unless {
			return nil // the server ignores conditions
		}
		return s.receive(spool, reply)
	})
	if err == nil && s.copy == nil && s.remote.version != unless { // that ETag was another file's
		return s.get(ctx, spool, "")
	}
	return err
}

const etagMark = " etag "

// signing matches the parameters with which storage services sign a URL. They differ from one link to the next.
var signing = regexp.MustCompile(`(?i)^(x-amz-.*|x-goog-.*|signature|expires|awsaccesskeyid|googleaccessid|key-pair-id|policy|sig|se|st|sk[a-z]+)$`)

// versionOf ties an ETag to what was asked for and where it came from, as it means nothing elsewhere.
func (s *source) versionOf(from *neturl.URL, etag string) string {
	if etag == "" || strings.ContainsFunc(etag, func(r rune) bool { return r < ' ' || r > '~' }) {
		return ""
	}
	asked, _ := httpclient.Parse(s.remote.url) // it has been checked
	place := []string{httpclient.Name(s.remote.url), httpclient.Name(from.String())}
	for pair := range strings.SplitSeq(asked.RawQuery, "&") {
		if name, _, _ := strings.Cut(pair, "="); !signing.MatchString(name) {
			place = append(place, pair)
		}
	}
	return fmt.Sprintf("%.8x%s%s", sha256.Sum256(fmt.Appendf(nil, "%q", place)), etagMark, etag)
}

var (
	looseFileName = regexp.MustCompile(`(?i)filename\s*=\s*"?([^";]+)`)
	pageStart     = regexp.MustCompile(`(?is)^\x{feff}?\s*(<!--.*?-->\s*)*<(!doctype html|html|head|body)\b`)
	markupStart   = regexp.MustCompile(`(?i)^\x{feff}?\s*<(!|\?xml|(meta|title|script|style|h[1-6]|p|div|b|br|pre|center|form|table)[\s/>])`)
	objectStart   = regexp.MustCompile(`^\x{feff}?\s*\{\s*"`)
)

func (s *source) receive(spool *scratch.File, reply *httpclient.Response) error {
	disposition, contentType := reply.Header.Get("Content-Disposition"), reply.Header.Get("Content-Type")
	if _, parameters, _ := mime.ParseMediaType(disposition); parameters["filename"] != "" {
		s.remote.served = parameters["filename"]
	} else if found := looseFileName.FindStringSubmatch(disposition); found != nil {
		s.remote.served = strings.TrimSpace(found[1])
	}
	if err := s.chooseFormat(contentType, s.remote.url, s.remote.served, reply.URL.String()); err != nil {
		return err
	}
	s.charset = httpclient.Charset(contentType)
	if err := s.keep(spool, reply.Body, reply.Size); err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	start := make([]byte, 1<<10)
	n, _ := s.copy.ReadAt(start, 0) // any error comes again when the file is read
	// Any text reads as CSV, so only there could a fragment of a page or a message pass for data.
	delimited := s.format.Name == "csv" || s.format.Name == "tsv"
	switch sent := extensionOfType(contentType); {
	case sent == ".html" && s.format.Name != "html" && pageStart.Match(start[:n]),
		delimited && (pageStart.Match(start[:n]) || (sent == ".html" || sent == ".xml") && markupStart.Match(start[:n])):
		return fmt.Errorf("%s: the server sent a web page instead of %s; it may want a login, or the link may be to a preview of the file",
			s.name, s.format.Name)
	case delimited && sent == ".json" && objectStart.Match(start[:n]):
		return fmt.Errorf("%s: the server sent JSON instead of %s; if that is the data and no error message, give --format json", s.name, s.format.Name)
	}
	return nil
}

func (s *source) chooseFormat(contentType string, names ...string) (err error) {
	options := &s.remote.input.options
	for _, name := range names {
		if s.format, err = options.Formats.For(name, options.Format); err == nil {
			return nil
		}
	}
	if found, ok := options.Formats.withMediaType(contentType); ok {
		s.format = found
		return nil
	}
	return fmt.Errorf("%s: %w (the server calls it %.60q); give --format, one of %s",
		s.name, ErrUnknownFormat, contentType, strings.Join(options.Formats.Names(), ", "))
}
