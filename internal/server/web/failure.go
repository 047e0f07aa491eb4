package web

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/garner/garner/internal/store"
)

func invalid(message string) error  { return &store.Refusal{Reason: store.Invalid, Message: message} }
func notFound(message string) error { return &store.Refusal{Reason: store.NotFound, Message: message} }

func (r *request) forbidden() error {
	if r.mayLogIn() && r.Method == http.MethodPost {
		return &store.Refusal{Reason: store.Forbidden, Message: r.say("Your login has ended. Log in in a new tab, and then try again here.")}
	}
	if r.mayLogIn() {
		return &store.Refusal{Reason: store.Forbidden, Message: r.say("Log in first.")}
	}
	return &store.Refusal{Reason: store.Forbidden, Message: r.say("Your role does not allow this.")}
}

func refused(err error, reason store.Reason) bool {
	refusal, ok := errors.AsType[*store.Refusal](err)
	return ok && refusal.Reason == reason
}

func (r *request) unknown() error { return notFound(r.say("There is no page at this address.")) }

// failure is an error as the user may see it.
type failure struct {
	Status  int    `json:"-"`
	Title   string `json:"title"`
	Message string `json:"message"`
}

// heldForm keeps what was typed while the user logs in again.
type heldForm struct {
	Message, Action string
	Fields          url.Values
}

// explain puts an error into words, and logs one that is not the user's doing.
func (r *request) explain(err error) failure {
	if refusal, ok := errors.AsType[*store.Refusal](err); ok {
		switch refusal.Reason {
		case store.Forbidden:
			return failure{http.StatusForbidden, r.say("Not allowed"), refusal.Message}
		case store.NotFound:
			return failure{http.StatusNotFound, r.say("Not found"), refusal.Message}
		case store.TooOften:
			return failure{http.StatusTooManyRequests, r.say("Too many attempts"), r.say("Wait a little, and try again.")}
		case store.Busy:
			return failure{http.StatusServiceUnavailable, r.say("The warehouse is busy"), r.say("Wait a little, and try again.")}
		default:
			return failure{http.StatusBadRequest, r.say("That did not work"), refusal.Message}
		}
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return failure{http.StatusRequestEntityTooLarge, r.say("That did not work"), r.say("A form may hold 1 MB at most.")}
	}
	// The query is left out, as it holds what people search for.
	r.site.Log.Error("request failed", "method", r.Method, "path", r.URL.Path, "error", err)
	if errors.Is(r.Context().Err(), context.DeadlineExceeded) {
		return failure{http.StatusServiceUnavailable, r.say("That took too long"), r.say("Narrow the search, or try again later.")}
	}
	return failure{http.StatusInternalServerError, r.say("Something went wrong"), r.say("The cause is in the server's log.")}
}

func (r *request) fail(err error) {
	f, needsLogin := r.explain(err), refused(err, store.Forbidden) && r.mayLogIn()
	switch {
	case r.fromScript():
		err = r.sendJSON(f.Status, f)
	case needsLogin && r.Method == http.MethodPost:
		again := heldForm{Message: f.Message, Action: r.URL.RequestURI(), Fields: r.PostForm}
		err = r.show(page{Template: "held", Content: again, Title: f.Title, Section: "login", Status: f.Status})
	case needsLogin:
		err = r.redirect(loginURL(r.URL.RequestURI()))
	default:
		err = r.show(page{Template: "failure", Content: f, Title: f.Title, Status: f.Status})
	}
	if err != nil {
		r.site.Log.Error("showing an error failed", "error", err)
		http.Error(r.w, f.Title, f.Status)
	}
}

func loginURL(next string) string {
	if next == "/" {
		return "/login"
	}
	return "/login?next=" + url.QueryEscape(next)
}
