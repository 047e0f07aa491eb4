package rest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/garner/garner/record"
)

// Servers answer 200 to requests that failed, and give no sign of an ignored parameter. This file
// holds the signs that a reply is not what it seems.

// maxNoticeBytes is the longest record that is looked at as a possible error message.
const maxNoticeBytes = 4 << 10

// noticeNames are the names that an error message is made of.
var noticeNames = []string{
	"error", "errors", "error_code", "error_message", "error_description", "ok", "success", "status", "code", "message", "detail", "details", "data",
}

// reportsError reports whether a document says that the request failed.
func reportsError(outline any) bool {
	object, _ := outline.(map[string]any)
	for name, value := range object {
		text := strings.ToLower(fmt.Sprint(value))
		switch strings.ToLower(name) {
		case "error", "errors":
			if !slices.Contains([]string{"<nil>", "", "false", "0", "[]", "map[]"}, text) {
				return true
			}
		case "ok", "success":
			if text == "false" {
				return true
			}
		case "status":
			if slices.Contains([]string{"error", "fail", "failed", "failure"}, text) {
				return true
			}
		}
	}
	return false
}

// isNotice reports whether a document reports an error and holds nothing else, so that it is no record.
func isNotice(raw []byte) bool {
	document, _ := decodeJSON(raw) // what is no object is no notice
	object, _ := document.(map[string]any)
	for name := range object {
		if !slices.Contains(noticeNames, record.SnakeCase(name)) {
			return false
		}
	}
	return reportsError(object)
}

var totalNames = []string{"total", "total_count", "total_records", "total_items", "total_results", "total_elements"}

// claimedTotal gives the count of a usual name at the top of a document or one level down, or 0.
func claimedTotal(outline any) (total int64) {
	top, _ := outline.(map[string]any)
	for _, holder := range []any{top, top["meta"], top["page"], top["paging"], top["pagination"]} {
		object, _ := holder.(map[string]any)
		for name, value := range object {
			if number, ok := value.(json.Number); ok && slices.Contains(totalNames, record.SnakeCase(name)) {
				n, _ := strconv.ParseInt(number.String(), 10, 64) // a fraction counts nothing
				total = max(total, n)
			}
		}
	}
	return total
}

// keyOf spells the key of a JSON record, or gives "" if a part of it is not there.
func keyOf(raw []byte, key []string) (spelled string) {
	for _, name := range key {
		value := new(tracker).find(raw, name)
		if value == nil {
			return ""
		}
		spelled += string(value) + "\n"
	}
	return spelled
}
