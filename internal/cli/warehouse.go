package cli

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/warehouse"
)

// action is the work of a command.
type action func(ctx context.Context, db *warehouse.Warehouse, args []string) error

// withWarehouse gives the RunE of a command that needs the warehouse open.
func (a *app) withWarehouse(run action) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a.started = true
		if err := refuseEmpty(cmd, "db", "config", "listen", "table", "key", "at", "as-of", "from", "to", "output"); err != nil {
			return err
		}
		db, err := a.openWarehouse(cmd)
		if err != nil {
			return err
		}
		err = run(cmd.Context(), db, args)
		// What was committed stays so, and the exit code must say that.
		if closeErr := db.Close(); closeErr != nil && err == nil {
			a.say("closing the database: " + closeErr.Error())
		}
		return err
	}
}

func (a *app) openWarehouse(cmd *cobra.Command) (*warehouse.Warehouse, error) {
	if err := a.findWarehouse(cmd); err != nil {
		return nil, err
	}
	return a.registry.Open(a.address)
}

// findWarehouse settles the address of a command that does not need garner.yaml, but goes by one that is there.
func (a *app) findWarehouse(cmd *cobra.Command) (err error) {
	a.address = cmp.Or(a.db, a.env.Getenv("GARNER_DB"))
	path, flag := "garner.yaml", cmd.Flag("config")
	if flag != nil {
		path = flag.Value.String()
	} else if a.address != "" {
		return nil
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && (flag == nil || !flag.Changed) {
		a.address = cmp.Or(a.address, "garner.db")
		return nil
	}
	if a.project, err = a.registry.ReadProject(path, pipeline.ProjectOptions{DB: a.db, Getenv: a.env.Getenv}); err != nil {
		return err
	}
	a.address, err = a.project.Database()
	return asUsage(err)
}
