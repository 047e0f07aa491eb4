package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/garner/garner/internal/sqlconn/postgresconn"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

func (t *tx) Extend(ctx context.Context, l *warehouse.Layout, had int) error {
	if err := t.lockOutReaders(ctx, l, ""); err != nil {
		return err
	}
	if err := t.alterBoth(ctx, l, additions(l.Columns[had:])); err != nil {
		return err
	}
	return t.install(ctx, l)
}

// lockOutReaders takes the locks for a change of columns, after that of a first statement. When it
// has to wait it lets go now and then, as a reader may hold one table and be waiting for the other.
func (t *tx) lockOutReaders(ctx context.Context, l *warehouse.Layout, first string) error {
	if t.standIns[l.History] != "" {
		return nil // nobody else can see a successor yet
	}
	const lockTimeout, deadlock = "55P03", "40P01"
	lock := fmt.Sprintf("LOCK %s, %s, %s", t.Name(l.Current), t.Name(l.View), t.Name(l.History))
	for patience := 200 * time.Millisecond; ; patience = min(2*patience, time.Hour) {
		err := t.conn.Run(ctx, "SAVEPOINT locking", fmt.Sprint("SET LOCAL lock_timeout = ", patience.Milliseconds()),
			first, lock, "SET LOCAL lock_timeout = 0", "RELEASE locking")
		if code := postgresconn.Code(err); code != lockTimeout && code != deadlock {
			return err
		}
		if err := t.conn.Run(ctx, "ROLLBACK TO locking", "RELEASE locking"); err != nil {
			return err
		}
	}
}

func additions(columns []warehouse.ColumnType) (actions []string) {
	for _, column := range columns {
		actions = append(actions, "ADD "+quote(column.Name)+" "+typeOf(column.Type))
	}
	return actions
}

func (t *tx) alterBoth(ctx context.Context, l *warehouse.Layout, actions []string) error {
	if len(actions) == 0 {
		return nil
	}
	list := strings.Join(actions, ", ")
	return t.conn.Run(ctx, "ALTER TABLE "+t.Name(l.History)+" "+list, "ALTER TABLE "+t.Name(l.Current)+" "+list)
}

// Rewrite empties and refills the tables that are there, so that they keep their grants and users' indexes.
func (t *tx) Rewrite(ctx context.Context, old, l *warehouse.Layout, next func() (*warehouse.Versions, error)) error {
	if err := t.checkRewrite(ctx, old, l); err != nil {
		return err
	}
	var retyped []string
	actions := additions(l.Columns[len(old.Columns):])
	for i, was := range old.Columns {
		if now := typeOf(l.Columns[i].Type); now != typeOf(was.Type) {
			retyped = append(retyped, was.Name)
			actions = append(actions, "ALTER "+quote(was.Name)+" TYPE "+now+" USING NULL")
		}
	}
	if !slices.Equal(old.Key, l.Key) {
		actions = append(actions, "ALTER _key DROP NOT NULL, ALTER _key DROP DEFAULT", sqltext.Each(l.KeyNames(), "ALTER @ SET NOT NULL", ", "))
	}
	history, current := t.Name(l.History), t.Name(l.Current)
	index := func(role string) string { return t.Name(sqltext.ObjectName(l, role)) }
	if err := t.lockOutReaders(ctx, l, "SELECT pg_advisory_xact_lock("+rewriteLock+")"); err != nil {
		return err
	}
	if err := t.conn.Run(ctx, "TRUNCATE "+history+", "+current, "DROP INDEX "+index(versionsIndex)+", "+index(arrivalIndex),
		"ALTER TABLE "+current+" DROP CONSTRAINT "+sqltext.ObjectName(l, keyIndex)); err != nil {
		return fmt.Errorf("rebuilding table %q: %w", l.Current, err)
	}
	views, err := t.dropViews(ctx, l, retyped)
	if err != nil {
		return err
	}
	if err := t.retype(ctx, l, retyped, actions); err != nil {
		return err
	}
	if err := copyChunks(ctx, t.conn, history, sqltext.Stored(l, ""), false, encoder.All(next)); err != nil {
		return err
	}
	fill := fmt.Sprintf(`INSERT INTO %s (%s) SELECT %[2]s FROM (
  SELECT DISTINCT ON (%s) * FROM %s ORDER BY %s, _valid_from DESC, _seq DESC) h WHERE h._op <> 'delete'`,
		current, sqltext.Stored(l, ""), sqltext.List(l.KeyNames()), history, sqltext.Each(l.KeyNames(), "@ DESC", ", "))
	if err := t.conn.Run(ctx, append(t.indexHistory(l), t.analyze(l.History),
		fill, t.indexCurrent(l), t.analyze(l.Current), t.catchUpSequence(l))...); err != nil {
		return explainLimit(err)
	}
	if err := t.restoreViews(ctx, views, retyped); err != nil {
		return err
	}
	return t.install(ctx, l)
}

func (t *tx) checkRewrite(ctx context.Context, old, l *warehouse.Layout) error {
	for _, table := range []string{l.History, l.Current} {
		columns, err := t.columnsOf(ctx, table)
		if err != nil {
			return err
		}
		if err := sqltext.CheckColumns(old, table, columns); err != nil {
			return err
		}
	}
	return nil
}

