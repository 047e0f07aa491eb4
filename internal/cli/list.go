package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

func (a *app) sqlCommand() *cobra.Command {
	return a.listing(&cobra.Command{
		Use:   "sql QUERY",
		Short: "Run a read-only query",
		Long:  "Run one read-only query, in the database's own SQL.",
		Example: `  garner sql 'SELECT city, count(*) FROM offers GROUP BY city'
  garner sql 'SELECT * FROM offers_versions WHERE id = 7' --format json`,
		Args:              arguments(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}, func(ctx context.Context, db *warehouse.Warehouse, args []string) (record.Reader, error) {
		if strings.TrimSpace(args[0]) == "" {
			return nil, usagef("the query is empty")
		}
		return db.Query(ctx, args[0])
	})
}

func (a *app) runsCommand() *cobra.Command {
	return a.listing(&cobra.Command{
		Use:               "runs",
		Short:             "List the runs, with what each changed",
		Example:           "  garner runs\n  garner runs --format jsonl",
		Args:              arguments(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}, func(ctx context.Context, db *warehouse.Warehouse, _ []string) (record.Reader, error) {
		return db.Runs(ctx)
	})
}

func (a *app) rejectsCommand() *cobra.Command {
	return a.listing(&cobra.Command{
		Use:               "rejects [RUN]",
		Short:             "List the rows that --max-rejects set aside, and why",
		Example:           "  garner rejects\n  garner rejects 3 -o rejects.xlsx",
		Args:              arguments(0, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}, func(ctx context.Context, db *warehouse.Warehouse, args []string) (_ record.Reader, err error) {
		var run int64
		if len(args) > 0 {
			if run, err = parseRun(args[0]); err != nil {
				return nil, err
			}
		}
		return db.Rejects(ctx, run)
	})
}

func (a *app) historyCommand() *cobra.Command {
	return a.listing(&cobra.Command{
		Use:               "history TABLE KEY...",
		Short:             "List every version of one row",
		Long:              "List every version of one row.\n\n" + keyHelp,
		Example:           "  garner history offers 17\n  garner history stock A,3 --format json",
		Args:              arguments(2, -1),
		ValidArgsFunction: a.completeFirstTable,
	}, func(ctx context.Context, db *warehouse.Warehouse, args []string) (record.Reader, error) {
		key, err := parseKey(ctx, db, args[0], args[1:])
		if err != nil {
			return nil, err
		}
		return db.History(ctx, args[0], key)
	})
}

func (a *app) tablesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "tables [TABLE]",
		Short:             "List the tables, or the columns of one with their types",
		Example:           "  garner tables\n  garner tables offers --format json",
		Args:              arguments(0, 1),
		ValidArgsFunction: a.completeFirstTable,
	}
	to := a.outputFlags(cmd, tableFormat.Name)
	cmd.RunE = a.withWarehouse(func(ctx context.Context, db *warehouse.Warehouse, args []string) error {
		return a.print(ctx, cmd.Name(), *to, func(yield func(*record.Batch, error) bool) {
			if len(args) == 0 {
				yield(listTables(ctx, db))
			} else {
				yield(listColumns(ctx, db, args[0]))
			}
		})
	})
	return cmd
}

func listTables(ctx context.Context, db *warehouse.Warehouse) (*record.Batch, error) {
	tables, err := db.Tables(ctx)
	if err != nil {
		return nil, err
	}
	b := &record.Batch{Schema: &record.Schema{Fields: []record.Field{
		{Name: "table", Type: record.Text}, {Name: "key", Type: record.Text}, {Name: "columns", Type: record.Int},
		{Name: "rows", Type: record.Int}, {Name: "versions", Type: record.Int}, {Name: "time_column", Type: record.Text},
		{Name: "current", Type: record.Text}, {Name: "history", Type: record.Text},
	}}}
	for _, t := range tables {
		addRow(b, textOrNull(t.Name), textOrNull(strings.Join(t.Key, ",")), record.IntValue(int64(len(t.Columns))),
			record.IntValue(t.Rows), record.IntValue(t.Versions), textOrNull(t.TimeColumn),
			textOrNull(t.CurrentName), textOrNull(t.HistoryName))
	}
	return b, nil
}

func listColumns(ctx context.Context, db *warehouse.Warehouse, name string) (*record.Batch, error) {
	table, err := db.Table(ctx, name)
	if err != nil {
		return nil, err
	}
	b := &record.Batch{Schema: &record.Schema{Fields: []record.Field{
		{Name: "column", Type: record.Text}, {Name: "type", Type: record.Text}, {Name: "key", Type: record.Bool},
		{Name: "fixed", Type: record.Bool}, {Name: "header", Type: record.Text},
	}}}
	for _, c := range table.Columns {
		addRow(b, textOrNull(c.Name), textOrNull(c.Type.String()), record.BoolValue(slices.Contains(table.Key, c.Name)),
			record.BoolValue(c.Fixed), textOrNull(c.Header))
	}
	return b, nil
}

// addRow copies values into a new row of b.
func addRow(b *record.Batch, values ...record.Value) {
	row := b.AddRow(int64(b.Len() + 1))
	for i, value := range values {
		row[i] = b.Keep(value.Kind, value.Data)
	}
}

func textOrNull(text string) record.Value {
	if text == "" {
		return record.Value{}
	}
	return record.TextValue(text)
}
