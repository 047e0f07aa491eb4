package grud

import (
	"errors"
	"fmt"
	"slices"

	"github.com/garner/garner/internal/yamlconf"
)

const defaultPageSize = 500

// Options says what to load. Only Tables is required.
type Options struct {
	// Tables names the tables to start from. All tables that they link to are loaded too, whole.
	Tables []string `yaml:"tables" garner:"required"`
	// DisableFollow lists paths of link columns that are not followed, such as [album, label].
	// A path may hold "*" for any one column, and "**" before its last element for any number of them.
	DisableFollow [][]string `yaml:"disable_follow"`
	// IncludeColumns names the only link columns of the start tables to follow. The default is all, and [] is none.
	IncludeColumns []string `yaml:"include_columns"`
	// Archived loads only archived rows if true, and only the others if false. The default is both.
	Archived *bool `yaml:"archived"`
	// PageSize is how many rows one request asks for. The default is 500.
	PageSize *int `yaml:"page_size" garner:"tuning"`

	// OnProgress, if not nil, is told how many rows have arrived, of those known so far. Calls do not overlap.
	OnProgress func(done, total int64) `yaml:"-"`
}

func (o *Options) pageSize() int64 {
	if o.PageSize == nil {
		return defaultPageSize
	}
	return int64(*o.PageSize)
}

// Check reports what is wrong with the options whatever the server holds.
func (o *Options) Check() error {
	var faults []error
	if len(o.Tables) == 0 || slices.Contains(o.Tables, "") {
		faults = append(faults, yamlconf.At(errors.New("name the tables to start from"), "tables"))
	}
	if o.pageSize() < 1 {
		faults = append(faults, yamlconf.At(errors.New("the page size must be at least 1"), "page_size"))
	}
	for i, r := range o.DisableFollow {
		faults = append(faults, yamlconf.At(checkRule(r), "disable_follow", fmt.Sprint(i)))
	}
	return errors.Join(faults...)
}

const anyColumn, anyPath = "*", "**"

func checkRule(rule []string) error {
	if at := slices.Index(rule, anyColumn); at >= 0 && slices.Contains(rule[at+1:], anyColumn) {
		return fmt.Errorf(`the rule %q may hold "*" only once`, rule)
	}
	if at := slices.Index(rule, anyPath); at >= 0 && (at != len(rule)-2 || rule[at+1] == anyPath) {
		return fmt.Errorf(`the rule %q may hold "**" only once, with exactly one name after it`, rule)
	}
	return nil
}

// rules are the paths that are not followed from one table.
type rules [][]string

func (rs rules) block(column string) bool {
	return slices.ContainsFunc(rs, func(rule []string) bool {
		if len(rule) == 2 && rule[0] == anyPath {
			rule = rule[1:]
		}
		return len(rule) == 1 && (rule[0] == column || rule[0] == anyColumn)
	})
}

// behind gives the rules for the table that a column links to.
func (rs rules) behind(column string) (carried rules) {
	for _, rule := range rs {
		switch {
		case len(rule) == 0:
		case rule[0] == anyPath:
			carried = append(carried, rule)
		case rule[0] == column || rule[0] == anyColumn:
			carried = append(carried, rule[1:])
		}
	}
	return carried
}
