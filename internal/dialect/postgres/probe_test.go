package postgres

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
	loss := func(aspect value.Aspect) value.Loss { return value.Loss{Aspect: aspect} }

	tests := []struct {
		loss   value.Loss
		source string
		target value.Domain
		want   string
	}{
		{loss(value.Length), "text", bytesIn(value.Latin1), "length(c) > 9"},
		{loss(value.Length), "text", bytesIn(value.GBK), `(length(c) + length(regexp_replace(c, E'[\\u0001-\\u007F]', '', 'g'))) > 9`},
		{loss(value.Length), "text", bytesIn(value.UTF16), `2 * (length(c) + length(regexp_replace(c, E'[\\u0001-\\uFFFF]', '', 'g'))) > 9`},
		{loss(value.Repertoire), "text", bytesIn(value.ASCII), `c::text ~ E'[^\\u0001-\\u007F]'`},
		{loss(value.Scale), "real", of("numeric(9,2)"), "c::text::numeric <> round(c::text::numeric, 2)"},
		{loss(value.Range), "bit(16)", value.Int(8, false), "c::bigint NOT BETWEEN 0 AND 255"},
		{loss(value.Precision), "numeric", value.Floating(38, 126), "length(btrim(replace(abs(c::text::numeric)::text, '.', ''), '0')) > 38"},
		{
			loss(value.Precision), "numeric", of("real"),
			"CASE WHEN abs(c::text::numeric) BETWEEN 1e-37 AND 1e38 THEN c::text::numeric <> c::text::numeric::real::text::numeric ELSE c::text::numeric <> 0 END",
		},
		{loss(value.Fraction), "timestamp", of("timestamp(2)"), "extract(microseconds FROM c)::bigint % 10000 <> 0"},
		{
			loss(value.Duration), "interval", value.Domain{Family: value.Time, Hours: 838},
			"abs(extract(year FROM c) * 12 + extract(month FROM c)) > 0 OR abs(extract(epoch FROM c - date_trunc('month', c))) > 3020400",
		},
		{
			value.Loss{Aspect: value.Length, Nested: true}, "text[]", of("varchar(3)[]"),
			"EXISTS (SELECT 1 FROM unnest(c) AS element WHERE length(element) > 3)",
		},
		{value.Loss{Aspect: value.ZeroDate, Nested: true}, "date[]", of("date[]"), ""},
	}
	for _, test := range tests {
		if got := Dialect.On(cat, nil).AtRisk("c", test.loss, of(test.source), test.target); got != test.want {
			t.Errorf("%s of %s:\ngot  %s\nwant %s", test.loss.Aspect, test.source, got, test.want)
		}
	}
}
