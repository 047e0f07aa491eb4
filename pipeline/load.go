package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/format"
	"github.com/garner/garner/job"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Load describes a load of files into a table. Only Paths is required.
type Load struct {
	// Paths are files, patterns, URLs or "-". Several, or a pattern, are an inbox: files loaded before are skipped.
	Paths []string
	// Stdin is what "-" reads.
	Stdin io.Reader
	// Format names the files' format. By default each file's extension does.
	Format string
	// Read overrides what the format works out for itself.
	Read format.ReadOptions
	// Into says where the records go. Its Table defaults to the name of a single file, in snake_case.
	Into warehouse.LoadOptions
	// OnEvent, if not nil, is told of progress.
	OnEvent func(job.Event)
}

// Load reads files into db in one transaction. Options that are wrong whatever the files hold give
// a *warehouse.UsageError.
func (r *Registry) Load(ctx context.Context, db *warehouse.Warehouse, load Load) (*warehouse.Result, error) {
	files := &FileSource{Paths: load.Paths, Format: load.Format, ReadOptions: load.Read}
	from, err := r.FromFile(files)
	if err != nil {
		return nil, err
	}
	if _, unknown := r.Formats.For(load.Paths[0], ""); unknown != nil && file.IsURL(load.Paths[0]) {
		files.namesTable = load.Into.Table == ""
	}
	if err := load.settle(files.namesTable); err != nil {
		return nil, err
	}
	into, err := IntoTable(&TableSink{load.Into})
	if err != nil {
		return nil, err
	}
	result, err := r.run(ctx, "load "+load.Into.Table, &Pipeline{From: from, Into: into},
		RunOptions{Stdin: load.Stdin, OnEvent: load.OnEvent}, func() (*warehouse.Warehouse, error) { return db, nil })
	if err != nil {
		return nil, err
	}
	if result.Load == nil { // there was nothing to load
		result.Load = &warehouse.Result{}
	}
	result.Load.Notes = result.Notes
	return result.Load, nil
}

var errNoName = usagef("the input has no name to give the table: name it with --table")

// settle fills in what follows from the paths, and checks the options. The table's name may be for the time being.
func (l *Load) settle(renamed bool) error {
	inbox := isInbox(l.Paths)
	if inbox || file.IsURL(l.Paths[0]) {
		l.Into.Config += fmt.Sprintf("%q", []any{
			l.Format, l.Read.Sheet, l.Read.Delimiter, l.Read.Encoding, l.Read.Records, fmt.Sprint(l.Read.HeaderRow, l.Read.NoHeader),
		})
	}
	if l.Into.Table == "" {
		if inbox {
			return usagef("several files, or a pattern, go into one table: name it with --table")
		}
		if l.Into.Table = record.SnakeCase(file.Stem(l.Paths[0])); l.Into.Table == "" && !renamed {
			return errNoName
		}
		l.Into.Table = cmp.Or(l.Into.Table, "download")
	}
	return l.Into.Validate()
}
