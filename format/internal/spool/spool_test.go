package spool_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/garner/garner/format/internal/spool"
)

func TestStreamIsCopiedAndLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	input, closer, err := spool.RandomAccess(bytes.NewBufferString("abcdef"))
	if err != nil {
		t.Fatal(err)
	}
	got := make([]byte, 2)
	if _, err := input.ReadAt(got, 3); err != nil || string(got) != "de" || input.Size() != 6 {
		t.Errorf("read %q of %d bytes: %v", got, input.Size(), err)
	}
	if err := closer.Close(); err != nil {
		t.Error(err)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
