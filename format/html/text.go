package html

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/garner/garner/record"
)

// words gathers text with its white space collapsed and trimmed.
type words struct {
	text []byte
	gap  bool
}

func (w *words) add(text []byte) {
	for len(text) > 0 {
		r, size := rune(text[0]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRune(text)
		}
		if unicode.IsSpace(r) {
			w.gap = true
		} else {
			if w.gap && len(w.text) > 0 {
				w.text = append(w.text, ' ')
			}
			w.text, w.gap = append(w.text, text[:size]...), false
		}
		text = text[size:]
	}
}

func (w *words) reset() { w.text, w.gap = w.text[:0], false }

func collapse(text string) string {
	var w words
	w.add([]byte(text))
	return string(w.text)
}

// separates reports whether a browser keeps an element's text apart from the text around it.
func separates(element atom.Atom) bool {
	switch element {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Br, atom.Caption, atom.Center, atom.Dd, atom.Details,
		atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hr, atom.Legend, atom.Li, atom.Main, atom.Nav,
		atom.Ol, atom.Option, atom.P, atom.Pre, atom.Section, atom.Summary, atom.Table, atom.Td, atom.Th, atom.Tr, atom.Ul:
		return true
	}
	return false
}

// holdsNoText reports whether what an element holds is code, or is otherwise never shown.
func holdsNoText(element atom.Atom) bool {
	switch element {
	case atom.Script, atom.Style, atom.Template, atom.Title, atom.Iframe, atom.Noembed, atom.Noframes:
		return true
	}
	return false
}

func notUTF8() *record.Error {
	return &record.Error{Reason: "the text is not valid UTF-8", Hint: "name its character set with --encoding"}
}
