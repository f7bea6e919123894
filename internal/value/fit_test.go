package value

import (
	"math/big"
	"slices"
	"strings"
	"testing"
)

func chars(n int64, in *Charset) Domain { return Domain{Family: Text, Chars: n, Charset: in} }

func octets(n int64, in *Charset) Domain { return Domain{Family: Text, Bytes: n, Charset: in} }

func enum(labels ...string) Domain { return Domain{Family: Enum, Labels: labels} }

func nested(family Family, elements ...Element) Domain {
	return Domain{Family: family, Elements: elements}
}

var (
	days      = Dates(1000, 9999)
	anyText   = chars(0, UTF8)
	fixedText = Domain{Family: Text, Charset: UTF8, Bytes: 4, Padded: true, AnyBytes: true}
	duration  = Domain{Family: Time, Hours: 838}.WithClock(0, Naive)
	clock     = Domain{Family: Time}.WithClock(0, Naive)
)

// lossTests give the likeliest loss between two domains.
var lossTests = []struct {
	name           string
	source, target Domain
	aspect         Aspect
	grade          Grade
	example        string
	detail         string
}{
	{
		"too large", Int(32, true), Int(16, true),
		Range, Ordinary, "32768", "holds up to 2147483647 on the source and 32767 on the target",
	},
	{
		"no limit", Floating(0, 0), Int(8, true),
		Range, Ordinary, "128", "holds any number on the source and up to 127 on the target",
	},
	{
		"negative", Int(16, true), Int(32, false),
		Range, Ordinary, "-1", "can be below 0 only on the source",
	},
	{
		"a flag into a boolean",
		Domain{Family: Number, Flag: true, Min: big.NewRat(-128, 1), Max: big.NewRat(127, 1)}, Domain{Family: Bool},
		Range, Rare, "2", "holds up to 127 on the source and 1 on the target",
	},
	{
		"decimals", Decimal(6, 3), Decimal(9, 2),
		Scale, Ordinary, "0.001", "has 3 decimals on the source and 2 on the target",
	},
	{
		"decimals into an integer", Decimal(3, 1), Int(32, true),
		Scale, Ordinary, "0.1", "has 1 decimal on the source and none on the target",
	},
	{
		"negative scale", Int(8, true), Decimal(5, -2),
		Scale, Ordinary, "10", "is rounded to a multiple of 100 on the target",
	},
	{
		"mantissa", Int(64, true), Float64(false),
		Precision, Ordinary, "9007199254740993", "has 19 significant digits on the source and keeps 15 on the target",
	},
	{
		"NaN", Float64(true), Float64(false),
		NotANumber, Edge, "NaN", "can be NaN only on the source",
	},
	{
		"too long", chars(5, UTF8), chars(3, UTF8),
		Length, Ordinary, "xxxx", "holds up to 5 characters on the source and 3 characters on the target",
	},
	{
		"long example", anyText, chars(200, UTF8),
		Length, Ordinary, "x repeated 201 times",
		"holds any number of characters on the source and up to 200 characters on the target",
	},
	{
		"a gigabyte", octets(1<<32-1, UTF8), octets(1<<30-4, UTF8),
		Length, Edge, "x repeated 1073741821 times", "holds up to 4 GB on the source and 1 GB on the target",
	},
	{
		"GBK grows", octets(6, GBK), octets(6, UTF8),
		Expansion, Ordinary, "汉汉汉",
		"holds 3 characters like 汉 on the source and 2 on the target, where each takes 3 of its 6 bytes",
	},
	{
		"only emoji grow", chars(2, UTF8), octets(6, UTF8),
		Expansion, Rare, "😀😀",
		"holds 2 characters like 😀 on the source and 1 on the target, where each takes 4 of its 6 bytes",
	},
	{
		"repertoire", chars(2, UTF8), chars(2, BMP),
		Repertoire, Ordinary, "😀", "can hold characters such as 😀 that the target cannot encode",
	},
	{
		"blanks", chars(2, UTF8), Domain{Family: Text, Charset: UTF8, Chars: 2, Padded: true},
		Padding, Edge, "x ", "is padded to a fixed length on the target",
	},
	{
		"zero bytes", octets(4, UTF8), fixedText,
		Padding, Ordinary, "x ", "is padded to a fixed length on the target",
	},
	{
		"empty", anyText, Domain{Family: Text, Charset: UTF8, NoEmpty: true},
		Empty, Edge, "''", "can be an empty string, which is NULL on the target",
	},
	{
		"NUL", anyText, Domain{Family: Text, Charset: UTF8, NoNUL: true},
		NULCharacter, Edge, `\0`, "can hold NUL characters only on the source",
	},
	{
		"text as bytes", chars(2, UTF8), Domain{Family: Binary, Bytes: 4},
		Length, Ordinary, "xxxxx", "holds up to 8 bytes on the source and 4 bytes on the target",
	},
	{
		"bits", Domain{Family: Bits, Chars: 3}, Domain{Family: Bits, Chars: 1},
		Length, Ordinary, "111", "holds up to 3 bits on the source and 1 bit on the target",
	},
	{
		"time of day", days.WithClock(0, Naive), days,
		TimeOfDay, Ordinary, "2026-03-01 14:30:05", "has a time of day that the target drops",
	},
	{
		"fraction", days.WithClock(6, Naive), days.WithClock(2, Naive),
		Fraction, Ordinary, "2026-03-01 14:30:05.123", "has 6 decimals of a second on the source and 2 on the target",
	},
	{
		"zone", days.WithClock(0, Offset), days.WithClock(0, Naive),
		TimeZone, Rare, "2026-03-01 14:30:05+08:00", "has a time zone that the target drops",
	},
	{
		"offset", days.WithClock(0, Offset), days.WithClock(0, Instant),
		TimeZone, Edge, "2026-03-01 14:30:05+08:00",
		"keeps its instant on the target, but not the offset that it was written in",
	},
	{
		"far year", Dates(-4712, 9999), days,
		DateRange, Edge, "0999-01-01", "is limited to 1000-01-01 through 9999-12-31 on the target",
	},
	{
		"near year", days, Dates(1970, 2037),
		DateRange, Ordinary, "2038-12-31", "is limited to 1970-01-01 through 2037-12-31 on the target",
	},
	{
		"duration", duration, clock,
		Duration, Ordinary, "25:00:00", "holds durations of up to 838 hours on the source and a time of day on the target",
	},
	{
		"interval", Domain{Family: Interval, Hours: 1000}, Domain{Family: Interval, Hours: 240},
		Duration, Ordinary, "11 days", "holds at most 10 days on the target",
	},
	{
		"labels", enum("a", "b", "c", "d", "e", "f", "g"), enum("a"),
		Label, Ordinary, "b", "lacks 'b', 'c', 'd', 'e' and 2 more on the target",
	},
	{
		"text as labels", anyText, enum("X"),
		Label, Ordinary, "y", "holds any text on the source and only 'X' on the target",
	},
	{
		"a long label", enum("a", "long"), chars(3, UTF8),
		Length, Ordinary, "long", "has the value 'long', which is too long for the target",
	},
	{
		"a foreign label", enum("é"), chars(3, ASCII),
		Repertoire, Ordinary, "é", "has the label 'é', which the target cannot encode",
	},
	{
		"a short label", enum("four", "two"), fixedText,
		Padding, Ordinary, "two", "is filled with zero bytes to 4 bytes on the target",
	},
	{
		"family", chars(5, UTF8), Int(32, true),
		Kind, Ordinary, "x", "holds text on the source and numbers on the target",
	},
	{
		"opaque", Domain{Name: "inet"}, Domain{Name: "cidr"},
		Kind, Ordinary, "any value", "holds inet values on the source and cidr values on the target",
	},
	{
		"printed", Int(16, true), chars(5, UTF8),
		Length, Ordinary, "-32768", "needs up to 6 characters as text and has 5 on the target",
	},
	{
		"printed JSON", Domain{Family: JSON}, chars(3, UTF8),
		Length, Ordinary, `"xxx"`, "holds any number of characters on the source and up to 3 characters on the target",
	},
	{
		"element", nested(Array, Element{Domain: Int(8, true)}), nested(Array, Element{Domain: Int(8, false)}),
		Range, Ordinary, "{-1}", "has an element that can be below 0 only on the source",
	},
	{
		"a map's value",
		nested(Map, Element{Domain: days}, Element{Domain: days}),
		nested(Map, Element{Domain: days}, Element{Domain: days, NotNull: true}),
		Null, Rare, "NULL", "has a value that can be NULL only on the source",
	},
	{
		"field", nested(Struct, Element{Name: "a", Domain: days}), nested(Struct, Element{Name: "b", Domain: days}),
		Field, Ordinary, "", "has a field a that the target lacks",
	},
}

