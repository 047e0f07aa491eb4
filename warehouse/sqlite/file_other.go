//go:build !linux

package sqlite

import "io/fs"

// canReplace is false where there is no telling whether a program has the empty file open.
func canReplace(string, fs.FileInfo, string) bool { return false }
