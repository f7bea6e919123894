package proof

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var (
	trailingZeros = regexp.MustCompile(`(:\d\d)\.0+$|(:\d\d\.\d*[1-9])0+$`)
	booleanDigits = map[string]string{"t": "1", "true": "1", "f": "0", "false": "0"}
)

// canonical removes the differences in how types print one value.
func canonical(group typeGroup, printed string) string {
	switch group {
	case numberGroup:
		if digit, found := booleanDigits[printed]; found {
			return digit
		}
		if number, ok := new(big.Rat).SetString(strings.TrimSpace(printed)); ok {
			decimals, _ := number.FloatPrec()
			return number.FloatString(decimals)
		}
	case datetimeGroup, timeGroup:
		printed = strings.TrimSuffix(strings.TrimSpace(printed), "+00")
		printed = trailingZeros.ReplaceAllString(printed, "$1$2")
		return strings.TrimSuffix(printed, " 00:00:00")
	}
	return strings.TrimRight(printed, " ")
}

// same reports whether a value of this type is still what it was, as a wider type prints it.
func (t columnType) same(before, after string) bool {
	if t.sql == "float" && sameFloat(before, after) {
		return true
	}
	return canonical(t.group, before) == canonical(t.group, after)
}

// sameFloat reports whether a double prints the very bits of a float, which takes it more digits.
func sameFloat(float, double string) bool {
	narrow, narrowErr := strconv.ParseFloat(float, 32)
	wide, wideErr := strconv.ParseFloat(strings.TrimSpace(double), 64)
	return narrowErr == nil && wideErr == nil && narrow == wide
}

// The proofs on servers are only as strict as this comparison.
func TestSameTellsAValueFromItsPrinting(t *testing.T) {
	cases := []struct {
		group  typeGroup
		sql    string
		before string
		after  string
		want   bool
	}{
		{group: numberGroup, before: "3", after: "3.00", want: true},
		{group: numberGroup, before: "t", after: "1", want: true},
		{group: numberGroup, before: "9007199254740993", after: "9007199254740992"},
		{group: numberGroup, sql: "float", before: "0.1", after: "0.10000000149011612", want: true},
		{group: numberGroup, sql: "float", before: "0.1", after: "0.1000001"},
		{group: datetimeGroup, before: "2026-03-01", after: "2026-03-01 00:00:00.000+00", want: true},
		{group: timeGroup, before: "14:30:05.12", after: "14:30:05.120", want: true},
		{group: timeGroup, before: "14:30:05.12", after: "14:30:05"},
		{group: textGroup, before: "x  ", after: "x", want: true},
		{group: textGroup, before: "é", after: "?"},
	}
	for _, c := range cases {
		if got := typeOf(c.group, c.sql).same(c.before, c.after); got != c.want {
			t.Errorf("%s: same(%q, %q) = %t", c.group, c.before, c.after, got)
		}
	}
}
