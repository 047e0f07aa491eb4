package mapping

import (
	"bytes"
	"maps"

	"github.com/garner/garner/internal/expression"
	"github.com/garner/garner/record"
)

// types holds how one source's untyped cells are read by the steps that compute with them.
// It is filled by observing rows, then settled, and from then on shared and never changed.
type types struct {
	prior record.Prior
	nulls []string
	// observing is set until it is settled, surveying if it sees the whole input, and final once it has.
	observing, surveying, final bool
	columns                     map[string]*columnType
	context                     record.Context
}

// columnType is the guess for one column.
type columnType struct {
	guess record.Guess
	// aside marks a column that is observed only for what it says about the others' style.
	aside bool
	// figures and words count the values that look typed and those that do not, a repeated word once.
	figures, words int
	lastWord       []byte
	// codes says that a leading zero makes it text by nature, and not numbers that fit no one type.
	codes bool

	verdict record.Verdict
	// doubt is what a cell that is not typed is to an expression.
	doubt expression.Doubt
}

// column gives the guess with this ID. as is the type that a rule asks for, if any.
func (b *binder) column(id string, as record.Kind) *columnType {
	if c := b.types.columns[id]; c != nil {
		return c
	}
	prior := b.prior
	prior.Type, prior.Fixed = as, as != record.Null
	c := &columnType{}
	if was, known := b.in.Readings[id]; known && was.Type != record.Text {
		prior.Style, c.figures = was.Style, 1<<30
	} else if known && !prior.Fixed {
		prior.Type, c.codes = record.Text, true
	}
	if c.guess = record.NewGuess(prior); b.observing {
		b.types.columns[id] = c
	} else {
		c.settle(b.context) // a field that the first rows did not have
	}
	return c
}

// observeAll lets every column have its say on the style of numbers, as in a plain load.
func (b *binder) observeAll() {
	for slot := range b.in.Fields {
		id := "aside " + b.ids[slot]
		c := b.types.columns[id]
		if c == nil {
			c = &columnType{guess: record.NewGuess(b.prior), aside: true}
			b.types.columns[id] = c
		}
		b.ops = append(b.ops, op{run: func(f *frame) { c.guess.Observe(f.cells[slot], f.line, f.out) }})
	}
}

var anyType = record.NewGuess(record.Prior{})

// observe leaves out a stray value, which fits no type even alone, so that it costs its row and not its column.
// A leading zero is no stray: it makes a column of codes.
func (c *columnType) observe(v record.Value, f *frame) {
	trimmed := bytes.TrimSpace(v.Data)
	if len(trimmed) == 0 {
		return
	}
	if _, fits := c.verdict.Convert(v, f.out); !fits && isStray(trimmed, f) {
		if isLongNumber(trimmed) {
			c.figures++
		} else if !bytes.Equal(trimmed, c.lastWord) {
			c.words, c.lastWord = c.words+1, append(c.lastWord[:0], trimmed...)
		}
		return
	}
	c.codes = c.codes || isCode(trimmed)
	if c.figures++; c.guess.Observe(v, f.line, f.out) {
		c.verdict = c.guess.Verdict(record.Context{})
		if c.verdict.Type == record.Text {
			c.verdict.Type = record.Null // so that nothing fits, and strays are still told apart
		}
	}
}

func isCode(text []byte) bool {
	return len(text) > 1 && text[0] == '0' && len(bytes.Trim(text, "0123456789")) == 0
}

// isLongNumber tells a number that has too many digits for a column, and not for an expression.
func isLongNumber(text []byte) bool {
	const fitting = 15
	return len(text) > fitting && len(bytes.Trim(bytes.TrimPrefix(text, []byte("-")), "0123456789")) <= len(".")
}

func isStray(trimmed []byte, f *frame) bool {
	if isCode(trimmed) {
		return false
	}
	alone := anyType
	alone.Observe(record.Value{Kind: record.Untyped, Data: trimmed}, 0, f.out)
	verdict := alone.Verdict(record.Context{})
	return verdict.Type == record.Text && !verdict.Open
}

