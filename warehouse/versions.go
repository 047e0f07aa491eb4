package warehouse

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"github.com/garner/garner/record"
)

// A window is how many keys are looked up, or versions written, at a time.
const (
	windowRows  = 4096
	windowCells = 128 << 10
	windowBytes = 4 << 20
)

func windowSize(s *shape) int { return min(windowRows, windowCells/len(s.Columns)) }

// version is a stored row.
type version struct {
	values []record.Value
	Stamp
	// sumsUp marks a current row that stands for all of its key's history.
	sumsUp bool
}

func micros(v record.Value) int64 {
	if v.Kind != record.Instant && v.Kind != record.Timestamp && v.Kind != record.Date {
		return 0
	}
	return v.Time().UnixMicro()
}

func takeInt(b *record.Batch, n int64) record.Value {
	return b.Take(record.Int, strconv.AppendInt(b.Buffer, n, 10))
}

// versionOf reads a row with the columns of Layout.Stored.
func versionOf(row []record.Value) version {
	width := len(row) - len(ownColumns)
	own := row[width:]
	op := Insert
	switch string(own[1].Data) {
	case string(Update):
		op = Update
	case string(Delete):
		op = Delete
	}
	return version{values: row[:width:width],
		Seq: own[0].Int(), Op: op, ValidFrom: micros(own[2]), Run: own[3].Int(), Hash: own[4].Int()}
}

// timeOrder is the order in which a key's versions became true.
func timeOrder(a, b version) int {
	return cmp.Or(cmp.Compare(a.ValidFrom, b.ValidFrom), cmp.Compare(a.Seq, b.Seq))
}

// eachVersion visits rows of the current or the history table. Each is valid only during its call.
func (t *table) eachVersion(
	ctx context.Context, s Session, name, clauses string, args []record.Value, visit func(version) error,
) error {
	stored := t.layout().Stored()
	sql := "SELECT " + quoteAll("", namesOf(stored)) + " FROM " + s.Name(name) + clauses
	return eachRow(ctx, s, sql, typesOf(stored), args, func(row []record.Value) error { return visit(versionOf(row)) })
}

// finder looks rows up by key, reusing its memory.
type finder struct {
	session Session
	table   *table
	wanted  record.Batch
	arena   record.Batch
}

// find gives, for each of the encoded keys, its versions in the named table in order of time.
// The keys are distinct. The result is valid until the next call.
func (f *finder) find(ctx context.Context, name string, keys [][]byte) ([][]version, error) {
	f.arena.Reset(nil)
	return f.findMore(ctx, name, keys)
}

// findMore is find, but leaves earlier results valid.
func (f *finder) findMore(ctx context.Context, name string, keys [][]byte) ([][]version, error) {
	t := f.table
	found := make([][]version, len(keys))
	if len(keys) == 0 || t.Versions == 0 {
		return found, nil
	}
	sorted := keys
	if !slices.IsSortedFunc(keys, bytes.Compare) {
		sorted = slices.SortedFunc(slices.Values(keys), bytes.Compare)
	}
	columns := t.keyColumns()
	types, parts := typesOf(columns), make([]KeyPart, len(columns))
	f.wanted.Reset(schemaOf(columns))
	for i, key := range sorted {
		decodeKey(parts, types, key)
		keyValues(f.wanted.AddRow(int64(i+1)), parts, types, &f.wanted)
	}
	reader, err := f.session.Find(ctx, t.layout(), name, namesOf(columns), &f.wanted)
	if err != nil {
		return nil, err
	}
	var places map[string]int
	var key []byte
	versions, next := make([]version, 0, len(keys)), 0
	err = record.EachRow(reader, func(row []record.Value) error {
		key = appendKey(key[:0], row, t.Key)
		// Rows mostly come in the order asked for, which saves the map.
		if next >= len(keys) || !bytes.Equal(keys[next], key) {
			if places == nil {
				places = placesOf(keys)
			}
			at, asked := places[string(key)]
			if !asked {
				return nil
			}
			next = at
		}
		if versions = append(versions, f.keep(versionOf(row))); found[next] == nil {
			found[next] = slices.Clip(versions[len(versions)-1:])
		} else {
			found[next] = append(found[next], versions[len(versions)-1])
		}
		next++
		return nil
	})
	for _, timeline := range found {
		slices.SortFunc(timeline, timeOrder)
	}
	return found, err
}

