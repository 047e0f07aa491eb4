package mail

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
)

// span is where one mail lies in an mbox file, without its "From " line.
type span struct{ line, start, end int64 }

var (
	postmark = regexp.MustCompile(`^From .*\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +(\w{3} +\d\d?|\d\d? +\w{3}( +\d{4})?) +\d\d?:\d\d(:\d\d)?( +([-+]?\d{2,4}|[A-Z]{1,5}([-+]\d{4})?)){1,3}\s*$`)
	// Some programs write a sender and no date, or one of their own spelling.
	loosePostmark = regexp.MustCompile(`^From (\S+@\S+|-|MAILER-DAEMON|nobody)?(\s|$)`)
	headerLine    = regexp.MustCompile(`^[!-9;-~]+:`)
	commonHeader  = regexp.MustCompile(`^(?i:from|to|date|subject|received|return-path|delivered-to|message-id|mime-version|content-type|x-[\w-]+):`)
)

var (
	fromSpace     = []byte("From ")
	byteOrderMark = []byte("\xef\xbb\xbf")
	errNotMbox    = errors.New(`this is no mbox file, which starts with a line such as "From me@example.org Mon Jan  1 09:00:00 2024"; ` +
		"if it is compressed, unpack it, and if it is a single mail, name it .eml")
)

// splitMbox finds the mails of an mbox file. Not all writers quote a body line that starts with
// "From ", so such a line parts two mails only where it and its neighbours look the part.
func splitMbox(r io.Reader) (spans []span, _ error) {
	in := bufio.NewReaderSize(r, 64<<10)
	offset, afterBlank := int64(0), false
	for number := int64(1); ; number++ {
		line, size, err := readLineStart(in)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if size == 0 {
			return spans, nil
		}
		if number == 1 {
			line = bytes.TrimPrefix(line, byteOrderMark)
		}
		isBlank := len(bytes.TrimRight(line, "\r\n")) == 0
		offset += size
		switch last := len(spans) - 1; {
		case bytes.HasPrefix(line, fromSpace) && (last < 0 || separates(bytes.Clone(line), afterBlank, in)):
			spans = append(spans, span{number, offset, offset})
		case last >= 0 && isBlank: // the one before a "From " line belongs to no mail
			spans[last].end = offset - size
		case last >= 0:
			spans[last].end = offset
		case !isBlank:
			return nil, errNotMbox
		}
		afterBlank = isBlank
	}
}

func separates(line []byte, afterBlank bool, rest *bufio.Reader) bool {
	next, _ := rest.Peek(100) // an error shows at the next read
	if postmark.Match(line) {
		return afterBlank || headerLine.Match(next)
	}
	return afterBlank && loosePostmark.Match(line) && commonHeader.Match(next)
}

// readLineStart reads a line, and gives its size and as much of it as fits the buffer.
func readLineStart(in *bufio.Reader) (line []byte, size int64, err error) {
	line, err = in.ReadSlice('\n')
	if size = int64(len(line)); errors.Is(err, bufio.ErrBufferFull) {
		line = bytes.Clone(line)
	}
	for errors.Is(err, bufio.ErrBufferFull) {
		var more []byte
		more, err = in.ReadSlice('\n')
		size += int64(len(more))
	}
	return line, size, err
}

// unquoteFrom takes one ">" off each line that is "From " after any number of them, in place.
func unquoteFrom(raw []byte) []byte {
	if !bytes.Contains(raw, []byte(">From ")) {
		return raw
	}
	out := raw[:0]
	for line := range bytes.Lines(raw) {
		if line[0] == '>' && bytes.HasPrefix(bytes.TrimLeft(line, ">"), fromSpace) {
			line = line[1:]
		}
		out = append(out, line...)
	}
	return out
}
