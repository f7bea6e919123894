package lake

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/internal/value"
)

var anyString = value.Domain{Family: value.Text, Charset: value.UTF8}

func TestSpelling(t *testing.T) {
	dialecttest.CheckSpellings(t, Iceberg, map[string]string{
		"SMALLINT":      "int",
		"NUMERIC":       "decimal(10, 0)",
		"VARCHAR(5)":    "string",
		"TIMESTAMP":     "timestamptz",
		"TIMESTAMP_NTZ": "timestamp",
		"STRUCT<a: BIGINT NOT NULL, b: ARRAY<REAL>>": "struct<`a` long NOT NULL, `b` list<float>>",
	})
	dialecttest.CheckSpellings(t, Paimon, map[string]string{
		"integer":               "INT",
		"CHAR":                  "CHAR(1)",
		"VARCHAR(2147483647)":   "STRING",
		"VARBINARY(2147483647)": "BYTES",
		"TIME":                  "TIME(0)",
		"TIMESTAMP":             "TIMESTAMP(6)",
		"TIMESTAMP_LTZ(3)":      "TIMESTAMP(3) WITH LOCAL TIME ZONE",
		"ROW<a NUMERIC(5, 2)>":  "ROW<`a` DECIMAL(5, 2)>",
	})
	dialecttest.CheckInvalidTypes(t, Paimon, map[string]string{"DECIMAL(39)": "from 1 to 38"})
}

func TestDomain(t *testing.T) {
	dialecttest.CheckDomains(t, Iceberg, "", map[string]value.Domain{
		"long":           value.Int(64, true),
		"decimal(9, 2)":  value.Decimal(9, 2),
		"fixed[16]":      {Family: value.Binary, Bytes: 16, Padded: true},
		"timestamp":      value.Dates(-9999, 99999).WithClock(6, value.Naive),
		"timestamptz_ns": value.Dates(1678, 2261).WithClock(9, value.Instant),
		"geography":      {Name: value.Geometry},
		"unknown":        {Name: "unknown"},
		"list<string NOT NULL>": {
			Family:   value.Array,
			Large:    true,
			Elements: []value.Element{{Domain: anyString, NotNull: true}},
		},
	})
	dialecttest.CheckDomains(t, Paimon, "", map[string]value.Domain{
		"TINYINT":                           value.Int(8, true),
		"DOUBLE":                            value.Float64(true),
		"VARCHAR(2000)":                     {Family: value.Text, Charset: value.UTF8, Chars: 2000},
		"BYTES":                             {Family: value.Binary},
		"TIME(6)":                           {Family: value.Time, Clock: true, Fraction: 3},
		"TIMESTAMP(3) WITH LOCAL TIME ZONE": value.Dates(0, 9999).WithClock(3, value.Instant),
		"MULTISET<STRING>":                  {Family: value.Array, Large: true, Elements: []value.Element{{Domain: anyString}}},
	})
}

func TestCandidates(t *testing.T) {
	instants := value.Dates(1, 9999).WithClock(3, value.Offset)
	record := value.Domain{Family: value.Struct, Elements: []value.Element{{Name: "a", Domain: value.Int(16, true)}}}

	dialecttest.CheckOffers(t, Iceberg, []dialecttest.Offer{
		{For: value.Int(64, false), Want: "int | long | decimal(20, 0)"},
		{For: instants, Want: "date | timestamptz"},
		{For: record, Want: "struct<`a` int>"},
		{For: value.Domain{Family: value.UUID}, Want: ""},
	})
	dialecttest.CheckOffers(t, Paimon, []dialecttest.Offer{
		{For: value.Decimal(5, 2), Want: "TINYINT | SMALLINT | INT | BIGINT | DECIMAL(5, 2)"},
		{For: value.Domain{Family: value.Text, Charset: value.UTF8, Chars: 10}, Want: "VARCHAR(10)"},
		{For: anyString, Want: "STRING"},
		{For: instants, Want: "DATE | TIMESTAMP(3) WITH LOCAL TIME ZONE"},
		{For: value.Domain{Family: value.Time, Fraction: 6}, Want: "TIME(3)"},
		{For: record, Want: "ROW<`a` SMALLINT>"},
	})
}

func TestOnlyPaimonCutsValues(t *testing.T) {
	if got := Paimon.React(dialect.TooLong, anyString); got.Silently == "" {
		t.Errorf("a long value in Paimon: %+v", got)
	}
	if got := Paimon.React(dialect.NullRefused, anyString); got.Silently != "" {
		t.Errorf("NULL in Paimon: %+v", got)
	}
	if got := Iceberg.React(dialect.TooLong, anyString); got.Silently != "" {
		t.Errorf("a long value in Iceberg: %+v", got)
	}
}
