package mysql

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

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

	// keyBytes is what InnoDB's longest index entry leaves beside _valid_from and _seq.
	keyBytes     = 3072 - 16
	bytesPerChar = 4
)

// keyLength gives the length that each key column of text or bytes may have: an equal share of the index.
func keyLength(l *warehouse.Layout) int {
	room, shares := keyBytes, 0
	for _, at := range l.Key {
		switch kind := l.Columns[at].Type; {
		case isLong(kind):
			shares++
		case kind == record.Decimal:
			room -= 30
		default:
			room -= 8
		}
	}
	return room / bytesPerChar / max(shares, 1)
}

func isLong(kind record.Kind) bool { return kind == record.Null || kind >= record.Text }

// definitions gives each stored column of a layout as CREATE TABLE takes it.
func definitions(l *warehouse.Layout, history bool) []string {
	var list []string
	for i, column := range l.Stored() {
		sqlType := sqlTypes[column.Type]
		switch inKey := slices.Contains(l.Key, i); {
		case inKey && column.Type == record.Bytes:
			sqlType = fmt.Sprintf("VARBINARY(%d)", keyLength(l)*bytesPerChar)
		case inKey && isLong(column.Type):
			sqlType = fmt.Sprintf("VARCHAR(%d)", keyLength(l))
		case column.Name == warehouse.OpColumn:
			sqlType = "VARCHAR(6)"
		}
		if sqltext.Required(l, i) {
			sqlType += " NOT NULL"
		}
		if history {
			sqlType += historyDefaults[column.Name]
		}
		list = append(list, quote(column.Name)+" "+sqlType)
	}
	return list
}

// historyDefaults lets another client name only the user's columns. A trigger replaces a _key of 0.
var historyDefaults = map[string]string{
	warehouse.SeqColumn: " AUTO_INCREMENT", warehouse.OpColumn: " DEFAULT 'insert'",
	warehouse.ValidFromColumn: " DEFAULT (UTC_TIMESTAMP(6))", warehouse.KeyColumn: " DEFAULT 0",
}

func (t *tx) Storable(v record.Value, inKey bool) error {
	const maxKeyChars = keyBytes / bytesPerChar
	if inKey && isLongerThan(v, maxKeyChars) {
		return fmt.Errorf("the key has %d characters, and MySQL can index %d; choose a shorter --key", utf8.RuneCount(v.Data), maxKeyChars)
	}
	if len(v.Data) > t.maxPacket {
		return fmt.Errorf("the value has %d bytes, and the server's max_allowed_packet is %d; raise that", len(v.Data), t.maxPacket)
	}
	return nil
}

func isLongerThan(v record.Value, chars int) bool {
	if v.Kind == record.Bytes {
		return len(v.Data)/2-1 > chars*bytesPerChar
	}
	return len(v.Data) > chars && utf8.RuneCount(v.Data) > chars
}

func fitsDecimal(text []byte) bool {
	if len(text) <= maxFractionDigits {
		return true
	}
	whole, fraction, _ := bytes.Cut(bytes.TrimPrefix(text, []byte("-")), []byte("."))
	return len(whole) <= maxWholeDigits && len(fraction) <= maxFractionDigits
}

// checkRow refuses what the server would round or cut, which Storable cannot know.
func checkRow(l *warehouse.Layout, keyLength int, row []record.Value) error {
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
	for _, at := range l.Key {
		if isLong(row[at].Kind) && isLongerThan(row[at], keyLength) {
			return &record.Error{
				Column: l.Columns[at].Name, Hint: "choose a shorter --key",
				Reason: fmt.Sprintf("MySQL can index %d characters of each column of this key, too few for %.40q...", keyLength, row[at].Data),
			}
		}
	}
	return nil
}

// encoder gives an encoder for one goroutine.
func (t *tx) encoder(l *warehouse.Layout) feed.Encoder {
	keyLength := keyLength(l)
	own := []record.Value{{Kind: record.Int}, {Kind: record.Text}, {Kind: record.Instant}, {}, {Kind: record.Int}}
	seq, op, validFrom, run, hash := &own[0], &own[1], &own[2], &own[3], &own[4]
	var spelledTime int64
	return func(dst []byte, row []record.Value, stamp *warehouse.Stamp) ([]byte, error) {
		if err := checkRow(l, keyLength, row); err != nil {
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
	return fmt.Errorf("the table is too wide for MySQL, where a row must fit 8 kB, at 8 bytes an integer, 30 a decimal "+
		"and up to 40 a text; load fewer columns into one table (error %d)", mysqlconn.Code(err))
}
