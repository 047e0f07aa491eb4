package warehouse

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/garner/garner/record"
)

var forgottenTable = ownTable{"_garner_forgotten", nil, []ColumnType{{"table_id", record.Int}, {"key_hash", record.Text}}}

// saltedHash stands for a key whose values must not be stored.
func (t *table) saltedHash(key []record.Value) string {
	mac := hmac.New(sha256.New, []byte(t.Salt))
	for _, v := range key {
		mac.Write(appendSized(nil, v.Data))
	}
	return hex.EncodeToString(mac.Sum(nil))
}

// forgottenKeys gives the salted hashes of the keys that loads skip.
func (t *table) forgottenKeys(ctx context.Context, s Session) (map[string]bool, error) {
	if t.Forgotten == 0 {
		return nil, nil
	}
	hashes := map[string]bool{}
	sql := `SELECT "key_hash" FROM ` + s.Name(forgottenTable.name) + ` WHERE "table_id" = ?`
	return hashes, eachRow(ctx, s, sql, []record.Kind{record.Text}, ints(t.ID), func(row []record.Value) error {
		hashes[row[0].String()] = true
		return nil
	})
}

// isForgotten also knows a key by the spelling that it had before its column turned to text.
func (c *comparison) isForgotten(row []record.Value) bool {
	if len(c.forgotten) == 0 {
		return false
	}
	t := c.table
	key := t.keyOf(nil, row)
	if c.forgotten[t.saltedHash(key)] {
		return true
	}
	for i, at := range t.Key {
		key[i] = t.Columns[at].respell(key[i], &c.scratch)
	}
	return c.forgotten[t.saltedHash(key)]
}

// mentionsAny reports whether a raw record, whose key could not be read, has one of the hashed keys in neighbouring cells.
func (t *table) mentionsAny(raw []byte, hashes map[string]bool) bool {
	if len(hashes) == 0 {
		return false
	}
	var cells []record.Value
	for cell := range bytes.FieldsFuncSeq(raw, func(r rune) bool { return strings.ContainsRune(",;|\t\r\n\"<>:{}[]", r) }) {
		if cell = bytes.TrimSpace(cell); len(cell) > 0 {
			cells = append(cells, record.Value{Data: cell})
		}
	}
	for end := len(t.Key); end <= len(cells); end++ {
		if hashes[t.saltedHash(cells[end-len(t.Key):end])] {
			return true
		}
	}
	return false
}

// changeKey runs change on one key of a table, in a transaction that is not counted as a run.
func (w *Warehouse) changeKey(ctx context.Context, name string, key []string, change func(*entry, []record.Value) error) error {
	// Looking first keeps a mistyped path from creating a database.
	if _, err := w.Table(ctx, name); err != nil {
		return err
	}
	return w.Write(ctx, false, func(r *Run) error {
		t, err := r.catalog.require(ctx, r.tx, name)
		if err != nil {
			return err
		}
		e, err := r.enter(ctx, t)
		if err != nil {
			return err
		}
		values, err := t.parseKey(key)
		if err != nil {
			return err
		}
		if err := change(e, values); err != nil {
			return err
		}
		return r.catalog.save(ctx, r.tx, t)
	})
}

// Forget erases a key from a table, its history, its staff cells and its rejects, and gives how many versions it
// had. Only a salted hash is kept, by which later loads skip the key until Allow is called.
func (w *Warehouse) Forget(ctx context.Context, name string, key []string) (versions int64, err error) {
	err = w.changeKey(ctx, name, key, func(e *entry, key []record.Value) (err error) {
		if err := e.tx.Scrub(ctx); err != nil {
			return err
		}
		if versions, err = e.eraseVersions(ctx, key); err != nil {
			return err
		}
		if versions == 0 && e.table.keyless() {
			return fmt.Errorf("%s has no key, and no row with that %s, which `garner export --history` shows", name, KeyColumn)
		}
		if err := e.eraseStaffCells(ctx, key); err != nil {
			return err
		}
		if err := e.eraseRejects(ctx, key); err != nil {
			return err
		}
		if err := e.eraseFromMessages(ctx, key); err != nil {
			return err
		}
		t := e.table
		if forgotten, err := t.forgottenKeys(ctx, e.tx); err != nil || forgotten[t.saltedHash(key)] {
			return err
		}
		t.Forgotten++
		return forgottenTable.insert(ctx, e.tx, []record.Value{record.IntValue(t.ID), record.TextValue(t.saltedHash(key))})
	})
	return versions, err
}

