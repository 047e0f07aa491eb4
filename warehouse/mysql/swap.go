package mysql

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/garner/garner/internal/sqlconn/mysqlconn"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// A transaction changes the schema in four steps:
//
//  1. Another connection creates the journal, empty, and builds tables under shadow names.
//  2. The transaction works on the shadows, and writes to the journal how to swap them in.
//  3. It commits.
//  4. settle runs what the journal holds, and drops all shadows and then the journal.
//
// Whoever next holds the writers' lock repeats step 4, which finishes a transaction that died after
// step 3 and clears away one that died before. So each statement in the journal can be run twice.
const (
	shadowPrefix = "_garner_shadow_"
	journal      = shadowPrefix + "journal"
)

func newShadowName() string { return shadowPrefix + strings.ToLower(rand.Text()) }

// alter runs statements that commit, on the side connection.
func (t *tx) alter(ctx context.Context, statements ...string) (err error) {
	if t.side == nil {
		if t.side, err = connectWriter(ctx, t.db); err != nil {
			return err
		}
	}
	return explainLimit(t.side.Run(ctx, statements...))
}

// buildShadows is alter for statements that make shadows.
func (t *tx) buildShadows(ctx context.Context, statements ...string) error {
	if !t.journaled {
		t.journaled = true
		// The journal comes by a rename to prove, before anything is committed, that this user may swap tables.
		draft := newShadowName()
		columns := []string{"step INT", "needs VARCHAR(64)", "statement LONGTEXT"}
		if err := t.alter(ctx, t.createTable(draft, columns, []string{"step"}), "RENAME TABLE "+draft+" TO "+journal); err != nil {
			return err
		}
	}
	return t.alter(ctx, statements...)
}

// step is a statement of the journal. It has been run if the shadow that it needs, if any, is gone.
type step struct{ needs, statement string }

func (t *tx) swapSteps(ctx context.Context) ([]step, error) {
	var steps, views []step
	var renames []string
	var witness string
	for _, name := range slices.Sorted(maps.Keys(t.shadows)) {
		if statements, isView := t.views[name]; isView {
			for _, statement := range statements {
				views = append(views, step{statement: statement})
			}
			continue
		}
		replaces, err := (&session{conn: t.conn}).Exists(ctx, name)
		if err != nil {
			return nil, err
		}
		if witness = t.shadows[name]; replaces {
			renames = append(renames, quote(name)+" TO "+newShadowName())
			// This waits for the readers whose snapshots are older than the new table's rows.
			steps = []step{{witness, "ALTER TABLE " + sqltext.Upkeep + " COMMENT = ''"}}
		}
		renames = append(renames, witness+" TO "+quote(name))
	}
	if renames != nil {
		steps = append(steps, step{witness, "RENAME TABLE " + strings.Join(renames, ", ")})
	}
	return append(steps, views...), nil
}

func (t *tx) writeJournal(ctx context.Context) error {
	steps, err := t.swapSteps(ctx)
	for i, s := range steps {
		if _, err := t.conn.Exec(ctx, "INSERT INTO "+journal+" VALUES (?, ?, ?)",
			record.IntValue(int64(i)), record.TextValue(s.needs), record.TextValue(s.statement)); err != nil {
			return err
		}
	}
	return err
}

func readJournal(ctx context.Context, conn *mysqlconn.Conn) (steps []step, err error) {
	rows, err := conn.Strings(ctx, "SELECT needs, statement FROM "+journal+" ORDER BY step")
	if mysqlconn.Code(err) == mysqlconn.NoSuchTable {
		return nil, nil
	}
	for _, row := range rows {
		steps = append(steps, step{row[0], row[1]})
	}
	return steps, err
}

// settle needs a connection that holds the writers' lock, and is in no transaction.
func settle(ctx context.Context, conn *mysqlconn.Conn) error {
	shadows, err := listShadows(ctx, conn)
	if err != nil || len(shadows) == 0 {
		return err
	}
	steps, err := readJournal(ctx, conn)
	if err != nil {
		return err
	}
	for _, s := range steps {
		if s.needs != "" && shadows[s.needs] == "" {
			continue
		}
		if err := conn.Run(ctx, s.statement); err != nil {
			return fmt.Errorf("swapping in the tables of a committed load: %w", err)
		}
	}
	if shadows, err = listShadows(ctx, conn); err != nil {
		return err
	}
	delete(shadows, journal)
	for name, kind := range shadows {
		if err := conn.Run(ctx, "DROP "+kind+" "+quote(name)); err != nil {
			return err
		}
	}
	return conn.Run(ctx, "DROP TABLE IF EXISTS "+journal)
}

// listShadows gives TABLE or VIEW by the name of each shadow.
func listShadows(ctx context.Context, conn *mysqlconn.Conn) (map[string]string, error) {
	rows, err := conn.Strings(ctx, `SELECT table_name, IF(table_type = 'VIEW', 'VIEW', 'TABLE') FROM information_schema.tables
WHERE table_schema = DATABASE() AND INSTR(table_name, '`+shadowPrefix+`') = 1`)
	shadows := map[string]string{}
	for _, row := range rows {
		shadows[row[0]] = row[1]
	}
	return shadows, err
}
