package sqlite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// The SQL in this file is stored in the database, so every client must be able to run it: it
// needs nothing newer than SQLite 3.25.

// object is a row of sqlite_schema.
type object struct{ kind, name, table, sql string }

func (o object) drop() string {
	return fmt.Sprintf("DROP %s IF EXISTS %s", o.kind, sqlconn.Quote(o.name))
}

func (o object) isTrigger() bool { return o.kind == "trigger" }

// watchTableSQL makes the table in which triggers note that a current table may have drifted.
// applying is set while garner's own trigger writes. AUTOINCREMENT makes sure that there is a sqlite_sequence.
const watchTableSQL = `CREATE TABLE IF NOT EXISTS _garner_watch (
  id INTEGER PRIMARY KEY AUTOINCREMENT, applying INTEGER NOT NULL DEFAULT 0, drifted INTEGER NOT NULL DEFAULT 0)`

func placeholders(n int) string { return "(" + strings.Repeat("?,", n-1) + "?)" }

func columnSQL(column warehouse.ColumnType) string {
	declared := "TEXT"
	switch column.Type {
	case record.Bool, record.Int:
		declared = "INTEGER"
	case record.Decimal, record.Float:
		declared = "REAL"
	case record.Bytes:
		declared = "BLOB"
	}
	return sqlconn.Quote(column.Name) + " " + declared
}

func createTableSQL(table string, lines []string) string {
	return fmt.Sprintf("CREATE TABLE %s (\n  %s\n)", sqlconn.Quote(table), strings.Join(lines, ",\n  "))
}

func plainTableSQL(table string, columns []warehouse.ColumnType, key []string) string {
	var lines []string
	for _, column := range columns {
		lines = append(lines, columnSQL(column))
	}
	if len(key) > 0 {
		lines = append(lines, "PRIMARY KEY ("+sqltext.List(key)+")")
	}
	return createTableSQL(table, lines)
}

// tables gives the history table and the current table, which have the same columns: those of Layout.Stored.
func tables(l *warehouse.Layout) []object {
	table := func(name, numbering string) object {
		var lines []string
		for i, column := range l.Columns {
			line := columnSQL(column)
			if slices.Contains(l.Key, i) {
				line += " NOT NULL"
			}
			if column.Name == warehouse.KeyColumn {
				line += " DEFAULT (random())"
			}
			lines = append(lines, line)
		}
		lines = append(lines,
			"_seq INTEGER PRIMARY KEY"+numbering,
			"_op TEXT NOT NULL DEFAULT 'insert'",
			"_valid_from TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%f000Z', 'now'))",
			"_run INTEGER",
			"_hash INTEGER")
		return object{"table", name, name, createTableSQL(name, lines)}
	}
	return []object{table(l.History, " AUTOINCREMENT"), table(l.Current, "")}
}

// indexes gives the index of the history table and that of the current table.
func indexes(l *warehouse.Layout) []object {
	index := func(kind, role, table string) object {
		name := sqltext.ObjectName(l, role)
		return object{"index", name, table, fmt.Sprintf("CREATE %s %s ON %s (%s)", kind, name, sqlconn.Quote(table), sqltext.List(l.KeyNames()))}
	}
	return []object{index("INDEX", "history_key", l.History), index("UNIQUE INDEX", "current_key", l.Current)}
}

func view(l *warehouse.Layout) object {
	return object{"view", l.View, l.View, fmt.Sprintf(`CREATE VIEW %s AS SELECT * FROM (
  SELECT %s,
    lead(_valid_from) OVER (PARTITION BY %s ORDER BY _valid_from, _seq) AS _valid_to
  FROM %s
) WHERE _op <> 'delete' AND _valid_to IS NOT _valid_from`, sqlconn.Quote(l.View), sqltext.Stored(l, ""), sqltext.List(l.KeyNames()), sqlconn.Quote(l.History))}
}

// triggersAndView gives what is made last, and holds no data.
func triggersAndView(l *warehouse.Layout) []object {
	trigger := func(role, event, table, body string) object {
		name := sqltext.ObjectName(l, role)
		return object{"trigger", name, table, fmt.Sprintf("CREATE TRIGGER %s %s ON %s BEGIN\n%s\nEND", name, event, sqlconn.Quote(table), body)}
	}
	mark := fmt.Sprintf("  UPDATE _garner_watch SET drifted = 1 WHERE id = %d AND NOT applying AND NOT drifted;", l.ID)
	return []object{
		trigger("check", "BEFORE INSERT", l.History, checkSQL()),
		trigger("apply", "AFTER INSERT", l.History, applySQL(l)),
		trigger("history_update", "AFTER UPDATE", l.History, mark),
		trigger("history_delete", "AFTER DELETE", l.History, mark),
		trigger("current_insert", "AFTER INSERT", l.Current, mark),
		trigger("current_update", "AFTER UPDATE", l.Current, mark),
		trigger("current_delete", "AFTER DELETE", l.Current, mark),
		view(l),
	}
}

