package warehouse

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/garner/garner/record"
)

// A table's digest lists its current versions, each with a hash of the raw record that last agreed
// with it. A reload parses only the records whose hash it does not find there. The digest is only
// a shortcut: it holds under one signature, and whatever writes without patching it drops it.

var digestTable = ownTable{"_garner_digest", []string{"table_id", "part"}, []ColumnType{
	{"table_id", record.Int}, {"part", record.Int}, {"entries", record.Bytes},
}}

// digestInfo is the digest's entry in the catalog. It is zero if the table has none.
type digestInfo struct {
	Signature string `json:"signature"`
	Parts     int64  `json:"parts"`
	Entries   int64  `json:"entries"` // those that later ones override included
}

// digestEntry says what hash a version has. A later entry overrides an earlier one.
type digestEntry struct {
	seq  int64
	hash uint64
}

// Two hashes that no record has.
const (
	rawGone    = 0 // the version is no longer current
	rawUnknown = 1 // no record is known to agree with it
)

func rawHash(raw []byte) uint64 { return max(xxh3.Hash(raw), rawUnknown+1) }

const (
	digestPartEntries = 100_000
	// digestPatches is about how many small parts may gather before the digest is written anew, or dropped.
	digestPatches = 200
)

// sign gives the scan's signature: all that decides what a raw record does to a stored row.
func (s *scan) sign(f *feed) string {
	if f.splitter == nil || f.splitter.Signature() == "" || len(s.parts) > 1 || s.plan.timeAt >= 0 {
		return ""
	}
	p, stated := s.parts[0], 0
	for _, f := range p.fields {
		if f.column >= 0 {
			stated++
		}
	}
	columns, _ := s.plan.userColumns()
	keeps := s.keepsAbsent(p.schema) && (p.schema.Documents || stated < len(columns))
	return fmt.Sprintf("%x", xxh3.HashString128(fmt.Sprintf("%q %q %q %t %q %q\n%s",
		f.splitter.Signature(), s.Config, s.Nulls, keeps, s.OnNewColumn, s.table.DeleteWhen,
		s.plan.describeReadings(s.parts))).Bytes())
}

// readDigest gives the census that the digest holds, or nil if there is none with this signature.
func (e *entry) readDigest(ctx context.Context, signature string) (*census, error) {
	t := e.table
	if signature == "" || t.Digest.Signature != signature {
		return nil, nil
	}
	c := &census{seqs: make([]int64, 0, t.Digest.Entries), raws: make([]uint64, 0, t.Digest.Entries)}
	var data []byte
	sql := `SELECT "entries" FROM ` + e.tx.Name(digestTable.name) + ` WHERE "table_id" = ? ORDER BY "part"`
	err := eachRow(ctx, e.tx, sql, []record.Kind{record.Bytes}, ints(t.ID), func(row []record.Value) error {
		data = row[0].AppendRaw(data[:0])
		for rest, seq := data, int64(0); len(rest) > 8; {
			step, size := binary.Uvarint(rest[8:])
			if size <= 0 {
				break
			}
			seq += int64(step)
			c.enter(digestEntry{seq, binary.LittleEndian.Uint64(rest)})
			rest = rest[8+size:]
		}
		return nil
	})
	if c.dropGone(); err != nil || int64(len(c.seqs)) != t.Rows {
		return nil, err
	}
	c.seen, c.byRaw = make([]atomic.Bool, len(c.seqs)), newHashIndex(c.raws)
	return c, nil
}

func (c *census) enter(e digestEntry) {
	if len(c.seqs) == 0 || e.seq > c.seqs[len(c.seqs)-1] {
		c.seqs, c.raws = append(c.seqs, e.seq), append(c.raws, e.hash)
	} else if at, found := slices.BinarySearch(c.seqs, e.seq); found {
		c.raws[at] = e.hash
	}
}

