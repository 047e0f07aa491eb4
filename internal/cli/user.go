package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/garner/garner/internal/server/auth"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

func (a *app) userCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "user",
		Short: "Manage the logins and API tokens of garner serve",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return errors.New("say add, remove or list") },
	}
	for _, sub := range []*cobra.Command{a.userAddCommand(), a.userRemoveCommand(), a.userListCommand()} {
		a.configFlag(sub, new(string))
		sub.ValidArgsFunction = cobra.NoFileCompletions
		cmd.AddCommand(sub)
	}
	return cmd
}

func (a *app) userAddCommand() *cobra.Command {
	var change auth.Change
	var organisation string
	var token, password bool
	cmd := &cobra.Command{
		Use:   "add NAME",
		Short: "Add a user, or change one",
		Long: `Add a user with a password or an API token.

The password is asked for, or is the first line of stdin. If it is empty, garner makes one and prints it.
A token is printed once. Only hashes are stored.`,
		Example: `  garner user add admin --role admin
  garner user add desk --role editor --organisation north
  garner user add reports --token
  garner user add desk --update --password`,
		Args: arguments(1, 1),
	}
	cmd.RunE = a.withWarehouse(func(ctx context.Context, db *warehouse.Warehouse, args []string) (err error) {
		if change.Name = args[0]; cmd.Flag("organisation").Changed {
			// An unset variable must not make an admin of every organisation.
			if change.Organisation = &organisation; organisation == "" {
				return usagef("--organisation is empty; to take a user out of theirs, remove the user and add them again")
			}
		}
		var made []string
		if password || (!token && !change.Update) {
			if change.Password, err = a.askPassword(ctx); err != nil {
				return err
			}
			if change.Password == "" {
				change.Password = auth.NewPassword()
				made = append(made, change.Password)
			}
		}
		if token {
			change.Token = auth.NewToken()
			made = append(made, change.Token)
		}
		saved, err := auth.Save(ctx, db, change)
		if err != nil {
			return err
		}
		return a.sayUser(saved, made)
	})
	flags := cmd.Flags()
	wordFlag(cmd, &change.Role, "role", "viewer|editor|admin", "what the user may do (default viewer)")
	flags.StringVar(&organisation, "organisation", "", "the `VALUE` of an owner column that marks the user's rows")
	flags.BoolVar(&token, "token", false, "make an API token, in place of a password")
	flags.BoolVar(&password, "password", false, "set a password, also with --token or --update")
	flags.BoolVar(&change.Update, "update", false, "change a user who exists, only in what the other flags name")
	return cmd
}

func (a *app) sayUser(user warehouse.Account, secrets []string) error {
	summary := user.Name + " has the role " + user.Role
	if user.Organisation != "" {
		summary += " in " + user.Organisation
	}
	if len(secrets) == 0 {
		a.say(summary)
		return nil
	}
	a.say(summary, "keep what follows, as it cannot be shown again")
	_, err := fmt.Fprintln(a.stdout, strings.Join(secrets, "\n"))
	return err
}

func (a *app) askPassword(ctx context.Context) (string, error) {
	if !isTerminal(a.env.Stdin) {
		line, err := untilDone(ctx, func() (string, error) { return bufio.NewReader(io.LimitReader(a.env.Stdin, 4096)).ReadString('\n') })
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return strings.TrimRight(line, "\r\n"), err
	}
	fd := int(a.env.Stdin.(*os.File).Fd())
	if state, err := term.GetState(fd); err == nil {
		defer func() { _ = term.Restore(fd, state) }() // Ctrl-C would leave the echo off
	}
	ask := func(prompt string) (string, error) {
		fmt.Fprint(a.env.Stderr, prompt)
		defer fmt.Fprintln(a.env.Stderr)
		return untilDone(ctx, func() (string, error) {
			typed, err := term.ReadPassword(fd)
			return string(typed), err
		})
	}
	first, err := ask("Password (or Enter for a random one): ")
	if err != nil || first == "" {
		return "", err
	}
	second, err := ask("The same again: ")
	if err == nil && second != first {
		err = errors.New("the two passwords differ")
	}
	return first, err
}

// untilDone abandons a read that cannot be interrupted.
func untilDone(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (a *app) userRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "remove NAME",
		Short:   "Remove a user, and end their sessions and token",
		Example: "  garner user remove desk",
		Args:    arguments(1, 1),
		RunE: a.withWarehouse(func(ctx context.Context, db *warehouse.Warehouse, args []string) error {
			if err := auth.Remove(ctx, db, args[0]); err != nil {
				return err
			}
			a.say(args[0] + " is removed")
			return nil
		}),
	}
}

func (a *app) userListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the users", Example: "  garner user list --format json", Args: arguments(0, 0)}
	to := a.outputFlags(cmd, tableFormat.Name)
	cmd.RunE = a.withWarehouse(func(ctx context.Context, db *warehouse.Warehouse, _ []string) error {
		return a.print(ctx, "users", *to, func(yield func(*record.Batch, error) bool) { yield(listUsers(ctx, db)) })
	})
	return cmd
}

func listUsers(ctx context.Context, db *warehouse.Warehouse) (*record.Batch, error) {
	accounts, err := db.Accounts(ctx)
	if err != nil {
		return nil, err
	}
	b := &record.Batch{Schema: &record.Schema{Fields: []record.Field{
		{Name: "name", Type: record.Text}, {Name: "role", Type: record.Text}, {Name: "organisation", Type: record.Text},
		{Name: "password", Type: record.Bool}, {Name: "token", Type: record.Bool},
	}}}
	for _, user := range accounts {
		addRow(b, textOrNull(user.Name), textOrNull(user.Role), textOrNull(user.Organisation),
			record.BoolValue(user.PasswordHash != ""), record.BoolValue(user.TokenHash != ""))
	}
	return b, nil
}
