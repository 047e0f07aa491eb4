package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/garner/garner/warehouse"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	allowed []string
}

func (c *choice) String() string { return *c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("use one of %s", strings.Join(c.allowed, ", "))
	}
	*c.value = value
	return nil
}

// wordFlag adds a flag, for a command and those below it, that takes one of words, as in "keep|null".
func wordFlag(cmd *cobra.Command, value *string, name, words, usage string) {
	flag := &choice{value: value, allowed: strings.Split(words, "|")}
	if cmd.HasSubCommands() {
		cmd.PersistentFlags().Var(flag, name, usage)
	} else {
		cmd.Flags().Var(flag, name, usage)
	}
	completeFlag(cmd, name, flag.allowed...)
}

// refuseEmpty catches a script's unset variable, which would otherwise select the flag's default.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flag(name); flag != nil && flag.Changed && slices.Contains([]string{"", "[]"}, flag.Value.String()) {
			return usagef("--%s is empty", name)
		}
	}
	return nil
}

// arguments accepts from least to most arguments, or any number from least if most is negative.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("too few arguments; usage: %s", cmd.UseLine())
		case most >= 0 && len(args) > most:
			return fmt.Errorf("unexpected argument %q; usage: %s", args[most], cmd.UseLine())
		}
		return nil
	}
}

func parseRun(text string) (int64, error) {
	run, err := strconv.ParseInt(text, 10, 64)
	if err != nil || run < 1 {
		return 0, usagef("%q is not a run: give its number, as 'garner runs' lists it", text)
	}
	return run, nil
}

// parsePoint reads the value of a flag that takes a run or a time. Empty gives the zero point.
func parsePoint(flag, text string) (point warehouse.Point, err error) {
	if text == "" {
		return point, nil
	}
	if point, err = warehouse.ParsePoint(text); err != nil {
		return point, usagef("--%s: %v", flag, err)
	}
	return point, nil
}

func completeFlag(cmd *cobra.Command, name string, words ...string) {
	// This fails only for a flag that does not exist, which the test of completion would show.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// completeFirstTable completes a command's first argument with the names of tables.
func (a *app) completeFirstTable(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return a.completeTable(cmd, args, prefix)
}

// completeTable offers nothing, rather than an error or a long wait, where the database cannot be read.
func (a *app) completeTable(cmd *cobra.Command, _ []string, prefix string) (names []string, _ cobra.ShellCompDirective) {
	db, err := a.openWarehouse(cmd)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	defer db.Close()
	ctx, cancel := context.WithTimeout(cmd.Context(), 3*time.Second)
	defer cancel()
	tables, _ := db.Tables(ctx)
	for _, table := range tables {
		if strings.HasPrefix(table.Name, prefix) {
			names = append(names, table.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
