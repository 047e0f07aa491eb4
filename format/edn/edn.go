// Package edn reads and writes EDN, the data notation of Clojure.
//
// EDN is turned into JSON as it is read, line for line, so that maps, wrappers and limits are
// handled exactly as in JSON.
package edn

import (
	"io"
	"strings"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/jsonread"
	"github.com/garner/garner/format/internal/text"
	"github.com/garner/garner/record"
)

// Format is EDN. The raw form of its records is their JSON.
var Format = format.Format{Name: "edn", Extensions: []string{".edn"}, NewReader: newReader, NewWriter: newWriter}

type reader struct {
	record.Splitter
	from *transcoder
}

func newReader(r io.Reader, options format.ReadOptions) (record.Reader, error) {
	decoded, err := text.Decode(r, options.Encoding)
	if err != nil {
		return nil, err
	}
	from := &transcoder{From: decoded, open: []collection{{}}}
	options.Records = strings.ReplaceAll(options.Records, ":", "")
	splitter, err := jsonread.NewDocument(from, options)
	if err != nil {
		return nil, err
	}
	return &reader{Splitter: splitter, from: from}, nil
}

// Notes implements record.Describer.
func (r *reader) Notes() []string {
	notes := r.Splitter.(record.Describer).Notes()
	if len(r.from.tags) > 0 {
		notes = append(notes, "values read without their tags: "+strings.Join(r.from.tags, ", "))
	}
	return notes
}
