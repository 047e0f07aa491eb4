package sqlite

import (
	"errors"

	"golang.org/x/sys/windows"
)

// tryLock locks the file at path, which it creates and unlock removes. It gives nil if another holds the lock.
func tryLock(path string) (unlock func() error, err error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	const unshared = 0
	file, err := windows.CreateFile(name, windows.GENERIC_WRITE, unshared, nil, windows.OPEN_ALWAYS, windows.FILE_FLAG_DELETE_ON_CLOSE, 0)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_DELETE_PENDING) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return func() error { return windows.CloseHandle(file) }, nil
}

// syncFolder does nothing: Windows cannot sync a folder.
func syncFolder(string) error { return nil }
