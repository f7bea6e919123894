package oracle

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func TestSpelling(t *testing.T) {
	for written, want := range map[string]string{
		"number":                            "NUMBER",
		"NUMBER(*)":                         "NUMBER",
		"NUMBER(*, 2)":                      "NUMBER(38,2)",
		"NUMBER(5, -2)":                     "NUMBER(5,-2)",
		"INTEGER":                           "NUMBER(38)",
		"DECIMAL(9,0)":                      "NUMBER(9)",
		"REAL":                              "FLOAT(63)",
		"DOUBLE PRECISION":                  "FLOAT(126)",
		"CHAR":                              "CHAR(1 BYTE)",
		"VARCHAR(10 char)":                  "VARCHAR2(10 CHAR)",
		"NATIONAL CHAR VARYING(5)":          "NVARCHAR2(5)",
		"NCHAR":                             "NCHAR(1)",
		"LONG RAW":                          "LONG RAW",
		"UROWID":                            "UROWID(4000)",
		"TIMESTAMP":                         "TIMESTAMP(6)",
		"TIMESTAMP(3) WITH LOCAL TIME ZONE": "TIMESTAMP(3) WITH LOCAL TIME ZONE",
		"INTERVAL YEAR TO MONTH":            "INTERVAL YEAR(2) TO MONTH",
		"INTERVAL DAY TO SECOND(1)":         "INTERVAL DAY(2) TO SECOND(1)",
		"INTERVAL DAY(5) TO SECOND":         "INTERVAL DAY(5) TO SECOND(6)",
		"VECTOR(3, float32)":                "VECTOR(3,FLOAT32)",
		"mdsys.sdo_geometry":                "SDO_GEOMETRY",
		`"TEXT"`:                            "TEXT",
	} {
		got, err := dialecttest.Column(Dialect, written)
		if err != nil || got.Type != want {
			t.Errorf("%s: got %q and %v, want %q", written, got.Type, err, want)
		}
	}
}

func TestInvalidTypes(t *testing.T) {
	for written, want := range map[string]string{
		"VARCHAR2":      "needs a length",
		"RAW":           "needs a length",
		"NUMBER(39)":    "from 1 to 38",
		"TIMESTAMP(10)": "from 0 to 9",
		"BIGINT":        "not an Oracle type",
		"VARCAHR2(10)":  "not an Oracle type",
	} {
		_, err := dialecttest.Column(Dialect, written)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error that says %q", written, err, want)
		}
	}
}

func TestDomain(t *testing.T) {
	dates := value.Dates(-4712, 9999)
	for declared, want := range map[string]value.Domain{
		"NUMBER":                            value.Floating(38, 126),
		"NUMBER(7,2)":                       value.Decimal(7, 2),
		"FLOAT(63)":                         {Family: value.Number, Scale: value.AnyScale, Digits: 19, Min: value.Floating(38, 126).Min, Max: value.Floating(38, 126).Max},
		"BINARY_FLOAT":                      value.Float32(true),
		"VARCHAR2(10 BYTE)":                 {Family: value.Text, Charset: value.GBK, Bytes: 10, NoEmpty: true},
		"VARCHAR2(10 CHAR)":                 {Family: value.Text, Charset: value.GBK, Chars: 10, Bytes: 4000, NoEmpty: true},
		"VARCHAR2(5000 CHAR)":               {Family: value.Text, Charset: value.GBK, Chars: 5000, Bytes: 32767, NoEmpty: true, Large: true},
		"CHAR(10 CHAR)":                     {Family: value.Text, Charset: value.GBK, Chars: 10, Bytes: 2000, NoEmpty: true, Padded: true},
		"NVARCHAR2(10)":                     {Family: value.Text, Charset: value.UTF16, Chars: 10, Bytes: 20, NoEmpty: true},
		"CLOB":                              {Family: value.Text, Charset: value.GBK, Large: true},
		"NCLOB":                             {Family: value.Text, Charset: value.UTF16, Large: true},
		"LONG":                              {Family: value.Text, Charset: value.GBK, Large: true, NoEmpty: true},
		"ROWID":                             {Family: value.Text, Charset: value.ASCII, Chars: 18, NoEmpty: true, NoNUL: true},
		"RAW(2001)":                         {Family: value.Binary, Bytes: 2001, NoEmpty: true, Large: true},
		"DATE":                              dates.WithClock(0, value.Naive),
		"TIMESTAMP(3) WITH TIME ZONE":       dates.WithClock(3, value.Offset),
		"TIMESTAMP(9) WITH LOCAL TIME ZONE": dates.WithClock(9, value.Instant),
		"INTERVAL YEAR(2) TO MONTH":         {Family: value.Interval, Months: 1199},
		"INTERVAL DAY(1) TO SECOND(3)":      {Family: value.Interval, Hours: 239, Fraction: 3},
		"ADDRESS_T":                         {Name: "ADDRESS_T", Large: true},
	} {
		got := domain(&schema.Catalog{Charset: "ZHS16GBK"}, &schema.Column{Type: declared})
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", declared, got, want)
		}
	}
}

