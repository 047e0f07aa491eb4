package record

import (
	"bytes"
	"math/bits"
	"regexp"
	"slices"
)

// Prior is what is known of a column before its values are seen.
type Prior struct {
	// Type is what the column is so far. A guess only widens it: int to decimal to float, date to
	// timestamp, anything to text.
	Type Kind
	// Style is the style that earlier inputs settled.
	Style Style
	// Fixed says that the user named Type. Values that do not fit are then bad, and change nothing.
	Fixed bool
	// Key keeps the column from being a decimal or float, in which different keys could become equal.
	Key bool
	// Time says that the column holds dates or times. Other values are bad, and change nothing.
	Time bool
	// Decimal and DateOrder are the styles that the user named, if not Plain.
	Decimal, DateOrder Style
}

// Guess finds the narrowest reading that fits every value of a column. A copy is independent.
type Guess struct {
	prior      Prior
	candidates []Reading // narrowest first, and never changed
	numbers    uint32    // a bit for each of them that is a number
	times      uint32    // and for each that is a date or time
	state      evidence

	// For explaining a column that stayed text.
	seen, typed int
	stray, last example
	strayWhy    string
}

// evidence is all that values have shown. It only ever moves one way, so guessing again ends.
type evidence struct {
	fits     uint32 // a bit for each candidate that every value fitted
	value    bool   // something other than white space
	blank    bool
	commas   bool // a comma in an untyped value
	spaces   bool // a space inside one
	fraction bool // a comma or point in one
	amounts  bool // one of the first values has a decimal comma, even if it is no plain number
}

type example struct {
	text string
	line int64
}

// explainSample is how many values are looked at to say whether a column looks typed.
const explainSample = 100

// NewGuess starts the guess for one column.
func NewGuess(prior Prior) Guess {
	g := Guess{prior: prior}
	for _, kind := range prior.types() {
		for _, style := range prior.styles(kind) {
			if isNumber(kind) {
				g.numbers |= 1 << len(g.candidates)
			} else if isTime(kind) {
				g.times |= 1 << len(g.candidates)
			}
			g.candidates = append(g.candidates, Reading{
				Type: kind, Style: style, Known: prior.Type != Null, Asked: prior.Fixed,
				Whole: prior.Key || prior.Type == Int,
			})
		}
	}
	g.state.fits = 1<<len(g.candidates) - 1
	return g
}

func (p Prior) types() []Kind {
	switch {
	case p.Type == Text:
		return nil
	case p.Fixed && isNumber(p.Type):
		// The widest, so that 1.234 is not taken for 1234 only because the type is int.
		return []Kind{Float}
	case p.Fixed:
		return []Kind{p.Type}
	case p.Type == Null && p.Time:
		return []Kind{Date, Timestamp, Instant}
	case p.Type == Null:
		return []Kind{Bool, Int, Decimal, Float, Date, Timestamp, Instant, JSON, Bytes}
	case isNumber(p.Type):
		return []Kind{Int, Decimal, Float}[p.Type-Int:]
	case p.Type == Date && !p.Key:
		return []Kind{Date, Timestamp}
	}
	return []Kind{p.Type}
}

func (p Prior) styles(kind Kind) []Style {
	switch {
	case isNumber(kind) && p.Decimal != Plain:
		return []Style{Plain, p.Decimal}
	case isNumber(kind):
		return []Style{Plain, Point, Comma}
	case !isTime(kind):
		return []Style{Plain}
	case p.DateOrder != Plain:
		return []Style{Plain, p.DateOrder}
	case p.Style == DayFirst || p.Style == MonthFirst:
		return []Style{Plain, p.Style}
	}
	return []Style{Plain, DayFirst, MonthFirst}
}

func isNumber(kind Kind) bool { return kind >= Int && kind <= Float }

func isTime(kind Kind) bool { return kind >= Date && kind <= Instant }

// Prior gives what the guess started from.
func (g *Guess) Prior() Prior { return g.prior }

