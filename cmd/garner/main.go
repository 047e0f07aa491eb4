// Command garner loads files into a SQL warehouse that remembers every version. Run "garner help" to see how.
package main

import (
	"os"

	"github.com/garner/garner/internal/cli"
)

func main() { os.Exit(cli.Main()) }
