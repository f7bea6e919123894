package rowcheck

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/value"
)

var (
	number = value.Floating(38, 0)
	text   = value.Domain{Family: value.Text}
	moment = value.Dates(1, 9999).WithClock(9, value.Naive)
	// As on Oracle.
	noEmpty = value.Domain{Family: value.Text, NoEmpty: true}
)

func columnsOf(source, target value.Domain) (*Column, *Column) {
	reading, _ := ReadingOf(&source, &target, false)
	return &Column{Domain: &source, Reading: reading}, &Column{Domain: &target, Reading: reading}
}

func bytesOf(printed string) []byte {
	if printed == "NULL" {
		return nil
	}
	return []byte(printed)
}

func TestWhatIsEqual(t *testing.T) {
	for _, test := range []struct {
		source, target value.Domain
		a, b           string
		isEqual        bool
	}{
		{number, number, ".71", "0.710", true},
		{number, number, "1E+40", "1" + strings.Repeat("0", 40), true},
		{number, number, "-0.00", "0", true},
		{number, number, "100", "1", false},
		{number, number, "0", "NULL", false},
		{number, text, "7", "007", true},
		{value.Float64(true), value.Float64(true), "1.0000000000000001E-001", "0.1", true},
		{value.Float64(true), value.Float64(true), "0.10000000149011612", "0.1", false},
		{value.Float64(true), value.Float64(true), "Nan", "NaN", true},
		{value.Float32(true), value.Float64(true), "0.1", "0.10000000149011612", true},
		{value.Float64(true), value.Float32(true), "0.123456789", "0.12345679", false},
		{moment, moment, " 2027-03-01 00:00:00.000000000", "2027-03-01", true},
		{moment, moment, "2027-03-01 10:00:10.000001", "2027-03-01 10:00:10", false},
		{moment, moment, "2027-03-01 10:00:10", "2027-03-01 10:00:01", false},
		{moment, text, "2027-03-01 10:00:00.5+00", "2027-03-01T12:00:00.500+02:00", true},
		{text, text, "", "NULL", false},
		{text, text, "a ", "a", false},
		{text, noEmpty, "", "NULL", true},
		{text, noEmpty, " ", "NULL", false},
	} {
		source, target := columnsOf(test.source, test.target)
		a := source.Normal(bytesOf(test.a))
		b := target.Normal(bytesOf(test.b))
		if Same(a, b) != test.isEqual {
			t.Errorf("%q reads as %q, and %q as %q", test.a, a, test.b, b)
		}
	}
}

func FuzzNormal(f *testing.F) {
	for _, seed := range []string{"-0.50", "1e999", ".", "-", " ", "2027-03-01T10:00:00Z", "00:00:00.0", `{"a":[1.0,{}]}`, "{0b9d}"} {
		f.Add(seed)
	}
	domains := []value.Domain{
		text, number, value.Float32(true), moment, {Family: value.Time}, {Family: value.UUID}, {Family: value.JSON},
		{Family: value.Bits, Chars: 8}, {Family: value.Binary},
	}
	f.Fuzz(func(t *testing.T, printed string) {
		for _, domain := range domains {
			source, target := columnsOf(text, domain)
			given := []byte(printed)
			normal := source.Normal(given)
			if normal == nil || string(given) != printed {
				t.Errorf("%q became NULL, or was overwritten", printed)
			}
			target.MannerOf(normal, target.Normal([]byte("1")))
			if own, holds := target.Take(source, given); holds && !Same(target.Normal(own), normal) {
				t.Errorf("%v is said to hold %q, as %q", domain.Family, printed, own)
			}
		}
	})
}
