package flatten

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/garner/garner/record"
)

// Any is the step of a path that matches every name.
const Any = "*"

const pathStep = `^(?:\[\*?\]|\.?\['([^']*)'\]|\.?\["([^"]*)"\]|[./]?([^./\[\]]+))`

// ParsePath gives the names in a path such as data.items, $.data.items[*], $['a.b'] or /feed/entry.
// Lists on the way are always entered, so [*] adds nothing.
func ParsePath(path string) ([]string, error) {
	rest := strings.TrimSpace(path)
	if rest == "$" || rest == "." || rest == "/" {
		return nil, nil
	}
	if strings.HasPrefix(rest, "$.") || strings.HasPrefix(rest, "$[") {
		rest = rest[1:]
	}
	var names []string
	for step := regexp.MustCompile(pathStep); rest != ""; {
		match := step.FindStringSubmatch(rest)
		if match == nil {
			return nil, &record.Error{
				Reason:    fmt.Sprintf("cannot follow the path %q at %q", path, rest),
				Hint:      "give --records names joined by dots, such as data.items",
				BadOption: true,
			}
		}
		if match[0] != "[]" && match[0] != "[*]" {
			names = append(names, match[1]+match[2]+match[3])
		}
		rest = rest[len(match[0]):]
	}
	return names, nil
}

// SpellPath gives a path as ParsePath takes it.
func SpellPath(names []string) string {
	var path strings.Builder
	for _, name := range names {
		if name == "" || name == "$" || strings.ContainsAny(name, "./[]") {
			path.WriteString("['" + name + "']")
		} else {
			path.WriteString("." + name)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}
