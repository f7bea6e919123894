package starrocks

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/internal/value"
)

func TestSpelling(t *testing.T) {
	dialecttest.CheckSpellings(t, StarRocks, map[string]string{
		"INT(11)":                         "int",
		"BIGINT(20) UNSIGNED":             "largeint",
		"DECIMAL":                         "decimal(10,0)",
		"DECIMAL64(12, 2)":                "decimal(12,2)",
		"STRING":                          "varchar(65533)",
		"VARCHAR":                         "varchar(1)",
		"BINARY":                          "varbinary(1048576)",
		"STRUCT<a INT, b ARRAY<BOOLEAN>>": "struct<`a` int, `b` array<boolean>>",
	})
	dialecttest.CheckSpellings(t, Doris, map[string]string{
		"DECIMAL":          "decimal(38,9)",
		"TEXT":             "string",
		"VARCHAR(*)":       "varchar(65533)",
		"DATETIMEV2(3)":    "datetime(3)",
		"DATETIME(0)":      "datetime",
		"STRUCT<a:DATEV2>": "struct<`a` date>",
	})
	dialecttest.CheckInvalidTypes(t, Doris, map[string]string{"MEDIUMINT": "is not a type of doris"})
}

func TestDomain(t *testing.T) {
	days := value.Dates(0, 9999)
	dialecttest.CheckDomains(t, StarRocks, "3.1.0", map[string]value.Domain{
		"largeint":      value.Int(128, true),
		"decimal(12,2)": value.Decimal(12, 2),
		"float":         value.Float32(false),
		"varchar(2000)": {Family: value.Text, Charset: value.UTF8, Bytes: 2000},
		"varbinary(8)":  {Family: value.Binary, Bytes: 8},
		"datetime":      days.WithClock(6, value.Naive),
		"array<date>":   {Family: value.Array, Large: true, Elements: []value.Element{{Domain: days}}},
		"hll":           {Name: "hll"},
	})
	dialecttest.CheckDomains(t, StarRocks, "3.0.9", map[string]value.Domain{"datetime": days.WithClock(0, value.Naive)})
	dialecttest.CheckDomains(t, Doris, "", map[string]value.Domain{
		"string":      {Family: value.Text, Charset: value.UTF8, Bytes: 1 << 20, AnyBytes: true},
		"datetime":    days.WithClock(0, value.Naive),
		"datetime(3)": days.WithClock(3, value.Naive),
	})
}

func TestCandidates(t *testing.T) {
	const integers = "tinyint | smallint | int | bigint | "
	short := value.Domain{Family: value.Text, Charset: value.UTF8, Chars: 10}
	long := value.Domain{Family: value.Text, Charset: value.UTF8}
	bytes := value.Domain{Family: value.Binary, Bytes: 16}
	moments := value.Dates(1, 9999).WithClock(9, value.Naive)

	dialecttest.CheckOffers(t, StarRocks, []dialecttest.Offer{
		{For: value.Int(64, false), Want: integers + "largeint | decimal(20,0)"},
		{For: value.Decimal(20, 0), Want: integers + "decimal(20,0) | largeint"},
		{For: value.Decimal(38, 19), Want: integers + "decimal(38,19) | largeint"},
		{For: value.Decimal(20, 0), IsKey: true, Want: integers + "largeint"},
		{For: value.Float64(false), IsKey: true, Want: ""},
		{For: short, Want: "varchar(40)"},
		{For: long, Want: "varchar(1048576)"},
		{For: bytes, Want: "varbinary(16)"},
		{For: bytes, IsKey: true, Want: ""},
		{For: moments, Want: "date | datetime"},
		{For: value.Domain{Family: value.Array, Elements: []value.Element{{Domain: short}}}, Want: "array<varchar(40)>"},
	})
	dialecttest.CheckOffers(t, Doris, []dialecttest.Offer{
		{For: value.Decimal(20, 0), IsKey: true, Want: integers + "decimal(20,0) | largeint"},
		{For: long, Want: "string"},
		{For: long, IsKey: true, Want: "varchar(65533)"},
		{For: bytes, IsKey: true, Want: "varchar(16)"},
		{For: moments, Want: "date | datetime(6)"},
	})
}

func TestReact(t *testing.T) {
	for fault, want := range map[dialect.Fault]dialect.Reaction{
		dialect.NoColumn:    {Silently: "is ignored by the load"},
		dialect.OutOfRange:  {Silently: "becomes NULL in a load that is not strict"},
		dialect.TooLong:     {Silently: "becomes NULL in a load that is not strict"},
		dialect.NullRefused: {Code: `"too many filtered rows"`},
		dialect.NoTable:     {},
	} {
		if got := react(fault, value.Domain{}); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
