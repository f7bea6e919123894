package postgreslogical

import (
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
)

// convert knows what one type's input function makes of another's output.
func (s *subscription) convert(source, target pipeline.Column) pipeline.Conversion {
	if (s.binary || s.binaryColumns[source.Column]) && !sameBinaryForm(source, target) {
		return pipeline.Conversion{Refused: "has another type on the target, and the subscription has binary = true", Exact: true}
	}

	from := source.Domain
	to := target.Domain
	for from.Family == value.Array && to.Family == value.Array {
		from = from.Elements[0].Domain
		to = to.Elements[0].Domain
	}

	// Money is printed with its currency sign.
	moneyIntoNumber := source.Type == "money" && target.Type != "money" && isNumeric(to)
	switch {
	case moneyIntoNumber || neverParses(from, to):
		return pipeline.Conversion{
			Refused: "is printed in a form that the target's type does not parse",
			Code:    "SQLSTATE 22P02",
			Exact:   true,
		}
	case storesDigits(from, to):
		return pipeline.Conversion{Altered: "is printed as text, and the target stores those digits and not the value", Exact: true}
	case takesInPart(from, to):
		return pipeline.Conversion{Silently: "is stored in part or in its printed form"}
	default:
		return pipeline.Conversion{Parses: alwaysParses(from, to)}
	}
}

func sameBinaryForm(source, target pipeline.Column) bool {
	sourceName, _ := dialect.SplitType(source.Type)
	targetName, _ := dialect.SplitType(target.Type)
	if sourceName == targetName {
		return true
	}

	// Strings and labels are sent as their characters.
	family := source.Domain.Family
	return family == target.Domain.Family && (family == value.Text || family == value.Enum)
}

func isNumeric(domain value.Domain) bool {
	return domain.Family == value.Number || domain.Family == value.Float
}

// neverParses holds for a boolean's t and f, and an array's braces.
func neverParses(from, to value.Domain) bool {
	if from.Family == value.Bool {
		return isNumeric(to) || to.Family == value.Bits
	}
	return from.Family == value.Array && to.Family == value.JSON
}

// storesDigits holds where the digits parse, as something else: the bits 101 as a hundred and one.
func storesDigits(from, to value.Domain) bool {
	if to.Family == value.Binary {
		return from.Family == value.UUID || from.Family == value.Bits
	}
	return from.Family == value.Bits && isNumeric(to)
}

// takesInPart holds where a time takes a timestamp's clock, and unlimited text takes bytes as \x and hex digits.
func takesInPart(from, to value.Domain) bool {
	if to.Family == value.Time {
		return from.Family == value.Timestamp && from.Clock
	}
	return from.Family == value.Binary && to.Family == value.Text && to.Chars == 0
}

// alwaysParses holds where any printed value is valid input, although the families differ.
func alwaysParses(from, to value.Domain) bool {
	if to.Family == value.Binary {
		return from.Family != value.Text && from.Family != value.Binary
	}
	return isNumeric(from) && to.Family == value.JSON
}
