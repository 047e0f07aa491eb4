package mail

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/emersion/go-message/textproto"

	"github.com/garner/garner/record"
)

// delivery is a mail as a mailbox gives it.
type delivery struct {
	number int64  // its UID, its line in an mbox, or its place in a folder
	file   string // its .eml file
	size   int64
	raw    []byte // only the start, if size is over the limit
}

// message is a mail whose header has been read.
type message struct {
	*delivery
	header    textproto.Header
	headerErr error
	body      []byte
	// charset is that of text which states none.
	charset string
	id      string
	content
}

func newMessage(d *delivery, charset string) *message {
	m := &message{delivery: d, charset: charset}
	m.header, m.body, m.headerErr = splitHeader(d.raw)
	return m
}

// headerCharset is that of header bytes which are not UTF-8. Programs that send such use the body's.
func (m *message) headerCharset() string {
	_, parameters := parseParameters(m.header.Get("Content-Type"))
	return cmp.Or(m.charset, stated(parameters["charset"]))
}

// field gives a header's decoded text.
func (m *message) field(name string) (string, error) {
	text, err := decodeWords(strings.Join(m.header.Values(name), ", "), m.headerCharset())
	if err != nil {
		err = fmt.Errorf("its %s cannot be read: %w", name, err)
	}
	return text, err
}

// identity lists the headers that make a mail what it is. Servers and mail programs add and change others.
var identity = []string{"Message-Id", "Date", "From", "To", "Cc", "Reply-To", "Subject", "In-Reply-To", "Content-Type", "Content-Transfer-Encoding"}

// identify gives the same id wherever and however the mail is stored. A Message-ID would not do:
// some mails have none, and some senders use one again.
func (m *message) identify() {
	hash := sha256.New()
	for _, name := range identity {
		fmt.Fprintf(hash, "%s\n", strings.Join(strings.Fields(strings.Join(m.header.Values(name), ", ")), " "))
	}
	for line := range bytes.Lines(bytes.TrimRight(m.body, "\r\n")) {
		hash.Write(bytes.TrimRight(line, "\r\n"))
		hash.Write(newline)
	}
	m.id = hex.EncodeToString(hash.Sum(nil)[:16])
}

var newline = []byte("\n")

// parse takes the body apart.
func (m *message) parse(maxSize int64) (err error) {
	if m.size > maxSize {
		return fmt.Errorf("its size of %s is over the limit of %s, which max_size sets", humanize.IBytes(uint64(m.size)), humanize.IBytes(uint64(maxSize)))
	}
	if m.headerErr != nil {
		return m.headerErr
	}
	m.content, err = (&walker{charset: m.headerCharset()}).walk(m.header, m.body, "text/plain", 0)
	return err
}

// String names the mail so that its owner can find it.
func (m *message) String() string {
	name := "the mail"
	if m.file != "" {
		name += " " + m.file
	}
	if subject, _ := m.field("Subject"); subject != "" {
		name += fmt.Sprintf(" %.80q", subject)
	}
	if from := addressOf(m.header.Get("From")); from != "" {
		name += fmt.Sprintf(" from %.80q", from)
	}
	return name
}

func (m *message) reject(unit string, reason error) record.Reject {
	return record.Reject{
		Err: &record.Error{Unit: unit, Line: m.number, Reason: fmt.Sprintf("%s is rejected: %v", m, reason)},
		Raw: m.raw,
	}
}
