package rule

import (
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/value"
)

var charsetLoss = &Rule{
	ID:           "charset-loss",
	Summary:      "The target cannot encode some source characters",
	Severity:     finding.Error,
	SeverityText: "error; warning if the source's character set checks nothing",
	Problem:      "A character outside the target's character set stops the pipeline, or is stored as a question mark.",
	Cure: "Convert the column to Unicode. " +
		"Where the character set belongs to the database, use a national type or a Unicode database.",
	Errors:      []string{"OGG-03517", "MySQL 1366", "SQLSTATE 22P05"},
	NeedsTarget: true,

	column: checkCharsetLoss,
}

// checkUncheckedText speaks once for a source that stores any bytes, of which the target's character set takes only some.
func checkUncheckedText(pass *Pass, column *match.ColumnPair) {
	source := pass.Source.Catalog.Charset
	if !pass.Source.Dialect.Charsets.ChecksNothing(source) || pass.Source.Domain(column.Source).Family != value.Text {
		return
	}
	target := pass.Target.Domain(column.Target)
	checksNothing := pass.Target.Dialect.Charsets.ChecksNothing(pass.Target.Catalog.Charset)
	takesAnyBytes := checksNothing || target.AnyBytes || target.Family != value.Text
	if takesAnyBytes || !pass.First(finding.FactCharacterSet) {
		return
	}
	f := pass.Report(finding.Finding{
		Severity: finding.Warning,
		Effect:   finding.Silent,
		Variant:  "unchecked",
		Object:   finding.FactCharacterSet,
		Source:   source,
		Target:   pass.Target.CharsetName(target),
		Message: fmt.Sprintf("The source's character set is %s, under which it stores any bytes. "+
			"Those outside ASCII can be garbled, or stop %s.",
			source, pass.Match.Applier()),
	})
	pass.Fix.Advise(f, "find out in which encoding the applications write, and convert or clean the text that is outside ASCII")
}

func checkCharsetLoss(pass *Pass, column *match.ColumnPair) {
	checkUncheckedText(pass, column)
	types := column.Types
	// A refusal is one cause, and belongs to the types if they lose something too.
	isTypeRefused := types.IsRefused() && len(types.TypeLosses) > 0
	if len(types.CharsetLosses) == 0 || isTypeRefused {
		return
	}
	facts := finding.Finding{Source: pass.Source.CharsetName(types.Source), Target: pass.Target.CharsetName(types.Target)}
	reportLosses(pass, column, facts, types.CharsetLosses)
}
