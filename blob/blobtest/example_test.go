package blobtest_test

import (
	"testing"

	"github.com/garner/garner/blob"
	"github.com/garner/garner/blob/blobtest"
)

func ExampleRun() {
	// The test of a driver is one such function.
	_ = func(t *testing.T) {
		blobtest.Run(t, func(t *testing.T) *blob.Store { return blob.Folder(t.TempDir()) })
	}
}
