package main

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/zip"
)

const root = "../.."

// A cross-compile takes minutes. Checking garner against the declarations of its imports takes seconds, and finds the same mistakes.
func TestTypeChecksOnOtherSystems(t *testing.T) {
	positions, parsed := token.NewFileSet(), map[string]*ast.File{}
	for _, p := range []platform{"windows/amd64", "darwin/arm64"} {
		checked := map[string]*types.Package{"unsafe": types.Unsafe}
		for _, pkg := range must(p.list(root + "/...")) {
			if checked[pkg.ImportPath] != nil {
				continue
			}
			var files []*ast.File
			for _, name := range pkg.GoFiles {
				path := filepath.Join(pkg.Dir, name)
				if parsed[path] == nil {
					parsed[path] = parse(positions, path, pkg.Module.Main)
				}
				files = append(files, parsed[path])
			}
			config := types.Config{
				IgnoreFuncBodies: !pkg.Module.Main,
				Importer:         importer{pkg, checked},
				Error:            func(err error) { t.Errorf("%s: %v", p, err) },
			}
			checked[pkg.ImportPath], _ = config.Check(pkg.ImportPath, positions, files, nil)
		}
	}
}

// parse reads a file. Without bodies, it keeps the functions empty, which saves most of the memory.
func parse(positions *token.FileSet, path string, bodies bool) *ast.File {
	file := must(parser.ParseFile(positions, path, nil, parser.SkipObjectResolution))
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil && !bodies {
			function.Body.List = nil
		}
	}
	return file
}

type importer struct {
	from    listed
	checked map[string]*types.Package
}

func (i importer) Import(path string) (*types.Package, error) {
	if vendored, ok := i.from.ImportMap[path]; ok {
		path = vendored
	}
	return i.checked[path], nil
}

func TestGoInstallCanFetchTheModule(t *testing.T) {
	definition := must(modfile.Parse("go.mod", must(os.ReadFile(root+"/go.mod")), nil))
	if len(definition.Replace)+len(definition.Exclude) > 0 {
		t.Error("go install refuses a go.mod with replace or exclude lines")
	}
	// The error may be of size, to which untracked files add.
	contents, _ := zip.CheckDir(root)
	for _, fault := range contents.Invalid {
		t.Error(fault)
	}
	for _, pkg := range must(platforms[0].list(program)) {
		for _, name := range slices.Concat(pkg.GoFiles, pkg.EmbedFiles) {
			if !pkg.Module.Main {
				continue
			}
			// A link, or a file below a folder called vendor, builds in the checkout but is left out of the module.
			if path := filepath.Join(root, strings.TrimPrefix(pkg.ImportPath, module), name); !slices.Contains(contents.Valid, path) {
				t.Errorf("%s would be missing from the module", path)
			}
		}
	}
}

func TestTheLoaderLinksOnlyWhatItIsGiven(t *testing.T) {
	heavy := []string{
		"go.temporal.io/", "google.golang.org/grpc", "/redis/", "/amqp091-go", "/minio-go", "/go-imap", "/gqlparser",
		"/jackc/pgx", "/go-sql-driver/", "modernc.org/sqlite", "/parquet-go/", "/cobra",
	}
	for imports, want := range map[string][]string{
		"pipeline format/csv format/xlsx format/json": nil,
		"pipeline warehouse/sqlite":                   {"modernc.org/sqlite"},
		"pipeline warehouse/postgres":                 {"/jackc/pgx"},
		"pipeline warehouse/mysql":                    {"/go-sql-driver/"},
		"mapping mapreduce/table pipeline/bus":        nil,
		"pipeline/builtin":                            {"/amqp091-go", "/minio-go", "/go-imap", "/jackc/pgx", "/go-sql-driver/", "modernc.org/sqlite", "/parquet-go/"},
	} {
		packages := must(platforms[0].list(strings.Fields(module + "/" + strings.ReplaceAll(imports, " ", " "+module+"/"))...))
		got := slices.DeleteFunc(slices.Clone(heavy), func(library string) bool {
			return !slices.ContainsFunc(packages, func(pkg listed) bool { return strings.Contains(pkg.ImportPath, library) })
		})
		if !slices.Equal(got, want) {
			t.Errorf("%s links %v, want %v", imports, got, want)
		}
	}
}

// cannotRunAlone lists the packages that do nothing without a server or a *testing.T. Their examples are only compiled.
var cannotRunAlone = []string{
	"blob/s3", "connector/amqp", "connector/sqldb/mysql", "connector/sqldb/postgres", "mapreduce/queue", "mapreduce/temporal",
	"blob/blobtest", "mapreduce/runnertest", "warehouse/warehousetest",
}

func TestPublicPackagesHaveDocsAndAnExample(t *testing.T) {
	for _, pkg := range must(platforms[0].list(root + "/...")) {
		if !pkg.Module.Main || pkg.Name == "main" || strings.Contains(pkg.ImportPath, "/internal/") || strings.Contains(pkg.ImportPath, "/bench/") {
			continue
		}
		if !strings.HasPrefix(pkg.Doc, "Package "+pkg.Name+" ") {
			t.Errorf("%s has no doc comment", pkg.ImportPath)
		}
		var files []*ast.File
		for _, name := range slices.Concat(pkg.TestGoFiles, pkg.XTestGoFiles) {
			files = append(files, must(parser.ParseFile(token.NewFileSet(), filepath.Join(pkg.Dir, name), nil, parser.ParseComments)))
		}
		// go test runs only an example that states its output.
		excused := slices.Contains(cannotRunAlone, strings.TrimPrefix(pkg.ImportPath, module+"/"))
		if !slices.ContainsFunc(doc.Examples(files...), func(e *doc.Example) bool { return e.Output != "" || excused }) {
			t.Errorf("%s has no example with an output", pkg.ImportPath)
		}
	}
}
