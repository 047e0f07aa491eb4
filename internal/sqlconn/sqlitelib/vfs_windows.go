package sqlitelib

import (
	"errors"

	"golang.org/x/sys/windows"
)

// bulkVFS gives no name, so that SQLite uses its own file system.
func bulkVFS() uintptr { return 0 }

// IsDiskFull reports whether an error of the system says that a file cannot grow.
func IsDiskFull(err error) bool {
	return errors.Is(err, windows.ERROR_DISK_FULL) || errors.Is(err, windows.ERROR_HANDLE_DISK_FULL)
}

// ReadAhead does nothing on this system.
func (c *Conn) ReadAhead() {}

func adviseHuge(uintptr, int) {}
