package xlsx

import (
	"bytes"
	"fmt"
	"io"
	"math"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/feed"
	"github.com/garner/garner/record"
)

// cutter cuts the XML of a sheet into runs of whole rows.
type cutter struct {
	in       *feed.Input
	row      int64  // the number of the next row, unless it states another
	prefix   string // of the sheet's element names, with its colon
	started  bool   // the rows have begun
	finished bool
}

func (b *book) cutter(s sheet) (*cutter, error) {
	content, err := b.parts.open(s.part, math.MaxUint64)
	if err != nil {
		return nil, err
	}
	return &cutter{in: feed.New(content), row: 1}, nil
}

// cut fills c with no more than mostRows rows, and possibly none.
func (k *cutter) cut(c *record.Chunk, mostRows int) error {
	data := c.Data[:0]
	if k.finished {
		// The checksum comes last, and vouches for every row.
		for len(k.in.Fill(data, feed.ChunkSize)) > 0 {
			continue
		}
		if err := k.in.Failure(); err != nil {
			return err
		}
		return io.EOF
	}
	c.Line = k.row
	for size := feed.ChunkSize; ; size *= 2 {
		data = k.in.Fill(data, size)
		end := k.leap(data, mostRows)
		if end == 0 {
			end = k.walk(data, mostRows)
		}
		switch {
		case end > 0:
			k.in.Unread(data[end:])
			c.Data = data[:end]
			return nil
		case k.in.Failure() != nil:
			return k.in.Failure()
		case k.in.Ended():
			return damaged("the sheet breaks off after row %d", k.row-1)
		case size >= format.MaxRecordBytes:
			return &record.Error{
				Unit: unit, Line: k.row, Reason: fmt.Sprintf("the row is longer than the limit of %d MiB", format.MaxRecordBytes>>20),
			}
		}
	}
}

// leap finds the last row's end from behind. It gives 0 if only a walk can be sure of it.
func (k *cutter) leap(data []byte, mostRows int) int {
	if !k.started || hasAsides(data) {
		return 0
	}
	closing := "</" + k.prefix + "row>"
	end := bytes.LastIndex(data, []byte(closing))
	if end < 0 {
		return 0
	}
	var t tag
	m := markup{data: data, at: bytes.LastIndex(data[:end], []byte("<"+k.prefix+"row"))}
	if m.at < 0 || !m.next(&t) {
		return 0
	}
	last := int64(wholeNumber(t.attribute("r")))
	if last < k.row || last-k.row >= int64(mostRows) {
		return 0
	}
	k.row = last + 1
	return end + len(closing)
}

// hasAsides reports whether there is a comment or CDATA, in which a tag is not a tag.
func hasAsides(data []byte) bool {
	for {
		at := bytes.IndexByte(data, '!')
		if at < 0 || at > 0 && data[at-1] == '<' {
			return at >= 0
		}
		data = data[at+1:]
	}
}

// walk goes tag by tag, and gives the last place that is outside any row.
func (k *cutter) walk(data []byte, mostRows int) (end int) {
	var t tag
	row := k.row
	for m := (markup{data: data}); mostRows > 0 && m.next(&t); {
		switch {
		case t.is("sheetData") || t.is("worksheet") && t.closes && !k.started:
			if k.finished = t.closes; k.finished {
				return m.at
			}
			k.started, k.prefix = true, string(data[t.start+1:m.at-1-len(t.attributes)-len(t.name)])
			return m.at
		case t.is("row") && k.started:
			if t.opens {
				row = rowNumber(&t, row)
			}
			if t.closes {
				row++
				end, k.row = m.at, row
				mostRows--
			}
		}
	}
	return end
}

// rowNumber gives the number that a row states, or else the one that its place gives it.
func rowNumber(t *tag, byPlace int64) int64 {
	if stated := wholeNumber(t.attribute("r")); stated > 0 {
		return int64(stated)
	}
	return byPlace
}
