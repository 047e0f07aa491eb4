package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// listed is a package, as "go list" describes it.
type listed struct {
	ImportPath, Name, Dir, Doc, Root string
	Standard                         bool
	GoFiles, EmbedFiles              []string
	TestGoFiles, XTestGoFiles        []string
	ImportMap                        map[string]string
	Module                           struct {
		Path, Version, Dir string
		Main               bool
	}
}

// list gives the packages that the patterns name and all that they import, each after its imports.
func (p platform) list(patterns ...string) ([]listed, error) {
	// With a profile, go list would name each package twice.
	stream, err := p.goTool(append([]string{"list", "-pgo=off", "-deps", "-json"}, patterns...)...)
	if err != nil {
		return nil, err
	}
	var packages []listed
	for decoder := json.NewDecoder(bytes.NewReader(stream)); decoder.More(); {
		var pkg listed
		if err := decoder.Decode(&pkg); err != nil {
			return nil, err
		}
		packages = append(packages, pkg)
	}
	return packages, nil
}

// licenceName matches names such as LICENSE, LICENSE-GO, NOTICE.txt and htmx.LICENSE.
var licenceName = regexp.MustCompile(`(?i)(^|[._-])(licen[cs]es?|copying|notices?|patents)($|[._-])`)

const embedded = "Files embedded in garner"

// work is a module, Go itself, or what garner embeds.
type work struct {
	root     string
	licences map[string]bool // by path
}

// licences gives the terms of all that is in the platform's program and is not garner's.
func (p platform) licences() ([]byte, error) {
	packages, err := p.list(program)
	if err != nil {
		return nil, err
	}
	works := map[string]work{}
	for _, pkg := range packages {
		title, root := pkg.Module.Path+" "+pkg.Module.Version, pkg.Module.Dir
		switch {
		case pkg.Standard:
			title, root = "Go", pkg.Root
		case pkg.Module.Main && len(pkg.EmbedFiles) == 0:
			continue
		case pkg.Module.Main:
			title = embedded
		}
		if _, ok := works[title]; !ok {
			works[title] = work{root, map[string]bool{}}
		}
		if err := works[title].add(pkg); err != nil {
			return nil, err
		}
	}
	return notices(works)
}

// add finds the licences that cover a package: those from its folder up to the work's root, and below it if it embeds files.
func (w work) add(pkg listed) error {
	for folder := pkg.Dir; !pkg.Module.Main && len(folder) >= len(w.root); folder = filepath.Dir(folder) {
		if err := w.search(folder, false); err != nil {
			return err
		}
	}
	return w.search(pkg.Dir, len(pkg.EmbedFiles) > 0)
}

func (w work) search(folder string, below bool) error {
	return filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && filepath.Clean(path) != folder && !below:
			return fs.SkipDir
		case entry.IsDir() || slices.Contains([]string{".go", ".html", ".js", ".css"}, filepath.Ext(path)):
		case licenceName.MatchString(entry.Name()) || licenceName.MatchString(filepath.Base(filepath.Dir(path))):
			w.licences[path] = true
		}
		return nil
	})
}

func notices(works map[string]work) ([]byte, error) {
	var text bytes.Buffer
	text.WriteString("This program contains the works below. The source of a module is what \"go mod download MODULE@VERSION\" fetches.\n")
	rule := strings.Repeat("=", 80)
	for _, title := range slices.Sorted(maps.Keys(works)) {
		w := works[title]
		if title == embedded && len(w.licences) == 0 {
			continue // they are all garner's own
		}
		fmt.Fprintf(&text, "\n%s\n%s\n%[1]s\n", rule, title)
		if len(w.licences) == 0 {
			log.Printf("warning: %s has no licence file", title)
			text.WriteString("\nIt comes with no licence file.\n")
		}
		for _, path := range slices.Sorted(maps.Keys(w.licences)) {
			terms, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			name, err := filepath.Rel(w.root, path)
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&text, "\n--- %s\n\n%s\n", filepath.ToSlash(name), bytes.TrimRight(terms, "\r\n"))
		}
	}
	return text.Bytes(), nil
}
