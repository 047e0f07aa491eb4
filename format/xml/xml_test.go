package xml_test

import (
	"bytes"
	stdxml "encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/doctest"
	"github.com/garner/garner/format/xml"
	"github.com/garner/garner/record"
)

type cases = map[string]doctest.Case

func Example() {
	r, err := xml.Format.NewReader(strings.NewReader(`<items>
		<item id="1"><tag>metal</tag><tag>small</tag></item>
		<item id="2"><tag>wood</tag></item>
	</items>`), format.ReadOptions{})
	if err == nil {
		err = record.EachRow(r, func(row []record.Value) error {
			_, err := fmt.Println(row)
			return err
		})
	}
	if err != nil {
		panic(err)
	}
	// Output:
	// [1 ["metal","small"]]
	// [2 ["wood"]]
}

func TestValues(t *testing.T) {
	one := func(inner string) string { return "<rs><r>" + inner + "</r></rs>" }
	doctest.Run(t, xml.Format, cases{
		"nesting":           {In: `<rs><r id='1'><s><w>3</w></s><e/></r><r id = "2"><s/></r></rs>`, Want: `id=1 s/w=3 e=null | id=2`},
		"references":        {In: one("<a>&lt;&#228;&#x1F600;<!-- <x> --><![CDATA[&\r\n<]]>\r\n.</a>"), Want: "a=<ä😀&\n<\n."},
		"attribute spaces":  {In: "<rs><r a='x\r\ny&#10;>'/></rs>", Want: "a=x y\n>"},
		"layout":            {In: one("<a>\n  <![CDATA[ x]]>\n</a><b> y </b><c>\n</c>"), Want: "a= x b= y  c=null"},
		"text, attribute":   {In: one(`<price unit="EUR">3</price>`), Want: `price=3 price/unit=EUR`},
		"record's text":     {In: `<rs><r id="1">a</r><r id="2">b<c>d</c></r></rs>`, Want: `id=1 r=a | id=2 c=d r=b`},
		"one name twice":    {In: `<rs><r id="1"><id>2</id></r></rs>`, Want: `id=1 id=2`},
		"mixed":             {In: one(`<p l="en">a <b x="1">b</b><br/> &amp; c</p>`), Want: `p=a <b x="1">b</b><br/> &amp; c p/l=en`},
		"text or children":  {In: `<rs><r><a>1</a></r><r><a> <b>2</b> </a></r></rs>`, Want: `a=1 | a/b=2`},
		"lists of objects":  {In: one(`<l n="1"><n>2</n><k>3</k><k/></l><x>0</x><l n="4">t</l><l/>`), Want: `l=json:[{"@n":"1","n":"2","k":["3",null]},{"@n":"4","#text":"t"},null] x=0`},
		"known list":        {In: one(`<my-tags><tag>a</tag></my-tags>`), Options: format.ReadOptions{Lists: []string{"my_tags_tag"}}, Want: `my-tags/tag=json:["a"]`},
		"known single":      {In: `<rs><r><t>a</t></r><r><t/></r><r><t>a</t><t/></r></rs>`, Options: format.ReadOptions{Singles: []string{"t"}}, Want: `t=a | t=null | t=json:["a",null]`},
		"namespaces":        {In: `<n:rs xmlns:n="u"><n:r xmlns:g="v"><n:id>1</n:id><g:id>2</g:id><n:z xsi:nil="true"/></n:r></n:rs>`, Want: `id=1 g:id=2 z=null`},
		"escaped names":     {In: one(`<Unit_x0020_Price>1</Unit_x0020_Price>`), Want: `Unit Price=1`},
		"declared encoding": {In: `<?xml version="1.0" encoding="ISO-8859-1"?>` + one("<a>\xe7</a>"), Want: `a=ç`},
		"false UTF-16":      {In: `<?xml version="1.0" encoding="utf-16"?>` + one("<a>ç</a>"), Want: `a=ç`},
		"true UTF-16":       {In: "\xff\xfe" + strings.Join(strings.Split(one("<a>1</a>"), ""), "\x00") + "\x00", Want: `a=1`},
		"own entity":        {In: `<!DOCTYPE rs [<!-- it's --><!ENTITY co "A &#38; B">]>` + one("<a>&co;</a>"), Want: `a=A & B`},
	})
}