// Observe takes one value into account, and reports whether it told anything new. It uses the buffer of scratch.
func (g *Guess) Observe(v Value, line int64, scratch *Batch) bool {
	explaining := g.seen < explainSample && len(g.candidates) > 0
	if v.IsNull() || (!explaining && (g.state.fits == 0 || g.isOrdinary(v))) {
		return false
	}
	if g.state.fits != 0 && g.isOrdinary(v) {
		g.seen, g.typed = g.seen+1, g.typed+1
		return false
	}
	before := g.state
	trimmed := bytes.TrimSpace(v.Data)
	if v.Kind == Untyped && len(trimmed) == 0 {
		g.state.blank = true
		return g.state != before
	}
	fits := g.fitting(v, g.state.fits, scratch)
	if fits == 0 && (g.prior.Fixed || g.prior.Time) {
		return false
	}
	if fits != g.state.fits || !g.state.value {
		g.last = example{Shorten(v.String()), line}
	}
	if explaining || (fits == 0 && g.state.fits != 0) {
		g.seen++
		alone := fits != 0 || g.fitting(v, 1<<len(g.candidates)-1, scratch) != 0
		if alone || (v.Kind != Text && looksTyped(trimmed)) {
			g.typed++
		}
		if !alone && g.stray.text == "" {
			g.stray, g.strayWhy = example{Shorten(v.String()), line}, g.explainStray(v, scratch)
		}
		g.state.amounts = g.state.amounts || (v.Kind == Untyped && bytes.IndexByte(trimmed, ',') >= 0 && commaAmount.Match(trimmed))
	}
	g.state.fits, g.state.value = fits, true
	if fits != 0 && (v.Kind == Untyped || g.prior.Fixed && v.Kind == Text) {
		g.state.commas = g.state.commas || bytes.IndexByte(trimmed, ',') >= 0
		g.state.spaces = g.state.spaces || bytes.IndexByte(trimmed, ' ') >= 0
		g.state.fraction = g.state.fraction || bytes.ContainsAny(trimmed, ",.")
	}
	return g.state != before
}

// isOrdinary reports whether v is a short, plain integer in a column of numbers, where it fits every candidate.
func (g *Guess) isOrdinary(v Value) bool {
	return g.state.value && g.state.fits&^g.numbers == 0 && (v.Kind == Untyped || v.Kind == Number || v.Kind == Int) &&
		len(v.Data) > 0 && len(v.Data) <= exactDigits && countDigits(v.Data) == len(v.Data) && (v.Data[0] != '0' || len(v.Data) == 1)
}

// fitting gives those of the candidates in among that v fits.
func (g *Guess) fitting(v Value, among uint32, scratch *Batch) uint32 {
	if among&g.numbers != 0 && among&g.times != 0 {
		among &^= g.ruledOut(bytes.TrimSpace(v.Data))
	}
	kept := len(scratch.Buffer)
	for rest := among; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros32(rest)
		if _, ok := g.candidates[i].Convert(v, scratch); !ok {
			among &^= 1 << i
		} else if r := &g.candidates[i]; r.Style == Plain && isTime(r.Type) {
			// A plain date means the same in the other styles of its type, which come next, and as a timestamp.
			for i++; i < len(g.candidates) && g.candidates[i].Type <= max(r.Type, Timestamp); i++ {
				rest &^= 1 << i
			}
		}
		scratch.Buffer = scratch.Buffer[:kept]
	}
	return among
}

// ruledOut gives candidates that text cannot fit, for less than it costs to try them.
func (g *Guess) ruledOut(text []byte) (candidates uint32) {
	switch {
	case len(text) == 0:
		return 0
	case !slices.ContainsFunc(text, isDigit):
		return g.numbers | g.times
	case slices.ContainsFunc(text, func(c byte) bool { return (c|0x20)-'a' < 26 && c|0x20 != 'e' }):
		candidates = g.numbers
	}
	s := timeScanner{rest: text}
	s.weekday()
	if s.date(&Reading{Style: DayFirst, Asked: true}); s.failed {
		candidates |= g.times
	}
	return candidates
}

// commaAmount matches 7,50 however it is signed or priced: +7,50 and 1.007,50- and 7,50 €.
var commaAmount = regexp.MustCompile(`^[-+(\p{Sc} ]*\d+(\.\d{3})*,\d\d?[-)%\p{Sc}\p{Zs}]*( [A-Z]{3})?$`)

// looksTyped reports whether a person would take text for a number or a date.
func looksTyped(text []byte) bool {
	return bytes.ContainsAny(text, "0123456789") && len(bytes.TrimLeft(text, "0123456789 .,-+/:%$€£()")) == 0
}

