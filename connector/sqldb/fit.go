package sqldb

import (
	"bytes"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"

	"github.com/garner/garner/record"
)

var (
	plainNumber = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?$`)
	// anyNumber is what a database takes for one.
	anyNumber = regexp.MustCompile(`^\s*[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?\s*$`)
)

// fit adds a copy of a row to b. Databases round and trim without a word, so it refuses what would not come back as it is.
func (p *plan) fit(b *record.Batch, row []record.Value, line int64) *record.Error {
	out := b.AddRow(line)
	for i, at := range p.fields {
		v, c := &row[at], &p.columns[i]
		if v.IsNull() {
			if slices.Contains(p.key, c.Name) {
				return &record.Error{Line: line, Column: c.Name, Reason: "the key is empty"}
			}
			continue
		}
		if v.Kind != c.Kind || c.Scale >= 0 || c.Single {
			converted, ok := p.convert(*v, c)
			if !ok {
				return &record.Error{
					Line: line, Column: c.Name, Reason: fmt.Sprintf("the type %s would change %q", c.Declared, record.Shorten(row[at].String())),
					Hint: "widen the table's column, or convert the value in a step",
				}
			}
			out[i] = b.Keep(converted.Kind, converted.Data)
			continue
		}
		start := len(b.Buffer)
		b.Buffer = append(b.Buffer, v.Data...)
		out[i].Kind, out[i].Data = v.Kind, b.Buffer[start:]
	}
	return nil
}

func (p *plan) convert(v record.Value, c *Column) (record.Value, bool) {
	switch {
	case c.Kind == record.Null, p.flexible && v.Kind == record.Bytes:
	case c.Kind == record.Text:
		v.Kind = record.Text
	case c.Kind == record.Bytes && v.Kind != record.Bytes:
		v = record.Value{Kind: record.Bytes, Data: record.AppendBytes(nil, v.Data)}
	case c.Kind >= record.Int && c.Kind <= record.Float:
		return p.convertNumber(v, c)
	case c.Kind >= record.Date && c.Kind <= record.Instant && v.Kind >= record.Timestamp && v.Kind <= record.Instant:
		clock := bytes.TrimSuffix(v.Data[len("2006-01-02"):], []byte("Z"))
		return v, (c.Kind != record.Date || string(clock) == "T00:00:00") && withinScale(clock, c.Scale)
	}
	return v, true
}

func (p *plan) convertNumber(v record.Value, c *Column) (record.Value, bool) {
	switch {
	case v.Kind == record.Bool:
		return record.Value{Kind: record.Int, Data: map[bool][]byte{false: {'0'}, true: {'1'}}[v.Bool()]}, true
	case v.Kind == record.Text && c.Kind == record.Float && p.flexible && (v.String() == "+Inf" || v.String() == "-Inf"):
		return record.Value{Kind: record.Float, Data: v.Data}, true // as an infinity is read
	case v.Kind > record.Float && !anyNumber.Match(v.Data):
		return v, true // it is kept as it is, or refused
	case v.Kind == record.Text && !plainNumber.Match(v.Data):
		return v, false
	case c.Single:
		return v, fitsFloat(v, 32)
	case c.Kind == record.Float:
		return v, v.Kind == record.Decimal || v.Kind == record.Float || fitsFloat(v, 64)
	case p.flexible:
		_, err := strconv.ParseInt(v.String(), 10, 64)
		return v, v.Kind != record.Text || err == nil || fitsFloat(v, 64)
	case v.Kind == record.Float:
		v = record.Value{Kind: record.Decimal, Data: record.AppendDecimal(nil, v.Float())}
	}
	return v, withinScale(v.Data, c.Scale)
}

func withinScale(text []byte, scale int) bool {
	_, fraction, _ := bytes.Cut(text, []byte("."))
	return scale < 0 || len(bytes.TrimRight(fraction, "0")) <= scale
}

// fitsFloat reports whether a float of so many bits gives a number back.
func fitsFloat(v record.Value, bits int) bool {
	if bits == 64 && len(v.Data) <= 15 {
		return true
	}
	f, err := strconv.ParseFloat(v.String(), bits)
	if wide, _ := strconv.ParseFloat(v.String(), 64); err != nil || (v.Kind == record.Float && wide == f) {
		return err == nil
	}
	given, ok := new(big.Rat).SetString(v.String())
	back, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'g', -1, bits))
	return ok && given.Cmp(back) == 0
}
