package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
)

// One request fetches up to so many mails, which are held in memory until all have come.
const (
	batchMails = 500
	batchBytes = 32 << 20
)

// position is how far a folder has been read. UIDs mean something only while validity stays the same.
type position struct{ validity, uid uint32 }

const positionFormat = "uidvalidity=%d uid=%d"

func (p position) String() string { return fmt.Sprintf(positionFormat, p.validity, p.uid) }

func parsePosition(cursor string) (p position) {
	if _, err := fmt.Sscanf(cursor, positionFormat, &p.validity, &p.uid); err != nil {
		return position{}
	}
	return p
}

// folder is a folder on an IMAP server.
type folder struct {
	*account
	maxSize int64
	filters bool
	// from is where reading starts, and to where it ended.
	from, to position
	vanished int

	client *imapclient.Client
}

func (f *folder) renumbered() bool { return f.from.validity != 0 && f.from.validity != f.to.validity }

// each gives the new mails in order of arrival.
func (f *folder) each(ctx context.Context, wanted func(header []byte) bool, visit func(*delivery) error) (err error) {
	session, hangUp := context.WithCancel(ctx)
	defer hangUp()
	if f.client, err = f.connect(session); err == nil {
		err = f.download(wanted, visit)
	}
	if err == nil {
		_ = f.client.Logout().Wait() // all has been read
	}
	if hangUp(); f.client != nil {
		_ = f.client.Close()
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fmt.Errorf("the server was silent for %s (timeout sets how long to wait)", f.timeout)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, net.ErrClosed):
		return errors.New("the connection to the server was lost; run again")
	}
	return err
}

func (f *folder) download(wanted func(header []byte) bool, visit func(*delivery) error) error {
	mails, err := f.listNew(wanted)
	if err != nil {
		return err
	}
	for len(mails) > 0 {
		count, size := 1, mails[0].size
		for ; count < min(len(mails), batchMails) && size+mails[count].size <= batchBytes; count++ {
			size += mails[count].size
		}
		batch, err := f.fetchBodies(mails[:count])
		if err != nil {
			return err
		}
		for _, d := range batch {
			if err := visit(d); err != nil {
				return err
			}
		}
		mails = mails[count:]
	}
	return nil
}

// listNew opens the folder read-only, and gives the UID and size of each new mail that the filters may want.
func (f *folder) listNew(wanted func(header []byte) bool) (mails []*delivery, _ error) {
	state, err := f.client.Select(f.folder, &imap.SelectOptions{ReadOnly: true}).Wait()
	if refusal, ok := errors.AsType[*imap.Error](err); ok {
		return nil, fmt.Errorf("the folder cannot be opened (%s); there are %s", refusal.Text, f.folderNames())
	}
	if err != nil {
		return nil, err
	}
	if f.to, f.vanished = f.from, 0; state.UIDValidity != f.from.validity || state.UIDValidity == 0 {
		f.to = position{validity: state.UIDValidity}
	}
	if state.NumMessages == 0 {
		return nil, nil
	}
	last := imap.UID(f.to.uid)
	newer := imap.UIDSet{{Start: last + 1, Stop: 0}}
	uids, err := f.search(newer)
	// A range up to * holds the newest mail even if that is below its start.
	if uids = slices.DeleteFunc(uids, func(uid imap.UID) bool { return uid <= last }); err != nil || len(uids) == 0 {
		return nil, err
	}
	f.to.uid = uint32(uids[len(uids)-1])
	options := &imap.FetchOptions{UID: true, RFC822Size: true}
	if f.filters {
		options.BodySection = []*imap.FetchItemBodySection{{
			Peek: true, Specifier: imap.PartSpecifierHeader, HeaderFields: []string{"From", "Subject", "Date", "Content-Type"},
		}}
	}
	listed, err := f.fetch(newer, options)
	for _, uid := range uids {
		if d := cmp.Or(listed[uid], &delivery{}); d.raw == nil || wanted(d.raw) {
			mails = append(mails, &delivery{number: int64(uid), size: d.size})
		}
	}
	return mails, err
}

func (f *folder) folderNames() string {
	found, _ := f.client.List("", "*", nil).Collect() // it only adds to another error
	var names []string
	for _, each := range found {
		names = append(names, each.Mailbox)
	}
	slices.Sort(names)
	return strings.Join(names[:min(len(names), 50)], ", ")
}

func (f *folder) search(set imap.UIDSet) ([]imap.UID, error) {
	found, err := f.client.UIDSearch(&imap.SearchCriteria{UID: []imap.UIDSet{set}}, nil).Wait()
	if err != nil {
		return nil, err
	}
	return slices.Sorted(slices.Values(found.AllUIDs())), nil
}

// fetchBodies gives the listed mails, but for those that have been deleted meanwhile. Of one that
// is too large, which comes alone or is small beside a batch, it fetches only the start.
func (f *folder) fetchBodies(mails []*delivery) (batch []*delivery, _ error) {
	var set, missing imap.UIDSet
	for _, d := range mails {
		set.AddNum(imap.UID(d.number))
	}
	section := &imap.FetchItemBodySection{Peek: true}
	if len(mails) == 1 && mails[0].size > f.maxSize {
		section.Partial = &imap.SectionPartial{Size: headerSample}
	}
	fetched, err := f.fetch(set, &imap.FetchOptions{UID: true, BodySection: []*imap.FetchItemBodySection{section}})
	refusal, _ := errors.AsType[*imap.Error](err)
	if err != nil && (refusal == nil || refusal.Code != "EXPUNGEISSUED") {
		return nil, err
	}
	for _, listed := range mails {
		d := fetched[imap.UID(listed.number)]
		if d == nil || len(d.raw) == 0 && (d.raw == nil || listed.size > 0) {
			missing.AddNum(imap.UID(listed.number))
			f.vanished++
			continue
		}
		if d.size = int64(len(d.raw)); section.Partial != nil || d.size > f.maxSize {
			d.size = max(d.size, listed.size)
		}
		batch = append(batch, d)
	}
	return batch, f.confirmGone(missing)
}

// confirmGone keeps the cursor from passing a mail that the server has but did not send.
func (f *folder) confirmGone(missing imap.UIDSet) error {
	if len(missing) == 0 {
		return nil
	}
	if err := f.client.Noop().Wait(); err != nil {
		return err
	}
	left, err := f.search(missing)
	if len(left) > 0 {
		return fmt.Errorf("the server did not send the mail with UID %d; run again", left[0])
	}
	return err
}

// fetch makes one request. Only its clean end shows that no mail was cut short.
func (f *folder) fetch(set imap.UIDSet, options *imap.FetchOptions) (map[imap.UID]*delivery, error) {
	fetched := map[imap.UID]*delivery{}
	command := f.client.Fetch(set, options)
	for message := command.Next(); message != nil; message = command.Next() {
		d := &delivery{}
		for item := message.Next(); item != nil; item = message.Next() {
			switch item := item.(type) {
			case imapclient.FetchItemDataUID:
				d.number, fetched[item.UID] = int64(item.UID), d
			case imapclient.FetchItemDataRFC822Size:
				d.size = item.Size
			case imapclient.FetchItemDataBodySection:
				if item.Literal == nil {
					continue
				}
				d.raw = make([]byte, min(item.Literal.Size(), max(f.maxSize+1, headerSample)))
				if _, err := io.ReadFull(item.Literal, d.raw); err != nil {
					return nil, err // the client's own goroutine has the connection again, and Next would read beside it
				}
			}
		}
	}
	return fetched, command.Close()
}
