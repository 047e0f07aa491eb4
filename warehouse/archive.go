package warehouse

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"

	"github.com/garner/garner/message"
	"github.com/garner/garner/record"
)

// Stored is a message as the warehouse keeps it.
type Stored struct {
	message.Message
	Mark Mark
	// Received is when it arrived, in microseconds since 1970.
	Received int64
	// Rejected says that it was bad when it was archived, and Ignored that its action was.
	Rejected, Ignored bool
}

const (
	storedHead = 3*8 + 1
	// partBytes is about the most bodies that one row of the archive holds.
	partBytes = 1 << 20
)

type packRoom struct{ plain, packed []byte }

var packRooms = sync.Pool{New: func() any { return &packRoom{} }}

func pack(messages []Stored) record.Value {
	room := packRooms.Get().(*packRoom)
	defer packRooms.Put(room)
	data := room.plain[:0]
	for i := range messages {
		s := &messages[i]
		for _, n := range [...]int64{s.Mark.High, s.Mark.Low, s.Received} {
			data = binary.LittleEndian.AppendUint64(data, uint64(n))
		}
		if data = append(data, 0); s.Rejected {
			data[len(data)-1] = 1
		} else if s.Ignored {
			data[len(data)-1] = 2
		}
		data = message.Append(data, &s.Message)
	}
	room.plain, room.packed = data, s2.EncodeSnappy(room.packed[:cap(room.packed)], data)
	return record.Value{Kind: record.Bytes, Data: record.AppendBytes(nil, room.packed)}
}

func unpack(v record.Value) ([]Stored, error) { return new(Unpacker).unpack(v) }

// Unpacker reads parts, reusing its memory.
type Unpacker struct {
	packRoom
	messages []Stored
}

func (u *Unpacker) unpack(v record.Value) ([]Stored, error) {
	u.packed = v.AppendRaw(u.packed[:0])
	data, err := s2.Decode(u.plain[:cap(u.plain)], u.packed)
	u.plain, u.messages = data, u.messages[:0]
	for err == nil && len(data) > storedHead {
		number := func(n int) int64 { return int64(binary.LittleEndian.Uint64(data[8*n:])) }
		s := Stored{Mark: Mark{number(0), number(1)}, Received: number(2), Rejected: data[storedHead-1] == 1, Ignored: data[storedHead-1] == 2}
		s.Message, data, err = message.Cut(data[storedHead:])
		u.messages = append(u.messages, s)
	}
	if err != nil || len(data) > 0 {
		return nil, message.ErrDamaged
	}
	return u.messages, nil
}

// Archive appends messages, without their properties, to the archive. It packs them while load stores their
// rows, unless it must learn from that which have forgotten keys.
func (m *Mailbox) Archive(ctx context.Context, messages []Stored, load func() error) error {
	var parts []record.Value
	var packing sync.WaitGroup
	redacts := slices.ContainsFunc(m.run.catalog.tables, func(t *table) bool { return t.Forgotten > 0 })
	if !redacts {
		packing.Go(func() { parts = packParts(messages) })
	}
	err := load()
	if packing.Wait(); err != nil || len(messages) == 0 {
		return err
	}
	if redacts {
		for i := range messages {
			if _, err := m.redact(ctx, &messages[i], messages[i].Rejected || messages[i].Ignored); err != nil {
				return err
			}
		}
		clear(m.run.fates)
		parts = packParts(messages)
	}
	last, err := lastPart(ctx, m.tx, &archiveTable, m.id)
	if err != nil {
		return err
	}
	rows := make([][]record.Value, len(parts))
	for i, part := range parts {
		rows[i] = []record.Value{m.id, record.IntValue(last + 1 + int64(i)), part}
	}
	return archiveTable.insert(ctx, m.tx, rows...)
}

func packParts(messages []Stored) (parts []record.Value) {
	start, size := 0, 0
	for i := range messages {
		messages[i].Properties = nil
		if size += len(messages[i].Body); size >= partBytes || i == len(messages)-1 {
			parts, start, size = append(parts, pack(messages[start:i+1])), i+1, 0
		}
	}
	return parts
}

// Part is a piece of the archive, still packed.
type Part struct {
	Number int64
	packed record.Value
}

// Parts gives the next few parts of the archive after a numbered one, and none at its end. They count from 1.
func (m *Mailbox) Parts(ctx context.Context, after int64) (parts []Part, err error) {
	const mostBytes, atOnce = 8 * partBytes, 4
	sql := fmt.Sprintf(`SELECT "part", "messages" FROM %s WHERE "mailbox" = ? AND "part" > ? ORDER BY "part" LIMIT `, m.tx.Name(archiveTable.name))
	// The parts of a quiet queue have a message each.
	for size, limit := 0, atOnce; size < mostBytes; limit = min(max(atOnce, (mostBytes-size)/(size/len(parts)+1)), 16*atOnce) {
		before := len(parts)
		err := eachRow(ctx, m.tx, fmt.Sprint(sql, limit), typesOf(archiveTable.columns[1:]), []record.Value{m.id, record.IntValue(after)}, func(row []record.Value) error {
			head := record.Value{Data: row[1].Data[:min(len(row[1].Data), 24)]}
			plain, _ := s2.DecodedLen(head.AppendRaw(nil)) // Messages tells of damage
			after, size = row[0].Int(), size+plain
			parts = append(parts, Part{after, row[1].Clone()})
			return nil
		})
		if err != nil || len(parts) < before+limit {
			return parts, err
		}
	}
	return parts, nil
}

// Messages gives those of a part. They are valid until the next call.
func (u *Unpacker) Messages(p Part) ([]Stored, error) {
	messages, err := u.unpack(p.packed)
	if err != nil {
		return nil, fmt.Errorf("part %d of %s: %w", p.Number, archiveTable.name, err)
	}
	return messages, nil
}