// retypedColumns is a query for the table and number of each retyped column.
func (t *tx) retypedColumns(l *warehouse.Layout, retyped []string) string {
	names := []string{"NULL"}
	for _, name := range retyped {
		names = append(names, literal(name))
	}
	return fmt.Sprintf("SELECT attrelid, attnum FROM pg_attribute WHERE attrelid IN (%s, %s) AND attname IN (%s)",
		t.relation(l.History), t.relation(l.Current), strings.Join(names, ", "))
}

// retype alters the tables. If that fails it names what uses the columns, which the server's error does not.
func (t *tx) retype(ctx context.Context, l *warehouse.Layout, retyped, actions []string) error {
	users, err := t.column(ctx, `SELECT DISTINCT pg_describe_object(classid, objid, 0) FROM pg_depend
WHERE refclassid = 'pg_class'::regclass AND (refobjid, refobjsubid) IN (`+t.retypedColumns(l, retyped)+`) ORDER BY 1`)
	if err != nil {
		return err
	}
	if err = t.alterBoth(ctx, l, actions); err != nil && len(users) > 0 {
		return fmt.Errorf("%s must change type, but is used by %s (%w); drop what is in the way, and run this again",
			describeColumns(retyped), strings.Join(users, " and "), err)
	}
	return err
}

// view is what it takes to make a view again.
type view struct{ name, create string }

// viewsQuery lists the views that use the given columns or each other, each after those it uses.
// It gives each one's name, whether there is more to it than can be restored, and the script that restores it.
const viewsQuery = `WITH RECURSIVE uses AS (
  SELECT DISTINCT r.ev_class AS view, d.refobjid, d.refobjsubid FROM pg_depend d JOIN pg_rewrite r ON r.oid = d.objid
  WHERE d.classid = 'pg_rewrite'::regclass AND d.refclassid = 'pg_class'::regclass AND r.ev_class <> d.refobjid AND r.ev_type = '1'
), found AS (
  SELECT view, 1 AS depth FROM uses WHERE (refobjid, refobjsubid) IN (%s)
  UNION SELECT u.view, f.depth + 1 FROM uses u JOIN found f ON u.refobjid = f.view WHERE f.depth < 100
), grants AS (
  SELECT oid AS view, '' AS columns, (aclexplode(relacl)).* FROM pg_class WHERE oid IN (SELECT view FROM found)
  UNION ALL SELECT attrelid, format('(%%I)', attname), (aclexplode(attacl)).* FROM pg_attribute WHERE attrelid IN (SELECT view FROM found)
)
SELECT name, c.relkind <> 'v' OR c.relhastriggers OR NOT pg_has_role(c.relowner, 'USAGE')
    OR EXISTS (SELECT FROM pg_rewrite WHERE ev_class = c.oid AND ev_type <> '1') OR EXISTS (SELECT FROM pg_attrdef WHERE adrelid = c.oid),
  concat('CREATE VIEW ', name, ' WITH (' || array_to_string(c.reloptions, ', ') || ')', ' AS ', pg_get_viewdef(c.oid),
    format('ALTER VIEW %%s OWNER TO %%s; COMMENT ON VIEW %%1$s IS %%3$L;', name, c.relowner::regrole, obj_description(c.oid, 'pg_class')),
    (SELECT string_agg(format('COMMENT ON COLUMN %%s.%%I IS %%L;', name, attname, col_description(c.oid, attnum)), '')
      FROM pg_attribute WHERE attrelid = c.oid AND col_description(c.oid, attnum) IS NOT NULL),
    (SELECT string_agg(DISTINCT format('REVOKE ALL ON %%s FROM %%s;', name, CASE a.grantee WHEN 0 THEN 'PUBLIC' ELSE a.grantee::regrole::text END), '')
      FROM pg_default_acl, aclexplode(defaclacl) a WHERE defaclobjtype = 'r' AND a.grantee <> c.relowner),
    (SELECT string_agg(format('GRANT %%s %%s ON %%s TO %%s %%s;', privilege_type, columns, name,
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END), '')
      FROM grants WHERE view = c.oid))
FROM (SELECT view, max(depth) AS depth FROM found GROUP BY view) f JOIN pg_class c ON c.oid = f.view,
  format('%%s.%%I', c.relnamespace::regnamespace, c.relname) name
ORDER BY f.depth, name`

// dropViews drops the views that keep columns from being retyped, garner's own among them.
func (t *tx) dropViews(ctx context.Context, l *warehouse.Layout, retyped []string) ([]view, error) {
	rows, err := t.conn.Script(ctx, fmt.Sprintf(viewsQuery, t.retypedColumns(l, retyped)))
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	var views []view
	var names []string
	for _, row := range rows {
		if row[1] == "t" {
			return nil, fmt.Errorf("%s must change type, but view %s is in the way: it is materialized, another user's, "+
				"or has rules, triggers or defaults; drop it, run this again, and create it anew", describeColumns(retyped), row[0])
		}
		views, names = append(views, view{row[0], row[2]}), append(names, row[0])
	}
	return views, t.conn.Run(ctx, "DROP VIEW "+strings.Join(names, ", "))
}

func (t *tx) restoreViews(ctx context.Context, views []view, retyped []string) error {
	for _, v := range views {
		if err := t.conn.Run(ctx, v.create); err != nil {
			return fmt.Errorf("%s must change type, but view %s would no longer work (%w); change or drop the view, and run this again",
				describeColumns(retyped), v.name, err)
		}
	}
	return nil
}

func describeColumns(names []string) string { return "column " + sqltext.List(names) }
