package record

import (
	"bytes"
	"math"
	"strconv"
)

const (
	// exactDigits is how many digits a float64 always gives back.
	exactDigits = 15
	// safeIntDigits is how many digits always fit an int64.
	safeIntDigits = 18
	// maxNumberBytes is room for any float64 written out in full.
	maxNumberBytes = 400
)

func (r *Reading) convertNumber(v Value, b *Batch) (Value, bool) {
	style := Point
	switch v.Kind {
	case Untyped:
		style = r.Style
	case Number, Int:
	case Decimal:
		if r.Type == Int && !r.Whole {
			return Value{}, false
		}
	case Float:
		if r.Type != Float && !r.Asked && (r.Type != Int || !r.Whole) {
			return Value{}, false
		}
	case Text:
		if !r.Asked {
			out, ok := r.convertNumber(Value{Kind: Number, Data: v.Data}, b)
			return out, ok && r.Known && bytes.Equal(out.Data, v.Data)
		}
		return r.convertNumber(Value{Kind: Untyped, Data: bytes.TrimSpace(v.Data)}, b)
	default:
		return Value{}, false
	}
	if short, ok := r.shortNumber(v.Data, style); ok {
		return Value{Kind: r.Type, Data: short}, true
	}
	n, ok := r.scanNumber(v.Data, style, b)
	if !ok || (n.exponent && !r.takesExponent(v.Kind, n)) {
		return Value{}, false
	}
	return r.fitNumber(n, v.Kind, b)
}

// shortNumber is the fast path, for a number that is canonical but for trailing zeros.
func (r *Reading) shortNumber(text []byte, style Style) ([]byte, bool) {
	digits, negative := cutMinus(text)
	whole := countDigits(digits)
	if whole == 0 || (digits[0] == '0' && (whole > 1 || negative)) {
		return nil, false
	}
	if whole == len(digits) {
		return text, whole <= exactDigits || (r.Type == Int && whole <= safeIntDigits)
	}
	fraction := digits[whole+1:]
	if r.Type == Int || style != Point || digits[whole] != '.' || len(digits) > exactDigits+1 ||
		len(fraction) == 0 || countDigits(fraction) != len(fraction) || (r.Type == Float && digits[0] == '0') {
		return nil, false
	}
	return trimFraction(text), true
}

// trimFraction drops the zeros that end a number with a point, and then a point that ends it.
func trimFraction(text []byte) []byte {
	end := len(text)
	for text[end-1] == '0' {
		end--
	}
	if text[end-1] == '.' {
		end--
	}
	return text[:end]
}

func countDigits(text []byte) int {
	for i, c := range text {
		if !isDigit(c) {
			return i
		}
	}
	return len(text)
}

// number is a number that has been respelled in JSON syntax.
type number struct {
	text     []byte
	whole    int // digits before the point
	fraction bool
	exponent bool
}

// scanNumber reads a sign, grouped digits, a fraction and an exponent in the given style.
func (r *Reading) scanNumber(text []byte, style Style, b *Batch) (n number, ok bool) {
	if len(text) > maxNumberBytes {
		return n, false
	}
	out := b.Buffer
	text, negative := cutSign(text, r.Asked)
	if negative {
		out = append(out, '-')
	}
	for r.Asked && len(text) > 1 && text[0] == '0' && isDigit(text[1]) {
		text = text[1:]
	}
	start := len(out)
	if out, text, ok = r.appendGroups(out, text, style); !ok {
		return n, false
	}
	n.whole = len(out) - start
	if len(text) > 1 && isDigit(text[1]) && (style == Point && text[0] == '.' || style == Comma && text[0] == ',') {
		if n.whole == 0 {
			out = append(out, '0')
		}
		end := 1 + countDigits(text[1:])
		out, text, n.fraction = append(append(out, '.'), text[1:end]...), text[end:], true
	}
	if n.whole == 0 && !n.fraction {
		return n, false
	}
	if len(text) > 0 {
		if !isExponent(text) {
			return n, false
		}
		out, n.exponent = append(append(out, 'e'), text[1:]...), true
	}
	n.text = b.Take(Number, out).Data
	return n, true
}

// cutSign takes a plus only when asked: it marks a phone number more often than a sum.
// So it is with the signs of bookkeeping, 5- and (5), which may be a range or a footnote.
func cutSign(text []byte, asked bool) (rest []byte, negative bool) {
	if rest, found := bytes.CutPrefix(text, []byte("−")); found {
		return rest, true
	}
	switch last := len(text) - 1; {
	case !asked || last < 1:
	case text[0] == '+':
		return text[1:], false
	case text[last] == '-':
		return text[:last], true
	case text[0] == '(' && text[last] == ')':
		return text[1:last], true
	}
	return cutMinus(text)
}

