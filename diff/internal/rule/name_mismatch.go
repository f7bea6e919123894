package rule

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

var nameMismatch = &Rule{
	ID:           "name-mismatch",
	Summary:      "On one case-sensitive engine, two names match only ignoring case",
	Severity:     finding.Warning,
	SeverityText: "warning; error if ambiguous, or if the pipeline takes only one spelling",
	Problem: "A quoted lower-case name and an unquoted one are different objects. " +
		"Some pipelines fall back on a case-blind match and some do not.",
	Cure:        "Rename the target's table or column to the source's exact name.",
	NeedsTarget: true,

	destination: checkTableName,
	pair:        checkAmbiguousColumns,
	column:      checkColumnName,
}

func checkTableName(pass *Pass, pair *match.Pair) {
	var rivals []string
	for _, rival := range pair.Destination.Rivals {
		rivals = append(rivals, rival.Name)
	}
	if len(rivals) > 0 {
		pass.ReportPair(pair, ambiguousName(pair.Source.Name, rivals))
		return
	}

	if pair.Target == nil {
		return
	}
	if pair.Destination.Delivery.Target.Name != "" {
		checkNameOfDelivery(pass, pair)
		return
	}
	if pair.Target.Name == pair.Source.Name {
		return
	}
	ignoresCase := pass.Source.Catalog.CaseBlindTables || pass.Target.Catalog.CaseBlindTables
	if pass.Match.SameFamily() && pass.Target.Dialect.TablesKeepCase && !ignoresCase {
		f := pass.ReportPair(pair, otherCase(pass, pair.Source.Name, pair.Target.Name))
		pass.Fix.RenameTable(f, pair)
	}
}

// checkNameOfDelivery holds a table to the name that a sink asks for, if that sink minds the spelling.
func checkNameOfDelivery(pass *Pass, pair *match.Pair) {
	asked := pair.Destination.Name.Name
	mindsCase := pass.Target.Dialect.TablesKeepCase && !pass.Target.Catalog.CaseBlindTables
	if pair.Destination.Delivery.Spelling != nil && mindsCase && asked != pair.Target.Name {
		f := pass.ReportPair(pair, otherCase(pass, asked, pair.Target.Name))
		pass.Fix.Advise(f, "have the sink name the table "+pair.Target.Name+", or rename that to "+asked)
	}
}

// checkSpelling holds a column to the one name under which a sink looks for it.
func checkSpelling(pass *Pass, column *match.ColumnPair, spelling *pipeline.Spelling) {
	target := column.Target.Name
	asked := spelling.Column(column.Source.Name)
	if asked == target || column.Mapped {
		return
	}
	outcome := column.Pair.Outcome(dialect.NoColumn)
	f := pass.ReportColumn(column, finding.Finding{
		Severity: finding.Error,
		Effect:   outcome.Effect,
		Variant:  "case",
		Source:   column.Source.Name,
		Target:   target,
		Message: fmt.Sprintf("The sink looks for %s in just that spelling, and the target has %s. Its value %s.",
			asked, target, outcome.Text),
	})
	pass.Fix.Suggest(f, pass.Target, column.Pair.Target, "if its readers can follow", change.RenameColumn{From: target, To: asked})
	pass.Fix.Follow(f, column.Pair.Source, spelling.Fix)
}

func checkAmbiguousColumns(pass *Pass, pair *match.Pair) {
	for i := range pair.Columns {
		if column := &pair.Columns[i]; len(column.Rivals) > 0 {
			pass.ReportColumn(column, ambiguousName(column.Source.Name, column.Rivals))
		}
	}
}

func checkColumnName(pass *Pass, column *match.ColumnPair) {
	source := column.Source.Name
	target := column.Target.Name
	switch spelling := column.Pair.Destination.Delivery.Spelling; {
	case spelling != nil:
		checkSpelling(pass, column, spelling)
	case source == target, column.Mapped:
	case !strings.EqualFold(source, target):
		pass.ReportColumn(column, finding.Finding{
			Severity: finding.Info,
			Variant:  "renamed",
			Source:   source,
			Target:   target,
			Message:  fmt.Sprintf("%s is called %s on the target. Values go by position, so they arrive.", source, target),
		})
	case pass.Match.SameFamily() && pass.Target.Dialect.ColumnsKeepCase:
		f := pass.ReportColumn(column, otherCase(pass, source, target))
		pass.Fix.RenameColumn(f, column)
	}
}

func ambiguousName(name string, rivals []string) finding.Finding {
	return finding.Finding{
		Severity: finding.Error,
		Effect:   finding.Unknown,
		Variant:  "ambiguous",
		Source:   name,
		Target:   strings.Join(rivals, ", "),
		Message: fmt.Sprintf("%s has no exact match, and ignoring case more than one name is in play (the target has %s), "+
			"so it was not compared.", name, list.Few(rivals)),
	}
}

func otherCase(pass *Pass, source, target string) finding.Finding {
	severity := finding.Warning
	harm := "A pipeline that matches names exactly does not find it."
	if pass.Pipeline.ExactNames {
		severity = finding.Error
		harm = "The first row " + pass.Match.Stops() + "."
	}
	return finding.Finding{
		Severity: severity,
		Effect:   finding.Stops,
		Variant:  "case",
		Source:   source,
		Target:   target,
		Message:  fmt.Sprintf("%s is %s on the target, which is another name. %s", source, target, harm),
	}
}