func TestRecords(t *testing.T) {
	id := format.ReadOptions{Key: []string{"id"}}
	at := func(path string) format.ReadOptions { return format.ReadOptions{Records: path} }
	const two = `<d><as><a id="1"/><a id="2"/></as><bs><b n="3"/><b n="4"/></bs></d>`
	doctest.Run(t, xml.Format, cases{
		"none":            {In: `<rs count="0"/>`, Want: `no records found in "rs"`},
		"none, wrapped":   {In: `<d><n>0</n><rs/></d>`, Options: id, Want: `no records found in "d"`},
		"plain values":    {In: `<ns><n>a</n><n>b</n></ns>`, Want: `n=a | n=b`},
		"one with a list": {In: `<d><o id="1"><l n="2"/><l n="3"/></o></d>`, Want: `id=1 l=json:[{"n":"2"},{"n":"3"}]`},
		"the root":        {In: `<o><id>1</id><c><n>2</n></c></o>`, Want: `id=1 c/n=2 | records read from "o"`},
		"root, by key":    {In: `<o><id>1</id><l n="2"/><l n="3"/></o>`, Options: id, Want: `id=1 l=json:[{"n":"2"},{"n":"3"}] | records read from "o"`},
		"wrapper":         {In: `<d><meta v="1"/><items n="1"><item id="1"/></items></d>`, Want: `id=1 | records read from "d.items.item"; not read: "d.meta"`},
		"header":          {In: `<d><h v="1"/><r id="1"/><r id="2"/></d>`, Want: `id=1 | id=2 | records read from "d.r"; not read: "d.h"`},
		"feed":            {In: `<rss><channel><t>x</t><item><t>1</t></item><item><t>2</t></item></channel></rss>`, Want: `t=1 | t=2 | records read from "rss.channel.item"; not read: "rss.channel.t"`},
		"kinds alike":     {In: `<d><a id="1"><t>x</t></a><b id="2"><t>y</t><t>z</t><u>w</u></b></d>`, Want: `id=1 t=json:["x"] | id=2 t=json:["y","z"] u=w | records read from "d.a", "d.b"`},
		"several":         {In: two, Fault: `"d.as", "d.bs"; name one with --records`},
		"several, by key": {In: two, Options: id, Want: `id=1 | id=2 | records read from "d.as.a"; not read: "d.bs"`},
		"by name":         {In: two, Options: at("//b"), Want: `n=3 | n=4 | records read from "d.bs.b"; not read: "d.as"`},
		"by wrapper":      {In: two, Options: at("/d/bs"), Want: `n=3 | n=4 | records read from "d.bs.b"; not read: "d.as"`},
		"wrong path":      {In: two, Options: at("c"), Fault: `no element at "c"`},
	})
}

func TestFaults(t *testing.T) {
	var wide strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&wide, "<f%d/>", i)
	}
	doctest.Run(t, xml.Format, cases{
		"empty":           {Fault: "empty"},
		"not XML":         {In: "a,b\n", Fault: "does not start with an element"},
		"truncated":       {In: "<rs>\n<r><a>1</a></r>\n", Fault: "line 3: invalid XML: it ends before </rs>"},
		"crossed":         {In: "<rs>\n<r><a></r></a></rs>", Fault: "line 2: invalid XML: expected </a> but found </r>"},
		"two roots":       {In: "<a/>\n<a/>", Fault: "line 2: invalid XML: there is more after </a>"},
		"bare ampersand":  {In: "<rs><r><a>\nx & y</a></r></rs>", Fault: `line 2: invalid XML: a "&" starts no reference`},
		"bare bracket":    {In: "<rs><r><a>1 < 2</a></r></rs>", Fault: "&lt;"},
		"attribute twice": {In: `<rs><r a="1" a="2"/></rs>`, Fault: "two attributes"},
		"unquoted":        {In: `<rs><r a=1/></rs>`, Fault: `name="value"`},
		"not UTF-8":       {In: "<rs><r><a>\n\xfc</a></r></rs>", Fault: "line 2: the text is not valid UTF-8"},
		"external entity": {In: `<!DOCTYPE r [<!ENTITY e SYSTEM "other.txt">]><rs><r><a>&e;</a></r></rs>`, Fault: "cannot expand &e;"},
		"nested entities": {In: `<!DOCTYPE r [<!ENTITY a "x"><!ENTITY b "&a;&a;">]><rs><r><a>&b;</a></r></rs>`, Fault: "cannot expand &b;"},
		"too deep":        {In: strings.Repeat("<a>", 200), Fault: "100 levels"},
		"too wide":        {In: "<rs><r>" + wide.String() + "</r></rs>", Fault: "more than 1000"},
	})
}

