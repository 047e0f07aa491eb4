// Package storetest sets up a store for a test.
package storetest

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/testserver"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/pipeline/builtin"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/sqlite"
)

// Warehouse is a fresh warehouse in a folder of its own. It ends with the test.
type Warehouse struct {
	*warehouse.Warehouse
	Address, Dir string

	t        testing.TB
	registry *pipeline.Registry
}

// SQLite gives a warehouse in a new file.
func SQLite(t testing.TB) *Warehouse { return At(t, filepath.Join(t.TempDir(), "garner.db")) }

// At gives the warehouse at an address.
func At(t testing.TB, address string) *Warehouse {
	t.Helper()
	w := &Warehouse{Address: address, Dir: t.TempDir(), t: t, registry: builtin.Registry()}
	var err error
	w.Warehouse, err = w.registry.Open(address)
	w.must(err)
	t.Cleanup(func() { w.must(w.Close()) })
	return w
}

// OnEach runs a test on SQLite, PostgreSQL and MySQL.
func OnEach(t *testing.T, test func(*testing.T, *Warehouse)) {
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, At(t, testserver.Postgres(t))) })
	t.Run("mysql", func(t *testing.T) { test(t, At(t, testserver.MySQL(t))) })
}

// LoadCSV loads text into a table.
func (w *Warehouse) LoadCSV(options warehouse.LoadOptions, text string) *warehouse.Result {
	w.t.Helper()
	result, err := w.registry.Load(w.t.Context(), w.Warehouse,
		pipeline.Load{Paths: []string{"-"}, Stdin: strings.NewReader(text), Format: "csv", Into: options})
	w.must(err)
	return result
}

// Options reads a garner.yaml, which may be empty.
func (w *Warehouse) Options(yaml string) store.Options {
	w.t.Helper()
	options := store.Options{Registry: w.registry, Patience: time.Minute}
	if yaml != "" {
		path := filepath.Join(w.Dir, "garner.yaml")
		w.must(os.WriteFile(path, []byte(yaml), 0o600))
		project, err := w.registry.ReadProject(path, pipeline.ProjectOptions{DB: w.Address})
		w.must(err)
		options.Config, options.Pipelines, err = project.Serving()
		w.must(err)
	}
	return options
}

// Store opens the store under a garner.yaml, which may be empty.
func (w *Warehouse) Store(yaml string) *store.Store {
	w.t.Helper()
	s, err := store.Open(w.t.Context(), w.Warehouse, w.Options(yaml))
	w.must(err)
	w.t.Cleanup(func() { w.must(s.Close()) })
	return s
}

// Watched is Store for a warehouse in SQLite, and calls watch before each query that reads none of garner's own tables.
func (w *Warehouse) Watched(yaml string, watch func()) *store.Store {
	w.t.Helper()
	dialect, err := sqlite.NewDialect(w.Address, sqlite.Options{})
	w.must(err)
	w.t.Cleanup(func() { w.must(dialect.Close()) })
	other := *w
	other.Warehouse = warehouse.New(watched{dialect, dialect.(warehouse.Live), watch})
	return other.Store(yaml)
}

type watched struct {
	warehouse.Dialect
	warehouse.Live
	watch func()
}

func (w watched) Ask(ctx context.Context, sql string, types []record.Kind, args []record.Value, visit func([]record.Value) error) error {
	if !strings.Contains(sql, "_garner_") {
		w.watch()
	}
	return w.Live.Ask(ctx, sql, types, args, visit)
}

// As gives the context of a request by a user.
func (w *Warehouse) As(user store.User) context.Context { return store.WithUser(w.t.Context(), user) }

func (w *Warehouse) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}
