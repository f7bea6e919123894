package dialect_test

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func TestAtRisk(t *testing.T) {
	text := func(chars, bytes int64) value.Domain {
		return value.Domain{Family: value.Text, Charset: value.UTF8, Chars: chars, Bytes: bytes}
	}
	enum := func(labels ...string) value.Domain { return value.Domain{Family: value.Enum, Labels: labels} }
	anyText := text(0, 0)

	tests := []struct {
		aspect         value.Aspect
		source, target value.Domain
		want           string
	}{
		{value.Range, value.Int(32, true), value.Int(8, true), "c < -128 OR c > 127"},
		{value.Range, value.Int(8, false), value.Int(8, true), "c > 127"},
		{value.Range, value.Floating(0, 0), value.Domain{Family: value.Bool}, "c < 0 OR c > 1"},
		{value.Scale, value.Decimal(9, 4), value.Decimal(9, 2), "c <> ROUND(c, 2)"},
		{value.Length, anyText, text(10, 40), "length(c) > 10"},
		{value.Length, anyText, text(10, 20), "length(c) > 10 OR octet_length(c) > 20"},
		{value.Expansion, anyText, text(0, 20), "octet_length(c) > 20"},
		{value.Padding, anyText, text(10, 0), "c LIKE '% '"},
		{value.Padding, value.Domain{Family: value.Binary}, value.Domain{Family: value.Binary, Bytes: 4}, "octet_length(c) < 4"},
		{value.Empty, anyText, anyText, "length(c) = 0"},
		{value.DateRange, value.Dates(1, 9999), value.Dates(1970, 2037), "c < '1970-01-01' OR c >= '2038-01-01'"},
		{value.Label, anyText, enum("a", "b"), "c NOT IN ('a', 'b')"},
		{value.Label, enum("a", "z"), enum("a", "b"), "c::text IN ('z')"},
		{value.Kind, anyText, value.Domain{Family: value.Bool}, "c !~ '^(0|1|t|f|true|false)$'"},
		{value.Kind, value.Dates(1, 9999), value.Int(8, true), "c IS NOT NULL"},
		{value.ZeroDate, value.Dates(1, 9999), value.Dates(1, 9999), ""},
	}
	w := postgres.Dialect.On(&schema.Catalog{}, nil)
	for _, test := range tests {
		if got := w.AtRisk("c", value.Loss{Aspect: test.aspect}, test.source, test.target); got != test.want {
			t.Errorf("%s: got %q, want %q", test.aspect, got, test.want)
		}
	}
}

func TestConditionsAndQueries(t *testing.T) {
	d := postgres.Dialect
	open := dialect.Edge{}
	tests := []struct{ got, want string }{
		{d.Between("a", dialect.Edge{Literal: "1", Included: true}, dialect.Edge{Literal: "9"}), "a >= 1 AND a < 9"},
		{d.Between("a", open, dialect.Edge{Literal: "9", Included: true}), "a <= 9"},
		{d.Between("a", open, open), "a IS NOT NULL"},
		{d.HaveValues("a", "B"), `a IS NOT NULL AND "B" IS NOT NULL`},
		{d.Violates("a > 0"), "NOT (a > 0)"},
		{dialect.Fold("a", value.Collation{IgnoresCase: true, IgnoresTrailingBlanks: true}), "LOWER(RTRIM(a))"},
		{d.CountValues(orders, ""), "SELECT COUNT(*) FROM app.orders"},
		{d.CountValues(orders, "a"), "SELECT COUNT(a) FROM app.orders"},
		{
			d.CountQuery(schema.Probe{Table: orders, Where: "a > 1"}, 50),
			"SELECT COUNT(*) FROM (SELECT * FROM app.orders LIMIT 50) sampled WHERE a > 1",
		},
		{
			d.CountQuery(schema.Probe{Table: orders, GroupBy: []string{"a", "b"}}, 0),
			"SELECT COALESCE(SUM(n - 1), 0) FROM (SELECT COUNT(*) AS n FROM app.orders GROUP BY a, b HAVING COUNT(*) > 1) repeats",
		},
		{
			d.SharedQuery(orders, []string{"a > 1", "b > 2"}, 0),
			"SELECT COUNT(*), COUNT(CASE WHEN a > 1 THEN 1 END), COUNT(CASE WHEN b > 2 THEN 1 END) FROM app.orders",
		},
	}
	for _, test := range tests {
		if test.got != test.want {
			t.Errorf("got  %s\nwant %s", test.got, test.want)
		}
	}
}
