package rest_test

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/garner/garner/connector/rest"
	"github.com/garner/garner/record"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// script answers by path and query. Lines such as "Link: x" before a blank one are headers, and three digits are a status.
type script map[string]string

func (s script) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	sent, _ := io.ReadAll(r.Body)
	reply, ok := s[r.RequestURI+string(sent)]
	if !ok {
		if reply, ok = s["*"]; !ok {
			reply = "404"
		}
	}
	if status, err := strconv.Atoi(reply); err == nil {
		w.WriteHeader(status)
		return
	}
	if head, body, found := strings.Cut(reply, "\n\n"); found {
		for line := range strings.Lines(head) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
			w.Header().Add(name, value)
		}
		reply = body
	}
	fmt.Fprint(w, reply)
}

// read gives the records' values, a record's joined by commas, and the cursor.
func read(ctx context.Context, config rest.Config, options rest.Options) (rows, cursor string, err error) {
	api, err := rest.New(config)
	if err != nil {
		return "", "", err
	}
	result, err := api.Fetch(ctx, options)
	if err != nil {
		return "", "", err
	}
	defer result.Close()
	reader, err := result.Source().Open(ctx)
	if err != nil {
		return "", "", err
	}
	var all []string
	err = record.EachRow(reader, func(row []record.Value) error {
		var cells []string
		for _, v := range row {
			if v.Kind != record.Absent {
				cells = append(cells, v.String())
			}
		}
		all = append(all, strings.Join(cells, ","))
		return nil
	})
	return strings.Join(all, " "), result.Cursor(), err
}

