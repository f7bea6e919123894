package clickhouse

import (
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// typeGroup is a family of types that hold the same kind of value.
type typeGroup string

const (
	numberGroup   typeGroup = "number"
	datetimeGroup typeGroup = "datetime"
	timeGroup     typeGroup = "time"
	textGroup     typeGroup = "text"
)

// sourceType is a declared type with values from its boundaries.
type sourceType struct {
	engine schema.Engine
	group  typeGroup
	sql    string
	values []string
}

func typeOf(engine schema.Engine, group typeGroup, sql string, values ...string) sourceType {
	return sourceType{engine: engine, group: group, sql: sql, values: values}
}

var sourceEngines = []schema.Engine{schema.Oracle, schema.MySQL, schema.Postgres}

var sourceTypes = []sourceType{
	typeOf(schema.MySQL, numberGroup, "tinyint", "-128", "127"),
	typeOf(schema.MySQL, numberGroup, "int", "-2147483647", "2147483647"),
	typeOf(schema.MySQL, numberGroup, "int unsigned", "0", "4294967295"),
	typeOf(schema.MySQL, numberGroup, "bigint unsigned", "0", "18446744073709551615"),
	typeOf(schema.MySQL, numberGroup, "decimal(5,2)", "-999.99", "999.99", "0.01"),
	typeOf(schema.MySQL, numberGroup, "double", "1.5e300", "-1.2345678901234567"),
	typeOf(schema.Postgres, numberGroup, "smallint", "-32768", "32767"),
	typeOf(schema.Postgres, numberGroup, "bigint", "-9223372036854775807", "9223372036854775807"),
	typeOf(schema.Postgres, numberGroup, "numeric(12,4)", "-99999999.9999", "0.0001"),
	typeOf(schema.Postgres, numberGroup, "boolean", "0", "1"),
	typeOf(schema.Oracle, numberGroup, "NUMBER(4)", "-9999", "9999"),
	typeOf(schema.Oracle, numberGroup, "NUMBER(30)", strings.Repeat("9", 30), "-1"),
	typeOf(schema.MySQL, datetimeGroup, "date", "1000-01-01", "9999-12-31"),
	typeOf(schema.MySQL, datetimeGroup, "datetime(6)", "1000-01-01 00:00:00", "9999-12-31 23:59:59.999999"),
	typeOf(schema.MySQL, datetimeGroup, "timestamp", "1970-01-01 00:00:01", "2038-01-19 03:14:07"),
	typeOf(schema.MySQL, datetimeGroup, "timestamp(3)", "1970-01-01 00:00:01", "2038-01-19 03:14:07.999"),
	typeOf(schema.Postgres, datetimeGroup, "timestamp(3)", "1000-01-01 00:00:00", "9999-12-31 23:59:59.999"),
	typeOf(schema.Oracle, datetimeGroup, "DATE", "1000-01-01 00:00:00", "9999-12-31 23:59:59"),
	typeOf(schema.MySQL, timeGroup, "time(3)", "-838:59:59", "14:30:05.123"),
	typeOf(schema.Postgres, timeGroup, "time(0)", "00:00:00", "23:59:59"),
	typeOf(schema.MySQL, textGroup, "varchar(5)", "x", "😀😀😀😀😀"),
	typeOf(schema.MySQL, textGroup, "enum('new','paid')", "new", "paid"),
	typeOf(schema.MySQL, textGroup, "enum('paid','it''s','new')", "new", "paid", "it's"),
	typeOf(schema.Postgres, textGroup, "char(3)", "xyz", "汉汉汉"),
	typeOf(schema.Postgres, textGroup, "text", "x", strings.Repeat("汉", 400)),
	typeOf(schema.Postgres, textGroup, "uuid", "0b9d6f0e-52a1-4c35-9d0e-3f6f4b1c7a21"),
	typeOf(schema.Oracle, textGroup, "VARCHAR2(20 CHAR)", "x", strings.Repeat("é", 20)),
}

// targetTypes are the ClickHouse types that each group's source types are sent into.
var targetTypes = map[typeGroup][]string{
	numberGroup:   {"Bool", "Int8", "UInt8", "Int32", "UInt32", "Int64", "UInt64", "Int128", "Decimal(5, 2)", "Decimal(18, 0)", "Decimal(38, 4)", "Float32", "Float64", "String"},
	datetimeGroup: {"Date", "Date32", "DateTime", "DateTime64(0)", "DateTime64(3)", "DateTime64(6, 'UTC')", "DateTime64(8)", "DateTime64(9)", "String"},
	timeGroup:     {"Time", "Time64(3)", "String"},
	textGroup:     {"String", "LowCardinality(String)", "FixedString(3)", "FixedString(40)", "UUID", "Enum8('new' = 3, 'paid' = 7)", "Int32"},
}
