package warehouse

import (
	"context"
	"encoding/binary"
	"fmt"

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
	// Rejected says that it was bad when it was archived.
	Rejected bool
}

const (
	storedHead = 3*8 + 1
	// partBytes is about the most bodies that one row of the archive holds.
	partBytes = 1 << 20
)

func pack(messages []Stored) record.Value {
	size := 0
	for i := range messages {
		size += len(messages[i].Body) + 128
	}
	data := make([]byte, 0, size)
	for i := range messages {
		s := &messages[i]
		for _, n := range [...]int64{s.Mark.High, s.Mark.Low, s.Received} {
			data = binary.LittleEndian.AppendUint64(data, uint64(n))
		}
		if data = append(data, 0); s.Rejected {
			data[len(data)-1] = 1
		}
		data = message.Append(data, &s.Message)
	}
	return record.Value{Kind: record.Bytes, Data: record.AppendBytes(data[:0], s2.Encode(nil, data))}
}

func unpack(v record.Value) (messages []Stored, err error) {
	data, err := s2.Decode(nil, v.AppendRaw(nil))
	for err == nil && len(data) > storedHead {
		number := func(n int) int64 { return int64(binary.LittleEndian.Uint64(data[8*n:])) }
		s := Stored{Mark: Mark{number(0), number(1)}, Received: number(2), Rejected: data[storedHead-1] == 1}
		s.Message, data, err = message.Cut(data[storedHead:])
		messages = append(messages, s)
	}
	if err != nil || len(data) > 0 {
		return nil, message.ErrDamaged
	}
	return messages, nil
}

// Archive appends messages, without their properties, to the archive.
func (m *Mailbox) Archive(ctx context.Context, messages []Stored) error {
	if len(messages) == 0 {
		return nil
	}
	part, err := queryInt(ctx, m.tx, `SELECT "part" FROM `+m.tx.Name(archiveTable.name)+` WHERE "mailbox" = ? ORDER BY "part" DESC LIMIT 1`, m.id)
	if err != nil {
		return err
	}
	var rows [][]record.Value
	start, size := 0, 0
	for i := range messages {
		messages[i].Properties = nil
		if size += len(messages[i].Body); size >= partBytes || i == len(messages)-1 {
			part++
			rows, start, size = append(rows, []record.Value{m.id, record.IntValue(part), pack(messages[start : i+1])}), i+1, 0
		}
	}
	return archiveTable.insert(ctx, m.tx, rows...)
}

// Replay visits the archive in order, some thousands of messages at a time. visit may use the run.
func (m *Mailbox) Replay(ctx context.Context, visit func([]Stored) error) error {
	const mostMessages, mostBytes = 8192, 16 << 20
	sql := `SELECT "part", "messages" FROM ` + m.tx.Name(archiveTable.name) + ` WHERE "mailbox" = ? AND "part" > ? ORDER BY "part" LIMIT 8`
	var messages []Stored
	for last, size := int64(0), 0; ; {
		before := last
		err := eachRow(ctx, m.tx, sql, typesOf(archiveTable.columns[1:]), []record.Value{m.id, record.IntValue(last)}, func(row []record.Value) error {
			more, err := unpack(row[1])
			if last, messages = row[0].Int(), append(messages, more...); err != nil {
				return fmt.Errorf("part %d of %s: %w", last, archiveTable.name, err)
			}
			for i := range more {
				size += len(more[i].Body)
			}
			return nil
		})
		if err == nil && len(messages) > 0 && (last == before || len(messages) >= mostMessages || size >= mostBytes) {
			err, messages, size = visit(messages), messages[:0], 0
		}
		if err != nil || last == before {
			return err
		}
	}
}
