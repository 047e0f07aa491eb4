package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/garner/garner/internal/store"
)

// request is one request, with all that answering it takes.
type request struct {
	*http.Request
	*language
	w    http.ResponseWriter
	site *site
	// view is nil only while the failure to get one is reported.
	view *store.View
	// params is the query of the URL.
	params url.Values
}

func (s *site) handler(serve func(*request) error, limit time.Duration) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) {
		ctx, cancel := context.WithTimeout(in.Context(), limit)
		defer cancel()
		r := &request{Request: in.WithContext(ctx), language: s.languageOf(in), w: w, site: s}
		err := r.prepare()
		if err == nil {
			err = serve(r)
		}
		if err != nil && in.Context().Err() == nil {
			r.fail(err)
		}
	})
}

func (r *request) prepare() (err error) {
	if r.view, err = r.site.store.View(r.Context()); err != nil {
		return err
	}
	// A part that is dropped could be a filter, without which the answer would be wrong.
	if r.params, err = url.ParseQuery(r.URL.RawQuery); err != nil {
		return invalid(r.say("This address is damaged."))
	}
	if r.Method != http.MethodPost {
		return nil
	}
	r.Body = http.MaxBytesReader(r.w, r.Body, maxBody)
	err = r.ParseForm()
	if err == nil {
		if err = r.ParseMultipartForm(maxBody); errors.Is(err, http.ErrNotMultipart) {
			return nil
		}
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); err == nil || tooLarge {
		return err
	}
	return invalid(r.say("The form could not be read."))
}

// table gives the table that the path names.
func (r *request) table() (t *store.Table, err error) {
	name := r.PathValue("table")
	if r.view.Table(name) == nil {
		if err := r.site.store.Refresh(r.Context()); err != nil {
			return nil, err
		}
		if r.view, err = r.site.store.View(r.Context()); err != nil {
			return nil, err
		}
	}
	if t = r.view.Table(name); t != nil {
		return t, nil
	}
	if r.mayLogIn() {
		return nil, r.forbidden()
	}
	return nil, notFound(r.say("There is no such table."))
}

func (r *request) readableTable() (*store.Table, error) {
	t, err := r.table()
	if err == nil && !t.Readable {
		return nil, r.forbidden()
	}
	return t, err
}

func (r *request) mayLogIn() bool {
	return store.UserOf(r.Context()).Role == store.Visitor && r.site.hasLogins()
}

// fromScript reports whether one of the site's scripts asks, and wants data rather than a page.
func (r *request) fromScript() bool { return r.Header.Get("Accept") == "application/json" }

// page is what stands around the content of every page.
type page struct {
	// Template names the content's template, and Content is its data.
	Template string
	Content  any
	Title    string
	// Section is the entry of the menu that the page belongs to.
	Section string
	Status  int
	Map     bool
}

type frame struct {
	page
	Main                         template.HTML
	Site, Theme, Here, User      string
	Language                     *language
	Languages                    []*language
	MayLogIn, MayLogOut, MayRead bool
	HasPast                      bool
}

// show sends a page whole, or nothing.
func (r *request) show(p page) error {
	main, err := r.fragment(p.Template, p.Content)
	if err != nil {
		return err
	}
	f := frame{
		page: p, Main: main, Site: r.site.Title, Theme: themeOf(r.Request), Here: r.URL.RequestURI(),
		Language: r.language, Languages: r.site.languages, MayLogIn: r.mayLogIn(),
	}
	if r.view != nil {
		f.User, f.MayLogOut = r.view.User.Name, r.site.hasLogins() && !f.MayLogIn
		f.HasPast = r.view.User.Role > store.Visitor
		f.MayRead = f.HasPast || slices.ContainsFunc(r.view.Tables, func(t *store.Table) bool { return t.Readable })
	}
	var whole bytes.Buffer
	if err := r.templates.ExecuteTemplate(&whole, "frame", f); err != nil {
		return err
	}
	r.send(max(p.Status, http.StatusOK), "text/html; charset=utf-8", whole.Bytes())
	return nil
}

func (r *request) fragment(name string, data any) (template.HTML, error) {
	var html bytes.Buffer
	err := r.templates.ExecuteTemplate(&html, name, data)
	return template.HTML(html.String()), err
}

func (r *request) sendJSON(status int, data any) error {
	body, err := json.Marshal(data)
	if err == nil {
		r.send(status, "application/json", body)
	}
	return err
}

func (r *request) send(status int, contentType string, body []byte) {
	header := r.w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Content-Language", r.Code)
	header.Set("Content-Length", strconv.Itoa(len(body)))
	r.w.WriteHeader(status)
	_, _ = r.w.Write(body) // the client has gone
}

func (r *request) redirect(to string) error {
	http.Redirect(r.w, r.Request, to, http.StatusSeeOther)
	return nil
}
