package store_test

import (
	"testing"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/warehouse"
)

const musicSettings = `
serve:
  tables:
    songs:
      links: [{name: album, column: album_id, to: albums, to_column: id}]
`

func loadMusic(w *storetest.Warehouse) {
	loadKeyed(w, "albums", "id", "id,title\n1,Blue\n2,Red\n3,Empty\n")
	loadKeyed(w, "tags", "id", "id,word\n1,calm\n2,loud\n3,old\n")
	loadKeyed(w, "song_tags", "n", "n,song,tag,position\n1,1,3,1\n2,1,1,2\n3,2,1,1\n4,1,3,9\n5,2,,2\n")
	w.LoadCSV(warehouse.LoadOptions{Table: "songs", Key: []string{"id"}, Links: []warehouse.Link{{
		Name: "tags", Column: "id", To: "tags", ToColumn: "id",
		Through: &warehouse.LinkTable{Table: "song_tags", From: "song", To: "tag", Order: "position"},
	}}}, "id,title,album_id\n1,River,1\n2,Case,1\n3,Fire,2\n4,Single,\n")
}

func TestLinksLeadBothWays(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		loadMusic(w)
		s := w.Store(musicSettings)
		r := asAdmin(t, s)
		album, tags, songs := r.link("songs", "album"), r.link("songs", "tags"), r.link("albums", "songs")
		same(t, "many", [3]bool{album.Many, tags.Many, songs.Many}, [3]bool{false, true, true})
		same(t, "to one", r.linked(album, "2 9 1", r.query("albums", "title")), "Red||Blue")
		same(t, "back", r.linked(songs, "1 2 3", r.query("songs", "title")), "River Case|Fire|")
		same(t, "through", r.linked(tags, "1 2 3", r.query("tags", "word")), "old calm|calm|")
		same(t, "back through", r.linked(r.link("tags", "songs"), "1 2", r.query("songs", "id")), "1 2|")

		page := r.query("tags", "word")
		page.Limit, page.Offset = 1, 1
		same(t, "second of each", r.linked(tags, "1 2", page), "calm|")
		page.Offset, page.Order = 0, []store.Order{{Column: page.Columns[0]}}
		same(t, "first by word", r.linked(tags, "1 2", page), "calm|calm")

		ids := r.query("songs", "id")
		old := store.Exists{Link: tags, Where: r.compare("tags", "word", store.Equal, "old")}
		same(t, "exists", r.rows(where(ids, old)), "1")
		same(t, "not exists", r.rows(where(ids, store.Not{Filter: store.Exists{Link: album}})), "4")
		same(t, "not exists back", r.rows(where(r.query("albums", "id"), store.Not{Filter: store.Exists{Link: songs}})), "3")

		loadKeyed(w, "song_tags", "n", "n,song,tag,position\n6,3,3,1\n")
		loadKeyed(w, "albums", "id", "id,title\n1,Navy\n01,Other\nx,Text\n")
		r = asAdmin(t, s)
		same(t, "after the key turned to text", r.linked(r.link("songs", "album"), "1", r.query("albums", "title")), "Navy")
		same(t, "back from text", r.linked(r.link("albums", "songs"), "01 2 x", r.query("songs", "id")), "|3|")
		same(t, "exists from text", r.rows(where(r.query("albums", "id"), store.Exists{Link: r.link("albums", "songs")})), "1 2")
		same(t, "now", r.rows(where(ids, old)), "1 3")
		same(t, "then", r.rows(asOf(where(ids, old), 4)), "1")
		same(t, "linked then", r.linked(tags, "1 3", asOf(r.query("tags", "word"), 4)), "old calm|")
		same(t, "figures", r.figures(ids, store.Aggregate{}, store.Aggregate{Function: store.Sum, Column: ids.Columns[0]}), "4,10")
	})
}

func TestALoadedLinkTableIsAsGuardedAsItsEnds(t *testing.T) {
	w := storetest.SQLite(t)
	loadMusic(w)
	desk, admin := store.User{Role: store.Editor, Organisation: "1"}, store.User{Role: store.Admin}
	for _, c := range []struct {
		tables string
		user   store.User
		listed bool
	}{
		{"songs: {owner: album_id}", desk, false},
		{"songs: {owner: album_id}", admin, true},
		{"tags: {hidden: true}", admin, false},
		{"songs: {owner: album_id}, song_tags: {}", desk, true},
	} {
		view, err := w.Store("serve: {tables: {" + c.tables + "}}").View(w.As(c.user))
		if err != nil {
			t.Fatal(err)
		}
		same(t, c.tables, view.Table("song_tags") != nil, c.listed)
		same(t, c.tables+": the link", len(view.Table("songs").Links) == 1, view.Table("tags") != nil)
	}
}
