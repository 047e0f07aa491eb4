package record

import (
	"bytes"
	"fmt"
)

func (g *Guess) explainAmbiguity(style Style) string {
	if style == Point {
		return fmt.Sprintf("%s may have a decimal mark or a thousands mark; --decimal point or --decimal comma settles it", g.last)
	}
	return fmt.Sprintf("%s may have the day or the month first; --date-order dmy or --date-order mdy settles it", g.last)
}

func (e example) String() string {
	if e.line == 0 {
		return fmt.Sprintf("%q", e.text)
	}
	return fmt.Sprintf("%q (line %d)", e.text, e.line)
}

func (g *Guess) explain() string {
	stray := bytes.TrimPrefix([]byte(g.stray.text), []byte("-"))
	digits := countDigits(stray)
	switch {
	case len(g.candidates) == 0 || (g.prior.Type == Null && g.typed*2 < g.seen):
		return ""
	case g.stray == example{}:
		return fmt.Sprintf("%s is not written like the values before it", g.last)
	case g.strayWhy != "":
		return fmt.Sprintf("%s %s", g.stray, g.strayWhy)
	case digits == len(stray) && digits > 1 && stray[0] == '0':
		return fmt.Sprintf("%s would lose its leading zero", g.stray)
	case len(stray) > exactDigits && len(bytes.Trim(stray, "0123456789.")) == 0:
		return fmt.Sprintf("%s has more digits than a number column keeps", g.stray)
	case looksTyped(stray):
		return fmt.Sprintf("%s is not a plain number or a date with its full year; --type can name the type", g.stray)
	}
	return fmt.Sprintf("%s does not fit the other values; --null reads a word as empty", g.stray)
}

// explainStray gives the cause, where a value that fits no candidate is a sound number or time by itself.
func (g *Guess) explainStray(v Value, scratch *Batch) string {
	alone := NewGuess(Prior{})
	alone.state.fits = alone.fitting(Value{Kind: Untyped, Data: v.Data}, alone.state.fits, scratch)
	if alone.state.fits == 0 {
		return ""
	}
	switch kind := alone.narrowest(alone.possibleStyles()[0]).Type; {
	case v.Kind == Text && (isNumber(kind) || kind == Bool):
		return "is a string in the source; --type can name the type"
	case !isTime(kind) || !isTime(g.prior.Type):
		return ""
	case (kind == Instant) != (g.prior.Type == Instant):
		return "differs from the stored times in having an offset or none; --type can name the type"
	case kind > g.prior.Type:
		return "has a time of day, and the stored keys have none"
	}
	return "has day and month in another order than before; --date-order can name it"
}
