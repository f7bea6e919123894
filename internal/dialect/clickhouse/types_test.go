package clickhouse

import (
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/internal/value"
)

var anyString = value.Domain{Family: value.Text, Charset: value.UTF8, AnyBytes: true}

func TestSpelling(t *testing.T) {
	dialecttest.CheckSpellings(t, Dialect, map[string]string{
		"INT UNSIGNED":                   "UInt32",
		"VARCHAR(10)":                    "String",
		"BINARY(4)":                      "FixedString(4)",
		"Decimal":                        "Decimal(10, 0)",
		"Decimal64(3)":                   "Decimal(18, 3)",
		"DateTime64":                     "DateTime64(3)",
		"DateTime(6, 'UTC')":             "DateTime64(6, 'UTC')",
		"TIMESTAMP('UTC')":               "DateTime('UTC')",
		"json":                           "JSON",
		"Variant(String, INT)":           "Variant(Int32, String)",
		"Enum('b' = 5, 'c', 'a' = -1)":   "Enum8('a' = -1, 'b' = 5, 'c' = 6)",
		"Enum('a' = 128)":                "Enum16('a' = 128)",
		"Tuple(a INT, b Array(TEXT))":    "Tuple(`a` Int32, `b` Array(String))",
		"Tuple(Int8 NULL, String)":       "Tuple(Nullable(Int8), String)",
		"Map(String, Nullable(TINYINT))": "Map(String, Nullable(Int8))",
	})
}

func TestInvalidTypes(t *testing.T) {
	dialecttest.CheckInvalidTypes(t, Dialect, map[string]string{
		"Array":          "needs the type of its values",
		"DateTime64(10)": "from 0 to 9",
		"FixedString(0)": "from 1 to",
	})
}

func TestNullableLeavesTheTypeAndComesBack(t *testing.T) {
	tests := []struct {
		full     string
		declared string
		notNull  bool
	}{
		{"Int8", "Int8", true},
		{"Nullable(Decimal(9, 2))", "Decimal(9, 2)", false},
		{"LowCardinality(Nullable(String))", "LowCardinality(String)", false},
		{"Array(Nullable(Int8))", "Array(Nullable(Int8))", true},
		{"Dynamic", "Dynamic", false},
	}
	for _, test := range tests {
		got, err := dialecttest.Column(Dialect, test.full)
		if err != nil || got.Type != test.declared || got.NotNull != test.notNull {
			t.Errorf("%s: got %+v and %v", test.full, got, err)
		}
		if written := fullType(got); written != test.full {
			t.Errorf("%s is written as %s", test.full, written)
		}
	}
}

func TestDomain(t *testing.T) {
	upTo := func(last time.Time) value.Domain {
		return value.Domain{Family: value.Timestamp, First: time.Date(1970, 1, 1, 0, 0, 0, 0, time.UTC), Last: last}
	}
	dialecttest.CheckDomains(t, Dialect, "", map[string]value.Domain{
		"UInt256":                             value.Int(256, false),
		"SimpleAggregateFunction(max, Int16)": value.Int(16, true),
		"Float32":                             value.Float32(true),
		"Decimal(9, 2)":                       value.Decimal(9, 2),
		"LowCardinality(String)":              anyString,
		"FixedString(4)":                      {Family: value.Text, Charset: value.UTF8, AnyBytes: true, Bytes: 4, Padded: true},
		"UUID":                                {Family: value.UUID},
		"Date":                                upTo(time.Date(2149, 6, 6, 23, 59, 59, 0, time.UTC)),
		"Date32":                              value.Dates(1900, 2299),
		"DateTime('UTC')":                     upTo(time.Date(2106, 2, 7, 6, 28, 15, 0, time.UTC)).WithClock(0, value.Instant),
		"DateTime64(3)":                       value.Dates(1, 9999).WithClock(3, value.Instant),
		"DateTime64(9)":                       value.Dates(1678, 2261).WithClock(9, value.Instant),
		`Enum8('a' = -1, 'it\'s' = 2)`:        {Family: value.Enum, Labels: []string{"a", "it's"}},
		"IPv6":                                {Name: "IPv6"},
		"Tuple(`a` String, `b` Nullable(String))": {
			Family:   value.Struct,
			Large:    true,
			Elements: []value.Element{{Name: "a", Domain: anyString, NotNull: true}, {Name: "b", Domain: anyString}},
		},
	})
	dialecttest.CheckDomains(t, Dialect, "25.8.1", map[string]value.Domain{
		"DateTime64(3)": value.Dates(1900, 2299).WithClock(3, value.Instant),
		"DateTime64(9)": value.Dates(1900, 2261).WithClock(9, value.Instant),
	})
}

