package xlsx

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"path"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/text"
	"github.com/garner/garner/record"
)

// archive holds the parts of a workbook, by the key of their names.
type archive map[string]*zip.File

func partKey(name string) string {
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

func openArchive(input format.RandomAccess) (archive, error) {
	files, err := zip.NewReader(input, input.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no part is written anywhere
		return nil, notAnArchive(input, err)
	}
	files.RegisterDecompressor(zip.Deflate, flate.NewReader)
	// No part can be read beyond its stated size, so those sizes bound the work.
	allowed := uint64(max(freeGrowth, maxGrowth*input.Size()))
	parts := archive{}
	for _, file := range files.File {
		if file.UncompressedSize64 > allowed {
			return nil, &record.Error{
				Reason: fmt.Sprintf("the workbook unpacks to more than the limit of %d times its size", maxGrowth),
				Hint:   "if it is genuine, save the sheet as CSV",
			}
		}
		allowed -= file.UncompressedSize64
		parts[partKey(file.Name)] = file
	}
	return parts, nil
}

// notAnArchive says what the input is instead.
func notAnArchive(input format.RandomAccess, cause error) error {
	start, err := io.ReadAll(io.NewSectionReader(input, 0, min(input.Size(), 16<<20)))
	const compoundFile, encryption = "\xd0\xcf\x11\xe0", "E\x00n\x00c\x00r\x00y\x00p\x00t\x00"
	switch {
	case err != nil:
		return err
	case len(start) == 0:
		return &record.Error{Reason: "the file is empty"}
	case hasPrefix(start, compoundFile) && bytes.Contains(start, []byte(encryption)):
		return &record.Error{Reason: "the workbook is encrypted", Hint: "save a copy without a password"}
	case hasPrefix(start, compoundFile):
		return &record.Error{Reason: "the file is an old Excel workbook (.xls)", Hint: "save it as .xlsx"}
	case hasPrefix(start, "PK"):
		return damaged("it may have been cut short (%v)", cause)
	}
	return &record.Error{Reason: "the file is not an Excel workbook", Hint: "name its real format, as in --format csv"}
}

// open gives a part as UTF-8, if it is there and no larger than limit.
func (a archive) open(name string, limit uint64) (io.Reader, error) {
	file := a[name]
	if file == nil {
		return nil, damaged("%s is missing", name)
	}
	if file.UncompressedSize64 > limit {
		return nil, &record.Error{
			Reason: fmt.Sprintf("%s in the workbook is larger than the limit of %d MiB", file.Name, limit>>20),
			Hint:   "save the sheet as CSV",
		}
	}
	content, err := file.Open() // holds nothing but memory
	if err != nil {
		return nil, damaged("%s: %v", file.Name, err)
	}
	return text.Decode(partReader{content, file.Name}, "")
}

// partReader names the part in its errors.
type partReader struct {
	content io.Reader
	name    string
}

func (p partReader) Read(buffer []byte) (int, error) {
	n, err := p.content.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged("%s: %v", p.name, err)
	}
	return n, err
}

// tags gives the tags of a small part.
func (a archive) tags(name string) (iter.Seq[*tag], error) {
	content, err := a.open(name, maxPartBytes)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(content)
	return func(yield func(*tag) bool) {
		var t tag
		for m := (markup{data: data}); m.next(&t); {
			if !yield(&t) {
				return
			}
		}
	}, err
}

// link is a relationship from one part to another.
type link struct {
	kind string // the last word of its type
	part string
}

// links gives the relationships of a part by their ids, or of the package for "/".
func (a archive) links(from string) (map[string]link, error) {
	folder, file := path.Split(from)
	tags, err := a.tags(folder + "_rels/" + file + ".rels")
	if err != nil {
		return nil, err
	}
	links := map[string]link{}
	for t := range tags {
		if t.opens && t.is("Relationship") {
			target := t.text("Target")
			if !strings.HasPrefix(target, "/") {
				target = folder + target
			}
			links[t.text("Id")] = link{kind: path.Base(t.text("Type")), part: partKey(target)}
		}
	}
	return links, nil
}

// linked gives the part of the given kind if the archive has it, and otherwise the usual one or "".
func (a archive) linked(links map[string]link, kind, usual string) string {
	for _, l := range links {
		if l.kind == kind && a[l.part] != nil {
			return l.part
		}
	}
	if a[usual] != nil {
		return usual
	}
	return ""
}
