package mysqlreplication

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
)

// The classes that hold more than one type. Any other type is a class of its own.
const (
	enumClass    = "enum"
	setClass     = "set"
	integerClass = "integer"
	realClass    = "real"
	bitClass     = "bit"
	stringClass  = "string"
)

const (
	// labelsPerEnumByte is where an ENUM starts to take a second byte.
	labelsPerEnumByte = 256
	// A SET takes a bit a label, in 1 to 4 bytes or else in 8.
	labelsPerSetByte = 8
	setSizes         = 5
)

var integersBySize = []string{"tinyint", "smallint", "mediumint", "int", "bigint"}

// wireType is a type as a row event describes it. It knows neither signs, labels nor character sets.
type wireType struct {
	// Types convert only within one class.
	class string
	// name tells the types of the numeric classes apart, and large and padded those of strings.
	name   string
	large  bool
	padded bool
	// size orders the types of a class, and scale the decimals of one size.
	size  int64
	scale int64
}

func wireTypeOf(column pipeline.Column) wireType {
	declared, _, _ := strings.Cut(column.Type, " unsigned")
	name, sizes := dialect.SplitType(declared)

	switch domain := column.Domain; {
	case domain.Family == value.Enum:
		return wireType{class: enumClass, size: int64(min(len(domain.Labels)/labelsPerEnumByte, 1))}
	case domain.Family == value.Set:
		bytes := (len(domain.Labels) + labelsPerSetByte - 1) / labelsPerSetByte
		return wireType{class: setClass, size: int64(min(bytes, setSizes))}
	case domain.Integer && name != "year":
		return wireType{class: integerClass, name: name, size: int64(slices.Index(integersBySize, name))}
	case name == "decimal":
		return wireType{class: realClass, name: name, size: int64(sizes[0]), scale: int64(sizes[1])}
	case domain.Family == value.Float:
		return wireType{class: realClass, name: name, size: int64(domain.Mantissa)}
	case domain.Family == value.Bits:
		return wireType{class: bitClass, name: name, size: domain.Chars}
	case domain.Family == value.Text || domain.Family == value.Binary:
		return wireType{class: stringClass, large: domain.Large, padded: domain.Padded, size: sizeInBytes(domain)}
	case domain.Name == "geometry":
		return wireType{class: domain.Name}
	default:
		return wireType{class: declared}
	}
}

func sizeInBytes(domain value.Domain) int64 {
	if domain.Bytes != 0 {
		return domain.Bytes
	}
	return domain.Chars * int64(domain.Charset.MaxWidth)
}

// modeToConvert returns the mode that a conversion within a class takes, or "" if the types are the same.
func modeToConvert(from, to wireType) string {
	narrows := from.size > to.size || from.size == to.size && from.scale > to.scale
	betweenDecimalAndFloat := (from.name == "decimal") != (to.name == "decimal")
	switch {
	case from == to:
		return ""
	case narrows || betweenDecimalAndFloat:
		return allLossy
	default:
		return allNonLossy
	}
}
