package mapping

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/garner/garner/record"
)

func dotted(path []string) string { return strings.Join(path, ".") }

// findName gives the position of the header that name stands for, or -1. That is the header as
// written, or as it is stored in a table, or as written but for case and white space.
func findName(headers []string, name string) int {
	if at := slices.Index(headers, name); at >= 0 {
		return at
	}
	if at := slices.Index(storedNames(headers), name); at >= 0 {
		return at
	}
	tidy := func(text string) string { return strings.Join(strings.Fields(norm.NFC.String(text)), " ") }
	name = tidy(name)
	return slices.IndexFunc(headers, func(header string) bool { return strings.EqualFold(tidy(header), name) })
}

// storedNames gives the names that a plain load into a new table would give the headers.
func storedNames(headers []string) []string {
	names, count := make([]string, len(headers)), make(map[string]int, len(headers))
	for i, header := range headers {
		if names[i] = record.SnakeCase(header); names[i] == "" {
			names[i] = fmt.Sprintf("column_%d", i+1)
		}
		if count[names[i]]++; count[names[i]] > 1 {
			names[i] += fmt.Sprintf("_%d", count[names[i]])
		}
	}
	return names
}

// findPath also lets a name lead into a column of JSON, and gives the members to follow from there.
func findPath(headers []string, name string) (at int, members []string) {
	path := strings.Split(name, ".")
	for length := len(path); length > 0; length-- {
		// In "Nr. 2" the dot is only punctuation.
		if length < len(path) && (path[length] == "" || path[length][0] == ' ') {
			continue
		}
		if at := findName(headers, dotted(path[:length])); at >= 0 {
			return at, path[length:]
		}
	}
	return -1, nil
}
