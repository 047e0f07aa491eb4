package server

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/garner/garner/internal/server/auth"
	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/pipeline"
)

// ServeHTTP finds who makes a request, and passes it on as theirs.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	maps.Copy(w.Header(), s.headers)
	user, err := s.keeper.Identify(r)
	switch local := s.IsLocal(); {
	case errors.Is(err, auth.ErrBadToken):
		w.Header().Set("WWW-Authenticate", `Bearer error="invalid_token"`)
		refuse(w, r, http.StatusUnauthorized, err.Error())
		return
	case err != nil:
		if r.Context().Err() == nil {
			s.log.Error("reading the users", "error", err)
		}
		refuse(w, r, http.StatusServiceUnavailable, "the warehouse cannot be read just now")
		return
	case local && !isFromHere(r):
		refuse(w, r, http.StatusForbidden, "this server has no users, so it answers only requests for localhost that come through no proxy; "+
			"'garner user add NAME' adds a user")
		return
	case local:
		user = store.User{Name: "local", Role: store.Admin}
	}
	user.Client = s.proxies.client(r)
	s.routes.ServeHTTP(w, r.WithContext(store.WithUser(r.Context(), user)))
}

func refuse(w http.ResponseWriter, r *http.Request, status int, message string) {
	if !strings.HasSuffix(r.URL.Path, "/graphql") {
		http.Error(w, message, status)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{"errors": []any{map[string]string{"message": message}}}) // the client has left
}

// isFromHere is false for a web page that has pointed its own name at this machine, and for what a proxy passes on.
// An nginx that was told nothing shows itself only by speaking HTTP/1.0.
func isFromHere(r *http.Request) bool {
	for name := range r.Header {
		if name == "Forwarded" || name == "Via" || name == "X-Real-Ip" || strings.HasPrefix(name, "X-Forwarded-") {
			return false
		}
	}
	host := (&url.URL{Host: r.Host}).Hostname()
	address, _ := netip.ParseAddr(host)
	return (address.IsLoopback() || strings.EqualFold(host, "localhost")) && r.ProtoAtLeast(1, 1)
}

type proxies []pipeline.Network

func (p proxies) has(address netip.Addr) bool {
	return slices.ContainsFunc(p, func(n pipeline.Network) bool { return n.Contains(address) })
}

// client gives the nearest address that is no proxy's, as anything further off may be made up.
func (p proxies) client(r *http.Request) string {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	address := peer.Addr().Unmap()
	if p.has(address) {
		for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
			before, err := netip.ParseAddr(strings.TrimSpace(hop))
			if err != nil || !p.has(address) {
				break
			}
			address = before.Unmap()
		}
	}
	if address.Is6() { // one household has a whole network
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}

// headers gives those of every reply.
func headers(tiles *pipeline.Tiles) http.Header {
	images, referrer := "'self' data:", "same-origin"
	if tiles != nil {
		// Tile servers ask which site calls them. The search in the URL stays here.
		images, referrer = images+" "+tiles.Origin(), "strict-origin-when-cross-origin"
	}
	return http.Header{
		"Content-Security-Policy": {
			"default-src 'self'; img-src " + images + "; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
		},
		"Cache-Control":              {"no-store"},
		"Cross-Origin-Opener-Policy": {"same-origin"},
		"Referrer-Policy":            {referrer},
		"X-Content-Type-Options":     {"nosniff"},
	}
}
