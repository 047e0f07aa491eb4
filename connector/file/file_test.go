package file_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/format"
	"github.com/garner/garner/record"
)

// lines is a format with a record for each line.
var lines = format.Format{
	Name: "lines", Extensions: []string{".txt"},
	NewReader: func(r io.Reader, _ format.ReadOptions) (record.Reader, error) {
		_, random := r.(format.RandomAccess)
		return &lineReader{scanner: bufio.NewScanner(r), random: random}, nil
	},
}

type lineReader struct {
	scanner *bufio.Scanner
	random  bool
}

func (r *lineReader) Read(b *record.Batch) error {
	b.Reset(&record.Schema{Fields: []record.Field{{Name: "line"}}})
	var chunk record.Chunk
	err := r.Cut(&chunk)
	if err == nil {
		b.AddRow(1)[0] = b.Keep(record.Text, chunk.Data)
	}
	return err
}

func (r *lineReader) Cut(c *record.Chunk) error {
	if r.scanner.Scan() {
		c.Data = r.scanner.Bytes()
		return nil
	}
	if err := r.scanner.Err(); err != nil {
		return err
	}
	return io.EOF
}

func (r *lineReader) NewParser() record.Parser { return nil }
func (r *lineReader) Signature() string        { return "lines" }
func (r *lineReader) Close() error             { return nil }
func (r *lineReader) Notes() []string          { return []string{fmt.Sprint("random access: ", r.random)} }

var options = file.Options{Formats: file.Formats{lines}}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, file.Stores(nil).Write(t.Context(), path, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}))
}

func open(t *testing.T, options file.Options, paths ...string) *file.Input {
	t.Helper()
	input, err := file.Open(t.Context(), paths, options)
	must(t, err)
	t.Cleanup(func() { must(t, input.Close()) })
	return input
}

func readAll(ctx context.Context, source record.Source) (string, error) {
	reader, err := source.Open(ctx)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = record.EachRow(reader, func(row []record.Value) error {
		text.WriteString(row[0].String() + "\n")
		return nil
	})
	return text.String(), err
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got error %v, want one with %q", err, words)
	}
}

func TestPaths(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"b.txt", "a.txt", ".a.txt", "~$a.txt", "x[1].TXT", "x1.TXT", "old [1]/c.txt", "d.txt/e.txt"} {
		save(t, path, "x\n")
	}
	for _, test := range []struct{ paths, want []string }{
		{[]string{"*.txt"}, []string{"a.txt", "b.txt"}},
		{[]string{"b.txt", "~$a.txt", "*.txt"}, []string{"a.txt", "b.txt"}},
		{[]string{".*.txt"}, []string{".a.txt"}},
		{[]string{"x[1].TXT"}, []string{"x[1].TXT"}},
		{[]string{"x[12].TXT"}, []string{"x1.TXT"}},
		{[]string{"old [1]/*.txt"}, []string{"old [1]/c.txt"}},
		{[]string{"*/*.txt"}, []string{"d.txt/e.txt", "old [1]/c.txt"}},
	} {
		var got []string
		for _, source := range open(t, options, test.paths...).Sources() {
			got = append(got, filepath.ToSlash(source.Name))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%q gave %q, want %q", test.paths, got, test.want)
		}
	}
	save(t, "a.odd", "x\n")
	for path, words := range map[string]string{
		"*.csv": "no file matches", "gone/*.txt": "no file matches", "gone.txt": "gone.txt", "d.txt": "is a folder",
		"a.odd": "--format", "-": "--format", "[.txt": "pattern",
	} {
		_, err := file.Open(t.Context(), []string{path}, options)
		wantError(t, err, words)
	}
}

func TestStem(t *testing.T) {
	for path, want := range map[string]string{"in/Offers.CSV.GZ": "Offers", "a.2024.csv": "a.2024", "a": "a", "-": "", "/dev/fd/63": ""} {
		if got := file.Stem(path); got != want {
			t.Errorf("Stem(%q) = %q, want %q", path, got, want)
		}
	}
}

func TestFilesAndPipesCanBeReadTwice(t *testing.T) {
	var text strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&text, "%0500d\n", i)
	}
	for _, name := range []string{"a.txt", "a.TXT.GZ", "a.txt.zst"} {
		path := filepath.Join(t.TempDir(), name)
		save(t, path, text.String())
		stored, err := os.ReadFile(path)
		must(t, err)
		if compressed := len(stored) < text.Len(); compressed == (name == "a.txt") {
			t.Errorf("%s has %d bytes", name, len(stored))
		}
		piped := file.Options{Formats: options.Formats, Format: "LINES", Stdin: bytes.NewBuffer(stored)}
		for _, input := range []*file.Input{open(t, options, path), open(t, piped, "-")} {
			for range 2 {
				got, err := readAll(t.Context(), input.Sources()[0])
				must(t, err)
				if done, total := input.Progress(); got != text.String() || done != total || total != int64(len(stored)) {
					t.Errorf("%s: %d bytes of records, progress %d of %d", name, len(got), done, total)
				}
			}
		}
	}
}

