package blob

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"strings"
	"sync"
)

// Memory gives an empty store that lives in this process.
func Memory() *Store { return New("memory:", &memory{}) }

type memory struct{ files sync.Map }

type memoryFile struct {
	Info
	data []byte
}

func (m *memory) List(_ context.Context, prefix string) (files []Info, _ error) {
	for _, each := range m.files.Range {
		if file := each.(memoryFile); strings.HasPrefix(file.Key, prefix) {
			files = append(files, file.Info)
		}
	}
	return files, nil
}

func (m *memory) find(key string) (memoryFile, error) {
	if file, ok := m.files.Load(key); ok {
		return file.(memoryFile), nil
	}
	return memoryFile{}, ErrNotExist
}

func (m *memory) Stat(_ context.Context, key string) (Info, error) {
	file, err := m.find(key)
	return file.Info, err
}

func (m *memory) Open(_ context.Context, key string, offset, length int64) (io.ReadCloser, int64, error) {
	file, err := m.find(key)
	if err != nil {
		return nil, 0, err
	}
	part := section(bytes.NewReader(file.data), file.Size, offset, length)
	return io.NopCloser(part), part.Size(), nil
}

func (m *memory) Put(ctx context.Context, key string, fill func(io.Writer) error) error {
	var data bytes.Buffer
	if err := cmp.Or(fill(&data), ctx.Err()); err != nil {
		return err
	}
	m.files.Store(key, memoryFile{Info{Key: key, Size: int64(data.Len()), ETag: rand.Text()}, data.Bytes()})
	return nil
}

func (m *memory) Delete(_ context.Context, key string) error {
	m.files.Delete(key)
	return nil
}
