package expression

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/record"
)

// Every number is an exact fraction: of two int64s while they fit, and a big.Rat beyond.

const (
	// mostBits bounds a fraction, and so the cost of an operation. Any float64 fits.
	mostBits = 4096
	// keptDigits is what a decimal column holds for certain.
	keptDigits = 15
)

var (
	errOverflow = errors.New("the result is too large for a number column")
	errByZero   = errors.New("division by zero")
)

var tens = func() (powers [19]int64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = powers[i-1] * 10
	}
	return powers
}()

// setNumber reads a number in JSON syntax, or one with leading zeros. If there is none it leaves v alone.
func (v *Value) setNumber(data []byte) bool {
	digits := data
	if len(data) > 0 && data[0] == '-' {
		digits = data[1:]
	}
	if len(digits) == 0 || len(digits) >= len(tens) {
		return v.setBigNumber(data, digits)
	}
	n, scale := int64(0), 0
	for i, c := range digits {
		if c-'0' <= 9 {
			n = n*10 + int64(c-'0')
		} else if c == '.' && scale == 0 && i > 0 && i < len(digits)-1 {
			scale = len(digits) - i - 1
		} else {
			return v.setBigNumber(data, digits)
		}
	}
	if len(digits) < len(data) {
		n = -n
	}
	v.kind, v.n, v.d = number, n, tens[scale]
	return true
}

func (v *Value) setBigNumber(data, digits []byte) bool {
	const longest, longestExponent = 400, len("e-308")
	for len(digits) > 1 && digits[0] == '0' && digits[1]-'0' <= 9 {
		digits = digits[1:]
	}
	exponent := bytes.IndexAny(digits, "eE")
	if end, fault := jsonscan.Number(digits, 0); fault != jsonscan.OK || end != len(digits) || digits[0] == '-' ||
		len(data) > longest || (exponent >= 0 && len(digits)-exponent > longestExponent) {
		return false
	}
	r, ok := new(big.Rat).SetString(string(digits))
	if !ok {
		return false
	}
	if data[0] == '-' {
		r.Neg(r)
	}
	read := ratValue(r)
	v.kind, v.n, v.d, v.more, v.float = number, read.n, read.d, read.more, exponent >= 0
	return true
}

func ratValue(r *big.Rat) Value {
	if r.IsInt() && r.Num().IsInt64() {
		return intValue(r.Num().Int64())
	}
	return Value{kind: number, more: &more{big: r, weight: 1 + (r.Num().BitLen()+r.Denom().BitLen())/8}}
}

// rat gives a fraction that must not be changed.
func (v *Value) rat() *big.Rat {
	if v.more != nil {
		return v.more.big
	}
	return big.NewRat(v.n, v.d)
}

func (v *Value) float64() float64 {
	const exact = 1 << 53
	if v.more == nil && magnitude(v.n) <= exact && v.d <= exact {
		return float64(v.n) / float64(v.d)
	}
	f, _ := v.rat().Float64()
	return f
}

// whole gives the number if it is an integer of 64 bits.
func (v *Value) whole() (int64, bool) {
	switch {
	case v.more != nil:
		return 0, false
	case v.d == 1:
		return v.n, true
	}
	return v.n / v.d, v.n%v.d == 0
}

