package parquet

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/garner/garner/record"
)

// speller appends the text of a stored value.
type speller func(dst []byte, v *parquet.Value) []byte

const (
	secondsPerDay = 24 * 60 * 60
	julianEpoch   = 2440588 // 1970-01-01
	maxScale      = 1000
)

func converted(e *meta.SchemaElement, types ...deprecated.ConvertedType) bool {
	return e.ConvertedType.Valid && slices.Contains(types, e.ConvertedType.V)
}

// logicalType gives an element's annotation, which old files state as a converted type.
func logicalType(e *meta.SchemaElement) meta.LogicalTypeValue {
	unit := parquet.Microsecond.TimeUnit()
	if converted(e, deprecated.TimeMillis, deprecated.TimestampMillis) {
		unit = parquet.Millisecond.TimeUnit()
	}
	switch {
	case e.LogicalType.Value != nil:
		return e.LogicalType.Value
	case converted(e, deprecated.UTF8, deprecated.Enum):
		return &meta.StringType{}
	case converted(e, deprecated.Json):
		return &meta.JsonType{}
	case converted(e, deprecated.Decimal):
		return &meta.DecimalType{Scale: e.Scale.V}
	case converted(e, deprecated.Date):
		return &meta.DateType{}
	case converted(e, deprecated.TimeMillis, deprecated.TimeMicros):
		return &meta.TimeType{Unit: unit}
	case converted(e, deprecated.TimestampMillis, deprecated.TimestampMicros):
		return &meta.TimestampType{IsAdjustedToUTC: true, Unit: unit}
	case converted(e, deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64):
		return &meta.IntType{}
	}
	return nil
}

func newLeaf(e *meta.SchemaElement) (*leaf, error) {
	l := &leaf{physical: parquet.Kind(e.Type.V)}
	logical := logicalType(e)
	if t, ok := logical.(*meta.DecimalType); ok {
		if t.Scale < 0 || t.Scale > maxScale {
			return nil, fmt.Errorf("column %q has a scale of %d", e.Name, t.Scale)
		}
		l.kind, l.spell = record.Decimal, decimalSpeller(int(t.Scale))
		return l, nil
	}
	switch l.physical {
	case parquet.Boolean:
		l.kind, l.spell = record.Bool, func(dst []byte, v *parquet.Value) []byte { return strconv.AppendBool(dst, v.Boolean()) }
	case parquet.Int32, parquet.Int64:
		l.kind, l.spell = integerType(logical)
	case parquet.Int96:
		l.kind, l.spell = record.Timestamp, spellInt96
	case parquet.Float:
		l.kind, l.spell = record.Float, spellFloat32
	case parquet.Double:
		l.kind, l.spell = record.Float, func(dst []byte, v *parquet.Value) []byte { return appendFloat(dst, v.Double()) }
	default:
		l.kind, l.spell = binaryType(logical)
		l.unannotated = logical == nil && !e.ConvertedType.Valid
	}
	return l, nil
}