func (c *columnType) settle(context record.Context) {
	c.verdict, c.doubt = c.guess.Verdict(context), expression.Stray
	switch v := &c.verdict; {
	case c.guess.Prior().Fixed:
		if v.Ambiguous {
			v.Reading = record.Reading{Type: c.guess.Prior().Type, Asked: true}
		}
		v.Whole = true
	case c.words > c.figures:
		*v, c.doubt = record.Verdict{Type: record.Text}, 0
	case v.Ambiguous:
		c.doubt = expression.Unsettled
	case v.Type == record.Text && c.codes:
		c.doubt = 0
	}
}

// settle ends the observing, and reports whether the rest of the input could change a verdict without any misfit.
func (t *types) settle() (open bool) {
	for _, c := range t.columns {
		t.context.Add(&c.guess)
	}
	maps.DeleteFunc(t.columns, func(_ string, c *columnType) bool { return c.aside })
	for _, c := range t.columns {
		c.settle(t.context)
		// 1.234 is taken as it seems, until a later 1,5 shows that it was not.
		numeric := c.verdict.Type != record.Text
		undecided := !numeric && c.doubt != 0 && !c.guess.Prior().Fixed // a later code would make it plain text
		open = open || undecided || c.verdict.Open || (numeric && c.guess.Verdict(record.Context{Semicolons: true}).Ambiguous)
	}
	t.observing, t.final = false, t.surveying
	t.surveying = false
	return open
}

// readings gives Schema.Readings for the output.
func (t *types) readings(in *record.Schema) map[string]record.Reading {
	if t.observing || len(t.columns) == 0 {
		return in.Readings
	}
	all := map[string]record.Reading{}
	maps.Copy(all, in.Readings)
	for id, c := range t.columns {
		if c.verdict.Type != record.Null && !c.verdict.Ambiguous && (c.verdict.Type != record.Text || c.doubt == 0) {
			all[id] = record.Reading{Type: c.verdict.Type, Style: c.verdict.Style}
		}
	}
	return all
}

// overturns reports whether a value that does not fit the verdict shows it to be wrong.
func (t *types) overturns(c *columnType, v record.Value, f *frame) bool {
	if t.final || isBlank(v) {
		return false
	}
	if c.guess.Prior().Fixed {
		guess := c.guess
		return guess.Observe(v, f.line, f.out)
	}
	// The first value of a column says whether it is one of words.
	return c.figures == 0 || !isStray(bytes.TrimSpace(v.Data), f)
}

// reader gives a function that reads a slot's cell as the type of its column. It reports false for a cell that stays text.
func (b *binder) reader(slot int) (*columnType, func(*frame) (record.Value, bool)) {
	c, t := b.column(b.ids[slot], record.Null), b.types
	if b.observing {
		return c, func(f *frame) (record.Value, bool) {
			v := f.cells[slot]
			if v.Kind == record.Untyped {
				c.observe(v, f)
			}
			return v, v.Kind != record.Untyped
		}
	}
	return c, func(f *frame) (record.Value, bool) {
		v := f.cells[slot]
		if v.Kind != record.Untyped || c.verdict.Type == record.Text {
			return v, v.Kind != record.Untyped
		}
		typed, fits := c.verdict.Convert(v, f.out)
		if fits {
			return typed, true
		} else if isBlank(v) {
			return record.Value{}, true
		} else if t.overturns(c, v, f) {
			f.outcome = overturned
		}
		return v, false
	}
}

// typedCell is where a cell stands as expressions see it. Its slot only orders the ops.
type typedCell struct {
	slot  int
	value *expression.Value
}

// typeInto adds an op that types a slot's cell.
func (b *binder) typeInto(value *expression.Value, slot int) typedCell {
	typed := typedCell{b.newSlot("typed", record.Value{}), value}
	c, read := b.reader(slot)
	b.ops = append(b.ops, op{reads: []int{slot}, writes: []int{typed.slot}, run: func(f *frame) {
		if cell := &f.cells[slot]; cell.Kind != record.Untyped {
			value.SetCell(*cell, cell.Data, f.out)
		} else if v, ok := read(f); ok {
			value.SetCell(v, cell.Data, f.out)
		} else {
			*value = expression.Doubtful(v.Data, c.doubt)
		}
	}})
	return typed
}

func isBlank(v record.Value) bool {
	// Nearly every value is told by its first byte.
	return len(v.Data) == 0 || ((v.Data[0] <= ' ' || v.Data[0] >= 0x80) && len(bytes.TrimSpace(v.Data)) == 0)
}
