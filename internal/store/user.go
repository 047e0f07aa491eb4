package store

import (
	"context"
	"fmt"

	"github.com/garner/garner/record"
)

// Role says what a user may do. Each may do all that those before it may.
type Role uint8

const (
	// Visitor has not logged in, and can read public tables and use public forms.
	Visitor Role = iota
	// Viewer can read every table that is not hidden.
	Viewer
	// Editor can edit staff columns and use every form.
	Editor
	// Admin sees the rows of all organisations, unless they belong to one.
	Admin
)

// User is who asks. The zero User is a visitor.
type User struct {
	Name string
	Role Role
	// Organisation is the value of an owner column that marks the user's rows. With none, only an admin sees any such row.
	Organisation string
	// Client names where the request comes from, for rate limits.
	Client string
}

type userKey struct{}

// WithUser gives the context of a request by user.
func WithUser(ctx context.Context, user User) context.Context {
	return context.WithValue(ctx, userKey{}, user)
}

// UserOf gives who makes a request.
func UserOf(ctx context.Context) User {
	user, _ := ctx.Value(userKey{}).(User)
	return user
}

// Refusal is an error that the user caused and may read. All others are for the log alone.
type Refusal struct {
	Reason  Reason
	Message string
}

// Reason is the kind of a refusal.
type Reason uint8

const (
	Invalid   Reason = iota // the request makes no sense, or is past a limit
	Forbidden               // the user's role is not enough
	NotFound                // there is no such row or run, or none that the user may see
	TooOften                // past a rate limit
	Busy                    // a load held the write lock for too long, or an index is still being built
)

func (r *Refusal) Error() string { return r.Message }

// visible gives the condition on the rows, or versions, of a table that the user may see, or nil for all.
// It is the one place that decides this. Whether they may read the table at all is for the Model to say.
func (v *View) visible(t *Table) Filter {
	switch {
	case t.isWholeFor(v.User):
		return nil
	case v.User.Role == Visitor, v.User.Organisation == "":
		return Or{}
	}
	organisation, err := t.owner.checkValue(record.TextValue(v.User.Organisation))
	if err != nil || organisation.String() != v.User.Organisation {
		return Or{}
	}
	return Compare{t.owner, Equal, []record.Value{organisation}}
}

func (t *Table) isWholeFor(user User) bool {
	return t.owner == nil || user.Role == Admin && user.Organisation == ""
}

func refuse(reason Reason, format string, args ...any) error {
	return &Refusal{reason, fmt.Sprintf(format, args...)}
}
