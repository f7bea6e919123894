package partition

import (
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

// The words that the model's bounds may hold in place of a value.
const (
	nullLiteral = "NULL"
	minLiteral  = "MINVALUE"
	maxLiteral  = "MAXVALUE"
)

// parsePoint reads a bound. It notes in Unknown a literal that it cannot evaluate.
func (l *Level) parsePoint(literals []string) Point {
	var point Point
	for i, literal := range literals {
		parsed, known := l.parseScalar(literal, l.family(i))
		if !known {
			l.Unknown = literal
		}
		point.key = append(point.key, parsed)
	}
	return point
}

// family is the kind of value in one part of the key.
func (l *Level) family(part int) value.Family {
	if part >= len(l.domains) {
		return value.Opaque
	}
	return l.domains[part].Family
}

func (l *Level) parseScalar(literal string, family value.Family) (parsed scalar, known bool) {
	switch literal {
	case minLiteral:
		return minValue, true
	case maxLiteral:
		return maxValue, true
	}

	text, quoted := dialect.Unquote(literal)
	switch family {
	case value.Bool:
		return parseBool(text), true
	case value.Text, value.Enum:
		return scalar{text: strings.TrimRight(text, " ")}, true
	case value.Timestamp:
		return l.parseDate(text)
	}

	// Where the type is not known, eight characters are more likely a number than a date.
	mayBeDate := family == value.Opaque && l.dateFunction == "" && len(text) != len("20260131")
	if mayBeDate {
		if moment, isTime := value.ParseTime(text); isTime {
			return wholeNumber(moment.Unix()), true
		}
	}

	number, isNumber := value.ParseNumber(text)
	switch {
	case isNumber && l.dateFunction != "":
		return l.dateFunction.startOf(number), true
	case isNumber:
		return scalar{number: number}, true
	}
	return scalar{text: text}, quoted && family != value.Number
}

// parseBool takes 1, t and true, in either case, as 1.
func parseBool(text string) scalar {
	if text != "" && strings.ContainsRune("1tT", rune(text[0])) {
		return wholeNumber(1)
	}
	return wholeNumber(0)
}

func (l *Level) parseDate(text string) (parsed scalar, known bool) {
	switch {
	case text == "-infinity", strings.HasPrefix(text, "0000-"):
		return minValue, true
	case text == "infinity":
		return maxValue, true
	case l.dateFunction != "":
		if number, isNumber := value.ParseNumber(text); isNumber {
			return l.dateFunction.startOf(number), true
		}
	default:
		if moment, isTime := value.ParseTime(text); isTime {
			return wholeNumber(moment.Unix()), true
		}
	}
	return scalar{text: text}, false
}

// Literals writes a point as values of the key's columns.
func (l *Level) Literals(point Point) []string {
	literals := make([]string, max(len(l.domains), 1))
	for i := range literals {
		// The ends of the line have one value, which stands for every column.
		part := point.key[min(i, len(point.key)-1)]
		literals[i] = part.literal(l.family(i))
	}
	return literals
}

func (s scalar) literal(family value.Family) string {
	switch {
	case s.infinite < 0:
		return minLiteral
	case s.infinite > 0:
		return maxLiteral
	case s.number == nil:
		return "'" + strings.ReplaceAll(s.text, "'", "''") + "'"
	case family == value.Timestamp:
		return ddl.TimeLiteral(s.time())
	}
	return value.Numeral(s.number)
}

// Bound writes a point as a partition's bound, which may be a function of the date.
func (l *Level) Bound(point Point) []string {
	if l.dateFunction == "" || point.Open() {
		return l.Literals(point)
	}
	return []string{strconv.FormatInt(l.dateFunction.roundUp(point.Time()), 10)}
}
