package flinkcdc

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	// mostDigits is the precision of Flink's widest DECIMAL.
	mostDigits = 38
	// largestDecimalScale is the largest scale at which a wider number is still sent as a DECIMAL.
	largestDecimalScale = 36
	// oracleNumberScale is the scale that such a number gets from the Oracle source; others give it none.
	oracleNumberScale = 19
	// millisecondDigits is the fraction that it keeps of a time.
	millisecondDigits = 3
)

// narrows gives the values that survive Flink CDC's own types.
func (j *job) narrows(column pipeline.Column) (narrowing pipeline.Narrowing, narrows bool) {
	switch {
	case j.sendsAsBoolean(column.Domain):
		return pipeline.Narrowing{
			Domain:   value.Domain{Family: value.Bool},
			Setting:  hopBoolean,
			Intended: true,
			Fix:      pipeline.Tell("set %s: false, unless the column is a boolean", hopBoolean),
		}, true
	case j.overflowsDecimal(column) && j.source.Family == schema.Oracle:
		return j.decimalHop(column), !j.connector.Is("decimal.handling.mode", "string")
	case !j.sinkHasType(column.Domain):
		return pipeline.Narrowing{}, false
	case column.Domain.Family == value.Time && column.Domain.Zone == value.Naive:
		return keepsFraction(column, millisecondDigits, hopMilliseconds), true
	case column.Domain.Family == value.Timestamp && j.sink == starRocksSink:
		return keepsFraction(column, 0, hopWholeSeconds), true
	default:
		return j.reader.Narrows(column)
	}
}

func (j *job) sendsAsBoolean(domain value.Domain) bool {
	return domain.Flag && !j.settings.Is(hopBoolean, "false")
}

func keepsFraction(column pipeline.Column, digits int, why string) pipeline.Narrowing {
	kept := column.Domain
	kept.Fraction = min(kept.Fraction, digits)
	return pipeline.Narrowing{
		Domain:  kept,
		Setting: why,
		Fix:     pipeline.Tell("if the fraction of %s matters, have a transform or the source send it as text", column.Name),
	}
}

// overflowsDecimal reports whether a number is forced into a DECIMAL that is too small.
// The MySQL source sends such a one as text.
func (j *job) overflowsDecimal(column pipeline.Column) bool {
	domain := column.Domain
	if domain.Family != value.Number || j.source.Family == schema.MySQL {
		return false
	}
	if domain.Scale == value.AnyScale && !strings.HasPrefix(column.Type, "FLOAT") {
		return true
	}
	return domain.WholeDigits()+domain.Scale > mostDigits && domain.Scale <= largestDecimalScale
}

func (j *job) decimalHop(column pipeline.Column) pipeline.Narrowing {
	scale := 0
	otherCure := ", or set debezium.decimal.handling.mode: string"
	if j.source.Family == schema.Oracle {
		scale = oracleNumberScale
		otherCure = ""
	}
	return pipeline.Narrowing{
		Domain:  value.Decimal(mostDigits, scale),
		Setting: fmt.Sprintf(hopDecimal, scale),
		Fix:     pipeline.Tell("give %s a precision of at most %d and a scale on the source%s", column.Name, mostDigits, otherCure),
	}
}
