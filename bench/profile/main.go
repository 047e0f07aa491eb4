// Command profile writes to stdout a CPU profile of garner's usual jobs, for profile-guided optimisation.
//
//	profile ORDERS LOGS
//
// The two folders are written by gen_orders.py and gen_logs.py.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime/pprof"
	"strings"

	"github.com/garner/garner/internal/cli"
)

const pipelines = `
pipelines:
  mapped:
    from: {file: %q}
    steps:
      - set: {customer: {clean: [trim]}, city: {clean: [upper]}, total: {expr: quantity * price}, note: {default: none}}
      - check: quantity >= 0
      - fingerprint: {as: person, of: {name: customer, city: city}}
    into: {key: id}
  counted:
    from: {file: %q}
    steps: [{aggregate: {by: [q], values: {n: count(), hits: sum(hits)}}}]
    into: {file: counts.jsonl}
  sorted:
    from: {file: %[2]q}
    steps: [{sort: [q, ts]}]
    into: {file: sorted.jsonl}
`

// jobs are command lines, in which @ stands for the folder of the orders.
var jobs = []string{
	"load @/orders.csv --key id --db id.db",
	"load @/orders_v2.csv --table orders --snapshot --db id.db",
	"load @/orders.csv --key ref --db ref.db",
	"load @/orders_v2.csv --table orders --snapshot --db ref.db",
	"load @/orders.jsonl --key id --db json.db",
	"export orders -o orders.csv --db json.db",
	"run --db run.db",
	"run counted",
	"run counted",
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: profile ORDERS LOGS")
	}
	if err := profile(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func profile(orders, logs string) error {
	if err := pprof.StartCPUProfile(os.Stdout); err != nil {
		return err
	}
	defer pprof.StopCPUProfile()
	for range 4 {
		if err := runJobs(orders, logs); err != nil {
			return err
		}
	}
	return nil
}

func runJobs(orders, logs string) error {
	folder, err := os.MkdirTemp("", "garner-profile-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := os.Chdir(folder); err != nil {
		return err
	}
	config := fmt.Appendf(nil, pipelines, filepath.Join(orders, "orders.csv"), filepath.Join(logs, "*.jsonl"))
	if err := os.WriteFile("garner.yaml", config, 0o600); err != nil {
		return err
	}
	for _, job := range jobs {
		args := strings.Fields(job)
		for i := range args {
			args[i] = strings.Replace(args[i], "@", orders, 1)
		}
		if code := cli.Run(context.Background(), cli.Env{Args: args, Stdout: io.Discard, Stderr: os.Stderr, Getenv: os.Getenv}); code != 0 {
			return fmt.Errorf("garner %s exited with %d", job, code)
		}
	}
	return nil
}
