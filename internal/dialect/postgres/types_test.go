package postgres

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func TestSpelling(t *testing.T) {
	for written, want := range map[string]string{
		"INT4":                        "integer",
		"pg_catalog.int8[][]":         "bigint[]",
		`"int4"`:                      "integer",
		"float(24)":                   "real",
		"float":                       "double precision",
		"decimal":                     "numeric",
		"numeric(5, 0)":               "numeric(5)",
		"numeric(5, -2)":              "numeric(5,-2)",
		"character":                   "char(1)",
		`"char"`:                      `"char"`,
		"bpchar":                      "bpchar",
		"bpchar(3)":                   "char(3)",
		"character varying":           "varchar",
		"bit varying(4)":              "varbit(4)",
		"timestamp(3) with time zone": "timestamptz(3)",
		"time(9)":                     "time",
		"interval day to second(2)":   "interval day to second(2)",
		"public.geometry(Point,4326)": "geometry(point,4326)",
		"app.mood":                    "app.mood",
		`"Mood"`:                      `"Mood"`,
		`"number"`:                    "number",
	} {
		got, err := dialecttest.Column(Dialect, written)
		if err != nil || got.Type != want {
			t.Errorf("%s: got %q and %v, want %q", written, got.Type, err, want)
		}
	}
}

func TestSerial(t *testing.T) {
	got, err := dialecttest.Column(Dialect, "bigserial")
	if err != nil {
		t.Fatal(err)
	}
	if got.Type != "bigint" || !got.NotNull || got.Default != "nextval('t_c_seq'::regclass)" {
		t.Errorf("got %+v", got)
	}
}

func TestInvalidTypes(t *testing.T) {
	for written, want := range map[string]string{
		"varchar2(10)":  "not a PostgreSQL type",
		"int unsigned":  "not a PostgreSQL type",
		"varchar(0)":    "from 1 to",
		"numeric(1001)": "from 1 to 1000",
	} {
		_, err := dialecttest.Column(Dialect, written)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error that says %q", written, err, want)
		}
	}
}

func TestDomain(t *testing.T) {
	cat := &schema.Catalog{Charset: "LATIN1", Types: []schema.UserType{
		{Schema: "app", Name: "mood", Labels: []string{"app"}},
		{Schema: "public", Name: "mood", Labels: []string{"public"}},
		{Schema: "app", Name: "Id", Base: "bigint"},
		{Schema: "public", Name: "loop", Base: "loop"},
	}}
	decimal := value.Decimal(7, 2)
	decimal.NaN = true
	json := value.Domain{Family: value.JSON, Charset: value.Latin1, Large: true, NoEquality: true}

	for declared, want := range map[string]value.Domain{
		"smallint":             value.Int(16, true),
		"numeric(7,2)":         decimal,
		"varchar(500)":         {Family: value.Text, Charset: value.Latin1, NoNUL: true, Chars: 500},
		"char(501)":            {Family: value.Text, Charset: value.Latin1, NoNUL: true, Chars: 501, Padded: true, Large: true},
		"text":                 {Family: value.Text, Charset: value.Latin1, NoNUL: true, Bytes: 1 << 30, Large: true},
		"name":                 {Family: value.Text, Charset: value.Latin1, NoNUL: true, Bytes: 63, Large: true},
		"bit(3)":               {Family: value.Bits, Chars: 3, Padded: true},
		"timestamptz":          value.Dates(-4713, 294276).WithClock(6, value.Instant),
		"timetz(0)":            value.Domain{Family: value.Time}.WithClock(0, value.Offset),
		"interval(3)":          {Family: value.Interval, Months: maxIntervalMonths, Hours: maxIntervalHours, Fraction: 3},
		"interval day":         {Family: value.Interval, Months: maxIntervalMonths, Hours: maxIntervalHours},
		"interval year":        {Family: value.Interval, Months: maxIntervalMonths},
		"json[]":               {Family: value.Array, Elements: []value.Element{{Domain: json}}, Large: true, NoEquality: true},
		"macaddr":              {Name: "macaddr", Charset: value.ASCII, Chars: 23},
		"mood":                 {Family: value.Enum, Labels: []string{"public"}},
		"app.mood":             {Family: value.Enum, Labels: []string{"app"}},
		`"Id"`:                 value.Int(64, true),
		"loop":                 {Family: value.Enum},
		"extensions.vector(3)": {Name: "vector(3)"},
	} {
		if got := domain(cat, &schema.Column{Type: declared}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", declared, got, want)
		}
	}

	if got := moneyDomain().Max.FloatString(2); got != "92233720368547758.07" {
		t.Errorf("money holds up to %s", got)
	}
}

func TestCandidates(t *testing.T) {
	arrayOf := func(element value.Domain) value.Domain {
		return value.Domain{Family: value.Array, Elements: []value.Element{{Domain: element}}}
	}
	tests := []struct {
		domain value.Domain
		want   []string
	}{
		{value.Decimal(9, 2), []string{"smallint", "integer", "bigint", "numeric(9,2)"}},
		{value.Floating(38, 126), []string{"numeric"}},
		{value.Domain{Family: value.Text, Charset: value.UTF8, Chars: 20}, []string{"varchar(20)"}},
		{value.Domain{Family: value.Text, Charset: value.UTF8, Bytes: 65535}, []string{"text"}},
		{value.Domain{Family: value.Bits, Chars: 8, Padded: true}, []string{"bit(8)"}},
		{value.Domain{Family: value.Bits}, []string{"varbit"}},
		{value.Dates(1, 9999).WithClock(9, value.Offset), []string{"date", "timestamptz"}},
		{value.Domain{Family: value.Time, Fraction: 3}, []string{"time(3)", "interval"}},
		{arrayOf(value.Float32(true)), []string{"real[]", "double precision[]", "text[]"}},
		{value.Domain{Family: value.Enum}, nil},
	}
	for _, test := range tests {
		if got := dialecttest.Candidates(Dialect, &schema.Catalog{}, test.domain); !slices.Equal(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
