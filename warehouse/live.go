package warehouse

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/garner/garner/record"
)

// Live is a Dialect that can answer the many small queries of a server.
type Live interface {
	// Ask visits the rows of one query, which is a transaction of its own. The values are as Session.Query
	// gives them, and last only for the visit. Ask is safe for concurrent use, and waits if too many are at work.
	Ask(ctx context.Context, sql string, types []record.Kind, args []record.Value, visit func([]record.Value) error) error
	Syntax() *Syntax
}

// Syntax is the SQL in which databases differ, or in which the same words would give different answers.
type Syntax struct {
	// NullsClause says that ORDER BY takes NULLS FIRST and NULLS LAST.
	NullsClause bool
	// PlansExists says that a correlated EXISTS is quick even without an index. If not, IN is.
	PlansExists bool
	// TextType is what CAST calls text.
	TextType string
	// Comparable wraps an expression, where that is needed for it to sort as its values do.
	Comparable func(expression string, kind record.Kind) string
	// Like gives a condition on an expression of text.
	Like func(expression string, pattern Pattern) (string, []record.Value)
	// Holds reports whether a column could have a value. No other may be a parameter.
	Holds func(record.Value) bool
}

// Pattern is what LIKE takes.
type Pattern struct {
	// Parts holds characters, AnyOne and AnyRun.
	Parts []rune
	// Blind lets a letter stand for all that unicode.SimpleFold gives for it.
	Blind bool
}

// The wildcards of a Pattern.
const (
	AnyOne rune = -1 - iota
	AnyRun
)

// Live gives the way to query the warehouse outside of sessions.
func (w *Warehouse) Live() (Live, error) {
	if live, ok := w.dialect.(Live); ok {
		return live, nil
	}
	return nil, errors.New("this kind of database cannot be served")
}

// Contents is the catalog at one moment, for those who write their own queries.
type Contents struct {
	// Tables is in order of name.
	Tables []*Source

	listing string
	hash    uint64
}

// Source is a table, with the names by which Live.Ask reaches it. Its counts leave out other clients' latest rows.
type Source struct {
	*Table
	Current, History string
	// Shape changes when anything but the table's rows does.
	Shape uint64

	catalog, runs string
}

// Contents reads the catalog, or gives known, which may be nil, if a quick look shows no change.
// A warehouse that does not exist has no tables.
func (w *Warehouse) Contents(ctx context.Context, known *Contents) (*Contents, error) {
	live, err := w.Live()
	if err != nil {
		return nil, err
	}
	if known != nil && known.listing != "" {
		var hash uint64
		if live.Ask(ctx, known.listing, []record.Kind{record.Text}, nil, hashInto(&hash)) == nil && hash == known.hash {
			return known, nil
		}
	}
	c := &Contents{}
	if err := w.read(ctx, func(v *view) error { return c.read(ctx, v) }); err != nil && !errors.Is(err, ErrNoDatabase) {
		return nil, err
	}
	return c, nil
}

func hashInto(sum *uint64) func([]record.Value) error {
	return func(row []record.Value) error {
		*sum += xxh3.Hash(row[0].Data)
		return nil
	}
}

func (c *Contents) read(ctx context.Context, v *view) error {
	if !v.catalog.exists {
		return nil
	}
	catalog := v.Name(tablesTable.name)
	for _, t := range v.catalog.tables {
		if exists, err := v.Exists(ctx, t.History); err != nil {
			return err
		} else if exists {
			c.Tables = append(c.Tables, &Source{t.public(), v.Name(t.Current), v.Name(t.History), t.shapeHash(), catalog, v.Name(runsTable.name)})
		}
	}
	slices.SortFunc(c.Tables, func(a, b *Source) int { return strings.Compare(a.Name, b.Name) })
	c.listing = `SELECT "definition" FROM ` + catalog
	return eachRow(ctx, v, c.listing, []record.Kind{record.Text}, nil, hashInto(&c.hash))
}

func (t *table) shapeHash() uint64 {
	described := t.public()
	described.Rows, described.Versions = 0, 0
	text, _ := json.Marshal(described) // it has only strings, numbers and booleans
	return xxh3.Hash(text)
}

// Extent is how far a table's history reaches. Edition changes whenever garner rewrites what it has stored.
type Extent struct {
	Edition string
	LastSeq int64

	// The warehouse's last run, with its start, tells it from a copy that has gone its own way.
	run     int64
	started string
}

