package xml

import (
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/flatten"
	"github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/record"
)

// textMember holds the text of a list item that has attributes or children too.
const textMember = `"#text":`

type reader struct {
	io.Closer
	*scanner
	schema *record.Schema
	absent []record.Value
	notes  []string
	chosen []*shape
	within *shape // the element in which the next record is looked for; nil at the end
	err    error

	batch   *record.Batch
	row     []record.Value
	lists   []*shape // that have items in this row
	limit   int64    // how far the scanner may get within this record
	line    int64
	scratch []byte
}

// prepare surveys the input, settles the records and their fields, and goes back to the start.
func (r *reader) prepare(input format.RandomAccess, options format.ReadOptions) error {
	first, err := open(input, options.Encoding)
	if err != nil {
		return err
	}
	root, err := first.surveyDocument()
	if err != nil {
		return err
	}
	records, err := chooseRecords(root, options)
	if err != nil {
		return err
	}
	r.schema, r.within = &record.Schema{Documents: true}, root.parent
	if len(records) > 0 {
		r.layOut(records, options, first.jsonTags)
	}
	if len(r.schema.Fields) > record.MaxColumns {
		return flatten.TooWide(0)
	}
	r.notes, r.chosen = describe(root, records), records
	r.absent = slices.Repeat([]record.Value{{Kind: record.Absent}}, len(r.schema.Fields))
	if r.scanner, err = open(input, options.Encoding); err == nil {
		r.entities, r.complete = first.entities, true
	}
	return err
}

func (r *reader) layOut(records []*shape, options format.ReadOptions, jsonTags []string) {
	main := records[0]
	for _, other := range records[1:] {
		main.absorb(other.content)
	}
	for _, tag := range jsonTags {
		if child := main.children.byTag[tag]; child != nil {
			child.json = true
		}
	}
	main.eachField(options.Lists, func(of *shape, path []string, list bool) {
		of.field, of.list = len(r.schema.Fields), list
		of.single = list && !of.hasParts() && flatten.Among(options.Singles, path) && !flatten.Among(options.Lists, path)
		r.schema.Fields = append(r.schema.Fields, flatten.Field(path))
	})
	nameMembers(main, main.prefix())
	for _, s := range records {
		s.isRecord, s.content, s.field = true, main.content, main.field
	}
}

// nameMembers gives the shapes below s names, distinct among siblings, for use in JSON.
func nameMembers(s *shape, prefix string) {
	taken := map[string]bool{"#text": true}
	for _, part := range slices.Concat(s.children.all, s.attributes.all) {
		name := part.name(prefix)
		if taken[name] && s.attributes.byTag[part.tag] == part {
			name = "@" + name
		}
		for n, base := 2, name; taken[name]; n++ {
			name = base + "_" + strconv.Itoa(n)
		}
		taken[name], part.member = true, append(record.AppendJSONString(nil, []byte(name)), ':')
		nameMembers(part, prefix)
	}
}

// Notes implements record.Describer.
func (r *reader) Notes() []string { return r.notes }

func (r *reader) Read(b *record.Batch) error {
	b.Reset(r.schema)
	if r.within == nil && r.err == nil {
		r.err = io.EOF
	}
	for r.batch = b; r.err == nil && r.within != nil && !b.Full(); {
		var child *shape
		switch child, r.err = r.next(r.within); {
		case child == nil:
			r.within = r.within.parent
		case child.isRecord:
			r.err = r.record(child)
		default:
			r.within = child
		}
	}
	return r.err
}

func (r *reader) record(element *shape) error {
	b := r.batch
	r.line, r.limit = r.Line(r.textAt+len(r.text)), r.passed+format.MaxRecordBytes
	b.Lines, b.Values = append(b.Lines, r.line), append(b.Values, r.absent...)
	r.row, r.lists = b.Values[len(b.Values)-len(r.absent):], r.lists[:0]
	if err := r.fields(element); err != nil {
		return err
	}
	for _, list := range r.lists {
		r.setList(list)
		list.items = list.items[:0]
	}
	return nil
}

// setList makes a cell of the items of this row. Where earlier inputs have stored a lone element
// as a plain value it stays one, or every such row would change whenever any other repeats it.
func (r *reader) setList(list *shape) {
	b := r.batch
	if list.single && string(list.items) == "null" {
		r.set(list, b.Buffer)
		return
	}
	if list.single && list.items[0] == '"' {
		if grown, end, _ := jsonscan.AppendString(b.Buffer, list.items, 1); end == len(list.items) {
			r.set(list, grown)
			return
		}
	}
	r.row[list.field] = b.Take(record.JSON, append(append(append(b.Buffer, '['), list.items...), ']'))
}