func placesOf(keys [][]byte) map[string]int {
	places := make(map[string]int, len(keys))
	for i, key := range keys {
		places[string(key)] = i
	}
	return places
}

func (f *finder) keep(v version) version {
	start := len(f.arena.Values)
	for _, cell := range v.values {
		f.arena.Values = append(f.arena.Values, f.arena.Keep(cell.Kind, cell.Data))
	}
	v.values = slices.Clip(f.arena.Values[start:])
	return v
}

// eachTimeline visits, in order of key, all versions of every key that has one that meets a condition.
func (t *table) eachTimeline(ctx context.Context, s Session, where string, args []record.Value, visit func([]version) error) error {
	columns := t.keyColumns()
	positions := firstPositions(len(columns))
	var index keyIndex
	sql := "SELECT " + quoteAll("", namesOf(columns)) + " FROM " + s.Name(t.History) + " WHERE " + where
	err := eachRow(ctx, s, sql, typesOf(columns), args, func(row []record.Value) error {
		for i, c := range columns {
			if row[i].Kind != storedType(c.Type) {
				return fmt.Errorf("another client has stored %q in %s, whose key column %s is of type %s; delete that row",
					row[i], t.History, c.Name, c.Type)
			}
		}
		if len(index.blocks) == 0 || index.blocks[len(index.blocks)-1].len() == windowRows {
			index.blocks = append(index.blocks, newBlock(windowRows))
		}
		index.blocks[len(index.blocks)-1].addKey(row, positions)
		return nil
	})
	if err != nil {
		return err
	}
	index.sort()
	f := finder{session: s, table: t}
	for refs := range slices.Chunk(slices.CompactFunc(index.refs, index.sameKey), windowSize(&t.shape)) {
		timelines, err := f.find(ctx, t.History, index.keys(refs))
		if err != nil {
			return err
		}
		for _, timeline := range timelines {
			if err := visit(timeline); err != nil {
				return err
			}
		}
	}
	return nil
}

// versionLog sets versions aside, so that all can be decided before any is written.
type versionLog struct {
	shape *shape
	// newest is Versions.Newest.
	newest  bool
	spool   spool
	windows []logWindow
	open    logWindow
	encoded []byte
	row     []byte
	count   int64
}

type logWindow struct {
	at         int64
	size, rows int
}

var opCodes = []Op{Insert, Update, Delete}

func (l *versionLog) add(stamp Stamp, values []record.Value) error {
	l.encoded = append(l.encoded, byte(slices.Index(opCodes, stamp.Op)))
	for _, n := range [...]int64{stamp.Seq, stamp.ValidFrom, stamp.Run, stamp.Hash, stamp.Replaces} {
		l.encoded = binary.LittleEndian.AppendUint64(l.encoded, uint64(n))
	}
	// Kinds are kept, as another client may have stored text in a column of numbers.
	l.row = l.row[:0]
	for i := range values {
		if v := &values[i]; !v.IsNull() {
			l.row = appendCell(append(l.row, byte(v.Kind)), i, v.Data)
		}
	}
	l.encoded = appendSized(l.encoded, l.row)
	l.count++
	if l.open.rows++; l.open.rows >= windowSize(l.shape) || len(l.encoded) >= windowBytes {
		return l.flush()
	}
	return nil
}

