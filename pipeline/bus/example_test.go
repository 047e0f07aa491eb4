package bus_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/pipeline/builtin"
	"github.com/garner/garner/pipeline/bus"
	"github.com/garner/garner/record"
)

// This hook keeps a table of when each user was last heard from.
func ExampleStep() {
	lastSeen := func(_ context.Context, tx *bus.Tx) error {
		return tx.Put("users", bus.Row{"name": tx.Value("user"), "day": record.TextValue(tx.Time.Weekday().String())})
	}

	ctx := context.Background()
	folder, _ := os.MkdirTemp("", "garner")
	defer os.RemoveAll(folder)
	for name, content := range map[string]string{
		"in.jsonl": `{"at": "2024-03-05T09:00:00Z", "user": "ann", "tube": {"id": 1, "ul": 20}}
{"at": "2024-03-04T09:00:00Z", "user": "ann", "tube": {"id": 1, "ul": 50}}`,
		"garner.yaml": `
db: lab.db
pipelines:
  lab:
    from: {file: in.jsonl}
    steps:
      - resources: {types: [tube], time: at, hooks: [last_seen], tables: {users: {key: [name]}}}
    into: {prefix: ""}`,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			log.Fatal(err)
		}
	}

	registry := builtin.Registry()
	registry.Steps["resources"] = bus.Step(map[string]bus.Hook{"last_seen": lastSeen})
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

	db, err := registry.Open(filepath.Join(folder, "lab.db"))
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	rows, err := db.Query(ctx, "SELECT ul, name, day FROM tube, users")
	if err != nil {
		log.Fatal(err)
	}
	err = record.EachRow(rows, func(row []record.Value) error {
		fmt.Println(row)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [20 ann Tuesday]
}
