package web

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/record"
)

// read gives the value that somebody means by what they typed, which is null if that is nothing. Its error is for them to read.
func (l *language) read(kind record.Kind, typed string) (record.Value, error) {
	if !utf8.ValidString(typed) || strings.ContainsRune(typed, 0) {
		return record.Value{}, errors.New(l.say("This is not valid text."))
	}
	if len(typed) > store.MaxValueBytes {
		return record.Value{}, l.tooLong(store.MaxValueBytes)
	}
	if kind != record.Text {
		typed = strings.TrimSpace(typed)
	}
	if typed == "" {
		return record.Value{}, nil
	}
	if kind == record.Text {
		return record.TextValue(typed), nil
	}
	if isNumber(kind) {
		return l.readNumber(kind, typed)
	}
	if before, ok := strings.CutSuffix(typed, " UTC"); ok && kind == record.Instant {
		typed = before
	}
	if v, ok := convert(kind, l.dateStyle, typed); ok {
		return v, nil
	}
	return record.Value{}, errors.New(l.misfit(kind))
}

// readNumber takes the language's own marks, and a decimal point in any language, unless the two would disagree.
func (l *language) readNumber(kind record.Kind, typed string) (record.Value, error) {
	own, ok := convert(kind, l.numberStyle, typed)
	if !ok {
		if own, ok = convert(kind, record.Point, typed); !ok || strings.Contains(typed, ",") {
			return record.Value{}, errors.New(l.misfit(kind))
		}
		return own, nil
	}
	asFraction := record.Value{Kind: record.Decimal, Data: []byte(strings.Replace(typed, l.groupMark, ".", 1))}
	if kind != record.Int && strings.Contains(typed, l.groupMark) && asFraction.LooksGrouped() {
		return record.Value{}, doubt(l.say("This can be read in two ways. Write %s or %s.",
			own.String(), strings.Replace(typed, l.groupMark, l.decimalMark, 1)))
	}
	return own, nil
}

// doubt is the error of a text that fits its type, but as two different values.
type doubt string

func (d doubt) Error() string { return string(d) }

func convert(kind record.Kind, style record.Style, text string) (record.Value, bool) {
	reading := record.Reading{Type: kind, Style: style, Asked: true}
	return reading.Convert(record.TextValue(text), &record.Batch{})
}

// tooLong words a limit in characters, though some take more room than others.
func (l *language) tooLong(limit int64) error {
	return errors.New(l.say("This is too long. There is room for about %s characters.", l.count(limit)))
}

// misfit says what a value of a type looks like.
func (l *language) misfit(kind record.Kind) string {
	switch kind {
	case record.Int:
		return l.say("Enter a whole number.")
	case record.Decimal, record.Float:
		return l.say("Enter a number, such as 12.5, of at most 15 digits.")
	case record.Bool:
		return l.say("Choose yes or no.")
	case record.Date:
		return l.say("Enter a date, such as 2024-03-01.")
	case record.Timestamp, record.Instant:
		return l.say("Enter a date and a time, such as 2024-03-01 09:30.")
	case record.JSON:
		return l.say("Enter a list or an object in JSON.")
	}
	return l.say("This value does not fit here.")
}

// posted gives a field of a form with the line ends that were typed, which browsers send as CRLF.
func (r *request) posted(name string) string {
	return strings.ReplaceAll(r.PostForm.Get(name), "\r\n", "\n")
}
