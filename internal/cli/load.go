package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// previewChanges is how many changes a dry run shows on a terminal.
const previewChanges = 40

type loadOptions struct {
	pipeline.Load
	types []string
	at    string
	json  bool
}

func (a *app) loadCommand() *cobra.Command {
	var options loadOptions
	cmd := &cobra.Command{
		Use:   "load SOURCE...",
		Short: "Load files into a table, keeping every version of every row",
		Long: `Load files into a table, in one transaction. Only real changes become new versions.

A SOURCE is a file, a pattern, an https:// or s3:// URL, or - for stdin, and may be compressed with gzip or zstd.
Several files, or a pattern, are an inbox for one --table: they are applied in name order,
and those that were loaded before are skipped.`,
		Example: `  garner load offers.xlsx --key id
  garner load offers.xlsx --snapshot --dry-run       # see what would change, deletions included
  garner load 'inbox/*.csv.gz' --table orders --key shop,order_no
  garner load prices.csv --type zip=text --null NA --date-order dmy
  cat events.jsonl | garner load - --format jsonl --table events --key id --time-column updated_at`,
		Args: arguments(1, -1),
		RunE: a.withWarehouse(func(ctx context.Context, db *warehouse.Warehouse, args []string) error {
			options.Paths = args
			return a.load(ctx, db, options)
		}),
	}
	cmd.Flags().SortFlags = false
	options.addTableFlags(cmd)
	options.addValueFlags(cmd)
	options.addFileFlags(cmd, a.registry.Formats.Names())
	_ = cmd.RegisterFlagCompletionFunc("table", a.completeTable) // the flag was just added
	return cmd
}

func (o *loadOptions) addTableFlags(cmd *cobra.Command) {
	flags, into := cmd.Flags(), &o.Into
	flags.StringVar(&into.Table, "table", "", "the table's `NAME` (default: the file's)")
	flags.StringSliceVar(&into.Key, "key", nil, "the `COLUMNS` that identify a row; remembered")
	flags.BoolVar(&into.Snapshot, "snapshot", false, "the input is the whole table: record absent keys as deleted")
	flags.BoolVar(&into.Append, "append", false, "with no key: every row is new")
	flags.BoolVar(&into.DryRun, "dry-run", false, "show what would change, and change nothing")
	flags.BoolVar(&o.json, "json", false, "print the counts as JSON")
	flags.StringVar(&into.MaxDelete, "max-delete", "", "let a snapshot delete up to `N` keys, or N% (default: half, or 10 if that is more)")
	flags.IntVar(&into.MaxRejects, "max-rejects", 0, "set aside up to `N` bad rows instead of failing")
	wordFlag(cmd, &into.Duplicates, "duplicates", "first|last", "which of several different rows with one key counts (default: fail)")
	wordFlag(cmd, &into.Missing, "missing", "keep|null", "what becomes of stored values whose column the input lacks")
	wordFlag(cmd, &into.OnNewColumn, "on-new-column", "add|fail|ignore", "what to do with a column that the table lacks (default add)")
	flags.StringVar(&o.at, "at", "", "the `TIME` at which the input was true (default: now)")
	flags.StringVar(&into.TimeColumn, "time-column", "", "the `COLUMN` that says when each record became true; remembered")
	flags.StringVar(&into.DeleteWhen, "delete-when", "", "a record with `COLUMN=VALUE` deletes its key")
	flags.StringVar(&into.CurrentName, "current-name", "", "SQL `NAME` of a new table (default {table})")
	flags.StringVar(&into.HistoryName, "history-name", "", "SQL `NAME` of a new table's history (default {table}_history)")
}

func (o *loadOptions) addValueFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&o.types, "type", nil,
		"fix `COLUMN=TYPE` as bool, int, decimal, float, date, timestamp, instant, text, json or bytes; repeatable, remembered")
	cmd.Flags().StringArrayVar(&o.Into.Nulls, "null", nil, "read `WORD` as empty; repeatable")
	wordFlag(cmd, &o.Into.DateOrder, "date-order", "dmy|mdy", "how to read dates such as 01/02/2024")
	wordFlag(cmd, &o.Into.Decimal, "decimal", "point|comma", "the mark before the fraction of a number")
}

func (o *loadOptions) addFileFlags(cmd *cobra.Command, formats []string) {
	flags, read := cmd.Flags(), &o.Read
	flags.StringVar(&o.Format, "format", "", "the files' `FORMAT`: "+strings.Join(formats, ", ")+" (default: by extension)")
	completeFlag(cmd, "format", formats...)
	flags.StringVar(&read.Sheet, "sheet", "", "the worksheet's `NAME` (default: the first with data)")
	flags.StringVar(&read.Delimiter, "delimiter", "", "the `CHARACTER` between fields, or tab")
	flags.IntVar(&read.HeaderRow, "header-row", 0, "the header is in row `N`, counted from 1")
	flags.BoolVar(&read.NoHeader, "no-header", false, "the first row is data; columns are column_1, column_2, ...")
	flags.StringVar(&read.Encoding, "encoding", "", "the `CHARSET` of text, such as windows-1252 (default UTF-8)")
	flags.StringVar(&read.Records, "records", "", "the `PATH` to the records in a document, such as data.items")
}

