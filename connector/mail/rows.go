package mail

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/garner/garner/record"
)

// column is something that every mail has.
type column struct {
	name  string
	kind  record.Kind // Null leaves it to the values
	value func(*message) (record.Value, error)
}

var messageColumns = []column{
	{"id", record.Text, idValue},
	{"date", record.Instant, dateValue},
	{"from", record.Text, headerValue("From")},
	{"from_address", record.Text, senderValue},
	{"to", record.Text, headerValue("To")},
	{"cc", record.Text, headerValue("Cc")},
	{"reply_to", record.Text, headerValue("Reply-To")},
	{"subject", record.Text, headerValue("Subject")},
	{"message_id", record.Text, headerValue("Message-Id")},
	{"in_reply_to", record.Text, headerValue("In-Reply-To")},
	{"text", record.Text, bodyValue},
	{"attachments", record.Null, attachmentsValue},
}

func fieldsOf(columns []column) (fields []record.Field) {
	for _, c := range columns {
		fields = append(fields, record.Field{Name: c.name, Type: c.kind})
	}
	return fields
}

func optional(kind record.Kind, text string) record.Value {
	if text == "" {
		return record.Value{}
	}
	return record.Value{Kind: kind, Data: []byte(text)}
}

func idValue(m *message) (record.Value, error) { return record.TextValue(m.id), nil }

func senderValue(m *message) (record.Value, error) {
	return optional(record.Text, addressOf(m.header.Get("From"))), nil
}

func dateValue(m *message) (record.Value, error) {
	date, ok := parseDate(m.header.Get("Date"))
	if !ok {
		return record.Value{}, nil
	}
	return record.Value{Kind: record.Instant, Data: record.AppendTime(nil, record.Instant, date.UTC())}, nil
}

func headerValue(name string) func(*message) (record.Value, error) {
	return func(m *message) (record.Value, error) {
		text, err := m.field(name)
		return optional(record.Text, text), err
	}
}

func bodyValue(m *message) (record.Value, error) {
	text, err := textOf(m.plain, m.charset)
	return optional(record.Text, text), err
}

func attachmentsValue(m *message) (record.Value, error) {
	if len(m.attachments) == 0 {
		return record.Value{}, nil
	}
	names := make([]string, len(m.attachments))
	for i, p := range m.attachments {
		names[i] = p.title()
	}
	var list strings.Builder
	encoder := json.NewEncoder(&list)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(names)
	return optional(record.JSON, strings.TrimSpace(list.String())), err
}

// row is the record of one mail: the values of the columns that all have, then any further answers.
type row struct {
	values []record.Value
	more   []answer
}

func valuesOf(m *message, columns []column) (values []record.Value, err error) {
	values = make([]record.Value, len(columns))
	for i, c := range columns {
		if values[i], err = c.value(m); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func messageRow(m *message) (row, error) {
	values, err := valuesOf(m, messageColumns)
	return row{values: values}, err
}

// entry is a mail's row, or its reject.
type entry struct {
	row
	mail   *message
	broken error
}

var errClosed = errors.New("the reader was closed")

// rows gives the source that has a record for each mail.
func (in *Input) rows(fields []record.Field, makeRow func(*message) (row, error)) record.Source {
	return record.Source{Name: in.name, Open: func(ctx context.Context) (record.Reader, error) {
		r := &rowReader{input: in, schema: &record.Schema{Fields: fields, Unit: in.unit}, places: map[answerKey]int{}}
		r.next, r.stop = iter.Pull(func(yield func(*entry) bool) {
			r.err = in.each(ctx, func(m *message, broken error) error {
				e := &entry{mail: m, broken: broken}
				if broken == nil {
					e.row, e.broken = makeRow(m)
				}
				if !yield(e) {
					return errClosed
				}
				return nil
			})
		})
		return r, nil
	}}
}

// answerKey tells apart the answers of one form that have the same label.
type answerKey struct {
	label  string
	repeat int
}

type rowReader struct {
	input  *Input
	schema *record.Schema
	places map[answerKey]int

	next    func() (*entry, bool)
	stop    func()
	err     error
	waiting *entry // for a batch with a wider schema
	started bool
}

func (r *rowReader) Read(b *record.Batch) error {
	b.Reset(r.schema)
	for rejected := 0; !b.Full() && rejected < 1<<20; {
		e := r.waiting
		if r.waiting = nil; e == nil {
			e, _ = r.next()
		}
		if e == nil {
			return r.end(b)
		}
		r.started = true
		places := r.place(e)
		switch {
		case e.broken != nil:
			b.Rejects, rejected = append(b.Rejects, e.mail.reject(r.input.unit, e.broken)), rejected+len(e.mail.raw)
			continue
		case b.Schema != r.schema && b.Len() > 0:
			r.waiting = e
			return nil
		}
		b.Schema = r.schema
		values := b.AddRow(e.mail.number)
		for i, value := range e.values {
			values[i] = b.Keep(value.Kind, value.Data)
		}
		for i, a := range e.more {
			values[places[i]] = b.Keep(record.Untyped, []byte(a.value))
		}
	}
	return nil
}

// end gives io.EOF only after a batch, so that an empty mailbox still has a schema.
func (r *rowReader) end(b *record.Batch) error {
	if r.err == nil && r.started && b.Len()+len(b.Rejects) == 0 {
		return io.EOF
	}
	r.started = true
	return r.err
}

// place gives the column of each further answer, and widens the schema for new labels.
func (r *rowReader) place(e *entry) (places []int) {
	if len(e.more) == 0 || e.broken != nil {
		return nil
	}
	fields, repeats, added := slices.Clip(r.schema.Fields), map[string]int{}, map[answerKey]int{}
	for _, a := range e.more {
		label := labelKey(a.label)
		key := answerKey{label, repeats[label]}
		repeats[label]++
		at, known := r.places[key]
		if !known {
			at, fields = len(fields), append(fields, record.Field{Name: tidyLabel(a.label)})
			added[key] = at
		}
		places = append(places, at)
	}
	if len(fields) > record.MaxColumns {
		e.broken = fmt.Errorf("its labels would make over %d columns; name those that you want under labels", record.MaxColumns)
	} else if len(added) > 0 {
		maps.Copy(r.places, added)
		r.schema = &record.Schema{Fields: fields, Unit: r.schema.Unit}
	}
	return places
}

func (r *rowReader) Notes() []string { return r.input.notes() }

func (r *rowReader) Close() error {
	r.stop()
	return nil
}
