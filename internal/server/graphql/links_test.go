package graphql

import (
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

func TestALevelOfLinksTakesOneQuery(t *testing.T) {
	db := storetest.SQLite(t)
	load(db, "albums", "id", "id\n"+numbered(51, "#\n"))
	load(db, "tags", "id", "id\n"+numbered(51, "#\n"))
	load(db, "song_tags", "song tag", "song,tag\n"+numbered(50, "#,#\n#,+\n"))
	db.LoadCSV(warehouse.LoadOptions{Table: "songs", Key: []string{"id"}, Links: []warehouse.Link{{
		Name: "tags", Column: "id", To: "tags", ToColumn: "id", Through: &warehouse.LinkTable{Table: "song_tags", From: "song", To: "tag"},
	}}}, "id,album_id\n"+numbered(50, "#,+\n"))
	var queries atomic.Int32
	s := db.Watched("serve: {tables: {songs: {links: [{name: album, column: album_id, to: albums, to_column: id}]}}}", func() { queries.Add(1) })
	c := client{t: t, handler: New(s, slog.Default())}.as(admin)
	r := c.ask(`{ albums { songs { tags(limit: 5) { songs { album { id } } } } } }`)
	if got := strings.Count(r.text, `"id"`); r.Errors != nil || got != 198 || queries.Load() != 5 {
		t.Errorf("%d rows by %d queries: %.300s", got, queries.Load(), r.text)
	}
}

func TestALinkJoinsNumbersOfAnyType(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, db *storetest.Warehouse) {
		load(db, "a", "id", "id\n1\n2\n")
		db.LoadCSV(warehouse.LoadOptions{Table: "b", Key: []string{"id"}, Types: map[string]record.Kind{"a_id": record.Float}}, "id,a_id\n7,2.0\n8,1.5\n")
		serve(t, db, "serve: {tables: {b: {links: [{name: a, column: a_id, to: a, to_column: id}]}}}").gives(
			`{ b { a { id } } }`, `{"b":[{"a":{"id":2}},{"a":null}]}`,
			`{ a(where: {b: {}}) { id b { id } } }`, `{"a":[{"id":2,"b":[{"id":7}]}]}`,
		)
	})
}
