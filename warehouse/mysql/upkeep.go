package mysql

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// ownWrites is a variable that is set on garner's connections, and stills the triggers.
const ownWrites = "@garner_writing"

// upkeepColumns has an edition for each set of triggers. A committed swap changes it, and so closes
// the old tables to other clients until the new ones have taken their place.
var upkeepColumns = []warehouse.ColumnType{
	{Name: "id", Type: record.Int}, {Name: "drifted", Type: record.Bool}, {Name: "edition", Type: record.Int},
	{Name: "triggers", Type: record.Text}, {Name: "view", Type: record.Text},
}

// triggers gives the statements that put a layout's triggers on a pair of tables. Their bodies use
// the names that the tables will have when another client can first fire them.
//
// Each row that another client writes first locks the layout's row of upkeep, so clients take turns.
// Locking reads see the newest rows whatever the client's snapshot.
func triggers(l *warehouse.Layout, on pair, edition int64) []string {
	upkeep, current := sqltext.Upkeep, quote(l.Current)
	takeTurn := fmt.Sprintf(`SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM %s u WHERE u.id = %d FOR UPDATE;
IF _garner_edition <> %d THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;`, upkeep, l.ID, edition)
	setDrifted := func(value string) string {
		return fmt.Sprintf("UPDATE %s SET drifted = %s WHERE id = %d;", upkeep, value, l.ID)
	}
	check := fmt.Sprintf(`IF NEW._op NOT IN ('insert', 'update', 'delete') THEN
  SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = '_op must be insert, update or delete';
END IF;
SELECT max(c._seq) INTO _garner_newest FROM %s c WHERE %s LOCK IN SHARE MODE;
IF NEW._op = 'insert' AND NEW._hash IS NULL AND _garner_newest IS NOT NULL THEN SET NEW._op = 'update'; END IF;
`, current, sqltext.SameKey(l, "c", "NEW"))
	if slices.Contains(l.KeyNames(), warehouse.KeyColumn) {
		check += "IF NEW._key = 0 THEN SET NEW._key = CONV(LEFT(SHA2(UUID(), 256), 15), 16, 10); END IF;"
	}
	// Writing the current table fires its own triggers, whose mark is then taken back.
	keep := fmt.Sprintf(`%s LOCK IN SHARE MODE;
IF _garner_newest = NEW._seq THEN
  IF NEW._op = 'delete' THEN DELETE FROM %s WHERE %s;
  ELSE INSERT INTO %[2]s (%[4]s) VALUES (%s) ON DUPLICATE KEY UPDATE %s;
  END IF;
  %s
END IF;`, strings.Replace(sqltext.NewestSeq(l, quote(l.History), "NEW"), " FROM ", " INTO _garner_newest FROM ", 1),
		current, sqltext.Each(l.KeyNames(), "@ = NEW.@", " AND "), sqltext.Stored(l, ""), sqltext.Stored(l, "NEW."),
		sqltext.Each(sqltext.NotKey(l), "@ = NEW.@", ", "), setDrifted("_garner_drifted"))

	var statements []string
	for i, trigger := range []struct{ event, table, body string }{
		{"BEFORE INSERT", on.history, check},
		{"AFTER INSERT", on.history, keep},
		{"BEFORE UPDATE", on.history, setDrifted("TRUE")},
		{"BEFORE DELETE", on.history, setDrifted("TRUE")},
		{"BEFORE INSERT", on.current, setDrifted("TRUE")},
		{"BEFORE UPDATE", on.current, setDrifted("TRUE")},
		{"BEFORE DELETE", on.current, setDrifted("TRUE")},
	} {
		statements = append(statements, fmt.Sprintf(`CREATE TRIGGER %s %s ON %s FOR EACH ROW IF %s IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
%s
%s
END; END IF`, sqltext.ObjectName(l, fmt.Sprint(edition, "_", i)), trigger.event, quote(trigger.table), ownWrites, takeTurn, trigger.body))
	}
	return statements
}

