package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/warehouse"
)

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export TABLE",
		Short: "Write a table, as it is or as it was, in any format",
		Long: `Write a table's rows, such that loading them again changes nothing.

CSV text that a spreadsheet would run as a formula gets a leading apostrophe, unless --exact is given.`,
		Example: `  garner export offers > offers.csv
  garner export offers -o offers.xlsx
  garner export offers --as-of 2024-06-30 -o june.parquet
  garner export offers --history -o history.jsonl.gz`,
		Args:              arguments(1, 1),
		ValidArgsFunction: a.completeFirstTable,
	}
	var export pipeline.Export
	to := a.outputFlags(cmd, "csv")
	asOf := cmd.Flags().String("as-of", "", "the table as it was at a `TIME`, or after a run")
	cmd.Flags().BoolVar(&export.Rows.History, "history", false, "every version, with garner's own columns")
	cmd.RunE = a.withWarehouse(func(ctx context.Context, db *warehouse.Warehouse, args []string) (err error) {
		if export.Rows.AsOf, err = parsePoint("as-of", *asOf); err != nil {
			return err
		}
		if err := a.checkOutput(*to); err != nil {
			return err
		}
		export.Table, export.To, export.OnEvent = args[0], *to, a.listener(to.IsStream())
		written, err := a.writers().Export(ctx, db, export)
		if err == nil {
			a.sayWritten(*to, written)
		}
		return err
	})
	return cmd
}
