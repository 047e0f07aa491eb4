package cli

import (
	"github.com/spf13/cobra"

	"github.com/garner/garner/pipeline"
)

func (a *app) rebuildCommand() *cobra.Command {
	var options runOptions
	options.Rebuild = &pipeline.Rebuild{}
	cmd := &cobra.Command{
		Use:   "rebuild NAME",
		Short: "Make a pipeline's tables anew from its archived messages",
		Long: `Replay a pipeline's archived messages through today's mapping into new tables, and swap those in at once.

Readers see the old tables until then, and a rebuild that fails changes nothing. It needs no broker.`,
		Example:           "  garner rebuild lab\n  garner rebuild lab --dry-run",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completePipeline,
		RunE: func(cmd *cobra.Command, names []string) error {
			project, chosen, err := a.choose(cmd, options.Config, names)
			if err != nil {
				return err
			}
			return a.runAll(cmd.Context(), chosen[len(chosen)-1:], options, func(p *pipeline.Pipeline) (*pipeline.Result, error) {
				return a.runOne(cmd.Context(), project, p, options)
			})
		},
	}
	a.configFlag(cmd, &options.Config)
	flags := cmd.Flags()
	flags.IntVar(&options.Rebuild.MaxRejects, "max-rejects", 0, "set aside up to `N` messages that were good and now are bad")
	flags.BoolVar(&options.Rebuild.Force, "force", false, "go on although the tables have rows that the archive does not hold")
	flags.BoolVar(&options.DryRun, "dry-run", false, "replay everything, and change nothing")
	flags.BoolVar(&options.json, "json", false, "print the counts as a line of JSON")
	return cmd
}
