package web

import (
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/garner/garner/internal/store"
)

const (
	languageCookie = "garner_language"
	themeCookie    = "garner_theme"
	preferenceAge  = 365 * 24 * 60 * 60
)

type loginPage struct{ Name, Next, Fault string }

func (r *request) loginForm() error {
	next := localURL(r.params.Get("next"))
	if !r.mayLogIn() {
		return r.redirect(next)
	}
	return r.showLogin(http.StatusOK, loginPage{Next: next})
}

func (r *request) showLogin(status int, p loginPage) error {
	return r.show(page{Template: "login", Content: p, Title: r.say("Log in"), Section: "login", Status: status})
}

func (r *request) login() error {
	p := loginPage{Name: strings.TrimSpace(r.PostFormValue("name")), Next: localURL(r.FormValue("next"))}
	if !r.site.hasLogins() {
		return r.redirect(p.Next)
	}
	err := r.site.Logins.Login(r.w, r.Request, p.Name, r.PostFormValue("password"))
	if err == nil {
		return r.redirect(p.Next)
	}
	f := r.explain(err)
	if p.Fault = f.Title + ". " + f.Message; refused(err, store.Forbidden) {
		p.Fault = r.say("The name or the password is wrong.")
	}
	return r.showLogin(f.Status, p)
}

func (r *request) logout() error {
	if r.site.hasLogins() {
		r.site.Logins.Logout(r.w, r.Request)
	}
	return r.redirect("/")
}

// localURL gives next if it certainly leads to this site, and else the first page.
// Browsers read a backslash as a slash, and skip tabs and line ends.
func localURL(next string) string {
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") ||
		strings.ContainsFunc(next, func(c rune) bool { return c == '\\' || unicode.IsControl(c) }) {
		return "/"
	}
	return next
}

// preferences remembers a language or a theme.
func (r *request) preferences() error {
	if code := r.PostFormValue("language"); slices.ContainsFunc(r.site.languages, func(l *language) bool { return l.Code == code }) {
		r.remember(languageCookie, code)
	}
	if theme := r.PostFormValue("theme"); isTheme(theme) {
		r.remember(themeCookie, theme)
	}
	return r.redirect(localURL(r.PostFormValue("next")))
}

func (r *request) remember(name, value string) {
	http.SetCookie(r.w, &http.Cookie{Name: name, Value: value, Path: "/", MaxAge: preferenceAge, HttpOnly: true, SameSite: http.SameSiteLaxMode})
}

func isTheme(name string) bool { return name == "auto" || name == "light" || name == "dark" }

func themeOf(r *http.Request) string {
	if theme := cookie(r, themeCookie); isTheme(theme) {
		return theme
	}
	return "auto"
}

func cookie(r *http.Request, name string) string {
	c, err := r.Cookie(name)
	if err != nil {
		return ""
	}
	return c.Value
}
