// Package mail reads records from mail: on an IMAP server, in an mbox file or in .eml files.
// The records are the mails themselves, the rows of their attachments, or the fields of form mails.
//
// Nothing on a server is changed. A mail that cannot be read becomes a reject that names it.
package mail

import (
	"context"
	"io"
	"os"

	"github.com/dustin/go-humanize/english"

	"github.com/garner/garner/record"
)

// Options holds what a reading needs beside its [Config].
type Options struct {
	// Cursor is what [Input.Cursor] gave for the last rows that were stored. Empty starts from the first mail.
	Cursor string
	// Decode gives the records of an attachment, or false if its format is not known. Only attachments need it.
	Decode func(name, contentType string, data *io.SectionReader) (record.Source, bool)
}

// Input is the new mail of one mailbox.
type Input struct {
	// Sources holds one source for messages and bodies, which reads the mailbox each time it is opened.
	// For attachments it holds one for each, in the order of their mails, with a name and Version
	// that stay the same wherever the mail is stored.
	Sources []record.Source
	// IDColumn names the column that identifies a mail. It is empty for attachments.
	IDColumn string
	// Notes says what was passed over in the search for attachments. Other sources have their own notes.
	Notes []string

	config  *Config
	name    string
	unit    string // what a mail's number counts
	box     mailbox
	server  *folder // nil for files
	filter  filter
	counted counts
	spool   io.Closer
}

// mailbox gives mails in order. It may leave out those whose header is not wanted.
type mailbox interface {
	each(ctx context.Context, wanted func(header []byte) bool, visit func(*delivery) error) error
}

// counts holds what the notes tell of one reading.
type counts struct{ read, filtered, copies, undated int }

// Open prepares to read a mailbox. Attachments are fetched at once, into a temporary file that Close removes.
func Open(ctx context.Context, config Config, options Options) (*Input, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	in := &Input{config: &config, name: config.Path, unit: "line", filter: newFilter(&config)}
	if account, _ := config.account(); config.URL != "" {
		in.server = &folder{account: account, maxSize: config.maxSize(), filters: in.filter != filter{}, from: parsePosition(options.Cursor)}
		in.name, in.unit, in.box = account.name, "UID", in.server
	} else {
		in.box = &files{path: config.Path, maxSize: config.maxSize()}
		if info, err := os.Stat(config.Path); err == nil && info.IsDir() || isEML(config.Path) {
			in.unit = "mail"
		}
	}
	switch config.Read {
	case Attachments:
		if err := in.fetchAttachments(ctx, options); err != nil {
			return nil, record.InSource(in.name, err)
		}
	case Body:
		form, _ := newForm(&config) // it has been checked
		in.Sources, in.IDColumn = []record.Source{in.rows(form.fields, form.row)}, form.fields[0].Name
	default:
		in.Sources, in.IDColumn = []record.Source{in.rows(fieldsOf(messageColumns), messageRow)}, messageColumns[0].name
	}
	return in, nil
}

// Cursor gives, once the sources have been read, where the next reading goes on. It is empty for files.
func (in *Input) Cursor() string {
	if in.server == nil {
		return ""
	}
	return in.server.to.String()
}

// Renumbered reports, once the sources have been read, that the server had voided the cursor, so
// that they held all of the folder's mails again.
func (in *Input) Renumbered() bool { return in.server != nil && in.server.renumbered() }

// Close removes the copies of attachments.
func (in *Input) Close() error {
	if in.spool == nil {
		return nil
	}
	return in.spool.Close()
}

// each calls visit with each wanted mail, once, and with the reason if it is broken.
func (in *Input) each(ctx context.Context, visit func(m *message, broken error) error) error {
	in.counted = counts{}
	wanted := func(m *message) bool {
		excluded := in.filter.excludes(m)
		if excluded {
			in.counted.filtered++
		}
		return !excluded
	}
	seen := map[string]bool{}
	return in.box.each(ctx,
		func(header []byte) bool { return wanted(newMessage(&delivery{raw: header}, in.config.Encoding)) },
		func(d *delivery) error {
			m := newMessage(d, in.config.Encoding)
			if !wanted(m) {
				return nil
			}
			m.identify()
			broken := m.parse(in.config.maxSize())
			if broken == nil && seen[m.id] {
				in.counted.copies++
				return nil
			}
			seen[m.id] = broken == nil
			in.counted.read++
			if _, dated := parseDate(m.header.Get("Date")); !dated && broken == nil {
				in.counted.undated++
			}
			return visit(m, broken)
		})
}

// notes says what became of the mails of the last reading.
func (in *Input) notes() []string {
	notes := []string{english.Plural(in.counted.read, "mail", "") + " read"}
	note := func(n int, text string) {
		if n > 0 {
			notes = append(notes, english.Plural(n, "mail", "")+" "+text)
		}
	}
	note(in.counted.filtered, "left out by the filters")
	note(in.counted.copies, "left out as copies of others")
	note(in.counted.undated, "with no readable date")
	if in.server != nil {
		note(in.server.vanished, "deleted on the server meanwhile")
	}
	if in.Renumbered() {
		notes = append(notes, "the server has renumbered the folder (UIDVALIDITY changed), so it was read from the start")
	}
	return notes
}