// step is the scanner's next, within a record.
func (r *reader) step(in *shape) (*shape, error) {
	if r.passed > r.limit {
		return nil, flatten.TooLong(r.line)
	}
	return r.next(in)
}

// set makes a cell of what was just appended to the batch's buffer.
func (r *reader) set(of *shape, grown []byte) {
	switch {
	case of.field < 0:
	case len(grown) == len(r.batch.Buffer):
		r.row[of.field] = record.Value{}
	case of.json && (grown[len(r.batch.Buffer)] == '[' || grown[len(r.batch.Buffer)] == '{'):
		r.row[of.field] = r.batch.Take(record.JSON, grown)
	default:
		r.row[of.field] = r.batch.Take(record.Untyped, grown)
	}
}

// fields fills the row from the element whose start tag was the last.
func (r *reader) fields(element *shape) error {
	for _, a := range r.attributes {
		grown, err := r.appendText(r.batch.Buffer, a.value, a.at, true)
		if err != nil {
			return err
		}
		r.set(a.shape, grown)
	}
	child, err := r.step(element)
	if err != nil {
		return err
	}
	if child == nil || element.mixed && !element.isRecord {
		grown, err := r.appendInner(r.batch.Buffer, element, child)
		if err == nil {
			r.set(element, grown)
		}
		return err
	}
	var loose []byte // a record's text between its children
	for {
		if element.mixed && r.hasText() {
			if loose, err = r.appendText(loose, r.text, r.textAt, false); err != nil {
				return err
			}
		}
		if child == nil {
			break
		}
		if child.list {
			err = r.item(child, &r.lists)
		} else {
			err = r.fields(child)
		}
		if err != nil {
			return err
		}
		if child, err = r.step(element); err != nil {
			return err
		}
	}
	if loose != nil {
		r.set(element, append(r.batch.Buffer, strings.Trim(string(loose), whiteSpace)...))
	}
	return nil
}

// appendInner appends an element's text or, if its first child has just started, all of its content as written.
func (r *reader) appendInner(dst []byte, element, child *shape) (_ []byte, err error) {
	if child == nil {
		return r.appendContent(dst)
	}
	open := []*shape{element}
	for start := len(dst); ; {
		if child != nil {
			open = append(open, child)
		} else if open = open[:len(open)-1]; len(open) == 0 {
			if dst = appendLines(dst, r.text); !utf8.Valid(dst[start:]) {
				return nil, flatten.NotUTF8(r.line)
			}
			return dst, nil
		}
		dst = appendLines(dst, r.Data[r.textAt:r.At])
		if child, err = r.step(open[len(open)-1]); err != nil {
			return nil, err
		}
	}
}

// item adds the element whose start tag was the last to its shape's items, and the shape to pending if it is the first.
func (r *reader) item(element *shape, pending *[]*shape) (err error) {
	if len(element.items) == 0 {
		*pending = append(*pending, element)
	} else {
		element.items = append(element.items, ',')
	}
	element.items, err = r.appendJSON(element.items, element)
	return err
}

// appendJSON appends an element as a string, as null or, if it has attributes or children, as an object.
func (r *reader) appendJSON(dst []byte, element *shape) (_ []byte, err error) {
	start := len(dst)
	for _, a := range r.attributes {
		if r.scratch, err = r.appendText(r.scratch[:0], a.value, a.at, true); err != nil {
			return nil, err
		}
		dst = appendString(append(append(dst, ','), a.shape.member...), r.scratch)
	}
	child, err := r.step(element)
	switch {
	case err != nil:
	case child != nil && !element.mixed:
		dst, err = r.appendChildren(dst, element, child)
	default:
		if r.scratch, err = r.appendInner(r.scratch[:0], element, child); len(dst) == start {
			return appendString(dst, r.scratch), err
		} else if len(r.scratch) > 0 {
			dst = appendString(append(dst, ","+textMember...), r.scratch)
		}
	}
	if err != nil {
		return nil, err
	}
	dst[start] = '{'
	return append(dst, '}'), nil
}

// appendChildren appends, each after a comma, a member for each name among an element's children.
func (r *reader) appendChildren(dst []byte, element, child *shape) (_ []byte, err error) {
	for element.pending = element.pending[:0]; child != nil; {
		if err = r.item(child, &element.pending); err != nil {
			return nil, err
		}
		if child, err = r.step(element); err != nil {
			return nil, err
		}
	}
	for _, part := range element.pending {
		if dst = append(append(dst, ','), part.member...); part.repeats {
			dst = append(append(append(dst, '['), part.items...), ']')
		} else {
			dst = append(dst, part.items...)
		}
		part.items = part.items[:0]
	}
	return dst, nil
}

func appendString(dst, text []byte) []byte {
	if len(text) == 0 {
		return append(dst, "null"...)
	}
	return record.AppendJSONString(dst, text)
}
