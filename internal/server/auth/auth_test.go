package auth

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
)

var realCost = newCost

func init() { newCost = cost{64, 1, 1} }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type door struct {
	*testing.T
	db *storetest.Warehouse
	*Keeper
}

func newDoor(t *testing.T, db *storetest.Warehouse) door {
	keeper, err := NewKeeper(t.Context(), db.Warehouse)
	must(t, err)
	return door{t, db, keeper}
}

func (d door) save(c Change) {
	d.Helper()
	_, err := Save(d.Context(), d.db.Warehouse, c)
	must(d.T, err)
}

func (d door) login(client, name, password string) (*http.Cookie, error) {
	w := httptest.NewRecorder()
	r := httptest.NewRequestWithContext(d.db.As(store.User{Client: client}), "POST", "/login", nil)
	if err := d.Login(w, r, name, password); err != nil {
		return nil, err
	}
	return w.Result().Cookies()[0], nil
}

func (d door) want(cookie *http.Cookie, want store.User) {
	d.Helper()
	r := httptest.NewRequest("GET", "/", nil)
	r.AddCookie(cookie)
	if got, err := d.Identify(r); got != want || err != nil {
		d.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func (d door) bearer(token string) (store.User, error) {
	r := httptest.NewRequest("GET", "/", nil)
	r.Header.Set("Authorization", "bearer "+token)
	return d.Identify(r)
}

func isRefused(err error, reason store.Reason) bool {
	refusal, ok := errors.AsType[*store.Refusal](err)
	return ok && refusal.Reason == reason
}

func TestASessionFollowsItsAccount(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, db *storetest.Warehouse) {
		d := newDoor(t, db)
		if d.HadUsers() {
			t.Error("an empty warehouse has users")
		}
		d.save(Change{Name: "Büro", Role: "admin", Organisation: new("north"), Password: "grüne Wiese"})
		cookie, err := d.login("a", " BU\u0308RO ", "gru\u0308ne Wiese")
		must(t, err)
		if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode {
			t.Errorf("the cookie is open: %v", cookie)
		}
		d.want(cookie, store.User{Name: "Büro", Role: store.Admin, Organisation: "north"})
		d.save(Change{Name: "büro", Role: "editor", Update: true})
		user := store.User{Name: "Büro", Role: store.Editor, Organisation: "north"}
		d.want(cookie, user)

		d.save(Change{Name: "büro", Password: "another one", Update: true})
		d.want(cookie, store.User{})
		cookie, err = d.login("a", "büro", "another one")
		must(t, err)
		d.want(cookie, user)

		must(t, Remove(t.Context(), db.Warehouse, "BÜRO"))
		d.want(cookie, store.User{})
		if !d.HadUsers() {
			t.Error("removing the last user turned logins off")
		}
	})
}

func TestSessionsEnd(t *testing.T) {
	d := newDoor(t, storetest.SQLite(t))
	d.save(Change{Name: "desk", Password: "long enough"})
	first, err := d.login("a", "desk", "long enough")
	must(t, err)
	second, err := d.login("a", "desk", "long enough")
	must(t, err)
	r := httptest.NewRequest("POST", "/logout", nil)
	r.AddCookie(first)
	d.Logout(httptest.NewRecorder(), r)
	d.want(first, store.User{})
	d.want(second, store.User{Name: "desk", Role: store.Viewer})

	aged := d.sessions.byID[second.Value]
	aged.ends = time.Now().Add(-time.Second)
	d.sessions.byID[second.Value] = aged
	d.want(second, store.User{})
}

func TestTokens(t *testing.T) {
	d := newDoor(t, storetest.SQLite(t))
	old, fresh := NewToken(), NewToken()
	d.save(Change{Name: "desk", Password: "long enough"})
	d.save(Change{Name: "reports", Token: old})
	if user, err := d.bearer(old); err != nil || user != (store.User{Name: "reports", Role: store.Viewer}) {
		t.Errorf("got %+v, %v", user, err)
	}
	d.save(Change{Name: "reports", Token: fresh, Update: true})
	for _, token := range []string{old, "", hashToken(fresh)} {
		if _, err := d.bearer(token); !errors.Is(err, ErrBadToken) {
			t.Errorf("%q: got %v", token, err)
		}
	}
	for _, password := range []string{"", fresh} {
		if _, err := d.login("a", "reports", password); !isRefused(err, store.Forbidden) {
			t.Errorf("an account with no password took %q: %v", password, err)
		}
	}
}

func TestGuessingIsLimitedButLocksNobodyOut(t *testing.T) {
	d := newDoor(t, storetest.SQLite(t))
	d.save(Change{Name: "desk", Password: "long enough"})
	_, wrongName := d.login("a", "nobody", "long enough")
	for range 10 {
		if _, err := d.login("a", "desk", "a guess"); !isRefused(err, store.Forbidden) || err.Error() != wrongName.Error() {
			t.Fatalf("got %v, want %v", err, wrongName)
		}
	}
	for range 100 {
		if _, err := d.login("a", "DESK", "long enough"); !isRefused(err, store.TooOften) {
			t.Fatalf("got %v", err)
		}
	}
	_, err := d.login("b", "desk", "long enough")
	must(t, err)
}

func TestBadChanges(t *testing.T) {
	d := newDoor(t, storetest.SQLite(t))
	d.save(Change{Name: "desk", Password: "long enough"})
	for words, c := range map[string]Change{
		"a user desk already": {Name: "Desk", Password: "something else"},
		"no user other":       {Name: "other", Update: true},
		"from 8 to":           {Name: "other", Password: "short"},
		"a user's name":       {Name: "two\nlines"},
		"an organisation":     {Name: "other", Organisation: new("north ")},
		"a role":              {Name: "other", Role: "root"},
	} {
		if _, err := Save(t.Context(), d.db.Warehouse, c); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func TestHashesAreArgon2id(t *testing.T) {
	hash := realCost.hash("long enough", []byte("sixteen bytes..."))
	if !strings.HasPrefix(hash, "$argon2id$v=19$m=65536,t=3,p=4$") || !matches("long enough", hash) {
		t.Errorf("got %s", hash)
	}
	if one, other := hashPassword("long enough"), hashPassword("long enough"); one == other {
		t.Error("hashes have no salt")
	}
	for _, damaged := range []string{"", "$$$$$", "$argon2id$v=19$m=8,t=0,p=0$c2FsdA$"} {
		if matches("", damaged) {
			t.Errorf("%q matches", damaged)
		}
	}
}
