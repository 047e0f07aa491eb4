package grud

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/garner/garner/internal/httpclient"
	"github.com/garner/garner/internal/yamlconf"
	"github.com/garner/garner/linked"
)

// ErrUnknownTable is wrapped in the error of naming a table that the server does not list.
var ErrUnknownTable = errors.New("no such table")

// TableInfo is a table that the server lists.
type TableInfo struct {
	ID   int64
	Name string
	// Definition is the table's JSON object.
	Definition linked.Value
}

// Tables lists the server's tables in display order.
func (c *Client) Tables(ctx context.Context) ([]TableInfo, error) {
	list, err := c.list(ctx, "structure", "tables")
	if slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}, httpclient.StatusOf(err)) {
		list, err = c.list(ctx, "tables", "tables") // an older server, whose tables come without columns
	}
	if err != nil {
		return nil, err
	}
	var tables []TableInfo
	for _, definition := range list.Items() {
		id, ok := definition.Get("id").Int()
		if !ok {
			return nil, fmt.Errorf("%s lists a table that has no id", c.Name())
		}
		tables = append(tables, TableInfo{id, definition.Get("name").Text(), definition})
	}
	return tables, nil
}

// claim is a table that is to be loaded, with the rules that it got when it was first reached.
type claim struct {
	TableInfo
	rules rules
	table *linked.Table
}

// plan gives the tables to load, still without rows. It goes breadth first, in the server's order of
// tables and columns, so that the same route always reaches a table first.
func (c *Client) plan(ctx context.Context, options *Options) ([]*linked.Table, error) {
	listed, err := c.Tables(ctx)
	if err != nil {
		return nil, err
	}
	level, err := c.startTables(listed, options)
	if err != nil {
		return nil, err
	}
	byID, claimed := map[int64]TableInfo{}, map[int64]bool{}
	for _, info := range listed {
		byID[info.ID] = info
	}
	for _, start := range level {
		claimed[start.ID] = true
	}
	var tables []*linked.Table
	for only := options.IncludeColumns; len(level) > 0; only = nil {
		if err := c.describe(ctx, level); err != nil {
			return nil, err
		}
		var next []*claim
		for _, from := range level {
			tables = append(tables, from.table)
			for _, column := range from.followed(only) {
				if target, found := byID[column.ToTable]; !found {
					return nil, fmt.Errorf(`%s.%s links to table %d, which %s does not list for this user; disable_follow [["**", %q]] leaves it out`,
						from.Name, column.Name, column.ToTable, c.Name(), column.Name)
				} else if !claimed[target.ID] {
					claimed[target.ID], next = true, append(next, &claim{TableInfo: target, rules: from.rules.behind(column.Name)})
				}
			}
		}
		level = next
	}
	return tables, nil
}

func (c *Client) startTables(listed []TableInfo, options *Options) (starts []*claim, err error) {
	names := make([]string, len(listed))
	for i, info := range listed {
		if names[i] = info.Name; slices.Contains(options.Tables, info.Name) {
			starts = append(starts, &claim{TableInfo: info, rules: options.DisableFollow})
		}
	}
	for _, name := range options.Tables {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s: %w: %q; %s", c.Name(), ErrUnknownTable, name, yamlconf.Advice(name, names))
		}
	}
	return starts, nil
}

// followed gives the link columns that no rule blocks and, unless it is nil, that only lists.
func (c *claim) followed(only []string) (columns []*linked.Column) {
	for _, column := range c.table.Columns {
		if column.Kind == linked.Link && (only == nil || slices.Contains(only, column.Name)) && !c.rules.block(column.Name) {
			columns = append(columns, column)
		}
	}
	return columns
}

// describe gives each claim its table, and asks for the columns where the list did not have them.
func (c *Client) describe(ctx context.Context, claims []*claim) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, each := range claims {
		group.Go(func() (err error) {
			columns := each.Definition.Get("columns")
			if columns == nil {
				if columns, err = c.list(ctx, fmt.Sprintf("tables/%d/columns", each.ID), "columns"); err != nil {
					return err
				}
			}
			if each.table, err = linked.NewTable(each.Definition, columns); err != nil {
				return fmt.Errorf("%s: %w", c.Name(), err)
			}
			return nil
		})
	}
	return group.Wait()
}
