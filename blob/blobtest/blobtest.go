// Package blobtest is the conformance suite that every blob store passes.
package blobtest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/garner/garner/blob"
)

// Run checks the stores that fresh gives, each of which must be empty.
func Run(t *testing.T, fresh func(t *testing.T) *blob.Store) {
	for name, check := range map[string]func(suite){
		"missing": missing, "list": list, "ranges": ranges, "replace": replace,
		"large and atomic": largeAndAtomic, "concurrent": concurrent,
	} {
		t.Run(name, func(t *testing.T) { check(suite{t, fresh(t)}) })
	}
}

type suite struct {
	*testing.T
	store *blob.Store
}

func (s suite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func writing(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

func (s suite) put(key, text string) {
	s.Helper()
	s.must(s.store.Put(s.Context(), key, writing(text)))
}

func (s suite) read(key string, offset, length int64) string {
	s.Helper()
	r, err := s.store.OpenRange(s.Context(), key, offset, length)
	s.must(err)
	data, err := io.ReadAll(r)
	s.must(errors.Join(err, r.Close()))
	return string(data)
}

func (s suite) wantKeys(prefix string, want ...string) {
	s.Helper()
	files, err := s.store.List(s.Context(), prefix)
	s.must(err)
	var keys []string
	for _, file := range files {
		keys = append(keys, file.Key)
		if info, err := s.store.Stat(s.Context(), file.Key); err != nil || info != file {
			s.Errorf("List gave %v, but Stat %v, %v", file, info, err)
		}
	}
	if !slices.Equal(keys, want) {
		s.Errorf("under %q: got %q, want %q", prefix, keys, want)
	}
}

func missing(s suite) {
	s.wantKeys("")
	s.put("a/b", "x")
	for _, key := range []string{"none", "a", "a/b/c"} {
		_, statErr := s.store.Stat(s.Context(), key)
		_, openErr := s.store.Open(s.Context(), key)
		for _, err := range []error{statErr, openErr} {
			if !errors.Is(err, blob.ErrNotExist) || !strings.Contains(err.Error(), s.store.Name(key)) {
				s.Errorf("%s: got %v", key, err)
			}
		}
		s.must(s.store.Delete(s.Context(), key))
	}
	s.wantKeys("", "a/b")
	s.must(s.store.Delete(s.Context(), "a/b"))
	s.wantKeys("")
}

func list(s suite) {
	keys := []string{"a-1", "a/1", "a/b/2", "ab", "z/Größe 100% +?#&.csv"}
	for _, key := range slices.Backward(keys) {
		s.put(key, key)
	}
	s.wantKeys("", keys...)
	s.wantKeys("a", keys[:4]...)
	s.wantKeys("a/", keys[1:3]...)
	s.wantKeys("a/b/2", keys[2])
	s.wantKeys("none/")
	s.store = s.store.Sub("a")
	s.wantKeys("", "1", "b/2")
	if got := s.read("b/2", 0, -1); got != "a/b/2" {
		s.Errorf("got %q", got)
	}
}

func ranges(s suite) {
	for _, text := range []string{"", "01234"} {
		s.put("file", text)
		for _, offset := range []int64{0, 1, 4, 5, 9} {
			for _, length := range []int64{-1, 0, 1, 4, 9, math.MaxInt64} {
				want := text[min(offset, int64(len(text))):]
				if length >= 0 {
					want = want[:min(length, int64(len(want)))]
				}
				if got := s.read("file", offset, length); got != want {
					s.Errorf("%d bytes from %d of %q: got %q", length, offset, text, got)
				}
			}
		}
	}
}

func replace(s suite) {
	seen := map[string]bool{"": true}
	for _, text := range []string{"one", "two", "six"} {
		s.put("file", text)
		info, err := s.store.Stat(s.Context(), "file")
		if got := s.read("file", 0, -1); err != nil || seen[info.ETag] || info.Size != 3 || got != text {
			s.Errorf("after %q: got %q, %v, %v", text, got, info, err)
		}
		seen[info.ETag] = true
	}
}

func largeAndAtomic(s suite) {
	large := make([]byte, 17<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(large)
	s.put("file", "old")
	for _, failure := range []error{io.ErrUnexpectedEOF, context.Canceled, nil} {
		ctx, cancel := context.WithCancel(s.Context())
		err := s.store.Put(ctx, "file", func(w io.Writer) error {
			_, err := w.Write(large)
			s.must(err)
			s.wantKeys("", "file")
			if s.read("file", 0, -1) != "old" {
				s.Error("an unfinished put shows")
			}
			if errors.Is(failure, context.Canceled) {
				cancel()
				return nil
			}
			return failure
		})
		cancel()
		if !errors.Is(err, failure) {
			s.Errorf("got %v, want %v", err, failure)
		}
	}
	if !bytes.Equal([]byte(s.read("file", 0, -1)), large) {
		s.Error("the file came back changed")
	}
}

func concurrent(s suite) {
	var group sync.WaitGroup
	for worker := range 4 {
		group.Go(func() {
			key := fmt.Sprint("a/b/", worker)
			for range 10 {
				if err := errors.Join(s.store.Put(s.Context(), key, writing("x")), s.store.Delete(s.Context(), key)); err != nil {
					s.Error(err)
				}
			}
		})
	}
	group.Wait()
	s.wantKeys("")
}
