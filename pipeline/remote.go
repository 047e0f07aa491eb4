package pipeline

import (
	"context"
	"errors"
	"maps"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/job"
	"github.com/garner/garner/record"
)

// openRemote opens files of which some are URLs, and downloads only those that the table is going to read.
func (s *FileSource) openRemote(ctx context.Context, run *Run, paths []string, options file.Options) (*Input, error) {
	table, _ := run.Table()
	// An inbox skips file by file. Any other load is skipped whole or not at all.
	in := &Input{Inbox: isInbox(paths) && !run.NeedsWhole() && !table.Snapshot}
	in.SkipRepeat = !in.Inbox && !run.consults()
	loaded, err := run.loaded(ctx, in)
	if err != nil {
		return nil, err
	}
	options.HTTP, options.Stores = s.Policy, run.Registry.Stores
	options.Loaded = func(name string) string { return loaded[hide(name, run.hidden)] }
	options.OnDownload = func(done, total int64) {
		run.Task.Report(job.Progress{Message: "downloading", Done: done, Total: total, Unit: "bytes"})
	}
	files, err := openFiles(ctx, run, paths, options)
	if err != nil {
		return nil, err
	}
	if !in.Inbox && (!files.Tagged() || !maps.Equal(loaded, run.versions(ctx, files.Sources()))) {
		if err := files.Download(ctx); err != nil {
			return nil, err
		}
	}
	in.Sources, in.Progress, in.SkipRepeat = files.Sources(), files.Progress, in.SkipRepeat && files.Tagged()
	if s.namesTable {
		err = s.nameTable(ctx, run, files)
	}
	return in, err
}

func openFiles(ctx context.Context, run *Run, paths []string, options file.Options) (*file.Input, error) {
	files, err := file.Open(ctx, paths, options)
	if errors.Is(err, file.ErrUnknownFormat) {
		return nil, usagef("%v", err)
	}
	if err == nil {
		run.Defer(files)
	}
	return files, err
}

// versions gives those of tagged files, under the names that the warehouse knows.
func (r *Run) versions(ctx context.Context, sources []record.Source) map[string]string {
	versions := map[string]string{}
	for _, source := range sources {
		versions[hide(source.Name, r.hidden)], _ = source.Version(ctx) // an ETag is at hand
	}
	return versions
}

// nameTable names the table after the file, where only the server knows what that is called.
func (s *FileSource) nameTable(ctx context.Context, run *Run, files *file.Input) error {
	name := record.SnakeCase(file.Stem(files.ServedName()))
	if name == "" {
		if record.SnakeCase(file.Stem(s.Paths[0])) == "" {
			return errNoName
		}
		return nil
	}
	run.Into.table.Table = name
	read, err := run.ReadOptions(ctx, s.ReadOptions)
	files.SetRead(read)
	return err
}
