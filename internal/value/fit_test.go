package value

import (
	"slices"
	"testing"
)

func text(chars, bytes int64, in *Charset) Domain {
	return Domain{Family: Text, Chars: chars, Bytes: bytes, Charset: in}
}

func TestFitNamesTheLikeliestLoss(t *testing.T) {
	days := Dates(1000, 9999)
	for name, c := range map[string]struct {
		source, target Domain
		aspect         Aspect
		grade          Grade
		example        string
	}{
		"too large":       {Int(32, true), Int(16, true), Range, Ordinary, "32768"},
		"negative":        {Int(16, true), Int(32, false), Range, Ordinary, "-1"},
		"decimals":        {Decimal(6, 3), Decimal(9, 2), Scale, Ordinary, "0.001"},
		"mantissa":        {Int(64, true), Float64(false), Precision, Ordinary, "9007199254740993"},
		"NaN":             {Float64(true), Float64(false), NotANumber, Edge, "NaN"},
		"too long":        {text(5, 0, UTF8), text(3, 0, UTF8), Length, Ordinary, "xxxx"},
		"long example":    {text(0, 0, UTF8), text(200, 0, UTF8), Length, Ordinary, "x repeated 201 times"},
		"GBK grows":       {text(0, 6, GBK), text(0, 6, UTF8), Expansion, Ordinary, "汉汉汉"},
		"only emoji grow": {text(2, 0, UTF8), text(0, 6, UTF8), Expansion, Rare, "😀😀"},
		"repertoire":      {text(2, 0, UTF8), text(2, 0, BMP), Repertoire, Ordinary, "😀"},
		"time of day":     {days.WithClock(0, Naive), days, TimeOfDay, Ordinary, "2026-03-01 14:30:05"},
		"fraction":        {days.WithClock(6, Naive), days.WithClock(2, Naive), Fraction, Ordinary, "2026-03-01 14:30:05.123"},
		"zone":            {days.WithClock(0, Offset), days.WithClock(0, Naive), TimeZone, Rare, "2026-03-01 14:30:05+08:00"},
		"far year":        {Dates(-4712, 9999), days, DateRange, Edge, "0999-01-01"},
		"label":           {Domain{Family: Enum, Labels: []string{"a", "b"}}, Domain{Family: Enum, Labels: []string{"a"}}, Label, Ordinary, "b"},
		"family":          {text(5, 0, UTF8), Int(32, true), Kind, Ordinary, "x"},
		"printed":         {Int(16, true), text(5, 0, UTF8), Length, Ordinary, "-32768"},
	} {
		losses := Fit(c.source, c.target)
		if len(losses) == 0 || losses[0].Aspect != c.aspect || losses[0].Grade != c.grade || losses[0].Example != c.example {
			t.Errorf("%s: %+v", name, losses)
		}
	}
}

func TestFixedBytesLoseBothLongAndShortValues(t *testing.T) {
	losses := Fit(Domain{Family: Binary, Bytes: 8}, Domain{Family: Binary, Bytes: 4, Padded: true})
	if len(losses) != 2 || losses[0].Aspect != Length || losses[1].Aspect != Padding {
		t.Errorf("%+v", losses)
	}
}

func TestAUnionHoldsBothSides(t *testing.T) {
	days := Dates(1000, 9999)
	for _, alike := range [][]Domain{
		{Int(8, false), Int(32, true), Int(64, false), Decimal(5, 2), Decimal(3, -2), Decimal(30, 10), Floating(0, 0), Float32(false), Float64(true)},
		{text(5, 0, UTF8), text(0, 9, GBK), text(20, 0, Windows1252), text(0, 0, BMP)},
		{days, days.WithClock(3, Naive), Dates(1970, 2037).WithClock(0, Instant)},
		{{Family: Enum, Labels: []string{"a", "b"}}, {Family: Enum, Labels: []string{"c", "a"}}},
	} {
		for i, a := range alike {
			if losses := Fit(a, a); len(losses) > 0 {
				t.Errorf("%v %d does not fit itself: %+v", a.Family, i, losses)
			}
			for j, b := range alike {
				if u, ok := Union(a, b); !ok || !Holds(a, u) || !Holds(b, u) || !slices.Equal(u.Labels[:len(b.Labels)], b.Labels) {
					t.Errorf("%v %d and %d: %+v", a.Family, i, j, u)
				}
			}
		}
	}
}
