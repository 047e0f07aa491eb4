package mapreduce

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/garner/garner/blob"
	"github.com/garner/garner/mapreduce/internal/shuffle"
)

const offsetBytes = 8

// run is one process's view of one run of a pipeline. In the store, its folder holds
//
//	run.json                  the pipeline's name and arguments, and the token
//	TOKEN/STAGE/TASK.ATTEMPT  the output of one attempt
//	TOKEN/STAGE.json          the receipts of the attempts that count, written once all tasks have one
type run struct {
	Ref
	*plan
	engine *Engine
	// store is nil if the run stays in this process. Its outputs are then in files, or unmerged.
	store   *blob.Store
	scratch shuffle.Scratch

	mu        sync.Mutex
	files     map[uint64]*shuffle.File
	unmerged  map[uint64]*shuffle.Runs
	committed map[int][]Receipt
}

// description is what run.json holds.
type description struct {
	Pipeline string          `json:"pipeline"`
	Args     json.RawMessage `json:"args"`
	Outline  string          `json:"outline"`
	Token    string          `json:"token"`
}

const descriptionKey = "run.json"

var errEnded = Permanent(errors.New("it has ended, or this worker has other storage than the coordinator"))

// describe gives the description of the run with a token.
func describe(ctx context.Context, store *blob.Store, token string) (d description, err error) {
	if err = getJSON(ctx, store, descriptionKey, &d); errors.Is(err, blob.ErrNotExist) || (err == nil && d.Token != token) {
		err = fmt.Errorf("the run is not in %s: %w", store.Name(""), errEnded)
	}
	return d, err
}

func (e *Engine) newRun(ref Ref, p *plan, store *blob.Store) *run {
	return &run{
		Ref: ref, plan: p, engine: e, store: store, scratch: shuffle.Scratch{Dir: e.settings.TempDir},
		files: map[uint64]*shuffle.File{}, unmerged: map[uint64]*shuffle.Runs{}, committed: map[int][]Receipt{},
	}
}

func (r *run) outputKey(s *stage, task int, id uint64) string {
	return fmt.Sprintf("%s/%d/%d.%016x", r.Token, s.index, task, id)
}

func (r *run) receiptsKey(s *stage) string { return fmt.Sprintf("%s/%d.json", r.Token, s.index) }

