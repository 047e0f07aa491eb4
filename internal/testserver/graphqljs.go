package testserver

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// debianModules is where Debian's node-graphql is.
const debianModules = "/usr/share/nodejs"

// GraphQLJS gives a command that runs a script by Node.js, in which require("graphql") finds the reference implementation of GraphQL.
func GraphQLJS(t testing.TB, script string) *exec.Cmd {
	t.Helper()
	node := (&program{name: "node"}).find(t)
	modules := "NODE_PATH=" + os.Getenv("NODE_PATH") + string(filepath.ListSeparator) + debianModules
	run := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), node, args...)
		cmd.Env = append(os.Environ(), modules)
		return cmd
	}
	if run("--eval", `require.resolve("graphql")`).Run() != nil {
		lacks(t, "graphql-js")
	}
	return run(script)
}
