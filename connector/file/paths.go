package file

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/garner/garner/internal/httpclient"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// lockPrefix starts the name of the file that Excel keeps beside an open workbook.
const lockPrefix = "~$"

const wildcards = "*?["

// IsPattern reports whether path is a glob. The name of a local file that exists never is, nor an http URL.
func IsPattern(path string) bool {
	if !strings.ContainsAny(path, wildcards) || isHTTP(path) {
		return false
	}
	_, err := os.Lstat(path)
	return err != nil
}

// expand gives the files that paths name or match, once each and in name order.
func expand(paths []string) ([]string, error) {
	var files []string
	for _, path := range paths {
		switch {
		case IsPattern(path):
			matches, err := glob(path)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			matches = slices.DeleteFunc(matches, isFolder)
			if len(matches) == 0 {
				return nil, fmt.Errorf("no file matches %s", path)
			}
			files = append(files, matches...)
		case len(paths) > 1 && strings.HasPrefix(filepath.Base(path), lockPrefix):
			// The shell has expanded a pattern, and let a lock file in.
		default:
			files = append(files, path)
		}
	}
	if len(files) == 0 {
		return nil, errors.New("no file to read")
	}
	slices.SortFunc(files, func(a, b string) int { return strings.Compare(filepath.Clean(a), filepath.Clean(b)) })
	return slices.CompactFunc(files, func(a, b string) bool { return filepath.Clean(a) == filepath.Clean(b) }), nil
}

// glob differs from filepath.Glob in that it takes a folder that exists literally, passes over hidden
// and lock files, and fails where it cannot list a folder: a snapshot must not miss files unawares.
func glob(pattern string) ([]string, error) {
	if !IsPattern(pattern) {
		return []string{pattern}, nil
	}
	folders, err := glob(filepath.Dir(pattern))
	if err != nil {
		return nil, err
	}
	var matches []string
	for _, folder := range folders {
		if !isFolder(folder) {
			continue
		}
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if ok, err := matchName(filepath.Base(pattern), entry.Name()); err != nil {
				return nil, err
			} else if ok {
				matches = append(matches, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return matches, nil
}

func matchName(pattern, name string) (bool, error) {
	for _, prefix := range []string{".", lockPrefix} {
		if strings.HasPrefix(name, prefix) && !strings.HasPrefix(pattern, prefix) {
			return false, nil
		}
	}
	return filepath.Match(pattern, name)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func displayName(path string) string {
	if path == Stdin {
		return "stdin"
	}
	if isHTTP(path) {
		return httpclient.Name(path)
	}
	return path
}

// cause drops the system call and the path from an error of package os, for a caller who names the file.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
