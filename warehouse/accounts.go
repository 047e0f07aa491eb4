package warehouse

import (
	"context"
	"errors"

	"github.com/garner/garner/record"
)

// accountsTable comes with the first account.
var accountsTable = ownTable{"_garner_users", []string{"id"}, []ColumnType{
	{"id", record.Int}, {"name", record.Text}, {"role", record.Text}, {"organisation", record.Text},
	{"password_hash", record.Text}, {"token_hash", record.Text},
}}

// Account is someone whom garner serve lets in. The warehouse only keeps it.
type Account struct {
	Name, Role, Organisation string
	PasswordHash, TokenHash  string
}

// Accounts lists the accounts, oldest first.
func (w *Warehouse) Accounts(ctx context.Context) ([]Account, error) {
	session, err := w.dialect.Read(ctx)
	if errors.Is(err, ErrNoDatabase) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	accounts, _, err := readAccounts(ctx, session)
	return accounts, errors.Join(err, session.Close())
}

func readAccounts(ctx context.Context, s Session) (accounts []Account, exists bool, err error) {
	if exists, err = s.Exists(ctx, accountsTable.name); err != nil || !exists {
		return nil, false, err
	}
	columns := accountsTable.columns[1:]
	sql := "SELECT " + quoteAll("", namesOf(columns)) + " FROM " + s.Name(accountsTable.name) + ` ORDER BY "id"`
	err = eachRow(ctx, s, sql, typesOf(columns), nil, func(row []record.Value) error {
		accounts = append(accounts, Account{row[0].String(), row[1].String(), row[2].String(), row[3].String(), row[4].String()})
		return nil
	})
	return accounts, true, err
}

// ChangeAccounts replaces the accounts by what change makes of them. It counts as no run.
func (w *Warehouse) ChangeAccounts(ctx context.Context, change func([]Account) ([]Account, error)) error {
	return w.Write(ctx, false, func(r *Run) error {
		accounts, exists, err := readAccounts(ctx, r.tx)
		if err != nil {
			return err
		}
		if accounts, err = change(accounts); err != nil {
			return err
		}
		if exists {
			_, err = accountsTable.remove(ctx, r.tx, `"id" > 0`)
		} else {
			err = r.tx.CreatePlain(ctx, accountsTable.name, accountsTable.columns, accountsTable.key)
		}
		if err != nil {
			return err
		}
		rows := make([][]record.Value, len(accounts))
		for i, a := range accounts {
			rows[i] = ints(int64(i + 1))
			for _, text := range []string{a.Name, a.Role, a.Organisation, a.PasswordHash, a.TokenHash} {
				rows[i] = append(rows[i], record.TextValue(text))
			}
		}
		return accountsTable.insert(ctx, r.tx, rows...)
	})
}
