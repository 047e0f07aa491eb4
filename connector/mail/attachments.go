package mail

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/garner/garner/internal/scratch"
	"github.com/garner/garner/record"
)

// maxUnzipped is how many times the largest mail the ZIP files of one mail may hold.
const maxUnzipped = 16

// collector gathers the attachments of a mailbox.
type collector struct {
	*Input
	decode     func(name, contentType string, data *io.SectionReader) (record.Source, bool)
	store      *scratch.File
	pictures   int
	passedOver map[string]int

	// These are of the mail at hand.
	found    []record.Source
	unzipped uint64
}

// storeError is a failure of the temporary file, for which no mail is to blame.
type storeError struct{ error }

func (in *Input) fetchAttachments(ctx context.Context, options Options) error {
	if options.Decode == nil {
		return errors.New("reading attachments needs Options.Decode")
	}
	store, err := scratch.New()
	if err != nil {
		return err
	}
	c := &collector{Input: in, decode: options.Decode, store: store, passedOver: map[string]int{}}
	if err := in.each(ctx, c.collect); err != nil {
		return errors.Join(err, store.Close())
	}
	in.spool, in.Notes = store, append(in.notes(), c.notes()...)
	if len(in.Sources) == 0 && options.Cursor != "" && options.Cursor != in.Cursor() {
		// With nothing to load the cursor would stay, and the same mails be fetched again.
		in.Sources = []record.Source{{Name: in.name, Open: func(context.Context) (record.Reader, error) { return noRecords{}, nil }}}
	}
	return nil
}

// collect takes all of a mail's attachments, or rejects the mail.
func (c *collector) collect(m *message, broken error) error {
	c.found, c.unzipped = nil, 0
	for _, p := range m.attachments {
		if broken == nil {
			broken = c.take(p)
		}
	}
	if failure, ok := errors.AsType[storeError](broken); ok {
		return failure.error
	}
	// An inbox knows a source by its name, so that holds nothing which depends on where the mail is stored.
	subject, _ := m.field("Subject")
	title := fmt.Sprintf("mail %.60q (%s)", subject, m.id)
	if broken != nil {
		reject := m.reject(c.unit, broken)
		reject.Err.Source = c.name
		raw, err := c.store.Add(bytes.NewReader(reject.Raw))
		c.Sources = append(c.Sources, record.Source{
			Name:    title,
			Open:    func(context.Context) (record.Reader, error) { return &rejectReader{fault: reject.Err, raw: raw}, nil },
			Version: func(context.Context) (string, error) { return "rejected", nil },
		})
		return err
	}
	repeats := map[string]int{}
	for _, source := range c.found {
		if repeats[source.Name]++; repeats[source.Name] > 1 {
			source.Name += fmt.Sprintf(" (%d)", repeats[source.Name])
		}
		source.Name += " in " + title
		c.Sources = append(c.Sources, source)
	}
	return nil
}

func (p *part) title() string { return cmp.Or(p.name, "("+strings.ToValidUTF8(p.mediaType, "?")+")") }

var (
	pictureName = regexp.MustCompile(`(?i)\.(png|jpe?g|gif|bmp|webp|svg|ico)$`)
	// What mail programs add by themselves: the rest of a body after an attachment, a signature, a card.
	byProductName = regexp.MustCompile(`(?i)^ATT\d+\.(txt|html?)$|\.(p7s|asc|sig|vcf)$`)
	packedName    = regexp.MustCompile(`(?i)\.(gz|gzip|zst|zstd)$`)
)

func (c *collector) take(p *part) error {
	if strings.HasPrefix(p.mediaType, "image/") || pictureName.MatchString(p.name) {
		c.pictures++
		return nil
	}
	if strings.EqualFold(path.Ext(p.name), ".zip") || p.name == "" && p.mediaType == "application/zip" {
		return c.takeZip(p)
	}
	contentType := p.mediaType
	if charset := stated(p.parameters["charset"]); charset != "" {
		contentType += "; charset=" + charset
	}
	return c.takeFile(p.title(), contentType, false, func() (io.Reader, error) {
		data, err := p.data()
		return bytes.NewReader(data), err
	})
}

