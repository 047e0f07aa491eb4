package record

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// Error is a fault in an input: what is wrong, where, and what to do. All but Reason may be empty.
type Error struct {
	Source string
	Unit   string // what Line counts; empty means "line"
	Line   int64
	Column string
	Reason string
	Hint   string // names the flag that settles it, if there is one
	// BadOption is set where an option is wrong whatever the input holds, such as an unknown encoding.
	BadOption bool
}

// Error gives one line, as in `offers.csv, line 7, column "qty": reason; hint`.
func (e *Error) Error() string {
	var place []string
	if e.Source != "" {
		place = append(place, e.Source)
	}
	if e.Line > 0 {
		place = append(place, fmt.Sprintf("%s %d", cmp.Or(e.Unit, "line"), e.Line))
	}
	if e.Column != "" {
		place = append(place, fmt.Sprintf("column %q", e.Column))
	}
	text := e.Reason
	if len(place) > 0 {
		text = strings.Join(place, ", ") + ": " + text
	}
	if e.Hint != "" {
		text += "; " + e.Hint
	}
	return text
}

// InSource makes err name the source that it arose in, unless it names one already.
func InSource(name string, err error) error {
	if err == nil {
		return nil
	}
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.Source = cmp.Or(fault.Source, name)
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}
