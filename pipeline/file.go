package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/format"
	"github.com/garner/garner/httppolicy"
	"github.com/garner/garner/record"
)

// FileSource reads files. Several, or a pattern, are an inbox: a table skips those that it has had.
type FileSource struct {
	// Paths names files, patterns, "-" for standard input, or URLs: https://HOST/FILE, s3://BUCKET/PATTERN.
	Paths []string `yaml:"path" garner:"short,required"`
	// Format names the files' format. By default each file's extension does.
	Format             string `yaml:"format"`
	format.ReadOptions `yaml:",inline"`
	httppolicy.Policy  `yaml:",inline"`

	namesTable bool // after the file that a server sends
}

// FromFile gives the source that reads files.
func (r *Registry) FromFile(config *FileSource) (Source, error) {
	switch {
	case len(config.Paths) == 0 || slices.Contains(config.Paths, ""):
		return Source{}, usagef("name a file to load")
	case config.HeaderRow < 0:
		return Source{}, At(usagef("--header-row counts from 1"), "header_row")
	}
	for _, path := range config.Paths {
		if err := r.Stores.CheckRead(path); err != nil {
			return Source{}, At(usagef("%v", err), "path")
		}
	}
	return Source{Open: config.open, stdin: slices.Contains(config.Paths, file.Stdin)}, errors.Join(r.checkFormat(config.Format), config.Check())
}

func (r *Registry) checkFormat(name string) error {
	if name == "" {
		return nil
	}
	if _, err := r.Formats.Named(name); err != nil {
		return At(usagef("%v", err), "format")
	}
	return nil
}

func (s *FileSource) open(ctx context.Context, run *Run) (*Input, error) {
	read, err := run.ReadOptions(ctx, s.ReadOptions)
	if err != nil {
		return nil, err
	}
	paths := make([]string, len(s.Paths))
	for i, path := range s.Paths {
		paths[i] = run.Path(path)
	}
	options := file.Options{Formats: run.Registry.Formats, Format: s.Format, Read: read, Stdin: run.Stdin}
	if slices.ContainsFunc(paths, file.IsURL) {
		return s.openRemote(ctx, run, paths, options)
	}
	files, err := openFiles(ctx, run, paths, options)
	if err != nil {
		return nil, err
	}
	in := &Input{Sources: files.Sources(), Inbox: isInbox(paths), Progress: files.Progress}
	in.noteFiles(options)
	for _, source := range in.Sources {
		in.paths = append(in.paths, source.Name)
	}
	// An inbox knows a file by its name, which must not depend on where the command was started.
	if run.Dir != "" && !slices.ContainsFunc(s.Paths, func(path string) bool { return filepath.IsAbs(path) || path == file.Stdin }) {
		for i, source := range in.Sources {
			if name, err := filepath.Rel(run.Dir, source.Name); err == nil {
				in.Sources[i].Name = name
			}
		}
	}
	return in, nil
}

// reads reports whether the file at path is one of the input's, under any name.
func (in *Input) reads(path string) bool {
	target, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(in.paths, func(path string) bool {
		source, err := os.Stat(path)
		return err == nil && os.SameFile(source, target)
	})
}

func isInbox(paths []string) bool { return len(paths) > 1 || file.IsPattern(paths[0]) }

// FileSink writes a file, which is replaced only once it is complete.
type FileSink struct {
	// File is what is written.
	File  FileTarget `yaml:"file" garner:"required"`
	Plain `yaml:",inline"`
}

// FileTarget names a file to write.
type FileTarget struct {
	// Path is the file, s3://BUCKET/FILE, or "-" for standard output. An ending of .gz or .zst compresses it.
	Path string `yaml:"path" garner:"short,required"`
	// Format names the file's format. By default its extension does.
	Format              string `yaml:"format"`
	format.WriteOptions `yaml:",inline"`
}

// IntoFile gives the sink that writes a file.
func (r *Registry) IntoFile(config *FileSink) (Sink, error) {
	if config.File.Path == "" {
		return Sink{}, At(usagef("name a file to write"), "file")
	}
	if err := r.Stores.CheckWrite(config.File.Path); err != nil {
		return Sink{}, At(usagef("%v", err), "file")
	}
	sink := Sink{Write: config.write, Takes: []Shape{Records, Tables, Translations, Graph}, Cells: config.Cells(), stdout: Output{Path: config.File.Path}.IsStream()}
	return sink, At(r.checkFormat(config.File.Format), "file")
}

func (s *FileSink) write(ctx context.Context, run *Run, in *Input) (*Result, error) {
	to := Output{Path: run.Path(s.File.Path), Stream: run.Stdout, Format: s.File.Format, Options: s.File.WriteOptions}
	to.Options.Name = cmp.Or(to.Options.Name, run.Name)
	if !to.IsStream() && IsPartOfDatabase(to.Path, run.database) {
		return nil, usagef("%s belongs to the database itself: name another file", s.File.Path)
	}
	if !to.IsStream() && in.reads(to.Path) {
		return nil, usagef("%s is one of the files that the pipeline reads: name another file", s.File.Path)
	}
	if run.DryRun {
		chosen, err := run.Registry.OutputFormat(to)
		if err != nil {
			return nil, err
		}
		to.Path, to.Stream, to.Format = "", io.Discard, chosen.Name
	}
	if document, ok := in.Data.(io.WriterTo); ok {
		result := &Result{Target: s.File.Path}
		if counted, ok := document.(interface{ Len() int }); ok {
			result.Written = int64(counted.Len())
		}
		return result, s.writeDocument(ctx, run, to, document)
	}
	// Where a wrong guess can be taken back, the records need to be read only once.
	if to.isReplaced() {
		if result, err := s.writeRecords(ctx, run, to, in, record.Presume); err == nil || ctx.Err() != nil {
			return result, err
		}
	}
	return s.writeRecords(ctx, run, to, in, record.Type)
}

func (s *FileSink) writeRecords(
	ctx context.Context, run *Run, to Output, in *Input, typeOf func(context.Context, record.Typing, ...record.Source) (*record.Typed, error),
) (*Result, error) {
	typed, err := typeOf(ctx, s.Typing(), in.Sources...)
	if err != nil {
		return nil, err
	}
	if err := s.CheckTypes(typed.Schema); err != nil {
		return nil, err
	}
	result := &Result{Target: s.File.Path}
	written, err := run.Registry.Write(ctx, to, s.SetAside(ctx, run, result, typed.Batches(ctx)))
	if err != nil {
		return nil, err
	}
	result.Written, result.Notes = written.Rows, slices.Concat(typed.Notes, written.Notes, result.Notes)
	return result, nil
}

// writeDocument writes data that is JSON and not records.
func (s *FileSink) writeDocument(ctx context.Context, run *Run, to Output, document io.WriterTo) error {
	if named, err := run.Registry.Formats.For(s.File.Path, s.File.Format); err == nil && named.Name != "json" {
		return usagef("linked tables are written only as json, not as %s: name a .json file, or load them with prefix and export a table", named.Name)
	}
	return to.fill(ctx, run.Registry.Stores, func(w io.Writer) error {
		_, err := document.WriteTo(abortable{ctx, w})
		return err
	})
}

// abortable stops a long write when its context ends.
type abortable struct {
	ctx context.Context
	to  io.Writer
}

func (a abortable) Write(data []byte) (int, error) {
	if err := a.ctx.Err(); err != nil {
		return 0, err
	}
	return a.to.Write(data)
}
