package cli_test

import "testing"

func TestARunOfSeveralTablesNamesEach(t *testing.T) {
	u := newUser(t)
	u.file("catalogue.json", `{"1":{"id":1,"name":"songs","columns":[{"name":"next","kind":"link","toTable":1}],"rows":{"1":{"values":[[1]]}}}}`)
	config := u.file("garner.yaml", "pipelines: {p: {from: {linked_file: catalogue.json}, into: {prefix: pim_}}}")
	contains(t, u.ok("run", "-c", config, "--dry-run"), "+ pim_songs id=1", "+ pim_songs_next from_id=1")
	u.ok("run", "-c", config)
	contains(t, u.run("undo", "1").stderr, "done: 0 new, 0 changed, 2 deleted", "pim_songs: 0 new, 0 changed, 1 deleted", "pim_songs_next: 0 new")
}
