package cli

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// binaryFormats are never written to a terminal.
var binaryFormats = []string{"xlsx", "parquet"}

type batches = iter.Seq2[*record.Batch, error]

// writers gives the registry with the table format added.
func (a *app) writers() *pipeline.Registry {
	registry := *a.registry
	registry.Formats = append(slices.Clip(registry.Formats), tableFormat)
	return &registry
}

// outputFlags gives a command the flags of all that write records.
func (a *app) outputFlags(cmd *cobra.Command, byDefault string) *pipeline.Output {
	to := &pipeline.Output{Stream: a.stdout}
	names := a.writers().Formats.Names()
	flags := cmd.Flags()
	flags.StringVarP(&to.Path, "output", "o", "", "write to `FILE` or s3://BUCKET/FILE, atomically; .gz or .zst compresses it")
	flags.StringVar(&to.Format, "format", "", "`FORMAT`: "+strings.Join(names, ", ")+" (default: the extension of -o, else "+byDefault+")")
	flags.StringVar(&to.Options.Delimiter, "delimiter", "", "CSV: the `CHARACTER` between fields, or tab")
	flags.BoolVar(&to.Options.Exact, "exact", false, "CSV: leave text as it is, even where a spreadsheet would run it as a formula")
	completeFlag(cmd, "format", names...)
	return to
}

// checkOutput refuses an output that would do harm.
func (a *app) checkOutput(to pipeline.Output) error {
	chosen, err := a.writers().OutputFormat(to)
	switch {
	case err != nil:
		return err
	case to.IsStream() && slices.Contains(binaryFormats, chosen.Name) && isTerminal(a.env.Stdout):
		return usagef("%s is not for a terminal: give -o FILE, or redirect the output", chosen.Name)
	case !to.IsStream() && pipeline.IsPartOfDatabase(to.Path, a.address):
		return usagef("%s belongs to the database itself: give -o another file", to.Path)
	}
	return nil
}

// listing completes a command that prints the records that list gives, by default as a table.
func (a *app) listing(cmd *cobra.Command, list func(context.Context, *warehouse.Warehouse, []string) (record.Reader, error)) *cobra.Command {
	to := a.outputFlags(cmd, tableFormat.Name)
	cmd.RunE = a.withWarehouse(func(ctx context.Context, db *warehouse.Warehouse, args []string) error {
		return a.print(ctx, cmd.Name(), *to, pipeline.Rows(func() (record.Reader, error) { return list(ctx, db, args) }))
	})
	return cmd
}

func (a *app) print(ctx context.Context, name string, to pipeline.Output, rows batches) error {
	if to.Options.Name = name; to.Format == "" && to.IsStream() {
		to.Format = tableFormat.Name
	}
	if err := a.checkOutput(to); err != nil {
		return err
	}
	var written *pipeline.Written
	err := runJob(ctx, name, a.listener(to.IsStream()), func(ctx context.Context) (err error) {
		written, err = a.writers().Write(ctx, to, rows)
		return err
	})
	if err == nil {
		a.sayWritten(to, written)
	}
	return err
}

// sayWritten is silent where the user sees all that there is to know.
func (a *app) sayWritten(to pipeline.Output, written *pipeline.Written) {
	summary := plural(written.Rows, "row") + " written"
	if !to.IsStream() {
		a.say(summary+" to "+to.Path, written.Notes...)
	} else if len(written.Notes) > 0 {
		a.say(summary, written.Notes...)
	}
}
