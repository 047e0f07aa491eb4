package auth

import (
	"crypto/rand"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"
)

const (
	cookieName  = "garner_session"
	sessionLife = 24 * time.Hour
)

// session lasts only while its account has the same password.
type session struct {
	name, passwordHash string
	ends               time.Time
}

// sessions are in memory, so that a login need not wait for a load, and a copy of the warehouse lets nobody in.
type sessions struct {
	mu   sync.RWMutex
	byID map[string]session
}

func idOf(r *http.Request) string {
	cookie, err := r.Cookie(cookieName)
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (s *sessions) of(r *http.Request) (session, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	found, ok := s.byID[idOf(r)]
	return found, ok && time.Now().Before(found.ends)
}

func (s *sessions) start(w http.ResponseWriter, r *http.Request, started session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byID == nil {
		s.byID = map[string]session{}
	}
	now, id := time.Now(), rand.Text()
	delete(s.byID, idOf(r))
	maps.DeleteFunc(s.byID, func(_ string, old session) bool { return now.After(old.ends) })
	started.ends = now.Add(sessionLife)
	s.byID[id] = started
	setCookie(w, r, id, int(sessionLife.Seconds()))
}

func (s *sessions) end(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.byID, idOf(r))
	setCookie(w, r, "", -1)
}

func setCookie(w http.ResponseWriter, r *http.Request, id string, seconds int) {
	// A client that lies about these headers only makes its own cookie stricter.
	secure := r.Header.Get("X-Forwarded-Proto") == "https" || strings.HasPrefix(r.Header.Get("Origin"), "https:")
	http.SetCookie(w, &http.Cookie{
		Name: cookieName, Value: id, Path: "/", MaxAge: seconds, HttpOnly: true, Secure: secure, SameSite: http.SameSiteLaxMode,
	})
}
