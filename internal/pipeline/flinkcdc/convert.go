package flinkcdc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// sentAs returns the values of the type in which Flink CDC carries a column.
func (j *job) sentAs(column pipeline.Column) value.Domain {
	domain := column.Domain
	switch {
	case j.sendsAsBoolean(domain), domain.Family == value.Bits && domain.Chars == 1:
		return value.Domain{Family: value.Bool}
	case domain.Family == value.Bits:
		return value.Domain{Family: value.Binary}
	case domain.Family == value.Number:
		return j.numberSentAs(column)
	case domain.Family == value.Interval:
		return value.Int(longBits, true)
	case slices.Contains(sentAsText, domain.Family):
		return value.Domain{Family: value.Text}
	default:
		return domain
	}
}

var sentAsText = []value.Family{value.Enum, value.JSON, value.UUID, value.XML, value.Opaque}

const (
	intBits  = 32
	longBits = 64
	// unsignedLongDigits is the precision of the DECIMAL that holds an unsigned BIGINT.
	unsignedLongDigits = 20
)

func (j *job) numberSentAs(column pipeline.Column) value.Domain {
	domain := column.Domain
	switch {
	case strings.HasPrefix(column.Type, "year"):
		return value.Int(intBits, true)
	case domain.Integer:
		return signedHolding(domain)
	case j.source.Family == schema.Oracle && domain.Scale <= 0:
		return value.Int(longBits, true)
	case j.connector.Is("decimal.handling.mode", "double"):
		return value.Float64(true)
	case j.connector.Is("decimal.handling.mode", "string"), j.source.Family == schema.MySQL && digitsOf(domain) > mostDigits:
		return value.Domain{Family: value.Text}
	default:
		return domain
	}
}

func digitsOf(decimal value.Domain) int { return decimal.WholeDigits() + decimal.Scale }

// signedHolding is the smallest of Flink's types for an integer.
func signedHolding(integer value.Domain) value.Domain {
	for bits := uint(8); bits <= longBits; bits *= 2 {
		if signed := value.Int(bits, true); value.Holds(integer, signed) {
			return signed
		}
	}
	return value.Decimal(unsignedLongDigits, 0)
}

// convertExactly is for a sink that hands each value to the table's writer as it is.
func (j *job) convertExactly(source, target pipeline.Column) pipeline.Conversion {
	sent := j.sentAs(source)
	if !j.sinkHasType(source.Domain) || j.isWrittenAs(sent, target.Domain) {
		return pipeline.Conversion{}
	}
	return pipeline.Conversion{
		Refused: fmt.Sprintf("is sent in the source's type, which the sink does not convert to %s", target.Type),
		Fix:     pipeline.Tell("unless the two get one type, cast %s to the target's in a transform", source.Name),
	}
}

func (j *job) isWrittenAs(sent, target value.Domain) bool {
	switch {
	case sent.Family != target.Family:
		return false
	case sent.Family == value.Number && sent.Integer:
		// Iceberg has no integer below 32 bits.
		if j.sink == icebergSink && value.Holds(sent, value.Int(intBits, true)) {
			sent = value.Int(intBits, true)
		}
		return target.Integer && target.Max.Cmp(sent.Max) == 0
	case sent.Family == value.Number:
		return !target.Integer && sent.Scale == target.Scale && value.Holds(sent, target)
	default:
		return sent.Mantissa == target.Mantissa && sent.Clock == target.Clock
	}
}

// coerce is for a sink that converts a value only to a wider type, and else writes NULL. It does not enforce a length.
func (j *job) coerce(source, target pipeline.Column) pipeline.Conversion {
	sent := j.sentAs(source)
	if !j.sinkHasType(source.Domain) || !j.sourceReads(source) || coerces(sent, target.Domain) {
		return pipeline.Conversion{IgnoresLength: true}
	}
	conversion := pipeline.Conversion{
		Altered:  fmt.Sprintf("is written as NULL or false whatever its value, since the sink does not convert it to %s", target.Type),
		Silently: "becomes NULL",
	}
	if j.sendsAsBoolean(source.Domain) {
		conversion.Fix = pipeline.Tell("set %s: false", hopBoolean)
	}
	return conversion
}

func coerces(sent, target value.Domain) bool {
	switch target.Family {
	case value.Text, value.Binary:
		return true
	case value.Number:
		return sent.Family == value.Number && (!target.Integer || sent.Integer && value.Holds(sent, target))
	case value.Float:
		return sent.Family == value.Number || sent.Family == value.Float && sent.Mantissa <= target.Mantissa
	case value.Timestamp:
		return sent.Family == value.Timestamp && (target.Clock || !sent.Clock)
	default:
		return sent.Family == target.Family
	}
}

// convertToJSON is for the Doris sink, which leaves some values to its JSON library.
func (j *job) convertToJSON(source, _ pipeline.Column) pipeline.Conversion {
	switch {
	case source.Domain.Family == value.Binary:
		return pipeline.Conversion{
			Altered: "arrives in base 64, which is a third longer",
			Fix:     pipeline.Tell("have the readers of %s decode it, and accept the finding in a baseline", source.Name),
		}
	case source.Domain.Family == value.Timestamp && j.sendsOffset(source.Domain):
		return pipeline.Conversion{
			Altered: "is sent as a number of milliseconds, which is no date to Doris",
			Fix:     pipeline.Tell("cast %s to TIMESTAMP in a transform", source.Name),
		}
	default:
		return pipeline.Conversion{}
	}
}
