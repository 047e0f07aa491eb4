package warehouse

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/record"
)

// These tables come with the first message. A mailbox is a hash of its pipeline's name.
var (
	archiveTable = ownTable{"_garner_archive", []string{"mailbox", "part"}, []ColumnType{
		{"mailbox", record.Int}, {"part", record.Int}, {"messages", record.Bytes},
	}}
	// heldTable has the messages that wait, and with a reason those that have yet to reach the dead-letter queue.
	heldTable = ownTable{"_garner_held", []string{"mailbox", "due", "id"}, []ColumnType{
		{"mailbox", record.Int}, {"due", record.Int}, {"id", record.Int}, {"reason", record.Text}, {"messages", record.Bytes},
	}}
	seenTable = ownTable{"_garner_seen", []string{"high", "low"}, []ColumnType{{"high", record.Int}, {"low", record.Int}}}
)

// Mark stands for a message in the record of those seen.
type Mark struct{ High, Low int64 }

// NewMark gives the mark of what is identified by parts. Marks with a time lie in its order, so that a
// batch of them touches few pages of the index.
func NewMark(at time.Time, parts ...[]byte) Mark {
	sums := make([]byte, 0, 5*16)
	for _, part := range parts {
		sum := xxh3.Hash128(part)
		sums = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(sums, sum.Hi), sum.Lo)
	}
	sum := xxh3.Hash128(sums)
	m := Mark{int64(sum.Hi), int64(sum.Lo)}
	if !at.IsZero() {
		m.High = at.Unix()<<24 | m.High&(1<<24-1)
	}
	return m
}

// MarkOfID gives the mark of a pipeline's message that has an ID. IDs that are counted up get marks that lie together.
func MarkOfID(pipeline, id []byte) Mark {
	const varying = 3
	stem := NewMark(time.Time{}, pipeline, id[:max(len(id)-varying, 0)]).High
	m := NewMark(time.Time{}, pipeline, id)
	m.High = stem<<24 | m.High&(1<<24-1)
	return m
}

// Mailbox is, within a run, what the warehouse keeps of one pipeline's messages beside their rows.
type Mailbox struct {
	run      *Run
	tx       Tx
	pipeline string
	id       record.Value
	// redactors has one for each table that has forgotten keys, once they have been needed.
	redactors []*redactor
}

func mailboxID(pipeline string) record.Value {
	return record.IntValue(NewMark(time.Time{}, []byte(pipeline)).High)
}

// Mailbox gives a pipeline's mailbox.
func (r *Run) Mailbox(ctx context.Context, pipeline string) (*Mailbox, error) {
	exists, err := r.tx.Exists(ctx, seenTable.name)
	for _, o := range []ownTable{archiveTable, heldTable, originsTable, trailTable, seenTable} {
		if err == nil && !exists {
			err = r.tx.CreatePlain(ctx, o.name, o.columns, o.key)
		}
	}
	return &Mailbox{run: r, tx: r.tx, pipeline: pipeline, id: mailboxID(pipeline)}, err
}

// Seen gives the marks that have been noted and have the High of one of marks, and perhaps others.
func (m *Mailbox) Seen(ctx context.Context, marks []Mark) (map[Mark]bool, error) {
	highs := make([]int64, len(marks))
	for i, mark := range marks {
		highs[i] = mark.High
	}
	slices.Sort(highs)
	seen := make(map[Mark]bool, len(marks))
	// read takes the marks between the ends of some highs, and gives how many there were.
	read := func(highs []int64, clauses string) (int, error) {
		sql := fmt.Sprintf(`SELECT "high", "low" FROM %s WHERE "high" BETWEEN %d AND %d %s`, m.tx.Name(seenTable.name), highs[0], highs[len(highs)-1], clauses)
		cells, err := queryInts(ctx, m.tx, sql, 2)
		for pair := range slices.Chunk(cells, 2) {
			seen[Mark{pair[0], pair[1]}] = true
		}
		return len(cells) / 2, err
	}
	// A longer list makes MariaDB give up on the index, and without the range PostgreSQL would, before it has statistics.
	const listed = 900
	// New messages mostly have times that few others have had, which one look at the range tells.
	if len(highs) > listed {
		if n, err := read(highs, fmt.Sprint(`ORDER BY "high" LIMIT `, listed)); err != nil || n < listed {
			return seen, err
		}
	}
	for chunk := range slices.Chunk(slices.Compact(highs), listed) {
		list := []byte(`AND "high" IN (`)
		for _, high := range chunk {
			list = append(strconv.AppendInt(list, high, 10), ',')
		}
		if _, err := read(chunk, string(list[:len(list)-1])+")"); err != nil {
			return nil, err
		}
	}
	return seen, nil
}

// Note records marks that are distinct and have not been seen. It sorts them.
func (m *Mailbox) Note(ctx context.Context, marks []Mark) error {
	if len(marks) == 0 {
		return nil
	}
	slices.SortFunc(marks, func(a, b Mark) int { return cmp.Compare(a.High, b.High) })
	b := record.Batch{Values: make([]record.Value, 0, 2*len(marks)), Buffer: make([]byte, 0, 40*len(marks))}
	b.Reset(schemaOf(seenTable.columns))
	for i, mark := range marks {
		row := b.AddRow(int64(i + 1))
		row[0], row[1] = takeInt(&b, mark.High), takeInt(&b, mark.Low)
	}
	return m.tx.Insert(ctx, seenTable.name, &b)
}

// Unnote lets a mark count as new again.
func (m *Mailbox) Unnote(ctx context.Context, mark Mark) error {
	_, err := seenTable.remove(ctx, m.tx, `"high" = ? AND "low" = ?`, ints(mark.High, mark.Low)...)
	return err
}

