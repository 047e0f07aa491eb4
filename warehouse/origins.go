package warehouse

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/garner/garner/record"
)

// originsTable says which values of which messages made the rows of each key. Steps may compute a
// key from anything, so nothing else could tell. A row holds the entries of one load.
var originsTable = ownTable{"_garner_origins", []string{"table_id", "part"}, []ColumnType{
	{"table_id", record.Int}, {"part", record.Int}, {"entries", record.Bytes},
}}

// Origin is a value in a message.
type Origin struct {
	Message Mark
	// Offset is where it starts in the body, after any byte-order mark.
	Offset int32
	// ID is [HashID] of a resource whose own row this is, and 0 for any other value.
	ID uint32
}

// HashID gives Origin.ID.
func HashID(id []byte) uint32 { return uint32(xxh3.Hash(id)) | 1 }

// place is an Origin without what it need not be told apart by.
type place struct {
	message int64
	offset  int32
}

// An entry is the hash of a key, a place and an ID.
const entryBytes = 8 + 8 + 4 + 4

func readEntry(entry []byte) (key uint64, at place, id uint32) {
	order := binary.LittleEndian
	return order.Uint64(entry), place{int64(order.Uint64(entry[8:])), int32(order.Uint32(entry[16:]))}, order.Uint32(entry[20:])
}

func hashKey(key []record.Value) (sum uint64) {
	for _, v := range key {
		sum = xxh3.HashSeed(v.Data, sum)
	}
	return sum
}

// trace notes where the rows of one key come from.
func (c *comparison) trace(rows []incoming, forgotten bool) {
	if c.Events == nil || c.Events.Origins == nil {
		return
	}
	var room [4]record.Value
	key, order := hashKey(c.table.keyOf(room[:0], rows[0].values)), binary.LittleEndian
	for _, row := range rows {
		for _, o := range c.Events.Origins(c.index.line(row.ref)) {
			if at := (place{o.Message.Low, o.Offset}); c.table.Forgotten > 0 && !c.run.replacing {
				if c.run.fates == nil {
					c.run.fates = map[place]bool{}
				}
				c.run.fates[at] = c.run.fates[at] || forgotten
			}
			if !forgotten {
				c.origins = order.AppendUint64(order.AppendUint64(c.origins, key), uint64(o.Message.Low))
				c.origins = order.AppendUint32(order.AppendUint32(c.origins, uint32(o.Offset)), o.ID)
			}
		}
	}
}

func (r *Run) saveOrigins(ctx context.Context, t *table, entries []byte) error {
	if len(entries) == 0 {
		return nil
	}
	part, err := lastPart(ctx, r.tx, &originsTable, record.IntValue(t.ID))
	if err != nil {
		return err
	}
	return originsTable.insert(ctx, r.tx, append(ints(t.ID, part+1), bytesValue(entries)))
}

// lastPart gives the greatest second column of a table's key, for one value of the first.
func lastPart(ctx context.Context, s Session, o *ownTable, first record.Value) (int64, error) {
	// With both columns in the order, PostgreSQL takes the index even before it has statistics.
	sql := "SELECT " + quote(o.key[1]) + " FROM " + s.Name(o.name) + " WHERE " + quote(o.key[0]) + " = ? ORDER BY " +
		quote(o.key[0]) + " DESC, " + quote(o.key[1]) + " DESC LIMIT 1"
	return queryInt(ctx, s, sql, first)
}

func bytesValue(data []byte) record.Value {
	return record.Value{Kind: record.Bytes, Data: record.AppendBytes(nil, data)}
}

func (r *Run) dropOrigins(ctx context.Context, t *table) error {
	exists, err := r.tx.Exists(ctx, originsTable.name)
	if exists {
		_, err = originsTable.remove(ctx, r.tx, `"table_id" = ?`, record.IntValue(t.ID))
	}
	return err
}

// eraseOrigins removes the entries of a key. It gives their places, and the IDs of the resources that never had another key.
func (e *entry) eraseOrigins(ctx context.Context, key []record.Value) (places map[place]bool, ids map[uint32]bool, err error) {
	places, ids = map[place]bool{}, map[uint32]bool{}
	wanted := hashKey(key)
	err = originsTable.edit(ctx, e.tx, e.table.ID, func(row []record.Value) (bool, error) {
		var kept []byte
		entries := row[2].AppendRaw(nil)
		for entry := range slices.Chunk(entries, entryBytes) {
			if key, at, id := readEntry(entry); key == wanted {
				places[at], ids[id] = true, true
			} else {
				kept = append(kept, entry...)
			}
		}
		row[2] = bytesValue(kept)
		return len(kept) < len(entries), nil
	})
	if delete(ids, 0); err != nil || len(ids) == 0 {
		return places, ids, err
	}
	return places, ids, originsTable.edit(ctx, e.tx, e.table.ID, func(row []record.Value) (bool, error) {
		for entry := range slices.Chunk(row[2].AppendRaw(nil), entryBytes) {
			_, _, id := readEntry(entry)
			delete(ids, id)
		}
		return false, nil
	})
}

// edit visits the rows whose key starts with first, or all for 0, one in memory at a time. It stores those that change says it has changed.
func (o *ownTable) edit(ctx context.Context, tx Tx, first int64, change func(row []record.Value) (bool, error)) error {
	sql := fmt.Sprintf("SELECT %s FROM %s WHERE %d IN (0, %s)", quoteAll("", o.key), tx.Name(o.name), first, quote(o.key[0]))
	keys, err := queryInts(ctx, tx, sql, len(o.key))
	if err != nil {
		return err
	}
	sql = "SELECT " + quoteAll("", namesOf(o.columns)) + " FROM " + tx.Name(o.name) + " WHERE " + equalAll(o.key)
	for key := range slices.Chunk(keys, len(o.key)) {
		var changed []record.Value
		err := eachRow(ctx, tx, sql, typesOf(o.columns), ints(key...), func(row []record.Value) error {
			row = slices.Clone(row)
			store, err := change(row)
			for i := 0; store && i < len(row); i++ {
				changed = append(changed, row[i].Clone())
			}
			return err
		})
		// An UPDATE would have to fit the largest statement that MySQL takes.
		if err == nil && changed != nil {
			if _, err = o.remove(ctx, tx, equalAll(o.key), ints(key...)...); err == nil {
				err = o.insert(ctx, tx, changed)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
