package sqlite

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// canReplace reports whether nobody would notice if the draft took the place of the empty file at
// path. It gives the draft that file's owner and permissions.
func canReplace(path string, empty fs.FileInfo, draft string) bool {
	owner := empty.Sys().(*syscall.Stat_t)
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	// A write lease is refused if the file is open anywhere else.
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_WRLCK)
	return err == nil && owner.Nlink == 1 &&
		os.Chown(draft, int(owner.Uid), int(owner.Gid)) == nil && os.Chmod(draft, empty.Mode().Perm()) == nil
}
