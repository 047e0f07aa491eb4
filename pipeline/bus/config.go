// Package bus builds warehouse tables from JSON messages, each applied once and at its place in time.
//
// [Step] defines the resources step, and [Write] stores what it gives. Messages from a queue, from a
// file and from the archive all take one path. A program adds its own [Hook] functions like this:
//
//	registry := builtin.Registry()
//	registry.Steps["resources"] = bus.Step(map[string]bus.Hook{"swap": swap})
package bus

import (
	"time"

	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
)

// Config finds typed resources in JSON messages, and says what becomes of them.
type Config struct {
	// Types lists the types of resource: as names, or as a mapping of each name to its settings.
	Types []Type `yaml:"types"`
	// ID is the field that makes an object a resource, and identifies it. The default is id.
	ID string `yaml:"id"`
	// Time is the field of the message that says when it became true, such as date or meta.at. Without it, its arrival does.
	Time string `yaml:"time"`
	// Envelope lists fields of the message that each of its rows gets, as message_NAME. The default is action and user.
	Envelope []string `yaml:"envelope"`
	// Root names the type of the message itself, where that is a resource with no key around it.
	Root string `yaml:"root"`
	// Position is a regular expression for the keys that are positions. The default takes a letter and digits, such as B12.
	Position string `yaml:"position"`
	// Delete lists the actions that delete a message's outermost resources, such as "remove*", or [] for none. The default
	// is those that contain "delete", in any case, but not "undelete". An action is the last word of the routing key, or
	// else the message's field action. A pattern with a dot is for the whole routing key.
	Delete []string `yaml:"delete"`
	// Ignore lists the actions whose messages are only counted.
	Ignore []string `yaml:"ignore"`
	// Commands lists keys whose value is not searched, but handed to the Go hook of that name.
	Commands []string `yaml:"commands"`
	// Hooks lists Go hooks to call for every message, after its rows and commands.
	Hooks []string `yaml:"hooks"`
	// Tables describes, by name, the tables that only hooks write.
	Tables map[string]Table `yaml:"tables"`
	// CurrentName names the current table of each new table, such as current_{table}. The default is {table}.
	CurrentName string `yaml:"current_name"`
	// HistoryName names the history table of each new table, such as historic_{table}. The default is {table}_history.
	HistoryName string `yaml:"history_name"`
	// Wait is how long a message may wait for the target of a lookup before it is a reject. The default is 1h.
	Wait time.Duration `yaml:"wait" garner:"tuning"`
	// Archive keeps each raw message, for garner rebuild. The default is true.
	Archive *bool `yaml:"archive" garner:"tuning"`
	// MaxRejects is how many bad messages of a file or reply are set aside before they stop the load. A queue's never stop it.
	MaxRejects int `yaml:"max_rejects" garner:"tuning"`
	// Unwrap is for a file or reply whose records each wrap a message.
	Unwrap Unwrap `yaml:"unwrap"`
}

// Unwrap names the fields of a record that wraps a message.
type Unwrap struct {
	// Body is the field that holds the message, as JSON or as text.
	Body string `yaml:"body"`
	// RoutingKey is the field that holds its routing key.
	RoutingKey string `yaml:"routing_key"`
	// ID is the field that holds its id. Messages with one id are one message.
	ID string `yaml:"id"`
}

// Type is one type of resource.
type Type struct {
	Name string `yaml:"-" garner:"name,bare"`
	// Names lists the keys that resources of this type stand under. The default is its name, with and without an s.
	Names  []string `yaml:"names"`
	Target `yaml:",inline"`
	// Store can be false for a type that has no table of its own, but only children or links.
	Store *bool `yaml:"store"`
	// Parents lists the types that count as its parent, for message_parent_type, message_parent_id and message_position. The default is all.
	Parents []string `yaml:"parents"`
	// Delete takes the place of the step's delete, for this type.
	Delete []string `yaml:"delete"`
	// Ignore lists further actions under which this type's resources are passed over.
	Ignore []string `yaml:"ignore"`
	// Link makes a resource inside another a mere reference: it adds a row with its id, parent and position to this table, and no version.
	Link *Target `yaml:"link"`
	// Children makes rows of what a resource holds.
	Children []Child `yaml:"children"`
}

// Child makes a row of each item in a field of a resource.
type Child struct {
	// From is the field: an array, or a map of objects or of arrays. The item's number, or its key in the map, is message_position.
	From string `yaml:"from" garner:"required"`
	// Inherit lists fields of the resource that each row gets, as message_parent_NAME.
	Inherit []string `yaml:"inherit"`
	Target  `yaml:",inline"`
}

// Target says where rows go.
type Target struct {
	// Table names the table, after the prefix. The default is the type's name; for a link or a child, with _links or the field's name added.
	Table string `yaml:"table"`
	// Steps reshape the rows. A field that a message lacks keeps its stored value.
	Steps []pipeline.Step `yaml:"steps"`
	// Lookup names columns by which each row finds those that it updates in a table of another type. Its message waits while there is none.
	Lookup  []string `yaml:"lookup"`
	Columns `yaml:",inline"`
}

// Table is a table that only hooks write.
type Table struct {
	Columns `yaml:",inline"`
}

// Columns settles what the rows leave open.
type Columns struct {
	// Key names the columns that identify a row. The default is the id; for a link, with message_parent_id; for a child, message_parent_id and message_position.
	Key []string `yaml:"key"`
	// Type fixes the types of columns. A message with a value that does not fit is a reject.
	Type map[string]record.Kind `yaml:"type"`
}
