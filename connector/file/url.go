package file

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/garner/garner/blob"
	"github.com/garner/garner/internal/httpclient"
)

// ErrBadURL is wrapped in the error for a URL that cannot be used, whatever it leads to.
var ErrBadURL = errors.New("bad URL")

var (
	urlStart = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]+)://`)
	// In a store's URL, ? is a wildcard.
	queryStart = regexp.MustCompile(`\?[\w-]+=`)
)

// IsURL reports whether path names a remote file.
func IsURL(path string) bool { return urlStart.MatchString(path) }

func schemeOf(url string) string { return strings.ToLower(urlStart.FindStringSubmatch(url)[1]) }

func isHTTP(url string) bool {
	return IsURL(url) && (schemeOf(url) == "http" || schemeOf(url) == "https")
}

// namePart gives what of a path or URL may hold a file's name.
func namePart(url string) string {
	if !isHTTP(url) {
		return url
	}
	parsed, err := httpclient.Parse(url)
	if err != nil {
		return ""
	}
	_, name := path.Split(strings.TrimRight(parsed.Path, "/"))
	return name
}

// Stores opens blob stores by the scheme of their URL, such as s3.
type Stores map[string]blob.Opener

// CheckRead reports what is wrong with a URL to read, and quotes none of it. A local path passes.
func (s Stores) CheckRead(url string) error {
	if isHTTP(url) {
		if _, err := httpclient.Parse(url); err != nil {
			return fmt.Errorf("%w: %w", ErrBadURL, err)
		}
		return nil
	}
	return s.check(url, "read from", "http", "https")
}

// CheckWrite is [Stores.CheckRead] for a URL to write.
func (s Stores) CheckWrite(url string) error { return s.check(url, "written to") }

func (s Stores) check(url, verb string, others ...string) error {
	if !IsURL(url) {
		return nil
	}
	scheme := schemeOf(url)
	root, key := splitRoot(url)
	switch {
	case s[scheme] == nil:
		schemes := slices.Concat([]string{"a local path"}, others, slices.Sorted(maps.Keys(s)))
		return fmt.Errorf("%w: files cannot be %s %s://; use one of: %s", ErrBadURL, verb, scheme, strings.Join(schemes, ", "))
	case strings.ContainsAny(root[len(scheme)+1:], ":@?") || queryStart.MatchString(key):
		return fmt.Errorf("%w: %s://BUCKET/PATH takes no keys, port or query; those come from the environment", ErrBadURL, scheme)
	case key == "" || strings.HasSuffix(key, "/"):
		return fmt.Errorf("%w: %s is a folder; name a file in it, or to read several a pattern such as *.csv", ErrBadURL, url)
	}
	return nil
}

func splitRoot(url string) (root, key string) {
	scheme, rest, _ := strings.Cut(url, "://")
	bucket, key, _ := strings.Cut(rest, "/")
	return strings.ToLower(scheme) + "://" + bucket, key
}

// Write makes the file at path hold what fill writes, compressed if its name ends in .gz or .zst.
// The file is replaced only once it is complete and on disk, so after any failure it is as it was.
// An existing file keeps its mode, and a link its target. A device or pipe is written directly.
// The path may be the URL of a file in a store; any other needs no stores.
func (s Stores) Write(ctx context.Context, path string, fill func(io.Writer) error) error {
	if !IsURL(path) {
		return writeLocal(ctx, path, fill)
	}
	if err := s.CheckWrite(path); err != nil {
		return err
	}
	root, key := splitRoot(path)
	store, err := s[schemeOf(path)](ctx, root)
	if err != nil {
		return err
	}
	if c := codecFor(path); c != nil {
		fill = compressing(c, fill)
	}
	return store.Put(ctx, key, fill)
}
