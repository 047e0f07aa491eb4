// Command garner loads files into a SQL warehouse that remembers every version. Run "garner help" to see how.
package main

import (
	"os"

	"github.com/garner/garner/internal/cli"
	"github.com/garner/garner/mapreduce/temporal"
)

// clusters is set here, so that only this program links their large clients.
var clusters = cli.Clusters{"temporal": temporal.Dial}

func main() { os.Exit(cli.Main(clusters)) }