// readTriggers gives the names of garner's triggers on a pair of tables, and a text that changes
// when they do, or what garner would make them.
func (t *tx) readTriggers(ctx context.Context, l *warehouse.Layout, on pair) (names []string, fingerprint string, err error) {
	made := strings.Join(triggers(l, pair{}, 0), "")
	for _, table := range []string{on.history, on.current} {
		rows, err := t.conn.Strings(ctx, fmt.Sprintf(`SELECT trigger_name, action_timing, event_manipulation, action_statement
FROM information_schema.triggers WHERE event_object_schema = DATABASE() AND event_object_table = %s AND INSTR(trigger_name, '_garner_') = 1
ORDER BY trigger_name`, literal(table)))
		if err != nil {
			return nil, "", err
		}
		for _, row := range rows {
			names, made = append(names, row[0]), made+strings.Join(row, " ")
		}
	}
	return names, strconv.FormatUint(xxh3.HashString(made), 16), nil
}

// makeTriggers makes a new edition of triggers, and gives the statement that notes it in the upkeep.
func (t *tx) makeTriggers(ctx context.Context, l *warehouse.Layout, on pair, drifted bool) (note string, err error) {
	edition := rand.Int64()
	if err := t.alter(ctx, triggers(l, on, edition)...); err != nil {
		return "", err
	}
	_, fingerprint, err := t.readTriggers(ctx, l, on)
	return fmt.Sprintf("REPLACE INTO %s VALUES (%d, %t, %d, '%s', NULL)", t.Name(sqltext.Upkeep), l.ID, drifted, edition, fingerprint), err
}

func createView(l *warehouse.Layout, name, history string) string {
	var key strings.Builder
	key.WriteString(sqltext.Each(l.KeyNames(), "h.@", ", "))
	for _, at := range l.Key {
		if column := l.Columns[at]; hasLength(column.Type) { // a client sorts by only the first max_sort_length bytes
			key.WriteString(", SHA2(h." + quote(column.Name) + ", 256)")
		}
	}
	return "CREATE OR REPLACE VIEW " + quote(name) + " AS " + sqltext.Versions(l, quote(history), key.String(), sqltext.ViewColumns(l))
}

// viewPrint is an expression that changes when the view does, or what garner would make it.
func viewPrint(l *warehouse.Layout) string {
	return fmt.Sprintf("(SELECT SHA2(CONCAT('%x', view_definition), 256) FROM information_schema.views WHERE %s)",
		xxh3.HashString(createView(l, l.View, l.History)), about(l.View))
}

func makeView(l *warehouse.Layout) []string {
	return []string{
		createView(l, l.View, l.History),
		fmt.Sprintf(`UPDATE %s SET "view" = %s WHERE id = %d`, sqltext.Upkeep, viewPrint(l), l.ID),
	}
}

// adopt gives two shadows their triggers and view, and makes them the transaction's tables of l.
func (t *tx) adopt(ctx context.Context, l *warehouse.Layout, shadows pair) error {
	if exists, err := t.Exists(ctx, sqltext.Upkeep); err != nil {
		return err
	} else if !exists {
		if err := t.CreatePlain(ctx, sqltext.Upkeep, upkeepColumns, []string{"id"}); err != nil {
			return err
		}
	}
	note, err := t.makeTriggers(ctx, l, shadows, false)
	if err != nil {
		return err
	}
	view := newShadowName()
	if err := t.alter(ctx, createView(l, view, shadows.history)); err != nil {
		return err
	}
	t.shadows[l.History], t.shadows[l.Current], t.shadows[l.View] = shadows.history, shadows.current, view
	// The server takes the new tables for empty until it has sampled them.
	t.views[l.View] = append(makeView(l), "ANALYZE TABLE "+quote(l.History)+", "+quote(l.Current))
	t.claimed[l.ID] = true
	return t.conn.Run(ctx, note)
}