func integer(v *parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func integerType(logical meta.LogicalTypeValue) (record.Kind, speller) {
	switch t := logical.(type) {
	case *meta.DateType:
		return record.Date, func(dst []byte, v *parquet.Value) []byte {
			return record.AppendTime(dst, record.Date, time.Unix(integer(v)*secondsPerDay, 0))
		}
	case *meta.TimeType:
		unit := t.Unit.Value.Duration()
		return record.Text, func(dst []byte, v *parquet.Value) []byte {
			since := time.Duration(integer(v)) * unit
			return time.Unix(0, int64(since)).UTC().AppendFormat(fmt.Appendf(dst, "%02d", since/time.Hour), ":04:05.999999999")
		}
	case *meta.TimestampType:
		kind, unit := record.Timestamp, int64(t.Unit.Value.Duration())
		if t.IsAdjustedToUTC {
			kind = record.Instant
		}
		perSecond := int64(time.Second) / unit
		return kind, func(dst []byte, v *parquet.Value) []byte {
			return record.AppendTime(dst, kind, time.Unix(integer(v)/perSecond, integer(v)%perSecond*unit))
		}
	case *meta.IntType:
		if !t.IsSigned {
			return record.Int, spellUnsigned
		}
	}
	return record.Int, func(dst []byte, v *parquet.Value) []byte { return strconv.AppendInt(dst, integer(v), 10) }
}

func binaryType(logical meta.LogicalTypeValue) (record.Kind, speller) {
	switch logical.(type) {
	case *meta.StringType, *meta.EnumType:
		return record.Text, spellText
	case *meta.JsonType:
		return record.JSON, spellText
	case *meta.UUIDType:
		return record.Text, spellUUID
	case *meta.Float16Type:
		return record.Float, spellFloat16
	}
	return record.Bytes, func(dst []byte, v *parquet.Value) []byte { return record.AppendBytes(dst, v.ByteArray()) }
}

func spellText(dst []byte, v *parquet.Value) []byte { return append(dst, v.ByteArray()...) }

func spellUnsigned(dst []byte, v *parquet.Value) []byte {
	if v.Kind() == parquet.Int32 {
		return strconv.AppendUint(dst, uint64(v.Uint32()), 10)
	}
	return strconv.AppendUint(dst, v.Uint64(), 10)
}

func spellUUID(dst []byte, v *parquet.Value) []byte {
	raw := v.ByteArray()
	for _, size := range [...]int{4, 2, 2, 2} {
		dst, raw = append(hex.AppendEncode(dst, raw[:size]), '-'), raw[size:]
	}
	return hex.AppendEncode(dst, raw)
}

// spellInt96 counts in microseconds that may wrap around, as Spark does when it writes far dates.
func spellInt96(dst []byte, v *parquet.Value) []byte {
	parts := v.Int96()
	nanos, day := int64(parts[1])<<32|int64(parts[0]), int64(int32(parts[2]))
	t := time.UnixMicro((day-julianEpoch)*secondsPerDay*1e6 + nanos/1000).Add(time.Duration(nanos % 1000))
	return record.AppendTime(dst, record.Timestamp, t)
}

func appendFloat(dst []byte, f float64) []byte {
	switch {
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	}
	return record.AppendFloat(dst, f)
}

// spellFloat32 gives 1.1 for the 32-bit number nearest to it, and not 1.100000023841858.
func spellFloat32(dst []byte, v *parquet.Value) []byte {
	f, _ := strconv.ParseFloat(string(strconv.AppendFloat(make([]byte, 0, 24), float64(v.Float()), 'e', -1, 32)), 64)
	return appendFloat(dst, f)
}

func spellFloat16(dst []byte, v *parquet.Value) []byte {
	bits := int(binary.LittleEndian.Uint16(v.ByteArray()))
	exponent, fraction := bits>>10&31, float64(bits&1023)
	f := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		f = math.Ldexp(fraction, -24)
	case exponent == 31 && fraction == 0:
		f = math.Inf(1)
	case exponent == 31:
		f = math.NaN()
	}
	if bits>>15 == 1 {
		f = -f
	}
	return appendFloat(dst, f)
}

func spellDoubleAsDecimal(dst []byte, v *parquet.Value) []byte {
	return record.AppendDecimal(dst, v.Double())
}

func decimalSpeller(scale int) speller {
	var digits []byte
	return func(dst []byte, v *parquet.Value) []byte {
		if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
			digits = strconv.AppendInt(digits[:0], integer(v), 10)
		} else {
			digits = appendTwosComplement(digits[:0], v.ByteArray())
		}
		size, negative := bytes.CutPrefix(digits, []byte("-"))
		if negative {
			dst = append(dst, '-')
		}
		for range scale + 1 - len(size) {
			dst = append(dst, '0')
		}
		if dst = append(dst, size...); scale > 0 {
			dst = slices.Insert(dst, len(dst)-scale, '.')
		}
		return dst
	}
}

// appendTwosComplement appends the digits of a big-endian integer of any size.
func appendTwosComplement(dst, raw []byte) []byte {
	for len(raw) > 8 && raw[0] == byte(int8(raw[1])>>7) {
		raw = raw[1:]
	}
	negative := len(raw) > 0 && raw[0] >= 0x80
	if len(raw) > 8 {
		n := new(big.Int).SetBytes(raw)
		if negative {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
		}
		return n.Append(dst, 10)
	}
	var n int64
	if negative {
		n = -1
	}
	for _, b := range raw {
		n = n<<8 | int64(b)
	}
	return strconv.AppendInt(dst, n, 10)
}
