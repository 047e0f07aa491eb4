package html

import (
	"bytes"
	"fmt"
	"io"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/garner/garner/format"
	"github.com/garner/garner/record"
)

// Page is a parsed document, and the element that holds all of it. It is safe for concurrent use.
type Page struct{ Element }

// Element is a part of a page.
type Element struct {
	node *html.Node
	base *url.URL
}

// Parse reads a page as a browser without scripts does. Links are resolved against its <base> and
// its address, which may be nil. An empty encoding is the one that the page declares, or UTF-8.
func Parse(r io.Reader, address *url.URL, encoding string) (*Page, error) {
	decoded, err := decode(r, encoding)
	if err != nil {
		return nil, err
	}
	root, err := html.ParseWithOptions(decoded, html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, err
	}
	page := &Page{Element{node: root, base: address}}
	for node := range root.Descendants() {
		if node.DataAtom != atom.Base {
			continue
		}
		if href, ok := (Element{node: node}).Attribute("href"); ok {
			if base, err := url.Parse(page.absolute(href)); err == nil && base.IsAbs() {
				page.base = base
			}
			break
		}
	}
	return page, nil
}

// Text gives the element's text with its white space collapsed. Line breaks and blocks count as space.
func (e Element) Text() string {
	var w words
	w.addChildren(e.node)
	return string(w.text)
}

func (w *words) addChildren(parent *html.Node) {
	for node := range parent.ChildNodes() {
		switch {
		case node.Type == html.TextNode:
			w.add([]byte(node.Data))
		case node.Type == html.ElementNode && !holdsNoText(node.DataAtom):
			w.gap = w.gap || separates(node.DataAtom)
			w.addChildren(node)
			w.gap = w.gap || separates(node.DataAtom)
		}
	}
}

// Attribute gives an attribute as it is written.
func (e Element) Attribute(name string) (value string, ok bool) {
	for _, attribute := range e.node.Attr {
		if strings.EqualFold(attribute.Key, name) {
			return attribute.Val, true
		}
	}
	return "", false
}

var withoutBreaks = strings.NewReplacer("\t", "", "\n", "", "\r", "")

// absolute resolves a link. One that is absolute already, or is no URL, stays as it is written.
func (e Element) absolute(link string) string {
	link = withoutBreaks.Replace(strings.TrimSpace(link))
	parsed, err := url.Parse(link)
	if err != nil {
		parsed, err = url.Parse(strings.ReplaceAll(link, "%", "%25")) // as in /sale/50%
	}
	if err != nil || parsed.IsAbs() || e.base == nil {
		return link
	}
	resolved := e.base.ResolveReference(parsed)
	resolved.Fragment, resolved.RawFragment = parsed.Fragment, parsed.RawFragment
	return resolved.String()
}

// Table reads the element, or a table within it, as [Format] reads a page.
func (e Element) Table(options format.ReadOptions) (record.Reader, error) {
	var markup bytes.Buffer
	if err := html.Render(&markup, e.node); err != nil {
		return nil, fmt.Errorf("read the table: %w", err)
	}
	if options.Encoding = "utf-8"; e.node.DataAtom == atom.Table {
		options.Sheet = "1"
	}
	return newReader(bytes.NewReader(markup.Bytes()), options)
}
