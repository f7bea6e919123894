package awsdms

import (
	"encoding/json"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// filter lets a row through if its column meets any of the conditions.
type filter struct {
	Column     string `json:"column-name"`
	Conditions []struct {
		Operator string          `json:"filter-operator"`
		Value    json.RawMessage `json:"value"`
		Start    json.RawMessage `json:"start-value"`
		End      json.RawMessage `json:"end-value"`
	} `json:"filter-conditions"`
}

// filterOperators are written as in SQL.
var filterOperators = map[string]string{
	"eq": "= {value}", "noteq": "<> {value}", "lte": "<= {value}", "ste": "<= {value}", "gte": ">= {value}",
	"between": "BETWEEN {start} AND {end}", "notbetween": "NOT BETWEEN {start} AND {end}",
	"null": "IS NULL", "notnull": "IS NOT NULL",
}

func (f filter) asRowFilter() pipeline.RowFilter {
	var alternatives []string
	for _, c := range f.Conditions {
		form, isKnown := filterOperators[c.Operator]
		if !isKnown {
			return pipeline.RowFilter{}
		}
		operands := strings.NewReplacer("{value}", operand(c.Value), "{start}", operand(c.Start), "{end}", operand(c.End))
		alternatives = append(alternatives, f.Column+" "+operands.Replace(form))
	}
	return pipeline.RowFilter{Condition: dialect.AnyOf(alternatives)}
}

// operand writes a JSON string as SQL does, and leaves a number as it is.
func operand(written json.RawMessage) string {
	var text string
	if json.Unmarshal(written, &text) != nil {
		return string(written)
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