func (r *run) put(ctx context.Context, s *stage, task int, id uint64, fill func(io.Writer) error) error {
	if r.store != nil {
		key := r.outputKey(s, task, id)
		if err := r.store.Put(ctx, key, fill); err != nil || s.local {
			return err
		}
		// An attempt that has outlived its run must clean up after itself.
		if _, err := describe(ctx, r.store, r.Token); errors.Is(err, errEnded) {
			return errors.Join(err, r.store.Delete(ctx, key))
		}
		return nil
	}
	file := r.scratch.Create()
	if err := fill(file); err != nil {
		file.Free()
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.files[id] = file
	return nil
}

func (r *run) commit(ctx context.Context, s *stage, receipts []Receipt) error {
	if len(receipts) != s.tasks {
		return Permanent(fmt.Errorf("step %s has %d tasks, but %d were done", s.label, s.tasks, len(receipts)))
	}
	// The first commit stands: later steps may have read it while a restarted coordinator had this one redone.
	_, err := r.receipts(ctx, s)
	if !errors.Is(err, blob.ErrNotExist) {
		return err
	}
	if err = nil; s.seal != nil {
		err = s.seal(ctx, receipts)
	}
	if err == nil && r.store != nil {
		err = putJSON(ctx, r.store, r.receiptsKey(s), receipts)
	}
	if err != nil {
		return fmt.Errorf("finish step %s: %w", s.label, err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.committed[s.index] = receipts
	return nil
}

// receipts gives a blob.ErrNotExist for a stage that has not been committed.
func (r *run) receipts(ctx context.Context, s *stage) ([]Receipt, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	receipts, known := r.committed[s.index]
	if known {
		return receipts, nil
	}
	if r.store == nil {
		return nil, blob.ErrNotExist
	}
	if err := getJSON(ctx, r.store, r.receiptsKey(s), &receipts); err != nil {
		return nil, err
	}
	r.committed[s.index] = receipts
	return receipts, nil
}

// fetch gives, task by task, the segments that hold a range of n's partitions. It downloads them
// first, so that no connection waits for a slow step.
func (r *run) fetch(ctx context.Context, scratch *shuffle.Scratch, n *node, first, last int) ([]shuffle.Sorted, error) {
	var wanted []output
	for _, s := range r.holders[n] {
		receipts, err := r.receipts(ctx, s)
		if err != nil {
			return nil, err
		}
		for task := range receipts {
			if receipt := &receipts[task]; receipt.Size > 0 && receipt.First <= last && receipt.Last >= first {
				wanted = append(wanted, output{*receipt, r, s, task})
			}
		}
	}
	parts := make([][]shuffle.Sorted, len(wanted))
	transfers, ctx := errgroup.WithContext(ctx)
	transfers.SetLimit(r.engine.settings.Transfers)
	for i, o := range wanted {
		transfers.Go(func() (err error) {
			parts[i], err = o.segments(ctx, scratch, max(first, o.First), min(last, o.Last))
			return err
		})
	}
	if err := transfers.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(parts...), nil
}

// output is the committed file of one task.
type output struct {
	Receipt
	run   *run
	stage *stage
	task  int
}

func (o output) segments(ctx context.Context, scratch *shuffle.Scratch, first, last int) (segments []shuffle.Sorted, err error) {
	o.run.mu.Lock()
	runs := o.run.unmerged[o.ID]
	if o.run.mu.Unlock(); runs != nil {
		return []shuffle.Sorted{runs}, nil
	}
	offsets := []int64{0, o.Size}
	if o.Last > o.First {
		offsets = make([]int64, last-first+2)
		start := o.Size + int64(first-o.First)*offsetBytes
		index, err := o.stretch(ctx, scratch, start, start+int64(len(offsets))*offsetBytes)
		if err == nil {
			err = binary.Read(io.NewSectionReader(index.File, index.Start, index.End-index.Start), binary.BigEndian, offsets)
		}
		if err != nil {
			return nil, err
		}
	}
	all, err := o.stretch(ctx, scratch, offsets[0], offsets[len(offsets)-1])
	for i, end := range offsets[1:] {
		if shift := all.Start - offsets[0]; end > offsets[i] {
			segments = append(segments, shuffle.Segment{File: all.File, Start: offsets[i] + shift, End: end + shift})
		}
	}
	return segments, err
}

// stretch gives some of the file's bytes on the local disk.
func (o output) stretch(ctx context.Context, scratch *shuffle.Scratch, start, end int64) (shuffle.Segment, error) {
	if o.run.store == nil || start == end {
		o.run.mu.Lock()
		defer o.run.mu.Unlock()
		return shuffle.Segment{File: o.run.files[o.ID], Start: start, End: end}, nil
	}
	key := o.run.outputKey(o.stage, o.task, o.ID)
	file, err := download(ctx, scratch, o.run.store, key, start, end-start)
	if err == nil && file.Size() != end-start {
		err = fmt.Errorf("%s is shorter than it was written", o.run.store.Name(key))
	}
	return file.Whole(), err
}

func download(ctx context.Context, scratch *shuffle.Scratch, store *blob.Store, key string, offset, length int64) (*shuffle.File, error) {
	file := scratch.Create()
	body, err := store.OpenRange(ctx, key, offset, length)
	if err != nil {
		return file, err
	}
	_, err = io.Copy(file, body)
	return file, errors.Join(err, body.Close())
}

// remove deletes the run's data. The description goes first, so that what a crash leaves is never resumed.
func (r *run) remove(ctx context.Context) error {
	if r.store == nil {
		return r.scratch.Close()
	}
	if err := r.store.Delete(ctx, descriptionKey); err != nil {
		return errors.Join(err, r.scratch.Close())
	}
	return errors.Join(r.store.Sub(r.Token).Clear(ctx), r.scratch.Close())
}

func putJSON(ctx context.Context, store *blob.Store, key string, v any) error {
	return store.Put(ctx, key, func(w io.Writer) error { return json.NewEncoder(w).Encode(v) })
}

// getJSON asks again if a transfer breaks off, as the coordinator has no attempts to fall back on.
func getJSON(ctx context.Context, store *blob.Store, key string, v any) error {
	for tries := 1; ; tries++ {
		body, err := store.Open(ctx, key)
		if err != nil {
			return err
		}
		content, err := io.ReadAll(body)
		if err = errors.Join(err, body.Close()); err != nil {
			if tries < 4 {
				continue
			}
			return err
		}
		if err := json.Unmarshal(content, v); err != nil {
			return fmt.Errorf("%s: %w", store.Name(key), err)
		}
		return nil
	}
}