// parse reads the flags that are more than a plain word.
func (o *loadOptions) parse() (err error) {
	for i, name := range o.Into.Key {
		o.Into.Key[i] = strings.TrimSpace(name)
	}
	if o.at != "" {
		if o.Into.At, err = warehouse.ParseTime(o.at); err != nil {
			return usagef("--at: %v", err)
		}
	}
	o.Into.Types, err = parseTypes(o.types)
	return err
}

// parseTypes reads COLUMN=TYPE pairs, alone or joined by commas. A header may hold commas and equals signs.
func parseTypes(flags []string) (types map[string]record.Kind, err error) {
	for _, flag := range flags {
		pair := ""
		for piece := range strings.SplitAfterSeq(flag, ",") {
			pair += piece
			at := strings.LastIndexByte(pair, '=')
			if at <= 0 {
				continue
			}
			var kind record.Kind
			if err := kind.UnmarshalText([]byte(strings.Trim(pair[at+1:], ", "))); err != nil {
				return nil, usagef("--type %s: %v", flag, err)
			}
			if types == nil {
				types = map[string]record.Kind{}
			}
			types[strings.TrimSpace(pair[:at])], pair = kind, ""
		}
		if pair != "" || flag == "" {
			return nil, usagef("--type takes COLUMN=TYPE, such as zip=text, not %q", flag)
		}
	}
	return types, nil
}

func (a *app) load(ctx context.Context, db *warehouse.Warehouse, options loadOptions) error {
	if err := options.parse(); err != nil {
		return err
	}
	options.Stdin = a.env.Stdin
	// A bar would be drawn over what the user types.
	options.OnEvent = a.listener(slices.Contains(options.Paths, file.Stdin) && isTerminal(a.env.Stdin))
	finish := func() error { return nil }
	if options.Into.DryRun && !options.json {
		options.Into.OnChange, finish = a.preview(false)
	}
	result, err := a.registry.Load(ctx, db, options.Load)
	if err != nil {
		return err
	}
	if err := finish(); err != nil {
		return err
	}
	return a.report(result, options.Into.DryRun, options.json)
}

// preview shows a dry run's changes. On a terminal it holds back the first few, until the bar has gone.
func (a *app) preview(severalTables bool) (onChange func(warehouse.Change) error, finish func() error) {
	if !isTerminal(a.env.Stdout) {
		out := bufio.NewWriter(a.stdout)
		return a.changePrinter(out, severalTables).print, out.Flush
	}
	var held bytes.Buffer
	var seen int64
	printer := a.changePrinter(&held, severalTables)
	onChange = func(change warehouse.Change) error {
		if seen++; seen > previewChanges {
			return nil
		}
		return printer.print(change)
	}
	return onChange, func() error {
		if seen > previewChanges {
			fmt.Fprintf(&held, "... and %d more; send the output to a file or a pager to see all\n", seen-previewChanges)
		}
		_, err := held.WriteTo(a.stdout)
		return err
	}
}

// report says what a run did.
func (a *app) report(result *warehouse.Result, dryRun, asJSON bool) error {
	if a.sayLoad(result, 0, dryRun); asJSON {
		return json.NewEncoder(a.stdout).Encode(result)
	}
	return nil
}

// sayLoad sums up a run, or those from firstRun on.
func (a *app) sayLoad(result *warehouse.Result, firstRun int64, dryRun bool) {
	name, run, rejects := "", fmt.Sprintf("run %d", result.Run), fmt.Sprintf("garner rejects %d", result.Run)
	if result.Table != nil {
		name = result.Table.Name
	}
	switch {
	case dryRun:
		run = "dry run: nothing was stored"
	case result.Run == 0:
		run = "no run"
	case firstRun > 0 && firstRun < result.Run:
		run, rejects = fmt.Sprintf("runs %d to %d", firstRun, result.Run), "garner rejects"
	}
	notes := result.Notes
	if result.Rejected > 0 && !dryRun {
		notes = append(slices.Clip(notes), "'"+rejects+"' shows what was rejected")
	}
	a.say(fmt.Sprintf("%s: %d new, %d changed, %d deleted, %d unchanged, %d rejected (%s)", cmp.Or(name, "done"),
		result.Inserted, result.Updated, result.Deleted, result.Unchanged, result.Rejected, run), notes...)
}
