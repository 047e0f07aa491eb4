package testserver

import (
	"context"
	"strconv"
	"syscall"
	"testing"
)

// Temporal gives the URL of a Temporal development server, with a task queue that is this test's alone.
func Temporal(t testing.TB) string {
	t.Helper()
	return temporalServer.sharedServer(t).Fresh(t)
}

var temporalServer = &program{
	name:    "temporal",
	folders: condaFolders("temporal"),
	crash:   syscall.SIGKILL,
	// The version check is also the server's only report on its use.
	env: []string{"TEMPORAL_VERSION_CHECK_DISABLED=1"},
	args: func(s *Server) []string {
		return []string{
			"server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", strconv.Itoa(s.port), "--log-level", "error",
			"--dynamic-config-value", "frontend.enableServerVersionCheck=false",
		}
	},
	ping: func(_ context.Context, s *Server) error {
		return s.run(s.path, "workflow", "count", "--address", s.Addr(), "--command-timeout", "10s")
	},
	fresh: func(_ testing.TB, s *Server, name string) string {
		return "temporal://" + s.Addr() + "?task_queue=" + name
	},
}
