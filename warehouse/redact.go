package warehouse

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/garner/garner/internal/jsontree"
	"github.com/garner/garner/record"
)

const (
	redactedReason = "the message is bad; what it said of a forgotten key is left out"
	// aliasMark joins, among the forgotten keys, the hash of a key and that of the ID of a resource which had it.
	aliasMark = ":"
)

// redactor takes forgotten keys of one table out of messages. What stays keeps its offset, by which origins know it.
type redactor struct {
	table *table
	// keys and aliases hold salted hashes, and fates says for a value that made a row whether to erase it.
	keys, aliases map[string]bool
	fates         map[place]bool
	// onErase, if not nil, is given the ID of each erased resource.
	onErase func(id []byte)

	tree    jsontree.Tree
	message int64
	// unused says that the message in hand made no rows, so that its keys can only be guessed.
	unused, changed bool
}

// eraseFromMessages takes a key's resource out of every stored message. Other resources stay, even those inside it.
func (e *entry) eraseFromMessages(ctx context.Context, key []record.Value) error {
	t := e.table
	if t.Resource == nil {
		return nil
	}
	places, ids, err := e.eraseOrigins(ctx, key)
	if err != nil {
		return err
	}
	r := &redactor{table: t, keys: map[string]bool{t.saltedHash(key): true}, aliases: map[string]bool{}, fates: places}
	r.onErase = func(id []byte) {
		if ids[HashID(id)] {
			r.aliases[r.hash(id)] = true
		}
	}
	if err := r.redactStored(ctx, e.tx); err != nil {
		return err
	}
	// A message may mention the resource before the first that tells its ID.
	if delete(r.aliases, t.saltedHash(key)); len(r.aliases) == 0 {
		return nil
	}
	for alias := range r.aliases {
		if err := forgottenTable.insert(ctx, e.tx, []record.Value{record.IntValue(t.ID), record.TextValue(t.saltedHash(key) + aliasMark + alias)}); err != nil {
			return err
		}
	}
	r.fates = nil
	return r.redactStored(ctx, e.tx)
}

func (r *redactor) redactStored(ctx context.Context, tx Tx) error {
	for _, o := range []*ownTable{&archiveTable, &heldTable} {
		err := o.edit(ctx, tx, 0, func(row []record.Value) (changed bool, err error) {
			last := len(row) - 1
			messages, err := unpack(row[last])
			for i := range messages {
				s := &messages[i]
				changed = r.redact(s, s.Rejected || s.Ignored || o == &heldTable) || changed
			}
			if changed {
				if row[last] = pack(messages); row[last-1].Kind == record.Text {
					row[last-1] = record.TextValue(redactedReason)
				}
			}
			return changed, err
		})
		if err != nil {
			return err
		}
	}
	var ids []int64
	sql := `SELECT "id", "raw" FROM ` + tx.Name(rejectsTable.name) + ` WHERE "table_id" = 0`
	err := eachRow(ctx, tx, sql, []record.Kind{record.Int, record.Text}, nil, func(row []record.Value) error {
		var s Stored
		if s.Body = row[1].Data; r.redact(&s, true) {
			ids = append(ids, row[0].Int())
		}
		return nil
	})
	for _, id := range ids {
		if err == nil {
			_, err = rejectsTable.remove(ctx, tx, `"id" = ?`, record.IntValue(id))
		}
	}
	return err
}

// redact takes all forgotten keys out of a message that is about to be stored.
func (m *Mailbox) redact(ctx context.Context, s *Stored, unused bool) (changed bool, err error) {
	for _, t := range m.run.catalog.tables {
		if t.Forgotten == 0 || t.Resource == nil {
			continue
		}
		at := slices.IndexFunc(m.redactors, func(r *redactor) bool { return r.table == t })
		if at < 0 {
			r := &redactor{table: t, aliases: map[string]bool{}}
			if r.keys, err = t.forgottenKeys(ctx, m.tx); err != nil {
				return false, err
			}
			for hash := range r.keys {
				if _, alias, found := strings.Cut(hash, aliasMark); found {
					r.aliases[alias] = true
				}
			}
			at, m.redactors = len(m.redactors), append(m.redactors, r)
		}
		m.redactors[at].fates = m.run.fates
		changed = m.redactors[at].redact(s, unused) || changed
	}
	return changed, nil
}

func (r *redactor) hash(text []byte) string { return r.table.saltedHash([]record.Value{{Data: text}}) }

// redact also drops what came with a body that it changes, as that may name the key, but for the action.
func (r *redactor) redact(s *Stored, unused bool) (changed bool) {
	r.message, r.unused, r.changed = s.Mark.Low, unused, false
	body := []byte("[]")
	if r.tree.Parse(s.Body) != nil || !r.tree.Nested(jsontree.Root) {
		r.changed = r.mentions(s.Body)
	} else if kept := r.appendValue(nil, jsontree.Root, slices.Contains(r.table.Resource.Keys, ""), nil); string(bytes.TrimSpace(kept)) != "null" {
		body = kept
	}
	if !r.changed {
		return false
	}
	words := strings.Split(s.RoutingKey, ".")
	for i, word := range words {
		if r.mentions([]byte(word)) {
			words[i] = "_"
		}
	}
	s.Body, s.RoutingKey, s.ID, s.Properties = body, strings.Join(words, "."), "", nil
	return true
}

