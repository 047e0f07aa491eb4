package rest

import (
	"encoding/json"
	"errors"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/garner/garner/httppolicy"
	"github.com/garner/garner/record"
)

// Config reads records from an HTTP API.
type Config struct {
	// URL is the address to ask. With ids or for_each it holds placeholders, such as {id}.
	URL string `yaml:"url" garner:"short,required"`
	// Method is GET or POST. The default is GET, or POST if there is a body.
	Method string `yaml:"method"`
	// Body is what a POST sends: keys with values go as JSON, and a text goes as it is.
	Body Body `yaml:"body"`
	// Format is the format of the replies. By default each reply shows it.
	Format string `yaml:"format" enum:"json|jsonl|xml|csv|tsv"`
	// Records is the path to the records in a reply, such as $.data[*]. By default it is found as in a file.
	Records string `yaml:"records"`
	// Delimiter is the character between the fields of CSV, or "tab".
	Delimiter string `yaml:"delimiter"`
	// Encoding names the character set of the replies, where they name none or the wrong one.
	Encoding string `yaml:"encoding"`
	// Page says how to get the next page. By default there is one.
	Page *Page `yaml:"page"`
	// Since asks only for what is new since the last run.
	Since *Since `yaml:"since"`
	// IDs makes one request for each number of a range, with the number in place of {id}.
	IDs *IDs `yaml:"ids"`
	// ForEach makes one request for each row of a table, with the row's values in place of {column}.
	ForEach *ForEach `yaml:"for_each"`
	// Keep adds placeholders' values to each record, as in {user_id: id}.
	Keep []Kept `yaml:"keep"`
	// SkipStatus lists the statuses for which an id or a row is passed over. The default is 404 and 410 for ids, and none for rows.
	SkipStatus []int `yaml:"skip_status"`

	httppolicy.Policy `yaml:",inline"`
}

// Page says how to get from one page to the next.
type Page struct {
	// By is the kind of paging.
	By string `yaml:"by" garner:"short,required" enum:"link_header|next_url|cursor|offset|number"`
	// Path is the JSONPath of the next URL or the cursor in a reply, such as $.next or $.data[-1].id.
	Path string `yaml:"path"`
	// Header names a reply's header that holds the next URL or the cursor, in place of path.
	Header string `yaml:"header"`
	// Param names the parameter that takes the cursor, offset or number. The default is cursor, offset or page.
	Param string `yaml:"param"`
	// In is where parameters go. The default is query. In a JSON body, a name with dots leads into objects.
	In string `yaml:"in" enum:"query|body"`
	// Start is the first offset or page number. The default is the one in url, or else 0 for an offset and 1 for a number.
	Start *int `yaml:"start"`
	// Size is how many records to ask for in a page. By default the server decides.
	Size int `yaml:"size" garner:"tuning"`
	// SizeParam names the parameter that takes the size. The default is per_page for number and link_header, else limit.
	SizeParam string `yaml:"size_param"`
	// HasMore is the JSONPath of a truth value that says whether more pages follow. By default has_more,
	// has_next and has_next_page are looked for, also in camel case.
	HasMore string `yaml:"has_more"`
	// Total is the JSONPath of the number of records in all. Paging ends there, and fails if it ends sooner.
	Total string `yaml:"total"`
	// TotalPages is the JSONPath of the number of pages, and is used as total is.
	TotalPages string `yaml:"total_pages"`
	// EndStatus lists the statuses with which the server answers for a page past the last, such as 404.
	EndStatus []int `yaml:"end_status"`
	// MaxPages is how many pages may come before the run fails. The default is 100000.
	MaxPages int `yaml:"max_pages" garner:"tuning"`
}

// Since keeps the greatest value of a field, and sends it in the next run.
type Since struct {
	// Field names the records' field, such as updated_at or meta.version.
	Field string `yaml:"field" garner:"required"`
	// Param names the parameter that takes the value.
	Param string `yaml:"param" garner:"required"`
	// In is where the parameter goes. The default is query.
	In string `yaml:"in" enum:"query|body"`
	// Start is the value for the first run. By default that sends none.
	Start string `yaml:"start"`
}

// IDs is a range of whole numbers.
type IDs struct {
	// From is the first number.
	From int64 `yaml:"from" garner:"required"`
	// To is the last number.
	To int64 `yaml:"to" garner:"required"`
}

// ForEach names the rows that fill a URL's placeholders.
type ForEach struct {
	// Table is a table of the warehouse.
	Table string `yaml:"table" garner:"short,required"`
}

// Kept is a field that is added to each record.
type Kept struct {
	// Name is the new field's name.
	Name string `yaml:"-" garner:"name"`
	// From names the placeholder, or the column of for_each, whose value it takes.
	From string `yaml:"from" garner:"short,required"`
}

// Body is the text of a request's body.
type Body string

// UnmarshalYAML takes a text as it is, and anything else as JSON with every value spelled as it was written.
func (b *Body) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		*b = Body(n.Value)
		return nil
	}
	text, err := appendJSON(nil, n)
	*b = Body(text)
	return err
}

func appendJSON(dst []byte, n *yaml.Node) (_ []byte, err error) {
	if len(dst) > 16<<20 {
		return nil, errors.New("it is longer than 16 MiB")
	}
	switch n.Kind {
	case yaml.AliasNode:
		return appendJSON(dst, n.Alias)
	case yaml.SequenceNode, yaml.MappingNode:
		opener, width := byte('['), 1
		if n.Kind == yaml.MappingNode {
			opener, width = '{', 2
		}
		dst = append(dst, opener)
		for entry := range slices.Chunk(n.Content, width) {
			if dst[len(dst)-1] != opener {
				dst = append(dst, ',')
			}
			if width == 2 {
				dst = append(record.AppendJSONString(dst, []byte(entry[0].Value)), ':')
			}
			if dst, err = appendJSON(dst, entry[width-1]); err != nil {
				return nil, err
			}
		}
		return append(dst, opener+2), nil
	}
	if n.ShortTag() == "!!null" {
		return append(dst, "null"...), nil
	}
	if n.Style == 0 && json.Valid([]byte(n.Value)) {
		return append(dst, n.Value...), nil
	}
	return record.AppendJSONString(dst, []byte(n.Value)), nil
}
