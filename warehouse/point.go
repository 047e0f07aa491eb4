package warehouse

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/garner/garner/record"
)

// Point is a place in a table's history: just after a run, or at a time. The zero Point is now.
type Point struct {
	Run  int64
	Time time.Time
}

// IsZero reports whether p is now.
func (p Point) IsZero() bool { return p.Run == 0 && p.Time.IsZero() }

// ParsePoint reads a run's number, or a time as ParseTime does.
func ParsePoint(text string) (Point, error) {
	if run, err := strconv.ParseInt(text, 10, 64); err == nil {
		if run < 1 {
			return Point{}, usagef("runs count from 1")
		}
		return Point{Run: run}, nil
	}
	at, err := ParseTime(text)
	if err != nil {
		return Point{}, usagef("%q is neither a run's number nor a time such as 2024-03-01 or 2024-03-01T09:30:00+01:00", text)
	}
	if at.IsZero() { // which would be now; times count to the microsecond
		at = at.Add(time.Nanosecond)
	}
	return Point{Time: at}, nil
}

// ParseTime reads a date, or a date and a time. Without an offset it is in UTC, and a date alone is its first moment.
func ParseTime(text string) (time.Time, error) {
	if at, err := time.Parse(time.RFC3339Nano, text); err == nil {
		return at.Truncate(time.Microsecond), nil
	}
	reading := record.Reading{Type: record.Instant, Asked: true}
	v, ok := reading.Convert(record.TextValue(strings.TrimSpace(text)), &record.Batch{})
	if !ok {
		return time.Time{}, usagef("%q is not a time such as 2024-03-01 or 2024-03-01T09:30:00+01:00", text)
	}
	return v.Time(), nil
}

func describeTime(micros int64) string {
	return string(record.AppendTime(nil, record.Instant, time.UnixMicro(micros)))
}

// bound is a Point in one table's terms: the versions up to a Seq and a ValidFrom.
type bound struct{ seq, time int64 }

var now = bound{math.MaxInt64, math.MaxInt64}

func afterSeq(seq int64) bound { return bound{seq, now.time} }

// condition gives the SQL that selects the versions within the bound.
func (b bound) condition() (string, []record.Value) {
	if b.time == now.time {
		return `"_seq" <= ?`, ints(b.seq)
	}
	return `"_valid_from" <= ?`, []record.Value{validFromValue(b.time)}
}

// newest gives the version that is a key's row within a bound, or nil if it has none. The timeline is in order of time.
func newest(timeline []version, within bound) *version {
	for i := len(timeline) - 1; i >= 0; i-- {
		if v := &timeline[i]; v.Seq <= within.seq && v.ValidFrom <= within.time {
			if v.Op == Delete {
				return nil
			}
			return v
		}
	}
	return nil
}

func (v *view) boundOf(ctx context.Context, t *table, p Point) (bound, error) {
	column, limit := "run", p.Run
	switch {
	case p.Run != 0:
		if err := requireRun(ctx, v, v.catalog, p.Run); err != nil {
			return now, err
		}
	case p.Time.IsZero():
		return now, nil
	case t.Unordered:
		return bound{now.seq, p.Time.UnixMicro()}, nil
	default: // time ascends with Seq, which is indexed
		column, limit = "valid_from", p.Time.UnixMicro()
	}
	sql := `SELECT max("last_seq") FROM ` + v.Name(runsTable.name) + ` WHERE "table_id" = ? AND ` + quote(column) + " <= ?"
	seq, err := queryInt(ctx, v, sql, ints(t.ID, limit)...)
	return afterSeq(seq), err
}
