package table

import (
	"bytes"
	endian "encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"

	"github.com/garner/garner/record"
)

// A sum is an integer and a scale, which counts the digits after the point, so it is exact and does
// not depend on the order of its terms. It takes nine bytes: the scale plus one, and the integer.
// If that does not fit, they are bigSum, the scale and a size, and that many bytes follow.
const (
	sumBytes = 9
	noSum    = 0
	bigSum   = 0xFF
	maxScale = 18
)

var powersOfTen = func() (powers [maxScale + 1]int64) {
	for i, p := 0, int64(1); i <= maxScale; i, p = i+1, p*10 {
		powers[i] = p
	}
	return powers
}()

func sumSize(sum []byte) int {
	if sum[0] == bigSum {
		return sumBytes + int(endian.LittleEndian.Uint32(sum[5:]))
	}
	return sumBytes
}

// appendSum appends the sum of one canonical number, or of none.
func appendSum(dst []byte, v *cell) []byte {
	text := v.Data
	switch v.Kind {
	case record.Null:
		return endian.LittleEndian.AppendUint64(append(dst, noSum), 0)
	case record.Int:
		return appendSmall(dst, v.whole, 0)
	case record.Float:
		text = record.AppendDecimal(make([]byte, 0, 32), v.Float())
	}
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	digits := append(append(make([]byte, 0, 32), whole...), fraction...)
	if len(digits) <= maxScale {
		return appendSmall(dst, record.Value{Data: digits}.Int(), len(fraction))
	}
	n, _ := new(big.Int).SetString(string(digits), 10)
	return appendBig(dst, n, len(fraction))
}

func appendSmall(dst []byte, n int64, scale int) []byte {
	return endian.LittleEndian.AppendUint64(append(dst, byte(1+scale)), uint64(n))
}

func appendBig(dst []byte, n *big.Int, scale int) []byte {
	encoded, _ := n.GobEncode() // it cannot fail
	dst = endian.LittleEndian.AppendUint32(append(dst, bigSum), uint32(scale))
	return append(endian.LittleEndian.AppendUint32(dst, uint32(len(encoded))), encoded...)
}

func small(sum []byte) (n int64, scale int) {
	return int64(endian.LittleEndian.Uint64(sum[1:])), int(sum[0]) - 1
}

func large(sum []byte) (n *big.Int, scale int) {
	if sum[0] != bigSum {
		n, scale := small(sum)
		return big.NewInt(n), max(scale, 0)
	}
	n = new(big.Int)
	_ = n.GobDecode(sum[sumBytes:sumSize(sum)]) // appendBig wrote it
	return n, int(endian.LittleEndian.Uint32(sum[1:]))
}

// addAlike is addSmall for the usual case, of equal scales.
func addAlike(a, b []byte) bool {
	x, y := endian.LittleEndian.Uint64(a[1:]), endian.LittleEndian.Uint64(b[1:])
	if total := x + y; a[0] == b[0] && a[0] != bigSum && int64((total^x)&(total^y)) >= 0 {
		endian.LittleEndian.PutUint64(a[1:], total)
		return true
	}
	return false
}

// addSmall adds b to a in place, and reports whether that could be done.
func addSmall(a, b []byte) bool {
	switch {
	case b[0] == noSum:
		return true
	case a[0] == bigSum || b[0] == bigSum:
		return false
	}
	x, xScale := small(a)
	y, yScale := small(b)
	if xScale > yScale {
		x, y, xScale, yScale = y, x, yScale, xScale
	}
	if xScale != yScale && x != 0 {
		power := powersOfTen[yScale-xScale]
		if high, low := bits.Mul64(uint64(max(x, -x)), uint64(power)); high != 0 || low > math.MaxInt64 {
			return false
		}
		x *= power
	}
	total := x + y
	if (total > x) != (y > 0) {
		return false
	}
	a[0] = byte(yScale + 1)
	endian.LittleEndian.PutUint64(a[1:], uint64(total))
	return true
}

func tenTo(power int) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(power)), nil)
}

func addLarge(a, b []byte) []byte {
	x, xScale := large(a)
	y, yScale := large(b)
	if xScale > yScale {
		x, y, xScale, yScale = y, x, yScale, xScale
	}
	if xScale < yScale {
		x.Mul(x, tenTo(yScale-xScale))
	}
	return appendBig(nil, x.Add(x, y), yScale)
}

// sumValue gives a sum of a column's numbers. One of floats is rounded once; any other keeps all its digits.
func sumValue(sum []byte, c *column, b *record.Batch) record.Value {
	kind := c.kind
	if c.long {
		kind = record.Number
	}
	if sum[0] == noSum {
		return record.Value{}
	}
	start := len(b.Buffer)
	n, scale := small(sum)
	text := strconv.AppendInt(b.Buffer, n, 10)
	if sum[0] == bigSum {
		var exact *big.Int
		exact, scale = large(sum)
		text = exact.Append(text[:start], 10)
	}
	if scale > 0 {
		if text[start] == '-' {
			start++
		}
		for len(text)-start <= scale {
			text = slices.Insert(text, start, '0')
		}
		text = bytes.TrimSuffix(bytes.TrimRight(slices.Insert(text, len(text)-scale, '.'), "0"), []byte("."))
	}
	v := b.Take(kind, text)
	if kind == record.Float {
		if f, err := strconv.ParseFloat(v.String(), 64); err == nil {
			return b.Take(kind, record.AppendFloat(b.Buffer, f))
		}
	}
	return v
}

// meanValue gives the float64 that is nearest to the exact mean.
func meanValue(sum []byte, count uint64, kind record.Kind, b *record.Batch) record.Value {
	if count == 0 {
		return record.Value{}
	}
	const exactFloat = 1 << 53
	var mean float64
	if n, scale := small(sum); sum[0] != bigSum && -exactFloat < n && n < exactFloat && count < uint64(exactFloat/powersOfTen[scale]) {
		mean = float64(n) / float64(int64(count)*powersOfTen[scale])
	} else {
		n, scale := large(sum)
		divisor := tenTo(scale)
		mean, _ = new(big.Rat).SetFrac(n, divisor.Mul(divisor, new(big.Int).SetUint64(count))).Float64()
	}
	if kind == record.Float {
		return b.Take(kind, record.AppendFloat(b.Buffer, mean))
	}
	return b.Take(record.Decimal, record.AppendDecimal(b.Buffer, mean))
}
