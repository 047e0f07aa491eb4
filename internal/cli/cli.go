// Package cli is garner's command line: flags in, text out. The work is done by the packages below it.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/garner/garner/job"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// Env is all that a command takes from its process.
type Env struct {
	Args           []string // without the program's name
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	Clusters       Clusters
}

// Main runs the command that the process was started with, and gives its exit code.
func Main(clusters Clusters) int {
	job.ServeChild(childJobs(clusters))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	// With SIGPIPE caught, a closed pipe is a write error, and the command can still clean up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return Run(ctx, Env{Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Clusters: clusters})
}

// Run runs one command and gives its exit code. The end of ctx counts as an interruption.
func Run(ctx context.Context, env Env) int {
	a := &app{env: env, registry: newRegistry(env.Clusters), stdout: &pipeWriter{w: env.Stdout}, progress: "auto"}
	cmd, err := a.rootCommand().ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitDone
	case ctx.Err() != nil:
		a.complain("interrupted")
		return exitInterrupted
	case a.stdout.closed:
		return exitDone // the reader has all that it wants
	case !a.started:
		a.complain(fmt.Sprintf("%v\nSee '%s --help'.", err, cmd.CommandPath()))
		return exitUsage
	case isMisuse(err):
		a.complain(err.Error())
		return exitUsage
	default:
		a.complain(err.Error())
		return exitFailed
	}
}

func isMisuse(err error) bool {
	_, usage := errors.AsType[*warehouse.UsageError](err)
	fault, inInput := errors.AsType[*record.Error](err)
	return usage || (inInput && fault.BadOption)
}

// app is the state of one invocation.
type app struct {
	env      Env
	registry *pipeline.Registry
	stdout   *pipeWriter
	db       string
	progress string
	started  bool // the flags and arguments were accepted

	// address is the warehouse's, once that is open, and project is garner.yaml if that was read to find it.
	address string
	project *pipeline.Project
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "garner",
		Short: "Load files into a SQL warehouse that remembers every version",
		Long: `garner loads files into a SQL warehouse that remembers every version.

Data goes to stdout, progress and messages to stderr.
Exit status: 0 done, 1 failed, 2 bad usage, 130 interrupted.`,
		Example: `  garner load offers.xlsx --key id     # garner.db now holds offers and offers_history
  garner diff offers                   # what the last load changed
  garner serve                         # search page and GraphQL`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetArgs(append([]string{}, a.env.Args...)) // cobra takes nil to mean os.Args
	root.SetOut(a.stdout)
	root.SetErr(a.env.Stderr)
	// The default of --db is filled in later, since help would print it, password and all.
	root.PersistentFlags().StringVar(&a.db, "db", "", "the `DATABASE`: a SQLite file, or a postgres:// or mysql:// URL (default $GARNER_DB, else garner.yaml's, else garner.db)")
	root.AddCommand(
		a.loadCommand(), a.exportCommand(), a.sqlCommand(), a.tablesCommand(),
		a.runsCommand(), a.withRetry(a.rejectsCommand()), a.historyCommand(), a.diffCommand(),
		a.initCommand(), a.checkCommand(), a.runCommand(), a.rebuildCommand(), a.workerCommand(), a.matchCommand(),
		a.undoCommand(), a.forgetCommand(), a.serveCommand(), a.userCommand(), a.versionCommand(),
	)
	wordFlag(root, &a.progress, "progress", "auto|bar|json|none", "how to show progress on stderr")
	// cobra checks the arguments only of a command that can run, and would answer an unknown shell with help and success.
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.RunE = func(*cobra.Command, []string) error { return errors.New("name a shell: bash, zsh, fish or powershell") }
	}
	return root
}

// runJob runs a command's work as a job of one step, for its events.
func runJob(ctx context.Context, name string, onEvent func(job.Event), work func(context.Context) error) error {
	plan := job.Job{Name: name, OnEvent: onEvent}
	_, err := plan.Then(job.Step{Name: name, Run: func(ctx context.Context, _ *job.Task) error { return work(ctx) }}).Run(ctx)
	return err
}

// asUsage makes the mistakes of a garner.yaml bad usage.
func asUsage(err error) error {
	if _, mistaken := errors.AsType[pipeline.Mistakes](err); mistaken {
		return usagef("%v", err)
	}
	return err
}

func usagef(format string, args ...any) error {
	return &warehouse.UsageError{Message: fmt.Sprintf(format, args...)}
}
