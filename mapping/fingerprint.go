package mapping

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/garner/garner/record"
)

// Stored keys depend on all that this file does to a value. docs/mapping.md states it.

const fingerprintBytes = 16

// isPhone knows phone, home_phone, tel_2 and fax_number, but not phone_model.
func isPhone(name string) bool {
	words := strings.Split(strings.TrimRight(name, "_0123456789"), "_")
	last := len(words) - 1
	if last > 0 && slices.Contains([]string{"number", "no", "nr"}, words[last]) {
		last--
	}
	return slices.Contains([]string{"phone", "telephone", "tel", "mobile", "fax"}, words[last])
}

// attribute is one shared key name.
type attribute struct {
	name, column string
	phone        bool
}

func (s Fingerprint) attributes(c *compiler) []attribute {
	if len(s.Of) == 0 {
		c.failf(s.line, "fingerprint needs of, as in of: {email: E-Mail}")
	}
	var all []attribute
	var names []string
	for _, pair := range s.Of {
		name := record.SnakeCase(pair.Name)
		if name == "" || slices.Contains(names, name) {
			c.failf(s.lineOf("of"), "the key name %q is empty, or is given twice", pair.Name)
		}
		c.need(s.lineOf("of"), pair.Column)
		all, names = append(all, attribute{name, pair.Column, isPhone(name)}), append(names, name)
	}
	for _, name := range s.Phones {
		if at := slices.Index(names, record.SnakeCase(name)); at >= 0 {
			all[at].phone = true
		} else {
			c.failf(s.lineOf("phones"), "of has no key name %q%s", name, advise(name, names))
		}
	}
	slices.SortFunc(all, func(a, b attribute) int { return cmp.Compare(a.name, b.name) })
	return all
}

func (s Fingerprint) compile(c *compiler) {
	attributes, as := s.attributes(c), cmp.Or(s.As, "fingerprint")
	c.give(s.lineOf("as"), as)
	c.onRows(func(b *binder) {
		h := &hasher{attributes: attributes}
		for _, a := range attributes {
			h.slots, h.names = append(h.slots, b.need(a.column)), append(h.names, appendNetstring(nil, []byte(a.name)))
		}
		b.put(as, b.compute("fingerprint", h.slots, h.hash))
	})
}

// hasher makes fingerprints on one goroutine.
type hasher struct {
	attributes      []attribute
	slots           []int
	names           [][]byte
	encoded, normal []byte
}

func (h *hasher) hash(f *frame) record.Value {
	h.encoded = h.encoded[:0]
	for i, slot := range h.slots {
		v := f.cells[slot]
		if v.Kind != record.Untyped && v.Kind != record.Text {
			v = spellPlainly(v, f.out)
		}
		if h.attributes[i].phone {
			h.normal = appendPhone(h.normal[:0], v.Data)
		} else {
			h.normal = appendNormal(h.normal[:0], trimValue(bytes.TrimSpace(v.Data), f.out))
		}
		if len(h.normal) > 0 {
			h.encoded = appendNetstring(append(h.encoded, h.names[i]...), h.normal)
		}
	}
	if len(h.encoded) == 0 {
		return record.Value{}
	}
	sum := sha256.Sum256(h.encoded)
	return f.out.Take(record.Text, hex.AppendEncode(f.out.Buffer, sum[:fingerprintBytes]))
}

func appendNetstring(dst, data []byte) []byte {
	if size := byte(len(data)); len(data) < 10 {
		dst = append(dst, '0'+size)
	} else if len(data) < 100 {
		dst = append(dst, '0'+size/10, '0'+size%10)
	} else {
		dst = strconv.AppendInt(dst, int64(len(data)), 10)
	}
	return append(append(append(dst, ':'), data...), ',')
}

// spellPlainly writes out a typed number, which may have come with an exponent, and makes JSON canonical.
func spellPlainly(v record.Value, b *record.Batch) record.Value {
	if v.Kind == record.JSON {
		return asJSON(v, b)
	}
	if v.Kind == record.Number || v.Kind == record.Float || v.Kind == record.Decimal {
		reading := record.Reading{Type: record.Decimal, Asked: true}
		if out, ok := reading.Convert(v, b); ok {
			return out
		}
	}
	return v
}

// trimValue spells a plain number or an ISO 8601 time as a typed source would: 2.50 as 2.5, and midnight as its date.
func trimValue(text []byte, b *record.Batch) []byte {
	const digits, dateEnd = "0123456789", len("2006-01-02")
	if len(text) < 3 || (text[0]-'0' > 9 && text[0] != '-') {
		return text
	}
	if len(text) > dateEnd && text[4] == '-' && text[7] == '-' {
		for _, kind := range [...]record.Kind{record.Timestamp, record.Instant} {
			reading := record.Reading{Type: kind}
			if out, ok := reading.Convert(untyped(text), b); ok {
				return bytes.TrimSuffix(out.Data, []byte("T00:00:00"))
			}
		}
	}
	if text[len(text)-1] != '0' {
		return text
	}
	whole, fraction, found := bytes.Cut(bytes.TrimPrefix(text, []byte("-")), []byte("."))
	if !found || len(whole) == 0 || len(bytes.Trim(whole, digits))+len(bytes.Trim(fraction, digits)) > 0 {
		return text
	}
	return bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte("."))
}

// appendPhone keeps the digits, so that +49 (0)30 123, 0049 30 123 and 4930123 are one number.
func appendPhone(dst, text []byte) []byte {
	before, after, _ := bytes.Cut(text, []byte("(0)"))
	start := len(dst)
	if dst = appendDigits(dst, before); len(dst) == start {
		after = text
	}
	dst = appendDigits(dst, after)
	return append(dst[:start], bytes.TrimPrefix(dst[start:], []byte("00"))...)
}
