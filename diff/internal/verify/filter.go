package verify

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

// pipelineFilter is the condition for the source's rows that the pipeline sends. Where that cannot be written,
// the rows that the target lacks are not judged, unless the user has said which to look at.
func (v *Verification) pipelineFilter(t *table, pair *match.Pair) string {
	var conditions []string
	for _, filter := range slices.Concat(pair.Table.Route.Filters, pair.Destination.Delivery.Filters) {
		condition := v.match.Source.Dialect.Expression(filter.Condition)
		if !filter.IsSQL {
			condition = v.asSQL(pair, filter.Condition)
		}
		conditions = append(conditions, condition)
		if condition == "" && v.options.Where == "" {
			t.IgnoresMissing = true
			v.NotChecked.Add("missing rows of "+pair.Source.Name, "the pipeline has a filter that is no plain SQL; say it with --where")
		}
	}
	return dialect.AllOf(conditions...)
}

// plainWords mean the same in every product's filters as in SQL.
var plainWords = []string{"AND", "OR", "NOT", "IS", "NULL", "IN", "BETWEEN", "(", ")", ",", "=", "<>", "<", ">", "<=", ">=", "-"}

// asSQL writes a product's filter for the source's server, or gives "" if it has more than comparisons.
func (v *Verification) asSQL(pair *match.Pair, condition string) string {
	d := v.match.Source.Dialect
	var sql strings.Builder
	for _, token := range ddl.Tokenize(d.Syntax, condition) {
		if token.Spaced {
			sql.WriteByte(' ')
		}
		switch column := match.FindColumn(pair.Source, token.Text); {
		case token.Kind == ddl.Number, token.IsAny(plainWords...):
			sql.WriteString(token.Raw)
		case token.Kind == ddl.String && strings.HasPrefix(token.Raw, "'"):
			sql.WriteString(d.Literal(token.Text))
		case token.IsName() && column != nil:
			sql.WriteString(d.Quote(column.Name))
		default:
			return ""
		}
	}
	return sql.String()
}

// withoutDeleted is the condition for the target's rows that a sink has not marked as deleted.
func (v *Verification) withoutDeleted(pair *match.Pair) string {
	d := v.match.Target.Dialect
	var conditions []string
	for _, column := range pair.TargetOnlyColumns() {
		name := strings.ToLower(column.Target.Name)
		quoted := d.Quote(column.Target.Name)
		isControl := pair.IsControlColumn(column.Target.Name)
		marksDeletion := name == "__deleted" || isControl && strings.Contains(name, "delete")
		family := v.match.Target.Domain(column.Target).Family
		switch {
		case isControl && strings.HasSuffix(name, "sign"):
			conditions = append(conditions, quoted+" > 0")
		case !marksDeletion:
			continue
		case family == value.Text:
			conditions = append(conditions, "COALESCE("+quoted+", 'false') <> 'true'")
		case family == value.Bool:
			conditions = append(conditions, "NOT COALESCE("+quoted+", FALSE)")
		case family == value.Number:
			conditions = append(conditions, "COALESCE("+quoted+", 0) = 0")
		}
	}
	return dialect.AllOf(conditions...)
}
