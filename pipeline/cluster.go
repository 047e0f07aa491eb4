package pipeline

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/garner/garner/blob"
	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/format"
	"github.com/garner/garner/mapreduce"
	"github.com/garner/garner/record"
)

func schemeOf(address string) string {
	if match := urlScheme.FindStringSubmatch(address); match != nil {
		return strings.ToLower(match[1])
	}
	return ""
}

// CheckCluster says whether the registry knows the kind of cluster that a URL names.
func (r *Registry) CheckCluster(url string) error {
	switch {
	case len(r.Clusters) == 0:
		return usagef("this program was built without support for clusters")
	case r.Clusters[schemeOf(url)] == nil:
		return usagef("--cluster takes a URL such as %s://HOST:PORT", slices.Min(slices.Collect(maps.Keys(r.Clusters))))
	}
	return nil
}

// Dial connects to a cluster.
func (r *Registry) Dial(ctx context.Context, url string) (mapreduce.Cluster, error) {
	if err := r.CheckCluster(url); err != nil {
		return nil, err
	}
	return r.Clusters[schemeOf(url)](ctx, url)
}

// OpenStorage opens a cluster's storage: a bucket's URL, or the absolute path of a folder that all of its machines have.
func (r *Registry) OpenStorage(ctx context.Context, address string) (*blob.Store, error) {
	open := r.Stores[schemeOf(address)]
	switch {
	case filepath.IsAbs(address):
		return blob.Folder(address), nil
	case open == nil:
		return nil, usagef("--storage takes s3://BUCKET/FOLDER, or a folder that all workers have")
	case strings.ContainsAny(address, "@?"):
		return nil, usagef("the cluster sees --storage, so it must hold no credentials: set them in each worker's environment")
	}
	return open(ctx, address)
}

// sharedFiles describes local files well enough for another process to read them, or to see that it has others.
type sharedFiles struct {
	Files  []sharedFile
	Format string
	Read   format.ReadOptions
}

type sharedFile struct {
	Path, Name    string
	Size, Changed int64
}

func describeFile(path, name string) (sharedFile, error) {
	info, err := os.Stat(path)
	if err != nil {
		return sharedFile{}, err
	}
	if !info.Mode().IsRegular() {
		return sharedFile{}, fmt.Errorf("%s is not a plain file", name)
	}
	path, err = filepath.Abs(path)
	return sharedFile{path, name, info.Size(), info.ModTime().UnixNano()}, err
}

// Share gives what [Registry.OpenShared] takes, if the sources are local files that no step has changed, and else nil.
func (in *Input) Share() json.RawMessage {
	if in.files == nil {
		return nil
	}
	shared := sharedFiles{Format: in.files.Format, Read: in.files.Read}
	for i, f := range in.files.Files {
		described, err := describeFile(f.Path, in.Sources[i].Name)
		if err != nil || described.Size != in.Sources[i].Size {
			return nil
		}
		shared.Files = append(shared.Files, described)
	}
	encoded, _ := json.Marshal(shared) // it is plain data
	return encoded
}

// noteFiles remembers that the sources are files, which are still named by their paths.
func (in *Input) noteFiles(options file.Options) {
	in.files = &sharedFiles{Format: options.Format, Read: options.Read}
	for _, source := range in.Sources {
		in.files.Files = append(in.files.Files, sharedFile{Path: source.Name})
	}
}

// OpenShared gives the sources of another process's input. It fails unless each file is here too,
// with the same path, size and time of change.
func (r *Registry) OpenShared(ctx context.Context, encoded json.RawMessage) (sources []record.Source, err error) {
	var shared sharedFiles
	if err := json.Unmarshal(encoded, &shared); err != nil {
		return nil, err
	}
	for _, want := range shared.Files {
		// Plain files leave nothing to close.
		opened, err := file.Open(ctx, []string{want.Path}, file.Options{Formats: r.Formats, Format: shared.Format, Read: shared.Read})
		if found, statErr := describeFile(want.Path, want.Name); err != nil || statErr != nil || found != want {
			return nil, fmt.Errorf("%s is missing or different", want.Name)
		}
		source := opened.Sources()[0]
		source.Name = want.Name
		sources = append(sources, source)
	}
	return sources, nil
}
