package job

import (
	"io"
	"os"
	"os/exec"
)

// Windows has no SIGTERM, so the child is asked to end by closing its lifeline. Nor can a process
// group be signalled: a job there must end the processes that it starts itself.

func leadGroup(*exec.Cmd) {}

func askToEnd(_ *os.Process, lifeline io.Closer) error { return lifeline.Close() }

func killGroup(int) {}
