package warehouse

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/garner/garner/record"
)

// trailTable has a row for each of a mailbox's latest commits. It holds the messages numbered up to
// "last". The greatest "acknowledged" counts.
var trailTable = ownTable{"_garner_trail", []string{"mailbox", "last"}, []ColumnType{
	{"mailbox", record.Int}, {"last", record.Int}, {"acknowledged", record.Int}, {"hashes", record.Bytes},
}}

// trailLength is more messages than a broker gives again, even one that has crashed and lost acknowledgements.
const trailLength = 1 << 17

// Trail is the latest messages that were committed, in order. By it, those that have nothing else to be
// known by are known when they come again.
type Trail struct {
	Hashes []uint64
	// First is the number of the first of them, counted from 0 over all time.
	First int64
	// Acknowledged is the number of the first that the broker may not know to be done with.
	Acknowledged int64
}

// Trail gives a pipeline's trail.
func (w *Warehouse) Trail(ctx context.Context, pipeline string) (trail Trail, err error) {
	err = w.readMailbox(ctx, func(s Session) error {
		sql := `SELECT "last", "acknowledged", "hashes" FROM ` + s.Name(trailTable.name) + ` WHERE "mailbox" = ? ORDER BY "last"`
		return eachRow(ctx, s, sql, typesOf(trailTable.columns[1:]), []record.Value{mailboxID(pipeline)}, func(row []record.Value) error {
			for hash := range slices.Chunk(row[2].AppendRaw(nil), 8) {
				trail.Hashes = append(trail.Hashes, binary.LittleEndian.Uint64(hash))
			}
			trail.First, trail.Acknowledged = row[0].Int()-int64(len(trail.Hashes)), max(trail.Acknowledged, row[1].Int())
			return nil
		})
	})
	return trail, err
}

// Extend adds messages to the trail, and lets go of old ones. acknowledged says that the broker is done with all before them.
func (m *Mailbox) Extend(ctx context.Context, hashes []uint64, acknowledged bool) error {
	if len(hashes) == 0 {
		return nil
	}
	last, err := lastPart(ctx, m.tx, &trailTable, m.id)
	if err != nil {
		return err
	}
	// The lower bound spares a server the rows that it has deleted and not yet cleared away.
	const old = `"mailbox" = ? AND "last" > ? AND "last" <= ?`
	next := last + int64(len(hashes))
	if _, err := trailTable.remove(ctx, m.tx, old, m.id, record.IntValue(last-trailLength), record.IntValue(next-trailLength)); err != nil {
		return err
	}
	data, _ := binary.Append(nil, binary.LittleEndian, hashes) // it takes any slice of numbers
	if !acknowledged {
		last = 0
	}
	return trailTable.insert(ctx, m.tx, []record.Value{m.id, record.IntValue(next), record.IntValue(last), bytesValue(data)})
}

// Acknowledge notes that the broker is done with all of the trail.
func (m *Mailbox) Acknowledge(ctx context.Context) error {
	last, err := lastPart(ctx, m.tx, &trailTable, m.id)
	if err == nil {
		sql := `UPDATE ` + m.tx.Name(trailTable.name) + ` SET "acknowledged" = "last" WHERE "mailbox" = ? AND "last" = ?`
		_, err = m.tx.Exec(ctx, sql, m.id, record.IntValue(last))
	}
	return err
}
