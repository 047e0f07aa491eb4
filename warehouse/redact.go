package warehouse

import (
	"bytes"
	"context"
	"slices"

	"github.com/garner/garner/internal/jsontree"
	"github.com/garner/garner/record"
)

// eraseFromMessages takes a key's resource out of every stored message. Other resources stay, even those inside it.
func (e *entry) eraseFromMessages(ctx context.Context, key []record.Value) error {
	t := e.table
	if t.Resource == nil {
		return nil
	}
	r := &redactor{Resource: t.Resource, key: key, fields: []string{record.SnakeCase(t.Resource.ID)}}
	r.fields = append(r.fields, t.keyNames()...)
	for _, o := range []ownTable{archiveTable, heldTable} {
		if err := r.redactTable(ctx, e.tx, &o); err != nil {
			return err
		}
	}
	var ids []int64
	sql := `SELECT "id", "raw" FROM ` + e.tx.Name(rejectsTable.name) + ` WHERE "table_id" = 0`
	err := eachRow(ctx, e.tx, sql, []record.Kind{record.Int, record.Text}, nil, func(row []record.Value) error {
		if _, changed := r.redact(row[1].Data); changed {
			ids = append(ids, row[0].Int())
		}
		return nil
	})
	for _, id := range ids {
		if err == nil {
			_, err = rejectsTable.remove(ctx, e.tx, `"id" = ?`, record.IntValue(id))
		}
	}
	return err
}

type redactor struct {
	*Resource
	key []record.Value
	// fields names those that may hold a part of the key.
	fields  []string
	tree    jsontree.Tree
	changed bool
}

func (r *redactor) redactTable(ctx context.Context, tx Tx, o *ownTable) error {
	keys, err := queryInts(ctx, tx, "SELECT "+quoteAll("", o.key)+" FROM "+tx.Name(o.name), len(o.key))
	for key := range slices.Chunk(keys, len(o.key)) {
		var messages []Stored
		where, changed := " WHERE "+equalAll(o.key), false
		if err == nil {
			err = eachRow(ctx, tx, `SELECT "messages" FROM `+tx.Name(o.name)+where, []record.Kind{record.Bytes}, ints(key...),
				func(row []record.Value) (err error) {
					messages, err = unpack(row[0])
					return err
				})
		}
		for i := range messages {
			if body, redacted := r.redact(messages[i].Body); redacted {
				messages[i].Body, messages[i].ID, messages[i].Properties, changed = body, "", nil, true
			}
		}
		if changed {
			_, err = tx.Exec(ctx, "UPDATE "+tx.Name(o.name)+` SET "messages" = ?`+where, append([]record.Value{pack(messages)}, ints(key...)...)...)
		}
	}
	return err
}

// redact empties a body that is not JSON, if it holds the key anywhere.
func (r *redactor) redact(body []byte) (redacted []byte, changed bool) {
	holds := !slices.ContainsFunc(r.key, func(v record.Value) bool { return !bytes.Contains(body, v.Data) })
	if !holds && bytes.IndexByte(body, '\\') < 0 {
		return body, false
	}
	if r.tree.Parse(body) != nil {
		return []byte("{}"), holds
	}
	r.changed = false
	redacted = r.appendValue(nil, jsontree.Root, slices.Contains(r.Keys, ""), nil)
	return redacted, r.changed
}

// appendValue copies a value. under says that it stands under one of the table's keys, and around holds
// the keys and IDs on the way to it, from which further parts of a key may come.
func (r *redactor) appendValue(dst []byte, n jsontree.Node, under bool, around [][]byte) []byte {
	t := &r.tree
	if !t.Nested(n) {
		return append(dst, t.Raw(n)...)
	}
	if under && r.matches(n, around) {
		r.changed = true
		return r.appendOthers(dst, n, around)
	}
	if id := t.Member(n, r.ID); id != jsontree.None {
		under, around = false, append(around, t.Text(id))
	}
	dst = append(dst, t.Kind(n))
	for m := range t.Members(n) {
		dst = r.appendValue(r.appendLead(dst, n, m), m, under || r.isKey(m), append(around, t.Name(m)))
	}
	return append(dst, t.Kind(n)+2)
}

func (r *redactor) isKey(m jsontree.Node) bool {
	name := r.tree.Name(m)
	return len(name) > 0 && slices.Contains(r.Keys, string(name))
}

func (r *redactor) appendLead(dst []byte, n, member jsontree.Node) []byte {
	if last := dst[len(dst)-1]; last != '{' && last != '[' {
		dst = append(dst, ',')
	}
	if r.tree.Kind(n) == '{' {
		return r.tree.AppendName(dst, member)
	}
	return dst
}

// appendOthers copies of an erased value only the objects in it that have IDs of their own.
func (r *redactor) appendOthers(dst []byte, n jsontree.Node, around [][]byte) []byte {
	t := &r.tree
	dst = append(dst, t.Kind(n))
	for m := range t.Members(n) {
		if t.Member(m, r.ID) != jsontree.None {
			dst = r.appendValue(r.appendLead(dst, n, m), m, r.isKey(m) || r.isKey(n), around)
		} else if t.Nested(m) {
			if inner := r.appendOthers(nil, m, around); len(inner) > len("{}") {
				dst = append(r.appendLead(dst, n, m), inner...)
			}
		}
	}
	return append(dst, t.Kind(n)+2)
}

func (r *redactor) matches(n jsontree.Node, around [][]byte) (own bool) {
	for _, part := range r.key {
		found := false
		for m := range r.tree.Members(n) {
			found = found || (bytes.Equal(r.tree.Text(m), part.Data) && slices.Contains(r.fields, record.SnakeCase(string(r.tree.Name(m)))))
		}
		if own = own || found; !found && !slices.ContainsFunc(around, func(text []byte) bool { return bytes.Equal(text, part.Data) }) {
			return false
		}
	}
	return own
}
