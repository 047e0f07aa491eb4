package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/garner/garner/internal/yamlconf"
	"github.com/garner/garner/record"
)

// Plain holds the keys that sinks outside the warehouse share with a load.
type Plain struct {
	// Types fixes the types of columns.
	Types map[string]record.Kind `yaml:"type"`
	// Nulls lists words that are read as empty, such as NA.
	Nulls []string `yaml:"null"`
	// DateOrder says how to read dates such as 01/02/2024.
	DateOrder string `yaml:"date_order" enum:"dmy|mdy"`
	// Decimal is the mark before the fraction of a number.
	Decimal string `yaml:"decimal" enum:"point|comma"`
	// MaxRejects is how many bad rows are set aside before they stop the run.
	MaxRejects uint `yaml:"max_rejects"`
	// Rejects is the file that lists them. The default is PIPELINE.rejects.csv.
	Rejects string `yaml:"rejects"`
}

// Cells gives the value for [Sink.Cells].
func (p *Plain) Cells() Cells { return Cells{p.Nulls, p.Decimal, p.DateOrder, p.Types} }

// Typing gives the options for [record.Type].
func (p *Plain) Typing() record.Typing {
	var styles record.Prior
	_ = styles.Decimal.UnmarshalText([]byte(p.Decimal)) // any other word leaves it to the data
	_ = styles.DateOrder.UnmarshalText([]byte(p.DateOrder))
	return record.Typing{Nulls: p.Nulls, Prior: func(f record.Field) record.Prior {
		prior := styles
		prior.Type = cmp.Or(p.Types[f.Name], p.Types[record.SnakeCase(f.Name)])
		prior.Fixed = prior.Type != record.Null
		return prior
	}}
}

// CheckTypes fails if Types names a column that the records lack.
func (p *Plain) CheckTypes(schema *record.Schema) error {
	var names []string
	for _, f := range schema.Fields {
		names = append(names, f.Name, record.SnakeCase(f.Name))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Types)) {
		if names != nil && !slices.Contains(names, name) {
			return fmt.Errorf("there is no column %q for --type; %s", name, yamlconf.Advice(name, slices.Compact(names)))
		}
	}
	return nil
}

var rejectSchema = &record.Schema{Fields: []record.Field{
	{Name: "source", Type: record.Text}, {Name: "line", Type: record.Int}, {Name: "column", Type: record.Text},
	{Name: "reason", Type: record.Text}, {Name: "raw", Type: record.Text},
}}

// SetAside passes batches on, and fails at one reject more than MaxRejects. It counts the others
// in result, and writes them to their file before the batches end.
func (p *Plain) SetAside(ctx context.Context, run *Run, result *Result, batches iter.Seq2[*record.Batch, error]) iter.Seq2[*record.Batch, error] {
	return func(yield func(*record.Batch, error) bool) {
		kept := &record.Batch{Schema: rejectSchema}
		for b, err := range batches {
			if err == nil {
				err = p.keep(kept, b.Rejects)
			}
			if !yield(b, err) || err != nil {
				return
			}
		}
		if err := p.save(ctx, run, result, kept); err != nil {
			yield(nil, err)
		}
	}
}

func (p *Plain) keep(kept *record.Batch, rejects []record.Reject) error {
	for _, r := range rejects {
		fault := *r.Err
		if kept.Len() >= int(p.MaxRejects) {
			advice := "--max-rejects N sets up to N bad rows aside"
			if p.MaxRejects > 0 {
				advice = fmt.Sprintf("that is one more bad row than --max-rejects %d allows", p.MaxRejects)
			}
			fault.Hint = strings.TrimPrefix(fault.Hint+"; "+advice, "; ")
			return &fault
		}
		copy(kept.AddRow(fault.Line), []record.Value{
			record.TextValue(fault.Source), record.IntValue(fault.Line), record.TextValue(fault.Column),
			record.TextValue(fault.Reason), record.TextValue(strings.ToValidUTF8(string(r.Raw), "\uFFFD")),
		})
	}
	return nil
}

func (p *Plain) save(ctx context.Context, run *Run, result *Result, kept *record.Batch) error {
	result.Rejected = int64(kept.Len())
	if run.DryRun || p.MaxRejects == 0 {
		return nil
	}
	name := cmp.Or(p.Rejects, record.SnakeCase(run.Name)+".rejects.csv")
	exists := func() bool {
		_, err := os.Stat(run.Path(name))
		return err == nil
	}
	// A sink that starts afresh replaces the list. One that resumes will not meet the earlier rejects again.
	resumes := run.Into.Cursor != nil
	if kept.Len() == 0 && (resumes || !exists()) {
		return nil
	}
	for n, first := 2, name; resumes && exists(); n++ {
		name = fmt.Sprintf("%s.%d%s", strings.TrimSuffix(first, filepath.Ext(first)), n, filepath.Ext(first))
	}
	if kept.Len() > 0 {
		result.Notes = append(result.Notes, name+" lists what was rejected")
	}
	to := Output{Path: run.Path(name), Stream: run.Stdout}
	_, err := run.Registry.Write(ctx, to, func(yield func(*record.Batch, error) bool) { yield(kept, nil) })
	return err
}
