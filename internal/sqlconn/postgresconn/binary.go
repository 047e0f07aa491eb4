package postgresconn

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/garner/garner/record"
)

// This file writes the binary format of COPY. A column's SQL type must be the one that TypeOf gives.

const (
	epochSeconds  = 946_684_800 // PostgreSQL counts from the year 2000
	secondsPerDay = 86_400
)

var bigEndian = binary.BigEndian

var sqlTypes = [...]string{
	record.Null: "text", record.Bool: "boolean", record.Int: "bigint", record.Decimal: "numeric",
	record.Float: "double precision", record.Date: "date", record.Timestamp: "timestamp",
	record.Instant: "timestamptz", record.Text: "text", record.JSON: "jsonb", record.Bytes: "bytea",
}

// TypeOf gives the SQL type of a column type.
func TypeOf(kind record.Kind) string { return sqlTypes[kind] }

// AppendRowStart begins a row of so many values.
func AppendRowStart(dst []byte, width int) []byte { return bigEndian.AppendUint16(dst, uint16(width)) }

// AppendNull appends a null of any type.
func AppendNull(dst []byte) []byte { return bigEndian.AppendUint32(dst, math.MaxUint32) }

// AppendInt appends a bigint.
func AppendInt(dst []byte, n int64) []byte {
	return bigEndian.AppendUint64(bigEndian.AppendUint32(dst, 8), uint64(n))
}

// AppendTime appends a timestamp or timestamptz, given in microseconds since 1970.
func AppendTime(dst []byte, micros int64) []byte { return AppendInt(dst, micros-epochSeconds*1e6) }

// AppendText appends a text.
func AppendText[T ~string | ~[]byte](dst []byte, text T) []byte {
	return append(bigEndian.AppendUint32(dst, uint32(len(text))), text...)
}

// AppendValue appends a canonical value.
func AppendValue(dst []byte, v record.Value) []byte {
	switch v.Kind {
	case record.Null, record.Absent:
		return AppendNull(dst)
	case record.Bool:
		if v.Bool() {
			return AppendText(dst, "\x01")
		}
		return AppendText(dst, "\x00")
	case record.Int:
		return AppendInt(dst, v.Int())
	case record.Decimal:
		return appendNumeric(dst, v.Data)
	case record.Float:
		return AppendInt(dst, int64(math.Float64bits(v.Float())))
	case record.Date:
		days := (v.Time().Unix() - epochSeconds) / secondsPerDay
		return bigEndian.AppendUint32(bigEndian.AppendUint32(dst, 4), uint32(days))
	case record.Timestamp, record.Instant:
		return AppendTime(dst, v.Time().UnixMicro())
	case record.JSON:
		const jsonbVersion = 1
		return append(append(bigEndian.AppendUint32(dst, uint32(len(v.Data)+1)), jsonbVersion), v.Data...)
	case record.Bytes:
		return v.AppendRaw(bigEndian.AppendUint32(dst, uint32(len(v.Data)/2-1)))
	default:
		return AppendText(dst, v.Data)
	}
}

// appendNumeric writes a decimal as digits of base 10,000, counted outwards from the point.
// The server strips those that are zero from both ends.
func appendNumeric(dst, text []byte) []byte {
	var sign uint16
	if text[0] == '-' {
		sign, text = 0x4000, text[1:]
	}
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	wholeGroups, fractionGroups := (len(whole)+3)/4, (len(fraction)+3)/4
	groups := wholeGroups + fractionGroups
	dst = bigEndian.AppendUint32(dst, uint32(8+2*groups))
	dst = bigEndian.AppendUint16(dst, uint16(groups))
	dst = bigEndian.AppendUint16(dst, uint16(wholeGroups-1))
	dst = bigEndian.AppendUint16(dst, sign)
	dst = bigEndian.AppendUint16(dst, uint16(len(fraction)))
	for at := len(whole) - 4*wholeGroups; at < len(whole); at += 4 {
		dst = bigEndian.AppendUint16(dst, fourDigits(whole, at))
	}
	for at := 0; at < len(fraction); at += 4 {
		dst = bigEndian.AppendUint16(dst, fourDigits(fraction, at))
	}
	return dst
}

// fourDigits reads the digits from position at, taking zeros beyond either end.
func fourDigits(digits []byte, at int) (n uint16) {
	for i := at; i < at+4; i++ {
		n *= 10
		if i >= 0 && i < len(digits) {
			n += uint16(digits[i] - '0')
		}
	}
	return n
}