func TestReplies(t *testing.T) {
	const one, two = `{"data":[{"id":1}],`, `{"data":[{"id":2}],`
	paged := func(page rest.Page) rest.Config { return rest.Config{Records: "$.data[*]", Page: &page} }
	cursor, number := paged(rest.Page{By: "cursor", Path: "$.next", Param: "after"}), rest.Config{Page: &rest.Page{By: "number"}}
	for name, c := range map[string]struct {
		config      rest.Config
		server      script
		want, fault string
	}{
		"pages from 0": {config: paged(rest.Page{By: "number"}), fault: "page.start", server: script{
			"/?page=0": one + `"total":2}`, "/?page=1": two + `"total":2}`, "*": `{"data":[],"total":2}`,
		}},
		"only page 0":  {config: number, fault: "page.start", server: script{"/?page=0": `[{"id":1}]`, "*": "[]"}},
		"0 is another": {config: number, fault: "page.start", server: script{"/?page=0": `[{"id":1}]`, "/?page=1": `[{"id":2}]`, "*": "[]"}},
		"since, unpaged": {
			config: rest.Config{Records: "$.data[*]", Since: &rest.Since{Field: "id", Param: "from"}}, fault: "set page",
			server: script{"*": one + `"has_more":true}`},
		},
		"0 is page 1":  {config: number, want: "1", server: script{"/?page=0": `[{"id":1}]`, "/?page=1": `[{"id":1}]`, "*": "[]"}},
		"0 is refused": {config: number, want: "1", server: script{"/?page=0": "500", "/?page=1": `[{"id":1}]`, "*": "[]"}},

		"wrapper":  {server: script{"/": "{\"result\": [{\n\"id\": 1},\n{\"id\": 2}]}"}, want: "1 2"},
		"index":    {config: rest.Config{Records: "$[1].rows[*]"}, server: script{"/": `[{"rows":[{"a":0}]},{"rows":[{"a":1}]}]`}, want: "1"},
		"wildcard": {config: rest.Config{Records: "$.data.*"}, server: script{"/": `{"data":{"x":{"a":1},"y":{"a":2}}}`}, want: "1 2"},
		"lines":    {server: script{"/": "{\"a\":1}\n{\"a\":2}\n"}, want: "1 2"},
		"link header": {config: rest.Config{Page: &rest.Page{By: "link_header"}}, want: "1 2", server: script{
			"/":          "Link: </x>; title=\"a, <b>; rel=next\"; rel=prev\nLink: </y>; rel=last, <p?ids=1,2>; REL=\"first next\"\n\n" + `[{"id":1}]`,
			"/p?ids=1,2": `[{"id":2}]`,
		}},
		"relative next": {config: paged(rest.Page{By: "next_url", Path: "links.next-page"}), want: "1 2", server: script{
			"/": one + `"links":{"next-page":"?p=2"}}`, "/?p=2": two + `"links":{"next-page":null}}`,
		}},
		"long cursor": {config: cursor, want: "1 2", server: script{
			"/": one + `"next":9007199254740993}`, "/?after=9007199254740993": two + `"next":""}`,
		}},
		"last id": {config: paged(rest.Page{By: "cursor", Path: "$.data[-1].id"}), want: "0 5 1 2", server: script{
			"/": `{"data":[{"id":0},{"id":5},{"id":1}],"has_more":true}`, "/?cursor=1": two + `"has_more":false}`,
		}},
		"cursor in a header": {config: paged(rest.Page{By: "cursor", Header: "x-next"}), want: "1 2", server: script{
			"/": "X-Next: a+b=\n\n" + one + `"x":0}`, "/?cursor=a%2Bb%3D": two + `"x":0}`,
		}},
		"cursor in the body": {
			config: rest.Config{Body: `{"n":12345678901234567890}`, Page: &rest.Page{By: "cursor", Path: "$.next", Param: "v.after", In: "body"}},
			server: script{`/{"n":12345678901234567890}`: one + `"next":7}`, `/{"n":12345678901234567890,"v":{"after":7}}`: two + `"next":null}`},
			want:   "1 2",
		},
		"cursor beside no more": {config: cursor, server: script{"/": one + `"next":"a","meta":{"hasMore":false}}`}, want: "1"},
		"more but no cursor":    {config: cursor, server: script{"/": one + `"has_more":true}`}, fault: "names no next page"},
		"repeated cursor":       {config: cursor, server: script{"/": one + `"next":"a"}`, "*": two + `"next":"a"}`}, fault: "repeats an earlier cursor"},
		"null list":             {config: cursor, server: script{"/": one + `"next":"a"}`, "*": `{"data":null,"next":"a"}`}, want: "1"},
		"empty page on the way": {config: cursor, server: script{"/": `{"data":[],"next":"a"}`, "*": two + `"next":null}`}, want: "2"},
		"path missing":          {config: cursor, server: script{"/": one + `"next":"a"}`, "*": `{"message":"slow down"}`}, fault: "page 2: "},
		"error beside null":     {config: cursor, server: script{"/": `{"data":null,"errors":["no"]}`}, fault: "reports an error"},
		"HTML":                  {config: cursor, server: script{"/": "<!DOCTYPE html><p>Sign in"}, fault: "HTML page"},
		"cut short":             {config: cursor, server: script{"/": one}, fault: "ends too early"},
		"empty reply":           {config: cursor, server: script{"/": ""}, fault: "empty"},
		"failed status":         {config: cursor, server: script{"/": one + `"next":"a"}`, "*": `{"status":"error","data":null}`}, fault: "reports an error"},
		"error alone":           {server: script{"/": `{"error":{"code":7},"message":"no"}`}, fault: "reports an error"},
		"list of errors":        {server: script{"/": `{"errors":[{"id":"x"}],"data":null}`}, fault: "reports an error"},
		"errors asked for":      {config: rest.Config{Records: "errors"}, server: script{"/": `{"errors":[{"id":"x"}]}`}, want: "x"},
		"record with an error":  {server: script{"/": `{"job":1,"error":"no"}`}, want: "1,no"},
		"error within XML":      {config: rest.Config{Records: "i", Page: number.Page}, server: script{"/?page=1": `<l><i a="1"/></l>`, "*": "<l><error>busy</error></l>"}, fault: "reports an error"},
		"lines of text for CSV": {config: number, server: script{"/?page=1": "Content-Type: text/csv\n\nid,n\n1,a\n", "*": "Error\nToo busy\n"}, fault: "no column in common"},
		"no character set":      {server: script{"/": "Content-Type: text/csv; charset=binary\n\nn\nä\n"}, want: "ä"},
		"first page in the URL": {config: rest.Config{URL: "?page=0", Page: number.Page}, server: script{"/?page=0": `[{"id":1}]`, "*": "[]"}, want: "1"},
		"page ignored":          {config: number, server: script{"*": `[{"id":1}]`}, fault: "repeats page 1"},
		"object for a list":     {config: number, server: script{"/?page=1": `[{"id":1}]`, "*": `{"message":"x"}`}, fault: "no list"},
		"no content":            {config: number, server: script{"/?page=1": `[{"id":1}]`, "*": "204"}, want: "1"},
		"404 is no end":         {config: number, server: script{"/?page=1": `[{"id":1}]`}, fault: "end_status"},
		"unless told":           {config: paged(rest.Page{By: "number", EndStatus: []int{404}}), server: script{"/?page=1": one + `"x":0}`}, want: "1"},
		"total": {
			config: paged(rest.Page{By: "offset", Total: "n"}), server: script{"/?offset=0": one + `"n":2}`, "/?offset=1": two + `"n":2}`}, want: "1 2",
		},
		"short of total": {
			config: paged(rest.Page{By: "offset", Total: "n"}), server: script{"/?offset=0": one + `"n":2}`, "*": `{"data":[],"n":2}`}, fault: "1 of 2",
		},
		"max pages": {
			config: paged(rest.Page{By: "number", MaxPages: 1}), server: script{"/?page=1": one + `"x":0}`, "*": two + `"x":0}`}, fault: "max_pages",
		},
		"CSV": {config: number, want: "1,ä 2,b", server: script{
			"/?page=1": "Content-Type: text/csv; charset=latin1\n\nid,n\n1,\xe4\n", "/?page=2": "id,n\n2,b\n", "*": "id,n\n",
		}},
		"text for CSV": {config: number, server: script{"/?page=1": "Content-Type: text/csv\n\nid,n\n1,a\n", "*": "Too busy"}, fault: "another header"},
		"XML": {config: rest.Config{Records: "item", Page: &rest.Page{By: "cursor", Path: "$.list.next"}}, want: `1,["a","b"] 2,["c"]`, server: script{
			"/":          "<list><next>x</next><item><id>1</id><t>a</t><t>b</t></item></list>",
			"/?cursor=x": "<list><next/><item><id>2</id><t>c</t></item></list>",
		}},
		"XML error": {config: number, server: script{"/?page=1": `<l><i a="1"/><i a="2"/></l>`, "*": "<oops>busy</oops>"}, fault: "<oops>"},
		"XML around no records": {config: number, want: "1 2 3", server: script{
			"/?page=1": `<l><m><p>1</p></m><i a="1"/><i a="2"/></l>`, "/?page=2": `<l><m><p>2</p></m><i a="3"/></l>`, "*": "<l><m><p>3</p></m></l>",
		}},
		"XML path to no records": {config: rest.Config{Records: "i", Page: number.Page}, want: "1", server: script{
			"/?page=1": `<l><m><p>1</p></m><i a="1"/></l>`, "*": "<l><m><p>2</p></m></l>",
		}},
		"ids with a gap": {
			config: rest.Config{URL: "{id}", IDs: &rest.IDs{From: 1, To: 3}, Keep: []rest.Kept{{Name: "entry", From: "id"}}},
			server: script{"/1": `{"n":"a"}`, "/3": `{ }`}, want: "1,a 3",
		},
		"ids of CSV": {
			config: rest.Config{URL: "{id}.csv", IDs: &rest.IDs{From: 1, To: 2}, Keep: []rest.Kept{{Name: "entry", From: "id"}}},
			server: script{"/1.csv": "n\na\n", "/2.csv": "n\nb\n"}, want: "a,1 b,2",
		},
		"no id exists":     {config: rest.Config{URL: "{id}", IDs: &rest.IDs{From: 1, To: 3}}, fault: "none of the 3"},
		"since misspelt":   {config: rest.Config{Since: &rest.Since{Field: "at", Param: "s"}}, server: script{"/": `[{"id":1}]`}, fault: "since.field"},
		"bad records path": {config: rest.Config{Records: "$.data[?(@.a)]"}, fault: "filter step"},
		"bad page path":    {config: paged(rest.Page{By: "cursor", Path: "$.a["}), fault: "not a JSONPath"},
		"unfilled":         {config: rest.Config{URL: "{id}"}, fault: "placeholder"},
	} {
		t.Run(name, func(t *testing.T) {
			c.config.URL = serve(t, c.server.ServeHTTP) + "/" + c.config.URL
			got, _, err := read(t.Context(), c.config, rest.Options{})
			if got != c.want || (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
				t.Fatalf("got %q, %v; want %q, %q", got, err, c.want, c.fault)
			}
		})
	}
}

