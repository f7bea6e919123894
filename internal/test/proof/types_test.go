package proof

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// columnType is a declared type with values from its boundaries.
type columnType struct {
	group, sql string
	values     []string
}

func of(group, sql string, values ...string) columnType { return columnType{group, sql, values} }

func texts(sql string, length int, characters string) columnType {
	t := of("text", sql, "x", "7")
	for _, r := range characters {
		t.values = append(t.values, strings.Repeat(string(r), length))
	}
	return t
}

var (
	commonTypes = []columnType{
		of("number", "smallint", "-32768", "32767", "0", "1"),
		// Not -2^31 or -2^63: a float holds them exactly yet prints them rounded, so either verdict is right.
		of("number", "integer", "-2147483647", "2147483647", "16777217", "16777216", "5"),
		of("number", "bigint", "-9223372036854775807", "9223372036854775807", "9007199254740993", "5"),
		of("number", "decimal(4,0)", "-9999", "9999", "127", "128"),
		of("number", "decimal(5,2)", "-999.99", "999.99", "0.01", "3"),
		of("number", "decimal(12,4)", "-99999999.9999", "99999999.9999", "0.0001", "999.99", "0.5"),
		of("number", "decimal(30,0)", strings.Repeat("9", 30), "-1", "5"),
		of("number", "double precision", "1.5e300", "-1.2345678901234567", "0.5", "3"),
		texts("char(3)", 3, "xé汉😀"), texts("varchar(5)", 5, "xé汉😀"), texts("varchar(300)", 300, "xé汉😀"), texts("text", 400, "xé汉😀"),
		of("moment", "date", "1000-01-01", "9999-12-31", "2026-03-01"),
		of("clock", "time(0)", "00:00:00", "23:59:59"),
		of("clock", "time(6)", "14:30:05", "23:59:59.999999"),
	}
	postgresTypes = slices.Concat(commonTypes, []columnType{
		of("number", "real", "3e38", "0.1", "-2.5", "3"),
		of("number", "numeric", "123456789012345678901234.000000001", "-0.5", "3"),
		of("number", "boolean", "0", "1"),
		of("moment", "timestamp(0)", "1000-01-01 00:00:00", "9999-12-31 23:59:59", "2026-03-01 00:00:00"),
		of("moment", "timestamp", "9999-12-31 23:59:59.999999", "2026-03-01 14:30:05.12", "2026-03-01 00:00:00"),
		of("moment", "timestamptz(3)", "1969-12-31 00:00:00", "2026-03-01 14:30:05.123", "2026-03-01 00:00:00"),
		of("bytes", "bytea", "x", "xxxx", strings.Repeat("x", 300)),
		of("text", "uuid", "0b9d6f0e-52a1-4c35-9d0e-3f6f4b1c7a21"),
		of("label", "few", "new", "paid"), of("label", "many", "new", "paid", "it's", "已付"),
	})
	mysqlTypes = slices.Concat(commonTypes, []columnType{
		of("number", "tinyint", "-128", "127", "1"),
		of("number", "int unsigned", "0", "4294967295", "2147483647"),
		of("number", "bigint unsigned", "0", "18446744073709551615"),
		of("number", "float", "3e38", "0.1", "-2.5", "3"),
		texts("varchar(5) CHARACTER SET latin1", 5, "xé€"), texts("varchar(20) CHARACTER SET gbk", 20, "x汉"),
		texts("varchar(100) CHARACTER SET utf8mb3", 100, "xé汉"), texts("varchar(8) COLLATE utf8mb4_bin", 8, "x😀"),
		texts("tinytext", 63, "x汉😀"), texts("text CHARACTER SET latin1", 40000, "xé"),
		of("moment", "datetime", "1000-01-01 00:00:00", "9999-12-31 23:59:59", "2026-03-01 00:00:00"),
		of("moment", "datetime(6)", "9999-12-31 23:59:59.999999", "2026-03-01 14:30:05.12", "2026-03-01 00:00:00"),
		of("moment", "timestamp(3)", "1970-01-01 00:00:01", "2038-01-19 03:14:07.999", "2026-03-01 00:00:00"),
		of("clock", "time(3)", "-838:59:59", "838:59:59", "14:30:05.123", "14:30:05"),
		of("bytes", "binary(4)", "xxxx"), of("bytes", "varbinary(8)", "x", "xxxx", "xxxxxxxx"), of("bytes", "blob", "x", "xxxx", strings.Repeat("x", 300)),
		of("label", "enum('new','paid')", "new", "paid"), of("label", "enum('paid','it''s','new','已付')", "new", "paid", "it's", "已付"),
	})
	oracleTypes = []columnType{
		of("number", "NUMBER"), of("number", "NUMBER(4)"), of("number", "NUMBER(10)"), of("number", "NUMBER(5,2)"), of("number", "NUMBER(38)"),
		of("number", "NUMBER(12,4)"), of("number", "NUMBER(5,-2)"), of("number", "BINARY_FLOAT"), of("number", "BINARY_DOUBLE"), of("number", "FLOAT"),
		of("text", "CHAR(3)"), of("text", "VARCHAR2(5)"), of("text", "VARCHAR2(20 CHAR)"), of("text", "VARCHAR2(4000)"), of("text", "NVARCHAR2(30)"), of("text", "CLOB"),
		of("moment", "DATE"), of("moment", "TIMESTAMP(3)"), of("moment", "TIMESTAMP(9)"), of("moment", "TIMESTAMP WITH TIME ZONE"),
		of("clock", "INTERVAL DAY TO SECOND"), of("bytes", "RAW(4)"), of("bytes", "RAW(16)"), of("bytes", "BLOB"), of("label", "VARCHAR2(4 CHAR)"),
	}
	typesOf = map[schema.Engine][]columnType{schema.Oracle: oracleTypes, schema.Postgres: postgresTypes, schema.MySQL: mysqlTypes, schema.MariaDB: mysqlTypes}
)

// prelude defines the types that the lists name.
func prelude(engine schema.Engine) string {
	if engine != schema.Postgres {
		return ""
	}
	return "CREATE TYPE few AS ENUM ('new', 'paid');\nCREATE TYPE many AS ENUM ('paid', 'it''s', 'new', '已付');\n"
}

func (t columnType) is(prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(t.sql, prefix) })
}

// keyable types are those that every engine can index whole.
func (t columnType) keyable() bool {
	return !t.is("text", "tinytext", "blob", "CLOB", "BLOB", "TIMESTAMP WITH")
}
