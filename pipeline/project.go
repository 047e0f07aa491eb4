package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/garner/garner/internal/yamlconf"
	"github.com/garner/garner/warehouse"
)

// Project is a garner.yaml that has been read.
type Project struct {
	// DB is the warehouse's path or URL.
	DB string

	registry  *Registry
	path      string
	pipelines []*Pipeline // in the file's order
	serve     ServeConfig
	mistakes  []Mistake
	// unsure counts the first mistakes, which leave in doubt what the file says of the warehouse.
	unsure int
}

// ProjectOptions say how to read a project.
type ProjectOptions struct {
	// DB, if not empty, overrides the file's.
	DB string
	// Getenv gives the values of variables. The default is os.Getenv.
	Getenv func(string) string
}

// Mistake is something wrong in a garner.yaml.
type Mistake struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`

	// only names the pipeline that must be chosen for the mistake to count.
	only string
}

// Mistakes is the error that lists them, a line each.
type Mistakes []Mistake

func (m Mistakes) Error() string {
	lines := make([]string, len(m))
	for i, each := range m {
		lines[i] = fmt.Sprintf("%s, line %d: %s", each.File, each.Line, each.Message)
	}
	return strings.Join(lines, "\n")
}

// ReadProject reads a garner.yaml. It fails only if the file cannot be read: [Project.Choose] reports its mistakes.
func (r *Registry) ReadProject(path string, options ProjectOptions) (*Project, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, usagef("there is no %s; 'garner init SOURCE' writes one, and -c FILE names another", path)
	}
	if err != nil {
		return nil, usagef("%v", err)
	}
	if options.Getenv == nil {
		options.Getenv = os.Getenv
	}
	p := &Project{registry: r, path: path, DB: options.DB}
	switch root, mistake := yamlconf.Parse(bytes.NewReader(text)); {
	case mistake != nil:
		p.mistakes, p.unsure = []Mistake{{File: path, Line: mistake.Line, Message: mistake.Message}}, 1
	case root == nil:
		p.mistakes = []Mistake{{File: path, Line: 1, Message: `the file is empty; it needs "pipelines"`}}
	default:
		p.decode(root, options.Getenv)
	}
	if options.DB != "" {
		p.unsure = 0
	}
	p.DB = cmp.Or(p.DB, options.Getenv("GARNER_DB"), "garner.db")
	return p, nil
}

// Database gives DB, or the [Mistakes] that leave it in doubt.
func (p *Project) Database() (string, error) {
	if p.unsure > 0 {
		return "", Mistakes(p.mistakes[:p.unsure])
	}
	return p.DB, nil
}

func (p *Project) decode(root *yaml.Node, getenv func(string) string) {
	top, dir := p.registry.newReader(getenv), filepath.Dir(p.path)
	var config ProjectConfig
	top.Decode("the file", root, &config)
	if p.DB == "" && !config.DB.IsZero() {
		if top.Decode("db", &config.DB, &p.DB); p.DB != "" {
			p.DB = within(dir, p.DB)
			top.Report("db", &config.DB, p.registry.CheckAddress(p.DB))
		}
	}
	p.collect(top, "")
	p.unsure = len(p.mistakes)
	var entries []yamlconf.Entry
	if !config.Pipelines.IsZero() && top.IsMapping("pipelines", &config.Pipelines) {
		if entries = top.Entries(&config.Pipelines); len(entries) == 0 && len(top.Mistakes) == 0 {
			top.Addf(&config.Pipelines, "there are no pipelines")
		}
	}
	if config.Pipelines.IsZero() && config.Serve.IsZero() && config.DB.IsZero() && len(top.Mistakes) == 0 {
		top.Addf(root, `the file needs "pipelines"`)
	}
	for _, entry := range entries {
		d := p.registry.newReader(getenv)
		if entry.Key.Value == "" {
			d.Addf(entry.Key, "a pipeline needs a name")
		}
		pipeline := d.pipeline(entry.Key.Value, entry.Value)
		pipeline.Dir, p.pipelines = dir, append(p.pipelines, pipeline)
		p.collect(d, pipeline.Name)
	}
	for i, pipeline := range p.pipelines {
		top.Report("needs", top.Find(entries[i].Value, "needs"), p.checkNeeds(pipeline))
	}
	if !config.Serve.IsZero() {
		p.decodeServe(&config.Serve, p.registry.newReader(getenv))
	}
	p.collect(top, "")
}

func (p *Project) collect(d *reader, pipeline string) {
	for _, found := range d.Mistakes {
		mistake := Mistake{File: p.path, Line: found.Line, Message: hide(asKeys(found.Message), d.Variables)}
		if found.Unset {
			mistake.only = pipeline
		}
		p.mistakes = append(p.mistakes, mistake)
	}
}

// Names lists the pipelines, in the file's order.
func (p *Project) Names() []string {
	names := make([]string, len(p.pipelines))
	for i, pipeline := range p.pipelines {
		names[i] = pipeline.Name
	}
	return names
}

func (p *Project) find(name string) *Pipeline {
	if at := slices.IndexFunc(p.pipelines, func(each *Pipeline) bool { return each.Name == name }); at >= 0 {
		return p.pipelines[at]
	}
	return nil
}

func (p *Project) unknown(name string) error {
	return usagef("there is no pipeline %q; %s", name, yamlconf.Advice(name, p.Names()))
}

func (p *Project) checkNeeds(pipeline *Pipeline) error {
	var faults []error
	for _, name := range pipeline.Needs {
		if name != "" && p.find(name) == nil {
			faults = append(faults, p.unknown(name))
		}
	}
	if way := p.wayTo(pipeline.Name, pipeline, map[string]bool{}); way != nil && pipeline.Name == slices.Min(way) {
		faults = append(faults, fmt.Errorf("these pipelines form a cycle: %s needs %s", pipeline.Name, strings.Join(way, ", which needs ")))
	}
	return errors.Join(faults...)
}

// wayTo gives the needs that lead from a pipeline to goal, or nil.
func (p *Project) wayTo(goal string, from *Pipeline, seen map[string]bool) []string {
	for _, name := range from.Needs {
		if name == goal {
			return []string{name}
		}
		if next := p.find(name); next != nil && !seen[name] {
			seen[name] = true
			if way := p.wayTo(goal, next, seen); way != nil {
				return append([]string{name}, way...)
			}
		}
	}
	return nil
}

// Choose gives the named pipelines, or all, with those that they need, in the order in which to run
// them. Its error is [Mistakes] if the file has any; an unset variable counts only in those chosen.
func (p *Project) Choose(names ...string) (chosen []*Pipeline, err error) {
	seen := map[string]bool{"": true}
	var add func(pipeline *Pipeline)
	add = func(pipeline *Pipeline) {
		if pipeline != nil && !seen[pipeline.Name] {
			seen[pipeline.Name] = true
			for _, name := range pipeline.Needs {
				add(p.find(name))
			}
			chosen = append(chosen, pipeline)
		}
	}
	if len(names) == 0 {
		names = p.Names()
	}
	for _, name := range names {
		if add(p.find(name)); p.find(name) == nil && err == nil {
			err = p.unknown(name)
		}
	}
	if mistakes := p.mistakesIn(seen); mistakes != nil {
		return nil, mistakes
	}
	return chosen, err
}

// mistakesIn gives the file's [Mistakes], but unset variables only in the parts that are named.
func (p *Project) mistakesIn(parts map[string]bool) error {
	var mistakes Mistakes
	for _, mistake := range p.mistakes {
		counts := parts[mistake.only]
		if mistake.only = ""; counts && !slices.Contains(mistakes, mistake) {
			mistakes = append(mistakes, mistake)
		}
	}
	if len(mistakes) == 0 {
		return nil
	}
	slices.SortStableFunc(mistakes, func(a, b Mistake) int { return a.Line - b.Line })
	return mistakes
}

// Run runs one of the pipelines that Choose gave. It opens the warehouse only if that is needed.
func (p *Project) Run(ctx context.Context, pipeline *Pipeline, options RunOptions) (*Result, error) {
	var db *warehouse.Warehouse
	open := sync.OnceValues(func() (_ *warehouse.Warehouse, err error) {
		db, err = p.registry.Open(p.DB)
		return db, err
	})
	options.database = p.DB
	result, err := p.registry.run(ctx, pipeline.Name, pipeline, options, open)
	if db != nil {
		if closeErr := db.Close(); closeErr != nil && err == nil {
			result.Notes = append(result.Notes, "closing the database: "+closeErr.Error())
		}
	}
	return result, err
}

// ErrNotRun is wrapped in the error of a pipeline that needs one that failed.
var ErrNotRun = errors.New("not run")

// InOrder calls run with each pipeline, and done with what became of it. A failure stops the
// pipelines that need the failed one, but no others. The end of ctx stops them all.
func InOrder(ctx context.Context, pipelines []*Pipeline, run func(*Pipeline) (*Result, error), done func(*Pipeline, *Result, error)) {
	failed := map[string]bool{}
	for _, pipeline := range pipelines {
		if ctx.Err() != nil {
			return
		}
		var result *Result
		var err error
		if at := slices.IndexFunc(pipeline.Needs, func(name string) bool { return failed[name] }); at >= 0 {
			err = fmt.Errorf("%w, as it needs %s", ErrNotRun, pipeline.Needs[at])
		} else {
			result, err = run(pipeline)
		}
		failed[pipeline.Name] = err != nil
		done(pipeline, result, err)
	}
}
