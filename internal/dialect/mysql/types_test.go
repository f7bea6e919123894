package mysql

import (
	"math/big"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func TestSpelling(t *testing.T) {
	dialecttest.CheckSpellings(t, Dialect, map[string]string{
		"INTEGER(11)":              "int",
		"BOOLEAN":                  "tinyint(1)",
		"TINYINT(1)":               "tinyint(1)",
		"TINYINT(1) UNSIGNED":      "tinyint unsigned",
		"INT(5) UNSIGNED ZEROFILL": "int unsigned zerofill",
		"SERIAL":                   "bigint unsigned",
		"NUMERIC":                  "decimal(10,0)",
		"DEC(7, 2)":                "decimal(7,2)",
		"FLOAT(24)":                "float",
		"FLOAT(25)":                "double",
		"REAL(7,2)":                "double(7,2)",
		"CHAR":                     "char(1)",
		"NCHAR(3)":                 "char(3)",
		"NATIONAL CHAR VARYING(5)": "varchar(5)",
		"TEXT":                     "text",
		"TEXT(63)":                 "tinytext",
		"TEXT(64)":                 "text(64)", // until its character set is known
		"BLOB(65536)":              "mediumblob",
		"DATETIME(0)":              "datetime",
		"TIME(6)":                  "time(6)",
		"ENUM('a ', 'it''s')":      "enum('a','it''s')",
		"VECTOR":                   "vector(2048)",
	})
}

func TestInvalidTypes(t *testing.T) {
	dialecttest.CheckInvalidTypes(t, Dialect, map[string]string{
		"VARCHAR":     "needs a length",
		"CHAR(256)":   "from 0 to 255",
		"DATETIME(7)": "from 0 to 6",
		"VARCHAR2(5)": "is not a MySQL type",
	})
}

func TestDomain(t *testing.T) {
	flag := value.Int(8, true)
	flag.Flag = true

	price := value.Decimal(5, 2)
	price.Min = new(big.Rat)

	roundedFloat := value.Decimal(5, 2)
	roundedFloat.Family = value.Float
	roundedFloat.Mantissa = value.SingleMantissa

	dates := value.Dates(1000, 9999)
	dates.ZeroDate = true

	timestamps := dates.WithClock(0, value.Instant)
	timestamps.First = time.Date(1970, 1, 1, 0, 0, 1, 0, time.UTC)
	timestamps.Last = time.Date(2038, 1, 19, 3, 14, 7, 0, time.UTC)

	dialecttest.CheckDomains(t, Dialect, "", map[string]value.Domain{
		"mediumint unsigned":    value.Int(24, false),
		"tinyint(1)":            flag,
		"decimal(5,2) unsigned": price,
		"double":                value.Float64(false),
		"float(5,2)":            roundedFloat,
		"year":                  {Family: value.Number, Integer: true, Min: big.NewRat(1901, 1), Max: big.NewRat(2155, 1)},
		"bit(9)":                {Family: value.Bits, Chars: 9, Padded: true},
		"binary(16)":            {Family: value.Binary, Bytes: 16, Padded: true},
		"mediumblob":            {Family: value.Binary, Bytes: 16777215, Large: true},
		"char(0)":               {Family: value.Text, Charset: value.UTF8, Chars: 1, Padded: true},
		"varchar(2000)":         {Family: value.Text, Charset: value.UTF8, Chars: 2000},
		"tinytext":              {Family: value.Text, Charset: value.UTF8, Bytes: 255, Large: true},
		"set('a,','it''s')":     {Family: value.Set, Charset: value.UTF8, Labels: []string{"a,", "it's"}},
		"date":                  dates,
		"datetime(3)":           dates.WithClock(3, value.Naive),
		"timestamp":             timestamps,
		"time(2)":               {Family: value.Time, Clock: true, Fraction: 2, Hours: 838},
		"json":                  {Family: value.JSON, Large: true},
		"inet6":                 {Name: "inet6", Charset: value.ASCII, Chars: 39},
		"polygon":               {Name: value.Geometry, Large: true, Shape: "polygon"},
		"vector(3)":             {Name: "vector(3)"},
	})
}

func TestAColumnsCharsetComesBeforeTheServers(t *testing.T) {
	cat := &schema.Catalog{Charset: "gbk"}
	for name, want := range map[string]*value.Charset{"": value.GBK, "latin1": value.Windows1252, "unheard of": value.UTF8} {
		if got := domain(cat, &schema.Column{Type: "text", Charset: name}).Charset; got != want {
			t.Errorf("%q: got %s, want %s", name, got.NeutralName(), want.NeutralName())
		}
	}
}

func TestCollation(t *testing.T) {
	mysql8 := &schema.Catalog{Engine: schema.MySQL, Version: "8.4.0"}
	mysql5 := &schema.Catalog{Engine: schema.MySQL, Version: "5.7.44"}
	mariadb := &schema.Catalog{Engine: schema.MariaDB}
	tests := []struct {
		cat                          *schema.Catalog
		name                         string
		ignoresCase, accents, blanks bool
	}{
		{mysql8, "", true, true, false},
		{mysql5, "", true, true, true},
		{mariadb, "", true, true, true},
		{mysql8, "utf8mb4_general_ci", true, true, true},
		{mysql8, "utf8mb4_0900_as_ci", true, false, false},
		{mysql8, "utf8mb4_bin", false, false, true},
		{mariadb, "uca1400_nopad_ai_cs", false, true, false},
	}
	for _, test := range tests {
		got := collation(test.cat, &schema.Column{Type: "varchar(5)", Collation: test.name})
		if got.IgnoresCase != test.ignoresCase || got.IgnoresAccents != test.accents || got.IgnoresTrailingBlanks != test.blanks {
			t.Errorf("%q in %s %s: got %+v", test.name, test.cat.Engine, test.cat.Version, got)
		}
	}
}

func TestCandidates(t *testing.T) {
	text := func(chars int64) value.Domain {
		return value.Domain{Family: value.Text, Charset: value.UTF8, Chars: chars}
	}
	dialecttest.CheckOffers(t, Dialect, []dialecttest.Offer{
		{For: value.Decimal(12, 2), Want: "tinyint | smallint | int | bigint | decimal(12,2)"},
		{For: value.Floating(0, 0), Want: "tinyint | smallint | int | bigint | decimal(65,30)"},
		{For: value.Int(8, false), Want: "tinyint unsigned | smallint unsigned | int unsigned | bigint unsigned | decimal(3,0)"},
		{For: text(16383), Want: "varchar(16383) | text | mediumtext | longtext"},
		{For: text(16384), Want: "text | mediumtext | longtext"},
		{For: value.Domain{Family: value.Binary}, Want: "blob | mediumblob | longblob"},
		{For: value.Domain{Family: value.Bits}, Want: "bit(64)"},
		{For: value.Dates(1, 9999).WithClock(9, value.Naive), Want: "date | datetime(6)"},
		{For: value.Dates(1, 9999).WithClock(0, value.Offset), Want: "date | timestamp | datetime"},
		{For: value.Domain{Family: value.Enum, Labels: []string{"a"}}, Want: "enum('a')"},
		{For: value.Domain{Family: value.Interval}, Want: ""},
	})
}

func TestTextInAKeyGetsAnExactCollation(t *testing.T) {
	uuid := value.Domain{Family: value.UUID}
	tests := []struct {
		cat   schema.Catalog
		isKey bool
		want  string
	}{
		{schema.Catalog{Engine: schema.MySQL}, false, ""},
		{schema.Catalog{Engine: schema.MySQL}, true, "utf8mb4_0900_bin"},
		{schema.Catalog{Engine: schema.MySQL, Version: "5.7"}, true, "utf8mb4_bin"},
		{schema.Catalog{Engine: schema.MariaDB}, true, "utf8mb4_nopad_bin"},
	}
	for _, test := range tests {
		want := change.Type{Type: "char(36)", Charset: "utf8mb4", Collation: test.want}
		if got := candidates(&test.cat, uuid, test.isKey)[0]; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
