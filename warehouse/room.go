package warehouse

import "github.com/garner/garner/record"

// Room is memory that one load after another uses again. Its zero value is ready.
type Room struct {
	rows, versions, encoded []byte
	cells, found            record.Batch
}

// lend has a comparison work in the room, until the result is called.
func (r *Room) lend(c *comparison) (takeBack func()) {
	log := &c.out.log
	log.spool.slab, log.encoded, c.reader.cells, c.finder.arena = r.versions, r.encoded[:0], r.cells, r.found
	return func() {
		r.rows, r.versions = c.spool.nextSlab(), log.spool.nextSlab()
		r.encoded, r.cells, r.found = log.encoded, c.reader.cells, c.finder.arena
	}
}