// Held is a message that waits until it is due or, if it has a reason, for the dead-letter queue.
type Held struct {
	Stored
	// Due is in microseconds since 1970, and 0 for a dead letter.
	Due    int64
	Reason string
	id     int64
}

// Hold keeps messages until they are released.
func (m *Mailbox) Hold(ctx context.Context, held []Held) error {
	rows := make([][]record.Value, len(held))
	for i, h := range held {
		if changed, err := m.redact(ctx, &h.Stored, true); err != nil {
			return err
		} else if changed && h.Reason != "" {
			h.Reason = redactedReason
		}
		// With the time of arrival for an ID, those that are due together keep their order. The random bits keep two consumers apart.
		rows[i] = []record.Value{m.id, record.IntValue(h.Due), record.IntValue(h.Received<<10 | rand.Int64N(1<<10)), optionalText(h.Reason), pack([]Stored{h.Stored})}
	}
	return heldTable.insert(ctx, m.tx, rows...)
}

// Release ends the holding of a message that [Warehouse.Held] gave, and reports whether it was still held.
func (m *Mailbox) Release(ctx context.Context, h *Held) (bool, error) {
	n, err := heldTable.remove(ctx, m.tx, `"mailbox" = ? AND "due" = ? AND "id" = ?`, m.id, record.IntValue(h.Due), record.IntValue(h.id))
	return n > 0, err
}

// Held gives the first of a pipeline's held messages that are due at from or later, soonest first.
func (w *Warehouse) Held(ctx context.Context, pipeline string, from int64, limit int) (held []Held, err error) {
	err = w.readMailbox(ctx, func(s Session) error {
		held, err = readHeld(ctx, s, pipeline, from, limit)
		return err
	})
	return held, err
}

// readMailbox does nothing before the first message.
func (w *Warehouse) readMailbox(ctx context.Context, read func(Session) error) error {
	err := w.read(ctx, func(v *view) error {
		if exists, err := v.Exists(ctx, seenTable.name); !exists {
			return err
		}
		return read(v)
	})
	if _, ofServer := errors.AsType[*sqlconn.Error](err); errors.Is(err, ErrNoDatabase) && !ofServer {
		return nil
	}
	return err
}

// Waiting gives all held messages that are no dead letters.
func (m *Mailbox) Waiting(ctx context.Context) ([]Held, error) {
	return readHeld(ctx, m.tx, m.pipeline, 1, math.MaxInt32)
}

func readHeld(ctx context.Context, s Session, pipeline string, from int64, limit int) (held []Held, err error) {
	sql := fmt.Sprintf(`SELECT "due", "id", "reason", "messages" FROM %s WHERE "mailbox" = ? AND "due" >= ? ORDER BY "due", "id" LIMIT %d`,
		s.Name(heldTable.name), limit)
	err = eachRow(ctx, s, sql, typesOf(heldTable.columns[1:]), []record.Value{mailboxID(pipeline), record.IntValue(from)}, func(row []record.Value) error {
		stored, err := unpack(row[3])
		for _, each := range stored {
			held = append(held, Held{Stored: each, Due: row[0].Int(), id: row[1].Int(), Reason: row[2].String()})
		}
		return err
	})
	return held, err
}

// Reject lists a bad message among the rejects, under no table.
func (m *Mailbox) Reject(ctx context.Context, fault record.Error, s Stored) error {
	if changed, err := m.redact(ctx, &s, true); err != nil {
		return err
	} else if changed {
		fault = record.Error{Line: fault.Line, Reason: redactedReason}
	}
	id, err := queryInt(ctx, m.tx, `SELECT max("id") FROM `+m.tx.Name(rejectsTable.name))
	if err != nil {
		return err
	}
	l := m.load("messages")
	if err := rejectsTable.insert(ctx, m.tx, l.rejectRow(id+1, reject{fault: fault, raw: s.Body}, "")); err != nil {
		return err
	}
	l.Rejected = 1
	return l.record(ctx)
}

// load stands for the messages themselves in the tables that name one by its ID.
func (m *Mailbox) load(source string) *load {
	l := &load{entry: m.run.newEntry(&table{})}
	l.pipeline, l.source = m.pipeline, source
	return l
}

// ClearRejects removes all that Reject has listed.
func (m *Mailbox) ClearRejects(ctx context.Context) error {
	_, err := rejectsTable.remove(ctx, m.tx, `"table_id" = 0 AND "pipeline" = ?`, readable(m.pipeline))
	return err
}

// Positions gives, by the name of each source, its version or cursor as SavePositions last had it under config.
func (w *Warehouse) Positions(ctx context.Context, pipeline, config string) (byName map[string]string, err error) {
	err = w.read(ctx, func(v *view) (err error) {
		if v.catalog.exists {
			byName, err = positions(ctx, v, &table{}, &LoadOptions{Pipeline: pipeline, Config: config}, fileCursor)
		}
		return err
	})
	if errors.Is(err, ErrNoDatabase) {
		return nil, nil
	}
	return byName, err
}

// SavePositions notes how far the run got in its sources.
func (m *Mailbox) SavePositions(ctx context.Context, config string, byName map[string]string) error {
	l := m.load(strings.Join(slices.Sorted(maps.Keys(byName)), " "))
	l.rules = &rules{LoadOptions: &LoadOptions{Config: config}}
	for name, position := range byName {
		l.cursors = append(l.cursors, cursor{fileCursor, name, position})
	}
	if err := l.saveCursors(ctx); err != nil || len(m.run.totals) > 1 {
		return err
	}
	return l.record(ctx) // the run's number is taken, though no table was written to
}
