// Package pipeline joins sources, formats and a warehouse into jobs: the same ones for the command
// line and for Go programs.
//
// It works from a [Registry]. Package builtin gives one that holds everything; a program that makes
// its own links only the formats and databases that it names.
package pipeline

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/mapreduce"
	"github.com/garner/garner/warehouse"
)

// Registry lists what jobs can use.
type Registry struct {
	// Formats are the file formats. The first is written where nothing names another.
	Formats file.Formats
	// Stores holds the blob stores that files can be in, by URL scheme.
	Stores file.Stores
	// Dialects holds the databases by URL scheme, in lower case. The one under "" takes a plain path.
	Dialects map[string]OpenFunc
	// Clusters holds the kinds of map/reduce cluster by URL scheme.
	Clusters map[string]mapreduce.Dialer
	// Sources and Steps hold what garner.yaml can name, by key.
	Sources map[string]Definition[Source]
	Steps   map[string]Definition[Step]
	// Sinks holds the targets, by the key of "into" that picks each. A sink's config is all of "into".
	Sinks map[string]Definition[Sink]
}

// OpenFunc opens the warehouse at a path or URL.
type OpenFunc func(address string) (*warehouse.Warehouse, error)

var (
	urlScheme = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.:-]+)://`)
	// Taken for a path, a driver's own connection string would become a file named after a password.
	connectionString = regexp.MustCompile(`(?i)(^|[ ;])(host|dbname|password|pwd)=|@(tcp|unix)\(|^(postgres|postgresql|mysql):`)
)

// Open opens the warehouse at a path or URL, by the dialect of its scheme.
func (r *Registry) Open(address string) (*warehouse.Warehouse, error) {
	open, address, err := r.dialect(address)
	if err != nil {
		return nil, err
	}
	return open(address)
}

// CheckAddress reports whether [Registry.Open] knows the form of an address.
func (r *Registry) CheckAddress(address string) error {
	_, _, err := r.dialect(address)
	return err
}

// dialect gives what opens an address, and the address with its scheme in lower case.
func (r *Registry) dialect(address string) (OpenFunc, string, error) {
	scheme := ""
	if match := urlScheme.FindStringSubmatch(address); match != nil {
		scheme = strings.ToLower(match[1])
		address = scheme + address[len(scheme):]
	}
	open := r.Dialects[scheme]
	if open == nil || address == "" || (scheme == "" && connectionString.MatchString(address)) {
		return nil, "", usagef("the database must be given as one of: %s", r.addressForms())
	}
	return open, address, nil
}

func (r *Registry) addressForms() string {
	forms := slices.Sorted(maps.Keys(r.Dialects))
	for i, scheme := range forms {
		if forms[i] = scheme + "://..."; scheme == "" {
			forms[i] = "a file's path"
		}
	}
	return strings.Join(forms, ", ")
}

func usagef(format string, args ...any) error {
	return &warehouse.UsageError{Message: fmt.Sprintf(format, args...)}
}
