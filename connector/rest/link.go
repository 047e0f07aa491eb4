package rest

import (
	"regexp"
	"slices"
	"strings"
)

// A link of RFC 8288 and one of its parameters. Commas and semicolons may stand within <> and quotes.
var (
	linkParameter = regexp.MustCompile(`;\s*([^\s=;,]+)\s*(?:=\s*(?:"((?:[^"\\]|\\.)*)"|([^;,]*)))?\s*`)
	link          = regexp.MustCompile(`<([^>]*)>\s*((?:` + linkParameter.String() + `)*)`)
)

// nextLink gives the target of the first link whose relations include "next".
func nextLink(headers []string) (target string, found bool) {
	for _, match := range link.FindAllStringSubmatch(strings.Join(headers, ","), -1) {
		for _, parameter := range linkParameter.FindAllStringSubmatch(match[2], -1) {
			relations := strings.Fields(strings.ToLower(strings.Trim(parameter[2]+parameter[3], "' ")))
			if strings.EqualFold(parameter[1], "rel") && slices.Contains(relations, "next") {
				return match[1], true
			}
		}
	}
	return "", false
}
