package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/term"
)

// isTerminal takes any of the three standard streams.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func terminalWidth(stream io.Writer) int {
	if file, ok := stream.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return 80
}

// pipeWriter notes that the reader of a pipe has gone.
type pipeWriter struct {
	w      io.Writer
	closed bool
}

func (p *pipeWriter) Write(data []byte) (int, error) {
	const windowsNoData = syscall.Errno(232)
	n, err := p.w.Write(data)
	if errors.Is(err, syscall.EPIPE) || (runtime.GOOS == "windows" && errors.Is(err, windowsNoData)) {
		p.closed = true
	}
	return n, err
}

// harmless spells out, as Go escapes, whatever in text could steer a terminal or break a line.
func harmless(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, steers) {
		return text
	}
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if steers(r) || (r == utf8.RuneError && size == 1) {
			out.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

func steers(r rune) bool {
	return unicode.IsControl(r) || (r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp))
}

var passwords = regexp.MustCompile(`(://[^:/\s]*:)\S*(@)|(?i)([?&]password=)[^&\s"]*`)

// redact hides the passwords of URLs. The warehouse never prints its own, but a message may quote
// an argument, such as a URL that was typed in the wrong place.
func redact(text string) string { return passwords.ReplaceAllString(text, "${1}${3}xxxxx${2}") }

// say prints a summary on stderr: one line, and its notes below.
func (a *app) say(summary string, notes ...string) {
	if a.progress == "json" {
		a.sayJSON("summary", summary, notes)
		return
	}
	fmt.Fprintln(a.env.Stderr, harmless(summary))
	for _, note := range notes {
		fmt.Fprintln(a.env.Stderr, "  "+harmless(note))
	}
}

// complain prints why the command failed.
func (a *app) complain(message string) {
	message = redact(message)
	if a.progress == "json" {
		a.sayJSON("error", message, nil)
		return
	}
	for line := range strings.SplitSeq("garner: "+strings.TrimSpace(message), "\n") {
		fmt.Fprintln(a.env.Stderr, harmless(strings.ReplaceAll(line, "\t", "  ")))
	}
}

func (a *app) sayJSON(event, message string, notes []string) {
	_ = json.NewEncoder(a.env.Stderr).Encode(struct { // there is nowhere left to tell of a failure
		Event   string   `json:"event"`
		Message string   `json:"message"`
		Notes   []string `json:"notes,omitempty"`
	}{event, message, notes})
}

func plural(n int64, noun string) string { return english.Plural(int(n), noun, noun+"s") }
