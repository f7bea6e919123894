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
	SeverityText: "error; warning if only old rows can be NULL; the reverse is info, and an error with --cutover",
	Problem:      "The first NULL stops the pipeline, or is stored as a default or a zero.",
	Cure:         "Let the target's column be NULL.",
	Errors:       []string{"ORA-01400", "ORA-01407", "MySQL 1048", "SQLSTATE 23502"},
	NeedsTarget:  true,

	pair:   checkPartitionNulls,
	column: checkNullability,
}

func checkNullability(pass *Pass, column *match.ColumnPair) {
	sourceRefuses := pass.Source.RefusesNull(column.Source)
	targetRefuses := pass.Target.RefusesNull(column.Target)
	switch {
	case column.Source.OldNulls:
		if targetRefuses {
			reportOldNulls(pass, column)
		}
	case sourceRefuses && !targetRefuses:
		f := pass.ReportColumn(column, finding.Finding{
			Severity: finding.Info,
			Source:   finding.FactNotNull,
			Target:   finding.FactNull,
			Message:  column.Source.Name + " can be NULL only on the target.",
		})
		// Where an empty string arrives as NULL, the column has to take it.
		keepsEmpty := pass.Target.Domain(column.Target).NoEmpty && !pass.Source.Domain(column.Source).NoEmpty
		if pass.IsCutover(column.Pair) && !keepsEmpty && column.Target.Generated == "" {
			raiseForCutover(f, finding.Silent, takesRefusedRows)
			pass.Fix.RefuseNull(f, column)
		}
	case targetRefuses && !sourceRefuses && column.Target.Generated == "":
		reportRefusedNull(pass, column)
	}
}

func reportOldNulls(pass *Pass, column *match.ColumnPair) {
	name := column.Source.Name
	outcome := column.Pair.Outcome(dialect.NullRefused)
	f := pass.ReportColumn(column, finding.Finding{
		Severity: finding.Warning,
		Effect:   outcome.Effect,
		Variant:  "not-valid",
		Source:   finding.FactOldNulls,
		Target:   finding.FactNotNull,
		Message:  fmt.Sprintf("%s is NOT NULL on the source only for new rows. In a first copy, an older NULL %s.", name, outcome.Text),
		Example:  "NULL",
		Probe:    column.Pair.Table.CountWhere(pass.Source.Dialect.IsNull(name)),
	})
	pass.Fix.AllowNull(f, column)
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
