package blob_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/garner/garner/blob"
	"github.com/garner/garner/blob/blobtest"
)

func Example() {
	ctx, store := context.Background(), blob.Memory()
	err := store.Put(ctx, "out/greeting.txt", func(w io.Writer) error {
		_, err := fmt.Fprint(w, "hello, world")
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	r, err := store.OpenRange(ctx, "out/greeting.txt", 7, 5)
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()
	if _, err := io.Copy(os.Stdout, r); err != nil {
		log.Fatal(err)
	}
	// Output: world
}

func TestMemory(t *testing.T) {
	blobtest.Run(t, func(*testing.T) *blob.Store { return blob.Memory() })
}

func TestFolder(t *testing.T) {
	blobtest.Run(t, func(t *testing.T) *blob.Store { return blob.Folder(filepath.Join(t.TempDir(), "new")) })
}

func TestKeysStayInsideTheFolder(t *testing.T) {
	dir := t.TempDir()
	err := blob.Folder(filepath.Join(dir, "store")).Put(t.Context(), "../out", func(io.Writer) error { return nil })
	if entries, _ := os.ReadDir(dir); err == nil || len(entries) > 0 {
		t.Errorf("got %v, and %v", err, entries)
	}
}
