package html_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/html"
	"github.com/garner/garner/format/internal/doctest"
)

func TestTables(t *testing.T) {
	const two = `<table id=nav><tr><td>Home<td>About</table>
		<table id=a><caption>Old stock</caption><tr><th>x<th>y<tr><td>1<td>2</table>
		<table id=b><tr><th>id<th>n<tr><td>3<td>4</table>`
	doctest.Run(t, html.Format, map[string]doctest.Case{
		"end tags left out": {In: `<TABLE><tr><th>a<th>b<tr><td>1<td>x<tr><td>2</TABLE>`, Want: "a=1 b=x | a=2 b=null"},
		"text": {
			In:   "<table><tr><th> a\n b <tr><td>x&amp;<b>y</b><br>z&nbsp; <script>'<td>'</script><!-- c --><p>w</table>",
			Want: "a b=x&y z w",
		},
		"spans": {
			In:   `<table><tr><th>a<th>b<th>c<tr><td rowspan=2>1<td colspan=2>2<tr><td>3<td rowspan=0>4<tr><td>5<td>6</table>`,
			Want: "a=1 b=2 c=2 | a=1 b=3 c=4 | a=5 b=6 c=4",
		},
		"a span ends with its section": {
			In:   `<table><thead><tr><th rowspan=9>a<th>b<tbody><tr><td>1<td colspan=99999999999999999999>2</table>`,
			Want: "a=1 b=2",
		},
		"header of two rows": {
			In:   `<table><tr><th rowspan=2>id<th colspan=2>Price<tr><th>Net<th>Gross<tr><td>1<td>2<td>3</table>`,
			Want: "id=1 Price Net=2 Price Gross=3",
		},
		"title, heading and repeated header": {
			In: `<table><tr><th colspan=2>Stock<tr><th>a<th>b<tr><th colspan=2>Fruit<tr><th>1<td>2<tr><td><td><tr><th>a<th>b</table>`,
			Want: `a=1 b=2 | header in row 2; skipped the title "Stock" | rows skipped that repeat the header: 1 | ` +
				`headings skipped that span the table: 1, such as "Fruit"`,
		},
		"no th":              {In: `<table><tr><td>a<td>b<tr><td>1<td>2</table>`, Want: "a=1 b=2"},
		"thead never closed": {In: `<table><thead><tr><th>a<th>b<tr><td>1<td>2</table>`, Want: "a=1 b=2"},
		"header row": {
			In: `<table><tr><th>a<tr><td>b<tr><td>1</table>`, Options: format.ReadOptions{HeaderRow: 2}, Want: "b=1",
		},
		"no header": {In: `<table><tr><td>a</table>`, Options: format.ReadOptions{NoHeader: true}, Want: "column_1=a"},
		"table in a cell": {
			In:   `<table><tr><th>a<th>b<tr><td><table><tr><td>x<td>y</table><td>2</table>`,
			Want: "a=x y b=2 | table 1 read; not read: 2; --sheet chooses another",
		},
		"table for layout": {
			In:   `<table><tr><td>Menu<td><table><tr><td>a<td>b<tr><td>1<td>2</table></table>`,
			Want: "a=1 b=2 | table 2 read; not read: 1; --sheet chooses another",
		},
		"several": {In: two, Want: `x=1 y=2 | table 2 ("Old stock") read; not read: 1 ("nav"), 3 ("b"); --sheet chooses another`},
		"by key": {
			In: two, Options: format.ReadOptions{Key: []string{"id"}},
			Want: `id=3 n=4 | table 3 ("b") read; not read: 1 ("nav"), 2 ("Old stock"); --sheet chooses another`,
		},
		"by number":      {In: two, Options: format.ReadOptions{Sheet: "3"}, Want: "id=3 n=4"},
		"by id":          {In: two, Options: format.ReadOptions{Sheet: "#b"}, Want: "id=3 n=4"},
		"by caption":     {In: two, Options: format.ReadOptions{Sheet: "old stock"}, Want: "x=1 y=2"},
		"unknown":        {In: two, Options: format.ReadOptions{Sheet: "9"}, Fault: `one of: 1 ("nav"), 2`},
		"none":           {In: `<p>hello`, Fault: "no <table>"},
		"truncated":      {In: `<table><tr><th>a<tr><td>1`, Fault: "truncated"},
		"meta":           {In: "<!-- <meta charset=koi8-r> --><meta charset=latin1><table><tr><th>a<tr><td>\xe4</table>", Want: "a=ä"},
		"not UTF-8":      {In: "<table><tr><th>a<tr><td>\xe4</table>", Want: "reject 2"},
		"late wide row":  {In: "<table><tr><th>a" + strings.Repeat("<tr><th>a", 100) + "<tr><td>1<td>2</table>", Want: "reject 102 | rows skipped that repeat the header: 100"},
		"too wide":       {In: "<table><tr><td colspan=1000>a<td>b</table>", Fault: "more than 1000 columns"},
		"nested too far": {In: strings.Repeat("<table><td>", 101), Fault: "nested"},
		"spans explode": {
			In:    "<table><tr>" + strings.Repeat("<th>a", 900) + "<tr><td rowspan=0 colspan=899>" + strings.Repeat("x", 9000) + strings.Repeat("<tr><td>1", 500) + "</table>",
			Fault: "times as large",
		},
	})
}