func TestFitNamesTheLikeliestLoss(t *testing.T) {
	for _, test := range lossTests {
		t.Run(test.name, func(t *testing.T) {
			want := Loss{
				Aspect:  test.aspect,
				Grade:   test.grade,
				Example: test.example,
				Detail:  test.detail,
				Nested:  len(test.source.Elements) > 0,
			}
			losses := Fit(test.source, test.target)
			if len(losses) == 0 || losses[0] != want {
				t.Errorf("got %+v\nwant first %+v", losses, want)
			}

			if got := Holds(test.source, test.target); got != (test.grade == Edge) {
				t.Errorf("Holds is %v for a loss of grade %d", got, test.grade)
			}
		})
	}
}

func TestFitFindsNoLoss(t *testing.T) {
	first := Element{Name: "a", Domain: days}
	second := Element{Name: "b", Domain: anyText}
	tests := []struct {
		name           string
		source, target Domain
	}{
		{"a wider integer", Int(16, false), Int(32, true)},
		{"an integer within the mantissa", Int(24, true), Float32(false)},
		{"fifteen digits in a double", Decimal(15, 2), Float64(false)},
		{"a boolean as a number", Domain{Family: Bool}, Decimal(1, 0)},
		{"bits as a number", Domain{Family: Bits, Chars: 8}, Int(8, false)},
		{"bits as bytes", Domain{Family: Bits, Chars: 9}, Domain{Family: Binary, Bytes: 2, Padded: true}},
		{"a UUID as bytes", Domain{Family: UUID}, Domain{Family: Binary, Bytes: 16, Padded: true}},
		{"bytes as a UUID", Domain{Family: Binary, Bytes: 16}, Domain{Family: UUID}},
		{"geometry as bytes", Domain{Name: Geometry}, Domain{Family: Binary}},
		{"bytes in text that takes any", Domain{Family: Binary}, Domain{Family: Text, Charset: UTF8, AnyBytes: true}},
		{"no room for an emoji", octets(3, UTF8), chars(3, BMP)},
		{"a duration as an interval", duration, Domain{Family: Interval, Hours: 1000}},
		{"a structure as JSON", nested(Struct, first), Domain{Family: JSON}},
		{"a set as an array", Domain{Family: Set, Labels: []string{"a"}}, nested(Array, Element{Domain: anyText})},
		{"fields in another order", nested(Struct, first, second), nested(Struct, second, first)},
		{"a field with no name", nested(Struct, first), nested(Struct, Element{Domain: days})},
	}
	for _, test := range tests {
		if losses := Fit(test.source, test.target); len(losses) > 0 {
			t.Errorf("%s: %+v", test.name, losses)
		}
	}
}