func (v *Value) sign() int {
	if v.more != nil {
		return v.more.big.Sign()
	}
	return cmp.Compare(v.n, 0)
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

// checked does arithmetic on int64s, and remembers whether any overflowed.
type checked struct{ overflow bool }

func (c *checked) times(a, b int64) int64 {
	high, low := bits.Mul64(magnitude(a), magnitude(b))
	c.overflow = c.overflow || high != 0 || low > math.MaxInt64
	return a * b
}

func (c *checked) plus(a, b int64) int64 {
	sum := a + b
	c.overflow = c.overflow || (sum > a) != (b > 0)
	return sum
}

// common gives two small numbers over one denominator.
func (c *checked) common(a, b *Value) (an, bn, d int64) {
	switch {
	case a.d == b.d:
		return a.n, b.n, a.d
	case a.d == 1 || b.d == 1:
	case a.d%b.d == 0:
		return a.n, c.times(b.n, a.d/b.d), a.d
	case b.d%a.d == 0:
		return c.times(a.n, b.d/a.d), b.n, b.d
	}
	return c.times(a.n, b.d), c.times(b.n, a.d), c.times(a.d, b.d)
}

// calculate applies one of + - * / % to two numbers.
func (m *Machine) calculate(op byte, a, b *Value) Value {
	if (op == '/' || op == '%') && b.sign() == 0 {
		return m.fail(errByZero)
	}
	if a.more != nil || b.more != nil {
		return m.calculateBig(op, a, b)
	}
	var c checked
	var n, d int64
	switch op {
	case '*':
		n, d = c.times(a.n, b.n), c.times(a.d, b.d)
	case '/':
		if n, d = c.times(a.n, b.d), c.times(a.d, b.n); d < 0 {
			n, d = -n, -d
		}
	default:
		var other int64
		switch n, other, d = c.common(a, b); {
		case c.overflow:
		case op == '+':
			n = c.plus(n, other)
		case op == '-':
			n = c.plus(n, c.times(other, -1))
		default:
			n %= other
		}
	}
	if c.overflow {
		return m.calculateBig(op, a, b)
	}
	return Value{kind: number, n: n, d: d, float: a.float || b.float}
}

func (m *Machine) calculateBig(op byte, a, b *Value) Value {
	x, y, r := a.rat(), b.rat(), new(big.Rat)
	switch op {
	case '+':
		r.Add(x, y)
	case '-':
		r.Sub(x, y)
	case '*':
		r.Mul(x, y)
	case '/':
		r.Quo(x, y)
	case '%':
		r.Quo(x, y)
		r.SetInt(new(big.Int).Quo(r.Num(), r.Denom()))
		r.Sub(x, r.Mul(r, y))
	}
	if max(r.Num().BitLen(), r.Denom().BitLen()) > mostBits {
		return m.fail(errOverflow)
	}
	v := ratValue(r)
	v.float = a.float || b.float
	m.spend(v.weight() + a.weight() + b.weight())
	return v
}

func compareNumbers(a, b *Value) int {
	if a.more == nil && b.more == nil {
		var c checked
		if x, y := c.times(a.n, b.d), c.times(b.n, a.d); !c.overflow {
			return cmp.Compare(x, y)
		}
	}
	return a.rat().Cmp(b.rat())
}

// power is exact for small whole exponents, as long as a decimal column could hold the result.
func (m *Machine) power(base, exponent *Value) Value {
	const largest = 64
	n, whole := exponent.whole()
	if base.sign() == 0 && exponent.sign() < 0 {
		return m.fail(errByZero)
	}
	if _, integer := base.whole(); !whole || magnitude(n) > largest || (!integer && magnitude(n) > 3) {
		return m.fromFloat(math.Pow(base.float64(), exponent.float64()))
	}
	op, result := byte('*'), intValue(1)
	if n < 0 {
		op = '/'
	}
	for i := uint64(0); i < magnitude(n) && m.err == nil; i++ {
		result = m.calculate(op, &result, base)
	}
	return result
}

func (m *Machine) fromFloat(f float64) Value {
	if math.IsInf(f, 0) {
		return m.fail(errOverflow)
	}
	if math.IsNaN(f) {
		return m.failf("the result is not a real number")
	}
	return m.of(f)
}

// A rounding says whether to go away from zero, given a number's sign and how its fraction compares with a half.
type rounding func(sign, versusHalf int) bool

func nearest(_, versusHalf int) bool { return versusHalf >= 0 }
func down(sign, _ int) bool          { return sign < 0 }
func up(sign, _ int) bool            { return sign > 0 }
func towardZero(_, _ int) bool       { return false }

// round gives a number with at most the given decimal places, which may be negative.
func (m *Machine) round(v Value, places int64, away rounding) Value {
	if magnitude(places) >= uint64(len(tens)) {
		return m.failf("cannot round to %d places", places)
	}
	unit := Value{kind: number, n: tens[max(-places, 0)], d: tens[max(places, 0)]}
	if v = m.calculate('/', &v, &unit); m.err != nil {
		return Value{}
	}
	sign := v.sign()
	if v.more == nil {
		n, rest := v.n/v.d, magnitude(v.n%v.d)
		if rest != 0 && away(sign, cmp.Compare(2*rest, uint64(v.d))) {
			n += int64(sign)
		}
		v = intValue(n)
	} else {
		n, rest := new(big.Int).QuoRem(v.more.big.Num(), v.more.big.Denom(), new(big.Int))
		if rest.Sign() != 0 && away(sign, rest.Lsh(rest, 1).CmpAbs(v.more.big.Denom())) {
			n.Add(n, big.NewInt(int64(sign)))
		}
		v = ratValue(new(big.Rat).SetInt(n))
	}
	return m.calculate('*', &v, &unit)
}

// numberCell keeps every digit of a sum or product, and rounds a quotient to what a decimal column holds.
func (v *Value) numberCell(b *record.Batch) (record.Value, error) {
	if v.float {
		f := v.float64()
		if math.IsInf(f, 0) {
			return record.Value{}, errOverflow
		}
		return b.Take(record.Float, record.AppendFloat(b.Buffer, f)), nil
	}
	if v.more == nil {
		for scale, ten := range tens {
			if ten == v.d {
				return decimalCell(b, v.n, scale), nil
			}
		}
		if n, whole := v.whole(); whole {
			return decimalCell(b, n, 0), nil
		}
	}
	f := v.float64()
	if math.Abs(f) >= 1<<63 {
		if v.text != nil { // a cell that is only passed on
			return record.Value{Kind: record.Text, Data: v.text}, nil
		}
		return record.Value{}, errOverflow
	}
	// Rounding must not reach the digits before the point, nor the cents.
	if v.more != nil || math.Abs(f) >= 1e12 {
		r := v.rat()
		places, exact := r.FloatPrec()
		if exact || math.Abs(f) >= 1e12 {
			if !exact {
				places = max(keptDigits-len(strconv.FormatFloat(math.Abs(f), 'f', 0, 64)), 0)
			}
			return record.Value{Kind: record.Number, Data: []byte(r.FloatString(places))}, nil
		}
	}
	var room [32]byte
	f, _ = strconv.ParseFloat(string(strconv.AppendFloat(room[:0], f, 'e', keptDigits-1, 64)), 64)
	return b.Take(record.Decimal, record.AppendDecimal(b.Buffer, f)), nil
}

// decimalCell spells n divided by 10 to the power of scale.
func decimalCell(b *record.Batch, n int64, scale int) record.Value {
	for ; scale > 0 && n%10 == 0; scale-- {
		n /= 10
	}
	if scale == 0 {
		return b.Take(record.Int, strconv.AppendInt(b.Buffer, n, 10))
	}
	var room [24]byte
	at := len(room)
	for rest, place := magnitude(n), 0; rest > 0 || place <= scale; rest, place = rest/10, place+1 {
		if place == scale {
			at--
			room[at] = '.'
		}
		at--
		room[at] = '0' + byte(rest%10)
	}
	if n < 0 {
		at--
		room[at] = '-'
	}
	return b.Keep(record.Decimal, room[at:])
}
