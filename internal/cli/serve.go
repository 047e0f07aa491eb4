package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"

	"github.com/spf13/cobra"

	"github.com/garner/garner/internal/server"
	"github.com/garner/garner/warehouse"
)

func (a *app) serveCommand() *cobra.Command {
	var listen string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the warehouse as a web site and by GraphQL",
		Long: `Serve the warehouse as a web site, and by GraphQL at /graphql.

It is read-only until garner.yaml names forms or staff columns. It listens on this machine alone
until there are users, or public tables.`,
		Example:           "  garner serve\n  garner user add admin --role admin && garner serve --listen :8080",
		Args:              arguments(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withWarehouse(func(ctx context.Context, db *warehouse.Warehouse, _ []string) error {
			options, err := a.serveOptions(ctx, db)
			if err != nil {
				return err
			}
			return a.serve(ctx, db, cmp.Or(listen, options.Config.Listen, "127.0.0.1:8080"), options)
		}),
	}
	a.configFlag(cmd, new(string))
	cmd.Flags().StringVar(&listen, "listen", "", "listen at `ADDR` (default 127.0.0.1:8080)")
	return cmd
}

func (a *app) serveOptions(ctx context.Context, db *warehouse.Warehouse) (options server.Options, err error) {
	options.Registry, options.Log = a.registry, a.logger()
	if a.project != nil {
		options.Config, options.Pipelines, err = a.project.Serving()
		return options, asUsage(err)
	}
	// Started in the wrong folder, the server would know of no owner column.
	accounts, err := db.Accounts(ctx)
	if at := slices.IndexFunc(accounts, func(a warehouse.Account) bool { return a.Organisation != "" }); at >= 0 {
		err = usagef("the user %s belongs to an organisation, but there is no garner.yaml to say which rows are its own; -c FILE names one",
			accounts[at].Name)
	}
	return options, err
}

func (a *app) logger() *slog.Logger {
	options := &slog.HandlerOptions{ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
		if err, ok := attr.Value.Any().(error); ok {
			return slog.String(attr.Key, redact(err.Error()))
		}
		return attr
	}}
	if a.progress == "json" {
		return slog.New(slog.NewJSONHandler(a.env.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(a.env.Stderr, options))
}

func (a *app) serve(ctx context.Context, db *warehouse.Warehouse, listen string, options server.Options) (err error) {
	address, err := net.ResolveTCPAddr("tcp", listen)
	if err != nil {
		return usagef("cannot listen at %q; give an address such as 127.0.0.1:8080, or :8080 for every network", listen)
	}
	options.Exposed = !address.IP.IsLoopback()
	s, err := server.New(ctx, db, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; --listen gives another address", err)
	}
	notes := []string{fmt.Sprintf("GraphQL is at http://%s/graphql", listener.Addr())}
	if tables, err := db.Tables(ctx); len(tables) == 0 && (err == nil || errors.Is(err, warehouse.ErrNoDatabase)) {
		notes = append(notes, "nothing has been loaded into "+redact(a.address)+" yet")
	}
	if s.IsLocal() {
		notes = append(notes, "there are no users, so anyone at this machine may come in, and nobody else")
	}
	if options.Exposed {
		notes = append(notes, "this is plain HTTP: put a proxy with TLS in front of it")
	}
	a.say(fmt.Sprintf("serving at http://%s", listener.Addr()), notes...)
	return s.Serve(ctx, listener)
}
