package parquet

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/flatten"
	"github.com/garner/garner/format/internal/spool"
	"github.com/garner/garner/record"
)

const batchBytes = 1 << 20

type reader struct {
	spool  io.Closer
	schema *record.Schema
	fields []*node
	leaves []*leaf
	groups []parquet.RowGroup // not yet begun
	left   int64              // rows in the current group
	row    int64              // how many have been given
	room   int                // rows for the next batch, going by the size of the last
	begun  bool
	err    error
}

func newReader(in io.Reader, options format.ReadOptions) (record.Reader, error) {
	input, closer, err := spool.RandomAccess(in)
	if err != nil {
		return nil, err
	}
	r := &reader{spool: closer, schema: &record.Schema{EmptyText: true, Unit: "row"}, room: 16}
	if err := guard(func() error { return r.open(input, options.Lists) }); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// guard words the library's errors, and makes one of its panic at a damaged file.
func guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if _, worded := errors.AsType[*record.Error](err); err != nil && !worded {
			err = &record.Error{Reason: "not a readable Parquet file: " + err.Error(), Hint: "it may be truncated or damaged"}
		}
	}()
	return work()
}

func (r *reader) open(input format.RandomAccess, lists []string) error {
	if input.Size() == 0 {
		return &record.Error{Reason: "the input is empty"}
	}
	file, err := parquet.OpenFile(input, input.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return err
	}
	r.groups = file.RowGroups()
	tree := treeBuilder{elements: file.Metadata().Schema}
	root, err := tree.build(nil, 0)
	if err != nil {
		return err
	}
	r.leaves = root.leaves
	if r.addFields(root, nil, lists); len(r.fields) > record.MaxColumns {
		return &record.Error{Reason: fmt.Sprintf("the file has more than %d columns, the limit", record.MaxColumns)}
	}
	written, _ := file.Lookup(typesKey)
	types := strings.Split(written, ",")
	for i, l := range r.leaves {
		switch {
		case written != "" && len(types) == len(r.leaves):
			if types[i] == record.Decimal.String() && l.physical == parquet.Double {
				l.kind, l.spell = record.Decimal, spellDoubleAsDecimal
			}
		case l.unannotated && l.printable(r.groups, i):
			l.kind, l.spell = record.Text, spellText
		}
	}
	return nil
}

func (r *reader) addFields(group *node, place, lists []string) {
	for _, child := range group.children {
		path := append(place, child.name)
		if child.isStruct() && !child.repeated && !flatten.Among(lists, path) {
			r.addFields(child, path, lists)
		} else if len(child.leaves) > 0 {
			r.fields, r.schema.Fields = append(r.fields, child), append(r.schema.Fields, flatten.Field(path))
		}
	}
}

// Project implements record.Projector.
func (r *reader) Project(wanted func(record.Field) bool) {
	all, fields := r.schema.Fields, r.fields
	r.schema.Fields, r.fields = nil, nil
	for at, field := range all {
		if wanted(field) || (at == 0 && !slices.ContainsFunc(all, wanted)) {
			r.schema.Fields, r.fields = append(r.schema.Fields, field), append(r.fields, fields[at])
			continue
		}
		for _, l := range fields[at].leaves {
			l.unused = true
		}
	}
}

func (r *reader) Read(b *record.Batch) error {
	b.Reset(r.schema)
	if r.err == nil {
		r.err = guard(func() error { return r.fill(b) })
	}
	if r.err == nil && b.Len() == 0 && r.begun {
		r.err = io.EOF
	}
	r.begun = true
	return r.err
}

func (r *reader) fill(b *record.Batch) error {
	for r.left == 0 && len(r.groups) > 0 && len(r.fields) > 0 {
		for i, l := range r.leaves {
			l.start(r.groups[0].ColumnChunks()[i])
		}
		if r.left, r.groups = r.groups[0].NumRows(), r.groups[1:]; r.left < 0 {
			return errors.New("a row group has a negative size")
		}
	}
	width := len(r.fields)
	count := int(min(r.left, int64(r.room), int64(record.BatchCells/(width+1))))
	b.Values = slices.Grow(b.Values, count*width)[:count*width]
	for at, field := range r.fields {
		for i := range count {
			var err error
			if b.Values[i*width+at], err = field.cell(b); err != nil {
				return &record.Error{Unit: r.schema.Unit, Line: r.row + int64(i) + 1, Column: r.schema.Fields[at].Name, Reason: err.Error()}
			}
		}
	}
	for range count {
		r.row++
		b.Lines = append(b.Lines, r.row)
	}
	r.left -= int64(count)
	r.room = max(1, batchBytes/(len(b.Buffer)/max(count, 1)+1))
	for _, l := range r.leaves {
		if count > 0 && r.left == 0 && l.more() {
			return errors.New("a column has more values than its row group has rows")
		}
		if l.err != nil {
			return l.err
		}
	}
	return nil
}

func (r *reader) Close() error {
	for _, l := range r.leaves {
		l.stop()
	}
	return r.spool.Close()
}
