package linkedload

import (
	"slices"
	"strconv"

	"github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/linked"
	"github.com/garner/garner/record"
)

// types holds the type for each kind of column. That of any other kind comes from its values.
var types = map[string]record.Kind{
	"text": record.Text, "shorttext": record.Text, "richtext": record.Text,
	"integer": record.Int, "numeric": record.Decimal, "currency": record.Decimal, "boolean": record.Bool,
	"date": record.Date, "datetime": record.Instant, "status": record.JSON,
	linked.Attachment: record.JSON, linked.Group: record.JSON, linked.Concat: record.JSON,
}

type filler = func(*record.Batch, linked.Row) error

// rowsOf gives the fields of a table, and what fills them: the id, the columns, and the rows' attributes.
func rowsOf(table *linked.Table) ([]record.Field, filler) {
	fields := []record.Field{{Name: idColumn, Type: record.Int}}
	var columns []*linked.Column
	for _, c := range table.Columns {
		if c.Kind == linked.Link || onlyRepeats(table, c) {
			continue
		}
		field := record.Field{Name: c.Name, Type: types[c.Kind]}
		if c.Keyed() {
			field.Type = record.JSON
		}
		columns, fields = append(columns, c), append(fields, field)
	}
	fields, attributes := addAttributes(fields, table)
	return fields, func(b *record.Batch, row linked.Row) (err error) {
		out := b.AddRow(row.ID())
		out[0] = takeInt(b, row.ID())
		for i, c := range columns {
			if out[i+1], err = take(b, row, fields[i+1], row.Cell(c)); err != nil {
				return err
			}
		}
		out[attributes["final"]], out[attributes["archived"]] = record.BoolValue(false), record.BoolValue(false)
		for name, value := range row.Attributes() {
			if name == "annotations" {
				value = byColumn(table, value)
			}
			if out[attributes[name]], err = take(b, row, fields[attributes[name]], value); err != nil {
				return err
			}
		}
		return nil
	}
}

// onlyRepeats reports whether a column is a group or concat of columns that the table has anyway.
func onlyRepeats(table *linked.Table, c *linked.Column) bool {
	return len(c.Members) > 0 && !slices.ContainsFunc(c.Members, func(member *linked.Column) bool { return table.Column(member.Name) == nil })
}

// addAttributes adds a field for each key that any row has beside its cells, and gives their positions.
func addAttributes(fields []record.Field, table *linked.Table) ([]record.Field, map[string]int) {
	positions := map[string]int{}
	add := func(name string, kind record.Kind) {
		if _, known := positions[name]; !known {
			// The path tells it from a column of the same name, whichever of the two came first.
			positions[name], fields = len(fields), append(fields, record.Field{Name: name, Path: []string{"of the row", name}, Type: kind})
		}
	}
	add("final", record.Bool)
	add("archived", record.Bool)
	for row := range table.Rows() {
		for name := range row.Attributes() {
			add(name, record.Null)
		}
	}
	return fields, positions
}

// byColumn turns a list with an item for each column into an object, which means the same when columns come and go.
func byColumn(table *linked.Table, list linked.Value) linked.Value {
	if !list.IsList() {
		return list
	}
	object, separator := []byte{'{'}, ""
	for i, item := range list.Items() {
		if i >= len(table.Columns) {
			return list
		}
		if !item.IsNull() {
			object = record.AppendJSONString(append(object, separator...), []byte(table.Columns[i].Name))
			object, separator = append(append(object, ':'), item...), ","
		}
	}
	return append(object, '}')
}

// linksOf gives the fields of a link table, and what fills them. A link that a cell repeats keeps its first position.
func linksOf(column *linked.Column, onRepeat func()) ([]record.Field, filler) {
	fields := []record.Field{{Name: fromColumn, Type: record.Int}, {Name: toColumn, Type: record.Int}, {Name: positionColumn, Type: record.Int}}
	return fields, func(b *record.Batch, row linked.Row) error {
		var position int64
		seen := map[int64]bool{} // on the stack, for the few links that most cells have
		for id := range row.Links(column) {
			if position++; seen[id] {
				onRepeat()
				continue
			}
			seen[id] = true
			out := b.AddRow(row.ID())
			out[0], out[1], out[2] = takeInt(b, row.ID()), takeInt(b, id), takeInt(b, position)
		}
		return nil
	}
}

func takeInt(b *record.Batch, n int64) record.Value {
	return b.Take(record.Int, strconv.AppendInt(b.Buffer, n, 10))
}

// take gives a cell as a value of the batch.
func take(b *record.Batch, row linked.Row, field record.Field, cell linked.Value) (record.Value, error) {
	switch {
	case cell.IsNull():
		return record.Value{}, nil
	case cell.IsNumber():
		return record.Value{Kind: record.Number, Data: cell}, nil
	case cell.IsList() || cell.IsObject():
		return record.Value{Kind: record.JSON, Data: cell}, nil
	case !cell.IsText():
		return record.BoolValue(cell.Bool()), nil
	}
	grown, _, fault := jsonscan.AppendString(b.Buffer, cell, 1)
	if fault != jsonscan.OK {
		return record.Value{}, &record.Error{
			Unit: "row", Line: row.ID(), Column: field.Name,
			Reason: "the text holds half of a UTF-16 pair, which no database can store", Hint: "correct it in the catalogue, or exclude the column",
		}
	}
	if field.Type == record.Date || field.Type == record.Instant {
		return b.Take(field.Type, grown), nil
	}
	return b.Take(record.Text, grown), nil
}
