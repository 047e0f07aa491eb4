package mail

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var metaCharset = regexp.MustCompile(`(?i)<meta[^>]+charset\s*=\s*["']?([\w:.-]+)`)

// decoded gives a text part as UTF-8, with \n for line ends. One that states no character set has charset.
func (p *part) decoded(charset string) (string, error) {
	data, err := p.data()
	if err != nil {
		return "", err
	}
	own := stated(p.parameters["charset"])
	if own == "" && p.isHTML() {
		if found := metaCharset.FindSubmatch(data[:min(len(data), 4<<10)]); found != nil {
			own = stated(string(found[1]))
		}
	}
	text, err := toUTF8(data, cmp.Or(own, charset))
	if err != nil {
		return "", fmt.Errorf("its text cannot be read: %w", err)
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if !p.isHTML() && strings.EqualFold(p.parameters["format"], "flowed") {
		text = unflow(text, strings.EqualFold(p.parameters["delsp"], "yes"))
	}
	return text, nil
}

// unflow joins the lines that the sender's program broke, by RFC 3676. Quoted lines stay as they are.
func unflow(text string, dropSpace bool) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		quoted := strings.HasPrefix(line, ">")
		line = strings.TrimPrefix(line, " ")
		if start, soft := strings.CutSuffix(line, " \n"); soft && !quoted && start != "--" {
			if line = start; !dropSpace {
				line += " "
			}
		}
		out.WriteString(line)
	}
	return out.String()
}

func (p *part) document(charset string) (*html.Node, error) {
	text, err := p.decoded(charset)
	if err != nil {
		return nil, err
	}
	document, err := html.Parse(strings.NewReader(text))
	if err != nil {
		return nil, fmt.Errorf("its HTML cannot be read: %w", err)
	}
	return document, nil
}

// textOf gives the text of a body, with a blank line between its parts.
func textOf(parts []*part, charset string) (string, error) {
	var texts []string
	for _, p := range parts {
		text, err := p.text(charset)
		if err != nil {
			return "", err
		}
		if text = strings.TrimRightFunc(strings.TrimLeft(text, "\n"), unicode.IsSpace); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n\n"), nil
}

func (p *part) text(charset string) (string, error) {
	if !p.isHTML() {
		return p.decoded(charset)
	}
	document, err := p.document(charset)
	if err != nil {
		return "", err
	}
	return render(document), nil
}

// gap is what parts two words. Where several meet, the largest counts.
type gap int

const (
	noGap gap = iota
	spaceGap
	cellGap
	lineGap
	paragraphGap
)

var gapText = [...]string{"", " ", "\t", "\n", "\n\n"}

func gapAround(element atom.Atom) gap {
	switch element {
	case atom.Td, atom.Th:
		return cellGap
	case atom.Div, atom.Tr, atom.Li, atom.Dt, atom.Dd, atom.Table, atom.Ul, atom.Ol, atom.Dl, atom.Caption, atom.Center,
		atom.Section, atom.Article, atom.Header, atom.Footer, atom.Address, atom.Form, atom.Fieldset, atom.Legend, atom.Figure:
		return lineGap
	case atom.P, atom.Blockquote, atom.Pre, atom.Hr, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return paragraphGap
	}
	return noGap
}

// render gives HTML as a reader sees it: lines and paragraphs kept, and a tab between cells.
func render(n *html.Node) string {
	var r renderer
	r.node(n, false)
	return r.out.String()
}

type renderer struct {
	out     strings.Builder
	pending gap
}

func (r *renderer) node(n *html.Node, verbatim bool) {
	switch {
	case n.Type == html.TextNode:
		r.text(n.Data, verbatim)
	case n.DataAtom == atom.Br:
		r.pending = min(max(r.pending+1, lineGap), paragraphGap)
	case n.DataAtom != atom.Head && n.DataAtom != atom.Script && n.DataAtom != atom.Style && n.DataAtom != atom.Title:
		around := gapAround(n.DataAtom)
		r.pending = max(r.pending, around)
		for child := range n.ChildNodes() {
			r.node(child, verbatim || n.DataAtom == atom.Pre)
		}
		r.pending = max(r.pending, around)
	}
}

func (r *renderer) text(text string, verbatim bool) {
	for _, c := range text {
		if unicode.IsSpace(c) && !verbatim {
			r.pending = max(r.pending, spaceGap)
			continue
		}
		if r.out.Len() > 0 {
			r.out.WriteString(gapText[r.pending])
		}
		r.pending = noGap
		r.out.WriteRune(c)
	}
}
