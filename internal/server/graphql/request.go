package graphql

import (
	"bytes"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/garner/garner/internal/jsontree"
)

// request is what was sent, by GET or POST.
type request struct {
	query, operationName string
	// variables is an object in tree, or None.
	tree      *jsontree.Tree
	variables jsontree.Node
}

// malformed is the error of an HTTP request that is no GraphQL request.
type malformed struct {
	status  int
	message string
}

func bad(format string, args ...any) *malformed {
	return &malformed{http.StatusBadRequest, fmt.Sprintf(format, args...)}
}

const usage = `send JSON such as {"query": "{ __typename }"} by POST, or the parameter query by GET`

func (r *request) read(w http.ResponseWriter, from *http.Request, body *bytes.Buffer) (err *malformed) {
	r.variables = jsontree.None
	switch from.Method {
	case http.MethodGet, http.MethodHead:
		err = r.readURL(from.URL.RawQuery)
	case http.MethodPost:
		err = r.readBody(w, from, body)
	default:
		w.Header().Set("Allow", "GET, HEAD, POST")
		return &malformed{http.StatusMethodNotAllowed, usage}
	}
	switch {
	case err != nil:
		return err
	case r.query == "":
		return bad("the request has no query; %s", usage)
	case !utf8.ValidString(r.query):
		return bad("the query is not UTF-8")
	}
	return nil
}

func (r *request) readURL(raw string) *malformed {
	parameters, err := url.ParseQuery(raw)
	if err != nil {
		return bad("the URL's parameters cannot be read: %v", err)
	}
	r.query, r.operationName = parameters.Get("query"), parameters.Get("operationName")
	if text := parameters.Get("variables"); text != "" {
		if err := r.tree.Parse([]byte(text)); err != nil {
			return bad("variables: %v", err)
		}
		return r.takeVariables(jsontree.Root)
	}
	return nil
}

// readBody takes only types that a page of another site cannot send unasked.
func (r *request) readBody(w http.ResponseWriter, from *http.Request, body *bytes.Buffer) *malformed {
	kind := from.Header.Get("Content-Type")
	if kind != plainJSON {
		var parameters map[string]string
		kind, parameters, _ = mime.ParseMediaType(kind)
		if charset := strings.ToLower(parameters["charset"]); (kind != plainJSON && kind != "application/graphql") || (charset != "" && charset != "utf-8") {
			return &malformed{http.StatusUnsupportedMediaType, "the body must be UTF-8, with the header Content-Type: application/json"}
		}
	}
	if _, err := body.ReadFrom(http.MaxBytesReader(w, from.Body, maxBodyBytes)); err != nil {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return &malformed{http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than the limit of %d MiB", maxBodyBytes>>20)}
		}
		return bad("the body did not arrive whole")
	}
	if kind != plainJSON {
		r.query = strings.TrimPrefix(body.String(), "\uFEFF")
		return nil
	}
	return r.readJSON(body.Bytes())
}

func (r *request) readJSON(body []byte) *malformed {
	if err := r.tree.Parse(body); err != nil {
		return bad("%v; %s", err, usage)
	}
	if r.tree.Kind(jsontree.Root) != '{' {
		return bad("the body must be one JSON object; %s", usage)
	}
	for member := range r.tree.Members(jsontree.Root) {
		name, kind := r.tree.Name(member), r.tree.Kind(member)
		switch {
		case kind == 'n':
		case string(name) == "query" && kind == '"':
			r.query = string(r.tree.Text(member))
		case string(name) == "operationName" && kind == '"':
			r.operationName = string(r.tree.Text(member))
		case string(name) == "query" || string(name) == "operationName":
			return bad("%s must be a string", name)
		case string(name) == "extensions" && kind != '{':
			return bad("extensions must be an object")
		case string(name) == "variables":
			if err := r.takeVariables(member); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *request) takeVariables(node jsontree.Node) *malformed {
	switch kind := r.tree.Kind(node); {
	case kind == 'n':
	case kind != '{':
		return bad("variables must be a JSON object")
	case r.tree.End(node)-node > maxTokens:
		return &malformed{http.StatusRequestEntityTooLarge, fmt.Sprintf("the variables hold more values than the limit of %d", maxTokens)}
	default:
		r.variables = node
	}
	return nil
}

// The media types of a response. Under the second, a request that cannot be run has the status 400.
const (
	plainJSON   = "application/json"
	graphQLJSON = "application/graphql-response+json"
)

// responseType picks by an Accept header. Old clients know only plain JSON, so the other must be asked for by name.
func responseType(accept string) string {
	if !strings.Contains(accept, graphQLJSON) {
		return plainJSON
	}
	quality := map[string]float64{}
	for item := range strings.SplitSeq(accept, ",") {
		if kind, parameters, err := mime.ParseMediaType(item); err == nil {
			if quality[kind], err = strconv.ParseFloat(parameters["q"], 64); err != nil {
				quality[kind] = 1
			}
		}
	}
	if quality[graphQLJSON] > 0 && quality[graphQLJSON] >= quality[plainJSON] {
		return graphQLJSON
	}
	return plainJSON
}
