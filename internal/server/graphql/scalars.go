package graphql

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

const pointInTime = "point_in_time"

// scalarOf holds the scalar for each type of column.
var scalarOf = [...]string{
	record.Bool: "Boolean", record.Int: "bigint", record.Decimal: "numeric", record.Float: "float8", record.Date: "date",
	record.Timestamp: "timestamp", record.Instant: "timestamptz", record.Text: "String", record.JSON: "jsonb", record.Bytes: "bytea",
}

// standIns holds, for a scalar, the other types of variable that may stand where it is expected.
// That is sound because a value is read again, as the scalar, wherever it is used.
var standIns = map[string][]string{
	"bigint":      {"Int", "ID", "String"},
	"numeric":     {"Int", "Float", "bigint", "float8", "String"},
	"float8":      {"Int", "Float", "bigint", "numeric"},
	"date":        {"String"},
	"timestamp":   {"String", "date"},
	"timestamptz": {"String", "date", "timestamp"},
	"String":      {"ID"},
	"jsonb":       {"String"},
	"bytea":       {"String"},
	pointInTime:   {"Int", "bigint", "String", "date", "timestamp", "timestamptz"},
}

var examples = map[record.Kind]string{
	record.Bool: "true or false", record.Int: "a whole number of 64 bits", record.Decimal: "a number of up to 15 digits", record.Float: "a number",
	record.Date: `a day such as "2024-03-01"`, record.Timestamp: `a time with no zone, such as "2024-03-01T09:30:00"`,
	record.Instant: `a time such as "2024-03-01T09:30:00Z"`, record.Text: "a string", record.JSON: "an array or object", record.Bytes: `a string such as "\\x00ff"`,
}

func isString(v *ast.Value) bool { return v.Kind == ast.StringValue || v.Kind == ast.BlockValue }
func isNumber(v *ast.Value) bool { return v.Kind == ast.IntValue || v.Kind == ast.FloatValue }

func isNumeric(kind record.Kind) bool {
	return kind == record.Int || kind == record.Decimal || kind == record.Float
}

// checkScalar finds what keeps a value that is not null from being of a scalar type. JSON has only one kind of number.
func checkScalar(scalar string, v *ast.Value, fromJSON bool) error {
	var fits bool
	switch scalar {
	case "Int":
		// A variable may have 64 bits, as it may stand for a bigint.
		_, err := strconv.ParseInt(v.Raw, 10, 32)
		if fromJSON {
			_, err = readScalar(record.Int, v)
		}
		fits = err == nil && isNumber(v)
	case "Float":
		fits = isNumber(v)
	case "String":
		fits = isString(v)
	case "ID":
		fits = isString(v) || v.Kind == ast.IntValue
	case "jsonb":
		fits = isString(v) || v.Kind == ast.ListValue || v.Kind == ast.ObjectValue
	case pointInTime:
		_, err := readPoint(v)
		return err
	default:
		_, err := readScalar(record.Kind(slices.Index(scalarOf[:], scalar)), v)
		return err
	}
	if !fits {
		return fmt.Errorf("%s cannot represent %s", scalar, show(v))
	}
	return nil
}

// readScalar gives a string, number or boolean as a canonical value of a column's type.
func readScalar(kind record.Kind, v *ast.Value) (record.Value, error) {
	value, ok := record.TextValue(v.Raw), isString(v)
	switch {
	case kind == record.Text:
		return value, nil
	case kind == record.Bool:
		ok = v.Kind == ast.BooleanValue
	case isNumeric(kind):
		end, fault := jsonscan.Number(value.Data, 0)
		value.Kind, ok = record.Number, fault == jsonscan.OK && end == len(value.Data)
	}
	if ok {
		reading := record.Reading{Type: kind, Asked: true, Whole: true}
		value, ok = reading.Convert(value, &record.Batch{})
	}
	if !ok || value.IsNull() {
		return value, fmt.Errorf("%s cannot represent %s; give %s", scalarOf[kind], show(v), examples[kind])
	}
	return value, nil
}

func readPoint(v *ast.Value) (warehouse.Point, error) {
	if !isString(v) && v.Kind != ast.IntValue {
		return warehouse.Point{}, fmt.Errorf("%s is neither a run's number nor a time in quotes", show(v))
	}
	return warehouse.ParsePoint(record.Shorten(v.Raw))
}

// show gives a value for a message.
func show(v *ast.Value) string {
	switch {
	case v.Kind == ast.ListValue:
		return "a list"
	case v.Kind == ast.ObjectValue:
		return "an object"
	case isString(v):
		return strconv.Quote(record.Shorten(v.Raw))
	}
	return record.Shorten(v.Raw)
}
