// Package mysql gives package sqldb the tables of a MySQL or MariaDB database.
package mysql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/garner/garner/connector/sqldb"
	"github.com/garner/garner/connector/sqldb/internal/statement"
	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/internal/sqlconn/mysqlconn"
	"github.com/garner/garner/record"
)

var dialect = &sqldb.Dialect{
	Begin: "START TRANSACTION", Schemas: true, Scale: 30,
	Types: [...]string{
		record.Bool: "BOOLEAN", record.Int: "BIGINT", record.Decimal: "DECIMAL(65,30)", record.Float: "DOUBLE", record.Date: "DATE",
		record.Timestamp: "DATETIME(6)", record.Instant: "DATETIME(6)", record.Text: "LONGTEXT", record.JSON: "LONGTEXT", record.Bytes: "LONGBLOB",
	},
}

// URL is the mysql:// address of a database.
type URL string

// Dialect implements sqldb.Database.
func (URL) Dialect() *sqldb.Dialect { return dialect }

// Connect implements sqldb.Database.
func (u URL) Connect(ctx context.Context, write bool) (sqldb.Conn, error) {
	db, err := mysqlconn.Open(string(u))
	if err != nil {
		return nil, err
	}
	raw, err := db.Connect(ctx)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	c := &conn{db, raw}
	if write {
		err = raw.Run(ctx, "SET sql_mode = CONCAT(@@sql_mode, ',NO_AUTO_VALUE_ON_ZERO')", "SET default_storage_engine = InnoDB")
	} else {
		err = raw.Run(ctx, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY")
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

type conn struct {
	db  *mysqlconn.DB
	raw *mysqlconn.Conn
}

func (c *conn) Query(ctx context.Context, sql string, args ...record.Value) (record.Reader, error) {
	bound, err := mysqlconn.Bind(sql, args)
	if err = cmp.Or(err, mysqlconn.CheckQuery(bound)); err != nil {
		return nil, err
	}
	return c.raw.Query(ctx, []string{bound}, nil, nil)
}

func (c *conn) Exec(ctx context.Context, sql string) (int64, error) { return c.raw.Exec(ctx, sql) }

// about is the condition by which a table of information_schema tells of one table.
func about(table string) string {
	if schema, name, found := strings.Cut(table, "."); found {
		return "table_schema = " + mysqlconn.Literal(schema) + " AND table_name = " + mysqlconn.Literal(name)
	}
	return "table_schema = DATABASE() AND table_name = " + mysqlconn.Literal(table)
}

var kinds = map[string]record.Kind{
	"tinyint": record.Int, "smallint": record.Int, "mediumint": record.Int, "int": record.Int, "bigint": record.Int,
	"decimal": record.Decimal, "float": record.Float, "double": record.Float,
	"date": record.Date, "datetime": record.Timestamp, "timestamp": record.Instant, "json": record.JSON,
	"char": record.Text, "varchar": record.Text, "tinytext": record.Text, "text": record.Text, "mediumtext": record.Text, "longtext": record.Text,
	"binary": record.Bytes, "varbinary": record.Bytes, "tinyblob": record.Bytes, "blob": record.Bytes, "mediumblob": record.Bytes, "longblob": record.Bytes,
}

func (c *conn) Describe(ctx context.Context, table string) (columns []sqldb.Column, err error) {
	indexes, err := c.uniqueIndexes(ctx, table)
	if err != nil {
		return nil, err
	}
	rows, err := c.raw.Strings(ctx, "SELECT column_name, data_type, column_type, COALESCE(numeric_scale, datetime_precision, -1), extra "+
		"FROM information_schema.columns WHERE "+about(table)+" ORDER BY ordinal_position")
	for _, row := range rows {
		column := sqldb.Column{
			Name: row[0], Kind: kinds[row[1]], Declared: row[2], Single: row[1] == "float", Key: slices.Index(indexes["PRIMARY"], row[0]) + 1,
			Generated: strings.Contains(row[4], " GENERATED") && !strings.Contains(row[4], "DEFAULT"),
		}
		if column.Scale, _ = strconv.Atoi(row[3]); column.Single { // as text, a FLOAT comes rounded to six digits
			column.Select = fmt.Sprintf("%[1]s + 0e0 AS %[1]s", sqlconn.Quote(column.Name))
		}
		columns = append(columns, column)
	}
	return columns, err
}

func (c *conn) uniqueIndexes(ctx context.Context, table string) (map[string][]string, error) {
	rows, err := c.raw.Strings(ctx, "SELECT index_name, column_name FROM information_schema.statistics WHERE non_unique = 0 AND "+
		about(table)+" ORDER BY seq_in_index")
	indexes := map[string][]string{}
	for _, row := range rows {
		indexes[row[0]] = append(indexes[row[0]], row[1])
	}
	return indexes, err
}

// Create makes text compare exactly, and bounds that of the key, as an index requires.
func (c *conn) Create(ctx context.Context, table string, columns []sqldb.Column) error {
	const indexedChars = 720
	columns, parts := slices.Clone(columns), 0
	for _, column := range columns {
		parts = max(parts, column.Key)
	}
	for i, column := range columns {
		if bounded := map[string]string{"longtext": "VARCHAR", "longblob": "VARBINARY"}[strings.ToLower(column.Declared)]; column.Key > 0 && bounded != "" {
			columns[i].Declared = fmt.Sprintf("%s(%d)", bounded, indexedChars/parts)
		}
	}
	collation, err := c.raw.Strings(ctx, "SELECT "+mysqlconn.Collation)
	if err != nil {
		return err
	}
	return c.raw.Run(ctx, dialect.CreateSQL(table, columns)+" CHARACTER SET utf8mb4 COLLATE "+collation[0][0])
}

// vet refuses a table in which a batch could not be rolled back, or an upsert would only append.
func (c *conn) vet(ctx context.Context, table string, key []string) error {
	engines, err := c.raw.Strings(ctx, "SELECT engine FROM information_schema.tables WHERE "+about(table)+
		" AND engine IN (SELECT engine FROM information_schema.engines WHERE transactions = 'NO')")
	if len(engines) > 0 {
		return fmt.Errorf("the table %s uses %s, which has no transactions; convert it to InnoDB", table, engines[0][0])
	}
	if err != nil || key == nil {
		return err
	}
	indexes, err := c.uniqueIndexes(ctx, table)
	for _, names := range indexes {
		if slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(key))) {
			return nil
		}
	}
	return cmp.Or(err, fmt.Errorf("an upsert needs a primary key or unique index on %s in %s", strings.Join(key, ", "), table))
}

func (c *conn) Prepare(ctx context.Context, table string, columns []sqldb.Column, key []string) (func(context.Context, *record.Batch) error, error) {
	head := "INSERT INTO " + dialect.Name(table) + " (" + sqlconn.List(sqldb.Names(columns)) + ") VALUES "
	tail := statement.OnDuplicateKey(sqldb.Names(columns), key)
	insert := statement.InGroups(len(columns), func(ctx context.Context, rows int) (func(context.Context, []record.Value) error, error) {
		return c.raw.Prepare(ctx, head+statement.Parameters(rows, len(columns))+tail)
	})
	return func(ctx context.Context, b *record.Batch) error { return insert(ctx, b.Values) }, c.vet(ctx, table, key)
}

func (c *conn) Close() error {
	c.raw.Close()
	return c.db.Close()
}
