package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/warehouse"
)

func (a *app) matchCommand() *cobra.Command {
	var match pipeline.Match
	cmd := &cobra.Command{
		Use:   "match A B",
		Short: "List the records of two tables that share a fingerprint, and those that do not",
		Long: `List the records of two tables that share a fingerprint, and those that do not.

The column match says both, only_a or only_b. The columns of A follow as a_NAME, and those of B
as b_NAME. A record with no fingerprint matches nothing.`,
		Example:           "  garner match hosts donors\n  garner match hosts donors --on email=mail --format csv",
		Args:              arguments(2, 2),
		ValidArgsFunction: a.completeTable,
	}
	to := a.outputFlags(cmd, tableFormat.Name)
	cmd.Flags().StringVar(&match.On, "on", "", "the `COLUMN` to match, or A's=B's (default: the one with fingerprints)")
	cmd.RunE = a.withWarehouse(func(ctx context.Context, db *warehouse.Warehouse, args []string) error {
		match.A, match.B = args[0], args[1]
		if err := a.print(ctx, cmd.Name(), *to, match.Rows(ctx, db)); err != nil {
			return err
		}
		a.say(fmt.Sprintf("%s, %d only in %s, %d only in %s", plural(match.Pairs, "pair"), match.OnlyA, match.A, match.OnlyB, match.B))
		return nil
	})
	return cmd
}
