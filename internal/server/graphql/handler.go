// Package graphql answers GraphQL over HTTP, with a schema made from the tables that a user may use. Its names are Hasura's.
//
// A [store.Model] is made into a schema once, and a request's text into a validated document with a plan once.
// For each request, the plan's arguments are then bound to calls of the store, and those are executed, straight into JSON.
package graphql

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/garner/garner/internal/jsontree"
	"github.com/garner/garner/internal/store"
)

// keptSchemas is enough for every kind of user.
const keptSchemas = 8

type handler struct {
	refresher
	log     *slog.Logger
	schemas cache[*store.Model, *schema]
	// building lets one request make a schema for all that wait for it.
	building sync.Mutex
}

// New gives the handler of the API. It takes the user from the request's context, and logs the errors that it does not show.
func New(s *store.Store, log *slog.Logger) http.Handler {
	return &handler{refresher: newRefresher(s), log: log, schemas: cache[*store.Model, *schema]{capacity: keptSchemas}}
}

// buffers is the memory that one request passes on to another.
type buffers struct {
	body bytes.Buffer
	tree jsontree.Tree
	// out holds the response, and text the rows that are yet to be put into it.
	out, text []byte
	spans     []span
	path      []step
}

// keptBytes is the most memory that is worth passing on.
const keptBytes = 1 << 20

var pool = sync.Pool{New: func() any { return &buffers{} }}

func (b *buffers) release() {
	if b.body.Cap()+cap(b.out)+cap(b.text) <= keptBytes {
		b.body.Reset()
		b.out = b.out[:0]
		pool.Put(b)
	}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b := pool.Get().(*buffers)
	defer b.release()
	kind := responseType(r.Header.Get("Accept"))
	status, refused := h.answer(w, r, b)
	if refused != nil {
		b.out = append(appendErrors(append(b.out, '{'), refused), '}')
		if status == http.StatusOK && kind == graphQLJSON {
			status = http.StatusBadRequest
		}
	}
	header := w.Header()
	header["Content-Type"] = contentTypes[kind]
	header["Content-Length"] = []string{strconv.Itoa(len(b.out))}
	w.WriteHeader(status)
	_, _ = w.Write(b.out) // a client that has gone needs no word of it
}

var contentTypes = map[string][]string{plainJSON: {plainJSON + "; charset=utf-8"}, graphQLJSON: {graphQLJSON + "; charset=utf-8"}}

// answer puts the response into b.out, or gives the errors of a request that cannot be run.
func (h *handler) answer(w http.ResponseWriter, r *http.Request, b *buffers) (status int, refused gqlerror.List) {
	asked := request{tree: &b.tree}
	if err := asked.read(w, r, &b.body); err != nil {
		return err.status, gqlerror.List{problem(badRequest, nil, "%s", err.message)}
	}
	ctx, cancel := context.WithTimeout(r.Context(), maxTime)
	defer cancel()
	j, err := h.prepare(ctx, &asked)
	switch {
	case err != nil && ctx.Err() != nil:
		return http.StatusServiceUnavailable, gqlerror.List{errTooSlow}
	case err != nil:
		h.log.ErrorContext(ctx, "cannot make the GraphQL schema", "error", err)
		return http.StatusInternalServerError, gqlerror.List{internalError()}
	case j.mutates && r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		return http.StatusMethodNotAllowed, gqlerror.List{problem(badRequest, nil, "a mutation must be sent by POST")}
	case j.refused == nil:
		(&execution{job: j, buffers: b, ctx: ctx, store: h.store, log: h.log}).run()
	}
	return http.StatusOK, j.refused
}

// job is a request that is ready to run, unless it is refused.
type job struct {
	view      *store.View
	schema    *schema
	mutates   bool
	variables variables
	plan      *plan
	calls     []call
	refused   gqlerror.List
}

// prepare has the catalog read first wherever a load that has just ended could make a difference.
func (h *handler) prepare(ctx context.Context, r *request) (*job, error) {
	view, err := h.store.View(ctx)
	if err != nil {
		return nil, err
	}
	j, err := h.prepareFor(view, r)
	if err != nil || !j.needsNewestSchema() {
		return j, err
	}
	if err := h.refresh(ctx); err != nil {
		if ctx.Err() == nil {
			h.log.ErrorContext(ctx, "cannot read the catalog", "error", err)
		}
		return j, nil
	}
	if view, err = h.store.View(ctx); err != nil || view.Model == j.view.Model {
		return j, err
	}
	return h.prepareFor(view, r)
}

func (j *job) needsNewestSchema() bool {
	if j.refused == nil {
		return j.plan.introspective
	}
	return slices.ContainsFunc(j.refused, func(err *gqlerror.Error) bool { return err.Extensions["code"] == invalid })
}

func (h *handler) prepareFor(view *store.View, r *request) (*job, error) {
	s, err := h.schemaOf(view.Model)
	if err != nil {
		return nil, err
	}
	j := &job{view: view, schema: s}
	var d *document
	if d, j.refused = s.document(r.query); j.refused == nil {
		if err := j.take(d, r); err != nil {
			j.refused = gqlerror.List{err}
		}
	}
	return j, nil
}

// take fills the job from the operation that a request names.
func (j *job) take(d *document, r *request) *gqlerror.Error {
	o, err := d.operation(r.operationName)
	if err != nil {
		return err
	}
	j.mutates, j.plan = o.Operation == ast.Mutation, o.plan
	if j.variables, err = j.schema.readVariables(o.OperationDefinition, r.tree, r.variables); err != nil {
		return err
	}
	if j.plan.conditional {
		if j.plan, err = (&planner{schema: j.schema, obeys: true, variables: j.variables}).planOperation(o.OperationDefinition); err != nil {
			return err
		}
	}
	j.calls, err = bind(j.plan, j.variables)
	return err
}

func (h *handler) schemaOf(model *store.Model) (*schema, error) {
	if s, found := h.schemas.get(model); found {
		return s, nil
	}
	h.building.Lock()
	defer h.building.Unlock()
	if s, found := h.schemas.get(model); found {
		return s, nil
	}
	s, err := newSchema(model)
	if err == nil {
		h.schemas.put(model, s)
	}
	return s, err
}
