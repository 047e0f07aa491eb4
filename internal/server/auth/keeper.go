package auth

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/garner/garner/internal/ratelimit"
	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/warehouse"
)

// freshFor is how long a server goes by the accounts that it has read.
const freshFor = 100 * time.Millisecond

// Keeper tells who makes a request. It is safe for concurrent use.
type Keeper struct {
	db       *warehouse.Warehouse
	sessions sessions
	// hadUsers never turns false, so that removing the last user does not open the server to all.
	hadUsers atomic.Bool
	// hashing bounds the memory that logins take at once.
	hashing chan struct{}
	// The tightest limit is by both, so that neither a stranger nor a colleague behind the same router locks a user out.
	byClient, byName, byBoth *ratelimit.Limiter

	reading sync.Mutex
	latest  atomic.Pointer[directory]
}

// directory is the accounts as they were at a time, or later.
type directory struct {
	at              time.Time
	byName, byToken map[string]warehouse.Account
}

// NewKeeper reads the accounts of a warehouse.
func NewKeeper(ctx context.Context, db *warehouse.Warehouse) (*Keeper, error) {
	k := &Keeper{
		db: db, hashing: make(chan struct{}, 2),
		byClient: ratelimit.New(2*time.Second, 60), byName: ratelimit.New(6*time.Second, 60), byBoth: ratelimit.New(time.Minute, 10),
	}
	k.latest.Store(&directory{})
	_, err := k.directory(ctx)
	return k, err
}

func (k *Keeper) directory(ctx context.Context) (*directory, error) {
	oldest := time.Now().Add(-freshFor)
	if d := k.latest.Load(); d.at.After(oldest) {
		return d, nil
	}
	k.reading.Lock()
	defer k.reading.Unlock()
	if d := k.latest.Load(); d.at.After(oldest) {
		return d, nil
	}
	d := &directory{time.Now(), map[string]warehouse.Account{}, map[string]warehouse.Account{}}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	accounts, err := k.db.Accounts(ctx)
	if err != nil {
		return nil, err
	}
	for _, a := range accounts {
		d.byName[fold(a.Name)], d.byToken[a.TokenHash] = a, a
		k.hadUsers.Store(true)
	}
	k.latest.Store(d)
	return d, nil
}

// HadUsers reports whether the warehouse has had an account at any time since the keeper was made.
func (k *Keeper) HadUsers() bool { return k.hadUsers.Load() }

// ErrBadToken is the error of a request whose token is no account's.
var ErrBadToken = &store.Refusal{Reason: store.Forbidden, Message: "the token is not valid; 'garner user add NAME --token' makes one"}

// Identify gives the user whose token or session a request has, or else a visitor.
func (k *Keeper) Identify(r *http.Request) (store.User, error) {
	d, err := k.directory(r.Context())
	if err != nil {
		return store.User{}, err
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		account, ok := d.byToken[hashToken(strings.TrimSpace(token))]
		if !ok {
			return store.User{}, ErrBadToken
		}
		return userOf(account), nil
	}
	if s, ok := k.sessions.of(r); ok && d.byName[s.name].PasswordHash == s.passwordHash {
		return userOf(d.byName[s.name]), nil
	}
	return store.User{}, nil
}

func userOf(a warehouse.Account) store.User {
	return store.User{Name: a.Name, Role: roles[a.Role], Organisation: a.Organisation}
}

// Login starts a session if the password is right.
func (k *Keeper) Login(w http.ResponseWriter, r *http.Request, name, password string) error {
	name = fold(name)
	// A name may be long, or a password in the wrong field, so the limits keep its hash.
	client, named := store.UserOf(r.Context()).Client, hashToken(name)
	if !k.byBoth.Allow(client+named) || !k.byClient.Allow(client) || !k.byName.Allow(named) {
		return &store.Refusal{Reason: store.TooOften, Message: "too many attempts to log in; try again in a minute"}
	}
	d, err := k.directory(r.Context())
	if err != nil {
		return err
	}
	select {
	case k.hashing <- struct{}{}:
		defer func() { <-k.hashing }()
	case <-r.Context().Done():
		return r.Context().Err()
	}
	hash := d.byName[name].PasswordHash
	if !matches(password, hash) {
		return &store.Refusal{Reason: store.Forbidden, Message: "the name or the password is wrong"}
	}
	k.sessions.start(w, r, session{name: name, passwordHash: hash})
	return nil
}

// Logout ends the request's session.
func (k *Keeper) Logout(w http.ResponseWriter, r *http.Request) { k.sessions.end(w, r) }
