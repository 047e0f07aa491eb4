package warehouse

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/garner/garner/record"
)

// worker takes pieces of one part through the plan, on one goroutine.
type worker struct {
	*scan
	typer
	feed   *feed
	parser record.Parser
	skip   func(raw []byte) bool
	write  func(*Versions) error
	coder  rowCoder
	keep   bool

	// What it made of the last piece.
	versions  Versions
	block     *block
	keys      []byte
	spooled   []byte
	encoded   []byte
	rejects   []reject
	skipped   int64
	rawSum    uint64
	respelled []int
	surveyed  []uint64 // hashes of keys
	// misfits says that it has met a value that needs another plan.
	misfits bool
	// repeated says that a record was met twice while skipping.
	repeated bool
}

func (s *scan) newWorker(p *part, f *feed) *worker {
	w := &worker{scan: s, typer: newTyper(s.load, p), feed: f, keep: s.keepsAbsent(p.schema)}
	if f.splitter != nil {
		w.parser = f.splitter.NewParser()
	}
	if s.skipping {
		known := s.census.byRaw.cursor()
		w.skip = func(raw []byte) bool {
			hash := rawHash(raw)
			at := known.find(hash)
			if at >= 0 {
				w.repeated = s.census.seen[at].Swap(true) || w.repeated
				w.skipped, w.rawSum = w.skipped+1, w.rawSum+hash
			}
			return at >= 0
		}
	}
	return w
}

