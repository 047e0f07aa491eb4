package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/garner/garner/pipeline"
)

// withRetry gives the command rejects its flag --retry.
func (a *app) withRetry(cmd *cobra.Command) *cobra.Command {
	var options runOptions
	var names []string
	flags := cmd.Flags()
	retry := flags.Bool("retry", false, "send the rejects through their pipelines again, as garner.yaml has them now")
	a.configFlag(cmd, &options.Config)
	flags.StringSliceVar(&names, "pipeline", nil, "with --retry: only the pipelines with these `NAMES`")
	flags.BoolVar(&options.DryRun, "dry-run", false, "with --retry: show what would change, and change nothing")
	flags.BoolVar(&options.json, "json", false, "with --retry: print each pipeline's counts as a line of JSON")
	cmd.Example += "\n  garner rejects --retry"
	list := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *retry {
			return a.retry(cmd, args, names, options)
		}
		for _, name := range []string{"pipeline", "dry-run", "json"} {
			if flags.Changed(name) {
				return usagef("--%s goes with --retry", name)
			}
		}
		return list(cmd, args)
	}
	return cmd
}

func (a *app) retry(cmd *cobra.Command, args, names []string, options runOptions) (err error) {
	var run int64
	if len(args) > 0 {
		if run, err = parseRun(args[0]); err != nil {
			return err
		}
	}
	project, chosen, err := a.choose(cmd, options.Config, names)
	if err != nil {
		return err
	}
	var retries []*pipeline.Pipeline
	for _, p := range chosen {
		if again, ok := p.Retrying(run); ok && (names == nil || slices.Contains(names, p.Name)) {
			retries = append(retries, again)
		}
	}
	if retries == nil {
		return usagef("none of the pipelines loads a table of the warehouse, where rejects are kept for a retry")
	}
	return a.runAll(cmd.Context(), retries, options, func(p *pipeline.Pipeline) (*pipeline.Result, error) {
		return a.runOne(cmd.Context(), project, p, options)
	})
}
