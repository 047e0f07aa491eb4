package store

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/garner/garner/internal/search"
	"github.com/garner/garner/record"
)

// selection is the versions that a query picks, found by the index as far as that goes, and by SQL for the rest.
type selection struct {
	*reading
	*versions
	// staff indexes the staff cells that belong to each version, and staffStamp changes when any of them does.
	staff      *search.Index
	staffStamp string
	// all is what the user may see at the query's point in time. unpicked is what is left
	// of it by all but the picks, which are the filters on a column's dictionary. rows is what is left by all.
	all, unpicked, rows search.Set
	picks               map[*Column]search.Set
	// distance is nil until it is needed.
	distance *search.Column
}

// listedAtOnce is how many versions a statement names.
const listedAtOnce = 2000

func (r *reading) searches() bool { return strings.TrimSpace(r.Search) != "" }

// selectRows finds the rows that the query's search and a filter, which may be nil, leave.
func (r *reading) selectRows(where Filter) (*selection, error) {
	x, err := r.view.store.index(r.ctx, r.Table)
	if err != nil {
		return nil, err
	}
	return r.selectIn(x, where)
}

func (r *reading) selectIn(x *versions, where Filter) (f *selection, err error) {
	f = &selection{reading: r, versions: x, picks: map[*Column]search.Set{}}
	if err := f.findStaff(); err != nil {
		return nil, err
	}
	if f.all, err = f.visibleThen(); err != nil {
		return nil, err
	}
	f.unpicked = f.matching(f.all)
	var inMemory, others And
	passesLeft := mostPasses
	for _, term := range conjuncts(where) {
		if column, rows := f.picked(term); rows != nil && f.picks[column] != nil {
			f.picks[column] = rows.And(f.picks[column])
		} else if rows != nil {
			f.picks[column] = rows
		} else if n := passes(term, f.column); n <= passesLeft {
			inMemory, passesLeft = append(inMemory, term), passesLeft-n
		} else {
			others = append(others, term)
		}
	}
	if len(inMemory) > 0 {
		f.unpicked = f.unpicked.And(f.passing(inMemory))
	}
	if len(others) > 0 {
		if f.unpicked, err = f.meeting(f.unpicked, allVersions, others); err != nil {
			return nil, err
		}
	}
	f.rows = f.without(nil)
	return f, nil
}

// without gives the rows that are left if the picks on a column do not count.
func (f *selection) without(column *Column) search.Set {
	rows := f.unpicked
	for c, picked := range f.picks {
		if c != column {
			rows = rows.And(picked)
		}
	}
	return rows
}

func (f *selection) has(seq int64) bool {
	row, known := f.rowOf(seq)
	return known && f.rows.Has(row)
}

func conjuncts(f Filter) (terms []Filter) {
	all, is := f.(And)
	if !is && f != nil {
		return []Filter{f}
	}
	for _, part := range all {
		terms = append(terms, conjuncts(part)...)
	}
	return terms
}

func (f *selection) visibleThen() (rows search.Set, err error) {
	switch {
	case !f.AsOf.IsZero():
		if rows, err = f.then(); err != nil {
			return nil, err
		}
	case f.History:
		rows = search.FullSet(len(f.seqs))
	default:
		rows = f.current
	}
	visible := f.view.visible(f.Table)
	if visible == nil {
		return rows, nil
	}
	if _, owned := f.picked(visible); owned != nil {
		return rows.And(owned), nil
	}
	return f.meeting(rows, allVersions, nil)
}

// then gives the versions of the query's point in time. Some that the user may not see may be left out.
func (f *selection) then() (search.Set, error) {
	moment, err := f.moment(f.Table.stored)
	if err != nil {
		return nil, err
	}
	all := search.FullSet(len(f.seqs))
	last, bySeq := moment.LastSeq()
	if !bySeq {
		return f.meeting(all, pick(f.History, versionsThen, rowsThen), nil)
	}
	arrived := search.FullSet(sort.Search(len(f.seqs), func(row int) bool { return f.seqs[row] > last })).Grown(len(f.seqs))
	if f.History {
		return arrived, nil
	}
	// A version that is current has been so since it came, so SQL need look only at the others.
	replaced := arrived.Without(f.current)
	if replaced.Count() > max(len(f.seqs)/4, listedAtOnce) {
		return f.meeting(all, rowsThen, nil)
	}
	key := fmt.Sprintf("then %d %d %d %q", last, len(f.seqs), f.view.User.Role, f.view.User.Organisation)
	rows := recall[search.Set](f.versions, key)
	if rows != nil {
		return rows, nil
	}
	rows = arrived.And(f.current)
	for some := range slices.Chunk(slices.Collect(replaced.From(0)), listedAtOnce) {
		s := f.statement()
		in := s.scope(f.Table, rowsThen, false)
		s.selects(in, []*Column{Seq})
		s.from(in, nil)
		f.listed(s, in, some)
		if err := f.eachRow(s, func(row int, _ []record.Value) { rows.Add(row) }); err != nil {
			return nil, err
		}
	}
	f.remember(key, rows, 8*len(rows))
	return rows, nil
}

// matching gives those of some rows that have the words sought. Punctuation alone matches none.
func (f *selection) matching(rows search.Set) search.Set {
	words := search.Words(f.Search)
	if len(words) == 0 && f.searches() {
		return search.NewSet(len(f.seqs))
	}
	for _, word := range words {
		found := search.NewSet(len(f.seqs))
		f.cells.Mark(word, found)
		f.staff.Mark(word, found)
		rows = rows.And(found)
	}
	return rows
}