// Claim makes its repairs at once and for good, since they are right whatever becomes of the
// transaction. Only the mark of drift is cleared within it.
func (t *tx) Claim(ctx context.Context, l *warehouse.Layout) (drifted bool, err error) {
	if t.claimed[l.ID] {
		return false, nil
	}
	for _, repair := range []func(context.Context, *warehouse.Layout) error{t.repairIndexes, t.repairTriggers, t.repairView} {
		if err := repair(ctx, l); err != nil {
			return false, err
		}
	}
	upkeep := t.Name(sqltext.Upkeep)
	marks, err := firstColumn(ctx, t.conn, fmt.Sprintf("SELECT drifted FROM %s WHERE id = %d FOR UPDATE", upkeep, l.ID))
	if err != nil {
		return false, err
	}
	t.claimed[l.ID] = true
	if slices.Contains(marks, "1") {
		return true, t.conn.Run(ctx, fmt.Sprintf("UPDATE %s SET drifted = FALSE WHERE id = %d", upkeep, l.ID))
	}
	return t.wasTruncated(ctx, l)
}

// wasTruncated looks for the one write that fires no trigger: a TRUNCATE. The last row that garner
// wrote and that still counts must be current, and any current row must be in the history.
func (t *tx) wasTruncated(ctx context.Context, l *warehouse.Layout) (bool, error) {
	history, current := t.Name(l.History), t.Name(l.Current)
	rows, err := t.conn.Strings(ctx, fmt.Sprintf(`SELECT 1 FROM (
  SELECT %[1]s FROM %[2]s h WHERE h._op <> 'delete' AND h._run IS NOT NULL AND %[4]s ORDER BY h._seq DESC LIMIT 1) h
WHERE NOT EXISTS (SELECT 1 FROM %[3]s c WHERE %[5]s)
UNION ALL SELECT 1 FROM (SELECT %[1]s FROM %[3]s LIMIT 1) c WHERE NOT EXISTS (SELECT 1 FROM %[2]s h WHERE %[5]s)`,
		sqltext.List(l.KeyNames()), history, current, sqltext.IsNewest(l, history), sqltext.SameKey(l, "c", "h")))
	return len(rows) > 0, err
}

func (t *tx) indexesOf(ctx context.Context, table string) ([]string, error) {
	return firstColumn(ctx, t.conn, "SELECT DISTINCT index_name FROM information_schema.statistics WHERE "+about(table))
}

func (t *tx) repairIndexes(ctx context.Context, l *warehouse.Layout) error {
	form, err := t.keyFormOf(ctx, l)
	if err != nil {
		return err
	}
	for _, index := range []struct{ table, name, add string }{
		{l.History, versionsIndex(l), form.addVersionsIndex(l)}, {l.Current, "PRIMARY", form.addPrimaryKey(l)},
	} {
		has, err := t.indexesOf(ctx, index.table)
		if err == nil && !slices.Contains(has, index.name) {
			err = t.alter(ctx, "ALTER TABLE "+quote(index.table)+" "+index.add)
		}
		if err != nil {
			return fmt.Errorf("restoring the index of table %q: %w", index.table, err)
		}
	}
	return nil
}

func (t *tx) repairTriggers(ctx context.Context, l *warehouse.Layout) error {
	if exists, err := t.Exists(ctx, sqltext.Upkeep); err != nil {
		return err
	} else if !exists {
		if err := t.alter(ctx, t.createPlain(sqltext.Upkeep, upkeepColumns, []string{"id"})); err != nil {
			return err
		}
	}
	noted, err := firstColumn(ctx, t.conn, fmt.Sprintf(`SELECT "triggers" FROM %s WHERE id = %d`, t.Name(sqltext.Upkeep), l.ID))
	if err != nil {
		return err
	}
	tables := pair{l.History, l.Current}
	names, fingerprint, err := t.readTriggers(ctx, l, tables)
	if err != nil || slices.Contains(noted, fingerprint) {
		return err
	}
	for _, name := range names {
		if err := t.alter(ctx, "DROP TRIGGER "+quote(name)); err != nil {
			return err
		}
	}
	note, err := t.makeTriggers(ctx, l, tables, true)
	if err != nil {
		return err
	}
	return t.alter(ctx, note)
}

func (t *tx) repairView(ctx context.Context, l *warehouse.Layout) error {
	rows, err := t.conn.Strings(ctx, fmt.Sprintf(`SELECT "view", %s FROM %s WHERE id = %d`, viewPrint(l), t.Name(sqltext.Upkeep), l.ID))
	if err != nil || len(rows) == 1 && rows[0][0] != "" && rows[0][0] == rows[0][1] {
		return err
	}
	return t.alter(ctx, makeView(l)...)
}
