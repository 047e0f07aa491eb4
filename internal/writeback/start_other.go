//go:build !linux

package writeback

import "os"

// Start sets the disk to work on what has been written to a file.
func Start(file *os.File) error { return file.Sync() }