func TestIgnoredPagingEndsThoughRecordsVary(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, `[{"served":%q,"id":1}]`, r.URL) })
	_, _, err := read(t.Context(), rest.Config{URL: url, Page: &rest.Page{By: "number", MaxPages: 200}}, rest.Options{Key: []string{"id"}})
	if err == nil || !strings.Contains(err.Error(), "same key") {
		t.Fatal(err)
	}
}

func TestSignsOfUnreadRecordsAreNoted(t *testing.T) {
	url := serve(t, script{"/": `{"data":[{"id":1}],"has_more":true}`, "/?page=1": `{"data":[{"id":1}],"meta":{"total":9}}`, "*": `{"data":[]}`}.ServeHTTP)
	for want, page := range map[string]*rest.Page{"more records": nil, "counts 9 records, but gave 1": {By: "number"}} {
		api, _ := rest.New(rest.Config{URL: url, Page: page})
		result, err := api.Fetch(t.Context(), rest.Options{})
		if err != nil {
			t.Fatal(err)
		}
		reader, _ := result.Source().Open(t.Context())
		if notes := fmt.Sprint(reader.(record.Describer).Notes()); !strings.Contains(notes, want) {
			t.Errorf("%s lacks %q", notes, want)
		}
		result.Close()
	}
}

