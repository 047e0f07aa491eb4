package store

import (
	"slices"

	"github.com/garner/garner/internal/search"
	"github.com/garner/garner/record"
)

// manyVersions is from how many rows on the index finds a page sooner than a scan does.
const manyVersions = 20_000

// shortcut gives the index if it happens to be ready and the query, which seeks no words, would make SQL read many rows.
func (r *reading) shortcut() (*versions, error) {
	t := r.Table
	if r.Limit == 0 || r.History || !r.AsOf.IsZero() {
		return nil, nil
	}
	x := r.view.store.indexes.of(t).latest.Load()
	if x == nil || len(x.seqs) < manyVersions || len(x.cells.Columns) != len(t.stored.Columns) {
		return nil, nil
	}
	loaded := func(c *Column) *search.Column {
		if at := slices.Index(t.Columns, c); at >= 0 && !c.Staff && c != t.Key[0] {
			return x.cells.Columns[at]
		}
		return nil
	}
	// SQL walks the key's index until it has met enough rows, and has none for any other order.
	scans := len(r.Order) > 0 && r.Order[0].Column != t.Key[0] || t.Keyless
	walk := float64(r.Offset + r.Limit)
	for _, term := range conjuncts(And{r.Where, r.view.visible(t)}) {
		column, values := pickOf(term)
		switch {
		case column != nil && column.Staff, uses(term, func(c *Column) bool { return c == Distance }):
			scans = true
			continue
		case passes(term, loaded) > mostPasses:
			return nil, nil
		case column == nil || loaded(column).Dictionary == nil:
			continue
		}
		d, rows, first := loaded(column).Dictionary, 1, len(x.seqs)
		for _, v := range values {
			if code, known := d.Code(v); known {
				rows, first = rows+d.Entries[code].Rows, min(first, d.Entries[code].First)
			}
		}
		walk, scans = walk*float64(len(x.seqs))/float64(rows), scans || first > manyVersions
	}
	if !scans && walk < manyVersions {
		return nil, nil
	}
	return r.view.store.readyIndex(r.ctx, t)
}

// longestPage is the most rows that are fetched by one statement, as a page.
const longestPage = 10_000

// visit gives some columns of the selected rows, within the query's limit and offset.
func (f *selection) visit(columns []*Column, sorted bool, visit func([]record.Value) error) error {
	count := int64(f.rows.Count())
	switch {
	case count <= f.Offset:
		return nil
	case !sorted:
		return f.fetchAll(slices.Collect(f.rows.From(0)), columns, false, visit)
	}
	wanted := int(min(count, pick(f.Limit > 0, f.Offset+f.Limit, count)))
	if window, before := f.window(wanted); int64(window.Count()) <= listedAtOnce+min(f.Limit, longestPage) {
		return f.fetch(slices.Collect(window.From(0)), columns, true, f.Limit, f.Offset-int64(before), visit)
	}
	first, newer, err := f.firstRows(wanted, int(count))
	if err != nil {
		return err
	} else if len(newer) > 0 {
		return f.fetch(append(first, newer...), columns, true, f.Limit, f.Offset, visit)
	}
	return f.fetchAll(first[min(int(f.Offset), len(first)):], columns, true, visit)
}

// window gives the selected rows that may stand from the query's offset up to a place, and how many stand before them.
func (f *selection) window(end int) (rows search.Set, before int) {
	var order []search.Order
	whole := slices.Clip(f.Order)
	for _, c := range f.tieBreakers() {
		whole = append(whole, Order{Column: c})
	}
	for _, o := range whole {
		order = append(order, search.Order{Column: f.column(o.Column), ByRow: o.Column == Seq, Descending: o.Descending, NullsFirst: o.NullsFirst})
	}
	return search.Window(f.rows, order, int(f.Offset), end)
}

// fetch reads some rows of the index from the database, which checks once more that the user may see them.
func (f *selection) fetch(rows []int, columns []*Column, sorted bool, limit, offset int64, visit func([]record.Value) error) error {
	s := f.statement()
	in := s.scope(f.Table, allVersions, slices.ContainsFunc(columns, isStaff) || ordersByStaff(f.Order))
	s.selects(in, columns)
	s.from(in, nil)
	f.listed(s, in, rows)
	if sorted {
		s.orderBy(in, "")
	}
	s.page(limit, offset)
	return s.run(visit)
}

// fetchAll is fetch for any number of rows, which are already in order if they are to be sorted.
func (f *selection) fetchAll(rows []int, columns []*Column, sorted bool, visit func([]record.Value) error) error {
	for some := range slices.Chunk(rows, listedAtOnce) {
		if err := f.fetch(some, columns, sorted, 0, 0, visit); err != nil {
			return err
		}
	}
	if len(rows) > listedAtOnce {
		return f.view.store.checkEdition(f.ctx, f.Table, f.versions)
	}
	return nil
}

// ranking is the start, or the whole, of the first so many versions in some order.
type ranking struct {
	rows     []int32
	covers   int
	complete bool
}

// firstRows gives the first so many of the count selected rows, in order. The order of all versions is kept for other
// searches, and for a while after new versions have come: those are then given as newer, and may belong anywhere.
func (f *selection) firstRows(wanted, count int) (first, newer []int, err error) {
	if len(f.Order) == 0 && (f.History || f.Table.Keyless) {
		for row := range f.rows.From(0) {
			if first = append(first, row); len(first) == wanted {
				break
			}
		}
		return first, nil, nil
	}
	s := f.statement()
	in := s.scope(f.Table, allVersions, ordersByStaff(f.Order))
	s.selects(in, []*Column{Seq})
	s.from(in, nil)
	s.orderBy(in, "")
	key := s.key(pick(in.staff, f.staffStamp, ""))
	known := recall[ranking](f.versions, key)
	first, newer = f.among(known, wanted), slices.Collect(f.rows.From(known.covers))
	if (len(first) == wanted || known.complete) && (len(newer) == 0 || len(first)+len(newer) <= listedAtOnce) && s.err == nil {
		return first, newer, nil
	}
	// If the selected rows are spread evenly, a few times their share is enough.
	enough := max(4*int64(wanted)*int64(len(f.seqs)/count+1), 4*int64(len(known.rows)), 2*listedAtOnce)
	for _, limit := range []int64{pick(enough < int64(len(f.seqs)/4), enough, 0), 0} {
		if known, err = f.rank(*s, limit); err != nil {
			return nil, nil, err
		}
		if first = f.among(known, wanted); len(first) == wanted || known.complete {
			break
		}
	}
	f.remember(key, known, 4*cap(known.rows))
	return first, nil, nil
}

func (f *selection) rank(s statement, limit int64) (ranking, error) {
	ranked := ranking{covers: len(f.seqs), complete: limit == 0}
	s.page(limit, 0)
	err := f.eachRow(&s, func(row int, _ []record.Value) { ranked.rows = append(ranked.rows, int32(row)) })
	return ranked, err
}

func (f *selection) among(ranked ranking, wanted int) (first []int) {
	for _, row := range ranked.rows {
		if f.rows.Has(int(row)) {
			if first = append(first, int(row)); len(first) == wanted {
				break
			}
		}
	}
	return first
}
