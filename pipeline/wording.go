package pipeline

import (
	"cmp"
	"maps"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/garner/garner/format"
	"github.com/garner/garner/internal/yamlconf"
	"github.com/garner/garner/warehouse"
)

// shortestHidden keeps a value such as 10 from being found in every line number.
const shortestHidden = 4

// hide puts ${NAME} wherever text shows the value of a variable, also quoted or as a URL spells it.
func hide(text string, variables map[string]string) string {
	names := slices.SortedFunc(maps.Keys(variables), func(a, b string) int {
		return cmp.Or(len(variables[b])-len(variables[a]), strings.Compare(a, b))
	})
	var pairs []string
	for _, name := range names {
		if value := variables[name]; len(value) >= shortestHidden {
			quoted := strconv.Quote(value)
			for _, spelling := range []string{value, quoted[1 : len(quoted)-1], url.QueryEscape(value), url.PathEscape(value)} {
				pairs = append(pairs, spelling, "${"+name+"}")
			}
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

var (
	flagName = regexp.MustCompile(`(^|[\s(])--([a-z][a-z-]*[a-z])`)
	intoKeys = yamlconf.Keys(reflect.TypeFor[warehouse.LoadOptions]())
	fromKeys = append(yamlconf.Keys(reflect.TypeFor[format.ReadOptions]()), "format")
)

// asKeys makes a message that names the flags of garner load name the keys of a pipeline.
func asKeys(message string) string {
	return flagName.ReplaceAllStringFunc(message, func(found string) string {
		before, flag, _ := strings.Cut(found, "--")
		switch key := strings.ReplaceAll(flag, "-", "_"); {
		case slices.Contains(intoKeys, key):
			return before + "into." + key
		case slices.Contains(fromKeys, key):
			return before + "the source's " + key
		}
		return found
	})
}

// reword fits a message to a pipeline that came from YAML.
func (p *Pipeline) reword(message string) string {
	if p.hidden == nil {
		return message
	}
	return hide(asKeys(message), p.hidden)
}

func (p *Pipeline) explain(err error) error {
	if err == nil || p.hidden == nil {
		return err
	}
	return &reworded{p.reword(err.Error()), err}
}

type reworded struct {
	message string
	cause   error
}

func (e *reworded) Error() string { return e.message }
func (e *reworded) Unwrap() error { return e.cause }