func TestSecretsOfTheBodyStayOutOfErrors(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		sent, _ := io.ReadAll(r.Body)
		http.Error(w, "bad: "+string(sent), http.StatusBadRequest)
	})
	for _, body := range []rest.Body{`{"q":"shown","login":{"apiKey": "hush\"hush"}}`, "q=shown&password=hush", "<r><q>shown</q><token>hush</token></r>"} {
		_, _, err := read(t.Context(), rest.Config{URL: url, Body: body}, rest.Options{})
		if text := fmt.Sprint(err); strings.Contains(text, "hush") || !strings.Contains(text, "shown") {
			t.Error(text)
		}
	}
}

func writeRange(w io.Writer, from, to int) {
	var records []string
	for id := from; id < to; id++ {
		records = append(records, fmt.Sprintf(`{"id":%d}`, id))
	}
	fmt.Fprintf(w, "[%s]", strings.Join(records, ","))
}

func TestEveryRecordComesOnceAndInOrder(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		total, limit, size, by := random.IntN(200), 1+random.IntN(20), random.IntN(30), []string{"offset", "number"}[seed%2]
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			number := func(name string) int { n, _ := strconv.Atoi(r.FormValue(name)); return n }
			asked := number("limit") + number("per_page")
			if asked == 0 {
				asked = limit
			}
			from, count := number("offset"), min(asked, limit)
			switch {
			case by == "number" && seed%4 == 1:
				from = (number("page") - 1) * count
			case by == "number":
				from = (number("page") - 1) * asked
			case seed%4 == 0 && from%7 == 3:
				count = count/2 + 1
			}
			writeRange(w, from, min(from+count, total))
		})
		var want []string
		for id := range total {
			want = append(want, strconv.Itoa(id))
		}
		got, _, err := read(t.Context(), rest.Config{URL: url, Page: &rest.Page{By: by, Size: size}}, rest.Options{Key: []string{"id"}})
		if err != nil || got != strings.Join(want, " ") {
			t.Fatalf("seed %d: %d records by %s, %d asked, %d given: %v, %s", seed, total, by, size, limit, err, got)
		}
	}
}

