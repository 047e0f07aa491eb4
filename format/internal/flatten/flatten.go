// Package flatten holds what formats with nesting share: how a path becomes a field, how the
// user names a path, and the limits.
package flatten

import (
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/format"
	"github.com/garner/garner/record"
)

// Field gives the field for the value at a path.
func Field(path []string) record.Field {
	if len(path) == 1 {
		return record.Field{Name: path[0]}
	}
	return record.Field{Name: strings.Join(path, "."), Path: slices.Clone(path)}
}

// Among reports whether names holds the path's field, by its own name or by its column's.
func Among(names, path []string) bool {
	if len(names) == 0 {
		return false
	}
	name := strings.Join(path, ".")
	return slices.Contains(names, name) || slices.Contains(names, record.SnakeCase(name))
}

// TooWide is the error for a field beyond record.MaxColumns.
func TooWide(line int64) *record.Error {
	return &record.Error{
		Line: line, Reason: fmt.Sprintf("the records have more than %d different fields, the limit on columns", record.MaxColumns),
		Hint: "if the records lie deeper in the file, give their path with --records",
	}
}

// TooDeep is the error for nesting beyond format.MaxDepth.
func TooDeep(line int64) *record.Error {
	return &record.Error{Line: line, Reason: fmt.Sprintf("nested deeper than the limit of %d levels", format.MaxDepth)}
}

// TooLong is the error for a record beyond format.MaxRecordBytes.
func TooLong(line int64) *record.Error {
	return &record.Error{Line: line, Reason: fmt.Sprintf("the record is larger than the limit of %d MiB", format.MaxRecordBytes>>20)}
}

// NotUTF8 is the error for bytes that spell no character.
func NotUTF8(line int64) *record.Error {
	return &record.Error{
		Line: line, Reason: "the text is not valid UTF-8",
		Hint: "name its character set with --encoding, such as --encoding windows-1252",
	}
}
