// Package web is the site of garner serve: search, map, records, runs, forms and a GraphQL explorer.
//
// Every page is links and forms, with its state in the URL. The scripts in static only make them quicker to use, and add the map
// and the explorer. Nothing here decides who may see what: that is the [store.View]'s job.
package web

import (
	"cmp"
	"log/slog"
	"net/http"
	"time"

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

const (
	pageTime = 30 * time.Second
	maxBody  = 1 << 20
)

type site struct {
	Options
	store     *store.Store
	static    *static
	languages []*language
	// downloads holds a token for each download that takes up room on disk.
	downloads chan struct{}
}

// New gives the site, to be mounted at / behind a guard that puts the user into each request's context.
func New(s *store.Store, options Options) http.Handler {
	options.Title = cmp.Or(options.Title, "garner")
	options.Log = cmp.Or(options.Log, slog.Default())
	site := &site{Options: options, store: s, static: newStatic(), downloads: make(chan struct{}, maxDownloads)}
	site.languages = newLanguages(site.static)

	mux := http.NewServeMux()
	for pattern, serve := range map[string]func(*request) error{
		"GET /":                       (*request).unknown,
		"GET /{$}":                    (*request).home,
		"GET /tables/{table}":         (*request).search,
		"GET /tables/{table}/places":  (*request).places,
		"GET /tables/{table}/staff":   (*request).staffCells,
		"GET /tables/{table}/record":  (*request).record,
		"POST /tables/{table}/record": (*request).edit,
		"GET /tables/{table}/new":     (*request).blankForm,
		"POST /tables/{table}/new":    (*request).submit,
		"GET /runs":                   (*request).runs,
		"GET /runs/{run}":             (*request).run,
		"GET /explorer":               (*request).explorer,
		"GET /login":                  (*request).loginForm,
		"POST /login":                 (*request).login,
		"POST /logout":                (*request).logout,
		"POST /preferences":           (*request).preferences,
	} {
		mux.Handle(pattern, site.handler(serve, pageTime))
	}
	mux.Handle("GET /tables/{table}/download", site.handler((*request).download, downloadTime))
	mux.Handle("GET /static/{version}/{file...}", site.static.handler())
	mux.Handle("GET /favicon.ico", http.RedirectHandler(site.static.url("logo.svg"), http.StatusFound))
	return mux
}

func (s *site) hasLogins() bool { return s.Logins != nil && s.Logins.Enabled() }
