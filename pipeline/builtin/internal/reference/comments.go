package main

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"github.com/garner/garner/internal/yamlconf"
)

const module = "github.com/garner/garner/"

// comments reads doc comments from the source, a package at a time.
type comments struct {
	root string
	read map[string]bool
	text map[string]string // by "package.Type" and "package.Type.Field"
	err  error
}

func (c *comments) lookUp(t reflect.Type, suffix string) string {
	if folder, ours := strings.CutPrefix(t.PkgPath(), module); ours && !c.read[folder] {
		c.read[folder] = true
		paths, _ := filepath.Glob(filepath.Join(c.root, folder, "*.go")) // the pattern is well formed
		for _, path := range paths {
			c.readFile(t.PkgPath(), path)
		}
	}
	return c.text[t.PkgPath()+"."+t.Name()+suffix]
}

func (c *comments) readFile(pkg, path string) {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
	if c.err = errors.Join(c.err, err); err != nil {
		return
	}
	for _, declaration := range file.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.TYPE {
			for _, spec := range group.Specs {
				c.readType(pkg, spec.(*ast.TypeSpec), group.Doc)
			}
		}
	}
}

func (c *comments) readType(pkg string, spec *ast.TypeSpec, groupDoc *ast.CommentGroup) {
	name := pkg + "." + spec.Name.Name
	c.text[name] = cmp.Or(spec.Doc, groupDoc).Text()
	structure, ok := spec.Type.(*ast.StructType)
	if !ok {
		return
	}
	last := ""
	for _, field := range structure.Fields.List {
		text := cmp.Or(field.Doc, field.Comment).Text()
		for _, ident := range field.Names {
			if text == "" && strings.Contains(last, ident.Name) { // one comment may tell of several fields
				text = last
			}
			c.text[name+"."+ident.Name] = text
		}
		last = cmp.Or(text, last)
	}
}

var docLink = regexp.MustCompile(`\[([A-Za-z.]+)\]`)

func plain(comment string) string {
	return docLink.ReplaceAllString(strings.Join(strings.Fields(comment), " "), "$1")
}

// ofType gives a type's comment, with key in place of its name.
func (c *comments) ofType(t reflect.Type, key string) string {
	text := plain(c.lookUp(t, ""))
	if rest, ok := strings.CutPrefix(text, t.Name()+" "); ok {
		return "`" + key + "` " + rest
	}
	return text
}

// ofField gives a field's comment, with keys in place of the names of fields.
func (c *comments) ofField(f yamlconf.Field) string {
	words := strings.Split(plain(c.lookUp(f.Owner, "."+f.Name)), " ")
	for _, other := range yamlconf.Fields(f.Owner) {
		for i, word := range words {
			startsSentence := i > 0 && strings.HasSuffix(words[i-1], ".")
			if name := strings.TrimRight(word, ".,;:"); name == other.Name && !startsSentence && (i == 0 || name != strings.ToUpper(name)) {
				words[i] = "`" + other.Key + "`" + word[len(name):]
			}
		}
	}
	return strings.Join(words, " ")
}