func TestCandidates(t *testing.T) {
	pairs := []value.Element{{Domain: anyString}, {Domain: value.Int(16, true)}}
	dialecttest.CheckOffers(t, Dialect, []dialecttest.Offer{
		{For: value.Floating(0, 0), Want: "Int8 | Int16 | Int32 | Int64 | Decimal(76, 38)"},
		{For: value.Domain{Family: value.Bits, Chars: 8}, Want: "UInt8 | UInt16 | UInt32 | UInt64 | Decimal(3, 0)"},
		{For: value.Domain{Family: value.Bool}, Want: "Bool"},
		{For: value.Domain{Family: value.Enum, Labels: []string{"b", "a"}}, Want: "Enum8('b' = 1, 'a' = 2)"},
		{For: value.Dates(1, 9999).WithClock(6, value.Naive), Want: "Date | Date32 | DateTime('UTC') | DateTime64(6, 'UTC')"},
		{For: value.Domain{Family: value.Map, Elements: pairs}, Want: "Map(String, Nullable(Int16))"},
		{For: value.Domain{Family: value.JSON}, Want: ""},
	})
	dialecttest.CheckOffers(t, ByteHouse, []dialecttest.Offer{{For: value.Domain{Family: value.Bool}, Want: "UInt8"}})
}

func TestAWiderEnumKeepsItsNumbers(t *testing.T) {
	const wider = "Enum8('a' = 1, 'b' = 2)"
	tests := []struct{ old, wider, want string }{
		{"Enum8('b' = 5)", wider, "Enum8('b' = 5, 'a' = 6)"},
		{"Enum8('b' = -5)", wider, "Enum8('b' = -5, 'a' = 1)"},
		{"Enum8('b' = 127)", wider, "Enum16('b' = 127, 'a' = 128)"},
		{"Enum16('b' = 1)", wider, "Enum16('b' = 1, 'a' = 2)"},
		{"Array(Enum8('b' = 5))", "Array(Nullable(" + wider + "))", "Array(Nullable(Enum8('b' = 5, 'a' = 6)))"},
		{"String", wider, wider},
	}
	for _, test := range tests {
		if got := keepEnumNumbers(test.old, test.wider); got != test.want {
			t.Errorf("%s: got %s, want %s", test.old, got, test.want)
		}
	}
}

func TestReact(t *testing.T) {
	days := value.Dates(1, 9999)
	tests := []struct {
		fault  dialect.Fault
		column value.Domain
		want   dialect.Reaction
	}{
		{dialect.OutOfRange, value.Int(8, true), dialect.Reaction{Silently: "wraps around"}},
		{dialect.OutOfRange, value.Float32(true), dialect.Reaction{Silently: "becomes infinite"}},
		{dialect.OutOfRange, value.Decimal(5, 2), dialect.Reaction{Code: "ClickHouse 69"}},
		{dialect.BadDate, days.WithClock(7, value.Instant), dialect.Reaction{Silently: "is clamped"}},
		{dialect.BadDate, days.WithClock(8, value.Instant), dialect.Reaction{Code: "ClickHouse 407"}},
		{dialect.NullRefused, anyString, dialect.Reaction{Silently: "is stored as the default, zero or empty"}},
		{dialect.TooLong, anyString, dialect.Reaction{Code: "ClickHouse 131"}},
	}
	for _, test := range tests {
		if got := react(test.fault, test.column); got != test.want {
			t.Errorf("got %+v, want %+v", got, test.want)
		}
	}
}
