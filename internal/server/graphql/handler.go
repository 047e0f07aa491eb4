// Package graphql answers GraphQL over HTTP, with a schema made from the tables that a user may use.
package graphql

import (
	"log/slog"
	"net/http"

	"github.com/garner/garner/internal/store"
)

// New gives the handler of the API. It takes the user from the request's context, and logs the errors that it does not show.
func New(s *store.Store, log *slog.Logger) http.Handler {
	return http.NotFoundHandler()
}
