package mysql

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/garner/garner/internal/sqlconn/mysqlconn"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/feed"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// JSON is text, as MariaDB's own type is. MySQL's would round long numbers.
var sqlTypes = [...]string{
	record.Null: "LONGTEXT", record.Bool: "BOOLEAN", record.Int: "BIGINT", record.Decimal: "DECIMAL(65,30)",
	record.Float: "DOUBLE", record.Date: "DATE", record.Timestamp: "DATETIME(6)", record.Instant: "DATETIME(6)",
	record.Text: "LONGTEXT", record.JSON: "LONGTEXT", record.Bytes: "LONGBLOB",
}

const (
	maxWholeDigits    = 35
	maxFractionDigits = 30
)

// definitions gives each stored column as CREATE TABLE takes it.
func (s shape) definitions(history bool) []string {
	l := s.Layout
	var list []string
	for i, column := range l.Stored() {
		sqlType := sqlTypes[column.Type]
		switch short := s.keys == shortKeys && slices.Contains(l.Key, i); {
		case short && column.Type == record.Bytes:
			sqlType = fmt.Sprintf("VARBINARY(%d)", indexedChars(l))
		case short && hasLength(column.Type):
			sqlType = fmt.Sprintf("VARCHAR(%d)", indexedChars(l))
		case column.Name == warehouse.OpColumn:
			sqlType = "VARCHAR(6)"
		}
		if slices.Contains(l.Key, i) || slices.Contains(required, column.Name) {
			sqlType += " NOT NULL"
		}
		if history {
			sqlType += historyDefaults[column.Name]
		}
		list = append(list, quote(column.Name)+" "+sqlType)
	}
	return list
}

var required = []string{warehouse.SeqColumn, warehouse.OpColumn, warehouse.ValidFromColumn}

// historyDefaults lets another client name only the user's columns. A trigger replaces a _key of 0.
var historyDefaults = map[string]string{
	warehouse.SeqColumn: " AUTO_INCREMENT", warehouse.OpColumn: " DEFAULT 'insert'",
	warehouse.ValidFromColumn: " DEFAULT (UTC_TIMESTAMP(6))", warehouse.KeyColumn: " DEFAULT 0",
}

func (t *tx) Storable(v record.Value, inKey bool) error {
	if inKey && len(v.Data) > sqltext.MaxKeyBytes {
		return sqltext.KeyTooLong(v)
	}
	if len(v.Data) > t.maxPacket {
		return fmt.Errorf("the value has %d bytes, and the server's max_allowed_packet is %d; raise that", len(v.Data), t.maxPacket)
	}
	return nil
}

func fitsDecimal(text []byte) bool {
	if len(text) <= maxFractionDigits {
		return true
	}
	whole, fraction, _ := bytes.Cut(bytes.TrimPrefix(text, []byte("-")), []byte("."))
	return len(whole) <= maxWholeDigits && len(fraction) <= maxFractionDigits
}

// checkDecimals refuses what the server would round.
func checkDecimals(l *warehouse.Layout, row []record.Value) error {
	for i, v := range row {
		if v.Kind == record.Decimal && !fitsDecimal(v.Data) {
			name := l.Columns[i].Name
			return &record.Error{
				Column: name, Hint: fmt.Sprintf("--type %[1]s=float or --type %[1]s=text keeps it", name),
				Reason: fmt.Sprintf("MySQL's decimals have at most %d digits before the point and %d after it, too few for %s",
					maxWholeDigits, maxFractionDigits, v),
			}
		}
	}
	return nil
}

// encoder gives an encoder for one goroutine.
func (t *tx) encoder(l *warehouse.Layout) feed.Encoder {
	own := []record.Value{{Kind: record.Int}, {Kind: record.Text}, {Kind: record.Instant}, {}, {Kind: record.Int}}
	seq, op, validFrom, run, hash := &own[0], &own[1], &own[2], &own[3], &own[4]
	var spelledTime int64
	return func(dst []byte, row []record.Value, stamp *warehouse.Stamp) ([]byte, error) {
		if err := checkDecimals(l, row); err != nil {
			return nil, err
		}
		seq.Data = strconv.AppendInt(seq.Data[:0], stamp.Seq, 10)
		op.Data = append(op.Data[:0], stamp.Op...)
		if validFrom.Data == nil || stamp.ValidFrom != spelledTime {
			spelledTime = stamp.ValidFrom
			validFrom.Data = record.AppendTime(validFrom.Data[:0], record.Instant, time.UnixMicro(spelledTime))
		}
		if run.Kind = record.Null; stamp.Run != 0 {
			run.Kind, run.Data = record.Int, strconv.AppendInt(run.Data[:0], stamp.Run, 10)
		}
		hash.Data = strconv.AppendInt(hash.Data[:0], stamp.Hash, 10)
		return t.method.AppendRow(dst, row, own), nil
	}
}

// explainLimit replaces the server's advice for a row that is too big, which is about types that users do not choose here.
func explainLimit(err error) error {
	if code := mysqlconn.Code(err); code != mysqlconn.RowTooBig && code != mysqlconn.TooManyFields {
		return err
	}
	return tooWide{err}
}

type tooWide struct{ cause error }

func (e tooWide) Unwrap() error { return e.cause }

func (e tooWide) Error() string {
	return fmt.Sprintf("the table is too wide for MySQL, where a row must fit 8 kB, at 8 bytes an integer, 30 a decimal "+
		"and up to 40 a text; load fewer columns into one table (error %d)", mysqlconn.Code(e.cause))
}