func isExponent(text []byte) bool {
	if len(text) < 2 || (text[0] != 'e' && text[0] != 'E') {
		return false
	}
	digits := text[1:]
	if digits[0] == '+' || digits[0] == '-' {
		digits = digits[1:]
	}
	return len(digits) > 0 && countDigits(digits) == len(digits)
}

// groupMarks part thousands in every style.
var groupMarks = [][]byte{[]byte("'"), []byte("’"), []byte("\u00a0"), []byte("\u202f"), []byte("\u2009")}

// appendGroups appends the digits before the fraction, without the marks between thousands.
func (r *Reading) appendGroups(out, text []byte, style Style) (grown, rest []byte, ok bool) {
	first := countDigits(text)
	if first > 1 && text[0] == '0' {
		return out, text, false
	}
	out, rest = append(out, text[:first]...), text[first:]
	mark := groupMark(rest, style)
	if mark == nil || first == 0 || first > 3 || text[0] == '0' {
		return out, rest, true
	}
	groups := 1
	for ; bytes.HasPrefix(rest, mark) && countDigits(rest[len(mark):]) == 3; groups++ {
		out, rest = append(out, rest[len(mark):][:3]...), rest[len(mark)+3:]
	}
	return out, rest, r.Asked || groups != 4 || len(rest) > 0 || !isAddress(text)
}

func groupMark(text []byte, style Style) []byte {
	if len(text) == 0 {
		return nil
	}
	if style == Point && text[0] == ',' || style == Comma && text[0] == '.' || style != Plain && text[0] == ' ' {
		return text[:1]
	}
	for _, mark := range groupMarks {
		if bytes.HasPrefix(text, mark) {
			return mark
		}
	}
	return nil
}

// isAddress tells 192.168.100.200 from a number in the billions.
func isAddress(text []byte) bool {
	for part := range bytes.SplitSeq(text, []byte(".")) {
		if _, err := strconv.ParseUint(string(part), 10, 8); err != nil {
			return false
		}
	}
	return true
}

// takesExponent keeps codes such as 12E3 and 2310009E13 text, and exponents out of new decimal columns.
func (r *Reading) takesExponent(kind Kind, n number) bool {
	switch {
	case r.Asked:
		return true
	case kind == Untyped:
		return r.Type == Float && (n.fraction || n.whole == 1)
	case r.Type == Float:
		return true
	}
	f, _ := strconv.ParseFloat(string(n.text), 64)
	return r.Known && r.Type == Decimal && kind == Number && math.Abs(f) > 1e-15 && math.Abs(f) < 1e21
}

// fitNumber gives n in the reading's type if every digit survives.
func (r *Reading) fitNumber(n number, kind Kind, b *Batch) (Value, bool) {
	text := n.text
	if n.fraction && !n.exponent {
		text = trimFraction(text)
	}
	if string(text) == "-0" {
		text = text[1:]
	}
	if !n.exponent && bytes.IndexByte(text, '.') < 0 {
		_, err := strconv.ParseInt(string(text), 10, 64)
		if r.Type == Int {
			return Value{Kind: Int, Data: text}, err == nil && (r.Whole || !n.fraction)
		}
		// So long an integer is a code, even where a float64 happens to hold it.
		if err != nil && !n.fraction && !r.Known && !r.Asked && kind != Float {
			return Value{}, false
		}
	}
	if r.Type == Decimal && !n.exponent && len(text) <= exactDigits {
		return Value{Kind: Decimal, Data: text}, true
	}
	f, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return Value{}, false
	}
	if r.Type == Float {
		out := b.Take(Float, AppendFloat(b.Buffer, f))
		return out, r.Asked || sameDigits(out.Data, text)
	}
	out := b.Take(r.Type, AppendDecimal(b.Buffer, f))
	return out, sameDigits(out.Data, text) && (r.Type == Decimal || (f == math.Trunc(f) && math.Abs(f) < 1<<63))
}

// sameDigits reports whether two spellings of nearly the same number have the same significant digits.
func sameDigits(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	var roomA, roomB [32]byte
	return bytes.Equal(significant(roomA[:0], a), significant(roomB[:0], b))
}

func significant(dst, text []byte) []byte {
	for _, c := range text {
		if c == 'e' {
			break
		}
		if isDigit(c) {
			dst = append(dst, c)
		}
	}
	return bytes.Trim(dst, "0")
}
