package parquet

import (
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/deprecated"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/flatten"
	"github.com/garner/garner/record"
)

// node is an element of the file's schema. It puts nested values together from its leaves' levels.
type node struct {
	name       string
	repeated   bool
	definition int // the level from which it is present
	repetition int // the level at which it repeats
	isList     bool
	isMap      bool
	leaf       *leaf
	children   []*node
	leaves     []*leaf // all below it
	scratch    []byte
}

func (n *node) isStruct() bool { return n.leaf == nil && !n.isList && !n.isMap }

type treeBuilder struct{ elements []meta.SchemaElement }

func (t *treeBuilder) build(parent *node, depth int) (*node, error) {
	if depth > format.MaxDepth {
		return nil, flatten.TooDeep(0)
	}
	e := &t.elements[0]
	t.elements = t.elements[1:]
	n := &node{name: e.Name}
	if parent != nil {
		n.definition, n.repetition = parent.definition, parent.repetition
		if e.RepetitionType.V != meta.Required {
			n.definition++
		}
		if n.repeated = e.RepetitionType.V == meta.Repeated; n.repeated {
			n.repetition++
		}
		if e.Type.Valid && e.NumChildren.V == 0 {
			var err error
			n.leaf, err = newLeaf(e)
			n.leaves = []*leaf{n.leaf}
			return n, err
		}
	}
	for range e.NumChildren.V {
		child, err := t.build(n, depth+1)
		if err != nil {
			return nil, err
		}
		if len(child.leaves) > 0 {
			n.children, n.leaves = append(n.children, child), append(n.leaves, child.leaves...)
		}
	}
	if len(n.children) == 1 && n.children[0].repeated {
		_, list := e.LogicalType.Value.(*meta.ListType)
		_, isMap := e.LogicalType.Value.(*meta.MapType)
		isMap = isMap || converted(e, deprecated.Map, deprecated.MapKeyValue)
		n.isMap = isMap && len(n.children[0].children) == 2
		n.isList = !n.isMap && (isMap || list || converted(e, deprecated.List))
	}
	return n, nil
}

var errTooLong = fmt.Errorf("the value is larger than the limit of %d MiB", format.MaxRecordBytes>>20)

// cell reads the field's value in the next row.
func (n *node) cell(b *record.Batch) (v record.Value, err error) {
	var grown []byte
	kind := record.JSON
	if n.leaf != nil && !n.repeated {
		stored := n.leaf.next()
		if stored.IsNull() {
			return v, nil
		}
		grown, kind, err = n.leaf.appendValue(b.Buffer, stored)
	} else if grown, err = n.appendJSON(b.Buffer); err == nil && string(grown[len(b.Buffer):]) == "null" {
		return v, nil
	}
	if err == nil && len(grown)-len(b.Buffer) > format.MaxRecordBytes {
		err = errTooLong
	}
	if err != nil {
		return v, err
	}
	return b.Take(kind, grown), nil
}

// missing passes over the node's next value if that is not defined as far as the given level.
func (n *node) missing(level int) bool {
	if n.leaves[0].peek().DefinitionLevel() >= level {
		return false
	}
	for _, l := range n.leaves {
		l.next()
	}
	return true
}

func (n *node) appendJSON(dst []byte) ([]byte, error) {
	switch {
	case n.repeated && !n.missing(n.definition-1):
		return n.appendRepeats(dst, "[]", n.appendPresent)
	case n.repeated || n.missing(n.definition):
		return append(dst, "null"...), nil
	}
	return n.appendPresent(dst)
}

func (n *node) appendPresent(dst []byte) (_ []byte, err error) {
	switch {
	case n.leaf != nil:
		return n.appendScalar(dst)
	case n.isMap:
		return n.children[0].appendRepeats(dst, "{}", n.children[0].appendEntry)
	case n.isList:
		// In old files the repeated node is itself the element.
		inner := n.children[0]
		if len(inner.children) != 1 || inner.children[0].repeated || inner.name == "array" || inner.name == n.name+"_tuple" {
			return inner.appendRepeats(dst, "[]", inner.appendPresent)
		}
		return inner.appendRepeats(dst, "[]", inner.children[0].appendJSON)
	}
	before := byte('{')
	for _, child := range n.children {
		dst = append(record.AppendJSONString(append(dst, before), []byte(child.name)), ':')
		if dst, err = child.appendJSON(dst); err != nil {
			return nil, err
		}
		before = ','
	}
	return append(dst, '}'), nil
}

func (n *node) appendRepeats(dst []byte, brackets string, appendOne func([]byte) ([]byte, error)) (_ []byte, err error) {
	if n.missing(n.definition) {
		return append(dst, brackets...), nil
	}
	for start, before := len(dst), brackets[0]; ; before = ',' {
		if dst, err = appendOne(append(dst, before)); err != nil {
			return nil, err
		}
		if len(dst)-start > format.MaxRecordBytes {
			return nil, errTooLong
		}
		if n.leaves[0].peek().RepetitionLevel() != n.repetition {
			return append(dst, brackets[1]), nil
		}
	}
}

func (n *node) appendEntry(dst []byte) (_ []byte, err error) {
	start := len(dst)
	if dst, err = n.children[0].appendJSON(dst); err != nil {
		return nil, err
	}
	if dst[start] != '"' {
		n.scratch = append(n.scratch[:0], dst[start:]...)
		dst = record.AppendJSONString(dst[:start], n.scratch)
	}
	return n.children[1].appendJSON(append(dst, ':'))
}

func (n *node) appendScalar(dst []byte) (_ []byte, err error) {
	stored := n.leaf.next()
	if stored.IsNull() {
		return nil, errors.New("the file is damaged: a nested value is missing")
	}
	var kind record.Kind
	if n.scratch, kind, err = n.leaf.appendValue(n.scratch[:0], stored); err != nil {
		return nil, err
	}
	if kind == record.JSON {
		if out, ok := record.AppendCanonicalJSON(dst, n.scratch); ok {
			return out, nil
		}
		kind = record.Text
	} else if kind == record.Float && n.scratch[len(n.scratch)-1] > '9' {
		kind = record.Text // JSON has no NaN or Infinity
	}
	return record.AppendJSON(dst, record.Value{Kind: kind, Data: n.scratch}), nil
}