// matching gives the first of the patterns that a name matches, also without its .gz, or "".
func (c *collector) matching(name string) string {
	name = strings.ToLower(tidy(name))
	for _, pattern := range c.config.Attachments {
		for _, spelling := range []string{name, packedName.ReplaceAllString(name, "")} {
			if ok, _ := path.Match(strings.ToLower(tidy(pattern)), spelling); ok || strings.EqualFold(pattern, spelling) {
				return pattern
			}
		}
	}
	return ""
}

// takeFile keeps a file if it is wanted. One that a pattern asks for by its extension must have a format.
func (c *collector) takeFile(name, contentType string, inWantedZip bool, open func() (io.Reader, error)) error {
	pattern := c.matching(name)
	_, known := c.decode(name, contentType, io.NewSectionReader(nil, 0, 0))
	extension := path.Ext(pattern)
	asked := extension != "" && !strings.Contains(extension, "*")
	switch wanted := pattern != "" || inWantedZip || len(c.config.Attachments) == 0; {
	case asked && !known:
		return fmt.Errorf("its attachment %s has no known format (format names one)", name)
	case !wanted || !known || !asked && byProductName.MatchString(name):
		c.passedOver[name]++
		return nil
	}
	content, err := open()
	if err != nil {
		return err
	}
	data, err := c.store.Add(content)
	if errors.Is(err, scratch.ErrWrite) {
		return storeError{err}
	}
	if err != nil {
		return fmt.Errorf("its attachment %s is damaged (%v)", name, err)
	}
	source, _ := c.decode(name, contentType, data)
	source.Name = name
	c.found = append(c.found, rejecting(source, data))
	return nil
}

func (c *collector) takeZip(p *part) error {
	data, err := p.data()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name in it becomes a path
		return fmt.Errorf("its attachment %s is damaged (%v)", p.title(), err)
	}
	if len(archive.File) > maxParts {
		return fmt.Errorf("its attachment %s is over the limit of %d files", p.title(), maxParts)
	}
	slices.SortStableFunc(archive.File, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	for _, member := range archive.File {
		name := strings.ToValidUTF8(member.Name[strings.LastIndexAny(member.Name, `/\`)+1:], "?")
		if name == "" || name[0] == '.' { // a folder, or what macOS keeps beside a file
			continue
		}
		err := c.takeFile(name, "", c.matching(p.name) != "", func() (io.Reader, error) { return c.unzip(p, member) })
		if err != nil {
			return err
		}
	}
	return nil
}

// unzip can go by the size that a member states, as package zip fails once more comes.
func (c *collector) unzip(p *part, member *zip.File) (io.Reader, error) {
	const encrypted = 1
	if member.Flags&encrypted != 0 {
		return nil, fmt.Errorf("its attachment %s is encrypted", p.title())
	}
	limit := maxUnzipped * uint64(min(c.config.maxSize(), 1<<50))
	if member.UncompressedSize64 > limit-c.unzipped {
		return nil, fmt.Errorf("its attachment %s unpacks to over the limit of %d times max_size", p.title(), maxUnzipped)
	}
	c.unzipped += member.UncompressedSize64
	return member.Open()
}

func (c *collector) notes() (notes []string) {
	if c.pictures > 0 {
		notes = append(notes, english.Plural(c.pictures, "image", "")+" passed over")
	}
	total := 0
	for _, n := range c.passedOver {
		total += n
	}
	if names := slices.Sorted(maps.Keys(c.passedOver)); total > 0 {
		if len(names) > 5 {
			names = append(names[:5], "...")
		}
		notes = append(notes, english.Plural(total, "attachment", "")+" passed over, by name or for want of a known format: "+strings.Join(names, ", "))
	}
	return notes
}
