package proof

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// typeGroup is a family of types that hold the same kind of value.
type typeGroup string

const (
	anyGroup      typeGroup = ""
	numberGroup   typeGroup = "number"
	textGroup     typeGroup = "text"
	datetimeGroup typeGroup = "datetime"
	timeGroup     typeGroup = "time"
	binaryGroup   typeGroup = "binary"
	enumGroup     typeGroup = "enum"
)

// columnType is a declared type with values from its boundaries.
type columnType struct {
	group  typeGroup
	sql    string
	values []string
}

func typeOf(group typeGroup, sql string, values ...string) columnType {
	return columnType{group: group, sql: sql, values: values}
}

// textType has two short values, and one of the given length for each of the characters.
func textType(sql string, length int, characters string) columnType {
	values := []string{"x", "7"}
	for _, character := range characters {
		values = append(values, strings.Repeat(string(character), length))
	}
	return typeOf(textGroup, sql, values...)
}

var (
	commonTypes = []columnType{
		typeOf(numberGroup, "smallint", "-32768", "32767", "0", "1"),
		// Not -2^31 or -2^63: a float holds them exactly yet prints them rounded, so either verdict is right.
		typeOf(numberGroup, "integer", "-2147483647", "2147483647", "16777217", "16777216", "5"),
		typeOf(numberGroup, "bigint", "-9223372036854775807", "9223372036854775807", "9007199254740993", "5"),
		typeOf(numberGroup, "decimal(4,0)", "-9999", "9999", "127", "128"),
		typeOf(numberGroup, "decimal(5,2)", "-999.99", "999.99", "0.01", "3"),
		typeOf(numberGroup, "decimal(12,4)", "-99999999.9999", "99999999.9999", "0.0001", "999.99", "0.5"),
		typeOf(numberGroup, "decimal(30,0)", strings.Repeat("9", 30), "-1", "5"),
		typeOf(numberGroup, "double precision", "1.5e300", "-1.2345678901234567", "0.5", "3"),
		textType("char(3)", 3, "xé汉😀"),
		textType("varchar(5)", 5, "xé汉😀"),
		textType("varchar(300)", 300, "xé汉😀"),
		textType("text", 400, "xé汉😀"),
		typeOf(datetimeGroup, "date", "1000-01-01", "9999-12-31", "2026-03-01"),
		typeOf(timeGroup, "time(0)", "00:00:00", "23:59:59"),
		typeOf(timeGroup, "time(6)", "14:30:05", "23:59:59.999999"),
	}
	postgresTypes = slices.Concat(commonTypes, []columnType{
		typeOf(numberGroup, "real", "3e38", "0.1", "-2.5", "3"),
		typeOf(numberGroup, "numeric", "123456789012345678901234.000000001", "-0.5", "3"),
		typeOf(numberGroup, "boolean", "0", "1"),
		typeOf(datetimeGroup, "timestamp(0)", "1000-01-01 00:00:00", "9999-12-31 23:59:59", "2026-03-01 00:00:00"),
		typeOf(datetimeGroup, "timestamp", "9999-12-31 23:59:59.999999", "2026-03-01 14:30:05.12", "2026-03-01 00:00:00"),
		typeOf(datetimeGroup, "timestamptz(3)", "1969-12-31 00:00:00", "2026-03-01 14:30:05.123", "2026-03-01 00:00:00"),
		typeOf(binaryGroup, "bytea", "x", "xxxx", strings.Repeat("x", 300)),
		typeOf(textGroup, "uuid", "0b9d6f0e-52a1-4c35-9d0e-3f6f4b1c7a21"),
		typeOf(enumGroup, "few", "new", "paid"),
		typeOf(enumGroup, "many", "new", "paid", "it's", "已付"),
	})
	mysqlTypes = slices.Concat(commonTypes, []columnType{
		typeOf(numberGroup, "tinyint", "-128", "127", "1"),
		typeOf(numberGroup, "int unsigned", "0", "4294967295", "2147483647"),
		typeOf(numberGroup, "bigint unsigned", "0", "18446744073709551615"),
		typeOf(numberGroup, "float", "3e38", "0.1", "-2.5", "3"),
		textType("varchar(5) CHARACTER SET latin1", 5, "xé€"),
		textType("varchar(20) CHARACTER SET gbk", 20, "x汉"),
		textType("varchar(100) CHARACTER SET utf8mb3", 100, "xé汉"),
		textType("varchar(8) COLLATE utf8mb4_bin", 8, "x😀"),
		textType("tinytext", 63, "x汉😀"),
		textType("text CHARACTER SET latin1", 40000, "xé"),
		typeOf(datetimeGroup, "datetime", "1000-01-01 00:00:00", "9999-12-31 23:59:59", "2026-03-01 00:00:00"),
		typeOf(datetimeGroup, "datetime(6)", "9999-12-31 23:59:59.999999", "2026-03-01 14:30:05.12", "2026-03-01 00:00:00"),
		typeOf(datetimeGroup, "timestamp(3)", "1970-01-01 00:00:01", "2038-01-19 03:14:07.999", "2026-03-01 00:00:00"),
		typeOf(timeGroup, "time(3)", "-838:59:59", "838:59:59", "14:30:05.123", "14:30:05"),
		typeOf(binaryGroup, "binary(4)", "xxxx"),
		typeOf(binaryGroup, "varbinary(8)", "x", "xxxx", "xxxxxxxx"),
		typeOf(binaryGroup, "blob", "x", "xxxx", strings.Repeat("x", 300)),
		typeOf(enumGroup, "enum('new','paid')", "new", "paid"),
		typeOf(enumGroup, "enum('paid','it''s','new','已付')", "new", "paid", "it's", "已付"),
	})
	// No Oracle server runs in these tests, so its types need no values.
	oracleTypes = []columnType{
		typeOf(numberGroup, "NUMBER"),
		typeOf(numberGroup, "NUMBER(4)"),
		typeOf(numberGroup, "NUMBER(10)"),
		typeOf(numberGroup, "NUMBER(5,2)"),
		typeOf(numberGroup, "NUMBER(38)"),
		typeOf(numberGroup, "NUMBER(12,4)"),
		typeOf(numberGroup, "NUMBER(5,-2)"),
		typeOf(numberGroup, "BINARY_FLOAT"),
		typeOf(numberGroup, "BINARY_DOUBLE"),
		typeOf(numberGroup, "FLOAT"),
		typeOf(textGroup, "CHAR(3)"),
		typeOf(textGroup, "VARCHAR2(5)"),
		typeOf(textGroup, "VARCHAR2(20 CHAR)"),
		typeOf(textGroup, "VARCHAR2(4000)"),
		typeOf(textGroup, "NVARCHAR2(30)"),
		typeOf(textGroup, "CLOB"),
		typeOf(datetimeGroup, "DATE"),
		typeOf(datetimeGroup, "TIMESTAMP(3)"),
		typeOf(datetimeGroup, "TIMESTAMP(9)"),
		typeOf(datetimeGroup, "TIMESTAMP WITH TIME ZONE"),
		typeOf(timeGroup, "INTERVAL DAY TO SECOND"),
		typeOf(binaryGroup, "RAW(4)"),
		typeOf(binaryGroup, "RAW(16)"),
		typeOf(binaryGroup, "BLOB"),
		typeOf(enumGroup, "VARCHAR2(4 CHAR)"),
	}
	typesOf = map[schema.Engine][]columnType{
		schema.Oracle:   oracleTypes,
		schema.Postgres: postgresTypes,
		schema.MySQL:    mysqlTypes,
		schema.MariaDB:  mysqlTypes,
	}
)

// prelude defines the types that the lists name.
func prelude(engine schema.Engine) string {
	if engine != schema.Postgres {
		return ""
	}
	return "CREATE TYPE few AS ENUM ('new', 'paid');\nCREATE TYPE many AS ENUM ('paid', 'it''s', 'new', '已付');\n"
}

func (t columnType) startsWith(prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(t.sql, prefix) })
}

// indexable reports whether every engine can index a whole value of the type.
func (t columnType) indexable() bool {
	return !t.startsWith("text", "tinytext", "blob", "CLOB", "BLOB", "TIMESTAMP WITH")
}
