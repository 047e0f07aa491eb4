package mail

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/garner/garner/format"
	"github.com/garner/garner/httppolicy"
	"github.com/garner/garner/internal/yamlconf"
)

// What Config.Read takes.
const (
	Messages    = "messages"
	Attachments = "attachments"
	Body        = "body"
)

// Config reads mail from an IMAP folder or from files. Give either url or path.
type Config struct {
	// URL is the folder, as imaps://USER@HOST/FOLDER; imap:// uses STARTTLS. The default folder is INBOX.
	URL string `yaml:"url"`
	// User is the login, if url does not hold it.
	User string `yaml:"user"`
	// Password is the user's password.
	Password string `yaml:"password" garner:"secret"`
	// Token is an OAuth2 access token, in place of a password.
	Token string `yaml:"token" garner:"secret"`
	// CAFile names a PEM file of the certificates to trust, in place of the system's.
	CAFile string `yaml:"ca_file" garner:"tuning"`
	// Timeout is how long the server may be silent. The default is 1m.
	Timeout time.Duration `yaml:"timeout" garner:"tuning"`
	// Path is an mbox file, an .eml file, or a folder of .eml files.
	Path string `yaml:"path"`

	// From keeps the mails of these senders: an address, a domain, or a pattern such as report-*@shop.example.
	From []string `yaml:"from"`
	// Subject keeps the mails whose subject holds one of these texts, in any letter case. * stands for anything.
	Subject []string `yaml:"subject"`
	// Since keeps the mails sent at this time or later.
	Since time.Time `yaml:"since"`
	// Before keeps the mails sent before this time.
	Before time.Time `yaml:"before"`
	// MaxSize is the size above which a mail is rejected. The default is 64MiB.
	MaxSize httppolicy.Size `yaml:"max_size"`

	// Read says what the records are: the mails, the rows of their attachments, or the fields of the form
	// in each body. The default is messages.
	Read string `yaml:"read" enum:"messages|attachments|body"`
	// Attachments lists patterns for the names of the attachments to read, such as report*.csv. By
	// default all are read that have a known format.
	Attachments []string `yaml:"attachments"`
	// Format names the attachments' format. By default each one's extension does, or else its type.
	Format             string `yaml:"format"`
	format.ReadOptions `yaml:",inline"`
	// Labels gives, for each column, the label in the form. With neither labels nor fields, each label becomes a column.
	Labels []Column `yaml:"labels"`
	// Fields gives, for each column, a CSS selector into the HTML body, such as td.price or a@href.
	Fields []Column `yaml:"fields"`
}

// Column says where in a form mail a column's value is.
type Column struct {
	// Name is the column's name.
	Name string `yaml:"name" garner:"name"`
	// From is the label or selector.
	From string `yaml:"from" garner:"short,required"`
}

const defaultMaxSize = 64 << 20

func (c *Config) maxSize() int64 { return cmp.Or(int64(c.MaxSize), defaultMaxSize) }

// Check reports what is wrong whatever the mails hold. It touches neither files nor the network.
func (c *Config) Check() error {
	var faults []error
	fault := func(key, format string, args ...any) {
		faults = append(faults, yamlconf.At(fmt.Errorf(format, args...), key))
	}
	switch {
	case (c.URL == "") == (c.Path == ""):
		fault("path", "mail needs either url or path")
	case c.URL != "":
		_, err := c.account()
		faults = append(faults, yamlconf.At(err, "url"))
	case strings.Contains(c.Path, "://"):
		fault("path", "path names a local file or folder; a server goes under url")
	}
	if !slices.Contains([]string{"", Messages, Attachments, Body}, c.Read) {
		fault("read", "read takes messages, attachments or body, not %q", c.Read)
	}
	if c.Read != Attachments && (len(c.Attachments) > 0 || c.Format+c.Sheet+c.Delimiter+c.Records != "" || c.HeaderRow != 0 || c.NoHeader) {
		fault("read", "attachments, format and the options of formats need read: attachments")
	}
	if c.Read != Body && len(c.Labels)+len(c.Fields) > 0 {
		fault("read", "labels and fields need read: body")
	}
	if c.Timeout < 0 || c.MaxSize < 0 || c.HeaderRow < 0 {
		fault("timeout", "timeout, max_size and header_row cannot be negative")
	}
	if !c.Before.IsZero() && !c.Since.Before(c.Before) {
		fault("before", "no mail can be sent both since and before these times")
	}
	if _, err := findCharset(cmp.Or(c.Encoding, "utf-8")); err != nil {
		fault("encoding", "%v", err)
	}
	for _, pattern := range c.Attachments {
		if _, err := path.Match(pattern, ""); err != nil {
			fault("attachments", "%q is no valid pattern: put \\ before a [ that is part of the name", pattern)
		}
	}
	_, err := newForm(c)
	return errors.Join(append(faults, err)...)
}

// filter chooses mails by their headers.
type filter struct {
	senders, subjects *regexp.Regexp // nil lets all pass
	since, before     time.Time
}

func newFilter(c *Config) filter {
	f := filter{since: c.Since, before: c.Before}
	var senders, subjects []string
	for _, sender := range c.From {
		switch sender = cmp.Or(addressOf(sender), strings.TrimSpace(sender)); strings.Index(sender, "@") {
		case -1:
			senders = append(senders, `.*[@.]`+wildcards(sender))
			if !strings.Contains(sender, ".") { // with a dot it is a domain, which anyone can put before the @
				senders = append(senders, wildcards(sender+"@*"))
			}
		case 0:
			senders = append(senders, wildcards("*"+sender))
		case len(sender) - 1:
			senders = append(senders, wildcards(sender+"*"))
		default:
			senders = append(senders, wildcards(sender))
		}
	}
	for _, subject := range c.Subject {
		subjects = append(subjects, wildcards(subject))
	}
	if senders != nil {
		f.senders = regexp.MustCompile("(?i)^(" + strings.Join(senders, "|") + ")$")
	}
	if subjects != nil {
		f.subjects = regexp.MustCompile("(?i)" + strings.Join(subjects, "|"))
	}
	return f
}

func wildcards(pattern string) string {
	return strings.ReplaceAll(regexp.QuoteMeta(tidy(strings.ToValidUTF8(pattern, "?"))), `\*`, ".*")
}

// excludes is sure of itself: where a header is broken or a date cannot be read, the mail passes.
func (f filter) excludes(m *message) bool {
	known := func(name string) bool { return m.headerErr == nil || m.header.Has(name) }
	if f.senders != nil && known("From") && !f.senders.MatchString(addressOf(m.header.Get("From"))) {
		return true
	}
	if f.subjects != nil && known("Subject") {
		if subject, err := m.field("Subject"); err == nil && !f.subjects.MatchString(tidy(subject)) {
			return true
		}
	}
	if f.since.IsZero() && f.before.IsZero() {
		return false
	}
	date, dated := parseDate(m.header.Get("Date"))
	return dated && (date.Before(f.since) || !f.before.IsZero() && !date.Before(f.before))
}
