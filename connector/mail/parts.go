package mail

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime/quotedprintable"
	"slices"
	"strings"

	"github.com/emersion/go-message/textproto"
)

// Limits on one mail, far above what mail programs write.
const (
	maxDepth = 20
	maxParts = 2000
)

// part is a leaf of a mail's tree: some text, or a file.
type part struct {
	mediaType  string
	parameters map[string]string
	name       string
	transfer   string
	encoded    []byte
}

// content is what a mail, or a branch of it, holds.
type content struct {
	// plain and rich both hold the whole body. Where it has alternatives, one prefers plain text and the other HTML.
	plain, rich []*part
	attachments []*part
}

func (c *content) add(more content) {
	c.plain, c.rich, c.attachments = append(c.plain, more.plain...), append(c.rich, more.rich...), append(c.attachments, more.attachments...)
}

// walker takes one mail apart.
type walker struct {
	charset string // of names that state none
	parts   int
}

func (w *walker) walk(header textproto.Header, body []byte, defaultType string, depth int) (content, error) {
	if w.parts++; w.parts > maxParts || depth > maxDepth {
		return content{}, fmt.Errorf("it is over the limit of %d parts, nested %d deep", maxParts, maxDepth)
	}
	p := &part{transfer: strings.ToLower(strings.TrimSpace(header.Get("Content-Transfer-Encoding"))), encoded: body}
	if p.mediaType, p.parameters = parseParameters(header.Get("Content-Type")); !strings.Contains(p.mediaType, "/") {
		p.mediaType = defaultType
	}
	disposition, parameters := parseParameters(header.Get("Content-Disposition"))
	p.name = cmp.Or(textParameter(parameters, "filename", w.charset), textParameter(p.parameters, "name", w.charset))
	p.name = p.name[strings.LastIndexAny(p.name, `/\`)+1:]
	switch {
	case strings.HasPrefix(p.mediaType, "multipart/"):
		return w.walkMultipart(p, depth)
	case p.mediaType == "message/rfc822" || p.mediaType == "message/global" || isEML(p.name):
		return w.walkForwarded(p, depth)
	case (p.mediaType == "text/plain" || p.isHTML()) && p.name == "" && disposition != "attachment":
		return content{plain: []*part{p}, rich: []*part{p}}, nil
	}
	return content{attachments: []*part{p}}, nil
}

func (w *walker) walkForwarded(p *part, depth int) (content, error) {
	raw, err := p.data()
	if err != nil {
		return content{}, err
	}
	header, body, err := splitHeader(raw)
	if err != nil {
		return content{}, fmt.Errorf("it forwards a broken mail: %w", err)
	}
	return w.walk(header, body, "text/plain", depth+1)
}

var errCutShort = errors.New("it is cut short, or the boundaries between its parts are broken")

func (w *walker) walkMultipart(p *part, depth int) (all content, _ error) {
	defaultType := "text/plain"
	if p.mediaType == "multipart/digest" {
		defaultType = "message/rfc822"
	}
	for parts := textproto.NewMultipartReader(bytes.NewReader(p.encoded), p.parameters["boundary"]); ; {
		next, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped one is an end before the last boundary
			return all, nil
		}
		if err != nil {
			return all, errCutShort
		}
		body, err := io.ReadAll(next)
		if err != nil {
			return all, errCutShort
		}
		child, err := w.walk(next.Header, body, defaultType, depth+1)
		if err != nil {
			return all, err
		}
		if p.mediaType == "multipart/alternative" {
			all.choose(child)
		} else {
			all.add(child)
		}
	}
}

// choose takes in a further alternative.
func (c *content) choose(other content) {
	c.attachments = append(c.attachments, other.attachments...)
	if !slices.ContainsFunc(other.plain, (*part).hasText) {
		return
	}
	if len(c.plain) == 0 || !slices.ContainsFunc(other.plain, (*part).isHTML) {
		c.plain = other.plain
	}
	if len(c.rich) == 0 || slices.ContainsFunc(other.rich, (*part).isHTML) {
		c.rich = other.rich
	}
}

func (p *part) isHTML() bool { return p.mediaType == "text/html" }

func (p *part) hasText() bool {
	data, err := p.data()
	return err != nil || len(bytes.TrimSpace(data)) > 0
}

// data undoes the transfer encoding.
func (p *part) data() (data []byte, err error) {
	switch p.transfer {
	case "", "7bit", "8bit", "binary", "7-bit", "8-bit":
		return p.encoded, nil
	case "quoted-printable":
		data, err = io.ReadAll(quotedprintable.NewReader(bytes.NewReader(p.encoded)))
	case "base64":
		data, err = decodeBase64(p.encoded)
	default:
		return nil, fmt.Errorf("%s has the unknown transfer encoding %.40q", cmp.Or(p.name, "its text"), p.transfer)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not valid %s", cmp.Or(p.name, "its text"), p.transfer)
	}
	return data, nil
}

// decodeBase64 takes spaces, and padding after each piece as some senders write it. It insists on
// the last piece's padding, which is all that shows that a lone attachment is whole.
func decodeBase64(encoded []byte) (data []byte, err error) {
	if bytes.ContainsAny(encoded, " \t") {
		encoded = bytes.Join(bytes.Fields(encoded), nil)
	}
	for len(encoded) > 0 && err == nil {
		end := bytes.IndexByte(encoded, '=')
		if end < 0 {
			end = len(encoded)
		}
		rest := bytes.TrimLeft(encoded[end:], "=\r\n")
		data, err = base64.StdEncoding.AppendDecode(data, encoded[:len(encoded)-len(rest)])
		encoded = rest
	}
	return data, err
}
