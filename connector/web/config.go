package web

import "github.com/garner/garner/httppolicy"

// Config reads records from web pages.
type Config struct {
	// URLs are the pages to start from. No request goes to any other origin than theirs.
	URLs []string `yaml:"url" garner:"short,required"`
	// Follow holds CSS selectors of the links to further pages, such as a.next.
	Follow []string `yaml:"follow"`
	// Each is the CSS selector of the elements that are records. By default each page is one.
	Each string `yaml:"each"`
	// Fields says where each field is within a record: h2 for text, a@href or "@data-id" for an attribute.
	Fields []Field `yaml:"fields"`
	// Detail adds fields from a page that each record links to.
	Detail *Detail `yaml:"detail"`
	// Table is the CSS selector of the tables whose rows are the records, in place of each and fields.
	// With neither, each page's main table is read.
	Table string `yaml:"table"`
	// PageURL names a field that gets the address of the record's page.
	PageURL string `yaml:"page_url"`
	// Encoding names the character set of the pages, where they name none or the wrong one.
	Encoding string `yaml:"encoding"`
	// MaxPages is how many pages, detail pages included, there may be before the run fails. The default is 10000.
	MaxPages int `yaml:"max_pages" garner:"tuning"`
	// MaxDepth is how many links from a start page a page may lie before the run fails. The default is 1000.
	MaxDepth int `yaml:"max_depth" garner:"tuning"`

	httppolicy.Policy `yaml:",inline"`
}

// Field is a value of a record.
type Field struct {
	// Name is the field's name.
	Name string `yaml:"-" garner:"name"`
	// Select is a CSS selector, with @name for an attribute and [] for a list of all matches. "." is the record's own text.
	Select string `yaml:"select" garner:"short,required"`
	// Optional allows the selector to match in no record at all.
	Optional bool `yaml:"optional"`
}

// Detail is a page that a record links to.
type Detail struct {
	// Link is the CSS selector of the link within the record.
	Link string `yaml:"link" garner:"required"`
	// Fields says where each further field is on that page.
	Fields []Field `yaml:"fields" garner:"required"`
}
