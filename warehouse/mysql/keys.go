package mysql

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// keyForm is how a table stores the text and bytes of its key.
type keyForm bool

const (
	// shortKeys are indexed whole, so each column has an equal share of an index entry. Tables start so.
	shortKeys keyForm = false
	// longKeys are indexed by as much as fits, and kept unique by an invisible hash. That is slower.
	longKeys keyForm = true

	keyHashColumn = "_garner_key_hash"

	// indexBytes is what InnoDB's longest index entry leaves beside _valid_from and _seq.
	indexBytes   = 3072 - 16
	bytesPerChar = 4
)

func hasLength(kind record.Kind) bool { return kind == record.Null || kind >= record.Text }

// indexedChars gives how many characters of each text column of a key fit the index.
func indexedChars(l *warehouse.Layout) int {
	room, shares := indexBytes, 0
	for _, at := range l.Key {
		switch kind := l.Columns[at].Type; {
		case hasLength(kind):
			shares++
		case kind == record.Decimal:
			room -= 30
		default:
			room -= 8
		}
	}
	return room / bytesPerChar / max(shares, 1)
}

// needsLongKeys reports whether any of versions has a key that does not fit shortKeys.
func needsLongKeys(l *warehouse.Layout, versions *warehouse.Versions) bool {
	chars := indexedChars(l)
	for _, at := range l.Key {
		for i := at; i < len(versions.Values) && hasLength(l.Columns[at].Type); i += len(l.Columns) {
			v := versions.Values[i]
			if v.Kind == record.Bytes && len(v.Data)/2-1 > chars || v.Kind != record.Bytes && len(v.Data) > chars && utf8.RuneCount(v.Data) > chars {
				return true
			}
		}
	}
	return false
}

func (t *tx) keyFormOf(ctx context.Context, l *warehouse.Layout) (keyForm, error) {
	columns, err := t.columnsOf(ctx, l.Current)
	return keyForm(slices.Contains(columns, keyHashColumn)), err
}

// indexed lists the key's columns as an index takes them.
func (form keyForm) indexed(l *warehouse.Layout) string {
	parts := make([]string, len(l.Key))
	for i, at := range l.Key {
		if parts[i] = quote(l.Columns[at].Name); form == longKeys && hasLength(l.Columns[at].Type) {
			parts[i] += fmt.Sprintf("(%d)", indexedChars(l))
		}
	}
	return strings.Join(parts, ", ")
}

func versionsIndex(l *warehouse.Layout) string { return sqltext.ObjectName(l, "versions") }

func (form keyForm) addVersionsIndex(l *warehouse.Layout) string {
	return fmt.Sprintf("ADD INDEX %s (%s, _valid_from, _seq)", versionsIndex(l), form.indexed(l))
}

func (form keyForm) addPrimaryKey(l *warehouse.Layout) string {
	if form == longKeys {
		return "ADD PRIMARY KEY (" + form.indexed(l) + ", _seq)"
	}
	return "ADD PRIMARY KEY (" + form.indexed(l) + ")"
}

// shape is a layout with the form of its keys.
type shape struct {
	*warehouse.Layout
	keys keyForm
}

// reshape gives the statements that take a pair of shadows from one shape to another. They leave the history without its index.
func reshape(tables pair, from, to shape) []string {
	changes := func(history bool) (actions string) {
		was, now := from.definitions(history), to.definitions(history)
		for i := range to.Columns {
			if i >= len(from.Columns) {
				actions += ", ADD " + now[i] + " AFTER " + quote(to.Columns[i-1].Name)
			} else if now[i] != was[i] {
				actions += ", MODIFY " + now[i]
			}
		}
		return actions
	}
	alterCurrent := "ALTER TABLE " + tables.current
	var statements []string
	if from.keys == longKeys {
		statements = append(statements, alterCurrent+" DROP "+keyHashColumn)
	}
	statements = append(statements, "ALTER TABLE "+tables.history+" "+strings.TrimPrefix(changes(true), ","),
		alterCurrent+" DROP PRIMARY KEY"+changes(false)+", "+to.keys.addPrimaryKey(to.Layout))
	if to.keys == longKeys {
		statements = append(statements, fmt.Sprintf(
			"%s ADD %s BINARY(32) AS (UNHEX(SHA2(CONCAT_WS(',', %s), 256))) STORED INVISIBLE, ADD UNIQUE (%[2]s)",
			alterCurrent, keyHashColumn, sqltext.Each(to.KeyNames(), "HEX(CAST(@ AS BINARY))", ", ")))
	}
	return statements
}

// admitKeys rebuilds a table with longKeys if versions need that.
func (t *tx) admitKeys(ctx context.Context, l *warehouse.Layout, versions *warehouse.Versions) error {
	if !needsLongKeys(l, versions) {
		return nil
	}
	if form, err := t.keyFormOf(ctx, l); err != nil || form == longKeys {
		return err
	}
	return t.rebuild(ctx, shape{l, shortKeys}, shape{l, longKeys})
}