func (w *worker) run(ctx context.Context) error {
	p := &piece{}
	for {
		var err error
		if p, err = w.feed.next(p); p == nil {
			return nil
		}
		w.block, w.rejects, w.surveyed, w.skipped, w.rawSum = nil, w.rejects[:0], w.surveyed[:0], 0, 0
		if err == nil {
			err = w.process(p)
		} else {
			err = record.InSource(w.part.source.Name, err)
		}
		// Even an error waits its turn, so that the one reported is the first in the input.
		select {
		case <-p.wait:
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if limitErr := w.takeTurn(w); limitErr != nil {
			return limitErr
		}
		if err != nil {
			return err
		}
		w.weighRestart(p.number)
		close(p.done)
		if err := w.writeBulk(); err != nil {
			return err
		}
	}
}

// A plan that fails within earlyPieces is mended from a few more, and not from the whole input, up to maxRestarts times.
const earlyPieces, maxRestarts = 32, 3

// weighRestart is part of the worker's turn.
func (w *worker) weighRestart(piece int) {
	mayRestart := piece < earlyPieces && w.avoid.restarts < maxRestarts && len(w.load.parts) == 1
	if w.restartAt == 0 && mayRestart && (w.misfits || w.strangers) {
		w.restartAt = 2*piece + 8
	}
	if w.restartAt > 0 && piece == w.restartAt {
		w.restarting = w.feed.stop()
	}
}

func (w *worker) process(p *piece) error {
	b := &p.batch
	if sampled := p.number == 0 && w.skip == nil; w.parser != nil && !sampled {
		if err := w.parser.Parse(&p.chunk, b, w.skip); err != nil {
			return record.InSource(w.part.source.Name, err)
		}
	}
	if w.repeated {
		return errRepeatedInDigest
	}
	if b.Schema == nil {
		return nil
	}
	w.bind(b.Schema, p.number)
	width := len(w.plan.Columns)
	w.versions.Values = slices.Grow(w.versions.Values[:0], b.Len()*width)[:b.Len()*width]
	w.block = newBlock(b.Len())
	w.block.part, w.block.notes = w.part, make([]rowNote, 0, b.Len())
	w.keys, w.spooled, w.scratch.Buffer = w.keys[:0], w.spooled[:0], w.scratch.Buffer[:0]
	for i := range b.Rejects {
		bad := &b.Rejects[i]
		w.rejects = append(w.rejects, w.newReject(*bad.Err, bad.Raw, bad.Values, bad.Origin))
	}
	for i := range b.Len() {
		out := w.versions.Values[len(w.block.notes)*width:][:width]
		switch fault := w.typeRow(out, b.Row(i), b.Lines[i]); {
		case fault == errMisfit:
			w.broken.Store(true)
			w.misfits = true
		case fault != nil:
			fault.Line = b.Lines[i]
			w.rejects = append(w.rejects, w.newReject(*fault, b.RawRow(i), b.Row(i), b.Origin(i)))
		case w.surveying:
			w.encoded = w.encoded[:0]
			for _, at := range w.plan.Key {
				w.encoded = appendSized(w.encoded, out[at].Data)
			}
			w.surveyed = append(w.surveyed, xxh3.Hash(w.encoded))
		case !w.broken.Load():
			w.addRow(out, b, i)
		}
	}
	slices.SortStableFunc(w.rejects, func(a, b reject) int { return int(a.fault.Line - b.fault.Line) })
	return w.endBlock()
}

// addRow notes a typed row in the block, and sets it aside unless it goes straight into a bulk.
func (w *worker) addRow(row []record.Value, b *record.Batch, i int) {
	p := w.plan
	if len(w.block.notes) == 0 {
		w.block.firstLine = b.Lines[i]
	}
	if w.Events != nil {
		w.noteCleared(row, b.Row(i))
	}
	w.encoded = appendRow(w.encoded[:0], row)
	w.block.notes = w.block.notes[:len(w.block.notes)+1]
	note := &w.block.notes[len(w.block.notes)-1]
	note.hash, note.raw, note.line = int64(xxh3.Hash(w.encoded)), rawUnknown, uint32(b.Lines[i]-w.block.firstLine)
	if w.signature != "" {
		note.raw = rawHash(b.Raw[i])
		w.rawSum += note.raw
	}
	if w.keyless {
		w.keys = appendIntKey(w.keys, w.coder.identity(&p.shape, row))
	} else {
		w.keys = appendKey(w.keys, row, p.Key)
		note.spelling = w.keySpelling(row, b.Row(i))
	}
	if w.bulk == nil {
		w.spoolRow(row, b, i)
	}
	note.spoolEnd, w.block.keyEnds = uint32(len(w.spooled)), append(w.block.keyEnds, uint32(len(w.keys)))
}

// keySpelling gives rowNote.spelling.
func (w *worker) keySpelling(row, typed []record.Value) (spelling uint32) {
	for _, i := range w.keySlots {
		at := w.slots[i].column
		if string(row[at].Data) != string(typed[i].Data) {
			spelling += uint32(xxh3.Hash(typed[i].Data))*uint32(2*at+1) | 1
			if !slices.Contains(w.respelled, at) {
				w.respelled = append(w.respelled, at)
			}
		}
	}
	return spelling
}

// spoolRow writes the encoded row; the columns stated to be null, if absent ones are kept; and the
// raw and the source record, if the row may yet be rejected for repeating a key. scan.readBack reads them.
func (w *worker) spoolRow(row []record.Value, b *record.Batch, i int) {
	w.spooled = appendSized(w.spooled, w.encoded)
	if w.keep {
		for j, v := range b.Row(i) {
			if at := w.slots[j].column; at >= 0 && v.Kind != record.Absent && row[at].IsNull() {
				w.spooled = binary.AppendUvarint(w.spooled, uint64(at+1))
			}
			// A null in place of an object speaks for all that the object held.
			for _, at := range w.slots[j].inner {
				if v.Kind == record.Null && row[at].IsNull() {
					w.spooled = binary.AppendUvarint(w.spooled, uint64(at+1))
				}
			}
		}
	}
	w.spooled = append(w.spooled, 0)
	if w.MaxRejects > 0 && w.Duplicates == "" && !w.keyless && w.Events == nil {
		origin := b.Origin(i)
		if w.spooled = append(appendSized(w.spooled, b.RawRow(i)), 0); origin.Shared {
			w.spooled[len(w.spooled)-1] = 1
		}
		for _, v := range origin.Values {
			w.spooled = appendSized(append(w.spooled, byte(v.Kind)), v.Data)
		}
		w.block.origin, w.block.readings = origin.Schema, b.Schema.Readings
	}
}

func (w *worker) endBlock() (err error) {
	w.block.keys = slices.Clone(w.keys)
	if len(w.spooled) > 0 {
		w.block.spoolAt, err = w.spool.add(w.spooled)
	}
	return err
}

func (w *worker) writeBulk() error {
	if w.bulk == nil || w.block == nil || len(w.block.notes) == 0 || w.broken.Load() {
		return nil
	}
	if w.write == nil {
		w.write = w.bulk.NewWriter()
	}
	w.versions.Stamps = w.versions.Stamps[:0]
	for i := range w.block.notes {
		w.versions.Stamps = append(w.versions.Stamps, w.firstStamp(w.block.firstSeq+int64(i), w.block.notes[i].hash))
	}
	w.versions.Values = w.versions.Values[:len(w.block.notes)*len(w.plan.Columns)]
	return w.write(&w.versions)
}

// newReject copies a bad record, with its key if that can be read from the given cells.
func (w *worker) newReject(fault record.Error, raw []byte, cells []record.Value, origin record.Record) reject {
	fault.Source, fault.Unit = w.part.source.Name, w.schema.Unit
	r := reject{fault: fault, raw: slices.Clone(raw), replay: newReplay(origin, w.schema.Readings)}
	p := w.plan
	key := make([]record.Value, len(p.Columns))
	for _, i := range w.keySlots {
		if s := w.slots[i]; i < len(cells) && !w.rules.isNull(cells[i]) {
			if v, ok := s.reading.Convert(cells[i], &w.scratch); ok && w.storable(v, true) == nil {
				key[s.column] = v.Clone()
			}
		}
	}
	if !slices.ContainsFunc(p.Key, func(at int) bool { return len(key[at].Data) == 0 }) {
		r.key = p.keyOf(nil, key)
	}
	return r
}
