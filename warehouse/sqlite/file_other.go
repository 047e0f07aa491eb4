//go:build !linux

package sqlite

import (
	"io/fs"
	"os"
)

// canReplace is false where there is no telling whether a program has the empty file open.
func canReplace(string, fs.FileInfo, string) bool { return false }

func startWriteBack(*os.File, int64, int64) {}
