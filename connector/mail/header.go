package mail

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	netmail "net/mail"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/emersion/go-message/textproto"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxHeader = 1 << 20
	// headerSample is enough of a mail to date, filter and name it.
	headerSample = 64 << 10
)

// splitHeader parts a mail. With an error it gives the fields before the fault.
func splitHeader(raw []byte) (header textproto.Header, body []byte, err error) {
	raw = bytes.TrimLeft(bytes.TrimPrefix(raw, byteOrderMark), "\r\n")
	if bytes.HasPrefix(raw, fromSpace) && !bytes.HasPrefix(raw, []byte("From :")) { // saved out of an mbox
		_, raw, _ = bytes.Cut(raw, []byte("\n"))
	}
	end := 0
	for line := range bytes.Lines(raw) {
		if end += len(line); end > maxHeader || len(bytes.TrimRight(line, "\r\n")) == 0 {
			break
		}
	}
	fields := io.MultiReader(bytes.NewReader(raw[:min(end, maxHeader)]), strings.NewReader("\r\n\r\n"))
	header, err = textproto.ReadHeader(bufio.NewReaderSize(fields, 512))
	switch {
	case end > maxHeader:
		err = fmt.Errorf("its header is over the limit of %d MiB", maxHeader>>20)
	case err != nil:
		err = errors.New("a line of its header is not of the form Name: value")
	case header.Len() == 0:
		err = errors.New("it is empty")
	}
	return header, raw[end:], err
}

func findCharset(name string) (encoding.Encoding, error) {
	name, _, _ = strings.Cut(name, "*") // before a language
	if found, err := htmlindex.Get(name); err == nil {
		return found, nil
	}
	if found, _ := ianaindex.IANA.Encoding(name); found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("the character set %.40q is unknown", name)
}

// stated drops the names that mail programs write when they do not know the character set.
func stated(charset string) string {
	switch strings.ToLower(charset) {
	case "us-ascii", "ascii", "ansi_x3.4-1968", "unknown-8bit", "x-unknown", "binary":
		return ""
	}
	return charset
}

// toUTF8 fails rather than put a stand-in for what it cannot read.
func toUTF8(data []byte, charset string) (string, error) {
	found, err := findCharset(cmp.Or(charset, "utf-8"))
	if err != nil {
		return "", err
	}
	valid := found == unicode.UTF8 && utf8.Valid(data)
	if found != unicode.UTF8 {
		data, _ = io.ReadAll(transformed(found, data))
		valid = !bytes.Contains(data, []byte("\uFFFD"))
	}
	switch {
	case valid:
		return strings.TrimPrefix(string(data), "\uFEFF"), nil
	case charset == "":
		return "", errors.New("it is not UTF-8 and names no character set (encoding names one for such mail)")
	}
	return "", fmt.Errorf("it is not valid %s, as it claims to be", charset)
}

func transformed(charset encoding.Encoding, data []byte) io.Reader {
	return transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(charset.NewDecoder()))
}

var wordDecoder = &mime.WordDecoder{CharsetReader: func(charset string, r io.Reader) (io.Reader, error) {
	data, _ := io.ReadAll(r) // from memory
	text, err := toUTF8(data, stated(charset))
	return strings.NewReader(text), err
}}

// decodeWords gives a header's text. Bytes outside encoded words that are not UTF-8 are in charset.
// With an error it still gives something to name the mail by.
func decodeWords(value, charset string) (text string, err error) {
	if text = value; !utf8.ValidString(value) {
		text, err = toUTF8([]byte(value), charset)
	}
	if err == nil {
		text, err = wordDecoder.DecodeHeader(text)
	}
	if err == nil && !utf8.ValidString(text) {
		err = errors.New("it is not valid UTF-8, as it claims to be")
	}
	if err != nil {
		return strings.ToValidUTF8(cmp.Or(text, value), "?"), err
	}
	return strings.TrimSpace(text), nil
}

var (
	quotedOrComment = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\([^()]*\)`)
	angleAddress    = regexp.MustCompile(`<([^<>]*)>`)
	bareAddress     = regexp.MustCompile(`[^\s<>,;:]+@[^\s<>,;:]+`)
)

// addressOf gives the address in a From header, in lower case. It never takes one from the display name.
func addressOf(value string) string {
	value = quotedOrComment.ReplaceAllString(strings.ToValidUTF8(value, "?"), "")
	if found := angleAddress.FindAllStringSubmatch(value, -1); found != nil {
		return strings.ToLower(strings.TrimSpace(found[len(found)-1][1]))
	}
	return strings.ToLower(bareAddress.FindString(value))
}

// zoneOffsets has the names of RFC 5322 and the common European ones, which package time would all take for UTC.
var zoneOffsets = map[string]string{
	"UT": "+0000", "UTC": "+0000", "GMT": "+0000", "Z": "+0000", "CET": "+0100", "CEST": "+0200",
	"EST": "-0500", "EDT": "-0400", "CST": "-0600", "CDT": "-0500", "MST": "-0700", "MDT": "-0600", "PST": "-0800", "PDT": "-0700",
}

func parseDate(value string) (time.Time, bool) {
	value, _, _ = strings.Cut(value, "(")
	words := strings.Fields(value)
	numeric := func(word string) bool { return word[0] == '+' || word[0] == '-' }
	if at := slices.IndexFunc(words, numeric); at >= 0 {
		words = words[:at+1]
	} else if last := len(words) - 1; last > 0 {
		words[last] = zoneOffsets[strings.ToUpper(words[last])]
	}
	date, err := netmail.ParseDate(strings.Join(words, " "))
	if err != nil {
		date, err = time.Parse(time.RFC3339, strings.TrimSpace(value))
	}
	return date, err == nil && date.UTC().Year() >= 1 && date.UTC().Year() <= 9999
}

var parameter = regexp.MustCompile(`[;\s]\s*([\w*.-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]*))`)

var unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`)

// parseParameters reads a Content-Type or Content-Disposition. Package mime refuses much that
// mail programs send, such as a bare name with spaces, and knows no character set but UTF-8.
func parseParameters(value string) (kind string, parameters map[string]string) {
	end := strings.IndexAny(value, "; \t")
	if end < 0 {
		return strings.ToLower(value), nil
	}
	parameters = map[string]string{}
	for _, found := range parameter.FindAllStringSubmatch(value[end:], -1) {
		parameters[strings.ToLower(found[1])] = unescaper.Replace(found[2]) + strings.TrimSpace(found[3])
	}
	return strings.ToLower(value[:end]), parameters
}

// textParameter gives a parameter that may be encoded or in pieces, by RFC 2231 or as encoded words.
func textParameter(parameters map[string]string, name, charset string) string {
	var joined strings.Builder
	for i := 0; ; i++ {
		key := name + "*" + strconv.Itoa(i)
		piece, encoded := parameters[key+"*"]
		if i == 0 && !encoded {
			piece, encoded = parameters[name+"*"]
		}
		if !encoded {
			if piece = parameters[key]; piece == "" {
				break
			}
		} else if tagged := strings.SplitN(piece, "'", 3); i == 0 && len(tagged) == 3 {
			charset, piece = cmp.Or(stated(tagged[0]), charset), tagged[2]
		}
		if plain, err := url.PathUnescape(piece); err == nil && encoded {
			piece = plain
		}
		joined.WriteString(piece)
	}
	text, _ := decodeWords(cmp.Or(joined.String(), parameters[name]), charset) // its extension will still do
	return text
}
