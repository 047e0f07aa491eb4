package httpclient

import (
	"mime"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// Charset gives the character set that a content type states, or "" if that is the default anyway.
func Charset(contentType string) string {
	_, parameters, _ := mime.ParseMediaType(contentType)
	charset := strings.ToLower(parameters["charset"])
	switch charset {
	case "utf-8", "utf8", "us-ascii", "ascii":
		return ""
	}
	if _, err := htmlindex.Get(charset); err != nil { // such as "binary"
		return ""
	}
	return charset
}
