package warehouse

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// store writes what the scan has read.
func (s *scan) store(ctx context.Context) (err error) {
	if s.exists {
		if err := s.reshape(ctx); err != nil {
			return err
		}
		return s.compare(ctx)
	}
	keys := &sortedKeys{index: &s.index, types: typesOf(s.plan.keyColumns())}
	if s.bulk == nil {
		if s.bulk, err = s.tx.Create(ctx, s.table.layoutOf(&s.plan.shape)); err != nil {
			return err
		}
		if !s.bulkable() {
			keys.index = &keyIndex{}
		} else if keys.ranks, err = s.fillFromSpool(ctx); err != nil {
			return err
		}
	}
	s.progress("indexing")(0, int64(keys.Len()))
	if err := s.bulk.Finish(ctx, keys); err != nil {
		return err
	}
	t := s.table
	s.exists, t.shape = true, s.plan.clone()
	if !s.bulkable() {
		return s.compare(ctx)
	}
	count := int64(keys.Len())
	s.Inserted, t.Rows, t.Versions, t.LastSeq = count, count, count, count
	if count > 0 {
		t.Newest = s.validFrom
	}
	s.rememberInput(s.fingerprints())
	return s.startDigest(ctx, keys)
}

// bulkable reports whether every row of a first load is a plain insert.
func (s *scan) bulkable() bool {
	return s.plan.timeAt < 0 && s.deleteColumn == "" && s.table.Forgotten == 0
}

func (s *scan) firstStamp(seq, hash int64) Stamp {
	return Stamp{Seq: seq, Op: Insert, ValidFrom: s.validFrom, Run: s.run.number, Hash: hash}
}

// fillFromSpool writes to the bulk, in input order, the rows that are left in the index. It gives sortedKeys.ranks.
func (s *scan) fillFromSpool(ctx context.Context) ([][]uint32, error) {
	// A block's ranks have one more entry than it has rows: a row is written if the next rank is higher.
	ranks := make([][]uint32, len(s.index.blocks))
	for i, b := range s.index.blocks {
		ranks[i] = make([]uint32, len(b.notes)+1)
	}
	for _, r := range s.index.refs {
		ranks[r.block][r.row+1] = 1
	}
	seq := int64(1)
	for i, b := range s.index.blocks {
		for row := range b.notes {
			ranks[i][row+1] += ranks[i][row]
		}
		b.firstSeq, seq = seq, seq+int64(ranks[i][len(b.notes)])
	}
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(ranks)) {
		group.Go(func() error {
			reader, versions, write := &rowReader{scan: s}, &Versions{}, s.bulk.NewWriter()
			for i := next.Add(1) - 1; i < int64(len(ranks)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				if err := reader.readBlock(versions, uint32(i), ranks[i]); err != nil {
					return err
				}
				if len(versions.Stamps) == 0 {
					continue
				}
				if err := write(versions); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return ranks, group.Wait()
}

func (r *rowReader) readBlock(out *Versions, number uint32, ranks []uint32) error {
	b := r.index.blocks[number]
	r.reset()
	data, err := r.spool.read(b.spoolAt, int(b.notes[len(b.notes)-1].spoolEnd), &r.room)
	if err != nil {
		return err
	}
	out.Stamps = out.Stamps[:0]
	for row := range uint32(len(b.notes)) {
		if ranks[row+1] > ranks[row] {
			start, end := b.spoolRange(row)
			r.decode(ref{block: number, row: row}, data[start:end], false)
			out.Stamps = append(out.Stamps, r.firstStamp(b.firstSeq+int64(ranks[row]), b.notes[row].hash))
		}
	}
	out.Values = r.cells.Values
	return nil
}