func TestCollation(t *testing.T) {
	for name, want := range map[string]value.Collation{
		"":          {Name: "BINARY"},
		"BINARY_CI": {Name: "BINARY_CI", IgnoresCase: true},
		"BINARY_AI": {Name: "BINARY_AI", IgnoresCase: true, IgnoresAccents: true},
	} {
		if got := collation(nil, &schema.Column{Collation: name}); got != want {
			t.Errorf("%q: got %+v, want %+v", name, got, want)
		}
	}
}

func TestCandidates(t *testing.T) {
	text := func(charset *value.Charset, chars int64) value.Domain {
		return value.Domain{Family: value.Text, Charset: charset, Chars: chars}
	}
	tests := []struct {
		domain value.Domain
		want   []string
	}{
		{value.Int(32, true), []string{"NUMBER(10)", "NUMBER"}},
		{value.Domain{Family: value.Bool}, []string{"NUMBER(1)", "NUMBER"}},
		{value.Floating(0, 0), []string{"NUMBER"}},
		{text(value.ASCII, 10), []string{"VARCHAR2(10 BYTE)", "VARCHAR2(10 CHAR)", "NVARCHAR2(10)", "CLOB", "NCLOB"}},
		{text(value.UTF8, 10), []string{"VARCHAR2(10 CHAR)", "NVARCHAR2(20)", "CLOB", "NCLOB"}},
		{text(value.UTF8, 4001), []string{"CLOB", "NCLOB"}},
		{value.Domain{Family: value.Binary, Bytes: 2000}, []string{"RAW(2000)", "BLOB"}},
		{value.Domain{Family: value.Binary, Bytes: 2001}, []string{"BLOB"}},
		{value.Dates(1, 9999), []string{"DATE", "TIMESTAMP(0)"}},
		{value.Dates(1, 9999).WithClock(6, value.Instant), []string{"TIMESTAMP(6) WITH TIME ZONE"}},
		{value.Domain{Family: value.Time, Fraction: 3}, []string{"INTERVAL DAY(9) TO SECOND(3)"}},
		{value.Domain{Family: value.JSON}, nil},
	}
	for _, test := range tests {
		if got := dialecttest.Candidates(Dialect, &schema.Catalog{}, test.domain); !slices.Equal(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}

	extended := dialecttest.Candidates(Dialect, &schema.Catalog{ExtendedStrings: true}, text(value.UTF8, 4001))
	if extended[0] != "VARCHAR2(4001 CHAR)" {
		t.Errorf("with extended strings, got %q", extended)
	}
}

func TestReact(t *testing.T) {
	if got := react(dialect.TooLong, value.Domain{}); got.Code != "ORA-12899" {
		t.Errorf("a long value: got %+v", got)
	}
	if got := react(dialect.BadValue, value.Decimal(5, 0)); got.Code != "ORA-01722" {
		t.Errorf("text for a number: got %+v", got)
	}
	if got := react(dialect.BadCharacter, value.Domain{}); got.Code != "" || got.Silently == "" {
		t.Errorf("a foreign character raises no error, but got %+v", got)
	}
}
