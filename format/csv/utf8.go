package csv

import (
	"encoding/binary"
	"unicode/utf8"
)

// validator checks the encoding of records. Once several in a row are asked for it checks the
// rest of the chunk at one go, which is cheaper unless most are skipped.
type validator struct {
	data       []byte
	end, run   int // where the last record ended, and how many came without a gap
	restIsGood bool
}

func (v *validator) valid(start, end int) bool {
	const longRun = 8
	if v.restIsGood {
		return true
	}
	if v.run < longRun && start > v.end+len("\r\n") {
		v.run = 0
	}
	v.end = end
	if v.run++; v.run == longRun {
		v.restIsGood = validUTF8(v.data[start:])
	}
	return utf8.Valid(v.data[start:end])
}

// validUTF8 is utf8.Valid without a branch that depends on the text. Scattered accents, which
// make the processor guess wrong at each, would otherwise take a quarter of the parser's time.
func validUTF8(data []byte) bool {
	const highBits = 0x80 * eachByte
	var kept [256]uint64
	state, previous := uint64(betweenRunes), uint64(0)
	for len(data) >= 8*len(kept) {
		// Words of ASCII change nothing, unless they cut a character short.
		block, count := (*[8 * len(kept)]byte)(data), uint(0)
		for i := 0; i <= len(block)-8; i += 8 {
			word := binary.LittleEndian.Uint64(block[i:])
			kept[count%uint(len(kept))] = word
			marks := word&highBits | previous>>63
			count += uint((marks | -marks) >> 63)
			previous = word
		}
		for _, word := range kept[:count] {
			for range 2 {
				state = step(step(step(step(state, byte(word)), byte(word>>8)), byte(word>>16)), byte(word>>24))
				word >>= 32
			}
		}
		data = data[len(block):]
	}
	for _, c := range data {
		state = step(state, c)
	}
	return state%64 == betweenRunes
}

// The states of the check. Each is where, in an entry of transitions, its successor stands.
const (
	invalid = iota * 6
	betweenRunes
	needsOne
	needsTwo
	needsThree
	afterE0 // these four narrow the next byte, against overlong forms, surrogates and too high a code
	afterED
	afterF0
	afterF4
)

func step(state uint64, c byte) uint64 { return transitions[c] >> (state % 64) }

var transitions = func() (table [256]uint64) {
	for _, t := range []struct{ from, low, high, to uint64 }{
		{betweenRunes, 0x00, 0x7f, betweenRunes}, {betweenRunes, 0xc2, 0xdf, needsOne},
		{betweenRunes, 0xe0, 0xe0, afterE0}, {betweenRunes, 0xe1, 0xec, needsTwo},
		{betweenRunes, 0xed, 0xed, afterED}, {betweenRunes, 0xee, 0xef, needsTwo},
		{betweenRunes, 0xf0, 0xf0, afterF0}, {betweenRunes, 0xf1, 0xf3, needsThree}, {betweenRunes, 0xf4, 0xf4, afterF4},
		{needsOne, 0x80, 0xbf, betweenRunes}, {needsTwo, 0x80, 0xbf, needsOne}, {needsThree, 0x80, 0xbf, needsTwo},
		{afterE0, 0xa0, 0xbf, needsOne}, {afterED, 0x80, 0x9f, needsOne},
		{afterF0, 0x90, 0xbf, needsTwo}, {afterF4, 0x80, 0x8f, needsTwo},
	} {
		for c := t.low; c <= t.high; c++ {
			table[c] |= t.to << t.from
		}
	}
	return table
}()
