package pipeline

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/format"
	"github.com/garner/garner/record"
)

// Output says where records are written, and how.
type Output struct {
	// Path is a file, or the URL of one in a store, which is replaced atomically. If it is empty, "-" or /dev/stdout, the records go to Stream.
	Path   string
	Stream io.Writer
	// Format defaults to that of Path's extension, and else to the registry's first.
	Format  string
	Options format.WriteOptions
}

// IsStream reports whether the records go to Stream.
func (o Output) IsStream() bool {
	return o.Path == "" || o.Path == file.Stdin || o.Path == "/dev/stdout"
}

// isReplaced reports whether a write that fails leaves no trace.
func (o Output) isReplaced() bool { return !o.IsStream() && file.IsReplaced(o.Path) }

func (o Output) fill(ctx context.Context, stores file.Stores, write func(io.Writer) error) error {
	switch {
	case !o.IsStream():
		return stores.Write(ctx, o.Path, write)
	case o.Stream == nil:
		return usagef("the output needs a path or a stream")
	default:
		return write(o.Stream)
	}
}

// IsPartOfDatabase knows a SQLite file, and the files that may come and go beside it, under any of their names.
func IsPartOfDatabase(path, database string) bool {
	stored, err := os.Stat(database)
	if err != nil {
		return false
	}
	return slices.ContainsFunc([]string{"", "-wal", "-shm", "-journal"}, func(suffix string) bool {
		target, err := os.Stat(strings.TrimSuffix(path, suffix))
		return err == nil && os.SameFile(target, stored)
	})
}

// Written says what went to an Output.
type Written struct {
	Rows int64
	// Notes says, a line each, what the user should know, such as values that the format had to alter.
	Notes []string
}

// Rows gives the batches of a reader that is opened only once they are asked for, and then closed.
func Rows(open func() (record.Reader, error)) iter.Seq2[*record.Batch, error] {
	return func(yield func(*record.Batch, error) bool) {
		reader, err := open()
		if err != nil {
			yield(nil, err)
			return
		}
		record.Batches(reader)(yield)
	}
}

// OutputFormat gives the format that [Registry.Write] would use.
func (r *Registry) OutputFormat(to Output) (format.Format, error) {
	if err := r.Stores.CheckWrite(to.Path); err != nil {
		return format.Format{}, usagef("%v", err)
	}
	found, err := r.Formats.For(to.Path, to.Format)
	switch {
	case err == nil:
		return found, nil
	case to.Format == "" && len(r.Formats) > 0:
		return r.Formats[0], nil
	default:
		return found, usagef("%v", err)
	}
}

// Write writes batches, of which there is at least one, all with the same schema and canonical values.
func (r *Registry) Write(ctx context.Context, to Output, batches iter.Seq2[*record.Batch, error]) (*Written, error) {
	chosen, err := r.OutputFormat(to)
	if err != nil {
		return nil, err
	}
	written := &Written{}
	if _, err := r.Formats.For(to.Path, to.Format); err != nil && file.Extension(to.Path) != "" {
		written.Notes = []string{fmt.Sprintf("written as %s, as no format has the extension %s", chosen.Name, file.Extension(to.Path))}
	}
	fill := func(w io.Writer) error {
		return written.copy(ctx, func(schema *record.Schema) (record.Writer, error) { return chosen.NewWriter(w, schema, to.Options) }, batches)
	}
	err = to.fill(ctx, r.Stores, func(w io.Writer) error {
		if to.isReplaced() {
			return writeBehind(w, fill)
		}
		buffered := bufio.NewWriterSize(w, 64<<10)
		if err := fill(buffered); err != nil {
			return err
		}
		return buffered.Flush()
	})
	if err != nil {
		return nil, err
	}
	return written, nil
}

// copy leaves the writer open after a failure: closing it would make a stream that was cut short look whole.
func (w *Written) copy(
	ctx context.Context, start func(*record.Schema) (record.Writer, error), batches iter.Seq2[*record.Batch, error],
) error {
	var writer record.Writer
	for b, err := range batches {
		if err = cmp.Or(err, ctx.Err()); err == nil && writer == nil {
			writer, err = start(b.Schema)
		}
		if err != nil {
			return err
		}
		if err := writer.Write(b); err != nil {
			return err
		}
		w.Rows += int64(b.Len())
	}
	if writer == nil {
		return errors.New("nothing to write: the records have no columns")
	}
	if err := writer.Close(); err != nil {
		return err
	}
	if describer, ok := writer.(record.Describer); ok {
		w.Notes = append(w.Notes, describer.Notes()...)
	}
	return nil
}
