package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/garner/garner/job"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/warehouse"
)

// runOptions are the flags of run. With Pipeline set, they are what a child process is asked to do.
type runOptions struct {
	pipeline.RunOptions
	Config   string `json:"config"`
	DB       string `json:"db"`
	Pipeline string `json:"pipeline"`

	isolate, json bool
}

// configFlag gives a command the flag that names the project's file.
func (a *app) configFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVarP(path, "config", "c", "garner.yaml", "the project's `FILE`")
}

// choose reads a project, checks it, and gives the named pipelines with those that they need.
func (a *app) choose(cmd *cobra.Command, path string, names []string) (*pipeline.Project, []*pipeline.Pipeline, error) {
	a.started = true
	if err := refuseEmpty(cmd, "db", "config"); err != nil {
		return nil, nil, err
	}
	project, err := a.registry.ReadProject(path, pipeline.ProjectOptions{DB: a.db, Getenv: a.env.Getenv})
	if err != nil {
		return nil, nil, err
	}
	chosen, err := project.Choose(names...)
	return project, chosen, asUsage(err)
}

func (a *app) completePipeline(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	project, err := a.registry.ReadProject(cmd.Flag("config").Value.String(), pipeline.ProjectOptions{Getenv: a.env.Getenv})
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return project.Names(), cobra.ShellCompDirectiveNoFileComp
}

func (a *app) checkCommand() *cobra.Command {
	var path string
	cmd := &cobra.Command{
		Use:               "check [NAME...]",
		Short:             "Report every mistake in garner.yaml, with its line",
		Long:              "Report every mistake in garner.yaml, with its line. It reads no source and no database.\nWith names, only the variables of those pipelines must be set.",
		Example:           "  garner check\n  garner check -c nightly.yaml",
		ValidArgsFunction: a.completePipeline,
		RunE: func(cmd *cobra.Command, names []string) error {
			project, chosen, err := a.choose(cmd, path, names)
			if err == nil && len(names) == 0 {
				_, _, err = project.Serving()
				err = asUsage(err)
			}
			if err == nil {
				a.say(fmt.Sprintf("%s is fine: %s", path, plural(int64(len(chosen)), "pipeline")))
			}
			return err
		},
	}
	a.configFlag(cmd, &path)
	return cmd
}

func (a *app) runCommand() *cobra.Command {
	var options runOptions
	cmd := &cobra.Command{
		Use:   "run [NAME...]",
		Short: "Run the pipelines of garner.yaml",
		Long: `Run the named pipelines of garner.yaml, or all, each after those that it needs.

The file is checked first. A pipeline that fails stops those that need it, but no others.`,
		Example: `  garner run
  garner run offers --dry-run
  garner run -c nightly.yaml --isolate --progress json`,
		ValidArgsFunction: a.completePipeline,
		RunE: func(cmd *cobra.Command, names []string) error {
			project, chosen, err := a.choose(cmd, options.Config, names)
			if err == nil && len(chosen) == 0 {
				err = usagef("%s has no pipelines", options.Config)
			}
			if err == nil {
				err = a.checkCluster(cmd, &options.RunOptions)
			}
			if err == nil && !options.UntilEmpty {
				err = checkEndless(chosen)
			}
			if err != nil {
				return err
			}
			return a.runAll(cmd.Context(), chosen, options, func(p *pipeline.Pipeline) (*pipeline.Result, error) {
				return a.runOne(cmd.Context(), project, p, options)
			})
		},
	}
	a.configFlag(cmd, &options.Config)
	clusterFlags(cmd, &options.RunOptions)
	flags := cmd.Flags()
	flags.BoolVar(&options.DryRun, "dry-run", false, "show what would change, and change nothing")
	flags.BoolVar(&options.Restart, "restart", false, "set cursors and positions aside: read and write everything again")
	flags.BoolVar(&options.UntilEmpty, "until-empty", false, "stop consuming a queue once it is empty")
	flags.StringVar(&options.Metrics, "metrics", "", "serve a queue's consumer's /healthz and /metrics at `ADDR`, such as 127.0.0.1:9090")
	flags.BoolVar(&options.isolate, "isolate", false, "run each pipeline in a process of its own")
	flags.BoolVar(&options.json, "json", false, "print each pipeline's counts as a line of JSON")
	return cmd
}

// checkEndless refuses pipelines that would never have their turn.
func checkEndless(chosen []*pipeline.Pipeline) error {
	for i, p := range chosen[:max(len(chosen)-1, 0)] {
		if p.From.Gives == pipeline.Messages {
			return usagef("%s consumes a queue until it is stopped, so %s would never start; run each in a process of its own, or give --until-empty",
				p.Name, chosen[i+1].Name)
		}
	}
	return nil
}

