//go:build unix

package job

import (
	"io"
	"os"
	"os/exec"
	"syscall"
)

// leadGroup puts the child in a process group of its own, so that whatever it starts can be ended with it.
func leadGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func askToEnd(child *os.Process, _ io.Closer) error { return child.Signal(syscall.SIGTERM) }

func killGroup(leader int) {
	_ = syscall.Kill(-leader, syscall.SIGKILL) // the group is most often gone already
}
