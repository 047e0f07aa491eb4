package mysql

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// Retire only hides the names. The swap after the commit replaces whatever has a shadow's name.
func (t *tx) Retire(ctx context.Context, l *warehouse.Layout) error {
	for _, table := range []string{l.History, l.Current} {
		if err := t.checkReplaceable(ctx, l, table); err != nil {
			return err
		}
		indexes, err := t.indexesOf(ctx, t.actual(table))
		if err != nil {
			return err
		}
		for _, name := range indexes {
			if name != "PRIMARY" && !strings.HasPrefix(name, "_garner_") {
				return fmt.Errorf("replacing table %q would lose its index %q; drop that, run this again, and create it anew", table, name)
			}
		}
	}
	for _, name := range []string{l.History, l.Current, l.View} {
		t.shadows[name] = newShadowName()
	}
	// Without its row, the old tables' triggers would let other clients write between commit and swap.
	return t.conn.Run(ctx, fmt.Sprintf("UPDATE %s SET edition = 0 WHERE id = %d", t.Name(sqltext.Upkeep), l.ID))
}

// Index copies the tables, as Extend does: the side connection cannot alter what the transaction has read.
func (t *tx) Index(ctx context.Context, l *warehouse.Layout, column int) error {
	name := sqltext.IndexName(l, column)
	if has, err := t.indexesOf(ctx, t.actual(l.Current)); err != nil || slices.Contains(has, name) {
		return err
	}
	form, err := t.keyFormOf(ctx, l)
	if err != nil {
		return err
	}
	part := quote(l.Columns[column].Name)
	if kind := l.Columns[column].Type; (hasLength(kind) || kind == record.Null) && !slices.Contains(l.Key, column) {
		part += "(64)"
	} else if hasLength(kind) {
		part += "(32)"
	}
	return t.rebuild(ctx, shape{l, form}, shape{l, form}, "ADD INDEX "+name+" ("+part+")")
}
