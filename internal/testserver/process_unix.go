//go:build unix

package testserver

import (
	"os"
	"syscall"
)

// detached keeps a child out of the tests' process group, so that the janitor outlives a Ctrl-C.
func detached() *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() == 0 {
		attributes.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return attributes
}

// handOver gives a file to the user that servers run as.
func handOver(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}
