package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/garner/garner/warehouse"
)

func (a *app) undoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo RUN",
		Short: "Append the opposite of a run",
		Long: `Append the opposite of a run's changes, as a new run. The history keeps both.
It is refused where later runs changed the same keys.`,
		Example:           "  garner runs\n  garner undo 7",
		Args:              arguments(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	asJSON := cmd.Flags().Bool("json", false, "print the counts as JSON")
	cmd.RunE = a.withWarehouse(func(ctx context.Context, db *warehouse.Warehouse, args []string) error {
		run, err := parseRun(args[0])
		if err != nil {
			return err
		}
		var result *warehouse.Result
		err = runJob(ctx, cmd.Name(), a.listener(false), func(ctx context.Context) (err error) {
			result, err = db.Undo(ctx, run)
			return err
		})
		if err != nil {
			return err
		}
		return a.report(result, false, *asJSON)
	})
	return cmd
}

func (a *app) forgetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forget TABLE KEY...",
		Short: "Erase one key, with all its versions, for good",
		Long: `Erase a key from every place where garner stores it. This cannot be undone.
Only a salted hash stays, by which later loads skip the key until that is lifted.

` + keyHelp,
		Example:           "  garner forget customers 1042\n  garner forget customers 1042 --lift",
		Args:              arguments(2, -1),
		ValidArgsFunction: a.completeFirstTable,
	}
	lift := cmd.Flags().Bool("lift", false, "let later loads store the key again")
	cmd.RunE = a.withWarehouse(func(ctx context.Context, db *warehouse.Warehouse, args []string) error {
		table, outcome := args[0], "later loads will store the key again"
		key, err := parseKey(ctx, db, table, args[1:])
		if err != nil {
			return err
		}
		err = runJob(ctx, cmd.Name(), a.listener(false), func(ctx context.Context) error {
			if *lift {
				return db.Allow(ctx, table, key)
			}
			versions, err := db.Forget(ctx, table, key)
			outcome = fmt.Sprintf("%s erased; later loads will skip the key", plural(versions, "version"))
			return err
		})
		if err == nil {
			a.say(table + ": " + outcome)
		}
		return err
	})
	return cmd
}
