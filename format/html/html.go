// Package html reads a table of an HTML page as records, writes records as a table, and takes
// values from a [Page] by CSS selectors.
//
// White space in text is collapsed. Nothing outside the input is ever fetched, and no script is run.
package html

import (
	"bytes"
	"io"
	"mime"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/text"
)

// Format is an HTML table. The Sheet option chooses among several, by number, id or caption.
var Format = format.Format{Name: "html", Extensions: []string{".html", ".htm"}, NewReader: newReader, NewWriter: newWriter}

// headBytes is how far into a page its <meta> is looked for.
const headBytes = 16 << 10

var declaration = regexp.MustCompile(`(?is)<!--.*?-->|<(?:meta\s[^>]*?charset|\?xml\s[^>]*?encoding)\s*=\s*["']?\s*([\w:.-]+)`)

// decode gives a page as UTF-8. A byte-order mark comes before the named encoding, and that before the page's own word.
func decode(r io.Reader, encoding string) (io.Reader, error) {
	head, err := io.ReadAll(io.LimitReader(r, headBytes))
	if err != nil {
		return nil, err
	}
	if encoding == "" {
		encoding = declaredEncoding(head)
	}
	return text.Decode(io.MultiReader(bytes.NewReader(head), r), encoding)
}

func declaredEncoding(head []byte) string {
	for _, match := range declaration.FindAllSubmatch(head, -1) {
		// A declaration that could be read byte by byte is not in UTF-16, whatever it says.
		if name := known(string(match[1])); name != "" && !strings.HasPrefix(name, "utf-16") {
			return name
		}
	}
	return ""
}

// Charset gives the character set that a Content-Type names, or "" if it names none that is known.
func Charset(contentType string) string {
	_, parameters, _ := mime.ParseMediaType(contentType)
	return known(parameters["charset"])
}

func known(label string) string {
	charset, err := htmlindex.Get(label)
	if err != nil {
		return ""
	}
	name, _ := htmlindex.Name(charset)
	return name
}
