package feed

import "github.com/garner/garner/record"

// Read is the Read of a splitter: it cuts a chunk and parses it. The batch's buffer holds the
// chunk, which so lives as long as the batch.
func Read(s record.Splitter, p record.Parser, b *record.Batch) error {
	b.Reset(b.Schema)
	chunk := record.Chunk{Data: b.Buffer}
	if err := s.Cut(&chunk); err != nil {
		return err
	}
	b.Buffer = chunk.Data[len(chunk.Data):]
	err := p.Parse(&chunk, b, nil)
	b.Buffer = chunk.Data[:min(cap(chunk.Data), len(chunk.Data)+len(b.Buffer))]
	return err
}

// ChunkSize keeps a chunk and its batch in a core's cache.
const ChunkSize = 128 << 10
