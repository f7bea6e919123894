package rule

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var typeLoss = &Rule{
	ID:       "type-loss",
	Summary:  "Some source value does not survive: length, range, scale, fraction, time of day, label or family",
	Severity: finding.Error,
	SeverityText: "error; warning if only the time zone is lost, or if '' meets a NOT NULL column that takes it for NULL; " +
		"info for edge values",
	Problem: "A value that is too long or too large usually stops the pipeline. " +
		"Decimals, fractions of a second and the time of day are dropped with no error.",
	Cure: "Widen the target's column. Rows that were already rounded have to be copied again.",
	Errors: []string{
		"OGG-01163", "OGG-01296", "ORA-12899", "ORA-01438", "ORA-01722", "ORA-01400",
		"MySQL 1406", "MySQL 1264", "MySQL 1265", "MySQL 1292", "MySQL 13146", "SQLSTATE 22001",
		"SQLSTATE 22003", "SQLSTATE 22008", "SQLSTATE 22P02",
	},
	NeedsTarget: true,

	problems: []pipeline.ProblemKind{pipeline.LosesValues},
	column:   checkTypeLoss,
	table:    checkConnectorLosses,
}

func checkTypeLoss(pass *Pass, column *match.ColumnPair) {
	types := column.Types
	switch {
	case len(types.TypeLosses) > 0:
		facts := finding.Finding{Source: typeFact(pass.Source, column.Source), Target: typeFact(pass.Target, column.Target)}
		reportLosses(pass, column, facts, types.TypeLosses)
	case types.IsAltered():
		f := pass.ReportColumn(column, finding.Finding{
			Severity: finding.ErrorUnless(types.Conversion.Doubtful),
			Effect:   finding.Silent,
			Variant:  "altered",
			Source:   column.Source.Type,
			Target:   column.Target.Type,
			Message:  column.Source.Name + " " + types.Conversion.Altered + ", with no error.",
			Example:  types.Conversion.Example,
		})
		mendType(pass, f, column)
	case types.IsRefused() && types.LosesNothing() && column.Source.Type == column.Target.Type:
		f := finding.Finding{Source: column.Source.Type, Target: column.Target.Type}
		if column.Pair.Destination.Delivery.Convert != nil {
			stateRefusal(pass, column, &f)
			mendType(pass, pass.ReportColumn(column, f), column)
		}
	}
}

// typeFact is a type as a finding states it. A type that users define is spelled out, so that the finding changes when it does.
func typeFact(side *match.Side, column *schema.Column) string {
	userType := side.UserType(column)
	if userType == nil {
		return column.Type
	}
	return fmt.Sprintf(finding.FormatUserType, column.Type, userType.Base+strings.Join(userType.Labels, ", "))
}

// checkConnectorLosses finds the values that the connector narrows before any target sees them.
func checkConnectorLosses(pass *Pass, facts *match.Facts) {
	t := facts.Table
	if t.Route.Narrows == nil {
		return
	}
	for i := range t.Source.Columns {
		column := &t.Source.Columns[i]
		narrowing, narrows := t.Narrowing(column)
		if narrows && !t.Route.Omitted(column.Name) {
			reportConnectorLoss(pass, facts, column, narrowing)
		}
	}
}

func reportConnectorLoss(pass *Pass, facts *match.Facts, column *schema.Column, narrowing pipeline.Narrowing) {
	t := facts.Table
	domain := pass.Source.Domain(column)
	losses := value.FitConnector(*domain, narrowing.Domain)
	if len(losses) == 0 || losses[0].Grade == value.Edge {
		return
	}
	loss := losses[0]
	f := pass.ReportTable(t, finding.Finding{
		Severity: severityOf(loss.Grade),
		Effect:   finding.Silent,
		Variant:  loss.Aspect.String(),
		Column:   column.Name,
		Object:   narrowing.Setting,
		Source:   column.Type,
		Target:   narrowing.Setting,
		Message:  fmt.Sprintf("%s %s, with no error, because of %s.", column.Name, loss.Detail, narrowing.Setting),
		Example:  loss.Example,
		Probe:    t.CountWhere(t.AtRisk(column.Name, loss, domain, &narrowing.Domain)),
		Location: column.Location,
	})
	if narrowing.Intended {
		f.Severity = finding.Warning
	}
	if narrowing.Wraps && refusesNegatives(pass, facts, column) {
		f.Effect = finding.Stops
		f.Message = fmt.Sprintf("%s %s, because of %s. A larger value comes out negative, which %s.",
			column.Name, loss.Detail, narrowing.Setting, pass.Match.Stops())
	}
	pass.Fix.Follow(f, t.Source, narrowing.Fix)
}

// refusesNegatives reports whether each target of a source column fails on a negative number.
func refusesNegatives(pass *Pass, facts *match.Facts, source *schema.Column) bool {
	for _, pair := range facts.Pairs {
		if pair.Target == nil || pair.BySource(source.Name).Target == nil {
			return false
		}
		target := pass.Target.Domain(pair.BySource(source.Name).Target)
		isUnsigned := target.Min != nil && target.Min.Sign() >= 0
		if !isUnsigned || pair.OutcomeIn(dialect.OutOfRange, target).Effect != finding.Stops {
			return false
		}
	}
	return len(facts.Pairs) > 0
}