func (a *app) runAll(ctx context.Context, chosen []*pipeline.Pipeline, options runOptions, run func(*pipeline.Pipeline) (*pipeline.Result, error)) error {
	var failed []string
	var first error
	finished := 0
	pipeline.InOrder(ctx, chosen, run, func(p *pipeline.Pipeline, result *pipeline.Result, err error) {
		if options.json {
			_ = json.NewEncoder(a.stdout).Encode(outcomeOf(p, result, err)) // a closed pipe must not stop the others
		}
		if finished++; err == nil {
			a.sayResult(p, result, options.DryRun)
			return
		}
		err = fmt.Errorf("%s: %w", p.Name, err)
		if failed = append(failed, p.Name); len(chosen) == 1 {
			first = err
		} else if ctx.Err() == nil {
			a.complain(err.Error())
		}
	})
	switch {
	case first != nil:
		return first
	case failed != nil:
		a.stdout.closed = false // the failure counts, whoever stopped listening
		return fmt.Errorf("%d of %d pipelines did not complete: %s", len(failed), len(chosen), strings.Join(failed, ", "))
	case finished < len(chosen):
		return ctx.Err()
	}
	return nil
}

func (a *app) runOne(ctx context.Context, project *pipeline.Project, p *pipeline.Pipeline, options runOptions) (*pipeline.Result, error) {
	if options.OnEvent = a.listener(false); options.Cluster != "" {
		options.OnEvent = a.withWarnings(options.OnEvent)
	}
	options.OnNotice = func(text string) { a.say(redact(text)) }
	if options.isolate && p.UsesStreams() {
		return nil, usagef(`a child process has no standard input or output: name a file in place of "-", or leave out --isolate`)
	}
	if options.isolate {
		options.DB, options.Pipeline = project.DB, p.Name
		return a.runInChild(ctx, p, options)
	}
	options.Stdin, options.Stdout = a.env.Stdin, a.stdout
	finish := func() error { return nil }
	if options.DryRun && !options.json {
		_, oneTable := p.Table()
		options.OnChange, finish = a.preview(!oneTable)
	}
	result, err := project.Run(ctx, p, options.RunOptions)
	if err != nil {
		return nil, err
	}
	return result, finish()
}

const (
	childJob = "pipeline"
	// noticeEvent carries a notice from the child.
	noticeEvent job.Kind = "notice"
)

func (a *app) runInChild(ctx context.Context, p *pipeline.Pipeline, options runOptions) (*pipeline.Result, error) {
	child := job.Child{Name: childJob, Options: options, Output: a.env.Stderr, Grace: 5 * time.Second}
	if p.From.Gives == pipeline.Messages {
		child.Grace *= 4 // a consumer finishes its batch, and takes leave of the broker
	}
	child.OnEvent = func(e job.Event) {
		if e.Kind == noticeEvent && !e.Heartbeat {
			options.OnNotice(e.Message)
		} else if e.Kind != noticeEvent && options.OnEvent != nil {
			options.OnEvent(e)
		}
	}
	return job.Isolate[*pipeline.Result](ctx, child)
}

// childJobs is what this program does as the child of run --isolate.
func childJobs(clusters Clusters) map[string]job.Handler {
	return map[string]job.Handler{childJob: job.Handle(func(ctx context.Context, options runOptions, onEvent func(job.Event)) (*pipeline.Result, error) {
		project, err := newRegistry(clusters).ReadProject(options.Config, pipeline.ProjectOptions{DB: options.DB})
		if err != nil {
			return nil, err
		}
		chosen, err := project.Choose(options.Pipeline)
		if err != nil {
			return nil, err
		}
		options.OnEvent, options.OnNotice = onEvent, func(text string) { onEvent(job.Event{Kind: noticeEvent, Message: text}) }
		return project.Run(ctx, chosen[len(chosen)-1], options.RunOptions)
	})}
}

// outcome is a line of run --json.
type outcome struct {
	Pipeline string `json:"pipeline"`
	Status   string `json:"status"`
	warehouse.Result
	Written  int64  `json:"written"`
	Filtered int64  `json:"filtered"`
	Error    string `json:"error,omitempty"`
}

func outcomeOf(p *pipeline.Pipeline, result *pipeline.Result, err error) outcome {
	switch {
	case errors.Is(err, pipeline.ErrNotRun):
		return outcome{Pipeline: p.Name, Status: "skipped", Error: err.Error()}
	case err != nil:
		return outcome{Pipeline: p.Name, Status: string(job.Failed), Error: redact(err.Error())}
	}
	line := outcome{Pipeline: p.Name, Status: string(job.Completed), Written: result.Written, Filtered: result.Filtered}
	if line.Rejected = result.Rejected; result.Load != nil {
		line.Result = *result.Load
	}
	return line
}

func (a *app) sayResult(p *pipeline.Pipeline, result *pipeline.Result, dryRun bool) {
	if result.Filtered > 0 {
		result.Notes = append(result.Notes, plural(result.Filtered, "row")+" filtered out")
	}
	if result.Load != nil {
		load := *result.Load
		load.Notes, load.Table = result.Notes, &warehouse.Table{Name: p.Name}
		if result.Target != p.Name {
			load.Table.Name += " into " + result.Target
		}
		a.sayLoad(&load, result.FirstRun, dryRun)
		return
	}
	summary := fmt.Sprintf("%s: %s written to %s, %d rejected", p.Name, plural(result.Written, "row"), result.Target, result.Rejected)
	if dryRun {
		summary += " (dry run: nothing was stored)"
	}
	a.say(summary, result.Notes...)
}