func TestRoundTrip(t *testing.T) { doctest.RoundTrip(t, html.Format) }

func TestFields(t *testing.T) {
	address, _ := url.Parse("https://flats.example/list/1?sort=new")
	page, err := html.Parse(strings.NewReader(`<base href="/all/"><a class=flat data-id=" 7 " href=self>
		<h2>Two  <i>rooms</i><style>p{}</style></h2><img><img src="../p 1.png#top"><li>x<li>"y"</li>
		<span title="me@example.org">mail</span><u></u></a>`), address, "")
	if err != nil {
		t.Fatal(err)
	}
	each, _ := html.Compile(".flat")
	for spec, want := range map[string]string{
		"h2": "Two rooms", "@data-id": "7", "img@SRC": "https://flats.example/p%201.png#top", "a@href": "https://flats.example/all/self",
		"li": "x", "h2 i[]": `["rooms"]`, `[title="me@example.org"]`: "mail", ".": `Two rooms x "y" mail`, "u": "", "h3": "no match",
	} {
		field, err := html.CompileField(spec)
		if err != nil {
			t.Fatal(err)
		}
		value, matched, err := field.Extract(page.Select(each)[0])
		got := value.String()
		if !matched {
			got = "no match"
		}
		if got != want || err != nil {
			t.Errorf("%s gives %q, %v; want %q", spec, got, err, want)
		}
	}
	for _, spec := range []string{"", "a[", "a@", "h2 >", ":nonsense"} {
		if _, err := html.CompileField(spec); err == nil {
			t.Errorf("%q compiles", spec)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add(`<table><caption>c<thead><tr><th rowspan=2>a<th colspan=2>b<tr><td><table><td>x</table></table>`)
	f.Add(`<table data-garner><tr><th>a<tr><td data-garner='"x"'>y</table>`)
	f.Fuzz(func(t *testing.T, page string) {
		options := format.ReadOptions{HeaderRow: len(page) % 3}
		first, err := doctest.Show(html.Format, strings.NewReader(page), options)
		if again, _ := doctest.Show(html.Format, strings.NewReader(page), options); err == nil && again != first {
			t.Fatalf("read as %q, then as %q", first, again)
		}
	})
}

func ExampleField() {
	address, _ := url.Parse("https://flats.example/")
	page, _ := html.Parse(strings.NewReader(`<div class="flat"><a href="/flats/7">Two rooms</a></div>`), address, "")
	each, _ := html.Compile(".flat")
	link, _ := html.CompileField("a@href")
	for _, flat := range page.Select(each) {
		value, _, _ := link.Extract(flat)
		fmt.Println(flat.Text(), value)
	}
	// Output: Two rooms https://flats.example/flats/7
}
