package store

import (
	"context"
	"slices"
	"strconv"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/record"
)

// Rows visits the rows of a query.
func (v *View) Rows(ctx context.Context, q Query, visit func(row []record.Value) error) error {
	return v.read(ctx, q, func(r *reading) error {
		if r.unbounded() {
			select {
			case v.store.streams <- struct{}{}:
				defer func() { <-v.store.streams }()
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return r.rows(r.Columns, true, func(row []record.Value) error {
			r.gave = true
			return visit(row[:len(r.Columns)])
		})
	})
}

// maxStreams is how many unbounded queries run at once. Each holds a connection for as long as its
// reader takes, as in a slow download, and the other connections are left to the short ones.
const maxStreams = sqlconn.PoolSize / 2

func (r *reading) unbounded() bool {
	return r.Limit == 0 && !slices.ContainsFunc(conjuncts(r.Where), func(term Filter) bool {
		column, _ := pickOf(term)
		return column == r.Table.Key[0]
	})
}

// rows visits some columns of the query's rows, which need be in order only if sorted is set.
func (r *reading) rows(columns []*Column, sorted bool, visit func([]record.Value) error) error {
	sorted = sorted || r.Limit > 0 || r.Offset > 0
	var index *versions
	var err error
	if r.searches() || r.Indexed {
		index, err = r.view.store.index(r.ctx, r.Table)
	} else {
		index, err = r.shortcut()
	}
	if err != nil {
		return err
	} else if index != nil {
		found, err := r.selectIn(index, r.Where)
		if err != nil {
			return err
		}
		return found.visit(columns, sorted, visit)
	}
	s := r.statement()
	in := s.queried(columns)
	s.selects(in, columns)
	s.from(in, r.Where)
	if sorted {
		s.orderBy(in, "")
		s.page(r.Limit, r.Offset)
	}
	return s.run(visit)
}

// linkedAtOnce keeps a statement below the number of parameters that SQLite takes.
const linkedAtOnce = 10_000

// Linked visits, by one query, the rows that a link leads to from each of some values of its From column. q is of
// link.To, and its order, limit and offset hold for each value. from holds no null and nothing twice; at is a position in it.
func (v *View) Linked(ctx context.Context, link *Link, from []record.Value, q Query, visit func(at int, row []record.Value) error) error {
	q.Table = link.To
	return v.read(ctx, q, func(r *reading) error {
		link, err := r.view.Table(link.From.table.Name).checkLink(link)
		if err != nil {
			return err
		}
		var found *selection
		if r.searches() {
			if found, err = r.selectRows(nil); err != nil {
				return err
			}
		}
		values, positions := link.starts(from)
		counts := make([]int64, len(from))
		// Without a search the database can page by itself. One row for each value needs no paging.
		numbered := found == nil && (link.Many || r.History) && (r.Limit > 0 || r.Offset > 0)
		for chunk := range slices.Chunk(values, linkedAtOnce) {
			err := r.linked(link, chunk, numbered).run(func(row []record.Value) error {
				at, asked := positions[string(row[0].Data)]
				if !asked || found != nil && !found.has(row[1].Int()) {
					return nil
				}
				if counts[at]++; !numbered && (counts[at] <= r.Offset || r.Limit > 0 && counts[at] > r.Offset+r.Limit) {
					return nil
				}
				r.gave = true
				return visit(at, row[2:])
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// starts gives those of from that the column where they are looked up can hold, and their positions by spelling.
func (l *Link) starts(from []record.Value) (values []record.Value, positions map[string]int) {
	column := l.end
	if l.through != nil {
		column = l.through.from
	}
	if matchingOf(l.From.Type, column.Type) == never {
		return nil, nil
	}
	positions = make(map[string]int, len(from))
	for at, v := range from {
		if value, err := column.checkValue(v); err == nil && string(value.Data) == string(v.Data) {
			values, positions[v.String()] = append(values, value), at
		}
	}
	return values, positions
}

// linked gives for each row the value that leads to it, its Seq and the query's columns.
func (r *reading) linked(link *Link, values []record.Value, numbered bool) *statement {
	s := r.statement()
	in := s.queried(r.Columns)
	columns := append([]*Column{Seq}, r.Columns...)
	start, startType, position := named(in.alias, link.end.Name), link.end.Type, ""
	if through := link.through; through != nil {
		start, startType = `p."start"`, through.from.Type
		if through.order != nil {
			position = `p."position"`
		}
	}
	s.types = append(s.types, startType)
	if numbered {
		s.write(`SELECT x."start"`)
		for i := range columns {
			s.write(", x.c", strconv.Itoa(i))
		}
		s.write(" FROM (")
	}
	s.write("SELECT ", start, ` AS "start"`)
	for i, c := range columns {
		s.write(", ")
		s.column(in, c)
		s.write(" AS c", strconv.Itoa(i))
		s.types = append(s.types, c.Type)
	}
	if numbered {
		s.write(", row_number() OVER (PARTITION BY ", start)
		s.orderBy(in, position)
		s.write(") AS n")
	}
	s.linkedFrom(in, link, values)
	if numbered {
		s.clause(") x WHERE x.n > ? AND x.n <= ? ORDER BY x.n",
			[]record.Value{record.IntValue(r.Offset), record.IntValue(r.Offset + pick(r.Limit > 0, r.Limit, unlimited))})
	} else {
		s.orderBy(in, position)
	}
	return s
}

func (s *statement) linkedFrom(in scope, link *Link, values []record.Value) {
	through := link.through
	if through == nil {
		s.from(in, s.r.Where)
		s.write(" AND ")
		s.among(in, link.end, values)
		return
	}
	// A link table may have a pair more than once.
	pair := s.scope(through.table, rowsThen, false)
	start, end := named(pair.alias, through.from.Name), named(pair.alias, through.to.Name)
	s.tables(in)
	s.write(" JOIN (SELECT ", start, ` AS "start", `, end, ` AS "end"`)
	if through.order != nil {
		s.write(", min(")
		s.comparable(pair, through.order)
		s.write(`) AS "position"`)
	}
	s.from(pair, Compare{through.from, In, values})
	s.write(" GROUP BY ", start, ", ", end, ") p ON ")
	s.match(`p."end"`, through.to.Type, named(in.alias, link.end.Name), link.end.Type)
	s.restrict(in, s.r.Where)
}
