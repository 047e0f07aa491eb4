package writeback

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"
)

var errBroken = errors.New("broken")

// memoryFile fails its write number failAt, counted from 1.
type memoryFile struct {
	mutex                 sync.Mutex
	data                  []byte
	reads, writes, failAt int
}

func (f *memoryFile) ReadAt(p []byte, offset int64) (int, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.reads++
	return bytes.NewReader(f.data).ReadAt(p, offset)
}

func (f *memoryFile) WriteAt(p []byte, offset int64) (int, error) {
	runtime.Gosched()
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.writes++; f.writes == f.failAt {
		return 0, errBroken
	}
	f.data = append(f.data, make([]byte, max(0, int(offset)+len(p)-len(f.data)))...)
	return copy(f.data[offset:], p), nil
}

// exercise makes runs of reads and writes, comparing the window with a plain file. It gives the first error.
func exercise(t *testing.T, seed byte, file *memoryFile) error {
	source := rand.NewChaCha8([32]byte{seed})
	random, w := rand.New(source), NewWindow(file)
	defer w.Reset()
	var model memoryFile
	for range 30 {
		offset, mode := int64(len(model.data)), random.IntN(4)
		if mode > 0 {
			offset = random.Int64N(offset + 1)
		}
		for range 1 + random.IntN(1+random.IntN(200)) {
			got := make([]byte, 1+random.IntN(9000))
			if mode >= 2 {
				want := make([]byte, len(got))
				wantN, wantErr := model.ReadAt(want, offset)
				n, err := w.ReadAt(got, offset)
				if errors.Is(err, errBroken) {
					return err
				}
				if !errors.Is(err, wantErr) || !bytes.Equal(got[:n], want[:wantN]) {
					t.Fatalf("seed %d: a read at %d differs: %d bytes and %v, want %d and %v", seed, offset, n, err, wantN, wantErr)
				}
				if errors.Is(err, io.EOF) {
					break
				}
			}
			if mode != 3 {
				patch := got[:1+random.IntN(len(got))]
				if mode < 2 {
					patch = got
				}
				_, _ = source.Read(patch)
				_, _ = model.WriteAt(patch, offset)
				if _, err := w.WriteAt(patch, offset); err != nil {
					return err
				}
			}
			offset += int64(len(got))
		}
	}
	err := w.Flush()
	if err == nil && !bytes.Equal(file.data, model.data) {
		t.Fatalf("seed %d: the file differs after a flush", seed)
	}
	return err
}

func TestAWindowActsAsItsFile(t *testing.T) {
	for seed := range byte(30) {
		if err := exercise(t, seed, &memoryFile{}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestNoFailedWriteGoesUnreported(t *testing.T) {
	var sound memoryFile
	if err := exercise(t, 1, &sound); err != nil {
		t.Fatal(err)
	}
	for failAt := 1; failAt <= sound.writes; failAt++ {
		if err := exercise(t, 1, &memoryFile{failAt: failAt}); !errors.Is(err, errBroken) {
			t.Fatalf("write %d of %d failed, but the error was %v", failAt, sound.writes, err)
		}
	}
}

func TestSmallCallsAreGathered(t *testing.T) {
	var file memoryFile
	w, p := NewWindow(&file), make([]byte, 1024)
	for _, call := range []func([]byte, int64) (int, error){w.WriteAt, w.ReadAt} {
		for offset := int64(0); offset < 4*windowBytes; offset += int64(len(p)) {
			if _, err := call(p, offset); err != nil {
				t.Fatal(err)
			}
		}
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
	}
	if file.writes > 5 || file.reads > readStreak+10 {
		t.Errorf("the file saw %d writes and %d reads", file.writes, file.reads)
	}
}

func TestASyncersFailureIsReportedOnce(t *testing.T) {
	s := NewSyncer(func() error { return errBroken })
	s.Wrote(syncBytes - 1)
	if err := s.Wait(); err != nil {
		t.Fatalf("a small write was synced: %v", err)
	}
	s.Wrote(syncBytes)
	s.Wrote(syncBytes)
	if first, second := s.Wait(), s.Wait(); !errors.Is(first, errBroken) || second != nil {
		t.Errorf("got %v, then %v", first, second)
	}
}