// Shorten cuts a value down to what a message can show.
func Shorten(text string) string {
	const most = 60
	count := 0
	for i := range text {
		if count++; count > most {
			return text[:i] + "…"
		}
	}
	return text
}

// Context is what the rest of an input says about a column's numbers.
type Context struct {
	// Semicolons is Schema.Semicolons.
	Semicolons bool
	// Point and Comma say that the values of some column settle that style.
	Point, Comma bool
}

// Add takes into account what the values of one column have settled.
func (c *Context) Add(g *Guess) {
	c.Comma = c.Comma || g.state.amounts
	if styles := g.possibleStyles(); len(styles) == 1 {
		c.Point = c.Point || styles[0] == Point
		c.Comma = c.Comma || styles[0] == Comma
	}
}

func (g *Guess) possibleStyles() []Style {
	var styles []Style
	for i, r := range g.candidates {
		if g.state.fits&(1<<i) != 0 && !slices.Contains(styles, r.Style) {
			styles = append(styles, r.Style)
		}
	}
	slices.Sort(styles)
	return styles
}

// Verdict is how to read a column, given the values seen so far.
type Verdict struct {
	Reading
	// Open says that more values could change the verdict although they fit the reading, so that
	// all must be observed. Otherwise only those that do not fit need be.
	Open bool
	// Ambiguous says that the values fit two styles and mean different things in them.
	Ambiguous bool
	// Remember is the style for the next input's Prior.
	Remember Style
	// Why explains a column that looks typed and is text, and says what settles it. It may be empty.
	Why string
}

// Verdict gives the reading for the values seen so far.
func (g *Guess) Verdict(context Context) Verdict {
	text := Verdict{Type: Text, Remember: g.prior.Style, Open: g.state.fits != 0}
	if g.state.fits == 0 {
		text.Why = g.explain()
		return text
	}
	if !g.state.value && g.prior.Type == Null {
		if !g.state.blank {
			return Verdict{}
		}
		return text
	}
	styles := g.possibleStyles()
	style, ok := g.chooseStyle(styles, context)
	if !ok {
		text.Ambiguous, text.Why = true, g.explainAmbiguity(styles[0])
		return text
	}
	v := Verdict{Reading: g.narrowest(style), Remember: g.remember(style, styles)}
	switch {
	case g.prior.Fixed:
		v.Type = g.prior.Type
	case g.prior.Key && v.Type != Int && isNumber(v.Type):
		text.Why = "a key is never taken for a decimal"
		return text
	case g.prior.Key && v.Type == JSON:
		return text
	case isNumber(v.Type) && g.state.spaces && !g.state.fraction && g.prior.Decimal == Plain && !isNumberStyle(g.prior.Style):
		text.Why = "digits in groups may be a phone number or a code; --decimal point or --decimal comma reads them as numbers"
		return text
	}
	return v
}

func isNumberStyle(style Style) bool { return style == Point || style == Comma }

func (g *Guess) narrowest(style Style) Reading {
	for i, r := range g.candidates {
		if g.state.fits&(1<<i) != 0 && r.Style == style {
			return r
		}
	}
	return Reading{Type: Text}
}

func (g *Guess) chooseStyle(possible []Style, context Context) (Style, bool) {
	switch {
	case slices.Contains(possible, g.prior.Style) && g.prior.Style != Plain:
		return g.prior.Style, true
	case slices.Contains(possible, Plain):
		return Plain, true
	case g.prior.Decimal == Plain && !g.state.fraction && possible[0] == Point:
		return Point, true // only spaces part the digits, and those mean the same in both styles
	case len(possible) == 1:
		return possible[0], true
	}
	// 1.234 is what it seems unless the input shows signs of decimal commas. 1,234 needs a sign of decimal points.
	return Point, possible[0] == Point && g.prior.Style != Mixed && !context.Semicolons && !context.Comma &&
		(!g.state.commas || context.Point)
}

func (g *Guess) remember(style Style, possible []Style) Style {
	switch was := g.prior.Style; {
	case slices.Contains(possible, Plain), isNumberStyle(style) && !g.state.fraction && style != g.prior.Decimal:
		return was
	case was == Plain || was == style || style == g.prior.Decimal || style == g.prior.DateOrder:
		return style
	}
	return Mixed
}
