// Package xlsx reads and writes Excel workbooks, a sheet at a time and without holding the sheet in memory.
//
// The reader is a [record.Splitter]. A cell gives its stored value, not its display: Text, Number
// or Bool, or a Date or Timestamp if its number format makes it one. The writer gives text as
// strings, never as formulas, and so too whatever a cell could not hold exactly.
package xlsx

import (
	"fmt"

	"github.com/garner/garner/format"
	"github.com/garner/garner/record"
)

// Format is Excel's format since 2007.
var Format = format.Format{
	Name:       "xlsx",
	Extensions: []string{".xlsx", ".xlsm"},
	NewReader:  newReader,
	NewWriter:  newWriter,
}

// Limits on what is read, in unpacked bytes.
const (
	// A workbook may unpack to maxGrowth times its size, or to freeGrowth bytes if that is more.
	maxGrowth  = 100
	freeGrowth = 256 << 20

	maxStringsBytes = 1 << 30  // the table of shared strings, which is held in memory
	maxPartBytes    = 64 << 20 // the list of sheets, or the styles
)

// Limits of Excel, which the writer keeps to.
const (
	maxRows      = 1 << 20
	maxCellChars = 1<<15 - 1
)

const unit = "row"

func damaged(what string, args ...any) *record.Error {
	return &record.Error{
		Unit: unit, Reason: "the workbook is damaged: " + fmt.Sprintf(what, args...),
		Hint: "fetch it again, or open and save it in a spreadsheet program",
	}
}

// appendColumnName appends the letters of a column, counted from 0.
func appendColumnName(dst []byte, column int) []byte {
	if column >= 26 {
		dst = appendColumnName(dst, column/26-1)
	}
	return append(dst, byte('A'+column%26))
}

func cellName(column int, row int64) string {
	return fmt.Sprintf("%s%d", appendColumnName(nil, column), row)
}
