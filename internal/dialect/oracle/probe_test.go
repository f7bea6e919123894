package oracle

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func TestAtRisk(t *testing.T) {
	cat := &schema.Catalog{}
	of := func(declared string) value.Domain { return domain(cat, &schema.Column{Type: declared}) }
	bytesIn := func(charset *value.Charset) value.Domain {
		return value.Domain{Family: value.Text, Charset: charset, Bytes: 9}
	}

	tests := []struct {
		aspect value.Aspect
		source string
		target value.Domain
		want   string
	}{
		{value.Length, "VARCHAR2(20 BYTE)", bytesIn(value.UTF8), "LENGTHB(C) > 9"},
		{value.Length, "VARCHAR2(20 BYTE)", bytesIn(value.GBK), "LENGTHB(CONVERT(C, 'ZHS16GBK')) > 9"},
		{value.Length, "CLOB", bytesIn(value.UTF8), "LENGTHB(DBMS_LOB.SUBSTR(C, 1000, 1)) + GREATEST(LENGTH(C) - 1000, 0) > 9"},
		{value.Length, "NUMBER", of("CHAR(3 CHAR)"), "LENGTH(TO_CHAR(C)) > 3"},
		{value.Length, "RAW(20)", of("RAW(9)"), "UTL_RAW.LENGTH(C) > 9"},
		{value.Length, "BLOB", of("RAW(9)"), "DBMS_LOB.GETLENGTH(C) > 9"},
		{value.Repertoire, "VARCHAR2(20 BYTE)", bytesIn(value.GBK), "C <> CONVERT(CONVERT(C, 'ZHS16GBK', 'AL32UTF8'), 'AL32UTF8', 'ZHS16GBK')"},
		{value.Repertoire, "VARCHAR2(20 BYTE)", bytesIn(&value.Charset{}), "LENGTH2(C) <> LENGTH4(C)"},
		{value.Precision, "NUMBER", of("FLOAT(10)"), "C <> ROUND(C, 3 - FLOOR(LOG(10, NULLIF(ABS(C), 0))))"},
		{value.NotANumber, "BINARY_DOUBLE", of("NUMBER"), "C IS NAN OR C IS INFINITE"},
		{value.TimeOfDay, "DATE", value.Dates(1, 9999), "C <> TRUNC(C)"},
		{value.Fraction, "TIMESTAMP(6)", of("TIMESTAMP(3)"), "MOD(EXTRACT(SECOND FROM C) * 1000, 1) <> 0"},
		{value.DateRange, "DATE", value.Dates(1000, 9999), "C < DATE '1000-01-01'"},
		{value.Duration, "INTERVAL DAY(5) TO SECOND(0)", of("INTERVAL DAY(2) TO SECOND(0)"), "ABS(EXTRACT(DAY FROM C)) > 99"},
		{value.Duration, "INTERVAL YEAR(5) TO MONTH", of("INTERVAL YEAR(1) TO MONTH"), "ABS(EXTRACT(YEAR FROM C) * 12 + EXTRACT(MONTH FROM C)) > 119"},
	}
	for _, test := range tests {
		got := Dialect.On(cat, nil).AtRisk("C", value.Loss{Aspect: test.aspect}, of(test.source), test.target)
		if got != test.want {
			t.Errorf("%s of %s:\ngot  %s\nwant %s", test.aspect, test.source, got, test.want)
		}
	}
}
