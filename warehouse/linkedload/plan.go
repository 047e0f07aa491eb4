package linkedload

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/garner/garner/linked"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// The columns that garner gives to each table, and to each link table.
const (
	idColumn       = "id"
	fromColumn     = "from_id"
	toColumn       = "to_id"
	positionColumn = "position"
)

// maxNameBytes leaves room, in the 63 bytes that every database takes, for the longest ending of a table's names.
const maxNameBytes = 63 - len("_versions")

// plan names the warehouse's tables for a catalogue. A table is known again by its origin, so that
// its name stays the same when others come and go.
type plan struct {
	prefix  string
	stored  []*warehouse.Table
	targets []*target
	notes   []string
	// taken holds the names in use, in lower case, and origins those given out so far.
	taken, origins map[string]bool
}

func newPlan(prefix string, stored []*warehouse.Table) *plan {
	p := &plan{prefix: prefix, stored: stored, taken: map[string]bool{}, origins: map[string]bool{}}
	for _, t := range stored {
		p.take(t.Name, t.CurrentName, t.HistoryName, t.ViewName)
	}
	return p
}

func (p *plan) take(names ...string) {
	for _, name := range names {
		p.taken[strings.ToLower(name)] = true
	}
}

func (p *plan) originStart() string { return fmt.Sprintf("catalogue %q ", p.prefix) }

func (p *plan) add(translation linked.Translation) {
	targets := map[int64]*target{}
	for _, table := range translation.Tables {
		t := p.newTarget(translation.Key, table.Name)
		t.key, t.links, t.table = []string{idColumn}, []warehouse.Link{}, table
		t.fields, t.fill = rowsOf(table)
		targets[table.ID] = t
	}
	for _, table := range translation.Tables {
		from := targets[table.ID]
		for _, column := range table.Columns {
			if column.Kind != linked.Link {
				continue
			}
			t := p.newTarget(translation.Key, table.Name, column.Name)
			t.key, t.table = []string{fromColumn, toColumn}, table
			t.fields, t.fill = linksOf(column, sync.OnceFunc(func() {
				p.notes = append(p.notes, t.name+": a link that a cell repeats is stored once, at its first position")
			}))
			if to := p.linkTarget(from, t, targets[column.ToTable]); to != "" {
				from.links = append(from.links, warehouse.Link{
					Name: linkName(from, column), Column: idColumn, To: to, ToColumn: idColumn,
					Through: &warehouse.LinkTable{Table: t.name, From: fromColumn, To: toColumn, Order: positionColumn},
				})
			}
		}
	}
}

// linkTarget names the table that a link leads to: one of the catalogue, or else the one it led to before, if any.
func (p *plan) linkTarget(from, through, to *target) string {
	if to != nil {
		return to.name
	}
	if stored := p.find(from.origin); stored != nil {
		for _, link := range stored.Links {
			if link.Through != nil && link.Through.Table == through.name {
				return link.To
			}
		}
	}
	return ""
}

// linkName gives a name that none of a table's columns and other links has.
func linkName(t *target, column *linked.Column) string {
	return firstFree(cmp.Or(record.SnakeCase(column.Name), "link"), func(name string) bool {
		return slices.ContainsFunc(t.fields, func(f record.Field) bool { return record.SnakeCase(f.Name) == name }) ||
			slices.ContainsFunc(t.links, func(l warehouse.Link) bool { return l.Name == name })
	})
}

func (p *plan) find(origin string) *warehouse.Table {
	if at := slices.IndexFunc(p.stored, func(t *warehouse.Table) bool { return t.Origin == origin }); at >= 0 {
		return p.stored[at]
	}
	return nil
}

// newTarget names the table for a table of the catalogue, or for one of its columns.
func (p *plan) newTarget(key string, path ...string) *target {
	t := &target{title: strings.Join(path, "."), origin: fmt.Sprintf("%s%q %q", p.originStart(), key, path)}
	for p.origins[t.origin] {
		t.origin += " again"
	}
	p.origins[t.origin], p.targets = true, append(p.targets, t)
	if stored := p.find(t.origin); stored != nil {
		t.name = stored.Name
		return t
	}
	wanted := p.prefix + cmp.Or(record.SnakeCase(key+" "+strings.Join(path, " ")), "table")
	if (warehouse.LoadOptions{Table: shorten(wanted, maxNameBytes)}).Validate() != nil {
		wanted = "t_" + wanted // such as sqlite_master
	}
	t.name = firstFree(wanted, func(name string) bool {
		name = strings.ToLower(name)
		return p.taken[name] || p.taken[name+"_history"] || p.taken[name+"_versions"]
	})
	if p.take(t.name, t.name+"_history", t.name+"_versions"); t.name != wanted {
		p.notes = append(p.notes, fmt.Sprintf("%s is stored as %s, since the name %s is taken or too long", t.title, t.name, wanted))
	}
	return t
}

// firstFree gives the base, cut to length, with the lowest number at its end that makes it free.
func firstFree(base string, taken func(string) bool) string {
	name := shorten(base, maxNameBytes)
	for n := 2; taken(name); n++ {
		ending := "_" + strconv.Itoa(n)
		name = shorten(base, maxNameBytes-len(ending)) + ending
	}
	return name
}

func shorten(name string, size int) string {
	if len(name) <= size {
		return name
	}
	return strings.TrimRight(strings.ToValidUTF8(name[:size], ""), "_")
}

// addVanished empties those of the named tables that were part of the catalogue, and are no longer.
func (p *plan) addVanished(names []string) {
	for _, stored := range p.stored {
		if stored.Rows == 0 || p.origins[stored.Origin] || !strings.HasPrefix(stored.Origin, p.originStart()) || !slices.Contains(names, stored.Name) {
			continue
		}
		t := &target{name: stored.Name, title: stored.Name + ", which has left the catalogue"}
		for _, name := range stored.Key {
			t.fields = append(t.fields, record.Field{Name: name, Type: record.Int})
		}
		p.targets = append(p.targets, t)
	}
}
