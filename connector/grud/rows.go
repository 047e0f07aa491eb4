package grud

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/garner/garner/internal/httpclient"
	"github.com/garner/garner/linked"
)

// ErrChanged is wrapped in the error for a table that was edited during each try to download it.
var ErrChanged = errors.New("the table changed during the download")

// maxTries is how often a table that keeps changing is downloaded.
const maxTries = 3

// Load gives the start tables and those that they link to, each whole. Tables and pages are fetched in parallel.
func (c *Client) Load(ctx context.Context, options Options) (linked.Tables, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	tables, err := c.plan(ctx, &options)
	if err != nil {
		return nil, err
	}
	progress := &progress{report: options.OnProgress}
	group, ctx := errgroup.WithContext(ctx)
	for i, table := range tables {
		group.Go(func() (err error) {
			for range maxTries {
				d := download{Client: c, options: &options, table: table, progress: progress}
				if tables[i], err = d.run(ctx); !errors.Is(err, ErrChanged) {
					return err
				}
				progress.add(d.total-d.done, 0) // what is left of this try is passed over
			}
			return fmt.Errorf("%w; it did so %d times, so try again when nobody edits it", err, maxTries)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return linked.NewTables(tables...)
}

// progress sums up work that several goroutines do.
type progress struct {
	mu          sync.Mutex
	done, total int64
	report      func(done, total int64)
}

func (p *progress) add(done, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done, p.total = p.done+done, p.total+total; p.report != nil {
		p.report(p.done, p.total)
	}
}

// download is one try at the rows of one table. The server has no snapshots, so an edit can shift
// rows from a page that is yet to be fetched into one that has been.
type download struct {
	*Client
	options  *Options
	table    *linked.Table
	progress *progress

	// total is the table's size according to the first page. It counts rows that this user cannot see.
	total int64
	mu    sync.Mutex
	done  int64
	pages map[int64]*linked.Page // by offset
}

func (d *download) run(ctx context.Context) (*linked.Table, error) {
	size := d.options.pageSize()
	first, total, err := d.fetch(ctx, 0, size)
	if err != nil {
		return nil, err
	}
	d.total, d.pages = total, map[int64]*linked.Page{}
	d.progress.add(0, total)
	d.keep(0, first)
	last := max(total-1, 0) / size * size
	if last > 0 {
		// The last page comes before the rest, so that its last row shows any row added while they load.
		if err := d.fetchRange(ctx, last, total); err != nil {
			return nil, err
		}
		if err := d.fetchRange(ctx, size, last); err != nil {
			return nil, err
		}
	}
	var pages []*linked.Page
	for offset := int64(0); offset <= last; offset += size {
		pages = append(pages, d.pages[offset])
	}
	if !seamless(pages) {
		if err := errors.Join(d.confirmEnd(ctx, first, size-1), d.confirmEnd(ctx, d.pages[last], total-1)); err != nil {
			return nil, err
		}
	}
	table, err := d.table.WithRows(pages...)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrChanged, err)
	}
	return table, nil
}

// fetchRange fetches every page from one offset up to another: a short or empty page is not the end.
func (d *download) fetchRange(ctx context.Context, from, to int64) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(2 * d.http.Concurrency()) // some are being parsed while others are under way
	for offset := from; offset < to && groupCtx.Err() == nil; offset += d.options.pageSize() {
		group.Go(func() error {
			page, err := d.fetchSame(groupCtx, offset, d.options.pageSize())
			if err == nil {
				d.keep(offset, page)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func (d *download) keep(offset int64, page *linked.Page) {
	d.mu.Lock()
	defer d.mu.Unlock()
	rows := min(d.options.pageSize(), d.total-offset)
	d.pages[offset], d.done = page, d.done+rows
	d.progress.add(rows, 0)
}

// seamless reports whether ids run on from each page to the next, so that no row can be missing between them.
func seamless(pages []*linked.Page) bool {
	for i := 1; i < len(pages); i++ {
		before, after := pages[i-1], pages[i]
		if before.Len() == 0 || after.Len() == 0 || before.ID(before.Len()-1)+1 != after.ID(0) {
			return false
		}
	}
	return true
}

// confirmEnd checks that a page still ends with the same row. That finds a deletion and an insertion, which leave the size as it was.
func (d *download) confirmEnd(ctx context.Context, page *linked.Page, offset int64) error {
	end, err := d.fetchSame(ctx, offset, 1)
	if err == nil && end.Len() > 0 && (page.Len() == 0 || page.ID(page.Len()-1) != end.ID(0)) {
		return fmt.Errorf("table %s: %w: row %d has moved", d.table.Name, ErrChanged, end.ID(0))
	}
	return err
}

// fetchSame is fetch for a table that must still have its size.
func (d *download) fetchSame(ctx context.Context, offset, limit int64) (*linked.Page, error) {
	page, total, err := d.fetch(ctx, offset, limit)
	if err == nil && total != d.total {
		return nil, fmt.Errorf("table %s: %w, from %d rows to %d", d.table.Name, ErrChanged, d.total, total)
	}
	return page, err
}

func (d *download) fetch(ctx context.Context, offset, limit int64) (page *linked.Page, total int64, err error) {
	u := d.base.JoinPath(fmt.Sprintf("tables/%d/rows", d.table.ID))
	httpclient.SetParam(u, "offset", strconv.FormatInt(offset, 10))
	httpclient.SetParam(u, "limit", strconv.FormatInt(limit, 10))
	if d.options.Archived != nil {
		httpclient.SetParam(u, "archived", strconv.FormatBool(*d.options.Archived))
	}
	err = d.get(ctx, u, func(body []byte) (err error) {
		if page, err = d.table.ParsePage(body); err == nil {
			total, err = sizeOf(page, offset, limit)
		}
		return err
	})
	if err != nil {
		return nil, 0, fmt.Errorf("table %s, rows from offset %d: %w", d.table.Name, offset, err)
	}
	return page, total, nil
}

// sizeOf gives the table's size according to a page, which must be the one that was asked for.
func sizeOf(page *linked.Page, offset, limit int64) (int64, error) {
	total, ok := page.Position.Get("totalSize").Int()
	if !ok || total < 0 || total > linked.MaxRows {
		return 0, fmt.Errorf("its page.totalSize is not a number of rows up to %d", linked.MaxRows)
	}
	if served, ok := page.Position.Get("limit").Int(); ok && served < min(limit, total-offset) {
		return 0, fmt.Errorf("it gives only %d rows at a time; make that the page size", served)
	}
	return total, nil
}
