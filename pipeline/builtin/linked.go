package builtin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/connector/grud"
	"github.com/garner/garner/httppolicy"
	"github.com/garner/garner/internal/httpclient"
	"github.com/garner/garner/job"
	"github.com/garner/garner/linked"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
)

// addLinked adds the sources and steps for linked tables. Their Input.Data is a linked.Document.
func addLinked(r *pipeline.Registry) {
	r.Sources["grud"] = pipeline.Define(fromGRUD)
	r.Sources["linked_file"] = pipeline.Define(fromLinkedFile)
	r.Steps["filter_linked"] = pipeline.Define(filterLinked)
	r.Steps["exclude"] = pipeline.Define(exclude)
	r.Steps["languages"] = pipeline.Define(languages)
	r.Steps["reference"] = pipeline.Define(reference)
	r.Steps["attachments"] = pipeline.Define(attachments)
}

// GRUDSource reads linked tables from a GRUD (tableaux) server.
type GRUDSource struct {
	// URL is the address below which the server has /tables.
	URL               string `yaml:"url" garner:"required"`
	grud.Options      `yaml:",inline"`
	httppolicy.Policy `yaml:",inline"`
}

func fromGRUD(config *GRUDSource) (pipeline.Source, error) {
	client, err := grud.New(config.URL, config.Policy)
	open := func(ctx context.Context, run *pipeline.Run) (*pipeline.Input, error) {
		run.Defer(client)
		options := config.Options
		options.OnProgress = reporter(run, "reading", "rows")
		tables, err := client.Load(ctx, options)
		return &pipeline.Input{Data: tables, Origin: client}, err
	}
	return pipeline.Source{Open: open, Gives: pipeline.Tables}, errors.Join(err, config.Options.Check())
}

func reporter(run *pipeline.Run, message, unit string) func(done, total int64) {
	return func(done, total int64) {
		run.Task.Report(job.Progress{Message: message, Done: done, Total: total, Unit: unit})
	}
}

// LinkedFileSource reads linked tables that a pipeline wrote to a file, with or without languages.
type LinkedFileSource struct {
	// Path is the JSON file, which may be compressed: a path, a URL, or "-" for standard input.
	Path string `yaml:"path" garner:"short,required"`
}

// Name gives the path, without any secret of a URL.
func (s *LinkedFileSource) Name() string {
	if _, err := httpclient.Parse(s.Path); err == nil {
		return httpclient.Name(s.Path)
	}
	return s.Path
}

func fromLinkedFile(config *LinkedFileSource) (pipeline.Source, error) {
	return pipeline.Source{Gives: pipeline.Tables, Open: func(ctx context.Context, run *pipeline.Run) (*pipeline.Input, error) {
		data, err := file.ReadText(ctx, run.Path(config.Path), file.Options{Stdin: run.Stdin, Stores: run.Registry.Stores})
		if err != nil {
			return nil, err
		}
		document, err := linked.Parse(data)
		return &pipeline.Input{Data: document, Origin: config}, record.InSource(config.Name(), err)
	}}, nil
}

// AttachmentsStep downloads the files of all attachment cells that reach it, and passes the tables on.
type AttachmentsStep struct {
	// DownloadPath is the folder. Each file gets its internal name, and one that is there already is skipped.
	DownloadPath string `yaml:"download_path" garner:"short,required"`
	// ErrorImage is a file to copy in place of one that the server refuses. By default that stops the run.
	ErrorImage string `yaml:"error_image"`
	// URL is the server's address. By default the grud source's is used, with its credentials and limits.
	URL               string `yaml:"url"`
	httppolicy.Policy `yaml:",inline"`
}

func attachments(config *AttachmentsStep) (step pipeline.Step, err error) {
	var own *grud.Client
	switch {
	case config.DownloadPath == "":
		err = errors.New("name a folder for the attachments")
	case config.URL != "":
		own, err = grud.New(config.URL, config.Policy)
	case !reflect.ValueOf(config.Policy).IsZero():
		err = errors.New("settings for HTTP need a url beside them; without one, those of the grud source apply")
	}
	apply := func(ctx context.Context, run *pipeline.Run, in *pipeline.Input) error {
		client, _ := in.Origin.(*grud.Client)
		if own != nil {
			client = own
			run.Defer(own)
		}
		holder, ok := in.Data.(interface{ Files() []linked.File })
		if client == nil || !ok {
			return errors.New("attachments needs linked tables, and the server's url unless they come from a grud source")
		}
		return config.download(ctx, run, client, holder.Files())
	}
	return pipeline.Step{Apply: apply, Takes: []pipeline.Shape{pipeline.Tables, pipeline.Translations, pipeline.Graph}}, err
}

func (s *AttachmentsStep) download(ctx context.Context, run *pipeline.Run, client *grud.Client, files []linked.File) (err error) {
	options := grud.DownloadOptions{Folder: run.Path(s.DownloadPath), OnProgress: reporter(run, "downloading attachments", "files")}
	if s.ErrorImage != "" {
		if options.Placeholder, err = os.ReadFile(run.Path(s.ErrorImage)); err != nil {
			return fmt.Errorf("error_image: %w", err)
		}
	}
	if run.DryRun {
		run.Notef("attachments: %d found, and none downloaded in a dry run", len(files))
		return nil
	}
	got, err := client.Download(ctx, files, options)
	if err != nil {
		return err
	}
	run.Notef("attachments in %s: %d downloaded, %d there already", s.DownloadPath, len(got.Fetched), len(got.Present))
	if refused := got.Refused; len(refused) > 0 {
		const examples = 5
		run.Notef("attachments that the server refused, replaced by the error image: %d, such as %s",
			len(refused), strings.Join(refused[:min(len(refused), examples)], ", "))
	}
	return nil
}
