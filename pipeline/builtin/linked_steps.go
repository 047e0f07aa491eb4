package builtin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/garner/garner/httppolicy"
	"github.com/garner/garner/internal/expression"
	"github.com/garner/garner/internal/yamlconf"
	"github.com/garner/garner/linked"
	"github.com/garner/garner/pipeline"
)

// tablesStep gives a step that takes tables in all their languages.
func tablesStep(name string, apply func(context.Context, *pipeline.Run, linked.Tables) (linked.Document, error)) pipeline.Step {
	return pipeline.Step{
		Takes: []pipeline.Shape{pipeline.Tables},
		Apply: func(ctx context.Context, run *pipeline.Run, in *pipeline.Input) (err error) {
			tables, ok := in.Data.(linked.Tables)
			if !ok {
				return fmt.Errorf("%s must come before the tables are split into languages", name)
			}
			if in.Data, err = apply(ctx, run, tables); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			return nil
		},
	}
}

func compileWhere(source string) (*expression.Program, error) {
	if source == "" {
		return nil, nil
	}
	program, err := expression.Compile(source, nil)
	return program, pipeline.At(err, "where")
}

// FilterLinkedStep keeps the rows of one table that match, and all rows that those link to.
type FilterLinkedStep struct {
	// Path names that table, then the link columns that lead to the rows which where looks at.
	Path []string `yaml:"path"`
	// Where is a condition on id and the columns of those rows, such as rating > 4 or name.de != nil.
	// One such row is enough for a match. By default every row meets it.
	Where string `yaml:"where"`
	// FilterBacklinks drops links to rows of the first table that did not match. By default they bring those rows in.
	FilterBacklinks bool `yaml:"filter_backlinks"`
	// ExcludeBacklinks is another name for filter_backlinks.
	ExcludeBacklinks bool `yaml:"exclude_backlinks"`
	// IgnoreMissing gives no warning for links to tables and rows that were not loaded.
	IgnoreMissing bool `yaml:"ignore_missing"`
}

func filterLinked(config *FilterLinkedStep) (pipeline.Step, error) {
	where, err := compileWhere(config.Where)
	return tablesStep("filter_linked", func(ctx context.Context, run *pipeline.Run, tables linked.Tables) (linked.Document, error) {
		options := linked.FilterOptions{
			Path: config.Path, FilterBacklinks: config.FilterBacklinks, ExcludeBacklinks: config.ExcludeBacklinks,
			IgnoreMissing: config.IgnoreMissing, Warn: func(message string) { run.Notef("warning: %s", message) },
		}
		if where != nil {
			options.Where = (&rowTest{program: where, done: ctx.Err}).holds
		}
		if doubt := misspelt(tables, config.Path, where); doubt != "" {
			run.Notef("filter_linked: %s", doubt)
		}
		return tables.Filter(options)
	}), err
}

// misspelt explains a name that a filter does not find, which makes no match and is no error.
func misspelt(tables linked.Tables, path []string, where *expression.Program) string {
	if len(path) == 0 {
		return ""
	}
	table := tables.Named(path[0])
	if table == nil {
		return fmt.Sprintf("there is no table %q, so nothing is kept", path[0])
	}
	for _, name := range path[1:] {
		column := table.Column(name)
		if column == nil || column.Kind != linked.Link || tables.ByID(column.ToTable) == nil {
			return fmt.Sprintf("%s has no link %q to a table that was loaded, so nothing is kept", table.Name, name)
		}
		table = tables.ByID(column.ToTable)
	}
	if where == nil {
		return ""
	}
	names := []string{"id"}
	for _, column := range table.Columns {
		names = append(names, column.Name)
	}
	for _, input := range where.Inputs {
		if !slices.Contains(names, input[0]) {
			return fmt.Sprintf("%s has no column %q, so it counts as null; %s", table.Name, input[0], yamlconf.Advice(input[0], names))
		}
	}
	return ""
}

// rowTest evaluates a condition on rows, and decodes only the cells that it reads.
type rowTest struct {
	program *expression.Program
	done    func() error
	machine expression.Machine
	inputs  []expression.Value
}

func (t *rowTest) holds(row linked.Row) (bool, error) {
	t.inputs = t.inputs[:0]
	for _, path := range t.program.Inputs {
		cell := row.Get(path[0])
		if cell == nil && path[0] == "id" {
			cell = strconv.AppendInt(nil, row.ID(), 10)
		}
		for _, key := range path[1:] {
			cell = cell.Get(key)
		}
		input, err := expression.Of(operand(cell))
		if err != nil {
			return false, fmt.Errorf("%s: %w", path[0], err)
		}
		t.inputs = append(t.inputs, input)
	}
	truth, _, err := t.machine.Test(t.program, t.inputs)
	return truth, cmp.Or(err, t.done())
}

