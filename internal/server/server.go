// Package server puts the site and GraphQL behind one guard, which decides who may come in and as whom.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/garner/garner/internal/server/auth"
	"github.com/garner/garner/internal/server/graphql"
	"github.com/garner/garner/internal/server/web"
	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/warehouse"
)

// Options says what to serve. Only Registry is required.
type Options struct {
	store.Options
	// Exposed says that other machines can reach the address at which the server will listen.
	Exposed bool
	Log     *slog.Logger
}

// Server is the handler of garner serve.
type Server struct {
	store   *store.Store
	keeper  *auth.Keeper
	log     *slog.Logger
	routes  http.Handler
	headers http.Header
	proxies proxies
	// private says that the server was set up for this machine alone.
	private bool
}

// New gives the server of a warehouse. It refuses to be reached from elsewhere unless there are users, or something is public.
func New(ctx context.Context, db *warehouse.Warehouse, options Options) (*Server, error) {
	config := options.Config
	s := &Server{
		log: cmp.Or(options.Log, slog.Default()), headers: headers(config.Tiles), proxies: config.Proxies,
		private: !options.Exposed && len(config.Proxies) == 0,
	}
	var err error
	if s.keeper, err = auth.NewKeeper(ctx, db); err != nil {
		return nil, err
	}
	if !s.private && !s.keeper.HadUsers() && !slices.ContainsFunc(config.Tables, isPublic) {
		return nil, &warehouse.UsageError{Message: "to be reached from other machines, the server needs users ('garner user add NAME') " +
			"or a table marked public in garner.yaml (serve: {tables: {NAME: {public: true}}}); without either it listens on loopback only"}
	}
	options.Warn = func(err error) {
		s.log.Warn("garner.yaml no longer fits the tables; what it concerns is not served", "error", err)
	}
	if s.store, err = store.Open(ctx, db, options.Options); err != nil {
		return nil, err
	}
	api, routes := graphql.New(s.store, s.log), http.NewServeMux()
	routes.Handle("/graphql", api)
	routes.Handle("/v1/graphql", api)
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	routes.Handle("/", web.New(s.store, web.Options{
		Title: config.Title, Tiles: config.Tiles, Logins: logins{s.keeper, s}, Log: s.log, Formats: options.Registry.Formats,
	}))
	s.routes = http.NewCrossOriginProtection().Handler(routes)
	return s, nil
}

func isPublic(t pipeline.ServedTable) bool { return t.Public || (t.Form != nil && t.Form.Public) }

type logins struct {
	*auth.Keeper
	server *Server
}

func (l logins) Enabled() bool { return !l.server.IsLocal() }

// IsLocal reports whether the server asks for no login, and so answers only people at this machine.
func (s *Server) IsLocal() bool { return s.private && !s.keeper.HadUsers() }

// Close frees what the server holds, but not the warehouse.
func (s *Server) Close() error { return s.store.Close() }

// Serve answers on a listener until ctx ends, and then lets the requests under way finish for a few seconds.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler: s, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn), MaxHeaderBytes: 128 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, WriteTimeout: 15 * time.Minute, IdleTimeout: 2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}
