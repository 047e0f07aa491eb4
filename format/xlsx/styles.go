package xlsx

import (
	"iter"
	"regexp"
	"strings"
)

// display is what a number format makes of a number.
type display uint8

const (
	asNumber display = iota
	asDate
	asDateTime
	asTime
	asDuration
)

// readStyles gives the display of each cell style.
func readStyles(tags iter.Seq[*tag]) []display {
	var formats []int
	custom := map[int]display{}
	inFormats, inStyles := false, false // both kinds of element also occur elsewhere
	for t := range tags {
		switch {
		case t.is("numFmts"):
			inFormats = !t.closes
		case t.is("cellXfs"):
			inStyles = !t.closes
		case inFormats && t.opens && t.is("numFmt"):
			custom[wholeNumber(t.attribute("numFmtId"))] = displayOf(t.text("formatCode"))
		case inStyles && t.opens && t.is("xf"):
			formats = append(formats, wholeNumber(t.attribute("numFmtId")))
		}
	}
	styles := make([]display, len(formats))
	for i, id := range formats {
		var found bool
		if styles[i], found = custom[id]; !found {
			styles[i] = builtIn(id)
		}
	}
	return styles
}

// builtIn knows the formats that a workbook need not spell out, the East Asian and Thai ones too.
func builtIn(id int) display {
	switch id {
	case 14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58, 71, 72, 73, 74, 81:
		return asDate
	case 22, 77:
		return asDateTime
	case 18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80:
		return asTime
	case 46, 79:
		return asDuration
	}
	return asNumber
}

var (
	literals = regexp.MustCompile(`"[^"]*"|[\\_*].|general|am/pm|a/p`)
	elapsed  = regexp.MustCompile(`\[(h+|m+|s+)\]`)
	// Colours, conditions and locales; and the fraction of a second, which is no sign of a plain number.
	asides = regexp.MustCompile(`\[[^\]]*\]|[.,]0+`)
)

func displayOf(code string) display {
	code, _, _ = strings.Cut(literals.ReplaceAllString(strings.ToLower(code), ""), ";")
	if elapsed.MatchString(code) {
		return asDuration
	}
	code = asides.ReplaceAllString(code, "")
	date, clock := strings.ContainsAny(code, "yd"), strings.ContainsAny(code, "hs")
	switch {
	case strings.ContainsAny(code, "0#?"):
		return asNumber
	case date && clock:
		return asDateTime
	case clock:
		return asTime
	case date || strings.Contains(code, "m"):
		return asDate
	}
	return asNumber
}
