package testserver

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// GraphQLJS gives a command that runs a script by Node.js, in which require("graphql") finds the reference implementation of GraphQL.
func GraphQLJS(t testing.TB, script string) *exec.Cmd {
	t.Helper()
	goMod, err := exec.CommandContext(t.Context(), "go", "env", "GOMOD").Output()
	must(t, err)
	modules := filepath.Join(filepath.Dir(strings.TrimSpace(string(goMod))), "scripts", "node", "node_modules")
	if _, err := os.Stat(filepath.Join(modules, "graphql")); err != nil {
		lacks(t, "graphql-js")
	}
	cmd := exec.CommandContext(t.Context(), (&program{name: "node"}).find(t), script)
	cmd.Env = append(os.Environ(), "NODE_PATH="+modules)
	return cmd
}
