package feed

import (
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Encoder appends one version, with the columns of Layout.Stored, in a server's bulk format.
type Encoder func(dst []byte, row []record.Value, stamp *warehouse.Stamp) ([]byte, error)

// Chunks encodes versions as they are asked for.
func (encode Encoder) Chunks(versions *warehouse.Versions) Next {
	return Rows(len(versions.Stamps), func(dst []byte, i int) ([]byte, error) {
		return encode(dst, versions.Row(i), &versions.Stamps[i])
	})
}

// All encodes all that next gives, until it gives nil.
func (encode Encoder) All(next func() (*warehouse.Versions, error)) Next {
	return Join(func() (Next, error) {
		versions, err := next()
		if versions == nil || err != nil {
			return nil, err
		}
		return encode.Chunks(versions), nil
	})
}

// Write encodes versions on its caller's goroutine, and passes them on. Several may call it at once.
func (f *Feed) Write(encode Encoder, versions *warehouse.Versions) (err error) {
	const maxChunk = 1 << 20
	stamps := versions.Stamps
	for i := 0; i < len(stamps) && err == nil; {
		c := f.spare.Get().(*chunk)
		for c.first, c.data = stamps[i].Seq, c.data[:0]; i < len(stamps) && len(c.data) < maxChunk; i++ {
			if c.data, err = encode(c.data, versions.Row(i), &stamps[i]); err != nil {
				return err
			}
		}
		c.last = stamps[i-1].Seq
		err = f.put(c)
	}
	return err
}