// pickOf gives the one column of a filter that only asks for some values, and those, with null for IsNull.
func pickOf(f Filter) (column *Column, values []record.Value) {
	switch f := f.(type) {
	case Compare:
		switch f.Operator {
		case IsNull:
			return f.Column, []record.Value{{}}
		case Equal, In:
			return f.Column, f.Values
		}
	case And:
		if len(f) == 1 {
			return pickOf(f[0])
		}
	case Or:
		for i, part := range f {
			c, more := pickOf(part)
			if c == nil || i > 0 && c != column {
				return nil, nil
			}
			column, values = c, append(values, more...)
		}
	}
	return column, values
}

// picked gives the rows that meet a filter if a dictionary can tell, and else nil.
func (f *selection) picked(filter Filter) (*Column, search.Set) {
	column, values := pickOf(filter)
	if f.dictionary(column) == nil {
		return nil, nil
	}
	return column, f.having(f.column(column), values)
}

// key names a statement's result in the memo.
func (s *statement) key(stamp string) string {
	key := append([]byte(stamp), s.sql...)
	for _, arg := range s.args {
		key = fmt.Appendf(key, "|%d:%s", len(arg.Data), arg.Data)
	}
	return string(key)
}

// eachRow runs a statement whose first column is Seq, and visits those of its versions that the index has.
func (f *selection) eachRow(s *statement, visit func(row int, values []record.Value)) error {
	return s.run(func(values []record.Value) error {
		if row, known := f.rowOf(values[0].Int()); known {
			visit(row, values[1:])
		}
		return nil
	})
}

// listed adds the condition that a version is one of some rows of the index.
func (f *selection) listed(s *statement, in scope, rows []int) {
	s.write(" AND ", in.alias, `."_seq" IN (`)
	for i, row := range rows {
		s.comma(i)
		s.number(f.seqs[row])
	}
	s.write(pick(len(rows) == 0, "NULL)", ")"))
}

// answer is which of the first so many versions meet a filter.
type answer struct {
	rows   search.Set
	covers int
}

// meeting gives those of some rows that the user may see and that meet a filter, as SQL says. A version
// never changes, so an answer that depends on nothing else is kept, and only extended to those that are new.
func (f *selection) meeting(rows search.Set, reach reach, where Filter) (search.Set, error) {
	s := f.statement()
	in := s.scope(f.Table, reach, uses(where, isStaff))
	s.selects(in, []*Column{Seq})
	s.from(in, where)
	key := s.key(pick(in.staff, f.staffStamp, "") + pick(reach == rowsThen, fmt.Sprint(f.LastSeq), ""))
	known := recall[answer](f.versions, key)
	if known.covers >= len(f.seqs) && s.err == nil {
		return rows.And(known.rows), nil
	}
	keep := !anyTerm(where, func(term Filter) bool { _, follows := term.(Exists); return follows })
	if known.covers > 0 {
		s.clause(" AND "+in.alias+`."_seq" > ?`, []record.Value{record.IntValue(f.seqs[known.covers-1])})
	} else if rows.Count() <= listedAtOnce {
		keep = false
		f.listed(s, in, slices.Collect(rows.From(0)))
	}
	met := known.rows.Grown(len(f.seqs))
	if err := f.eachRow(s, func(row int, _ []record.Value) { met.Add(row) }); err != nil {
		return nil, err
	}
	if keep {
		f.remember(key, answer{met, len(f.seqs)}, 8*len(met))
	}
	return rows.And(met), nil
}

// findStaff indexes the staff cells anew after each change. They are few, as people type them.
func (f *selection) findStaff() error {
	t := f.Table
	columns := t.Columns[len(f.cells.Columns):]
	if len(columns) == 0 {
		f.staff = search.New()
		return nil
	}
	s := f.statement()
	in := s.scope(t, allVersions, true)
	s.selects(in, append([]*Column{Seq}, columns...))
	if in.staff {
		extent, err := f.view.store.db.Extent(f.ctx, t.staff)
		if err != nil {
			return err
		}
		f.staffStamp = fmt.Sprint(extent.Edition, " ", extent.LastSeq)
		// CROSS JOIN makes SQLite start from the staff table.
		s.write(" FROM ")
		s.source(t.staff, in.alias+"s", rowsThen)
		s.write(" CROSS JOIN ", t.stored.History, " ", in.alias)
		s.restrict(in, nil)
		s.write(" AND ")
		s.sameRecord(in)
		s.write(" ORDER BY 1")
	}
	key := s.key(fmt.Sprint(f.staffStamp, f.LastSeq))
	if f.staff = recall[*search.Index](f.versions, key); f.staff != nil || s.err != nil {
		return s.err
	}
	cells := search.New(typesOf(columns)...).Extend()
	if in.staff {
		if err := f.eachRow(s, cells.Add); err != nil {
			return err
		}
	}
	f.staff = cells.Finish(len(f.seqs))
	f.remember(key, f.staff, f.staff.Size())
	return nil
}

func typesOf(columns []*Column) (types []record.Kind) {
	for _, c := range columns {
		types = append(types, c.Type)
	}
	return types
}
