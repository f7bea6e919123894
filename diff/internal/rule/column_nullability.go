package rule

import (
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/dialect"
)

var columnNullability = &Rule{
	ID:           "column-nullability",
	Summary:      "The target refuses NULLs that the source allows",
	Severity:     finding.Error,
	SeverityText: "error; the reverse is info",
	Problem:      "The first NULL stops the pipeline, or is stored as a default or a zero.",
	Cure:         "Let the target's column be NULL.",
	Errors:       []string{"ORA-01400", "ORA-01407", "MySQL 1048", "SQLSTATE 23502"},
	NeedsTarget:  true,

	column: checkNullability,
}

func checkNullability(pass *Pass, column *match.ColumnPair) {
	sourceRefuses := pass.Source.RefusesNull(column.Source)
	targetRefuses := pass.Target.RefusesNull(column.Target)
	switch {
	case sourceRefuses && !targetRefuses:
		pass.ReportColumn(column, finding.Finding{
			Severity: finding.Info,
			Source:   finding.FactNotNull,
			Target:   finding.FactNull,
			Message:  column.Source.Name + " can be NULL only on the target.",
		})
	case targetRefuses && !sourceRefuses && column.Target.Generated == "":
		reportRefusedNull(pass, column)
	}
}

func reportRefusedNull(pass *Pass, column *match.ColumnPair) {
	pair := column.Pair
	domain := pass.Target.Domain(column.Target)
	outcome := pair.OutcomeIn(dialect.NullRefused, domain)
	if column.Target.DefaultOnNull {
		outcome = match.Outcome{Effect: finding.Silent, Text: "is replaced by the default, with no error"}
	}

	severity := finding.Error
	// Where an array cannot be NULL at all, NULL arriving as an empty one is an edge value.
	if outcome.Effect == finding.Silent && len(domain.Elements) > 0 && pair.IsWarehouse() {
		severity = finding.Info
		outcome.Text = "arrives as an empty value"
	}

	name := column.Source.Name
	f := pass.ReportColumn(column, finding.Finding{
		Severity: severity,
		Effect:   outcome.Effect,
		Source:   finding.FactNull,
		Target:   finding.FactNotNull,
		Message:  fmt.Sprintf("%s can be NULL only on the source. A NULL %s.", name, outcome.Text),
		Example:  "NULL",
		Probe:    pair.Table.CountWhere(pass.Source.Dialect.IsNull(name)),
	})
	if severity == finding.Error {
		pass.Fix.AllowNull(f, column)
	}
}
