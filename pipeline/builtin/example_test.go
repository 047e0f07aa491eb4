package builtin_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/pipeline/builtin"
)

// This does what "garner run" does.
func ExampleRegistry() {
	ctx := context.Background()
	folder, _ := os.MkdirTemp("", "garner")
	defer os.RemoveAll(folder)
	for name, content := range map[string]string{
		"stock.csv": "Item,Boxes\nbolt,3\nnut,0\n",
		"garner.yaml": `
pipelines:
  stock:
    from: {file: stock.csv}
    steps:
      - map: {item: Item, pieces: {expr: boxes * 100}}
      - filter: pieces > 0
    into: {file: stock.jsonl}`,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			log.Fatal(err)
		}
	}

	registry := builtin.Registry()
	project, err := registry.ReadProject(filepath.Join(folder, "garner.yaml"), pipeline.ProjectOptions{})
	if err != nil {
		log.Fatal(err)
	}
	chosen, err := project.Choose()
	if err != nil {
		log.Fatal(err)
	}
	if _, err := project.Run(ctx, chosen[0], pipeline.RunOptions{}); err != nil {
		log.Fatal(err)
	}
	written, err := os.ReadFile(filepath.Join(folder, "stock.jsonl"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(written))
	// Output: {"item":"bolt","pieces":300}
}
