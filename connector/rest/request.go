package rest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/garner/garner/internal/httpclient"
)

// parameter is a value for the query or the body: a string, an integer or a json.Number.
type parameter struct {
	name, in string
	value    any
}

var mediaTypes = map[string]string{
	"": "application/json, */*;q=0.5", "json": "application/json", "jsonl": "application/x-ndjson",
	"xml": "application/xml", "csv": "text/csv", "tsv": "text/tab-separated-values",
}

// request gives the request for an address with some parameters set.
func (c *Config) request(address url.URL, parameters []parameter) (httpclient.Request, error) {
	var members []parameter
	for _, p := range parameters {
		if p.in == "body" {
			members = append(members, p)
		} else {
			httpclient.SetParam(&address, p.name, fmt.Sprint(p.value))
		}
	}
	req := httpclient.Request{
		Method: c.Method, URL: address.String(), Body: []byte(c.Body), Header: http.Header{"Accept": {mediaTypes[c.Format]}},
	}
	if len(members) > 0 {
		var err error
		if req.Body, err = withMembers(c.Body, members); err != nil {
			return req, err
		}
	}
	switch start := bytes.TrimSpace(req.Body); {
	case len(start) == 0:
	case start[0] == '{' || start[0] == '[':
		req.Header.Set("Content-Type", "application/json")
	case start[0] == '<':
		req.Header.Set("Content-Type", "application/xml")
	default:
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	return req, nil
}

func withMembers(body Body, members []parameter) ([]byte, error) {
	object := map[string]any{}
	if body != "" {
		parsed, _ := decodeJSON([]byte(body))
		if object, _ = parsed.(map[string]any); object == nil {
			return nil, errors.New("the body is not a JSON object")
		}
	}
	for _, member := range members {
		put(object, strings.Split(member.name, "."), member.value)
	}
	return json.Marshal(object)
}

func put(object map[string]any, path []string, value any) {
	for _, name := range path[:len(path)-1] {
		inner, ok := object[name].(map[string]any)
		if !ok {
			inner = map[string]any{}
			object[name] = inner
		}
		object = inner
	}
	object[path[len(path)-1]] = value
}

// decodeJSON keeps every digit of a number.
func decodeJSON(text []byte) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}
