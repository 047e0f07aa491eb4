package file

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/blob"
	"github.com/garner/garner/internal/scratch"
)

// findInStore gives the files that the URL of a blob store names or matches.
func (in *Input) findInStore(ctx context.Context, url string) (files []*source, _ error) {
	root, key := splitRoot(url)
	store, err := in.options.Stores[schemeOf(url)](ctx, root)
	if err != nil {
		return nil, err
	}
	found, err := matchKeys(ctx, store, key)
	if err != nil {
		return nil, err
	}
	for _, info := range found {
		s := &source{name: store.Name(info.Key), options: &in.options.Read}
		if s.format, err = in.options.Formats.For(s.name, in.options.Format); err != nil {
			return nil, err
		}
		// The ETag is from before the download, so a file that is replaced meanwhile is fetched again next time.
		s.remote = &remote{input: in, url: s.name}
		if info.ETag != "" {
			s.remote.version = "etag " + info.ETag
		}
		s.remote.fetch = func(ctx context.Context, spool *scratch.File, unless string) error {
			if unless != "" && unless == s.remote.version {
				return nil
			}
			body, err := store.Open(ctx, info.Key)
			if err != nil {
				return err
			}
			defer body.Close()
			return s.keep(spool, body, info.Size)
		}
		files = append(files, s)
	}
	return files, nil
}

// matchKeys follows the rules of local patterns: a wildcard stays within a folder and passes over
// hidden files, and the name of a file that exists is no pattern.
func matchKeys(ctx context.Context, store *blob.Store, pattern string) (matches []blob.Info, _ error) {
	wildcard := strings.IndexAny(pattern, wildcards)
	if wildcard < 0 {
		info, err := store.Stat(ctx, pattern)
		return []blob.Info{info}, err
	}
	listed, err := store.List(ctx, pattern[:wildcard])
	if err != nil {
		return nil, err
	}
	wanted := strings.Split(pattern, "/")
	for _, info := range listed {
		if info.Key == pattern {
			return []blob.Info{info}, nil
		}
		if slices.EqualFunc(wanted, strings.Split(info.Key, "/"), func(pattern, name string) bool {
			ok, _ := matchName(pattern, name) // a malformed pattern matches nothing
			return ok || pattern == name
		}) {
			matches = append(matches, info)
		}
	}
	if len(matches) == 0 {
		return nil, fmt.Errorf("no file matches %s", store.Name(pattern))
	}
	return matches, nil
}
