// Package auth knows who makes a request: it keeps accounts, checks passwords and tokens, and holds sessions.
package auth

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/warehouse"
)

var roles = map[string]store.Role{"viewer": store.Viewer, "editor": store.Editor, "admin": store.Admin}

// Limits, in characters.
const (
	shortestPassword = 8
	longestText      = 256
)

// Change is a new account, or what is to be different about one. Empty fields stay as they are.
type Change struct {
	Name string
	// Role is viewer, editor or admin. A new account's default is viewer.
	Role string
	// Organisation, if not nil, may be empty, for none.
	Organisation    *string
	Password, Token string
	// Update says that the account exists. Otherwise it must not, so that nobody's is overwritten by mistake.
	Update bool
}

// Save adds an account, or changes one. A new password ends its sessions, and a new token replaces the old.
func Save(ctx context.Context, db *warehouse.Warehouse, c Change) (saved warehouse.Account, err error) {
	if err := c.validate(); err != nil {
		return saved, err
	}
	var given warehouse.Account
	if c.Password != "" {
		given.PasswordHash = hashPassword(c.Password)
	}
	if c.Token != "" {
		given.TokenHash = hashToken(c.Token)
	}
	err = change(ctx, db, func(accounts []warehouse.Account) ([]warehouse.Account, error) {
		at := position(accounts, c.Name)
		switch {
		case at >= 0 && !c.Update:
			return nil, fmt.Errorf("there is a user %s already; --update changes that one", accounts[at].Name)
		case at < 0 && c.Update:
			return nil, unknown(c.Name)
		case at < 0:
			at, accounts = len(accounts), append(accounts, warehouse.Account{Name: c.Name, Role: "viewer"})
		}
		a := &accounts[at]
		a.Role, a.PasswordHash, a.TokenHash = cmp.Or(c.Role, a.Role), cmp.Or(given.PasswordHash, a.PasswordHash), cmp.Or(given.TokenHash, a.TokenHash)
		if c.Organisation != nil {
			a.Organisation = *c.Organisation
		}
		saved = *a
		return accounts, nil
	})
	return saved, err
}

func (c Change) validate() error {
	usagef := func(format string, args ...any) error {
		return &warehouse.UsageError{Message: fmt.Sprintf(format, args...)}
	}
	const advice = "must be text of up to %d characters, with no control character and no space at its ends"
	switch length := utf8.RuneCountInString(c.Password); {
	case c.Name == "" || !isPlain(c.Name):
		return usagef("a user's name "+advice, longestText)
	case c.Organisation != nil && !isPlain(*c.Organisation):
		return usagef("an organisation "+advice, longestText)
	case c.Role != "" && roles[c.Role] == store.Visitor:
		return usagef("a role is viewer, editor or admin")
	case c.Password != "" && (length < shortestPassword || length > longestText):
		return usagef("a password has from %d to %d characters", shortestPassword, longestText)
	}
	return nil
}

func isPlain(text string) bool {
	return utf8.ValidString(text) && utf8.RuneCountInString(text) <= longestText &&
		text == strings.TrimSpace(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

// Remove deletes an account, and so ends its sessions and its token.
func Remove(ctx context.Context, db *warehouse.Warehouse, name string) error {
	return change(ctx, db, func(accounts []warehouse.Account) ([]warehouse.Account, error) {
		at := position(accounts, name)
		if at < 0 {
			return nil, unknown(name)
		}
		return slices.Delete(accounts, at, at+1), nil
	})
}

// change returns only when no server can go by the old accounts any more.
func change(ctx context.Context, db *warehouse.Warehouse, edit func([]warehouse.Account) ([]warehouse.Account, error)) error {
	if err := db.ChangeAccounts(ctx, edit); err != nil {
		return err
	}
	time.Sleep(freshFor)
	return nil
}

func unknown(name string) error {
	return fmt.Errorf("there is no user %s; 'garner user list' lists them", name)
}

// fold makes one of the ways in which people type a name.
func fold(name string) string { return strings.ToLower(norm.NFC.String(strings.TrimSpace(name))) }

func position(accounts []warehouse.Account, name string) int {
	return slices.IndexFunc(accounts, func(a warehouse.Account) bool { return fold(a.Name) == fold(name) })
}