// ErrReshaped is wrapped in the error of using a Source that is out of date.
var ErrReshaped = errors.New("has changed its shape; try again")

// Extent gives that of a table as it is now.
func (w *Warehouse) Extent(ctx context.Context, s *Source) (extent Extent, err error) {
	live, err := w.Live()
	if err != nil {
		return extent, err
	}
	lastRun := ` FROM ` + s.runs + ` ORDER BY "run" DESC LIMIT 1)`
	sql := `SELECT "id", "definition", (SELECT max("_seq") FROM ` + s.History + `), (SELECT "run"` + lastRun + `, (SELECT "started_at"` + lastRun +
		` FROM ` + s.catalog + ` WHERE "name" = ?`
	t := &table{Name: s.Name}
	err = live.Ask(ctx, sql, []record.Kind{record.Int, record.Text, record.Int, record.Int, record.Instant}, []record.Value{record.TextValue(s.Name)},
		func(row []record.Value) error {
			t.ID, extent.LastSeq, extent.run, extent.started = row[0].Int(), row[2].Int(), row[3].Int(), row[4].String()
			return json.Unmarshal(row[1].Data, t)
		})
	if err == nil && t.shapeHash() != s.Shape {
		err = fmt.Errorf("%s %w", s.Name, ErrReshaped)
	}
	extent.Edition = fmt.Sprint(t.ID, t.Revision, s.Shape, xxh3.HashString(t.Salt))
	return extent, err
}

// Continues reports whether a table's history has only grown at its end from one extent to a later one.
func (w *Warehouse) Continues(ctx context.Context, s *Source, earlier, later Extent) (bool, error) {
	live, err := w.Live()
	if err != nil || earlier.Edition != later.Edition || earlier.LastSeq > later.LastSeq {
		return false, err
	}
	var started string
	sql := `SELECT "started_at" FROM ` + s.runs + ` WHERE "run" = ? LIMIT 1`
	err = live.Ask(ctx, sql, []record.Kind{record.Instant}, ints(earlier.run), func(row []record.Value) error {
		started = row[0].String()
		return nil
	})
	return started == earlier.started, err
}

// Moment is a Point in one table's history.
type Moment struct {
	source *Source
	key    []string
	within bound
}

// ErrFutureRun is the error for a Point after a run that there has not been.
var ErrFutureRun = errors.New("there is no such run")

// Moment finds a point in a table's history.
func (w *Warehouse) Moment(ctx context.Context, s *Source, p Point) (m Moment, err error) {
	err = w.read(ctx, func(v *view) error {
		t, err := v.table(ctx, s.Name)
		if err != nil {
			return err
		}
		if last, err := lastRun(ctx, v); err != nil {
			return err
		} else if p.Run < 0 || p.Run > last {
			return ErrFutureRun
		}
		m = Moment{source: s, key: t.keyNames()}
		m.within, err = v.boundOf(ctx, t, p)
		return err
	})
	return m, err
}

// LastSeq gives the last version that had come by then, if those are the versions up to one.
func (m Moment) LastSeq() (seq int64, bySeq bool) { return m.within.seq, m.within.time == now.time }

// Versions gives the condition that a version in the history, which the query calls alias, had come by then.
func (m Moment) Versions(alias string) (string, []record.Value) {
	within, args := m.within.condition()
	return alias + "." + within, args
}

// Rows gives the condition that such a version was its key's row then. Unlike an export, it is quick for a few rows.
func (m Moment) Rows(alias string) (string, []record.Value) {
	within, args := m.within.condition()
	var sameKey strings.Builder
	for _, name := range m.key {
		fmt.Fprintf(&sameKey, "n.%[2]s = %[1]s.%[2]s AND ", alias, quote(name))
	}
	return fmt.Sprintf(`%[1]s.%[2]s AND %[1]s."_op" <> 'delete' AND NOT EXISTS (SELECT 1 FROM %[3]s n WHERE %[4]s n.%[2]s `+
		`AND n."_valid_from" >= %[1]s."_valid_from" AND (n."_valid_from" > %[1]s."_valid_from" OR n."_seq" > %[1]s."_seq"))`,
		alias, within, m.source.History, &sameKey), slices.Concat(args, args)
}
