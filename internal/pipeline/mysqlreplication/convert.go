package mysqlreplication

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
)

func (r replica) convert(source, target pipeline.Column) pipeline.Conversion {
	from := wireTypeOf(source)
	to := wireTypeOf(target)
	if from.class != to.class {
		return r.refuse("has a type on the target that row events never convert to")
	}

	intoLargeText := target.Domain.Family == value.Text && target.Domain.Large && !source.Domain.Large
	if intoLargeText {
		to.size *= int64(target.Domain.Charset.MaxWidth) // the replica takes a TEXT's bytes for characters
	}

	mode := modeToConvert(from, to)
	converted := mode != ""
	if converted && !r.has(mode) {
		return r.refuse("is laid out otherwise on the target, and " + conversionsKey + " lacks " + strings.ToUpper(mode))
	}

	conversion := pipeline.Conversion{RawBytes: true, Silently: "is cut, clamped or read with the other sign"}
	paddedIntoBinary := source.Domain.Family == value.Text && source.Domain.Padded && target.Domain.Family == value.Binary
	switch {
	case len(source.Domain.Labels) > 0:
		conversion.Silently = "arrives as another label or as an empty one"
		conversion.Altered, conversion.Example = movedLabel(source.Domain.Labels, target.Domain.Labels)
	case converted && paddedIntoBinary:
		conversion.Altered = "is filled up with zero bytes when it is converted"
		conversion.Example = "x"
	case converted && from.class == integerClass:
		conversion.Altered, conversion.Example = r.misreadSign(source.Domain, target.Domain)
	}
	conversion.Exact = conversion.Altered != "" || !r.has(allNonLossy)
	return conversion
}

func (r replica) refuse(why string) pipeline.Conversion {
	return pipeline.Conversion{Refused: why, Code: r.refusalCode, Exact: true}
}

// movedLabel describes the first label whose number means another on the target, since labels travel as their numbers.
func movedLabel(source, target []string) (altered, example string) {
	for i := range min(len(source), len(target)) {
		if source[i] != target[i] {
			return fmt.Sprintf("travels as a label's number, so '%s' arrives as '%s'", source[i], target[i]), source[i]
		}
	}
	return "", ""
}

// misreadSign describes a converted integer that is read with the wrong sign. The event has none,
// so MySQL goes by its setting, and MariaDB by the target's column too.
func (r replica) misreadSign(source, target value.Domain) (altered, example string) {
	isUnsigned := source.Min.Sign() == 0
	unsignedBySetting := r.has(allUnsigned) && !r.has(allSigned)
	readAsUnsigned := unsignedBySetting || r.isMariaDB && target.Min.Sign() == 0

	switch {
	case isUnsigned && !readAsUnsigned:
		return "is unsigned, and is read as signed when it is converted, so the upper half of its values turns negative",
			value.Numeral(source.Max)
	case !isUnsigned && readAsUnsigned:
		return "is signed, and is read as unsigned when it is converted, so negative values turn large", "-1"
	default:
		return "", ""
	}
}
