package proof

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

var (
	zeroFraction = regexp.MustCompile(`(:\d\d)\.0+$|(:\d\d\.\d*[1-9])0+$`)
	booleans     = map[string]string{"t": "1", "true": "1", "f": "0", "false": "0"}
)

// canonical removes the differences in how types print one value.
func canonical(group, printed string) string {
	switch group {
	case "number":
		if digit, found := booleans[printed]; found {
			return digit
		}
		if n, ok := new(big.Rat).SetString(strings.TrimSpace(printed)); ok {
			digits, _ := n.FloatPrec()
			return n.FloatString(digits)
		}
	case "moment", "clock":
		printed = strings.TrimSuffix(strings.TrimSpace(printed), "+00")
		return strings.TrimSuffix(zeroFraction.ReplaceAllString(printed, "$1$2"), " 00:00:00")
	}
	return strings.TrimRight(printed, " ")
}

// same reports whether a value of this type is still what it was, as a wider type prints it.
func (t columnType) same(before, now string) bool {
	if was, err := strconv.ParseFloat(before, 32); t.sql == "float" && err == nil && must(strconv.ParseFloat(strings.TrimSpace(now), 64)) == was {
		return true // the same bits, with a double's digits
	}
	return canonical(t.group, before) == canonical(t.group, now)
}
