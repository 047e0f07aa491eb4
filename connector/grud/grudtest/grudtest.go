// Package grudtest is a stand-in for the reading half of a GRUD server, for tests and benchmarks.
package grudtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Table is a table with each object as the server sends it.
type Table struct {
	ID int64
	// Definition is the table's object, without columns and rows.
	Definition, Columns json.RawMessage
	Rows                []Row
}

// Row is a row of a table.
type Row struct {
	JSON     json.RawMessage
	Archived bool
	// Hidden rows are counted and take up a place in a page, but are not sent, as under row permissions.
	Hidden bool
}

// Server is an http.Handler. Once it serves, its fields are changed only through Edit.
type Server struct {
	Tables []*Table
	// Files holds the content of attachments by path, such as /files/UUID/de/a.png.
	Files map[string][]byte
	// NoStructure makes it a server from before /structure.
	NoStructure bool

	mu sync.RWMutex
}

// Parse gives a server for {"tables": [...]}, in which each table has its columns and a list of rows.
func Parse(dataset []byte) (*Server, error) {
	var parsed struct{ Tables []map[string]json.RawMessage }
	if err := json.Unmarshal(dataset, &parsed); err != nil {
		return nil, err
	}
	s := &Server{}
	for _, object := range parsed.Tables {
		t := &Table{Columns: object["columns"]}
		var rows []json.RawMessage
		if err := cmp.Or(json.Unmarshal(object["id"], &t.ID), json.Unmarshal(object["rows"], &rows)); err != nil {
			return nil, err
		}
		for _, row := range rows {
			var flags struct{ Archived bool }
			if err := json.Unmarshal(row, &flags); err != nil {
				return nil, err
			}
			t.Rows = append(t.Rows, Row{JSON: row, Archived: flags.Archived})
		}
		delete(object, "columns")
		delete(object, "rows")
		t.Definition, _ = json.Marshal(object) // it has just been decoded
		s.Tables = append(s.Tables, t)
	}
	return s, nil
}

// Edit calls change between two requests.
func (s *Server) Edit(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.RLock()
	status, body := s.answer(r)
	s.mu.RUnlock()
	if status != http.StatusOK {
		http.Error(w, http.StatusText(status), status)
		return
	}
	if !strings.HasPrefix(r.URL.Path, "/files/") {
		w.Header().Set("Content-Type", "application/json")
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // the client may have gone
}

func (s *Server) answer(r *http.Request) (status int, body []byte) {
	if content, found := s.Files[r.URL.Path]; found {
		return http.StatusOK, content
	}
	if r.URL.Path == "/tables" || (r.URL.Path == "/structure" && !s.NoStructure) {
		var tables [][]byte
		for _, t := range s.Tables {
			if r.URL.Path == "/tables" {
				tables = append(tables, t.Definition)
			} else {
				tables = append(tables, with(t.Definition, "columns", t.Columns))
			}
		}
		return http.StatusOK, fmt.Appendf(nil, `{"status":"ok","tables":[%s]}`, bytes.Join(tables, []byte(",")))
	}
	for _, t := range s.Tables {
		switch path := fmt.Sprintf("/tables/%d", t.ID); r.URL.Path {
		case path:
			return http.StatusOK, with(t.Definition, "status", []byte(`"ok"`))
		case path + "/columns":
			return http.StatusOK, with([]byte(`{"status":"ok"}`), "columns", t.Columns)
		case path + "/rows":
			return t.page(r)
		}
	}
	return http.StatusNotFound, nil
}

func with(object []byte, key string, value []byte) []byte {
	return fmt.Appendf(nil, `%s,%q:%s}`, object[:len(object)-1], key, value)
}

func (t *Table) page(r *http.Request) (status int, body []byte) {
	query, rows := r.URL.Query(), t.Rows
	if query.Has("archived") {
		archived, err := strconv.ParseBool(query.Get("archived"))
		if err != nil {
			return http.StatusUnprocessableEntity, nil
		}
		rows = slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return row.Archived != archived })
	}
	offset, offsetErr := strconv.Atoi(cmp.Or(query.Get("offset"), "0"))
	limit, limitErr := strconv.Atoi(cmp.Or(query.Get("limit"), strconv.Itoa(len(rows))))
	if offsetErr != nil || limitErr != nil {
		return http.StatusUnprocessableEntity, nil
	}
	if offset < 0 || limit < 0 {
		return http.StatusBadRequest, nil
	}
	rest := rows[min(offset, len(rows)):]
	var sent [][]byte
	for _, row := range rest[:min(limit, len(rest))] {
		if !row.Hidden {
			sent = append(sent, row.JSON)
		}
	}
	head := fmt.Appendf(nil, `{"status":"ok","page":{"offset":%d,"limit":%d,"totalSize":%d},"rows":[`, offset, limit, len(rows))
	return http.StatusOK, slices.Concat(head, bytes.Join(sent, []byte(",")), []byte("]}"))
}
