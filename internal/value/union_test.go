package value

import (
	"slices"
	"testing"
)

func TestAUnionHoldsBothSides(t *testing.T) {
	groups := map[string][]Domain{
		"numbers": {
			Int(8, false), Int(32, true), Int(64, false), Decimal(5, 2), Decimal(3, -2), Decimal(30, 10),
			Floating(0, 0), Float32(false), Float64(true),
		},
		"text":   {chars(5, UTF8), octets(9, GBK), chars(20, Windows1252), chars(0, BMP), Int(32, true)},
		"dates":  {days, days.WithClock(3, Naive), Dates(1970, 2037).WithClock(0, Instant)},
		"labels": {enum("a", "b"), enum("c", "a")},
		"arrays": {nested(Array, Element{Domain: Int(8, true)}), nested(Array, Element{Domain: Decimal(2, 2), NotNull: true})},
	}
	for name, alike := range groups {
		for i, source := range alike {
			if losses := Fit(source, source); len(losses) > 0 {
				t.Errorf("%s %d does not fit itself: %+v", name, i, losses)
			}
			for j, target := range alike {
				union, ok := Union(source, target)
				if !ok || !Holds(source, union) || !Holds(target, union) {
					t.Errorf("%s %d and %d: %+v", name, i, j, union)
				}
			}
		}
	}
}

func TestAUnionIsNoWiderThanItMustBe(t *testing.T) {
	numbers, _ := Union(Decimal(5, 3), Int(8, false))
	if numbers.WholeDigits() != 3 || numbers.Scale != 3 || numbers.Integer {
		t.Errorf("numbers: %+v", numbers)
	}

	text, _ := Union(chars(3, ASCII), chars(2, Latin1))
	if text.Chars != 3 || text.Bytes != 3 || text.Charset != Latin1 {
		t.Errorf("text: %+v", text)
	}

	floats, _ := Union(Int(32, true), Float32(false))
	if floats.Mantissa != DoubleMantissa {
		t.Errorf("floats: %+v", floats)
	}
}

// Rows store a label's position, so the target's labels must stay where they are.
func TestAUnionAddsLabelsAtTheEnd(t *testing.T) {
	union, _ := Union(enum("a", "b"), enum("c", "a"))
	if want := []string{"c", "a", "b"}; !slices.Equal(union.Labels, want) {
		t.Errorf("got %v, want %v", union.Labels, want)
	}
}

func TestUnlikeDomainsHaveNoUnion(t *testing.T) {
	date := Element{Domain: days}
	tests := []struct {
		name           string
		source, target Domain
	}{
		{"dates and numbers", days, Int(32, true)},
		{"bytes and text", Domain{Family: Binary}, anyText},
		{"more fields", nested(Struct, date, date), nested(Struct, date)},
		{"unlike elements", nested(Array, date), nested(Array, Element{Domain: Int(8, true)})},
	}
	for _, test := range tests {
		if union, ok := Union(test.source, test.target); ok {
			t.Errorf("%s: %+v", test.name, union)
		}
	}
}
