package rule

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
)

var nameMismatch = &Rule{
	ID:           "name-mismatch",
	Summary:      "On one case-sensitive engine, two names match only ignoring case",
	Severity:     finding.Warning,
	SeverityText: "warning; error if ambiguous",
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

	isRenamedOnPurpose := pair.Destination.Delivery.Target.Name != ""
	if pair.Target == nil || pair.Target.Name == pair.Source.Name || isRenamedOnPurpose {
		return
	}
	ignoresCase := pass.Source.Catalog.CaseBlindTables || pass.Target.Catalog.CaseBlindTables
	if pass.Match.SameFamily() && pass.Target.Dialect.TablesKeepCase && !ignoresCase {
		f := pass.ReportPair(pair, otherCase(pass, pair.Source.Name, pair.Target.Name))
		pass.Fix.RenameTable(f, pair)
	}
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
	switch {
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
