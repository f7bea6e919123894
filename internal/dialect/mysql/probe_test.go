package mysql

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func TestAtRisk(t *testing.T) {
	cat := &schema.Catalog{Engine: schema.MySQL}
	of := func(declared string) value.Domain { return domain(cat, &schema.Column{Type: declared}) }
	tests := []struct {
		source string
		target value.Domain
		aspect value.Aspect
		want   string
	}{
		{"float", of("decimal(5,2)"), value.Scale, "CONCAT(c) + 0e0 <> ROUND(CONCAT(c) + 0e0, 2)"},
		{"double", of("decimal(5,2)"), value.Scale, "c <> ROUND(c, 2)"},
		{"double", of("float"), value.Precision, "c <> CAST(LEAST(GREATEST(c, -3e38), 3e38) AS FLOAT)"},
		{
			"bigint", of("double"), value.Precision,
			"MOD(c, CAST(POW(2, GREATEST(FLOOR(LOG2(ABS(c + 0.0))) - 52, 0)) AS DECIMAL(65))) <> 0",
		},
		{"decimal(20,2)", of("double"), value.Precision, "CHAR_LENGTH(TRIM(BOTH '0' FROM REPLACE(ABS(c), '.', ''))) > 15"},
		{"datetime", of("date"), value.TimeOfDay, "c <> DATE(c)"},
		{"time(6)", of("time(2)"), value.Fraction, "MICROSECOND(c) % 10000 <> 0"},
		{"varchar(9)", of("varchar(5)"), value.Length, "CHAR_LENGTH(c) > 5"},
		{"text", of("tinytext"), value.Length, "LENGTH(c) > 255"},
		{"text", value.Domain{Charset: value.GBK, Bytes: 5}, value.Expansion, "LENGTH(CONVERT(c USING gbk)) > 5"},
		{"text", value.Domain{Charset: value.Latin9, Bytes: 5}, value.Expansion, "LENGTH(CONVERT(c USING latin1)) > 5"},
		{
			"text", value.Domain{Charset: value.BMP}, value.Repertoire,
			"CAST(CONVERT(CONVERT(c USING utf8mb3) USING utf8mb4) AS BINARY) <> CAST(CONVERT(c USING utf8mb4) AS BINARY)",
		},
		{"set('a','b','c')", of("set('a')"), value.Label, "FIND_IN_SET('b', c) > 0 OR FIND_IN_SET('c', c) > 0"},
		{"enum('a','b')", of("enum('a')"), value.Label, "c IN ('b')"},
	}
	for _, test := range tests {
		got := Dialect.On(cat, nil).AtRisk("c", value.Loss{Aspect: test.aspect}, of(test.source), test.target)
		if got != test.want {
			t.Errorf("%s of %s:\n got %s\nwant %s", test.aspect, test.source, got, test.want)
		}
	}
}

func TestFolded(t *testing.T) {
	for by, want := range map[value.Collation]string{
		{IgnoresCase: true}:    "CAST(LOWER(CONVERT(c USING utf8mb4)) AS BINARY)",
		{IgnoresAccents: true}: "CONVERT(c USING utf8mb4) COLLATE utf8mb4_unicode_520_ci",
	} {
		if got := folded("c", by); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
