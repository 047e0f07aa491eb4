package layout

import (
	"bytes"
	"errors"
	"strings"

	"github.com/garner/garner/record"
)

// Number is a layout that shows by example how numbers are written, such as "1.234,56 €" or #,##0.00.
type Number struct {
	// Style is Point or Comma.
	Style          record.Style
	prefix, suffix []byte
}

const digitPlaces = "0123456789#"

// ParseNumber checks a layout. The words point and comma will do too.
func ParseNumber(layout string) (*Number, error) {
	var named record.Style
	if named.UnmarshalText([]byte(layout)) == nil && (named == record.Point || named == record.Comma) {
		return &Number{Style: named}, nil
	}
	bad := errors.New(`it must show a number, such as "1.234,56" or "1,234.56"`)
	start, end := strings.IndexAny(layout, digitPlaces), strings.LastIndexAny(layout, digitPlaces)+1
	if start < 0 {
		return nil, bad
	}
	n := &Number{
		Style: record.Point, prefix: bytes.TrimSpace([]byte(layout[:start])), suffix: bytes.TrimSpace([]byte(layout[end:])),
	}
	digits := layout[start:end]
	if strings.Trim(digits, digitPlaces+".,'’ \u00a0\u202f") != "" {
		return nil, bad
	}
	if last := strings.LastIndexAny(digits, ".,"); last >= 0 {
		// The only kind of mark, before just three digits, parts thousands; but not in 0.000.
		alone := strings.Trim(digits, digitPlaces+digits[last:last+1]) == ""
		thousands := alone && len(digits)-last == 4 && digits[:last] != "0"
		if (digits[last] == ',') != thousands {
			n.Style = record.Comma
		}
	}
	return n, nil
}

// Strip takes the layout's unit or currency off text, if it has it.
func (n *Number) Strip(text []byte) []byte {
	return bytes.TrimSpace(bytes.TrimSuffix(bytes.TrimPrefix(bytes.TrimSpace(text), n.prefix), n.suffix))
}
