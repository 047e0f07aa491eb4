package mail

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/garner/garner/format"
	"github.com/garner/garner/record"
)

// rejecting makes an attachment that its format cannot read one reject. As an error it would stop
// every later run too, since nobody can mend a mail. So that none of its rows count, it is read
// through once when it is first opened.
func rejecting(source record.Source, raw *io.SectionReader) record.Source {
	var (
		mu      sync.Mutex
		checked bool
		fault   *record.Error
		open    = source.Open
	)
	source.Open = func(ctx context.Context) (record.Reader, error) {
		mu.Lock()
		defer mu.Unlock()
		if !checked {
			err := record.Reread(func() error {
				r, err := open(ctx)
				if err != nil {
					return err
				}
				return record.EachRow(r, func([]record.Value) error { return nil })
			})
			if fault, _ = errors.AsType[*record.Error](err); err != nil && (fault == nil || fault.BadOption) {
				return nil, err
			}
			checked = true
		}
		if fault != nil {
			return &rejectReader{fault: fault, raw: raw}, nil
		}
		return open(ctx)
	}
	return source
}

// rejectReader gives one reject, and no columns.
type rejectReader struct {
	fault *record.Error
	raw   *io.SectionReader
	done  bool
}

func (r *rejectReader) Read(b *record.Batch) error {
	b.Reset(&record.Schema{Documents: true, Unit: r.fault.Unit})
	if r.done {
		return io.EOF
	}
	r.done = true
	raw, err := io.ReadAll(io.NewSectionReader(r.raw, 0, min(r.raw.Size(), format.MaxRecordBytes)))
	b.Rejects = append(b.Rejects, record.Reject{Err: new(*r.fault), Raw: raw})
	return err
}

func (r *rejectReader) Close() error { return nil }

type noRecords struct{}

func (noRecords) Read(*record.Batch) error { return io.EOF }
func (noRecords) Close() error             { return nil }
