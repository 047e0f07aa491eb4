package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/internal/suggest"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// outline is the catalog with the settings laid over it, and nothing left out for anyone yet.
type outline struct {
	// tables is in order of name.
	tables []*Table
	links  []plannedLink
	// withheld names the tables whose rule of access is in doubt, and which therefore nobody gets.
	withheld map[string]bool
	faults   []error
}

// buildModels gives usable models even with an error, which says what they leave out.
func (s *Store) buildModels(contents *warehouse.Contents) (*models, error) {
	o := newOutline(contents, s.options.Config.Tables)
	var all models
	for role := range all {
		// A model serves many organisations, so it must not depend on which.
		for i, organisation := range []string{"", "any"} {
			all[role][i] = s.buildModel(o, User{Role: Role(role), Organisation: organisation})
		}
	}
	return &all, errors.Join(o.faults...)
}

func (o *outline) faultf(table, format string, args ...any) {
	fault := fmt.Errorf("serve: tables: %s: "+format, append([]any{table}, args...)...)
	if !slices.ContainsFunc(o.faults, func(known error) bool { return known.Error() == fault.Error() }) {
		o.faults = append(o.faults, fault)
	}
}

func (o *outline) table(name string) *Table {
	return find(o.tables, func(t *Table) bool { return t.Name == name })
}

func newOutline(contents *warehouse.Contents, settings []pipeline.ServedTable) *outline {
	o := &outline{withheld: map[string]bool{}}
	staff := map[string]*warehouse.Source{}
	for _, source := range contents.Tables {
		if of, is := strings.CutPrefix(source.Origin, warehouse.StaffOrigin("")); is {
			staff[strings.ToLower(of)] = source
		} else {
			o.tables = append(o.tables, &Table{Name: source.Name, stored: source})
		}
	}
	var unloaded []*Table
	for _, served := range settings {
		if t := o.table(served.Name); t != nil {
			t.served = served
		} else {
			unloaded = append(unloaded, &Table{Name: served.Name, served: served})
		}
	}
	for _, t := range unloaded {
		o.suspectTypo(t.served)
	}
	for _, t := range o.tables {
		t.staff = staff[strings.ToLower(t.Name)]
		o.describe(t)
		o.group(t)
	}
	o.planLinks()
	o.tables = append(o.tables, unloaded...)
	slices.SortFunc(o.tables, func(a, b *Table) int { return strings.Compare(a.Name, b.Name) })
	return o
}

// suspectTypo looks for the tables that settings for no table may have been meant for.
func (o *outline) suspectTypo(served pipeline.ServedTable) {
	for _, t := range o.tables {
		if strings.EqualFold(t.Name, served.Name) {
			o.faultf(served.Name, "the table is spelled %q", t.Name)
			o.withheld[served.Name] = true
		} else if t.served.Name == "" && suggest.Nearest(served.Name, []string{t.Name}) != "" {
			o.faultf(served.Name, "there is no such table; did you mean %q? If not, list that as well, as in `%[2]s: {}`", t.Name)
		} else {
			continue
		}
		if served.Owner != "" || served.Hidden {
			o.withheld[t.Name] = true
		}
	}
}

// describe gives a loaded table its columns, key, owner and place.
func (o *outline) describe(t *Table) {
	for _, c := range t.stored.Columns {
		t.Columns = append(t.Columns, &Column{Name: c.Name, Header: c.Header, Type: cmp.Or(c.Type, record.Text)})
	}
	for _, name := range t.stored.Key {
		t.Key = append(t.Key, t.Column(name))
	}
	if t.Keyless = len(t.Key) == 0; t.Keyless {
		t.Key = []*Column{{Name: warehouse.KeyColumn, Type: record.Int}}
	}
	if name := t.served.Owner; name != "" {
		t.owner = o.require(t.Name, t, name)
		if t.owner != nil && t.owner.Type != record.Text && t.owner.Type != record.Int {
			o.faultf(t.Name, "the owner column %s is of type %s; load it with --type %[2]s=text", name, t.owner.Type)
			t.owner = nil
		}
		o.withheld[t.Name] = o.withheld[t.Name] || t.owner == nil
	}
	o.locate(t)
	if name := warehouse.StaffTable(t.Name); len(t.served.Staff) > 0 && o.table(name) != nil {
		o.faultf(t.Name, "its staff columns need the name %s, which a loaded table has; drop that, and load it under another", name)
	}
	for _, staff := range t.served.Staff {
		if t.Column(staff.Name) != nil {
			o.faultf(t.Name, "the staff column %s has the name of a loaded column; rename one", staff.Name)
			continue
		}
		stored := storedType(t.staff, staff.Name)
		t.Columns = append(t.Columns, &Column{Name: staff.Name, Type: cmp.Or(stored, staff.Type, record.Text), Staff: true, blank: stored == record.Null})
	}
}

