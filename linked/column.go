package linked

import (
	"fmt"
	"strconv"
)

// The kinds of column whose cells are lists.
const (
	Link       = "link"
	Attachment = "attachment"
	Group      = "group"
	Concat     = "concat"
)

// Column is a column of a table, or a member of a group or concat column. Its fields must not be changed.
type Column struct {
	Name, Kind string
	// Definition is the column's JSON object.
	Definition Value
	// ToTable is the id of a link column's target.
	ToTable int64
	// Members are the columns of which a group or concat cell lists copies.
	Members []*Column

	// slot is the position of the column's cell in a stored row.
	slot        int
	perLanguage bool
	// within, if not nil, holds the only rows to which the column still links.
	within *rowSet
	// chain, if not nil, is the language that the cells are given in.
	chain *chain
	// pruned says that within is set, here or on a member.
	pruned bool
	// readBack says that a per-language cell was written in one language, where null stands for a missing value.
	readBack bool
}

func parseColumns(list Value) ([]*Column, error) {
	var columns []*Column
	for slot, definition := range list.Items() {
		c, err := parseColumn(definition)
		if err != nil {
			return nil, fmt.Errorf("column %d: %w", slot+1, err)
		}
		c.slot, columns = slot, append(columns, c)
	}
	return columns, nil
}

func parseColumn(definition Value) (c *Column, err error) {
	name, kind := definition.Get("name"), definition.Get("kind")
	if !name.IsText() || !kind.IsText() {
		return nil, fmt.Errorf("it needs a name and a kind, but is %s", shorten(definition))
	}
	c = &Column{Name: name.Text(), Kind: kind.Text(), Definition: definition}
	switch c.Kind {
	case Link:
		var ok bool
		if c.ToTable, ok = definition.Get("toTable").Int(); !ok {
			err = fmt.Errorf("the link %q has no toTable", c.Name)
		}
	case Group:
		c.Members, err = parseColumns(definition.Get("groups"))
	case Concat:
		c.Members, err = parseColumns(definition.Get("concats"))
	case Attachment:
	default:
		c.perLanguage = definition.Get("multilanguage").Bool() && definition.Get("languageType").Text() == "language"
	}
	return c, err
}

// Keyed reports whether the column's cells are objects with a value for each language or country.
func (c *Column) Keyed() bool {
	switch c.Kind {
	case Link, Attachment, Group, Concat:
		return false
	}
	return c.Definition.Get("multilanguage").Bool() || c.Definition.Get("languageType").Text() == "country"
}

func (c *Column) keeps(id int64) bool { return c.within == nil || c.within.find(id) >= 0 }

// present gives a stored cell as the steps so far have left it.
func (c *Column) present(cell Value) Value {
	switch {
	case c.readBack && cell.IsNull():
		return nil
	case c.chain == nil && !c.pruned:
		return cell
	case c.perLanguage:
		return c.chain.pick(cell, c.Kind)
	case cell.IsList() && (c.Kind == Link || c.Kind == Attachment || c.Members != nil):
		return c.appendList(make([]byte, 0, len(cell)), cell)
	}
	return cell
}

func (c *Column) appendList(dst []byte, cell Value) []byte {
	dst = append(dst, '[')
	for i, item := range cell.Items() {
		switch {
		case c.Kind == Link:
			dst = c.appendLink(dst, item)
		case c.Kind == Attachment:
			dst = c.chain.appendFile(dst, item)
		case i < len(c.Members):
			dst = append(separate(dst), c.Members[i].present(item).orNull()...)
		default:
			dst = append(separate(dst), item...)
		}
	}
	return append(dst, ']')
}

func (c *Column) appendLink(dst []byte, link Value) []byte {
	id, ok := link.linkID()
	switch {
	case ok && !c.keeps(id):
		return dst
	case ok && c.chain != nil:
		return strconv.AppendInt(separate(dst), id, 10)
	}
	return append(separate(dst), link...)
}

// pruning gives the column with its links into a table, also those of its members, kept to some rows.
func (c *Column) pruning(table int64, rows *rowSet) *Column {
	out := *c
	if c.Kind == Link && c.ToTable == table {
		out.within, out.pruned = rows, true
	}
	out.Members = nil
	for _, member := range c.Members {
		member = member.pruning(table, rows)
		out.Members, out.pruned = append(out.Members, member), out.pruned || member.pruned
	}
	return &out
}
