package server

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/garner/garner/internal/server/auth"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/warehouse"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func offers(t *testing.T) *storetest.Warehouse {
	db := storetest.SQLite(t)
	db.LoadCSV(warehouse.LoadOptions{Table: "offers", Key: []string{"id"}}, "id,city\n1,Bern\n")
	db.LoadCSV(warehouse.LoadOptions{Table: "towns", Key: []string{"id"}}, "id,name\n1,Thun\n")
	return db
}

func start(t *testing.T, db *storetest.Warehouse, yaml string, exposed bool) *Server {
	t.Helper()
	s, err := New(t.Context(), db.Warehouse, Options{Options: db.Options(yaml), Exposed: exposed})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// ask posts a query. headers holds names and values in turn.
func ask(s *Server, host, query string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest("POST", "http://"+host+"/graphql", strings.NewReader(`{"query": "`+query+`"}`))
	r.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

func seesOffers(s *Server, host string, headers ...string) bool {
	return strings.Contains(ask(s, host, "{ offers { city } }", headers...).Body.String(), "Bern")
}

func TestWithNoUsersOnlyThisMachineComesIn(t *testing.T) {
	s := start(t, offers(t), "", false)
	for _, host := range []string{"localhost:8080", "LOCALHOST", "127.0.0.1:8080", "[::1]:8080"} {
		if !seesOffers(s, host) {
			t.Errorf("%s is refused", host)
		}
	}
	for _, host := range []string{"site.example", "localhost.site.example:8080", "127.0.0.1.site.example", "192.0.2.1:8080"} {
		if got := ask(s, host, "{ offers { city } }"); got.Code != 403 || !strings.Contains(got.Body.String(), "garner user add") {
			t.Errorf("%s: %d %s", host, got.Code, got.Body)
		}
	}
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via"} {
		if got := ask(s, "localhost", "{ offers { city } }", name, "192.0.2.1"); got.Code != 403 {
			t.Errorf("%s: %d", name, got.Code)
		}
	}
	r, w := httptest.NewRequest("GET", "http://127.0.0.1:8080/", nil), httptest.NewRecorder()
	r.ProtoMinor = 0
	if s.ServeHTTP(w, r); w.Code != 403 {
		t.Errorf("what a bare nginx forwards got %d", w.Code)
	}
}

func TestBeingReachedNeedsUsersOrSomethingPublic(t *testing.T) {
	db := offers(t)
	for yaml, exposed := range map[string]bool{"": true, "serve: {proxies: 127.0.0.1}": false} {
		if _, err := New(t.Context(), db.Warehouse, Options{Options: db.Options(yaml), Exposed: exposed}); err == nil {
			t.Errorf("%q is served", yaml)
		}
	}
	s := start(t, db, "serve: {tables: {towns: {public: true}}}", true)
	if seesOffers(s, "localhost") || !strings.Contains(ask(s, "site.example", "{ towns { name } }").Body.String(), "Thun") {
		t.Error("a visitor must see towns, and nothing else")
	}
}

func TestTheFirstUserTurnsLoginsOnForGood(t *testing.T) {
	db := offers(t)
	s, token := start(t, db, "", false), auth.NewToken()
	_, err := auth.Save(t.Context(), db.Warehouse, auth.Change{Name: "reports", Token: token})
	must(t, err)
	if seesOffers(s, "localhost") || !seesOffers(s, "site.example", "Authorization", "Bearer "+token) {
		t.Error("only the token must come in")
	}
	must(t, auth.Remove(t.Context(), db.Warehouse, "reports"))
	if seesOffers(s, "localhost") || ask(s, "localhost", "{ __typename }", "Authorization", "Bearer "+token).Code != 401 {
		t.Error("nobody must come in")
	}
}

func TestOtherSitesCannotPost(t *testing.T) {
	s := start(t, offers(t), "", false)
	if seesOffers(s, "localhost:8080", "Origin", "http://localhost:9000") || seesOffers(s, "localhost:8080", "Sec-Fetch-Site", "cross-site") {
		t.Error("another site came in")
	}
	if !seesOffers(s, "localhost:8080", "Origin", "http://localhost:8080") {
		t.Error("the site itself is refused")
	}
}

func TestThePolicyNamesOnlyTheTiles(t *testing.T) {
	s := start(t, offers(t), `serve: {tiles: "https://{s}.tiles.example/{z}/{x}/{y}.png?key=k"}`, false)
	policy := ask(s, "localhost", "{ __typename }").Header().Get("Content-Security-Policy")
	if !strings.HasPrefix(policy, "default-src 'self'; img-src 'self' data: https://*.tiles.example; ") || strings.Contains(policy, "unsafe") {
		t.Errorf("got %s", policy)
	}
}

func TestOnlyProxiesNameTheClient(t *testing.T) {
	trusted := proxies(storetest.SQLite(t).Options("serve: {proxies: [127.0.0.1, 10.0.0.0/8]}").Config.Proxies)
	for _, c := range [][3]string{
		{"192.0.2.1:5", "198.51.100.1", "192.0.2.1"},
		{"127.0.0.1:5", "", "127.0.0.1"},
		{"127.0.0.1:5", "198.51.100.1, 192.0.2.7, 10.1.1.1", "192.0.2.7"},
		{"[::ffff:127.0.0.1]:5", "nonsense, 192.0.2.7", "192.0.2.7"},
		{"[2001:db8::1:2]:5", "", "2001:db8::/64"},
	} {
		r := httptest.NewRequest("GET", "/", nil)
		r.RemoteAddr = c[0]
		r.Header.Set("X-Forwarded-For", c[1])
		if got := trusted.client(r); got != c[2] {
			t.Errorf("%v: got %s", c, got)
		}
	}
}
