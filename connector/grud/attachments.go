package grud

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/garner/garner/internal/atomicfile"
	"github.com/garner/garner/internal/httpclient"
	"github.com/garner/garner/linked"
)

// DownloadOptions says where attachments go. Only Folder is required.
type DownloadOptions struct {
	// Folder is created if need be. Nothing is written outside it.
	Folder string
	// Placeholder, if not nil, is written in place of a file that the server refuses. Such a file is asked for again next time.
	Placeholder []byte
	// OnProgress, if not nil, is told how many files are done. Calls do not overlap.
	OnProgress func(done, total int64)
}

// Downloads says what became of the files, each named by its path within the folder.
type Downloads struct {
	// Fetched were downloaded, Present were there already, and Refused got the placeholder.
	Fetched, Present, Refused []string
}

// Download stores each file under its internal name, in parallel, and skips those that are there.
// A file appears only once it is complete and on disk, so a run that fails can be run again.
func (c *Client) Download(ctx context.Context, files []linked.File, options DownloadOptions) (*Downloads, error) {
	files, err := distinctFiles(files)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(options.Folder, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(options.Folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	f := &folder{Client: c, root: root, placeholder: options.Placeholder}
	progress := &progress{report: options.OnProgress}
	progress.add(0, int64(len(files)))
	lists := make([]*[]string, len(files))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(2 * c.http.Concurrency())
	for i, file := range files {
		group.Go(func() (err error) {
			if lists[i], err = f.obtain(groupCtx, file); err != nil {
				return fmt.Errorf("attachment %s: %w", file.InternalName, err)
			}
			progress.add(1, 0)
			return nil
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	for i, list := range lists {
		*list = append(*list, files[i].InternalName)
	}
	return &f.outcome, nil
}

// distinctFiles checks all names before anything is written. Languages that share a file have one name for it.
func distinctFiles(files []linked.File) (distinct []linked.File, err error) {
	met := map[string]bool{}
	for _, file := range files {
		name := file.InternalName
		if !filepath.IsLocal(name) || filepath.Clean(name) == "." || strings.ContainsAny(name, "\\\x00") {
			path, _, _ := strings.Cut(file.URL, "?")
			return nil, fmt.Errorf("the attachment at %q has the internal name %q, which names no file inside the folder; correct it, or exclude its column", path, name)
		}
		if !met[name] {
			met[name], distinct = true, append(distinct, file)
		}
	}
	return distinct, nil
}

type folder struct {
	*Client
	root        *os.Root
	placeholder []byte
	outcome     Downloads
}

// obtain sees to it that a file is there, and gives the list of the outcome in which it belongs.
func (f *folder) obtain(ctx context.Context, file linked.File) (*[]string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if f.has(file.InternalName) {
		return &f.outcome.Present, nil
	}
	err := f.http.Do(ctx, httpclient.Request{URL: f.locate(file.URL)}, func(reply *httpclient.Response) error {
		return f.store(file.InternalName, reply.Body)
	})
	if f.placeholder != nil && httpclient.StatusOf(err) != 0 {
		return &f.outcome.Refused, f.store(file.InternalName, bytes.NewReader(f.placeholder))
	}
	return &f.outcome.Fetched, err
}

func (f *folder) has(name string) bool {
	info, err := f.root.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	if f.placeholder == nil || info.Size() != int64(len(f.placeholder)) {
		return true
	}
	content, err := f.root.ReadFile(name)
	return err == nil && !bytes.Equal(content, f.placeholder)
}

func (f *folder) store(name string, content io.Reader) error {
	if err := f.root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	temp := atomicfile.TempPrefix + rand.Text() + ".tmp"
	file, err := f.root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if _, err = io.Copy(file, content); err == nil {
		err = file.Sync()
	}
	if err = cmp.Or(err, file.Close()); err == nil {
		err = f.root.Rename(temp, name)
	}
	if err != nil {
		return errors.Join(err, f.root.Remove(temp))
	}
	return nil
}

// locate gives the address of a file. A path counts from the base URL, even if it starts with a slash.
func (c *Client) locate(address string) string {
	ref, err := url.Parse(address)
	if err == nil && ref.IsAbs() {
		return address
	}
	if err != nil || ref.Host != "" || ref.Fragment != "" {
		ref = &url.URL{Path: address} // a name that was not escaped
	}
	u := c.base.JoinPath(ref.EscapedPath())
	u.RawQuery = strings.Trim(u.RawQuery+"&"+ref.RawQuery, "&")
	return u.String()
}