func TestPagesAreFetchedAtOnce(t *testing.T) {
	var together sync.WaitGroup
	together.Add(8)
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		offset, _ := strconv.Atoi(r.FormValue("offset"))
		if offset >= 1 && offset <= 8 {
			together.Done()
			together.Wait()
		}
		writeRange(w, offset, min(offset+1, 10))
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if got, _, err := read(ctx, rest.Config{URL: url, Page: &rest.Page{By: "offset", Size: 1}}, rest.Options{}); got != "0 1 2 3 4 5 6 7 8 9" {
		t.Fatal(got, err)
	}
}

func TestSince(t *testing.T) {
	for want, values := range map[string][]string{
		"2024-01-01T09:30:00.50-01:00":   {`"2024-01-01T12:00:00+02:00"`, `"2024-01-01T09:30:00.50-01:00"`, `null`, `"2024-01-01T10:30:00Z"`},
		"2024-01-01T00:00:00.000000002Z": {`"2024-01-01T00:00:00.000000001Z"`, `"2024-01-01T00:00:00.000000002Z"`, `"2024-01-01T00:00:00Z"`},
		"Mon, 05 Feb 2024 10:00:00 GMT":  {`"Wed, 31 Jan 2024 10:00:00 GMT"`, `"Mon, 05 Feb 2024 10:00:00 GMT"`},
		"90071992547409930001":           {`99`, `90071992547409930000`, `90071992547409930001`},
		"2024-01-01 09:00:00-05:00":      {`"2024-01-01 12:00:00+02:00"`, `"2024-01-01 09:00:00-05:00"`, `"2024-01-01 08:00:00-05:00"`},
		"10.50":                          {`9`, `10.50`, `1e1`},
		"10":                             {`"9"`, `"10"`},
	} {
		var sent []string
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if sent = append(sent, r.FormValue("s")); len(sent) > 1 {
				fmt.Fprint(w, "[]")
				return
			}
			fmt.Fprintf(w, `[{"at":0,"m":{"at":%s}}]`, strings.Join(values, `}},{"m":{"at":`))
		})
		config, cursor := rest.Config{URL: url, Since: &rest.Since{Field: "m.at", Param: "s", Start: "start"}}, ""
		for range 3 {
			var err error
			if _, cursor, err = read(t.Context(), config, rest.Options{Cursor: cursor}); err != nil {
				t.Fatal(err)
			}
		}
		if sent[0] != "start" || sent[1] != want || sent[2] != want {
			t.Errorf("sent %q, want %q", sent, want)
		}
	}
}

func TestNextPageElsewhereGetsNoCredentials(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `[{"seen":%q}]`, r.URL.RawQuery+r.Header.Get("Authorization")+r.Header.Get("X-Key"))
	})
	config := rest.Config{Page: &rest.Page{By: "link_header"}}
	config.URL = serve(t, script{"*": "Link: <" + other + "?api_key=hush&p=2>; rel=next\n\n[]"}.ServeHTTP) + "?api_key=hush"
	config.Auth.Bearer, config.Headers = "hush", map[string]string{"X-Key": "hush"}
	if got, _, err := read(t.Context(), config, rest.Options{}); got != "p=2" {
		t.Fatal(got, err)
	}
}

func Example() {
	server := httptest.NewServer(script{
		"/":         `{"data": [{"title": "first"}], "next": "b"}`,
		"/?after=b": `{"data": [{"title": "second"}], "next": null}`,
	})
	defer server.Close()

	api, _ := rest.New(rest.Config{URL: server.URL, Records: "$.data[*]", Page: &rest.Page{By: "cursor", Path: "$.next", Param: "after"}})
	result, _ := api.Fetch(context.Background(), rest.Options{})
	defer result.Close()
	reader, _ := result.Source().Open(context.Background())
	_ = record.EachRow(reader, func(row []record.Value) error {
		fmt.Println(row[0])
		return nil
	})
	// Output:
	// first
	// second
}
