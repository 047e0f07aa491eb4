package mail

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// stored is a mail on disk.
type stored struct {
	span
	path string // of an .eml file; empty in an mbox
	date time.Time
}

// files is an mbox file, an .eml file or a folder of those.
type files struct {
	path    string
	maxSize int64
	mbox    *os.File
}

// each gives the mails by date, since neither file names nor an exported mbox are in order of arrival.
func (f *files) each(ctx context.Context, _ func(header []byte) bool, visit func(*delivery) error) error {
	mails, err := f.find()
	if f.mbox != nil {
		defer func() { _, f.mbox = f.mbox.Close(), nil }()
	}
	if err != nil {
		return err
	}
	var date time.Time // a mail that has none stays behind its neighbour
	for i := range mails {
		start, err := f.read(ctx, mails[i], min(headerSample, f.maxSize))
		if err != nil {
			return err
		}
		header, _, _ := splitHeader(start) // a fault shows once the mail is read
		if sent, ok := parseDate(header.Get("Date")); ok {
			date = sent
		}
		mails[i].date = date
	}
	slices.SortStableFunc(mails, func(a, b stored) int { return a.date.Compare(b.date) })
	for _, m := range mails {
		d, limit := &delivery{number: m.line, size: m.end - m.start}, f.maxSize
		if m.path != "" {
			d.file = strings.TrimPrefix(m.path, f.path+string(filepath.Separator))
		}
		if d.size > limit {
			limit = headerSample
		}
		if d.raw, err = f.read(ctx, m, limit); err != nil {
			return err
		}
		if err := visit(d); err != nil {
			return err
		}
	}
	return nil
}

func (f *files) find() (mails []stored, err error) {
	info, err := os.Stat(f.path)
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case info.IsDir():
		return f.findInFolder()
	case isEML(f.path):
		return []stored{{line: 1, end: info.Size(), path: f.path}}, nil
	case !info.Mode().IsRegular():
		return nil, errors.New("this is no regular file; save the mailbox to one first")
	}
	if f.mbox, err = os.Open(f.path); err != nil {
		return nil, errors.Unwrap(err)
	}
	spans, err := splitMbox(f.mbox)
	if err != nil {
		return nil, err
	}
	if now, err := f.mbox.Stat(); err != nil || now.Size() != info.Size() {
		return nil, errChanged
	}
	for _, s := range spans {
		mails = append(mails, stored{span: s})
	}
	return mails, nil
}

var errChanged = errors.New("the file changed while it was being read; read it again")

func isEML(name string) bool { return strings.EqualFold(filepath.Ext(name), ".eml") }

func (f *files) findInFolder() (mails []stored, err error) {
	others := 0
	err = fs.WalkDir(os.DirFS(f.path), ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(filepath.Base(name), ".")
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err != nil || hidden || entry.IsDir():
			return err
		case !isEML(name):
			others++
			return nil
		}
		path := filepath.Join(f.path, name)
		info, err := os.Stat(path)
		if err == nil {
			mails = append(mails, stored{line: int64(len(mails) + 1), end: info.Size(), path: path})
		}
		return err
	})
	if err == nil && len(mails) == 0 && others > 0 {
		err = errors.New("none of the folder's files ends in .eml; if one is an mbox, name that file")
	}
	return mails, err
}

// read gives the first limit bytes of a mail.
func (f *files) read(ctx context.Context, m stored, limit int64) (raw []byte, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	file := f.mbox
	if m.path != "" {
		if file, err = os.Open(m.path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	raw = make([]byte, min(m.end-m.start, limit))
	if _, err := file.ReadAt(raw, m.start); errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", filepath.Base(file.Name()), errChanged)
	} else if err != nil {
		return nil, err
	}
	if m.path == "" {
		raw = unquoteFrom(raw)
	}
	return raw, nil
}
