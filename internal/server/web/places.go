package web

import (
	"net/http"

	"github.com/garner/garner/internal/store"
)

// mostCells is how fine a grid the map may ask for, along its longer side.
const mostCells = 100

// place is a cluster as the map's script takes it.
type place struct {
	At     [2]float64    `json:"at"`
	Bounds [2][2]float64 `json:"bounds"`
	Rows   int64         `json:"rows"`
	// Key and Name are those of the record, if there is just one.
	Key  string `json:"key,omitempty"`
	Name string `json:"name,omitempty"`
}

// places gives the clusters of a search in area=south,west,north,east, on a grid of cell degrees.
func (r *request) places() error {
	c, err := r.sound()
	if err != nil {
		return err
	}
	if c.Table.Latitude == nil {
		return r.unknown()
	}
	edges, cell := numbers(r.params.Get("area"), 4), numbers(r.params.Get("cell"), 1)
	if edges == nil || cell == nil || cell[0] <= 0 || edges[0] > edges[2] || edges[1] > edges[3] {
		return invalid(r.say("This address is damaged."))
	}
	area := store.Area{South: max(edges[0], -90), West: max(edges[1], -540), North: min(edges[2], 90), East: min(edges[3], 540)}
	size := max(cell[0], (area.North-area.South)/mostCells, (area.East-area.West)/mostCells, 1e-7)
	clusters, err := r.view.Clusters(r.Context(), c.Query, area, min(size, 360))
	if err != nil {
		return err
	}
	places := make([]place, len(clusters))
	for i, cluster := range clusters {
		a := cluster.Area
		places[i] = place{At: [2]float64{cluster.Latitude, cluster.Longitude}, Bounds: [2][2]float64{{a.South, a.West}, {a.North, a.East}}, Rows: cluster.Rows}
		if cluster.Key != nil {
			places[i].Key, places[i].Name = keyQuery(cluster.Key), r.keyName(c.Table, cluster.Key)
		}
	}
	return r.sendJSON(http.StatusOK, places)
}
