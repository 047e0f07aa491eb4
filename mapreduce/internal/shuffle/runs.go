package shuffle

import "context"

// Sorted is pairs in the order of their keys, which can be read many times.
type Sorted interface {
	// Open gives a cursor that takes no memory until it is first read.
	Open(ctx context.Context) Cursor
	// Size gives about how many bytes the pairs take.
	Size() int64
}

// Runs is what buffers have spilled of one partition. It is merged as it is read, which spares a copy of it all.
type Runs struct {
	Files []*File
	// Suffix is the size of the buffers' Suffix, which the keys lose, as they do their partition.
	Suffix int
	// NewCombiner, if not nil, gives what folds equal keys for one reader.
	NewCombiner func() Combiner
}

// Size implements [Sorted].
func (r *Runs) Size() (size int64) {
	for _, file := range r.Files {
		size += file.size
	}
	return size
}

// Open implements [Sorted].
func (r *Runs) Open(ctx context.Context) Cursor {
	cursors := make([]Cursor, len(r.Files))
	for i, file := range r.Files {
		cursors[i] = file.Whole().Open(ctx)
	}
	pairs := &trimmed{newMerger(cursors), r.Suffix}
	if r.NewCombiner == nil {
		return pairs
	}
	return Fold(pairs, r.NewCombiner())
}

type trimmed struct {
	from   Cursor
	suffix int
}

func (t *trimmed) Next() (key, value []byte, err error) {
	if key, value, err = t.from.Next(); key != nil {
		end := len(key) - t.suffix
		key = key[PartitionBytes:end:end]
	}
	return key, value, err
}