// mentions reports whether text that has no structure holds a key or an alias.
func (r *redactor) mentions(text []byte) bool {
	words := []byte(strings.NewReplacer(" ", ",", "=", ",", `\`, ",", "'", ",", "&", ",").Replace(string(text)))
	for _, cells := range [][]byte{text, words, bytes.ToLower(words)} {
		if r.table.mentionsAny(cells, r.keys) || r.table.mentionsAny(cells, r.aliases) {
			return true
		}
	}
	return false
}

// appendValue copies a value. under says that it stands under one of the table's keys, and around holds
// the keys and IDs on the way to it, from which parts of a key may come.
func (r *redactor) appendValue(dst []byte, n jsontree.Node, under bool, around [][]byte) []byte {
	t, resource := &r.tree, r.table.Resource
	dst = r.pad(dst, n)
	erase, known := r.fates[place{r.message, t.Offset(n)}]
	if id := t.Member(n, resource.ID); erase || (!known && under && t.Kind(n) == '{' && r.matches(n, around)) {
		if erase && id != jsontree.None && r.onErase != nil {
			r.onErase(t.Text(id))
		}
		return r.appendErased(dst, n)
	} else if id != jsontree.None {
		around = append(around, t.Text(id))
	}
	if !t.Nested(n) {
		return append(dst, t.Raw(n)...)
	}
	// Only arrays and maps of positions, which have no plain values of their own, pass their key on.
	for m := range t.Members(n) {
		under = under && (t.Kind(n) == '[' || t.Nested(m) || t.Kind(m) == 'n')
	}
	dst = append(dst, t.Kind(n))
	for m := range t.Members(n) {
		dst = r.appendValue(r.appendLead(dst, n, m), m, under || r.isUnder(m, resource.Keys), append(around, t.Name(m)))
	}
	return append(dst, t.Kind(n)+2)
}

func (r *redactor) pad(dst []byte, n jsontree.Node) []byte {
	for len(dst) < int(r.tree.Offset(n)) {
		dst = append(dst, ' ')
	}
	return dst
}

func (r *redactor) isUnder(m jsontree.Node, keys []string) bool {
	name := r.tree.Name(m)
	return len(name) > 0 && slices.Contains(keys, string(name))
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

// appendErased writes null for a value, or else just the way to the resources inside it.
func (r *redactor) appendErased(dst []byte, n jsontree.Node) []byte {
	r.changed = true
	if kept, some := r.appendOthers(dst, n); some {
		return kept
	}
	if raw := r.tree.Raw(n); len(raw) < len("null") {
		return append(dst, raw...) // it tells nothing, and null would move what follows
	}
	return append(dst, "null"...)
}

func (r *redactor) appendOthers(dst []byte, n jsontree.Node) (kept []byte, some bool) {
	t, resource := &r.tree, r.table.Resource
	dst = append(dst, t.Kind(n))
	for m := range t.Members(n) {
		if !t.Nested(m) {
			continue
		}
		if r.isUnder(m, resource.Types) {
			dst, some = r.appendValue(r.appendLead(dst, n, m), m, r.isUnder(m, resource.Keys), nil), true
		} else if longer, inner := r.appendOthers(r.appendLead(dst, n, m), m); inner {
			dst, some = longer, true
		}
	}
	return append(dst, t.Kind(n)+2), some
}

// matches reports whether an object that made no row is about a forgotten key.
func (r *redactor) matches(n jsontree.Node, around [][]byte) bool {
	t := &r.tree
	id := t.Member(n, r.table.Resource.ID)
	if id != jsontree.None && len(r.aliases) > 0 && r.aliases[r.hash(t.Text(id))] {
		return true
	}
	names := r.table.keyNames()
	choices, own := make([][][]byte, len(names)), false
	for i, name := range names {
		for m := range t.Members(n) {
			if !t.Nested(m) && record.SnakeCase(string(t.Name(m))) == name {
				if choices[i], own = append(choices[i], t.Text(m)), true; r.unused {
					choices[i] = append(choices[i], bytes.ToLower(bytes.TrimSpace(t.Text(m))))
				}
			}
		}
		if choices[i] != nil || !r.unused {
			continue
		}
		if len(names) > 1 {
			choices[i] = slices.Clone(around[max(len(around)-4, 0):])
		}
		if id != jsontree.None {
			choices[i], own = append(choices[i], t.Text(id)), true
		}
	}
	return own && r.anyKey(nil, choices)
}

// anyKey reports whether some choice for each remaining part makes a forgotten key.
func (r *redactor) anyKey(key []record.Value, choices [][][]byte) bool {
	if len(choices) == 0 {
		return r.keys[r.table.saltedHash(key)]
	}
	return slices.ContainsFunc(choices[0], func(part []byte) bool { return r.anyKey(append(key, record.Value{Data: part}), choices[1:]) })
}
