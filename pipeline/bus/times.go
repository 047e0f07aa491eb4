package bus

import (
	"bytes"
	"fmt"
	"strconv"
	"time"

	"github.com/garner/garner/record"
)

// parseTime reads a date and time, or a count since 1970, even one in quotes.
func parseTime(v record.Value, room *record.Batch) (time.Time, error) {
	if v.Kind == record.Number || len(bytes.Trim(v.Data, "0123456789.")) == 0 {
		if t, ok := parseCount(v.String()); ok {
			return t, nil
		}
	} else if instant, ok := (&record.Reading{Type: record.Instant, Asked: true}).Convert(v, room); ok && !instant.IsNull() {
		return instant.Time(), nil
	} else if t, err := time.Parse(time.RFC3339Nano, v.String()); err == nil {
		return t.UTC().Truncate(time.Microsecond), nil
	}
	return time.Time{}, fmt.Errorf("%q is not a time", record.Shorten(v.String()))
}

// parseCount takes a number for seconds, milliseconds, microseconds or nanoseconds, whichever is before the year 5000.
// But 20250102 is no day in 1970, nor 20250102030405 one in 2611.
func parseCount(text string) (time.Time, bool) {
	for _, layout := range []string{"20060102", "20060102150405"} {
		if len(text) == len(layout) {
			if t, err := time.Parse(layout, text); err == nil && t.Year() >= 1900 && t.Year() < 2100 {
				return t, true
			}
		}
	}
	count, err := strconv.ParseFloat(text, 64)
	if err != nil || count < 0 || count >= 1<<63 {
		return time.Time{}, false
	}
	unit := int64(1) // in microseconds
	if count < 1e11 {
		unit = 1e6
	} else if count < 1e14 {
		unit = 1e3
	}
	micros, err := strconv.ParseInt(text, 10, 64)
	if micros *= unit; err != nil {
		micros = int64(count*float64(unit) + 0.5)
	}
	if count >= 1e17 {
		micros /= 1e3
	}
	return time.UnixMicro(micros).UTC(), true
}
