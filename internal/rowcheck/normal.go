package rowcheck

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/driftcheck/driftcheck/internal/value"
)

// exactDigits is how many digits survive the trip through a double, so that a number with no more is in its shortest form.
const exactDigits = 15

// normalNumber writes a number with no exponent, and no zero that it can do without.
func (c *Column) normalNumber(text []byte) []byte {
	family := c.Domain.Family
	if family == value.Bits {
		if number, isNumber := new(big.Int).SetString(string(text), 2); isNumber {
			return number.Append(nil, 10)
		}
	}
	needsRounding := family == value.Float && (c.Single || len(text) > exactDigits)
	if point, isPlain := findPoint(text); isPlain && !needsRounding {
		return trimDecimals(text, point)
	}

	switch word := strings.ToLower(strings.TrimSpace(string(text))); word {
	case "t", "true":
		return []byte("1")
	case "f", "false":
		return []byte("0")
	case "nan", "-nan":
		return []byte("NaN")
	case "inf", "+inf", "infinity":
		return []byte("Infinity")
	case "-inf", "-infinity":
		return []byte("-Infinity")
	default:
		if family == value.Float {
			return c.normalFloat(word, text)
		}
		return normalDecimal(word, text)
	}
}

// findPoint reports whether a number is in the usual form, such as -12.50. The point is at the length if there is none.
func findPoint(text []byte) (point int, isPlain bool) {
	start := 0
	if text[0] == '-' {
		start = 1
	}
	point = len(text)
	for i := start; i < len(text); i++ {
		if text[i] == '.' && point == len(text) {
			point = i
		} else if text[i] < '0' || text[i] > '9' {
			return 0, false
		}
	}
	wholeDigits := point - start
	return point, wholeDigits == 1 || wholeDigits > 1 && text[start] != '0'
}

func trimDecimals(text []byte, point int) []byte {
	if point < len(text) {
		text = trimEnd(trimEnd(text, '0'), '.')
	}
	if string(text) == "-0" {
		return text[1:]
	}
	return text
}

func (c *Column) normalFloat(word string, text []byte) []byte {
	size := 64
	if c.Domain.Mantissa == value.SingleMantissa {
		size = 32
	}
	number, err := strconv.ParseFloat(word, size)
	switch {
	case err != nil:
		return text
	case number == 0:
		return []byte("0")
	case c.Single && float64(float32(number)) == number:
		size = 32
	}
	return strconv.AppendFloat(nil, number, 'f', -1, size)
}

// decimal has an exponent that is short enough to be written out.
var decimal = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?$`)

func normalDecimal(word string, text []byte) []byte {
	if !decimal.MatchString(word) {
		return text
	}
	number, _ := new(big.Rat).SetString(word)
	digits, _ := number.FloatPrec()
	return []byte(number.FloatString(digits))
}

// The lengths of 2027-03-01 and of 2027-03-01 14:30:05.
const (
	dateLength   = 10
	secondLength = 19
)

// normalMoment writes a moment in UTC with no zone, no zeros at the end of its fraction, and midnight as a date.
func normalMoment(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte(" "))
	if len(text) <= dateLength {
		return text
	}
	if text[dateLength] == 'T' {
		if at, err := time.Parse(time.RFC3339Nano, string(text)); err == nil {
			text = []byte(at.UTC().Format("2006-01-02 15:04:05.999999999"))
		} else {
			text = bytes.Replace(text, []byte("T"), []byte(" "), 1)
		}
	}
	text = trimFraction(bytes.TrimSuffix(text, []byte("+00")))
	return bytes.TrimSuffix(text, []byte(" 00:00:00"))
}

// trimFraction takes the zeros off the end of a time's fraction of a second.
func trimFraction(text []byte) []byte {
	if text[len(text)-1] != '0' {
		return text
	}
	point := bytes.LastIndexByte(text, '.')
	if point < 0 || bytes.ContainsAny(text[point:], "+-") {
		return text
	}
	return trimEnd(trimEnd(text, '0'), '.')
}

func (c *Column) normalUUID(text []byte) []byte {
	const size = 16
	id := text
	if c.Domain.Family != value.Binary {
		if c.Domain.Family == value.UUID && bytes.IndexFunc(text, unicode.IsUpper) < 0 {
			return text
		}
		var err error
		id, err = hex.DecodeString(strings.ReplaceAll(strings.Trim(string(text), "{}"), "-", ""))
		if err != nil {
			return text
		}
	}
	if len(id) != size {
		return text
	}
	return fmt.Appendf(nil, "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}

// normalJSON sorts the keys, and spells each string and each number in one way.
func normalJSON(text []byte) []byte {
	if !json.Valid(text) {
		return text
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return nextJSON(decoder)
}

// nextJSON reads one value of a text that is known to be valid.
func nextJSON(decoder *json.Decoder) []byte {
	token, _ := decoder.Token()
	number, isNumber := token.(json.Number)
	if isNumber {
		return normalDecimal(strings.ToLower(string(number)), []byte(number))
	}
	opening, opens := token.(json.Delim)
	if !opens {
		scalar, _ := json.Marshal(token)
		return scalar
	}

	var items [][]byte
	members := map[string][]byte{}
	for decoder.More() {
		item := nextJSON(decoder)
		if opening == '{' {
			members[string(item)] = nextJSON(decoder) // of two with one key, the last counts
		} else {
			items = append(items, item)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		items = append(items, slices.Concat([]byte(key+":"), members[key]))
	}
	closing, _ := decoder.Token()
	return fmt.Appendf(nil, "%v%s%v", opening, bytes.Join(items, []byte(",")), closing)
}