func (l *versionLog) flush() (err error) {
	if l.open.rows > 0 {
		l.open.size = len(l.encoded)
		l.open.at, err = l.spool.add(l.encoded)
		l.windows, l.open, l.encoded = append(l.windows, l.open), logWindow{}, l.encoded[:0]
	}
	return err
}

// reader gives a function that gives the versions a window at a time, and then nil.
func (l *versionLog) reader() func() (*Versions, error) {
	out := &Versions{Newest: l.newest}
	var room []byte
	next, width := 0, len(l.shape.Columns)
	return func() (*Versions, error) {
		if err := l.flush(); err != nil || next == len(l.windows) {
			return nil, err
		}
		window := l.windows[next]
		next, room = next+1, room[:0]
		data, err := l.spool.read(window.at, window.size, &room)
		if err != nil {
			return nil, err
		}
		out.Stamps = slices.Grow(out.Stamps[:0], window.rows)[:window.rows]
		out.Values = slices.Grow(out.Values[:0], window.rows*width)[:window.rows*width]
		clear(out.Values)
		for i := range out.Stamps {
			number := func(n int) int64 { return int64(binary.LittleEndian.Uint64(data[1+8*n:])) }
			out.Stamps[i] = Stamp{
				Op: opCodes[data[0]], Seq: number(0), ValidFrom: number(1), Run: number(2), Hash: number(3), Replaces: number(4),
			}
			var cells []byte
			cells, data = cutSized(data[1+8*5:])
			for row := out.Row(i); len(cells) > 0; {
				at, rest := cutUvarint(cells[1:])
				row[at].Kind = record.Kind(cells[0])
				row[at].Data, cells = cutSized(rest)
			}
		}
		return out, nil
	}
}

// appender turns a run's decisions about one table into versions.
type appender struct {
	*entry
	log   versionLog
	coder rowCoder
	// rows is by how many the current table grows, and latest the latest ValidFrom.
	rows, latest int64
	// The rest is for restate: the table's nesting once it has been needed, and room for the versions of one key.
	nesting *[][2]int
	room    record.Batch
	due     []version
}

func (e *entry) newAppender() *appender {
	t := e.table
	return &appender{entry: e, latest: t.Newest, log: versionLog{shape: &t.shape, newest: true}}
}

// add logs a version and gives its Seq. replaces is Stamp.Replaces.
func (a *appender) add(op Op, validFrom int64, values []record.Value, replaces int64) (int64, error) {
	seq := a.table.LastSeq + a.log.count + 1
	if a.log.count == 0 && a.table.Versions == 0 {
		a.latest = validFrom
	}
	a.latest, a.table.Deletes = max(a.latest, validFrom), a.table.Deletes || op == Delete
	return seq, a.log.add(Stamp{
		Seq: seq, Op: op, ValidFrom: validFrom, Run: a.run.number, Hash: a.coder.hash(&a.table.shape, values), Replaces: replaces,
	}, values)
}

// change logs and counts a version that becomes its key's newest at the time of the run.
func (a *appender) change(op Op, values []record.Value, replaces int64) (int64, error) {
	a.count(op)
	switch op {
	case Insert:
		a.rows++
	case Delete:
		a.rows--
	}
	return a.add(op, a.validFrom, values, replaces)
}

// write appends what was logged.
func (a *appender) write(ctx context.Context, progress func(done, total int64)) error {
	t := a.table
	layout, next, done := t.layout(), a.log.reader(), int64(0)
	for {
		versions, err := next()
		if err != nil {
			return err
		}
		if versions == nil {
			break
		}
		if err := a.tx.Append(ctx, layout, versions); err != nil {
			return err
		}
		done += int64(len(versions.Stamps))
		progress(done, a.log.count)
	}
	t.LastSeq, t.Versions, t.Rows, t.Newest = t.LastSeq+done, t.Versions+done, t.Rows+a.rows, a.latest
	return nil
}

func (a *appender) close() { a.log.spool.close() }
