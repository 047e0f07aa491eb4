package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
)

// Connect is a connection factory. Whoever calls it closes what it gives; (*sql.DB).Conn is one.
type Connect func(ctx context.Context) (*sql.Conn, error)

// Reader reads a query's rows as a program's own type, through one cursor. Only Args is optional.
type Reader[T any] struct {
	Connect Connect
	// Query is in the database's own SQL. To resume, order it by a key and take what [Writer.Resume] gives as an argument.
	Query string
	Args  []any
	// Scan makes an item of the current row.
	Scan func(*sql.Rows) (T, error)
}

// Read connects once the first item is asked for, and frees cursor and connection however it ends.
func (r Reader[T]) Read(ctx context.Context) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		if err := r.read(ctx, yield); err != nil {
			yield(*new(T), err)
		}
	}
}

func (r Reader[T]) read(ctx context.Context, yield func(T, error) bool) error {
	conn, err := r.Connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	rows, err := conn.QueryContext(ctx, r.Query, r.Args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if !yield(r.Scan(rows)) {
			return nil
		}
	}
	return rows.Err()
}

// Writer writes a program's own type, one transaction for each batch, with a statement that is prepared once.
// Connect, Statement and Args are required. It is for one goroutine at a time.
type Writer[T any] struct {
	Connect Connect
	// Statement writes one item, in the database's own SQL: an INSERT appends, and one with ON CONFLICT upserts.
	Statement string
	// Args gives the statement's arguments for an item.
	Args func(T) []any

	// Position, if not nil, gives the position after an item, such as its key. That of a batch's last item
	// commits with the batch, under Name. Config sums up all that bears on what a position means.
	Position     func(T) string
	Name, Config string

	conn      *sql.Conn
	statement *sql.Stmt
	stored    position
	resumed   bool
}

func (w *Writer[T]) connect(ctx context.Context) (err error) {
	if w.conn == nil {
		w.conn, err = w.Connect(ctx)
	}
	return err
}

// Resume gives the position that was last committed, or "" if there is none. If that was under
// another Config it gives [ErrChanged]; a caller who goes on to write then starts from the beginning.
func (w *Writer[T]) Resume(ctx context.Context) (string, error) {
	if err := w.connect(ctx); err != nil {
		return "", err
	}
	w.stored = newPosition(w.Name)
	if _, err := w.exec(ctx, fmt.Sprintf(createPositions, "TEXT")); err != nil {
		return "", err
	}
	var text string
	err := w.conn.QueryRowContext(ctx, w.stored.selectSQL()).Scan(&w.stored.turn, &text)
	if errors.Is(err, sql.ErrNoRows) {
		_, err = w.exec(ctx, w.stored.insertSQL())
	}
	if w.resumed = err == nil; err != nil || w.stored.turn == 0 {
		return "", err
	}
	s, err := decodeState(text)
	if err == nil && s.Config != w.Config {
		return "", fmt.Errorf("job %q: %w, as its config has changed", w.Name, ErrChanged)
	}
	return s.Checkpoint, err
}

func (w *Writer[T]) exec(ctx context.Context, statement string) (int64, error) {
	result, err := w.conn.ExecContext(ctx, statement)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// Write stores all of a batch, or none of it. It connects at its first use.
func (w *Writer[T]) Write(ctx context.Context, batch []T) (err error) {
	if len(batch) == 0 {
		return nil
	}
	if w.Position != nil && !w.resumed {
		return errors.New("sqldb.Writer: with a Position, call Resume before Write")
	}
	if err := w.connect(ctx); err != nil {
		return err
	}
	if w.statement == nil {
		if w.statement, err = w.conn.PrepareContext(ctx, w.Statement); err != nil {
			return errors.Join(err, w.Close())
		}
	}
	// A sql.Tx would prepare the connection's statement anew.
	if _, err = w.conn.ExecContext(ctx, "BEGIN"); err == nil {
		err = w.commit(ctx, batch)
	}
	if err == nil {
		w.stored.turn++
	} else if _, lost := w.conn.ExecContext(context.WithoutCancel(ctx), "ROLLBACK"); lost != nil {
		_ = w.Close() // the next batch connects again
	}
	return err
}

func (w *Writer[T]) commit(ctx context.Context, batch []T) error {
	if w.Position != nil {
		if err := w.stored.claim(ctx, w.exec, state{Config: w.Config, Checkpoint: w.Position(batch[len(batch)-1])}); err != nil {
			return err
		}
	}
	for _, item := range batch {
		if _, err := w.statement.ExecContext(ctx, w.Args(item)...); err != nil {
			return err
		}
	}
	_, err := w.conn.ExecContext(ctx, "COMMIT")
	return err
}

// Close frees the statement and the connection.
func (w *Writer[T]) Close() (err error) {
	if w.statement != nil {
		err = w.statement.Close()
	}
	if w.conn != nil {
		err = errors.Join(err, w.conn.Close())
	}
	w.conn, w.statement = nil, nil
	return err
}
