// Package web is the site of garner serve: search, map, records, runs, forms and a GraphQL explorer.
package web

import (
	"log/slog"
	"net/http"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/pipeline"
)

// Options is what the site needs beside its store.
type Options struct {
	// Title is the name of the site. The default is garner.
	Title string
	// Tiles may be nil. The map then shows outlines of countries.
	Tiles *pipeline.Tiles
	// Logins may be nil if there are no users.
	Logins Logins
	// Log gets the errors that users are not shown. The default is [slog.Default].
	Log *slog.Logger
	// Formats writes downloads.
	Formats file.Formats
}

// Logins starts and ends sessions.
type Logins interface {
	// Enabled says whether there are users. Otherwise everyone is a local admin, and no login is shown.
	Enabled() bool
	// Login sets the session's cookie. A *store.Refusal is shown to the user.
	Login(w http.ResponseWriter, r *http.Request, name, password string) error
	Logout(w http.ResponseWriter, r *http.Request)
}

// New gives the site, to be mounted at / behind a guard that puts the user into each request's context.
func New(s *store.Store, options Options) http.Handler {
	return http.NotFoundHandler()
}