func (e *entry) eraseVersions(ctx context.Context, key []record.Value) (int64, error) {
	t, where := e.table, " WHERE "+equalAll(e.table.keyNames())
	versions, err := e.tx.Exec(ctx, "DELETE FROM "+e.tx.Name(t.History)+where, key...)
	if err != nil {
		return 0, err
	}
	rows, err := e.tx.Exec(ctx, "DELETE FROM "+e.tx.Name(t.Current)+where, key...)
	if err != nil {
		return 0, err
	}
	t.Revision++
	t.Versions, t.Rows = t.Versions-versions, t.Rows-rows
	return versions, e.dropDigest(ctx)
}

// eraseRejects removes the rejects with this key, and those with no readable key that hold each of its values as a word.
// Of another row that was made of such a record, only the position stays.
func (e *entry) eraseRejects(ctx context.Context, key []record.Value) error {
	t := e.table
	hash, words := t.saltedHash(key), make([]*regexp.Regexp, len(key))
	for i, v := range key {
		var err error
		if words[i], err = regexp.Compile(`(^|[^\pL\pN])` + anySpelling(readable(v.String()).String()) + `($|[^\pL\pN])`); err != nil {
			return err
		}
	}
	var ids, siblings []int64
	sql := `SELECT "id", "key_hash", "raw", "record" FROM ` + e.tx.Name(rejectsTable.name) + ` WHERE "table_id" = ?`
	err := eachRow(ctx, e.tx, sql, []record.Kind{record.Int, record.Text, record.Text, record.Text}, ints(t.ID), func(row []record.Value) error {
		lacks := func(word *regexp.Regexp) bool { return !word.Match(row[2].Data) }
		var origin replay
		switch mentions := !slices.ContainsFunc(words, lacks); {
		case row[1].String() == hash, mentions && row[1].IsNull():
			ids = append(ids, row[0].Int())
		case mentions && json.Unmarshal(row[3].Data, &origin) == nil && origin.Shared:
			siblings = append(siblings, row[0].Int())
		}
		return nil
	})
	withhold := `UPDATE ` + e.tx.Name(rejectsTable.name) + ` SET "reason" = ?, "raw" = '', "raw_bytes" = NULL, "record" = NULL WHERE "id" = ?`
	for _, id := range siblings {
		if err == nil {
			_, err = e.tx.Exec(ctx, withhold, record.TextValue(withheldReason), record.IntValue(id))
		}
	}
	for _, id := range ids {
		if err == nil {
			_, err = rejectsTable.remove(ctx, e.tx, `"id" = ?`, record.IntValue(id))
		}
	}
	return err
}

// escapes holds the patterns for how CSV and JSON may write a character, beside \uXXXX.
var escapes = map[rune]string{'"': `|""|\\"`, '\\': `|\\\\`, '/': `|\\/`, '\n': `|\\n`, '\r': `|\\r`, '\t': `|\\t`}

// anySpelling gives a pattern for text as a raw record may have it.
func anySpelling(text string) string {
	var pattern strings.Builder
	for _, r := range text {
		fmt.Fprintf(&pattern, "(?:%s%s|", regexp.QuoteMeta(string(r)), escapes[r])
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&pattern, `\\u(?i:%04x)`, unit)
		}
		pattern.WriteByte(')')
	}
	return pattern.String()
}

// Allow lifts a Forget, so that later loads take the key again.
func (w *Warehouse) Allow(ctx context.Context, name string, key []string) error {
	return w.changeKey(ctx, name, key, func(e *entry, values []record.Value) error {
		t := e.table
		lifted, err := forgottenTable.remove(ctx, e.tx, `"table_id" = ? AND "key_hash" = ?`,
			record.IntValue(t.ID), record.TextValue(t.saltedHash(values)))
		if err == nil && lifted == 0 {
			return fmt.Errorf("the key %s of %s has not been forgotten", strings.Join(key, ","), t.Name)
		}
		if t.Forgotten -= lifted; err == nil {
			_, err = forgottenTable.remove(ctx, e.tx, `"table_id" = ? AND "key_hash" LIKE ?`,
				record.IntValue(t.ID), record.TextValue(t.saltedHash(values)+aliasMark+"%"))
		}
		return err
	})
}
