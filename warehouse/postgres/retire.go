package postgres

import (
	"context"
	"fmt"

	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// succession is a retired layout, and the latest form of the one that takes its names.
type succession struct{ old, next *warehouse.Layout }

func namesOf(l *warehouse.Layout) []string { return []string{l.View, l.History, l.Current} }

// Retire has the successor built under other names, since dropping a table would lock its readers out from now on.
func (t *tx) Retire(ctx context.Context, l *warehouse.Layout) error {
	if err := t.checkRewrite(ctx, l, l); err != nil {
		return err
	}
	if t.standIns == nil {
		t.standIns = map[string]string{}
	}
	for i, name := range namesOf(l) {
		t.standIns[name] = sqltext.ObjectName(l, fmt.Sprint("next_", i))
	}
	t.retired = append(t.retired, succession{old: l})
	return nil
}

func (t *tx) noteSuccessor(l *warehouse.Layout) {
	for i, s := range t.retired {
		if s.old.History == l.History {
			t.retired[i].next = l
		}
	}
}

// belongingsQuery gives the statements that put back what users have added to some relations.
const belongingsQuery = `SELECT pg_get_indexdef(indexrelid) FROM pg_index JOIN pg_class c ON c.oid = indexrelid
  WHERE indrelid IN (%[1]s) AND NOT starts_with(c.relname, '_garner_')
UNION ALL SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid IN (%[1]s) AND NOT tgisinternal AND NOT starts_with(tgname, '_garner_')
UNION ALL SELECT format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname, pg_get_constraintdef(oid)) FROM pg_constraint
  WHERE conrelid IN (%[1]s) AND contype IN ('c', 'f') AND NOT starts_with(conname, '_garner_')
UNION ALL SELECT format('GRANT %%s %%s ON %%s TO %%s %%s', privilege_type, columns, oid::regclass,
    CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END)
  FROM (SELECT oid, '' AS columns, (aclexplode(relacl)).* FROM pg_class UNION ALL
    SELECT attrelid, format('(%%I)', attname), (aclexplode(attacl)).* FROM pg_attribute WHERE attrelid IN (%[1]s)) g WHERE oid IN (%[1]s)`

// swap puts the successors in the places of the retired tables.
func (t *tx) swap(ctx context.Context) error {
	standIns := t.standIns
	t.standIns = nil
	for _, s := range t.retired {
		if err := t.swapOne(ctx, s, standIns); err != nil {
			return fmt.Errorf("replacing table %q: %w; drop what is in the way, and run this again", s.old.Current, err)
		}
	}
	return nil
}

func (t *tx) swapOne(ctx context.Context, s succession, standIns map[string]string) error {
	l := s.old
	if err := t.lockOutReaders(ctx, l, "SELECT pg_advisory_xact_lock("+rewriteLock+")"); err != nil {
		return err
	}
	relations := t.relation(l.View) + ", " + t.relation(l.History) + ", " + t.relation(l.Current)
	if secured, err := t.column(ctx, "SELECT relname FROM pg_class WHERE relrowsecurity AND oid IN ("+relations+")"); err != nil {
		return err
	} else if len(secured) > 0 {
		return fmt.Errorf("the row-level security of %s would be lost", secured[0])
	}
	restore, err := t.column(ctx, fmt.Sprintf(belongingsQuery, relations))
	if err != nil {
		return err
	}
	views, err := t.conn.Script(ctx, fmt.Sprintf(viewsQuery, "SELECT refobjid, refobjsubid FROM pg_depend WHERE refobjid IN ("+relations+")"))
	if err != nil {
		return err
	}
	own, err := t.column(ctx, fmt.Sprintf("SELECT format('%%s.%%I', %s, %s)", t.namespace(), literal(l.View)))
	if err != nil {
		return err
	}
	drop := "DROP VIEW " + t.Name(l.View)
	for _, v := range views {
		if v[1] == "t" {
			return fmt.Errorf("view %s is materialized, another user's, or has rules, triggers or defaults", v[0])
		} else if v[0] != own[0] {
			drop, restore = drop+", "+v[0], append(restore, v[2])
		}
	}
	statements := []string{
		drop, "DROP TABLE " + t.Name(l.History) + ", " + t.Name(l.Current),
		"DROP FUNCTION IF EXISTS " + t.Name(sqltext.ObjectName(l, "keep")),
		fmt.Sprintf("DELETE FROM %s WHERE id = %d", t.Name(sqltext.Upkeep), l.ID),
	}
	for _, name := range namesOf(l) {
		statements = append(statements, "ALTER TABLE "+t.Name(standIns[name])+" RENAME TO "+quote(name))
	}
	if err := t.conn.Run(ctx, append(statements, restore...)...); err != nil {
		return err
	}
	return t.install(ctx, s.next)
}

func (t *tx) Index(ctx context.Context, l *warehouse.Layout, column int) error {
	return t.conn.Run(ctx, fmt.Sprintf("CREATE INDEX IF NOT EXISTS %s ON %s (%s)",
		sqltext.IndexName(l, column), t.Name(l.Current), quote(l.Columns[column].Name)))
}
