package warehouse

import (
	"slices"
	"strconv"
	"strings"

	"github.com/garner/garner/record"
)

// rules is LoadOptions, checked and parsed.
type rules struct {
	*LoadOptions
	decimal, dateOrder record.Style
	// deleteLimit is MaxDelete, in percent if deleteShare is set.
	deleteLimit float64
	deleteShare bool
}

// Validate reports, as a *UsageError, what is wrong with the options whatever the data is.
func (o LoadOptions) Validate() error {
	_, err := o.parse()
	return err
}

func (o *LoadOptions) parse() (*rules, error) {
	if _, err := newTable(o); err != nil {
		return nil, err
	}
	if err := o.checkWords(); err != nil {
		return nil, err
	}
	if err := o.checkCombinations(); err != nil {
		return nil, err
	}
	if err := checkLinks(o.Links); err != nil {
		return nil, err
	}
	r := &rules{LoadOptions: o}
	_ = r.decimal.UnmarshalText([]byte(o.Decimal)) // both were checked above
	_ = r.dateOrder.UnmarshalText([]byte(o.DateOrder))
	if o.DeleteWhen != "" {
		if column, value, _ := strings.Cut(o.DeleteWhen, "="); column == "" || value == "" {
			return nil, usagef("--delete-when takes COLUMN=VALUE, not %q", o.DeleteWhen)
		}
	}
	if o.MaxDelete != "" {
		var number string
		var err error
		number, r.deleteShare = strings.CutSuffix(o.MaxDelete, "%")
		r.deleteLimit, err = strconv.ParseFloat(number, 64)
		if valid := err == nil && r.deleteLimit >= 0 && (!r.deleteShare || r.deleteLimit <= 100); !valid {
			return nil, usagef("--max-delete takes a number of rows or a share such as 80%%, not %q", o.MaxDelete)
		}
	}
	return r, nil
}

func (o *LoadOptions) checkWords() error {
	for _, option := range []struct {
		flag, word string
		allowed    []string
	}{
		{"duplicates", o.Duplicates, []string{"first", "last"}},
		{"missing", o.Missing, []string{"keep", "null"}},
		{"on-new-column", o.OnNewColumn, []string{"add", "fail", "ignore"}},
		{"date-order", strings.ToLower(o.DateOrder), []string{"dmy", "mdy"}},
		{"decimal", strings.ToLower(o.Decimal), []string{"point", "comma"}},
	} {
		if option.word != "" && !slices.Contains(option.allowed, option.word) {
			return usagef("--%s takes %s, not %q", option.flag, strings.Join(option.allowed, " or "), option.word)
		}
	}
	for name, kind := range o.Types {
		if kind == record.Null || kind > record.Bytes {
			return usagef("--type %s=%s does not name a column type", name, kind)
		}
	}
	return nil
}

func (o *LoadOptions) checkCombinations() error {
	switch {
	case o.MaxRejects < 0:
		return usagef("--max-rejects cannot be negative")
	case slices.Contains(o.Key, ""):
		return usagef("--key has an empty column name")
	case o.Append && o.Snapshot:
		return usagef("--append and --snapshot contradict each other; give one")
	case o.Append && len(o.Key) > 0:
		return usagef("--append is for rows with no key; with --key, new rows are added anyway")
	case o.Snapshot && o.Cursor != nil:
		return usagef("a source that resumes from a cursor gives only what is new, so it cannot be a snapshot")
	case o.TimeColumn != "" && !o.At.IsZero() && !o.Snapshot:
		return usagef("--at and --time-column both say when rows became true; give one")
	case !o.At.IsZero() && (o.At.UTC().Year() < 1 || o.At.UTC().Year() > 9999):
		return usagef("--at must lie in the years 1 to 9999")
	}
	return nil
}

// keepsAbsent reports whether a column that a record does not mention keeps its value.
func (r *rules) keepsAbsent(schema *record.Schema) bool {
	return r.Missing == "keep" || (r.Missing == "" && !r.Snapshot && !schema.Documents)
}

// isNull reports whether v is null, or a word that stands for it.
func (r *rules) isNull(v record.Value) bool {
	if v.IsNull() {
		return true
	}
	for _, word := range r.Nulls {
		if string(v.Data) == word {
			return true
		}
	}
	return false
}
