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
)

// narrows gives the values that survive Flink CDC's own types.
func (j *job) narrows(column pipeline.Column) (narrowing pipeline.Narrowing, narrows bool) {
	switch {
	case column.Domain.Flag && !j.settings.Is(hopBoolean, "false"):
		return pipeline.Narrowing{
			Domain:  value.Domain{Family: value.Bool},
			Setting: hopBoolean,
			Fix:     pipeline.Tell("set %s: false, unless the column is a boolean", hopBoolean),
		}, true
	case j.overflowsDecimal(column):
		return j.decimalHop(column), !j.connector.Is("decimal.handling.mode", "string")
	default:
		return j.reader.Narrows(column)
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

// sinkLimits lists the columns that the sink has no type for.
func (j *job) sinkLimits(table *schema.Table, omitted func(column string) bool) []pipeline.Problem {
	if j.sink != starRocksSink {
		return nil
	}

	var problems []pipeline.Problem
	for i := range table.Columns {
		column := &table.Columns[i]
		if starRocksHasType(j.source.DomainOf(column)) || omitted(column.Name) {
			continue
		}
		problems = append(problems, pipeline.Problem{
			Kind:    pipeline.CannotCapture,
			Variant: variantSinkType,
			Stops:   true,
			Column:  column.Name,
			Source:  column.Type,
			Message: column.Name + " is " + column.Type + ", which the StarRocks sink has no type for, so the job fails.",
			Fix:     pipeline.Tell("cast %s to STRING in a transform, or leave it out", column.Name),
		})
	}
	return problems
}

func starRocksHasType(domain value.Domain) bool {
	isCollection := domain.Family == value.Array || domain.Family == value.Set
	keepsOffset := domain.Family == value.Timestamp && domain.Zone == value.Offset
	return !isCollection && !keepsOffset
}
