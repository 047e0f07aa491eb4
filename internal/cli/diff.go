package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff TABLE",
		Short: "Show what changed in a table, by default in its last run",
		Long: `Show the rows that were added (+), changed (~) and deleted (-) between two points,
each a run's number or a time. With neither, show the table's last run.

With --format or -o there is one record for each changed cell: change, op, key, column, old, new.`,
		Example: `  garner diff offers
  garner diff offers --from 3 --to 5
  garner diff offers --from 2024-06-01 --format csv`,
		Args:              arguments(1, 1),
		ValidArgsFunction: a.completeFirstTable,
	}
	output := a.outputFlags(cmd, "a line for each row")
	fromText := cmd.Flags().String("from", "", "compare from a `TIME`, or from after a run")
	toText := cmd.Flags().String("to", "", "compare up to a `TIME` or a run (default: now)")
	cmd.RunE = a.withWarehouse(func(ctx context.Context, db *warehouse.Warehouse, args []string) error {
		from, fromErr := parsePoint("from", *fromText)
		to, toErr := parsePoint("to", *toText)
		if err := errors.Join(fromErr, toErr); err != nil {
			return err
		}
		diff := func(visit func(warehouse.Change) error) error { return db.Diff(ctx, args[0], from, to, visit) }
		if output.Format != "" || !output.IsStream() {
			return a.print(ctx, cmd.Name(), *output, changedCells(diff))
		}
		return a.printChanges(ctx, diff)
	})
	return cmd
}

type differ func(visit func(warehouse.Change) error) error

func (a *app) printChanges(ctx context.Context, diff differ) error {
	out := bufio.NewWriter(a.stdout)
	printer := a.changePrinter(out, false)
	err := runJob(ctx, "diff", a.listener(true), func(context.Context) error { return errors.Join(diff(printer.print), out.Flush()) })
	if err == nil && !printer.printed {
		a.say("no changes")
	}
	return err
}

// cell is a value that a change touched.
type cell struct {
	column   int
	old, new record.Value
}

// cellsOf gives the cells that differ, taking the missing side of an insert or a delete for nulls.
func cellsOf(change warehouse.Change) iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for column := range change.Schema.Fields {
			c := cell{column: column}
			if change.Old != nil {
				c.old = change.Old[column]
			}
			if change.New != nil {
				c.new = change.New[column]
			}
			if (c.old.IsNull() != c.new.IsNull() || !bytes.Equal(c.old.Data, c.new.Data)) && !yield(c) {
				return
			}
		}
	}
}

func rowOf(change warehouse.Change) []record.Value {
	if change.New != nil {
		return change.New
	}
	return change.Old
}

// cellSchema leaves the types of old and new open: each value keeps that of its column.
var cellSchema = &record.Schema{Fields: []record.Field{
	{Name: "change", Type: record.Int}, {Name: "op", Type: record.Text}, {Name: "key", Type: record.Text},
	{Name: "column", Type: record.Text}, {Name: "old"}, {Name: "new"},
}}

var errEnough = errors.New("the consumer has stopped")

// changedCells gives a record for each changed cell. Those of one row share their change number.
func changedCells(diff differ) batches {
	return func(yield func(*record.Batch, error) bool) {
		b := &record.Batch{Schema: cellSchema}
		var changes int64
		stopped := false
		err := diff(func(change warehouse.Change) error {
			changes++
			number, op, key := record.IntValue(changes), record.TextValue(string(change.Op)), textOrNull(spellKey(rowOf(change), change.Key))
			for c := range cellsOf(change) {
				addRow(b, number, op, key, record.TextValue(change.Schema.Fields[c.column].Name), c.old, c.new)
			}
			if b.Full() {
				if stopped = !yield(b, nil); stopped {
					return errEnough
				}
				b.Reset(cellSchema)
			}
			return nil
		})
		if !stopped {
			yield(b, err)
		}
	}
}

// The colours of a diff, as terminals number them.
const (
	red    = "31"
	green  = "32"
	yellow = "33"
)

// changePrinter shows each change on a line, as in `~ id=7  price: 410 -> 395`.
type changePrinter struct {
	out     io.Writer
	colour  bool
	named   bool // each line starts with its table
	printed bool
}

func (a *app) changePrinter(out io.Writer, named bool) *changePrinter {
	colour := isTerminal(a.env.Stdout) && a.env.Getenv("NO_COLOR") == "" && a.env.Getenv("TERM") != "dumb"
	return &changePrinter{out: out, colour: colour, named: named}
}

func (p *changePrinter) print(change warehouse.Change) error {
	p.printed = true
	sign, colour := "~", yellow
	switch change.Op {
	case warehouse.Insert:
		sign, colour = "+", green
	case warehouse.Delete:
		sign, colour = "-", red
	}
	var head strings.Builder
	head.WriteString(sign)
	if p.named {
		head.WriteString(" " + change.Table)
	}
	for _, at := range change.Key {
		head.WriteString(" " + change.Schema.Fields[at].Name + "=" + show(rowOf(change)[at]))
	}
	parts := []string{p.paint(colour, head.String())}
	for c := range cellsOf(change) {
		if slices.Contains(change.Key, c.column) {
			continue
		}
		var values []string
		if change.Old != nil {
			values = append(values, p.paint(red, show(c.old)))
		}
		if change.New != nil {
			values = append(values, p.paint(green, show(c.new)))
		}
		parts = append(parts, change.Schema.Fields[c.column].Name+": "+strings.Join(values, " -> "))
	}
	_, err := io.WriteString(p.out, strings.Join(parts, "  ")+"\n")
	return err
}

func (p *changePrinter) paint(colour, text string) string {
	if !p.colour {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

// show quotes text, so that a change of spaces, or from null to empty, can be seen.
func show(value record.Value) string {
	switch {
	case value.IsNull():
		return "null"
	case value.Kind == record.Text:
		return strconv.Quote(value.String())
	default:
		return harmless(value.String())
	}
}
