package jsonread

import (
	"cmp"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/flatten"
	"github.com/garner/garner/format/internal/window"
	"github.com/garner/garner/record"
)

// Wrapping is what lies around the records of a document.
type Wrapping struct {
	// Path leads to the records. It is the one given, or else the one found.
	Path string
	// Lists counts the lists at the path's end, null and empty ones included, and Singles the other values there.
	// Both are 0 if the path leads nowhere.
	Lists, Singles int
	// Outline is the document with each list of records cut to its first and last.
	Outline []byte
}

// step leads to a member by name or, if index is not negative, to an element.
type step struct {
	name  string
	index int
}

var indexStep = regexp.MustCompile(`\[(\d{1,9})\]`)

func parseSteps(path string) (steps []step, err error) {
	indexes := indexStep.FindAllStringSubmatch(path, -1)
	for i, piece := range indexStep.Split(path, -1) {
		names, err := flatten.ParsePath(piece)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			steps = append(steps, step{name, -1})
		}
		if i < len(indexes) {
			index, _ := strconv.Atoi(indexes[i][1])
			steps = append(steps, step{index: index})
		}
	}
	return steps, nil
}

type unwrapper struct {
	*tokens
	Wrapping
	visit func(raw []byte) error
}

// windows saves growing a window anew for each of many small documents.
var windows = sync.Pool{New: func() any { return new([]byte) }}

// Unwrap hands out the records of UTF-8 text, and gives what is left.
func Unwrap(text io.Reader, options format.ReadOptions, each func(raw []byte) error) (*Wrapping, error) {
	room := windows.Get().(*[]byte)
	u := &unwrapper{tokens: &tokens{window.Window{From: text, Data: (*room)[:0]}}, visit: each}
	defer func() {
		*room = u.Data
		windows.Put(room)
	}()
	if u.Path = strings.TrimSpace(options.Records); u.Path == "" {
		doc := &document{tokens: u.tokens}
		if err := doc.locate(options); err != nil {
			return nil, err
		}
		u.Path = cmp.Or(flatten.SpellPath(doc.path), "$")
	}
	steps, err := parseSteps(u.Path)
	for err == nil && !u.ended() {
		u.Outline = u.Outline[:0]
		err = u.walk(steps, 0)
	}
	return &u.Wrapping, cmp.Or(u.Failure(), err)
}

func (u *unwrapper) walk(rest []step, depth int) error {
	c := u.peek()
	switch {
	case len(u.Outline) > format.MaxRecordBytes:
		return flatten.TooLong(u.Line(u.At))
	case len(rest) == 0:
		return u.records(c, depth)
	case c != '{' && c != '[':
		return u.keep()
	}
	u.Outline = append(u.Outline, c)
	count := 0
	err := u.each(depth, func(name string) error {
		if count++; count > 1 {
			u.Outline = append(u.Outline, ',')
		}
		if c == '{' {
			u.Outline = append(record.AppendJSONString(u.Outline, []byte(name)), ':')
		}
		switch next := rest[0]; {
		case c == '[' && next.index < 0 && next.name != flatten.Any: // lists on the way are entered
			return u.walk(rest, depth+1)
		case next.name == flatten.Any, c == '[' && next.index == count-1, c == '{' && next.index < 0 && next.name == name:
			return u.walk(rest[1:], depth+1)
		}
		return u.keep()
	})
	if count == 0 && (c == '[' || rest[0].name == flatten.Any) {
		u.Lists++
	}
	u.Outline = append(u.Outline, c+2)
	return err
}

func (u *unwrapper) keep() error {
	raw, err := u.value()
	if u.Outline = append(u.Outline, raw...); len(u.Outline) > format.MaxRecordBytes {
		return flatten.TooLong(u.Line(u.At))
	}
	return err
}

func (u *unwrapper) records(c byte, depth int) error {
	if c != '[' {
		start := len(u.Outline)
		if err := u.keep(); err != nil || c == 'n' {
			u.Lists++
			return err
		}
		u.Singles++
		return u.visit(u.Outline[start:])
	}
	u.Lists++
	u.Outline = append(u.Outline, '[')
	second := 0 // where the last record goes
	err := u.each(depth, func(string) error {
		raw, err := u.value()
		if err != nil {
			return err
		}
		if second == 0 {
			u.Outline = append(u.Outline, raw...)
			second = len(u.Outline)
		} else if u.At == len(u.Data) || u.Data[u.At] != ',' {
			u.Outline = append(append(u.Outline[:second], ','), raw...)
		}
		return u.visit(raw)
	})
	u.Outline = append(u.Outline, ']')
	return err
}
