//go:build unix && !linux

package sqlitelib

import "context"

func readAhead(context.Context, int) {}

func adviseHuge(uintptr, int) {}
