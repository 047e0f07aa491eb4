package postgres

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/garner/garner/internal/sqlconn/postgresconn"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

const (
	maxTextBytes = 1000 << 20
	maxJSONBytes = 255 << 20
	// maxExponent keeps a JSON number, which comes back with all its zeros, within numeric's 16,383 decimal places.
	maxExponent = 8000
)

func (*tx) Storable(v record.Value, inKey bool) error { return storable(v, inKey) }

func storable(v record.Value, inKey bool) error {
	switch {
	case inKey && len(v.Data) > sqltext.MaxKeyBytes:
		return sqltext.KeyTooLong(v)
	case len(v.Data) > maxTextBytes:
		return fmt.Errorf("the value has more than the %d MB that PostgreSQL can store", maxTextBytes>>20)
	case v.Kind == record.JSON:
		return storableJSON(v.Data)
	case bytes.IndexByte(v.Data, 0) >= 0:
		return errors.New("PostgreSQL cannot store a NUL character in text; --type COLUMN=bytes keeps it")
	}
	return nil
}

func storableJSON(text []byte) error {
	const hint = "; --type COLUMN=text keeps it"
	if len(text) > maxJSONBytes {
		return fmt.Errorf("PostgreSQL cannot store more than %d MB as JSON"+hint, maxJSONBytes>>20)
	}
	inString := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			if bytes.HasPrefix(text[i:], []byte(`\u0000`)) {
				return errors.New(`PostgreSQL cannot store \u0000 (NUL) in JSON` + hint)
			}
			i++
		case c == 'e' && !inString && i > 0 && text[i-1] <= '9': // not the e of true or false
			digits := text[i+1 : i+1+max(0, bytes.IndexAny(text[i+1:], ",]}"))]
			if exponent, _ := strconv.Atoi(string(digits)); exponent > maxExponent || exponent < -maxExponent {
				return errors.New("PostgreSQL cannot store a JSON number with the exponent " + string(digits) + hint)
			}
		}
	}
	return nil
}

var systemColumns = []string{"tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"}

// Reserves implements warehouse.NameReserver.
func (*dialect) Reserves(column string) bool { return slices.Contains(systemColumns, column) }

// explainLimit adds advice to the error for a row or key that is too big as a whole.
func explainLimit(err error) error {
	if postgresconn.Code(err) != "54000" {
		return err
	}
	return fmt.Errorf("%w; a row must fit 8 kB, at 8 bytes a number and up to 24 a text, and a key %d bytes: "+
		"load fewer columns into one table, or choose a shorter --key", err, sqltext.MaxKeyBytes)
}