func TestReaderKeepsItsAbilities(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.txt")
	save(t, path, "x\n")
	reader, err := open(t, options, path).Sources()[0].Open(t.Context())
	must(t, err)
	defer reader.Close()
	if got := reader.(record.Describer).Notes(); !slices.Equal(got, []string{"random access: true"}) {
		t.Errorf("notes %q", got)
	}
	splitter := reader.(record.Splitter)
	must(t, splitter.Cut(&record.Chunk{}))
	must(t, os.WriteFile(path, []byte("x\ny\n"), 0o600))
	wantError(t, splitter.Cut(&record.Chunk{}), "changed while")
}

func TestAChangedFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.txt")
	versions := map[string]bool{}
	for _, content := range []string{"x\n", "y\n", "x\n"} {
		save(t, path, content)
		source := open(t, options, path).Sources()[0]
		version, err := source.Version(t.Context())
		must(t, err)
		versions[version] = true
		save(t, path, "z\n")
		_, err = readAll(t.Context(), source)
		wantError(t, err, "changed while")
	}
	if len(versions) != 2 {
		t.Errorf("two contents gave the versions %v", versions)
	}
}

func TestCompressedDataThatIsCutShortNeverEndsCleanly(t *testing.T) {
	for _, name := range []string{"a.txt.gz", "a.txt.zst"} {
		path := filepath.Join(t.TempDir(), name)
		save(t, path, strings.Repeat("some line\n", 50))
		whole, err := os.ReadFile(path)
		must(t, err)
		for size := 4; size < len(whole); size++ {
			must(t, os.WriteFile(path, whole[:size], 0o600))
			_, err := readAll(t.Context(), open(t, options, path).Sources()[0])
			wantError(t, err, "damaged or cut short")
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	silent, feed := io.Pipe()
	defer feed.Close()
	go func() {
		_, _ = feed.Write([]byte("x\n"))
		cancel()
	}()
	_, err := file.Open(ctx, []string{"-"}, file.Options{Formats: options.Formats, Format: "lines", Stdin: silent})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("spooling gave %v", err)
	}
	path := filepath.Join(t.TempDir(), "a.txt")
	save(t, path, "x\n")
	if _, err := readAll(ctx, open(t, options, path).Sources()[0]); !errors.Is(err, context.Canceled) {
		t.Errorf("reading gave %v", err)
	}
}

func TestWriteIsAtomic(t *testing.T) {
	folder := t.TempDir()
	path, link := filepath.Join(folder, "a.txt"), filepath.Join(folder, "link.txt")
	must(t, os.Symlink("a.txt", link))
	save(t, link, "first")
	must(t, os.Chmod(path, 0o660))
	save(t, link, "old")

	broken := errors.New("broken")
	err := file.Stores(nil).Write(t.Context(), path, func(w io.Writer) error {
		fmt.Fprint(w, "half")
		return broken
	})
	if !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
	content, _ := os.ReadFile(path)
	info, _ := os.Stat(path)
	entries, _ := os.ReadDir(folder)
	if string(content) != "old" || info.Mode().Perm() != 0o660 || len(entries) != 2 || entries[1].Type() != os.ModeSymlink {
		t.Errorf("content %q, mode %v, folder %v", content, info.Mode(), entries)
	}
}

func TestWriteGoesStraightToAPipe(t *testing.T) {
	r, w, err := os.Pipe()
	must(t, err)
	defer r.Close()
	save(t, fmt.Sprintf("/dev/fd/%d", w.Fd()), "through")
	must(t, w.Close())
	if got, _ := io.ReadAll(r); string(got) != "through" {
		t.Errorf("got %q", got)
	}
}

func ExampleOpen() {
	ctx := context.Background()
	input, err := file.Open(ctx, []string{"-"}, file.Options{
		Formats: file.Formats{lines}, Format: "lines", Stdin: strings.NewReader("one\ntwo\n"),
	})
	if err != nil {
		panic(err)
	}
	defer input.Close()
	for _, source := range input.Sources() {
		reader, err := source.Open(ctx)
		if err != nil {
			panic(err)
		}
		err = record.EachRow(reader, func(row []record.Value) error {
			fmt.Println(source.Name, row[0])
			return nil
		})
		if err != nil {
			panic(err)
		}
	}
	// Output:
	// stdin one
	// stdin two
}
