package mysqlconn

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/go-sql-driver/mysql"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/record"
)

// AppendLiteral appends a canonical value as a constant.
func AppendLiteral(dst []byte, v record.Value) []byte {
	switch v.Kind {
	case record.Null, record.Absent:
		return append(dst, "NULL"...)
	case record.Bool, record.Int, record.Decimal:
		return append(dst, v.Data...)
	case record.Float:
		if bytes.IndexByte(v.Data, 'e') < 0 {
			return append(append(dst, v.Data...), "e0"...)
		}
		return append(dst, v.Data...)
	case record.Timestamp, record.Instant:
		return append(appendDatetime(append(dst, '\''), v.Data), '\'')
	case record.Bytes:
		return append(append(append(dst, "X'"...), v.Data[len(`\x`):]...), '\'')
	}
	dst = append(dst, '\'')
	for part := range bytes.SplitAfterSeq(v.Data, []byte("'")) {
		dst = append(append(dst, part...), '\'')
	}
	return dst
}

// Literal gives text as a string constant.
func Literal(text string) string { return string(AppendLiteral(nil, record.TextValue(text))) }

func appendDatetime(dst, text []byte) []byte {
	start := len(dst)
	dst = append(dst, bytes.TrimSuffix(text, []byte("Z"))...)
	dst[start+len("2006-01-02")] = ' '
	return dst
}

// Method is a way to send rows in bulk.
type Method bool

// LoadData is the faster, but needs the server's local_infile, which MySQL 8 has off by default.
const (
	LoadData Method = true
	Inserts  Method = false
)

// AppendRow appends one row, which is given in parts, of canonical values.
func (m Method) AppendRow(dst []byte, parts ...[]record.Value) []byte {
	if m == Inserts {
		dst = append(dst, '(')
	}
	for _, part := range parts {
		for _, v := range part {
			if m == Inserts {
				dst = append(AppendLiteral(dst, v), ',')
			} else {
				dst = append(appendField(dst, v), '\t')
			}
		}
	}
	if m == Inserts {
		return append(dst[:len(dst)-1], "),"...)
	}
	return append(dst[:len(dst)-1], '\n')
}

func appendField(dst []byte, v record.Value) []byte {
	switch v.Kind {
	case record.Null, record.Absent:
		return append(dst, `\N`...)
	case record.Bool:
		if v.Bool() {
			return append(dst, '1')
		}
		return append(dst, '0')
	case record.Timestamp, record.Instant:
		return appendDatetime(dst, v.Data)
	case record.Bytes:
		return appendEscaped(dst, v.AppendRaw(nil))
	case record.Text, record.JSON:
		return appendEscaped(dst, v.Data)
	}
	return append(dst, v.Data...)
}

var escapes = [256]byte{'\t': 't', '\n': 'n', '\\': '\\'}

func appendEscaped(dst, data []byte) []byte {
	done := 0
	for i, c := range data {
		if escapes[c] != 0 {
			dst, done = append(append(dst, data[done:i]...), '\\', escapes[c]), i+1
		}
	}
	return append(dst, data[done:]...)
}

// Load adds rows to the quoted columns of a table. next gives chunks of whole rows, written by the
// method's AppendRow, and then io.EOF. After an error, some rows may have been added.
func (c *Conn) Load(ctx context.Context, method Method, table, columns string, next func() ([]byte, error)) error {
	if method == LoadData {
		return c.loadData(ctx, table, columns, next)
	}
	for {
		rows, err := next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := c.Run(ctx, "INSERT INTO "+table+" ("+columns+") VALUES "+string(rows[:len(rows)-1])); err != nil {
			return err
		}
	}
}

func (c *Conn) loadData(ctx context.Context, table, columns string, next func() ([]byte, error)) error {
	input := &sqlconn.ChunkReader{Next: next, Quiet: true} // the driver closes the connection if its reader fails
	name := rand.Text()
	mysql.RegisterReaderHandler(name, func() io.Reader { return input })
	defer mysql.DeregisterReaderHandler(name)
	err := c.Run(ctx, fmt.Sprintf(`LOAD DATA LOCAL INFILE 'Reader::%s' INTO TABLE %s CHARACTER SET binary
FIELDS TERMINATED BY X'09' ESCAPED BY X'5C' LINES TERMINATED BY X'0A' (%s)`, name, table, columns))
	if err = cmp.Or(input.Err, err); err != nil {
		return err
	}
	return c.firstWarning(ctx)
}

// firstWarning gives as an error what LOAD DATA LOCAL, even in strict mode, only warns of: a row
// that it passed over, or a value that it changed.
func (c *Conn) firstWarning(ctx context.Context) error {
	const unsafeForBinaryLog = 1592
	count, err := c.Strings(ctx, "SHOW COUNT(*) WARNINGS")
	if err != nil || count[0][0] == "0" {
		return err
	}
	warnings, err := c.Strings(ctx, "SHOW WARNINGS")
	if err == nil && len(warnings) == 0 {
		return errors.New("the server changed or passed over rows; set its max_error_count above 0 to see why")
	}
	for _, warning := range warnings {
		if code, _ := strconv.ParseUint(warning[1], 10, 16); code != unsafeForBinaryLog {
			return c.explain(ctx, &mysql.MySQLError{Number: uint16(code), Message: warning[2]})
		}
	}
	return err
}