func TestRoundTrip(t *testing.T) { doctest.RoundTrip(t, xml.Format) }

func TestOutputIsWellFormed(t *testing.T) {
	b := &record.Batch{Schema: &record.Schema{Fields: []record.Field{{Name: "2024"}, {Name: "m²"}, {Name: "größe", Type: record.JSON}}}}
	copy(b.AddRow(1), []record.Value{record.TextValue("\x00\uFFFF]]>"), record.TextValue("\r")})
	decoder := stdxml.NewDecoder(bytes.NewReader(doctest.Write(t, xml.Format, b)))
	var err error
	for err == nil {
		_, err = decoder.Token()
	}
	if !errors.Is(err, io.EOF) {
		t.Error(err)
	}
}

// agree compares the attribute and element of each record with what encoding/xml reads.
func agree(t *testing.T, document string) {
	var want struct {
		Rows []struct {
			A string `xml:"a,attr"`
			B string `xml:"b"`
		} `xml:"r"`
	}
	if stdxml.Unmarshal([]byte(document), &want) != nil {
		return
	}
	r, err := xml.Format.NewReader(strings.NewReader(document), format.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	at := 0
	err = record.EachRow(r, func(row []record.Value) error {
		if w := want.Rows[at]; row[0].String() != w.A || row[1].String() != w.B {
			return fmt.Errorf("record %d is %q, want %q", at, row, w)
		}
		at++
		return nil
	})
	if err != nil || at != len(want.Rows) {
		t.Fatalf("%d of %d records: %v", at, len(want.Rows), err)
	}
}

func TestAgreesWithEncodingXMLAcrossWindows(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"x", "é", "&amp;", "&#xE4;", " ", "<!-- > -->", "<![CDATA[<\r\n]]>", "<?pi ?>", "\r\n"}
	text := func(kinds int) (s string) {
		for range random.IntN(6) {
			s += pieces[random.IntN(kinds)]
		}
		return s
	}
	var document strings.Builder
	for range 40000 {
		fmt.Fprintf(&document, "<r a='%s' ><b>.%s</b ></r>\n", text(5), text(len(pieces)))
	}
	if !strings.Contains(document.String(), "CDATA") || stdxml.Unmarshal([]byte("<d>"+document.String()+"</d>"), new(any)) != nil {
		t.Fatal("the document is no fair test")
	}
	agree(t, "<d>"+document.String()+"</d>")
}

func FuzzReader(f *testing.F) {
	f.Add(`<!DOCTYPE d [<!ENTITY e "x">]><d><r a="1"><l>&e;<b/></l><l/></r><s a="2">t</s></d>`)
	f.Add("a&#10;&lt;\r\n")
	f.Fuzz(func(t *testing.T, in string) {
		_, _ = doctest.Show(xml.Format, strings.NewReader(in), format.ReadOptions{Key: []string{"a"}})
		if !strings.Contains(in, "<") && !strings.Contains(strings.ToLower(in), "&#xd") && !strings.Contains(in, "&#5") {
			agree(t, "<d><r a=''><b>."+in+"</b></r></d>")
		}
	})
}
