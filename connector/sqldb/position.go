package sqldb

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Its SQL has no parameters and no quoted names, so that it is the same for every database and driver.
const (
	positionsTable  = "_garner_positions"
	createPositions = "CREATE TABLE IF NOT EXISTS " + positionsTable + " (id VARCHAR(32) PRIMARY KEY, turn BIGINT NOT NULL, state %s NOT NULL)"
)

var (
	// ErrOvertaken is given to the run that loses where two write under one name at once.
	ErrOvertaken = errors.New("another run of the same job is writing to the table; this one stops, and no row is written twice")
	// ErrChanged is wrapped in the error for a position that does not belong to the job as it now is.
	ErrChanged = errors.New("the stored position no longer fits")
)

// state is what a position holds.
type state struct {
	Config string `json:"config"`
	// Cursor is the source's, as of the last complete run, and Checkpoint where it stood at the last commit.
	Cursor     string `json:"cursor,omitempty"`
	Checkpoint string `json:"checkpoint,omitempty"`
	// Rows counts those written from an input that has no checkpoints. Sum hashes them.
	Rows int64  `json:"rows,omitempty"`
	Sum  uint64 `json:"sum,omitempty"`
	Done bool   `json:"done,omitempty"`
	// Sample is of the rows of such an input, once all are written.
	Sample sample `json:"sample,omitempty"`
	// Versions holds, by name, those of the sources that were written in full.
	Versions map[string]string `json:"versions,omitempty"`
}

// sample holds the smallest hashes of an input's rows, in order. Where a row stands has no bearing on
// whether it is among them, so an input that was corrected or sorted still has some.
type sample []uint64

func (s sample) with(hash uint64) sample {
	const size = 512
	if len(s) == size && hash >= s[size-1] {
		return s
	}
	at, found := slices.BinarySearch(s, hash)
	if found {
		return s
	}
	return slices.Insert(s[:min(len(s), size-1)], at, hash)
}

func (s sample) has(hash uint64) bool {
	_, found := slices.BinarySearch(s, hash)
	return found
}

// position is a job's row in the positions table. Each commit takes the next turn, and fails if another has.
type position struct {
	id   string
	turn int64
}

func newPosition(names ...string) position {
	return position{id: fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", names)))}
}

func (p *position) selectSQL() string {
	return fmt.Sprintf("SELECT turn, state FROM %s WHERE id = '%s'", positionsTable, p.id)
}

func decodeState(text string) (s state, err error) {
	data, err := base64.StdEncoding.DecodeString(text)
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	if err != nil {
		return s, fmt.Errorf("the job's row in %s is damaged; delete it to start over: %w", positionsTable, err)
	}
	return s, nil
}

// claim stores s as the first statement of a transaction. The caller counts the turn once that has committed.
func (p *position) claim(ctx context.Context, exec func(context.Context, string) (int64, error), s state) error {
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	text := base64.StdEncoding.EncodeToString(data)
	met, err := exec(ctx, fmt.Sprintf("UPDATE %s SET turn = turn + 1, state = '%s' WHERE id = '%s' AND turn = %d", positionsTable, text, p.id, p.turn))
	if err == nil && met == 0 {
		return ErrOvertaken
	}
	return err
}

// insertSQL adds the row, at turn 0 and with an empty state.
func (p *position) insertSQL() string {
	return fmt.Sprintf("INSERT INTO %s (id, turn, state) VALUES ('%s', 0, '%s')", positionsTable, p.id, base64.StdEncoding.EncodeToString([]byte("{}")))
}
