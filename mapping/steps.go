package mapping

import "github.com/garner/garner/record"

// Map gives records with just the columns of its rules, in their order. In YAML it maps each column's name to its rule.
type Map []Rule

// Set adds the columns of its rules to those that records have, or replaces them.
// In YAML it maps each column's name to its rule.
type Set []Rule

// Rule makes one column. It takes a value from one of from, first, const and expr, and then applies
// the other keys in the order in which they stand here. In YAML a header alone is short for {from: HEADER}.
type Rule struct {
	// As names the column.
	As string `yaml:"-"`

	// From names the column to copy, by its header as written or in snake_case. The default is the rule's own name.
	From string `yaml:"from,omitempty"`
	// First names several columns, of which the first that is not empty is taken.
	First []string `yaml:"first,omitempty"`
	// Const is the value for every row.
	Const any `yaml:"const,omitempty"`
	// Expr is an expression, such as adults + children.
	Expr string `yaml:"expr,omitempty"`
	// Optional lets the input lack the column, which is then empty.
	Optional bool `yaml:"optional,omitempty"`

	// Split lists separators at which the value is cut into a list. The keys from clean to time_zone then apply to each item.
	Split []string `yaml:"split,omitempty"`
	// Clean lists ways to tidy the text, in order: trim, collapse, lower, upper, title, digits, nfc, unaccent.
	Clean []string `yaml:"clean,omitempty"`
	// Extract is a regular expression. The value becomes its first group, or all of the match if it has no group.
	Extract string `yaml:"extract,omitempty"`
	// Matches is a regular expression. The value becomes true if it holds a match, and false if not.
	Matches string `yaml:"matches,omitempty"`
	// Words maps each word that may occur to the value that it stands for. Case and surrounding space are ignored.
	Words map[string]any `yaml:"words,omitempty"`
	// Truthy lists the words that mean true.
	Truthy []string `yaml:"truthy,omitempty"`
	// Falsy lists the words that mean false.
	Falsy []string `yaml:"falsy,omitempty"`
	// Otherwise is the value for a word that is in no table, or for text in which extract finds nothing. Without it they are errors.
	Otherwise any `yaml:"otherwise,omitempty"`
	// Type is what the value must be: bool, int, decimal, float, date, timestamp, instant, text, json or bytes.
	Type record.Kind `yaml:"type,omitempty"`
	// Layout says how dates or numbers are written, such as DD.MM.YYYY HH:mm or "1.234,56". Of several date layouts the first that fits counts.
	Layout []string `yaml:"layout,omitempty"`
	// TimeZone is where times without an offset were read off the clock, such as Europe/Berlin.
	TimeZone string `yaml:"time_zone,omitempty"`
	// Join makes one text of a list, with this between the items.
	Join string `yaml:"join,omitempty"`
	// OnError is reject, null or keep: whether a value that cannot be mapped rejects its row, becomes empty, or stays as it came. The default is reject.
	OnError string `yaml:"on_error,omitempty"`
	// Default is the value where the result is empty, or the input lacks the column.
	Default any `yaml:"default,omitempty"`

	place
}

// Drop removes columns. In YAML it is a list of their names.
type Drop struct {
	// Columns names the columns to remove.
	Columns []string `yaml:"columns"`

	place
}

// Filter keeps the rows for which an expression is true. In YAML it is the expression.
type Filter struct {
	// Where is the expression. A row for which it is false or null is left out, and is no reject.
	Where string `yaml:"where"`

	place
}

// Check rejects the rows for which an expression is false. In YAML the expression alone will do.
type Check struct {
	// Rule is the expression. A row for which it is true or null passes.
	Rule string `yaml:"rule"`
	// Message is the reason that a reject is given. The default quotes the rule.
	Message string `yaml:"message,omitempty"`

	place
}

// Distinct keeps one row for each key, of all of a pipeline's inputs. In YAML the list of columns alone will do.
type Distinct struct {
	// By names the columns of the key. The default is all columns. Rows whose key is wholly empty are all kept.
	By []string `yaml:"by,omitempty"`
	// Keep is first or last: which row of a key stays. The default is first.
	Keep string `yaml:"keep,omitempty"`
	// Count names a column to add, for the number of rows that had the key.
	Count string `yaml:"count,omitempty"`

	place
}

// Explode makes a row of each item of a list. In YAML the column's name alone will do.
type Explode struct {
	// From names the column that holds the list. In documents, the members of an item that is an object become columns, as in items.sku.
	From string `yaml:"from"`
	// As names the column for the item, which takes the list's place. The default is the list's name.
	As string `yaml:"as,omitempty"`
	// Split lists separators at which text is cut into a list.
	Split []string `yaml:"split,omitempty"`
	// Index names a column to add, for the item's position in its list, counted from 1.
	Index string `yaml:"index,omitempty"`
	// DropEmpty leaves out a row whose list is empty. By default it stays, with an empty item.
	DropEmpty bool `yaml:"drop_empty,omitempty"`

	place
}

// Lookup adds columns from the row of a warehouse table that matches.
type Lookup struct {
	// Table names the table.
	Table string `yaml:"table"`
	// On maps each of the table's columns to match to this source's column. A list names columns that both have.
	On Pairs `yaml:"on"`
	// Take maps each column to add to the table's column that it comes from. A list keeps the table's names.
	Take Pairs `yaml:"take"`
	// Missing is null or reject: what becomes of a row that nothing matches. The default is null, which leaves the columns empty.
	Missing string `yaml:"missing,omitempty"`

	place
}

// Fingerprint adds a hash of normalised key attributes, by which records of different models meet.
type Fingerprint struct {
	// As names the column to add. The default is fingerprint.
	As string `yaml:"as,omitempty"`
	// Of maps each shared key name to this source's column. A list names columns that have the shared names.
	Of Pairs `yaml:"of"`
	// Phones lists the shared key names that hold phone numbers, of which only the digits count.
	// A name that ends in the word phone, telephone, tel, mobile or fax always does.
	Phones []string `yaml:"phones,omitempty"`

	place
}

// Pairs maps names to columns, in order. In YAML it is a mapping, or a list of names that each map to themselves.
type Pairs []Pair

// Pair is one entry of [Pairs].
type Pair struct{ Name, Column string }
