package warehouse

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/garner/garner/record"
)

// rejectsTable has raw_bytes only where raw could not hold the record exactly, and key_hash where its key could be read.
// record holds the replay as JSON, if the record could be parsed.
var rejectsTable = ownTable{"_garner_rejects", []string{"id"}, []ColumnType{
	{"id", record.Int}, {"run", record.Int}, {"table_id", record.Int}, {"table_name", record.Text},
	{"pipeline", record.Text}, {"source", record.Text}, {"line", record.Int}, {"column_name", record.Text},
	{"reason", record.Text}, {"raw", record.Text}, {"raw_bytes", record.Bytes}, {"key_hash", record.Text},
	{"record", record.Text},
}}

// reject is a bad record that is set aside.
type reject struct {
	fault record.Error
	raw   []byte
	// key is nil if it could not be read.
	key []record.Value
	// replay is nil if the record could not be parsed.
	replay *replay
}

// withheld gives the reject with nothing of its record but the position.
func (r reject) withheld() reject {
	return reject{fault: record.Error{Source: r.fault.Source, Line: r.fault.Line, Reason: withheldReason}}
}

const withheldReason = "the row is bad, and is not kept as it may have a forgotten key"

func optionalText(text string) record.Value {
	if text == "" {
		return record.Value{}
	}
	return readable(text)
}

func (l *load) saveRejects(ctx context.Context) error {
	for _, id := range l.Retried {
		if _, err := rejectsTable.remove(ctx, l.tx, `"id" = ? AND "table_id" = ?`, ints(id, l.table.ID)...); err != nil {
			return err
		}
	}
	if l.Rejected = int64(len(l.rejects)); l.Rejected == 0 {
		return nil
	}
	t := l.table
	id, err := queryInt(ctx, l.tx, `SELECT max("id") FROM `+l.tx.Name(rejectsTable.name))
	if err != nil {
		return err
	}
	forgotten, err := t.forgottenKeys(ctx, l.tx)
	if err != nil {
		return err
	}
	for window := range slices.Chunk(l.rejects, windowRows) {
		var rows [][]record.Value
		for _, r := range window {
			var keyHash string
			if r.key != nil {
				keyHash = t.saltedHash(r.key)
			}
			if forgotten[keyHash] {
				continue
			}
			if (r.key == nil || (r.replay != nil && r.replay.Shared)) && t.mentionsAny(r.raw, forgotten) {
				r = r.withheld()
			}
			id++
			rows = append(rows, l.rejectRow(id, r, keyHash))
		}
		if err := rejectsTable.insert(ctx, l.tx, rows...); err != nil {
			return err
		}
	}
	return nil
}

func (l *load) rejectRow(id int64, r reject, keyHash string) []record.Value {
	raw, exact := readable(string(r.raw)), record.Value{}
	if len(raw.Data) != len(r.raw) {
		exact = record.Value{Kind: record.Bytes, Data: record.AppendBytes(nil, r.raw)}
	}
	var replayed []byte
	if r.replay != nil {
		replayed, _ = json.Marshal(r.replay) // it holds nothing that JSON cannot
	}
	reason := record.Error{Reason: r.fault.Reason, Hint: r.fault.Hint}
	return append(ints(id, l.run.number, l.table.ID),
		record.TextValue(l.table.Name), readable(l.pipeline), readable(r.fault.Source), optionalInt(r.fault.Line),
		optionalText(r.fault.Column), readable(reason.Error()), raw, exact, optionalText(keyHash), optionalText(string(replayed)))
}

// Rejects lists the records that one run set aside, or that all did if run is 0.
// In the column raw, a byte that is not text is spelled as \xfc.
func (w *Warehouse) Rejects(ctx context.Context, run int64) (record.Reader, error) {
	columns := []ColumnType{
		{"run", record.Int}, {"table", record.Text}, {"source", record.Text}, {"line", record.Int},
		{"column", record.Text}, {"reason", record.Text}, {"raw", record.Text},
	}
	return w.stream(ctx, func(v *view) (record.Reader, error) {
		where, args := "", []record.Value(nil)
		if run != 0 {
			if err := requireRun(ctx, v, v.catalog, run); err != nil {
				return nil, err
			}
			where, args = ` WHERE "run" = ?`, ints(run)
		}
		if !v.catalog.exists {
			return &noRows{schemaOf(columns)}, nil
		}
		sql := `SELECT "run", "table_name", "source", "line", "column_name", "reason", "raw" FROM ` +
			v.Name(rejectsTable.name) + where + ` ORDER BY "id"`
		return queryColumns(ctx, v, sql, columns, args...)
	})
}