// operand gives a JSON value in the form that an expression takes most quickly.
func operand(v linked.Value) any {
	switch {
	case v.IsNull():
		return nil
	case v.IsNumber():
		return json.Number(v)
	case v.IsText():
		return v.Text()
	}
	return json.RawMessage(v)
}

// ExcludeStep removes columns and tables. Copies of a cell in concat, group and link cells stay.
type ExcludeStep struct {
	// Paths lists [table, column] for a column, and [table] for a table with all links to it.
	Paths [][]string `yaml:"paths"`
	// Where removes each column for which it holds. It sees the definitions column and table, as in
	// column.kind == "boolean" and table.name == "songs".
	Where string `yaml:"where"`
	// PreserveConcats, if false, removes the concat columns too. The default is true.
	PreserveConcats *bool `yaml:"preserve_concats"`
}

func exclude(config *ExcludeStep) (pipeline.Step, error) {
	options := linked.ExcludeOptions{Paths: config.Paths, DropConcats: isFalse(config.PreserveConcats)}
	where, err := compileWhere(config.Where)
	if err == nil && where != nil {
		for _, input := range where.Inputs {
			if input[0] != "column" && input[0] != "table" {
				err = pipeline.At(fmt.Errorf("where sees only column and table, not %s; try column.%[1]s", input[0]), "where")
			}
		}
		options.Where = func(column *linked.Column, table *linked.Table) (bool, error) {
			return where.Holds(map[string]any{"column": operand(column.Definition), "table": operand(table.Definition)})
		}
	}
	return tablesStep("exclude", func(_ context.Context, run *pipeline.Run, tables linked.Tables) (linked.Document, error) {
		for _, path := range config.Paths {
			if table := tables.Named(path[0]); table == nil || (len(path) > 1 && table.Column(path[1]) == nil) {
				run.Notef("exclude: there is no %s to remove", strings.Join(path, "."))
			}
		}
		return tables.Exclude(options)
	}), errors.Join(err, pipeline.At(options.Validate(), "paths"))
}

func isFalse(flag *bool) bool { return flag != nil && !*flag }

// LanguagesStep gives the tables once for each language, with one value in each per-language cell.
type LanguagesStep struct {
	// Fallbacks maps each language to those that stand in where it has no value, as in {de: [], fr: [en, de]}.
	Fallbacks map[string][]string `yaml:"fallbacks" garner:"required"`
	// FallbackOnly makes those keys mere labels: the first of each list is the language.
	FallbackOnly bool `yaml:"fallback_only"`
	// FallbackOnEmptyString, if false, keeps a blank text for which a fallback would stand in. The default is true.
	FallbackOnEmptyString *bool `yaml:"fallback_on_empty_string"`
}

func languages(config *LanguagesStep) (pipeline.Step, error) {
	options := linked.LanguageOptions{
		Fallbacks: config.Fallbacks, FallbackOnly: config.FallbackOnly, KeepEmptyText: isFalse(config.FallbackOnEmptyString),
	}
	step := tablesStep("languages", func(_ context.Context, _ *pipeline.Run, tables linked.Tables) (linked.Document, error) {
		return tables.Languages(options)
	})
	step.Gives = new(pipeline.Translations)
	return step, pipeline.At(options.Validate(), "fallbacks")
}

// ReferenceStep turns rows into objects by column name, with each link replaced by the object that it leads to.
type ReferenceStep struct {
	// Depth is how many links deep objects are written in full. Those one link further have only their id. The default is 1.
	Depth *int `yaml:"depth" garner:"short"`
	// MaxSize is the most JSON that may be written, such as 50GB. The default is 10GB.
	MaxSize httppolicy.Size `yaml:"max_size"`
}

func reference(config *ReferenceStep) (pipeline.Step, error) {
	options := linked.ExpandOptions{Depth: *cmp.Or(config.Depth, new(1)), MaxBytes: int64(config.MaxSize)}
	apply := func(_ context.Context, _ *pipeline.Run, in *pipeline.Input) error {
		switch data := in.Data.(type) {
		case linked.Tables:
			graph, err := data.Reference()
			in.Data = graph.Expand(options)
			return err
		case linked.Translations:
			graphs, err := data.Reference()
			in.Data = graphs.Expand(options)
			return err
		}
		return errors.New("reference needs linked tables")
	}
	step := pipeline.Step{Apply: apply, Takes: []pipeline.Shape{pipeline.Tables, pipeline.Translations}, Gives: new(pipeline.Graph)}
	return step, pipeline.At(options.Validate(), "depth")
}
