package csv

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// dialect is how a file spells its rows.
type dialect struct {
	separator byte
	spaced    bool // a space follows each separator, and is no part of the field
}

// scanner finds where records end without looking at their fields.
type scanner struct {
	dialect
	data []byte
	at   int   // where the next record starts
	line int64 // and in which line
	// Where the next of each is, or len(data). One that has fallen behind is looked for again.
	quote, lf, cr int
}

func (d dialect) scan(data []byte, line int64) scanner {
	return scanner{dialect: d, data: data, line: line, quote: -1, lf: -1, cr: -1}
}

// ending says what ended a record.
type ending uint8

const (
	lineEnd   ending = iota
	dataEnd          // more input may add to it
	openQuote        // the data ended inside quotes
)

func (s *scanner) more() bool { return s.at < len(s.data) }

// next gives the next record without its line end.
func (s *scanner) next() ([]byte, ending) {
	data, start, quoted := s.data, s.at, false
	for from := start; ; {
		if s.lf < from {
			s.lf = indexFrom(data, from, '\n')
		}
		if s.cr < from {
			s.cr = indexFrom(data, from, '\r')
		}
		if s.quote < from {
			s.quote = indexFrom(data, from, '"')
		}
		end := min(s.lf, s.cr)
		if s.quote < end {
			quoted = s.endsQuoted(data[from:end], s.quote-from, quoted)
		}
		if end == len(data) {
			s.at = end
			if quoted {
				return data[start:], openQuote
			}
			return data[start:], dataEnd
		}
		from = end + 1
		if s.lf == from && from < len(data) {
			from++
		}
		s.line++
		if !quoted {
			s.at = from
			return data[start:end], lineEnd
		}
	}
}

// endsQuoted reports whether one or more lines end inside quotes, given whether they start so and where the first quote is.
//
// It reads backwards, and seldom far. An even run of quotes changes nothing. An odd run at a field's
// start either opens or closes. Any other odd run either closes or is a stray character, so
// whatever came before, the text after it is outside quotes.
func (d dialect) endsQuoted(line []byte, first int, quoted bool) bool {
	flipped := false
	for end := len(line); end > first; {
		last := lastQuote(line[:end])
		for end = last; end > 0 && line[end-1] == '"'; {
			end--
		}
		if (last-end)%2 == 1 {
			continue
		}
		if !d.startsField(line, end) {
			return flipped
		}
		flipped = !flipped
	}
	return quoted != flipped
}

func (d dialect) startsField(line []byte, at int) bool {
	if at == 0 {
		return true
	}
	c := line[at-1]
	return c == d.separator || c == '\n' || c == '\r' || d.spaced && c == ' ' && at > 1 && line[at-2] == d.separator
}

// isBlank reports whether a record has only separators, white space and empty quotes.
// The exception is a row of nulls as the writer spells it: one pair of quotes, then bare separators.
func (d dialect) isBlank(raw []byte) bool {
	const endOfFile = 0x1a // as DOS programs mark it
	pairs := 0
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case c == d.separator || c == ' ' || c == '\t' || c == endOfFile:
		case c == '"' && i+1 < len(raw) && raw[i+1] == '"' && d.startsField(raw, i):
			pairs++
			i++
		default:
			return false
		}
	}
	return pairs != 1 || raw[0] != '"'
}

func indexFrom(data []byte, from int, c byte) int {
	if i := bytes.IndexByte(data[from:], c); i >= 0 {
		return from + i
	}
	return len(data)
}

const (
	eachByte = 0x0101010101010101
	lowBits  = 0x7f * eachByte
)

// matches sets the top bit of each byte in which word and pattern agree.
func matches(word, pattern uint64) uint64 {
	x := word ^ pattern
	return ^((x&lowBits + lowBits) | x | lowBits)
}

// lastQuote is bytes.LastIndexByte, eight bytes at a time.
func lastQuote(data []byte) int {
	for ; len(data) >= 8; data = data[:len(data)-8] {
		if found := matches(binary.LittleEndian.Uint64(data[len(data)-8:]), '"'*eachByte); found != 0 {
			return len(data) - 1 - bits.LeadingZeros64(found)/8
		}
	}
	return bytes.LastIndexByte(data, '"')
}

const blockSize = 64

// positions gives a bit for each of the first 64 bytes of data, set where it is c.
// Walking these bits costs the processor far fewer wrong guesses than a search for each field.
func positions(data []byte, c byte) uint64 {
	var block *[blockSize]byte
	if cap(data) >= blockSize {
		block = (*[blockSize]byte)(data[:blockSize])
	} else {
		block = new([blockSize]byte)
		copy(block[:], data)
	}
	pattern := uint64(c) * eachByte
	// Each word leaves its marks in another bit of the bytes, which makes an 8 by 8 matrix to transpose.
	x := matches(binary.LittleEndian.Uint64(block[0:]), pattern)>>7 |
		matches(binary.LittleEndian.Uint64(block[8:]), pattern)>>6 |
		matches(binary.LittleEndian.Uint64(block[16:]), pattern)>>5 |
		matches(binary.LittleEndian.Uint64(block[24:]), pattern)>>4 |
		matches(binary.LittleEndian.Uint64(block[32:]), pattern)>>3 |
		matches(binary.LittleEndian.Uint64(block[40:]), pattern)>>2 |
		matches(binary.LittleEndian.Uint64(block[48:]), pattern)>>1 |
		matches(binary.LittleEndian.Uint64(block[56:]), pattern)
	t := (x ^ x>>7) & 0x00aa00aa00aa00aa
	x ^= t ^ t<<7
	t = (x ^ x>>14) & 0x0000cccc0000cccc
	x ^= t ^ t<<14
	t = (x ^ x>>28) & 0x00000000f0f0f0f0
	x ^= t ^ t<<28
	if len(data) < blockSize {
		x &= 1<<len(data) - 1
	}
	return x
}

// countLines counts the line ends in data.
func countLines(data []byte) int64 {
	count := bytes.Count(data, []byte("\n"))
	for at := indexFrom(data, 0, '\r'); at < len(data); at = indexFrom(data, at+1, '\r') {
		if at+1 == len(data) || data[at+1] != '\n' {
			count++
		}
	}
	return int64(count)
}
