package file

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/garner/garner/format"
)

// ErrUnknownFormat is wrapped in the error for a format name or an extension that no format has.
var ErrUnknownFormat = errors.New("unknown format")

// Formats is a list of formats to choose from.
type Formats []format.Format

// Names lists the formats' names.
func (f Formats) Names() []string {
	names := make([]string, len(f))
	for i, each := range f {
		names[i] = each.Name
	}
	return names
}

// Named finds a format by its name or one of its extensions, in any letter case.
func (f Formats) Named(name string) (format.Format, error) {
	lower := strings.ToLower(name)
	if at := slices.Index(f.Names(), lower); at >= 0 {
		return f[at], nil
	}
	if found, ok := f.withExtension("." + strings.TrimPrefix(lower, ".")); ok {
		return found, nil
	}
	return format.Format{}, fmt.Errorf("%w %q: use one of %s", ErrUnknownFormat, name, strings.Join(f.Names(), ", "))
}

// For gives the format with the given name or, if that is empty, the one that path's extension selects.
func (f Formats) For(path, name string) (format.Format, error) {
	if name != "" {
		return f.Named(name)
	}
	if found, ok := f.withExtension(Extension(path)); ok {
		return found, nil
	}
	return format.Format{}, fmt.Errorf("%s: %w; give --format, one of %s",
		displayName(path), ErrUnknownFormat, strings.Join(f.Names(), ", "))
}

func (f Formats) withExtension(extension string) (format.Format, bool) {
	for _, each := range f {
		if slices.Contains(each.Extensions, extension) {
			return each, true
		}
	}
	return format.Format{}, false
}

// Extension gives the ending of path that names its format, in lower case: .csv for Offers.CSV.gz.
func Extension(path string) string {
	return strings.ToLower(filepath.Ext(trimCompression(namePart(path))))
}

// Stem gives the name of a file without its folder and extensions: Offers for in/Offers.CSV.gz.
// It is empty for what has no name of its own, such as "-" and /dev/fd/3.
func Stem(path string) string {
	if path = namePart(path); path == "" || path == Stdin || isDescriptor(path) {
		return ""
	}
	name := trimCompression(filepath.Base(path))
	return strings.TrimSuffix(name, filepath.Ext(name))
}