func checkSQL() string {
	return `  SELECT RAISE(ABORT, '_op must be insert, update or delete')
    WHERE NEW._op <> 'insert' AND NEW._op <> 'update' AND NEW._op <> 'delete';
  SELECT RAISE(ABORT, '_valid_from must be a time such as 2024-01-31 09:30:00, in UTC or with an offset such as +01:00')
    WHERE NOT (` + isTimeSQL("NEW._valid_from") + `);`
}

// applySQL tidies a new version and, if it is its key's newest, puts it in the current table. Only
// for a key with no current row does it search the history, so that a late update revives no delete.
func applySQL(l *warehouse.Layout) string {
	key := l.KeyNames()
	return fmt.Sprintf(`  UPDATE _garner_watch SET applying = 1 WHERE id = %[1]d;
  UPDATE %[2]s SET _valid_from = %[6]s
    WHERE _seq = NEW._seq AND %[7]s;
  UPDATE %[2]s SET _op = 'update'
    WHERE _seq = NEW._seq AND NEW._op = 'insert' AND NEW._hash IS NULL AND EXISTS (SELECT 1 FROM %[3]s AS c WHERE %[5]s);
  DELETE FROM %[3]s WHERE (%[8]s) = (%[9]s)
    AND (_valid_from, _seq) < (SELECT v._valid_from, v._seq FROM %[2]s AS v WHERE v._seq = NEW._seq);
  INSERT INTO %[3]s (%[4]s)
    SELECT %[4]s
    FROM %[2]s AS v WHERE _seq = NEW._seq AND _op <> 'delete' AND CASE
      WHEN changes() > 0 THEN 1
      WHEN EXISTS (SELECT 1 FROM %[3]s AS c WHERE %[5]s) THEN 0
      ELSE NOT EXISTS (SELECT 1 FROM %[2]s AS c WHERE %[5]s AND (c._valid_from, c._seq) > (v._valid_from, v._seq)) END;
  UPDATE _garner_watch SET applying = 0 WHERE id = %[1]d;`,
		l.ID, sqlconn.Quote(l.History), sqlconn.Quote(l.Current), sqltext.Stored(l, ""),
		fmt.Sprintf("(%s) = (%s)", sqltext.Each(key, "c.@", ", "), sqltext.Each(key, "NEW.@", ", ")),
		respellSQL("_valid_from"), misspeltSQL("NEW._valid_from"), sqltext.List(key), sqltext.Each(key, "NEW.@", ", "))
}

// isTimeSQL tests for a real date, and perhaps a time of day and an offset, as SQLite reads them.
func isTimeSQL(value string) string {
	return fmt.Sprintf("typeof(%[1]s) = 'text' AND date(substr(%[1]s, 1, 10), '+0 days') IS substr(%[1]s, 1, 10) AND date(%[1]s) IS NOT NULL", value)
}

// misspeltSQL tests for a time that is not in warehouse.ValidFromLayout.
func misspeltSQL(value string) string {
	return value + " NOT GLOB '????-??-??T??:??:??.[0-9][0-9][0-9][0-9][0-9][0-9]Z'"
}

// respellSQL gives a time in warehouse.ValidFromLayout. It sets the fraction aside, which SQLite would round to milliseconds.
func respellSQL(value string) string {
	zone := fmt.Sprintf("ltrim(substr(%s, 21), '0123456789')", value)
	return fmt.Sprintf(`CASE substr(%[1]s, 20, 1)
      WHEN '.' THEN strftime('%%Y-%%m-%%dT%%H:%%M:%%S.', substr(%[1]s, 1, 19) || %[2]s, '+0 days')
        || substr(substr(%[1]s, 21, length(%[1]s) - 20 - length(%[2]s)) || '000000', 1, 6) || 'Z'
      ELSE strftime('%%Y-%%m-%%dT%%H:%%M:%%S.000000Z', %[1]s, '+0 days') END`, value, zone)
}

// pastSQL tests for a version that is a delete, or not its key's newest. Only keys with several versions need sorting.
func pastSQL(l *warehouse.Layout) string {
	return fmt.Sprintf(`(_op = 'delete' OR _seq IN (SELECT _seq FROM (
			SELECT _seq, row_number() OVER (PARTITION BY %[2]s ORDER BY _valid_from DESC, _seq DESC) AS _age
			FROM %[1]s WHERE (%[2]s) IN (SELECT %[2]s FROM %[1]s GROUP BY %[2]s HAVING count(*) > 1)
		) WHERE _age > 1))`, sqlconn.Quote(l.History), sqltext.List(l.KeyNames()))
}

// refillSQL fills the empty current table.
func refillSQL(l *warehouse.Layout) string {
	return fmt.Sprintf("INSERT INTO %[1]s (%[3]s) SELECT %[3]s FROM %[2]s WHERE NOT %[4]s",
		sqlconn.Quote(l.Current), sqlconn.Quote(l.History), sqltext.Stored(l, ""), pastSQL(l))
}

// copyAllSQL copies a new history table to its empty twin. In just this form SQLite copies the rows
// undecoded, and keeps no journal for undoing the one statement.
func copyAllSQL(l *warehouse.Layout) string {
	return "INSERT OR ROLLBACK INTO " + sqlconn.Quote(l.Current) + " SELECT * FROM " + sqlconn.Quote(l.History)
}
