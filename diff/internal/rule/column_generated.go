package rule

import (
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

var columnGenerated = &Rule{
	ID:           "column-generated",
	Summary:      "A column is computed on one side only",
	Severity:     finding.Error,
	SeverityText: "error where the write fails or the value is not sent",
	Problem: "A target refuses values for a column that it computes or always numbers itself. " +
		"A source often leaves computed columns out of its log, so a plain target column stays NULL.",
	Cure:        "Compute the column on both sides or on neither, and make an identity column BY DEFAULT.",
	Errors:      []string{"ORA-54013", "ORA-32795", "MySQL 3105", "SQLSTATE 428C9"},
	NeedsTarget: true,

	column: checkGenerated,
}

func checkGenerated(pass *Pass, column *match.ColumnPair) {
	source := column.Source
	target := column.Target
	isSentAsComputed := source.Generated != "" && pass.Pipeline.SendsGenerated && pass.Match.IsSent(source)
	switch {
	case isSentAsComputed && target.Generated != "":
		outcome := column.Pair.OutcomeIn(dialect.WritesGenerated, pass.Target.Domain(target))
		f := pass.ReportColumn(column, finding.Finding{
			Severity: finding.Error,
			Effect:   outcome.Effect,
			Variant:  "sent",
			Source:   finding.FactPublished,
			Target:   finding.FactComputed,
			Message: fmt.Sprintf("%s is computed on both sides, and its values are sent. The first row %s.",
				source.Name, pass.Match.Stops()),
		})
		pass.Fix.StoreValues(f, column)
	case source.Generated != "" && target.Generated != "":
		// Across engines, the same computation is often spelled otherwise.
		if pass.Match.SameFamily() && !pass.Match.SameExpression(source.Generated, target.Generated) {
			pass.ReportColumn(column, finding.Finding{
				Severity: finding.Warning,
				Effect:   finding.Silent,
				Source:   source.Generated,
				Target:   target.Generated,
				Message:  source.Name + " is computed by another expression on the target, so its values can differ.",
			})
		}
	case source.Generated != "":
		reportComputedOnSource(pass, column)
	case target.Generated != "":
		outcome := column.Pair.OutcomeIn(dialect.WritesGenerated, pass.Target.Domain(target))
		f := pass.ReportColumn(column, finding.Finding{
			Severity: finding.Error,
			Effect:   outcome.Effect,
			Source:   finding.FactStored,
			Target:   finding.FactComputed,
			Message:  fmt.Sprintf("%s is computed on the target. The source's value %s.", source.Name, outcome.Text),
		})
		pass.Fix.StoreValues(f, column)
	case target.Identity == schema.IdentityAlways && source.Identity != schema.IdentityAlways && !pass.Pipeline.OverridesIdentity:
		f := pass.ReportColumn(column, finding.Finding{
			Severity: finding.Error,
			Effect:   finding.Stops,
			Source:   finding.FactStored,
			Target:   finding.FactAlwaysIdentity,
			Message:  fmt.Sprintf("%s is always numbered by the target. The source's value %s.", source.Name, pass.Match.Stops()),
		})
		pass.Fix.StoreValues(f, column)
	}
}

func reportComputedOnSource(pass *Pass, column *match.ColumnPair) {
	source := column.Source
	f := finding.Finding{Source: finding.FactComputed, Target: finding.FactStored}
	if pass.Match.IsSent(source) {
		f.Severity = finding.Info
		f.Message = source.Name + " is computed on the source, and its values are sent."
		pass.ReportColumn(column, f)
		return
	}

	f.Severity = finding.Error
	f.Effect = finding.Silent
	f.Message = source.Name + " is computed on the source, which does not log its values, so it stays empty on the target."
	advice := fmt.Sprintf("replace the target's %s by a column computed as %s", column.Target.Name, source.Generated)
	pass.Fix.Advise(pass.ReportColumn(column, f), advice)
}
