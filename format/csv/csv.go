// Package csv reads and writes text whose fields are separated by commas, semicolons, tabs or bars.
//
// The reader works out the separator and finds the header below any title. It is a [record.Splitter],
// whose cells are Untyped, or Null where empty. What the writer writes reads back with no options.
package csv

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/garner/garner/format"
	"github.com/garner/garner/record"
)

// Format writes commas, and TSV writes tabs. Both read whichever separator a file has.
var (
	Format = separatedBy(',', "csv", ".csv", ".txt", ".psv")
	TSV    = separatedBy('\t', "tsv", ".tsv", ".tab")
)

func separatedBy(usual byte, name string, extensions ...string) format.Format {
	return format.Format{
		Name:       name,
		Extensions: extensions,
		NewReader: func(r io.Reader, options format.ReadOptions) (record.Reader, error) {
			return newReader(r, options, usual)
		},
		NewWriter: func(w io.Writer, schema *record.Schema, options format.WriteOptions) (record.Writer, error) {
			return newWriter(w, schema, options, usual)
		},
	}
}

// separators are those that need no option.
const separators = "\t;,|"

var separatorNames = map[byte]string{'\t': "tab", ';': "semicolon", ',': "comma", '|': "pipe", ' ': "space"}

// parseDelimiter reads the option, and gives 0 if it is not set.
func parseDelimiter(option string) (byte, error) {
	switch {
	case option == "":
		return 0, nil
	case option == `\t`:
		return '\t', nil
	case len(option) == 1 && canSeparate(option[0]):
		return option[0], nil
	}
	for separator, name := range separatorNames {
		if strings.EqualFold(option, name) {
			return separator, nil
		}
	}
	return 0, &record.Error{
		Reason:    fmt.Sprintf("%q cannot separate fields", option),
		Hint:      `give --delimiter one ASCII character other than a quote or line end, or "tab"`,
		BadOption: true,
	}
}

func canSeparate(c byte) bool {
	return c != 0 && c < utf8.RuneSelf && c != '"' && c != '\r' && c != '\n'
}
