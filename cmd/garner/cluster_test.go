package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/garner/garner/internal/cli"
	"github.com/garner/garner/internal/testserver"
)

var project = map[string]string{
	"logs/1.jsonl": `{"q":"lamp","hits":2,"user":1}` + "\n" + `{"q":"desk","hits":0.5,"user":2}`,
	"logs/2.jsonl": `{"q":"lamp","hits":3,"user":2}` + "\n" + `{"q":"lamp","hits":`,
	"amounts.csv":  "k,v\na,1\nb,9223372036854775807\nb,1\n",
	"users.csv":    "id,country\n1,de\n2,fr\n",
	"garner.yaml": `
pipelines:
  searches:
    from: {file: logs/*.jsonl}
    steps:
      - aggregate: {by: [q], values: {n: count(), hits: sum(hits)}}
    into: {file: searches.jsonl, max_rejects: 1}
  totals:
    from: {file: amounts.csv}
    steps:
      - aggregate: {by: [k], values: {total: sum(v)}}
    into: {file: totals.jsonl}
  countries:
    from: {file: logs/*.jsonl}
    steps:
      - join: {with: {file: users.csv}, on: [user], right_on: [id]}
      - filter: hits > 1
      - aggregate: {by: country, values: {most: max(hits)}}
      - sort: [most desc]
    into: {file: countries.csv, max_rejects: 1}
`,
}

func garner(ctx context.Context, args ...string) (code int, messages string) {
	var out strings.Builder
	code = cli.Run(ctx, cli.Env{Args: args, Stdout: &out, Stderr: &out, Getenv: os.Getenv, Clusters: clusters})
	return code, out.String()
}

func runProject(t *testing.T, flags ...string) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "logs"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range project {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	code, messages := garner(t.Context(), append([]string{"run", "-c", filepath.Join(dir, "garner.yaml")}, flags...)...)
	if code != 0 || strings.Count(messages, "1 rejected") != 2 || strings.Contains(messages, "read here") {
		t.Fatal(code, messages)
	}
	for name, want := range map[string]string{
		"searches.jsonl": `{"q":"desk","n":1,"hits":0.5}` + "\n" + `{"q":"lamp","n":2,"hits":5}` + "\n",
		"totals.jsonl":   `{"k":"a","total":"1"}` + "\n" + `{"k":"b","total":"9223372036854775808"}` + "\n",
		"countries.csv":  "country,most\nfr,3\nde,2\n",
	} {
		if got, err := os.ReadFile(filepath.Join(dir, name)); strings.ReplaceAll(string(got), "\r", "") != want {
			t.Errorf("%s is %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestStepsRunEmbedded(t *testing.T) { runProject(t, "--memory", "1MB") }

func TestStepsRunOnACluster(t *testing.T) {
	cluster, storage := testserver.Temporal(t), testserver.S3(t)
	var worker sync.WaitGroup
	t.Cleanup(worker.Wait)
	worker.Go(func() {
		if code, messages := garner(t.Context(), "worker", "--cluster", cluster); code != 130 {
			t.Error(code, messages)
		}
	})
	runProject(t, "--cluster", cluster, "--storage", storage+"/tmp")
}

func TestClusterFlagsAreChecked(t *testing.T) {
	config := filepath.Join(t.TempDir(), "garner.yaml")
	if err := os.WriteFile(config, []byte(project["garner.yaml"]), 0o600); err != nil {
		t.Fatal(err)
	}
	for flags, want := range map[string]string{
		"--cluster temporal://127.0.0.1:1":                               "go together",
		"--cluster spark://127.0.0.1:1 --storage tmp":                    "temporal://HOST:PORT",
		"--cluster temporal://127.0.0.1:1 --storage ftp://127.0.0.1:1/x": "--storage takes",
		"--cluster temporal://127.0.0.1:1 --storage s3://a:hunter2@b":    "no credentials",
		"--memory 12": "at least 1MB",
	} {
		code, messages := garner(t.Context(), append([]string{"run", "-c", config}, strings.Fields(flags)...)...)
		if code != 2 || !strings.Contains(messages, want) || strings.Contains(messages, "hunter2") {
			t.Errorf("%s: %d, %s", flags, code, messages)
		}
	}
}

func TestStepsKeepTheMeaningOfCells(t *testing.T) {
	const count, join = "aggregate: {by: k, values: {n: count()}}", "join: {with: {file: other.csv}, on: [k]}"
	for _, c := range []struct{ in, steps, into, want, message string }{
		{"k\n1.10\n1.1\n", count + "}, {filter: n > 0", "out.csv, type: {k: text}", "k,n\n1.1,1\n1.10,1\n", ""},
		{"k\n010\nx\n9\n", "sort: [k]", "out.csv, type: {k: int}, max_rejects: 1", "k\n9\n10\n", "1 rejected"},
		{"k,v\n10,a\n9,b\n", "sort: [k]}, {map: {k: {from: v}}", "out.csv, type: {k: text}", "k\nb\na\n", ""},
		{"k,v\n1,1.234\n2,\"1.000,5\"\n", join, "out.csv", "k,v,w\n1,1.234,x\n", "column v is text"},
		{"k\n2024-01-01\n", join, "out.csv", "k,w\n", "of type date, but the other source's k is of type int"},
		{"k\n10\n9\nn/a\n", "sort: [k]", "out.csv", "k\n10\n9\nn/a\n", "column k was compared as text"},
		{"k\n1\n", join, "other.csv", "", "one of the files that the pipeline reads"},
		{"k\n" + strings.Repeat("2.50\n", 30_000) + "x\n", "sort: [k]", "out.csv", "k\n" + strings.Repeat("2.50\n", 30_000) + "x\n", ""},
	} {
		dir := t.TempDir()
		config := "pipelines: {p: {from: {file: in.csv}, steps: [{" + c.steps + "}], into: {file: " + c.into + "}}}"
		for name, content := range map[string]string{"in.csv": c.in, "other.csv": "k,w\n1,x\n", "garner.yaml": config} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		_, messages := garner(t.Context(), "run", "-c", filepath.Join(dir, "garner.yaml"))
		if got, _ := os.ReadFile(filepath.Join(dir, "out.csv")); string(got) != c.want || !strings.Contains(messages, c.message) {
			t.Errorf("%s into %s gives %.80q and %s", c.steps, c.into, got, messages)
		}
	}
}
