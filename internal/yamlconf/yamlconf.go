// Package yamlconf decodes YAML into Go types strictly, and gathers every mistake with its line.
//
// Keys come from yaml tags, and ",inline" works. Anchors and merge keys work too. A lone value
// stands for a list of one. Text is taken as written, so 007 stays 007. A garner tag adds to a field:
//
//	short     a value or list in place of the struct sets this field
//	required  the key must be given
//	secret    the value is no part of [Decoder.Decode]'s digest
//	tuning    likewise: it changes how fast the work goes, and not what it gives
//	name      in a list's element: the list is written as a mapping, in order, and this field gets the key
//	bare      beside name: a list of names alone will do too
//
// An enum tag, such as "first|last", lists the words that a field takes. A type may decode itself by
// UnmarshalYAML or UnmarshalText. One with a method Validate() error is asked once it has decoded
// without a mistake; errors.Join reports several faults, and [At] leads to the line of a key.
package yamlconf

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Mistake is something wrong in a document.
type Mistake struct {
	Line    int
	Message string
	// Unset marks a variable that has no value, which matters only if that part of the document is used.
	Unset bool
}

// Located is an error that knows under which keys, or list positions from 0, its cause lies.
type Located interface {
	error
	Keys() []string
}

type located struct {
	error
	keys []string
}

func (l located) Keys() []string { return l.keys }
func (l located) Unwrap() error  { return l.error }

// At says that the cause of err lies under keys. It gives nil for nil.
func At(err error, keys ...string) error {
	if err == nil {
		return nil
	}
	return located{err, keys}
}

// mostNodes bounds a document with its aliases written out.
const mostNodes = 200_000

// Parse gives the root of the one document in r, or nil if there is none.
func Parse(r io.Reader) (*yaml.Node, *Mistake) {
	loader, err := yaml.NewLoader(r)
	var document, second yaml.Node
	if err == nil {
		err = loader.Load(&document)
	}
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if err == nil {
		if err = loader.Load(&second); err == nil {
			return nil, &Mistake{Line: second.Line, Message: "a second document starts here; keep all in one"}
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, syntaxMistake(err)
	}
	if budget := mostNodes; !fits(&document, &budget, 0) {
		return nil, &Mistake{Line: 1, Message: fmt.Sprintf("the file has over %d values, or an alias that holds itself", mostNodes)}
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	return document.Content[0], nil
}

func fits(n *yaml.Node, budget *int, depth int) bool {
	if *budget--; *budget < 0 || depth > 200 {
		return false
	}
	for _, child := range resolve(n).Content {
		if !fits(child, budget, depth+1) {
			return false
		}
	}
	return true
}

func syntaxMistake(err error) *Mistake {
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return &Mistake{Line: 1, Message: err.Error()}
	}
	message := "this is not YAML: " + fault.Message
	if fault.ContextMsg != "" && fault.ContextMark.Line != fault.Mark.Line {
		message += fmt.Sprintf(" (%s from line %d)", fault.ContextMsg, fault.ContextMark.Line)
	}
	if strings.Contains(fault.ContextMsg, "flow") {
		message += "; inside { } and [ ], put quotes around text that holds ${...}, brackets or commas"
	} else {
		message += "; indent with spaces, and put quotes around text that holds \": \" or starts with a sign such as * or @"
	}
	return &Mistake{Line: max(fault.Mark.Line, 1), Message: message}
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// IsEmpty reports whether a key was given no value.
func IsEmpty(n *yaml.Node) bool {
	n = resolve(n)
	return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null"
}
