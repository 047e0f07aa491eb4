package mysql

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// Extend copies both tables, because adding a column to the ones in use could not be rolled back.
func (t *tx) Extend(ctx context.Context, l *warehouse.Layout, had int) error {
	old := *l
	old.Columns = l.Columns[:had]
	form, err := t.keyFormOf(ctx, l)
	if err != nil {
		return err
	}
	return t.rebuild(ctx, shape{&old, form}, shape{l, form})
}

// rebuild replaces a pair of tables by copies of another shape. changes alter the copy of the current table.
func (t *tx) rebuild(ctx context.Context, from, to shape, changes ...string) error {
	history, current := t.Name(from.History), t.Name(from.Current)
	if err := t.replace(ctx, from, to); err != nil {
		return err
	}
	for _, change := range changes {
		if err := t.alter(ctx, "ALTER TABLE "+t.Name(to.Current)+" "+change); err != nil {
			return err
		}
	}
	const copyRows = "INSERT INTO %s (%s) SELECT %[2]s FROM %s"
	columns := sqltext.Stored(from.Layout, "")
	return explainLimit(t.conn.Run(ctx,
		fmt.Sprintf(copyRows, t.Name(to.History), columns, history),
		fmt.Sprintf(copyRows, t.Name(to.Current), columns, current)))
}

func (t *tx) Rewrite(ctx context.Context, old, l *warehouse.Layout, next func() (*warehouse.Versions, error)) error {
	form, err := t.keyFormOf(ctx, l)
	if err != nil {
		return err
	}
	if err := t.replace(ctx, shape{old, form}, shape{l, form}); err != nil {
		return err
	}
	for {
		versions, err := next()
		if err != nil {
			return err
		} else if versions == nil {
			return t.Refresh(ctx, l)
		}
		if err := t.addToHistory(ctx, l, versions); err != nil {
			return err
		}
	}
}

// replace has the transaction go on with empty shadows of a pair of tables, in another shape. Users'
// indexes are copied. Their views and grants go by name, and so pass to the shadows with the swap.
func (t *tx) replace(ctx context.Context, from, to shape) error {
	for _, table := range []string{from.History, from.Current} {
		if err := t.checkReplaceable(ctx, from.Layout, table); err != nil {
			return err
		}
	}
	nextSeq, err := t.nextSeqOption(ctx, from.History)
	if err != nil {
		return err
	}
	shadows := pair{newShadowName(), newShadowName()}
	alterHistory := "ALTER TABLE " + shadows.history + " "
	if err := t.buildShadows(ctx,
		"CREATE TABLE "+shadows.history+" LIKE "+t.Name(from.History),
		"CREATE TABLE "+shadows.current+" LIKE "+t.Name(from.Current),
		alterHistory+"DROP INDEX "+versionsIndex(from.Layout)); err != nil {
		return err
	}
	if err := t.alter(ctx, append(reshape(shadows, from, to), alterHistory+to.keys.addVersionsIndex(to.Layout), alterHistory+nextSeq)...); err != nil {
		return t.blameIndexes(ctx, from.Layout, err)
	}
	return t.adopt(ctx, to.Layout, shadows)
}

var autoIncrement = regexp.MustCompile(`\n\) ENGINE=\w+ (AUTO_INCREMENT=\d+)|$`)

// nextSeqOption gives the table option that keeps a copy from giving out the _seq of erased rows
// again, or "". On MySQL, information_schema has only a stale number.
func (t *tx) nextSeqOption(ctx context.Context, history string) (string, error) {
	rows, err := t.conn.Strings(ctx, "SHOW CREATE TABLE "+t.Name(history))
	if err != nil {
		return "", err
	}
	return autoIncrement.FindStringSubmatch(rows[0][1])[1], nil
}

// checkReplaceable refuses to replace a table that has what a copy would not.
func (t *tx) checkReplaceable(ctx context.Context, old *warehouse.Layout, table string) error {
	columns, err := t.columnsOf(ctx, table)
	if err != nil {
		return err
	}
	columns = slices.DeleteFunc(columns, func(name string) bool { return name == keyHashColumn })
	if err := sqltext.CheckColumns(old, table, columns); err != nil {
		return err
	}
	for _, query := range []string{
		`SELECT CONCAT('trigger ', trigger_name) FROM information_schema.triggers
WHERE event_object_schema = DATABASE() AND event_object_table = %s AND INSTR(trigger_name, '_garner_') <> 1`,
		`SELECT CONCAT('foreign key ', constraint_name, ' of table ', table_name) FROM information_schema.referential_constraints
WHERE constraint_schema = DATABASE() AND table_name = %[1]s OR unique_constraint_schema = DATABASE() AND referenced_table_name = %[1]s`,
	} {
		obstacles, err := firstColumn(ctx, t.conn, fmt.Sprintf(query, literal(t.actual(table))))
		if err != nil {
			return err
		}
		if len(obstacles) > 0 {
			return fmt.Errorf("table %q must be rebuilt to change its columns, which would lose %s; drop that, run this again, and create it anew",
				table, strings.Join(obstacles, " and "))
		}
	}
	return nil
}

// blameIndexes adds to the failure to alter a table the names of users' indexes, which the server leaves out.
func (t *tx) blameIndexes(ctx context.Context, l *warehouse.Layout, failure error) error {
	ofHistory, _ := t.indexesOf(ctx, t.actual(l.History)) // without them, the failure stands as it is
	ofCurrent, _ := t.indexesOf(ctx, t.actual(l.Current))
	indexes := slices.DeleteFunc(append(ofHistory, ofCurrent...), func(name string) bool {
		return name == "PRIMARY" || strings.HasPrefix(name, "_garner_")
	})
	if len(indexes) == 0 {
		return failure
	}
	return fmt.Errorf("changing the columns of table %q, where index %s may be in the way: %w", l.Current, sqltext.List(indexes), failure)
}