func (o *outline) group(t *Table) {
	for _, group := range t.served.Groups {
		for _, name := range group.Columns {
			if c := t.Column(name); c == nil {
				o.require(t.Name, t, name) // for its fault
			} else if c.Group = cmp.Or(c.Group, group.Name); c.Group != group.Name {
				o.faultf(t.Name, "the column %s is in the groups %q and %q; leave it in one", name, c.Group, group.Name)
			}
		}
	}
}

// storedType is Null for a column that is not there, or has had no value.
func storedType(source *warehouse.Source, column string) record.Kind {
	if source != nil {
		for _, c := range source.Columns {
			if c.Name == column {
				return c.Type
			}
		}
	}
	return record.Null
}

// require gives a loaded column of t that the settings of a table name.
func (o *outline) require(settingsOf string, t *Table, name string) *Column {
	if c := t.Column(name); c != nil && !c.Staff {
		return c
	}
	var names []string
	for _, c := range t.stored.Columns {
		names = append(names, c.Name)
	}
	o.faultf(settingsOf, "%s has no column %q%s", t.Name, name, suggest.DidYouMean(name, names))
	return nil
}

func isNumber(kind record.Kind) bool {
	return kind == record.Int || kind == record.Decimal || kind == record.Float
}

func (o *outline) locate(t *Table) {
	coordinate := func(given string, usual ...string) *Column {
		if given == "" {
			return find(t.Columns, func(c *Column) bool { return slices.Contains(usual, c.Name) && isNumber(c.Type) })
		}
		c := o.require(t.Name, t, given)
		if c == nil || isNumber(c.Type) {
			return c
		}
		if storedType(t.stored, given) != record.Null {
			o.faultf(t.Name, "the coordinate %s is of type %s; load it with --type %[2]s=float", given, c.Type)
		}
		return nil
	}
	latitude, longitude := coordinate(t.served.Latitude, "latitude", "lat"), coordinate(t.served.Longitude, "longitude", "lon", "lng")
	if latitude != nil && longitude != nil {
		t.Latitude, t.Longitude = latitude, longitude
	}
}

// buildModel gives a kind of user their own copy of what they may use.
func (s *Store) buildModel(o *outline, user User) *Model {
	m := &Model{byName: map[string]*Table{}}
	reachable := map[*Table]*Table{}
	for _, whole := range o.tables {
		if whole.served.Hidden || o.withheld[whole.Name] {
			continue
		}
		t := whole.copyFor(user.Role)
		if reachable[whole] = t; o.pairsAreGuarded(whole, user) {
			t.Readable = false
		}
		var stored *warehouse.Table
		if t.stored != nil {
			stored = t.stored.Table
		}
		var err error
		if t.served.Form != nil {
			if t.Form, err = s.form(t, stored, t.served, user); err != nil {
				o.faultf(t.Name, "form: %w", err)
				t.Form = nil
			}
		}
		if !t.Readable {
			t = &Table{Name: t.Name, Form: t.Form, stored: t.stored, served: t.served}
		}
		if t.Readable || t.Form != nil {
			m.Tables, m.byName[t.Name] = append(m.Tables, t), t
		}
	}
	for _, link := range o.links {
		link.addTo(reachable)
	}
	return m
}

// pairsAreGuarded reports whether a table holds the loaded links of one that the user does not see whole, and has no settings
// of its own. Its pairs then show only through the link.
func (o *outline) pairsAreGuarded(t *Table, user User) bool {
	guarded := func(end *Table) bool { return end.served.Hidden || o.withheld[end.Name] || !end.isWholeFor(user) }
	return t.served.Name == "" && slices.ContainsFunc(o.links, func(l plannedLink) bool { return l.loaded && l.through == t && guarded(l.from) })
}

func (t *Table) copyFor(role Role) *Table {
	own := &Table{Name: t.Name, Keyless: t.Keyless, stored: t.stored, served: t.served}
	own.Readable = t.stored != nil && (role > Visitor || t.served.Public && t.served.Owner == "")
	if own.HasPast = own.Readable && role > Visitor; own.HasPast {
		own.staff = t.staff
	}
	copies := map[*Column]*Column{}
	add := func(c *Column) *Column {
		if copies[c] == nil {
			copied := *c
			copied.table, copied.Editable = own, c.Staff && role >= Editor
			copies[c] = &copied
		}
		return copies[c]
	}
	for _, c := range t.Columns {
		if !c.Staff || role > Visitor {
			own.Columns = append(own.Columns, add(c))
		}
	}
	for _, c := range t.Key {
		own.Key = append(own.Key, add(c))
	}
	own.owner, own.Latitude, own.Longitude = copies[t.owner], copies[t.Latitude], copies[t.Longitude]
	return own
}
