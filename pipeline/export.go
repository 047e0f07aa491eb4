package pipeline

import (
	"context"

	"github.com/garner/garner/job"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Export describes the writing of a table to a file or a stream.
type Export struct {
	Table string
	// Rows picks an earlier state, or the whole history. The default is the current rows.
	Rows warehouse.ExportOptions
	To   Output
	// OnEvent, if not nil, is told of progress.
	OnEvent func(job.Event)
}

// Export writes a table of db, as it is at one moment.
func (r *Registry) Export(ctx context.Context, db *warehouse.Warehouse, export Export) (*Written, error) {
	var written *Written
	run := func(ctx context.Context, task *job.Task) error {
		table, err := db.Table(ctx, export.Table)
		if err != nil {
			return err
		}
		if export.To.Options.Name == "" {
			export.To.Options.Name = table.Name
		}
		progress := job.Progress{Total: table.Rows, Unit: "rows"}
		if export.Rows.History {
			progress.Total = table.Versions
		}
		rows := Rows(func() (record.Reader, error) {
			reader, err := db.Export(ctx, export.Table, export.Rows)
			if err != nil {
				return nil, err
			}
			return record.ReadAhead(reader), nil
		})
		written, err = r.Write(ctx, export.To, func(yield func(*record.Batch, error) bool) {
			for b, err := range rows {
				if !yield(b, err) || err != nil {
					return
				}
				progress.Done += int64(b.Len())
				task.Count(job.Counts{Read: int64(b.Len()), Written: int64(b.Len())})
				task.Report(progress)
			}
		})
		return err
	}
	plan := job.Job{Name: "export " + export.Table, OnEvent: export.OnEvent}
	_, err := plan.Then(job.Step{Name: "export", Message: "writing", Run: run}).Run(ctx)
	return written, err
}
