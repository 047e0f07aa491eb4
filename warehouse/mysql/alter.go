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
	history, current := t.Name(l.History), t.Name(l.Current)
	if err := t.replace(ctx, &old, l); err != nil {
		return err
	}
	const copyRows = "INSERT INTO %s (%s) SELECT %[2]s FROM %s"
	columns := sqltext.Stored(&old, "")
	return explainLimit(t.conn.Run(ctx,
		fmt.Sprintf(copyRows, t.Name(l.History), columns, history),
		fmt.Sprintf(copyRows, t.Name(l.Current), columns, current)))
}

func (t *tx) Rewrite(ctx context.Context, old, l *warehouse.Layout, next func() (*warehouse.Versions, error)) error {
	if err := t.replace(ctx, old, l); err != nil {
		return err
	}
	if err := t.loadVersions(ctx, t.conn, l, t.Name(l.History), t.encoder(l).All(next)); err != nil {
		return err
	}
	return t.Refresh(ctx, l)
}

// replace has the transaction go on with empty shadows of old's tables, in the shape of l. Users'
// indexes are copied. Their views and grants go by name, and so pass to the shadows with the swap.
func (t *tx) replace(ctx context.Context, old, l *warehouse.Layout) error {
	shadows := pair{newShadowName(), newShadowName()}
	for table, shadow := range map[string]string{l.History: shadows.history, l.Current: shadows.current} {
		if err := t.checkReplaceable(ctx, old, table); err != nil {
			return err
		}
		actions, err := t.alterations(ctx, old, l, table)
		if err != nil {
			return err
		}
		if err := t.buildShadows(ctx, "CREATE TABLE "+shadow+" LIKE "+t.Name(table), "ALTER TABLE "+shadow+" "+actions); err != nil {
			return t.blameIndexes(ctx, l, table, err)
		}
	}
	return t.adopt(ctx, l, shadows)
}

var nextSeqOption = regexp.MustCompile(`\n\) ENGINE=\w+ (AUTO_INCREMENT=\d+)`)

// alterations gives what ALTER TABLE must do to an empty copy of one of old's tables.
func (t *tx) alterations(ctx context.Context, old, l *warehouse.Layout, table string) (string, error) {
	was, now := definitions(old, table == l.History), definitions(l, table == l.History)
	var actions []string
	for i := range l.Columns {
		if i >= len(old.Columns) {
			actions = append(actions, "ADD "+now[i]+" AFTER "+quote(l.Columns[i-1].Name))
		} else if now[i] != was[i] {
			actions = append(actions, "MODIFY "+now[i])
		}
	}
	// A copy would give out the _seq of erased rows again. On MySQL, information_schema has only a stale number.
	rows, err := t.conn.Strings(ctx, "SHOW CREATE TABLE "+t.Name(table))
	if err != nil {
		return "", err
	}
	if option := nextSeqOption.FindStringSubmatch(rows[0][1]); option != nil {
		actions = append(actions, option[1])
	}
	return strings.Join(actions, ", "), nil
}

// checkReplaceable refuses to replace a table that has what a copy would not.
func (t *tx) checkReplaceable(ctx context.Context, old *warehouse.Layout, table string) error {
	columns, err := firstColumn(ctx, t.conn, "SELECT column_name FROM information_schema.columns WHERE "+about(t.actual(table)))
	if err != nil {
		return err
	}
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
func (t *tx) blameIndexes(ctx context.Context, l *warehouse.Layout, table string, failure error) error {
	indexes, err := t.indexesOf(ctx, t.actual(table))
	indexes = slices.DeleteFunc(indexes, func(name string) bool { return name == "PRIMARY" || name == versionsIndex(l) })
	if err != nil || len(indexes) == 0 {
		return failure
	}
	return fmt.Errorf("changing the columns of table %q, where index %s may be in the way: %w", table, sqltext.List(indexes), failure)
}
