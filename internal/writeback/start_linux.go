package writeback

import (
	"os"

	"golang.org/x/sys/unix"
)

// Start sets the disk to work on what has been written to a file. Unlike a sync it waits for neither
// the disk nor the journal, during which the runtime would keep a processor idle.
func Start(file *os.File) error {
	// It is only advice: the sync that counts reports any failure.
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
	return nil
}