func (c *census) dropGone() {
	kept := 0
	for i, raw := range c.raws {
		if raw != rawGone {
			c.seqs[kept], c.raws[kept] = c.seqs[i], raw
			kept++
		}
	}
	c.seqs, c.raws = c.seqs[:kept], c.raws[:kept]
}

// startDigest writes the digest of a table that a bulk has filled.
func (s *scan) startDigest(ctx context.Context, keys *sortedKeys) error {
	if s.signature == "" {
		return nil
	}
	s.table.Digest.Signature = s.signature
	w := digestWriter{entry: s.entry}
	for i, b := range s.index.blocks {
		seq := b.firstSeq
		for row := range b.notes {
			if keys.ranks == nil || keys.ranks[i][row+1] > keys.ranks[i][row] {
				w.add(ctx, digestEntry{seq, b.notes[row].raw})
				seq++
			}
		}
	}
	return w.flush(ctx)
}

// saveDigest brings the digest up to date with what a comparison found and wrote.
func (s *scan) saveDigest(ctx context.Context, patch []digestEntry) error {
	t, c := s.table, s.census
	slices.SortStableFunc(patch, bySeq)
	bloated := t.Digest.Entries > 3*t.Rows/2+digestPatches || t.Digest.Parts > digestPatches+t.Rows/digestPartEntries
	w := digestWriter{entry: s.entry}
	switch {
	case s.plan.timeAt >= 0:
		return s.dropDigest(ctx)
	case c != nil && s.signature != "" && (bloated || c.rehashed || t.Digest.Signature == ""):
		if err := s.dropDigest(ctx); err != nil {
			return err
		}
		t.Digest.Signature = s.signature
		// The new versions stay out of the census, which would be copied to make room for them.
		for ; len(patch) > 0 && len(c.seqs) > 0 && patch[0].seq <= c.seqs[len(c.seqs)-1]; patch = patch[1:] {
			c.enter(patch[0])
		}
		c.dropGone()
		for i, seq := range c.seqs {
			w.add(ctx, digestEntry{seq, c.raws[i]})
		}
		for _, e := range patch {
			w.add(ctx, e)
		}
	case bloated || t.Digest.Signature == "":
		return s.dropDigest(ctx)
	default:
		for _, e := range patch {
			if t.Digest.Signature == s.signature || e.hash == rawGone {
				w.add(ctx, e)
			} else if e.seq > s.afterSeq {
				w.add(ctx, digestEntry{e.seq, rawUnknown})
			}
		}
	}
	return w.flush(ctx)
}

func (e *entry) dropDigest(ctx context.Context) error {
	if e.table.Digest == (digestInfo{}) {
		return nil
	}
	e.table.Digest = digestInfo{}
	_, err := digestTable.remove(ctx, e.tx, `"table_id" = ?`, record.IntValue(e.table.ID))
	return err
}

// digestWriter appends entries, in order of seq, as further parts of a digest. flush reports any error.
type digestWriter struct {
	*entry
	data, spelled []byte
	last, count   int64
	err           error
}

func (w *digestWriter) add(ctx context.Context, e digestEntry) {
	w.data = binary.AppendUvarint(binary.LittleEndian.AppendUint64(w.data, e.hash), uint64(e.seq-w.last))
	w.last = e.seq
	if w.count++; w.count == digestPartEntries {
		w.err = w.flush(ctx)
	}
}

func (w *digestWriter) flush(ctx context.Context) error {
	if w.count == 0 || w.err != nil {
		return w.err
	}
	info := &w.table.Digest
	info.Parts, info.Entries = info.Parts+1, info.Entries+w.count
	w.spelled = record.AppendBytes(w.spelled[:0], w.data)
	w.data, w.last, w.count = w.data[:0], 0, 0
	return digestTable.insert(ctx, w.tx, append(ints(w.table.ID, info.Parts), record.Value{Kind: record.Bytes, Data: w.spelled}))
}
