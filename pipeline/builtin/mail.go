package builtin

import (
	"context"
	"errors"
	"io"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/connector/mail"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
)

// FromMail gives what makes the source that reads mail, with a registry's formats for attachments.
func FromMail(r *pipeline.Registry) func(*mail.Config) (pipeline.Source, error) {
	return func(config *mail.Config) (pipeline.Source, error) {
		var unknown error
		if config.Format != "" {
			_, unknown = r.Formats.Named(config.Format)
		}
		open := func(ctx context.Context, run *pipeline.Run) (*pipeline.Input, error) {
			return openMail(ctx, run, *config)
		}
		return pipeline.Source{Open: open, Resumes: config.URL != ""}, errors.Join(config.Check(), pipeline.At(unknown, "format"))
	}
}

func openMail(ctx context.Context, run *pipeline.Run, config mail.Config) (_ *pipeline.Input, err error) {
	config.Path, config.CAFile = run.Path(config.Path), run.Path(config.CAFile)
	files := file.Options{Formats: run.Registry.Formats, Format: config.Format}
	if files.Read, err = run.ReadOptions(ctx, config.ReadOptions); err != nil {
		return nil, err
	}
	options := mail.Options{Decode: func(name, contentType string, data *io.SectionReader) (record.Source, bool) {
		return file.Embedded(name, contentType, data, files)
	}}
	if options.Cursor, err = run.Cursor(ctx); err != nil {
		return nil, err
	}
	box, err := mail.Open(ctx, config, options)
	if err != nil {
		return nil, err
	}
	run.Defer(box)
	in := &pipeline.Input{Sources: box.Sources}
	if config.URL != "" {
		in.Cursor = box.Cursor
	}
	if config.Read != mail.Attachments {
		return in, spoolMails(ctx, run, box, in)
	}
	// As an inbox, a mailbox that is read from its start again gives no attachment twice.
	in.Inbox = true
	for _, note := range box.Notes {
		run.Notef("%s", note)
	}
	return in, nil
}

// spoolMails reads the one source of a mailbox before any lock is taken.
func spoolMails(ctx context.Context, run *pipeline.Run, box *mail.Input, in *pipeline.Input) error {
	if err := run.Spool(ctx, in); err != nil {
		return err
	}
	if len(run.Steps) == 0 {
		in.Key = []string{box.IDColumn}
	}
	if table, _ := run.Table(); table.Append && box.Renumbered() {
		return errors.New("the server has renumbered the folder, and append would store its mails a second time; " +
			"load them into a table with key: [id], or accept that with --restart")
	}
	return nil
}
