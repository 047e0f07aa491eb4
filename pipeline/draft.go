package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/record"
)

// Draft describes a first garner.yaml for a file or a pattern. Only From is required.
type Draft struct {
	From FileSource
	// Table defaults to the name of the file, or of a pattern's folder.
	Table string
	// Key defaults to a column that is named like one, and differs in every row.
	Key []string
	// Dir is the folder in which the YAML will lie.
	Dir string
}

// draftColumn is what a draft says of a column.
type draftColumn struct {
	record.Field
	name, example string
	// values holds the hashes of its values for as long as it may be the key.
	values map[uint64]bool
}

var (
	keyName   = regexp.MustCompile(`(^|_)(id|key|no|nr|number|code|sku|uuid|ean|isbn)$`)
	plainText = regexp.MustCompile(`^\pL([\pL\pN_ ./*-]*[\pL\pN_*])?$`)
)

// Draft reads the files, and gives a commented pipeline that loads them as it stands.
func (r *Registry) Draft(ctx context.Context, d Draft) (string, error) {
	if len(d.From.Paths) != 1 || d.From.Paths[0] == file.Stdin {
		return "", usagef("name one file or pattern, which the pipeline can read again")
	}
	path := d.From.Paths[0]
	files, err := file.Open(ctx, d.From.Paths, file.Options{Formats: r.Formats, Stores: r.Stores, Format: d.From.Format, Read: d.From.ReadOptions})
	if errors.Is(err, file.ErrUnknownFormat) || errors.Is(err, file.ErrBadURL) {
		return "", usagef("%v", err)
	} else if err != nil {
		return "", err
	}
	defer files.Close()
	typed, err := record.Type(ctx, record.Typing{}, files.Sources()...)
	if err != nil {
		return "", err
	}
	columns, bad, err := surveyDraft(ctx, typed)
	if err != nil {
		return "", err
	}
	if len(columns) == 0 {
		return "", fmt.Errorf("%s has no columns to make a pipeline of", files.Sources()[0].Name)
	}
	if d.Table == "" && file.IsPattern(path) {
		d.Table = record.SnakeCase(filepath.Base(filepath.Dir(path)))
	}
	d.Table = cmp.Or(d.Table, record.SnakeCase(file.Stem(path)), "records")
	if at := slices.IndexFunc(columns, func(c draftColumn) bool { return len(c.values) > 0 }); at >= 0 && d.Key == nil {
		d.Key = []string{columns[at].name}
	}
	return d.write(columns, typed.Notes, bad)
}

func surveyDraft(ctx context.Context, typed *record.Typed) (columns []draftColumn, bad int, err error) {
	for i, f := range typed.Schema.Fields {
		c := draftColumn{Field: f, name: cmp.Or(record.SnakeCase(f.Name), fmt.Sprint("column_", i+1))}
		if keyName.MatchString(c.name) && (f.Type == record.Int || f.Type == record.Text) {
			c.values = map[uint64]bool{}
		}
		columns = append(columns, c)
	}
	for b, err := range typed.Batches(ctx) {
		if err != nil {
			return nil, 0, err
		}
		bad += len(b.Rejects)
		for i, v := range b.Values {
			columns[i%len(columns)].add(v)
		}
	}
	return columns, bad, nil
}

func (c *draftColumn) add(v record.Value) {
	if c.example == "" {
		c.example = record.Shorten(v.String())
	}
	if c.values == nil {
		return
	}
	if sum := xxh3.Hash(v.Data); len(v.Data) == 0 || c.values[sum] {
		c.values = nil
	} else {
		c.values[sum] = true
	}
}

// scalar spells text for YAML, with no variable in it.
func scalar(text string) string {
	if plainText.MatchString(text) && !slices.Contains([]string{"null", "true", "false"}, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(strings.ReplaceAll(text, "${", "$${"))
}

func (d *Draft) write(columns []draftColumn, notes []string, bad int) (string, error) {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	path, err := d.path()
	line("# 'garner check' finds mistakes in this file, and 'garner run' runs it. Paths count from its folder.")
	line("# db: ${GARNER_DB:-garner.db}   # a SQLite file, or a postgres:// or mysql:// URL")
	line("pipelines:\n  %s:\n    from:\n      file:", scalar(d.Table))
	line("        path: %s   # a pattern such as inbox/*.csv loads each file once", scalar(path))
	read := d.From.ReadOptions
	for _, option := range [][2]string{
		{"format", d.From.Format}, {"sheet", read.Sheet}, {"delimiter", read.Delimiter}, {"encoding", read.Encoding},
		{"records", read.Records}, {"header_row", strconv.Itoa(read.HeaderRow)}, {"no_header", strconv.FormatBool(read.NoHeader)},
	} {
		if !slices.Contains([]string{"", "0", "false"}, option[1]) {
			line("        %s: %s", option[0], scalar(option[1]))
		}
	}
	for _, note := range notes {
		line("        # %s", strings.Map(printable, note))
	}
	line("\n    # With no steps, every column is loaded. To rename, clean or leave out columns, start from these:")
	line("    # steps:\n    #   - map:")
	for _, c := range columns {
		line("    #       %s: {from: %s}   # %s, such as %q", scalar(c.name), scalar(cmp.Or(c.Name, c.name)), c.Type, c.example)
	}
	line("\n    into:\n      table: %s", scalar(d.Table))
	if key := slices.Clone(d.Key); key == nil {
		line("      # key: [%s]   # the columns that identify a row; with none, a changed row counts as a new one", scalar(columns[0].name))
	} else {
		for i := range key {
			key[i] = scalar(key[i])
		}
		line("      key: [%s]   # the columns that identify a row", strings.Join(key, ", "))
	}
	line("      # snapshot: true   # the input is the whole table: record absent keys as deleted")
	if bad > 0 {
		line("      max_rejects: %d   # as many rows are bad now; 'garner rejects' lists them after a run", bad)
	} else {
		line("      # max_rejects: 10   # set bad rows aside instead of failing")
	}
	return out.String(), err
}

func printable(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return ' '
}

// path gives the source's path as the YAML must spell it.
func (d *Draft) path() (string, error) {
	path := d.From.Paths[0]
	if filepath.IsAbs(path) || file.IsURL(path) {
		return path, nil
	}
	path, err := filepath.Abs(path)
	dir, dirErr := filepath.Abs(d.Dir)
	if err = cmp.Or(err, dirErr); err == nil {
		path, err = filepath.Rel(dir, path)
	}
	return filepath.ToSlash(path), err
}
