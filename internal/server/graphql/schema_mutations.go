package graphql

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/record"
)

// addInsert adds the table's form, if the user may submit it.
func (b *builder) addInsert(t *rowType) {
	form := t.table.Form
	if form == nil || len(form.Fields) == 0 {
		return
	}
	input := b.define(ast.InputObject, b.types.claim(t.stem+"_insert_input"), form.Title)
	b.forms[input] = true
	var names []string
	for _, field := range form.Fields {
		names = append(names, field.Name)
	}
	t.inputs = map[string]*store.Field{}
	for i, name := range newScope().claimAll(names) {
		field := form.Fields[i]
		t.inputs[name] = field
		// Even a required field is optional here, so that the form reports it together with its other faults.
		addInput(input, name, optional(scalarOf[typeOfField(field)]), describeField(field))
	}
	result := t.name
	if !t.table.Readable {
		result = "submission"
	}
	b.addField(b.mutation, meaning{role: inserts, rows: t}, b.mutations.claim("insert_"+t.stem+"_one"), optional(result),
		fmt.Sprintf("Adds a record to the table %s, as its form does. It never overwrites one.", t.table.Name), argument("object", required(input.Name), ""))
}

func typeOfField(field *store.Field) record.Kind { return cmp.Or(field.Type, record.Text) }

func describeField(field *store.Field) string {
	text := "The field " + field.Name
	if field.Label != "" && field.Label != field.Name {
		text += ", labelled “" + field.Label + "”"
	}
	text += "."
	if field.Required {
		text += " It is required."
	}
	if len(field.Choices) > 0 {
		text += " It is one of: " + strings.Join(field.Choices, ", ") + "."
	}
	return text
}

// addUpdate adds the editing of those staff columns that the user may edit, if there are any.
func (b *builder) addUpdate(t *rowType) {
	var cells *ast.Definition
	for _, m := range t.members {
		if m.column == nil || !m.column.Editable {
			continue
		}
		if cells == nil {
			cells = b.define(ast.InputObject, b.types.claim(t.stem+"_set_input"), "Values of staff columns.")
		}
		addInput(cells, m.name, optional(scalarOf[m.column.Type]), m.describe())
	}
	if cells == nil {
		return
	}
	key := b.define(ast.InputObject, b.types.claim(t.stem+"_pk_columns_input"), "")
	for _, m := range t.key {
		addInput(key, m.name, required(scalarOf[m.column.Type]), m.describe())
	}
	b.addField(b.mutation, meaning{role: updates, rows: t}, b.mutations.claim("update_"+t.stem+"_by_pk"), optional(t.name),
		fmt.Sprintf("Edits staff columns of a row of the table %s, all or none.", t.table.Name),
		argument("pk_columns", required(key.Name), ""),
		argument("_set", required(cells.Name), "The new values. Null empties a cell."),
		argument("_seen", optional(cells.Name), "What you saw in those cells; one that is left out was empty. If a cell holds anything else, nothing changes."))
}
