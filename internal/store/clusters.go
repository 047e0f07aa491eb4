package store

import (
	"context"
	"math"
	"slices"

	"github.com/garner/garner/record"
)

// MaxClusters is the most cells with rows that a grid may have.
const MaxClusters = 50_000

// Clusters gathers the rows of a query that lie in an area, whatever its limit, in a grid of square cells of so many degrees.
// A row counts once. If it lies in the area only by a whole turn around the earth, its longitude is given with that turn.
func (v *View) Clusters(ctx context.Context, q Query, area Area, cell float64) (clusters []Cluster, err error) {
	if !(cell >= 1e-9 && area.South <= area.North && area.West <= area.East && area.West >= -1e6 && area.East <= 1e6) {
		return nil, refuse(Invalid, "an area goes from south to north and from west to east, and a cell has a size")
	}
	q.Columns, q.Order = nil, nil
	err = v.read(ctx, q, func(r *reading) error {
		if r.Table.Latitude == nil {
			return nil
		}
		f, err := r.selectRows(r.Where)
		if err == nil {
			clusters, err = f.cluster(area, cell)
		}
		return err
	})
	return clusters, err
}

// locate gives a place as it lies in the area, if it does.
func (a Area) locate(p Place) (Place, bool) {
	if !p.valid() || p.Latitude < a.South || p.Latitude > a.North {
		return p, false
	}
	if p.Longitude < a.West {
		p.Longitude += 360 * math.Ceil((a.West-p.Longitude)/360)
	} else if p.Longitude > a.East {
		p.Longitude -= 360 * math.Ceil((p.Longitude-a.East)/360)
	}
	return p, p.Longitude >= a.West && p.Longitude <= a.East
}

func (f *selection) cluster(area Area, size float64) ([]Cluster, error) {
	var clusters []Cluster
	var firstRows []int
	cells := map[[2]int64]int{}
	for row := range f.rows.From(0) {
		p, inside := area.locate(f.places[row])
		if !inside {
			continue
		}
		cell := [2]int64{int64(math.Floor(p.Latitude / size)), int64(math.Floor(p.Longitude / size))}
		at, known := cells[cell]
		if !known {
			if at = len(clusters); at == MaxClusters {
				return nil, refuse(Invalid, "a map has at most %d clusters; choose larger cells", MaxClusters)
			}
			cells[cell], firstRows = at, append(firstRows, row)
			clusters = append(clusters, Cluster{Area: Area{p.Latitude, p.Longitude, p.Latitude, p.Longitude}})
		}
		c := &clusters[at]
		c.Rows, c.Latitude, c.Longitude = c.Rows+1, c.Latitude+p.Latitude, c.Longitude+p.Longitude
		c.Area = Area{min(c.Area.South, p.Latitude), min(c.Area.West, p.Longitude), max(c.Area.North, p.Latitude), max(c.Area.East, p.Longitude)}
	}
	var lone []int
	bySeq := map[int64]*Cluster{}
	for i := range clusters {
		c := &clusters[i]
		c.Place = Place{c.Latitude / float64(c.Rows), c.Longitude / float64(c.Rows)}
		if c.Rows == 1 {
			lone, bySeq[f.seqs[firstRows[i]]] = append(lone, firstRows[i]), c
		}
	}
	err := f.fetchAll(lone, append([]*Column{Seq}, f.Table.Key...), false, func(row []record.Value) error {
		bySeq[row[0].Int()].Key = cloneRow(row[1:])
		return nil
	})
	// One with no key has just been forgotten.
	return slices.DeleteFunc(clusters, func(c Cluster) bool { return c.Rows == 1 && c.Key == nil }), err
}
