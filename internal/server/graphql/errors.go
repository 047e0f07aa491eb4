package graphql

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/record"
)

// The codes in an error's extensions. They are Hasura's, where it has one.
const (
	badRequest  = "bad-request"
	unparsed    = "parse-failed"
	invalid     = "validation-failed"
	pastLimit   = "limit-exceeded"
	formFault   = "constraint-violation"
	editClashes = "conflict"
	unexpected  = "unexpected"
)

var refusalCodes = map[store.Reason]string{
	store.Invalid: invalid, store.Forbidden: "permission-error", store.NotFound: "not-found", store.TooOften: "rate-limit-exceeded", store.Busy: "busy",
}

var faultKinds = map[store.FaultKind]string{store.OtherFault: "other", store.Missing: "missing", store.Misfit: "misfit", store.Taken: "taken"}

// problem makes an error that the user may read. at may be nil.
func problem(code string, at *ast.Position, format string, args ...any) *gqlerror.Error {
	return &gqlerror.Error{Message: fmt.Sprintf(format, args...), Locations: locate(at), Extensions: map[string]any{"code": code}}
}

func locate(at *ast.Position) []gqlerror.Location {
	if at == nil {
		return nil
	}
	return []gqlerror.Location{{Line: at.Line, Column: at.Column}}
}

func internalError() *gqlerror.Error {
	return problem(unexpected, nil, "internal error; the server's log has the cause")
}

// shown gives what the user may read of an error in a field of a table, or nil if it is for the log alone.
func shown(err error, t *rowType) gqlerror.List {
	if own, ok := errors.AsType[*gqlerror.Error](err); ok {
		return gqlerror.List{problem(own.Extensions["code"].(string), nil, "%s", own.Message)}
	}
	if refusal, ok := errors.AsType[*store.Refusal](err); ok {
		return gqlerror.List{problem(refusalCodes[refusal.Reason], nil, "%s", refusal.Message)}
	}
	if conflict, ok := errors.AsType[*store.Conflict](err); ok {
		p := problem(editClashes, nil, "%s", conflict.Error())
		p.Extensions["field"] = t.nameOf(conflict.Column)
		p.Extensions["now"] = json.RawMessage(record.AppendJSON(nil, conflict.Now))
		p.Extensions["by"], p.Extensions["at"] = conflict.By, conflict.At.UTC()
		return gqlerror.List{p}
	}
	var list gqlerror.List
	faults, _ := errors.AsType[store.Faults](err)
	for _, fault := range faults {
		p := problem(formFault, nil, "%s", fault.Message)
		p.Extensions["kind"] = faultKinds[fault.Kind]
		if fault.Field != "" {
			p.Extensions["field"] = t.inputFor(fault.Field)
		}
		list = append(list, p)
	}
	return list
}

// appendErrors appends the errors member of a response.
func appendErrors(out []byte, list gqlerror.List) []byte {
	text, err := json.Marshal(list)
	if err != nil {
		text, _ = json.Marshal(gqlerror.List{internalError()})
	}
	return append(append(out, `"errors":`...), text...)
}