func TestFitListsEveryLossLikeliestFirst(t *testing.T) {
	tests := []struct {
		source, target Domain
		want           []Aspect
	}{
		{Domain{Family: Binary, Bytes: 8}, Domain{Family: Binary, Bytes: 4, Padded: true}, []Aspect{Length, Padding}},
		{Dates(-4712, 9999).WithClock(6, Offset), days.WithClock(0, Naive), []Aspect{Fraction, TimeZone, DateRange}},
	}
	for _, test := range tests {
		var got []Aspect
		for _, loss := range Fit(test.source, test.target) {
			got = append(got, loss.Aspect)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("got %v, want %v", got, test.want)
		}
	}
}

func TestAVeryWideDecimalHoldsAFloatingOne(t *testing.T) {
	floating := Floating(38, 126)
	if !Holds(floating, Decimal(65, 30)) {
		t.Error("thirty digits on each side of the point should lose only edge values")
	}
	if Holds(floating, Decimal(65, 29)) {
		t.Error("fewer than thirty decimals should lose ordinary values")
	}
}

func TestFitConnectorSpeaksOfTheConnector(t *testing.T) {
	reword := strings.NewReplacer("on the target", "in the connector", "the target", "the connector")
	for _, test := range lossTests {
		want := Fit(test.source, test.target)
		for i := range want {
			want[i].Detail = reword.Replace(want[i].Detail)
		}
		if got := FitConnector(test.source, test.target); !slices.Equal(got, want) {
			t.Errorf("%s: got %+v, want %+v", test.name, got, want)
		}
	}
}

func TestFitConnectorLeavesLabelsAsTheyAre(t *testing.T) {
	const want = "lacks 'on the target' in the connector"
	if got := FitConnector(enum("on the target"), enum("a"))[0].Detail; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAspectNamesAreStable(t *testing.T) {
	const want = "kind range scale precision not-a-number length expansion repertoire padding empty nul-character " +
		"date-range zero-date time-of-day fraction time-zone duration label field null"
	var names []string
	for aspect := Kind; aspect <= Null; aspect++ {
		names = append(names, aspect.String())
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
